"""What each side knows. As printed, only orders that have not been carried out are secret."""

import msgspec

from games.kit.sides import SIDES, Side, Viewer
from games.second_fleet.state import Command, Intentions, State, Unit
from games.second_fleet.units import is_seen


def view_for(state: State, viewer: Viewer) -> State:
    hidden = state.blind and state.side != viewer
    units = {name: _as_known(state, unit, viewer) for name, unit in state.units.items()} if state.blind else state.units
    return State(
        units,
        state.bases,
        scenario=state.scenario,
        phase=state.phase,
        side=state.side,
        segment=state.segment,
        first=state.first,
        arm=state.arm,
        active=None if hidden else state.active,
        activated=[] if hidden else state.activated,
        hunted=state.hunted,
        foreign_strikes=state.foreign_strikes,
        period=state.period,
        weather=state.weather,
        mines=state.mines,
        points=state.points,
        commands=_commands(state, units, viewer) if state.blind else state.commands,
        intentions={side: state.intentions[side] if side == viewer else Intentions() for side in SIDES},
        politics=state.politics,
        contacts=state.contacts,
    )


def _as_known(state: State, unit: Unit, viewer: Viewer) -> Unit:
    """Under `double-blind`, an undetected enemy is only a name in the order of battle, with its damage."""
    if unit.side == viewer or is_seen(state, unit):
        return unit
    on_mission = unit.duty not in ("", "cap", "cap-over", "returning")
    return Unit(
        unit.name,
        unit.counter,
        unit.side,
        unit.nation,
        unit.type,
        unit.arm,
        unit.entry,
        unit.status,
        carrier=unit.carrier,
        damaged=unit.damaged,
        duty=unit.duty if on_mission else "",
        zone=unit.zone if on_mission else "",
    )


def _commands(state: State, units: dict[str, Unit], viewer: Viewer) -> dict[Side, Command]:
    """Which side a group's marker shows is known only while the group is in sight."""
    known = {}
    for side, command in state.commands.items():
        in_sight = {unit.group for unit in units.values() if unit.side == side and unit.status == "play"}
        task_forces = [number for number in command.task_forces if side == viewer or number in in_sight]
        known[side] = msgspec.structs.replace(command, task_forces=task_forces)
    return known
