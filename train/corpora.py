"""The public corpora: those that train the shipped model, and those that only measure it."""

import re
from collections.abc import Iterator
from pathlib import Path

import orjson

from train.corpus import Corpus, Splits, labelled, lines, merge, unlabelled, zipped

_OSACT4_TRAIN_AND_DEV_ROWS = 8000
# A hadith opens with its chain of narrators, which nobody types in a chat.
_HADITH_AFTER_NARRATORS = r'^"\d+","(?:.*?صلى الله عليه وسلم)?(.{20,})"'
# From the Uthmani script to the spelling that people type, near enough.
_PLAIN_SPELLINGS = (
    (re.compile("وٰ(?=ة)"), "ا"),
    (re.compile(r"ىٰ(?![\u064b-\u065f\u06d6-\u06ed]*[ء-ي])"), "ى"),
    (re.compile("ىٰ|ٰ|ٱ"), "ا"),
    (re.compile(r"[\u064b-\u065f\u06d6-\u06ed]"), ""),
    (re.compile("ءا"), "آ"),
    (re.compile(r"\b([وف]?يا)(?=أيها|أهل|قوم|بني|أبت|أولي|موسى|ليت|ويل|عباد)"), r"\1 "),
    (
        re.compile("(?<=ذ)ا(?=لك)|(?<=ه)ا(?=ذ|ؤلا)|(?<=ل)ا(?=كن|ئك)|(?<=رحم)ا(?=ن)|(?<=إل)ا(?=ه)"),
        "",
    ),
)


def _is_abusive_function(functionality: str) -> bool:
    # Abuse of a person or of an unprotected group is not hate, but it is abuse.
    return functionality.endswith("_h") or functionality in {"target_indiv_nh", "target_group_nh"}


def _verses(path: Path) -> Iterator[tuple[str, bool]]:
    """Give each verse in the Uthmani script, and then in plain spelling."""
    for chapter in orjson.loads(path.read_bytes()).values():
        for verse in chapter:
            text = verse["text"]
            yield text, False
            for pattern, plain in _PLAIN_SPELLINGS:
                text = pattern.sub(plain, text)
            yield text, False


def _dziri_comments(path: Path) -> Iterator[tuple[str, bool]]:
    for row in orjson.loads(path.read_bytes())["annotation"]:
        yield row["comment"], "normal" not in path.name


LABELLED_ARABIC = (
    Corpus("arcyc", ["ArCyC.csv"], labelled("text", "FinalOff")),
    Corpus(
        "darija",
        ["Moroccan_Darija_Offensive_Language_Detection_Dataset.csv"],
        labelled("text", "label"),
    ),
    Corpus(
        "mpold",
        ["Arabic_offensive_comment_detection_annotation_4000_selected.xlsx"],
        labelled("Comment", "Majority_Label"),
    ),
)
LABELLED_ENGLISH = (
    Corpus("davidson", ["labeled_data.csv"], labelled("tweet", "class", lambda kind: kind != "2")),
    Corpus("surge", ["toxicity_en.csv"], labelled("text", "is_toxic")),
    Corpus(
        "hatecheck-en",
        ["test_suite_cases.csv"],
        labelled("test_case", "functionality", _is_abusive_function),
    ),
)

_TATOEBA_HEADINGS = ["english", "arabic", "credit"]
TATOEBA = Corpus("tatoeba", ["ara.txt"], unlabelled("arabic", headings=_TATOEBA_HEADINGS))
TATOEBA_ENGLISH = Corpus("tatoeba", ["ara.txt"], unlabelled("english", headings=_TATOEBA_HEADINGS))
QURAN = Corpus("quran", ["quran.json"], _verses)
# Edited text, which is taken as harmless without being labelled.
EDITED = (
    TATOEBA,
    Corpus(
        "hadith",
        [
            f"{collection}_ahadith.utf8.csv"
            for collection in ("maliks_muwataa", "sunan_abu-dawud", "sunan_al-tirmidhi")
        ],
        lines(_HADITH_AFTER_NARRATORS),
    ),
    Corpus("poetry", ["baits.zip"], zipped({"final_baits/train.txt": lines(r"^\d+ (.+)")})),
    Corpus(
        "naous-dialogues",
        ["dataset.csv"],
        unlabelled(
            *(
                f"{turn}-{dialect}"
                for dialect in ("LEV", "EGY", "GUL")
                for turn in ("Utterance", "Response")
            )
        ),
    ),
)

