"""Activates units (4.0), and forms the Task Groups and Task Forces that are activated as one (6.0)."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from games.kit.commands import Command
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Pattern
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Situation
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.kit.units import names_of
from games.second_fleet.rules.airfields import check_can_activate, check_deck
from games.second_fleet.state import ARMS, COMBAT_SHIPS, SHIPS_PER_HEX, SIDE_NAMES, Active, Arm, State, Unit

GroupName = Annotated[str, Pattern(r"t[fg][1-8]", "a group from TF1 to TF8", "GROUP")]

_TASK_FORCE = 4
"""The fewest combat ships that make a Task Force (6.2)."""
MARKERS = range(1, 9)
MARKER_NAMES = [f"{kind}{number}" for kind in ("TF", "TG") for number in MARKERS]


class Grouped(Event):
    group: str
    units: list[str]

    def text(self) -> str:
        return f"{self.group} is now {', '.join(self.units)}." if self.units else f"{self.group} is disbanded."


def combat_ships(units: Iterable[Unit]) -> int:
    return sum(unit.type in COMBAT_SHIPS for unit in units)


def is_overstacked(state: State, ships: Iterable[Unit]) -> bool:
    """Tell whether the ships exceed the stacking limit (6.0), which the nuclear option lifts (21.0)."""
    return "nuclear" not in state.options and combat_ships(ships) > SHIPS_PER_HEX


def has_settled(state: State, ship: Unit) -> bool:
    """Tell whether a ship can no longer make room in this segment, once another force is activated."""
    return ship.replenishing or ship.name in state.activated


def _check_left_behind(state: State) -> None:
    """Raise `Illegal` if ending the activation under way would leave a hex overstacked for good (6.0)."""
    waiting = state.surviving(state.active.units) if state.active and not state.active.moved else []
    if waiting and state.arm == "surface":
        stack = state.units_in(waiting[0].hex, state.side, "surface")
        if is_overstacked(state, (ship for ship in stack if has_settled(state, ship))):
            hint = f"Move {', '.join(names_of(waiting))} first."
            raise Illegal(f"{waiting[0].hex} would keep more than 12 combat ships", "6.0", hint)


def force_name(state: State, force: Sequence[Unit]) -> str:
    first = force[0]
    return f"{state.group_name(first.side, first.group)} ({first.name})" if first.group else ", ".join(names_of(force))


def named_units(state: State, side: Side, listed: Iterable[str]) -> list[Unit]:
    """Return the units that an order names. A group's name stands for its ships; TF1 and TG1 are one marker."""
    found: dict[str, Unit] = {}
    for name in listed:
        units = state.members(side, int(name[2])) if re.fullmatch("T[FG][1-8]", name) else [state.unit_in_play(name)]
        if not units:
            raise Illegal(f"you have no group {name}", "6.2", f'Make one with "form {name} with ...".')
        found |= {unit.name: unit for unit in units}
    return list(found.values())


def free_marker(state: State, ship: Unit) -> str | None:
    return next((f"tf{number}" for number in MARKERS if not state.members(ship.side, number)), None)


def regroup(state: State, side: Side, marker: str, listed: Sequence[str]) -> Flow[None]:
    """Make the listed ships the whole of a group. With none listed, disband it."""
    number, ships = int(marker[2]), named_units(state, side, listed)
    former, name = state.members(side, number), state.group_name(side, number)
    for ship in former:
        ship.group = 0
    for position, ship in enumerate(ships):
        ship.group, ship.position = number, position
    _turn_marker(state, side, number)
    name = state.group_name(side, number) if ships else name
    yield from tell(state.audience_of(ships or former), Grouped(name, names_of(ships)))
    yield from adjust_groups(state, side)


def _turn_marker(state: State, side: Side, number: int) -> None:
    command = state.commands[side]
    strong = [number] if combat_ships(state.members(side, number)) >= _TASK_FORCE else []
    command.task_forces = sorted({*command.task_forces} - {number} | {*strong})


