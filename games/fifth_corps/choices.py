"""The legal orders of a phase, for the web map and the random player."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from msgspec.structs import replace

from games.fifth_corps import orders as o
from games.fifth_corps.actions import is_legal
from games.fifth_corps.activation import after_finishing, hindrance, points_left
from games.fifth_corps.air_power import interdiction_options, is_opening, may_strike
from games.fifth_corps.airborne import drop_ban, is_drop_hex
from games.fifth_corps.airmobile import lift_range
from games.fifth_corps.artillery import air_points
from games.fifth_corps.attacks import affordable, allows_mobile, battle_for, must_join
from games.fifth_corps.marches import expand_march
from games.fifth_corps.movement import exit_cost
from games.fifth_corps.nuclear import carriers, stock
from games.fifth_corps.odds import ratio
from games.fifth_corps.plots import live_charge
from games.fifth_corps.prompts import ending
from games.fifth_corps.reinforcements import (
    ahead_of,
    arrivals,
    entrant,
    entry_of,
    left_behind,
    may_station,
    open_entries,
)
from games.fifth_corps.routes import Mover
from games.fifth_corps.stacking import has_room
from games.fifth_corps.state import NATO, PACT, State, Unit, halves, names_of
from games.fifth_corps.supply import operative_airheads
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Option
from games.kit.sides import other


def actors(view: State) -> list[str]:
    state, side = after_finishing(view), view.phase.side
    going = [unit for unit in view.named(view.phase.active.units) if unit.hex]
    free = [u for u in state.forces(side) if not hindrance(state, u) or (u.is_artillery and not u.exhausted)]
    waiting = [
        *arrivals(view),
        *view.forces(side, "converted"),
        *([] if drop_ban(view) else view.forces(side, "airborne")),
    ]
    return list(dict.fromkeys(names_of([*going, *free, *waiting])))


def _legal(view: State, options: Iterable[Option]) -> Iterator[Option]:
    return (option for option in options if is_legal(view, option.order))


def for_unit(view: State, name: str) -> Iterator[Option]:
    ground = Ground(after_finishing(view, [name]))
    unit = ground.state.units[name]
    if unit.status == "due":
        yield from _entries(ground, unit)
    elif unit.status == "airborne":
        yield from _drops(ground, unit)
    elif unit.status == "converted":
        yield from _legal(view, [Option(o.Reconvert(name))])
    elif unit.hex:
        if not hindrance(ground.state, unit):
            yield from _moves(ground, unit)
            yield from _legal(view, _attacks(view, unit))
            yield from _lifts(ground, unit)
        yield from _legal(view, _errands(view, ground, unit))


def _moves(ground: Ground, unit: Unit) -> Iterator[Option]:
    state, mover = ground.state, Mover(ground, [unit])
    exits = ground.theatre.exits if unit.side == PACT and not unit.is_air_landed else {}
    for hex, cost in mover.destinations().items():
        if hex != unit.hex:
            yield Option(o.Move([unit.name], hex), hex, halves(cost))
        if (
            hex in exits
            and hex not in mover.zone
            and cost + exit_cost(state, [unit], hex) <= points_left(state, [unit])
        ):
            yield Option(o.Exit([unit.name], hex), hex, "exit")


def _attacks(view: State, unit: Unit) -> Iterator[Option]:
    """Each kind of attack by the unit's stack, bare and with all the help that there is."""
    ground = Ground(view)
    troops = names_of(must_join(ground, unit.hex))
    for hex in ground.beside(other(unit.side), unit.hex) if unit.name in troops else ():
        styles = (False, True) if allows_mobile(ground, hex) else (False,)
        orders = [o.Attack(hex, troops, kind, mobile) for kind, mobile in product(affordable(view, [unit]), styles)]
        around = [each for there in ground.beside(unit.side, hex) for each in must_join(ground, there)]
        fresh = [each.name for each in around if not hindrance(view, each) and each.name not in view.phase.movers]
        orders += [o.Attack(hex, fresh, "prepared")] if len(fresh) > len(troops) and unit.name in fresh else []
        for order in orders:
            for each in _helped(view, order):
                yield Option(each, hex, ratio(battle_for(view, each).odds().grade))


