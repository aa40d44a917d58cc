"""Chooses the staff's orders for ships and submarines: attack if it pays, move, and attack again."""

from collections.abc import Iterator, Sequence

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.sides import Side
from games.kit.units import names_of, stacks_by_hex
from games.second_fleet.rules.activation import (
    Form,
    combat_ships,
    force_of,
    free_marker,
    group_of,
    is_overstacked,
    names_in_order,
    ready_units,
)
from games.second_fleet.rules.combat.weapons import Kind, Shot
from games.second_fleet.rules.movement import Move
from games.second_fleet.rules.sailing import FAR, SeaMove, sea_distances
from games.second_fleet.rules.victory import exit_at, worth
from games.second_fleet.staff import goals
from games.second_fleet.staff.attacks import best_attack
from games.second_fleet.state import COMBAT_SHIPS, State, Unit


def next_sea_order(view: State, side: Side) -> Order | None:
    """Return the next order for the force under way, or else for the first ready force that has something to do."""
    if view.arm == "surface" and not view.activated and (grouping := next_grouping(view, side)):
        return grouping
    active = view.surviving(view.active.units) if view.active else []
    if view.active and active and (order := _order_for(view, active, may_move=not view.active.moved)):
        return order
    forces = _stacks(view, side) if view.arm == "surface" else ([boat] for boat in ready_units(view, side, "submarine"))
    return next((order for force in forces if (order := _order_for(view, force, may_move=True))), None)


def _stacks(view: State, side: Side) -> Iterator[list[Unit]]:
    """Yield the groups, and the ungrouped ships of each hex. Ungrouped cargo and assault ships go singly."""
    ready, taken = ready_units(view, side, "surface"), set[str]()
    for ship in (each for each in ready if each.name not in taken):
        loose = [each for each in ready if each.hex == ship.hex and not each.group and each.type not in ("CR", "AA")]
        stack = group_of(view, ship) if ship.group or ship not in loose else loose
        taken.update(names_of(stack))
        if is_allowed(force_of, view, names_of(stack)):
            yield stack


def _order_for(view: State, force: Sequence[Unit], *, may_move: bool) -> Order | None:
    """Return a force's attack, or else its move. A submarine moves first if it has only a weak missile attack."""
    move, attack = _best_move(view, force) if may_move else None, best_attack(view, force)
    if attack and move and force[0].arm == "submarine" and attack[1].kind == "ssm" and attack[0] < 300:
        return move
    return attack[1] if attack else move


def next_grouping(view: State, side: Side) -> Form | None:
    """Return an order that groups a hex's ships, leaving out those that should sail alone, or None."""
    for hex in dict.fromkeys(ship.hex for ship in view.afloat(side, "surface")):
        ships = [ship for ship in view.units_in(hex, side, "surface") if not ship.replenishing]
        wanted = [ship for ship in ships if not _goes_alone(view, ship, ships)]
        number = next((ship.group for ship in ships if ship.group), 0)
        marker = f"tf{number}" if number else free_marker(view, ships[0]) if ships else None
        present = set(names_of(view.members(side, number))) if number else set()
        if (
            marker
            and combat_ships(wanted) >= 2
            and not is_overstacked(view, wanted)
            and present != set(names_of(wanted))
        ):
            return Form(marker.upper(), names_of(wanted))
    return None


def _goes_alone(view: State, ship: Unit, company: Sequence[Unit]) -> bool:
    if ship.type in COMBAT_SHIPS:
        return ship.nation == "NO" and any(each.nation != "NO" for each in company)
    task = goals.destination_of(view, [ship])
    if not task or not any(True for _ in goals.deliveries(view, [ship])):
        return ship.damaged or not task or ship.landed
    hostile = any(hex in view.bases and view.pack.bases[hex].side != ship.side for hex in task.hexes)
    slowest = min(company, key=lambda each: view.face(each).movement)
    held_up = goals.turns_to(view, [ship, slowest], task.hexes) > goals.turns_left(view)
    return ship.damaged or held_up or (hostile and goals.turns_to(view, [ship], task.hexes) <= 1)


def _firepower(view: State, force: Sequence[Unit], kind: Kind, distance: int) -> int:
    weapons = (Shot(unit.name).weapon(view, kind) for unit in force)
    return sum(value for reach, value in weapons if distance <= reach)


