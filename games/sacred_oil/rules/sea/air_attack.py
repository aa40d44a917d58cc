"""Resolves air strikes on ships (29.19)."""

from games.kit.dice import pick
from games.kit.flow import Flow
from games.kit.units import names_of
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.package import Package, offer_abort
from games.sacred_oil.rules.air.sortie import flak_modifier, fly_to_target, strike_value, take_off
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.battle import salvo, target_sector
from games.sacred_oil.rules.sea.detection import FULLY_KNOWN, SECTORS, in_port, is_task_force
from games.sacred_oil.rules.sea.interception import find_fleet
from games.sacred_oil.rules.theatre.nuclear import can_deliver, use_pulses
from games.sacred_oil.state import Fleet, Sector, Squadron, State

_OUTER_WHEN_KNOWN = 3


def naval_strike(state: State, package: Package, fleet: Fleet, sector: Sector, pulses: int) -> Flow[None]:
    if not (yield from take_off(state, package)):
        return
    yield from fly_to_target(state, package)
    if not package.striking(state) or not fleet.ships:
        return
    level = yield from find_fleet(state, package.side, "An air strike", fleet, package.site, 0)
    if level is None:
        return
    stand_off = [each for each in package.striking(state) if "St" in state.aircraft(each).codes]
    if stand_off:
        delivered = _deliver(state, stand_off, pulses)
        hits, _ = yield from salvo(state, strike_value(state, package, stand_off), fleet, level, [sector], delivered)
        for ship, steps in hits:
            yield from naval.hit(state, ship, steps)
        package.send_home(each.name for each in stand_off)
        pulses -= delivered
    if fleet.ships:
        yield from offer_abort(package, names_of(package.striking(state)), fighters=False)
    for group in package.groups(state):
        pulses = yield from _close_attack(state, package, group, fleet, level, sector, pulses)
    naval.fill_sectors(state, fleet)


def _deliver(state: State, squadrons: list[Squadron], pulses: int) -> int:
    if not any(can_deliver(state, each.name) for each in squadrons):
        return 0
    use_pulses(state, squadrons[0].side, "air", pulses)
    return pulses


def _close_attack(
    state: State, package: Package, group: list[Squadron], fleet: Fleet, level: int, wanted: Sector, pulses: int
) -> Flow[int]:
    """Fly one air group through the flak, and attack a ship with each squadron. Return the unused pulses."""
    if not fleet.ships:
        return pulses
    sector, names, modifier = target_sector(state, fleet, wanted), names_of(group), flak_modifier(state, package)
    keep = yield from flak.ask_to_fire(state, fleet.side, package.site)
    for battery, extra in _batteries(state, package, group, fleet, level, sector, keep) if modifier is not None else ():
        yield from flak.shoot(state, battery, air.flying(state, names), extra + (modifier or 0))
    for squadron in air.flying(state, names):
        if ships := naval.in_sector(state, fleet, sector):
            target = max(ships, key=lambda ship: naval.target_value(state, ship))
            if level < 2:
                target = ships[(yield from pick(len(ships), "the ship that aircraft find", fleet.side))]
            value, delivered = strike_value(state, package, [squadron]), _deliver(state, [squadron], pulses)
            yield from naval.attack(state, "An air attack", value, target, level, delivered)
            pulses -= delivered
    return pulses


def _batteries(
    state: State, package: Package, group: list[Squadron], fleet: Fleet, level: int, sector: Sector, keep: int | None
) -> list[tuple[flak.Battery, int]]:
    """Return the flak of each sector on the way in, with its modifier for the screen outside it (29.19.3)."""
    if keep is None:
        return []
    found = [(each, 0) for each in flak.covering(state, group, package.site, [], keep) if in_port(state, fleet)]
    for index in reversed(range(SECTORS.index(sector), len(SECTORS))):
        if not is_task_force(fleet):
            extra = 0
        elif index == len(SECTORS) - 1:
            extra = _OUTER_WHEN_KNOWN * (level == FULLY_KNOWN)
        else:
            extra = state.tables.number("fleet-screen", len(naval.in_sector(state, fleet, SECTORS[index + 1])))
        batteries = (flak.ship_battery(state, ship) for ship in naval.in_sector(state, fleet, SECTORS[index]))
        found += [(battery, extra) for battery in batteries if battery]
    return found
