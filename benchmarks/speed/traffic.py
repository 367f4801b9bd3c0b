"""Gives texts the shape of a chat: a few members at a time, who reply, mention and react."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

REPLIES, MENTIONS, IN_PIECES, REACTED_TO = 0.25, 0.05, 0.05, 0.1  # shares of the texts
NEW_SPEAKERS = 0.3  # the rest come from someone who has just spoken
NEARBY = 8  # how many of a group's latest messages its talk is about
MOST_PIECES, WORDS_A_PIECE = 4, 2
EMOJI = ("👍", "❤", "😁", "🔥", "🤣", "👎")


class Turn(NamedTuple):
    """A message or a reaction. Groups, and each group's members, are numbered from 0."""

    number: int
    group: int
    member: int
    text: str
    parent: int | None = None  # the number of the turn that it replies or reacts to
    mention: int | None = None
    is_reaction: bool = False


def chat(texts: Iterable[str], groups: int, members: int) -> Iterator[Turn]:
    """Yield the same turns for the same arguments."""
    chance, number = Random(0), 0
    latest: defaultdict[int, deque[Turn]] = defaultdict(lambda: deque(maxlen=NEARBY))
    for text in texts:
        group = chance.randrange(groups)
        nearby = latest[group]
        is_new = not nearby or chance.random() < NEW_SPEAKERS
        member = chance.randrange(members) if is_new else chance.choice(nearby).member
        others = [turn for turn in nearby if turn.member != member]
        parent = chance.choice(others).number if others and chance.random() < REPLIES else None
        mention = chance.choice(others).member if others and chance.random() < MENTIONS else None
        for piece in _pieces(text) if chance.random() < IN_PIECES else [text]:
            nearby.append(Turn(number, group, member, piece, parent, mention))
            yield nearby[-1]
            number, parent, mention = number + 1, None, None
        if chance.random() < REACTED_TO:
            reactor, emoji = chance.randrange(members), chance.choice(EMOJI)
            yield Turn(number, group, reactor, emoji, nearby[-1].number, is_reaction=True)
            number += 1


def count_messages(turns: Iterable[Turn]) -> int:
    return sum(not turn.is_reaction for turn in turns)


def _pieces(text: str) -> list[str]:
    """Cut a text into a few scraps. The last takes whatever is left."""
    words = text.split()
    starts = range(0, len(words), WORDS_A_PIECE)[:MOST_PIECES]
    stops = [*starts[1:], None]
    return [" ".join(words[start:stop]) for start, stop in zip(starts, stops, strict=True)]
