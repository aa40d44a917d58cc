"""Moves ships and submarines (5.0) through ice (16.2) and weather (17.0)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from games.kit.errors import Illegal, is_allowed, require_insisting
from games.kit.flow import Flow, tell
from games.kit.orders import Hold, Order
from games.kit.paths import Reach, reach
from games.kit.questions import Option
from games.kit.sides import ALL, other
from games.kit.units import names_of
from games.second_fleet.rules.activation import force_name, has_settled, is_overstacked
from games.second_fleet.rules.course import CoursePolicy, Divert
from games.second_fleet.rules.decisions import Proceed, UnitDecision
from games.second_fleet.rules.detection import detect_on_entering, mark_detected, remove_markers
from games.second_fleet.rules.events import Moved, announce
from games.second_fleet.rules.logistics import is_out_of_fuel, spend
from games.second_fleet.rules.mines import leave_minefield
from games.second_fleet.rules.victory import CARGOES_PER_BASE, award_applies, exit_at, exit_points, take_exits
from games.second_fleet.state import State, Unit, half_up

FAR = 999
_CLOSURES = frozenset({"no-fiords", "no-bases", "no-pack-ice"})


def may_run_fast(state: State, ship: Unit) -> bool:
    """Tell whether a ship can use high speed (24.6)."""
    able = ship.nation in ("US", "SO", "WG") and ship.type in ("BB", "CV", "CG", "CL", "DD")
    return able and "high-speed" in state.options and not is_out_of_fuel(state, ship)


def allowance_of(state: State, unit: Unit) -> int:
    """Return a unit's movement allowance, before any extra hex for speed."""
    if unit.deep or is_out_of_fuel(state, unit) or state.terrain_of(unit.hex) == "pack-ice":
        return 1
    movement = state.face(unit).movement
    return half_up(movement) if state.is_fiord(unit.hex) else movement


