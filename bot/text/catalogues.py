"""Arabic and English text, from the catalogues in `locales/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale

from bot.config import Language
from policies.durations import DAY, HOUR, MINUTE

_LOCALES = Path(__file__).with_name("locales")
_PLURAL_FORMS = {"zero", "one", "two", "few", "many", "other"}
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def without_overrides(text: str) -> str:
    """Drop the characters with which a text could reorder the words around it."""
    return _DIRECTION_CONTROLS.sub("", text)


def isolate(text: str) -> str:
    """Wrap a value so that it takes its own direction and leaves the sentence's alone."""
    return f"\u2068{without_overrides(text)}\u2069"


class Catalogue:
    """One language's text: every TOML file in its folder, looked up by dotted key.

    An entry with plural forms is a table of CLDR categories, picked by the value `count`.
    """

    def __init__(self, language: Language) -> None:
        self.language = language
        self.right_to_left = language == "ar"
        self._plural_form = Locale(language).plural_form
        self.entries: dict[str, Any] = {}
        for file in sorted((_LOCALES / language).glob("*.toml")):
            self._add("", tomllib.loads(file.read_text(encoding="utf-8")))

    def _add(self, prefix: str, table: dict[str, Any]) -> None:
        for name, entry in table.items():
            if isinstance(entry, dict) and not entry.keys() <= _PLURAL_FORMS:
                self._add(f"{prefix}{name}.", entry)
            else:
                self.entries[prefix + name] = entry

    def template(self, key: str, count: Any = None) -> str:
        entry = self.entries[key]
        if isinstance(entry, dict):
            entry = entry.get(self._plural_form(count), entry["other"])
        return str(entry)

    def __call__(self, key: str, /, **values: object) -> str:
        """Fill an entry in, as plain text."""
        return self.template(key, values.get("count")).format_map(values)

    def duration(self, seconds: float) -> str:
        """Say a length of time in its two largest units."""
        parts = []
        left = max(MINUTE, round(seconds))
        for unit, size in (("days", DAY), ("hours", HOUR), ("minutes", MINUTE)):
            count, left = divmod(left, size)
            if count:
                parts.append(self(f"units.{unit}", count=count))
        return self("units.and").join(parts[:2])

    def listing(self, items: list[str]) -> str:
        return self("units.comma").join(items)


@cache
def load_catalogue(language: Language) -> Catalogue:
    return Catalogue(language)
