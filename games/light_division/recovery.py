"""Recovery from fatigue (10.3)."""

from games.kit.flow import Flow, tell
from games.kit.sides import ALL, SIDES
from games.light_division.concepts import eliminate, headquarters_of, put
from games.light_division.events import HelicoptersReturned
from games.light_division.state import State


def recovery_phase(state: State) -> Flow[None]:
    """All but aircraft recover. Helicopters go back to their headquarters, or are lost with it (10.31)."""
    for name, unit in state.units.items():
        unit.just_landed = False
        unit.fatigued &= state.counter(name).arm == "air"
    for name in [name for side in SIDES for name in state.in_box(side, "map", "helicopter")]:
        headquarters = headquarters_of(state, name)
        if headquarters is None:
            yield from eliminate(state, [name], "for want of a headquarters")
        elif (hex := state.units[headquarters].hex) != state.units[name].hex:
            put(state, [name], hex)
            yield from tell(ALL, HelicoptersReturned([name], hex))


def end_phase(state: State) -> None:
    """Aircraft recover and leave their missions (10.32, 11.4), and unused advantages lapse (17.13)."""
    for side in SIDES:
        for name in state.in_box(side, "display", "air"):
            state.units[name].fatigued, state.units[name].mission = False, "none"
    for allocation in state.allocations.values():
        allocation.advantages = 0
    state.air_winner, state.advantage_rolled, state.delays = None, [], {}
