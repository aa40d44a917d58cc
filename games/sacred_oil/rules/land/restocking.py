"""Refills fuel and ammunition in the End Phase, from supply paths and from stockpiles (14.6, 18, 20)."""

from collections.abc import Iterator
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.words import listed
from games.sacred_oil.rules.commands import Site, option_at
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.movement_points import own_unit
from games.sacred_oil.rules.land.payments import require_stockpiles
from games.sacred_oil.rules.land.supply import Supply, status_of
from games.sacred_oil.state import State, Unit

Store = Literal["flak", "ammunition", "fuel"]
_FIELDS: dict[Store, str] = {"flak": "flak_used", "ammunition": "ammo_used", "fuel": "fuel_used"}
_FLAK_PRICE, _SHELL_PRICE = 1, 2


class Restock(Order):
    unit: UnitName
    store: Store
    points: int = 1
    sites: list[Site] = []

    syntax = "restock {unit} {store} [{points}] [from {sites}]"
    help = "In the End Phase, buy a unit one point, or so many, from stockpiles, those named first."
    example = "restock 18Arty ammunition 2"


class Restocks(Policy):
    whom: Literal["all", "none"] = "all"
    first: list[UnitName] = []
    keep: int = 0

    syntax = "restock {whom} [first {first}] [keep {keep}]"
    help = (
        "Who refills from stockpiles in the End Phase: the units named first, and then all or none of the others, "
        "while more than `keep` points are in reach. Nothing is spent in the last turn."
    )
    example = "restock none first 18Arty"
    wording = "resupply|refill; always = all"

    @classmethod
    def applies(cls, view: State) -> bool:
        return stores.is_detailed(view) or any(faction.stocks for faction in view.factions.values())


def _prices(state: State, unit: Unit) -> dict[Store, int]:
    """Return the stores that a unit refills in the End Phase, with the stockpiled supply that a point of each takes."""
    counter = state.counter(unit)
    prices: dict[Store, int] = {"flak": _FLAK_PRICE}
    if counter.kind == "artillery":
        prices["ammunition"] = _SHELL_PRICE
    elif counter.alliance != "pact":
        prices["ammunition"] = prices["fuel"] = stores.price_of(state, unit)
    return {store: price for store, price in prices.items() if getattr(unit, _FIELDS[store])}


def _affordable(view: State, unit: Unit, store: Store, stockpiles: list[str], keep: int = 0) -> int:
    """Return how many points of a store a unit lacks, and the stockpiles can pay for."""
    price, used = _prices(view, unit).get(store), int(getattr(unit, _FIELDS[store]))
    return min(used, max(0, stores.stock_in(view, unit.side, stockpiles) - keep) // price) if price else 0


def _needs(state: State, unit: Unit) -> list[Store]:
    """Return the stores that a unit may refill from stockpiles. With a supply path, a combat unit has only its flak."""
    lacking = list(_prices(state, unit))
    fed = bool(lacking) and state.counter(unit).combat and status_of(state, unit) != "none"
    return [store for store in lacking if store == "flak" or not fed]


class Restocking(Decision[State]):
    stockpiles: dict[str, list[str]]
    """Where each unit in need can trace to. The referee names them, since a hidden zone may block a path."""
    needs: dict[str, list[Store]]
    accepts, standing = (Restock, Hold), Restocks

    def prompt(self, view: State) -> str:
        wants = [f"{order.unit} ({order.points} {order.store})" for order in self._fullest(view, list(self.needs))]
        return f"Refill a unit from your stockpiles, or hold. Able: {listed(wants, most=12, empty='none')}."

    def _fullest(self, view: State, names: list[str], keep: int = 0) -> Iterator[Restock]:
        for name in names:
            for store in self.needs.get(name, ()):
                if points := _affordable(view, view.units[name], store, self.stockpiles[name], keep):
                    yield Restock(name, store, points)

    def choices(self, view: State) -> list[Option]:
        orders = self._fullest(view, list(self.needs))
        singly = (Restock(each.unit, each.store, n + 1) for each in orders for n in range(each.points))
        return [option_at(view, order, view.units[order.unit].at, order.store) for order in singly]

    def verify(self, view: State, order: Restock) -> Restock:
        unit = own_unit(view, self.side, order.unit)
        if order.store not in self.needs.get(unit.name, ()):
            raise Illegal(f"{unit.name} can take no {order.store} from a stockpile now", "14.6")
        if not 0 < order.points <= (most := _affordable(view, unit, order.store, self.stockpiles[unit.name])):
            raise Illegal(f"{unit.name} can take {most} point(s) of {order.store}", "14.3")
        sites = require_stockpiles(view, order.sites, self.stockpiles[unit.name])
        return Restock(unit.name, order.store, order.points, sites)

    def decide(self, view: State, policy: Restocks) -> Order:
        names = [*policy.first, *(self.needs if policy.whom == "all" else ())]
        return Hold() if view.turn == view.last_turn else next(self._fullest(view, names, max(0, policy.keep)), Hold())


def refill(state: State, side: Side) -> Flow[None]:
    """Refill a side's units: fully in General Supply, by a point in Limited, and then as it likes from stockpiles."""
    supplies: dict[str, Supply] = {}
    for unit in state.units_of(side):
        for store in _prices(state, unit):
            nation = state.nation(unit)
            supplies[nation] = supplies.get(nation) or Supply.serving(state, nation)
            status, used = supplies[nation].of_unit(unit).status, getattr(unit, _FIELDS[store])
            setattr(unit, _FIELDS[store], 0 if status == "general" else used - (status == "limited"))
    if not state.factions[side].stocks:
        return
    needs = {unit.name: wanted for unit in state.units_of(side) if (wanted := _needs(state, unit))}
    stockpiles = {name: stores.stockpiles_for(state, state.units[name]) for name in needs}
    while isinstance(order := (yield from ask(side, Restocking(side, stockpiles, needs))), Restock):
        unit, field = state.units[order.unit], _FIELDS[order.store]
        price = order.points * _prices(state, unit)[order.store]
        stores.draw(state, side, [*order.sites, *stockpiles[unit.name]], price)
        setattr(unit, field, getattr(unit, field) - order.points)
