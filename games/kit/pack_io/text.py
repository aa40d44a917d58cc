"""Turns a saved file's bytes into text, whatever program saved it."""

import codecs
import re
from collections.abc import Callable

from games.kit.pack_io.faults import BadPack, PackFault, quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1254", "cp1257", "mac_roman", "cp850")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ACCENTED_WORD = re.compile(r"[A-Za-z]{0,40}(?:[^\x00-\x7f][A-Za-z]{0,40}){1,40}")
_NOT_WESTERN = re.compile(r"[^\x00-\x7f]{3}|[a-z][À-Þ]|[A-Za-z][^\x00-\x7fÀ-ÿŠšŽžŒœ\xa0\xad’–—…][A-Za-z]|�")
_MOST_TO_GUESS_FROM = 100_000
"""Bytes beyond ASCII. Their words are held once for each code page."""
_SAVE_AS_UTF8 = 'Save it as "CSV UTF-8", or as UTF-8 text'


def decode(name: str, content: bytes, expected: Callable[[], str], notes: list[PackFault]) -> str:
    """The file's text. `expected` gives the shipped text, whose words tell one code page from another."""
    if content.startswith(_WORKBOOKS):
        raise BadPack.of(name, f"this is a workbook or an archive, not text. {_SAVE_AS_UTF8}")
    encoding = _declared(content)
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise BadPack.of(name, f"its {encoding} text is damaged at byte {error.start}. {_SAVE_AS_UTF8}") from None
        text = _by_code_page(name, content, expected(), notes)
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _declared(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:200]
    if start.count(0) * 3 > len(start):
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    return None


def _by_code_page(name: str, content: bytes, expected: str, notes: list[PackFault]) -> str:
    """Without a word that it knows, this takes Western European Windows, and says so."""
    known = set(_ACCENTED_WORD.findall(expected.lower()))
    if len(content.translate(None, bytes(range(128)))) > _MOST_TO_GUESS_FROM:
        raise BadPack.of(name, f"its encoding is not known. {_SAVE_AS_UTF8}")
    words = {page: list(dict.fromkeys(_ACCENTED_WORD.findall(content.decode(page, "replace")))) for page in _CODE_PAGES}
    page = max(_CODE_PAGES, key=lambda page: sum(word.lower() in known for word in words[page]))
    text = content.decode(page, "replace")
    new = [word for word in words[page] if word.lower() not in known]
    for word in new:
        if "�" in word or (page == "cp1252" and _NOT_WESTERN.search(word)):
            row = text.partition(word)[0].count("\n") + 1
            raise BadPack.of(name, f"its encoding is not known, and gives {quoted(word)}. {_SAVE_AS_UTF8}", row)
    if new:
        reason = f"it is not UTF-8, and was read as {page}. See that {', '.join(map(quoted, new[:5]))} came out right"
        notes.append(PackFault(name, 0, "", reason))
    return text
