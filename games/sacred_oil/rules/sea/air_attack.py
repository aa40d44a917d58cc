"""Resolves air strikes on ships (29.19)."""

from collections.abc import Iterator

from games.kit.dice import pick
from games.kit.flow import Flow
from games.kit.sides import Side
from games.kit.units import names_of
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.package import Package, form_groups, offer_abort
from games.sacred_oil.rules.air.sortie import flak_modifiers, strike_value
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import FULLY_KNOWN, SECTORS, detection, in_port, is_task_force
from games.sacred_oil.rules.sea.interception import describe_search, find_fleet
from games.sacred_oil.rules.sea.missiles import salvo
from games.sacred_oil.rules.sea.targets import choose_sector, choose_ship
from games.sacred_oil.rules.theatre.nuclear import can_deliver, use_pulses
from games.sacred_oil.state import Fleet, Sector, Squadron, State
from games.sacred_oil.tables import chances_in_words, modifiers_in_words

_OUTER_WHEN_KNOWN = 3


def describe_attack(view: State, side: Side, fleet: Fleet, site: str, values: list[int]) -> Iterator[str]:
    """Say what the chances are of finding a fleet and, if its ships are known, of hitting the best of them."""
    yield describe_search(view, side, fleet, site, {})
    if ship := max(view.ships_of(fleet), key=lambda each: naval.target_value(view, each), default=None):
        modifiers = naval.attack_modifiers(view, ship, detection(view, fleet, int(not in_port(view, fleet)), site))
        for value in sorted(set(values) - {0}):
            chances = chances_in_words(view.tables.chances("naval-combat", value, sum(modifiers.values())))
            yield f"Strength {value} against {ship.name}{modifiers_in_words(modifiers)}, steps lost: {chances}."


def naval_strike(state: State, package: Package, fleet: Fleet, sector: Sector, pulses: int, named: str) -> Flow[None]:
    """Attack a fleet with the strikers that are past the interceptors. `named` may be a ship to go for (29.19.2)."""
    if not package.striking(state) or not fleet.ships:
        return
    level = yield from find_fleet(state, package.side, "An air strike", fleet, package.site, {})
    if level is None:
        return
    stand_off = [each for each in package.striking(state) if "St" in state.aircraft(each).codes]
    if stand_off:
        delivered = _deliver(state, stand_off, pulses)
        value = strike_value(state, package, stand_off)
        hits, _ = yield from salvo(state, value, fleet, level, [sector], delivered, stand_off[0].name)
        for ship, steps in hits:
            yield from naval.hit(state, ship, steps)
        package.send_home(each.name for each in stand_off)
        pulses -= delivered
    if fleet.ships:
        yield from offer_abort(package, names_of(package.striking(state)), fighters=False)
        for group in (yield from form_groups(state, package)):
            pulses = yield from _close_attack(state, package, group, fleet, level, sector, pulses, named)
    naval.fill_sectors(state, fleet)


def _deliver(state: State, squadrons: list[Squadron], pulses: int) -> int:
    if not any(can_deliver(state, each.name) for each in squadrons):
        return 0
    use_pulses(state, squadrons[0].side, "air", pulses)
    return pulses


def _close_attack(
    state: State, package: Package, names: list[str], fleet: Fleet, level: int, wanted: Sector, pulses: int, named: str
) -> Flow[int]:
    """Fly one air group through the flak, and attack a ship with each squadron. Return the unused pulses."""
    if not fleet.ships:
        return pulses
    sector = yield from choose_sector(state, fleet, wanted, names[0])
    group, modifiers = air.flying(state, names), flak_modifiers(state, package)
    keep = yield from flak.ask_to_fire(state, fleet.side, package.site)
    if keep is not None and modifiers is not None:
        ashore = flak.covering(state, group, package.site, [], keep) if in_port(state, fleet) else ()
        shots = flak.shots_at(names, ashore, modifiers) + _fleet_flak(state, names, fleet, level, sector, modifiers)
        group = yield from flak.fire_on_group(state, package, names, shots, keep)
    for squadron in group:
        if ships := naval.in_sector(state, fleet, sector):
            if level < 2:
                target = ships[(yield from pick(len(ships), "the ship that aircraft find", fleet.side))]
            else:
                target = yield from choose_ship(
                    state, ships, f"Which ship does {squadron.name} attack?", squadron.name, named
                )
            value, delivered = strike_value(state, package, [squadron]), _deliver(state, [squadron], pulses)
            yield from naval.attack(state, "An air attack", value, target, level, delivered)
            pulses -= delivered
    return pulses


def _fleet_flak(
    state: State, group: list[str], fleet: Fleet, level: int, sector: Sector, modifiers: dict[str, int]
) -> list[flak.Shot]:
    """Return the shots of each sector on the way in, with its modifier for the screen outside it (29.19.3)."""
    shots: list[flak.Shot] = []
    for index in reversed(range(SECTORS.index(sector), len(SECTORS))):
        if not is_task_force(fleet):
            extra = {}
        elif index == len(SECTORS) - 1:
            extra = {"detection": _OUTER_WHEN_KNOWN * (level == FULLY_KNOWN)}
        else:
            extra = {
                "screen": state.tables.number("fleet-screen", len(naval.in_sector(state, fleet, SECTORS[index + 1])))
            }
        batteries = (flak.ship_battery(state, ship) for ship in naval.in_sector(state, fleet, SECTORS[index]))
        shots += flak.shots_at(group, filter(None, batteries), modifiers | extra)
    return shots
