"""Turns an order to go toward a hex, for a formation or a stack, into moves and entries."""

from collections.abc import Callable, Iterator
from functools import partial

from games.fifth_corps.rules import slips
from games.fifth_corps.rules.activation import after_finishing, stack_to_move
from games.fifth_corps.rules.movement import Move, Mover
from games.fifth_corps.rules.reinforcements import (
    Enter,
    entries_of,
    entry_mover,
    nearest_entry,
    open_entries,
    why_not_next,
)
from games.fifth_corps.rules.terrain import Ground, Mobility, MoveCosts, Steps
from games.fifth_corps.state import PACT, State, Unit
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.orders import Order
from games.kit.paths import UNLIMITED, reach
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.words import listed

_FEW = 3


class March(Command[State]):
    formation: fields.Formation
    to: fields.Hex
    via: list[fields.Hex] = []
    rest: bool = False
    anyway: bool = False

    syntax = "march {formation} to {to} [via {via}] [?rest with the rest] [anyway]"
    help = (
        "Send each free unit of a formation, and any attached to its columns, as far along the way as it can go. "
        "Arrivals enter in march order."
    )
    example = "march 20G to 1738"
    wording = "toward|towards|in the direction of = to"

    def check(self, view: State, side: Side) -> "March":
        self.expand(view, side)
        return self

    def expand(self, view: State, side: Side) -> list[Order]:
        """Return the next unit's order and then the march again, so that each unit sees where the last one stopped."""
        first = _next_order(after_finishing(view), self)
        if first is None and not (self.rest or _went_with_a_column(view, self.formation)):
            raise Illegal(f"no unit of {self.formation} is free to move towards {self.to}", "5.2")
        if first is None:
            return []
        slips.require_entry_hexes(view, anyway=self.anyway)
        return [first.but(anyway=self.anyway), self.but(rest=True)]

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Suggest sending each formation to the nearest goal, or to each if there are few. Any hex can be typed."""
        if actor or slips.unassigned(view):
            return
        goals, gates = _goals(view, side), entries_of(view, side)
        leaders = {unit.formation: view.entry_of(unit.name) or gates[0] for unit in view.arrivals() if gates}
        leaders |= {unit.formation: unit.hex for unit in view.forces(side) if not view.why_cannot_act(unit)}
        for formation, hex in leaders.items():
            nearest = sorted(dict.fromkeys(goals), key=partial(view.theatre.grid.distance, hex))
            yield from (Option(cls(formation, goal)) for goal in (nearest if len(nearest) <= _FEW else nearest[:1]))


def _went_with_a_column(view: State, formation: str) -> bool:
    """Tell whether a unit of the formation has come on at a column's tail, so that its march may be done already."""
    attached = view.named([name for column in view.phase.columns for name in column.tail])
    return any(unit.formation == formation and unit.hex for unit in attached)


def _goals(view: State, side: Side) -> list[str]:
    """Return the objectives and, for the Pact, the exits. With nothing to guard, NATO makes for the enemy."""
    if side == PACT:
        return [*view.sheet.objectives, *view.theatre.exits]
    return [*view.sheet.objectives] or [unit.hex for unit in view.forces(PACT)]


def _open_country(mover: Mover) -> Callable[[str], Steps]:
    """Return a stack's steps on a map without enemies or traffic. Contamination counts."""
    move_costs = MoveCosts(mover.ground, Mobility.of(mover.units))
    closed, extra = mover.ground.off_limits(mover.units[0].side), mover.move_costs.contamination
    return lambda here: [(hex, cost + extra(hex)) for hex, cost in move_costs.steps_from(here) if hex not in closed]


def _whole_route(mover: Mover, order: March) -> list[str]:
    """Return the whole route, whatever enemies and traffic lie on it. A unit in a column first follows those ahead."""
    way, steps = [mover.start, *mover.ahead], _open_country(mover)
    passed = [index for index, hex in enumerate(order.via) if hex in way]
    for goal in [] if order.to in way else [*order.via[max(passed, default=-1) + 1 :], order.to]:
        way += reach(way[-1], steps, goal=goal).path(goal)
    return way[1 : way.index(order.to) + 1] if order.to in way else way[1:]


def _furthest(mover: Mover, way: list[str], *, anyway: bool) -> list[str] | None:
    """Return as much of a route as the unit can safely go and stop after; None if it can stop nowhere."""
    plotted = slips.plotted_hexes(mover.ground.state)
    for taken in range(len(mover.costs_along(way)), -1, -1) if mover.budget >= 0 else ():
        path, end = way[:taken], way[taken - 1] if taken else mover.start
        if mover.may_stop(end, taken) and (anyway or not (end in plotted or mover.is_destroyed_in(path))):
            return path
    return None


