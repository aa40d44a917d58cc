"""Recognises the lines that a mail program writes above a quote: an attribution, a separator or a header block."""

import re

MARKER_WORDS = "write your orders above"
QUOTE_MARKS = re.compile(r"(?:[>|»›] ?|[A-Za-z]{1,4}>(?: |$)|:(?: |$))++")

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
_STAMP = re.compile(r"(?=.*\b20\d\d)(?=.*\d:\d\d).{10,120}@[\w.-]+>?\)?")
"""An attribution with no verb and no colon: a date, a time, and at the end an address."""
_NAME_WROTE = re.compile(r"(?:[A-Z][\w.'-]* ){1,3}(\w+) ?:")


def introduction_lines(texts: list[str]) -> set[int]:
    """Find every line that belongs to an attribution, a separator or a header block."""
    found = {index for last, text in enumerate(texts) if text for index in _attribution(texts, last)}
    said = [index for index, text in enumerate(texts) if text]
    for position, index in enumerate(said):
        block = said[position : position + 7]
        if _SEPARATOR.match(texts[index]):
            found.add(index)
        elif _is_header_block([texts[each] for each in block]):
            found.update(each for each in block if _FIELD.fullmatch(texts[each]))
    return found


def unmarked_quote(texts: list[str]) -> int:
    """Find where a quote with no marks begins. Nothing but the text that we sent can show where it stops."""
    said = [index for index, text in enumerate(texts) if text]
    for position, index in enumerate(said):
        text, ahead = texts[index], [texts[each] for each in said[position + 1 : position + 7]]
        if QUOTE_MARKS.match(text):
            continue
        if MARKER_WORDS in text.lower():
            return index
        below_fields = next((each for each in ahead if not _FIELD.fullmatch(each)), "")
        if QUOTE_MARKS.match(below_fields):
            continue
        if _SEPARATOR.match(text) or _is_header_block([text, *ahead]):
            return index
        if introduction := _attribution(texts, index):
            return introduction.start
    return len(texts)


def may_introduce(text: str) -> bool:
    """Tell whether the line is just "Some Name wrote:", which a player may write as well as a mail program."""
    found = _NAME_WROTE.fullmatch(text)
    return bool(found and _WROTE.match(found[1]))


def _attribution(texts: list[str], last: int) -> range:
    """Give the lines of an "On ..., ... wrote:" that ends at `last`, in any language and however it was wrapped."""
    text = texts[last]
    if QUOTE_MARKS.match(text):
        return range(0)
    if not (text.rstrip("- ").endswith(":") or (_WROTE.search(text[-20:]) and text[-1] in "-.")):
        return range(last, last + 1) if _STAMP.fullmatch(text) else range(0)
    first = last
    while first > max(0, last - 2) and not _WHEN.search(" ".join(texts[first : last + 1])):
        above = texts[first - 1]
        if QUOTE_MARKS.match(above) or above.endswith(":") or not (_WHEN.search(above) or _ADDRESS.search(above)):
            break
        first -= 1
    whole = " ".join(texts[first : last + 1])
    signs = sum(bool(sign.search(whole)) for sign in (_WROTE, _WHEN, _ADDRESS))
    is_ours = whole.lower().startswith("the referee ") and len(whole.split()) <= 4
    is_ours |= bool(re.fullmatch(r"On [^,]{3,40},.{1,80} wrote ?:", whole))
    return range(first, last + 1) if signs + is_ours >= 2 else range(0)


def _is_header_block(texts: list[str]) -> bool:
    """Recognise From, Sent, To and Subject lines by their shape, in any language."""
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
