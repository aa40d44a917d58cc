"""Moves NATO to hold and retake the objectives, block the Pact's roads and blow their bridges."""

from functools import cached_property

from games.fifth_corps.rules.activation import Flip, after_finishing, may_flip
from games.fifth_corps.rules.bridges import Demolish, attempt_left
from games.fifth_corps.rules.movement import Move, Mover
from games.fifth_corps.rules.nuclear import Detonate, usable_charge
from games.fifth_corps.rules.reinforcements import Enter, entry_mover
from games.fifth_corps.rules.terrain import Ground, Mobility
from games.fifth_corps.staff.air import airlift
from games.fifth_corps.staff.attacks import best_attack, counterbattery, encircling
from games.fifth_corps.staff.goals import is_last_turn
from games.fifth_corps.staff.plans import StaffPlan
from games.fifth_corps.staff.posts import Posts, Task, likely_routes
from games.fifth_corps.staff.routes import FAR, Approach, distances_to
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.kit.staff import Purpose, StaffLines

_REMOTE_DEMOLITIONS = 6
_BETTER, _WORTH_AN_FP = 1.5, 0.25
"""A roadblock moves only to a place that is so many times as good, and so much better again."""
_PER_HEX, _PER_HEX_WEST = 0.985, 0.88
"""What is left of a roadblock's worth for each hex to it, and for each hex of ground that is given up on the way."""
_COUNTERATTACK = 0.5
_A_MOVE = 22
_Choice = tuple[str, str]
"""A hex to go to, and why."""


def next_orders(view: State, plan: StaffPlan) -> StaffLines:
    posts = Posts(Ground(after_finishing(view)), plan)
    state, ground, least = posts.state, posts.ground, plan.caution + _COUNTERATTACK
    if view.phase.initial and (crater := _crater(view, posts)):
        return crater
    if going := [u.name for u in view.named(view.phase.active.units) if u.hex and ground.beside(PACT, u.hex)]:
        going_on = Ground(after_finishing(view, going))
        if attack := best_attack(view, going_on, going_on.state.named(going), least):
            return attack
    for unit in sorted(state.arrivals(), key=lambda unit: _place_in_the_queue(posts, unit)):
        if entry := _entry(posts, unit):
            return entry
    free = [unit for unit in state.forces(NATO) if not state.why_cannot_act(unit)]
    engaged = [unit for unit in free if not unit.is_support and ground.beside(PACT, unit.hex)]
    return (
        counterbattery(view)
        or airlift(view, _within_a_drive(posts))
        or next(filter(None, (_move(posts, unit) for unit in _still_to_move(view, free))), [])
        or (best_attack(view, ground, engaged, least) if engaged else None)
        or (_demolitions(view, posts) or _flips(posts, engaged) if view.phase.initial else [])
    )


def _still_to_move(view: State, free: list[Unit]) -> list[Unit]:
    """Return the units yet to be considered. They move in a fixed order, troops first, and none is asked twice."""
    order = {name: (unit.is_support, place) for place, (name, unit) in enumerate(view.units.items())}
    latest = next((name for name in view.phase.active.units if name not in view.phase.entered), "")
    after = order[latest] if latest and view.phase.active.trail else (False, -1)
    return sorted((unit for unit in free if order[unit.name] > after), key=lambda unit: order[unit.name])


def _within_a_drive(posts: Posts) -> set[str]:
    """Return the places of the tasks whose units can get there in one move."""
    tasks = ((posts.state.units[name].hex, task) for name, task in posts.tasks.items())
    return {task.hex for hex, task in tasks if posts.distances(task).get(hex, FAR) < _A_MOVE}


def _place_in_the_queue(posts: Posts, unit: Unit) -> tuple[bool, bool, str, int]:
    """Bring on first the troops that have a task, then the strongest of the rest, and the guns last."""
    task = posts.tasks.get(unit.name)
    return unit.is_support, task is None, task.hex if task else "", -unit.attack


def _entry(posts: Posts, unit: Unit) -> StaffLines:
    posting = _Posting(posts, unit)
    for gate in posting.gates():
        if choice := posting.choice(gate):
            hex, why = choice
            return [Purpose(why), Enter(unit.name, gate, None if hex == gate else hex)]
    return []


def _move(posts: Posts, unit: Unit) -> StaffLines:
    posting = _Posting(posts, unit)
    hex, why = (posting.choice() if posting.wants_to_move() else None) or (unit.hex, "")
    return [] if hex == unit.hex else [Purpose(why), Move([unit.name], hex)]


