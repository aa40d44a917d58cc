"""Lays out a pack's tables as the charts that players read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from games.kit.charts import Cell, Chart
from games.kit.packs import Row
from games.kit.sides import SIDES
from games.kit.words import counted, listed
from games.second_fleet.components import Components
from games.second_fleet.rules.combat.weapons import KIND_NAMES
from games.second_fleet.rules.forces import LEVELS
from games.second_fleet.rules.strategic import MISSIONS
from games.second_fleet.schema import Award, Rules
from games.second_fleet.state import NATO, SIDE_NAMES, SOVIET

_EVENTS = {
    "collapse": "UN talks collapse",
    "breakthrough": "UN breakthrough",
    "base-falls": "A Norwegian base falls",
    "special": "Roll for a special event",
    "break-up": "NATO breaks up",
    "enhanced": "Reinforcements enhanced",
    "delayed": "Reinforcements delayed",
    "advance": "The talks advance",
    "event": "Roll for a random event",
}
_EIGHTHS = {8: "full", 4: "1/2", 2: "1/4"}
_RADARS = {"aew": "With an E2", "helicopter": "With an SKG or HLX", "none": "With no AEW"}
_SUBMARINES = {"noisy-SN": "Soviet SN, noisy", "NATO": "Any of NATO's"}


def charts_of(pack: Components) -> list[Chart]:
    return [
        *_combat(pack),
        *_aircraft(pack),
        *_places(pack),
        *_victory(pack),
        *_weather_and_politics(pack),
        *_forces(pack),
    ]


def _cells(row: Row, column: str, values: Iterable[object]) -> list[Cell]:
    return [Cell(str(value), row.provenance_of(column)) for value in values]


def _fields(row: Row, *columns: str) -> list[Cell]:
    """Return a cell for each of a row's columns. An empty one shows a dash."""
    values = ((getattr(row, column), row.provenance_of(column)) for column in columns)
    return [Cell(str(value), provenance) if value else Cell("-") for value, provenance in values]


def _words(name: str) -> str:
    return _EVENTS.get(name, name.replace("-", " ").replace("_", " ").capitalize())


def _zones(pack: Components, names: Iterable[str], joint: str = "and") -> str:
    return listed((pack.zones[name].title for name in names), joint)


def _combat_table(pack: Components, table: Literal["attack", "defense"], slug: str, title: str, note: str) -> Chart:
    rolls = sorted((row for row in pack.combat_rows if row.table == table), key=lambda row: row.roll)
    rows = [[Cell(str(row.roll)), *_cells(row, "results", row.results)] for row in rolls]
    return Chart(slug, title, ["Roll", *map(pack.heading, pack.charts.combat_columns)], rows, note)


def _combat(pack: Components) -> Iterator[Chart]:
    note = (
        "The column is the points on one target, and the row the modified die. Half the target's Defense damages it, "
        "and all of it sinks it. A base takes Damage 1 on 5, Damage 2 on 7, and is destroyed on 10."
    )
    yield _combat_table(pack, "attack", "crt", "Combat results: the attack roll", note)
    note = (
        "The column is the defender's anti-air, or its ASW against torpedoes. The die has +2 for a Task Force, -1 for "
        "no group, or -3 for a lone ship. The result comes off every attack roll."
    )
    yield _combat_table(pack, "defense", "defense-table", "Combat results: the Defense roll", note)
    odds = zip(pack.charts.interception_odds, pack.charts.cap_odds, strict=True)
    columns = [strategic if strategic == cap else f"{strategic} (CAP {cap})" for strategic, cap in odds]
    rows = [
        [Cell(str(roll)), *_cells(row, "results", row.results), *_fields(row, "bounce")]
        for roll, row in sorted(pack.air_combat.items())
    ]
    note = "Steps lost by the attacker / by the defender. An r sends that side home."
    yield Chart("air-table", "Air combat", ["Die", *columns, "Bounce"], rows, note)
    rows = [
        [
            Cell(_SUBMARINES.get(kind, f"Soviet {kind}")),
            *_cells(pack.charts, "submarine_detection", [f"{most} or less"]),
        ]
        for kind, most in pack.charts.submarine_detection.items()
    ]
    note = "SOSUS rolls at -2. A deep boat adds 2, or 4 among sub-oceanic mountains."
    yield Chart("submarine-detection", "Finding a submarine", ["Submarine", "Found on"], rows, note)


