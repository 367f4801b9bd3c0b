"""Where the key is kept: outside the database, away from its folder, and never overwritten."""

import logging
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bot.config import Config
from bot.store.cipher import Key
from classifiers.errors import InputError

log = logging.getLogger(__name__)


class KeyFiles:
    """Finds a database's key, and puts keys in place so that a crash loses none.

    A new key is first written to a draft file. It takes the key's name only once the database has
    committed to it, so at every moment one of the two files opens the database.
    """

    def __init__(self, config: Config) -> None:
        self._config = config
        self.path = config.key_path
        self._draft = self.path.with_name(f"{self.path.name}.new")
        self.beside_data = config.data_dir / "rifq.key"  # where version 0.1.0 kept it

    def existing(self) -> Path | None:
        """Return the key that was made for this `data_dir`, or that the operator supplied."""
        places = [self.path] if self._config.key_file else [self.path, self.beside_data]
        return next((place for place in places if place.exists()), None)

    def holding(self, fingerprint: str) -> Path | None:
        """Find the file with this key. An upgrade, a move or a crash may have displaced it."""
        neighbours = sorted(self.path.parent.glob("*.key"))
        for place in (self.path, self._draft, self.beside_data, *neighbours):
            with suppress(OSError):
                if Key(place.read_bytes().strip()).fingerprint == fingerprint:
                    return place
        return None

    def locate(self, fingerprint: str) -> Path:
        """Return the file with which a database may be opened, or say what is wrong."""
        found = self.holding(fingerprint)
        if found and (found in (self.path, self._draft) or not self.path.exists()):
            return found
        if found:
            raise InputError(
                f"{self.path} is not this database's key, but {found} is: "
                "move the first one away, or bring the database in with `rifq restore`"
            )
        if other := self.existing():
            _read_bytes(other)  # raises the real cause if the file is unreadable
            raise InputError(f"{other} is not this database's key: put the right one there")
        raise InputError(
            f"the database's key {self.path} is missing: restore it from a backup, "
            "or run `rifq new-key` to give up the stored evidence"
        )

    def draft_new(self) -> Key:
        key = Key()
        with self._writing():
            _write(self._draft, key)
        return key

    def settle(self, key: Key) -> None:
        """Put the key that the database has committed to under its own name."""
        found = self.holding(key.fingerprint) or self.path
        if found == self._draft:
            with self._writing():
                self._promote_draft()
        elif found != self.path and self.can_adopt(found):
            with self._writing():
                _write(self._draft, key)
                self._promote_draft()
            log.info("The key is now %s", self.path)
        self._clear_data_dir(key)
        keep_private(self.holding(key.fingerprint) or self.path)

    def can_adopt(self, found: Path) -> bool:
        """Say whether a key that was found elsewhere can safely be moved to `path`.

        A default folder on another file system may be inside a container, and be lost with it.
        """
        folder = nearest_existing(self.path.parent)
        chosen = self._config.key_file or "key_dir" in self._config.model_fields_set
        lasting = folder.stat().st_dev == found.stat().st_dev and self.is_apart(self.path)
        return bool(chosen or lasting) and os.access(folder, os.W_OK)

    def is_apart(self, key: Path) -> bool:
        return not key.resolve().is_relative_to(self._config.data_dir.resolve())

    def is_replaced(self, key: Key) -> bool:
        """Say whether another key has taken this one's place."""
        is_draft = self.holding(key.fingerprint) == self._draft
        return not is_draft and self.path.exists() and read_key(self.path) != key

    def retired_path(self, key: Key) -> Path:
        return self.path.with_name(f"retired-{key.fingerprint}.key")

    def _promote_draft(self) -> None:
        if self.path.exists():  # older backups still need it
            self.path.rename(self.retired_path(read_key(self.path)))
        self._draft.rename(self.path)
        _flush(self.path.parent)

    def _clear_data_dir(self, key: Key) -> None:
        old = self.beside_data
        if not old.exists() or (self.path.exists() and old.samefile(self.path)):
            return
        if self.path.exists() and _read_bytes(old) == key.value:
            with suppress(OSError):
                old.unlink()
        if old.exists():
            log.warning("A key lies beside the database, at %s. Run `rifq doctor`", old)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"cannot write a key in {self.path.parent}: {error.strerror}. "
                "Set key_dir to a lasting folder that this user can write"
            ) from None


def read_key(path: Path) -> Key:
    key = Key(_read_bytes(path))
    try:
        key.fernet  # noqa: B018 - building it checks the key's form
    except ValueError:
        raise InputError(f"{path} does not hold a key: restore it from a backup") from None
    return key


def nearest_existing(path: Path) -> Path:
    return next(each for each in (path, *path.absolute().parents) if each.exists())


def is_exposed(path: Path) -> bool:
    return bool(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO))


def keep_private(path: Path) -> None:
    """Remove other users' access, which copying a file into place often gives them."""
    if is_exposed(path):
        try:
            path.chmod(0o600)
        except OSError:
            log.warning("Other users can read %s, and its mode cannot be changed", path)


def _read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes().strip()
    except OSError as error:
        raise InputError(f"the key {path} cannot be read: {error.strerror}") from None


def _write(path: Path, key: Key) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_bytes(key.value)
    _flush(path)
    _flush(path.parent)


def _flush(path: Path) -> None:
    """Make a file or a folder's listing survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