class _Posting:
    """Finds the next place for one unit."""

    def __init__(self, posts: Posts, unit: Unit) -> None:
        self.posts, self.ground, self.state, self.unit = posts, posts.ground, posts.state, unit
        self.task = None if unit.is_support else posts.tasks.get(unit.name)

    def wants_to_move(self) -> bool:
        """Tell, without a search, whether the unit has a reason to move and an FP to spare for it."""
        ground, unit, task, initial = self.ground, self.unit, self.task, self.state.phase.initial
        spare = unit.maximum - unit.fp
        if task and task.kind == "retake":
            beside = task.hex in ground.grid.neighbours(unit.hex)
            return not beside and spare > (1 if initial or is_last_turn(self.state) else 2)
        if task:
            return unit.hex != task.hex and (initial or spare > 1 or not ground.at(task.hex))
        if unit.is_support:
            return (initial or unit.hex in self._exposed) and spare > 1 and self._gun_worth(unit.hex) < 8
        if ground.controllers(unit) or spare < 2 or not (initial or self.posts.plan.hurries):
            return False
        return max(self._roadblocks.values(), default=0) > self._to_beat

    @cached_property
    def _to_beat(self) -> float:
        return self.posts.present_worth(self.unit) * _BETTER + _WORTH_AN_FP if self.unit.hex else -1

    @cached_property
    def _roadblocks(self) -> dict[str, float]:
        """Return the worth of each roadblock to this unit. One that the Pact has not passed keeps its ground."""
        theatre, start, worth = self.ground.theatre, self.unit.hex, self.posts.roadblocks
        if not start:
            return worth
        distance, least = theatre.grid.distance, self._to_beat
        front = min((theatre.easting(hex) for hex in self.ground.held(PACT) if distance(hex, start) < 8), default=99)
        limit = min(front, theatre.easting(start)) if theatre.exits else 0
        return {
            hex: value * _PER_HEX**way * _PER_HEX_WEST ** max(0, limit - theatre.easting(hex))
            for hex, value in worth.items()
            if value > least and (way := distance(start, hex)) <= _A_MOVE
        }

    @cached_property
    def _exposed(self) -> set[str]:
        theatre = self.ground.theatre
        return theatre.around(theatre.around(hex for hex in self.ground.held(PACT)))

    @cached_property
    def _front(self) -> dict[str, int]:
        """Return the places that a gun should cover, with their weights."""
        ground, posts = self.ground, self.posts
        troops = (unit for unit in self.state.forces(NATO) if unit.exerts_zone)
        own = {unit.hex for unit in troops if not self.unit.division or unit.nation == self.unit.nation}
        front = {hex: 4 if ground.beside(PACT, hex) else 2 for hex in sorted(own) if hex in posts.traffic}
        return front | {task.hex: 4 + 4 * (task.hex in self._exposed) for task in posts.tasks.values()}

    def _gun_worth(self, hex: str) -> float:
        """Favour hexes off the Pact's roads, in range of the fighting."""
        distance, reach = self.ground.grid.distance, self.unit.range
        ranges = [(distance(hex, each), weight) for each, weight in self._front.items()]
        covered = sum(weight for way, weight in ranges if way <= reach)
        short = 0 if covered else min((way for way, _ in ranges), default=0) - reach
        in_the_way = hex in self.posts.traffic or hex in self.posts.objectives
        shared = any(each is not self.unit for each in self.ground.at(hex))
        return min(covered, 12) + 4 * bool(covered) - short - 12 * (hex in self._exposed) - 5 * (in_the_way + shared)

    def gates(self) -> list[str]:
        """Return the entry hexes, the nearest to the unit's work first."""
        posts, gates, distance = self.posts, self.posts.gates, self.ground.grid.distance
        if self.task:
            distances = posts.distances(self.task)
            return sorted(gates, key=lambda hex: distances.get(hex, FAR) + gates[hex])
        if self.unit.is_support:
            front = self._front.items()
            return sorted(gates, key=lambda hex: gates[hex] + min((distance(hex, h) - w for h, w in front), default=0))

        def best_within_reach(gate: str) -> float:
            ways = distances_to(self.ground, Mobility(NATO), {gate: 0})
            costs = ((ways.get(hex, FAR) + gates[gate], worth) for hex, worth in posts.roadblocks.items())
            return max((worth * _PER_HEX**cost for cost, worth in costs if cost <= _A_MOVE), default=-gates[gate])

        return sorted(gates, key=lambda gate: -best_within_reach(gate))

    def choice(self, gate: str = "") -> _Choice | None:
        ground, unit = self.ground, self.unit
        if self.task:
            return self._for_task(self.task, gate)
        mover = entry_mover(ground, unit, gate) if gate else Mover(ground, [unit])
        costs = mover.safe_destinations(cautious=True)
        if not costs:
            return None
        if unit.is_support:
            roadside = [hex for hex in costs if hex in ground.theatre.roads] or list(costs)
            hex = max(roadside, key=lambda hex: self._gun_worth(hex) - costs[hex] / 20)
            better = gate or self._gun_worth(hex) > self._gun_worth(unit.hex) + 3
            return (hex, "Site the guns behind the line") if better else None
        blocks = self._roadblocks
        if hex := max((hex for hex in blocks if hex in costs), key=blocks.__getitem__, default=""):
            return (hex, "Block the Pact's roads") if blocks[hex] > self._to_beat else None
        if not (gate or (self.state.phase.initial and self._to_beat <= _WORTH_AN_FP and not ground.theatre.exits)):
            return None
        aim = max(blocks, key=blocks.__getitem__, default=gate or unit.hex)
        return min(costs, key=lambda hex: (ground.grid.distance(hex, aim), costs[hex])), "Move up to the front"

    def _for_task(self, task: Task, gate: str) -> _Choice | None:
        ground, unit, distances = self.ground, self.unit, self.posts.distances(task)
        costs, contact = Approach(ground, unit, distances, gate).safe_destinations(cautious=True), ground.zone(PACT)
        ring = ground.grid.neighbours(task.hex) if task.kind == "retake" else ()

        def rating(hex: str) -> float:
            if hex in ring:
                across = "river" in ground.board.between(hex, task.hex)
                return 10 + 2 * encircling(ground, unit, task.hex, hex) - 5 * across - costs.get(hex, 0) / 8
            stuck = hex in contact and hex != task.hex
            return -distances.get(hex, FAR) - 8 * stuck - 2 * (hex != task.hex and hex in ground.stacks)

        hex = max(costs, key=rating, default="")
        if not hex or (not gate and hex != task.hex and rating(hex) < rating(unit.hex) + 5):
            return None
        place = ground.board.label(task.hex)
        hold = "Hold" if hex == task.hex else "Make for"
        return hex, {"hold": f"{hold} {place}", "retake": f"Close in on {place}", "line": "Form a line"}[task.kind]


