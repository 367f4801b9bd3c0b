"""Reading TOML that people wrote, and telling them which key is wrong."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from classifiers.errors import InputError

MAX_BYTES = 256 * 1024
MAX_KEY_PARTS = 16  # tomllib takes quadratic time over a.key.with.many.parts
_KEY_PART = rb"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rb"(?:^|[\[{,])(?:%s\.){%d}" % (_KEY_PART, MAX_KEY_PARTS), re.MULTILINE)

Document = dict[str, Any]
Model = TypeVar("Model", bound=BaseModel)


class MistakeError(InputError):
    """A wrong key or value. Its attributes let the bot word the error in another language."""

    def __init__(self, message: str, kind: str, key: str = "", expected: str = "") -> None:
        super().__init__(message)
        self.kind = kind  # pydantic's name for the error, or one of our own
        self.key = key
        self.expected = expected  # the choices, or the limit


def require_fit(content: bytes) -> None:
    if len(content) > MAX_BYTES:
        limit = str(MAX_BYTES // 1024)
        raise MistakeError(f"too large: the limit is {limit} KB", "too_large", expected=limit)


def parse_toml(content: bytes) -> Document:
    require_fit(content)
    if _LONG_KEY.search(content.removeprefix(codecs.BOM_UTF8)):
        message = f"too large: a dotted key may have {MAX_KEY_PARTS} parts at most"
        raise MistakeError(message, "too_deep")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise MistakeError("not UTF-8 text; save it with the UTF-8 encoding", "encoding") from None
    except RecursionError:
        raise MistakeError("not valid TOML: it is nested too deeply", "too_deep") from None
    except ValueError as error:
        named = re.search(r"at line (\d+)", str(error))
        line = named[1] if named else str(len(content.splitlines()))  # or "at end of document"
        raise MistakeError(f"not valid TOML: {error}", "syntax", expected=line) from None


def read_toml(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            return parse_toml(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def validate(model: type[Model], document: Document) -> Model:
    """Build a model, or raise an error that names each wrong key and never quotes a secret."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        mistakes = [(each, _key(each, document)) for each in error.errors()[:3]]
    first, key = mistakes[0]
    message = "; ".join(_describe(*mistake) for mistake in mistakes)
    raise MistakeError(message, first["type"], key, _expected(first))


def _key(error: ErrorDetails, document: Document) -> str:
    """Return the wrong key's path. A rule is given by its name, other list items by number."""
    path = [part for part in error["loc"] if part != "[key]"]
    match path, document.get("rules"):
        case ["rules", int(index), *_], list(rules):
            match rules[index]:
                case {"name": str(name)} if name.strip():
                    path[1] = name
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:40]}" for part in path)
    return "".join(parts).lstrip(".")


def _expected(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    if limits := [context[name] for name in ("ge", "le", "max_length") if name in context]:
        return f"{limits[0]:g}"
    return ", ".join(re.findall(r"'(\w+)'", context.get("expected", "")))


def _describe(error: ErrorDetails, key: str) -> str:
    expected = {
        "extra_forbidden": "unknown key; check its spelling",
        "missing": "this key is required",
        "tuple_type": "expected a list in [square brackets]",
        "frozen_set_type": "expected a list in [square brackets]",
        "model_type": "expected a table",
    }.get(error["type"], error["msg"])
    expected = expected.removeprefix("Value error, ").replace("Input should be", "expected")
    return " ".join(f"{key}: {expected}".removeprefix(": ").split())
