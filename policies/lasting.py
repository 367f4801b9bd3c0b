"""Responses to words that the bot cannot remove: titles, additions to a poll, and names."""

from dataclasses import replace

from policies.decision import Action, Decision, Offence
from policies.matching import without
from policies.message import Form
from policies.schema import Rule

LASTING_FORMS = (Form.ADDITION, Form.TITLE)
UNDELETABLE_FORMS = (Form.TITLE, Form.NAME)

_LEFT_BEHIND = Rule.model_construct(name="left_behind", actions=frozenset({Action.ESCALATE}))


def refer_what_stays(offence: Offence, rules: list[Rule]) -> list[Rule]:
    """If the rules delete words that the bot cannot remove, refer them to the moderators."""
    if offence.form not in LASTING_FORMS or not any(Action.DELETE in it.actions for it in rules):
        return rules
    if offence.form in UNDELETABLE_FORMS:
        rules = [without(rule, Action.DELETE) for rule in rules]
    return [*rules, _LEFT_BEHIND]


def refer_name(offence: Offence, earlier: Offence | None) -> Decision:
    """Refer a name once, and never punish it: some that read as insults are real names."""
    if earlier:
        return Decision()
    actions = (Action.ESCALATE,)
    return Decision(actions, rule="abusive_name", offence=replace(offence, actions=actions))
