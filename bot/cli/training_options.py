"""The options that `train`, `evaluate` and `compare` share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

LabelledFile = Annotated[
    Path,
    Argument(metavar="FILE", help="CSV, TSV, xlsx or JSON Lines: text, label, maybe categories."),
]
TextColumn = Annotated[str | None, Option(metavar="NAME", help="The heading of the messages.")]
LabelColumn = Annotated[str | None, Option(metavar="NAME", help="The heading of the labels.")]
CategoriesColumn = Annotated[
    str | None, Option(metavar="NAME", help="The heading of the categories.")
]
Labels = Annotated[
    list[str] | None,
    Option("--label", metavar="LABEL=1", help="What a label means: 1 abusive, 0 harmless."),
]
CategoryNames = Annotated[
    list[str] | None,
    Option("--category", metavar="NAME=CATEGORY", help="Which of Rifq's categories a name means."),
]
NoCategories = Annotated[bool, Option("--no-categories", help="Use two classes only.")]
AsJson = Annotated[bool, Option("--json", help="Print the scores as JSON.")]

Seed = Annotated[int, Option(min=0, max=2**31, metavar="N", help="Fixes the split and the model.")]
TestShare = Annotated[
    float, Option(min=0.01, max=0.9, metavar="SHARE", help="The rows held out for scoring.")
]

FromScratch = Annotated[
    bool, Option("--from-scratch", help="rifq: learn from FILE alone, not the project's data too.")
]
Preprocess = Annotated[
    Literal["cleaned", "stemmed", "segmented", "dialect", "rifq"] | None,
    Option(help="The papers' recipes: the form of words. Only rifq keeps Latin letters and emoji."),
]
StopWords = Annotated[bool, Option("--stop-words", help="The papers' recipes: keep stop words.")]
Features = Annotated[
    Literal["tfidf", "counts"] | None, Option(help="Bags of words: how terms are weighted.")
]
Ngrams = Annotated[
    str | None, Option(metavar="1-2", help="Bags of words: the fewest and most words in a term.")
]
Vectors = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Networks: word2vec as text or .bin, or AraVec's .mdl, a pickle that you must trust.",
    ),
]
Epochs = Annotated[int | None, Option(min=1, metavar="N", help="Networks and encoder: the epochs.")]
Base = Annotated[
    str | None,
    Option(metavar="NAME", help="encoder: a pretrained one's name on huggingface.co, or folder."),
]
Layers = Annotated[
    int | None, Option(min=1, metavar="N", help="encoder: keep only its lowest layers, for speed.")
]
Checkpoint = Annotated[
    Path | None, Option(metavar="FILE", help="encoder: save progress here, and resume from it.")
]
