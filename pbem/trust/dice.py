"""Makes the hash chains that are committed before play, and derives dice from their links."""

import hashlib
import hmac
import itertools

from msgspec import Struct

from pbem.trust.hashing import tagged

CHAIN_LENGTH = 65_536
_STRIDE = 256
_LINK = tagged("link", b"")


def earlier_link(link: bytes, steps: int = 1) -> bytes:
    for _ in range(steps):
        link = hashlib.sha256(_LINK + link).digest()
    return link


class Chain(Struct):
    """Gives links 0 to `length`. It stores every 256th from the secret end, and computes the others."""

    length: int
    kept: list[bytes]

    @classmethod
    def grow(cls, secret: bytes, length: int = CHAIN_LENGTH) -> "Chain":
        kept = [secret]
        for _ in range(length // _STRIDE):
            kept.append(earlier_link(kept[-1], _STRIDE))
        return cls(length, kept)

    def link(self, index: int) -> bytes:
        if not 0 <= index <= self.length:
            raise IndexError("the chain is exhausted")
        stride, rest = divmod(self.length - index, _STRIDE)
        return earlier_link(self.kept[stride], rest)


def die_value(link: bytes, mix: bytes, position: int, faces: int) -> int:
    """Return roll number `position` of a step's opening. Values that would favour low faces are drawn again."""
    if not 2 <= faces <= 2**32:
        raise ValueError(f"a die has 2 to 2^32 faces, not {faces}")
    for attempt in itertools.count():
        drawn = int.from_bytes(hmac.digest(link, mix + position.to_bytes(4) + attempt.to_bytes(4), "sha256")[:4])
        if drawn < 2**32 - 2**32 % faces:
            return 1 + drawn % faces
    raise AssertionError
