"""Declares the orders that move ground units (5)."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Self

from games.kit.errors import Illegal, is_allowed, require_insisting
from games.kit.fields import Formation
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.orders import Order
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.sacred_oil.geography import BARRED, MP, points
from games.sacred_oil.rules.commands import OilCommand, Site, option_at
from games.sacred_oil.rules.land.contact import attack_if_required
from games.sacred_oil.rules.land.forecast import Approach, commit, forecast, preview_combat, require_prudence
from games.sacred_oil.rules.land.hex_entry import follow_path
from games.sacred_oil.rules.land.modes import ALWAYS_ROAD_MODE, mode_cost, moving_units, set_mode, with_support
from games.sacred_oil.rules.land.movement_points import (
    BASIC,
    begin_move,
    can_spend,
    exhausted_by,
    fatigue_checks,
    fuel_needed,
    require_stamina,
    spend,
)
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import Combat
from games.sacred_oil.rules.land.reactions import offer_pursuit
from games.sacred_oil.rules.land.stacking import has_room, require_room
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.state import Mode, Source, State, Unit

Way = Literal["tactical", "road", "rail"]


class Departure(NamedTuple):
    """Holds a stack that is about to move."""

    stack: MovingStack
    change: int
    """What it pays to change mode first."""

    @property
    def budget(self) -> int:
        return self.stack.left - self.change


def mode_for(view: State, units: list[Unit], way: Way | None) -> Mode:
    """Return the mode of a move. Some support units are always in Road Mode when they move alone (5.3)."""
    if view.kind(units[0]) in ALWAYS_ROAD_MODE or way in ("road", "rail"):
        return "road"
    return "tactical" if way else units[0].mode


def prepare_move(view: State, units: list[Unit], way: Way | None) -> Departure:
    mode = mode_for(view, units, way)
    change = mode_cost(view, units, mode)
    stack = MovingStack(view, units, mode, rail=way == "rail")
    if way == "rail" and (stack.effort.off_rail or not view.geo.has(stack.effort.origin, "rail")):
        raise Illegal("only a unit that begins on a railway, and has not left it, can go by rail", "5.6")
    return Departure(stack, change)


def move_along(state: State, names: list[str], way: Way | None, path: list[str], using: Source | None) -> Flow[bool]:
    """Change mode if need be, and follow a path. Return True if the stack reached its end and its leader survives."""
    units = state.present(names)
    begin_move(state, units, using)
    try:
        stack, change = prepare_move(state, units, way)
    except Illegal:
        state.efforts[names[0]].halted = True
        return False
    if change and not (yield from can_spend(state, units, change)):
        return False
    set_mode(state, units, stack.mode)
    yield from spend(state, units, change)
    if any(name not in state.units for name in names):
        return False
    entered = yield from follow_path(state, stack, path)
    yield from offer_pursuit(state, stack.leader, [stack.start, *entered][: len(entered)])
    return entered == path and names[0] in state.units


def describe_cost(stack: MovingStack, cost: int, hexes: int) -> Iterator[str]:
    yield f"Costs {points(cost)} MP, making {points(stack.effort.spent + cost)}."
    if fuel := fuel_needed(stack.state, stack.leader, stack.effort, cost, hexes):
        yield f"It burns {fuel} point(s) of fuel."
    if checks := fatigue_checks(stack.effort, cost):
        yield f"Fatigue is rolled for at {' and '.join(map(str, checks))} MP."


def _contact(stack: MovingStack, site: str, cost: int) -> tuple[State, Combat, int]:
    """Foresee the assault that a move into an enemy zone ends in. Return the view there, the combat and its price."""
    kind: Literal["standard", "column"] = (
        "standard" if cost + stack.assault_cost("standard") <= stack.left else "column"
    )
    target = min(unit.at for unit in stack.field.exerting(site))
    there, combat = preview_combat(Approach(stack, [site], cost), target, kind)
    commit(there, combat, combat.attack, None, None)
    return there, combat, stack.assault_cost(kind)


def _require_safety(stack: MovingStack, site: str, cost: int) -> None:
    """Refuse a move that is likely to cost a unit, so that the player must insist."""
    if site in stack.state.fallout:
        require_insisting(
            False, f"{site} is contaminated, and fallout attacks any unit that ends the turn there", "27.5"
        )
    if stack.must_attack_in(site):
        there, combat, price = _contact(stack, site, cost)
        require_prudence(there, combat, False)
        cost += price
    require_stamina(stack.state, stack.units, cost, False)


def is_tiring_detour(stack: MovingStack, path: list[str], cost: int, slack: int = 0) -> bool:
    """Tell whether a path goes so far round that it risks fatigue."""
    return bool(path and fatigue_checks(stack.effort, cost)) and stack.geo.grid.is_detour([stack.start, *path], slack)


def require_no_detour(stack: MovingStack, path: list[str], cost: int, remedy: str) -> None:
    if is_tiring_detour(stack, path, cost):
        reason = f"the cheapest path, {' '.join(path)}, is a long way round, and its {points(cost)} MP risk fatigue"
        require_insisting(False, reason, "5.4", remedy)


class Move(OilCommand):
    units: list[UnitName]
    to: Site | None = None
    via: list[Site] = []
    by: Way | None = None
    deploy: bool = False
    alone: bool = False
    using: Source | None = None
    anyway: bool = False

    syntax = "move {units} [to {to}] [via {via}] [by {by}] [deploy] [alone] [using {using}] [anyway]"
    help = (
        "Move a unit, with any support units named, by the cheapest path. `by` changes mode first, `deploy` changes "
        "to Tactical Mode at the end, and `alone` drops off its support. Entering an enemy zone means an assault."
    )
    example = "move 201MRD 40Arty to I5020 by road deploy"
    wording = (
        "rail|entrain|railroad > rail; train|railway = rail; extend the line|extend the railway|extend the railroad; "
        "deploy there|deploy on arrival = deploy; "
        "deploy into tactical|deploy to tactical|deploy in tactical = deploy; despite fatigue = anyway"
    )
    mover_field = "units"

    def _plan(self, view: State, side: Side) -> tuple[MovingStack, list[str], int]:
        waypoints = [view.position(site) for site in (*self.via, *filter(None, [self.to]))]
        if not waypoints:
            raise Illegal("the order does not say where to", hint='Add "to HEX".')
        departure = prepare_move(view, moving_units(view, side, self.units, alone=self.alone), self.by)
        stack = departure.stack
        if pinned := stack.why_pinned():
            raise pinned
        deploying = view.pack.charts.mode_costs["tactical"] * MP if self.deploy and stack.mode == "road" else 0
        one_step = stack.counter.kind == "railroad" and not stack.effort.spent and len(waypoints) == 1
        if one_step and waypoints[0] in view.geo.edges(stack.start) and not stack.obstacle(stack.start, waypoints[0]):
            return stack, waypoints, min(stack.left, stack.price(stack.start, waypoints[0]))
        path, cost = stack.route(waypoints, departure.budget - deploying)
        self._require_good_end(stack, path, departure.budget - cost)
        stack.require_range(departure.change + cost + deploying, len(path))
        return stack, path, departure.change + cost + deploying

    def _require_good_end(self, stack: MovingStack, path: list[str], left: int) -> None:
        geo = stack.geo
        if not path:
            raise Illegal(f"{stack.leader.name} is there already")
        if path[-1] in geo.entries.values():
            entries = ", ".join(geo.boxes[path[-1]].entry)
            raise Illegal("a move cannot end in an entry box", "12.1.2", f"Go on to one of its hexes: {entries}.")
        if stack.must_attack_in(path[-1]) and left < stack.assault_cost("column"):
            raise Illegal(f"too few points would be left to attack from {path[-1]}, in an enemy zone", "6.1")
        if self.deploy:
            require_room(stack.state, path[-1], stack.units, "tactical")

    def check(self, view: State, side: Side) -> Self:
        stack, path, cost = self._plan(view, side)
        if not self.anyway:
            _require_safety(stack, path[-1], cost)
        if not (self.anyway or self.via):
            require_no_detour(stack, path, cost, f'Write "toward {path[-1]}" to stop short.')
        return self.but(units=names_of(stack.units), to=path[-1], via=path[:-1])

    def describe(self, view: State, side: Side) -> Iterable[str]:
        stack, path, cost = self._plan(view, side)
        yield from describe_cost(stack, cost, len(path))
        if stack.must_attack_in(path[-1]):
            there, combat, price = _contact(stack, path[-1], cost)
            yield f"It enters an enemy zone, and so makes a {combat.kind.title()} Assault for {points(price)} MP."
            yield from forecast(there, combat, combat.defence)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        start = state.units[self.units[0]].at
        yield from move_along(state, self.units, self.by, [*self.via, self.to or start], self.using)
        yield from attack_if_required(state, self.units, start)
        units = state.present(self.units)
        if self.deploy and units and units[0].mode == "road" and units[0].name in state.efforts:
            cost = state.pack.charts.mode_costs["tactical"] * MP
            if has_room(state, units[0].at, units, "tactical") and cost <= MovingStack(state, units).left:
                set_mode(state, units, "tactical")
                yield from spend(state, units, cost)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Offer each hex within the basic allowance: in the unit's mode if that gets there, or else by road or rail."""
        if actor not in view.units:
            return
        names = [actor] if view.movers[:1] == [actor] else with_support(view, view.units[actor])
        offered: set[str] = set()
        ways: tuple[Way | None, ...] = (None, "tactical", "road", "rail")
        for way in [each for each in ways if each != mode_for(view, [view.units[actor]], None)]:
            costs = {site: cost for site, cost in destinations(view, side, names, way).items() if site not in offered}
            risky = _risky(prepare_move(view, moving_units(view, side, names), way).stack, costs) if costs else set()
            offered.update(costs)
            for site, cost in costs.items():
                yield option_at(view, cls(names, site, by=way, anyway=site in risky), site, points(cost))


