"""Lays a pack's values out as the charts that players look up."""

from collections.abc import Iterator, Mapping

from games.kit.charts import Cell, Chart
from games.kit.packs import Row
from games.sacred_oil.components import Components
from games.sacred_oil.dice_charts import combat_charts, dice_charts
from games.sacred_oil.rules.land.moving_stack import ASSAULT_COSTS

_TERRAIN_NOTE = (
    "Costs are in movement points, and the alpine column needs that option. A road's cost replaces the hex's, except "
    "into a city. A river adds to the hex's cost, unless it is bridged. The defence is added to the defender's "
    "modifiers, and a bridged river counts as a minor one."
)


def charts_of(pack: Components) -> list[Chart]:
    land = (_terrain, _movement_costs, _combat_modifiers, _cadre)
    others = (_transport, _radius, _air_modifiers, _speeds, _sea_modifiers, _boxes, _bases, _cards)
    return [*combat_charts(pack), *(make(pack) for make in land), *dice_charts(pack), *(make(pack) for make in others)]


def _words(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _cells(row: Row, *columns: str) -> list[Cell]:
    """Return some of a row's values, each with its provenance. Nought and no are left blank."""

    def text(value: object) -> str:
        return "yes" if value is True else " ".join(value) if isinstance(value, list) else str(value)

    values = {column: getattr(row, column) for column in columns}
    return [Cell(text(value), row.provenance_of(column)) if value else Cell("") for column, value in values.items()]


def _printed(values: Mapping[str, object]) -> list[list[Cell]]:
    return [[Cell(what), Cell(str(value), "printed")] for what, value in values.items()]


def _singles(pack: Components, fields: Mapping[str, str], sign: str = "") -> Iterator[list[Cell]]:
    """Yield a line for each field of `charts.toml`. The label of a field with several entries has a `{}` for each."""
    for field, label in fields.items():
        value = getattr(pack.charts, field)
        for key, each in value.items() if isinstance(value, dict) else [("", value)]:
            figure = Cell(format(each, sign), pack.charts.provenance_of(field))
            yield [Cell(label.format(key.replace("-", " "))), figure]


def _terrain(pack: Components) -> Chart:
    fields = ("tactical", "road", "alpine", "defence", "landing")
    rows = [[Cell(row.name.capitalize()), *_cells(row, *fields)] for row in pack.terrain.values()]
    columns = ["Terrain", "Tactical", "Road Mode", "Alpine", "Defence", "Landing"]
    return Chart("terrain", "Terrain effects", columns, rows, _TERRAIN_NOTE)


def _movement_costs(pack: Components) -> Chart:
    fields = {
        "zone_cost": "Entering an enemy zone of control",
        "congestion_cost": "Moving beside a friend who is in one",
        "breakthrough_cost": "Entering a breakthrough zone",
        "mode_costs": "Changing mode: {}",
        "refill_cost": "Refilling fuel and ammunition",
    }
    assaults = {f"Assault: {kind}": cost for kind, cost in ASSAULT_COSTS.items()}
    others = {"Resting": 10, "Becoming a corps reserve": 10, "Breaking down": "4 (2 in Road Mode)", "Recombining": 4}
    source = pack.charts.provenance_of("link_costs")
    links = [
        [Cell(f"Off the map, {kind} link"), Cell(f"{tactical} ({road} in Road Mode)", source)]
        for kind, (tactical, road) in pack.charts.link_costs.items()
    ]
    rows = [*_printed(assaults), *_singles(pack, fields), *_printed(others), *links]
    return Chart("costs", "Movement costs", ["Action", "MP"], rows, "These are added to the cost of the terrain.")


def _combat_modifiers(pack: Components) -> Chart:
    fields = {
        "hedgehog_bonus": "All defenders in Hedgehog Mode",
        "chemical_bonus": "Chemicals, {}",
        "road_mode_penalty": "Enemy in Road Mode",
        "fatigue_penalty": "Enemy fatigue, for each level",
        "no_zone_penalty": "Enemy has retreated in this phase",
    }
    printed = {
        "Engineers in the stack": "+1",
        "Active Defence": "+1",
        "Alpine troops, from Rough-2 into Rough-2": "+1",
        "Defending off the map": "+1",
        "Each column beyond the table's end": "+1",
        "Enemy in Limited Supply": "+2",
        "Enemy Out of Supply": "+8",
        "Enemy rationing ammunition": "+2",
        "Enemy supply head interdicted": "+2 (+4 with Detailed Supply)",
        "Jammed by the enemy": "-3",
    }
    note = (
        "Each side also adds its lowest cadre rating and the enemy's loss badges, and the defender adds the terrain. "
        "No total goes below 0. The defender's total less the attacker's is the row of the Combat Results Table."
    )
    rows = [*_singles(pack, fields, "+"), *_printed(printed)]
    return Chart("modifiers", "Ground combat modifiers", ["Circumstance", "Your total"], rows, note)


def _cadre(pack: Components) -> Chart:
    rows = [[Cell(row.name.removeprefix("the ")), *_cells(row, "cadre")] for row in pack.nations.values()]
    note = "Airborne, airmobile, marine and special forces units have one more. Any veteran has 5."
    return Chart("cadre", "Cadre ratings", ["Nation", "Cadre"], rows, note)


def _transport(pack: Components) -> Chart:
    distinct = {(", ".join(row.kinds), row.size): row for row in pack.transport.values()}
    rows = [
        [Cell(f"{size.capitalize()}: {kinds}"), *_cells(row, "air", "helicopter", "troop", "supply")]
        for (kinds, size), row in distinct.items()
    ]
    note = "A unit cannot go by air or helicopter where the cell is blank. By sea it needs both kinds of space."
    return Chart("loads", "Transport costs", ["Unit", "Air", "Helicopter", "Sea: troop", "Sea: supply"], rows, note)


def _radius(pack: Components) -> Chart:
    source = pack.charts.provenance_of("radius")
    rows = [
        [Cell("SEAD" if mission == "sead" else _words(mission)), *(Cell(str(each), source) for each in radii)]
        for mission, radii in pack.charts.radius.items()
    ]
    note = "In megahexes. Long range (Rn) doubles it. Minelaying and supply interdiction count as strikes."
    return Chart("radius", "Combat radius", ["Mission", "NATO", "Others"], rows, note)


def _air_modifiers(pack: Components) -> Chart:
    fields = {"intercept_per_megahex": "Interception, each megahex flown", "intercept_aew": "Interception, with AEW"}
    source, (nato, others) = pack.charts.provenance_of("flak_ecm"), pack.charts.flak_ecm
    jammed = [Cell("Flak, against ECM"), Cell(f"{nato:+} NATO, {others:+} others", source)]
    printed = {
        "Interception, against stealth": "-12",
        "Flak, in a Wild Weasel area": "+2",
        "Air combat, own AEW or ECM (the enemy's subtract)": "+2 NATO, +1 others",
        "Air combat, twice the steps (half subtracts)": "+2",
        "Air combat, intercepting or escorting from an area": "+1",
        "Ground strike, on Road Mode": "+4",
        "Ground strike, on Hedgehog Mode": "-3",
        "SEAD, with ECM": "+3 NATO, +2 others",
    }
    rows = [*_singles(pack, fields, "+"), jammed, *_printed(printed)]
    return Chart("air-modifiers", "Air modifiers", ["Roll", "Modifier"], rows, "Flak hits on low rolls.")


def _speeds(pack: Components) -> Chart:
    rows = [[Cell(f"{row.type}, {row.name}"), *_cells(row, "allowance")] for row in pack.ship_types.values()]
    rows += _singles(pack, {"slow_ships": "Less, if slow (Sl)", "cargo_costs": "Cost of handling cargo: {}"})
    return Chart("speeds", "Naval movement", ["Ship", "MP"], rows, "A damaged single vessel has 3 fewer.")


def _sea_modifiers(pack: Components) -> Chart:
    rows = list(_singles(pack, {"detection": "Detection level: {}", "interception": "Interception roll: {}"}, "+"))
    note = (
        "A fleet has the level of its place. A surface fleet at sea adds enemy surveillance and air superiority, up "
        "to 3. The interception roll takes the speed figure for the faster side, and the detection figure for each "
        "level; surveillance counts there only against submarines."
    )
    return Chart("detection-levels", "Detection and naval interception", ["Circumstance", "Value"], rows, note)


def _boxes(pack: Components) -> Chart:
    fields = ("owner", "source", "port", "rail", "road", "undeveloped", "sea_lane", "entry")
    rows = [[Cell(f"{row.name}{' (sea)' * row.sea}"), *_cells(row, *fields)] for row in pack.boxes.values()]
    columns = ["Box", "Owner", "Supplies", "Port", "Rail to", "Road to", "Track to", "Sea to", "Enters at"]
    note = "Each link runs both ways, and is listed once. A track is an undeveloped link."
    return Chart("boxes", "Lines of communication", columns, rows, note)


def _bases(pack: Components) -> Chart:
    rows = []
    for row in pack.bases:
        field = _cells(row, "capacity", "repair") if row.airfield else [Cell(""), Cell("")]
        place = _cells(row, "hex" if row.hex else "box", "nation")
        rows.append(
            [Cell(row.name), *place, *field, *_cells(row, "port", "flak", "entries", "battery", "battery_range")]
        )
    columns = ["Base", "Place", "Nation", "Squadrons", "Repairs", "Port", "Flak", "Entry", "Battery", "Range"]
    note = "An entry such as TC2:4 is four megahexes from that box's hexes on the map."
    return Chart("base-list", "Airfields, ports and batteries", columns, rows, note)


def _cards(pack: Components) -> Chart:
    fields = ("title", "level", "cost", "victory", "requires", "text")
    rows = [
        [Cell(f"{row.number} ({'Soviet' if row.side == 'a' else 'US'})"), *_cells(row, *fields)]
        for row in pack.cards.values()
    ]
    columns = ["Card", "Title", "Level", "Tension", "Victory", "Needs", "Effect"]
    return Chart("deck", "Event cards", columns, rows, "A blank figure is 0.")
