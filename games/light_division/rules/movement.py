"""Moves units on the ground and by helicopter (7.0)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, NoReturn

from games.kit.errors import Illegal
from games.kit.fields import Formation, Hex, Unit
from games.kit.flow import Flow, tell
from games.kit.orders import Order
from games.kit.paths import Reach, reach
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.light_division.rules.activation import Activation, groups_of, may_dismount
from games.light_division.rules.cycle import Operation, require_actions, require_not_exhausted
from games.light_division.rules.units import Entry, abandon_forts, dependants
from games.light_division.state import State
from games.light_division.terrain import CLOSED, FLYING, POINT, Mobility

Pace = Literal["tactical", "operational", "strategic", "non-combat"]
TACTICAL_POINTS: dict[Pace, int] = {"tactical": 1, "operational": 2, "strategic": 3, "non-combat": 3}
"""What each move costs, which is also how many times the movement allowance it gives (6.12, 7.36)."""
ALL_POINTS = 3
DISMOUNTED_ALLOWANCE = 2


class Moved(Entry):
    pace: str
    verb = "moved"

    def detail(self) -> str:
        return f" ({self.pace} move)"


class Flew(Entry):
    by: str = ""
    verb = "flew"

    def traces(self) -> Iterable[Trace]:
        return [Trace("flight", self.side, [self.path[0], self.path[-1]])]

    def detail(self) -> str:
        return f", lifted by {self.by}" if self.by else ""


class Move(Activation):
    units: list[Unit]
    to: Hex
    pace: Pace | None = None

    syntax = "move {units} to {to} [{pace}] [?dismount dismount [{riders}]]"
    help = "Activate a unit, a task force or a helicopter, and move it by the cheapest path. One action."
    example = "move 1/325 to 3823"
    wording = "fly|sail; tactically = tactical"

    def verify(self, view: State) -> "MoveVia":
        pace, path = Mover(self.start(view, self.units), self.units).path_to(self.to, self.pace)
        return MoveVia(self.units, path, pace, dismount=self.dismount, riders=self.riders)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        for names in groups_of(view, actor):
            destinations = Mover(view, names).destinations()
            for hex, (_, reached) in destinations.items():
                cost = str(-(-reached.cost[hex] // POINT))
                yield Option(cls(names, hex), hex, cost if actor in view.pack.ground_units else "fly")
            if riders := may_dismount(view, names):
                on_foot = Mover(view.supposing(riders, dismounted=True), names).destinations()
                further = (hex for hex in on_foot if hex not in destinations)
                yield from (Option(cls(names, hex, dismount=True), hex, "on foot") for hex in further)


class MoveVia(Activation):
    units: list[Unit]
    path: list[Hex]
    pace: Pace | None = None
    halts: list[Hex] = []

    syntax = "move {units} via {path} [{pace}] [halt at|in {halts}] [?dismount dismount [{riders}]]"
    help = "Move along the hexes given, each next to the one before. A halt ends one move and begins another."
    example = "move 1/325 via 3722 3823"
    wording = "fly; tactically = tactical"

    def legs(self, view: State) -> list["Leg"]:
        return legs_of(self.start(view, self.units), self.units, self.path, self.halts, self.pace)

    def verify(self, view: State) -> "MoveVia":
        start = self.start(view, self.units).units[self.units[0]].hex
        order = self.but(path=self.path[1:]) if self.path[0] == start and len(self.path) > 1 else self
        first, *others = order.legs(view)
        return order if others else order.but(pace=first.pace)

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return [f"Costs {points(leg.cost)} of {points(leg.limit)} movement points." for leg in self.legs(view)]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        legs = self.legs(state)
        yield from self.activate(state, self.units)
        for leg in legs:
            yield from move(state, self.units, leg.path, leg.pace)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        """Offer a headquarters the moves that collect its helicopters on the way (7.42)."""
        if not actor or not view.cycle.actions:
            return
        for halt in dict.fromkeys(view.units[name].hex for name in dependants(view, actor)):
            if first := Mover(view, [actor]).destinations("operational").get(halt):
                onward = Mover(view.supposing([actor], hex=halt), [actor]).destinations("operational")
                for hex, (_, second) in onward.items():
                    yield Option(cls([actor], [*first[1].path(halt), *second.path(hex)], halts=[halt]), hex, "collect")


class MoveToward(Activation):
    units: list[Unit]
    goal: Hex

    syntax = "move {units} toward|towards {goal} [?dismount dismount [{riders}]]"
    help = "Move as near to a hex as one activation allows, wherever the enemy has gone by then."
    example = "move 1/325 toward 2629"

    def verify(self, view: State) -> "MoveVia":
        mover = Mover(self.start(view, self.units), self.units)
        destinations = mover.destinations()
        hex = mover.nearest(self.goal, destinations)
        if hex is None:
            raise Illegal(f"{', '.join(self.units)} can get no nearer to {self.goal}", "7.11")
        pace, reached = destinations[hex]
        return MoveVia(self.units, reached.path(hex), pace, dismount=self.dismount, riders=self.riders)


class March(Operation):
    formation: Formation
    goal: Hex

    syntax = "march {formation} to|toward|towards {goal}"
    help = "Move each fresh ground unit of a formation toward a hex, the nearest first. One action each."
    example = "march 82 to 2629"

    def needs(self, view: State) -> list[str]:
        return [name for name in view.ground(view.cycle.active) if view.counter(name).formation == self.formation]

    def expand(self, view: State, side: Side) -> Sequence[Order]:
        """Move the formation's fresh unit that is nearest the goal and can get nearer, and then march again."""
        require_actions(view, 1)
        require_not_exhausted(view)
        names = view.fresh(self.needs(view))
        for name in sorted(names, key=lambda name: view.pack.grid.distance(view.units[name].hex, self.goal)):
            mover = Mover(view, [name])
            if mover.nearest(self.goal, mover.destinations()):
                return [MoveToward([name], self.goal), self]
        return []


