"""Checks that a pack's files agree, and that a position is sound."""

from collections.abc import Container, Iterable, Iterator
from functools import partial
from typing import get_args

from games.kit.errors import Illegal
from games.kit.pack_io.files import BadPack, PackFault
from games.kit.packs import Pack
from games.kit.sides import SIDES
from games.kit.units import stacks_by_hex
from games.sacred_oil import rows
from games.sacred_oil.components import FLEET_NAMES, LEADERS, Components
from games.sacred_oil.rules import arrivals
from games.sacred_oil.rules.air.squadrons import Mission
from games.sacred_oil.rules.land.movement_points import MOST
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.sea.ships import carriers_of
from games.sacred_oil.rules.theatre.tension import EFFECTS
from games.sacred_oil.state import State
from games.sacred_oil.tables import ODDS

_RATINGS = get_args(rows.Flak)[1:]
_NUMBERED_TABLES = (
    *("fatigue-21", "fatigue-31", "fatigue-41", "cadre", *(f"combat-{odds}" for odds in ODDS), "weather"),
    *("air-combat", "flak-evasion", "ground-strike", "sead", "helicopter-interception", "raid-assault"),
    *("naval-combat", "detected", "naval-interception", "missile-distribution", "screening", "fleet-screen", "convoy"),
    *("missile-chemicals", "nuclear", "contamination", "decay", "intelligence", "tension", "front", "front-at-peace"),
)
_RELEASES = [f"{a}-{b}-{c}" for a in ("soviet", "us") for b in ("requests", "answers") for c in ("chemical", "nuclear")]
_NAMED_TABLES = {"flak": _RATINGS, "missile-defence": _RATINGS, "raid-ingress": _RATINGS, "release": _RELEASES}
_CHART_KEYS = {
    "mode_costs": ("tactical", "road", "hedgehog", "leaving-hedgehog"),
    "link_costs": ("rail", "road", "undeveloped"),
    "radius": [mission for mission in get_args(Mission) if mission not in ("ferry", "interdict", "mine")],
    "cargo_costs": ("port", "beach", "shift"),
    "detection": ("port", "submarine", "off-map", "open-sea", "coast", "surveillance", "air-superiority"),
    "interception": ("speed", "detection", "emissions", "surveillance"),
}


def _unknown(file: str, what: str, names: Iterable[str], known: Container[str]) -> Iterator[PackFault]:
    return (
        PackFault(file, 0, "", f'there is no {what} "{name}"') for name in dict.fromkeys(names) if name not in known
    )


def build_components(pack: Pack) -> Components:
    """Build the components, or raise `BadPack` if the files disagree. Each check relies on the one before."""
    if faults := list(_counter_faults(pack)):
        raise BadPack(faults)
    components = Components(pack)
    for stage in (_chart_faults, _place_faults, _scenario_faults, _opening_faults):
        if faults := list(stage(components)):
            raise BadPack(faults)
    return components


def _counter_faults(pack: Pack) -> Iterator[PackFault]:
    nations = {row.code for row in pack.rows("nations.csv", rows.NationRow)}
    yield from _unknown("nations.csv", "nation", LEADERS.values(), nations)
    seen = {name for side in SIDES for name in FLEET_NAMES[side]}
    for file in ("ground-units.csv", "squadrons.csv", "ships.csv", "bases.csv"):
        for number, row in enumerate(pack.files.get(file, []), start=2):
            yield from _unknown(file, "nation", [row.nation], nations)
            if row.name in seen:
                yield PackFault(file, number, "name", f'"{row.name}" is the name of something else')
            seen.add(row.name)
    units = pack.rows("ground-units.csv", rows.GroundRow)
    yield from _unknown(
        "ground-units.csv", "parent", (row.parent for row in units if row.parent), {row.name for row in units}
    )
    types = {row.type for row in pack.rows("ship-types.csv", rows.ShipTypeRow)}
    yield from _unknown("ships.csv", "ship type", (row.type for row in pack.rows("ships.csv", rows.ShipRow)), types)


