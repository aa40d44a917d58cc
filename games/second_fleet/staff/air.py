"""Plans the staff's air raids, weighing the harm that each would do against the patrols and the flak in its way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.kit.errors import Illegal
from games.kit.sides import Side, other
from games.kit.staff import Purpose, StaffLines
from games.kit.units import names_of, stacks_by_hex
from games.second_fleet.rules.activation import ready_units
from games.second_fleet.rules.airfields import airfields_for, anti_air_of
from games.second_fleet.rules.cap import CAP_RANGE, cap_strength, patrols
from games.second_fleet.rules.combat.air import column_for
from games.second_fleet.rules.combat.attack import Attack
from games.second_fleet.rules.combat.declaring import possible_targets
from games.second_fleet.rules.combat.odds import expected_flak
from games.second_fleet.rules.combat.weapons import Kind, shot_for
from games.second_fleet.rules.flights import EXTRA_RANGE, UNITS_PER_FLIGHT, Flight
from games.second_fleet.rules.movement import Move
from games.second_fleet.schema import Facility
from games.second_fleet.staff.attacks import Rated, base_stakes, least_harm, rate, reinforced
from games.second_fleet.staff.doctrines import Doctrine
from games.second_fleet.staff.errands import turns_left
from games.second_fleet.staff.estimates import Stack, stake_in
from games.second_fleet.state import WARPLANES, State, Unit

_MOST_PLANNED = 6
"""So many of a base's raids are planned in full, those that promise most."""
_LEAST_CHANCE, _LEAST_AT_RISK, _LEAST_FOR_MAULED = 0.1, 0.25, 0.5
"""The least chance of harm for which a raid flies: safely, at a risk, and at a risk from a base that has had losses."""
_RISKY = 0.3
"""A raid that expects to lose this many steps is at risk."""
_STEP_OF_STRENGTH = 0.2
"""The share of a raid's harm that goes with each step lost on the way in."""


class Package(NamedTuple):
    strikers: list[Unit]
    escort: list[Unit]


class Passage(NamedTuple):
    """Holds what is expected of the patrols on a raid's way."""

    through: float
    strength: float
    """The share of its harm that the raid keeps, if it gets through."""
    steps: float
    harm: float
    """What the escort does to the patrols."""


def strike_value(view: State, unit: Unit) -> int:
    values = view.face(unit)
    return max(values.special, 0 if "single-shot" in unit.spent else values.ssm)


def is_striker(view: State, unit: Unit) -> bool:
    """Tell whether a unit is a bomber, or a fighter that bombs better than it fights."""
    values = view.face(unit)
    return unit.type == "ATK" or (unit.type == "INT" and values.special >= 7 * values.anti_air)


def next_flight(view: State, side: Side, doctrine: Doctrine) -> StaffLines:
    """Return the best raid of the first base that has one, or else a move to a better airfield, or nothing."""
    ready = ready_units(view, side, "air")
    enemy = other(side)
    stacks = {(hex, False): Stack(view, ships) for hex, ships in stacks_by_hex(view.afloat(enemy, "surface")).items()}
    stacks |= {(boat.hex, True): Stack(view, [boat]) for boat in view.afloat(enemy, "submarine") if boat.detected}
    for here in stacks_by_hex(ready, view.hex_of).values():
        raids = sorted(_raids(view, here, stacks), key=lambda raid: -raid[0])
        planned = (_planned(view, order, doctrine) for _, order in _varied(raids))
        if best := max(filter(None, planned), key=lambda each: each.harm, default=None):
            return [Purpose(best.purpose(view)), reinforced(view, best)]
    move = next(filter(None, (_rebase(view, unit) for unit in ready)), None)
    return [Purpose("Bring bombers within range"), move] if move else []


def _varied(raids: list[tuple[float, Attack]]) -> list[tuple[float, Attack]]:
    """Keep the most promising raids, but only two of a kind on one target, lest a well guarded one crowd out all."""
    kept: list[tuple[float, Attack]] = []
    for raid in raids:
        alike = sum((each.place, each.kind) == (raid[1].place, raid[1].kind) for _, each in kept)
        kept += [raid] * (alike < 2)
        if len(kept) == _MOST_PLANNED:
            break
    return kept


def _packages(view: State, units: Sequence[Unit]) -> Iterator[Package]:
    """Yield the flights that a base could send: with and without escorts, and then fewer for the sake of range."""
    armed = [unit for unit in units if strike_value(view, unit)]
    armed.sort(key=lambda unit: (not is_striker(view, unit), -strike_value(view, unit)))
    count = sum(is_striker(view, unit) for unit in armed) or len(armed)
    jammer = [unit for unit in units if unit.type == "EW"][:1]
    fighters = sorted((unit for unit in units if unit.type == "INT"), key=lambda unit: -view.face(unit).anti_air)
    furthest = sorted(armed[:count], key=lambda unit: -view.face(unit).movement)
    for strikers in (armed[: min(count, 3)], armed[: min(count, 2)], furthest[:1], furthest[:2]) if armed else ():
        free = [unit for unit in fighters if unit not in strikers]
        free_far = [unit for unit in free if view.face(unit).movement == max(view.face(each).movement for each in free)]
        for escort in ([*jammer, *free], [*jammer, *free_far], jammer, []):
            yield Package(strikers, escort[: UNITS_PER_FLIGHT - len(strikers)])
    if hunters := [unit for unit in units if unit.type == "RCN" and view.face(unit).asw]:
        yield Package(hunters[:UNITS_PER_FLIGHT], [])


