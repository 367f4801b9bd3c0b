"""The report: one HTML file that needs no network, and that forbids itself any."""

import base64
import hashlib
from functools import partial
from pathlib import Path
from typing import Any

from babel.dates import format_datetime
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.judging.verdict import Treatment
from bot.simulation.exports.entry import wall_clock
from bot.simulation.outputs import wording
from bot.simulation.outputs.report.charts import HOURLY_STEPS, daily_load, threshold_plot, timeline
from bot.simulation.results.accuracy import STEPS, Fate
from bot.simulation.simulation import Simulation
from bot.text.catalogues import Catalogue, without_overrides
from bot.text.posts import name_of, shorten
from bot.views.labels import rule_name
from classifiers.severity import Level
from policies.decision import Action
from policies.durations import DAY
from policies.schema import Preset

_FOLDER = Path(__file__).parent


def render_report(simulation: Simulation, catalogue: Catalogue) -> str:
    script = (_FOLDER / "report.js").read_text(encoding="utf-8")
    tuning, flagged_messages = simulation.tuning, simulation.excerpt.flagged_messages()
    verdicts = [flagged.verdict for flagged in flagged_messages]
    return (
        _environment(catalogue)
        .get_template("page.html")
        .render(
            simulation=simulation,
            entry_filter=simulation.entry_filter,
            tally=simulation.tally,
            accuracy=simulation.accuracy,
            caveats=wording.caveats(catalogue, simulation),
            tuning=wording.tuning_result(catalogue, tuning) if tuning else [],
            flagged_messages=flagged_messages,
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
    span = simulation.entry_filter.first, simulation.entry_filter.last
    return {
        "actions": tally.treatments
        and timeline(tally.treatments, list(Treatment), span, HOURLY_STEPS),
        "referrals": tally.referrals and timeline(tally.referrals, [False, True], span),
        "load": tally.referrals and daily_load(tally.referrals, span),
        "plot": accuracy.rows and threshold_plot(accuracy),
    }


def _environment(catalogue: Catalogue) -> Environment:
    def date(wall: float, form: str = "d MMM y") -> str:
        return format_datetime(wall_clock(wall), form, locale=catalogue.language)

    def policy_name(name: str) -> str:
        return catalogue(f"preset.{name}") if name in list(Preset) else name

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
        "rule": partial(rule_name, catalogue),
        "translate": catalogue,
    }
    environment.globals |= {
        "t": lambda key, **values: catalogue(f"report.{key}", **values),
        "catalogue": catalogue,
        "action_name": partial(wording.action_name, catalogue),
        "response": partial(wording.response, catalogue),
        "DAY": DAY,
        "STEPS": STEPS,
        "Fate": Fate,
        "LEVELS": (Level.HIGH, Level.MEDIUM, Level.LOW, Level.NONE),
    }
    return environment
