"""Lays the dice tables out as charts, with the rolls that give one result in each cell."""

from typing import NamedTuple

from games.kit.charts import Cell, Chart
from games.sacred_oil.components import Components
from games.sacred_oil.tables import FACES, ODDS, Tables


class _Layout(NamedTuple):
    slug: str
    title: str
    heading: str
    """What chooses the line."""
    note: str
    tables: tuple[str, ...] = ()
    """The pack's names for it, if not the slug."""


_HITS = "Results are steps destroyed/damaged."
_ROLLED = (
    _Layout(
        "fatigue-rolls",
        "Fatigue",
        "MP and level",
        "A worse result adds a level or, at level 2, costs a step.",
        ("fatigue-21", "fatigue-31", "fatigue-41"),
    ),
    _Layout("veterans", "Becoming veteran", "Cadre", "It is read with the combat's own die.", ("cadre",)),
    _Layout("weather-rolls", "Weather", "Month", "January is 1.", ("weather",)),
    _Layout("air-combat", "Air combat", "Attack less evasion", f"An abort sends the target home. {_HITS}"),
    _Layout("flak-fire", "Flak fire", "Rating", _HITS, ("flak",)),
    _Layout("ground-strike", "Ground strike", "Strike", "Only a red result cuts a supply head's path."),
    _Layout("suppression", "SEAD", "Group's strike", "S suppresses. SD also destroys a SAM or ADA unit.", ("sead",)),
    _Layout("helicopter-interception", "Helicopter interception", "", "Add the evasion. Results are steps lost."),
    _Layout("raid-ingress", "Raid ingress", "Flak", "Results are helicopter steps lost."),
    _Layout("raid-assault", "Raid assault", "Raiding units", "One roll serves the whole raid."),
    _Layout("naval-interception", "Naval interception", "", "It is rolled only if the prey evades."),
    _Layout("naval-combat", "Naval combat", "Strength", "Take off the toughness. Results are steps lost."),
    _Layout("missile-defence", "Missile defence", "Rating", "Results are points of missile strength stopped."),
    _Layout("missile-distribution", "Missile distribution", "", "Results are the ships attacked in a sector."),
    _Layout("screening", "Screening", "", "Results are the sectors screened, from the core outwards."),
    _Layout("missile-chemicals", "Missile chemicals", "", "Roll each time that a unit in the hex is used."),
    _Layout("nuclear-attack", "Nuclear attack", "Pulses", "Results are steps lost.", ("nuclear",)),
    _Layout("contamination", "Nuclear contamination", "", "Results are levels added, up to 3 in all."),
    _Layout("decay", "Decay of contamination", "Level", "Roll in each End Phase."),
    _Layout("release", "Release of weapons", "Occasion", "An exchange ends the match."),
    _Layout("intelligence", "Tension intelligence", "", "Results are the Soviet cards found."),
    _Layout("tension-rolls", "Tension", "Total cost", "Results are US points/rise in level.", ("tension",)),
    _Layout("front-at-peace", "External fronts in peace", "Soviet lead", "An incident raises the tension by 1."),
    _Layout("front-at-war", "External fronts in war", "Soviet lead", "A gain moves the front a step.", ("front",)),
)
_LOOKED_UP = {
    "flak-evasion": ("Evasion against flak", "Group's mean evasion", "Added to the flak's roll"),
    "detected": ("Detection in naval combat", "Target's level", "Added to the roll"),
    "fleet-screen": ("Task force flak", "Ships in the next sector out", "Added to the flak's roll"),
    "convoy": ("Convoy deliveries", "Route in MP", "Percent of capacity landed"),
}
_MODIFIED = {
    "air-combat",
    "flak",
    "ground-strike",
    "sead",
    "helicopter-interception",
    "naval-interception",
    "naval-combat",
}
_BETWEEN = "A number between two lines takes the lower."


