"""One replay from start to finish, and all that it found."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import tomli_w

from bot.simulation.exports import Export
from bot.simulation.exports.entry import Chat, file_name
from bot.simulation.replay.entry_filter import AdmittedEntry, EntryFilter
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.replay.replayer import Replayer
from bot.simulation.results.accuracy import Accuracy
from bot.simulation.results.anonymiser import Anonymiser
from bot.simulation.results.excerpt import Excerpt
from bot.simulation.results.harm import Harm
from bot.simulation.results.incidents import IncidentLog
from bot.simulation.results.tally import Tally
from bot.simulation.results.tuning import Tuning
from classifiers.classifier import Classifier
from policies.documents import Document
from policies.loading import build_policy, load_document, load_policy
from policies.schema import Policy, Preset


class ResultSink(Protocol):
    """Something that keeps what it needs of each flagged message."""

    def add(self, flagged: FlaggedMessage) -> None: ...


class Candidate(NamedTuple):
    """A policy that is being simulated, with its name and its document."""

    name: str
    document: Document
    policy: Policy

    @property
    def preset(self) -> str | None:
        """Its name, if it is a preset with nothing changed."""
        return self.name if self.document == {"extends": self.name} else None

    @property
    def toml(self) -> str:
        return tomli_w.dumps(self.document)

    @classmethod
    def load(cls, sources: Sequence[str]) -> list[Self]:
        """Load policies, naming each by its file name, or by its path if two names are the same."""
        names = [
            each.lower() if each.lower() in list(Preset) else Path(each).name for each in sources
        ]
        names = names if len(set(names)) == len(names) else list(sources)
        documents = map(load_document, sources)
        return [
            cls(file_name(name), document, build_policy(document))
            for name, document in zip(names, documents, strict=True)
        ]


class Simulation:
    """Replays an export under a main policy, and perhaps a second to compare it with."""

    def __init__(
        self,
        classifier: Classifier,
        candidates: Sequence[Candidate],
        entry_filter: EntryFilter,
        anonymiser: Anonymiser | None = None,
    ) -> None:
        if anonymiser:
            candidates = [
                each._replace(name=anonymiser.policy_name(each.name, number))
                for number, each in enumerate(candidates, 1)
            ]
        self.candidates = candidates
        self.entry_filter = entry_filter
        self.replayer = Replayer(classifier, [each.policy for each in candidates])
        self.tally = Tally([each.name for each in candidates])
        self.harm = Harm()
        self.incidents = IncidentLog(candidates[0].policy.patterns)
        self.excerpt = Excerpt()
        scored = {each.name: each.policy for each in candidates}
        scored |= {preset.value: load_policy(preset) for preset in Preset}
        self.accuracy = Accuracy(self.replayer.judge, classifier.thresholds, scored)
        self.tuning: Tuning | None = None
        self._anonymiser = anonymiser

    @property
    def anonymised(self) -> bool:
        return self._anonymiser is not None

    @property
    def tuned_policy(self) -> str:
        return self.tuning.policy_file(self.candidates[0].document) if self.tuning else ""

    @property
    def comparing(self) -> bool:
        return len(self.tally.totals) > 1

    @property
    def chats(self) -> list[Chat]:
        chats = list(self.entry_filter.resolvers)
        return list(map(self._anonymiser.chat, chats)) if self._anonymiser else chats

    def run(
        self, export: Export, sinks: Sequence[ResultSink], on_progress: Callable[[float, int], None]
    ) -> None:
        sinks = [self.tally, self.harm, self.incidents, self.excerpt, *sinks]
        found = self.replayer.replay(self._batches(export, on_progress))
        if self._anonymiser:
            found = filter(None, map(self._anonymiser.apply, found))
        for flagged in found:
            for sink in sinks:
                sink.add(flagged)

    def _batches(
        self, export: Export, on_progress: Callable[[float, int], None]
    ) -> Iterator[list[AdmittedEntry]]:
        for batch in self.entry_filter.batches(export):
            yield batch
            self.accuracy.add(each for each in batch if not each.message.exempt)
            on_progress(export.progress, self.entry_filter.messages)

    def summary(self) -> dict[str, Any]:
        """Return the totals, as `--json` gives them."""
        main, *others = ({"name": each.name, **each.figures} for each in self.tally.totals)
        summary = {
            "messages": self.entry_filter.messages,
            "skipped": self.entry_filter.skipped,
            "judged_alone": self.entry_filter.alone,
            "unsent": self.replayer.unsent,
            "policy": main,
            "targets": [victim.as_json() for victim in self.harm.most_targeted()],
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
