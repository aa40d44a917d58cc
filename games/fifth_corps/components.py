"""A pack in the form that the rules use, and the checks that its files agree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from games.fifth_corps.rows import (
    AirRow,
    Charts,
    ColumnRow,
    CounterRow,
    ForceRow,
    OddsRow,
    ResultRow,
    ScenarioSheet,
    WeaponRow,
)
from games.fifth_corps.theatre import Theatre
from games.kit.board import Board
from games.kit.pack_io.files import BadPack, PackFault
from games.kit.packs import Pack
from games.kit.sides import SIDES

FACES = range(1, 7)
ATTACK_KINDS = ("prepared", "hasty", "march")
_CHART_KEYS = {
    "city": SIDES,
    "river": SIDES,
    "jamming": SIDES,
    "attack": ATTACK_KINDS,
    "maximum_fp": ("company", "battalion", "brigade", "regiment", "support"),
    "shifts": ("surrounded", "extra-hex", "smoke", "town", "river-all", "river-some", "river-engineer", "frozen"),
}


@dataclass
class Components:
    charts: Charts
    counters: dict[str, CounterRow]
    march_order: list[ColumnRow]
    odds: dict[str, OddsRow]
    """By terrain, such as `rough+woods`."""
    results: dict[tuple[str, int], ResultRow]
    """By kind of attack and die."""
    air_power: dict[int, AirRow]
    weapons: dict[tuple[str, str], WeaponRow]
    """By side and name."""
    theatres: dict[str, Theatre]

    @property
    def columns(self) -> int:
        return len(self.results["prepared", 1].defender)


def build(pack: Pack) -> Components:
    board = Board.from_pack(pack)
    sheets = sorted(pack.documents("scenarios/*.toml", ScenarioSheet).items(), key=lambda pair: pair[1].turns)
    results = pack.rows("results.csv", ResultRow)
    components = Components(
        pack.document("charts.toml", Charts),
        {row.name: row for row in pack.rows("counters.csv", CounterRow)},
        pack.rows("march-order.csv", ColumnRow),
        {terrain: row for row in pack.rows("odds.csv", OddsRow) for terrain in row.terrains},
        {(kind, getattr(row, kind)): row for row in results for kind in ATTACK_KINDS},
        {row.die: row for row in pack.rows("air-power.csv", AirRow)},
        {(row.side, row.name): row for row in pack.rows("weapons.csv", WeaponRow)},
        {name: Theatre(board, sheet, pack.rows(f"scenarios/{name}.csv", ForceRow)) for name, sheet in sheets},
    )
    faults = [*_counter_faults(pack, components), *_table_faults(components, board)]
    for name, theatre in components.theatres.items():
        faults += [PackFault(f"scenarios/{name}.toml", 0, *fault) for fault in _sheet_faults(components, theatre)]
        for number, row in enumerate(pack.rows(f"scenarios/{name}.csv", ForceRow), start=2):
            faults += [PackFault(f"scenarios/{name}.csv", number, *f) for f in _force_faults(components, theatre, row)]
    if faults:
        raise BadPack(faults)
    return components


def _counter_faults(pack: Pack, components: Components) -> Iterator[PackFault]:
    for name, count in Counter(row.name.lower() for row in pack.rows("counters.csv", CounterRow)).items():
        if count > 1 or len(name.split()) != 1 or name.isdigit():
            yield PackFault("counters.csv", 0, "name", f'"{name}" must be one word, not a number, and used once')
    for number, column in enumerate(components.march_order, start=2):
        for name in column.units:
            if name not in components.counters or components.counters[name].formation != column.division:
                yield PackFault("march-order.csv", number, "units", f"{name} is not a counter of {column.division}")


def _table_faults(components: Components, board: Board) -> Iterator[PackFault]:
    charts = components.charts
    for chart, keys in _CHART_KEYS.items():
        if missing := [key for key in keys if key not in getattr(charts, chart)]:
            yield PackFault("charts.toml", 0, chart, f"there is no figure for {missing[0]}")
    if not charts.airdrop or not charts.nuclear_schedule:
        yield PackFault("charts.toml", 0, "", "airdrop and nuclear_schedule each need at least one figure")
    terrains = sorted({*board.terrain.values(), "flat"})
    for terrain in terrains:
        if terrain not in charts.terrain:
            yield PackFault("charts.toml", 0, "terrain", f"there is no cost for {terrain}")
    for terrain in ("city", "city+engineer", *terrains, *(f"{terrain}+woods" for terrain in terrains)):
        if terrain not in components.odds:
            yield PackFault("odds.csv", 0, "terrains", f"no row covers {terrain}")
    for die in FACES:
        if die not in components.air_power:
            yield PackFault("air-power.csv", 0, "die", f"there is no row for a {die}")
        for kind in ATTACK_KINDS:
            if (kind, die) not in components.results:
                yield PackFault("results.csv", 0, kind, f"there is no row for a {die}")
    if len({len(cells) for row in components.results.values() for cells in (row.attacker, row.defender)}) != 1:
        yield PackFault("results.csv", 0, "", "every row must have the same number of results")


def _sheet_faults(components: Components, theatre: Theatre) -> Iterator[tuple[str, str]]:
    sheet = theatre.sheet
    if not sheet.levels:
        yield "levels", "there must be at least one level of victory"
    if not theatre.forces:
        yield "", "the CSV file of the same name must list the scenario's forces"
    for hex in sheet.objectives:
        if hex not in theatre.grid:
            yield "objectives", f"{hex} is not in play"
    for side, stock in sheet.weapons.items():
        for name in stock:
            if (side, name) not in components.weapons:
                yield "weapons", f"weapons.csv has no {name} for side {side}"


def _force_faults(components: Components, theatre: Theatre, row: ForceRow) -> Iterator[tuple[str, str]]:
    counter = components.counters.get(row.unit)
    if counter is None:
        yield "unit", f"counters.csv has no {row.unit}"
    elif row.arrives == "by-road" and not theatre.entries[counter.side]:
        yield "arrives", "no road or Autobahn leaves the map on this side's entry edge"
    elif row.arrives in ("set-up", "hidden") and counter.side == "a" and (row.within or not row.hex):
        yield "hex", "a Pact unit that starts on the map needs a fixed hex"
    if row.hex and row.hex not in theatre.grid:
        yield "hex", f"{row.hex} is not in play"
    if row.arrives in ("by-road", "by-air") and not 1 <= row.turn <= theatre.sheet.turns:
        yield "turn", f"give a turn from 1 to {theatre.sheet.turns}"