class SeaMove:
    """Finds and checks the paths that one force can sail from its hex. `left` is what remains of a move under way."""

    def __init__(self, state: State, force: Sequence[Unit], *, fast: bool = False, left: int = 0) -> None:
        self.state, self.force, self.fast, self.resumed = state, force, fast, bool(left)
        self.lead, self.start = force[0], force[0].hex
        self.submarine = self.lead.arm == "submarine"
        self.norwegian = any(unit.nation == "NO" for unit in force)
        self.kinds = list({(unit.type, unit.name if state.rules.exits else ""): unit for unit in force}.values())
        self.allowance = left or min(
            allowance_of(state, unit) + (fast and (self.submarine or may_run_fast(state, unit))) for unit in force
        )
        self._enemy = {unit.hex for unit in state.afloat(other(self.lead.side))}
        self._other_ships = [
            ship for ship in state.afloat(self.lead.side, "surface") if all(ship is not each for each in force)
        ]
        self._mines = state.mines.keys() - {self.start}
        self._closures = not _CLOSURES.isdisjoint(state.rules.special)
        # All that `_terrain_obstacle` and `cost` depend on, besides the hex.
        mover = (self.submarine, self.lead.type in ("SN", "SB"), self.lead.deep, self.submarine and fast)
        weather = () if self.submarine else tuple(state.weather.items())
        key = (state.rules.map, state.period, *mover, self.norwegian, weather)
        self._passages = state.pack.passages.get(key, dict)
        if fast and not left:
            self._check_speed()

    def _check_speed(self) -> None:
        if not self.submarine:
            if self.allowance == min(allowance_of(self.state, unit) for unit in self.force):
                hint = "It takes the high-speed option, and US, Soviet or German ships no smaller than destroyers."
                raise Illegal("these ships cannot raise their speed", "24.6", hint)
        elif self.lead.deep:
            raise Illegal("a submarine in deep mode cannot use full speed", "22.2")
        elif (terrain := self.state.terrain_of(self.start)).endswith("ice"):
            raise Illegal("a submarine in ice cannot use full speed", "5.3" if terrain == "pack-ice" else "16.2")

    def leaves_play(self, hex: str) -> bool:
        return all(exit_at(self.state, unit, hex) for unit in self.kinds)

    def obstacle(self, hex: str) -> tuple[str, str] | None:
        """Return the reason and the rule that keep the force out of a hex, or None."""
        return self._terrain_obstacle(hex) or (("this scenario closes it", "13.0") if self._is_closed(hex) else None)

    def _terrain_obstacle(self, hex: str) -> tuple[str, str] | None:
        state, terrain = self.state, self.state.terrain_of(hex)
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
            ("no-fiords" in special and state.is_fiord(hex))
            or ("no-bases" in special and hex in state.bases)
            or ("no-pack-ice" in special and state.terrain_of(hex) == "pack-ice")
        )
        return closed and not self.leaves_play(hex)

    def cost(self, hex: str) -> int:
        if self.submarine:
            return 1
        weather = self.state.weather_in(hex)
        if weather == "storm":
            return 4
        return (2 if weather == "squall" else 1) * (2 if self.state.terrain_of(hex) == "drift-ice" else 1)

    def _passage(self, here: str) -> tuple[bool, tuple[tuple[str, int], ...]]:
        state = self.state
        halts = state.is_fiord(here) or state.terrain_of(here) == "pack-ice"
        around = (there for there in state.board.grid.neighbours(here) if not state.is_land_between(here, there))
        found = halts, tuple((there, self.cost(there)) for there in around if not self._terrain_obstacle(there))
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
        if not self.submarine:
            fixed = (ship for ship in self._other_ships if ship.hex == hex and has_settled(state, ship))
            if is_overstacked(state, [*self.force, *fixed]):
                raise Illegal(f"{hex} would hold more than 12 combat ships that cannot move on", "6.0")

    def _has_room(self, hex: str) -> bool:
        others = (ship for ship in self._other_ships if ship.hex == hex)
        return self.submarine or not is_overstacked(self.state, [*self.force, *others])

    def _safe_steps(self, here: str) -> Sequence[tuple[str, int]]:
        return () if here in self._mines else self.steps(here)

    def wasted_in(self, hex: str) -> list[Unit]:
        """Return the units that would leave play in a hex for nothing. Escorts may leave with ships that score."""
        state = self.state
        leaving = [(unit, award) for unit in self.force if state.rules.exits and (award := exit_at(state, unit, hex))]
        idle = [unit for unit, award in leaving if not exit_points(state, award, unit)]
        if len(idle) == len(leaving):
            return idle
        paying = [award for award in state.rules.exits if award.points or award.halves]
        return [unit for unit in idle if any(award_applies(state, award, unit) for award in paying)]

    def reachable(self, *, through_mines: bool = True) -> Reach:
        """Return the hexes within the allowance. A ship can always move one hex, whatever it costs (16.2, 17.0)."""
        found = reach(self.start, self.steps if through_mines else self._safe_steps, self.allowance)
        for hex, cost in () if self.resumed else self.steps(self.start):
            if hex not in found.cost:
                found.cost[hex], found.came_from[hex] = cost, self.start
        return found

    def _ends(self, *, through_mines: bool) -> dict[str, list[str]]:
        found = self.reachable(through_mines=through_mines)
        return {hex: found.path(hex) for hex in found.cost if hex != self.start and is_allowed(self.check_end, hex)}

    def destinations(self, *, wasting: bool = False) -> dict[str, list[str]]:
        """Return the path to each hex with room, clear of mines and, unless `wasting`, of exits that score nothing."""
        paths = self._ends(through_mines=False)
        return {
            hex: path for hex, path in paths.items() if self._has_room(hex) and (wasting or not self.wasted_in(hex))
        }

    def courses(self) -> dict[str, tuple[int, str]]:
        """Return each hex in which the move could end, with its distance and a word for any loss that it risks."""
        safe = self._ends(through_mines=False)
        paths = self._ends(through_mines=True) | safe if self._mines else safe
        return {
            hex: (len(path), "lost" if self.wasted_in(hex) else "" if hex in safe else "mines")
            for hex, path in paths.items()
        }

    def path_through(self, waypoints: Sequence[str], anyway: bool = False) -> list[str]:
        """Return the cheapest legal path by way of these hexes, clear of mines if there is one."""
        try:
            path = self._path(waypoints, self._safe_steps)
        except Illegal:
            path = self._path(waypoints, self.steps)
        if mined := [hex for hex in path[:-1] if hex in self.state.mines]:
            require_insisting(anyway, f"this move runs through the mines in {mined[0]}", "23.2")
        if wasted := ", ".join(names_of(self.wasted_in(path[-1]))):
            require_insisting(anyway, f"{wasted} would leave play in {path[-1]}, and score nothing", "13.0")
        return path

    def _path(self, waypoints: Sequence[str], steps: Callable[[str], Sequence[tuple[str, int]]]) -> list[str]:
        path: list[str] = []
        for here, there in pairwise([self.start, *waypoints]):
            if obstacle := self.obstacle(there):
                raise Illegal(f"{self.lead.name} cannot enter {there}: {obstacle[0]}", obstacle[1])
            if path and here != there and self.must_stop(here):
                raise Illegal(f"a move ends on entering {here}", "5.3" if self.submarine else "5.2")
            found = reach(here, steps, 4 * self.allowance, goal=there)
            if there not in found.cost:
                raise self._too_far(waypoints[-1], f"cannot get from {here} to {there} in one move")
            path += found.path(there)
        if not path:
            raise Illegal(f"{self.lead.name} is already in {self.start}")
        if (len(path) > 1 or self.resumed) and (cost := sum(map(self.cost, path))) > self.allowance:
            raise self._too_far(path[-1], f"has {self.allowance} movement points, and this move costs {cost}")
        self.check_end(path[-1])
        return path

    def _too_far(self, goal: str, reason: str) -> Illegal:
        hint = "" if self.resumed else f'Write "toward {goal}" to go as far as it can.'
        return Illegal(f"{self.lead.name} {reason}", "5.1", hint)

    def path_toward(self, goal: str, anyway: bool = False) -> list[str]:
        """Return the path that ends nearest a goal. Unless the player insists, it risks no unit on the way."""
        away, paths = sea_distances(self.state, self.lead, (goal,)), self.destinations()
        if anyway:
            paths = self._ends(through_mines=True) | paths
        elif self.wasted_in(goal) and goal in self._ends(through_mines=False):
            return self.path_through([goal])
        best = min(paths, key=lambda hex: (away.get(hex, FAR), self.state.distance(hex, goal), hex), default=None)
        if best is None or away.get(best, FAR) >= away.get(self.start, FAR):
            raise Illegal(f"{self.lead.name} can get no nearer to {goal}", "5.1")
        return paths[best]