def _chart_faults(pack: Components) -> Iterator[PackFault]:
    needed = (*pack.board.terrain.values(), "city", "urban", "road", "rail", "alpine", "minor-river", "major-river")
    yield from _unknown("terrain.csv", "row for", needed, pack.terrain)
    for chart, keys in _CHART_KEYS.items():
        yield from _unknown("charts.toml", f"{chart} entry", keys, getattr(pack.charts, chart))
    tables = pack.tables.columns
    yield from _unknown("tables", "table", (*_NUMBERED_TABLES, *_NAMED_TABLES), tables)
    for table, columns in _NAMED_TABLES.items():
        yield from _unknown("tables", f"{table} column", columns, tables.get(table, columns))
    for table in _NUMBERED_TABLES:
        if not all(column.removeprefix("-").isdigit() for column in tables.get(table, ())):
            yield PackFault("tables", 0, "column", f"the columns of {table} are whole numbers")
    results = (result for odds in ODDS for column in tables.get(f"combat-{odds}", {}).values() for _, result in column)
    yield from _unknown("tables", "combat result", results, ("D", "C", "A1", "A2"))


def _place_faults(pack: Components) -> Iterator[PackFault]:
    grid, boxes = pack.board.grid, pack.boxes.values()
    yield from _unknown("bases.csv", "hex", (base.hex for base in pack.bases if base.hex), grid)
    entries = (entry.partition(":")[0] for base in pack.bases for entry in base.entries)
    yield from _unknown("bases.csv", "box", (*(base.box for base in pack.bases if not base.hex), *entries), pack.boxes)
    yield from _unknown("boxes.csv", "hex", (name for box in boxes for name in box.entry), grid)
    linked = (name for box in boxes for name in (*box.rail, *box.road, *box.undeveloped, *box.sea_lane))
    yield from _unknown("boxes.csv", "box", linked, pack.boxes)
    yield from _unknown("boxes.csv", "owner", (box.owner for box in boxes), ("", "nato", "pact", *pack.nations))
    yield from _unknown("cards.csv", "card", (card.requires for card in pack.cards.values()), ("", *pack.cards))
    sites = {*(base.name for base in pack.bases), *pack.boxes}
    known: dict[str, Container[str]] = {"nation": pack.nations, "site": sites}
    for what, *arguments in (effect.split(":") for card in pack.cards.values() for effect in card.effects):
        kinds = EFFECTS.get(what, ())
        pairs = list(zip(kinds, arguments, strict=False))
        numbers = all(word.removeprefix("-").isdigit() for kind, word in pairs if kind == "number")
        names = all(word in known.get(kind, [word]) for kind, word in pairs)
        if not (kinds and len(kinds) == len(arguments) and numbers and names):
            yield PackFault("cards.csv", 0, "effects", f'"{":".join([what, *arguments])}" is not an effect')


def _scenario_faults(pack: Components) -> Iterator[PackFault]:
    for name, sheet in pack.scenarios.items():
        in_list, in_sheet = (partial(_unknown, f"scenarios/{name}.{kind}") for kind in ("csv", "toml"))
        forces, geo = pack.forces[name].values(), pack.geography(name)
        counters = {*pack.ground, *pack.squadrons, *pack.ships}
        yield from in_list("counter", (row.name for row in forces), counters)
        nations = [pack.nation_of(row.name) for row in forces if row.name in counters]
        nations += [*LEADERS.values(), *sheet.commitment, *(nation for war in sheet.wars for nation in war)]
        yield from in_sheet("side for the nation", nations + [sheet.invaded] * bool(sheet.build_up), sheet.sides)
        yield from in_sheet("nation", sheet.sides, pack.nations)
        sites = {*geo.grid, *geo.boxes, *geo.bases}
        afloat = {row.name for row in forces if row.name in pack.ships}
        yield from in_list("place", (site for row in forces for site in row.at), sites | afloat)
        yield from in_list("card", (row.card for row in forces), ("", *pack.cards))
        yield from in_list("task force", (row.task_force for row in forces), ("", *FLEET_NAMES["a"], *FLEET_NAMES["b"]))
        yield from in_sheet("place", (*sheet.control, *sheet.operational, *sheet.sources, *sheet.stocks), sites)
        yield from in_sheet("hex", (*sheet.objectives, *sheet.ports_denied, *sheet.mines), geo.grid)
        for row in forces:
            for site in (site for site in row.at if site in geo.grid):
                if not (geo.navigable(site) if row.name in pack.ships else geo.is_land(site)):
                    yield PackFault(f"scenarios/{name}.csv", 0, "at", f"{row.name} cannot be in {site}")


