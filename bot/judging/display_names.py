"""Members' display names and tags, which are judged once each and apart from what they write."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cachetools import FIFOCache

from bot.judging.scoring import score
from bot.judging.screened import ScreenedMessage
from bot.judging.screening import Batch
from classifiers.classifier import Classifier
from policies.allowed_texts import Digest
from policies.message import Form, Message
from policies.schema import Policy

NAMES_KEPT = 50_000


class NameScreener:
    """Screens each name once, remembering a hash of the chat, the member and the name."""

    def __init__(self, classifier: Classifier, digest: Digest | None) -> None:
        self._assess = partial(score, classifier, digest)
        self._read: FIFOCache[int, None] = FIFOCache(NAMES_KEPT)

    def suspects(self, batch: Batch) -> list[ScreenedMessage]:
        """Return the new names that are surely abusive, or hold a blocked word."""
        names = list(self._new_names(batch))
        assessments = self._assess([(name.text, policy) for name, policy in names])
        suspects = []
        for (name, policy), assessment in zip(names, assessments, strict=True):
            blocked = policy.blocked_in(name.text)
            if blocked or (assessment.abusive and assessment.sure):
                # Drop the signals: a name is not part of a conversation, or a cry for help.
                plain = replace(assessment, signals=frozenset(), sure_signals=frozenset())
                suspects.append(ScreenedMessage(name, policy, name.text, plain, blocked))
        return suspects

    def _new_names(self, batch: Batch) -> Iterator[tuple[Message, Policy]]:
        for message, policy in batch:
            author = message.author
            key = hash((message.chat, author.id, author.name, message.author_tag))
            if key in self._read or message.exempt:
                continue
            self._read[key] = None
            for kind, text in (("name", author.name), ("tag", message.author_tag)):
                if text:
                    yield _as_message(message, kind, text), policy


def _as_message(seen_in: Message, kind: str, text: str) -> Message:
    """Wrap a name or a tag as a message.

    Its id is the same whatever the name, so a changed name counts as an edit of one case.
    """
    author = seen_in.author
    id_ = f"{kind}:{author.id}"
    return Message(
        seen_in.chat, "", id_, author, seen_in.time, text, original=False, form=Form.NAME
    )
