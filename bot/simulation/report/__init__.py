"""The report: one HTML file that needs no network, and that forbids itself any."""

import base64
import hashlib
from functools import partial
from pathlib import Path
from typing import Any

from babel.dates import format_datetime
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.i18n import Catalogue, without_overrides
from bot.posts import name_of, shorten
from bot.simulation import wording
from bot.simulation.accuracy import STEPS, Fate
from bot.simulation.exports.entry import wall_clock
from bot.simulation.report.charts import HOURLY_STEPS, daily_load, threshold_plot, timeline
from bot.simulation.simulation import Simulation
from bot.simulation.verdict import Outcome
from bot.views.labels import rule_name
from classifiers.severity import Level
from policies.decision import Action
from policies.durations import DAY
from policies.schema import Preset

_FOLDER = Path(__file__).parent


def render_report(simulation: Simulation, words: Catalogue) -> str:
    script = (_FOLDER / "report.js").read_text(encoding="utf-8")
    tuning, findings = simulation.tuning, simulation.excerpt.findings()
    verdicts = [finding.verdict for finding in findings]
    return (
        _environment(words)
        .get_template("page.html")
        .render(
            simulation=simulation,
            intake=simulation.intake,
            tally=simulation.tally,
            accuracy=simulation.accuracy,
            caveats=wording.caveats(words, simulation),
            tuning=wording.tuning_result(words, tuning) if tuning else [],
            findings=findings,
            actions_taken=[
                action
                for action in Action
                if any(action in each.decision.actions for each in verdicts)
            ],
            reasons=sorted({reason for verdict in verdicts for reason in verdict.reasons}),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            **_charts(simulation),
        )
    )


def _charts(simulation: Simulation) -> dict[str, Any]:
    tally, accuracy = simulation.tally, simulation.accuracy
    span = simulation.intake.first, simulation.intake.last
    return {
        "actions": tally.outcomes and timeline(tally.outcomes, list(Outcome), span, HOURLY_STEPS),
        "referrals": tally.referrals and timeline(tally.referrals, [False, True], span),
        "load": tally.referrals and daily_load(tally.referrals, span),
        "plot": accuracy.rows and threshold_plot(accuracy),
    }


def _environment(words: Catalogue) -> Environment:
    def date(wall: float, form: str = "d MMM y") -> str:
        return format_datetime(wall_clock(wall), form, locale=words.language)

    def policy_name(name: str) -> str:
        return words(f"preset.{name}") if name in list(Preset) else name

    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "date": date,
        "name": name_of,
        "number": "{:,}".format,
        "percent": "{:.1%}".format,
        "policy": policy_name,
        "quote": lambda text, length: shorten(without_overrides(text), length),
        "rule": partial(rule_name, words),
        "translate": words,
    }
    environment.globals |= {
        "t": lambda key, **values: words(f"report.{key}", **values),
        "words": words,
        "action_name": partial(wording.action_name, words),
        "response": partial(wording.response, words),
        "DAY": DAY,
        "STEPS": STEPS,
        "Fate": Fate,
        "LEVELS": (Level.HIGH, Level.MEDIUM, Level.LOW, Level.NONE),
    }
    return environment
