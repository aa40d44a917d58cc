"""The staff's orders for ships and submarines: strike if it pays, steer, and strike again."""

from collections.abc import Iterator, Sequence

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.sides import Side
from games.second_fleet.activation import comrades, ready_units
from games.second_fleet.combat.weapons import Shot, weapon
from games.second_fleet.groups import combat_ships, members
from games.second_fleet.movement import FAR, Voyage, is_land_between, sea_distances
from games.second_fleet.offers import called, free_marker
from games.second_fleet.orders import Form, Kind, Move
from games.second_fleet.staff.appraisal import best_attack
from games.second_fleet.staff.goals import deliveries, errand, known_enemies, patrol_area, speed, turns_left, turns_to
from games.second_fleet.state import State, Unit
from games.second_fleet.units import COMBAT_SHIPS, afloat, face, names, surviving, units_in
from games.second_fleet.victory import exit_at, worth
from games.second_fleet.weather import is_fiord


def next_submarine_order(view: State, side: Side) -> Order | None:
    return _next_order(view, ([boat] for boat in ready_units(view, side, "submarine")))


def next_surface_order(view: State, side: Side) -> Order | None:
    if not view.activated and (order := next_grouping(view, side)):
        return order
    return _next_order(view, _stacks(view, side))


def _stacks(view: State, side: Side) -> Iterator[list[Unit]]:
    """Groups, and the loose ships of each hex; loose ships with cargo to deliver go each by itself."""
    ready, taken = ready_units(view, side, "surface"), set[str]()
    for ship in (each for each in ready if each.name not in taken):
        loose = [each for each in ready if each.hex == ship.hex and not each.group and each.type not in ("CR", "AA")]
        stack = comrades(view, ship) if ship.group or ship not in loose else loose
        taken.update(names(stack))
        if all(each in ready for each in stack):
            yield stack


def _next_order(view: State, forces: Iterator[list[Unit]]) -> Order | None:
    if view.active and (force := surviving(view, view.active.units)):
        order = _order_for(view, force, may_move=not view.active.moved)
        if order:
            return order
    return next((order for force in forces if (order := _order_for(view, force, may_move=True))), None)


def _order_for(view: State, force: Sequence[Unit], *, may_move: bool) -> Order | None:
    """A submarine that can close to torpedo range does so before it fires its one shot."""
    move, attack = _steer(view, force) if may_move else None, best_attack(view, force)
    if attack and move and force[0].arm == "submarine" and attack[1].kind == "ssm" and attack[0] < 300:
        return move
    return attack[1] if attack else move


def next_grouping(view: State, side: Side) -> Form | None:
    """All the ships of a hex sail as one group, except those that are about to make a landfall that escorts cannot."""
    for hex in dict.fromkeys(ship.hex for ship in afloat(view, side, "surface")):
        ships = [ship for ship in units_in(view, hex, side, "surface") if not ship.replenishing]
        wanted = [ship for ship in ships if not _goes_alone(view, ship, ships)]
        number = next((ship.group for ship in ships if ship.group), 0)
        marker = f"tf{number}" if number else free_marker(view, ships[0]) if ships else None
        present = set(names(members(view, side, number))) if number else set()
        if marker and combat_ships(wanted) >= 2 and present != set(names(wanted)):
            return Form(marker.upper(), names(wanted))
    return None


def _goes_alone(view: State, ship: Unit, company: Sequence[Unit]) -> bool:
    if ship.type in COMBAT_SHIPS:
        return ship.nation == "NO" and any(each.nation != "NO" for each in company)
    task = errand(view, [ship])
    if not task or not any(True for _ in deliveries(view, [ship])):
        return ship.damaged or not task or ship.landed
    hostile = any(hex in view.bases and view.pack.bases[hex].side != ship.side for hex in task.hexes)
    slowest = min(company, key=lambda each: face(view, each).movement)
    held_up = turns_to(view, [ship, slowest], task.hexes) > turns_left(view)
    return ship.damaged or held_up or (hostile and turns_to(view, [ship], task.hexes) <= 1)


def _firepower(view: State, force: Sequence[Unit], kind: Kind, distance: int) -> int:
    weapons = (weapon(view, Shot(unit.name), kind) for unit in force)
    return sum(value for reach, value in weapons if distance <= reach)


