"""Encrypts stored values with AES-256-GCM, binding each to its owner and its name."""

import secrets
import zlib

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from pbem.trust.hashing import canonical

_NONCE = 12


def new_key() -> bytes:
    return secrets.token_bytes(32)


class Vault:
    def __init__(self, key: bytes, owner: str) -> None:
        self._cipher, self._owner = AESGCM(key), owner

    def encrypt(self, name: str, content: bytes) -> bytes:
        nonce = secrets.token_bytes(_NONCE)
        return nonce + self._cipher.encrypt(nonce, zlib.compress(content, 1), canonical([self._owner, name]))

    def decrypt(self, name: str, ciphertext: bytes | memoryview) -> bytes:
        """Return the content. Raise `InvalidTag` for the wrong key, owner or name, and for damaged bytes."""
        ciphertext = bytes(ciphertext)
        return zlib.decompress(
            self._cipher.decrypt(ciphertext[:_NONCE], ciphertext[_NONCE:], canonical([self._owner, name]))
        )
