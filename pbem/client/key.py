"""Holds a player's key, and derives hash chains from it. The browser derives the same, so one backup serves both."""

import re
import secrets
from dataclasses import dataclass, field

from msgspec import Struct

from pbem.client.errors import ClientError
from pbem.trust.dice import earlier_link
from pbem.trust.hashing import digest
from pbem.trust.signing import public_key

CHAIN_LENGTH = 4096
_BACKUP = re.compile(rb"pbem1-key\s+([0-9a-f]{64})\s+([0-9a-f]{8})")


class Joined(Struct):
    phrase: str
    key: str
    anchor: str


@dataclass(frozen=True)
class Key:
    seed: bytes = field(default_factory=lambda: secrets.token_bytes(32), repr=False)

    @classmethod
    def from_backup(cls, content: bytes) -> "Key":
        # Dropping NULs reads a file that an editor has saved as UTF-16.
        found = _BACKUP.search(content.replace(b"\0", b"").lower())
        if not found:
            raise ClientError('that is not a backup of a key: it has no whole line that begins "pbem1-key"')
        key = cls(bytes.fromhex(found[1].decode()))
        if not key.public.startswith(found[2].decode()):
            raise ClientError("that backup is damaged: the key does not fit its check digits")
        return key

    @property
    def public(self) -> str:
        return public_key(self.seed)

    @property
    def backup(self) -> bytes:
        return (
            f"Whoever has this file can sign orders as you.\npbem1-key {self.seed.hex()} {self.public[:8]}\n".encode()
        )

    def link(self, phrase: str, index: int) -> str:
        """Return a link of the chain for the match that was joined with this phrase. Link 0 is the anchor."""
        if index > CHAIN_LENGTH:
            raise ClientError('your chain is used up. End it with "pbem client rekey MATCH"')
        return earlier_link(digest("player chain", self.seed + phrase.encode()), CHAIN_LENGTH - index).hex()

    def joining(self, words: str = "") -> Joined:
        """Return a phrase, key and anchor to join with. The phrase gets a random ending, so that its chain is new."""
        phrase = f"{words.encode(errors='replace').decode()} {secrets.token_hex(16)}".strip()
        return Joined(phrase, self.public, self.link(phrase, 0))
