"""One chat, written as each exporter writes it."""

import csv
import json
import zipfile
from datetime import datetime, timedelta, timezone
from html import escape
from typing import NamedTuple

import openpyxl

START = datetime(2026, 3, 20, 18, 0, tzinfo=timezone(timedelta(hours=3)))
MINUTE, HOUR, DAY = 60, 3_600, 86_400
INSULT = "يا حمار"


class Line(NamedTuple):
    seconds: int
    author: str
    text: str
    reply_to: int | None = None  # a line's number, from 1
    mention: str | None = None

    @property
    def when(self):
        return START + timedelta(seconds=self.seconds)

    @property
    def content(self):
        return f"@{self.mention} {self.text}" if self.mention else self.text


STORY = [
    Line(0, "سلمى علي", 'سؤال; عن "الواجب",\nمن يساعدني؟'),
    Line(MINUTE, "طارق", INSULT, reply_to=1),
    Line(HOUR, "طارق", INSULT, reply_to=1),
    Line(DAY, "طارق", INSULT, mention="سلمى علي"),
    Line(DAY + MINUTE, "طارق", INSULT),
    Line(2 * DAY, "Amine", "مرحبا"),
    Line(2 * DAY + 60, "ماجد", INSULT, reply_to=6),
    Line(2 * DAY + 120, "وليد", INSULT, reply_to=6),
    Line(2 * DAY + 180, "فهد", "تفو عليك", reply_to=6),
    *(Line(3 * DAY + second, "عروض", "اشترك الآن") for second in range(7)),
]


def _rows(lines):
    yield ["id", "time", "author", "reply_to", "text"]
    for number, line in enumerate(lines, 1):
        yield [number, line.when.isoformat(), line.author, line.reply_to, line.content]


def _user_id(name):
    return int.from_bytes(name.encode()) % 1_000_003


