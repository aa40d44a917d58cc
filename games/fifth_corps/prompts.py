"""What a player must know to write a phase's orders, in plain words."""

from collections.abc import Iterator

from games.fifth_corps.activation import after_finishing, hindrance, may_flip, points_left
from games.fifth_corps.air_power import is_opening, may_strike
from games.fifth_corps.airborne import drop_ban
from games.fifth_corps.artillery import air_points
from games.fifth_corps.orders import Forfeit
from games.fifth_corps.reinforcements import arrivals, entry_of, left_behind, march_order, may_station, open_entries
from games.fifth_corps.stacking import overstacked
from games.fifth_corps.state import NATO, PACT, SIDE_NAMES, State, halves, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.orders import Done, Pass
from games.kit.words import listed


def phase_title(state: State) -> str:
    phase = state.phase
    return f"{SIDE_NAMES[phase.side]} {'initial phase' if phase.initial else f'phase {(phase.number + 1) // 2}'}"


def opening_notes(view: State) -> Iterator[str]:
    sheet = view.sheet
    if not is_opening(view):
        return
    if sheet.contaminated_hexes and view.turn == 1 and not view.land.contaminated:
        gates = listed(view.theatre.entries[NATO])
        yield f'First, "contaminate HEX..." slows NATO in {sheet.contaminated_hexes} hexes. NATO enters at {gates}.'
    if may_strike(view):
        what = "UNIT" if sheet.strike == "units" else "HEX"
        yield f'First, "strike {what}..." spends all your Air Points on {sheet.strike_targets} targets.'
    if points := air_points(view, PACT):
        yield f'Before anything moves, "interdict HEX with N" puts some of your {points} Air Points on a hex.'


def _arrival_notes(view: State) -> Iterator[str]:
    side, due = view.phase.side, arrivals(view)
    if not drop_ban(view):
        waiting = listed(names_of(view.forces(side, "airborne")))
        yield f'Before anything moves, "drop UNIT... in HEX..." can land {waiting}, a whole regiment at a time.'
    if not due:
        return
    gates = (f"{hex}{'*' * (view.theatre.gates[hex] == 'autobahn')}" for hex in open_entries(Ground(view), side))
    yield f"Bring on your reinforcements now, or lose them. Entry hexes (* Autobahn): {', '.join(gates)}."
    if side == NATO:
        yield f'Write "enter UNIT at HEX to HEX", or "march FORMATION to HEX", for {listed(names_of(due))}.'
        return
    yield 'Before any unit moves, write "assign FORMATION to HEX" for each; then "march FORMATION to HEX", or "enter".'
    for formation in dict.fromkeys(unit.formation for unit in due):
        columns = march_order(view, formation) or [[unit.name for unit in due if unit.formation == formation]]
        parts = (" ".join(each) + (f" (at {hex})" if (hex := entry_of(view, each[0])) else "") for each in columns)
        yield f"- {formation}{', in two columns' * (len(columns) > 1)}: {'; and '.join(parts)}"
    if view.sheet.one_division_north_of and view.turn == 1:
        yield f"One division must enter north of {view.sheet.one_division_north_of}{view.theatre.east_edge}."
    if helicopters := [unit.name for unit in due if may_station(view, unit)]:
        yield f'To have {listed(helicopters)} give support from off the map, write "station UNIT...".'


def _crowded(view: State) -> list[str]:
    return [hex for hex, stack in Ground(after_finishing(view)).stacks.items() if overstacked(stack)]


def ending(view: State) -> Forfeit | Done:
    """The next line towards ending the phase, whatever that costs."""
    return Forfeit(late) if (late := left_behind(view)) else Done(anyway=bool(_crowded(view)))


def check_ending(view: State, order: Done | Pass) -> Done | Pass:
    """A slip should not cost a unit. Drafts end in `done anyway`, so that is not enough to lose reinforcements."""
    if late := left_behind(view):
        mend = 'Add "enter" lines' + ', and "assign" or "attach" lines above all moves' * (view.phase.side == PACT)
        raise Illegal(f"{listed(late)} would be lost, not having been brought on", "17.13", f'{mend}; or "forfeit".')
    if order != Done(anyway=True) and (crowded := _crowded(view)):
        hint = 'Move some away; or write "done anyway".'
        raise Illegal(f"units would be lost from the overstacked {listed(crowded)}", "7.0", hint)
    return order


def describe_ending(view: State) -> Iterator[str]:
    if late := [unit.name for unit in arrivals(view) if not may_station(view, unit)]:
        yield f"Take care: {listed(late)} will be lost, not having been brought on."
    if crowded := _crowded(view):
        yield f"Take care: units will be lost from the overstacked {listed(crowded)}."
    state = after_finishing(view)
    idle = [unit.name for unit in state.forces(state.phase.side) if may_flip(state, unit)]
    if idle and state.phase.initial:
        yield f"Unable to move again this turn, being neither moved nor flipped: {listed(idle)}."


def phase_prompt(view: State) -> str:
    phase, state = view.phase, after_finishing(view)
    lines = ['Move and attack with one unit or stack at a time, and end with "done".']
    for stack in phase.active.stacks:
        if units := [unit for unit in view.named(stack) if unit.hex and not unit.exhausted]:
            lines.append(f"{listed(names_of(units))} can go on, with {halves(points_left(view, units))} OP.")
    if phase.initial:
        lines.append(
            f"Each has {view.pack.charts.allowance} OP, and gains 1 FP for using any. A unit that you neither move "
            'nor "flip" now cannot move again this turn.'
        )
    else:
        free = [unit.name for unit in state.forces(phase.side) if not hindrance(state, unit)]
        lines.append(f"Free to move, at 1 OP more for each hex or attack and for 1 more FP: {listed(free)}.")
    if view.passes and not phase.acted:
        lines.append('Your opponent has passed, so "pass" ends the turn.')
    return "\n".join([*lines, *opening_notes(view), *_arrival_notes(view)])
