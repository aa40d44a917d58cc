"""Undoes what keyboards, word processors and mail programs do to a line of orders."""

import re
import unicodedata

from games.kit.language.english import GREETING

_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—―−ー", "-")
    | dict.fromkeys("‘’‚′´ʼ", "'")
    | dict.fromkeys("“”„«»「」", '"')
    | dict.fromkeys("⁄∕", "/")
    | {"。": ".", "、": ",", "،": ",", "İ": "I", "ı": "i", "×": "x"}
)
# Square brackets are left alone: they number the draft in a report.
_LIST_MARK = re.compile(
    r"^(?:[-+*] |-(?=[a-zA-Z])|[•◦▪▫■□●○‣⁃·∙➢➤►✓\uf000-\uf0ff] ?|\(?\d{1,3}[.)] ?(?=\D)|\(?[a-z][.)] |o )"
)
_LINK = re.compile(r" ?<(?:tel:|callto:|x-apple-data-detectors:|https?://|\(?\d[\d()%-]{5})[^<>]*>")
_EMPHASIS = re.compile(r"`|(?<![\w*])[*_]++|(?<![*_])[*_]++(?!\w)")


def plain(line: str) -> str:
    """Replace full-width and typographic characters, fraction signs and other scripts' digits by plain ones."""
    if line.isascii():
        return line
    line = unicodedata.normalize("NFKC", line.translate(_PLAIN)).translate(_PLAIN)
    return "".join(str(unicodedata.decimal(char, char)) for char in line)


def as_order(line: str) -> str:
    """Strip list marks, links, emphasis and closing punctuation, so that the line can be read as an order."""
    line = _LIST_MARK.sub("", _LINK.sub("", plain(line)))
    line = _EMPHASIS.sub("", line).lower().replace("\ufffd", " ")
    while line and unicodedata.category(line[-1]) in ("So", "Sk", "Zs"):  # a closing emoji
        line = line[:-1]
    line = line.rstrip(".!;, ")
    rest = re.sub(r"^join[.,!] ", "join ", GREETING.sub("", line))
    line = rest if rest.startswith("join ") else line
    if line[:1] in ("'", '"') and line.endswith(line[0]):
        line = line[1:-1].rstrip(".!;, ")
    return " ".join(re.sub(r"^([a-z]+):(?= |$)", r"\1", line).split())


def with_own_words(line: str, verb: str) -> str:
    """Return the verb, and then the player's words exactly as typed."""
    words = line.split()
    start = next((index for index, word in enumerate(words[:9]) if verb in plain(word).lower()), 0)
    return " ".join([verb, *words[start + 1 :]])


def ends_sentence(line: str) -> bool:
    return bool(re.search(r"[.!?:;…。\U0001f300-\U0001faff][\"')”’ ]*+$|:-?[)(D]$", line[-20:]))


def is_capitalised(line: str) -> bool:
    return next((char.isupper() for char in line if char.isalpha()), False)
