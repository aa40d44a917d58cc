"""Tracks embedded and stockpiled supply (14), and the ammunition of artillery and flak (18, 20)."""

from collections.abc import Callable

from games.kit.sides import Side
from games.sacred_oil.rules.land.supply import Supply, SupplyLine
from games.sacred_oil.state import State, Unit

SHELLS = FLAK_ROUNDS = 3
_SHELL_PRICE = 2
_EMBEDDED = {"nato": (2, 2), "pact": (3, 3), "": (2, 1)}
_PRICES = {"battalion": 1, "regiment": 3, "brigade": 3, "division": 6}


def is_detailed(state: State) -> bool:
    return "detailed-supply" in state.options


def is_leg(state: State, unit: Unit) -> bool:
    return state.kind(unit) == "infantry" and "leg-infantry" in state.options


def ammo_left(state: State, unit: Unit) -> int:
    counter = state.counter(unit)
    if counter.kind == "artillery":
        return SHELLS - unit.ammo_used
    if not counter.combat or not is_detailed(state):
        return 0
    return (2 if is_leg(state, unit) else _EMBEDDED[counter.alliance][0]) - unit.ammo_used


def fuel_left(state: State, unit: Unit) -> int:
    counter = state.counter(unit)
    return _EMBEDDED[counter.alliance][1] - unit.fuel_used if counter.combat else 0


def price_of(state: State, unit: Unit) -> int:
    """Return the stockpiled supply that stands for one point of fuel or ammunition (14.3)."""
    counter = state.counter(unit)
    return _PRICES[counter.size] if counter.combat else 1


def stockpiles_for(state: State, unit: Unit) -> list[str]:
    """Return the stockpiles that a unit can trace to, as if each were its supply source."""
    if not state.factions[unit.side].stocks:
        return []
    supply = Supply.of(state, unit)

    def reaches(site: str) -> bool:
        def line_of(each: Unit) -> SupplyLine:
            return supply.trace(each, {site: SupplyLine("general")}, line_of) if each.at in state.grid else SupplyLine()

        return line_of(unit).status != "none"

    return _stockpiles(state, unit.side, unit.at, reaches)


def stockpiles_near(state: State, nation: str, base: str) -> list[str]:
    """Return the stockpiles that a squadron can draw on, tracing as a helicopter in the field would (14.3)."""
    supply = Supply.serving(state, nation)

    def reaches(site: str) -> bool:
        return supply.independent_line(base, {site: SupplyLine("general")}, lambda depot: SupplyLine()).status != "none"

    return _stockpiles(state, supply.side, base, reaches)


def _stockpiles(state: State, side: Side, start: str, reaches: Callable[[str], bool]) -> list[str]:
    grid = state.grid
    stocks = sorted(state.factions[side].stocks)
    return [site for site in stocks if site == start or (site in grid and start in grid and reaches(site))]


def stock_in(state: State, side: Side, sites: list[str]) -> int:
    return sum(state.factions[side].stocks.get(site, 0) for site in sites)


def add_stock(state: State, side: Side, site: str, amount: int) -> None:
    stocks = state.factions[side].stocks
    stocks[site] = stocks.get(site, 0) + amount
    if stocks[site] <= 0:
        del stocks[site]


def draw(state: State, side: Side, sites: list[str], amount: int) -> bool:
    """Take supply points from some stockpiles, if they hold enough."""
    if stock_in(state, side, sites) < amount:
        return False
    for site in sites:
        taken = min(amount, stock_in(state, side, [site]))
        add_stock(state, side, site, -taken)
        amount -= taken
    return True


def points_in_stock(state: State, unit: Unit) -> int:
    return stock_in(state, unit.side, stockpiles_for(state, unit)) // price_of(state, unit)


def has_ammunition(state: State, unit: Unit) -> bool:
    return is_detailed(state) and (ammo_left(state, unit) > 0 or points_in_stock(state, unit) > 0)


def burn_fuel(state: State, unit: Unit) -> None:
    if fuel_left(state, unit) > 0:
        unit.fuel_used += 1
    else:
        draw(state, unit.side, stockpiles_for(state, unit), price_of(state, unit))


def fire_ammunition(state: State, unit: Unit) -> None:
    if ammo_left(state, unit) > 0:
        unit.ammo_used += 1
    else:
        draw(state, unit.side, stockpiles_for(state, unit), price_of(state, unit))


def refill(state: State, unit: Unit, supply: Supply) -> None:
    """Refill a unit in the End Phase: fully in General Supply, by a point in Limited, or else from stockpiles."""
    counter = state.counter(unit)
    status = supply.of_unit(unit).status
    prices = {"flak_used": 1}
    if counter.kind == "artillery":
        prices["ammo_used"] = _SHELL_PRICE
    elif counter.alliance != "pact":
        prices |= dict.fromkeys(("ammo_used", "fuel_used"), price_of(state, unit))
    for store, price in prices.items():
        used = 0 if status == "general" else max(0, getattr(unit, store) - (status == "limited"))
        may_draw = status == "none" or store == "flak_used" or not counter.combat
        while used and may_draw and draw(state, unit.side, stockpiles_for(state, unit), price):
            used -= 1
        setattr(unit, store, used)