def _raids(view: State, units: Sequence[Unit], stacks: dict[tuple[str, bool], Stack]) -> Iterator[tuple[float, Attack]]:
    """Yield each raid that is in range, with a rough guess at its harm."""
    start, guarded = view.hex_of(units[0]), patrols(view, other(units[0].side))
    stretch = EXTRA_RANGE // 2 if "air-range" in view.options else 0
    packages = {repr([names_of(part) for part in package]): package for package in _packages(view, units)}
    for strikers, escort in packages.values():
        flight = min(view.face(unit).movement for unit in (*strikers, *escort)) // 2
        spare = min(view.face(unit).movement for unit in strikers) // 2 - flight
        for hex, kind, base, reach in possible_targets(view, strikers):
            if (short := view.distance(start, hex) - reach + spare) > stretch:
                continue
            points = sum(shot_for(view, unit, kind).weapon(view, kind)[1] for unit in strikers)
            harm = _rough_harm(view, stacks, hex, kind, base, points)
            # An escort is worth its place in the flight where a patrol is near, and the jammer always is.
            is_guarded = any(view.distance(hex, station) <= CAP_RANGE for station in guarded)
            harm *= 1 + sum(0.1 if unit.type == "EW" else 0.3 if is_guarded else -0.01 for unit in escort)
            order = Attack(hex, names_of(strikers), kind, base, escort=names_of(escort))
            if harm and short <= 0:
                yield harm, order
            elif harm:
                yield from [] if view.commands[units[0].side].refuelled else [(harm * 0.9, order.but(refuel=True))]
                yield harm / 2, order.but(extended=True)


def _rough_harm(
    view: State, stacks: dict[tuple[str, bool], Stack], hex: str, kind: Kind, base: Facility | None, points: int
) -> float:
    if base:
        shift = -view.pack.bases[hex].anti_air // 4 - 4 * (kind == "ssm")
        return base_stakes(view, hex, base)[0] * max(0, view.pack.result("attack", points, 8 + shift) - 4) / 4
    return stacks[hex, kind == "asw"].harm_from(kind, points, -2 * (kind == "ssm"))


def _planned(view: State, order: Attack, doctrine: Doctrine) -> Rated | None:
    """Route a raid, and return it with its harm less its losses. Return None if it is illegal or not worth flying."""
    try:
        strike, flight = order.plan(view)
    except Illegal:
        return None
    assert flight
    rated, passage = rate(view, order, strike, doctrine), _passage(view, flight)
    force = view.surviving(flight.units)
    flak = expected_flak(view, strike, rated.targets) / 100
    steps = passage.steps + passage.through * flak
    kept = passage.through * passage.strength * max(0, 1 - 2 * _STEP_OF_STRENGTH * flak / len(strike.shots))
    # Damage is all that the staff remembers of a raid that failed.
    is_mauled = any(unit.damaged for unit in ready_units(view, strike.side, "air") if view.hex_of(unit) == flight.start)
    least = _LEAST_CHANCE if steps < _RISKY else _LEAST_FOR_MAULED if is_mauled else _LEAST_AT_RISK
    if kept * rated.chance < least:
        return None
    loss = steps * sum(stake_in(view, unit).hit for unit in force) / len(force)
    wariness = (0.5 + doctrine.caution) * (1 if turns_left(view) > 1 else 0.6)
    harm = kept * rated.harm + passage.harm - wariness * loss
    return rated._replace(harm=harm) if harm >= least_harm(view, strike) else None


def _passage(view: State, flight: Flight) -> Passage:
    """Read the air combat table for each patrol that the flight would pass, where that patrol is strongest (8.2)."""
    force = view.surviving(flight.units)
    through, strength, steps, harm = 1.0, 1.0, 0.0, 0.0
    for station, patrol in patrols(view, other(force[0].side)).items():
        out, home = (
            [hex for hex in leg if 0 < view.distance(station, hex) <= CAP_RANGE] for leg in (flight.out, flight.home)
        )
        if not out and not home:
            continue
        hex = min(out or home, key=lambda each: view.distance(station, each))
        power = cap_strength(view, patrol, hex, jammed=any(unit.type == "EW" for unit in force))
        is_striking = (unit.type in WARPLANES and unit.name not in flight.fighters for unit in force)
        against = sum(
            1 if each else anti_air_of(view, unit, hex) for unit, each in zip(force, is_striking, strict=True)
        )
        column = column_for(view.pack.charts.cap_odds, power, against)
        cells = [row.results[column].split("/") for row in view.pack.air_combat.values()]
        steps += through * sum(int(ours[0]) for _, ours in cells) / 10
        if flight.fighters:
            harm += (
                through
                * min(stake_in(view, unit).hit for unit in patrol)
                * sum(int(theirs[0]) for theirs, _ in cells)
                / 10
            )
        if out:
            passing = [int(ours[0]) for _, ours in cells if not ours.endswith("r")]
            through *= len(passing) / 10
            strength *= 1 - _STEP_OF_STRENGTH * sum(passing) / max(1, len(passing))
    return Passage(through, strength, steps, harm)


def _rebase(view: State, unit: Unit) -> Move | None:
    """Return a move to the airfield nearest the enemy's ships, if that would bring them into a striker's range."""
    ships = view.afloat(other(unit.side), "surface")
    if unit.carrier or not is_striker(view, unit) or not ships or turns_left(view) == 1:
        return None

    def distance(hex: str) -> int:
        return min(view.distance(hex, ship.hex) for ship in ships)

    fields = (hex for hex in airfields_for(view, [unit]) if not view.damage_to(hex, "airfield"))
    best = min(fields, key=distance, default=unit.hex)
    order = Move([unit.name], best)
    useful = 2 * distance(unit.hex) > view.face(unit).movement >= 2 * distance(best)
    return order if useful and order.is_legal(view, unit.side) else None
