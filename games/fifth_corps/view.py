"""Builds what a side knows: all but NATO's hidden battalions, plots and demolition munitions."""

from games.fifth_corps.state import NATO, Secrets, State
from games.kit.sides import Viewer


def view(state: State, viewer: Viewer) -> State:
    return State(
        scenario=state.scenario,
        units=state.units,
        stage=state.stage,
        phase=state.phase,
        passes=state.passes,
        air=state.air,
        land=state.land,
        arsenal=state.arsenal,
        secrets=state.secrets if viewer == NATO else Secrets(),
        jamming=state.jamming,
        chemical_turn=state.chemical_turn,
        exit_points=state.exit_points,
        furthest=state.furthest,
    )
