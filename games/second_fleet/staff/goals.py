"""Where each force should be heading, from the scenario's victory conditions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.kit.sides import other
from games.second_fleet.invasion import objectives
from games.second_fleet.movement import FAR, sea_distances
from games.second_fleet.rosters import exhausted
from games.second_fleet.rows import Award
from games.second_fleet.state import NATO, SOVIET, State, Unit
from games.second_fleet.units import SUPPLY_SHIPS, afloat, face, is_open
from games.second_fleet.victory import exit_at, exit_points, fits, in_own_port
from games.second_fleet.weather import terrain_of

Hexes = tuple[str, ...]


class Errand(NamedTuple):
    hexes: Hexes
    urgent: bool
    """Whether the force has no time to turn aside for a fight."""


def turns_left(view: State) -> int:
    """Counting this one."""
    return view.rules.turns - view.turn + 1


def speed(view: State, force: Sequence[Unit]) -> int:
    return min(1 if unit.deep else face(view, unit).movement for unit in force)


def turns_to(view: State, force: Sequence[Unit], hexes: Hexes) -> int:
    return -(-sea_distances(view, force[0], hexes).get(force[0].hex, FAR) // speed(view, force))


def _waters(view: State, zones: Sequence[str]) -> Hexes:
    key = ("zones", view.rules.map, view.period, *zones)
    if key not in view.pack.sea_lanes:
        hexes = (hex for hex in view.board.grid if view.zone_of(hex) in zones and terrain_of(view, hex) == "sea")
        view.pack.sea_lanes[key] = dict.fromkeys(hexes, 0)
    return tuple(view.pack.sea_lanes[key])


def _exit_hexes(view: State, award: Award) -> Hexes:
    return tuple(award.hexes or (hex for hex, terrain in view.board.terrain.items() if terrain == award.terrain))


def deliveries(view: State, force: Sequence[Unit]) -> Iterator[tuple[int, Hexes]]:
    """Each place where the force would score by arriving, with the points."""
    for award in view.rules.exits:
        if points := sum(exit_points(view, award, unit) for unit in force if fits(view, award, unit)):
            yield points, _exit_hexes(view, award)
    cargo = [unit for unit in force if unit.type == "CR"] if view.campaign else []
    for hex in view.bases if cargo else ():
        if unloading := exit_at(view, cargo[0], hex):
            yield 40 + abs(unloading.points) - 2 * turns_to(view, force, (hex,)), (hex,)


def _stations(view: State, force: Sequence[Unit]) -> Iterator[tuple[int, Hexes]]:
    """Each place where the force would score by being there at the end."""
    grouped = force[0].group in view.commands[force[0].side].task_forces
    for award in view.rules.ending:
        count = sum(fits(view, award, unit) for unit in force) + (
            grouped and "TF" in award.types and award.side == force[0].side
        )
        ports = tuple(hex for hex in view.bases if in_own_port(view, hex, award))
        if count:
            yield count * abs(award.points), _waters(view, award.zones) if award.zones else ports


def _best_in_time(view: State, force: Sequence[Unit], places: list[tuple[int, Hexes]]) -> Hexes | None:
    timely = [
        (points, -turns, hexes)
        for points, hexes in places
        if (turns := turns_to(view, force, hexes)) <= turns_left(view)
    ]
    return max(timely)[2] if timely else None


def errand(view: State, force: Sequence[Unit]) -> Errand | None:
    """Where the force scores, if anywhere. Warships leave their journey until it is nearly too late."""
    if hexes := _best_in_time(view, force, list(deliveries(view, force))):
        return Errand(hexes, urgent=True)
    if hexes := _best_in_time(view, force, list(_stations(view, force))):
        return Errand(hexes, force[0].type == "SB" or turns_to(view, force, hexes) + 1 >= turns_left(view))
    if view.campaign:
        return _campaign_errand(view, force)
    havens = tuple(hex for hex in view.bases if is_open(view, hex, force[0].side, "port"))
    return Errand(havens, urgent=True) if havens and any(unit.type in ("AA", "CR") for unit in force) else None


def _campaign_errand(view: State, force: Sequence[Unit]) -> Errand | None:
    side, lead = force[0].side, force[0]
    ports = tuple(
        hex for hex in view.bases if is_open(view, hex, side, "port") and view.pack.bases[hex].country != "NO"
    )
    if any(unit.type == "AA" and not unit.landed for unit in force) and (beaches := _beaches(view, force)):
        return Errand(beaches, urgent=True)
    spent = any({"fuel", "torp"} & set(exhausted(view, unit)) for unit in force)
    if ports and lead.nation != "NO" and (spent or all(unit.type in SUPPLY_SHIPS | {"AA", "CR"} for unit in force)):
        return Errand(ports, urgent=True)
    if side == SOVIET:
        zones = (
            ["svalbard"]
            if lead.type == "SB"
            else ["norwegian"]
            if lead.arm == "surface" or lead.type == "SS"
            else ["british", "atlantic"]
        )
        return Errand(_waters(view, zones), urgent=lead.type == "SB")
    return None


def _beaches(view: State, force: Sequence[Unit]) -> Hexes:
    """The hexes off the nearest base that is worth a landing."""
    side = force[0].side
    wanted = [hex for hex in objectives(view, SOVIET) if not view.bases[hex].overrun]
    wanted = [hex for hex in wanted if view.bases[hex].captured == (side == NATO)] or (wanted if side == NATO else [])
    if not wanted:
        return ()
    base = min(wanted, key=lambda hex: view.distance(force[0].hex, hex) - 2 * view.pack.bases[hex].points)
    return tuple(
        hex
        for hex in view.board.grid.neighbours(base)
        if terrain_of(view, hex) in ("sea", "coastal") and hex not in view.bases
    )


def known_enemies(view: State, force: Sequence[Unit]) -> list[tuple[Unit, str]]:
    """Each enemy whose place is known, or was not long ago."""
    enemy = other(force[0].side)
    found = [(unit, unit.hex) for unit in afloat(view, enemy)]
    recent = (
        (view.units[name], contact.hex) for name, contact in view.contacts.items() if view.turn - contact.turn < 4
    )
    return found + [(unit, hex) for unit, hex in recent if unit.side == enemy and unit.status == "play"]


def patrol_area(view: State, force: Sequence[Unit]) -> Hexes:
    """With no enemy in sight, the places that the enemy must come to."""
    enemy = other(force[0].side)
    wanted = [hex for award in view.rules.exits if award.side == enemy for hex in award.hexes]
    zones = [zone for award in view.rules.ending if award.side == enemy for zone in award.zones]
    return tuple(wanted) or _waters(view, zones or ["norwegian"]) or (force[0].hex,)
