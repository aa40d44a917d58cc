"""Moves NATO's units to hold the objectives, block the Pact's roads and blow the bridges on them."""

from collections.abc import Sequence
from functools import cached_property

from games.fifth_corps.rules.activation import after_finishing
from games.fifth_corps.rules.bridges import Demolish, attempt_left
from games.fifth_corps.rules.movement import Move, Mover
from games.fifth_corps.rules.nuclear import Detonate, usable_charge
from games.fifth_corps.rules.reinforcements import Enter, entry_mover, open_entries
from games.fifth_corps.rules.stacking import has_room
from games.fifth_corps.rules.terrain import Ground, Mobility
from games.fifth_corps.staff.attacks import best_attack, counterbattery
from games.fifth_corps.staff.goals import FAR, Distances, distances_to, still_to_order, threats
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.kit.orders import Order

_HEXES_WANTED = 12
_REACH = 12
_WORTH_AN_FP = 6
_REMOTE_DEMOLITIONS = 8


class HexRatings:
    """Rates each hex for a NATO unit."""

    def __init__(self, ground: Ground) -> None:
        self.ground, self.traffic = ground, threats(ground)
        exits = {hex: 2 * min(self.traffic[hex], 4) for hex in ground.theatre.exits if self.traffic[hex]}
        self.objectives = ground.state.sheet.objectives or exits
        self.exposed = {there for hex in ground.held(PACT) for there in ground.grid.within(hex, 2)}

    def _cover(self, hex: str) -> int:
        board = self.ground.board
        features, terrain = board.features[hex], board.terrain[hex]
        rivers = any("river" in board.between(hex, there) for there in self.ground.theatre.roads.get(hex, ()))
        close = ("town" in features) + ("woods" in features) + (terrain != "flat") + (terrain == "rough")
        return 4 * ("city" in features) + close + rivers

    def _for_troops(self, unit: Unit, hex: str, shared: bool) -> int:
        ground = self.ground
        if hex in self.objectives:
            return (20 if shared else 28) + self.objectives[hex]
        if not self.traffic[hex]:
            return 0
        beside = (each for there in ground.beside(NATO, hex) for each in ground.at(there))
        crowd = sum(each is not unit and each.exerts_zone for each in beside)
        return max(1, 6 + 2 * min(self.traffic[hex], 5) + 2 * self._cover(hex) - 4 * crowd - 8 * shared)

    def _for_guns(self, unit: Unit, hex: str) -> int:
        """Favour hexes off the Pact's roads, in range of friends who are on them."""
        front = [each for each in self.ground.held(NATO) if self.traffic[each] and each != unit.hex]
        covered = sum(self.ground.grid.distance(hex, each) <= unit.range for each in front)
        exposed = bool(self.traffic[hex]) or hex in self.exposed or hex in self.objectives
        return (8 + 3 * min(covered, 3) if covered else 0) - 15 * exposed

    @cached_property
    def _distances(self) -> Distances:
        """Return the distances to the best empty hexes, for a unit that has none within reach."""
        closed = self.ground.theatre.closed_to_nato
        free = [hex for hex, _ in self.traffic.most_common() if not self.ground.at(hex) and hex not in closed]
        wanted = [hex for hex in free if hex in self.objectives] or free[:_HEXES_WANTED]
        return distances_to(self.ground, Mobility(NATO, needs_bridges=True), sorted(wanted))

    def rating(self, unit: Unit, hex: str) -> int:
        shared = any(each is not unit and each.kind != "static" for each in self.ground.at(hex))
        worth = self._for_guns(unit, hex) - 20 * shared if unit.is_support else self._for_troops(unit, hex, shared)
        return worth - min(self._distances.get(hex, FAR), 60) // (10 if worth > 0 else 3)

    def has_room_near(self, unit: Unit) -> bool:
        """Tell whether a threatened objective with room for the unit may be within its reach."""
        ground, objectives = self.ground, self.ground.state.sheet.objectives
        near = (hex for hex in objectives if self.traffic[hex] and ground.grid.distance(hex, unit.hex) <= _REACH)
        return not unit.is_support and any(not ground.holds(PACT, h) and has_room(ground, [unit], h) for h in near)

    def best(self, mover: Mover) -> tuple[int, str] | None:
        """Return the best rating within reach, and its hex."""
        return max(
            ((self.rating(mover.units[0], hex), hex) for hex in mover.safe_destinations(cautious=True)), default=None
        )


def next_orders(view: State) -> Sequence[Order]:
    ground = Ground(after_finishing(view))
    state, ratings = ground.state, HexRatings(ground)
    if view.phase.initial and (first := _crater(view, ratings) or _demolition(view, ratings) or counterbattery(view)):
        return first
    for unit in view.named(view.phase.active.units[:1]):
        if unit.hex and (attack := best_attack(view, Ground(after_finishing(view, [unit.name])), unit, [])):
            return [attack]
    units = sorted((unit for unit in state.units.values() if unit.side == NATO), key=lambda unit: unit.is_support)
    for unit in still_to_order(view, units):
        order: Order | None = None
        if unit in state.arrivals():
            order = _entry(unit, ratings)
        elif unit.hex and not state.why_cannot_act(unit):
            order = best_attack(view, ground, unit, []) or _move(unit, ratings)
        if order:
            return [order]
    return []


def _entry(unit: Unit, ratings: HexRatings) -> Enter | None:
    ground = ratings.ground
    movers = (entry_mover(ground, unit, gate) for gate in open_entries(ground, NATO))
    choices = [(best, mover.start) for mover in movers if (best := ratings.best(mover))]
    if not choices:
        return None
    (_, hex), gate = max(choices)
    return Enter(unit.name, gate, None if hex == gate else hex)


def _move(unit: Unit, ratings: HexRatings) -> Move | None:
    """Move a unit only in the initial phase and with an FP to spare, unless it can seize an objective."""
    ground, initial = ratings.ground, ratings.ground.state.phase.initial
    holding = unit.hex in ratings.objectives and ratings.traffic[unit.hex] and not unit.is_support
    rested = initial and unit.fp + 2 <= unit.maximum
    if holding or ground.controllers(unit) or not (rested or ratings.has_room_near(unit)):
        return None
    best = ratings.best(Mover(ground, [unit]))
    if best is None or best[0] < ratings.rating(unit, unit.hex) + _WORTH_AN_FP:
        return None
    return Move([unit.name], best[1]) if rested or best[1] in ratings.objectives else None


def _crater(view: State, ratings: HexRatings) -> list[Detonate]:
    trail = [hex for hex in view.phase.active.trail if ratings.traffic[hex]] if usable_charge(view) else []
    orders = (Detonate(hex) for hex in sorted(trail, key=lambda hex: -ratings.traffic[hex]))
    return [order for order in orders if order.is_legal(view, NATO)][:1]


def _demolition(view: State, ratings: HexRatings) -> list[Demolish]:
    """Blow the bridges on the Pact's roads: all that a unit stands beside, and a few of the busiest from afar."""
    remote = sum(attempt.startswith(f"{NATO} remote") for attempt in view.land.demolitions)
    busy = {bridge: min(ratings.traffic[hex] for hex in bridge.split()) for bridge in view.theatre.bridges}
    for bridge in sorted(filter(busy.get, busy), key=lambda bridge: -busy[bridge]):
        hex, across = bridge.split()
        way, order = attempt_left(ratings.ground, bridge), Demolish(hex, across)
        worthwhile = way == "close" or (way and remote < _REMOTE_DEMOLITIONS and busy[bridge] > 1)
        if worthwhile and order.is_legal(view, NATO):
            return [order]
    return []