def _aircraft(pack: Components) -> Iterator[Chart]:
    charts = pack.charts
    rows = [
        [Cell(_RADARS[radar]), *_cells(charts, "carrier_cap_eighths", (_EIGHTHS.get(n, f"{n}/8") for n in eighths))]
        for radar, eighths in charts.carrier_cap_eighths.items()
        if radar in _RADARS
    ]
    columns = ["Patrol", *(f"Range {hexes}" for hexes in range(1, 5))]
    yield Chart("carrier-cap", "A carrier patrol's strength", columns, rows, "Round up. It is never less than 1.")
    rows = [
        [Cell(kind), *_cells(charts, "missions", ("yes" if each in able else "no" for each in MISSIONS))]
        for kind, able in charts.missions.items()
    ]
    note = "Other types fly none."
    yield Chart("missions", "Who flies which strategic mission", ["Type", *map(_words, MISSIONS)], rows, note)
    rows = [
        [Cell(_words(name)), *_cells(charts, "missiles", (missile.range, missile.attack, missile.damaged))]
        for name, missile in charts.missiles.items()
    ]
    columns = ["Missile", "Range", "Attack", "If damaged"]
    yield Chart("air-missiles", "Cruise missiles, and those of carrier aircraft", columns, rows)
    stocks = ((*key.partition("-")[::2], count) for key, count in charts.air_nuclear.items())
    rows = [
        [Cell(f"{nation} {KIND_NAMES.get(use, use)}"), *_cells(charts, "air_nuclear", [count])]
        for nation, use, count in stocks
    ]
    yield Chart("warheads", "Nuclear warheads for aircraft", ["Nation and attack", "Warheads"], rows)


def _places(pack: Components) -> Iterator[Chart]:
    rows = [
        [
            Cell(zone.title),
            *_cells(zone, "neighbours", [_zones(pack, zone.neighbours)]),
            *_fields(zone, "denial", "cargo"),
        ]
        for zone in pack.zones.values()
    ]
    columns = ["Zone", "Next to", "Sea denial VP", "Soviet cargo VP"]
    yield Chart("zone-list", "The zones", columns, rows, "The points count only in the campaign.")
    rows = [
        [
            Cell(f"{base.name} ({base.hex})"),
            *_cells(base, "side", [SIDE_NAMES[base.side]]),
            *_cells(base, "facilities", [listed(base.facilities, empty="strip")]),
            *_fields(base, "anti_air", "intrinsic", "points", "cargo"),
            *(_cells(base, "strategy", [_words(base.strategy)]) if base.side == NATO else [Cell("-")]),
        ]
        for base in pack.bases.values()
    ]
    columns = ["Base", "Side", "Kind", "Anti-air", "Garrison", "VP", "NATO cargo VP", "Invaded from"]
    note = "The last four columns are for the campaign. The last is the lowest Soviet strategy that allows an invasion."
    yield Chart("base-list", "The bases", columns, rows, note)


def _units(award: Award) -> str:
    kinds = listed(("Task Force" if kind == "TF" else kind for kind in award.types), "or", empty="unit")
    owner = listed(award.nations, "or", empty=SIDE_NAMES[award.side])
    detail = f" of Assault {award.assault}" if award.assault else " after landing" if award.landed else ""
    return listed(award.names, "or") if award.names else f"{owner} {kinds}{detail}"


def _place(pack: Components, award: Award) -> str:
    hexes = (f"{pack.bases[hex].name} ({hex})" if hex in pack.bases else hex for hex in award.hexes)
    terrain = {"port": "a friendly port", "pack-ice": "the pack ice", "enemy-base": "an enemy base", "fiord": "a fiord"}
    zones = [f"the {_zones(pack, award.zones, 'or')} zone"] if award.zones else []
    return listed([*hexes, *zones, *([terrain.get(award.terrain, award.terrain)] if award.terrain else [])], "or")


def _awards(pack: Components, rules: Rules) -> Iterator[tuple[str, str, str]]:
    """Yield each way to score in a scenario: its column in the pack, its description and its points."""
    for award in rules.exits:
        if award.points or award.halves:
            points = f"Assault x {award.halves / 2:g}" if award.halves else f"{award.points:+}"
            yield "exits", f"{_units(award)} reaches {_place(pack, award)}", points
    for award in rules.ending:
        yield "ending", f"{_units(award)} ends the game in {_place(pack, award)}", f"{award.points:+}"
    for award in rules.losses:
        yield "losses", f"{_units(award)} is lost", f"{award.points:+}"
    for hits in rules.airfields:
        for result, each in zip(("Damage 1", "Damage 2", "Destroyed"), hits.points, strict=False):
            yield "airfields", f"{result} result on an airfield in {listed(hits.countries, 'or')}", f"{each:+}"


