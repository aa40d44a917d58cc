"""Cleans up text that a person typed."""

import unicodedata


def visible(line: str) -> str:
    """Return the line as it looks, with no invisible characters, and one plain space between words."""
    if not (line.isascii() and line.isprintable()):
        line = line.replace("Â\xa0", " ")  # a no-break space that was encoded twice
        line = "".join(char for char in line if char.isspace() or not _is_invisible(char))
    return " ".join(line.split())


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char) in ("Cf", "Cc", "Cs") or char in "\ufffc\ufe0e\ufe0f\u034f"
