"""Offers each phase's orders at the phase itself, to a side that wants to see what came before it (4, 27.1)."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from games.kit.commands import Decision
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.commands import LodgedOrder, execute_next
from games.sacred_oil.rules.theatre.chemical import Launch, may_use_gas
from games.sacred_oil.rules.theatre.nuclear import Nuke
from games.sacred_oil.rules.theatre.planning import NuclearPlans, has_pulses
from games.sacred_oil.rules.theatre.release import Request
from games.sacred_oil.rules.theatre.tension import Send
from games.sacred_oil.state import State


class Theatre(Policy):
    when: Literal["as-planned"] = "as-planned"

    syntax = "theatre {when}"
    help = "Fronts, release and missile chemicals go as in your plans. With `ask`, you can add to them in their phases."
    example = "theatre as-planned"

    @classmethod
    def applies(cls, view: State) -> bool:
        return bool(view.sheet.fronts) or Request.is_usable(view, "a")


class LateOrder(Decision[State]):
    """Asks for one more order of a kind, once those that were lodged for its phase are done."""

    kind: ClassVar[type[LodgedOrder]]
    wanted: ClassVar[str]
    standing: ClassVar[type[Policy]] = Theatre

    def prompt(self, view: State) -> str:
        return f"{self.wanted}, or hold."

    def is_open(self, state: State) -> bool:
        """Tell, from what both sides can see, whether the side might have such an order to give."""
        return any(self.kind.options(state, self.side, None))

    def actors(self, view: State) -> list[str]:
        return []

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [*self.kind.options(view, self.side, actor), *([] if actor else [Option(Hold())])]

    def verify(self, view: State, order: LodgedOrder) -> Order:
        return order.check(view, self.side)

    def decide(self, view: State, policy: Policy) -> Order | None:
        return Hold()


class Sending(LateOrder):
    kind, accepts, wanted = Send, (Send, Hold), "Send more of your strategic reserve to a front"


class Requesting(LateOrder):
    kind, accepts, wanted = Request, (Request, Hold), "Request chemical or nuclear weapons"

    def is_open(self, state: State) -> bool:
        return state.outcome is None and super().is_open(state)


class Launching(LateOrder):
    kind, accepts, wanted = Launch, (Launch, Hold), "Launch missile chemicals before the air battle"

    def is_open(self, state: State) -> bool:
        return Launch.is_usable(state, self.side) and may_use_gas(state, "SU")

    def actors(self, view: State) -> list[str]:
        return [unit.name for unit in view.units_of(self.side, "missile")]


class Nuking(LateOrder):
    kind, accepts, wanted, standing = Nuke, (Nuke, Hold), "Make one nuclear attack", NuclearPlans

    def is_open(self, state: State) -> bool:
        return has_pulses(state, self.side)

    def actors(self, view: State) -> list[str]:
        return names_of(view.units_of(self.side, "missile", "artillery")) + names_of(view.squadrons_of(self.side))

    def decide(self, view: State, policy: Policy) -> Order | None:
        return None if policy == NuclearPlans("one-by-one") else Hold()


def _next_order(state: State, question: LateOrder) -> Flow[bool]:
    """Carry out the side's next lodged order of the kind, or one that it gives now. Return False if it has none."""
    side, kind = question.side, question.kind
    if (yield from execute_next(state, side, {kind.__name__: kind})):
        return True
    if not question.is_open(state) or isinstance(order := (yield from ask(side, question)), Hold):
        return False
    yield from order.execute(state, side)
    return True


def run_phase(state: State, question: LateOrder) -> Flow[None]:
    while (yield from _next_order(state, question)):
        pass


def nuclear_phase(state: State) -> Flow[None]:
    """Make the nuclear attacks. On the first turn the initiator makes all his first; later they alternate (27.1)."""
    first: Side = state.first_nuclear or "a"
    if state.factions[first].released["nuclear"] == state.turn:
        for side in (first, other(first)):
            yield from run_phase(state, Nuking(side))
        return
    side, passes = first, 0
    while passes < 2:
        passes = 0 if (yield from _next_order(state, Nuking(side))) else passes + 1
        side = other(side)
