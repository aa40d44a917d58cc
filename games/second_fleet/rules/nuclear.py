"""Checks and scores the use of tactical nuclear weapons (21.0)."""

from collections.abc import Sequence

from games.kit.errors import Illegal
from games.kit.flow import Flow
from games.kit.sides import Side
from games.second_fleet.rules.damage import withdraw
from games.second_fleet.rules.events import announce
from games.second_fleet.rules.politics import NEGOTIATIONS_PROGRESS, escalate
from games.second_fleet.rules.victory import score
from games.second_fleet.state import NATO, SIDE_NAMES, SOVIET, WARPLANES, State, Unit

FIRST_USE = {SOVIET: -60, NATO: 70}


def warhead_multiplier(ships: int) -> int:
    """Return what a warhead multiplies an attack by, which grows with the ships in the hex (21.2)."""
    return 2 + sum(ships >= least for least in (5, 9, 13))


def check_release(state: State) -> None:
    if "nuclear" not in state.options:
        raise Illegal("this match is not played with nuclear weapons", "21.0")
    if state.turn <= 3:
        raise Illegal("nuclear weapons cannot be used in the first three turns", "21.3")
    if not state.politics.first_nuclear and state.politics.armistice >= NEGOTIATIONS_PROGRESS:
        raise Illegal("the negotiations have gone too far for a first use of nuclear weapons", "21.3")


def check_warhead(state: State, unit: Unit, use: str, loaded: Sequence[Unit] = ()) -> None:
    """Raise `Illegal` unless a unit has a warhead for `use`, an attack kind or `aaa`, after those `loaded` (21.1)."""
    check_release(state)
    if use == "base":
        raise Illegal("nuclear weapons cannot be used against bases", "21.2")
    armed = _air_is_armed(state, unit, use) if unit.arm == "air" else use in state.pack.roster(unit.counter).nuclear
    if not armed or unit.nation not in ("US", "UK", "SO"):
        raise Illegal(f"{unit.name} has no nuclear weapon for this", "21.2" if unit.arm == "air" else "21.1")
    if unit.arm == "air":
        key = f"{unit.nation}-{use}"
        used = state.politics.air_nuclear.get(key, 0) + sum(each.nation == unit.nation for each in loaded)
        if used >= state.pack.charts.air_nuclear.get(key, 0):
            raise Illegal(f"there are no more such warheads for {unit.nation} aircraft", "21.1")


def _air_is_armed(state: State, unit: Unit, use: str) -> bool:
    if use == "bombing" and unit.side == NATO:
        based = state.units[unit.carrier].nation == "US" if unit.carrier else state.pack.bases[unit.hex].country == "UK"
        return based and unit.type in WARPLANES
    if use == "bombing":
        return state.has_trait(unit, "nuclear-bombs")
    return unit.type == "RCN" if use == "asw" else use == "ssm" and unit.side == SOVIET


def spend_air_warhead(state: State, unit: Unit, use: str) -> None:
    key = f"{unit.nation}-{use}"
    state.politics.air_nuclear[key] = state.politics.air_nuclear.get(key, 0) + 1


def go_nuclear(state: State, side: Side) -> Flow[None]:
    """Apply the penalties for first use of nuclear weapons, if this is the first (21.3)."""
    if state.politics.first_nuclear:
        return
    state.politics.first_nuclear = side
    yield from score(state, FIRST_USE[side], f"{SIDE_NAMES[side]} first use of nuclear weapons")
    if side == NATO:
        withdraw(state, ["NE"])
        yield from announce("The Netherlands leaves the war.")
        yield from escalate(state)
