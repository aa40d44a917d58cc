"""Makes room where a hex or an airfield is still overstacked when the limit applies (6.0, 26.2)."""

from games.kit.flow import Flow, tell
from games.kit.sides import ALL, SIDES, Side
from games.kit.units import stacks_by_hex
from games.second_fleet.rules.activation import adjust_groups, has_settled, is_overstacked
from games.second_fleet.rules.airfields import WARPLANES_PER_AIRFIELD, airfields_for, parked
from games.second_fleet.rules.damage import destroy
from games.second_fleet.rules.decisions import pick_hex, pick_units
from games.second_fleet.rules.detection import share_markers
from games.second_fleet.rules.events import Placed
from games.second_fleet.rules.sailing import SeaMove, sail
from games.second_fleet.state import COMBAT_SHIPS, State, Unit


def crowded_hexes(state: State, side: Side) -> list[str]:
    stacks = stacks_by_hex(state.afloat(side, "surface"))
    return [hex for hex, ships in stacks.items() if is_overstacked(state, ships)]


def _able_to_leave(state: State, side: Side, hex: str) -> list[Unit]:
    """Return the combat ships that have not moved, those in no group and the last to arrive first."""
    ships = [ship for ship in state.afloat(side, "surface")[::-1] if ship.hex == hex and ship.type in COMBAT_SHIPS]
    waiting = state.active.units if state.active and not state.active.moved else []
    unmoved = [ship for ship in ships if ship.name in waiting or not has_settled(state, ship)]
    return sorted(unmoved, key=lambda ship: bool(ship.group))


def thin_stacks(state: State, side: Side) -> Flow[None]:
    """Have the owner sail ships out of each hex that holds more than twelve (6.0)."""
    for hex in crowded_hexes(state, side):
        able = _able_to_leave(state, side, hex)
        while able and is_overstacked(state, state.units_in(hex, side)):
            (ship,) = yield from pick_units(state, side, f"{hex} is overstacked, and a ship must leave.", able)
            able.remove(ship)
            paths = SeaMove(state, [ship]).destinations()
            if room := state.nearest_first(hex, paths):
                to = yield from pick_hex(side, f"{ship.name} must leave {hex}.", room[:1] if state.blind else room)
                grouped, ship.group = ship.group, 0
                yield from sail(state, [ship], paths[to], fast=False)
                if grouped:
                    yield from adjust_groups(state, side)


def _thin_airfield(state: State, hex: str) -> Flow[None]:
    side = state.pack.bases[hex].side
    if (excess := len(here := parked(state, hex, side)) - WARPLANES_PER_AIRFIELD) <= 0:
        return
    free = [unit for unit in here[::-1] if not state.pack.fronts[unit.counter].home]
    for unit in (yield from pick_units(state, side, f"{hex} is overstacked, and aircraft must leave.", free, excess)):
        if fields := state.nearest_first(hex, airfields_for(state, [unit])):
            unit.hex = yield from pick_hex(side, f"There is no room for {unit.name} in {hex}.", fields)
            yield from tell(ALL, Placed([unit.name], state.board.label(unit.hex)))
        else:
            yield from destroy(state, unit, "lost, with nowhere to land")


def relieve_crowding(state: State) -> Flow[None]:
    """Move units on wherever reinforcements have left a hex or an airfield overstacked (26.2)."""
    for hex in state.bases:
        yield from _thin_airfield(state, hex)
    for side in SIDES:
        yield from thin_stacks(state, side)
    yield from share_markers(state)
