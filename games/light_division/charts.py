"""Lays a pack's tables out as the charts that players look up."""

from collections.abc import Iterator, Sequence

from games.kit.charts import Cell, Chart
from games.kit.packs import Row
from games.light_division import schema
from games.light_division.components import AIR, Components
from games.light_division.rules.special_forces import WORDING
from games.light_division.rules.support import ANTI_AIRCRAFT_WORDING
from games.light_division.terrain import CLOSED

_EVENTS = {"missile": "Missile attack on a ship", "B-52": "B-52 attack"}
_NATIONS = {
    "US": "US",
    "UK": "Britain",
    "FR": "France",
    "CA": "Canada",
    "IS": "Israel",
    "IR": "Iran",
    "SO": "Soviet Union",
}


def charts_of(components: Components) -> Sequence[Chart]:
    tables = _combat_results(components), _terrain(components), _multipliers(components)
    return [*tables, *_places(components), *_air(components), *_arrivals(components)]


def _cell(row: Row, column: str, text: object = None) -> Cell:
    """Return a row's value, or other words for it, with its provenance."""
    return Cell(str(getattr(row, column) if text is None else text), row.provenance_of(column))


def _spread(row: Row, column: str) -> list[Cell]:
    return [_cell(row, column, value) for value in getattr(row, column)]


def _die(row: schema.ByRoll) -> Cell:
    return Cell(str(row.roll))


def _combat_results(pack: Components) -> Chart:
    width = len(pack.combat_results[0])
    headings = [row for row in pack.source.rows("odds.csv", schema.Headings) if row.terrain != AIR]
    results = sorted(pack.source.rows("combat_results.csv", schema.CombatResults), key=lambda row: row.roll)
    rows = [[Cell(row.terrain.capitalize()), *_spread(row, "odds")] for row in headings if len(row.odds) == width]
    rows += [[Cell(f"Die {row.roll}"), *_spread(row, "results")] for row in results]
    note = (
        "Find the odds on the line of the defender's terrain, and go down that column to the die. The die loses 3 "
        "across a river, and a Tactical Advantage moves it by 1. A hits the attacker and D the defender, E eliminates "
        "all, and NE is no effect. A starred result is one step worse for the attacker against an entrenched defence."
    )
    return Chart("crt", "Combat Results Table", ["Column", *map(str, range(1, width + 1))], rows, note)


def _terrain(pack: Components) -> Chart:
    def line(row: schema.Terrain) -> list[Cell]:
        costs = {"foot": row.foot, "motorized": row.motorized, "mountain_troops": row.mountain_troops or row.foot}
        closed = row.terrain in CLOSED
        cells = (_cell(row, who, "Closed" if closed else cost or "Road or trail") for who, cost in costs.items())
        return [Cell(row.terrain.capitalize()), *cells]

    rows = [line(row) for row in sorted(pack.map.chart.values(), key=lambda row: row.priority)]
    ways = {
        "Across a river": ("+1", "+5", "+1"),
        "Along a road or trail": ("1", "1", "1"),
        "Road, non-combat move": ("1/2", "1/3", "1/2"),
    }
    rows += [[Cell(way), *(Cell(cost, "printed") for cost in costs)] for way, costs in ways.items()]
    note = "Movement points to enter a hex. A road or trail replaces the cost of the terrain and of any river."
    return Chart("terrain", "Terrain Effects Chart", ["Terrain", "On foot", "Motorized", "10th Mountain"], rows, note)


def _multipliers(pack: Components) -> Chart:
    lines = pack.source.rows("variable_combat.csv", schema.Multipliers)
    width = max(len(row.multipliers) for row in lines)

    def line(row: schema.Multipliers) -> list[Cell]:
        values = (row.multipliers[min(total, len(row.multipliers) - 1)] for total in range(width))
        cells = (_cell(row, "multipliers", f"×{value}") for value in values)
        return [Cell(f"{row.terrain.capitalize()}, {row.attacker}"), *cells]

    columns = ["Anti-tank total", *map(str, range(width - 1)), f"{width - 1}+"]
    note = "Read the defenders' terrain and anti-tank total. Take off 3 for a river and 1 for a village, down to ×1."
    return Chart("multipliers", "Variable Combat Value Table", columns, [line(row) for row in lines], note)


