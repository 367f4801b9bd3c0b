"""A group's settings and policy, as its admins see them."""

from collections.abc import Iterator

from bot import clock
from bot.domain.groups import Group
from bot.text.posts import Button, Post, Text, lines, rows_of, say
from bot.views import labels
from classifiers.severity import level_of
from classifiers.taxonomy import Category
from policies.decision import Action
from policies.schema import Preset, Rule, Shorthand

_RULES_SHOWN = 14
_STEPS_SHOWN = 6


def state(group: Group) -> Text:
    catalogue, settings = group.catalogue, group.settings
    paused_for = settings.paused_until - clock.now()
    mode = "watching" if settings.watching else "paused" if paused_for > 0 else "enforcing"
    return lines(
        say(
            catalogue,
            "setup.policy",
            preset=catalogue(f"preset.{group.policy.extends or 'custom'}"),
        ),
        say(catalogue, f"setup.{mode}", length=catalogue.duration(paused_for)),
    )


def panel(group: Group, *, offer_automod: bool) -> Post:
    catalogue, settings = group.catalogue, group.settings
    presets = tuple(
        _choice(group, catalogue(f"preset.{each}"), f"preset {each}", each is group.policy.extends)
        for each in Preset
    )
    languages = tuple(
        _choice(group, name, f"language {code}", code == settings.language)
        for code, name in (("ar", "العربية"), ("en", "English"))
    )
    states = {"watch": settings.watching, "bare_words": settings.bare_words}
    switches = [(_switch(group, name, on),) for name, on in states.items()]
    categories = (Button(catalogue("button.categories"), group.id, "settings categories"),)
    automod = (_switch(group, "automod", settings.automod),) if offer_automod else ()
    return Post(state(group), (presets, languages, *switches, categories + automod))


def categories(group: Group) -> Post:
    catalogue = group.catalogue
    own = (
        say(
            catalogue,
            "setup.own_response",
            category=catalogue(f"category.{category}"),
            response=catalogue(f"shorthand.{response}"),
        )
        for category, response in group.policy.responses.items()
    )
    buttons = [
        Button(catalogue(f"category.{c}"), group.id, f"settings category {c}") for c in Category
    ]
    buttons.append(Button(catalogue("button.back"), group.id, "settings"))
    return Post(lines(say(catalogue, "setup.pick_category"), *own), rows_of(buttons, 4))


def responses(group: Group, category: Category) -> Post:
    catalogue = group.catalogue
    chosen = group.policy.responses.get(category, "default")
    buttons = [
        _choice(
            group, catalogue(f"shorthand.{each}"), f"category {category} {each}", each == chosen
        )
        for each in ("default", *Shorthand)
    ]
    buttons.append(Button(catalogue("button.back"), group.id, "settings categories"))
    question = say(catalogue, "setup.pick_response", category=catalogue(f"category.{category}"))
    return Post(question, rows_of(buttons, 2))


def policy(group: Group) -> Post:
    catalogue = group.catalogue
    rules = [*group.policy.category_rules.values(), *group.policy.rules]
    shown = [_rule(group, rule) for rule in rules if rule.actions or rule.strike]
    more = say(catalogue, "policy.more") if len(shown) > _RULES_SHOWN else None
    usage = say(catalogue, "policy.usage")
    return Post(
        lines(state(group), (), *shown[:_RULES_SHOWN], more, (), *_ladder(group), (), usage)
    )


def _switch(group: Group, name: str, on: bool) -> Button:
    return _choice(group, group.catalogue(f"button.{name}"), f"{name} {'off' if on else 'on'}", on)


def _choice(group: Group, label: str, command: str, chosen: bool) -> Button:
    return Button(f"✓ {label}" if chosen else label, group.id, f"settings {command}")


def _rule(group: Group, rule: Rule) -> Text:
    catalogue = group.catalogue
    actions = [action for action in Action if action in rule.actions]
    floor = catalogue(f"level.{level_of(rule.min_severity)}")
    return say(
        catalogue,
        "policy.rule_from" if rule.min_severity >= 0.1 else "policy.rule",
        name=labels.rule_name(catalogue, rule.name)[:40],
        key=rule.name[:40],
        severity=floor,
        response=labels.response(catalogue, actions, rule.mute, strike=rule.strike),
    )


def _ladder(group: Group) -> Iterator[Text]:
    catalogue, strikes = group.catalogue, group.policy.strikes
    for step in sorted(strikes.ladder, key=lambda step: step.at)[:_STEPS_SHOWN]:
        response = labels.response(catalogue, step.actions, step.mute or 0, strike=False)
        yield say(catalogue, "policy.step", number=step.at, response=response)
    yield say(catalogue, "policy.expiry", length=catalogue.duration(strikes.expire_after))
