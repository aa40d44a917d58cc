"""Finds passages of our own mail in a reply, however they have been wrapped, marked or converted."""

import re
from collections.abc import Iterable
from itertools import accumulate

_ADDED = re.compile(r"<[a-z-]{3,25}:[^<>]*+>?|https?://\S++|\[cid:[^\]]*+\]?|\[image:|&#?\w{2,6};|\\", re.IGNORECASE)
"""What mail programs put in when they turn HTML into text."""
# A draft's "[1]" must differ from a player's own "1.", so that one bracket is kept.
_DROPPED = re.compile(r"[^a-z0-9\[]++|\[(?![0-9])")
_MOST_PLACES = 200


def fingerprint(line: str) -> str:
    """Reduce a line to its ASCII letters and digits, which every mail program leaves alone."""
    return _DROPPED.sub("", _ADDED.sub("", line).lower())


class SentText:
    """Holds the fingerprints of the lines that we sent. The methods take fingerprints too."""

    def __init__(self, fingerprints: Iterable[str] = (), *, is_exact: bool = True) -> None:
        self.is_exact = is_exact
        """False where the mail was written again from the match, and may differ from what the player has."""
        lines = [line for line in fingerprints if line]
        self._text, self._lines = "".join(lines), frozenset(lines)
        self._starts = {0, *accumulate(map(len, lines))}

    def __bool__(self) -> bool:
        return bool(self._text)

    def __contains__(self, passage: str) -> bool:
        return passage in self._text

    def has_line(self, line: str) -> bool:
        return line in self._lines

    def begins_line(self, passage: str) -> bool:
        return self._meets_line_break(passage, 0)

    def ends_line(self, passage: str) -> bool:
        return self._meets_line_break(passage, len(passage))

    def _meets_line_break(self, passage: str, offset: int) -> bool:
        at = -1
        for _ in range(_MOST_PLACES):
            at = self._text.find(passage, at + 1)
            if at < 0 or at + offset in self._starts:
                return at >= 0
        return False
