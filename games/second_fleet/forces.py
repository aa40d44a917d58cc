"""Makes a scenario's units, and says where each line of its deployment may go (13.0, 15.0, 28.3)."""

from collections import Counter
from collections.abc import Sequence

from games.kit.errors import Illegal
from games.kit.sides import other
from games.second_fleet.components import Components
from games.second_fleet.groups import has_room, is_overstacked
from games.second_fleet.rows import Force, Preparedness
from games.second_fleet.state import State, Unit
from games.second_fleet.units import SUPPLY_SHIPS, afloat, is_open, new_unit
from games.second_fleet.weather import terrain_of

LEVELS: tuple[Preparedness, ...] = ("low", "moderate", "high")


def preparedness(options: Sequence[str]) -> Preparedness:
    return next((level for level in LEVELS[:0:-1] if f"{level}-preparedness" in options), "low")


def muster(pack: Components, scenario: str, options: Sequence[str]) -> dict[str, Unit]:
    """Every unit that might take part, all of them waiting. Supply ships come only with logistics (26.1, 28.3)."""
    ready = LEVELS[: LEVELS.index(preparedness(options)) + 1]
    listed = [
        (entry, counter, force.wing)
        for entry, force in enumerate(pack.forces[scenario])
        for counter in force.units
        if force.level in ready and ("logistics" in options or pack.fronts[counter].type not in SUPPLY_SHIPS)
    ]
    spares = pack.charts.future_combatants if "future-combatants" in options else []
    listed += [(-1, counter, []) for counter in (*spares, *([pack.charts.b1] if "b-1" in options else []))]
    crewed = [(entry, counter, wing or pack.fronts[counter].wing) for entry, counter, wing in listed]
    models = Counter(each.rpartition(":")[2] for _, counter, wing in crewed for each in (counter, *wing))
    units: dict[str, Unit] = {}

    def add(counter: str, entry: int, carrier: str = "") -> Unit:
        unit = new_unit(pack.fronts[counter], units, numbered=models[counter.rpartition(":")[2]] > 1)
        unit.entry, unit.carrier, unit.status, unit.position = entry, carrier, "waiting", len(units)
        units[unit.name] = unit
        return unit

    for entry, counter, wing in crewed:
        ship = add(counter, entry)
        for each in wing if ship.type == "CV" else ():
            add(each, -1, ship.name)
    return units


def forces_of(state: State) -> list[Force]:
    return state.pack.forces[state.scenario]


def waiting_in(state: State, entry: int) -> list[Unit]:
    return [unit for unit in state.units.values() if unit.entry == entry and unit.status == "waiting"]


def is_free(force: Force) -> bool:
    return not force.box and (len(force.hexes) != 1 or bool(force.terrain))


def put(state: State, units: Sequence[Unit], hex: str) -> None:
    """A carrier brings its aircraft."""
    for unit in units:
        unit.status, unit.hex = "play", hex
        for each in state.units.values() if unit.type == "CV" else ():
            if each.carrier == unit.name and each.status == "waiting":
                each.status = "play"


def area_words(state: State, force: Force) -> str:
    label, zones = state.board.label, " or ".join(state.pack.zones[zone].title for zone in force.zones)
    airfields = [hex for hex in state.bases if force.airfields_in and is_in_area(state, force, hex)]
    places = [
        *map(label, (*force.hexes, *airfields)),
        *([f"within {force.within} of {label(force.near)}"] if force.near else []),
        *([f"in the {zones} zone"] if zones else []),
    ]
    terrain = f"{' or '.join(force.terrain)} hexes " if force.terrain else ""
    apart = {"no": "", "alone": ", each alone", "from-enemy": ", not next to the enemy"}[force.apart]
    return f"{'together, ' if force.together else ''}{terrain}{' or '.join(places) or 'anywhere'}{apart}"


def is_in_area(state: State, force: Force, hex: str) -> bool:
    if hex in force.hexes:
        return True
    if force.airfields_in:
        return is_open(state, hex, force.side, "airfield") and state.pack.bases[hex].country == force.airfields_in
    return (
        bool(force.terrain)
        and state.board.terrain[hex] in force.terrain
        and (not force.near or state.distance(force.near, hex) <= force.within)
        and (not force.zones or state.zone_of(hex) in force.zones)
    )


def check_placing(state: State, units: Sequence[Unit], hex: str) -> None:
    force, lead, rule = forces_of(state)[units[0].entry], units[0], "28.3" if state.campaign else "13.0"
    if not is_in_area(state, force, hex):
        raise Illegal(f"{lead.name} sets up {area_words(state, force)}", rule)
    if lead.arm == "air":
        if not has_room(state, hex, units):
            raise Illegal(f"{hex} has room for only four INT and ATK units", "6.0")
        return
    if terrain_of(state, hex) == "pack-ice" and any(unit.type not in ("SN", "SB") for unit in units):
        raise Illegal(f"{hex} is frozen at this time of year", "16.2")
    if terrain_of(state, hex) == "land":
        raise Illegal(f"{hex} is land", "5.2")
    if lead.nation == "NO" and hex not in state.pack.norwegian_waters:
        raise Illegal("Norwegian units stay within six hexes of their coast", "5.2")
    _check_company(state, units, hex, force, rule)


def _check_company(state: State, units: Sequence[Unit], hex: str, force: Force, rule: str) -> None:
    lead, near = units[0], {hex, *state.board.grid.neighbours(hex)}
    around = [unit for unit in afloat(state) if unit.hex in near]
    friends = [unit for unit in around if unit.side == lead.side]
    wary = force.apart == "from-enemy" or state.campaign
    if any(unit.side == other(lead.side) and (wary or unit.hex == hex) for unit in around):
        raise Illegal(f"{hex} is too near the enemy", rule)
    if force.apart == "alone" and (len(units) > 1 or any(unit.hex == hex for unit in friends)):
        raise Illegal(f"{lead.name} cannot be stacked with another unit", rule)
    if lonely := [unit.name for unit in around if unit.hex == hex and forces_of(state)[unit.entry].apart == "alone"]:
        raise Illegal(f"{lonely[0]} cannot be stacked with another unit", rule)
    if state.campaign and near & state.bases.keys():
        raise Illegal("free set-up cannot be in or next to a base", rule)
    if state.campaign and lead.arm == "submarine" and (friends or len(units) > 1):
        raise Illegal("a submarine sets up alone, and not next to a friendly unit", rule)
    if force.hexes and force.terrain and hex not in force.hexes:
        placed = {unit.hex for unit in afloat(state) if unit.entry == lead.entry} - {hex, *force.hexes}
        if placed:
            raise Illegal(f"those of these ships that start at sea share one hex, {min(placed)}", rule)
    if is_overstacked(state, [*units, *(unit for unit in friends if unit.hex == hex)]):
        raise Illegal(f"{hex} would hold more than 12 combat ships", "6.0")
