"""Traces supply lines, and marks the units that have none (14.0)."""

from games.kit.events import Event, PhaseBegan
from games.kit.fields import Unit
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Situation
from games.kit.paths import reach
from games.kit.sides import ALL, SIDES, Side, other
from games.light_division.state import US, State, Supply
from games.light_division.terrain import FLYING, Mobility

FIRST_SUPPLY_TURN = 3


class SupplyChanged(Event):
    units: list[str]
    status: str
    says = "Now {status}: {units}."


class Supplied(Condition):
    unit: Unit

    syntax = "{unit} [is] supplied"
    help = "Your unit is on the map, and could trace a supply line now."
    example = "1/325 supplied"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        unit = view.units.get(self.unit)
        return unit is not None and unit.hex in supplied_hexes(view, unit.side)


def airfields_and_ports(state: State) -> list[str]:
    """Return the airfields and ports that the US controls."""
    return [hex for hex in state.control if state.pack.victory_hexes[hex].kind in ("airfield", "port")]


def sources(state: State, side: Side) -> list[str]:
    """Return the US's airfields, ports and beachheads (14.21), or the Staging Areas and roads off the map (14.22)."""
    if side == US:
        return airfields_and_ports(state) + state.beachheads
    return [*sorted(state.pack.map.staging), *state.pack.map.edge_roads]


def supplied_hexes(state: State, side: Side) -> set[str]:
    """Return the hexes from which a line can be traced. Only US lines cross the sea and the peaks (14.11)."""
    closed = state.contested(side) | state.held_by(other(side))
    steps = state.pack.map.steps(FLYING if side == US else Mobility())
    starts = [hex for hex in sources(state, side) if hex not in closed]
    return set(reach(starts, lambda here: [(there, 0) for there in steps[here] if there not in closed]).cost)


def supply_phase(state: State) -> Flow[None]:
    """Mark each unit on the map that has no line as cut off, or as isolated the second time (14.12, 14.13)."""
    if state.turn < FIRST_SUPPLY_TURN:
        return
    changes: dict[Supply, list[str]] = {}
    for side in SIDES:
        supplied = supplied_hexes(state, side)
        for name in state.in_box(side, "map"):
            unit = state.units[name]
            worse: Supply = "cut off" if unit.supply == "supplied" else "isolated"
            status: Supply = "supplied" if unit.hex in supplied else worse
            if status != unit.supply:
                unit.supply = status
                changes.setdefault(status, []).append(name)
    if changes:
        yield from tell(ALL, PhaseBegan("Supply Phase"))
    for status, names in changes.items():
        yield from tell(ALL, SupplyChanged(names, status))
