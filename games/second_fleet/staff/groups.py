"""Divides the ships in each hex into the parties that sail together, and forms those into groups (6.2)."""

from collections.abc import Iterator, Sequence

from games.kit.sides import Side
from games.kit.units import names_of, stacks_by_hex
from games.second_fleet.rules.activation import MARKERS, Disband, Form, combat_ships
from games.second_fleet.rules.invasion import can_land
from games.second_fleet.rules.victory import loss_points
from games.second_fleet.staff import errands
from games.second_fleet.state import COMBAT_SHIPS, SHIPS_PER_HEX, SUPPLY_SHIPS, State, Unit

_FLEET_SPEED = 3
_DEAR = {False: 2, True: 8}
"""The points that make a crippled ship worth guarding, in a scenario and in the campaign."""
_WORTH_WAITING = 0.8
"""Ships wait for slower ones while that keeps this share of the points that they would score apart."""


def parties(view: State, ships: Sequence[Unit]) -> list[list[Unit]]:
    """Divide the ships of one hex: convoys with their escorts, warships, and those that would hold the others up."""
    if len(ships) == 1:
        return [list(ships)]
    norwegians = [ship for ship in ships if ship.nation == "NO"]
    if 0 < len(norwegians) < len(ships):
        return [*parties(view, [ship for ship in ships if ship.nation != "NO"]), norwegians]
    charges = [ship for ship in ships if _has_errand(view, ship)]
    others = [ship for ship in ships if ship not in charges]
    escorts = [ship for ship in others if ship.type in COMBAT_SHIPS | SUPPLY_SHIPS]
    idle = [ship for ship in others if ship not in escorts]
    if not charges and any(ship.type in ("AA", "CR") for ship in idle) and combat_ships(escorts) < 2:
        return [list(ships)]
    found = _convoys(view, charges, escorts) if charges else _squadrons(view, escorts)
    return [part for party in (*found, idle) if party for part in _within_limit(party)]


def _has_errand(view: State, ship: Unit) -> bool:
    return bool(errands.best_award(view, [ship])) or (view.campaign and can_land(view, ship))


def _points(view: State, ships: Sequence[Unit]) -> int:
    award = errands.best_award(view, ships)
    return award.points if award else 0


def _convoys(view: State, charges: list[Unit], escorts: list[Unit]) -> list[list[Unit]]:
    """Split ships with errands by where they go and how fast, and share the escorts among them."""
    by_place: dict[tuple[str, ...], list[Unit]] = {}
    for ship in charges:
        awards = errands.awards_for(view, ship)
        by_place.setdefault(awards[0].hexes if awards else (), []).append(ship)
    convoys = [part for ships in by_place.values() for part in _by_speed(view, ships)]
    convoys.sort(key=lambda ships: -_points(view, ships))
    landing = [ships for ships in convoys if _is_landing(view, ships)]
    convoys = [ships for ships in convoys if ships not in landing]
    landing = [[ship] for ships in landing for ship in ships] if view.campaign else landing
    left, paces = list[Unit](), [errands.speed(view, ships) for ships in convoys]
    needs = [1 + _points(view, ships) for ships in convoys]
    for escort in sorted(escorts, key=lambda ship: -view.face(ship).area - view.face(ship).asw):
        able = [index for index, pace in enumerate(paces) if errands.speed(view, [escort]) >= pace]
        # Each convoy's escorts go by its points, and a convoy with one escort takes the second that makes a group.
        guards = [combat_ships(ships) for ships in convoys]
        index = max(able, key=lambda each: (guards[each] == 1, needs[each] / (2 + guards[each])), default=None)
        (left if index is None else convoys[index]).append(escort)
    return [*convoys, *landing, *_squadrons(view, left)]


def _by_speed(view: State, ships: list[Unit]) -> list[list[Unit]]:
    pace = errands.speed(view, ships)
    slow = [ship for ship in ships if errands.speed(view, [ship]) == pace]
    fast = [ship for ship in ships if ship not in slow]
    if not fast:
        return [ships]
    award, together = errands.best_award(view, fast), errands.best_award(view, ships)
    if award and together and together.points >= _WORTH_WAITING * (award.points + _points(view, slow)):
        delay = errands.turns_to(view, ships[0], together.hexes, pace)
        delay -= errands.turns_to(view, ships[0], award.hexes, errands.speed(view, fast))
        if delay <= 1 or _points(view, slow) >= award.points:
            return [ships]
    return [*_by_speed(view, fast), slow]


def _is_landing(view: State, ships: Sequence[Unit]) -> bool:
    """Tell whether the ships can now end their move in an enemy base, where no escort may follow (5.5)."""
    award, lead = errands.best_award(view, ships), ships[0]
    if not award or award.hexes[0] not in view.bases or view.pack.bases[award.hexes[0]].side == lead.side:
        return False
    return errands.turns_to(view, lead, award.hexes, errands.speed(view, ships)) <= 1


def _squadrons(view: State, ships: list[Unit]) -> list[list[Unit]]:
    """Keep warships together, but for cheap ones that are slow. At the end, make as many Task Forces as will score."""
    if not ships:
        return []
    side = ships[0].side
    scoring = (award.zones for award in view.rules.ending if "TF" in award.types and award.side == side)
    if errands.turns_left(view) == 1 and any(view.zone_of(ships[0].hex) in zones for zones in scoring):
        count = max(1, combat_ships(ships) // errands.TASK_FORCE)
        return [ships[start::count] for start in range(count)]
    slow = [ship for ship in ships if errands.speed(view, [ship]) < _FLEET_SPEED]
    dear = max((abs(loss_points(view, ship)) for ship in slow), default=0) >= _DEAR[view.campaign]
    if dear and (errands.best_award(view, ships) or not errands.best_award(view, ships, pace=_FLEET_SPEED)):
        return [ships]
    return [[ship for ship in ships if ship not in slow], slow]


def _within_limit(party: list[Unit]) -> list[list[Unit]]:
    extra = [ship for ship in party if ship.type in COMBAT_SHIPS][SHIPS_PER_HEX:]
    return [[ship for ship in party if ship not in extra], *_within_limit(extra)] if extra else [party]


def grouping_orders(view: State, side: Side) -> Iterator[Form | Disband]:
    """Yield the orders that make a group of each party that can be one, and break up any other group."""
    afloat = view.afloat(side, "surface")
    free = [number for number in MARKERS if all(ship.group != number for ship in afloat)]
    for ships in stacks_by_hex(afloat).values():
        markers = {ship.group for ship in ships if ship.group}
        forms = []
        able = [ship for ship in ships if not ship.replenishing]
        for party in (each for each in (parties(view, able) if able else ()) if combat_ships(each) >= 2):
            number = next((ship.group for ship in party if ship.group in markers), 0) or (free.pop(0) if free else 0)
            markers.discard(number)
            if number and set(names_of(party)) != {ship.name for ship in ships if ship.group == number}:
                forms.append(
                    Form(f"{'TF' if combat_ships(party) >= errands.TASK_FORCE else 'TG'}{number}", names_of(party))
                )
        broken = (number for number in sorted(markers) if combat_ships(view.members(side, number)) >= 2)
        yield from (Disband(view.group_name(side, number)) for number in broken)
        yield from forms