def _prospect(view: State, force: Sequence[Unit], hex: str, enemies: Sequence[tuple[Unit, str]]) -> int:
    """A rough measure of what the force could do from a hex, now or once its target is detected."""
    best = 0
    for enemy, place in enemies if not is_fiord(view, hex) else ():
        distance = view.distance(hex, place)
        if distance > 5 or (distance == 1 and is_land_between(view, hex, place)):
            continue
        if enemy.arm == "submarine":
            power = _firepower(view, force, "asw", distance)
        else:
            torpedoes = 0 if place in view.bases else _firepower(view, force, "torpedo", distance)
            power = max(torpedoes, _firepower(view, force, "ssm", distance) * 2 // 3)
        best = max(
            best, min(power, 30) * worth(view, enemy) * (2 if enemy.detected else 1) // face(view, enemy).defense
        )
    return best


def _quarry(view: State, force: Sequence[Unit], enemies: Sequence[tuple[Unit, str]]) -> str | None:
    """The hex of the enemy that is best worth chasing."""
    against = {
        "submarine": _firepower(view, force, "asw", 1) >= 6,
        "surface": _firepower(view, force, "ssm", 1) + _firepower(view, force, "torpedo", 1) >= 8,
    }
    pace, values = speed(view, force), dict[str, int]()
    for enemy, hex in enemies:
        turns = view.distance(force[0].hex, hex) // pace
        if against[enemy.arm] and turns < turns_left(view) and view.board.terrain[hex] != "pack-ice":
            values[hex] = values.get(hex, 0) + 100 * worth(view, enemy) // (2 + turns) ** 2
    return max(values, key=lambda hex: values[hex], default=None)


def _heading(view: State, force: Sequence[Unit], enemies: Sequence[tuple[Unit, str]]) -> tuple[tuple[str, ...], bool]:
    """The hexes to make for, and whether nothing else matters."""
    task, quarry = errand(view, force), _quarry(view, force, enemies)
    if task and (task.urgent or not quarry or (view.campaign and view.distance(force[0].hex, quarry) > 6)):
        return task.hexes, task.urgent
    charges = [
        ship for ship in afloat(view, force[0].side, "surface") if ship.type in ("CR", "AA") and ship not in force
    ]
    near = [ship for ship in charges if view.distance(ship.hex, force[0].hex) <= 2 * speed(view, force)]
    if force[0].arm == "surface" and near and not (quarry and view.distance(force[0].hex, quarry) <= 5):
        return (max(near, key=lambda ship: worth(view, ship)).hex,), False
    return (quarry,) if quarry else patrol_area(view, force), False


def _menace(view: State, force: Sequence[Unit], enemies: Sequence[tuple[Unit, str]]) -> list[tuple[str, int]]:
    """The enemy stacks that outgun these ships, each with how far it can strike next turn."""
    stacks: dict[str, list[Unit]] = {}
    for enemy, hex in enemies if force[0].arm == "surface" else ():
        stacks.setdefault(hex, []).extend([enemy] if enemy.arm == "surface" and face(view, enemy).ssm else [])
    own = _firepower(view, force, "ssm", 1)
    heavy = {hex: ships for hex, ships in stacks.items() if _firepower(view, ships, "ssm", 1) > max(20, 3 * own // 2)}
    return [
        (hex, max(face(view, ship).ssm_range for ship in ships) + speed(view, ships)) for hex, ships in heavy.items()
    ]


def _steer(view: State, force: Sequence[Unit]) -> Move | None:
    enemies = known_enemies(view, force)
    goals, urgent = _heading(view, force, enemies)
    away, start = sea_distances(view, force[0], goals), force[0].hex
    late = (
        urgent and force[0].arm == "submarine" and turns_to(view, force, goals) >= turns_left(view) and away.get(start)
    )
    fast = bool(
        late or (force[0].arm == "submarine" and force[0].detected == "strategic" and view.time_of_day != "Night")
    )
    fast = fast and is_allowed(Voyage, view, force, fast=True)
    paths = {start: [], **Voyage(view, force, fast=fast).destinations()}
    near = [(enemy, hex) for enemy, hex in enemies if view.distance(start, hex) <= 10]
    near = list(
        {(hex, enemy.arm): (enemy, hex) for enemy, hex in sorted(near, key=lambda pair: worth(view, pair[0]))}.values()
    )
    pace, menace = speed(view, force), _menace(view, force, enemies)

    def merit(hex: str) -> tuple[int, int, int]:
        wasted = hex not in goals and any(exit_at(view, unit, hex) for unit in force)
        distance, prospect = away.get(hex, FAR) + FAR * wasted, 0 if wasted else _prospect(view, force, hex, near)
        if urgent:
            spare = -(-distance // pace) < turns_left(view) - 1 and all(unit.type in COMBAT_SHIPS for unit in force)
            return (
                (0, prospect, -distance) if spare and distance < away.get(start, FAR) else (-distance - 1, prospect, 0)
            )
        exposure = 0 if is_fiord(view, hex) else sum(max(0, 1 + reach - view.distance(hex, at)) for at, reach in menace)
        return prospect - 40 * exposure, -distance, -len(paths[hex])

    best = max(paths, key=merit)
    fast = fast and best not in Voyage(view, force).destinations()
    return None if best == start else Move(called(view, force), best, fast=fast)
