"""Reads a player's OpenPGP public key, and finds the part of a mail that it has signed."""

import hashlib
import re
from datetime import datetime
from email.message import Message
from types import ModuleType
from typing import NamedTuple

from games.kit.errors import Refused
from pbem.mail.reader import mime
from pbem.mail.reader.reading import all_text

_MOST_KEY_CHARACTERS = 200_000


class Signed(NamedTuple):
    content: bytes
    """The signed part alone, as a mail of its own. Nothing outside it counts."""
    made: datetime
    digest: str
    """Names this act of signing, however the signature is wrapped or encoded again."""


def _sequoia() -> ModuleType:
    try:
        import pysequoia
    except ImportError:
        raise Refused("This host cannot check OpenPGP signatures. Ask them to install pbem[pgp]") from None
    return pysequoia


def _block(text: str, first: str, last: str) -> str | None:
    """Return the first armoured block that is not quoted."""
    text = "\n" + text.replace("\r\n", "\n")
    start = text.find(f"\n-----BEGIN PGP {first}-----")
    closing = f"\n-----END PGP {last}-----"
    end = text.find(closing, max(start, 0))
    return text[start + 1 : end + len(closing)] + "\n" if 0 <= start < end else None


def public_key(raw: bytes) -> tuple[str, str]:
    """Return the key that a mail holds, as (armoured text, fingerprint)."""
    blocks = (_block(text, "PUBLIC KEY BLOCK", "PUBLIC KEY BLOCK") for text in all_text(mime.parse(raw)))
    block, sequoia = next(filter(None, blocks), None), _sequoia()
    if not block:
        raise Refused("There is no OpenPGP public key in this mail. Attach the output of: gpg --export --armor YOU")
    if len(block) > _MOST_KEY_CHARACTERS:
        raise Refused(f"A public key may have {_MOST_KEY_CHARACTERS:,} characters at most")
    try:
        key = sequoia.Cert.from_bytes(block.encode())
        return str(key), key.fingerprint.upper()
    except RuntimeError:
        raise Refused("The OpenPGP key is damaged, or there is more than one") from None


def signed_part(raw: bytes, armoured_key: str) -> Signed:
    """Return the signed part of a PGP/MIME or inline mail. Raises `Refused` unless that key has signed it."""
    sequoia, message = _sequoia(), mime.parse(raw)
    key = sequoia.Cert.from_bytes(armoured_key.encode())
    try:
        if message.get_content_type() == "multipart/signed":
            content, signature = _detached(raw, message)
            words = content
            checked = sequoia.verify(content, lambda ids: [key], signature=sequoia.Sig.from_bytes(signature))
        else:
            inline, signature = _inline(message)
            checked = sequoia.verify(inline, lambda ids: [key])
            words, content = checked.bytes, b"\r\n" + checked.bytes
        # With a second signature in front, the time read here would not be the one that was checked.
        made, packets = sequoia.Sig.from_bytes(signature).created, sequoia.packet.PacketPile.from_bytes(signature)
        if not checked.valid_sigs or len(packets) != 1 or made is None:
            raise RuntimeError
    except RuntimeError:
        raise Refused("The signature does not match the mail, or was not made with your key") from None
    return Signed(content, made, hashlib.sha256(b" ".join([made.isoformat().encode(), *words.split()])).hexdigest())


def _detached(raw: bytes, message: Message) -> tuple[bytes, bytes]:
    """Return the first part exactly as sent (RFC 3156), which the parser would alter, and the signature."""
    boundary = (message.get_boundary() or "").encode("utf-8", "replace")
    pieces = re.split(rb"\r\n--" + re.escape(boundary) + rb"[ \t]*\r\n", re.sub(rb"\r?\n", b"\r\n", raw))
    parts = message.get_payload()
    if len(pieces) != 3 or not isinstance(parts, list) or len(parts) != 2 or not isinstance(parts[1], Message):
        raise RuntimeError
    return pieces[1], mime.content(parts[1])


def _inline(message: Message) -> tuple[bytes, bytes]:
    """Return inline text and its signature.

    It is signed in the sender's character set, so its bytes are tried first.
    """
    leaves = (part for part in message.walk() if part.get_content_type() != "text/html" and not part.is_multipart())
    for text, encoding in (
        *((mime.content(part).decode("latin-1"), "latin-1") for part in leaves),
        *((text, "utf-8") for text in all_text(message)),
    ):
        if block := _block(text, "SIGNED MESSAGE", "SIGNATURE"):
            return block.encode(encoding), (_block(block, "SIGNATURE", "SIGNATURE") or "").encode()
    raise Refused("This mail is not signed, and with an OpenPGP key only signed mail counts")
