"""Plans a flight (4.3, 5.4, 10.2, 24.7), and flies it hex by hex through the enemy's patrols (8.2, 8.4)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.orders import Order, Policy
from games.kit.paths import reach
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of, stacks_by_hex
from games.second_fleet.rules.airfields import airfields_for, anti_air_of, check_deck
from games.second_fleet.rules.cap import CAP_RANGE, Intercepting, cap_strength, patrols
from games.second_fleet.rules.combat.air import fight, lose_steps
from games.second_fleet.rules.combat.resolving import resolve_strike
from games.second_fleet.rules.combat.weapons import Strike, air_missile_range
from games.second_fleet.rules.damage import destroy
from games.second_fleet.rules.decisions import YesOrNo, pick_hex
from games.second_fleet.rules.events import Moved, announce
from games.second_fleet.state import NATO, SOVIET, WARPLANES, State, Unit, half_up

UNITS_PER_FLIGHT, FOREIGN_STRIKES, EXTRA_RANGE, TANKER_SAFETY = 4, 2, 8, 10


class Flight(Struct):
    units: list[str]
    fighters: list[str]
    """Lists the units in the interceptor's role."""
    start: str
    allowance: int
    extended: bool
    refuel: bool
    out: list[str] = []
    home: list[str] = []
    strike: Strike | None = None


class Route(NamedTuple):
    """Holds the hexes that an order gives for a raid."""

    via: list[str]
    launch: str | None
    back: list[str]
    land: str | None


def take_off(state: State, force: Sequence[Unit], escort: Sequence[str], extended: bool, refuel: bool) -> Flight:
    """Check all but the route, and return the flight. Its allowance is fixed now, so later damage strands nobody."""
    if len(force) > UNITS_PER_FLIGHT:
        raise Illegal("at most four air units can fly together", "4.3")
    if sum(unit.type == "EW" for unit in force) > 1:
        raise Illegal("a flight can have only one EW unit", "12.3")
    check_deck(state, [*force, *(state.units[name] for name in state.activated)], 2, "be activated")
    if extended or refuel:
        _check_extra_range(state, force, refuel)
    allowance = min(state.face(unit).movement for unit in force) + EXTRA_RANGE * (extended + refuel)
    fighters = [unit.name for unit in force if unit.name in escort and unit.type in WARPLANES]
    return Flight(names_of(force), fighters, state.hex_of(force[0]), allowance, extended, refuel)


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
    return {hex: sum(state.face(ship).area for ship in ships) for hex, ships in stacks.items()}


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


def _landing(state: State, force: Sequence[Unit], flight: Flight, wanted: str | None) -> str:
    hex, based_ashore = wanted or flight.start, [unit for unit in force if not unit.carrier]
    if hex != flight.start and len(based_ashore) < len(force):
        raise Illegal("a carrier's aircraft must return to it", "5.4")
    if hex != flight.start and hex not in airfields_for(state, force):
        if hex in airfields_for(state, [Unit("", force[0].counter, force[0].side, force[0].nation, "RCN", "air")]):
            raise Illegal(f"{hex} has room for only four INT and ATK units", "6.0")
        raise Illegal(f"they cannot land in {hex}", "5.4")
    return hex


def _check_length(flight: Flight, length: int) -> None:
    if length > flight.allowance:
        raise Illegal(f"the flight is {length} hexes long, and these aircraft can fly {flight.allowance}", "5.4")


def _check_tankers(state: State, side: Side, flight: Flight) -> None:
    threats = (unit for unit in state.aircraft(other(side)) if unit.type in WARPLANES and state.is_seen(unit))
    bases = {state.hex_of(unit) for unit in threats if unit.duty in ("", "cap", "cap-over")} if flight.refuel else ()
    if any(state.distance(hex, base) <= TANKER_SAFETY for hex in [*flight.out, *flight.home][:10] for base in bases):
        raise Illegal(
            "the first ten hexes pass within ten of enemy INT or ATK units, so there is no refuelling", "24.7"
        )


