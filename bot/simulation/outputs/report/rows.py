"""The rows of the report's list of decisions, and the tags by which they are filtered."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.judging.verdict import Certainty
from bot.simulation.outputs.wording import reason_keys
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.results.harm import is_spared, victim_of
from bot.simulation.results.mistakes import MistakeKind, mistake_in
from bot.text.catalogues import Catalogue
from bot.text.posts import name_of
from classifiers.severity import Level
from policies.decision import Action
from policies.message import Person

# Apart from members' tags, a tag is the catalogue key of its label.
_FIXED_CHOICES = {
    "action": [
        *(f"action.{action}" for action in Action),
        *("report.alert", "response.strike", "report.while_muted", "report.spared"),
    ],
    "severity": [f"level.{level}" for level in (Level.HIGH, Level.MEDIUM, Level.LOW)],
    "certainty": [f"report.certainty.{each}" for each in (Certainty.SURE, Certainty.UNSURE)],
    "mistake": [f"report.mistake.{mistake}" for mistake in MistakeKind],
}
DISPUTED = "report.filter.disputed"


class TaggedRow(NamedTuple):
    """A message, and the choices of each filter that show it."""

    flagged: FlaggedMessage
    tags: list[str]


class DecisionList:
    """The listed rows, and for each filter the choices that match any of them."""

    def __init__(self, listed: Sequence[FlaggedMessage], catalogue: Catalogue) -> None:
        self._member_tags: dict[tuple[str, str], str] = {}
        self._names: dict[str, dict[str, str]] = {"by": {}, "at": {}}
        self.rows = [TaggedRow(each, [*self._members_of(each), *_tags(each)]) for each in listed]
        self.tags = {tag for row in self.rows for tag in row.tags}

        def labelled(tags: Sequence[str]) -> dict[str, str]:
            return {tag: catalogue(tag) for tag in tags if tag in self.tags}

        reasons = sorted({key for each in listed for key in reason_keys(each.verdict)})
        self.choices = {
            **{role: _by_name(names) for role, names in self._names.items()},
            "reason": labelled(reasons),
            **{name: labelled(tags) for name, tags in _FIXED_CHOICES.items()},
        }

    def tag_of(self, role: str, member: Person) -> str | None:
        """Return the tag of the rows `by` a member or `at` them, if any is listed."""
        return self._member_tags.get((role, member.id))

    def _members_of(self, flagged: FlaggedMessage) -> Iterator[str]:
        for role, member in (("by", flagged.entry.author), ("at", victim_of(flagged))):
            if member and member.id:
                new_tag = f"{role}.{len(self._member_tags)}"
                tag = self._member_tags.setdefault((role, member.id), new_tag)
                self._names[role].setdefault(tag, name_of(member))
                yield tag


def _tags(flagged: FlaggedMessage) -> Iterator[str]:
    verdict, decision = flagged.verdict, flagged.verdict.decision
    if decision.while_muted:  # it is in no action's total, so no action's filter shows it
        yield "report.while_muted"
    else:
        yield from (f"action.{action}" for action in decision.actions)
        if decision.urgent:
            yield "report.alert"
        if decision.strike:
            yield "response.strike"
    if is_spared(verdict):
        yield "report.spared"
    yield from reason_keys(verdict)
    yield f"level.{decision.severity.level}"
    yield f"report.certainty.{verdict.certainty}"
    if mistake := mistake_in(flagged):
        yield f"report.mistake.{mistake}"
    if flagged.disputed:
        yield DISPUTED


def _by_name(names: dict[str, str]) -> dict[str, str]:
    """Sort alphabetically, but with Member 9 before Member 10."""

    def order(tag: str) -> tuple[str, int, str]:
        name = names[tag].casefold()
        return name.rstrip("0123456789"), len(name), name

    return {tag: names[tag] for tag in sorted(names, key=order)}
