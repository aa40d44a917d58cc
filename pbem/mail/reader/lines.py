"""Splits plain text into lines, and notes where the mail program may have cut one short."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

NARROWEST_WRAP, WIDEST_WRAP = 64, 80

Place = Literal["new", "signature", "marked", "unsure"]
"""`marked`: not our words, but marked as a quote. `unsure`: probably quoted, so only an order there is noticed."""


@dataclass
class Line:
    text: str
    width: int = 0
    """Its length as sent, where the mail program may have cut it short; otherwise 0."""
    soft: bool = False
    """The mail program says that it goes on in the next line."""
    margin: int = NARROWEST_WRAP
    place: Place = "new"

    def may_run_into(self, following: "Line") -> bool:
        """Tell whether the next line's first word would not have fitted on this one."""
        word = following.text.lstrip("> ").partition(" ")[0]
        return self.soft or (self.width <= WIDEST_WRAP and self.width + 1 + len(word) > self.margin > len(word))


def fixed(text: str, *, wrapped: bool) -> list[Line]:
    raws = text.splitlines()
    if not wrapped:
        return [Line(raw) for raw in raws]
    widths = sorted(len(raw.rstrip()) for raw in raws if " " in raw.strip("> "))
    # Many lines that stop at one column show a narrow margin.
    is_narrow = len(widths) > 20 and widths[-1] < NARROWEST_WRAP and widths[-6] > widths[-1] - 4
    return [Line(raw, len(raw.rstrip()), margin=widths[-1] - 2 if is_narrow else NARROWEST_WRAP) for raw in raws]


def flowed(text: str, *, delete_space: bool, begins_order: Callable[[str], bool]) -> list[Line]:
    """Undo RFC 3676. A typed space can look like a soft break, so a break before an order is only noted."""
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