def _opening_faults(pack: Components) -> Iterator[PackFault]:
    for name in pack.scenarios:
        try:
            state = arrivals.opening(pack, name, [])
        except Illegal as error:
            yield PackFault(f"scenarios/{name}.csv", 0, "at", error.reason)
            continue
        for site in {unit.at for unit in state.units_of("a")} & {unit.at for unit in state.units_of("b")}:
            if site in state.grid:
                yield PackFault(f"scenarios/{name}.csv", 0, "at", f"both sides set up in {site}")


def assert_invariants(state: State) -> None:
    geo, forces = state.geo, state.pack.forces[state.scenario]
    for unit in state.units.values():
        assert 0 <= unit.losses < state.counter(unit).steps, f"{unit.name} has {unit.losses} losses"
        assert 0 <= unit.fatigue <= 2, f"{unit.name} is at fatigue {unit.fatigue}"
        assert unit.name not in state.secrets[unit.side].lost, f"{unit.name} is both lost and in play"
        assert unit.at in geo.grid or unit.at in geo.links or unit.at in state.ships, f"{unit.name} is nowhere"

    for site, units in stacks_by_hex(
        state.units.values(), lambda unit: unit.at if unit.at in geo.grid else None
    ).items():
        assert geo.is_land(site), f"{units[0].name} is at sea"
        assert len({unit.side for unit in units}) == 1, f"both sides are in {site}"
        as_set_up = all(unit.name in forces and forces[unit.name].at[0] == site for unit in units)
        fits = all(has_room(state, site, [unit], entrained=unit.entrained, there=units) for unit in units)
        assert fits or as_set_up, f"{site} is overstacked"
    assert all(effort.spent <= MOST for effort in state.efforts.values()), "a unit has spent more than 50 MP"
    assert not state.revealed, "a combat is unfinished"
    _assert_conserved(state)
    for ship in state.ships.values():
        assert ship.name in state.fleets[ship.fleet].ships, f"{ship.name} is in no fleet"
    assert all(name in state.ships for cargo in state.cargoes for name in carriers_of(cargo)), "cargo has no ship"
    for squadron in state.squadrons.values():
        assert squadron.lost + squadron.damaged <= state.aircraft(squadron).steps, f"{squadron.name} has too few steps"


def _assert_conserved(state: State) -> None:
    """Assert that every released counter is in play, due, lost, or replaced by its parent or its parts."""
    known = {*state.units, *state.squadrons, *state.ships, *state.sunk}
    known.update(name for secrets in state.secrets.values() for name in (*secrets.lost, *secrets.due))
    played = ("", *state.factions["a"].cards, *state.factions["b"].cards)
    for row in state.pack.forces[state.scenario].values():
        counter = state.pack.ground.get(row.name)
        family = [row.name, counter.row.parent, *state.pack.parts.get(row.name, ())] if counter else [row.name]
        generic = counter is not None and counter.division and counter.alliance == "pact"
        assert row.card not in played or generic or known.intersection(family), f"{row.name} has vanished"