def sea_distances(state: State, unit: Unit, goals: tuple[str, ...]) -> dict[str, int]:
    """Return each hex's distance from the nearest goal for such a unit, in fair weather. A forced stop counts 3."""
    key = (state.rules.map, state.period, under_ice := unit.type in ("SN", "SB"))
    grid = state.board.grid
    steps = state.pack.sea_steps.get(key, lambda: {hex: list(_sea_steps(state, hex, under_ice)) for hex in grid})
    return state.pack.sea_distances.get((*key, goals), lambda: reach(goals, steps.__getitem__).cost)


def _sea_steps(state: State, here: str, under_ice: bool) -> Iterator[tuple[str, int]]:
    """Yield the steps out of a hex. Land leads to the water beside it, so that a ship can head for an inland hex."""
    for there in state.board.grid.neighbours(here):
        terrain = state.terrain_of(there)
        afloat_there = terrain != "land" and (under_ice or terrain != "pack-ice")
        if afloat_there and "shore" not in state.board.between(here, there):
            yield there, 3 if terrain == "pack-ice" or state.is_fiord(there) else 1


class Resuming(UnitDecision):
    """Asks how a move goes on after a roll for SOSUS or mines, while movement is left (19.2, 23.2)."""

    news: str
    harmed: bool
    ahead: list[str]
    left: int
    fast: bool

    accepts, standing = (Divert, Proceed, Hold), CoursePolicy

    def _move(self, view: State) -> SeaMove:
        return SeaMove(view, view.surviving(self.units), fast=self.fast, left=self.left)

    def prompt(self, view: State) -> str:
        course = f"go on to {self.ahead[-1]}" if self.ahead else "stay here"
        where = f"{', '.join(self.units)} in {view.units[self.units[0]].hex}: {self.news}"
        return f"{where}, with {self.left} movement left. Hold to {course}, divert, or abort to stop."

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return answer != [Hold()]

    def choices(self, view: State) -> Iterable[Option]:
        for hex, (length, loss) in self._move(view).courses().items():
            yield Option(Divert(hex, anyway=bool(loss)), hex, loss or str(length))
        if is_allowed(self.verify, view, Proceed("abort")):
            yield Option(Proceed("abort"))

    def verify(self, view: State, order: Divert | Proceed) -> Order:
        move = self._move(view)
        if isinstance(order, Proceed):
            move.check_end(move.start)
            return order.checked("abort")
        *via, to = move.path_through([*order.via, order.to], order.anyway)
        return Divert(to, via, order.anyway)

    def decide(self, view: State, policy: CoursePolicy) -> Order:
        if self.harmed and policy.toward and is_allowed(self._move(view).path_toward, policy.toward):
            *via, to = self._move(view).path_toward(policy.toward)
            return Divert(to, via)
        stopping = self.harmed and policy.how == "stop" and is_allowed(self.verify, view, Proceed("abort"))
        return Proceed("abort") if stopping else Hold()


