"""Lays a pack's values out as the charts that players look up."""

from collections.abc import Iterable, Iterator

from games.fifth_corps.components import ATTACK_KINDS, Components
from games.fifth_corps.counters import CARRIERS
from games.fifth_corps.rules.combat.battle import grade, ratio
from games.fifth_corps.rules.stacking import mean_level
from games.fifth_corps.rules.victory import DOCTRINAL_LEVELS
from games.fifth_corps.schema import OddsRow, ResultRow
from games.fifth_corps.state import NATO, PACT, SIDE_NAMES
from games.kit.charts import Cell, Chart
from games.kit.packs import Row
from games.kit.sides import SIDES

_SHIFTS = {
    "surrounded": "Defender surrounded, and not in a city",
    "extra-hex": "Each attacking hex after the first",
    "smoke": "Mobile attack in fog or smoke",
    "frozen": "Defenders are unready US units",
    "town": "Defender in a town",
    "river-all": "All attackers across a river",
    "river-some": "Some attackers across a river",
    "river-engineer": "Across a river, with an engineer",
}


def charts(components: Components) -> list[Chart]:
    makers = (_results, _shifts, _costs, _limits, _averages, _levels, _divisions)
    return [make(components) for make in (*makers, _allotments, _air_table, _airdrop, _weapons, _advance_rates)]


def _line(heading: object, source: Row, column: str, *values: object) -> list[Cell]:
    """Return a heading and its values, which have the provenance of one column of the pack."""
    return [Cell(str(heading)), *(Cell(str(value), source.provenance_of(column)) for value in values)]


def _ratios(row: OddsRow, columns: int) -> list[Cell]:
    """Return one terrain's odds, each under its column. They are no surer than the place where they begin."""
    first = grade(row.lowest_attack, row.lowest_defence)
    ratios = _line(row.name.capitalize(), row, "first_column", *map(ratio, range(first, row.highest_attack)))
    blank = [Cell("")]
    return [ratios[0], *(blank * (row.first_column - 1) + ratios[1:] + blank * columns)[:columns]]


def _outcomes(row: ResultRow) -> list[Cell]:
    dice = " ".join(f"{kind[0].upper()}{die}" for kind in ATTACK_KINDS if (die := getattr(row, kind)))
    source = "attacker" if row.provenance_of("attacker") == "reconstructed" else "defender"
    return _line(dice, row, source, *(f"{a}/{d}" for a, d in zip(row.attacker, row.defender, strict=True)))


def _distinct(rows: Iterable[list[Cell]]) -> list[list[Cell]]:
    return [list(row) for row in dict.fromkeys(map(tuple, rows))]


def _results(pack: Components) -> Chart:
    heads = (_ratios(row, pack.columns) for row in pack.odds.values())
    rows = _distinct([*heads, *(_outcomes(row) for (_, die), row in pack.results.items() if die)])
    note = (
        "Find the odds in the row of the defender's ground, apply the shifts, and read down to the die: P3 is a 3 in a "
        "prepared attack, H3 in a hasty one and M3 in a march attack. A result is the attacker's FP, then the "
        "defender's. With an engineer in the attack, a city counts as rough."
    )
    return Chart("crt", "Combat Results Table", ["Column", *map(str, range(1, pack.columns + 1))], rows, note)


def _shifts(pack: Components) -> Chart:
    rows = [_line(words, pack.charts, "shifts", f"{pack.charts.shifts[name]:+}") for name, words in _SHIFTS.items()]
    note = "Plus is to the right, and helps the attacker. One river shift applies at most. Chemicals vary by scenario."
    return Chart("shifts", "Column shifts", ["Situation", "Columns"], rows, note)


def _costs(pack: Components) -> Chart:
    chart = pack.charts

    def same(heading: str, column: str, cost: object) -> list[Cell]:
        return _line(heading, chart, column, cost, cost)

    def fixed(heading: str, cost: str) -> list[Cell]:
        return [Cell(heading), Cell(cost, "printed"), Cell(cost, "printed")]

    rows = [
        *(same(name.capitalize(), "terrain", cost) for name, cost in chart.terrain.items()),
        same("Woods", "woods", f"+{chart.woods}"),
        _line("City", chart, "city", chart.city[PACT], chart.city[NATO]),
        fixed("Autobahn", "½"),
        fixed("Road", "½"),
        fixed("Road in traffic", "1"),
        fixed("Access hexside", "1"),
        _line("River, no bridge", chart, "river", f"+{chart.river[PACT]}", f"+{chart.river[NATO]}"),
        same("River, with an engineer", "engineer_river", f"+{chart.engineer_river}"),
        same("Breaking contact", "disengage", f"+{chart.disengage}"),
        *(same(f"{kind.capitalize()} attack", "attack", chart.attack[kind]) for kind in ATTACK_KINDS),
        fixed("Flipped: each hex, attack or break of contact", "+1"),
        fixed("Flipped: each Autobahn hex instead", "+½"),
    ]
    note = (
        f"A unit has {chart.allowance} OP in a phase. A road, an Autobahn or an access hexside replaces the cost of "
        "the hex, except for the Pact in a West German city. Towns and airfields cost nothing extra."
    )
    return Chart("costs", "Operation Point costs", ["Hex or action", "Pact", "NATO"], rows, note)


