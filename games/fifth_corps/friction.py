"""Friction Points (9.0): gaining them, shedding them, and dying of them."""

from collections.abc import Iterable

from games.fifth_corps.events import Destroyed, Wore
from games.fifth_corps.state import Status, Unit
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Audience

_HIGHEST_MARKER = 4


def alive(units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.status != "destroyed"]


def take_off(unit: Unit, status: Status) -> None:
    unit.status, unit.hex = status, ""


def destroy(unit: Unit, cause: str, audience: Audience = ALL) -> Flow[None]:
    event = Destroyed(unit.name, unit.side, unit.hex, cause, audience != ALL)
    take_off(unit, "destroyed")
    yield from tell(audience, event)


def gain(units: Iterable[Unit], points: int, cause: str, audience: Audience = ALL) -> Flow[None]:
    """FP from anything but spending Operation Points. Only a fifth point flips a unit (9.4, 9.44)."""
    worn = alive(units) if points > 0 else []
    for unit in worn:
        unit.fp += points
        unit.flipped |= unit.fp > _HIGHEST_MARKER
    if levels := [f"{unit.name} now {unit.fp}/{unit.maximum}" for unit in worn if unit.fp <= unit.maximum]:
        yield from tell(audience, Wore(levels, points, cause))
    for unit in worn:
        if unit.fp > unit.maximum:
            yield from destroy(unit, cause, audience)


def tire(unit: Unit) -> Flow[None]:
    """The FP for having spent Operation Points, which flips the unit (9.21)."""
    unit.fp, unit.flipped = unit.fp + 1, True
    if unit.fp > unit.maximum:
        yield from destroy(unit, "exhaustion")


def recover(unit: Unit, *, supplied: bool) -> None:
    """The Friction Point Removal Segment (9.3, 11.31). Without supply a unit only turns face up (9.45)."""
    if supplied and not unit.frozen:
        unit.fp, unit.flipped = max(0, unit.fp - (2 if unit.is_artillery else 1)), False
    elif not unit.exhausted:
        unit.flipped = False
