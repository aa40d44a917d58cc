"""Makes and checks Ed25519 signatures, for the server's receipts and for a player's orders."""

import secrets
from typing import Any, NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pbem.trust.hashing import canonical, commitment, tagged


def public_key(seed: bytes) -> str:
    return Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw().hex()


def sign(seed: bytes, message: bytes) -> str:
    return Ed25519PrivateKey.from_private_bytes(seed).sign(message).hex()


def is_signed(key: str, message: bytes, signature: str) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


def receipt_line(game: str, n: int, entry: str) -> str:
    """Return the line that the server signs. With a space and the signature, it is a receipt."""
    return f"pbem1 {game} {n} {entry}"


def order_message(body: dict[str, Any]) -> bytes:
    """Return the bytes that a player signs for an order."""
    return tagged("order", canonical({name: body[name] for name in ("commit", "link", "seen", "side")}))


class Signature(NamedTuple):
    """Holds what a player who has a key sends with an order's text."""

    salt: str
    seen: str
    link: str | None
    sig: str


def sign_order(seed: bytes, side: str, text: str, seen: str, link: str | None, salt: str | None = None) -> Signature:
    salt = salt or secrets.token_hex(32)
    body = {"commit": commitment({"salt": salt, "text": text}), "link": link, "seen": seen, "side": side}
    return Signature(salt, seen, link, sign(seed, order_message(body)))
