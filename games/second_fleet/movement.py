"""Where ships and submarines may go (5.0), in ice (16.2), bad weather (17.0) and at speed (24.6)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from games.kit.errors import Illegal, is_allowed
from games.kit.paths import Reach, reach
from games.kit.sides import other
from games.second_fleet.groups import is_overstacked
from games.second_fleet.rosters import is_out_of_fuel
from games.second_fleet.state import State, Unit
from games.second_fleet.units import afloat, face, half_up
from games.second_fleet.victory import CARGOES_PER_BASE, exit_at
from games.second_fleet.weather import is_fiord, terrain_of, weather_in

FAR = 999
_LANES_KEPT = 300
_CLOSURES = frozenset({"no-fiords", "no-bases", "no-pack-ice"})


def is_land_between(state: State, one: str, another: str) -> bool:
    board = state.board
    return "land" in (board.terrain[one], board.terrain[another]) or "shore" in board.between(one, another)


def may_run_fast(state: State, ship: Unit) -> bool:
    """High speed (24.6)."""
    able = ship.nation in ("US", "SO", "WG") and ship.type in ("BB", "CV", "CG", "CL", "DD")
    return able and "high-speed" in state.options and not is_out_of_fuel(state, ship)


def allowance_of(state: State, unit: Unit) -> int:
    """Before any extra hex for speed."""
    if unit.deep or is_out_of_fuel(state, unit) or terrain_of(state, unit.hex) == "pack-ice":
        return 1
    movement = face(state, unit).movement
    return half_up(movement) if is_fiord(state, unit.hex) else movement


class Voyage:
    """One force's move, from the hex that it is in."""

    def __init__(self, state: State, force: Sequence[Unit], *, fast: bool = False) -> None:
        self.state, self.force, self.fast = state, force, fast
        self.lead, self.start = force[0], force[0].hex
        self.submarine = self.lead.arm == "submarine"
        self.norwegian = any(unit.nation == "NO" for unit in force)
        self.kinds = list({(unit.type, unit.name if state.rules.exits else ""): unit for unit in force}.values())
        self.allowance = min(
            allowance_of(state, unit) + (fast and (self.submarine or may_run_fast(state, unit))) for unit in force
        )
        self._enemy = {unit.hex for unit in afloat(state, other(self.lead.side))}
        self._company = [
            ship for ship in afloat(state, self.lead.side, "surface") if all(ship is not each for each in force)
        ]
        self._closures = not _CLOSURES.isdisjoint(state.rules.special)
        # All that `_natural_bar` and `cost` depend on, besides the hex.
        mover = (self.submarine, self.lead.type in ("SN", "SB"), self.lead.deep, self.submarine and fast)
        weather = () if self.submarine else tuple(state.weather.items())
        key = (state.rules.map, state.period, *mover, self.norwegian, weather)
        self._passages = state.pack.passages.setdefault(key, {})
        if fast:
            self._check_speed()

    def _check_speed(self) -> None:
        if not self.submarine:
            if self.allowance == min(allowance_of(self.state, unit) for unit in self.force):
                hint = "It takes the high-speed option, and US, Soviet or German ships no smaller than destroyers."
                raise Illegal("these ships cannot raise their speed", "24.6", hint)
        elif self.lead.deep:
            raise Illegal("a submarine in deep mode cannot use full speed", "22.2")
        elif (terrain := terrain_of(self.state, self.start)).endswith("ice"):
            raise Illegal("a submarine in ice cannot use full speed", "5.3" if terrain == "pack-ice" else "16.2")

    def leaves_play(self, hex: str) -> bool:
        return all(exit_at(self.state, unit, hex) for unit in self.kinds)

    def bar(self, hex: str) -> tuple[str, str] | None:
        """Why the force may not enter a hex, and the rule."""
        return self._natural_bar(hex) or (("this scenario closes it", "13.0") if self._is_closed(hex) else None)

    def _natural_bar(self, hex: str) -> tuple[str, str] | None:
        state, terrain = self.state, terrain_of(self.state, hex)
        if terrain == "land":
            return "it is land", "5.2"
        if terrain == "pack-ice" and self.lead.type not in ("SN", "SB"):
            return "only nuclear submarines go under pack ice", "5.3" if self.submarine else "5.2"
        if self.lead.deep and terrain in ("coastal", "pack-ice"):
            return "a submarine in deep mode keeps to open water", "22.2"
        if self.submarine and self.fast and terrain == "drift-ice":
            return "a submarine at full speed cannot enter drift ice", "16.2"
        if self.norwegian and hex not in state.pack.norwegian_waters:
            return "Norwegian units stay within six hexes of their coast", "5.2"
        return None

    def _is_closed(self, hex: str) -> bool:
        state, special = self.state, self.state.rules.special
        closed = (
            ("no-fiords" in special and is_fiord(state, hex))
            or ("no-bases" in special and hex in state.bases)
            or ("no-pack-ice" in special and terrain_of(state, hex) == "pack-ice")
        )
        return closed and not self.leaves_play(hex)

    def cost(self, hex: str) -> int:
        if self.submarine:
            return 1
        weather = weather_in(self.state, hex)
        if weather == "storm":
            return 4
        return (2 if weather == "squall" else 1) * (2 if terrain_of(self.state, hex) == "drift-ice" else 1)

    def _passage(self, here: str) -> tuple[bool, tuple[tuple[str, int], ...]]:
        state = self.state
        halts = is_fiord(state, here) or terrain_of(state, here) == "pack-ice"
        around = (there for there in state.board.grid.neighbours(here) if not is_land_between(state, here, there))
        found = halts, tuple((there, self.cost(there)) for there in around if not self._natural_bar(there))
        self._passages[here] = found
        return found

    def _exits_on_entering(self, base: str) -> bool:
        awards = (exit_at(self.state, unit, base) for unit in self.kinds)
        return any(award and not award.on_ending for award in awards)

    def must_stop(self, hex: str) -> bool:
        halts, _ = self._passages.get(hex) or self._passage(hex)
        return halts or (hex in self.state.bases and self._exits_on_entering(hex))

    def steps(self, here: str) -> Sequence[tuple[str, int]]:
        halts, steps = self._passages.get(here) or self._passage(here)
        if (halts or here in self.state.bases) and here != self.start and self.must_stop(here):
            return ()
        return [step for step in steps if not self._is_closed(step[0])] if self._closures else steps

    def check_end(self, hex: str) -> None:
        state, side = self.state, self.lead.side
        if hex in self._enemy:
            raise Illegal(f"a move cannot end among enemy units, as in {hex}", "5.2")
        if hex in state.bases and state.pack.bases[hex].side != side:
            if not self.leaves_play(hex):
                raise Illegal(f"a move cannot end in an enemy base, such as {state.board.label(hex)}", "5.5")
            if state.campaign and state.bases[hex].cargoes + len(self.force) > CARGOES_PER_BASE:
                raise Illegal("only two cargo ships can unload in one base", "28.5")
        if not self.submarine and is_overstacked(state, [*self.force, *(s for s in self._company if s.hex == hex)]):
            raise Illegal(f"{hex} would hold more than 12 combat ships", "6.0", "Move some of the others out first.")

    def reachable(self) -> Reach:
        """A ship can always move one hex, whatever it costs (16.2, 17.0)."""
        found = reach(self.start, self.steps, self.allowance)
        for hex, cost in self.steps(self.start):
            if hex not in found.cost:
                found.cost[hex], found.came_from[hex] = cost, self.start
        return found

    def destinations(self) -> dict[str, list[str]]:
        """Each hex in which the move could end, with the path to it."""
        found = self.reachable()
        return {hex: found.path(hex) for hex in found.cost if hex != self.start and is_allowed(self.check_end, hex)}

    def path_through(self, waypoints: Sequence[str]) -> list[str]:
        """The cheapest legal path by way of these hexes."""
        path: list[str] = []
        for here, there in pairwise([self.start, *waypoints]):
            if bar := self.bar(there):
                raise Illegal(f"{self.lead.name} cannot enter {there}: {bar[0]}", bar[1])
            if path and here != there and self.must_stop(here):
                raise Illegal(f"a move ends on entering {here}", "5.3" if self.submarine else "5.2")
            found = reach(here, self.steps, 4 * self.allowance, goal=there)
            if there not in found.cost:
                raise self._too_far(waypoints[-1], f"cannot get from {here} to {there} in one move")
            path += found.path(there)
        if not path:
            raise Illegal(f"{self.lead.name} is already in {self.start}")
        if len(path) > 1 and (cost := sum(map(self.cost, path))) > self.allowance:
            raise self._too_far(path[-1], f"has {self.allowance} movement points, and this move costs {cost}")
        self.check_end(path[-1])
        return path

    def _too_far(self, goal: str, reason: str) -> Illegal:
        return Illegal(f"{self.lead.name} {reason}", "5.1", f'Write "toward {goal}" to go as far as it can.')

    def path_toward(self, goal: str) -> list[str]:
        away, paths = sea_distances(self.state, self.lead, (goal,)), self.destinations()
        best = min(paths, key=lambda hex: (away.get(hex, FAR), self.state.distance(hex, goal), hex), default=None)
        if best is None or away.get(best, FAR) >= away.get(self.start, FAR):
            raise Illegal(f"{self.lead.name} can get no nearer to {goal}", "5.1")
        return paths[best]


