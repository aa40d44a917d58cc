"""The moments at which the side that is not moving may fly (29.10.1), each answered by a standing order."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from games.kit.errors import Illegal
from games.kit.fields import Hex
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.sacred_oil.air import squadrons as air
from games.sacred_oil.air.ferry import Ferry
from games.sacred_oil.air.missions import Fly, Offensive, enemy_at, likely_targets
from games.sacred_oil.commands import Command, Decision, is_legal
from games.sacred_oil.state import State

Moment = Literal["start", "ground", "naval"]
_MOST_MISSIONS = 20


class Missions(Policy):
    kinds: list[Literal["none", "recon", "sead", "weasel", "strike", "interdict", "naval"]] = []
    flights: int = 2
    within: int | None = None
    of: Hex | None = None
    road: bool = False

    kind = "missions"
    syntax = "missions [{kinds}] [flights {flights}] [within {within} of {of}] [?road only on roads]"
    help = (
        "What you fly in the enemy's phase, in the order named: at each unit or fleet that finishes moving, and "
        "`interdict` as the phase begins. Limit it to so many hexes from a hex, or to units in Road Mode."
    )
    example = "missions interdict strike flights 3 within 8 of I4030"

    @classmethod
    def applies(cls, view: State) -> bool:
        return air.flies(view)


class Watching(Decision):
    moment: Moment
    mover: str
    flown: list[str]
    accepts, standing = (Fly, Ferry, Hold), Missions

    def prompt(self, view: State) -> str:
        when = f"{self.mover} has moved" if self.mover else "The enemy's movement phase is beginning"
        return f"{when}. You may fly a mission now, or hold."

    def actors(self, view: State) -> list[str]:
        return [each.name for each in view.squadrons_of(self.side) if not each.used and not each.area]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        if actor is None:
            return [Option(Hold())]
        offers = (*Fly.offers(view, self.side, actor), *Ferry.offers(view, self.side, actor))
        return [option for option in offers if self._is_timely(option.order)]

    def _is_timely(self, order: Order) -> bool:
        """29.10.1 and 35.1.1: strikes and recon follow a combat unit's move, not a fleet's."""
        return not (self.moment == "naval" and isinstance(order, Fly) and order.mission in ("strike", "recon", "mine"))

    def verify(self, view: State, order: Command) -> Command:
        if not self._is_timely(order):
            raise Illegal("that mission must wait for a combat unit to move", "29.10.1")
        return order.check(view, self.side)

    def _targets(self, view: State, kind: Offensive, policy: Missions) -> Iterator[str]:
        if kind == "interdict":
            paths = [path for head, path in view.head_paths.items() if head not in view.cut_heads]
            yield from (site for path in paths for site in path[3::6] if self.moment == "start")
        elif (kind == "naval") == (self.moment == "naval") and self.mover in view.units | view.fleets:
            site, grid, unit = view.position(self.mover), view.geo.grid, view.units.get(self.mover)
            near = not policy.of or (site in grid and grid.distance(site, policy.of) <= (policy.within or 0))
            if near and not (policy.road and unit and unit.mode != "road"):
                yield self.mover
        elif kind == "naval" and self.moment == "start" and not policy.of:
            yield from (name for name in likely_targets(view, self.side, kind) if view.fleets[name].route)

    def decide(self, view: State, policy: Missions) -> Order:
        for kind in policy.kinds:
            if kind in get_args(Offensive) and kind != "none" and kind not in self.flown:
                for target in self._targets(view, kind, policy):
                    if order := package_for(view, self.side, kind, target, policy.flights):
                        return order
        return Hold()


def package_for(view: State, side: Side, mission: Offensive, target: str, flights: int) -> Fly | None:
    """The best strikers to hand, escorted by whichever fighters hold an air superiority area within reach."""
    site = view.position(target)
    enemy = enemy_at(view, side, site) if mission in ("strike", "sead") else None
    names = air.best_for(view, side, mission, site, 1 if mission == "recon" else min(flights, 6), enemy)
    rows = [view.pack.squadrons[name] for name in names]
    names = [row.name for row in rows if row.strike >= row.attack or mission in ("recon", "weasel", "naval")]
    if not names:
        return None
    jammers = (each for each in view.squadrons_of(side) if view.aircraft(each).role == "ecm")
    names += [each.name for each in jammers if len(names) > 1 and air.is_able(view, each, mission, site, enemy)][:1]
    escorts = air.best_for(view, side, "escort", site, 2) if mission != "recon" else []
    order = Fly(names, mission, target, [name for name in escorts if view.squadrons[name].area])
    return order if is_legal(order, view, side) else None


def offer_missions(state: State, moment: Moment, mover: str = "") -> Flow[None]:
    side, flown = other(state.phasing), list[str]()
    while air.has_air_force(state, side) and len(flown) < _MOST_MISSIONS:
        order = yield from ask(side, Watching(side, moment, mover, list(flown)))
        if isinstance(order, Hold):
            return
        flown.append(order.mission if isinstance(order, Fly) else "ferry")
        yield from order.carry_out(state, side)
