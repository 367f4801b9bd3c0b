"""A policy: the keys of its TOML form. Their defaults are in `presets/balanced.toml`."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PlainValidator,
    StringConstraints,
    model_validator,
)
from pydantic_core import PydanticCustomError

from classifiers.errors import InputError
from classifiers.severity import LEVEL_FLOORS, Level
from classifiers.taxonomy import WEIGHTS, Category
from classifiers.words import LONGEST_ENTRY, WordList
from policies.allowed_texts import AllowedTexts, Digest
from policies.context import AimedAt
from policies.decision import Action, Pattern
from policies.durations import DAY, HOUR, MINUTE, parse_duration

LONGEST_MUTE = 28 * DAY  # Discord's limit; Telegram's is longer
ENTRY_LISTS = ("blocked_words", "allowed_words", "allowed_texts")  # the keys that /words edits
MAX_WORDS = 2_000
MAX_WINDOW_COUNT = 50


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _duration(value: Any) -> int:
    try:
        return parse_duration(str(value))
    except InputError as error:
        raise PydanticCustomError("duration", "{why}", {"why": str(error)}) from None


def _mute_length(seconds: int) -> int:
    if not MINUTE <= seconds <= LONGEST_MUTE:
        raise PydanticCustomError("mute_length", "expected a duration from 1m to 28d")
    return seconds


def _fraction(value: Any, words: str) -> float:
    if type(value) in (int, float) and 0 <= value <= 1:
        return float(value)
    raise PydanticCustomError(
        "fraction", "expected {expected} or a number from 0 to 1", {"expected": words}
    )


def _severity(value: Any) -> float:
    if _lower(value) in list(Level):
        return LEVEL_FLOORS[Level(_lower(value))]
    return _fraction(value, "'low', 'medium', 'high'")


def _confidence(value: Any) -> Any:
    if _lower(value) in ("sure", "unsure"):
        return _lower(value)
    return _fraction(value, "'sure', 'unsure'")


AnyCase = BeforeValidator(_lower)
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Duration = Annotated[int, BeforeValidator(_duration)]
MuteLength = Annotated[Duration, AfterValidator(_mute_length)]
Confidence = Annotated[Literal["sure", "unsure"] | float, PlainValidator(_confidence)]
Word = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_ENTRY)
]
_Entries = Annotated[tuple[Word, ...], Field(max_length=MAX_WORDS), AfterValidator(WordList)]
# Checked as a list of entries, and held as a `WordList`.
Words = Annotated[WordList, GetPydanticSchema(lambda _, schema_of: schema_of(_Entries))]


class Preset(StrEnum):
    """The policies that ship with Rifq."""

    BALANCED = "balanced"
    FRIENDS = "friends"
    STRICT = "strict"


class Table(BaseModel):
    """A TOML table in which an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Response(Table):
    """What to do about a message."""

    actions: frozenset[Annotated[Action, AnyCase]]
    mute: MuteLength = HOUR
    strike: bool = False
    urgent: bool = False

    @property
    def punishes(self) -> bool:
        return self.strike or bool(self.actions - {Action.ESCALATE})


class Rule(Response):
    """A response, and the conditions that must all hold for it."""

    name: Word
    categories: frozenset[Annotated[Category, AnyCase]] = frozenset()
    patterns: frozenset[Annotated[Pattern, AnyCase]] = frozenset()
    aimed_at: Annotated[frozenset[Annotated[AimedAt, AnyCase]], OneOrMore] = frozenset()
    min_severity: Annotated[float, PlainValidator(_severity)] = 0.0
    confidence: Confidence | None = None  # unset: "sure" to punish, "unsure" only to escalate
    unless_sure: bool = False


class Shorthand(StrEnum):
    """A category's whole response in one word, in place of the rules."""

    IGNORE = "ignore"
    REVIEW = "review"
    WARN = "warn"
    DELETE = "delete"
    MUTE = "mute"


_SHORTHANDS = {
    Shorthand.REVIEW: {Action.ESCALATE},
    Shorthand.WARN: {Action.WARN},
    Shorthand.DELETE: {Action.DELETE, Action.WARN},
    Shorthand.MUTE: {Action.DELETE, Action.MUTE},
}