def plan_transfer(state: State, flight: Flight, via: Sequence[str], to: str) -> Flight:
    force = state.surviving(flight.units)
    waypoints = [flight.start, *via, _landing(state, force, flight, to)]
    if not _length(state, waypoints):
        raise Illegal(f"{force[0].name} is already in {flight.start}")
    _check_length(flight, _length(state, waypoints))
    flight.out = _course(state, waypoints, dangers_to(state, force[0].side))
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
    outward, homeward = [flight.start, *route.via], [*route.back, _landing(state, force, flight, route.land)]
    reach = min(shot.weapon(state, strike.kind)[0] for shot in strike.shots)
    if route.launch and state.distance(route.launch, strike.hex) > reach:
        raise Illegal(f"{route.launch} is not within {reach} hexes of {strike.hex}", strike.rule)
    points = [route.launch] if route.launch else state.board.grid.within(strike.hex, reach)
    if not (points := [hex for hex in points if state.weather_in(hex) != "storm"]):
        raise Illegal("no attack can be made from within a storm", "17.0")
    lengths = {hex: _length(state, [*outward, hex, *homeward]) for hex in points}
    _check_length(flight, min(lengths.values()))
    flight.strike, dangers = strike, dangers_to(state, side) if routed or flight.refuel else {}
    within_reach = (hex for hex in points if lengths[hex] <= flight.allowance)
    strike.origin = min(within_reach, key=lambda hex: (dangers.get(hex, 0), lengths[hex], hex))
    if routed or flight.refuel:
        flight.out = _course(state, [*outward, strike.origin], dangers)
        flight.home = _course(state, [strike.origin, *homeward], dangers)
        missiles = _course(state, [strike.origin, strike.hex], area_dangers(state, side))
        strike.overflown = flight.out if strike.kind == "bombing" else missiles
        _check_tankers(state, side, flight)
    return flight


class AbortPolicy(Policy):
    when: Literal["never", "if-hit"] = "never"

    syntax, example = "abort {when}", "abort if-hit"
    help = "Whether a raid turns back after a patrol has attacked it."


class Aborting(YesOrNo):
    word, standing = "abort", AbortPolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} came through the patrol. Abort the raid, or hold your course?"

    def decide(self, view: State, policy: AbortPolicy) -> Order:
        return self.answer(policy.when == "if-hit" and any(view.units[name].damaged for name in self.units))


