"""Encodes values as canonical JSON, and hashes them under a tag."""

import hashlib
import json

_LARGEST = 2**53 - 1


def canonical(value: object) -> bytes:
    """Encode a value as RFC 8785 JSON. With ASCII keys and no floats, the standard encoder gives exactly that."""
    _check(value)
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()


def _check(value: object) -> None:
    if isinstance(value, dict):
        for key, item in value.items():
            if not (isinstance(key, str) and key.isascii()):
                raise ValueError("a record's keys are ASCII strings")
            _check(item)
    elif isinstance(value, list | tuple):
        for item in value:
            _check(item)
    elif not (value is None or isinstance(value, str) or (isinstance(value, int) and abs(value) <= _LARGEST)):
        raise ValueError("a record holds no floats, and no integers beyond 2^53")


def tagged(tag: str, content: bytes) -> bytes:
    return b"pbem1 " + tag.encode() + b"\n" + content


def digest(tag: str, content: bytes) -> bytes:
    return hashlib.sha256(tagged(tag, content)).digest()


def entry_hash(body: object) -> str:
    return digest("entry", canonical(body)).hex()


def commitment(opening: object) -> str:
    return digest("open", canonical(opening)).hex()
