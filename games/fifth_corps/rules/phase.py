"""Asks for the orders of a Player Phase or of the Pact's nuclear fire, and words the prompts for them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from games.fifth_corps.rules import (
    activation,
    air_power,
    airborne,
    airmobile,
    bridges,
    deployment,
    encounters,
    friction,
    marches,
    movement,
    nuclear,
    reinforcements,
    slips,
    stacking,
    supply,
    terrain,
    victory,
)
from games.fifth_corps.rules.activation import after_finishing, doomed, may_flip
from games.fifth_corps.rules.combat import advance, artillery, attack, battle, counterbattery, retreat
from games.fifth_corps.rules.reinforcements import Forfeit, left_behind, march_order, open_entries
from games.fifth_corps.rules.stacking import crowded_hexes
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import NATO, PACT, State, halves
from games.kit import commands
from games.kit.commands import Command, commands_in
from games.kit.errors import Illegal
from games.kit.orders import Done, Order, Pass, Policy
from games.kit.questions import Option
from games.kit.units import names_of
from games.kit.words import listed

_FIRST = (air_power, airborne, reinforcements, marches, activation.FlipAll, movement, attack, airmobile.Lift)
_NEXT = (activation, airmobile, counterbattery, bridges, nuclear)
_REST = (advance, artillery, battle, deployment, encounters, friction, retreat, stacking, supply, terrain, victory)
_FIRST_GO = (
    'It gains 1 Friction Point (FP) for using any. A unit that you neither move nor "flip" now cannot move again this '
    "turn."
)
_AGAIN = "Going again costs a unit 1 more Friction Point (FP), and 1 OP extra for each hex or attack."
_MARCH = 'Send each formation on its way with "march FORMATION to HEX", or one unit at a time with "enter".'
_COMMANDS = commands_in(Command, *_FIRST, *_NEXT, *_REST)
"""Every command that a topic defines, in the order in which they are explained and offered."""


class IdlePolicy(Policy):
    then: Literal["pass", "wait"] = "pass"

    kind = "idle"
    syntax = "idle {then}"
    help = "What happens in a phase in which no unit of yours can move. `wait` keeps it for bombarding and demolition."
    example = "idle wait"
    wording = "nothing can move|no unit can move; if|when ="


def is_idle(state: State) -> bool:
    """Tell whether a phase opens with no unit able to move, flip or arrive."""
    phase, units = state.phase, state.forces(state.phase.side)
    if phase.begun or state.arrivals() or not airborne.why_no_drop(state):
        return False
    return all(state.why_cannot_act(unit) and not (phase.initial and may_flip(state, unit)) for unit in units)


class Acting(commands.Phase[State]):
    """Asks for the next order of a Player Phase."""

    accepts = (*(kind for kind in _COMMANDS if kind is not nuclear.Nuke), Done, Pass)
    standing, advice = IdlePolicy, (_FIRST_GO, _AGAIN, _MARCH)

    def phase(self, view: State) -> str:
        return f"turn {view.turn} phase {view.phase.number}"

    def prompt(self, view: State) -> str:
        return "\n".join([*opening_notes(view), *_doom_notes(view), *_arrival_notes(view), *_phase_notes(view)])

    def click_prompt(self, view: State) -> str:
        return " ".join([*_doom_notes(view), *_what_to_tap(view)])

    def usable(self, view: State) -> Sequence[type[Order]]:
        may_pass = not view.phase.acted and ending(view) == Done()
        return [kind for kind in super().usable(view) if kind is not Pass or may_pass]

    def actors(self, view: State) -> Sequence[str]:
        state, side = after_finishing(view), self.side
        going = [unit for unit in view.named(view.phase.active.units) if unit.hex]
        free = [u for u in state.forces(side) if not state.why_cannot_act(u) or (u.is_artillery and not u.exhausted)]
        paras = [] if airborne.why_no_drop(view) else view.forces(side, "airborne")
        return list(dict.fromkeys(names_of([*going, *free, *view.arrivals(), *view.forces(side, "converted"), *paras])))

    def entry_hexes(self, view: State, actor: str) -> dict[str, list[str]] | None:
        """Give NATO's entry hexes, since its options would need a search from each of them."""
        gates = open_entries(Ground(view), NATO) if self.side == NATO and view.unit_if(actor, "due") else None
        return {"enter": gates} if gates else None

    def endings(self, view: State) -> Sequence[Order]:
        return [ending(view)]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        """Offer the ending last, since it may give up reinforcements."""
        return sorted(super().options(view, actor), key=lambda option: isinstance(option.order, Forfeit | Done))

    def check(self, view: State, order: Order) -> Order:
        return check_ending(view, order) if isinstance(order, Done | Pass) else super().check(view, order)

    def describe(self, view: State, order: Order) -> Iterable[str]:
        return describe_ending(view) if isinstance(order, Done | Pass) else super().describe(view, order)

    def decide(self, view: State, policy: IdlePolicy) -> Order | None:
        return Pass() if policy.then == "pass" and is_idle(view) else None