def _on_the_road(mover: Mover, order: March) -> list[str] | None:
    return _furthest(mover, _whole_route(mover, order), anyway=order.anyway)


def _round_obstacles(mover: Mover, order: March) -> list[str] | None:
    """Keep to the road, unless a detour ends nearer to the goal both in hexes and in points still to spend."""
    path, distance = _on_the_road(mover, order), partial(mover.ground.grid.distance, order.to)
    end = path[-1] if path else mover.start
    if order.via or distance(end) <= 1:
        return path
    nearer = {
        hex: cost for hex, cost in mover.safe_destinations(cautious=True).items() if distance(hex) < distance(end)
    }
    to_go = reach(order.to, _open_country(mover), goal=end).cost if nearer else {}
    better = [(to_go[hex], cost, hex) for hex, cost in nearer.items() if to_go.get(hex, UNLIMITED) < to_go.get(end, 0)]
    return mover.trip([], min(better)[2]).path if better else path


def _arriving(ground: Ground, unit: Unit, goal: str) -> Mover:
    """Choose an arrival's entry. For a goal beyond one move, NATO takes that from which the whole way costs least."""
    mover = entry_mover(ground, unit, nearest_entry(ground, unit, goal))
    if unit.side == PACT or goal in mover.destinations():
        return mover
    to_go = reach(goal, _open_country(mover)).cost
    movers = [mover, *(entry_mover(ground, unit, hex) for hex in open_entries(ground, unit.side))]
    return min(movers, key=lambda each: (each.budget < 0, each.start_cost + to_go.get(each.start, UNLIMITED)))


def _entry(
    ground: Ground, unit: Unit, order: March, way: Callable[[Mover, March], list[str] | None] = _on_the_road
) -> Enter | None:
    mover = _arriving(ground, unit, [*order.via, order.to][0])
    path = way(mover, order)
    return None if path is None else Enter(unit.name, mover.start, via=path)


def _next_order(state: State, order: March) -> Enter | Move | None:
    """Return the next unit's order. Units on the map go first, from the front; those in contact stay."""
    ground = Ground(state)
    attached = {name for column in state.phase.columns if column.division == order.formation for name in column.tail}

    def is_member(unit: Unit) -> bool:
        return unit.formation == order.formation or unit.name in attached

    units = filter(is_member, state.forces(state.phase.side))
    for unit in sorted(units, key=lambda unit: ground.grid.distance(unit.hex, order.to)):
        is_free = not state.why_cannot_act(unit) and not ground.controllers(unit)
        if is_free and (path := _on_the_road(Mover(ground, [unit]), order)):
            return Move([unit.name], via=path)
    waiting = list(filter(is_member, state.arrivals()))
    if waiting and waiting[0].side == PACT:
        assigned = [*(name for each in state.phase.columns for name in (*each.units, *each.tail)), *state.phase.entries]
        if not order.rest and not any(unit.name in assigned for unit in waiting):
            entry_mover(ground, waiting[0], None)
        waiting = [unit for unit in waiting if unit.name in assigned and not why_not_next(state, unit.name)]
    return next((entry for unit in waiting if (entry := _entry(ground, unit, order))), None)


class MoveToward(Command[State]):
    units: list[fields.Unit]
    goal: fields.Hex
    via: list[fields.Hex] = []
    anyway: bool = False

    syntax = "move {units} toward|towards {goal} [via {via}] [anyway]"
    help = "Send a unit or a stack as near to a hex as it can get, round any block. An arrival enters first."
    example = "move 29/20G toward 1738"
    wording = "fly|disengage|pull out"

    def check(self, view: State, side: Side) -> "MoveToward":
        self.expand(view, side)[0].check(view, side)
        return self

    def expand(self, view: State, side: Side) -> list[Enter | Move]:
        march, state = March("", self.goal, self.via, anyway=self.anyway), after_finishing(view, self.units)
        order: Enter | Move | None
        if arriving := [unit for unit in state.arrivals() if [unit.name] == self.units]:
            order = _entry(Ground(after_finishing(view)), arriving[0], march, _round_obstacles)
        else:
            path = _round_obstacles(Mover(*stack_to_move(view, self.units)), march)
            order = Move(self.units, via=path) if path else None
        if order is None:
            raise Illegal(f"{listed(self.units)} can get no nearer to {self.goal}", "5.2")
        return [order.but(anyway=self.anyway)]

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Suggest sending a unit toward its nearest goal."""
        unit, goals = view.unit_if(actor), _goals(view, side)
        if unit and unit.hex and goals and not slips.unassigned(view):
            yield Option(cls([unit.name], min(goals, key=partial(view.theatre.grid.distance, unit.hex))))