def _risky(stack: MovingStack, costs: dict[str, int]) -> set[str]:
    """Return the destinations that a player must insist on."""
    tiring = any(exhausted_by(stack.state, stack.units, max(costs.values())))
    doubtful = (site for site in costs if tiring or site in stack.field.zones or site in stack.state.fallout)
    unsafe = {site for site in doubtful if not is_allowed(_require_safety, stack, site, costs[site])}
    # Of two paths that cost the same, the order itself may take the longer.
    found = stack.reach(max(costs.values()))
    far = (site for site, cost in costs.items() if site in found.cost and fatigue_checks(stack.effort, cost))
    return unsafe | {site for site in far if is_tiring_detour(stack, found.path(site), costs[site], slack=2)}


def destinations(view: State, side: Side, names: list[str], way: Way | None) -> dict[str, int]:
    """Return the cost of each site that a stack can reach without fatigue or, past that, with a few points."""
    return view.cached(("destinations", way, *names), lambda: _destinations(view, side, names, way))


def _destinations(view: State, side: Side, names: list[str], way: Way | None) -> dict[str, int]:
    try:
        departure = prepare_move(view, moving_units(view, side, names), way)
    except Illegal:
        return {}
    stack = departure.stack
    if stack.why_pinned():
        return {}
    limit = min(departure.budget, max(BASIC - stack.effort.spent - departure.change, 6 * MP))
    off_map = stack.start not in view.grid or stack.start in view.geo.entries
    if off_map:
        limit = min(limit, BASIC - stack.effort.spent - departure.change)
    found = stack.reach(limit, off_map=off_map)
    costs = {site: cost + departure.change for site, cost in found.cost.items()}
    for site in (stack.start, *view.geo.entries.values()):
        costs.pop(site, None)
    for site in [site for site in stack.field.zones if site in costs and stack.must_attack_in(site)]:
        if costs[site] + stack.assault_cost("column") > stack.left:
            del costs[site]
    if stack.effort.interdicted:
        return {site: n for site, n in costs.items() if is_allowed(stack.require_range, n, len(found.path(site)))}
    return costs