def _rolls(cells: list[tuple[int, str]], wanted: str, *, modified: bool) -> str:
    """Return the rolls that give a result. A roll that can be modified has no end to its range."""
    spans = []
    for index, (most, result) in enumerate(cells):
        first, last = index == 0, index == len(cells) - 1
        low, high = 1 if first else cells[index - 1][0] + 1, FACES if last else most
        if result != wanted:
            continue
        if modified and first != last:
            spans.append(f"{high} or less" if first else f"{low} or more")
        elif low <= high or modified:
            spans.append(str(low) if low == high else f"{low} to {high}" if low < 0 else f"{low}-{high}")
    return ", ".join(spans)


def _cell(tables: Tables, table: str, column: str, result: str, *, modified: bool = False) -> Cell:
    rolls = _rolls(tables.columns[table][column], result, modified=modified)
    return Cell(rolls or "-", tables.provenance[table, column] if rolls else "")


def combat_charts(pack: Components) -> list[Chart]:
    """Return the Combat Results Table, as one chart for the wins and one for each kind of loss."""
    tables = pack.tables
    nets = sorted({int(net) for odds in ODDS for net in tables.columns[f"combat-{odds}"]})

    def chart(slug: str, title: str, result: str, note: str) -> Chart:
        def cell(table: str, net: int) -> Cell:
            return _cell(tables, table, tables.head(table, net), result)

        rows = [[Cell(f"{net:+}"), *(cell(f"combat-{odds}", net) for odds in ODDS)] for net in nets]
        return Chart(slug, title, ["Row", *ODDS], rows, note)

    wins = (
        "Each cell has the rolls of a twenty-sided die that give D, a win for the attacker. The column is the odds, "
        "and the row is the defender's modifiers less the attacker's. A roll that is not here, nor in the charts "
        "crt-a1 and crt-a2, gives C: the attacker stops."
    )
    return [
        chart("crt", "Combat Results Table: the attacker wins (D)", "D", wins),
        chart("crt-a1", "Combat Results Table: a step lost (A1)", "A1", "These rolls cost the attacker one step."),
        chart("crt-a2", "Combat Results Table: two steps lost (A2)", "A2", "These rolls cost the attacker two steps."),
    ]


def _rolled(tables: Tables, layout: _Layout) -> Chart:
    names = layout.tables or (layout.slug,)
    lines = [(name, column) for name in names for column in tables.columns[name]]
    results = list(dict.fromkeys(result for name, column in lines for _, result in tables.columns[name][column]))
    if all(result.isdigit() for result in results):
        results.sort(key=int)

    def heading(name: str, column: str) -> str:
        if len(names) > 1:
            return f"{name.rpartition('-')[2]} MP, level {column}"
        return (column.replace("-", " ") if column[0].isalpha() else column) if layout.heading else "Roll"

    rows = [
        [
            Cell(heading(name, column)),
            *(_cell(tables, name, column, each, modified=name in _MODIFIED) for each in results),
        ]
        for name, column in lines
    ]
    numbered = len(lines) > 1 and len(names) == 1 and not lines[0][1][0].isalpha()
    note = f"Each cell has the rolls that give its column's result. {layout.note}{f' {_BETWEEN}' * numbered}"
    columns = [layout.heading or "Result", *(result.replace("!", " (red)") for result in results)]
    return Chart(layout.slug, layout.title, columns, rows, note)


def _looked_up(tables: Tables, name: str) -> Chart:
    title, *columns = _LOOKED_UP[name]
    rows = [[Cell(head), Cell(tables.read(name, head), tables.provenance[name, head])] for head in tables.columns[name]]
    return Chart(f"{name}-table" if name == "convoy" else name, title, columns, rows, _BETWEEN)


def dice_charts(pack: Components) -> list[Chart]:
    return [*(_rolled(pack.tables, each) for each in _ROLLED), *(_looked_up(pack.tables, each) for each in _LOOKED_UP)]