def allowance(state: State, name: str) -> int:
    """Return the printed allowance, or what replaces it (7.13, 7.34, 14.13, 15.65, 15.84)."""
    unit = state.units[name]
    if unit.fatigued:
        return 0
    if unit.just_landed or unit.supply == "isolated":
        return 1
    return DISMOUNTED_ALLOWANCE if unit.dismounted else state.counter(name).movement


def mobility_of(state: State, names: Sequence[str]) -> Mobility:
    """Return how the units move together. A stack with any motorized unit is motorized (6.22, 7.31)."""
    if state.counter(names[0]).arm == "helicopter":
        return FLYING
    motorized = any(state.is_motorized(name) for name in names)
    return Mobility(motorized, mountain_troops=all("mountain" in state.counter(name).traits for name in names))


def points(cost: int) -> str:
    whole, part = divmod(Fraction(cost, POINT), 1)
    return " ".join(str(each) for each in (whole, part) if each) or "0"


class Mover:
    """Works out where an activated unit or task force can go."""

    def __init__(self, state: State, names: Sequence[str]) -> None:
        self.state, self.names, self.mobility = state, names, mobility_of(state, names)
        self.start, side = state.units[names[0]].hex, state.units[names[0]].side
        self.allowance = min(allowance(state, name) for name in names) * POINT
        self.barred, self.enemy_zone = state.barred_to(side), state.zone_of_control(other(side))

    def paces(self) -> list[Pace]:
        """Return the kinds of move allowed. A non-combat move is for one unit, clear of the enemy (7.37)."""
        if self.mobility.flying:
            return ["tactical"]
        alone = len(self.names) == 1 and self.start not in self.enemy_zone
        return [pace for pace in TACTICAL_POINTS if alone or pace != "non-combat"]

    def limit(self, pace: Pace) -> int:
        return self.allowance * TACTICAL_POINTS[pace]

    def _costs(self, pace: Pace) -> dict[str, dict[str, int]]:
        return self.state.pack.map.steps(self.mobility._replace(non_combat=pace == "non-combat"))

    def reach(self, pace: Pace, goal: str | None = None) -> Reach:
        """Find the hexes in reach. An enemy zone ends a move, and no step goes from one to another (7.12, 7.14)."""
        costs, zone, start = self._costs(pace), self.enemy_zone, self.start
        wary = self.barred | zone
        closed = wary if pace == "non-combat" else self.barred

        def steps(here: str) -> Iterable[tuple[str, int]]:
            if here in zone:
                return [step for step in costs[here].items() if step[0] not in wary] if here == start else ()
            return [step for step in costs[here].items() if step[0] not in closed]

        return reach(start, steps, self.limit(pace), goal)

    def _searches(self, only: Pace | None) -> list[list[Pace]]:
        """Group the kinds of move that pay the same costs, and so need only one search."""
        paces = [only] if only else self.paces()
        groups = ([pace for pace in paces if (pace == "non-combat") == by_road] for by_road in (False, True))
        return [group for group in groups if group]

    def destinations(self, only: Pace | None = None) -> dict[str, tuple[Pace, Reach]]:
        """Return every hex where the move can end, with the shortest kind of move that gets there."""
        found: dict[str, tuple[Pace, Reach]] = {}
        fits = self.state.room_for(self.names)
        for group in self._searches(only):
            reached = self.reach(group[-1])
            for hex, cost in reached.cost.items():
                if cost and hex not in found and fits(hex):
                    found[hex] = next(pace for pace in group if cost <= self.limit(pace)), reached
        return found

    def path_to(self, hex: str, only: Pace | None) -> tuple[Pace, list[str]]:
        self._require_pace(only)
        for group in self._searches(only) if hex != self.start and self.state.room_for(self.names)(hex) else ():
            if hex in (reached := self.reach(group[-1], hex)).cost:
                return next(pace for pace in group if reached.cost[hex] <= self.limit(pace)), reached.path(hex)
        if hex == self.start:
            raise Illegal(f"{self.names[0]} is already in {hex}", hint='To spend an action in place, write "rest".')
        self._require_open(hex)
        self.state.require_room(self.names, hex)
        nearest = self.nearest(hex, self.destinations(only))
        hint = f"The nearest it can get is {nearest}." if nearest else ""
        raise Illegal(f"{', '.join(self.names)} cannot reach {hex}", "7.11", hint)

    def nearest(self, goal: str, hexes: Iterable[str]) -> str | None:
        """Return the hex that leaves the least way to go, or None if none is better than staying."""
        distances, grid = self.state.pack.map.distances(goal, self.mobility), self.state.pack.grid
        best = min([self.start, *hexes], key=lambda hex: (distances.get(hex, 1 << 30), grid.distance(hex, goal)))
        return None if best == self.start else best

    def cost_of(self, path: Sequence[str], pace: Pace) -> int:
        """Return what a path costs, or raise `Illegal` at the first step that breaks a rule."""
        costs, total = self._costs(pace), 0
        for index, (here, there) in enumerate(zip([self.start, *path], path, strict=False)):
            self._require_open(there)
            if there not in costs[here]:
                self._refuse_step(here, there)
            if here in self.enemy_zone and index:
                raise Illegal(f"a unit must stop in {here}, which is in an enemy zone of control", "7.12")
            if there in self.enemy_zone and here in self.enemy_zone:
                raise Illegal(f"{here} to {there} goes straight from one enemy zone of control to another", "7.12")
            if there in self.enemy_zone and pace == "non-combat":
                raise Illegal(f"a non-combat move cannot enter {there}, which is in an enemy zone of control", "7.14")
            total += costs[here][there]
        return total

    def pace_along(self, path: Sequence[str], only: Pace | None) -> Pace:
        """Return the shortest kind of move that pays for a path."""
        self._require_pace(only)
        paces = [only] if only else self.paces()
        if not only and not self.enemy_zone.isdisjoint(path):
            paces = [pace for pace in paces if pace != "non-combat"]
        for pace in paces:
            if (cost := self.cost_of(path, pace)) <= self.limit(pace):
                self.state.require_room(self.names, path[-1])
                return pace
        raise Illegal(f"that path costs {points(cost)} movement points, of {points(self.limit(pace))}", "7.11")

    def _require_pace(self, pace: Pace | None) -> None:
        if pace is None or pace in self.paces():
            return
        if self.mobility.flying:
            raise Illegal("a helicopter takes no tactical actions: it just flies its allowance", "6.32")
        if len(self.names) > 1:
            raise Illegal("a task force cannot make a non-combat move", "6.22")
        raise Illegal("a unit in an enemy zone of control cannot make a non-combat move", "7.37")

    def _require_open(self, hex: str) -> None:
        terrain_map = self.state.pack.map
        if hex in self.barred and hex in terrain_map.staging and not self.state.stack(hex):
            raise Illegal(f"{hex} is in a Staging Area, which US units never enter", "7.15")
        if hex in self.barred:
            raise Illegal(f"{hex} is held by the enemy", "7.12")
        if terrain_map.main[hex] in CLOSED and not self.mobility.flying:
            raise Illegal(f"{hex} is {terrain_map.main[hex]}, which ground units cannot enter", "7.35")

    def _refuse_step(self, here: str, there: str) -> NoReturn:
        if there not in self.state.pack.grid.neighbours(here):
            raise Illegal(f"{there} is not next to {here}", "7.11", 'Write "move UNIT to HEX" to have a path found.')
        terrain = self.state.pack.map.main[there]
        raise Illegal(f"motorized units enter the {terrain} in {there} only by road or trail", "7.31")


