"""Declares the move order, and moves ships and submarines (5.0) through ice (16.2) and weather (17.0)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.paths import Reach, reach
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.second_fleet.rules import activation
from games.second_fleet.rules.activation import ForceOrder, force_name, force_of, is_overstacked
from games.second_fleet.rules.airfields import airfields_for
from games.second_fleet.rules.detection import detect_on_entering, mark_detected, remove_markers
from games.second_fleet.rules.events import Moved, announce
from games.second_fleet.rules.flights import Flight, Sortie, plan_transfer, take_off
from games.second_fleet.rules.logistics import is_out_of_fuel, spend
from games.second_fleet.rules.mines import leave_minefield
from games.second_fleet.rules.victory import CARGOES_PER_BASE, exit_at, take_exits
from games.second_fleet.state import State, Unit, half_up

FAR = 999
_CLOSURES = frozenset({"no-fiords", "no-bases", "no-pack-ice"})


class Move(ForceOrder):
    units: list[UnitName]
    to: Hex | None = None
    toward: Hex | None = None
    via: list[Hex] = []
    fast: bool = False
    extended: bool = False
    refuel: bool = False

    syntax = "move {units} [to {to}] [toward|towards {toward}] [via {via}] [?fast at full speed] [extended] [refuel]"
    help = "Move a stack, a group or a submarine, or fly aircraft to a base. `toward` goes as far as the turn allows."
    example = "move TF1 toward 3311"
    wording = "sail|steam|fly|rebase|transfer|ferry|set course|cruise|sprint"

    def check(self, view: State, side: Side) -> "Move":
        force = force_of(view, self.units)
        if force[0].arm == "air":
            self.flight(view, force)
            return self
        *via, to = self._sea_path(view, force)
        return Move(self.units, to, via=via, fast=self.fast)

    def flight(self, state: State, force: Sequence[Unit]) -> Flight:
        flight = take_off(state, force, names_of(force), self.extended, self.refuel)
        if self.toward or self.fast or not (self.to or self.via):
            raise Illegal("aircraft fly to a base", "5.4", 'Write "move UNIT to HEX".')
        return plan_transfer(state, flight, self.via, self.to or self.via[-1])

    def _sea_path(self, state: State, force: Sequence[Unit]) -> list[str]:
        if state.active and activation.is_under_way(state, force):
            if state.active.moved:
                raise Illegal(f"{force[0].name} has made its move", "4.4")
            if not force[0].group and len(activation.named_units(state, state.side, self.units)) < len(force):
                raise Illegal(f"{', '.join(names_of(force))} were activated together, and must move together", "4.4")
        if self.extended or self.refuel:
            raise Illegal("only aircraft fly at extended range or refuel in the air", "24.7")
        if bool(self.toward) == bool(self.to or self.via):
            raise Illegal("say where to go", hint='Write either "to HEX", "via HEX..." or "toward HEX".')
        move = SeaMove(state, force, fast=self.fast)
        return move.path_toward(self.toward) if self.toward else move.path_through(self._waypoints())

    def _waypoints(self) -> list[str]:
        return [*self.via, self.to] if self.to else self.via

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        force = force_of(state, self.units)
        flight = self.flight(state, force) if force[0].arm == "air" else None
        active = yield from activation.begin(state, force)
        active.moved = True
        yield from Sortie(state, flight).fly() if flight else sail(state, force, self._waypoints(), fast=self.fast)

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return [] if force_of(view, self.units)[0].arm == "air" else [f"Path: {' - '.join(self._waypoints())}"]

    @classmethod
    def options_for(cls, view: State, force: Sequence[Unit]) -> Iterable[Option]:
        units = activation.names_in_order(view, force)
        if force[0].arm == "air":
            start = view.hex_of(force[0])
            fields = [] if force[0].carrier else airfields_for(view, force)
            for hex in fields:
                if 0 < view.distance(start, hex) <= min(view.face(unit).movement for unit in force):
                    yield Option(Move(units, hex), hex, str(view.distance(start, hex)))
        elif not (view.active and activation.is_under_way(view, force) and view.active.moved):
            paths = SeaMove(view, force).destinations()
            yield from (Option(Move(units, hex), hex, str(len(path))) for hex, path in paths.items())
            if is_allowed(SeaMove, view, force, fast=True):
                further = (hex for hex in SeaMove(view, force, fast=True).destinations() if hex not in paths)
                yield from (Option(Move(units, hex, fast=True), hex, "fast") for hex in further)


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
    """Finds and checks the paths that one force can sail from its hex."""

    def __init__(self, state: State, force: Sequence[Unit], *, fast: bool = False) -> None:
        self.state, self.force, self.fast = state, force, fast
        self.lead, self.start = force[0], force[0].hex
        self.submarine = self.lead.arm == "submarine"
        self.norwegian = any(unit.nation == "NO" for unit in force)
        self.kinds = list({(unit.type, unit.name if state.rules.exits else ""): unit for unit in force}.values())
        self.allowance = min(
            allowance_of(state, unit) + (fast and (self.submarine or may_run_fast(state, unit))) for unit in force
        )
        self._enemy = {unit.hex for unit in state.afloat(other(self.lead.side))}
        self._other_ships = [
            ship for ship in state.afloat(self.lead.side, "surface") if all(ship is not each for each in force)
        ]
        self._closures = not _CLOSURES.isdisjoint(state.rules.special)
        # All that `_terrain_obstacle` and `cost` depend on, besides the hex.
        mover = (self.submarine, self.lead.type in ("SN", "SB"), self.lead.deep, self.submarine and fast)
        weather = () if self.submarine else tuple(state.weather.items())
        key = (state.rules.map, state.period, *mover, self.norwegian, weather)
        self._passages = state.pack.passages.get(key, dict)
        if fast:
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
        if not self.submarine and is_overstacked(state, [*self.force, *(s for s in self._other_ships if s.hex == hex)]):
            raise Illegal(f"{hex} would hold more than 12 combat ships", "6.0", "Move some of the others out first.")

    def reachable(self) -> Reach:
        """Return the hexes within the allowance. A ship can always move one hex, whatever it costs (16.2, 17.0)."""
        found = reach(self.start, self.steps, self.allowance)
        for hex, cost in self.steps(self.start):
            if hex not in found.cost:
                found.cost[hex], found.came_from[hex] = cost, self.start
        return found

    def destinations(self) -> dict[str, list[str]]:
        """Return each hex in which the move could end, with the path to it."""
        found = self.reachable()
        return {hex: found.path(hex) for hex in found.cost if hex != self.start and is_allowed(self.check_end, hex)}

    def path_through(self, waypoints: Sequence[str]) -> list[str]:
        """Return the cheapest legal path by way of these hexes."""
        path: list[str] = []
        for here, there in pairwise([self.start, *waypoints]):
            if obstacle := self.obstacle(there):
                raise Illegal(f"{self.lead.name} cannot enter {there}: {obstacle[0]}", obstacle[1])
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


def sail(state: State, force: Sequence[Unit], planned: Sequence[str], *, fast: bool) -> Flow[None]:
    side, name, start = force[0].side, force_name(state, force), force[0].hex
    move, path = SeaMove(state, force, fast=fast), list(planned)
    while path and not is_allowed(move.check_end, path[-1]):
        path.pop()
    if fast:
        yield from _raise_speed(state, force, move.allowance)
    track, seen, struck = [start], [start] if state.is_seen(force[0]) else [], list[str]()
    for hex in path:
        yield from leave_minefield(state, force, struck)
        if not (force := state.surviving(names_of(force))):
            break
        if state.weather_in(hex) == "storm":
            yield from remove_markers(state, force)
        for unit in force:
            unit.hex = hex
            unit.steamed |= len(track) > 1 and "fuel-by-movement" in state.options
        yield from detect_on_entering(state, force, track[-1])
        track.append(hex)
        seen += [hex] if state.is_seen(force[0]) else []
    if len(track) > 1:
        yield from tell(ALL if seen == track else side, Moved(side, name, track))
    if seen != track and len(seen) > 1:
        yield from tell(other(side), Moved(side, name, seen))
    if force and len(path) < len(planned):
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