def _helped(view: State, order: o.Attack) -> list[o.Attack]:
    battle = battle_for(view, order)
    full = replace(order, support=names_of(battle.attacking.able()), air=min(2, air_points(view, battle.side)))
    full = replace(full, jam=bool(view.jamming.get(battle.side)), advance=True)
    return [order, full, replace(full, chemicals=True, smoke=order.mobile)]


def _lifts(ground: Ground, unit: Unit) -> Iterator[Option]:
    state = ground.state
    helicopters = [each for each in state.forces(unit.side) if each.kind == "helicopter"]
    closed = {unit.hex, *ground.held(other(unit.side)), *ground.off_limits(unit.side)}
    for helicopter in helicopters if unit.airmobile == "always" else ():
        try:
            most = lift_range(state, unit, helicopter)
        except Illegal:
            continue
        for hex in ground.grid.within(unit.hex, max(most, 0)):
            if hex not in closed and has_room(ground, [unit], hex):
                yield Option(o.Lift(unit.name, hex, helicopter.name), hex, "lift")


def _errands(view: State, ground: Ground, unit: Unit) -> Iterator[Option]:
    """What a unit can do without spending a point."""
    yield Option(o.Flip([unit.name]))
    if unit.airmobile == "converts":
        yield Option(o.Convert(unit.name))
    for target in view.forces(other(unit.side)) if unit.is_artillery else ():
        if target.is_artillery:
            yield Option(o.Bombard(target.name, unit.name), target.hex, "fire")
    for there in ground.grid.neighbours(unit.hex):
        if "bridge" in ground.board.between(unit.hex, there):
            yield Option(o.Demolish(unit.hex, there), there, "blow")
    if (charge := live_charge(view)) and charge.unit == unit.name:
        yield from (Option(o.Detonate(hex), hex, "ADM") for hex in dict.fromkeys(view.phase.active.trail))


def _entries(ground: Ground, unit: Unit) -> Iterator[Option]:
    state, gates = ground.state, open_entries(ground, unit.side)
    if unit.side == PACT:
        assigned = entry_of(state, unit.name)
        choices = [Option(o.Deliver(unit.name, hex), hex, "fly") for hex in operative_airheads(state, PACT)]
        for hex in [] if assigned else gates:
            order = o.Assign(unit.formation, [hex]) if unit.division else o.Attach([unit.name], hex)
            choices.append(Option(order, hex, "entry"))
        yield from _legal(state, [*choices, Option(o.Station([unit.name]))])
        gates = [assigned] if assigned in gates and not ahead_of(state, unit.name) else []
    cheapest: dict[str, tuple[int, str]] = {}
    for gate in gates:
        for hex, cost in entrant(ground, unit, gate).destinations().items():
            cheapest[hex] = min(cheapest.get(hex, (cost, gate)), (cost, gate))
    for hex, (cost, gate) in cheapest.items():
        yield Option(o.Enter(unit.name, gate, None if hex == gate else hex), hex, halves(cost))


def drop_around(ground: Ground, units: list[Unit], centre: str) -> o.Drop | None:
    """A drop with the first unit in a hex, and the others beside it."""
    hexes = [hex for hex in (centre, *ground.grid.neighbours(centre)) if is_drop_hex(ground, hex)]
    return o.Drop(names_of(units), hexes[: len(units)]) if hexes[:1] == [centre] and len(hexes) >= len(units) else None


def _drops(ground: Ground, unit: Unit) -> Iterator[Option]:
    """The unit's regiment; the artillery goes with the first that is waiting."""
    waiting = ground.state.forces(unit.side, "airborne")
    regiment = unit.regiment or next((each.regiment for each in waiting if each.regiment), None)
    party = [unit, *(each for each in waiting if each.regiment == regiment and each is not unit)]
    for hex in ground.grid if regiment else ():
        if order := drop_around(ground, party, hex):
            yield Option(order, hex, "drop")


