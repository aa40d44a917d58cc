"""Defines the bases of this game's orders, and keeps lodged orders until their phase, which saves mails."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, ClassVar, TypeVar

import msgspec

from games.kit.commands import Command, Decision
from games.kit.errors import Illegal
from games.kit.events import Event, Skipped
from games.kit.fields import Name
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.sides import SIDES, Side
from games.kit.units import names_of
from games.sacred_oil.state import State
from games.sacred_oil.view import view_for

Site = Annotated[str, Name("site", or_hex=True)]
"""A hex, or the name of a box, a base, a ship or an enemy in sight."""
NOBODY = "-"
"""The mover of an order that may be given only between one unit's move and the next."""


class OilCommand(Command[State]):
    """Adds to the kit's `Command` the order's place in the action phase (4, 5.1)."""

    opens_movement: ClassVar[bool] = True
    """Whether giving it closes the reinforcement, replacement and raid phases."""
    mover_field: ClassVar[str | None] = None
    """The field that names the unit or fleet whose move this is part of, or `NOBODY`."""
    given_to: ClassVar[str] = "ground"
    """Whether the first units that it names are `ground` units, `air` squadrons or at `sea`."""

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        is_afloat = unit in view.ships or unit in view.fleets
        return cls.given_to == ("air" if unit in view.squadrons else "sea" if is_afloat else "ground")

    def mover(self) -> str | None:
        """Return the unit or fleet whose move this is part of (5.1). Of several units, it is the first."""
        if self.mover_field is None or self.mover_field == NOBODY:
            return self.mover_field
        named: str | list[str] = getattr(self, self.mover_field)
        return named if isinstance(named, str) else named[0]

    def is_legal(self, view: State, side: Side) -> bool:
        barred = view.secrets[side].barred
        return not (barred and str(self) in barred) and super().is_legal(view, side)


class AirCommand(OilCommand):
    given_to = "air"

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.has_air_force(side)


class SeaCommand(OilCommand):
    given_to = "sea"

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.fleets_of(side))


class UnitCommand(OilCommand):
    """Names one ground unit, and is offered for each unit that may be given it."""

    unit: UnitName

    label: ClassVar[str] = ""

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls(actor), label=cls.label)] if actor in view.units else []


class AirPolicy(Policy):
    @classmethod
    def applies(cls, view: State) -> bool:
        return any(view.has_air_force(side) for side in SIDES if side == view.viewer)


class SeaPolicy(Policy):
    @classmethod
    def applies(cls, view: State) -> bool:
        rosters = (view.pack.roster(view.scenario, side) for side in SIDES if side == view.viewer)
        return any(name in view.pack.ships for roster in rosters for name in roster)


class RoutineDecision(Decision[State]):
    """Leaves out of the report the answers that a standing order gives, since they come in every fight."""

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False


def subjects_of(view: State, names: list[str]) -> list[str]:
    """Return the names whose standing orders govern a force: its combat units if it has any, then their formations."""
    units = view.present(names)
    units = [unit for unit in units if view.counter(unit).combat] or units
    return names_of(units) + [formation for u in units if (formation := view.counter(u).row.formation)]


def option_at(view: State, order: Order, site: str, label: str = "") -> Option:
    """Offer an order as a click on a hex or, for a site off the map, as a button."""
    return Option(order, site if site in view.grid else None, label)


def recheck(order: OilCommand, view: State, side: Side) -> Flow[Command[State] | None]:
    """Check an order again, and return it. If it has become illegal, tell its sender and return None."""
    try:
        return order.check(view, side)
    except Illegal as error:
        yield from tell(side, Skipped(str(order), error.reason, error.rule))
        return None


def confirm_legal(state: State, side: Side, order: OilCommand) -> Flow[bool]:
    """Tell whether an order is legal in the true state, where a hidden zone may bar it. If not, report and bar it."""
    if (yield from recheck(order, state, side)) is None:
        state.secrets[side].barred.append(str(order))
        return False
    return True


D = TypeVar("D", bound="LodgedOrder")
_MOST_LODGED = 100


class Lodged(Event):
    order: str
    says = 'Lodged for its phase: "{order}".'


class LodgedOrder(OilCommand):
    """Waits for its phase. It is given when planning, or in the side's action phase for the turn to come."""

    phase: ClassVar[str]
    checked_again: ClassVar[bool] = True
    """Whether it must still be legal when its phase comes."""
    opens_movement = False

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        lodged = state.secrets[side].lodged
        lodged[:] = [*lodged, msgspec.json.decode(msgspec.json.encode(self))][-_MOST_LODGED:]
        if state.stage == "action":
            yield from tell(side, Lodged(str(self)))

    def execute(self, state: State, side: Side) -> Flow[None]:
        raise NotImplementedError


def lodged(view: State, side: Side, kind: type[D]) -> Iterator[D]:
    return (msgspec.convert(each, kind) for each in view.secrets[side].lodged if each["is"] == kind.__name__)


def with_lodged(view: State, side: Side, orders: list[LodgedOrder]) -> State:
    """Return the view as it would be with some more orders lodged."""
    stored = [msgspec.json.decode(msgspec.json.encode(order)) for order in orders]
    secrets = msgspec.structs.replace(view.secrets[side], lodged=view.secrets[side].lodged + stored)
    return view.changed(secrets=view.secrets | {side: secrets}) if orders else view


def execute_next(state: State, side: Side, due: Mapping[str, type[LodgedOrder]]) -> Flow[bool]:
    """Carry out a side's next lodged order of a kind that is due. Return False if it has none."""
    waiting = state.secrets[side].lodged
    stored = next((each for each in waiting if each["is"] in due), None)
    if stored is None:
        return False
    waiting.remove(stored)
    order = msgspec.convert(stored, due[stored["is"]])
    if not order.checked_again or (yield from recheck(order, view_for(state, side), side)):
        yield from order.execute(state, side)
    return True


def execute_all(state: State, sides: Iterable[Side], due: Mapping[str, type[LodgedOrder]]) -> Flow[None]:
    """Carry out, one side after the other, all their lodged orders of the kinds that are due."""
    for side in sides:
        while (yield from execute_next(state, side, due)):
            pass