class Step(Table):
    """What happens at a number of strikes."""

    at: int = Field(ge=1, le=100)
    mute: MuteLength | None = None
    ban: bool = False
    escalate: bool = False

    @property
    def actions(self) -> list[Action]:
        wanted = {Action.MUTE: self.mute, Action.BAN: self.ban, Action.ESCALATE: self.escalate}
        return [action for action in wanted if wanted[action]]


class Window(Table):
    """A pattern's threshold: `count` events within `within` seconds."""

    count: int = Field(ge=2, le=MAX_WINDOW_COUNT)
    within: Duration


class RapidAbuse(Window):
    """How many of a member's messages are deleted for abuse before they are muted at once."""

    mute: MuteLength


class Strikes(Table):
    """How strikes are earned, when they expire and what they lead to."""

    expire_after: Duration
    burst: Duration
    warnings: int = Field(ge=1, le=50)
    warnings_within: Duration
    ladder: tuple[Step, ...]

    @model_validator(mode="after")
    def _steps_differ(self) -> Self:
        if len({step.at for step in self.ladder}) < len(self.ladder):
            raise PydanticCustomError("same_step", "two steps of the ladder have the same `at`")
        return self

    def step_at(self, strikes: int) -> Step | None:
        """Return the last step that this many strikes have reached."""
        reached = (step for step in self.ladder if step.at <= strikes)
        return max(reached, key=lambda step: step.at, default=None)


class Patterns(Table):
    """When messages make a pattern."""

    repeated_targeting: Window
    pile_on: Window
    flood: Window


class Policy(Table):
    """A group's whole policy, with what it extends already merged in."""

    extends: Annotated[Preset, AnyCase] | None = None
    blocked_words: Words = WordList()
    allowed_words: Words = WordList()
    allowed_texts: Annotated[tuple[str, ...], Field(max_length=MAX_WORDS)] = ()
    sure_at: Annotated[float, Field(ge=0, le=1)] | None = None  # in place of the model's own
    hold_banter: bool  # wait to see how a playful insult is taken, and let a victim give one back
    weights: dict[Annotated[Category, AnyCase], Annotated[float, Field(ge=0, le=1)]] = {}
    responses: dict[Annotated[Category, AnyCase], Annotated[Shorthand, AnyCase]] = {}
    rules: Annotated[tuple[Rule, ...], Field(max_length=100)] = ()
    blocked: Response
    strikes: Strikes
    patterns: Patterns
    rapid_abuse: RapidAbuse

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [rule.name for rule in self.rules]
        if twice := next((name for name in names if names.count(name) > 1), None):
            named = {"name": repr(twice)}
            raise PydanticCustomError("same_name", "rules: two are named {name}", named)
        return self

    @cached_property
    def category_weights(self) -> Mapping[Category, float]:
        return {**WEIGHTS, **self.weights}

    @cached_property
    def blocked_rule(self) -> Rule:
        return Rule.model_construct(name="blocked_word", **dict(self.blocked))

    @cached_property
    def category_rules(self) -> Mapping[Category, Rule]:
        """The rules that `responses` stands for."""
        return {
            category: Rule(
                name=category,
                actions=frozenset(_SHORTHANDS[response]),
                strike=Action.DELETE in _SHORTHANDS[response],
                aimed_at=self.punished_when_aimed_at(category),
            )
            for category, response in self.responses.items()
            if response is not Shorthand.IGNORE
        }

    def punished_when_aimed_at(self, category: Category) -> frozenset[AimedAt]:
        """Return the kinds of target for which the rules punish a category.

        An entry in `responses` applies to the same ones.
        """
        return frozenset(
            aim
            for rule in self.rules
            if rule.punishes and not rule.patterns and category in (rule.categories or Category)
            for aim in rule.aimed_at or AimedAt
        )

    @cached_property
    def memory(self) -> int:
        """How many seconds an offence can still affect decisions, not counting its strike."""
        windows = [self.rapid_abuse, *(window for _, window in self.patterns)]
        return max(self.strikes.warnings_within, *(window.within for window in windows))

    @cached_property
    def _allowed_texts(self) -> AllowedTexts:
        return AllowedTexts(self.allowed_texts)

    def blocked_in(self, text: str) -> tuple[str, ...]:
        return self.blocked_words.find(text)

    def allows_text(self, text: str, digest: Digest | None = None) -> bool:
        return bool(self.allowed_texts) and self._allowed_texts.include(text, digest)
