"""Plans a flight, or the rest of one that is under way (4.3, 5.4, 10.2, 24.7)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.kit.errors import Illegal, require_insisting
from games.kit.paths import reach
from games.kit.sides import Side, other
from games.kit.units import names_of, stacks_by_hex
from games.second_fleet.rules.airfields import airfields_for, check_deck, would_strand
from games.second_fleet.rules.cap import CAP_RANGE, patrols
from games.second_fleet.rules.combat.weapons import Strike
from games.second_fleet.rules.logistics import boxes_left
from games.second_fleet.state import WARPLANES, State, Unit

UNITS_PER_FLIGHT, FOREIGN_STRIKES, EXTRA_RANGE, TANKER_SAFETY = 4, 2, 8, 10


class Flight(Struct):
    units: list[str]
    fighters: list[str]
    """Lists the units in the interceptor's role."""
    start: str
    allowance: int
    extended: list[str]
    """Lists the units at extended range."""
    refuel: bool
    landing: str
    """Is empty for a bombing raid that can reach no base afterwards (10.5)."""
    flown: list[str] = []
    out: list[str] = []
    """Lists the hexes still to be flown before the strike, and `home` those after it."""
    home: list[str] = []
    strike: Strike | None = None

    @property
    def here(self) -> str:
        return self.flown[-1] if self.flown else self.start

    @property
    def left(self) -> int:
        return self.allowance - len(self.flown)


class Route(NamedTuple):
    """Holds the hexes that an order gives for a raid."""

    via: list[str]
    launch: str | None
    back: list[str]
    land: str | None
    over: list[str]
    anyway: bool


def take_off(
    state: State, force: Sequence[Unit], escort: Sequence[str], extended: Sequence[str], refuel: bool
) -> Flight:
    """Check all but the route, and return the flight. Its allowance is fixed now, so later damage strands nobody."""
    if len(force) > UNITS_PER_FLIGHT:
        raise Illegal("at most four air units can fly together", "4.3")
    if sum(unit.type == "EW" for unit in force) > 1:
        raise Illegal("a flight can have only one EW unit", "12.3")
    check_deck(state, [*force, *(state.units[name] for name in state.activated)], 2, "be activated")
    if extended or refuel:
        if strangers := [name for name in extended if name not in names_of(force)]:
            raise Illegal(f"{strangers[0]} is not in this flight", "24.7")
        _check_extra_range(state, [unit for unit in force if refuel or unit.name in extended], refuel)
    allowance = min(state.face(unit).movement + EXTRA_RANGE * ((unit.name in extended) + refuel) for unit in force)
    fighters = [unit.name for unit in force if unit.name in escort and unit.type in WARPLANES]
    start = state.hex_of(force[0])
    return Flight(names_of(force), fighters, start, allowance, list(extended), refuel, start)


def _check_extra_range(state: State, force: Sequence[Unit], refuel: bool) -> None:
    if "air-range" not in state.options:
        raise Illegal("this match is not played with the air-range option", "24.7")
    if any(unit.type not in ("INT", "ATK", "EW") for unit in force):
        raise Illegal("only INT, ATK and EW units can stretch their range", "24.7")
    if refuel and state.commands[force[0].side].refuelled:
        raise Illegal("you have used today's mid-air refuelling", "24.7")


def area_dangers(state: State, side: Side) -> dict[str, int]:
    """Return the Area Anti-Air that a side knows to be in each hex."""
    stacks = stacks_by_hex(ship for ship in state.afloat(other(side), "surface") if state.is_seen(ship))
    return {
        hex: sum(state.face(ship).area for ship in ships if boxes_left(state, ship, "aaa") > 0)
        for hex, ships in stacks.items()
    }