class Sortie:
    def __init__(self, state: State, flight: Flight) -> None:
        self.state, self.flight = state, flight
        self.side = state.units[flight.units[0]].side
        self.audience = state.audience_of(self.force)
        self.track, self.told = [flight.start], 0
        self.engaged: list[str] = []
        self.striking, self.struck, self.driven_off = flight.strike is not None, False, False

    @property
    def force(self) -> list[Unit]:
        return self.state.surviving(self.flight.units)

    def fly(self) -> Flow[None]:
        flight, strike = self.flight, self.flight.strike
        self.state.commands[self.side].refuelled |= flight.refuel
        if not (yield from self._follow(flight.out)):
            return
        if strike and self.striking:
            yield from self._report()
            self.state.foreign_strikes += foreign_strikers(self.state, strike)
            self.striking, self.struck = False, True
            self.state.politics.shots_fired |= self.side == SOVIET
            yield from resolve_strike(self.state, strike)
        if self.force and (yield from self._follow(flight.home)):
            yield from self._report()
            for unit in self.force:
                if not unit.carrier:
                    unit.hex = self.track[-1]

    def _follow(self, path: Sequence[str]) -> Flow[bool]:
        """Fly along a path. Return False if the flight is turned back or destroyed."""
        stations = patrols(self.state, other(self.side)) if self.state.may_fire(other(self.side)) else {}
        stations = {hex: patrol for hex, patrol in stations.items() if self.state.weather_in(hex) != "storm"}
        for hex in path:
            self.track.append(hex)
            for station, patrol in stations.items():
                in_reach = station not in self.engaged and 0 < self.state.distance(station, hex) <= CAP_RANGE
                if in_reach and not (yield from self._offer_interception(station, patrol)):
                    yield from self._turn_back()
                    return False
        return True

    def _report(self) -> Flow[None]:
        """Report the hexes flown since the last report, so that events read in order."""
        if len(leg := self.track[self.told :]) > 1:
            yield from tell(self.audience, Moved(self.side, ", ".join(self.flight.units), leg, flying=True))
        self.told = len(self.track) - 1

    def _anti_air(self, hex: str) -> int:
        """Return the flight's Anti-Air. A unit in the attack role has 1 (10.2); extended range halves all (24.7)."""
        strikers = {unit.name for unit in self.force if unit.type in WARPLANES} - set(self.flight.fighters)
        values = [1 if unit.name in strikers else anti_air_of(self.state, unit, hex) for unit in self.force]
        return sum(half_up(value) if self.flight.extended else value for value in values)

    def _is_last_chance(self, station: str, patrol: Sequence[Unit]) -> bool:
        """Tell whether a patrol should wait no longer, judging only by the raiders' counters and course so far."""
        state, hex = self.state, self.track[-1]
        leaving = state.distance(station, hex) > state.distance(station, self.track[-2]) or self.struck
        full = cap_strength(state, patrol, state.board.grid.neighbours(station)[0], jammed=False)
        if leaving or cap_strength(state, patrol, hex, jammed=False) >= full:
            return True
        reach, defender = max(air_missile_range(state, unit) for unit in self.force), other(self.side)
        targets = [unit.hex for unit in state.afloat(defender) if unit.detected]
        if state.rules.level != "introductory":
            bases = (state.pack.bases[each] for each in state.bases)
            targets += [base.hex for base in bases if base.side == defender and base.facilities]
        return any(state.distance(target, hex) <= reach for target in targets)

    def _offer_interception(self, station: str, patrol: Sequence[Unit]) -> Flow[bool]:
        """Let one patrol attack in the current hex. Return False if the flight goes no further."""
        state, hex, raiders = self.state, self.track[-1], self.force
        power = cap_strength(state, patrol, hex, jammed=any(unit.type == "EW" for unit in raiders))
        against, last = self._anti_air(hex), self._is_last_chance(station, patrol)
        question = Intercepting(other(self.side), names_of(patrol), names_of(raiders), hex, power, against, last)
        if not (yield from question.agrees()):
            # Hex by hex, this would trace an unseen carrier's aircraft to its deck.
            if self.audience == ALL:
                news = f"The patrol over {station} let the flight in {hex} come on."
                yield from announce(news, other(self.side))
            return True
        self.engaged.append(station)
        state.politics.shots_fired |= self.side == NATO
        yield from self._report()
        odds = (state.pack.charts.cap_odds, power, against)
        escorted = any(unit.name in self.flight.fighters for unit in raiders)
        own_result, result = yield from fight(state, f"CAP in {hex}", patrol, raiders, odds)
        if escorted:
            yield from lose_steps(state, patrol, own_result.steps)
            for unit in patrol if own_result.returns else ():
                unit.duty = "cap-over"
        yield from lose_steps(state, raiders, result.steps)
        self.driven_off = result.returns
        if result.returns or not self.force:
            return False
        strike = self.flight.strike
        if strike and self.striking and not state.surviving(shot.unit for shot in strike.shots):
            return False
        return not (self.striking and (yield from Aborting(self.side, names_of(self.force)).agrees()))

    def _turn_back(self) -> Flow[None]:
        """Send the flight back. Past half its allowance it must reach a base with what is left, or be lost (8.4)."""
        state, flight, here = self.state, self.flight, self.track[-1]
        flown = len(self.track) - 1
        if self.force:
            yield from announce(f"{', '.join(names_of(self.force))} turned back from {here}.")
        if 2 * flown <= flight.allowance:
            if self.force and not self.driven_off:
                # Only an "r" takes a flight straight home. One that gives up must fly back past any other patrol.
                self.striking = False
                if (yield from self._follow(self.track[-2::-1])):
                    yield from self._report()
            return
        left = flight.allowance - flown
        for unit in self.force:
            bases = [flight.start] if unit.carrier else airfields_for(state, [unit])
            bases = [hex for hex in state.nearest_first(here, bases) if state.distance(here, hex) <= left]
            bases.sort(key=lambda hex: hex != flight.start)
            if not bases:
                yield from destroy(state, unit, "lost, with no base in reach")
            elif not unit.carrier:
                unit.hex = yield from pick_hex(self.side, f"{unit.name} must land.", bases)
                yield from announce(f"{unit.name} landed at {state.board.label(unit.hex)}.")
