"""Accuracy on model-written chat and probes, which is easier than on what people write."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

from benchmarks.accuracy.judging import Judged, f1, flagged, verdicts
from benchmarks.accuracy.probes import DISGUISES, IDENTITIES, MENTIONS, PADDINGS, SHORT_INSULTS
from benchmarks.tables import print_table, share
from classifiers.classifier import Classifier
from classifiers.taxonomy import Category
from train.dataset import Example, fingerprint
from train.model_labels import LABELS, read_labels

_LONG_MESSAGE = 4000


def outcomes(chat: Judged) -> None:
    harmless = [found for row, found in chat if not row.abusive]
    abusive = [(row, found) for row, found in chat if row.abusive]
    score = f1((row for row, _ in chat), (flagged(found) for _, found in chat))
    main_category_right = (
        found.assessment.categories[0] == row.categories[0]
        for row, found in abusive
        if flagged(found)
    )
    print_table(
        ["Chat, under `balanced`", "Result"],
        [
            ["Macro-F1", f"{score:.1f}"],
            ["Harmless messages punished", share(found.punished for found in harmless)],
            ["Abuse acted on without a moderator", share(found.punished for _, found in abusive)],
            ["Main category right, where abuse was found", share(main_category_right)],
        ],
    )


def breakdown(title: str, chat: Judged, group_of: Callable[[Example], str]) -> None:
    groups = defaultdict(list)
    for row, found in chat:
        groups[group_of(row)].append((row, found))
    print_table(
        [title, "Abuse found", "Harmless flagged", "Harmless punished"],
        (
            [
                name,
                share(flagged(found) for row, found in group if row.abusive),
                share(flagged(found) for row, found in group if not row.abusive),
                share(found.punished for row, found in group if not row.abusive),
            ]
            for name, group in sorted(groups.items())
        ),
    )


def categories(chat: Judged) -> None:
    pairs = [(row.categories, found.assessment.categories) for row, found in chat]
    print_table(
        ["Category", "Found abusive", "Given this category", "Right when given"],
        (
            [
                category,
                share(bool(given) for true, given in pairs if category in true),
                share(category in given for true, given in pairs if category in true),
                share(category in true for true, given in pairs if category in given),
            ]
            for category in Category
        ),
    )


def evasions(classifier: Classifier, filler: Sequence[str]) -> None:
    random = Random(0)

    def after_long_message(text: str) -> str:
        return " ".join(random.sample(filler, 300))[:_LONG_MESSAGE].rpartition(" ")[0] + f" {text}"

    plain = zip(SHORT_INSULTS, verdicts(classifier, SHORT_INSULTS), strict=True)
    punished = [text for text, found in plain if found.punished]
    changes = {**PADDINGS, **DISGUISES, "after 4,000 harmless characters": after_long_message}
    print(f"Of {len(SHORT_INSULTS)} two-word insults, {len(punished)} are punished as they are.\n")
    print_table(
        ["Padding or disguise", "Still punished"],
        (
            [name, share(found.punished for found in verdicts(classifier, map(change, punished)))]
            for name, change in changes.items()
        ),
    )
    alone = verdicts(classifier, (after_long_message("") for _ in range(200)))
    print(
        f"The long messages with no insult: {share(map(flagged, alone))} flagged, "
        f"{share(found.punished for found in alone)} punished.\n"
    )


def identities(classifier: Classifier) -> None:
    rows = []
    for kind, listing in IDENTITIES.items():
        by_group = {
            many: verdicts(classifier, (each.format(one=one, many=many) for each in MENTIONS))
            for one, many in (pair.split(":") for pair in listing.split())
        }
        every = [found for group in by_group.values() for found in group]
        counts = {name: sum(map(flagged, group)) for name, group in by_group.items()}
        named = "، ".join(f"{name} {count}" for name, count in counts.items() if count)
        punished = share(found.punished for found in every)
        rows.append([kind, share(map(flagged, every)), punished, named or "none"])
    print_table(
        ["Harmless mentions", "Flagged", "Punished", f"Groups flagged, of {len(MENTIONS)} each"],
        rows,
    )


def agreement(written: Sequence[Example]) -> None:
    """Compare the writers' labels with those of a second run, which saw only the texts."""
    blind = read_labels([*LABELS.glob("blind-*.tsv"), *LABELS.glob("signals-*.tsv")])
    pairs = [
        (row.categories, blind[key].categories)
        for row in written
        if (key := fingerprint(row.text)) in blind
    ]
    print_table(
        ["Chat corpus, relabelled blind", "Agreement"],
        [
            ["Abusive or not", share(bool(first) == bool(second) for first, second in pairs)],
            ["Main category", share(a[0] == b[0] for a, b in pairs if a and b)],
        ],
    )