def _attack_potential(view: State, force: Sequence[Unit], hex: str, enemies: Sequence[tuple[Unit, str]]) -> int:
    """Estimate what the force could do from a hex, now or once its target is detected."""
    best = 0
    for enemy, place in enemies if not view.is_fiord(hex) else ():
        distance = view.distance(hex, place)
        if distance > 5 or (distance == 1 and view.is_land_between(hex, place)):
            continue
        if enemy.arm == "submarine":
            power = _firepower(view, force, "asw", distance)
        else:
            torpedoes = 0 if place in view.bases else _firepower(view, force, "torpedo", distance)
            power = max(torpedoes, _firepower(view, force, "ssm", distance) * 2 // 3)
        best = max(best, min(power, 30) * worth(view, enemy) * (2 if enemy.detected else 1) // view.face(enemy).defense)
    return best


def _best_target_hex(view: State, force: Sequence[Unit], enemies: Sequence[tuple[Unit, str]]) -> str | None:
    """Return the hex of the enemy that is best worth chasing."""
    against = {
        "submarine": _firepower(view, force, "asw", 1) >= 6,
        "surface": _firepower(view, force, "ssm", 1) + _firepower(view, force, "torpedo", 1) >= 8,
    }
    pace, values = goals.speed(view, force), dict[str, int]()
    for enemy, hex in enemies:
        turns = view.distance(force[0].hex, hex) // pace
        if against[enemy.arm] and turns < goals.turns_left(view) and view.board.terrain[hex] != "pack-ice":
            values[hex] = values.get(hex, 0) + 100 * worth(view, enemy) // (2 + turns) ** 2
    return max(values, key=lambda hex: values[hex], default=None)


def _heading(view: State, force: Sequence[Unit], enemies: Sequence[tuple[Unit, str]]) -> tuple[tuple[str, ...], bool]:
    """Return the hexes to head for, and whether getting there is urgent."""
    task, quarry = goals.destination_of(view, force), _best_target_hex(view, force, enemies)
    if task and (task.urgent or not quarry or (view.campaign and view.distance(force[0].hex, quarry) > 6)):
        return task.hexes, task.urgent
    ships = view.afloat(force[0].side, "surface")
    charges = [ship for ship in ships if ship.type in ("CR", "AA") and ship not in force]
    near = [ship for ship in charges if view.distance(ship.hex, force[0].hex) <= 2 * goals.speed(view, force)]
    if force[0].arm == "surface" and near and not (quarry and view.distance(force[0].hex, quarry) <= 5):
        return (max(near, key=lambda ship: worth(view, ship)).hex,), False
    return (quarry,) if quarry else goals.patrol_area(view, force), False


def _threats(view: State, force: Sequence[Unit], enemies: Sequence[tuple[Unit, str]]) -> list[tuple[str, int]]:
    """Return the enemy stacks that outgun these ships, each with how far it can strike next turn."""
    armed = (pair for pair in enemies if force[0].arm == pair[0].arm == "surface" and view.face(pair[0]).ssm)
    bearable, found = max(20, 3 * _firepower(view, force, "ssm", 1) // 2), []
    for hex, stack in stacks_by_hex(armed, lambda pair: pair[1]).items():
        if _firepower(view, ships := [ship for ship, _ in stack], "ssm", 1) > bearable:
            found.append((hex, max(view.face(ship).ssm_range for ship in ships) + goals.speed(view, ships)))
    return found


def _best_move(view: State, force: Sequence[Unit]) -> Move | None:
    enemies = goals.known_enemies(view, force)
    hexes, urgent = _heading(view, force, enemies)
    away, start = sea_distances(view, force[0], hexes), force[0].hex
    late = urgent and goals.turns_to(view, force, hexes) >= goals.turns_left(view) and bool(away.get(start))
    heard = force[0].detected == "strategic" and view.time_of_day != "Night"
    fast = force[0].arm == "submarine" and (late or heard) and is_allowed(SeaMove, view, force, fast=True)
    move = SeaMove(view, force, fast=fast)
    paths = {start: [], **move.destinations(wasting=True)}
    near = [(enemy, hex) for enemy, hex in enemies if view.distance(start, hex) <= 10]
    near.sort(key=lambda pair: worth(view, pair[0]))
    near = list({(hex, enemy.arm): (enemy, hex) for enemy, hex in near}.values())
    pace, threats = goals.speed(view, force), _threats(view, force, enemies)

    def merit(hex: str) -> tuple[int, int, int]:
        wasted = hex not in hexes and any(exit_at(view, unit, hex) for unit in force)
        distance = away.get(hex, FAR) + FAR * wasted
        prospect = 0 if wasted else _attack_potential(view, force, hex, near)
        if urgent:
            spare = -(-distance // pace) < goals.turns_left(view) - 1 and all(
                unit.type in COMBAT_SHIPS for unit in force
            )
            nearer = distance < away.get(start, FAR)
            return (0, prospect, -distance) if spare and nearer else (-distance - 1, prospect, 0)
        exposure = 0 if view.is_fiord(hex) else sum(max(0, 1 + reach - view.distance(hex, at)) for at, reach in threats)
        return prospect - 40 * exposure, -distance, -len(paths[hex])

    best = max(paths, key=merit)
    fast = fast and best not in SeaMove(view, force).destinations(wasting=True)
    return (
        None if best == start else Move(names_in_order(view, force), best, fast=fast, anyway=bool(move.wasted_in(best)))
    )
