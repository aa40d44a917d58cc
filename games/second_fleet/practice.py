"""Turns one side's double-blind view into a position that both sides can play, for a sandbox."""

from games.kit.sides import other
from games.second_fleet.groups import is_overstacked
from games.second_fleet.reinforcements import thaw
from games.second_fleet.setup import ready_hex
from games.second_fleet.state import State
from games.second_fleet.units import units_in


def guess_unseen(view: State) -> State:
    """Each unseen enemy goes where it was last seen, or else to its ready hex. With no room there, it is left out."""
    state = view.clone()
    in_play = [unit for unit in state.units.values() if unit.status == "play"]
    for unit in (each for each in in_play if each.arm != "air" and not each.hex):
        contact = state.contacts.get(unit.name)
        hex = contact.hex if contact else thaw(state, [unit], ready_hex(state, unit))
        if units_in(state, hex, other(unit.side)) or is_overstacked(state, [unit, *units_in(state, hex, unit.side)]):
            unit.status = "left"
        else:
            unit.hex = hex
    for unit in (each for each in in_play if each.carrier):
        carrier = state.units[unit.carrier]
        if carrier.status != "play" and not carrier.hex:
            unit.status = "left"
    return state