def _short_of_unseen(move: SeaMove, planned: Sequence[str]) -> list[str]:
    """Cut a path back until it does not end on an enemy that its owner could not see."""
    path = list(planned)
    while path and not is_allowed(move.check_end, path[-1]):
        path.pop()
    return path


def _enter(state: State, force: Sequence[Unit], hex: str) -> Flow[bool]:
    """Put a force in the next hex, and return whether SOSUS listened for it there."""
    left = force[0].hex
    if state.weather_in(hex) == "storm":
        yield from remove_markers(state, force)
    for unit in force:
        unit.hex = hex
    return (yield from detect_on_entering(state, force, left))


def sail(state: State, force: Sequence[Unit], planned: Sequence[str], *, fast: bool) -> Flow[None]:
    """Move a force hex by hex. After each roll for SOSUS or mines its owner may change the rest of the move."""
    side, name, start = force[0].side, force_name(state, force), force[0].hex
    move = SeaMove(state, force, fast=fast)
    path, left = _short_of_unseen(move, planned), move.allowance
    if fast:
        yield from _raise_speed(state, force, move.allowance)
    track, seen, struck = [start], [start] if state.is_seen(force[0]) else [], list[str]()
    while path:
        hex, planned, hits = path.pop(0), planned[1:], len(struck)
        mined = track[-1] in state.mines
        yield from leave_minefield(state, force, struck)
        if not (force := state.surviving(names_of(force))):
            break
        listened = yield from _enter(state, force, hex)
        for unit in force:
            unit.steamed |= len(track) > 1 and "fuel-by-movement" in state.options
        track.append(hex)
        seen += [hex] if state.is_seen(force[0]) else []
        left -= move.cost(hex)
        if (mined or listened) and left > 0 and not move.must_stop(hex):
            hit, heard = len(struck) > hits, listened and force[0].detected == "strategic"
            news = ["hit by mines" if hit else "clear of the mines"] * mined
            news += ["detected by SOSUS" if heard else "missed by SOSUS"] * listened
            question = Resuming(side, names_of(force), " and ".join(news), hit or heard, list(planned), left, fast)
            if not isinstance(answer := (yield from question.ask()), Hold):
                wanted = [*answer.via, answer.to] if isinstance(answer, Divert) else []
                # A force that is passing through an unseen enemy cannot stop there, and keeps its course.
                if clear := _short_of_unseen(SeaMove(state, force, fast=fast, left=left), [hex, *wanted]):
                    planned, path = wanted, clear[1:]
    if len(track) > 1:
        yield from tell(ALL if seen == track else side, Moved(side, name, track))
    if seen != track and len(seen) > 1:
        yield from tell(other(side), Moved(side, name, seen))
    if force and planned:
        yield from _run_into(state, force, planned[-1])
    yield from take_exits(state, force, ending=True)


def _raise_speed(state: State, force: Sequence[Unit], allowance: int) -> Flow[None]:
    """Pay for extra speed: a submarine is detected (5.3), and a ship that needs the extra hex spends fuel (24.6)."""
    for unit in force:
        if unit.arm == "submarine":
            yield from mark_detected(state, unit, "strategic", "full speed")
        elif allowance_of(state, unit) < allowance:
            spend(state, unit, "fuel")


def _run_into(state: State, force: Sequence[Unit], hex: str) -> Flow[None]:
    """Report a move that stopped short of an unseen enemy under `double-blind`, and detect both forces."""
    yield from announce(f"{force_name(state, force)} stopped short of {hex}, which the enemy holds.", force[0].side)
    for unit in (*state.units_in(hex, other(force[0].side)), *force):
        yield from mark_detected(state, unit, "local", "a close encounter")
