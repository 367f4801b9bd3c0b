"""The fixed words that follow a command, which may be typed in Arabic or in any letter case."""

from collections.abc import Iterable

_SPELLINGS = {
    keyword: spellings.split()
    for keyword, spellings in {
        "list": "قائمة قائمه عرض",
        "show": "list قائمة قائمه عرض",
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
}


def keyword_in(word: str, keywords: Iterable[str]) -> str | None:
    """Return the one of some keywords that a word spells."""
    word = word.lower()
    return next((each for each in keywords if word in (each, *_SPELLINGS.get(each, ()))), None)


def in_english(word: str) -> str:
    """Translate a keyword, and leave anything else as it is."""
    return keyword_in(word, _SPELLINGS) or word