class Leg(NamedTuple):
    """Holds one tactical action of movement, with its cost and its limit."""

    path: Sequence[str]
    pace: Pace
    cost: int
    limit: int


def legs_of(
    state: State, names: Sequence[str], path: Sequence[str], halts: Sequence[str], only: Pace | None = None
) -> list[Leg]:
    """Split a path at its halts into moves that one activation can pay for (6.12), or raise `Illegal`."""
    legs: list[Leg] = []
    for halt in [*halts, None]:
        mover = Mover(state, names)
        if halt and mover.mobility.flying:
            raise Illegal("a helicopter takes no tactical actions: it just flies its allowance", "6.32")
        if halt and halt not in path[:-1]:
            raise Illegal(f"{halt} is not on the way", "6.12", 'Name halts in order, from the hexes after "via".')
        if legs and mover.start in mover.enemy_zone:
            raise Illegal(f"a unit must stop in {mover.start}, which is in an enemy zone of control", "7.12")
        end = path.index(halt) + 1 if halt else len(path)
        pace = mover.pace_along(path[:end], only)
        legs.append(Leg(path[:end], pace, mover.cost_of(path[:end], pace), mover.limit(pace)))
        state, path = state.supposing(names, hex=halt) if halt else state, path[end:]
    if tactical_points(legs) > ALL_POINTS:
        raise Illegal(f"these moves take {tactical_points(legs)} tactical points, of {ALL_POINTS}", "6.13")
    return legs


def tactical_points(legs: Sequence[Leg]) -> int:
    return sum(TACTICAL_POINTS[leg.pace] for leg in legs)


def move(state: State, names: Sequence[str], path: Sequence[str], pace: Pace) -> Flow[None]:
    """Move the units along the path. Helicopters that follow their headquarters are fatigued at once (10.12)."""
    first, party = state.units[names[0]], state.with_helicopters(names)
    route = [first.hex, *path]
    state.fatigue(party[len(names) :])
    taken = state.place(party, path[-1])
    if state.counter(names[0]).arm == "helicopter":
        yield from tell(ALL, Flew(party, first.side, route, taken))
    else:
        yield from tell(ALL, Moved(party, first.side, route, taken, pace))
    yield from abandon_forts(state)
