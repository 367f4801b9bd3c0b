"""What WhatsApp itself writes under a member's name, in English, Arabic and French.

An export marks none of it clearly. Judged as a member's words, six photos would be a flood, and
adding someone with a rude name would be an insult.
"""

import re

_MARK = "[\u200e\u200f]"

# iOS signs a notice with a name, and starts it with a direction mark. So may a pasted text.
_NOTICE = re.compile(
    rf"{_MARK}.*(?:"
    r"\b(?:end-to-end|created|added|removed|left|joined|changed|pinned|turned o(?:n|ff)|an admin"
    r"|(?:voice|video) call|deleted this group's|de bout en bout|a (?:créé|ajouté|retiré|quitté))\b"
    r"|\b(?:مشفرة|(?:أنشأ|أضاف|أزال|غادر|انضم|غيّر|ثبّت)ت?|أضفت|أزلت|بإنشاء|بإضافة|بإزالة|بتغيير"
    r"|تمت (?:إضاف|إزال)\w+|رمز الأمان|مكالمة (?:صوتية|فيديو))\b)"
)

_MEDIA = r"(?:image|video|audio|sticker|GIF|document|Contact card|video note)"
_MEDIA_IN_ARABIC = (
    r"(?:الصورة|الفيديو|مقطع الفيديو|الصوت|المقطع الصوتي|الملف الصوتي|الملصق|صورة GIF"
    r"|الصورة المتحركة|المستند|بطاقة جهة الاتصال|الوسائط)"
)
_LEFT_OUT_IN_ARABIC = rf"(?:لم يتم (?:إدراج|تضمين)|تم استبعاد) {_MEDIA_IN_ARABIC}"
# These end a line, after any caption.
_PLACEHOLDER = re.compile(
    rf"(?:<{_MARK}?(?:(?:Media|Video note|View once [\w ]{{1,20}}) omitted|Médias omis"
    rf"|{_LEFT_OUT_IN_ARABIC}|الوسائط (?:غير مدرجة|محذوفة)"
    r"|This message was edited|تم تعديل (?:هذه )?الرسالة|Ce message a été modifié"
    r"|(?:attached|المُ?رفق|مرفق|pièce jointe) ?: [^<>\n]{1,200})>"
    rf"|{_MEDIA} omitted|{_LEFT_OUT_IN_ARABIC}|(?:image|vidéo) absente|(?:audio|sticker) omis)"
    rf"{_MARK}?$",
    re.MULTILINE,
)
# These are a message's whole first line.
_STAND_IN = re.compile(
    r"(?:null|This message was deleted|You deleted this message|Waiting for this message"
    r"|تم حذف هذه الرسالة|(?:لقد )?حذفت هذه الرسالة|Ce message a été supprimé"
    r"|.{1,200}\.\w{2,5}\W{1,3}\((?:file attached|الملف مرفق|ملف مرفق|fichier joint)\))"
    rf"\.?{_MARK}?$",
    re.MULTILINE,
)
_BLANKS = " \n\u200e\u200f"


def is_notice(text: str) -> bool:
    return bool(_NOTICE.match(text))


def without_placeholders(text: str) -> str:
    """Drop what stands for a file, an edit or a deleted message, and keep any caption."""
    text = text.strip(_BLANKS)
    if stand_in := _STAND_IN.match(text):
        text = text[stand_in.end() :]
    return _PLACEHOLDER.sub("", text).strip(_BLANKS)