class March(OilCommand):
    formation: Formation
    to: Site
    by: Way | None = None
    after: UnitName | None = None

    syntax = "march {formation} to {to} [by {by}] [after {after}]"
    help = "Move each unit of a formation as near to a hex as its basic allowance takes it, without attacking."
    example = "march 40Army to I5020 by road"
    wording = "toward|towards|in the direction of = to"

    def _members(self, view: State, side: Side) -> list[Unit]:
        units = (unit for unit in view.units_of(side) if view.counter(unit).row.formation == self.formation)
        return sorted(units, key=lambda unit: (not view.counter(unit).combat, unit.name))

    def check(self, view: State, side: Side) -> Self:
        if view.position(self.to) not in view.grid:
            raise Illegal("a formation marches to a hex of the map")
        return self

    def _move_for(self, view: State, unit: Unit, *, by_eye: bool = False) -> Move | None:
        """Return the safe move that takes a member nearest to the goal, if any takes it nearer."""
        if unit.name not in view.efforts or view.efforts[unit.name].begun or view.kind(unit) == "supply-head":
            return None
        return _nearest_move(view, with_support(view, unit), view.position(self.to), self.by, by_eye=by_eye)

    def expand(self, view: State, side: Side) -> list[Order]:
        """Return the next member's move, and then the rest of the march."""
        members = self.check(view, side)._members(view, side)
        names = names_of(members)
        for unit in members[names.index(self.after) + 1 if self.after in names else 0 :]:
            if (move := self._move_for(view, unit)) and move.is_legal(view, side):
                return [move, self.but(after=unit.name)]
        return []

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        formation = view.counter(view.units[actor]).row.formation if actor in view.units else ""
        goals = list(view.sheet.objectives)[:3] if formation and not view.efforts[actor or ""].begun else []
        marches = (cls(formation, goal) for goal in goals)
        label = "each unit of the formation moves toward it"
        return [
            Option(march, label=label)
            for march in marches
            if march._move_for(view, view.units[actor or ""], by_eye=True)
        ]