def _places(pack: Components) -> Iterator[Chart]:
    rows = [
        [Cell(row.name), _cell(row, "combat", f"+{row.combat}"), _cell(row, "anti_tank", f"+{row.anti_tank}")]
        for row in pack.fortifications.values()
    ]
    yield Chart("fortification-values", "Fortification values", ["Works", "Combat", "Anti-tank"], rows)
    rows = [
        [
            _cell(row, "name"),
            *(_cell(row, column) for column in ("hex", "points", "zone")),
            _cell(row, "capacity", f"{row.capacity} by {'sea' if row.kind == 'port' else 'air'}")
            if row.capacity
            else Cell(""),
        ]
        for row in sorted(pack.victory_hexes.values(), key=lambda row: -row.points)
    ]
    note = "Zone is how many hexes the control zone reaches. Companies is how many can arrive in one Deployment Phase."
    yield Chart("victory-hexes", "Victory hexes", ["Place", "Hex", "Points", "Zone", "Companies"], rows, note)
    rows = [[Cell(row.title), _cell(row, "turns"), *_spread(row, "levels")] for row in pack.scenarios.values()]
    levels = ["US decisive", "US substantive", "US marginal", "Enemy marginal", "Enemy substantive"]
    note = "The lowest US score for each result. Anything lower is a decisive win for Iran or the Soviet Union."
    yield Chart("victory-levels", "Victory levels", ["Scenario", "Turns", *levels], rows, note)


def _air(pack: Components) -> Iterator[Chart]:
    rows = [
        [_die(row), _cell(row, "result", ANTI_AIRCRAFT_WORDING[row.result].capitalize())]
        for row in pack.source.rows("anti_aircraft.csv", schema.AntiAircraft)
    ]
    note = "Roll for each aircraft or helicopter unit in an attack. One that is driven off or shot down adds nothing."
    yield Chart("anti-aircraft", "Anti-Aircraft Table", ["Die", "Result"], rows, note)
    rows = [
        [_die(row), *(_cell(row, "results", each if each == "NE" else f"{each[0]}({each[1]})") for each in row.results)]
        for row in pack.source.rows("air_superiority.csv", schema.AirResults)
    ]
    note = "A: the attacker wins. D: the defender wins. NE: neither. The number is how many units the loser loses."
    odds = next(row for row in pack.source.rows("odds.csv", schema.Headings) if row.terrain == AIR)
    note += " The odds over the columns are reconstructed." * _cell(odds, "odds").reconstructed
    yield Chart("air-superiority", "Air Superiority Table", ["Die", *pack.headings[AIR]], rows, note)
    rows = [[_die(row), _cell(row, "eliminated"), _cell(row, "fatigued")] for row in pack.interception.values()]
    note = "The side that holds the air rolls once against the enemy's ground support aircraft."
    yield Chart("interception", "Ground Support Table", ["Die", "Units eliminated", "Units fatigued"], rows, note)


def _arrivals(pack: Components) -> Iterator[Chart]:
    enemy = ("iranian_units", "iranian_air", "soviet_units", "soviet_air")
    rows = [
        [
            _die(row),
            _cell(row, "us_points"),
            _cell(row, "us_air"),
            _cell(row, "us_heavy_ship", "Yes" if row.us_heavy_ship else "No"),
            *(_cell(row, column) for column in enemy),
        ]
        for row in pack.reinforcements.values()
    ]
    columns = ["Die", "US points", "US air", "Heavy ship", "Iranian units", "Iranian air", "Soviet units", "Soviet air"]
    yield Chart("reinforcement-table", "Reinforcement Table", columns, rows, "Each side rolls on turns 2, 3 and 4.")
    rows = [[_die(row), _cell(row, "area")] for row in pack.source.rows("overland_arrival.csv", schema.Overland)]
    yield Chart("overland-arrival", "Overland Arrival Table", ["Die", "Staging Area"], rows)
    rows = [
        [
            _die(row),
            _cell(row, "long_range", WORDING[row.long_range]),
            _cell(row, "tactical", WORDING[row.tactical]),
            _cell(row, "losses"),
        ]
        for row in pack.special_forces.values()
    ]
    yield Chart("special-forces-table", "Special Forces Table", ["Die", "Long range", "Tactical", "Teams lost"], rows)
    rows = [
        [_die(row), _cell(row, "event", _EVENTS.get(row.event) or f"Special reinforcement: {_NATIONS[row.event]}")]
        for row in pack.source.rows("random_events.csv", schema.RandomEvent)
    ]
    yield Chart("event-table", "Random Events Table", ["Die", "Event"], rows)
