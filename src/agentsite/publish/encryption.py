"""Seals files under a password. js/packed/vault.js opens them again."""

import base64
import hashlib
import hmac
import os
import unicodedata

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from agentsite.errors import AgentsiteError

ROUNDS = 600_000
SHORTEST_PASSWORD = 12
_FEWEST_DISTINCT = 5
_NONCE_BYTES = 12
# No file has this name.
_HOME = "?home"


def check_password(password: str) -> None:
    """Anyone who gets the files can guess at it for as long as they like."""
    advice = "Four or five random words make a good one."
    if len(password.strip()) < SHORTEST_PASSWORD:
        raise AgentsiteError(
            f"The password is too short: it needs at least {SHORTEST_PASSWORD} characters. {advice}"
        )
    if len(set(password)) < _FEWEST_DISTINCT:
        raise AgentsiteError(f"The password only repeats a few characters. {advice}")
    if not password.isprintable():
        raise AgentsiteError(
            "The password holds a line break or another character that cannot be typed."
        )


class Vault:
    """The keys of one site. Its salt is new, so no file of another site opens in it."""

    def __init__(self, password: str) -> None:
        check_password(password)
        self._salt = os.urandom(16)
        # Keyboards differ in how they compose accents.
        typed = unicodedata.normalize("NFC", password).encode()
        master = hashlib.pbkdf2_hmac("sha256", typed, self._salt, ROUNDS)
        self._cipher = AESGCM(HKDF(SHA256(), 32, None, b"content").derive(master))
        self._name_key = HKDF(SHA256(), 32, None, b"names").derive(master)

    def name(self, path: str) -> str:
        """What a file is stored as. Without the password it says nothing of `path`."""
        return hmac.digest(self._name_key, path.encode(), "sha256")[:16].hex()

    def seal(self, path: str, data: bytes) -> bytes:
        """It opens only as the file at `path`."""
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, data, path.encode())

    def lock(self, home: str) -> dict[str, object]:
        """What a reader needs besides the password. Opening `home` checks the password."""
        return {
            "salt": base64.b64encode(self._salt).decode(),
            "rounds": ROUNDS,
            "home": base64.b64encode(self.seal(_HOME, home.encode())).decode(),
        }