class MoveToward(OilCommand):
    units: list[UnitName]
    goal: Site
    by: Way | None = None

    syntax = "move {units} toward|towards {goal} [by {by}]"
    help = "Move a unit as near to a hex as its basic allowance takes it, without attacking."
    example = "move 201MRD toward I4030 by road"
    wording = "rail|entrain > rail"
    mover_field = "units"

    def check(self, view: State, side: Side) -> Self:
        self.expand(view, side)
        return self

    def expand(self, view: State, side: Side) -> list[Order]:
        goal, stack = view.position(self.goal), prepare_move(view, moving_units(view, side, self.units), self.by).stack
        if goal not in view.grid:
            raise Illegal("a unit moves toward a hex of the map")
        if pinned := stack.why_pinned():
            raise pinned
        if not (move := _nearest_move(view, self.units, goal, self.by)):
            raise Illegal(f"{self.units[0]} can get no nearer to {goal}")
        return [move]


def _nearest_move(view: State, names: list[str], goal: str, by: Way | None, *, by_eye: bool = False) -> Move | None:
    """Return the safe move that takes a stack nearest to the goal, if any takes it nearer.

    `by_eye` measures in hexes and not along the roads, which spares a search of the whole map.
    """
    unit, grid = view.units[names[0]], view.grid
    costs, zones = destinations(view, unit.side, names, by).items(), Battlefield.of(view, unit).zones
    if by_eye:
        distances = {
            site: grid.distance(site, goal) for site in (unit.at, *dict(costs)) if site in grid and goal in grid
        }
    else:
        distances = view.geo.distances_to(goal)
    here = distances.get(unit.at, BARRED)
    ways = [(distances[site], cost, site) for site, cost in costs if distances.get(site, BARRED) < here]
    best = min((way for way in ways if way[2] not in zones and way[2] not in view.fallout), default=None)
    safe = best and not any(exhausted_by(view, view.present(names), best[1]))
    if not (best and safe):
        return None
    move = Move(names, best[2], by=by)
    return move if move.is_legal(view, unit.side) else move.but(anyway=True)
