"""Builds what each side knows. Without `double-blind`, only orders not yet carried out are secret."""

import msgspec

from games.kit.sides import SIDES, Side, Viewer, other
from games.second_fleet.rules.activation import is_overstacked
from games.second_fleet.rules.forces import nearest_open_water
from games.second_fleet.rules.setup import ready_hex
from games.second_fleet.state import Command, Intentions, State, Unit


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
    """Return a unit as the viewer knows it. Of an undetected enemy it knows the counter and the damage."""
    if unit.side == viewer or state.is_seen(unit):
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
    """Return each side's tracks. Which side an enemy group's marker shows is known only while it is in sight."""
    known = {}
    for side, command in state.commands.items():
        in_sight = {unit.group for unit in units.values() if unit.side == side and unit.status == "play"}
        task_forces = [number for number in command.task_forces if side == viewer or number in in_sight]
        known[side] = msgspec.structs.replace(command, task_forces=task_forces)
    return known


def guess_unseen(view: State) -> State:
    """Return a position for a sandbox, with each unseen enemy in its last known or ready hex, if there is room."""
    state = view.clone()
    in_play = [unit for unit in state.units.values() if unit.status == "play"]
    for unit in (each for each in in_play if each.arm != "air" and not each.hex):
        contact = state.contacts.get(unit.name)
        hex = contact.hex if contact else nearest_open_water(state, [unit], ready_hex(state, unit))
        if state.units_in(hex, other(unit.side)) or is_overstacked(state, [unit, *state.units_in(hex, unit.side)]):
            unit.status = "left"
        else:
            unit.hex = hex
    for unit in (each for each in in_play if each.carrier):
        carrier = state.units[unit.carrier]
        if carrier.status != "play" and not carrier.hex:
            unit.status = "left"
    return state