def _limits(pack: Components) -> Chart:
    names = {"support": "Artillery or helicopters, of any size"}
    rows = [
        _line(names.get(size, size.capitalize()), pack.charts, "maximum_fp", most, most + 1)
        for size, most in pack.charts.maximum_fp.items()
    ]
    return Chart("fp-limits", "Friction Point limits", ["Unit", "Exhausted at", "Destroyed at"], rows)


def _averages(pack: Components) -> Chart:
    levels = range(max(pack.charts.maximum_fp.values()) + 1)
    rows = [[Cell(str(one)), *(Cell(str(mean_level([one, two])), "printed") for two in levels)] for one in levels]
    note = "Read down for the troops in the hex, and across for those that join them, with their FP for moving."
    return Chart("averages", "Friction Point averages", ["FP", *map(str, levels)], rows, note)


def _levels(pack: Components) -> Chart:
    rows = []
    for sheet in (theatre.sheet for theatre in pack.theatres.values()):
        for level in sheet.levels:
            points = "Fewer" if level is sheet.levels[-1] else f"{level.points} or more"
            rows.append(_line(sheet.title, sheet, "levels", points, f"{SIDE_NAMES[level.winner]} {level.name}"))
    return Chart("levels", "Victory levels", ["Scenario", "Pact victory points", "Victory"], rows)


def _divisions(pack: Components) -> Chart:
    rows = [_line(row.division, row, "units", row.column, ", ".join(row.units)) for row in pack.march_order]
    return Chart("divisions", "Columns of the Pact's divisions", ["Division", "Column", "Units, from the front"], rows)


def _allotment_rows(pack: Components) -> Iterator[list[Cell]]:
    for sheet in (theatre.sheet for theatre in pack.theatres.values()):
        for side in SIDES:
            row = _line(f"{sheet.title}: {SIDE_NAMES[side]}", sheet, "air_points", sheet.air_points.get(side, "none"))
            for column in ("chemicals", "electronic_warfare"):
                by_turn = ", ".join(map(str, getattr(sheet, column).get(side, [])))
                row.append(Cell(by_turn or "none", sheet.provenance_of(column)))
            yield row


def _allotments(pack: Components) -> Chart:
    columns = ["Scenario and side", "Air Points", "Chemical shifts, by turn", "EW Points, by turn"]
    note = "Air Points come only with air superiority. In the campaign NATO may use chemicals on just one turn."
    return Chart("allotments", "Air, chemical and EW allotments", columns, list(_allotment_rows(pack)), note)


def _air_table(pack: Components) -> Chart:
    rows = []
    for die, row in pack.air_power.items():
        holder = "Neither" if row.superiority == "none" else SIDE_NAMES[row.superiority]
        morning = ["Ground fog"] * row.fog + [f"1/{row.morning_divisor} of the Air Points"] * (row.morning_divisor > 1)
        effect = Cell(", and ".join(morning), row.provenance_of("fog"))
        rows.append([*_line(die, row, "superiority", holder), effect])
    return Chart("air-table", "Air table", ["Die", "Air superiority", "On a morning turn"], rows)


def _airdrop(pack: Components) -> Chart:
    chart, names = pack.charts, {"contested": "neither side has air superiority", "river": "a river hexside"}
    modifiers = "; ".join(f"{names.get(name, name)} {change:+}" for name, change in chart.airdrop_modifiers.items())
    columns = ["Modified die", *map(str, range(1, len(chart.airdrop) + 1))]
    note = f"Add all that apply to the die: {modifiers}. A roll beyond either end counts as that end."
    return Chart("airdrop", "Airdrop table", columns, [_line("FP", chart, "airdrop", *chart.airdrop)], note)


def _weapons(pack: Components) -> Chart:
    sheets, rows = [theatre.sheet for theatre in pack.theatres.values() if theatre.sheet.weapons], []
    for row in pack.weapons.values():
        side, name = row.side, row.name
        values = {
            "soft": f"{row.soft}-1" if row.soft else "",
            "hard": f"{row.hard}-1" if row.hard else "",
            "carrier": CARRIERS.get(row.carrier, row.carrier),
            "range": str(row.range or {"air": "Any", "any": ""}.get(row.carrier, "The gun's")),
        }
        cells = [Cell(text, row.provenance_of(column)) for column, text in values.items()]
        stocks = [Cell(str(each.weapons.get(side, {}).get(name, 0)), each.provenance_of("weapons")) for each in sheets]
        rows.append([Cell(f"{SIDE_NAMES[side]} {name}"), *cells, *stocks])
    columns = ["Weapon", "Soft", "Hard", "Fired by", "Range", *(sheet.title for sheet in sheets)]
    note = "Odds against soft and hard targets, and each scenario's stock. A gun's card says which kind it is."
    return Chart("weapons", "Nuclear weapons", columns, rows, note)


def _advance_rates(pack: Components) -> Chart:
    rows = []
    for turns, lines in pack.charts.advance_rates.items():
        cells = [f"xx{line:02}" if line else "Off the map" for line in lines] + [""] * len(DOCTRINAL_LEVELS)
        rows.append(_line(turns, pack.charts, "advance_rates", *cells[: len(DOCTRINAL_LEVELS)]))
    columns = ["Turns in the game", *(level.capitalize() for level in DOCTRINAL_LEVELS)]
    return Chart("advance-rates", "Rates of advance", columns, rows, "The line to reach under doctrinal-victory.")
