"""The report: one HTML file that works offline, and whose security policy blocks the network."""

import base64
import hashlib
import secrets
from functools import partial
from pathlib import Path
from typing import Any

from babel.dates import format_datetime
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.judging.verdict import Treatment
from bot.simulation.exports.entry import wall_clock
from bot.simulation.outputs import wording
from bot.simulation.outputs.report.charts import HOURLY_STEPS, daily_load, threshold_plot, timeline
from bot.simulation.outputs.report.corrections import corrections_for, editable_policy
from bot.simulation.outputs.report.rows import DISPUTED, DecisionList
from bot.simulation.results.accuracy import STEPS, Fate
from bot.simulation.results.mistakes import mistake_in
from bot.simulation.results.tally import MEMBER_FIGURES
from bot.simulation.simulation import Simulation
from bot.text.catalogues import Catalogue, without_overrides
from bot.text.posts import name_of, shorten
from bot.views.labels import rule_name
from classifiers.severity import Level
from classifiers.taxonomy import DANGEROUS
from policies.durations import DAY
from policies.schema import Preset

_FOLDER = Path(__file__).parent
_SCRIPTS = ("memory.js", "filters.js", "corrections.js")


def render_report(simulation: Simulation, catalogue: Catalogue) -> str:
    victims, records = simulation.harm.most_targeted(), simulation.tally.worst_records()
    listed = simulation.excerpt.for_report(
        [victim.person.id for victim in victims], [record.person.id for record in records]
    )
    script = "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    environment = _environment(catalogue)
    # As globals, the macros that the templates import can see these too.
    environment.globals |= {
        "anonymised": simulation.anonymised,
        "time_form": "d MMM y" if simulation.anonymised else "d MMM y HH:mm",
        "decisions": DecisionList(listed, catalogue),
    }
    return environment.get_template("page.html").render(
        simulation=simulation,
        entry_filter=simulation.entry_filter,
        tally=simulation.tally,
        accuracy=simulation.accuracy,
        victims=victims,
        records=records,
        caveats=wording.caveats(catalogue, simulation),
        tuning=wording.tuning_result(catalogue, simulation.tuning) if simulation.tuning else [],
        report_id=secrets.token_hex(8),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        **_charts(simulation),
    )


def _charts(simulation: Simulation) -> dict[str, Any]:
    tally, accuracy = simulation.tally, simulation.accuracy
    span = simulation.entry_filter.first, simulation.entry_filter.last
    short_steps = () if simulation.anonymised else HOURLY_STEPS
    return {
        "actions": tally.treatments
        and timeline(tally.treatments, list(Treatment), span, short_steps),
        "referrals": tally.referrals and timeline(tally.referrals, [False, True], span),
        "load": tally.referrals and daily_load(tally.referrals, span),
        "plot": accuracy.rows and threshold_plot(accuracy),
    }


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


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
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
    environment.filters |= {
        "as_download": lambda text: f"data:application/toml;base64,{_base64(text.encode())}",
        "corrections": lambda verdict: list(corrections_for(verdict)),
        "date": date,
        "editable": editable_policy,
        "mistake": mistake_in,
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
        "in_context": partial(wording.in_context, catalogue),
        "reason": partial(wording.reason, catalogue),
        "DANGEROUS": DANGEROUS,
        "DAY": DAY,
        "DISPUTED": DISPUTED,
        "MEMBER_FIGURES": MEMBER_FIGURES,
        "STEPS": STEPS,
        "Fate": Fate,
        "LEVELS": (Level.HIGH, Level.MEDIUM, Level.LOW, Level.NONE),
    }
    return environment
