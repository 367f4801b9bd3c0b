"""The key that encrypts evidence. It lives outside the database, and is never overwritten."""

import hashlib
import logging
import os
import stat
from pathlib import Path

from cryptography.fernet import Fernet

from classifiers.errors import InputError

log = logging.getLogger(__name__)


def is_exposed(path: Path) -> bool:
    return bool(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO))


def keep_private(path: Path) -> None:
    """Take back the access that copying a file into place tends to give away."""
    if is_exposed(path):
        try:
            path.chmod(0o600)
        except OSError:
            log.warning("Other users can read %s, and its mode cannot be changed", path)


def load_key(path: Path, fingerprint: str | None) -> tuple[Fernet, str]:
    """Return the cipher and its fingerprint. Only a database that has none gets a new key."""
    if fingerprint is None and not path.exists():
        create_key(path)
    key = read_key(path, fingerprint)
    keep_private(path)
    return key


def read_key(path: Path, fingerprint: str | None) -> tuple[Fernet, str]:
    try:
        key = path.read_bytes().strip()
    except FileNotFoundError:
        raise InputError(
            f"the database's key {path} is missing: restore it from a backup, "
            "or run `rifq new-key` to give up the stored evidence"
        ) from None
    except OSError as error:
        raise InputError(f"the key {path} cannot be read: {error.strerror}") from None
    found = hashlib.sha256(key).hexdigest()[:16]
    if fingerprint not in (None, found):
        raise InputError(f"{path} is not this database's key: put the right one there")
    try:
        return Fernet(key), found
    except ValueError:
        raise InputError(f"{path} does not hold a key: restore it from a backup") from None


def create_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Linking a finished file into place leaves no half-written key, and replaces none.
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    try:
        with draft.open("wb") as file:
            file.write(Fernet.generate_key())
            file.flush()
            os.fsync(file.fileno())
        path.hardlink_to(draft)
    finally:
        draft.unlink()
