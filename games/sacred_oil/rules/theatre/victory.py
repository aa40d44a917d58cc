"""Scores victory points. The scenario booklet is lost, so all is ours but the south edge (errata, 67.4)."""

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.kit.state import Outcome
from games.sacred_oil.geography import BARRED, MP
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.supply import PACT_REACH, Supply, SupplyLine
from games.sacred_oil.rules.theatre.politics import at_war, controller
from games.sacred_oil.state import State, Unit

_BEACHHEAD_STOCK = 6


class SouthEdge(Event):
    says = "A Soviet division on the south edge of the map would now be in General Supply."


def south_edge(state: State) -> list[str]:
    """Return the hexes of the southern row that a road reaches."""
    geo, row = state.geo, state.sheet.area[3] if state.sheet.area else 0
    known: dict[int, list[str]] = geo.memo("south edge")
    if row not in known:
        hexes = (name for name, (_, its_row) in geo.grid.coordinates.items() if its_row == row)
        known[row] = [name for name in hexes if geo.is_land(name) and geo.has(name, "road")]
    return known[row]


def note_south_edge(state: State) -> Flow[None]:
    """Award the south edge as soon as a division there would be in General Supply (errata)."""
    if not state.sheet.south_edge or state.south_edge_reached or state.phasing != "a" or state.viewer == "b":
        return
    # No path is shorter than the one over an empty map, which spares most searches.
    ends = [*state.sheet.south_edge_sources, *(unit.at for unit in state.units_of("a", "headquarters", "supply-head"))]
    distances = {site: state.geo.distances_to(site, PACT_REACH * MP) for site in south_edge(state)}
    in_range = [site for site, far in distances.items() if any(far.get(end, BARRED) <= PACT_REACH * MP for end in ends)]
    if not in_range:
        return
    counters = state.pack.ground.values()
    division = next((each.name for each in counters if each.division and each.nation == "SU"), None)
    supply = Supply.serving(state, "SU")
    sources = {site: line for site, line in supply.sources.items() if site in state.sheet.south_edge_sources}

    def line_of(unit: Unit) -> SupplyLine:
        return supply.trace(unit, sources, line_of)

    open_hexes = (site for site in in_range if site not in supply.field.enemies)
    if division and any(line_of(Unit(division, "a", site)).status == "general" for site in open_hexes):
        state.south_edge_reached = True
        yield from tell(ALL, SouthEdge())


def is_beachhead(state: State, port: str) -> bool:
    """Tell whether a US port is a General source or, under Detailed Supply, has a convoy's load stockpiled."""
    faction = state.factions["b"]
    stocked = stores.is_detailed(state) and faction.stocks.get(port, 0) >= _BEACHHEAD_STOCK
    return controller(state, port) == "b" and (stocked or faction.convoy_sources.get(port) == "general")


def score(state: State) -> dict[str, int]:
    """Return the Soviet side's points, by what they are for. Everything here is public."""
    sheet, charts, ours, theirs = state.sheet, state.pack.charts, state.factions["a"], state.factions["b"]
    points = {
        "objectives": sum(value for site, value in sheet.objectives.items() if controller(state, site) == "a"),
        "the south edge": sheet.south_edge * state.south_edge_reached,
        "divisions lost": -sheet.division_lost * state.divisions_lost,
        "ports denied": sum(value for site, value in sheet.ports_denied.items() if not is_beachhead(state, site)),
        "ships sunk": sum(value for name, value in sheet.ships_sunk.items() if name in state.sunk),
        "cards": theirs.victory_cost - ours.victory_cost,
        "towns gassed": charts.gassed_town * (len(theirs.towns_gassed) - len(ours.towns_gassed)),
        "external fronts": charts.front_points * sum(state.fronts.values()),
    }
    return {what: value for what, value in points.items() if value}


def note_invasion(state: State) -> None:
    """Fix a campaign's last turn once the invasion begins, since its turns count from then."""
    if not state.last_turn and at_war(state, "SU", state.sheet.invaded):
        state.last_turn = state.turn + state.sheet.turns - 1


def verdict(state: State) -> Outcome | None:
    total, needed = sum(score(state).values()), state.sheet.needed
    if not state.last_turn and state.turn >= state.sheet.build_up:
        return Outcome("b", "the Soviet Union never invaded", -needed)
    if not state.last_turn or state.turn < state.last_turn:
        return None
    winner = "Soviet" if total >= needed else "US"
    words = f"a {winner} victory, with {total} Soviet victory points of the {needed} needed"
    return Outcome("a" if total >= needed else "b", words, total - needed)