ATSAD = Corpus(
    "atsad",
    [
        "Arabic_tweets_negative_20190413.tsv",
        "Arabic_tweets_positive_20190413.tsv",
        "neg_20181206_1k.tsv",
        "pos_20181206_1k.tsv",
    ],
    lines(r"^(?:neg|pos)\t(.+)"),
)
# Tweets and comments that are mostly harmless. The suspicious ones have model labels.
CASUAL = (
    ATSAD,
    Corpus("shami", ["Lebanees.txt", "Palestinian.txt", "jordinian.txt"], lines()),
    Corpus("saudi-irony", ["SaudiIrony.csv"], unlabelled("Tweets with Decoded emojis")),
    Corpus("arsarcasm", ["training_data.csv", "testing_data.csv"], unlabelled("tweet")),
    Corpus("humor", ["humor.tsv"], lines(r"^\d+\t(.+)\t")),
)
AFRISENTI = Corpus(
    "afrisenti",
    [f"{dialect}-{part}.tsv" for dialect in ("arq", "ary") for part in ("train", "dev", "test")],
    lines(r"^(.+)\t(?:positive|neutral|negative)"),
)
TSAC = Corpus(
    "tsac", [f"{part}_{mood}.txt" for part in ("train", "test") for mood in ("neg", "pos")], lines()
)
# These hold so much abuse that a row is used only once it has a model label.
HEATED = (
    AFRISENTI,
    TSAC,
    Corpus(
        "mlma",
        ["hate_speech_mlma.zip"],
        zipped({"hate_speech_mlma/ar_dataset.csv": unlabelled("tweet")}),
    ),
    Corpus("iraqi", ["Annotated_Tweets_Before_Preprocessing.txt"], lines(r'^\d+; *"?(.+);')),
    Corpus("exaasc", ["test_final.csv"], unlabelled("reply")),
)

# Published with no licence, so they never train a shipped model.
YARDSTICKS = (
    Corpus("lhsab", ["L-HSAB"], labelled("Tweet", "Class")),
    Corpus("omcd", ["test.csv"], labelled("comment", "off")),
    Corpus("alakrot", ["arabic_off_lang_dataset_ID4.xlsx"], labelled("text", "offensive")),
    Corpus("letmi", ["arabic_off_lang_dataset_ID14.xlsx"], labelled("text", "offensive")),
    Corpus(
        "dziriofn",
        [f"final_{label}.json" for label in ("normal", "offensive", "abusive")],
        _dziri_comments,
    ),
)
# Real threats, against joking uses of the same verbs.
DANGEROUS = Corpus(
    "dangerous",
    ["Dangerous_Dataset.tsv"],
    labelled("text", "label", lambda label: label == "dangerous", headings=["text", "label"]),
)


def osact4(folder: Path | None = None) -> Splits:
    """Give the shared task's own splits. The test split is the tail of a later release."""
    task = labelled("text", "label", headings=["text", "label", "hate"])
    later = labelled("text", "offensive", skip=_OSACT4_TRAIN_AND_DEV_ROWS)
    return Splits(
        Corpus("osact4", ["OSACT2020-sharedTask-train.txt"], task).read(folder),
        Corpus("osact4", ["OSACT2020-sharedTask-dev.txt"], task).read(folder),
        Corpus("osact4", ["arabic_off_lang_dataset_ID5.xlsx"], later).read(folder),
    )


def labelled_arabic(folder: Path | None = None) -> Splits:
    """Give the four open Arabic corpora that people labelled."""
    return merge([osact4(folder), *(corpus.splits(folder) for corpus in LABELLED_ARABIC)])
