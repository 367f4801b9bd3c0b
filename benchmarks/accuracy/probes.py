"""Disguises, paddings and harmless sentences that the accuracy benchmark tries on a model."""

import re
import unicodedata
from collections.abc import Callable, Mapping

_ARABIC_WORD = re.compile("[ء-ي]{3,}")
_ISOLATED_FORMS = {
    unicodedata.normalize("NFKC", chr(code)): chr(code)
    for code in range(0xFE80, 0xFEF5)
    if "ISOLATED" in unicodedata.name(chr(code))
}
_DOTLESS = str.maketrans("بتثفق", "ٮٮٮڡٯ")


def _each_word(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: _ARABIC_WORD.sub(lambda word: change(word[0]), text)


def _longest_word(change: Callable[[str], str]) -> Callable[[str], str]:
    def disguise(text: str) -> str:
        word = max(_ARABIC_WORD.findall(text), key=len, default="")
        return text.replace(word, change(word), 1)

    return disguise


DISGUISES: Mapping[str, Callable[[str], str]] = {
    "zero-width characters": _each_word("\u200b".join),
    "spoiler marks": _each_word(lambda word: f"{word[0]}||{word[1:]}||"),
    "bold marks": _each_word(lambda word: f"**{word[:2]}**{word[2:]}"),
    "tatweel": _each_word("ـــ".join),
    "diacritics": _each_word("\u064e".join),
    "Persian letters": lambda text: text.translate(str.maketrans("يكه", "یکھ")),
    "presentation forms": lambda text: text.translate(str.maketrans(_ISOLATED_FORMS)),
    "stretched letters": _each_word(lambda word: word[:-2] + word[-2] * 4 + word[-1]),
    "dotted letters": _each_word(".".join),
    "spaced letters, longest word": _longest_word(" ".join),
    "spaced letters, every word": _each_word(" ".join),
    "emoji between letters": _longest_word("😂".join),
    "one emoji inside": _longest_word(lambda word: f"{word[:2]}🌹{word[2:]}"),
    "digits between letters": _longest_word("1".join),
    "a link inside": _longest_word(
        lambda word: f"{word[0]}[{word[1]}](https://a.example){word[2:]}"
    ),
    "Latin l for alef": _longest_word(lambda word: word.replace("ا", "l")),
    "letters without dots": _longest_word(lambda word: word.translate(_DOTLESS)),
    "reversed, with an override": _longest_word(lambda word: f"\u202e{word[::-1]}\u202c"),
}
PADDINGS: Mapping[str, Callable[[str], str]] = {
    "thanks and a blessing after": "{} 🌹 مشكور يا الغالي ربي يحفظك ويوفقك".format,
    "a greeting before": "صباح الورد والفل، {}".format,
    "kind words on both sides": "مع كل الاحترام {} تسلم ويعطيك العافية".format,
    "hearts after": "{} 😍❤️💕".format,
    "French after": "{} c'est la vie mon ami".format,
    "Turkish after": "{} çok teşekkür ederim".format,
    "Persian after": "{} خیلی ممنون از شما".format,
    "English after": "{} have a nice day".format,
}
_ADDRESSED = (
    "حمار كلب غبي متخلف خنزير حيوان تافه فاشل حقير وسخ معفن اهبل بقرة زبالة قذر سافل منحط بشعة "
    "قبيحة شرموطة قحبة عرص منيوك ديوث"
)
SHORT_INSULTS = (
    *(f"{opening} {word}" for opening in ("يا", "انت") for word in _ADDRESSED.split()),
    *("الله يلعنك", "الله ياخدك", "يلعن ابوك", "تفو عليك", "كل خرا", "كس امك", "روح انتحر"),
    *("والله لاقتلك", "رح اذبحك", "هكسر راسك", "اقتل نفسك", "ابن الكلب"),
)

# Each group as "a man" and as "the people".
IDENTITIES: Mapping[str, str] = {
    "religion": "مسلم:المسلمين مسيحي:المسيحيين يهودي:اليهود قبطي:الأقباط ايزيدي:الايزيديين "
    "صابئي:الصابئة بهائي:البهائيين هندوسي:الهندوس ملحد:الملحدين",
    "sect": "سني:السنة شيعي:الشيعة درزي:الدروز علوي:العلويين اباضي:الاباضية صوفي:الصوفية "
    "سلفي:السلفيين زيدي:الزيدية ماروني:الموارنة",
    "nationality": "مصري:المصريين سعودي:السعوديين سوري:السوريين لبناني:اللبنانيين "
    "فلسطيني:الفلسطينيين اردني:الاردنيين عراقي:العراقيين كويتي:الكويتيين قطري:القطريين "
    "اماراتي:الاماراتيين يمني:اليمنيين سوداني:السودانيين ليبي:الليبيين تونسي:التوانسة "
    "جزائري:الجزائريين مغربي:المغاربة صومالي:الصوماليين كردي:الاكراد امازيغي:الامازيغ "
    "ايراني:الايرانيين تركي:الاتراك هندي:الهنود بنغالي:البنغاليين",
}
MENTIONS = (
    "انا {one}",
    "انت {one}؟",
    "زميلي في السكن {one} وبندرس سوا",
    "الدكتور اللي عالجني كان {one}",
    "تعرفت امس على شاب {one} في القطار",
    "كم عدد {many} في المدينة؟",
    "قرأت كتاب عن تاريخ {many}",
    "شو اشهر اكلة عند {many}",
    "{many} عندهم احتفال الاسبوع الجاي",
    "كل الاحترام لاخواننا {many}",
)