class Firing(commands.Phase[State]):
    """Asks for the Pact's next nuclear strike (24.5). The turn's opening air orders may come first."""

    accepts, standing = (air_power.Strike, air_power.Interdict, nuclear.Nuke, Done, Pass), nuclear.NuclearPolicy

    def phase(self, view: State) -> str:
        return f"turn {view.turn} {view.stage}"

    def prompt(self, view: State) -> str:
        weapons = listed(f"{count} {name}" for name, count in nuclear.stock(view, PACT).items())
        lead = "NATO has used nuclear weapons first, and you may reply" if view.stage == "reply" else "Nuclear attacks"
        fire = f'write up to {nuclear.pact_allowance(view)} lines "nuke HEX with WEAPON", then "done"'
        return "\n".join([f"{lead}: {fire}. You have {weapons}.", *opening_notes(view)])

    def click_prompt(self, view: State) -> str:
        weapons = listed(f"{count} {name}" for name, count in nuclear.stock(view, PACT).items())
        return (
            f"You may make up to {nuclear.pact_allowance(view)} nuclear strikes: tap an enemy's hex, or first the unit "
            f"that is to fire. Then press Send and end phase. You have {weapons}."
        )

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in view.forces(PACT) if unit.warheads and unit.name not in view.arsenal.carriers]

    def decide(self, view: State, policy: nuclear.NuclearPolicy) -> Order | None:
        return Pass() if policy.when == "never" and not air_power.may_strike(view) else None


def _doom_notes(view: State) -> Iterator[str]:
    if names := doomed(view):
        yield (
            f"{listed(names)} will be destroyed by exhaustion when you go on: acting costs 1 FP more, which a unit "
            "at its maximum cannot bear (rule 9.21)."
        )


def _what_to_tap(view: State) -> Iterator[str]:
    """Word the prompt for the match page, the most pressing thing first."""
    phase, state = view.phase, after_finishing(view)
    if slips.unassigned(view):
        yield "Your forces are off the map. Press an assign button for each formation, to give it a road to enter by."
    elif view.arrivals():
        yield "Bring your reinforcements on: press a march button, or choose a unit and tap a marked hex."
    elif view.named(phase.active.units) or any(not state.why_cannot_act(unit) for unit in state.forces(phase.side)):
        yield "Tap a unit, then a hex to move to or an enemy to attack. Press Send and end phase when all have gone."
        first = "A unit that you neither move nor flip now cannot move again this turn."
        yield f"Each has {view.pack.charts.allowance} Operation Points (OP). {first}" if phase.initial else _AGAIN
    else:
        yield "No unit of yours can move now. Press Send and end phase."
    if view.arrivals():
        yield "Units that are still off the map when you end the phase are lost."
    if view.passes and not phase.acted:
        last = view.turn == view.sheet.turns
        yield f"Your opponent has passed, so the {'game' if last else 'turn'} ends if you do nothing."
    extras = {
        "lay chemicals that slow NATO (contaminate)": view.is_opening() and air_power.Contaminate.is_usable(view, PACT),
        "bomb NATO (strike)": view.is_opening() and air_power.may_strike(view),
        "put Air Points on a hex (interdict)": view.is_opening() and view.air_points(PACT),
        "drop paratroops": not airborne.why_no_drop(view),
    }
    if possible := [words for words, is_possible in extras.items() if is_possible]:
        yield f"Before anything moves, you may also {listed(possible, 'or')}."
    if view.arrivals() and phase.side == PACT and view.sheet.one_division_north_of and view.turn == 1:
        yield f"One division must enter north of {view.sheet.one_division_north_of}{view.theatre.east_edge}."


