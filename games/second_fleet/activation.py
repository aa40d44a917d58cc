"""Which units may be activated, and what an activation may do (4.0)."""

from collections.abc import Sequence

from games.kit.errors import Illegal, is_allowed
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side
from games.second_fleet.airfields import check_can_activate, check_deck
from games.second_fleet.combat.declaring import declare, likely_kinds, target_hex
from games.second_fleet.combat.weapons import Strike
from games.second_fleet.events import TypeChosen
from games.second_fleet.flights import Flight, plan_raid
from games.second_fleet.groups import adjust_groups, members, named_units
from games.second_fleet.movement import Voyage
from games.second_fleet.orders import Arm, Attack, Kind, Move
from games.second_fleet.state import ARMS, SIDE_NAMES, Active, State, Unit
from games.second_fleet.units import COMBAT_SHIPS, hex_of, names, surviving


def arms_left(state: State, side: Side) -> list[Arm]:
    return [arm for arm in ARMS if arm not in state.commands[side].used]


def check_arm(state: State, arm: Arm) -> None:
    """One type of unit in a segment, and each type once in a turn (4.1)."""
    if state.arm and state.arm != arm:
        hint = f'Orders for {arm} units can wait below a line "next phase".'
        raise Illegal(f"you are activating {state.arm} units in this segment", "4.1", hint)
    if not state.arm and arm not in arms_left(state, state.side):
        raise Illegal(f"you have had your {arm} segment this turn", "4.5")


def choose_arm(state: State, arm: Arm, *, passing: bool = False) -> Flow[None]:
    if state.arm:
        return
    state.arm = arm
    state.commands[state.side].used.append(arm)
    yield from tell(ALL, TypeChosen(SIDE_NAMES[state.side], arm, passing))
    if arm == "surface":
        yield from adjust_groups(state, state.side)


def check_ready(state: State, unit: Unit) -> None:
    if unit.name in state.activated:
        raise Illegal(
            f"{unit.name} has been activated in this segment", "4.2", "Give all of a stack's orders together."
        )
    if unit.replenishing:
        raise Illegal(f"{unit.name} is replenishing", "20.6")
    if unit.arm == "air":
        check_can_activate(state, unit)
        if unit.carrier and state.units[unit.carrier].damaged:
            check_deck(state, [unit, *(state.units[name] for name in state.activated)], 2, "be activated")


def ready_units(state: State, side: Side, arm: Arm) -> list[Unit]:
    units = (unit for unit in state.units.values() if unit.side == side and unit.arm == arm and unit.status == "play")
    return [unit for unit in units if is_allowed(check_ready, state, unit)]


def is_under_way(state: State, units: Sequence[Unit]) -> bool:
    return state.active is not None and all(unit.name in state.active.units for unit in units)


def comrades(state: State, ship: Unit) -> list[Unit]:
    """The ship's group, if it has one that will survive the start of the surface segment; else itself."""
    group = members(state, ship.side, ship.group) if ship.group else []
    dissolving = not state.arm and sum(each.type in COMBAT_SHIPS for each in group) < 2
    return group if group and not dissolving else [ship]


def force_of(state: State, listed: Sequence[str]) -> list[Unit]:
    """All the units that an order sets in motion: a whole group, or the whole stack that is under way."""
    units = named_units(state, state.side, listed)
    if len({unit.arm for unit in units}) > 1:
        raise Illegal("ships, submarines and aircraft are activated in different segments", "4.1")
    check_arm(state, units[0].arm)
    if state.active and is_under_way(state, units):
        return surviving(state, state.active.units)
    groups = [comrades(state, unit) for unit in units]
    force = list({unit.name: unit for group in groups for unit in group}.values())
    if any(1 < len(group) < len(force) for group in groups):
        raise Illegal("a group is activated by itself", "6.1")
    for unit in force:
        check_ready(state, unit)
    if len({hex_of(state, unit) for unit in force}) > 1:
        raise Illegal("units in different hexes cannot be activated together", "4.3")
    if units[0].arm == "submarine" and len(force) > 1:
        raise Illegal("submarines are activated one at a time", "4.3")
    return force


def begin(state: State, force: Sequence[Unit]) -> Flow[Active]:
    """Starting another activation ends the last (4.2). A flight is over in one order."""
    yield from choose_arm(state, force[0].arm)
    if state.active and is_under_way(state, force):
        return state.active
    active = Active(names(force))
    state.activated += active.units
    state.active = None if force[0].arm == "air" else active
    return active


def plan_voyage(state: State, force: Sequence[Unit], order: Move) -> list[str]:
    if state.active and is_under_way(state, force):
        if state.active.moved:
            raise Illegal(f"{force[0].name} has made its move", "4.4")
        if not force[0].group and len(named_units(state, state.side, order.units)) < len(force):
            raise Illegal(f"{', '.join(names(force))} were activated together, and must move together", "4.4")
    if order.extended or order.refuel:
        raise Illegal("only aircraft fly at extended range or refuel in the air", "24.7")
    if bool(order.toward) == bool(order.to or order.via):
        raise Illegal("say where to go", hint='Write either "to HEX", "via HEX..." or "toward HEX".')
    voyage = Voyage(state, force, fast=order.fast)
    return (
        voyage.path_toward(order.toward)
        if order.toward
        else voyage.path_through([*order.via, *filter(None, [order.to])])
    )


def attack_slot(kind: Kind) -> str:
    """Cruise missiles and close combat take the place of an SSM attack (24.1, 24.9)."""
    return "ssm" if kind in ("cruise", "close-combat") else kind


def plan_attack(state: State, order: Attack, *, routed: bool = True) -> tuple[Strike, Flight | None]:
    """The attack that an order means: of the kinds that it might be, the first that is legal."""
    force = force_of(state, [*order.units, *order.escort])
    firers = [unit for unit in named_units(state, state.side, order.units) if unit.name not in order.escort]
    airborne = order.escort or order.launch or order.via or order.back or order.land or order.extended or order.refuel
    if force[0].arm != "air" and airborne:
        raise Illegal("only aircraft have escorts and a route", "4.4", "Give ships a move order before or after.")
    if not firers:
        raise Illegal("a unit cannot both escort and attack", "10.2")
    errors = []
    for kind in (
        [order.kind] if order.kind else likely_kinds(state, force, order, target_hex(state, state.side, order.place))
    ):
        try:
            _check_allowance(state, force, kind)
            strike = declare(state, force, firers, order, kind)
            return strike, plan_raid(state, force, order, strike, routed=routed) if force[0].arm == "air" else None
        except Illegal as error:
            errors.append(error)
    raise min(errors, key=lambda error: "attack to make" in error.reason)


def _check_allowance(state: State, force: Sequence[Unit], kind: Kind) -> None:
    made = state.active.attacks if state.active and is_under_way(state, force) else []
    if made and force[0].arm == "submarine":
        raise Illegal("a submarine makes one attack in a turn", "4.4")
    if attack_slot(kind) in made:
        raise Illegal(f"these ships have made their {attack_slot(kind).upper()} attack", "4.4")
