"""Carrying a move out, hex by hex, and what entering a hex takes from the enemy (32)."""

from collections.abc import Iterable

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.air.squadrons import destroy
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.movement_points import spend, tires
from games.sacred_oil.rules.land.moving_stack import Party
from games.sacred_oil.rules.sea.ships import flee_port
from games.sacred_oil.rules.theatre.bases import bridge_name, take_control
from games.sacred_oil.rules.theatre.politics import at_war, controller, holder, home_side
from games.sacred_oil.state import State, Unit


class Moved(Event):
    unit: str
    side: Side
    how: str
    start: str
    end: str
    hexes: list[str]
    says = "{unit} {how} from {start} to {end}."

    def traces(self) -> Iterable[Trace]:
        kind = "retreat" if self.how == "retreats" else "move"
        return [Trace(kind, self.side, self.hexes)] if len(self.hexes) > 1 else []  # type: ignore[arg-type]


class Halted(Event):
    unit: str
    at: str
    reason: str
    says = "{unit} halts in {at}: {reason}."


class Captured(Event):
    unit: str
    place: str
    says = "{unit} takes {place}."


def moved(state: State, unit: Unit, how: str, path: list[str]) -> Flow[None]:
    """A move is seen by both sides, as a counter is that is pushed across the map."""
    geo = state.geo
    hexes = [site for site in path if site in geo.grid]
    yield from tell(ALL, Moved(unit.name, unit.side, how, geo.label(path[0]), geo.label(path[-1]), hexes))


def put(state: State, units: list[Unit], site: str, *, rail: bool = False) -> None:
    for unit in units:
        unit.at, unit.entrained, unit.reserve_of = site, rail, ""
        unit.group = units[0].name if site in state.geo.boxes else ""


def walk(state: State, party: Party, path: list[str]) -> Flow[list[str]]:
    """Follow a path until it ends, or meets something that its owner could not see. Gives the hexes entered."""
    leader, entered, told = party.leader, list[str](), 0
    how = "moves by rail" if party.rail else "moves in Road Mode" if party.mode == "road" else "moves"
    for there in path:
        here = leader.at
        if reason := _hindrance(party, here, there, first=not entered):
            yield from tell(leader.side, Halted(leader.name, here, reason))
            if there in party.field.zones:
                party.effort.balked = [*party.effort.balked, there]
            break
        cost = min(party.price(here, there), max(party.left, 0))
        _step(state, party, here, there)
        entered.append(there)
        if tires(party.effort, cost) or _is_prize(state, leader, there):
            yield from moved(state, leader, how, [party.start, *entered][told:])
            told = len(entered)
        yield from occupy(state, leader, there)
        yield from spend(state, party.units, cost)
        if any(unit.name not in state.units for unit in party.units) or there in party.field.zones:
            break
    if len(entered) > told:
        yield from moved(state, leader, how, [party.start, *entered][told:])
    return entered


def _hindrance(party: Party, here: str, there: str, *, first: bool) -> str | None:
    if barred := (party.why_pinned() if first else None) or party.obstacle(here, there):
        return barred.reason
    if party.effort.hexes >= party.most_hexes:
        return "its supply head is interdicted"
    if party.counter.kind == "railroad" and not party.effort.spent:
        return None
    fight = party.assault_cost("column") if party.must_attack_in(there) else 0
    return "it has too few movement points left" if party.price(here, there) + fight > party.left else None


def _step(state: State, party: Party, here: str, there: str) -> None:
    put(state, party.units, there, rail=party.rail)
    party.effort.in_hand = True
    for effort in party.efforts:
        effort.hexes, effort.free, effort.may_disengage = effort.hexes + 1, False, False
        effort.off_rail |= not party.rail
    if party.effort.interdicted and party.effort.hexes == 3 and stores.is_detailed(state):
        stores.burn_fuel(state, party.leader)
    note_crossing(state, party.leader, here, there)


def note_crossing(state: State, unit: Unit, here: str, there: str) -> None:
    """36.1: a bridge that the enemy has crossed can no longer be blown from afar."""
    edge = state.geo.edges(here).get(there) if here in state.grid else None
    bridge = bridge_name(here, there)
    if edge and edge.bridge and home_side(state, there) != unit.side and bridge not in state.crossed:
        state.crossed.append(bridge)


def _takes(state: State, unit: Unit, site: str) -> bool:
    counter = state.counter(unit)
    if not counter.combat or controller(state, site) != other(unit.side) or state.units_in(site, other(unit.side)):
        return False
    return home_side(state, site) == unit.side or at_war(state, counter.nation, holder(state, site))


def _is_prize(state: State, unit: Unit, site: str) -> bool:
    geo = state.geo
    return (site in geo.bases or site in geo.towns or site in state.sheet.objectives) and _takes(state, unit, site)


def occupy(state: State, unit: Unit, site: str) -> Flow[None]:
    """A combat unit takes control of a site, and the enemy loses what was based there (32.1.4, 32.2.2)."""
    if not _takes(state, unit, site):
        return
    enemy = other(unit.side)
    if _is_prize(state, unit, site):
        yield from tell(ALL, Captured(unit.name, state.geo.label(site)))
    take_control(state, site, unit.side)
    state.factions[enemy].stocks.pop(site, None)
    state.factions[enemy].convoy_sources.pop(site, None)
    if site in state.geo.bases:
        state.operational.pop(site, None)
        state.captured += [] if site in state.captured else [site]
    if site in state.geo.boxes:
        return
    for squadron in state.squadrons_of(enemy):
        if squadron.at == site and not squadron.area:
            yield from destroy(state, squadron)
    for fleet in state.fleets_of(enemy):
        if fleet.at == site and fleet.docked:
            yield from flee_port(state, fleet)
