"""Moves units in the enemy's phase: pursuit (9.16) and corps reserves (9.18)."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from games.kit.commands import Decision
from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.sacred_oil.geography import MP, points
from games.sacred_oil.rules.commands import UnitCommand, confirm_legal, subjects_of
from games.sacred_oil.rules.land.hex_entry import note_crossing, occupy, place_units, report_move
from games.sacred_oil.rules.land.modes import Prepared, mode_cost, set_mode
from games.sacred_oil.rules.land.movement_points import (
    Halted,
    active_unit,
    begin_move,
    own_unit,
    require_points,
    require_stamina,
    spend,
)
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.theatre.bases import is_garrisoned_against
from games.sacred_oil.state import State, Unit
from games.sacred_oil.view import view_for

_RESERVE_COST, _RESERVE_MOVE, _RESERVE_RANGE = 10 * MP, 6 * MP, 3


class Reserve(UnitCommand):
    headquarters: UnitName | None = None
    anyway: bool = False

    syntax = "reserve {unit} [of {headquarters}] [anyway]"
    help = "Make a NATO unit the corps reserve of a headquarters within three hexes, for 10 MP."
    example = "reserve 1/24"
    wording = "go|goes|put|place|keep|become|corps ="
    label = "10 MP"
    mover_field = "unit"

    def _headquarters(self, view: State, unit: Unit) -> list[str]:
        """Return the headquarters that could have the unit in reserve: any, or the one named."""
        taken, grid = {each.reserve_of for each in view.units_of(unit.side)}, view.grid
        posts = (each for each in view.units_of(unit.side, "headquarters") if each.at in grid and unit.at in grid)
        near = (each for each in posts if grid.distance(each.at, unit.at) <= _RESERVE_RANGE)
        free = (hq.name for hq in near if hq.name not in taken and view.nation(hq) == view.nation(unit))
        return [name for name in free if self.headquarters in (None, name)]

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        posts = cls(actor)._headquarters(view, view.units[actor]) if actor in view.units else []
        return [Option(cls(actor or "", name if posts[1:] else None), label=cls.label) for name in posts]

    def check(self, view: State, side: Side) -> Self:
        unit = active_unit(view, side, self.unit)
        counter = view.counter(unit)
        if counter.alliance != "nato" or not counter.combat or unit.reserve_of or unit.at not in view.grid:
            raise Illegal("a corps reserve is a NATO combat unit on the map, not yet in reserve", "9.18.1")
        if not self._headquarters(view, unit):
            raise Illegal("it needs a headquarters of its nation, without a reserve, within three hexes", "9.18.1")
        near_enemy = Battlefield.of(view, unit).is_near_enemy(unit.at)
        if unit.mode != "tactical" or near_enemy or status_of(view, unit) != "general":
            raise Illegal("a reserve must be in Tactical Mode and General Supply, away from the enemy", "9.18.1")
        require_points(view, [unit], _RESERVE_COST, "9.18.1")
        require_stamina(view, [unit], _RESERVE_COST, self.anyway)
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return side == "b"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if not (yield from confirm_legal(state, side, self)):
            return
        unit = state.units[self.unit]
        begin_move(state, [unit])
        unit.reserve_of = self._headquarters(state, unit)[0]
        yield from tell(side, Prepared([unit.name], f"goes into the reserve of {unit.reserve_of}"))
        yield from spend(state, [unit], _RESERVE_COST)


class React(Order):
    unit: UnitName
    to: Hex
    via: list[Hex] = []
    road: bool = False

    syntax = "react with {unit} to {to} [via {via}] [?road by road]"
    help = "After a Soviet combat, move a corps reserve up to 6 MP. `by road` changes to Road Mode first."
    example = "react with 1/24 to I4031"
    wording = "commit|move|send; reserve ="


class Reserves(Policy):
    action: Literal["stay", "block"] = "stay"
    within: int = 4
    to: Hex | None = None

    syntax = "reserves {action} [within {within}] [to {to}]"
    help = "`block` sends a corps reserve towards a combat within so many hexes of it, or towards the hex you name."
    example = "reserves block within 5"
    wording = "counterattack|plug = block; never = stay"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == "b"


def _reserve_stack(view: State, unit: Unit, *, road: bool = False) -> tuple[MovingStack, int]:
    """Return a reserve ready to move and the points that it has for that, or raise `Illegal`."""
    change = mode_cost(view, [unit], "road") if road else 0
    stack = MovingStack(view, [unit], "road" if road else None, reacting=True)
    if stack.field.is_exposed(unit.at, [unit]) or stack.why_pinned():
        raise Illegal(f"{unit.name} is held by an enemy zone of control", "9.18.2")
    return stack, _RESERVE_MOVE - change


def _reserve_path(view: State, order: React) -> list[str]:
    stack, budget = _reserve_stack(view, view.units[order.unit], road=order.road)
    try:
        return stack.route([*order.via, order.to], budget)[0]
    except Illegal:
        return []


class Reacting(Decision[State]):
    site: str
    accepts, standing = (React, Hold), Reserves

    def prompt(self, view: State) -> str:
        names = ", ".join(self.actors(view)) or "none is ready"
        return f"The combat at {self.site} is over. Activate a corps reserve ({names}), or hold."

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, list(self.actors(view)))

    def actors(self, view: State) -> Sequence[str]:
        return [
            unit.name for unit in view.units_of(self.side) if unit.reserve_of and is_allowed(_reserve_stack, view, unit)
        ]

    def _reach(self, view: State, name: str, *, road: bool = False) -> dict[str, int]:
        try:
            stack, budget = _reserve_stack(view, view.units[name], road=road)
        except Illegal:
            return {}
        costs = stack.reach(budget).cost.items()
        return {site: cost + _RESERVE_MOVE - budget for site, cost in costs if cost and site in view.grid}

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        if actor is None:
            return [Option(Hold())]
        near = self._reach(view, actor)
        costs = self._reach(view, actor, road=True) | near
        return [Option(React(actor, site, road=site not in near), site, points(cost)) for site, cost in costs.items()]

    def verify(self, view: State, order: React) -> React:
        if not own_unit(view, self.side, order.unit).reserve_of:
            raise Illegal(f"{order.unit} is not a corps reserve", "9.18.2")
        if not _reserve_path(view, order):
            hint = "It keeps out of enemy zones and breakthroughs, unless a friendly combat unit is there."
            raise Illegal(f"{order.unit} cannot get to {order.to} with 6 MP", "9.18.2", hint)
        return order

    def decide(self, view: State, policy: Reserves) -> Order:
        grid = view.grid
        for name in self.actors(view) if policy.action == "block" and self.site in grid else ():
            here, goal = view.units[name].at, policy.to or self.site
            ways = self._reach(view, name) if grid.distance(here, self.site) <= policy.within else {}
            best = min(ways, key=lambda site: (grid.distance(site, goal), ways[site]), default=here)
            if grid.distance(best, goal) < grid.distance(here, goal):
                return React(name, best)
        return Hold()


def release_reserves(state: State, site: str) -> Flow[None]:
    """Let NATO move reserves after a Soviet combat. It is asked even if it has none, since the markers are hidden."""
    side = other(state.phasing)
    has_nato = any(state.alliance(nation) == "nato" and its == side for nation, its in state.sheet.sides.items())
    while has_nato and isinstance(order := (yield from ask(side, Reacting(side, site))), React):
        unit = state.units[order.unit]
        planned = _reserve_path(view_for(state, side), order)
        set_mode(state, [unit], "road" if order.road else unit.mode)
        stack, path = MovingStack(state, [unit], reacting=True), [unit.at]
        unit.reserve_of = ""
        for there in planned:
            if barred := stack.obstacle(path[-1], there):
                yield from tell(side, Halted(unit.name, path[-1], barred.reason))
                break
            path.append(there)
        if path[1:]:
            yield from _follow(state, unit, "moves up from reserve", path[1:])


def _follow(state: State, unit: Unit, how: str, path: list[str]) -> Flow[None]:
    yield from report_move(state, unit, how, [unit.at, *path])
    for site in path:
        note_crossing(state, unit, unit.at, site)
        place_units(state, [unit], site)
        yield from occupy(state, unit, site)


class Pursue(Order):
    unit: UnitName
    to: Hex

    syntax = "pursue with {unit} to {to}"
    help = "Follow a unit that has partly disengaged along its own path, as far as that hex."
    example = "pursue with 1/24 to I4031"
    wording = "follow|chase"


class Pursuit(Policy):
    hexes: int = 0

    syntax = "pursuit {hexes}"
    help = "How many hexes a unit follows an enemy that has partly disengaged from it."
    example = "pursuit 3"
    wording = "pursue|chase|follow; up to|at most|enemy ="


class Pursuing(Decision[State]):
    units: list[str]
    quarry: str
    path: list[str]
    accepts, standing = (Pursue, Hold), Pursuit

    def prompt(self, view: State) -> str:
        return (
            f"{self.quarry} has broken away through {', '.join(self.path)}. One of {', '.join(self.units)} may pursue."
        )

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.units)

    def choices(self, view: State) -> list[Option]:
        units = view.present(self.units)
        return [Option(Pursue(u.name, site), site) for u in units for site in _trail(view, u, self.quarry, self.path)]

    def decide(self, view: State, policy: Pursuit) -> Order:
        for unit in view.present(self.units):
            if trail := _trail(view, unit, self.quarry, self.path)[: max(0, policy.hexes)]:
                return Pursue(unit.name, trail[-1])
        return Hold()


def _trail(state: State, unit: Unit, quarry: str, path: list[str]) -> list[str]:
    """Return the hexes that a pursuer can follow through. Any zone of control but its quarry's halts it."""
    field, trail = Battlefield.of(state, unit), list[str]()
    closed = MovingStack(state, [unit], reacting=True).closed
    for site in path:
        held = site in field.enemies or is_garrisoned_against(state, site, unit.side)
        watched = any(each.name != quarry for each in field.exerting(site))
        if site not in state.grid or held or watched or state.geo.nation.get(site) in closed:
            break
        if not has_room(state, site, [unit]):
            break
        trail.append(site)
    return trail


def offer_pursuit(state: State, quarry: Unit, path: list[str]) -> Flow[None]:
    """Offer a pursuit along `path`, which runs from where the quarry disengaged to the last hex that it left."""
    effort = state.efforts.get(quarry.name)
    pursuers = state.present(effort.pursuers) if effort else []
    if effort is None or not pursuers or not path:
        return
    side, effort.pursuers = pursuers[0].side, []
    order = yield from ask(side, Pursuing(side, names_of(pursuers), quarry.name, path))
    if isinstance(order, Pursue):
        unit = state.units[order.unit]
        if trail := _trail(state, unit, quarry.name, path[: path.index(order.to) + 1]):
            bound_to_attack = Battlefield.of(state, quarry).is_exposed(quarry.at, [quarry])
            yield from _follow(state, unit, "pursues", trail)
            effort.may_disengage = not bound_to_attack
            effort.pursuers = [unit.name] if trail == path else []
