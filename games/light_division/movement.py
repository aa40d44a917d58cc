"""Movement on the ground and by helicopter (7.0)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NoReturn

from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.paths import Reach, reach
from games.kit.sides import ALL, other
from games.light_division.concepts import (
    abandon_forts,
    barred_to,
    fatigue,
    helicopters_with,
    is_motorized,
    put,
    require_room,
    room_for,
    zone_of_control,
)
from games.light_division.events import Flew, Moved
from games.light_division.orders import Pace
from games.light_division.state import State
from games.light_division.terrain import CLOSED, FLYING, POINT, Gait

TACTICAL_POINTS: dict[Pace, int] = {"tactical": 1, "operational": 2, "strategic": 3, "non-combat": 3}
"""What each move costs, which is also how many times the movement allowance it gives (6.12, 7.36)."""
DISMOUNTED_ALLOWANCE = 2


def allowance(state: State, name: str) -> int:
    """The printed allowance, or what replaces it (7.13, 7.34, 14.13, 15.65, 15.84)."""
    unit = state.units[name]
    if unit.fatigued:
        return 0
    if unit.just_landed or unit.supply == "isolated":
        return 1
    return DISMOUNTED_ALLOWANCE if unit.dismounted else state.counter(name).movement


def gait_of(state: State, names: Sequence[str]) -> Gait:
    """A stack with any motorized unit moves as motorized (6.22, 7.31)."""
    if state.counter(names[0]).arm == "helicopter":
        return FLYING
    motorized = any(is_motorized(state, name) for name in names)
    return Gait(motorized, mountain_troops=all("mountain" in state.counter(name).traits for name in names))


def points(cost: int) -> str:
    whole, part = divmod(Fraction(cost, POINT), 1)
    return " ".join(str(each) for each in (whole, part) if each) or "0"


class Mover:
    """An activated unit or task force, and where it can go."""

    def __init__(self, state: State, names: Sequence[str]) -> None:
        self.state, self.names, self.gait = state, names, gait_of(state, names)
        self.start, side = state.units[names[0]].hex, state.units[names[0]].side
        self.allowance = min(allowance(state, name) for name in names) * POINT
        self.barred, self.enemy_zone = barred_to(state, side), zone_of_control(state, other(side))

    def paces(self) -> list[Pace]:
        """A non-combat move is for a single unit, clear of the enemy (7.37). A helicopter has just one move."""
        if self.gait.flying:
            return ["tactical"]
        alone = len(self.names) == 1 and self.start not in self.enemy_zone
        return [pace for pace in TACTICAL_POINTS if alone or pace != "non-combat"]

    def limit(self, pace: Pace) -> int:
        return self.allowance * TACTICAL_POINTS[pace]

    def _costs(self, pace: Pace) -> dict[str, dict[str, int]]:
        return self.state.pack.country.steps(self.gait._replace(non_combat=pace == "non-combat"))

    def reach(self, pace: Pace) -> Reach:
        """Entering an enemy zone ends the move, and no step goes from one zone to another (7.12, 7.14)."""
        costs, zone, start = self._costs(pace), self.enemy_zone, self.start
        wary = self.barred | zone
        closed = wary if pace == "non-combat" else self.barred

        def steps(here: str) -> Iterable[tuple[str, int]]:
            if here in zone:
                return [step for step in costs[here].items() if step[0] not in wary] if here == start else ()
            return [step for step in costs[here].items() if step[0] not in closed]

        return reach(start, steps, self.limit(pace))

    def destinations(self, only: Pace | None = None) -> dict[str, tuple[Pace, Reach]]:
        """Every hex where the move can end, with the shortest kind of move that gets there."""
        found: dict[str, tuple[Pace, Reach]] = {}
        fits, paces = room_for(self.state, self.names), [only] if only else self.paces()
        ordinary = [pace for pace in paces if pace != "non-combat"]
        for group in (ordinary, [pace for pace in paces if pace == "non-combat"]):
            if not group:
                continue
            reached = self.reach(group[-1])
            for hex, cost in reached.cost.items():
                if cost and hex not in found and fits(hex):
                    found[hex] = next(pace for pace in group if cost <= self.limit(pace)), reached
        return found

    def path_to(self, hex: str, only: Pace | None) -> tuple[Pace, list[str]]:
        self._require_pace(only)
        destinations = self.destinations(only)
        if hex in destinations:
            pace, reached = destinations[hex]
            return pace, reached.path(hex)
        if hex == self.start:
            raise Illegal(f"{self.names[0]} is already in {hex}", hint='To spend an action in place, write "rest".')
        self._require_open(hex)
        require_room(self.state, self.names, hex)
        nearest = self.nearest(hex, destinations)
        hint = f"The nearest it can get is {nearest}." if nearest else ""
        raise Illegal(f"{', '.join(self.names)} cannot reach {hex}", "7.11", hint)

    def nearest(self, goal: str, hexes: Iterable[str]) -> str | None:
        """Which of the hexes leaves the least way to go, if any is better than staying."""
        distances, grid = self.state.pack.country.distances(goal, self.gait), self.state.pack.grid
        best = min([self.start, *hexes], key=lambda hex: (distances.get(hex, 1 << 30), grid.distance(hex, goal)))
        return None if best == self.start else best

    def cost_of(self, path: Sequence[str], pace: Pace) -> int:
        """What a path costs. Raises `Illegal` at the first step that breaks a rule."""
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
        """The shortest kind of move that pays for a path."""
        self._require_pace(only)
        paces = [only] if only else self.paces()
        if not only and not self.enemy_zone.isdisjoint(path):
            paces = [pace for pace in paces if pace != "non-combat"]
        for pace in paces:
            if (cost := self.cost_of(path, pace)) <= self.limit(pace):
                require_room(self.state, self.names, path[-1])
                return pace
        raise Illegal(f"that path costs {points(cost)} movement points, of {points(self.limit(pace))}", "7.11")

    def _require_pace(self, pace: Pace | None) -> None:
        if pace is None or pace in self.paces():
            return
        if self.gait.flying:
            raise Illegal("a helicopter takes no tactical actions: it just flies its allowance", "6.32")
        if len(self.names) > 1:
            raise Illegal("a task force cannot make a non-combat move", "6.22")
        raise Illegal("a unit in an enemy zone of control cannot make a non-combat move", "7.37")

    def _require_open(self, hex: str) -> None:
        country = self.state.pack.country
        if hex in self.barred and hex in country.staging and not self.state.stack(hex):
            raise Illegal(f"{hex} is in a Staging Area, which US units never enter", "7.15")
        if hex in self.barred:
            raise Illegal(f"{hex} is held by the enemy", "7.12")
        if country.main[hex] in CLOSED and not self.gait.flying:
            raise Illegal(f"{hex} is {country.main[hex]}, which ground units cannot enter", "7.35")

    def _refuse_step(self, here: str, there: str) -> NoReturn:
        if there not in self.state.pack.grid.neighbours(here):
            raise Illegal(f"{there} is not next to {here}", "7.11", 'Write "move UNIT to HEX" to have a path found.')
        terrain = self.state.pack.country.main[there]
        raise Illegal(f"motorized units enter the {terrain} in {there} only by road or trail", "7.31")


def with_helicopters(state: State, names: Sequence[str]) -> list[str]:
    """Helicopters go wherever their headquarters moves (7.42)."""
    return [*names, *(each for name in names for each in helicopters_with(state, name))]


def move(state: State, names: Sequence[str], path: Sequence[str], pace: Pace) -> Flow[None]:
    """The movers themselves are fatigued when their activation ends; helicopters that follow, at once (10.12)."""
    first, party = state.units[names[0]], with_helicopters(state, names)
    route = [first.hex, *path]
    fatigue(state, party[len(names) :])
    taken = put(state, party, path[-1])
    if state.counter(names[0]).arm == "helicopter":
        yield from tell(ALL, Flew(party, first.side, route, taken))
    else:
        yield from tell(ALL, Moved(party, first.side, route, taken, pace))
    yield from abandon_forts(state)
