"""Chooses where each force should head, from the scenario's victory conditions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.kit.sides import other
from games.second_fleet.rules.invasion import objectives
from games.second_fleet.rules.logistics import exhausted
from games.second_fleet.rules.sailing import FAR, sea_distances
from games.second_fleet.rules.victory import award_applies, exit_at, exit_points, in_own_port
from games.second_fleet.state import NATO, SOVIET, SUPPLY_SHIPS, State, Unit

Hexes = tuple[str, ...]


class Destination(NamedTuple):
    hexes: Hexes
    urgent: bool
    """Is true if the force has no time to turn aside for a fight."""


def turns_left(view: State) -> int:
    """Count the turns that are left, including this one."""
    return view.rules.turns - view.turn + 1


def speed(view: State, force: Sequence[Unit]) -> int:
    return min(1 if unit.deep else view.face(unit).movement for unit in force)


def turns_to(view: State, force: Sequence[Unit], hexes: Hexes) -> int:
    return -(-sea_distances(view, force[0], hexes).get(force[0].hex, FAR) // speed(view, force))


def _sea_hexes(view: State, zones: Sequence[str]) -> Hexes:
    hexes = (hex for hex in view.board.grid if view.zone_of(hex) in zones and view.terrain_of(hex) == "sea")
    return view.pack.sea_hexes.get((view.rules.map, view.period, *zones), lambda: tuple(hexes))


def deliveries(view: State, force: Sequence[Unit]) -> Iterator[tuple[int, Hexes]]:
    """Yield each place where the force would score by arriving, with the points."""
    for award in view.rules.exits:
        if points := sum(exit_points(view, award, unit) for unit in force if award_applies(view, award, unit)):
            yield (
                points,
                tuple(award.hexes or (hex for hex, kind in view.board.terrain.items() if kind == award.terrain)),
            )
    cargo = [unit for unit in force if unit.type == "CR"] if view.campaign else []
    for hex in view.bases if cargo else ():
        if unloading := exit_at(view, cargo[0], hex):
            yield 40 + abs(unloading.points) - 2 * turns_to(view, force, (hex,)), (hex,)


def _stations(view: State, force: Sequence[Unit]) -> Iterator[tuple[int, Hexes]]:
    """Yield each place where the force would score by being there at the end."""
    grouped = force[0].group in view.commands[force[0].side].task_forces
    for award in view.rules.ending:
        task_force = grouped and "TF" in award.types and award.side == force[0].side
        count = task_force + sum(award_applies(view, award, unit) for unit in force)
        ports = tuple(hex for hex in view.bases if in_own_port(view, hex, award))
        if count:
            yield count * abs(award.points), _sea_hexes(view, award.zones) if award.zones else ports


def _best_in_time(view: State, force: Sequence[Unit], places: list[tuple[int, Hexes]]) -> Hexes | None:
    rated = ((points, -turns_to(view, force, hexes), hexes) for points, hexes in places)
    timely = [place for place in rated if -place[1] <= turns_left(view)]
    return max(timely)[2] if timely else None


def destination_of(view: State, force: Sequence[Unit]) -> Destination | None:
    """Return where the force would score, or None. For warships it is urgent only when time is nearly up."""
    if hexes := _best_in_time(view, force, list(deliveries(view, force))):
        return Destination(hexes, urgent=True)
    if hexes := _best_in_time(view, force, list(_stations(view, force))):
        return Destination(hexes, force[0].type == "SB" or turns_to(view, force, hexes) + 1 >= turns_left(view))
    if view.campaign:
        return _campaign_destination(view, force)
    havens = tuple(view.open_bases(force[0].side, "port"))
    return Destination(havens, urgent=True) if havens and any(unit.type in ("AA", "CR") for unit in force) else None


def _campaign_destination(view: State, force: Sequence[Unit]) -> Destination | None:
    side, lead = force[0].side, force[0]
    ports = tuple(hex for hex in view.open_bases(side, "port") if view.pack.bases[hex].country != "NO")
    if any(unit.type == "AA" and not unit.landed for unit in force) and (beaches := _beaches(view, force)):
        return Destination(beaches, urgent=True)
    spent = any({"fuel", "torp"} & set(exhausted(view, unit)) for unit in force)
    if ports and lead.nation != "NO" and (spent or all(unit.type in SUPPLY_SHIPS | {"AA", "CR"} for unit in force)):
        return Destination(ports, urgent=True)
    if side == SOVIET:
        coastal = lead.arm == "surface" or lead.type == "SS"
        zones = ["svalbard"] if lead.type == "SB" else ["norwegian"] if coastal else ["british", "atlantic"]
        return Destination(_sea_hexes(view, zones), urgent=lead.type == "SB")
    return None


def _beaches(view: State, force: Sequence[Unit]) -> Hexes:
    """Return the hexes off the nearest base that is worth a landing."""
    side = force[0].side
    wanted = [hex for hex in objectives(view, SOVIET) if not view.bases[hex].overrun]
    wanted = [hex for hex in wanted if view.bases[hex].captured == (side == NATO)] or (wanted if side == NATO else [])
    if not wanted:
        return ()
    base = min(wanted, key=lambda hex: view.distance(force[0].hex, hex) - 2 * view.pack.bases[hex].points)
    offshore = (hex for hex in view.board.grid.neighbours(base) if hex not in view.bases)
    return tuple(hex for hex in offshore if view.terrain_of(hex) in ("sea", "coastal"))


def known_enemies(view: State, force: Sequence[Unit]) -> list[tuple[Unit, str]]:
    """Return each enemy whose hex is known, or was in the last three turns, with that hex."""
    enemy = other(force[0].side)
    found = [(unit, unit.hex) for unit in view.afloat(enemy)]
    recent = ((view.units[name], seen.hex) for name, seen in view.contacts.items() if view.turn - seen.turn < 4)
    return found + [(unit, hex) for unit, hex in recent if unit.side == enemy and unit.status == "play"]


def patrol_area(view: State, force: Sequence[Unit]) -> Hexes:
    """Return the hexes that the enemy must come to, for a force with no enemy in sight."""
    enemy = other(force[0].side)
    wanted = [hex for award in view.rules.exits if award.side == enemy for hex in award.hexes]
    zones = [zone for award in view.rules.ending if award.side == enemy for zone in award.zones]
    return tuple(wanted) or _sea_hexes(view, zones or ["norwegian"]) or (force[0].hex,)
