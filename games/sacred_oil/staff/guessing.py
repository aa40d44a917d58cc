"""Guesses what a view hides, from the scenario's order of battle, so that the general has a whole position to play."""

from games.kit.sides import Side, other
from games.kit.staff import Chance
from games.sacred_oil.rows import ForceRow
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.arrivals import bring_on
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import is_task_force
from games.sacred_oil.rules.sea.sealift import has_room_aboard
from games.sacred_oil.staff.objectives import objectives_of
from games.sacred_oil.state import Arrival, Ship, Squadron, State, Unit
from games.sacred_oil.view import examined_by

_SURVIVAL = 0.9
"""The chance that an unseen unit or squadron has come through one turn."""


def guess_unseen(view: State, side: Side, chance: Chance) -> State:
    """Fill in a copy of a side's view: the enemy's task forces, the rest of his stacks, his aircraft and arrivals."""
    enemy, pack = other(side), view.pack
    played = ("", *view.factions[enemy].cards)
    forces = [row for row in pack.forces[view.scenario].values() if row.name in pack.roster(view.scenario, enemy)]
    known = {*view.units, *view.ships, *view.sunk}
    known |= {view.counter(unit).row.parent for unit in view.units.values()}
    known |= {part for name in view.units for part in pack.parts.get(name, ())}
    unseen = [row for row in forces if row.card in played and row.name not in known]
    has_moved = enemy == "a" and view.stage == "action"
    due = [row for row in unseen if not row.card and row.turn >= view.turn + has_moved and row.turn]
    view.secrets[enemy].due = {row.name: Arrival(row.turn, list(row.at)) for row in due}
    present = [row for row in unseen if row not in due]
    _fill_task_forces(view, enemy, [row for row in present if row.name in pack.ships])
    examined, odds = examined_by(view, side), max(0.5, _SURVIVAL ** (view.turn - 1))
    for row in present:
        if row.name in pack.ground and chance.random() < odds:
            _hide_unit(view, Unit(row.name, enemy, row.at[0]), forces, examined, chance)
        elif row.name in pack.squadrons and (row.name in view.squadrons or chance.random() < odds):
            _base_squadron(view, view.squadrons.get(row.name) or Squadron(row.name, enemy, ""), row.at[0])
    view.squadrons = {name: each for name, each in view.squadrons.items() if each.at}
    placed = {*view.units, *view.squadrons, *view.ships}
    view.secrets[enemy].lost = [row.name for row in present if row.name not in placed]
    for site, stack in view.stacks(enemy).items():
        for number, unit in enumerate(stack):
            unit.reserve_of = ""
            # Road Mode does not show, but a stack that is too big without it gives it away (7).
            if not has_room(view, site, [unit], there=stack[:number]):
                unit.mode = "road"
    return view


def _fill_task_forces(view: State, enemy: Side, rows: list[ForceRow]) -> None:
    """Give each unknown task force the ships that set out in it, and share out the rest."""
    fleets = view.fleets_of(enemy)
    unknown = {fleet.name: fleet for fleet in fleets if is_task_force(fleet) and not fleet.ships}
    strays = [fleet for name, fleet in unknown.items() if all(row.task_force != name for row in rows)]
    for fleet in fleets:
        fleet.detection, fleet.known = 0, []
    for number, row in enumerate(
        row for row in rows if not view.pack.ship_types[view.pack.ships[row.name].type].submarine
    ):
        home = unknown.get(row.task_force) or (strays[number % len(strays)] if strays and not row.task_force else None)
        if home:
            naval.add_to_fleet(view, Ship(row.name, enemy, home.name), home)
    for name, fleet in unknown.items():
        if fleet.ships:
            naval.fill_sectors(view, fleet)
        else:
            del view.fleets[name]


def _hide_unit(view: State, unit: Unit, forces: list[ForceRow], examined: frozenset[str], chance: Chance) -> None:
    """Put a unit aboard its ship, or under a counter that could hide it: by choice one that it set out with."""
    if unit.at in view.ships and has_room_aboard(view, view.fleets[view.ships[unit.at].fleet].ships, unit):
        bring_on(view, unit.side, unit.name, unit.at)
        return
    counter, mates = view.counter(unit), {row.name for row in forces if row.at[0] == unit.at}
    tops = [each for each in view.units_of(unit.side) if each.at in view.grid and each.at not in examined]
    tops = [each for each in tops if view.counter(each).weight >= counter.weight and has_room(view, each.at, [unit])]
    likely = [each for each in tops if each.name in mates or each.at == unit.at]
    garrisons = [each for each in tops if each.at in objectives_of(view) and counter.line]
    kin = [each for each in tops if view.nation(each) == counter.nation and not counter.line]
    if hosts := likely or garrisons or kin:
        host = chance.choice(hosts)
        unit.at = host.at
        view.units[unit.name] = unit


def _base_squadron(view: State, squadron: Squadron, home: str) -> None:
    """Put a squadron at the base where it began or, if that is lost, at another."""
    if not squadron.at:
        squadron.at = home
        is_there = home in view.ships or home not in view.pack.ships
        bases = (
            [home] if is_there and air.has_base(view, squadron) else air.bases_for(view, squadron) if is_there else []
        )
        squadron.at = next(iter(bases), "")
        view.squadrons[squadron.name] = squadron
