"""The emoji that Discord's stickers stand for. A message gives only a sticker's id and name."""

from collections.abc import Iterable, Mapping
from typing import Any

from cachetools import LRUCache

# A sticker's related emoji is given as itself, or by Discord's name for it.
_EMOJI_NAMES = {
    "pig": "🐷", "pig2": "🐖", "pig_nose": "🐽", "cow": "🐮", "cow2": "🐄", "ox": "🐂",
    "water_buffalo": "🐃", "dog2": "🐕", "horse": "🐴", "donkey": "🫏", "monkey": "🐒",
    "gorilla": "🦍", "rat": "🐀", "middle_finger": "🖕", "joy": "😂", "rofl": "🤣",
    "laughing": "😆",
}  # fmt: skip


class StickerEmoji:
    """Learns each server's own stickers. Any other is known only if it is named after an emoji."""

    def __init__(self) -> None:
        self._by_id: LRUCache[str, str] = LRUCache(50_000)

    def learn(self, stickers: Iterable[Mapping[str, Any]]) -> None:
        for sticker in stickers:
            if emoji := _emoji_in(sticker.get("tags") or ""):
                self._by_id[sticker["id"]] = emoji

    def of(self, sent: Iterable[Mapping[str, Any]]) -> str:
        return "".join(self._by_id.get(each["id"]) or _emoji_in(each["name"]) for each in sent)


def _emoji_in(tag: str) -> str:
    if any(map(str.isalnum, tag)):
        return _EMOJI_NAMES.get(tag.lower().replace(" ", "_"), "")
    return tag
