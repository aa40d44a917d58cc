"""Lets a unit's owner pay for fuel or ammunition from embedded or stockpiled supply (9.1, 14.3 to 14.5)."""

from collections.abc import Sequence
from typing import Literal

from games.kit.errors import Illegal
from games.kit.flow import Flow, ask
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.words import listed
from games.sacred_oil.rules.commands import RoutineDecision, Site, option_at, subjects_of
from games.sacred_oil.rules.land import stores
from games.sacred_oil.state import Source, State, Unit


class Pay(Order):
    source: Source
    sites: list[Site] = []

    syntax = "pay {source} [from {sites}]"
    help = "Take a point of fuel or ammunition from what the unit carries, or from stockpiles, those named first."
    example = "pay stockpiled from I4030"


class Stores(Policy):
    source: Source = "embedded"
    sites: list[Site] = []

    syntax = "stores {source} [from {sites}]"
    help = "Which supply a unit spends first when it has both, and which stockpiles first."
    example = "stores stockpiled"
    wording = "supply|supplies; stockpile|stockpiles|depots = stockpiled; carried|own = embedded; spend|draw|first ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return stores.is_detailed(view)


def require_stockpiles(view: State, named: list[str], reachable: list[str]) -> list[str]:
    """Return the sites of the stockpiles named, or raise `Illegal` if one is out of reach."""
    sites = list(dict.fromkeys(map(view.position, named)))
    if beyond := [site for site in sites if site not in reachable]:
        hint = f"In reach: {listed(reachable, empty='none')}."
        raise Illegal(f"no supply path leads to a stockpile in {beyond[0]}", "14.3", hint)
    return sites


class Paying(RoutineDecision):
    unit: str
    what: str
    stockpiles: list[str]
    embedded: bool
    """Whether the unit may pay with what it carries."""
    accepts, standing = (Pay,), Stores

    def prompt(self, view: State) -> str:
        stocks = listed(f"{site} ({stores.stock_in(view, self.side, [site])})" for site in self.stockpiles)
        price, own = stores.price_of(view, view.units[self.unit]), "from what it carries, or " * self.embedded
        return f"{self.unit} must pay for a point of {self.what}: {own}with {price} from the stockpiles in {stocks}."

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, [self.unit])

    def choices(self, view: State) -> list[Option]:
        stocks = [option_at(view, Pay("stockpiled", [site]), site) for site in self.stockpiles]
        return [Option(Pay("embedded"))] * self.embedded + stocks

    def verify(self, view: State, order: Pay) -> Pay:
        if order.source == "embedded" and (order.sites or not self.embedded):
            raise Illegal(f"this point of {self.what} would come from a stockpile", "14.3", 'Write "pay stockpiled".')
        return Pay(order.source, require_stockpiles(view, order.sites, self.stockpiles))

    def decide(self, view: State, policy: Stores) -> Pay:
        if policy.source == "embedded" and self.embedded:
            return Pay("embedded")
        return Pay("stockpiled", [site for site in map(view.position, policy.sites) if site in self.stockpiles])


def take_point(
    state: State, unit: Unit, what: Literal["fuel", "ammunition"], stockpiles: list[str], using: Source | None
) -> Flow[dict[str, int] | None]:
    """Find the supply for one point, and return what was taken from each stockpile.

    An empty result means that the caller is to spend what the unit carries, and None that there is nothing to spend.
    """
    carried = (stores.fuel_left if what == "fuel" else stores.ammo_left)(state, unit) > 0
    price, sites = (
        stores.price_of(state, unit),
        [site for site in stockpiles if site in state.factions[unit.side].stocks],
    )
    if stores.stock_in(state, unit.side, sites) < price or (carried and using == "embedded"):
        return {} if carried else None
    order, either = Pay("stockpiled"), carried and using is None
    if either or len(sites) > 1:
        order = yield from ask(unit.side, Paying(unit.side, unit.name, what, sites, either))
    return {} if order.source == "embedded" else stores.draw(state, unit.side, [*order.sites, *sites], price)