def adjust_groups(state: State, side: Side) -> Flow[None]:
    """Turn over or break up the groups that have shrunk, as their surface segment opens (6.2)."""
    for number in MARKERS:
        ships, name = state.members(side, number), state.group_name(side, number)
        _turn_marker(state, side, number)
        if ships and combat_ships(ships) < 2:
            for ship in ships:
                ship.group = 0
            yield from tell(state.audience_of(ships), Grouped(name, []))
        elif ships and name != state.group_name(side, number):
            yield from tell(state.audience_of(ships), Grouped(state.group_name(side, number), names_of(ships)))


class TypeChosen(Event):
    side: str
    arm: str
    passed: bool = False

    def text(self) -> str:
        return f"{self.side} {'passes with' if self.passed else 'activates'} {self.arm} units."

    def is_routine(self) -> bool:
        return True


class EnemyUsed(Condition):
    arm: Arm

    syntax = "enemy used {arm}"
    help = "The enemy has had its segment for that type of unit this turn."
    example = "enemy used air"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return any(self.arm in command.used for side, command in view.commands.items() if side != situation.side)


def arms_left(state: State, side: Side) -> list[Arm]:
    return [arm for arm in ARMS if arm not in state.commands[side].used]


def check_arm(state: State, arm: Arm) -> None:
    """Raise `Illegal` unless the type can act: one type acts in a segment, and each once in a turn (4.1)."""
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


class Activate(Command[State]):
    arm: Arm

    syntax = "activate {arm}"
    help = "Choose this segment's unit type. Your first move or attack does that too; alone, it passes with that type."
    example = "activate air"
    wording = (
        "use|choose; sub|subs = submarine; ships|surface ships = surface; aircraft|planes = air; unit =; "
        "surface segment > surface; submarine segment > submarine; air segment > air"
    )

    def check(self, view: State, side: Side) -> Self:
        check_arm(view, self.arm)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        return choose_arm(state, self.arm)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return (
            []
            if actor or view.arm
            else [Option(cls(arm), label="this type acts now") for arm in arms_ready(view, side)]
        )


class GroupOrder(Command[State]):
    """Changes a group, before the surface segment's first activation (6.2)."""

    marker: GroupName
    precedes_moves = True

    def check_ships(self, view: State, side: Side) -> None:
        raise NotImplementedError

    def check(self, view: State, side: Side) -> Self:
        check_arm(view, "surface")
        if view.activated:
            raise Illegal("groups change only before the segment's first ship is activated", "6.2")
        self.check_ships(view, side)
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return "surface" in arms_left(view, side) and bool(view.afloat(side, "surface"))


class Form(GroupOrder):
    units: list[UnitName]

    syntax = "form {marker} with {units}"
    help = "Make a group of just these ships or groups, before any ship acts. Four combat ships make a Task Force."
    example = "form TF1 with Kiev Frnze Tula Udloy"
    wording = "from|of|out of = with; become|build|assemble|set up|constitute"
    group_names = (("task force", "tf"), ("task group", "tg"))

    def check_ships(self, view: State, side: Side) -> None:
        ships = named_units(view, side, self.units)
        if any(ship.arm != "surface" for ship in ships):
            raise Illegal("only surface units can join a group", "6.2")
        if len({ship.hex for ship in ships}) > 1:
            raise Illegal("a group's ships must be in one hex", "6.2")
        if combat_ships(ships) < 2:
            raise Illegal("a group needs at least two combat ships", "6.2")
        if is_overstacked(view, ships):
            raise Illegal("a group cannot have more than 12 combat ships", "6.0")

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from choose_arm(state, "surface")
        yield from regroup(state, side, self.marker, self.units)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and (ship := view.units[actor]).arm == "surface":
            stack = view.units_in(ship.hex, side, "surface")
            marker = f"tf{ship.group}" if ship.group else free_marker(view, ship)
            if marker and len(stack) > len(group_of(view, ship)):
                kind = "Task Force" if combat_ships(stack) >= _TASK_FORCE else "Task Group"
                yield Option(cls(marker, names_of(stack)), label=f"a {kind}, which moves and fights as one")


class Disband(GroupOrder):
    syntax = "disband {marker}"
    help = "Break up a group, before any ship acts."
    example = "disband TF1"

    def check_ships(self, view: State, side: Side) -> None:
        named_units(view, side, [self.marker.upper()])

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from choose_arm(state, "surface")
        yield from regroup(state, side, self.marker, [])

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and len(group_of(view, view.units[actor])) > 1:
            yield Option(cls(f"tf{view.units[actor].group}"))


