"""Works out where each force would score, from the scenario's victory conditions, and how soon it could be there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.second_fleet.rules.invasion import objectives
from games.second_fleet.rules.logistics import exhausted, is_out_of_fuel
from games.second_fleet.rules.sailing import FAR, sea_distances
from games.second_fleet.rules.victory import award_applies, exit_at, exit_points, in_own_port, loss_points
from games.second_fleet.state import NATO, SOVIET, SUPPLY_SHIPS, State, Unit

Hexes = tuple[str, ...]

TASK_FORCE = 4
"""So many combat ships make a Task Force (6.2)."""
_SURVIVAL, _TIMID_SURVIVAL, _NO_TIME_TO_SPARE = 0.97, 0.75, 0.85
"""What is left of an errand's points after each turn at sea, and if one hit would make the force late."""
_TO_SHELTER = "Head for the shelter of a port"


class Errand(NamedTuple):
    hexes: Hexes
    points: int
    purpose: str
    pressing: bool = True
    """Is false for warships that need only be there at the end, and may fight on the way."""


def turns_left(view: State) -> int:
    """Count the turns that are left, including this one."""
    return view.rules.turns - view.turn + 1


def has_moved(view: State, unit: Unit) -> bool:
    """Tell whether a unit's chance to act in this turn is over."""
    is_acting = (view.side, view.arm) == (unit.side, unit.arm)
    if is_acting and view.active and unit.name in view.active.units:
        return view.active.moved
    return unit.name in view.activated if is_acting else unit.arm in view.commands[unit.side].used


def moves_left(view: State, unit: Unit) -> int:
    return turns_left(view) - has_moved(view, unit)


def speed(view: State, force: Sequence[Unit]) -> int:
    return min(1 if unit.deep or is_out_of_fuel(view, unit) else view.face(unit).movement for unit in force)


def top_speed(view: State, force: Sequence[Unit]) -> int:
    return speed(view, force) + (force[0].arm == "submarine" and not force[0].deep)


