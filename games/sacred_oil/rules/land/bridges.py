"""Demolishes bridges (36)."""

from collections.abc import Iterable, Iterator
from typing import Self

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.theatre.bases import bridge_name, bridges_at, damage
from games.sacred_oil.rules.theatre.politics import home_side, is_belligerent
from games.sacred_oil.state import State
from games.sacred_oil.tables import d20

_FARTHEST = 6


class DemolitionFailed(Event):
    one: str
    another: str
    die: int
    says = "The demolition of the bridge between {one} and {another} fails, on a roll of {die}."


class Demolish(OilCommand):
    one: Hex
    another: Hex

    syntax = "demolish {one} {another}"
    help = "Blow the bridge between two hexes. It is certain only if you hold it and the enemy is not at the other end."
    example = "demolish I4030 I4031"

    def _beside(self, view: State, side: Side) -> bool:
        return any(view.units_in(site, side) for site in (self.one, self.another))

    def check(self, view: State, side: Side) -> Self:
        bridge = bridge_name(self.one, self.another)
        if bridge not in bridges_at(view, self.one) or bridge in view.damaged:
            raise Illegal(f"no bridge stands between {self.one} and {self.another}", "36")
        countries = [view.geo.nation[site] for site in (self.one, self.another) if site in view.geo.nation]
        if not all(is_belligerent(view, nation) for nation in countries):
            raise Illegal("the bridges of a country at peace cannot be blown", "40.3")
        ours, theirs = self._beside(view, side), self._beside(view, other(side))
        tried = view.demolitions.get(f"{side} {bridge}", -1)
        at_home = side in (home_side(view, self.one), home_side(view, self.another))
        if not ours and (theirs or bridge in view.crossed or not at_home):
            raise Illegal("from afar, only a bridge at home that the enemy has not reached can be blown", "36.1")
        if (theirs and tried == view.phase) or (not ours and (tried + 1) // 2 == (view.phase + 1) // 2):
            raise Illegal("you have had your one attempt on that bridge", "36.1")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        bridge = bridge_name(self.one, self.another)
        if not self._beside(state, side) or self._beside(state, other(side)):
            state.demolitions[f"{side} {bridge}"] = state.phase
            if (die := (yield from d20(f"demolition of the {bridge}"))) > 13:
                yield from tell(ALL, DemolitionFailed(self.one, self.another, die))
                return
        yield from damage(state, bridge)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        site = view.units[actor].at if actor in view.units else ""
        return [Option(order) for order in _demolitions(view, site, 0)]


def _demolitions(view: State, centre: str, distance: int) -> Iterator[Demolish]:
    sites = view.grid.within(centre, distance) if centre in view.grid else []
    for bridge in sorted({bridge for site in sites for bridge in bridges_at(view, site)}):
        yield Demolish(*bridge.split()[1:])


class Demolition(Policy):
    within: int = 0

    syntax = "demolish within {within}"
    help = "Blow any bridge that you can when a moving enemy stops within so many hexes of it, up to 6. 0 is never."
    example = "demolish within 2"


class Demolishing(Decision[State]):
    site: str
    accepts, standing = (Demolish, Hold), Demolition

    def prompt(self, view: State) -> str:
        return f"The enemy has reached {self.site}. Blow a bridge, or hold."

    def _within(self, view: State, distance: int) -> list[Demolish]:
        return [order for order in _demolitions(view, self.site, distance) if order.is_legal(view, self.side)]

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(order) for order in self._within(view, _FARTHEST)]

    def verify(self, view: State, order: Demolish) -> Demolish:
        return order.check(view, self.side)

    def decide(self, view: State, policy: Demolition) -> Order:
        orders = self._within(view, min(policy.within, _FARTHEST)) if policy.within > 0 else []
        return orders[0] if orders else Hold()


def offer_demolitions(state: State, side: Side, site: str) -> Flow[None]:
    """Offer demolitions to the side that is not moving, when the enemy stops near a standing bridge."""
    near = (bridge_name(order.one, order.another) for order in _demolitions(state, site, _FARTHEST))
    if any(bridge not in state.damaged for bridge in near):
        while isinstance(order := (yield from ask(side, Demolishing(side, site))), Demolish):
            yield from order.carry_out(state, side)
