"""What the judge knows about a message before its group's past offences are looked at."""

from dataclasses import replace
from typing import NamedTuple

from bot.judging.readings.reading import Reading
from classifiers.assessment import Assessment
from policies import care
from policies.context import AimedAt, Circumstance, Reception
from policies.message import Message
from policies.schema import Policy


class ScreenedMessage(NamedTuple):
    """A message, its text's score, and what its conversation adds to that."""

    message: Message
    policy: Policy
    words: str  # the author's own, with any earlier pieces that they were read together with
    assessment: Assessment  # of the words alone
    blocked: tuple[str, ...]  # the policy's blocked words that it holds
    reading: Reading | None = None
    repeats: int = 1  # how often its author has just sent this text, this time included
    reception: Reception | None = None  # how its author took a recent insult, if it shows that
    # An earlier message that was let through, and that this one objects to.
    resented: "ScreenedMessage | None" = None

    @property
    def steps(self) -> tuple["ScreenedMessage", ...]:
        """The messages to decide, in order: any that this one objects to, and then this one."""
        return (self.resented, self._replace(resented=None)) if self.resented else (self,)

    def exempted(self) -> "ScreenedMessage":
        return self._replace(message=replace(self.message, exempt=True))

    @property
    def judged_as(self) -> Assessment:
        """Its assessment in its conversation. An unclear aim makes it unsure, if aim matters."""
        if self.reading is None:
            return self.assessment
        found = self.reading.assessment
        if Circumstance.UNCLEAR not in self.reading.context.circumstances:
            return found
        aims = self.policy.punished_when_aimed_at(found.categories[0])
        return found if AimedAt.OUTSIDER in aims else replace(found, sure=False)

    @property
    def suspect(self) -> bool:
        """Whether it may draw an action, or settle a held insult. Only then is a ledger needed."""
        return self.suspect_itself or bool(self.reception or self.resented)

    @property
    def suspect_itself(self) -> bool:
        flooding = self.repeats > 1 and self.repeats >= self.policy.patterns.flood.count
        found = self.judged_as
        suspect = found.abusive or bool(self.blocked) or flooding or care.needs_care(found)
        return suspect and not self.message.exempt

    @property
    def distressed(self) -> bool:
        """Whether its writer may harm themselves. This applies to exempt members too."""
        return care.shows_distress(self.assessment)

    @property
    def terms(self) -> tuple[str, ...]:
        """The lexicon's terms and the policy's blocked words that it holds."""
        return (*(term.text for term in self.assessment.terms), *self.blocked)