def turns_to(view: State, unit: Unit, hexes: Hexes, pace: int) -> int:
    return -(-sea_distances(view, unit, hexes).get(unit.hex, FAR) // pace)


def sea_hexes(view: State, zones: Sequence[str]) -> Hexes:
    hexes = (hex for hex in view.board.grid if view.zone_of(hex) in zones and view.terrain_of(hex) == "sea")
    return view.pack.sea_hexes.get((view.rules.map, view.period, *zones), lambda: tuple(hexes))


def awards_for(view: State, unit: Unit) -> Sequence[Errand]:
    """Return each place where a unit would score by arriving, or by being there at the end."""
    if view.campaign:
        return list(_unloadings(view, unit)) if unit.type == "CR" else ()
    key = ("awards", view.scenario, unit.name, unit.type, view.face(unit).special)
    awards: Sequence[Errand] = view.pack.estimates.get(key, lambda: list(_printed_awards(view, unit)))
    return awards


def _printed_awards(view: State, unit: Unit) -> Iterator[Errand]:
    for award in view.rules.exits:
        if award_applies(view, award, unit) and (points := abs(exit_points(view, award, unit))):
            hexes = tuple(award.hexes or (hex for hex, kind in view.board.terrain.items() if kind == award.terrain))
            place = view.board.label(hexes[0]) if award.hexes else f"the {award.terrain.replace('-', ' ')}"
            yield Errand(hexes, points, f"Make for {place}")
    for award in (each for each in view.rules.ending if award_applies(view, each, unit)):
        if award.zones:
            yield _station(view, award.zones, abs(award.points), pressing=unit.type == "SB")
        else:
            ports = tuple(hex for hex in view.bases if in_own_port(view, hex, award))
            yield Errand(ports, abs(award.points), "Run for a home port")


def _station(view: State, zones: Sequence[str], points: int, *, pressing: bool = False) -> Errand:
    purpose = f"Take station in the {view.pack.zones[zones[0]].title} zone"
    return Errand(sea_hexes(view, zones), points, purpose, pressing)


def _unloadings(view: State, ship: Unit) -> Iterator[Errand]:
    for hex in view.bases:
        if unloading := exit_at(view, ship, hex):
            yield Errand((hex,), abs(unloading.points), f"Take cargo to {view.board.label(hex)}")


def best_award(view: State, force: Sequence[Unit], *, nearest: bool = False, pace: int = 0) -> Errand | None:
    """Return the place that pays the force best, of those that it can reach in time, with all that it pays."""
    places: dict[Hexes, Errand] = {}
    for errand in (*(each for unit in force for each in awards_for(view, unit)), *_task_force_awards(view, force)):
        known = places.get(errand.hexes)
        places[errand.hexes] = errand._replace(points=errand.points + known.points) if known else errand
    if not places:
        return None
    best, most, left = None, 0.0, moves_left(view, force[0])
    for errand in places.values():
        turns = turns_to(view, force[0], errand.hexes, pace or top_speed(view, force))
        value = errand.points * (_TIMID_SURVIVAL if nearest or view.campaign else _SURVIVAL) ** turns
        value *= _NO_TIME_TO_SPARE if turns == left > 1 else 1
        if turns <= left and value > most:
            best, most = errand, value
    return best


def _task_force_awards(view: State, force: Sequence[Unit]) -> Iterator[Errand]:
    lead = force[0]
    is_task_force = len(force) >= TASK_FORCE and lead.group in view.commands[lead.side].task_forces
    for award in view.rules.ending if is_task_force else ():
        if "TF" in award.types and award.side == lead.side:
            yield _station(view, award.zones, abs(award.points))


def errand_of(view: State, force: Sequence[Unit], *, nearest: bool = False) -> Errand | None:
    """Return where a force should go whatever the enemy does, or None if it is free to fight."""
    if errand := best_award(view, force, nearest=nearest):
        return errand
    if view.campaign:
        return _campaign_errand(view, force)
    if not any(unit.type in ("AA", "CR") for unit in force):
        return None
    havens = tuple(view.open_bases(force[0].side, "port"))
    at_stake = sum(abs(loss_points(view, unit)) for unit in force)
    return Errand(havens, 1 + at_stake // 2, _TO_SHELTER) if havens else None


def _campaign_errand(view: State, force: Sequence[Unit]) -> Errand | None:
    """Return a campaign's errand. Its points are a rough measure of how much it matters."""
    side, lead = force[0].side, force[0]
    ports = tuple(hex for hex in view.open_bases(side, "port") if view.pack.bases[hex].country != "NO")
    if any(unit.type == "AA" and not unit.landed for unit in force) and (landing := _landing(view, force)):
        return landing
    spent = sum(bool({"fuel", "torp"} & set(exhausted(view, unit))) for unit in force)
    if ports and lead.nation != "NO" and spent:
        return Errand(ports, 4 * spent, "Return to port for fuel and weapons")
    if ports and all(unit.type in SUPPLY_SHIPS | {"AA", "CR"} for unit in force):
        return Errand(ports, 2, _TO_SHELTER)
    if side == SOVIET:
        coastal = lead.arm == "surface" or lead.type == "SS"
        zones = ["svalbard"] if lead.type == "SB" else ["norwegian"] if coastal else ["atlantic", "british"]
        return _station(view, zones, 3, pressing=lead.type == "SB")
    return None


def _landing(view: State, force: Sequence[Unit]) -> Errand | None:
    """Return the hexes off the best base for a landing. NATO retakes or garrisons those that it can approach."""
    side = force[0].side
    wanted = [hex for hex in objectives(view, SOVIET) if not view.bases[hex].overrun]
    wanted = [hex for hex in wanted if view.bases[hex].captured == (side == NATO)] or (wanted if side == NATO else [])
    if side == NATO:
        warships = [ship for ship in view.afloat(SOVIET, "surface") if view.face(ship).ssm]
        wanted = [hex for hex in wanted if _firepower(view, warships, hex) <= _firepower(view, force, force[0].hex)]
    if not wanted:
        return None
    base = min(wanted, key=lambda hex: view.distance(force[0].hex, hex) - 2 * view.pack.bases[hex].points)
    offshore = (hex for hex in view.board.grid.neighbours(base) if hex not in view.bases)
    beaches = tuple(hex for hex in offshore if view.terrain_of(hex) in ("sea", "coastal"))
    purpose = f"Bring marines to {view.board.label(base)}"
    return Errand(beaches, 4 * view.pack.bases[base].points, purpose) if beaches else None


def _firepower(view: State, ships: Sequence[Unit], hex: str) -> int:
    """Add up the missiles of those ships that could reach a hex in a turn."""
    faces = ((view.face(ship), view.distance(ship.hex, hex)) for ship in ships)
    return sum(face.ssm + face.area for face, distance in faces if distance <= face.movement + face.ssm_range)


def course_of(view: State, force: Sequence[Unit], turns: int) -> list[str]:
    """Return where a force is now and after each of its next moves, if it sails straight on its errand."""
    course, errand = [force[0].hex], errand_of(view, force)
    if not errand:
        return course
    away, pace, here = sea_distances(view, force[0], errand.hexes), speed(view, force), course[0]
    for _ in range(turns):
        if not away.get(here):
            break
        for _ in range(pace):
            nearer = (hex for hex in view.board.grid.neighbours(here) if away.get(hex, FAR) < away[here])
            here = min(nearer, key=away.__getitem__, default=here)
        course.append(here)
    return course


def to_starboard(view: State, start: str, goal: str, hex: str) -> float:
    """Return about how many hexes a hex lies to the right of the direct course from a start to a goal."""
    (x, y), (goal_x, goal_y), (here_x, here_y) = map(view.board.grid.centre, (start, goal, hex))
    return ((goal_x - x) * (here_y - y) - (goal_y - y) * (here_x - x)) / max(1, view.distance(start, goal))


def guard_post(view: State, force: Sequence[Unit]) -> Hexes:
    """Return the hexes that the enemy must come to, for a force with no enemy to chase."""
    side = force[0].side
    wanted = [hex for award in view.rules.exits if award.side != side for hex in award.hexes]
    zones = [zone for award in view.rules.ending if award.side != side for zone in award.zones]
    return tuple(wanted) or sea_hexes(view, zones or ["norwegian"] * view.campaign) or (force[0].hex,)