def straightest(state: State, start: str, goal: str, dangers: dict[str, int], *, low: bool = False) -> list[str] | None:
    """Return the least dangerous of the shortest paths, or None. A `low` path keeps clear of land and fiords."""
    grid = state.board.grid

    def steps(here: str) -> Iterator[tuple[str, int]]:
        if not (low and here != start and state.is_fiord(here)):
            left = grid.distance(here, goal)
            for there in grid.neighbours(here):
                if grid.distance(there, goal) < left and not (low and state.is_land_between(here, there)):
                    yield there, 1 + dangers.get(there, 0)

    found = reach(start, steps, goal=goal)
    return found.path(goal) if goal in found.cost else None


def dangers_to(state: State, side: Side) -> dict[str, int]:
    """Rate each hex by the enemy anti-air and patrols that a side can see."""
    dangers = area_dangers(state, side)
    for hex, patrol in patrols(state, other(side)).items():
        for near in state.board.grid.within(hex, CAP_RANGE) if any(state.is_seen(unit) for unit in patrol) else ():
            dangers[near] = dangers.get(near, 0) + 5 * (1 + CAP_RANGE - state.distance(hex, near))
    return dangers


def _course(state: State, waypoints: Sequence[str], dangers: dict[str, int]) -> list[str]:
    return [hex for here, there in pairwise(waypoints) for hex in straightest(state, here, there, dangers) or ()]


def _length(state: State, waypoints: Sequence[str]) -> int:
    return sum(state.distance(here, there) for here, there in pairwise(waypoints))


def is_direct(state: State, waypoints: Sequence[str]) -> bool:
    return _length(state, waypoints) == state.distance(waypoints[0], waypoints[-1])


def _landing(state: State, force: Sequence[Unit], flight: Flight, wanted: str | None) -> str:
    hex, based_ashore = wanted or flight.landing or flight.start, [unit for unit in force if not unit.carrier]
    if hex != flight.start and len(based_ashore) < len(force):
        raise Illegal("a carrier's aircraft must return to it", "5.4")
    if hex != flight.start and hex not in airfields_for(state, force):
        if hex in airfields_for(state, [Unit("", force[0].counter, force[0].side, force[0].nation, "RCN", "air")]):
            raise Illegal(f"{hex} has room for only four INT and ATK units", "6.0")
        raise Illegal(f"they cannot land in {hex}", "5.4")
    return hex


def check_room_tonight(state: State, flight: Flight, anyway: bool) -> None:
    stranded = would_strand(state, state.surviving(flight.units), flight.landing) if flight.landing else []
    if away := ", ".join(names_of(stranded)):
        cost = f"landing in {flight.landing} leaves too little room in its zone for {away} to return tonight"
        require_insisting(anyway, cost, "7.5")


def _check_length(flight: Flight, length: int) -> None:
    if length > flight.left:
        raise Illegal(f"the flight is {length} hexes long, and these aircraft can fly {flight.left}", "5.4")


def bases_in_reach(state: State, flight: Flight, unit: Unit, hex: str, left: int) -> list[str]:
    """Return where one of a flight could land from a hex: the base that it left, and then the nearest."""
    bases = [flight.start] if unit.carrier else airfields_for(state, [unit])
    near = (base for base in state.nearest_first(hex, bases) if state.distance(hex, base) <= left)
    return sorted(near, key=lambda base: base != flight.start)


def _is_one_way(state: State, flight: Flight, strike: Strike, route: Route) -> bool:
    """Tell whether bombers can reach their target, and then none of them any base (10.5)."""
    left = flight.left - _length(state, [flight.here, *route.via, strike.hex])
    if strike.kind != "bombing" or route.land or route.back or not 0 <= left < state.distance(strike.hex, flight.start):
        return False
    return not any(bases_in_reach(state, flight, unit, strike.hex, left) for unit in state.surviving(flight.units))


