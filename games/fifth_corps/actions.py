"""For each order of a phase: how it is checked, previewed and carried out."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from games.fifth_corps import (
    activation,
    air_power,
    airborne,
    airmobile,
    attacks,
    bridges,
    combat,
    counterbattery,
    movement,
    nuclear,
    plots,
    reinforcements,
)
from games.fifth_corps import orders as o
from games.fifth_corps.routes import Trip
from games.fifth_corps.stacking import joined, overstacked
from games.fifth_corps.state import State, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import is_allowed
from games.kit.flow import Flow
from games.kit.orders import Order
from games.kit.words import listed


class Rule(NamedTuple):
    check: Callable[[State, Any], Order]
    """Gives the order spelt out, which may be of a plainer kind."""
    carry_out: Callable[[State, Any], Flow[None]] | None = None
    describe: Callable[[State, Any], Iterable[str]] | None = None


def _describe_trip(view: State, trip: Trip) -> Iterable[str]:
    ground = Ground(activation.after_finishing(view, names_of(trip.units)))
    yield from movement.describe_trip(ground, trip, activation.points_left(ground.state, trip.units))
    if not trip.exit_cost and overstacked(joined(ground, trip.units, trip.end)):
        yield f"{trip.end} will be overstacked."


def _describe_move(view: State, order: o.Move) -> Iterable[str]:
    return _describe_trip(view, movement.plan_move(view, order))


def _describe_entry(view: State, order: o.Enter) -> Iterable[str]:
    return _describe_trip(view, reinforcements.plan_entry(view, order))


def _describe_demolition(view: State, order: o.Demolish) -> Iterable[str]:
    return [f"It goes down on {bridges.blowing_roll(view, order)} rolls in 6."]


def _describe_conversion(view: State, order: o.Convert) -> Iterable[str]:
    unit = view.units[order.unit]
    spares = airmobile.substitutes(view, unit)
    yield f"It becomes {listed(names_of(spares))}."
    if overstacked([*spares, *(each for each in Ground(view).at(unit.hex) if each is not unit)]):
        yield f"{unit.hex} will be overstacked until some of them leave."


RULES: dict[type[Order], Rule] = {
    o.Move: Rule(movement.check_move, movement.move, _describe_move),
    o.Attack: Rule(attacks.check_attack, combat.attack, attacks.describe_attack),
    o.Assign: Rule(reinforcements.check_assign, reinforcements.assign),
    o.Attach: Rule(reinforcements.check_attach, reinforcements.attach),
    o.Enter: Rule(reinforcements.check_enter, reinforcements.enter, _describe_entry),
    o.Station: Rule(reinforcements.check_station, reinforcements.station),
    o.Forfeit: Rule(reinforcements.check_forfeit, reinforcements.forfeit),
    o.Exit: Rule(movement.check_move),
    o.Flip: Rule(activation.check_flip, activation.flip),
    o.FlipAll: Rule(activation.check_flip),
    o.Bombard: Rule(counterbattery.check_bombard, counterbattery.bombard, counterbattery.describe_bombard),
    o.Demolish: Rule(bridges.check_demolish, bridges.demolish, _describe_demolition),
    o.Convert: Rule(airmobile.check_convert, airmobile.convert, _describe_conversion),
    o.Reconvert: Rule(airmobile.check_reconvert, airmobile.reconvert),
    o.Lift: Rule(airmobile.check_lift, airmobile.lift, airmobile.describe_lift),
    o.Drop: Rule(airborne.check_drop, airborne.drop, airborne.describe_drop),
    o.Deliver: Rule(airborne.check_deliver, airborne.deliver),
    o.Contaminate: Rule(air_power.check_contaminate, air_power.contaminate),
    o.Strike: Rule(air_power.check_strike, air_power.strike),
    o.Interdict: Rule(air_power.check_interdict, air_power.interdict),
    o.Detonate: Rule(plots.check_detonate, plots.detonate),
    o.Nuke: Rule(nuclear.check_nuke, nuclear.nuke, nuclear.describe_nuke),
}


def check(view: State, order: Order) -> Order:
    rule = RULES.get(type(order))
    return rule.check(view, order) if rule else order


def is_legal(view: State, order: Order) -> bool:
    return is_allowed(check, view, order)


def describe(view: State, order: Order) -> Iterable[str]:
    rule = RULES.get(type(order))
    return rule.describe(view, order) if rule and rule.describe else ()


def carry_out(state: State, order: Order) -> Flow[None]:
    procedure = RULES[type(order)].carry_out
    assert procedure is not None, "the check turns a shorthand into a plain order"
    state.phase.called_off = ""
    yield from procedure(state, order)
