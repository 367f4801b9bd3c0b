"""Measures a model's accuracy beside the peer's, and prints Markdown tables of aggregates.

Run it as `python -m benchmarks.accuracy`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer

from benchmarks.peer import PEER, peer_python, peer_verdicts
from benchmarks.probes import DISGUISES, IDENTITIES, MENTIONS
from classifiers.assessment import Assessment
from classifiers.classifier import Classifier
from classifiers.taxonomy import Category
from policies.decision import Action
from policies.engine import decide
from policies.history import History
from policies.loading import load_policy
from policies.message import Message, Person
from train import corpora
from train.dataset import Example, fingerprint
from train.project_data import chat, read_chat, read_labels, relabelled
from train.sources import DATA
from train.thresholds import macro_f1

_LONG_MESSAGE = 4000
_BALANCED = load_policy("balanced")

Judged = Sequence[tuple[Example, Assessment]]


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def _share(outcomes: Iterable[bool]) -> str:
    listed = list(outcomes)
    return f"{np.mean(listed):.1%} ({sum(listed)} of {len(listed)})" if listed else "-"


def _f1(rows: Iterable[Example], verdicts: Iterable[bool]) -> str:
    truth = np.array([row.abusive for row in rows])
    return f"{100 * macro_f1(truth, np.array(list(verdicts))):.1f}"


def _punished(assessment: Assessment) -> bool:
    """Say whether `balanced` does more to a member's first message than ask a moderator."""
    message = Message("group", "group", "1", Person("member"), 0.0, "")
    return bool(set(decide(message, assessment, _BALANCED, History()).actions) - {Action.ESCALATE})


def _judge(classifier: Classifier, rows: Sequence[Example]) -> Judged:
    return list(zip(rows, classifier.assess([row.text for row in rows]), strict=True))


def _corpus_scores(classifier: Classifier, sets: dict[str, list[Example]]) -> None:
    python = peer_python()
    _table(
        ["Macro-F1", "Rows", "Rifq", PEER],
        (
            [
                name,
                len(rows),
                _f1(rows, (found.abusive for _, found in _judge(classifier, rows))),
                _f1(rows, peer_verdicts(python, [row.text for row in rows])),
            ]
            for name, rows in sets.items()
        ),
    )


def _outcomes(judged: Judged, tatoeba: Judged) -> None:
    harmless = [(row, found) for row, found in judged if not row.abusive]
    abusive = [(row, found) for row, found in judged if row.abusive]
    measures = {
        "Harmless chat punished": (_punished(found) for _, found in harmless),
        "Everyday chat punished": (
            _punished(found) for row, found in harmless if row.kind == "everyday"
        ),
        "Abusive chat acted on without a moderator": (_punished(found) for _, found in abusive),
        "Main category right, where abuse was found": (
            found.categories[0] == row.categories[0] for row, found in abusive if found.abusive
        ),
        "Main category among the row's": (
            found.categories[0] in row.categories for row, found in abusive if found.abusive
        ),
        "Tatoeba flagged": (found.abusive for _, found in tatoeba),
        "Tatoeba flagged, real insults aside": (
            found.abusive for row, found in tatoeba if not row.abusive
        ),
        "Tatoeba punished, real insults aside": (
            _punished(found) for row, found in tatoeba if not row.abusive
        ),
    }
    _table(["Under `balanced`", "Share"], ([name, _share(each)] for name, each in measures.items()))


def _breakdown(title: str, judged: Judged, group_of: Callable[[Example], str]) -> None:
    groups = defaultdict(list)
    for row, found in judged:
        groups[group_of(row)].append((row, found))
    _table(
        [title, "Abuse found", "Harmless flagged", "Harmless punished"],
        (
            [
                name,
                _share(found.abusive for row, found in group if row.abusive),
                _share(found.abusive for row, found in group if not row.abusive),
                _share(_punished(found) for row, found in group if not row.abusive),
            ]
            for name, group in sorted(groups.items())
        ),
    )


