"""Turns a saved file's bytes into text, whatever program saved it."""

import re
from collections.abc import Callable

import chardet

from games.kit.pack_io.faults import BadPack, PackFault, quoted

_MIMICS = ("utf-7", "hz")
"""Plain ASCII can pass for these."""
_WEIGHTS = {"cp1252": 2.0, "cp1250": 1.5}
"""A short list of names fits several code pages almost equally well, so the commonest are favoured."""
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ACCENTED_WORD = re.compile(r"[A-Za-z]{0,40}(?:[^\x00-\x7f][A-Za-z]{0,40}){1,40}")
_UTF8_LETTER = re.compile(rb"\A\xef\xbb\xbf|[A-Za-z]\xc3[\x80-\xbf]")
_GARBLED = re.compile(r"[\x80-\xff]{3}|[\x80-\u02ff]{5}|[a-z][À-Þ]|[A-Za-z][¡-¬®-³µ-¿][A-Za-z]")
"""No name in Latin letters looks like this."""
_SAMPLE = 50_000
_SAVE_AS_UTF8 = 'Save it as "CSV UTF-8", or as UTF-8 text'


def decode(name: str, content: bytes, shipped: Callable[[], str], notes: list[PackFault]) -> str:
    """Return a file's text, or raise `BadPack`. If it is not Unicode, add a note that names its new accented words.

    Of the encodings that fit, one that spells the place names in the `shipped` text rightly is preferred.
    """
    if content.startswith(_WORKBOOKS):
        raise BadPack.of(name, "this is a workbook or an archive, not text. Its name must end in .xlsx or .zip")
    found = chardet.detect_all(
        content, ignore_threshold=True, max_bytes=len(content) + 1, compat_names=False, exclude_encodings=_MIMICS
    )
    fits = {each["encoding"] or "utf-8": each["confidence"] for each in found}
    known = set(_ACCENTED_WORD.findall(shipped().lower())) if len(fits) > 1 else set()

    def words(encoding: str) -> list[str]:
        return list(dict.fromkeys(_ACCENTED_WORD.findall(content[:_SAMPLE].decode(encoding, "replace"))))

    def merit(encoding: str) -> tuple[int, float]:
        spelt = sum(word.lower() in known for word in words(encoding)) if known else 0
        return spelt, fits[encoding] * _WEIGHTS.get(encoding, 1)

    encoding = max(fits, key=merit)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise BadPack.of(name, f"its {encoding} text is damaged at byte {error.start}. {_SAVE_AS_UTF8}") from None
    if not encoding.startswith(("ascii", "utf")):
        new = [word for word in words(encoding) if word.lower() not in known]
        if garbled := next(filter(_GARBLED.search, new), None):
            row = text.partition(garbled)[0].count("\n") + 1
            raise BadPack.of(name, f"its encoding is not known, and gives {quoted(garbled)}. {_SAVE_AS_UTF8}", row)
        if _UTF8_LETTER.search(content):
            raise BadPack.of(name, f"it is partly UTF-8, and partly in another encoding. {_SAVE_AS_UTF8}")
        if shown := ", ".join(map(quoted, new[:5])):
            reason = f"it is not UTF-8, and was read as {encoding}. See that {shown} came out right"
            notes.append(PackFault(name, 0, "", reason))
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
