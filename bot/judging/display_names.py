"""Members' display names and tags, which are judged once each and apart from what they write."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.judging.scoring import Scorer
from bot.judging.screened import ScreenedMessage
from bot.judging.screening import Batch
from classifiers.recent import RecentDict
from policies.message import Form, Message
from policies.schema import Policy

NAMES_KEPT = 40_000


class _Name(NamedTuple):
    kind: str
    text: str
    seen_in: Message
    policy: Policy


class NameScreener:
    """Screens each name once, remembering a hash of the chat, the member and the name."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._read: RecentDict[int, None] = RecentDict(NAMES_KEPT)

    def suspects(self, batch: Batch) -> list[ScreenedMessage]:
        """Return the new names that are surely abusive, or hold a blocked word."""
        names = list(self._new_names(batch))
        assessments = self._scorer.score([(name.text, name.policy) for name in names])
        suspects = []
        for name, assessment in zip(names, assessments, strict=True):
            blocked = name.policy.blocked_in(name.text)
            if blocked or (assessment.abusive and assessment.sure):
                # Drop the signals: a name is not part of a conversation, or a cry for help.
                plain = replace(assessment, signals=frozenset(), sure_signals=frozenset())
                message = _as_message(name)
                suspects.append(ScreenedMessage(message, name.policy, name.text, plain, blocked))
        return suspects

    def _new_names(self, batch: Batch) -> Iterator[_Name]:
        for message, policy in batch:
            author = message.author
            key = hash((message.chat, author.id, author.name, message.author_tag))
            if key in self._read or message.exempt:
                continue
            self._read.keep(key, None)
            for kind, text in (("name", author.name), ("tag", message.author_tag)):
                if text:
                    yield _Name(kind, text, message, policy)


def _as_message(name: _Name) -> Message:
    """Wrap a name or a tag as a message.

    Its id is the same whatever the name, so a changed name counts as an edit of one case.
    """
    seen_in, author = name.seen_in, name.seen_in.author
    id_ = f"{name.kind}:{author.id}"
    return Message(
        seen_in.chat, "", id_, author, seen_in.time, name.text, original=False, form=Form.NAME
    )
