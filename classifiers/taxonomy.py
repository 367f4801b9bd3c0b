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
