"""Tracks embedded and stockpiled supply (14), and the ammunition of artillery and flak (18, 20)."""

from collections.abc import Callable

from games.kit.sides import Side
from games.sacred_oil.rules.land.supply import Supply, SupplyLine
from games.sacred_oil.state import State, Unit

SHELLS = FLAK_ROUNDS = 3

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
    return _stockpiles(state, unit.side, unit.at, lambda site: supply.reaches_stockpile(unit, site))


def stockpiles_near(state: State, nation: str, base: str) -> list[str]:
    """Return the stockpiles that a squadron can draw on, tracing as a helicopter in the field would (14.3)."""
    supply = Supply.serving(state, nation)

    def reaches(site: str) -> bool:
        return supply.independent_line(base, {site: SupplyLine("general")}, lambda depot: SupplyLine()).status != "none"

    return _stockpiles(state, supply.side, base, reaches)


def _stockpiles(state: State, side: Side, start: str, reaches: Callable[[str], bool]) -> list[str]:
    """Return the stockpiles in reach. One that counts for victory comes last, so that it is spent last."""
    grid = state.grid
    stocks = sorted(state.factions[side].stocks, key=lambda site: (site in state.sheet.ports_denied, site))
    return [site for site in stocks if site == start or (site in grid and start in grid and reaches(site))]


def stock_in(state: State, side: Side, sites: list[str]) -> int:
    return sum(state.factions[side].stocks.get(site, 0) for site in sites)


def add_stock(state: State, side: Side, site: str, amount: int) -> None:
    stocks = state.factions[side].stocks
    stocks[site] = stocks.get(site, 0) + amount
    if stocks[site] <= 0:
        del stocks[site]


def draw(state: State, side: Side, sites: list[str], amount: int) -> dict[str, int]:
    """Take supply points from some stockpiles in turn, and return what each gave. If they hold too few, take none."""
    taken: dict[str, int] = {}
    for site in dict.fromkeys(sites):
        if share := min(amount - sum(taken.values()), stock_in(state, side, [site])):
            taken[site] = share
    if sum(taken.values()) < amount:
        return {}
    for site, share in taken.items():
        add_stock(state, side, site, -share)
    return taken


def points_in_stock(state: State, unit: Unit) -> int:
    return stock_in(state, unit.side, stockpiles_for(state, unit)) // price_of(state, unit)


def has_ammunition(state: State, unit: Unit) -> bool:
    return is_detailed(state) and (ammo_left(state, unit) > 0 or points_in_stock(state, unit) > 0)
