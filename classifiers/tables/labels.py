"""Whether a label says that a row is abusive."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from classifiers.errors import InputError
from classifiers.tables.columns import fold

_WORDS = {
    fold(word): abusive
    for abusive, words in {
        True: "yes y true t abusive abuse offensive off toxic hate hateful bullying cyberbullying "
        "نعم صح صحيح صواب مسيء مسيئة إساءة تنمر",
        False: "no n false f harmless normal clean neutral not_abusive non_abusive not_offensive "
        "non_offensive not_off not_toxic non_toxic non_hateful not_bullying not_cyberbullying "
        "لا خطأ سليم سليمة عادي عادية غير_مسيء غير_مسيئة ليس_تنمر",
    }.items()
    for word in words.split()
}


def parse_label(value: str, mapping: Mapping[str, bool] | None = None) -> bool:
    """Read 1 or 0, yes or no, نعم or لا and the like; the mapping's own labels come first."""
    for label, meaning in (mapping or {}).items():
        if label.strip().casefold() == value.strip().casefold():
            return meaning
    abusive = _usual_meaning(value)
    if abusive is None:
        raise InputError(
            f"the label {value[:30]!r} is not 1 or 0, yes or no, نعم or لا; "
            "say what it means with --label LABEL=1 or --label LABEL=0"
        )
    return abusive


def parse_label_map(pairs: Iterable[str]) -> dict[str, bool]:
    """Read options such as `hate=1` or `hate=1,fine=0`."""
    mapping = {}
    for pair in (part for option in pairs for part in option.split(",")):
        label, equals, meaning = pair.rpartition("=")
        abusive = _usual_meaning(meaning)
        if not equals or abusive is None:
            raise InputError(f"--label {pair!r}: write LABEL=1 for abusive, LABEL=0 for harmless")
        mapping[label] = abusive
    return mapping


@lru_cache(maxsize=256)
def _usual_meaning(value: str) -> bool | None:
    try:
        return {1.0: True, 0.0: False}.get(float(value.replace(",", ".")))
    except ValueError:
        return _WORDS.get(fold(value))
