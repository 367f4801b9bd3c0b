"""What the judge knows about a message before its group's past offences are looked at."""

from dataclasses import replace

from bot.judging.readings.reading import Reading
from classifiers.assessment import Assessment
from policies import care
from policies.context import AimedAt, Circumstance, Reception
from policies.message import Message
from policies.schema import Policy
from policies.values import value


@value
class ScreenedMessage:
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
        return (self.resented, replace(self, resented=None)) if self.resented else (self,)

    def exempted(self) -> "ScreenedMessage":
        return replace(self, message=replace(self.message, exempt=True))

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
        return self.suspect_itself or self.reception is not None or self.resented is not None

    @property
    def suspect_itself(self) -> bool:
        if self.message.exempt:
            return False
        found = self.reading.assessment if self.reading else self.assessment
        flooding = self.repeats > 1 and self.repeats >= self.policy.patterns.flood.count
        return found.abusive or flooding or bool(self.blocked) or care.needs_care(found)

    @property
    def distressed(self) -> bool:
        """Whether its writer may harm themselves. This applies to exempt members too."""
        return care.shows_distress(self.assessment)

    @property
    def terms(self) -> tuple[str, ...]:
        """The lexicon's terms and the policy's blocked words that it holds."""
        return (*(term.text for term in self.assessment.terms), *self.blocked)
