"""What a decision does to its case, and the tasks and counts that follow from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.domain.cases import Case, Origin, Status, storable_name
from bot.domain.groups import Group
from bot.domain.tasks import Kind, Task
from bot.store.database import Transaction
from bot.store.tallies import Measure, TallyKey
from policies.decision import Action, Decision, Hold
from policies.durations import DAY, MINUTE
from policies.lasting import LASTING_FORMS
from policies.message import Person

REMIND_AFTER = 15 * MINUTE
# A warning for a message older than this would only puzzle the group.
STALE_AFTER = 15 * MINUTE

OWED_TO_MODERATORS = (Kind.ALERT, Kind.REMIND)

_KINDS = {Action.DELETE: Kind.DELETE, Action.MUTE: Kind.MUTE, Action.BAN: Kind.BAN}
ACTION_OF = {kind: action for action, kind in _KINDS.items()}


def apply(case: Case, decision: Decision, now: float) -> Case:
    """Return the case with a decision's offence, mute and status applied."""
    case = replace(
        case,
        offence=decision.offence or case.offence,
        strikes=decision.strikes,
        rule=decision.rule or case.rule,
        failures={
            action: why for action, why in case.failures.items() if action not in decision.actions
        },
    )
    if decision.mute_seconds:
        # The end is fixed now, so that a retry after a crash asks for the very same mute.
        case = replace(
            case, mute_seconds=decision.mute_seconds, mute_end=now + decision.mute_seconds
        )
    if Action.ESCALATE in decision.actions:
        return replace(case, status=Status.OPEN, opened_at=now)
    if decision.actions and case.status is Status.NOTED:
        return replace(case, status=Status.CLOSED)
    return case


def apply_settling(case: Case, decision: Decision, by: Person, now: float) -> Case:
    """Return a case as it stands once a member has shown how its insult was taken."""
    offence, evidence = decision.offence or case.offence, case.evidence
    if offence.target == by.id and not evidence.target_name:
        evidence = replace(evidence, target_name=storable_name(by))
    if offence.hold is Hold.LAPSED and case.status is Status.OPEN and not case.awaited:
        case = replace(case, status=Status.NOTED)
    if offence.hold is Hold.LAPSED and case.status is Status.NOTED:
        evidence = replace(evidence, text="", terms=())  # a joke between friends is no evidence
    case = replace(case, offence=offence, evidence=evidence)
    return apply(case, decision, now) if decision.rule else case


async def follow_up(
    store: Transaction,
    groups: Iterable[Group],
    decided: Sequence[tuple[Case, Decision]],
    now: float,
    *,
    automatic: bool,
) -> None:
    """Store the tasks and counts for decisions. In watch mode, nothing is done to the member."""
    with_review_chat = {group.id for group in groups if group.review}
    tasks: list[Task] = []
    for case, decision in decided:
        if case.live:
            tasks += _towards_member(case, decision, now, automatic=automatic)
        if case.group in with_review_chat and _belongs_in_log(case, decision):
            # All of one minute's entries fall due together, and so share a post.
            tasks.append(Task(case.group, Kind.LOG, case.number, due=(now // MINUTE + 1) * MINUTE))
        if Action.ESCALATE in decision.actions:
            still_shown = case.offence.form in LASTING_FORMS
            tasks += _towards_moderators(case, now, at_once=decision.urgent or still_shown)
            if case.raises_incident and case.target and case.target.identified:
                tasks.append(Task(case.group, Kind.TELL_TARGET, case.number, member=case.target.id))
    await store.tasks.add(*tasks)
    await store.tallies.add((tally for each in decided for tally in _tallies(*each)), now)


def _belongs_in_log(case: Case, decision: Decision) -> bool:
    """The log has what was done to members, unless moderators see it on a card anyway."""
    on_a_card = decision.urgent or case.status is Status.CONFIRMED
    return case.live and not on_a_card and bool(set(decision.actions) - {Action.ESCALATE})


async def alert_again(store: Transaction, case: Case, now: float) -> None:
    """Send the moderators a case's card at once, in place of any alert or reminder still owed."""
    await store.tasks.cancel(case.group, OWED_TO_MODERATORS, case=case.number)
    await store.tasks.add(*_towards_moderators(case, now, at_once=True))


def _towards_moderators(case: Case, now: float, *, at_once: bool) -> Iterator[Task]:
    if at_once:
        yield Task(case.group, Kind.ALERT, case.number)
        if case.offence.urgent:
            yield Task(case.group, Kind.REMIND, case.number, due=now + REMIND_AFTER)
    yield next_digest(case.group, now)


def next_digest(group: int, now: float) -> Task:
    return Task(group, Kind.DIGEST, once=Kind.DIGEST, due=now + DAY)


def task_for_member(case: Case, kind: Kind, *, automatic: bool = False) -> Task:
    """Make a task that is aimed at a case's author, and at its message or reaction."""
    removes_reaction = kind is Kind.DELETE and case.reaction
    return Task(
        case.group,
        kind,
        case.number,
        member=case.offence.author,
        channel=case.channel,
        topic=case.topic,
        message_id=case.reacted_to if removes_reaction else case.message_id,
        note=case.reaction if removes_reaction else "",
        automatic=automatic,
    )


def _towards_member(
    case: Case, decision: Decision, now: float, *, automatic: bool
) -> Iterator[Task]:
    kinds = [_KINDS[action] for action in decision.actions if action in _KINDS]
    if _needs_notice(decision, stale=automatic and now - case.offence.time > STALE_AFTER):
        kinds.append(Kind.NOTICE)
    for key in decision.pieces:
        deletion = task_for_member(case, Kind.DELETE, automatic=automatic)
        yield replace(deletion, message_id=key.removeprefix(f"{case.channel}:"))
    for kind in kinds:
        yield task_for_member(case, kind, automatic=automatic)
    if decision.while_muted:
        member = case.offence.author
        once = f"{Kind.CHECK_MUTE}:{member}"
        yield Task(case.group, Kind.CHECK_MUTE, case.number, member=member, once=once)


def _needs_notice(decision: Decision, *, stale: bool) -> bool:
    """A strike or a deletion for doxxing has a notice too, whose button is the way to appeal."""
    if Action.MUTE in decision.actions or Action.BAN in decision.actions:
        return True
    doxxing = bool(decision.offence and decision.offence.doxxing)
    removed_details = doxxing and Action.DELETE in decision.actions
    return not stale and (Action.WARN in decision.actions or decision.strike or removed_details)


def _tallies(case: Case, decision: Decision) -> Iterator[TallyKey]:
    for action in decision.actions:
        name = "kick" if action is Action.BAN and case.kicks else action
        yield case.group, Measure.ACTION if case.live else Measure.WATCHED, name
    if decision.actions and decision.rule and case.origin is Origin.POLICY:
        yield case.group, Measure.RULE, decision.rule
        for category in case.offence.categories[:1]:
            yield case.group, Measure.CATEGORY, category