def _flips(posts: Posts, engaged: list[Unit]) -> StaffLines:
    """On the last turn, keep a storming party free to attack once it is all there."""
    tasks = ((unit, posts.tasks.get(unit.name)) for unit in engaged if is_last_turn(posts.state))
    ready = (unit for unit, task in tasks if task and task.kind == "retake" and may_flip(posts.state, unit))
    names = [unit.name for unit in ready if unit.fp + 2 <= unit.maximum]
    return [Purpose("Stay ready for the counterattack"), Flip(names)] if names else []


def _crater(view: State, posts: Posts) -> StaffLines:
    trail = [hex for hex in view.phase.active.trail if hex in posts.traffic] if usable_charge(view) else []
    orders = (Detonate(hex) for hex in sorted(trail, key=lambda hex: -posts.traffic[hex]))
    order = next((order for order in orders if order.is_legal(view, NATO)), None)
    return [Purpose("Crater the road"), order] if order else []


def _demolitions(view: State, posts: Posts) -> StaffLines:
    """Blow the bridges on the Pact's roads: all that a unit stands beside, and a few of the busiest from afar."""
    ground, busy = posts.ground, dict[str, float]()
    routes = [(set(hexes), weight) for hexes, weight in likely_routes(ground).items()]
    for bridge in view.theatre.bridges:
        if bridge not in view.land.blown and (ends := set(bridge.split())) <= posts.traffic.keys():
            busy[bridge] = sum(weight for hexes, weight in routes if ends <= hexes)
    remote = sum(attempt.startswith(f"{NATO} remote") for attempt in view.land.demolitions)
    orders = []
    for bridge in sorted(filter(busy.get, busy), key=lambda bridge: -busy[bridge]):
        hex, across = bridge.split()
        way, order = attempt_left(ground, bridge), Demolish(hex, across)
        worthwhile = way == "close" or (way and remote < _REMOTE_DEMOLITIONS and busy[bridge] > 1)
        if worthwhile and order.is_legal(view, NATO):
            orders.append(order)
            remote += way == "remote"
    return [Purpose("Blow the bridges in the Pact's way"), *orders] if orders else []
