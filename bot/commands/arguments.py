"""Reading what follows a command."""

import re

from bot.commands.call import Call, ObjectionError
from bot.domain.cases import Case
from bot.store.database import Transaction
from policies.durations import MINUTE, split_duration
from policies.message import Message, Person

_ID = re.compile(r"-?[0-9]{3,20}")
_NUMBER = re.compile(r"#?(\d{1,7})")  # any longer, and it is a member's id
_ARABIC = {
    spelling: word
    for word, spellings in {
        "list": "قائمة قائمه عرض",
        "block": "منع امنع حظر",
        "allow": "سماح اسمح",
        "add": "إضافة اضافة اضافه",
        "remove": "إزالة ازالة ازاله حذف",
        "set": "ضبط",
        "export": "تصدير",
        "import": "استيراد",
        "changes": "التغييرات سجل",
        "undo": "تراجع",
        "on": "تشغيل",
        "off": "إيقاف ايقاف إلغاء الغاء",
        "topic": "موضوع الموضوع",
        "balanced": "متوازنة متوازنه",
        "friends": "أصدقاء اصدقاء",
        "strict": "صارمة صارمه",
        "low": "منخفضة منخفضه",
        "medium": "متوسطة متوسطه",
        "high": "عالية عاليه",
    }.items()
    for spelling in spellings.split()
}


def in_english(word: str) -> str:
    """Translate a keyword, and leave anything else as it is."""
    return _ARABIC.get(word, word)


def split_word(text: str) -> tuple[str, str]:
    """Split off the first word, which for a keyword may be in Arabic or in any letter case."""
    word, rest = [*text.split(maxsplit=1), "", ""][:2]
    return in_english(word).lower(), rest


def number_in(word: str) -> int | None:
    found = _NUMBER.fullmatch(word)
    return int(found[1]) if found else None


def length_in(call: Call, text: str, default: int, longest: int) -> tuple[int, str]:
    """Split off a duration. What starts with a digit and is none is refused, not guessed at."""
    seconds, rest = split_duration(text)
    if seconds is None and not text[:1].isdigit():
        return default, rest
    if seconds is None or not MINUTE <= seconds <= longest:
        raise ObjectionError("refuse.duration", longest=call.catalogue.duration(longest))
    return seconds, rest


def subject_of(call: Call) -> Message | None:
    """Return the message replied to, unless it is another chat's."""
    subject = call.request.subject
    return subject if subject and subject.chat == call.group.chat else None


async def member_in(call: Call, text: str) -> tuple[Person, str]:
    """Find whom a command is about: by mention, reply or id. Return the rest of the text too."""
    person = call.request.person
    if person and not person.identified:  # a handle that the platform cannot resolve
        handle = person.handle
        case = await call.read(lambda store: store.cases.member_by_handle(call.group.id, handle))
        if case is None:
            raise ObjectionError("refuse.unknown_handle")
        return case.author, text
    if person:
        return person, text
    if subject := subject_of(call):
        return subject.author, text
    word, rest = split_word(text)
    if not _ID.fullmatch(word):
        raise ObjectionError("refuse.whom")
    known = await call.read(lambda store: store.cases.of_member(word, call.group.id, limit=1))
    return (known[0].author if known else Person(word)), rest


async def numbered_case(call: Call, store: Transaction, word: str) -> Case:
    number = number_in(word)
    await store.cases.counters([call.group.id])  # holds off a second admin, in another process
    case = await store.cases.get(call.group.id, number) if number else None
    if case is None:
        raise ObjectionError("refuse.no_case")
    return case
