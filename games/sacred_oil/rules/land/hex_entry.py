"""Carries a move out hex by hex, and captures what the enemy has in each hex entered (32)."""

from collections.abc import Iterable
from itertools import pairwise

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.air.squadrons import destroy
from games.sacred_oil.rules.land.bridges import ask_demolition
from games.sacred_oil.rules.land.movement_points import Halted, count_hex, fatigue_checks, spend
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


class Captured(Event):
    unit: str
    place: str
    says = "{unit} takes {place}."
    notable = True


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
    """Follow a path until it ends, or meets something that its owner could not foresee. Return the hexes entered."""
    leader, entered, untold = stack.leader, list[str](), [stack.start]
    how = "moves by rail" if stack.rail else "moves in Road Mode" if stack.mode == "road" else "moves"

    def report() -> Flow[None]:
        if untold[1:]:
            yield from report_move(state, leader, how, list(untold))
            del untold[:-1]

    for there in path:
        here, ahead, standing = leader.at, path[len(entered) :], len(state.damaged)
        while stack.effort.in_hand and (order := (yield from ask_demolition(state, here, close=True))):
            yield from report()
            yield from order.carry_out(state, other(leader.side))
        blown = any(bridge_name(*pair) in state.damaged[standing:] for pair in pairwise([here, *ahead]))
        if reason := "a bridge on its way is down" if blown else _why_halted(stack, here, there, first=not entered):
            yield from report()
            yield from tell(leader.side, Halted(leader.name, here, reason))
            if there in stack.field.zones and not blown:
                stack.effort.balked = [*stack.effort.balked, there]
            break
        cost = min(stack.price(here, there), max(stack.left, 0))
        yield from _step(state, stack, here, there)
        entered.append(there)
        untold.append(there)
        if fatigue_checks(stack.effort, cost) or _is_worth_reporting(state, leader, there):
            yield from report()
        yield from occupy(state, leader, there)
        yield from spend(state, stack.units, cost)
        if any(unit.name not in state.units for unit in stack.units) or there in stack.field.zones:
            break
    yield from report()
    return entered


def _why_halted(stack: MovingStack, here: str, there: str, *, first: bool) -> str | None:
    if barred := (stack.why_pinned() if first else None) or stack.obstacle(here, there):
        return barred.reason
    if stack.effort.hexes >= stack.most_hexes:
        return "its supply head is interdicted"
    if stack.counter.kind == "railroad" and not stack.effort.spent:
        return None
    cost = stack.price(here, there) + stack.assault_cost("column") * stack.must_attack_in(there)
    if cost > stack.left:
        return "it has too few movement points left"
    return None if stack.has_fuel(cost, 1) else "it has too little fuel"


def _step(state: State, stack: MovingStack, here: str, there: str) -> Flow[None]:
    place_units(state, stack.units, there, rail=stack.rail)
    stack.effort.in_hand = True
    for effort in stack.efforts:
        effort.off_rail |= not stack.rail
    note_crossing(state, stack.leader, here, there)
    yield from count_hex(state, stack.units)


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
