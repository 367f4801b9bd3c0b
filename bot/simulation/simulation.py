"""One replay from start to finish, and all that it found."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

from bot.simulation.accuracy import Accuracy
from bot.simulation.aliases import Aliases
from bot.simulation.excerpt import Excerpt
from bot.simulation.exports import Export
from bot.simulation.exports.entry import Chat
from bot.simulation.incidents import IncidentLog
from bot.simulation.intake import Intake
from bot.simulation.replay import Finding, Replay
from bot.simulation.tally import Tally
from bot.simulation.tuning import Tuning
from classifiers.classifier import Classifier
from policies.documents import Document
from policies.loading import build_policy, load_document, load_policy
from policies.schema import Policy, Preset


class Listener(Protocol):
    """Something that keeps what it needs of each finding."""

    def add(self, finding: Finding) -> None: ...


class Candidate(NamedTuple):
    """A policy on trial."""

    name: str
    document: Document
    policy: Policy

    @classmethod
    def load(cls, sources: Sequence[str]) -> list[Self]:
        """Name each by its file, without the folder unless that is all that tells them apart."""
        names = [
            each.lower() if each.lower() in list(Preset) else Path(each).name for each in sources
        ]
        names = names if len(set(names)) == len(names) else list(sources)
        documents = map(load_document, sources)
        return [
            cls(name, document, build_policy(document))
            for name, document in zip(names, documents, strict=True)
        ]


class Simulation:
    """Replays an export under a main policy, and perhaps a second to compare it with."""

    def __init__(
        self,
        classifier: Classifier,
        candidates: Sequence[Candidate],
        intake: Intake,
        aliases: Aliases | None = None,
    ) -> None:
        self.intake = intake
        self.replay = Replay(classifier, [each.policy for each in candidates])
        self.tally = Tally([each.name for each in candidates])
        self.log = IncidentLog(candidates[0].policy.patterns)
        self.excerpt = Excerpt()
        scored = {each.name: each.policy for each in candidates}
        scored |= {preset.value: load_policy(preset) for preset in Preset}
        self.accuracy = Accuracy(classifier, scored)
        self.tuning: Tuning | None = None
        self._aliases = aliases

    @property
    def comparing(self) -> bool:
        return len(self.tally.totals) > 1

    @property
    def chats(self) -> list[Chat]:
        chats = list(self.intake.rosters)
        return list(map(self._aliases.chat, chats)) if self._aliases else chats

    def run(
        self, export: Export, listeners: Sequence[Listener], on_progress: Callable[[float], None]
    ) -> None:
        listeners = [self.tally, self.log, self.excerpt, *listeners]
        for batch in self.intake.batches(export):
            for found in self.replay.judge(batch):
                finding = self._aliases.apply(found) if self._aliases else found
                for listener in listeners:
                    listener.add(finding)
            self.accuracy.add(posted.entry for posted in batch)
            on_progress(export.progress)

    def summary(self) -> dict[str, Any]:
        """Return the totals, as `--json` gives them."""
        main, *others = ({"name": each.name, **each.figures} for each in self.tally.totals)
        summary = {
            "messages": self.intake.messages,
            "skipped": self.intake.skipped,
            "judged_alone": self.intake.alone,
            "unsent": self.replay.unsent,
            "policy": main,
        }
        if others:
            summary["against"] = others[0]
        if self.accuracy.rows:
            summary["accuracy"] = {name: self.accuracy.score(name) for name in self.accuracy.fates}
            summary["curve"] = [
                {"threshold": threshold, **vars(score)} for threshold, score in self.accuracy.points
            ]
        if self.tuning:
            summary["tuning"] = self.tuning
        return summary
