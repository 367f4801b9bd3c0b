"""The database's failures, sorted by what can be done about each."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError

from classifiers.errors import InputError

HOW_TO_RESTORE = (
    "To restore it, move rifq.db* out of data_dir, or name an empty PostgreSQL database, "
    "and run `rifq restore FILE` on your latest backup"
)

_SQLITE_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SQLITE_PRIMARY_CODE = 0xFF
_POSTGRES_DAMAGE = ("XX001", "XX002", "58P01", "42P01")  # bad data or index; no file or table
_POSTGRES_BAD_VALUES = ("22", "54")  # classes of error that its driver leaves untyped


class UnavailableError(Exception):
    """The database is locked, full or away. The same work may succeed later."""


class DamagedError(InputError):
    """The database has lost part of what it held. Waiting will not help."""

    def __init__(self, place: object, cause: str) -> None:
        super().__init__(f"the database at {place} is damaged ({cause}). {HOW_TO_RESTORE}")


def sqlite_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & _SQLITE_PRIMARY_CODE


def shows_damage(error: Exception) -> bool:
    if isinstance(error, ValidationError):  # a stored row is no longer JSON
        return error.errors()[0]["type"] == "json_invalid"
    origin = _origin(error)
    if isinstance(origin, sqlite3.Error):
        return sqlite_code(origin) in _SQLITE_DAMAGE or str(origin).startswith("no such table")
    return _sqlstate(error) in _POSTGRES_DAMAGE


def may_pass(error: Exception) -> bool:
    """Say whether the database is at fault, and not the statement or its values."""
    if isinstance(error, DataError | IntegrityError | ProgrammingError | ValidationError):
        return False
    return not _sqlstate(error).startswith(_POSTGRES_BAD_VALUES)


def cause_of(error: Exception) -> str:
    if isinstance(error, ValidationError):  # its message would quote the row
        return "a row cannot be read"
    said = getattr(error, "strerror", None) or str(_origin(error))
    return " ".join(said.split()) or type(error).__name__


@contextmanager
def explained(place: object) -> Iterator[None]:
    """Turn a driver's error into one line for the operator."""
    try:
        yield
    except (DBAPIError, OSError) as error:
        if shows_damage(error):
            raise DamagedError(place, cause_of(error)) from None
        raise InputError(f"cannot use the database at {place}: {cause_of(error)}") from None


def _origin(error: Exception) -> BaseException | None:
    return error.orig if isinstance(error, DBAPIError) else error


def _sqlstate(error: Exception) -> str:
    return getattr(_origin(error), "sqlstate", None) or ""
