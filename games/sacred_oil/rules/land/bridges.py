"""Demolishes bridges (36)."""

from collections.abc import Iterable, Iterator
from typing import Self

from games.kit.commands import Decision
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.words import listed
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.rules.theatre.bases import bridge_name, bridges_at, damage
from games.sacred_oil.rules.theatre.politics import home_side, is_belligerent
from games.sacred_oil.state import State
from games.sacred_oil.tables import d20

_FARTHEST, _OFFERED, _SUCCESS = 6, 2, 13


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
    wording = "blow the bridge; bridge|hexside|across =; from = at"

    def _beside(self, view: State, side: Side) -> bool:
        return any(view.units_in(site, side) for site in (self.one, self.another))

    def is_contested(self, view: State, side: Side) -> bool:
        return self._beside(view, other(side))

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

    def describe(self, view: State, side: Side) -> Iterable[str]:
        certain = self._beside(view, side) and not self.is_contested(view, side)
        return ["It is certain." if certain else f"It succeeds on a roll of {_SUCCESS} or less."]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        bridge = bridge_name(self.one, self.another)
        if not self._beside(state, side) or self._beside(state, other(side)):
            state.demolitions[f"{side} {bridge}"] = state.phase
            if (die := (yield from d20(f"demolition of the {bridge}"))) > _SUCCESS:
                yield from tell(ALL, DemolitionFailed(self.one, self.another, die))
                return
        yield from damage(state, bridge)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor is None:
            return map(_option, _demolitions(view, list(view.stacks(other(side))), _OFFERED))
        return [Option(order) for order in _demolitions(view, [view.units[actor].at] if actor in view.units else [], 0)]


def _demolitions(view: State, sites: list[str], distance: int) -> list[Demolish]:
    """Return an order for each standing bridge within some hexes of any of the sites."""
    near = sorted({ends for site in sites for ends in view.geo.bridges_near(site, distance)})
    return [Demolish(*ends.split()) for ends in near if f"bridge {ends}" not in view.damaged]


def _option(order: Demolish) -> Option:
    return Option(order, order.one, "bridge")


class Demolition(Policy):
    within: int = 0

    syntax = "demolish within {within}"
    help = "Blow any bridge that you can once the enemy is within so many hexes of it, up to 6. 0 is never."
    example = "demolish within 2"
    wording = "blow|blow up|destroy; bridge|if|when|whenever|once|enemy|come|get ="


class Demolishing(Decision[State]):
    site: str
    """Where the moving enemy is, or "" as his movement phase begins."""
    in_combat: bool = False
    accepts, standing = (Demolish, Hold), Demolition

    def prompt(self, view: State) -> str:
        if self.in_combat:
            moment = f"The enemy in {self.site} is about to advance"
        else:
            moment = f"The enemy has reached {self.site}" if self.site else "The enemy is about to move"
        near = listed([f"{each.one} {each.another}" for each in self.within(view, _FARTHEST)], "or", most=12)
        return f"{moment}. Blow a bridge, such as {near}, or hold."

    def within(self, view: State, distance: int) -> Iterator[Demolish]:
        """Yield the legal demolitions near the enemy. They depend only on what both sides can see."""
        sites = [self.site] if self.site else list(view.stacks(other(self.side)))
        return (order for order in _demolitions(view, sites, distance) if is_allowed(self.verify, view, order))

    def choices(self, view: State) -> Iterable[Option]:
        return map(_option, self.within(view, _FARTHEST))

    def verify(self, view: State, order: Demolish) -> Demolish:
        if self.in_combat and order.is_contested(view, self.side):
            raise Illegal("a bridge that the enemy has reached cannot be blown during a combat", "36.1")
        return order.check(view, self.side)

    def decide(self, view: State, policy: Demolition) -> Order:
        return next(self.within(view, min(policy.within, _FARTHEST)), Hold()) if policy.within > 0 else Hold()


def ask_demolition(state: State, site: str, *, close: bool, in_combat: bool = False) -> Flow[Demolish | None]:
    """Ask the side that is not moving for a demolition, if it could make one near the enemy (36.1).

    In mid-move it is asked only about a bridge that is `close`, since waiting until then costs it nothing.
    """
    question = Demolishing(other(state.phasing), site, in_combat)
    if next(question.within(state, 1 if close else _FARTHEST), None) is None:
        return None
    order = yield from ask(question.side, question)
    return order if isinstance(order, Demolish) else None


def offer_demolitions(state: State, site: str, *, close: bool = False, in_combat: bool = False) -> Flow[bool]:
    """Let the side that is not moving blow any number of bridges, and tell whether it tried."""
    tried = False
    while order := (yield from ask_demolition(state, site, close=close, in_combat=in_combat)):
        tried = True
        yield from order.carry_out(state, other(state.phasing))
    return tried
