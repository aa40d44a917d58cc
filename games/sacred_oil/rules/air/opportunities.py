"""Offers missions in the enemy's phase, and in the middle of a move or an assault (29.10.1, 29.11.1, 29.19.1)."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Literal, get_args

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.fields import Hex
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.ferry import Ferry
from games.sacred_oil.rules.air.missions import Fly, Offensive, likely_targets, package_for
from games.sacred_oil.rules.commands import AirPolicy, OilCommand
from games.sacred_oil.rules.sea.detection import is_task_force
from games.sacred_oil.rules.sea.task_forces import Station
from games.sacred_oil.state import State

Moment = Literal["start", "ground", "naval", "assault", "sailing"]
_TIMELY = {"naval": ("sead", "weasel", "naval", "ferry"), "assault": ("sead", "naval", "ferry"), "sailing": ("naval",)}
"""The missions that some moments are limited to (29.10.1, 29.11.1, 29.12.1, 29.13, 29.19.1, 35.1.1)."""


class Missions(AirPolicy):
    kinds: list[Literal["none", "recon", "sead", "weasel", "strike", "interdict", "naval"]] = []
    flights: int = 2
    within: int | None = None
    of: Hex | None = None
    road: bool = False

    syntax = "missions [{kinds}] [flights {flights}] [within {within} of {of}] [?road only on roads]"
    help = (
        "What you fly in the enemy's phase, in the order named: at each unit or fleet that finishes moving, and "
        "`interdict` as the phase begins. Limit it to so many hexes from a hex, or to units in Road Mode."
    )
    example = "missions interdict strike flights 3 within 8 of I4030"


class Watching(Decision[State]):
    moment: Moment
    mover: str
    flown: list[str]
    accepts = (Fly, Ferry, Station, Hold)
    standing: ClassVar[type[AirPolicy]] = Missions

    def prompt(self, view: State) -> str:
        when = f"{self.mover} has moved" if self.mover else "The enemy's movement phase is beginning"
        return f"{when}. You may fly a mission now, or rearrange a task force, or hold."

    def actors(self, view: State) -> list[str]:
        ready = [each.name for each in view.squadrons_of(self.side) if not each.used and not each.area]
        return ready + [fleet.name for fleet in view.fleets_of(self.side) if is_task_force(fleet)]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        if actor is None:
            return [Option(Hold())]
        offers = (option for kind in (Fly, Ferry, Station) for option in kind.options(view, self.side, actor))
        return [option for option in offers if self._is_timely(view, option.order)]

    def _is_timely(self, view: State, order: Order) -> bool:
        if isinstance(order, Ferry) and any(
            air.is_helicopter(view, air.own_squadron(view, self.side, name)) for name in order.units
        ):
            return False
        mission = order.mission if isinstance(order, Fly) else "ferry"
        return isinstance(order, Station) or mission in _TIMELY.get(self.moment, [mission])

    def verify(self, view: State, order: OilCommand) -> Order:
        checked = order.check(view, self.side)
        if not self._is_timely(view, order):
            raise Illegal("that mission must wait for a combat unit to end its move", "29.10.1")
        return checked

    def _targets(self, view: State, kind: Offensive, policy: Missions) -> Iterator[str]:
        if kind == "interdict":
            paths = [path for head, path in view.head_paths.items() if head not in view.cut_heads]
            yield from (site for path in paths for site in path[3::6] if self.moment == "start")
        elif (kind == "naval") == (self.moment == "naval") and self.mover in view.units | view.fleets:
            site, grid, unit = view.position(self.mover), view.grid, view.units.get(self.mover)
            near = not policy.of or (site in grid and grid.distance(site, policy.of) <= (policy.within or 0))
            if near and not (policy.road and unit and unit.mode != "road"):
                yield self.mover
        elif kind == "naval" and self.moment == "start" and not policy.of:
            yield from (name for name in likely_targets(view, self.side, kind) if view.fleets[name].route)

    def decide(self, view: State, policy: Any) -> Order:
        for kind in policy.kinds:
            if kind in get_args(Offensive) and kind != "none" and kind not in self.flown:
                for target in self._targets(view, kind, policy):
                    if order := package_for(view, self.side, kind, target, policy.flights):
                        return order
        return Hold()


class MidMove(AirPolicy):
    kinds: list[Literal["none", "sead", "naval"]] = []
    flights: int = 2

    syntax = "midmove [{kinds}] [flights {flights}]"
    help = "What you fly in mid-move: `sead` as an assault is declared, and `naval` as a fleet enters a megahex."
    example = "midmove naval flights 4"


class Interrupting(Watching):
    standing = MidMove

    def prompt(self, view: State) -> str:
        if self.moment == "assault":
            return f"An assault is declared, with the enemy in {self.mover}. Fly sead, naval or ferry, or hold."
        return f"{self.mover} is under way. You may fly a naval strike now, or rearrange a task force, or hold."

    def decide(self, view: State, policy: MidMove) -> Order:
        kind: Offensive = "sead" if self.moment == "assault" else "naval"
        due = kind in policy.kinds and kind not in self.flown
        return (package_for(view, self.side, kind, self.mover, policy.flights) if due else None) or Hold()


def offer_missions(state: State, moment: Moment, mover: str = "", side: Side | None = None) -> Flow[bool]:
    """Let a side, by default the one not moving, fly missions and rearrange its task forces. Tell whether it did."""
    side, flown, acted = side or other(state.phasing), list[str](), False
    kind = Interrupting if moment in ("assault", "sailing") else Watching
    while state.has_air_force(side) or any(map(is_task_force, state.fleets_of(side))):
        order = yield from ask(side, kind(side, moment, mover, list(flown)))
        if isinstance(order, Hold):
            break
        flown += [order.mission] if isinstance(order, Fly) else []
        acted = True
        yield from order.carry_out(state, side)
    return acted


def offer_assault_missions(state: State, attacker: Side, origin: str, site: str) -> Flow[None]:
    """Let both sides fly once an assault is declared, the attacker first (29, 29.11.1, 29.13)."""
    for side, enemy_site in ((attacker, site), (other(attacker), origin)):
        if state.has_air_force(side):
            yield from offer_missions(state, "assault", enemy_site, side)
