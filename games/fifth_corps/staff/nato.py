"""NATO's ground forces: hold the objectives, stand across the Pact's roads, and blow the bridges on them."""

from collections import Counter
from collections.abc import Sequence

from games.fifth_corps.actions import is_legal
from games.fifth_corps.activation import after_finishing, hindrance
from games.fifth_corps.bridges import attempt_left
from games.fifth_corps.orders import Demolish, Detonate, Enter, Move
from games.fifth_corps.plots import live_charge
from games.fifth_corps.reinforcements import arrivals, entrant, open_entries
from games.fifth_corps.routes import Mover
from games.fifth_corps.staff.fighting import best_attack, counterbattery
from games.fifth_corps.staff.survey import FAR, field, still_to_order, threats
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.fifth_corps.terrain import Gait
from games.fifth_corps.zones import Ground
from games.kit.orders import Order

_POSTS = 12
_WORTH_AN_FP = 6
_REMOTE_DEMOLITIONS = 4


def next_orders(view: State) -> Sequence[Order | str]:
    ground = Ground(after_finishing(view))
    state, posts = ground.state, Posts(ground)
    if first := _crater(view, posts) or counterbattery(view):
        return first
    for unit in view.named(view.phase.active.units[:1]):
        if unit.hex and (attack := best_attack(view, Ground(after_finishing(view, [unit.name])), unit, [])):
            return [attack]
    units = sorted((unit for unit in state.units.values() if unit.side == NATO), key=lambda unit: unit.is_support)
    for unit in still_to_order(view, units):
        order: Order | None = None
        if unit in arrivals(state):
            order = _entry(ground, unit, posts)
        elif unit.hex and not hindrance(state, unit):
            order = best_attack(view, ground, unit, []) or _move(ground, unit, posts)
        if order:
            return [order]
    if demolition := _demolition(view, ground, posts.traffic):
        return demolition
    return []


class Posts:
    """What each hex is worth to a NATO unit."""

    def __init__(self, ground: Ground) -> None:
        self.ground, self.traffic = ground, threats(ground)
        self.objectives = ground.state.sheet.objectives
        self.exposed = {there for hex in ground.held(PACT) for there in ground.grid.within(hex, 2)}

    def _cover(self, hex: str) -> int:
        board = self.ground.board
        features = board.features[hex]
        return 4 * ("city" in features) + ("town" in features) + ("woods" in features) + (board.terrain[hex] != "flat")

    def worth(self, unit: Unit, hex: str) -> int:
        ground = self.ground
        others = [each for each in ground.at(hex) if each is not unit and each.kind != "static"]
        if unit.is_support:
            return self._for_guns(unit, hex) - 20 * bool(others)
        if hex in self.objectives and not ground.holds(PACT, hex):
            return (30 if not others else 16) + self.objectives[hex]
        if not self.traffic[hex]:
            return 0
        crowd = sum(
            any(each is not unit and each.exerts_zone for each in ground.at(there))
            for there in ground.beside(NATO, hex)
        )
        return max(1, 6 + 2 * min(self.traffic[hex], 5) + 2 * self._cover(hex) - 4 * crowd - 8 * bool(others))

    def _for_guns(self, unit: Unit, hex: str) -> int:
        """Off the Pact's roads, with friends in range who are on them."""
        grid = self.ground.grid
        front = [each for each in self.ground.held(NATO) if self.traffic[each] or each in self.objectives]
        covered = sum(0 < grid.distance(hex, each) <= unit.range for each in front if each != unit.hex)
        safe = not (self.traffic[hex] or hex in self.exposed or hex in self.objectives)
        return (8 + 3 * min(covered, 3) if covered else 0) - 15 * (not safe)

    def wanted(self) -> list[str]:
        """The best hexes that nobody holds, for a unit that has none within reach."""
        free = [hex for hex in (*self.objectives, *self.traffic) if not self.ground.at(hex)]
        free = [hex for hex in dict.fromkeys(free) if hex not in self.ground.theatre.closed_to_nato]
        empty = [hex for hex in free if hex in self.objectives and self.traffic[hex]]
        return sorted(empty or sorted(free, key=lambda hex: -self.traffic[hex])[:_POSTS])

    def best(self, mover: Mover) -> tuple[int, str] | None:
        """The best hex in reach, and its rating. A unit that reaches no post makes for the nearest."""
        (unit,), places = mover.units, mover.destinations(mover.hazards)
        return max(((self.rating(unit, hex), hex) for hex in places), default=None)

    def rating(self, unit: Unit, hex: str) -> int:
        return self.worth(unit, hex) - self._distances(unit).get(hex, FAR) // 3

    def _distances(self, unit: Unit) -> dict[str, int]:
        if not hasattr(self, "_field"):
            self._field = field(self.ground, Gait(NATO, needs_bridges=True), self.wanted())
        return self._field


def _entry(ground: Ground, unit: Unit, posts: Posts) -> Enter | None:
    gates = sorted(
        open_entries(ground, NATO), key=lambda gate: -posts.rating(unit, gate) + ground.state.phase.queues.get(gate, 0)
    )
    choices = [(best, gate) for gate in gates[:3] if (best := posts.best(entrant(ground, unit, gate)))]
    if not choices:
        return None
    (_, hex), gate = max(choices)
    return Enter(unit.name, gate, None if hex == gate else hex)


def _move(ground: Ground, unit: Unit, posts: Posts) -> Move | None:
    state = ground.state
    holding = unit.hex in posts.objectives and posts.traffic[unit.hex] and not unit.is_support
    reserve = 1 if state.phase.initial else 2
    if holding or ground.controllers(unit) or unit.fp + 1 + reserve > unit.maximum:
        return None
    best = posts.best(Mover(ground, [unit]))
    if best is None or best[0] < posts.rating(unit, unit.hex) + _WORTH_AN_FP * (1 if state.phase.initial else 2):
        return None
    return Move([unit.name], best[1])


def _crater(view: State, posts: Posts) -> list[Detonate]:
    trail = [hex for hex in view.phase.active.trail if posts.traffic[hex]] if live_charge(view) else []
    return [Detonate(max(trail, key=lambda hex: posts.traffic[hex]))] if trail else []


def _demolition(view: State, ground: Ground, traffic: Counter[str]) -> list[Demolish]:
    """Bridges on the Pact's roads: all that a unit stands beside, and a few of the busiest from afar."""
    if not view.phase.initial:
        return []
    remote = sum(attempt.startswith(f"{NATO} remote") for attempt in view.land.demolitions)
    busy = {bridge: min(traffic[hex] for hex in bridge.split()) for bridge in view.theatre.bridges}
    for bridge in sorted((bridge for bridge in busy if busy[bridge]), key=lambda bridge: -busy[bridge]):
        way, order = attempt_left(ground, bridge), Demolish(*bridge.split())
        if (way == "close" or (way and remote < _REMOTE_DEMOLITIONS and busy[bridge] > 1)) and is_legal(view, order):
            return [order]
    return []
