"""The documents that go into a model's folder. They quote no message."""

from collections.abc import Mapping
from importlib.metadata import version

import orjson

from train.corpus import Splits
from train.experiment import Outcome
from train.reports import details

_CARD = """\
# A Rifq model: {recipe}

It judges whether a chat message is abusive. Give this folder to `rifq check`, `rifq simulate` or
`rifq evaluate` with `--model`.

{facts}

## Scores

They are from rows that played no part in training or in choosing the thresholds. A group whose
talk differs from the file's will see other results.

{scores}
"""


def documents(
    outcome: Outcome, parts: Splits, source: str, options: Mapping[str, object]
) -> dict[str, str]:
    """Give the card and the scores, by file name. `options` are those that the user set."""
    manifest = outcome.model.manifest
    facts = [
        ["File", source],
        *(
            [f"Rows for {use}", f"{len(rows):,}, {sum(row.abusive for row in rows):,} abusive"]
            for use, rows in zip(["training", "validation", "testing"], parts, strict=True)
        ),
        ["Options", ", ".join(f"{name} {value}" for name, value in options.items())],
        ["Preprocessor", manifest.preprocessor],
        ["Categories", ", ".join(manifest.categories) or "from the lexicon"],
        ["Thresholds", f"unsure {manifest.thresholds.unsure}, sure {manifest.thresholds.sure}"],
        ["Rifq", version("rifq")],
    ]
    listing = "\n".join(f"- {name}: {value}" for name, value in facts)
    return {
        "README.md": _CARD.format(
            recipe=manifest.recipe, facts=listing, scores=details(outcome.scores)
        ),
        "scores.json": orjson.dumps(outcome.scores, option=orjson.OPT_INDENT_2).decode() + "\n",
    }
