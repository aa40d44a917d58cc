"""Finds where the files of a pack contradict each other, or leave the rules without a value."""

import re
from collections.abc import Iterator

from games.kit.fields import HEX_PATTERN
from games.kit.pack_io.faults import PackFault
from games.light_division.components import AIR, AMPHIBIOUS, Components
from games.light_division.rules.deployment import may_set_up
from games.light_division.schema import REGIMENT, Force
from games.light_division.state import LAST_TURN, US
from games.light_division.terrain import CLOSED

_LEVELS = 5


def faults_in(pack: Components) -> list[PackFault]:
    faults = [*_map_faults(pack), *_chart_faults(pack), *_counter_faults(pack)]
    return faults or [fault for name in pack.scenarios for fault in _scenario_faults(pack, name)]


def _fault(file: str, column: str, reason: str) -> PackFault:
    return PackFault(file, 0, column, reason)


def _map_faults(pack: Components) -> Iterator[PackFault]:
    for terrain in sorted(set(pack.board.terrain.values()) - set(pack.map.chart)):
        yield _fault("hexes.csv", "terrain", f'terrain.csv has no "{terrain}"')
    if not pack.victory_hexes:
        yield _fault("victory_hexes.csv", "hex", "there must be at least one victory hex")
    for hex in pack.victory_hexes:
        if pack.board.terrain.get(hex, "sea") in CLOSED:
            yield _fault("victory_hexes.csv", "hex", f"{hex} is not a hex that ground units can enter")
    for area in sorted(set(pack.overland.values()) - set(pack.map.staging_areas)):
        yield _fault("overland_arrival.csv", "area", f"no hex has the feature staging-{area.lower()}")


def _chart_faults(pack: Components) -> Iterator[PackFault]:
    for file, rolls in pack.rolls.items():
        if missing := [roll for roll in range(min([0, *rolls]), max([9, *rolls]) + 1) if roll not in rolls]:
            yield _fault(file, "roll", f"there is no row for a roll of {missing[0]}")
    if sorted(pack.fortifications) != [1, 2]:
        yield _fault("fortifications.csv", "level", "there must be one row for level 1 and one for level 2")
    terrains = [terrain for terrain in pack.map.chart if terrain not in CLOSED]
    for terrain in terrains:
        if not (pack.multipliers.get((terrain, "tank")) and pack.multipliers.get((terrain, "mechanized"))):
            yield _fault("variable_combat.csv", "terrain", f"{terrain} needs a tank row and a mechanized row")
    for terrain in (*terrains, AMPHIBIOUS, AIR):
        odds = pack.headings.get(terrain, [])
        rows = pack.air_results.values() if terrain == AIR else pack.combat_results.values()
        if any(len(results) != len(odds) for results in rows):
            yield _fault("odds.csv", "odds", f"{terrain} needs as many odds as its table has results in each row")
        if not all(re.fullmatch(r"[1-9][0-9]?[-:][1-9][0-9]?", heading) for heading in odds):
            yield _fault("odds.csv", "odds", f"write the odds for {terrain} like 3-1")


def _counter_faults(pack: Components) -> Iterator[PackFault]:
    headquarters = {(each.nation, each.parent) for each in pack.counters.values() if each.kind == "headquarters"}
    for name, counter in pack.counters.items():
        if HEX_PATTERN.fullmatch(name) or not re.fullmatch(r"\w[\w/.'+-]*", name):
            yield _fault("counters.csv", "name", f'"{name}" must be one word that is not a hex number')
        if counter.arm == "ground" and not counter.size:
            yield _fault("counters.csv", "size", f"{name} is a ground unit, and needs a size")
        if counter.arm == "helicopter" and (counter.nation, counter.parent) not in headquarters:
            yield _fault("counters.csv", "formation", f"{name} is a helicopter unit with no headquarters")


def _may_start(pack: Components, scenario: str, force: Force) -> bool:
    """Tell whether a unit may start on the map: on land, within the stacking limit, and not with an enemy."""
    forces, side = pack.forces[scenario], pack.counters[force.unit].side
    stack = [pack.counters[each.unit] for each in forces if each.hex == force.hex and each.unit in pack.counters]
    is_open = pack.map.main.get(force.hex, "sea") not in CLOSED and not (side == US and force.hex in pack.map.staging)
    fits = all(each.side == side for each in stack) and sum(each.companies for each in stack) <= REGIMENT
    return force.turn == 1 and is_open and fits


def _scenario_faults(pack: Components, name: str) -> Iterator[PackFault]:
    sheet, file = pack.scenarios[name], f"scenarios/{name}.csv"
    if len(sheet.levels) != _LEVELS or sheet.levels != sorted(sheet.levels, reverse=True):
        yield _fault(f"scenarios/{name}.toml", "levels", f"give {_LEVELS} scores, the highest first")
    if not 1 <= sheet.turns <= LAST_TURN:
        yield _fault(f"scenarios/{name}.toml", "turns", f"a scenario lasts from 1 to {LAST_TURN} turns")
    seen: set[str] = set()
    for row, force in enumerate(pack.forces[name], start=2):
        counter = pack.counters.get(force.unit)
        if counter is None or force.unit in seen:
            yield PackFault(file, row, "unit", f"{force.unit} must be in counters.csv, and listed here once")
        elif not 1 <= force.turn < LAST_TURN:
            yield PackFault(file, row, "turn", f"units arrive on turns 1 to {LAST_TURN - 1}")
        elif force.box not in ("set-up", "map", "display", "airlift", "sealift" if counter.side == US else "overland"):
            yield PackFault(file, row, "box", f"the side of {force.unit} has no {force.box} box")
        elif (force.box == "display") != (counter.arm in ("air", "naval")):
            yield PackFault(file, row, "box", "air and naval units, and no others, go on the display")
        elif force.box == "set-up" and (counter.side, counter.arm, force.turn) != ("a", "ground", 1):
            yield PackFault(file, row, "box", "only Iranian and Soviet ground units of turn 1 set up on the map")
        elif force.box == "set-up" and any(each.box == "map" for each in pack.forces[name]):
            yield PackFault(file, row, "box", "a scenario that starts units on the map has no set-up")
        elif force.box == "set-up" and (force.hex in seen or not may_set_up(pack, sheet, force.hex)):
            yield PackFault(file, row, "hex", f"{force.unit} needs a legal hex of its own for the ready deployment")
        elif force.box == "map" and not _may_start(pack, name, force):
            yield PackFault(file, row, "hex", f"{force.unit} must start on turn 1, in a hex where it may stand")
        seen |= {force.unit, force.hex} - {""}
