"""The sentences that the terminal and the report share."""

from bot.i18n import Catalogue
from bot.simulation.accuracy import Score
from bot.simulation.simulation import Simulation
from bot.simulation.tuning import Tuning
from policies.decision import Action, Decision


def action_name(words: Catalogue, decision: Decision, action: Action) -> str:
    if action is Action.MUTE:
        return words("report.mute_for", length=words.duration(decision.mute_seconds))
    if action is Action.ESCALATE and decision.urgent:
        return words("report.alert")
    return words(f"action.{action}")


def response(words: Catalogue, decision: Decision) -> str:
    """Say what a decision does, such as "delete, warn, strike 2"."""
    if decision.while_muted:
        return words("report.while_muted")
    parts = [action_name(words, decision, action) for action in decision.actions]
    if decision.strike:
        parts.append(words("report.strike", number=decision.strikes))
    return words.listing(parts) or words("report.nothing")


def caveats(words: Catalogue, simulation: Simulation) -> list[str]:
    """Say what was left out of the replay, or judged without its history."""
    intake = simulation.intake
    notes = []
    if intake.skipped:
        kinds = [words(f"report.skip.{why}", count=n) for why, n in intake.skipped.most_common()]
        notes.append(words("report.note.skipped", kinds=words.listing(kinds)))
    if intake.alone:
        notes.append(words("report.note.alone", count=intake.alone))
    if simulation.replay.unsent:
        notes.append(words("report.note.unsent", count=simulation.replay.unsent))
    return notes


def tuning_result(words: Catalogue, tuning: Tuning) -> list[str]:
    def result(key: str, score: Score) -> str:
        rates = {"catch_rate": score.catch_rate, "false_alarm_rate": score.false_alarm_rate}
        return words(f"report.tuning.{key}", **vars(score), **rates)

    lines = [
        words("report.tuning.chosen", threshold=tuning.threshold, budget=tuning.budget),
        result("held_out", tuning.held_out),
        result("before", tuning.held_out_before),
    ]
    if tuning.held_out.false_alarm_rate > tuning.budget:
        lines.append(words("report.tuning.over_budget"))
    return lines
