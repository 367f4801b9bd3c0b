"""/check: the verdict on a text or a message."""

from dataclasses import replace

from bot.commands.arguments import TextOrReply
from bot.commands.call import Answer, Call
from bot.domain.cases import Case
from bot.judging.verdict import Verdict
from bot.views import labels, verdicts
from policies.decision import Decision


async def check(call: Call, text: TextOrReply) -> Answer:
    """Say what a text would draw as a member's first message, or what a message drew, and why."""
    verdict = await call.verdict_on(replace(text, exempt=False))
    why = verdict.why(call.catalogue)
    stored = await call.read(lambda store: store.cases.by_key([text.key])) if text.id else {}
    case = stored.get((call.group.id, text.key))
    # An admin must not learn here that their own message was reported.
    if case and case.offence.circumstances and case.author.id != call.user.id:
        why = labels.why(call.catalogue, case)
        verdict = replace(verdict, decision=_as_decided(case, verdict))
    return Answer(verdicts.explanation(call.catalogue, verdict, why), private=True)


def _as_decided(case: Case, verdict: Verdict) -> Decision:
    """Show what a message really drew, where the conversation made that differ."""
    return replace(
        verdict.decision,
        actions=case.offence.actions,
        rule=case.rule or None,
        strike=case.offence.strike,
        mute_seconds=case.mute_seconds,
    )
