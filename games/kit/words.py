"""Words lists and numbers for reports and errors."""

from collections.abc import Iterable


def listed(items: Iterable[str], joint: str = "and", *, most: int | None = None, empty: str = "nothing") -> str:
    """Join items as "A, B and C" or, if there are over `most`, as "A, B and 7 more"."""
    names = list(items) or [empty]
    if most is not None and len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    *first, last = names
    return f"{', '.join(first)} {joint} {last}" if first else last


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
