"""Builds what a side knows. Everything is open but the other side's special forces (17.11)."""

from msgspec.structs import replace

from games.kit.sides import Viewer, other
from games.light_division.state import State


def view_for(state: State, viewer: Viewer) -> State:
    """Build the view field by field, so that a new field stays hidden until someone decides that it is public."""
    return State(
        units=state.units,
        scenario=state.scenario,
        stage=state.stage,
        half=state.half,
        cycle=state.cycle,
        division=state.division,
        forts=state.forts,
        control=state.control,
        airheads=state.airheads,
        beachheads=state.beachheads,
        air_winner=state.air_winner,
        last_missions=state.last_missions,
        allowances=state.allowances,
        staging_area=state.staging_area,
        teams=state.teams,
        allocations={side: replace(teams) for side, teams in state.allocations.items() if side == viewer},
        advantage_rolled=state.advantage_rolled,
        delays={side: delay for side, delay in state.delays.items() if other(side) == viewer},
        silkworms_silenced=state.silkworms_silenced,
    )
