"""Making a case and its evidence from a message."""

from dataclasses import replace

from bot.domain.cases import Case, Evidence, Origin, Status
from bot.domain.groups import Group
from bot.judging.verdict import Verdict
from policies.decision import Offence
from policies.message import Form, Message


def new_case(
    group: Group, number: int, message: Message, offence: Offence, origin: Origin, now: float
) -> Case:
    reacted_to = message.parent.id if message.parent and message.form is Form.REACTION else ""
    return Case(
        group=group.id,
        number=number,
        offence=offence,
        origin=origin,
        status=Status.NOTED,
        opened_at=now,
        channel=message.channel,
        topic=message.topic,
        message_id="" if reacted_to or message.form is Form.NAME else message.id,
        reacted_to=reacted_to,
        reaction=message.text if reacted_to else "",
        forwarded=message.forwarded,
    )


def evidence_of(message: Message, verdict: Verdict) -> Evidence:
    evidence = Evidence.of(message, verdict.words, verdict.terms)
    if verdict.distressed:  # health data, which only the member's concern may hold
        return replace(evidence, text="")
    return replace(evidence, text="", exposed=evidence.text) if verdict.doxxing else evidence