def sea_distances(state: State, unit: Unit, goals: tuple[str, ...]) -> dict[str, int]:
    """How far each hex is from the nearest goal for such a unit in fair weather. A forced stop counts triple."""
    lanes, key = state.pack.sea_lanes, (state.rules.map, state.period, unit.type in ("SN", "SB"))
    if key not in state.pack.seaways:
        state.pack.seaways[key] = {hex: list(_seaways(state, hex, under_ice=key[2])) for hex in state.board.grid}
    if (found := lanes.get((*key, goals))) is None:
        if len(lanes) > _LANES_KEPT:
            lanes.clear()
        found = lanes[*key, goals] = reach(goals, state.pack.seaways[key].__getitem__).cost
    return found


def _seaways(state: State, here: str, *, under_ice: bool) -> Iterator[tuple[str, int]]:
    """A land hex leads to the water beside it, so that a ship can make for an inland place."""
    for there in state.board.grid.neighbours(here):
        terrain = terrain_of(state, there)
        afloat_there = terrain != "land" and (under_ice or terrain != "pack-ice")
        if afloat_there and "shore" not in state.board.between(here, there):
            yield there, 3 if terrain == "pack-ice" or is_fiord(state, there) else 1


def straightest(state: State, start: str, goal: str, dangers: dict[str, int], *, low: bool = False) -> list[str] | None:
    """The hexes entered on the least dangerous of the shortest paths. A `low` one keeps clear of land and fiords."""
    grid = state.board.grid

    def steps(here: str) -> Iterator[tuple[str, int]]:
        if not (low and here != start and is_fiord(state, here)):
            left = grid.distance(here, goal)
            for there in grid.neighbours(here):
                if grid.distance(there, goal) < left and not (low and is_land_between(state, here, there)):
                    yield there, 1 + dangers.get(there, 0)

    found = reach(start, steps, goal=goal)
    return found.path(goal) if goal in found.cost else None
