"""Adds and removes Friction Points (9.0), and destroys a unit that has too many."""

from collections.abc import Iterable

from games.fifth_corps.state import State, Status, Unit
from games.kit import fields
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Situation
from games.kit.scene import Trace
from games.kit.sides import ALL, Audience, Side, other

_HIGHEST_MARKER = 4


class Hostile(Event):
    """Records something done to the other side's units, and raises that side's `attacked` alarm."""

    side: Side

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side == other(self.side) else []


class Wore(Event):
    units: list[str]
    """Each with its new level."""
    gain: int
    cause: str
    says = "{gain} FP from {cause}: {units}."


class Destroyed(Event):
    unit: str
    side: Side
    hex: str
    cause: str
    hidden: bool = False
    """A secret loss raises no alarm, since a script that stopped for it would give it away."""

    def text(self) -> str:
        return f"{self.unit} was destroyed {f'in {self.hex} ' if self.hex else ''}by {self.cause}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side and not self.hidden else []


def alive(units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.status != "destroyed"]


def take_off(unit: Unit, status: Status) -> None:
    unit.status, unit.hex = status, ""


def destroy(unit: Unit, cause: str, audience: Audience = ALL) -> Flow[None]:
    event = Destroyed(unit.name, unit.side, unit.hex, cause, audience != ALL)
    take_off(unit, "destroyed")
    yield from tell(audience, event)


def gain(units: Iterable[Unit], points: int, cause: str, audience: Audience = ALL) -> Flow[None]:
    """Add FP for anything but spending Operation Points. Only a fifth point flips a unit (9.4, 9.44)."""
    worn = alive(units) if points > 0 else []
    for unit in worn:
        unit.fp += points
        unit.flipped |= unit.fp > _HIGHEST_MARKER
    if levels := [f"{unit.name} now {unit.fp}/{unit.maximum}" for unit in worn if unit.fp <= unit.maximum]:
        yield from tell(audience, Wore(levels, points, cause))
    for unit in worn:
        if unit.fp > unit.maximum:
            yield from destroy(unit, cause, audience)


def add_action_fp(unit: Unit) -> Flow[None]:
    """Add the FP for having spent Operation Points, and flip the unit (9.21)."""
    unit.fp, unit.flipped = unit.fp + 1, True
    if unit.fp > unit.maximum:
        yield from destroy(unit, "exhaustion")


def recover(unit: Unit, *, supplied: bool) -> None:
    """Remove FP as a turn opens (9.3, 11.31). Without supply a unit only turns face up (9.45)."""
    if supplied and not unit.frozen:
        unit.fp, unit.flipped = max(0, unit.fp - (2 if unit.is_artillery else 1)), False
    elif not unit.exhausted:
        unit.flipped = False


class Worn(Condition):
    unit: fields.Place
    level: int

    syntax = "{unit} has {level} fp or more"
    help = "That unit, or any unit in that hex, is at that FP level or above. The FP for acting comes when it finishes."
    example = "29/20G has 3 fp or more"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return any(self.unit in (unit.name, unit.hex) and unit.fp >= self.level for unit in view.units.values())
