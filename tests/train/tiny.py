"""A tiny corpus in which one word of each row decides its class."""

import csv
import random

from classifiers.taxonomy import Category
from train.dataset import Example

INSULTS = {
    Category.ANIMAL: ["حمار", "خنزير"],
    Category.PSYCHOLOGICAL: ["معتوه", "مجنون"],
    Category.APPEARANCE: ["قبيح", "بشع"],
}
KINDNESSES = ["شكرا", "مبروك", "صباح", "سلام"]
FILLER = "اليوم البيت الدرس الطريق الموعد الشغل السوق الكتاب المطعم الملعب الصورة الخبر".split()  # noqa: SIM905


def tiny_corpus(rows=120, categories=3):
    chance = random.Random(1)
    kinds = list(INSULTS)[: categories or None]
    examples = []
    for number in range(rows):
        kind = kinds[number // 2 % len(kinds)] if number % 2 else None
        words = [*chance.sample(FILLER, 3), chance.choice(INSULTS[kind] if kind else KINDNESSES)]
        chance.shuffle(words)
        examples.append(
            Example(" ".join(words), bool(kind), (kind,) if kind and categories else ())
        )
    return examples


def write_csv(path, examples):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(row.text, int(row.abusive), ",".join(row.categories)) for row in examples]
        csv.writer(file).writerows([("text", "label", "categories"), *rows])
    return path
