"""Looks units up by name and by hex."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Protocol, TypeVar

from games.kit.errors import Illegal

T = TypeVar("T")


class Named(Protocol):
    @property
    def name(self) -> str: ...


def names_of(units: Iterable[Named]) -> list[str]:
    return [unit.name for unit in units]


def find_unit(
    units: Mapping[str, T], name: str, why_not: Callable[[T], str | None] = lambda unit: None, rule: str = ""
) -> T:
    """Return the unit that an order names, or raise `Illegal`. `why_not` words what keeps a unit out of play."""
    if name not in units:
        raise Illegal(f"{name} is not in play", rule)
    if reason := why_not(units[name]):
        raise Illegal(f"{name} {reason}", rule)
    return units[name]


def stacks_by_hex(units: Iterable[T], hex_of: Callable[[T], str | None] = attrgetter("hex")) -> dict[str, list[T]]:
    """Index the units that are on the map by their hexes, keeping their order."""
    stacks: dict[str, list[T]] = {}
    for unit in units:
        if hex := hex_of(unit):
            stacks.setdefault(hex, []).append(unit)
    return stacks
