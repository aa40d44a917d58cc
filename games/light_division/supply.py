"""Supply (14.0)."""

from games.kit.events import PhaseBegan
from games.kit.flow import Flow, tell
from games.kit.paths import reach
from games.kit.sides import ALL, SIDES, Side, other
from games.light_division.concepts import contested, held_by
from games.light_division.events import SupplyChanged
from games.light_division.state import US, State, Supply
from games.light_division.terrain import FLYING, Gait

FIRST_SUPPLY_TURN = 3


def sources(state: State, side: Side) -> list[str]:
    """Controlled airfields and ports, and beachheads (14.21); or Staging Areas and roads off the map (14.22)."""
    pack = state.pack
    if side == US:
        return [hex for hex in state.control if pack.victory_hexes[hex].kind in ("airfield", "port")] + state.beachheads
    return [*sorted(pack.country.staging), *pack.country.edge_roads]


def supplied_hexes(state: State, side: Side) -> set[str]:
    """Where a line can be traced from. Only US lines cross the sea and the peaks (14.11)."""
    closed = contested(state, side) | held_by(state, other(side))
    steps = state.pack.country.steps(FLYING if side == US else Gait())
    starts = [hex for hex in sources(state, side) if hex not in closed]
    return set(reach(starts, lambda here: [(there, 0) for there in steps[here] if there not in closed]).cost)


def supply_phase(state: State) -> Flow[None]:
    """A unit with no line is cut off, and isolated the next time (14.12, 14.13). Ships and aircraft never are."""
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
