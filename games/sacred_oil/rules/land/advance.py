"""Advances the attacker after combat (9.15, 31.3.1, 32.4.1)."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from games.kit.errors import Illegal
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.commands import RoutineDecision, Site, option_at, subjects_of
from games.sacred_oil.rules.land.bridges import offer_demolitions
from games.sacred_oil.rules.land.hex_entry import note_crossing, occupy, place_units, report_move
from games.sacred_oil.rules.land.movement_points import MOST, Halted, count_hex, exhausted_by, spend
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import Combat, combat_units
from games.sacred_oil.rules.theatre.bases import damage, installations_at
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.state import State, Unit


class Advancement(NamedTuple):
    """Holds what the attack's order has settled about its advance."""

    site: str | None
    leave: list[str]
    stay: bool
    landing: bool


class Advance(Order):
    to: Site
    leave: list[UnitName] = []

    syntax = "occupy {to} [leave {leave}]"
    help = "Advance after combat into one of the hexes that the enemy has left, leaving any support units named."
    example = "occupy I4030 leave 40Arty"


class Advances(Policy):
    who: Literal["together", "alone"] = "together"

    syntax = "occupy {who}"
    help = "Whether support units advance after combat with their combat unit. None goes if fatigue could eliminate it."
    example = "occupy alone"
    wording = (
        "advance after combat; with support|with their support = together; without support|"
        "without their support = alone"
    )


def require_support_units(view: State, names: list[str], stack: list[str]) -> None:
    if wrong := [name for name in names if name not in stack or view.pack.ground[name].combat]:
        raise Illegal(f"{wrong[0]} is not a support unit of this assault, so it cannot be left behind", "9.15")


class Advancing(RoutineDecision):
    units: list[str]
    costs: dict[str, int]
    """What each place that can be entered costs beyond the assault, the target first."""
    optional: bool
    accepts, standing = (Advance, Hold), Advances

    def prompt(self, view: State) -> str:
        support = f" It may leave {listed(self.units[1:])} behind." if self.units[1:] else ""
        return f"{self.units[0]} {'may' if self.optional else 'must'} advance into {listed(self.costs, 'or')}.{support}"

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.units)

    def choices(self, view: State) -> list[Option]:
        support = self.units[1:]
        parties = [[], *([name] for name in support), *([support] if support[1:] else [])]
        return [option_at(view, Advance(site, leave), site) for site in self.costs for leave in parties]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return super().options(view, actor) if self.optional or actor else self.choices(view)

    def verify(self, view: State, order: Advance) -> Advance:
        if (site := view.position(order.to)) not in self.costs:
            raise Illegal(f"the advance must be into {listed(self.costs, 'or')}", "9.15")
        require_support_units(view, order.leave, self.units)
        return Advance(site, order.leave)

    def check(self, view: State, order: Advance | Hold) -> Order:
        must_go = isinstance(order, Hold) and not self.optional
        return self.decide(view, Advances()) if must_go else super().check(view, order)

    def decide(self, view: State, policy: Advances) -> Advance:
        (site, cost), support = next(iter(self.costs.items())), view.present(self.units[1:])
        return Advance(site, names_of(support if policy.who == "alone" else exhausted_by(view, support, cost)))


def _costs(stack: MovingStack, sites: list[str], paid: int) -> dict[str, int]:
    """Return the sites that the stack could cross into, with what the terrain costs beyond the assault."""
    geo, start = stack.geo, stack.start
    if start not in geo.grid:
        return dict.fromkeys(sites, 0)
    most = MOST - max(effort.spent for effort in stack.efforts)
    beside = (site for site in sites if site in geo.edges(start) and geo.nation.get(site) not in stack.closed)
    costs = {site: stack.terrain_cost(start, site) + stack.fatigue_cost() for site in beside}
    return {site: max(0, min(cost - paid, most)) for site, cost in costs.items() if cost < BARRED}


def advance(state: State, combat: Combat, paid: int, wishes: Advancement, *, fought: bool) -> Flow[None]:
    """Advance the attacker, unless it lacks the fuel (14.4). An off-map base falls whether or not it is entered."""
    units = sorted(state.present(combat.attack.units), key=lambda unit: not state.counter(unit).combat)
    sites = [site for site in combat.defence.sites if not state.units_in(site, combat.defence.side)]
    if not combat_units(state, units) or not sites or sites[0] in state.geo.boxes:
        return
    leader, off_map = units[0], sites[0] not in state.grid
    yield from offer_demolitions(state, leader.at, close=True, in_combat=True)
    stack = MovingStack(state, units)
    crossable = _costs(stack, sites, paid)
    costs = {site: cost for site, cost in crossable.items() if stack.has_fuel(cost, 1)}
    if not costs:
        if crossable:
            yield from tell(leader.side, Halted(leader.name, leader.at, "it has no fuel for the advance"))
        return
    order = yield from _choose(units, costs, wishes, optional=off_map or wishes.landing)
    site = order.to if order else sites[0]
    if fought and (order or off_map) and controller(state, site) == combat.defence.side:
        for name in installations_at(state, site):
            yield from damage(state, name)
    if order:
        yield from _enter(state, units, order, costs[site])
    elif off_map:
        yield from occupy(state, leader, site)


def _choose(units: list[Unit], costs: dict[str, int], wishes: Advancement, *, optional: bool) -> Flow[Advance | None]:
    if wishes.stay and optional:
        return None
    if wishes.site in costs:
        costs, optional = {wishes.site: costs[wishes.site]}, False
    if wishes.leave or not (optional or units[1:] or len(costs) > 1):
        return Advance(next(iter(costs)), wishes.leave)
    order = yield from ask(units[0].side, Advancing(units[0].side, names_of(units), costs, optional))
    return order if isinstance(order, Advance) else None


def _enter(state: State, units: list[Unit], order: Advance, cost: int) -> Flow[None]:
    start, going = units[0].at, [unit for unit in units if unit.name not in order.leave]
    for unit in units:
        state.efforts[unit.name].finished |= unit not in going
        state.efforts[unit.name].off_rail = True
    state.movers = [name for name in state.movers if name not in order.leave]
    place_units(state, going, order.to)
    note_crossing(state, going[0], start, order.to)
    yield from report_move(state, going[0], "advances", [start, order.to])
    yield from occupy(state, going[0], order.to)
    yield from count_hex(state, going)
    yield from spend(state, going, cost)
