"""Carries a move out hex by hex, and captures what the enemy has in each hex entered (32)."""

from collections.abc import Iterable

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.air.squadrons import destroy
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.movement_points import fatigue_checks, spend
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.sea.ships import flee_port
from games.sacred_oil.rules.theatre.bases import bridge_name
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


def report_move(state: State, unit: Unit, how: str, path: list[str]) -> Flow[None]:
    """Tell both sides of a move, since both would see the counter cross the map."""
    geo = state.geo
    hexes = [site for site in path if site in geo.grid]
    yield from tell(ALL, Moved(unit.name, unit.side, how, geo.label(path[0]), geo.label(path[-1]), hexes))


def place_units(state: State, units: list[Unit], site: str, *, rail: bool = False) -> None:
    for unit in units:
        unit.at, unit.entrained, unit.reserve_of = site, rail, ""
        unit.group = units[0].name if site in state.geo.boxes else ""


def follow_path(state: State, stack: MovingStack, path: list[str]) -> Flow[list[str]]:
    """Follow a path until it ends, or meets something that its owner could not see. Return the hexes entered."""
    leader, entered, told = stack.leader, list[str](), 0
    how = "moves by rail" if stack.rail else "moves in Road Mode" if stack.mode == "road" else "moves"
    for there in path:
        here = leader.at
        if reason := _why_halted(stack, here, there, first=not entered):
            yield from tell(leader.side, Halted(leader.name, here, reason))
            if there in stack.field.zones:
                stack.effort.balked = [*stack.effort.balked, there]
            break
        cost = min(stack.price(here, there), max(stack.left, 0))
        _step(state, stack, here, there)
        entered.append(there)
        if fatigue_checks(stack.effort, cost) or _is_worth_reporting(state, leader, there):
            yield from report_move(state, leader, how, [stack.start, *entered][told:])
            told = len(entered)
        yield from occupy(state, leader, there)
        yield from spend(state, stack.units, cost)
        if any(unit.name not in state.units for unit in stack.units) or there in stack.field.zones:
            break
    if len(entered) > told:
        yield from report_move(state, leader, how, [stack.start, *entered][told:])
    return entered


def _why_halted(stack: MovingStack, here: str, there: str, *, first: bool) -> str | None:
    if barred := (stack.why_pinned() if first else None) or stack.obstacle(here, there):
        return barred.reason
    if stack.effort.hexes >= stack.most_hexes:
        return "its supply head is interdicted"
    if stack.counter.kind == "railroad" and not stack.effort.spent:
        return None
    fight = stack.assault_cost("column") if stack.must_attack_in(there) else 0
    return "it has too few movement points left" if stack.price(here, there) + fight > stack.left else None


def _step(state: State, stack: MovingStack, here: str, there: str) -> None:
    place_units(state, stack.units, there, rail=stack.rail)
    stack.effort.in_hand = True
    for effort in stack.efforts:
        effort.hexes, effort.free, effort.may_disengage = effort.hexes + 1, False, False
        effort.off_rail |= not stack.rail
    if stack.effort.interdicted and stack.effort.hexes == 3 and stores.is_detailed(state):
        stores.burn_fuel(state, stack.leader)
    note_crossing(state, stack.leader, here, there)


def note_crossing(state: State, unit: Unit, here: str, there: str) -> None:
    """Record that the enemy has crossed a bridge, which can then no longer be blown from afar (36.1)."""
    edge = state.geo.edges(here).get(there) if here in state.grid else None
    bridge = bridge_name(here, there)
    if edge and edge.bridge and home_side(state, there) != unit.side and bridge not in state.crossed:
        state.crossed.append(bridge)


def _captures(state: State, unit: Unit, site: str) -> bool:
    counter = state.counter(unit)
    if not counter.combat or controller(state, site) != other(unit.side) or state.units_in(site, other(unit.side)):
        return False
    return home_side(state, site) == unit.side or at_war(state, counter.nation, holder(state, site))


def _is_worth_reporting(state: State, unit: Unit, site: str) -> bool:
    geo = state.geo
    return (site in geo.bases or site in geo.towns or site in state.sheet.objectives) and _captures(state, unit, site)


def occupy(state: State, unit: Unit, site: str) -> Flow[None]:
    """Give a combat unit control of a site. The enemy loses what was based there (32.1.4, 32.2.2)."""
    if not _captures(state, unit, site):
        return
    enemy = other(unit.side)
    if _is_worth_reporting(state, unit, site):
        yield from tell(ALL, Captured(unit.name, state.geo.label(site)))
    if home_side(state, site) == unit.side:
        state.control.pop(site, None)
    else:
        state.control[site] = unit.side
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
