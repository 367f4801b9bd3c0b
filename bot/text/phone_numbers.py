"""Finding phone numbers in a text, in any digits, and hiding them."""

import re
from collections.abc import Iterator

from phonenumbers import Leniency, PhoneNumberMatcher, is_possible_number_string

# A number with no country code needs a region. These two have every length in the Arab world.
_REGIONS = ("EG", "LB")
_MOST_CANDIDATES = 200
_SEVEN_DIGITS = re.compile(r"(?:\d\D{0,3}){7}")  # spares the library most texts
_WITHOUT_PLUS = re.compile(r"(?<!\d)\d{11,15}(?!\d)")  # as in a WhatsApp link
HIDDEN_DIGIT = "•"
_DIGIT = re.compile(r"\d")


def has_phone_number(text: str) -> bool:
    return any(_spans(text))


def hide_phone_numbers(text: str) -> str:
    for start, end in list(_spans(text)):
        text = text[:start] + _DIGIT.sub(HIDDEN_DIGIT, text[start:end]) + text[end:]
    return text


def _spans(text: str) -> Iterator[tuple[int, int]]:
    if not _SEVEN_DIGITS.search(text):
        return
    for region in _REGIONS:
        for found in PhoneNumberMatcher(text, region, Leniency.POSSIBLE, _MOST_CANDIDATES):
            yield found.start, found.end
    for digits in _WITHOUT_PLUS.finditer(text):
        if is_possible_number_string(f"+{digits[0]}", "ZZ"):
            yield digits.span()
