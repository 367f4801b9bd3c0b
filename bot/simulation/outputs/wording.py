"""The sentences that the terminal and the report share."""

from bot.judging.verdict import Verdict
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.results.accuracy import Score
from bot.simulation.results.harm import gravest
from bot.simulation.results.tuning import Tuning
from bot.simulation.simulation import Simulation
from bot.text.catalogues import Catalogue
from bot.text.posts import name_of
from policies.decision import Action, Decision


def action_name(catalogue: Catalogue, decision: Decision, action: Action) -> str:
    if action is Action.MUTE:
        return catalogue("report.mute_for", length=catalogue.duration(decision.mute_seconds))
    if action is Action.ESCALATE and decision.urgent:
        return catalogue("report.alert")
    return catalogue(f"action.{action}")


def response(catalogue: Catalogue, decision: Decision) -> str:
    """Say what a decision does, such as "delete, warn, strike 2"."""
    if decision.while_muted:
        return catalogue("report.while_muted")
    parts = [action_name(catalogue, decision, action) for action in decision.actions]
    if decision.strike:
        parts.append(catalogue("report.strike", number=decision.strikes))
    return catalogue.listing(parts) or catalogue("report.nothing")


def reason_keys(verdict: Verdict) -> list[str]:
    """Return a verdict's reasons, with a threat among them even if it is not the main one."""
    categories = verdict.categories
    threat = [f"category.{gravest(categories)}"] if categories else []
    return list(dict.fromkeys([*threat, *verdict.reasons]))


def reason(catalogue: Catalogue, verdict: Verdict) -> str:
    if found := catalogue.listing(list(map(catalogue, reason_keys(verdict)))):
        return found
    # Such as one piece of an insult, which holds no abuse by itself.
    is_part = bool(verdict.decision.actions)
    return catalogue("report.why.part" if is_part else "report.why.nothing_found")


def in_context(catalogue: Catalogue, flagged: FlaggedMessage, verdict: Verdict) -> str:
    """Say what the conversation did to a verdict, such as "held, then Sara objected"."""
    return verdict.why(catalogue, name_of(flagged.target) if flagged.target else "")


def caveats(catalogue: Catalogue, simulation: Simulation) -> list[str]:
    """Say what was left out of the replay, or judged without its history."""
    entry_filter = simulation.entry_filter
    notes = []
    if entry_filter.skipped:
        kinds = [
            catalogue(f"report.skip.{why}", count=n)
            for why, n in entry_filter.skipped.most_common()
        ]
        notes.append(catalogue("report.note.skipped", kinds=catalogue.listing(kinds)))
    if entry_filter.alone:
        notes.append(catalogue("report.note.alone", count=entry_filter.alone))
    if simulation.replayer.unsent:
        notes.append(catalogue("report.note.unsent", count=simulation.replayer.unsent))
    return notes


def tuning_result(catalogue: Catalogue, tuning: Tuning) -> list[str]:
    def result(key: str, score: Score) -> str:
        rates = {"catch_rate": score.catch_rate, "false_alarm_rate": score.false_alarm_rate}
        return catalogue(f"report.tuning.{key}", **vars(score), **rates)

    lines = [
        catalogue("report.tuning.chosen", threshold=tuning.threshold, budget=tuning.budget),
        result("held_out", tuning.held_out),
        result("before", tuning.held_out_before),
    ]
    if tuning.held_out.false_alarm_rate > tuning.budget:
        lines.append(catalogue("report.tuning.over_budget"))
    return lines
