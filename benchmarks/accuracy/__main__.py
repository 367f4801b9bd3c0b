"""Prints every accuracy table. They hold aggregates only, so no closed row is ever shown."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.accuracy import people, written
from benchmarks.accuracy.judging import flagged, judged
from classifiers.classifier import Classifier
from train.corpora import TATOEBA
from train.project_data import chat, read_chat


def main(
    corpora: Annotated[
        Path | None, typer.Option(help="The corpora, instead of downloading them.")
    ] = None,
    chat_file: Annotated[
        Path | None, typer.Option("--chat", help="Chat rows, instead of the validation batches.")
    ] = None,
    distress: Annotated[
        Path | None, typer.Option(help="A table of `label` and `text`, with `suicidal` rows.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A model, instead of the shipped one.")] = None,
) -> None:
    """Measure a model on people's text, beside the peer, and then on model-written text."""
    classifier = Classifier.load(model)
    people.labelled_corpora(classifier, corpora)
    people.threats(classifier, corpora)
    people.ordinary_text(classifier, corpora)
    if distress:
        people.distress(classifier, distress)

    training, validation = chat()
    results = judged(classifier, read_chat(chat_file) if chat_file else validation)
    written.outcomes(results)
    sentences = judged(classifier, TATOEBA.splits(corpora).test)
    written.evasions(classifier, [row.text for row, found in sentences if not flagged(found)])
    written.identities(classifier)
    written.breakdown("Dialect", results, lambda row: row.dialect)
    written.categories(results)
    written.agreement(training + validation)


typer.run(main)
