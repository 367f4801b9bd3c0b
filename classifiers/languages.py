"""Recognises the languages that share a script with Arabic or English but that no model knows."""

import re

# Only what Arabic dialects, Arabizi and English do not use. Letters that merely disguise an Arabic
# word, such as ی and ک, prove nothing.
_FUNCTION_WORDS = {
    "Persian": "که رو از در است هست نیست بود شده برای خیلی هر هیچ هیچکس این اون یک "
    "چه چی چرا کجا شما دیگه باید می نمی کن کنم کنی کنید کرد دارم داری داره میشه نمیشه",
    "Urdu": "ہے ہو ہوں کے کا کی کو سے نے کیا آپ وہ یہ اور تھا تھی رہا رہی بہت کوئی",
    "Kurdish": "لە بە ئەم ئەو کە زۆر نییە چی هەموو هیچ کەس ez gelek",
    "French": "je j'ai tu elle nous vous ils est c'est suis sont pas une des du au aux dans avec "
    "pour que qui sur ce cette et mon très ça",
    "Turkish": "bir ve için çok değil sen seni sana beni var yok nasıl daha gibi ile evet",
}
_MARKERS = frozenset(" ".join(_FUNCTION_WORDS.values()).split())
_OWN_LETTER_TO_WORD_END = re.compile(r"[ںٹڈڑێۆڕڵşğıîê]\w*")
_WORD = re.compile(r"[\w']+")
_WORDS_PER_MARKER = 5


def is_foreign(text: str) -> bool:
    lower = text.lower().replace("’", "'")
    words = _WORD.findall(lower)
    markers = sum(map(_MARKERS.__contains__, words)) + len(_OWN_LETTER_TO_WORD_END.findall(lower))
    return markers > 0 and markers * _WORDS_PER_MARKER >= len(words)
