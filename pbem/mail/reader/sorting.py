"""Sorts a player's new text into orders, pleasantries and mistakes, mending wrapped lines on the way."""

import re
from dataclasses import dataclass, field

from games.kit.errors import Fault, Illegal
from games.kit.fields import HEX_PATTERN
from games.kit.language import MOST_LINES
from pbem.mail.reader import tidy
from pbem.mail.reader.mime import Unreadable
from pbem.mail.reader.quotes import WIDEST_WRAP, Line
from pbem.mail.reader.vocabulary import Vocabulary, names_something, verb_of

_MOST_FAULTS = 20
_MOST_SKIPPED = 2000
_MOST_WRAPS = 12
_SIGN_OFF = re.compile(
    r"(?:thanks|thank you|cheers|regards|best|kind regards|good luck|sent (?:from|with)|get outlook)\b"
)
_DIGESTS = re.compile(r"(?:[0-9]{1,9} )?[0-9a-f]{32,}+(?: [0-9a-f]++)*+")
"""The rest of a receipt, whose words are so long that it always wraps."""
_DOUBTFUL = Illegal(
    "this may belong to the quoted report or to your signature",
    hint="Put your orders at the very top of the mail, and delete the rest.",
)
_NUMBERED = Illegal(
    "a line that begins with a number in square brackets is the report's, not yours",
    hint='Leave the number out, or write "accept".',
)


@dataclass
class Sorted:
    orders: list[str] = field(default_factory=list)
    """Orders and mail commands, in the order typed."""
    skipped: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


def sort_lines(lines: list[Line], vocabulary: Vocabulary) -> Sorted:
    return _Sorter(lines, vocabulary).run()


class _Sorter:
    def __init__(self, lines: list[Line], vocabulary: Vocabulary) -> None:
        self.lines, self.vocabulary, self.found = lines, vocabulary, Sorted()
        self.cleaned = [tidy.as_order(line.text) for line in lines]
        widths = (line.width for line, text in zip(lines, self.cleaned, strict=True) if vocabulary.begins_order(text))
        self.is_wrapped = max(widths, default=0) <= WIDEST_WRAP
        """One order that has come through long shows that the mail program cuts none."""

    def run(self) -> Sorted:
        at, below_order = 0, False
        while at < len(self.lines) and len(self.found.faults) < _MOST_FAULTS:
            before = len(self.found.orders)
            at = self._take(at, below_order)
            below_order = len(self.found.orders) > before
            if len(self.found.orders) > MOST_LINES:
                raise Unreadable(f"A submission may have {MOST_LINES:,} orders at most")
            if len(self.found.skipped) > _MOST_SKIPPED:
                raise Unreadable(f"A mail may have {_MOST_SKIPPED:,} lines at most that are neither orders nor quoted")
        return self.found

    def _take(self, at: int, below_order: bool) -> int:
        """Deal with the line at `at`, and give the place of the next."""
        line, order = self.lines[at], self.cleaned[at]
        if not any(char.isalnum() for char in order) or order.startswith(("#", "-----begin pgp", "hash sha")):
            return at + 1
        if line.place == "doubtful" and self.vocabulary.reads(order) and not self.vocabulary.keeps_own_words(order):
            self._refuse(line.text, _DOUBTFUL)
        elif line.place != "new":
            self.found.skipped.append(line.text)
        elif self.vocabulary.keeps_own_words(order) and self.vocabulary.reads(order):
            return self._take_own_words(at)
        elif whole := self._longest_order(at):
            self.found.orders.append(whole[0])
            return whole[1]
        elif self._is_else(order):
            self.found.orders[-1] += f" {order}"
        elif self._was_meant(at, below_order):
            numbered = re.match(r"\[\d+\]", order)
            self._refuse(line.text, _NUMBERED if numbered else self.vocabulary.fault(order) or _DOUBTFUL)
        else:
            self.found.skipped.append(line.text)
        return at + 1

    def _refuse(self, text: str, error: Illegal) -> None:
        self.found.faults.append(Fault.of(len(self.found.orders) + len(self.found.faults) + 1, text[:200], error))

    def _is_else(self, order: str) -> bool:
        orders = self.found.orders
        return verb_of(order) == "else" and bool(orders) and self.vocabulary.reads(f"{orders[-1]} {order}")

    def _was_meant(self, at: int, below_order: bool) -> bool:
        text = self.lines[at].text
        signs_off = bool(self.found.orders) and not below_order
        may_be_name = text[:1].isupper() and (signs_off or text.endswith(","))
        return self.vocabulary.looks_like_order(self.cleaned[at], among_orders=below_order, may_be_name=may_be_name)

    def _longest_order(self, at: int) -> tuple[str, int] | None:
        """A wrapped move is still a valid, shorter move, so the longest run of lines that reads is the order."""
        if not self.vocabulary.begins_order(self.cleaned[at]):
            return None
        text, end, longest = self.cleaned[at], at + 1, None
        for _ in range(_MOST_WRAPS * 3):
            complete = self.vocabulary.reads(text)
            if complete:
                longest = text, end
            end += self._gap_before_hexes(end)
            if end == len(self.lines) or not self._continues(text, end, complete=complete):
                break
            text, end = f"{text} {self.cleaned[end]}", end + 1
        return longest

    def _gap_before_hexes(self, at: int) -> bool:
        """Outlook puts an empty line after every line, the first half of a wrapped one included."""
        return at + 1 < len(self.lines) and not self.lines[at].text and _is_hexes(self.cleaned[at + 1])

    def _continues(self, text: str, at: int, *, complete: bool) -> bool:
        following, vocabulary = self.cleaned[at], self.vocabulary
        if not following or following.startswith("#") or self.lines[at].place != "new":
            return False
        if _is_hexes(following) or _DIGESTS.fullmatch(following):
            return True
        wrapped = self._was_cut(at)
        keyword = vocabulary.is_keyword(verb_of(following), text)
        if vocabulary.begins_order(following):
            awaits_order = text.endswith((" then", " else", " try", ":"))
            return awaits_order or verb_of(following) == "else" or (wrapped and (keyword or not complete))
        if not complete:
            return wrapped or keyword or names_something(verb_of(following))
        if _SIGN_OFF.match(following):
            return False
        return wrapped or keyword or all(map(names_something, following.split()))

    def _was_cut(self, at: int) -> bool:
        return self.is_wrapped and self.lines[at - 1].may_run_into(self.lines[at])

    def _take_own_words(self, at: int) -> int:
        """Words for the opponent go on across a wrap, but never swallow anything that might be an order."""
        text, end = tidy.with_own_words(self.lines[at].text, verb_of(self.cleaned[at])), at + 1
        while end < min(len(self.lines), at + _MOST_WRAPS * 3):
            line = self.lines[end]
            if not line.text or line.place != "new" or not (self._was_cut(end) or _DIGESTS.fullmatch(line.text)):
                break
            if self.vocabulary.reads(self.cleaned[end]) or self._was_meant(end, below_order=False):
                break
            text, end = f"{text} {line.text}", end + 1
        self.found.orders.append(text)
        return end


def _is_hexes(line: str) -> bool:
    words = line.replace(",", " ").split()
    return bool(words) and all(HEX_PATTERN.fullmatch(word) for word in words)