def _bands(lowest: Sequence[int]) -> list[str]:
    """Turn the lowest scores of the five best results into the ranges of all six."""
    pairs = zip(lowest[1:], (score - 1 for score in lowest), strict=False)
    return [f"{lowest[0]} or more", *(f"{low} to {high}" for low, high in pairs), f"{lowest[-1] - 1} or less"]


def _victory(pack: Components) -> Iterator[Chart]:
    scenarios, levels = sorted(pack.scenarios.items(), key=lambda pair: pair[1].number), []
    for _, rules in scenarios:
        scorer = Cell(SIDE_NAMES[rules.scorer])
        if rules.levels:
            levels.append([Cell(rules.title), scorer, *_cells(rules, "levels", _bands(rules.levels))])
        for strategy, lowest in rules.strategy_levels.items():
            title = Cell(f"{rules.title}: {_words(strategy)}")
            levels.append([title, scorer, *_cells(rules, "strategy_levels", _bands(lowest))])
    degrees = ("Decisive", "Substantive", "Marginal")
    columns = ["Scenario", "Scorer", *(f"{each} win" for each in degrees), *(f"{each} loss" for each in degrees[::-1])]
    yield Chart("victory-levels", "Victory levels", columns, levels, "The result is that of the side that scores.")
    for name, rules in scenarios:
        rows = [[Cell(what), *_cells(rules, column, [points])] for column, what, points in _awards(pack, rules)]
        note = "Each unit counts. Of the lines for losses, only the first that fits applies."
        yield Chart(f"points-{name}", f"Points in {rules.title}", ["For", f"{SIDE_NAMES[rules.scorer]} VP"], rows, note)


def _by_roll(pack: Components, *tables: tuple[str, Sequence[object]], first: int = 0) -> list[list[Cell]]:
    """Return a row for each roll, from lists in `charts.toml` with their names. A short list repeats its end."""
    return [
        [
            Cell(str(first + index)),
            *(Cell(str(each[min(index, len(each) - 1)]), pack.charts.provenance_of(name)) for name, each in tables),
        ]
        for index in range(max(len(each) for _, each in tables))
    ]


def _weather_and_politics(pack: Components) -> Iterator[Chart]:
    charts = pack.charts
    rows = _by_roll(pack, *(("weather", period) for period in charts.weather))
    yield Chart("weather-table", "Weather", ["Die", *(f"Period {number}" for number in range(1, 5))], rows)
    rows = _by_roll(pack, ("zone_table", [_zones(pack, zones) for zones in charts.zone_table]))
    yield Chart("zone-table", "Zones of bad weather or a command failure", ["Die", "Zones"], rows)
    rows = _by_roll(pack, ("armistice", [*map(_words, charts.armistice)]), first=-1)
    note = "The die has +1 in a short game, +1 after a UN breakthrough and -1 after a collapse."
    yield Chart("armistice-table", "Armistice", ["Roll", "Result"], rows, note)
    random, special = [*map(_words, charts.random_events)], [*map(_words, charts.special_events)]
    rows = _by_roll(pack, ("random_events", random), ("special_events", special))
    yield Chart("event-table", "Events", ["Die", "Random event", "Special event"], rows)


def _forces(pack: Components) -> Iterator[Chart]:
    charts = pack.charts
    rows = [
        [
            Cell(_words(level)),
            *_cells(charts, "paratroops", (charts.paratroops[level][side] for side in SIDES)),
            *_cells(charts, "reinforcement_start", [charts.reinforcement_start[level]]),
        ]
        for level in LEVELS
    ]
    columns = [
        "Preparedness",
        "Soviet parachute markers",
        "NATO parachute markers",
        "Reinforcement groups at the start",
    ]
    yield Chart("starting-forces", "Preparedness", columns, rows)
    rows = _by_roll(pack, *(("reinforcements", charts.reinforcements[side]) for side in SIDES))
    columns = ["Roll", SIDE_NAMES[SOVIET], SIDE_NAMES[NATO]]
    yield Chart("reinforcement-table", "Reinforcement groups that arrive", columns, rows)
    rows = []
    for force in (force for forces in pack.forces.values() for force in forces if force.box):
        units = [name.replace(":", " ") for name in force.units]
        units += [counted(force.paratroops, "parachute marker")] if force.paratroops else []
        title = f"{SIDE_NAMES[force.side]} {force.box}{'' if force.roll == 'any' else f', {force.roll} roll'}"
        where = force.hexes[0] if force.units else "reserve"
        rows.append([Cell(title), *_cells(force, "units", [", ".join(units)]), *_cells(force, "hexes", [where])])
    yield Chart("reinforcement-groups", "Reinforcement groups", ["Group", "Units", "Arrives in"], rows)
