"""Who holds NATO's bases (18.5)."""

from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side
from games.second_fleet.damage import damage_base, destroy
from games.second_fleet.events import Announced
from games.second_fleet.state import DESTROYED, NATO, SOVIET, Ground, State
from games.second_fleet.units import aircraft


def ground_strength(state: State, hex: str, side: Side) -> int:
    """NATO always has the base's Intrinsic Defense."""
    ground, values = state.bases[hex].ground.get(side, Ground()), state.pack.charts.ground_values
    markers = ground.marines + ground.paratroops * values["parachute"] + ground.commandos * values["commando"]
    return markers + (state.pack.bases[hex].intrinsic if side == NATO else 0)


def would_fall(state: State, hex: str) -> bool:
    invaders = ground_strength(state, hex, SOVIET)
    return invaders > 0 and invaders >= 2 * ground_strength(state, hex, NATO)


def capture(state: State, hex: str) -> Flow[None]:
    """A captured base is wrecked for the rest of the game."""
    state.bases[hex].captured = True
    for facility in state.pack.bases[hex].facilities:
        yield from damage_base(state, hex, facility, DESTROYED)
    for unit in aircraft(state, NATO):
        if state.pack.fronts[unit.counter].home == hex:
            yield from destroy(state, unit, "lost with its airfield")


def check_control(state: State) -> Flow[None]:
    for hex, garrison in state.bases.items():
        if not garrison.overrun and garrison.captured != would_fall(state, hex):
            odds = f"{ground_strength(state, hex, SOVIET)} to {ground_strength(state, hex, NATO)}"
            news = "is won back by NATO" if garrison.captured else "falls to the Soviets"
            yield from tell(ALL, Announced(f"{state.board.label(hex)} {news}, at {odds}."))
            if garrison.captured:
                garrison.captured = False
            else:
                yield from capture(state, hex)