def _check_tankers(state: State, side: Side, flight: Flight) -> None:
    threats = (unit for unit in state.aircraft(other(side)) if unit.type in WARPLANES and state.is_seen(unit))
    bases = {state.hex_of(unit) for unit in threats if unit.duty in ("", "cap", "cap-over")} if flight.refuel else ()
    first_ten = [*flight.flown, *flight.out, *flight.home][len(flight.flown) : 10]
    if any(state.distance(hex, base) <= TANKER_SAFETY for hex in first_ten for base in bases):
        raise Illegal(
            "the first ten hexes pass within ten of enemy INT or ATK units, so there is no refuelling", "24.7"
        )


def plan_transfer(state: State, flight: Flight, via: Sequence[str], to: str) -> Flight:
    """Return the flight with a course to a base, and no strike."""
    force = state.surviving(flight.units)
    waypoints = [flight.here, *via, _landing(state, force, flight, to)]
    if not flight.flown and not _length(state, waypoints):
        raise Illegal(f"{force[0].name} is already in {flight.start}")
    _check_length(flight, _length(state, waypoints))
    home = _course(state, waypoints, dangers_to(state, force[0].side))
    flight = replace(flight, out=[], strike=None, home=home, landing=to)
    _check_tankers(state, force[0].side, flight)
    return flight


def foreign_strikers(state: State, strike: Strike) -> int:
    """Count the allied INT and ATK units in an attack that flew from a Norwegian airfield (10.2)."""
    units = state.surviving(shot.unit for shot in strike.shots) if strike.kind != "asw" else []
    ashore = (unit for unit in units if unit.type in WARPLANES and unit.nation != "NO" and not unit.carrier)
    return sum(state.pack.bases[unit.hex].country == "NO" for unit in ashore)


def plan_raid(state: State, flight: Flight, strike: Strike, route: Route, *, routed: bool) -> Flight:
    """Choose where the raid attacks from and, if `routed`, its hexes out and home. Raise `Illegal` if it cannot fly."""
    force, side = state.surviving(flight.units), strike.side
    if state.foreign_strikes + foreign_strikers(state, strike) > FOREIGN_STRIKES:
        raise Illegal("only two non-Norwegian INT or ATK units can strike from Norway in a turn", "10.2")
    outward, homeward = [flight.here, *route.via], [*route.back, _landing(state, force, flight, route.land)]
    reach = min(shot.weapon(state, strike.kind)[0] for shot in strike.shots)
    if route.launch and state.distance(route.launch, strike.hex) > reach:
        raise Illegal(f"{route.launch} is not within {reach} hexes of {strike.hex}", strike.rule)
    points = [route.launch] if route.launch else state.board.grid.within(strike.hex, reach)
    if route.over and not (points := [hex for hex in points if is_direct(state, [hex, *route.over, strike.hex])]):
        raise Illegal("missiles take a most direct route", "10.4")
    if not (points := [hex for hex in points if state.weather_in(hex) != "storm"]):
        raise Illegal("no attack can be made from within a storm", "17.0")
    if _is_one_way(state, flight, strike, route):
        require_insisting(route.anyway, f"no base is in reach beyond {strike.hex}, so the flight would be lost", "5.4")
        homeward = []
    lengths = {hex: _length(state, [*outward, hex, *homeward]) for hex in points}
    _check_length(flight, min(lengths.values()))
    flight, strike.extending = replace(flight, strike=strike, landing=homeward[-1] if homeward else ""), flight.extended
    dangers = dangers_to(state, side) if routed or flight.refuel else {}
    within_reach = (hex for hex in points if lengths[hex] <= flight.left)
    strike.origin = min(within_reach, key=lambda hex: (dangers.get(hex, 0), lengths[hex], hex))
    if routed or flight.refuel:
        flight.out = _course(state, [*outward, strike.origin], dangers)
        flight.home = _course(state, [strike.origin, *homeward], dangers)
        missiles = _course(state, [strike.origin, *route.over, strike.hex], area_dangers(state, side))
        strike.overflown = [*flight.flown, *flight.out] if strike.kind == "bombing" else missiles
        _check_tankers(state, side, flight)
    return flight