class ForceOrder(Command[State]):
    """Activates a force: a group, a stack, a submarine or a flight."""

    @classmethod
    def options_for(cls, view: State, force: Sequence[Unit]) -> Iterable[Option]:
        """Return the legal orders of this kind for a force that can be activated."""
        return ()


def check_ready(state: State, unit: Unit) -> None:
    if unit.name in state.activated:
        hint = "Give all of a stack's orders together."
        raise Illegal(f"{unit.name} has been activated in this segment", "4.2", hint)
    if unit.replenishing:
        raise Illegal(f"{unit.name} is replenishing", "20.6")
    if unit.arm == "air":
        check_can_activate(state, unit)
        if unit.carrier and state.units[unit.carrier].damaged:
            check_deck(state, [unit, *(state.units[name] for name in state.activated)], 2, "be activated")


def ready_units(state: State, side: Side, arm: Arm) -> list[Unit]:
    return [unit for unit in state.in_play(side) if unit.arm == arm and is_allowed(check_ready, state, unit)]


def arms_ready(state: State, side: Side) -> list[Arm]:
    """Return the types that a side has yet to use and that have a unit to activate, ships first."""
    return [arm for arm in arms_left(state, side)[::-1] if ready_units(state, side, arm)]


def is_under_way(state: State, units: Sequence[Unit]) -> bool:
    return state.active is not None and all(unit.name in state.active.units for unit in units)


def group_of(state: State, ship: Unit) -> list[Unit]:
    """Return the ship's group, or the ship alone if it has none that will outlast the start of the segment."""
    group = state.members(ship.side, ship.group) if ship.group else []
    dissolving = not state.arm and combat_ships(group) < 2
    return group if group and not dissolving else [ship]


def force_of(state: State, listed: Sequence[str]) -> list[Unit]:
    """Return every unit that an order activates, which may be a whole group or stack, or raise `Illegal`."""
    units = named_units(state, state.side, listed)
    if len({unit.arm for unit in units}) > 1:
        raise Illegal("ships, submarines and aircraft are activated in different segments", "4.1")
    check_arm(state, units[0].arm)
    if state.active and is_under_way(state, units):
        return state.surviving(state.active.units)
    _check_left_behind(state)
    groups = [group_of(state, unit) for unit in units]
    force = list({unit.name: unit for group in groups for unit in group}.values())
    if any(1 < len(group) < len(force) for group in groups):
        raise Illegal("a group is activated by itself", "6.1")
    for unit in force:
        check_ready(state, unit)
    if len({state.hex_of(unit) for unit in force}) > 1:
        raise Illegal("units in different hexes cannot be activated together", "4.3")
    if units[0].arm == "submarine" and len(force) > 1:
        raise Illegal("submarines are activated one at a time", "4.3")
    return force


def forces_with(state: State, unit: Unit) -> list[list[Unit]]:
    """Return the unit's own force and, for a ship in no group, the stack of all such ships in its hex."""
    listings = [[unit.name]]
    if unit.arm == "surface" and not unit.group and not is_under_way(state, [unit]):
        loose = [ship for ship in state.units_in(unit.hex, unit.side, "surface") if not ship.group]
        ready = [ship.name for ship in loose if ship.name not in state.activated and not ship.replenishing]
        listings += [ready] if len(ready) > 1 else []
    return [force_of(state, listed) for listed in listings if is_allowed(force_of, state, listed)]


def names_in_order(state: State, force: Sequence[Unit]) -> list[str]:
    """Return the names by which an order refers to a force: its group's, or its units'."""
    whole_group = force[0].group and len(group_of(state, force[0])) > 1
    return [state.group_name(force[0].side, force[0].group)] if whole_group else names_of(force)


def begin(state: State, force: Sequence[Unit]) -> Flow[Active]:
    """Start the force's activation, which ends the previous one (4.2), or return the one under way."""
    yield from choose_arm(state, force[0].arm)
    if state.active and is_under_way(state, force):
        return state.active
    active = Active(names_of(force))
    state.activated += active.units
    state.active = None if force[0].arm == "air" else active
    return active
