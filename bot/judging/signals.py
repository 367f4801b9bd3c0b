"""The signals of lines that the model skipped as ordinary, read only when they are needed."""

from collections.abc import Iterable, Sequence

from bot.judging.conversation import Line
from classifiers.classifier import Classifier
from classifiers.taxonomy import Signal

_PARENT_READ = 500  # only this many of the parent's last characters are read, to bound the cost


class SignalReader:
    """Reads each line once. One call costs as much as several texts, so ask for lines together."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def read(self, lines: Iterable[Line]) -> None:
        unread = [line for line in dict.fromkeys(lines) if not _is_read(line)]
        if unread:
            found = self._classifier.signals([line.words for line in unread])
            for line, signals in zip(unread, found, strict=True):
                line.signals = signals

    def of(self, line: Line) -> frozenset[Signal]:
        if not _is_read(line):
            self.read([line])
        return line.signals or line.assessment.signals

    def count(self, signal: Signal, lines: Sequence[Line]) -> int:
        self.read(lines)
        return sum(signal in self.of(line) for line in lines)

    def of_parent(self, line: Line) -> frozenset[Signal]:
        """Return the signals of another member's message that a line replies to."""
        if line.parents_signals is None:
            line.parents_signals = self._read_parent(line)
        return line.parents_signals

    def _read_parent(self, line: Line) -> frozenset[Signal]:
        parent = line.message.parent
        if not (parent and parent.text and parent.by_member) or line.is_by(parent.author):
            return frozenset()
        text = parent.text[-_PARENT_READ:]
        known = next((each for each in line.going_back() if each.words == text), None)
        return self.of(known) if known else self._classifier.signals([text])[0]


def _is_read(line: Line) -> bool:
    is_known = line.signals is not None or bool(line.assessment.signals)
    return is_known or line.message.form.is_emoji
