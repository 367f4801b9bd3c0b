"""Lengths of time as people type them: `2h`, `1h30m`, `ساعتين`, `٣٠ دقيقة`, `نص ساعة`."""

import re

from classifiers.errors import InputError

MINUTE, HOUR, DAY, WEEK = 60, 3_600, 86_400, 604_800
LONGEST = 366 * DAY
_MOST_PARTS = 4

_UNITS = {
    word: seconds
    for seconds, words in {
        1: "s sec secs second seconds ث ثانيه ثواني ثوان",
        MINUTE: "m min mins minute minutes د دقيقه دقائق دقايق",
        HOUR: "h hr hrs hour hours س ساعه ساعات",
        DAY: "d day days ي يوم يوما ايام",
        WEEK: "w week weeks اسبوع اسبوعا اسابيع",
        30 * DAY: "mo month months شهر شهرا اشهر شهور",
        365 * DAY: "y year years سنه",
    }.items()
    for word in words.split()
}
_DUALS = {
    stem + ending: 2 * _UNITS[singular]
    for stem, singular in {
        "ثانيت": "ثانيه",
        "دقيقت": "دقيقه",
        "ساعت": "ساعه",
        "يوم": "يوم",
        "اسبوع": "اسبوع",
        "شهر": "شهر",
    }.items()
    for ending in ("ين", "ان")
}
_FRACTIONS = {"نص": 1 / 2, "نصف": 1 / 2, "ثلث": 1 / 3, "ربع": 1 / 4}
_COUNTS = _FRACTIONS | {
    stem + ending: count
    for count, stems in enumerate(
        ("ثلاث تلات", "اربع", "خمس", "ست", "سبع", "ثمان", "تسع", "عشر"), 3
    )
    for stem in stems.split()
    for ending in ("", "ه")
}
# One letter for one, so that positions in the folded text are positions in the original.
_FOLD = str.maketrans("أإآةى٫ABCDEFGHIJKLMNOPQRSTUVWXYZ", "اااهي.abcdefghijklmnopqrstuvwxyz")
_PART = re.compile(
    r"\s*+(?:(?:و|لمده)\s*+)?"
    rf"(?:(?P<number>\d{{1,9}}(?:\.\d{{1,3}})?)\s*+|(?P<count>{'|'.join(_COUNTS)})\s++)?"
    r"(?P<word>[^\W\d]++)"
)


def split_duration(text: str) -> tuple[int | None, str]:
    """Return the seconds that a text opens with, if it does, and the rest of the text."""
    folded = text.translate(_FOLD)
    total, end, unit = 0.0, 0, 0
    for _ in range(_MOST_PARTS):
        part = _PART.match(folded, end)
        if part is None:
            break
        word = part["word"]
        counted = part["number"] or part["count"]
        if word in _UNITS and (counted or (len(word) > 2 and not end)):
            unit = _UNITS[word]
            total += unit * (float(part["number"] or _COUNTS.get(part["count"], 1)))
        elif word in _DUALS and not counted:
            unit = _DUALS[word] // 2
            total += _DUALS[word]
        elif word in _FRACTIONS and unit and not counted:  # ساعة ونص
            total += unit * _FRACTIONS[word]
        else:
            break
        end = part.end()
    return (round(total) if end else None), text[end:].strip()


def parse_duration(text: str) -> int:
    """Return the seconds in a text that is a duration and nothing else."""
    seconds, rest = split_duration(text)
    if seconds is None or rest or not 0 < seconds <= LONGEST:
        raise InputError(
            f'expected a duration up to 366d, such as "30m" or "2h", not {text[:40]!r}'
        )
    return seconds
