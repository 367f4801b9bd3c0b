"""Which parts of a message its author answers for.

The names of the members whom it mentions are left out, and so is a quote, if someone else really
said it. Anyone can format their own words as a mention or a quote, so both are checked.
"""

import re
from collections.abc import Iterable, Iterator

from bot.judging.recent_lines import RecentLines
from policies.file_names import file_words
from policies.message import MemberMention, Message, Parent, Passage

_LINE = re.compile(r".+")
_QUOTE_MARK = re.compile(r">(?:>>)? ")
_QUOTES_THE_REST = ">>> "
# Takes the place of what is left out, so that positions in the text stay the same.
_BLANK = "\0"
_BLANKS = re.compile(r" ?\0[\0 ]*")


def own_words(message: Message, recent: RecentLines) -> str:
    words = message.text
    if message.mentions or has_quotes(message):
        words = _without_names_and_quotes(message, recent)
    if message.attachments:
        words = "\n".join((words, *file_words(message.attachments))).strip()
    return words


def _without_names_and_quotes(message: Message, recent: RecentLines) -> str:
    names = [each.passage for each in message.mentions if _is_name(each, message)]
    text = _blanked(message.text, names)
    if quoted := list(_quoted_lines(text, message.quotes)):
        text = _blanked(text, _said_by_others(message, text, quoted, recent))
    return _closed_up(text)


def has_quotes(message: Message) -> bool:
    text = message.text
    return bool(message.quotes) or (">" in text and any(_quoted_lines(text, ())))


def _is_name(mention: MemberMention, message: Message) -> bool:
    """Say whether a mention shows its member's id, handle or name, or the start of that name."""
    member = mention.member
    if member is None:
        return True
    shown = message.text[slice(*mention.passage)].casefold()
    if shown.strip("<@!>") in (member.id.casefold(), member.handle):
        return True
    if member.id == message.author.id and not shown.startswith("@"):
        return False  # a member could rename themselves to an insult, mention it and change back
    words, name = shown.removeprefix("@").split(), member.name.casefold().removeprefix("@").split()
    return words == name[: len(words)]


def _quoted_lines(text: str, formatted: Iterable[Passage]) -> Iterator[Passage]:
    """Yield each line that is presented as a quote, with its mark if it has one."""
    for passage in formatted:
        yield from (Passage(*line.span()) for line in _LINE.finditer(text, *passage))
    rest_is_quoted = False
    for line in _LINE.finditer(text):
        rest_is_quoted = rest_is_quoted or line[0].startswith(_QUOTES_THE_REST)
        if rest_is_quoted or _QUOTE_MARK.match(line[0]):
            yield Passage(*line.span())


def _said_by_others(
    message: Message, text: str, quoted: list[Passage], recent: RecentLines
) -> Iterator[Passage]:
    """Yield the quoted lines that come from the parent, or that someone else has just said."""
    author, parent = message.author.id, message.parent
    if parent and parent.author and parent.author.id == author:
        parent = None  # a quote of your own message is still your own words
    parents_words = _unquoted(parent) if parent else ""
    answered = parent.author.id if parent and parent.author else None
    # Repeating someone's insult with nothing added is joining in, not quoting.
    adds_words = bool(_closed_up(_blanked(text, quoted)))

    for passage in quoted:
        line = text[slice(*passage)]
        line = line[mark.end() :] if (mark := _QUOTE_MARK.match(line)) else line
        between_names = filter(None, line.split(_BLANK))
        if all(" ".join(piece.split()) in parents_words for piece in between_names):
            yield passage
        elif adds_words:
            speaker = recent.author_of(_closed_up(line), message)
            # In a reply, only the member replied to may be quoted. Anyone else's insult would now
            # be aimed at that member.
            if speaker not in (None, author) and answered in (None, speaker):
                yield passage


def _unquoted(parent: Parent) -> str:
    """Return the parent's text without its own quotes, which may be the replier's words."""
    text = parent.text or ""
    return " ".join(_blanked(text, _quoted_lines(text, parent.quotes)).split())


def _blanked(text: str, passages: Iterable[Passage]) -> str:
    characters = list(text)
    for start, end in passages:
        characters[start:end] = _BLANK * len(characters[start:end])
    return "".join(characters)


def _closed_up(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()
