"""Asserts what must hold between any two orders."""

from games.light_division.rules.cycle import MOST_ACTIONS
from games.light_division.rules.units import loads
from games.light_division.schema import REGIMENT
from games.light_division.state import RED, US, State
from games.light_division.terrain import CLOSED


def assert_invariants(state: State) -> None:
    pack, us = state.pack, state.held_by(US)
    assert us.isdisjoint(state.held_by(RED)), "both sides are in one hex"
    assert us.isdisjoint(pack.terrain_map.staging), "a US unit is in a Staging Area"
    assert 0 <= state.cycle.actions <= MOST_ACTIONS, "more actions were spent than were rolled"
    for name, unit in state.units.items():
        assert bool(unit.hex) == (unit.box == "map"), f"{name} is in two places, or in none"
        assert unit.side == state.counter(name).side, f"{name} has changed sides"
    manned = {state.units[name].hex for side in (RED, US) for name in state.ground(side)}
    assert all(pack.terrain_map.main[hex] not in CLOSED for hex in manned), "a ground unit is at sea or on a peak"
    assert manned.issuperset(state.forts), "a fortification is empty"
    for hex, load in loads(state).items():
        is_entry = hex in pack.victory_hexes and pack.victory_hexes[hex].capacity
        assert load <= REGIMENT or (is_entry and state.stage != "recovery"), f"{hex} is overstacked"
    for side, allocation in state.allocations.items():
        assert allocation.long_range + allocation.tactical == state.teams[side], "a team is unaccounted for"
        assert 0 <= allocation.advantages <= allocation.tactical, "an advantage was used twice"
