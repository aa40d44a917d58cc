"""Plans the flight of up to four air units, from take-off to landing (4.3, 5.4, 10.2, 24.7)."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from games.kit.errors import Illegal
from games.kit.sides import Side, other
from games.second_fleet.airfields import check_can_activate, check_deck
from games.second_fleet.cap import CAP_RANGE, patrols
from games.second_fleet.combat.declaring import area_dangers
from games.second_fleet.combat.weapons import KIND_RULES, Strike, weapon
from games.second_fleet.groups import airfields_for
from games.second_fleet.movement import straightest
from games.second_fleet.orders import Attack, Move
from games.second_fleet.state import State, Unit
from games.second_fleet.units import WARPLANES, aircraft, face, hex_of, is_seen, names, surviving
from games.second_fleet.weather import weather_in

UNITS_PER_FLIGHT, FOREIGN_STRIKES, EXTRA_RANGE, TANKER_SAFETY = 4, 2, 8, 10


class Flight(Struct):
    units: list[str]
    fighters: list[str]
    """Those in the interceptor's role."""
    start: str
    allowance: int
    extended: bool
    refuel: bool
    out: list[str] = []
    home: list[str] = []
    strike: Strike | None = None


def take_off(state: State, force: Sequence[Unit], order: Move | Attack) -> Flight:
    """The checks that do not depend on the route. The allowance is fixed now, so later damage strands nobody."""
    if len(force) > UNITS_PER_FLIGHT:
        raise Illegal("at most four air units can fly together", "4.3")
    if sum(unit.type == "EW" for unit in force) > 1:
        raise Illegal("a flight can have only one EW unit", "12.3")
    for unit in force:
        check_can_activate(state, unit)
    check_deck(state, [*force, *(state.units[name] for name in state.activated)], 2, "be activated")
    if order.extended or order.refuel:
        _check_extra_range(state, force, order)
    allowance = min(face(state, unit).movement for unit in force) + EXTRA_RANGE * (order.extended + order.refuel)
    guards = order.escort if isinstance(order, Attack) else names(force)
    fighters = [unit.name for unit in force if unit.name in guards and unit.type in WARPLANES]
    return Flight(names(force), fighters, hex_of(state, force[0]), allowance, order.extended, order.refuel)


def _check_extra_range(state: State, force: Sequence[Unit], order: Move | Attack) -> None:
    if "air-range" not in state.options:
        raise Illegal("this match is not played with the air-range option", "24.7")
    if any(unit.type not in ("INT", "ATK", "EW") for unit in force):
        raise Illegal("only INT, ATK and EW units can stretch their range", "24.7")
    if order.refuel and state.commands[force[0].side].refuelled:
        raise Illegal("you have used today's mid-air refuelling", "24.7")


def dangers_to(state: State, side: Side) -> dict[str, int]:
    """How much a side's aircraft would rather not enter each hex, from what it can see."""
    dangers = area_dangers(state, side)
    for hex, patrol in patrols(state, other(side)).items():
        for near in state.board.grid.within(hex, CAP_RANGE) if any(is_seen(state, unit) for unit in patrol) else ():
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
        full = hex in airfields_for(state, [Unit("", force[0].counter, force[0].side, force[0].nation, "RCN", "air")])
        raise Illegal(
            f"{hex} has room for only four INT and ATK units" if full else f"they cannot land in {hex}",
            "6.0" if full else "5.4",
        )
    return hex


def _check_length(flight: Flight, length: int) -> None:
    if length > flight.allowance:
        raise Illegal(f"the flight is {length} hexes long, and these aircraft can fly {flight.allowance}", "5.4")


def _check_tankers(state: State, side: Side, flight: Flight) -> None:
    threats = (unit for unit in aircraft(state, other(side)) if unit.type in WARPLANES and is_seen(state, unit))
    bases = {hex_of(state, unit) for unit in threats if unit.duty in ("", "cap", "cap-over")} if flight.refuel else ()
    if any(state.distance(hex, base) <= TANKER_SAFETY for hex in [*flight.out, *flight.home][:10] for base in bases):
        raise Illegal(
            "the first ten hexes pass within ten of enemy INT or ATK units, so there is no refuelling", "24.7"
        )


def plan_transfer(state: State, force: Sequence[Unit], order: Move) -> Flight:
    flight = take_off(state, force, order)
    if order.toward or order.fast or not (order.to or order.via):
        raise Illegal("aircraft fly to a base", "5.4", 'Write "move UNIT to HEX".')
    waypoints = [flight.start, *order.via, _landing(state, force, flight, order.to or order.via[-1])]
    if not _length(state, waypoints):
        raise Illegal(f"{force[0].name} is already in {flight.start}")
    _check_length(flight, _length(state, waypoints))
    flight.out = _course(state, waypoints, dangers_to(state, force[0].side))
    _check_tankers(state, force[0].side, flight)
    return flight


def foreign_strikers(state: State, strike: Strike) -> int:
    """The allied INT and ATK units in an attack that flew from a Norwegian airfield (10.2)."""
    units = surviving(state, (shot.unit for shot in strike.shots)) if strike.kind != "asw" else []
    ashore = (unit for unit in units if unit.type in WARPLANES and unit.nation != "NO" and not unit.carrier)
    return sum(state.pack.bases[unit.hex].country == "NO" for unit in ashore)


def plan_raid(state: State, force: Sequence[Unit], order: Attack, strike: Strike, *, routed: bool = True) -> Flight:
    """Without `routed`, only whether it can be flown."""
    flight, side = take_off(state, force, order), strike.side
    if state.foreign_strikes + foreign_strikers(state, strike) > FOREIGN_STRIKES:
        raise Illegal("only two non-Norwegian INT or ATK units can strike from Norway in a turn", "10.2")
    outward, homeward = [flight.start, *order.via], [*order.back, _landing(state, force, flight, order.land)]
    reach = min(weapon(state, shot, strike.kind)[0] for shot in strike.shots)
    if order.launch and state.distance(order.launch, strike.hex) > reach:
        raise Illegal(f"{order.launch} is not within {reach} hexes of {strike.hex}", KIND_RULES[strike.kind])
    points = [order.launch] if order.launch else state.board.grid.within(strike.hex, reach)
    if not (points := [hex for hex in points if weather_in(state, hex) != "storm"]):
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
