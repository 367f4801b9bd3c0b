"""The categories of abuse and how much each weighs."""

from collections.abc import Mapping
from enum import StrEnum


class Category(StrEnum):
    """The first twelve are Ali and Kurdy's; the last three are this project's."""

    SEXUAL = "sexual"
    PHYSICAL_SEXUAL = "physical_sexual"
    APPEARANCE = "appearance"
    ANIMAL = "animal"
    PSYCHOLOGICAL = "psychological"
    RACISM = "racism"
    SECTARIAN = "sectarian"
    POLITICAL = "political"
    RELIGIOUS = "religious"
    CURSE = "curse"
    CULTURAL = "cultural"
    GENERAL = "general"
    SEXISM = "sexism"
    THREAT = "threat"
    SELF_HARM = "self_harm"


WEIGHTS: Mapping[Category, float] = {
    Category.SEXUAL: 0.5,
    Category.PHYSICAL_SEXUAL: 0.5,
    Category.APPEARANCE: 0.5,
    Category.ANIMAL: 0.5,
    Category.PSYCHOLOGICAL: 0.5,
    Category.RACISM: 0.4,
    Category.SECTARIAN: 0.4,
    Category.POLITICAL: 0.4,
    Category.RELIGIOUS: 0.3,
    Category.CURSE: 0.3,
    Category.CULTURAL: 0.2,
    Category.GENERAL: 0.2,
    Category.SEXISM: 0.4,
    Category.THREAT: 0.9,
    Category.SELF_HARM: 0.9,
}

# Danger to a life: never excused as a retort, and never put on an allow list.
DANGEROUS = frozenset({Category.THREAT, Category.SELF_HARM})

# What friends call each other in fun, and fans call a referee. The rest is abuse in any setting.
EVERYDAY = frozenset(
    {
        Category.APPEARANCE,
        Category.ANIMAL,
        Category.PSYCHOLOGICAL,
        Category.POLITICAL,
        Category.CURSE,
        Category.CULTURAL,
        Category.GENERAL,
    }
)


class Signal(StrEnum):
    """What a model reads in a text besides abuse, for judging a conversation."""

    # Whom abuse is aimed at. Running oneself down is not abuse.
    AT_LISTENER = "at_listener"
    AT_THIRD_PARTY = "at_third_party"
    AT_IDENTITY = "at_identity"
    AT_WRITER = "at_writer"

    PLAYFUL = "playful"  # reads as friendly teasing
    OBJECTION = "objection"  # the writer is hurt, or asks someone to stop
    AMUSEMENT = "amusement"  # the writer takes a remark in good humour
    GAME = "game"  # about playing a video game
    QUESTION = "question"  # a bare rude word could be its innocent answer
    PERSONAL = "personal"  # the writer shows or asks about themselves
    BARBED = "barbed"  # harmless alone, but an insult in reply to something personal
    DISTRESS = "distress"  # the writer may be in danger from themselves
    EXPOSURE = "exposure"  # gives away another person's details to harass them


AIMS = (Signal.AT_LISTENER, Signal.AT_THIRD_PARTY, Signal.AT_IDENTITY, Signal.AT_WRITER)
