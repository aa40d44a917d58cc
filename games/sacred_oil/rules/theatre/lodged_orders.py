"""Orders that are lodged ahead of the phase in which they take effect, so that a turn needs few mails."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar, TypeVar

import msgspec

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import Side
from games.sacred_oil.rules.commands import OilCommand, recheck
from games.sacred_oil.state import State
from games.sacred_oil.view import view_for

D = TypeVar("D", bound="Directive")
_MOST_LODGED = 100


class Lodged(Event):
    order: str
    says = 'Lodged for its phase: "{order}".'


class Directive(OilCommand):
    """It can be given in the planning question, or in the side's own action phase for the turn to come."""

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


def with_lodged(view: State, side: Side, orders: list[Directive]) -> State:
    """The view as it would be with some more orders lodged."""
    stored = [msgspec.json.decode(msgspec.json.encode(order)) for order in orders]
    secrets = msgspec.structs.replace(view.secrets[side], lodged=view.secrets[side].lodged + stored)
    return view.changed(secrets=view.secrets | {side: secrets}) if orders else view


def execute_next(state: State, side: Side, due: Mapping[str, type[Directive]]) -> Flow[bool]:
    """Carry out a side's next order for a phase. False if it has none."""
    waiting = state.secrets[side].lodged
    stored = next((each for each in waiting if each["is"] in due), None)
    if stored is None:
        return False
    waiting.remove(stored)
    order = msgspec.convert(stored, due[stored["is"]])
    if not order.checked_again or (yield from recheck(order, view_for(state, side), side)):
        yield from order.execute(state, side)
    return True


def execute_all(state: State, sides: Iterable[Side], due: Mapping[str, type[Directive]]) -> Flow[None]:
    """Carry out, one side after the other, all their lodged orders of the kinds that are due."""
    for side in sides:
        while (yield from execute_next(state, side, due)):
            pass
