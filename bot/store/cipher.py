"""Encryption for what must be read back, and keyed hashes for what need only be recognised."""

import hashlib
import hmac
from dataclasses import dataclass, field

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

_HASH_BYTES = 16
_HASHED_HANDLE = "@#"  # no handle holds a "#"


@dataclass(frozen=True, slots=True)
class Key:
    """What a key file holds."""

    value: bytes = field(default_factory=Fernet.generate_key, repr=False)

    @property
    def fingerprint(self) -> str:
        """The database stores this, to tell its own key from another."""
        return hashlib.sha256(self.value).hexdigest()[:16]

    @property
    def fernet(self) -> Fernet:
        return Fernet(self.value)


class Cipher:
    """Encrypts with the key, and hashes with a secret that is stored encrypted under the key.

    The secret outlasts a change of key, because a hash cannot be made again without its text.
    """

    def __init__(self, key: Key, hashing_secret: bytes) -> None:
        self._fernet = key.fernet
        self._hashing_secret = hashing_secret
        self._fingerprints = AESSIV(hmac.digest(hashing_secret, b"allowed texts", "sha512"))

    def encrypt(self, plain: bytes) -> bytes:
        return self._fernet.encrypt(plain)

    def read(self, sealed: bytes | None) -> bytes | None:
        """Decrypt, or return None for what has expired or was sealed with a key that is lost."""
        try:
            return self._fernet.decrypt(sealed) if sealed else None
        except InvalidToken:
            return None

    def digest(self, fingerprint: str) -> str:
        """Return the keyed hash of a text's fingerprint, which is the same each time."""
        return self._fingerprints.encrypt(bytes.fromhex(fingerprint), None).hex()

    def undo_digest(self, digest: str) -> str:
        return self._fingerprints.decrypt(bytes.fromhex(digest), None).hex()

    def handle_id(self, handle: str) -> str:
        """Return an id for the owner of an @handle, from which the handle cannot be read."""
        return _HASHED_HANDLE + self.keyed_hash(f"@{handle}")

    def keyed_hash(self, name: str) -> str:
        hashed = hmac.digest(self._hashing_secret, name.encode(errors="replace"), "sha256")
        return hashed[:_HASH_BYTES].hex()

    def storable_id(self, member: str) -> str:
        """Hash the id of someone known only by an @handle. Any other id is returned as it is."""
        is_handle = member.startswith("@") and not member.startswith(_HASHED_HANDLE)
        return self.handle_id(member.removeprefix("@")) if is_handle else member