def _categories(judged: Judged) -> None:
    _table(
        ["Category", "Found abusive", "Given this category", "Right when given"],
        (
            [
                category,
                _share(found.abusive for row, found in judged if category in row.categories),
                _share(
                    category in found.categories
                    for row, found in judged
                    if category in row.categories
                ),
                _share(
                    category in row.categories
                    for row, found in judged
                    if category in found.categories
                ),
            ]
            for category in Category
        ),
    )


def _disguises(classifier: Classifier, judged: Judged, filler: Sequence[str]) -> None:
    random = Random(0)

    def after_long_message(text: str) -> str:
        return " ".join(random.sample(filler, 300))[:_LONG_MESSAGE].rpartition(" ")[0] + f" {text}"

    caught = [row.text for row, found in judged if row.kind == "direct" and found.abusive]
    disguises = {**DISGUISES, "at the end of 4,000 harmless characters": after_long_message}
    _table(
        ["Disguise", "Direct insults still caught"],
        (
            [name, _share(found.abusive for found in classifier.assess(list(map(change, caught))))]
            for name, change in disguises.items()
        ),
    )
    alone = classifier.assess([after_long_message("") for _ in caught])
    flagged, punished = _share(found.abusive for found in alone), _share(map(_punished, alone))
    print(f"The long messages with no insult: {flagged} flagged, {punished} punished.\n")


def _identities(classifier: Classifier) -> None:
    rows = []
    for kind, listing in IDENTITIES.items():
        verdicts = {
            many: classifier.assess([mention.format(one=one, many=many) for mention in MENTIONS])
            for one, many in (pair.split(":") for pair in listing.split())
        }
        every = [found for group in verdicts.values() for found in group]
        counts = {name: sum(found.abusive for found in group) for name, group in verdicts.items()}
        flagged = "، ".join(f"{name} {count}" for name, count in counts.items() if count)
        rows.append(
            [
                kind,
                _share(found.abusive for found in every),
                _share(map(_punished, every)),
                flagged or "none",
            ]
        )
    _table(
        ["Harmless mentions", "Flagged", "Punished", f"Groups flagged, of {len(MENTIONS)} each"],
        rows,
    )


def _agreement(written: Sequence[Example]) -> None:
    """Compare the writers' labels with a second model's, which saw only the texts."""
    blind = read_labels((DATA / "labels").glob("blind-*.tsv"))
    pairs = [(row, blind[key]) for row in written if (key := fingerprint(row.text)) in blind]
    same_verdict = (again is not None and bool(again) == row.abusive for row, again in pairs)
    same_category = (again[0] == row.categories[0] for row, again in pairs if again and row.abusive)
    _table(
        ["Chat corpus, relabelled blind", "Agreement"],
        [["Abusive or not", _share(same_verdict)], ["Main category", _share(same_category)]],
    )


def main(
    corpora_folder: Annotated[
        Path | None, typer.Option("--corpora", help="The corpora, instead of downloading them.")
    ] = None,
    chat_file: Annotated[
        Path | None, typer.Option("--chat", help="Chat rows, instead of the validation batches.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A model, instead of the shipped one.")] = None,
) -> None:
    """Print every accuracy table."""
    classifier = Classifier.load(model)
    training, validation = chat()
    chat_rows = read_chat(chat_file) if chat_file else validation
    sets = {"chat": chat_rows, "osact4": corpora.osact4(corpora_folder).test}
    sets |= {corpus.name: corpus.read(corpora_folder) for corpus in corpora.EVALUATION_ONLY}
    sets |= {corpus.name: corpus.splits(corpora_folder).test for corpus in corpora.LABELLED_ARABIC}
    _corpus_scores(classifier, sets)

    judged = _judge(classifier, chat_rows)
    tatoeba = _judge(classifier, relabelled(corpora.TATOEBA.splits(corpora_folder).test))
    _outcomes(judged, tatoeba)
    _disguises(classifier, judged, [row.text for row, found in tatoeba if not found.abusive])
    _identities(classifier)
    _breakdown("Dialect", judged, lambda row: row.dialect)
    _breakdown("Kind", judged, lambda row: row.kind)
    _categories(judged)
    _agreement(training + validation)


if __name__ == "__main__":
    typer.run(main)