def write_rows(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def write_json(path, value, indent=1):
    path.write_text(json.dumps(value, ensure_ascii=False, indent=indent), encoding="utf-8")
    return path


def plain_csv(folder, lines):
    return write_rows(folder / "chat.csv", _rows(lines))


def arabic_excel_csv(folder, lines):
    rows = [
        [number, f"{line.when:%d/%m/%Y %I:%M:%S} {'م' if line.when.hour >= 12 else 'ص'}", *rest]
        for line, (number, _, *rest) in zip(lines, list(_rows(lines))[1:], strict=True)
    ]
    headings = ["رقم الرسالة", "التاريخ", "المُرسِل", "رد على", "الرسالة"]
    return write_rows(folder / "chat.csv", [["سجل المجموعة"], [], headings, *rows], "cp1256", ";")


def unicode_text(folder, lines):
    return write_rows(folder / "chat.txt", _rows(lines), "utf-16", "\t")


def newest_first_csv(folder, lines):
    headings, *rows = _rows(lines)
    return write_rows(folder / "chat.csv", [headings, *reversed(rows)])


def json_lines(folder, lines):
    headings, *rows = _rows(lines)
    records = (json.dumps(dict(zip(headings, row, strict=True))) for row in rows)
    (folder / "chat.jsonl").write_text("\n".join(records))
    return folder / "chat.jsonl"


def xlsx(folder, lines):
    book = openpyxl.Workbook()
    book.active.append(["ID", "Date", "Time", "Sender", "Reply to", "Message"])
    for number, line in enumerate(lines, 1):
        when = line.when
        book.active.append(
            [number, when.date(), when.time(), line.author, line.reply_to, line.content]
        )
    book.save(folder / "chat.xlsx")
    return folder / "chat.xlsx"


def telegram_message(number, line, **fields):
    text = line.text
    if line.mention:
        mention = {"type": "mention_name", "text": line.mention, "user_id": _user_id(line.mention)}
        text = [mention, " ", {"type": "bold", "text": line.text}]
    return {
        "id": number,
        "type": "message",
        "date": f"{line.when:%Y-%m-%dT%H:%M:%S}",
        "date_unixtime": str(int(line.when.timestamp())),
        "from": line.author,
        "from_id": f"user{_user_id(line.author)}",
        **({"reply_to_message_id": line.reply_to} if line.reply_to else {}),
        "text": text,
        **fields,
    }


def telegram_chat(lines, name="الدورة", chat_id=77):
    messages = [telegram_message(number, line) for number, line in enumerate(lines, 1)]
    return {"name": name, "type": "private_supergroup", "id": chat_id, "messages": messages}


def telegram_json(folder, lines):
    write_json(folder / "result.json", telegram_chat(lines))
    return folder


def telegram_account(folder, lines):
    account = {
        "contacts": {"list": [{"first_name": "x"}]},
        "chats": {"list": [telegram_chat(lines)]},
    }
    return write_json(folder / "result.json", account, indent=None)


def html_message(number, line, *, joined=False, body=None):
    name = "" if joined else f'<div class="from_name">\n{escape(line.author)} \n</div>'
    reply = (
        '<div class="reply_to details">In reply to '
        f'<a href="messages.html#go_to_message{line.reply_to}">this message</a></div>'
    )
    mention = f'<a href="" onclick="return ShowMentionName()">{line.mention}</a> '
    text = mention * bool(line.mention) + escape(line.text).replace("\n", "<br>")
    body = body or f'<div class="text">\n{text}\n</div>'
    return f"""<div class="message default clearfix{" joined" * joined}" id="message{number}">
        <div class="pull_left userpic_wrap"><div class="initials">X</div></div><div class="body">
        <div class="pull_right date details" title="{line.when:%d.%m.%Y %H:%M:%S} UTC+03:00">
        {line.when:%H:%M}</div>{name}{reply * bool(line.reply_to)}{body}</div></div>"""


def html_page(path, blocks):
    path.write_text(
        '<!DOCTYPE html><html><head><meta charset="utf-8"/></head><body><div class="page_header">'
        '<div class="content"><div class="text bold">\nالدورة\n</div></div></div>'
        '<div class="history"><div class="message service" id="message-1">'
        f'<div class="body details">20 March 2026</div></div>{"".join(blocks)}</div></body></html>',
        encoding="utf-8",
    )
    return path


def telegram_html(folder, lines):
    """One message a page, so that page 10 must follow page 9 and a sender must carry over."""
    for number, line in enumerate(lines, 1):
        joined = number > 1 and lines[number - 2].author == line.author
        page = folder / f"messages{number if number > 1 else ''}.html"
        html_page(page, [html_message(number, line, joined=joined)])
    return folder


def _discord_user(name):
    return {
        "id": str(_user_id(name)),
        "name": f"u{_user_id(name)}",
        "nickname": name,
        "isBot": False,
    }


def discord_message(number, line, **fields):
    return {
        "id": str(number),
        "type": "Reply" if line.reply_to else "Default",
        "timestamp": line.when.isoformat(timespec="milliseconds"),
        "content": line.content,
        "author": _discord_user(line.author),
        "mentions": [_discord_user(line.mention)] if line.mention else [],
        **({"reference": {"messageId": str(line.reply_to)}} if line.reply_to else {}),
        **fields,
    }


def discord_export(folder, messages):
    export = {"guild": {"id": "1", "name": "الدورة"}, "channel": {"id": "2", "name": "general"}}
    return write_json(folder / "general.json", export | {"messages": messages})


def discord_json(folder, lines):
    return discord_export(folder, [discord_message(*each) for each in enumerate(lines, 1)])


def discord_csv(folder, lines):
    headings = ["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"]
    rows = (
        [_user_id(each.author), each.author, each.when.isoformat(), each.content, "", ""]
        for each in lines
    )
    return write_rows(folder / "general.csv", [headings, *rows])


ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def _whatsapp_text(line):
    return f"@\u2068{line.mention}\u2069 {line.text}" if line.mention else line.text


def whatsapp_android(folder, lines):
    """Write it as an English phone does. Android leaves out the seconds."""
    rows = (
        f"{line.when:%m/%d/%y, %I:%M\u202f%p} - {line.author}: {_whatsapp_text(line)}\n"
        for line in lines
    )
    path = folder / "WhatsApp Chat with الدورة.txt"
    path.write_text("".join(rows), encoding="utf-8")
    return path


def whatsapp_ios(folder, lines):
    """Write it as an Arabic phone does."""

    def row(line):
        when = f"{line.when:%d\u200f/%m\u200f/%Y، %I:%M:%S} {'م' if line.when.hour >= 12 else 'ص'}"
        return f"\u200f[{when.translate(ARABIC_DIGITS)}] {line.author}: {_whatsapp_text(line)}\r\n"

    (folder / "_chat.txt").write_bytes("".join(map(row, lines)).encode())
    return folder / "_chat.txt"


def whatsapp_zip(folder, lines):
    path = folder / "WhatsApp Chat - الدورة.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("00000001-notes.txt", "ملخص الدرس " * 999)
        archive.write(whatsapp_ios(folder, lines), "_chat.txt")
    return path
