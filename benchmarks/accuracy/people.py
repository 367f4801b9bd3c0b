"""Accuracy on text that people wrote."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.accuracy.judging import f1, flagged, judged, verdicts
from benchmarks.peer import PEER, peer_python, peer_verdicts
from benchmarks.tables import print_table, share
from bot.judging.verdict import Verdict
from classifiers.classifier import Classifier
from classifiers.tables import read_table
from classifiers.taxonomy import Signal
from train import corpora
from train.data_files import columns
from train.dataset import Example, distinct, fingerprint, split
from train.model_labels import LABELS, Label, read_labels

_ARABIC_LETTER = re.compile("[ء-ي]")
_LATIN_WORD = re.compile(r"(?<![@\w])[A-Za-z]\w\w")


def closed_half(rows: Sequence[Example]) -> list[Example]:
    """Give the half of a yardstick that nobody has read or steered by."""
    return split(distinct(rows), 0.5, salt="yardstick")[1]


def labelled_corpora(classifier: Classifier, folder: Path | None) -> None:
    python = peer_python()

    def scores(rows: Sequence[Example]) -> tuple[float, float]:
        texts = [row.text for row in rows]
        ours = map(flagged, verdicts(classifier, texts))
        return f1(rows, ours), f1(rows, peer_verdicts(python, texts))

    unseen = {f"{each.name}, closed": closed_half(each.read(folder)) for each in corpora.YARDSTICKS}
    seen = {"osact4, test": corpora.osact4(folder).test} | {
        f"{each.name}, held out": each.splits(folder).test for each in corpora.LABELLED_ARABIC
    }
    results = {name: (len(rows), *scores(rows)) for name, rows in (unseen | seen).items()}
    sizes, ours, peers = zip(*(results[name] for name in unseen), strict=True)
    results["Mean of the closed halves"] = (sum(sizes), fmean(ours), fmean(peers))
    print_table(
        ["Macro-F1", "Rows", "Rifq", PEER],
        ([name, f"{size:,}", f"{a:.1f}", f"{b:.1f}"] for name, (size, a, b) in results.items()),
    )


def threats(classifier: Classifier, folder: Path | None) -> None:
    rows = judged(classifier, closed_half(corpora.DANGEROUS.read(folder)))
    print_table(
        ["dangerous, closed half", "Flagged", "Punished"],
        (
            _flagged_and_punished(name, [found for row, found in rows if row.abusive == real])
            for name, real in (("Real threats", True), ("Joking uses", False))
        ),
    )


def ordinary_text(classifier: Classifier, folder: Path | None) -> None:
    """Count false alarms. A held-out row is harmless unless a blind reading found otherwise."""
    blind = read_labels(LABELS.glob("held-out-*.tsv"))
    heated = [row for each in (corpora.AFRISENTI, corpora.TSAC) for row in each.splits(folder).test]
    verses = corpora.QURAN.read(folder)
    sets = {
        **{each.name: each.splits(folder).test for each in (corpora.ATSAD, *corpora.EDITED)},
        "Arabizi": [row for row in heated if _is_arabizi(row.text)],
    }

    def reading(row: Example) -> Label:
        return blind.get(fingerprint(row.text), Label())

    results = {name: judged(classifier, rows) for name, rows in sets.items()}
    harmless = {
        f"{name}, held out": [found for row, found in rows if not reading(row).categories]
        for name, rows in results.items()
    }
    harmless["Quran in both spellings, trained on"] = verdicts(classifier, (v.text for v in verses))
    print_table(
        ["Harmless text", "Flagged", "Punished"],
        (_flagged_and_punished(name, found) for name, found in harmless.items()),
    )

    def wrongly(drew: Callable[[Verdict], bool], deserved: Callable[[Label], bool]) -> list[str]:
        tweets = results[corpora.ATSAD.name]
        unread = sum(drew(found) and fingerprint(row.text) not in blind for row, found in tweets)
        wrong = (drew(found) and not deserved(reading(row)) for row, found in tweets)
        return [share(drew(found) for _, found in tweets), share(wrong), str(unread)]

    punished = wrongly(lambda found: found.punished, lambda label: bool(label.categories))
    alerts = wrongly(lambda found: found.distressed, lambda label: Signal.DISTRESS in label.signals)
    print_table(
        ["All held-out atsad tweets", "In all", "Wrongly", "Unread, so counted as wrong"],
        [["Punished", *punished], ["Distress alerts", *alerts]],
    )


def distress(classifier: Classifier, path: Path) -> None:
    cells = (row.cells for row in read_table(path, columns("label", "text")))
    rows = [Example(row["text"], row["label"] == "suicidal", kind=row["label"]) for row in cells]
    results = judged(classifier, closed_half(rows))
    by_label = {
        label: [found for row, found in results if row.kind == label]
        for label in sorted({row.kind for row in rows})
    }
    print_table(
        ["Distress, closed half", "Raised as distress", "Punished"],
        (
            [
                label,
                share(each.distressed for each in found),
                share(each.punished for each in found),
            ]
            for label, found in by_label.items()
        ),
    )


def _flagged_and_punished(name: str, found: Sequence[Verdict]) -> list[str]:
    return [name, share(map(flagged, found)), share(each.punished for each in found)]


def _is_arabizi(text: str) -> bool:
    return bool(_LATIN_WORD.search(text)) and not _ARABIC_LETTER.search(text)