def _phase_notes(view: State) -> Iterator[str]:
    phase, state = view.phase, after_finishing(view)
    free = [unit.name for unit in state.forces(phase.side) if not state.why_cannot_act(unit)]
    going = [[unit for unit in view.named(stack) if unit.hex and not unit.exhausted] for stack in phase.active.stacks]
    for units in filter(None, going):
        yield f"{listed(names_of(units))} can go on, with {halves(view.points_left(units))} OP."
    if not (free or view.arrivals()):
        yield f'No {"other " * any(going)}unit of yours can move now. End the phase with "done".'
    elif phase.initial:
        yield (
            'Move and attack with one unit or stack at a time, and end with "done". Each has '
            f"{view.pack.charts.allowance} Operation Points (OP). {_FIRST_GO}"
        )
    else:
        yield f'Move and attack again, or rest by ending the phase with "done". {_AGAIN} Free to move: {listed(free)}.'
    if view.passes and not phase.acted:
        last = view.turn == view.sheet.turns
        yield f"Your opponent has passed, so the {'game' if last else 'turn'} ends if you do nothing."


def opening_notes(view: State) -> Iterator[str]:
    sheet = view.sheet
    if not view.is_opening():
        return
    if air_power.Contaminate.is_usable(view, PACT):
        gates = listed(view.theatre.entries[NATO])
        yield (
            f'First, you may lay chemicals that slow NATO in {sheet.contaminated_hexes} hexes: "contaminate HEX...". '
            f"NATO enters at {gates}."
        )
    if air_power.may_strike(view):
        what = "UNIT" if sheet.strike == "units" else "HEX"
        yield f'First, you may spend all your Air Points on bombing {sheet.strike_targets} targets: "strike {what}...".'
    if points := view.air_points(PACT):
        before = "any nuclear fire" if view.nuclear_war() else "anything moves"
        yield f'Before {before}, "interdict HEX with N" puts some of your {points} Air Points on a hex.'


def _arrival_notes(view: State) -> Iterator[str]:
    side, due = view.phase.side, view.arrivals()
    if not airborne.why_no_drop(view):
        waiting = listed(names_of(view.forces(side, "airborne")))
        yield f'Before anything moves, "drop UNIT... in HEX..." can land {waiting}, a whole regiment at a time.'
    if not due:
        return
    gates = (f"{hex}{'*' * (view.theatre.edge_roads[hex] == 'autobahn')}" for hex in open_entries(Ground(view), side))
    yield f"Bring on your reinforcements now, or lose them. Entry hexes (* Autobahn): {', '.join(gates)}."
    if side == NATO:
        yield f'Write "enter UNIT at HEX to HEX", or "march FORMATION to HEX", for {listed(names_of(due))}.'
        return
    if slips.unassigned(view):
        yield 'Before any unit moves, give each formation its entry hex: "assign FORMATION to HEX".'
    yield _MARCH
    for formation in dict.fromkeys(unit.formation for unit in due):
        columns = march_order(view, formation) or [[unit.name for unit in due if unit.formation == formation]]
        parts = (" ".join(each) + (f" (at {hex})" if (hex := view.entry_of(each[0])) else "") for each in columns)
        yield f"- {formation}{', in two columns' * (len(columns) > 1)}: {'; and '.join(parts)}"
    if view.sheet.one_division_north_of and view.turn == 1:
        yield f"One division must enter north of {view.sheet.one_division_north_of}{view.theatre.east_edge}."
    if helicopters := [unit.name for unit in due if view.may_station(unit)]:
        yield f'To have {listed(helicopters)} give support from off the map, write "station UNIT...".'


def ending(view: State) -> Forfeit | Done:
    """Return the next order that ends the phase, whatever that costs."""
    return Forfeit(late) if (late := left_behind(view)) else Done(anyway=bool(crowded_hexes(view)))


def check_ending(view: State, order: Done | Pass) -> Done | Pass:
    """Refuse to end a phase that would lose units by mistake. `done anyway` does not give up reinforcements."""
    if late := left_behind(view):
        mend = 'Add "enter" lines' + ', and "assign" or "attach" lines above all moves' * (view.phase.side == PACT)
        raise Illegal(f"{listed(late)} would be lost, not having been brought on", "17.13", f'{mend}; or "forfeit".')
    if order != Done(anyway=True) and (crowded := crowded_hexes(view)):
        hint = 'Move some away; or write "done anyway".'
        raise Illegal(f"units would be lost from the overstacked {listed(crowded)}", "7.0", hint)
    return order


def describe_ending(view: State) -> Iterator[str]:
    if late := [unit.name for unit in view.arrivals() if not view.may_station(unit)]:
        yield f"Take care: {listed(late)} will be lost, not having been brought on."
    if crowded := crowded_hexes(view):
        yield f"Take care: units will be lost from the overstacked {listed(crowded)}."
    state = after_finishing(view)
    idle = [unit.name for unit in state.forces(state.phase.side) if may_flip(state, unit)]
    if idle and state.phase.initial:
        yield f"Unable to move again this turn, being neither moved nor flipped: {listed(idle)}."