def openings(view: State) -> Iterator[Option]:
    """The Pact's orders for the Airpower Segment."""
    if not is_opening(view):
        return
    if view.sheet.contaminated_hexes:
        yield from _legal(view, [Option(o.Contaminate(view.theatre.entries[NATO][: view.sheet.contaminated_hexes]))])
    if may_strike(view):
        guns_first = sorted(view.forces(NATO), key=lambda unit: not unit.is_support)
        yield from _legal(view, [Option(o.Strike(strike_targets(view, guns_first)))])
    yield from interdiction_options(view, PACT)


def strike_targets(view: State, units: list[Unit]) -> list[str]:
    """As many of the units as a strike can cover, in the order given."""
    if view.sheet.strike == "units":
        return names_of(units[: view.sheet.strike_targets])
    centres: list[str] = []
    for unit in units:
        if all(view.theatre.grid.distance(unit.hex, centre) > 2 for centre in centres):
            centres.append(unit.hex)
    return centres[: view.sheet.strike_targets]


def for_side(view: State) -> Iterator[Option]:
    yield Option(ending(view))
    yield from openings(view)
    yield from _legal(view, [Option(o.FlipAll())])
    yield from _marches(view)


def _marches(view: State) -> Iterator[Option]:
    """Each formation to the objective or the exit nearest to it. A player can type any other goal."""
    goals, side = [*view.sheet.objectives, *view.theatre.exits], view.phase.side
    leaders = {unit.formation: unit.hex for unit in view.forces(side) if not hindrance(view, unit)}
    for formation, hex in leaders.items() if goals else ():
        order = o.March(formation, min(goals, key=partial(view.theatre.grid.distance, hex)))
        with suppress(Illegal):
            expand_march(view, order)
            yield Option(order)


def usable_orders(view: State) -> list[type[Order]]:
    """The kinds of order that are worth explaining now."""
    phase, side = view.phase, view.phase.side
    units, due = view.forces(side), arrivals(view)
    assigning, opening = side == PACT and bool(due) and not phase.movers, is_opening(view)
    flying = any(unit.kind == "helicopter" for unit in units) and view.air.superiority != other(side)
    guns = [unit for unit in view.units.values() if unit.is_artillery and unit.hex]
    usable: dict[type[Order], object] = {
        o.Contaminate: opening and view.sheet.contaminated_hexes and view.turn == 1 and not view.land.contaminated,
        o.Strike: may_strike(view),
        o.Interdict: opening and air_points(view, side),
        o.Drop: not drop_ban(view),
        o.Assign: assigning,
        o.Attach: assigning and not all(unit.division for unit in due),
        o.Station: any(may_station(view, unit) for unit in due),
        o.Deliver: due and view.air.superiority == side == PACT and operative_airheads(view, PACT),
        o.Enter: due,
        o.Forfeit: left_behind(view),
        o.March: True,
        o.Move: True,
        o.Attack: view.forces(other(side)),
        o.Exit: side == PACT and view.theatre.exits,
        o.Flip: phase.initial and units,
        o.FlipAll: phase.initial and units,
        o.Bombard: len({unit.side for unit in guns}) > 1,
        o.Demolish: view.theatre.bridges,
        o.Convert: flying and view.forces(side, "spare") and any(unit.airmobile == "converts" for unit in units),
        o.Lift: flying and (view.forces(side, "spare") or any(unit.airmobile == "always" for unit in units)),
        o.Reconvert: view.forces(side, "converted"),
        o.Detonate: phase.number == 2 and any(charge.turn == view.turn for charge in view.secrets.charges),
        Done: True,
        Pass: not phase.acted and ending(view) == Done(),
    }
    return [kind for kind, holds in usable.items() if holds]


def nuclear_strikes(view: State, actor: str | None) -> Iterator[Option]:
    weapons = [view.pack.weapons[PACT, name] for name in stock(view, PACT)]
    for weapon in weapons:
        if actor in names_of(carriers(view, weapon)) or (actor is None and weapon.carrier == "air"):
            orders = (o.Nuke(hex, weapon.name, actor) for hex in Ground(view).held(NATO))
            yield from _legal(view, (Option(order, order.hex, weapon.name) for order in orders))
