"""What must hold between any two orders."""

from games.fifth_corps.stacking import overstacked
from games.fifth_corps.state import HALVES, NATO, State
from games.fifth_corps.zones import Ground


def invariants(state: State) -> None:
    ground, phase = Ground(state), state.phase
    assert not state.units.keys() & state.secrets.statics.keys(), "a battalion is both hidden and revealed"
    assert {*state.units, *state.secrets.statics} >= state.theatre.forces.keys(), "a counter has gone missing"
    for unit in state.units.values():
        assert bool(unit.hex) == (unit.status == "map"), unit
        if unit.hex:
            assert 0 <= unit.fp <= unit.maximum, unit
            assert unit.fp or not unit.flipped, unit
            assert unit.side != NATO or unit.hex not in state.theatre.closed_to_nato, unit
    for hex, stack in ground.stacks.items():
        assert len({unit.side for unit in stack}) == 1, f"both sides are in {hex}"
        assert not overstacked(stack) or (phase.begun and stack[0].side == phase.side), f"{hex} is overstacked"
    assert 0 <= phase.active.spent <= state.pack.charts.allowance * HALVES, phase.active
    assert set(phase.active.units).isdisjoint(phase.finished), phase
    assert state.air.points >= 0, state.air
    assert all(points >= 0 for points in state.jamming.values()), state.jamming
