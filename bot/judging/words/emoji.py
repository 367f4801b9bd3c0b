"""Recognising laughter and the meaning of emoji, from fixed lists rather than by the model."""

import re

from classifiers.taxonomy import Category

# Not the dog's or the monkey's face, which are used fondly, nor the goat, which is praise.
_GESTURES = dict.fromkeys("🐷🐖🐽🐄🐮🐂🐃🐕🐴🫏🐒🦍🐀", Category.ANIMAL) | {"🖕": Category.GENERAL}
_NEAR_A_GESTURE = re.compile(f"[{min(_GESTURES)}-{max(_GESTURES)}]")  # far quicker than a list
_SHEEPISH = frozenset("🤦🙈💀😅")
_UPSET = frozenset("😢😞😔😟🙁☹💔😠😡🤬")  # not 😭, which is often laughter
_LAUGHTER = re.compile(
    r"(?=[😁-🤪هخلa-z])"  # what any of these starts with, which makes a search three times as quick
    r"(?:[😂🤣😆😹😁😄😜😝😛🤪](?:(?<!\w.)|(?!\w))"  # between two letters, it is a disguise
    r"|ه{3,}|خ{3,}|(?<!\w)(?:(?:ها){2,}\w?|(?:هع){2,}|لو+ل)(?!\w)"
    r"|h{3,}|(?<!\w)(?:a?(?:h+[aei]){2,}h*|(?:kh){3,}|lo+l|lmf?ao+|[mp]t?dr+|xd+)(?!\w))",
    re.IGNORECASE,
)


def laughs(text: str) -> bool:
    return _LAUGHTER.search(text) is not None


def is_sheepish(text: str) -> bool:
    """Say whether a writer is laughing at themselves, and so inviting a tease."""
    return not _SHEEPISH.isdisjoint(text)


def is_upset(text: str) -> bool:
    return not _UPSET.isdisjoint(text)


def without_laughter(text: str) -> str:
    return _LAUGHTER.sub(" ", text)


def gesture_in(text: str) -> Category | None:
    """Return the category of an insult made with emoji, if there is one.

    A middle finger always counts. An animal counts only in a message with no words.
    """
    candidates = _NEAR_A_GESTURE.findall(text)
    if _GESTURES.keys().isdisjoint(candidates):
        return None
    found = [each for each in candidates if each in _GESTURES]
    if "🖕" in found:
        return _GESTURES["🖕"]
    return None if any(map(str.isalnum, without_laughter(text))) else _GESTURES[found[0]]
