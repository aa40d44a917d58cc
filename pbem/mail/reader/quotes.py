"""Separates what a player typed from what their mail program quoted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from pbem.mail.reader import tidy

MARKER_WORDS = "write your orders above this line"

_NARROWEST_WRAP, WIDEST_WRAP = 64, 80
_QUOTED = re.compile(r"[>|»›]")
_ADDRESS = re.compile(r"[\w+.-]@[\w-]")
_WHEN = re.compile(
    r"\b\d{1,2}[:h]\d\d|\b\d{1,4}[./-]\d{1,2}[./-]\d{2,4}\b|20\d\d ?[年년]|, 20\d\d\b|\b20\d\d[,.]? (?:at|à|um)"
)
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał|pisze|píše|napsal|írta|yazdı"
    r"|scris|писал|пишет|написа|έγραψε|menulis|đã viết|كتب|כתב)|写道|寫道|書きました|のメール|작성",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(
    r"(?:[-_=]{2,} ?|begin )(?:original|forwarded|reply message|ursprüngliche|weitergeleitete|message d'origine"
    r"|message transféré|mensaje original|mensagem original|messaggio originale|oorspronkelijk|исходное|原始邮件)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*?([^\W\d_][^\d:*,.<]{0,24}?)\*? ?:\*?(.*)")
_FROM = re.compile(
    r"from|von|de|da|van|från|fra|od|от|lähettäjä|feladó|kimden|发件人|寄件者|差出人|보낸 ?사람", re.IGNORECASE
)
_ARMOUR = re.compile(r"-----(BEGIN|END) PGP (SIGNATURE|PUBLIC KEY BLOCK|MESSAGE)-----")


@dataclass
class Line:
    text: str
    width: int = 0
    """Its length as sent, where the mail program may have cut it short; otherwise 0."""
    soft: bool = False
    """The mail program says that it goes on in the next line."""
    place: Literal["new", "signature", "doubtful"] = "new"

    def may_run_into(self, following: "Line") -> bool:
        """Whether the next line's first word would not have fitted on this one."""
        word = following.text.partition(" ")[0]
        return self.soft or (self.width <= WIDEST_WRAP and self.width + 1 + len(word) > _NARROWEST_WRAP > len(word))


def fixed(text: str, *, wrapped: bool) -> list[Line]:
    return [Line(raw, len(raw.rstrip()) if wrapped else 0) for raw in text.splitlines()]


def flowed(text: str, *, delete_space: bool, begins_order: Callable[[str], bool]) -> list[Line]:
    """RFC 3676. Some programs leave a typed space at a line's end, so a break before an order is only noted."""
    lines: list[Line] = []
    pieces: list[str] = []
    raws = text.splitlines()
    for raw, following in zip(raws, [*raws[1:], ""], strict=False):
        soft = raw.endswith(" ") and raw != "-- " and not raw.startswith(">") and bool(raw.strip())
        soft &= bool(following.strip()) and not following.startswith(">") and following != "-- "
        pieces.append((raw[:-1] if soft and delete_space else raw).removeprefix(" " if raw.strip() else ""))
        inside_word = delete_space and not raw.endswith("  ") and not following.startswith(" ")
        if not soft or (not inside_word and begins_order(following[:200])):
            lines.append(Line("".join(pieces), soft=soft))
            pieces = []
    return lines


def is_quoting(lines: list[Line]) -> bool:
    texts = [_shape(line) for line in lines]
    return any(_QUOTED.match(text) for text in texts) or _unmarked_quote(texts) < len(texts)


def new_text(lines: list[Line]) -> Iterator[Line]:
    """The lines that are not quoted, with an empty one wherever a quote stood."""
    texts = [_shape(line) for line in lines]
    end = _unmarked_quote(texts)
    introductions = {index for last in range(end) for index in _attribution(texts, last)}
    place: Literal["new", "signature", "doubtful"] = "new"
    armoured = False
    for index, (line, text) in enumerate(zip(lines[:end], texts, strict=False)):
        armour = _ARMOUR.match(text)
        armoured = armour[1] == "BEGIN" if armour else armoured
        if _QUOTED.match(text):
            place = "new"
        elif text in ("--", "- --"):
            # Without its space the line may be the player's own divider.
            place = "signature" if line.text[-1].isspace() else "doubtful"
        elif not (armour or armoured or index in introductions):
            here = "doubtful" if _is_tail_of_quote(lines, texts, index) else place
            yield Line(tidy.visible(line.text[:4000]), line.width, line.soft, here)
            continue
        yield Line("")


def _shape(line: Line) -> str:
    """Enough of a line to tell what it is."""
    return tidy.plain(tidy.visible(line.text[:400]))


def _is_tail_of_quote(lines: list[Line], texts: list[str], index: int) -> bool:
    """Some programs wrap a quoted line and leave the mark off its second half."""
    if not 0 < index < len(texts) - 1 or not (_QUOTED.match(texts[index - 1]) and _QUOTED.match(texts[index + 1])):
        return False
    return lines[index - 1].may_run_into(lines[index]) and not texts[index - 1].endswith((".", ":", "-"))


def _unmarked_quote(texts: list[str]) -> int:
    """Where a quote with no marks begins. It runs to the end, since nothing shows where it stops."""
    said = [index for index, text in enumerate(texts) if text]
    for position, index in enumerate(said):
        text, ahead = texts[index], [texts[each] for each in said[position + 1 : position + 7]]
        if _QUOTED.match(text):
            continue
        if MARKER_WORDS in text.lower():
            return index
        below_fields = next((each for each in ahead if not _FIELD.fullmatch(each)), "")
        if _QUOTED.match(below_fields):
            continue
        if _SEPARATOR.match(text) or _is_header_block([text, *ahead]):
            return index
        if introduction := _attribution(texts, index):
            return introduction.start
    return len(texts)


def _attribution(texts: list[str], last: int) -> range:
    """The lines of an "On ..., ... wrote:" that ends at `last`, in any language and however it was wrapped."""
    text = texts[last]
    if _QUOTED.match(text) or not (text.rstrip("- ").endswith(":") or (_WROTE.search(text[-20:]) and text[-1] in "-.")):
        return range(0)
    first = last
    while first > max(0, last - 2) and not _WHEN.search(" ".join(texts[first : last + 1])):
        above = texts[first - 1]
        if _QUOTED.match(above) or not (_WHEN.search(above) or _ADDRESS.search(above)):
            break
        first -= 1
    whole = " ".join(texts[first : last + 1])
    signs = sum(bool(sign.search(whole)) for sign in (_WROTE, _WHEN, _ADDRESS))
    is_bare = _WROTE.search(text[-12:]) and not re.search(r"\b(?:I|ich|j'ai|we)\b", text, re.IGNORECASE)
    return range(first, last + 1) if signs >= 2 or is_bare else range(0)


def _is_header_block(texts: list[str]) -> bool:
    """From, Sent, To and Subject, known by their shape where the language is not."""
    first = _FIELD.fullmatch(texts[0])
    if not first:
        return False
    fields = [field for field in map(_FIELD.fullmatch, texts) if field]
    if _FROM.fullmatch(first[1]):
        return len(fields) + any(_ADDRESS.search(text) or _WHEN.search(text) for text in texts) >= 3
    run = next((count for count, text in enumerate(texts) if not _FIELD.fullmatch(text)), len(texts))
    values = " ".join(field[2] for field in fields[:run])
    is_first = not any(_FROM.fullmatch(field[1]) for field in fields[:run])
    return is_first and run >= 3 and bool(_ADDRESS.search(values) and _WHEN.search(values))
