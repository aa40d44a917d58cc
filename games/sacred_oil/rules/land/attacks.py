"""Declares the orders that start a combat: assault (9.3 to 9.6) and disengagement (9.7)."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, Self, get_args

import msgspec

from games.kit.errors import Illegal
from games.kit.fields import Enemy, Hex, Ratio, ratio_parts
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.orders import Hold
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.kit.units import names_of
from games.sacred_oil.geography import BARRED, MP, points
from games.sacred_oil.rules.commands import OilCommand, Site, option_at
from games.sacred_oil.rules.land import movement, stores
from games.sacred_oil.rules.land.combat import (
    CombatPlan,
    assault,
    can_resist,
    declare,
    declare_disengagement,
    disengagement,
    sites_attacked,
)
from games.sacred_oil.rules.land.modes import Prepared, moving_units, with_support
from games.sacred_oil.rules.land.movement import Departure, fatigue_warning, prepare_move
from games.sacred_oil.rules.land.movement_points import BASIC, begin_move, require_points, spend
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import Ammunition, Combat, Gas, Odds, column_of, combat_units, compute_odds
from games.sacred_oil.rules.land.preparation import Commit, Support, check_commit, guns_for, require_support, with_guns
from games.sacred_oil.rules.land.reactions import release_reserves
from games.sacred_oil.rules.land.supply import is_out_of_supply, status_of
from games.sacred_oil.rules.theatre.bases import garrisons_against, is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import at_war, holder
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import chances_in_words

Assault = Literal["standard", "column", "single-echelon", "march"]


class Approach(NamedTuple):
    stack: MovingStack
    path: list[str]
    cost: int
    """The movement points for the mode change, the path and the assault."""

    @property
    def origin(self) -> str:
        return self.path[-1] if self.path else self.stack.start


def require_kind(stack: MovingStack, kind: Assault) -> None:
    counter, name = stack.counter, stack.leader.name
    if kind == "single-echelon" and not (counter.alliance == "pact" and counter.division and stack.leader.losses <= 1):
        raise Illegal("a Single Echelon Assault needs a Warsaw Pact division with one loss at most", "9.5.1")
    if kind == "march" and not (counter.nation == "SU" and counter.division and counter.row.category == "I"):
        raise Illegal("only a Soviet Category I division can assault from the march", "9.6.1")
    if kind == "march" and not stack.effort.fresh:
        raise Illegal(f"{name} began in an enemy zone, or has been checked: it is no longer on the march", "9.6.1")


def require_target(stack: MovingStack, target: str) -> None:
    view, enemies = stack.state, stack.field.enemies.get(target, [])
    if not enemies and not is_garrisoned_against(view, target, stack.field.side):
        raise Illegal(f"you know of no enemy unit or garrisoned base in {target}", "9")
    nations = [view.nation(unit) for unit in enemies] or [holder(view, target)]
    if not any(at_war(view, stack.counter.nation, nation) for nation in nations):
        raise Illegal(f"{stack.leader.name} is not at war with {view.pack.nations[nations[0]].name}", "40.3")
    if view.geo.nation.get(target) in stack.closed:
        raise Illegal(f"{target} is in a country that is closed to {stack.leader.name}", "40.2.1")


def can_strike_from(stack: MovingStack, origin: str, target: str) -> bool:
    edge = stack.geo.edges(origin).get(target) if origin in stack.geo.grid else None
    return edge is not None and edge.costs[stack.column] < BARRED


def preview_combat(approach: Approach, target: str, kind: Assault) -> tuple[State, Combat]:
    """Return a copy of the view with the stack moved up, and the combat as it would be declared there."""
    stack, view = approach.stack, approach.stack.state
    arrived = [msgspec.structs.replace(unit, at=approach.origin, mode="tactical") for unit in stack.units]
    there = view.changed(units=view.units | {unit.name: unit for unit in arrived})
    return there, declare(there, arrived, sites_attacked(stack, approach.origin, target, kind), kind)


def odds_with_guns(approach: Approach, target: str, kind: Assault, guns: list[str] | None = None, air: int = 0) -> Odds:
    there, combat = preview_combat(approach, target, kind)
    combat.attack.ammunition = check_commit(there, combat, combat.attack, Commit()).ammunition
    with_guns(there, combat.attack, guns_for(there, combat, combat.attack) if guns is None else guns)
    combat.attack.air = air
    return compute_odds(there, combat)


class Attack(OilCommand):
    target: Site
    units: list[UnitName]
    kind: Assault = "standard"
    origin: Hex | None = None
    via: list[Hex] = []
    support: list[UnitName] = []
    escorts: list[UnitName] = []
    sead: list[UnitName] = []
    unsupported: bool = False
    chemicals: Gas = "none"
    ammunition: Ammunition = "full"
    least: Ratio | None = None
    advance: Hex | None = None
    against: Enemy | None = None

    syntax = (
        "attack {target} with {units} [{kind}] [from {origin}] [via {via}] [support {support}] [escort {escorts}] "
        "[sead {sead}] [unsupported] [chemicals {chemicals}] [ammunition {ammunition}] [only at {least} or better] "
        "[advance {advance}] [against {against}]"
    )
    help = (
        "Move up in Tactical Mode if need be, and assault. The odds that `only at` tests are those you can see "
        "before moving. With no support named, your standing order chooses it."
    )
    example = "attack I4030 with 201MRD 40Arty march only at 3-1 or better"
    mover_field = "units"

    def approach(self, view: State, side: Side) -> Approach:
        departure = prepare_move(view, moving_units(view, side, self.units), "tactical")
        stack, target = departure.stack, view.position(self.target)
        if barred := stack.why_no_attack:
            raise barred
        if stack.effort.halted:
            raise Illegal(f"{stack.leader.name} has been stopped, and cannot attack again this phase", "9.10")
        require_kind(stack, self.kind)
        require_target(stack, target)
        if target not in view.grid:
            return self._off_the_map(departure, target)
        price = stack.assault_cost(self.kind)
        path, cost = self._path(stack, target, departure.budget - price)
        if cost + price > departure.budget:
            left = points(max(0, stack.left))
            raise Illegal(f"the assault costs {points(price + departure.change)} MP, and {left} are left", "9.3")
        if stack.effort.hexes + len(path) > stack.most_hexes:
            raise Illegal(f"with its supply head interdicted it can move {stack.most_hexes} hexes", "29.17.2")
        return Approach(stack, path, departure.change + cost + price)

    def _path(self, stack: MovingStack, target: str, budget: int) -> tuple[list[str], int]:
        waypoints = [site for site in (*self.via, self.origin) if site]
        if waypoints in ([], [stack.start]) and can_strike_from(stack, stack.start, target):
            return [], 0
        if pinned := stack.why_pinned():
            raise pinned
        if not waypoints:
            costs = stack.reach(budget).cost
            beside = [
                site for site in stack.geo.edges(target) if site in costs and can_strike_from(stack, site, target)
            ]
            if not beside:
                raise Illegal(f"{stack.leader.name} cannot get next to {target} with enough left to assault it", "9")
            waypoints = [min(beside, key=lambda site: (costs[site], site))]
        if not can_strike_from(stack, waypoints[-1], target):
            raise Illegal(f"{target} cannot be attacked from {waypoints[-1]}", "9")
        return stack.route(waypoints, budget)

    def _off_the_map(self, departure: Departure, target: str) -> Approach:
        stack = departure.stack
        base = stack.geo.bases.get(target)
        if stack.start != (base.box if base else target) or self.kind != "standard":
            raise Illegal("off the map, only a Standard Assault is made, from the same box", "12.2.2")
        guards = combat_units(stack.state, stack.field.enemies.get(stack.start, []))
        if base and any(not unit.no_zone for unit in guards):
            raise Illegal(f"the enemy's combat units in {stack.start} must be driven back first", "32.4.1")
        cost = departure.change + stack.assault_cost("off-map")
        require_points(stack.state, stack.units, cost, "12.2.2")
        return Approach(stack, [], cost)

    def _plans(self) -> CombatPlan:
        commit = Commit(self.ammunition, self.chemicals)
        named = Support(self.support, self.escorts, self.sead) if self.support or self.escorts or self.sead else None
        support = Hold() if self.unsupported else named
        return CombatPlan(None if commit == Commit() else commit, support, self.advance, group=self.against)

    def odds(self, approach: Approach) -> Odds:
        target = approach.stack.state.position(self.target)
        return odds_with_guns(approach, target, self.kind, self.support if self.support or self.unsupported else None)

    def check(self, view: State, side: Side) -> Self:
        approach, target, plans = self.approach(view, side), view.position(self.target), self._plans()
        if plans.commit or isinstance(plans.support, Support) or self.advance:
            there, combat = preview_combat(approach, target, self.kind)
            check_commit(there, combat, combat.attack, plans.commit or Commit())
            if isinstance(plans.support, Support):
                require_support(there, combat, combat.attack, plans.support)
            if self.advance and self.advance not in combat.defence.sites:
                raise Illegal(f"the advance must be into one of {', '.join(combat.defence.sites)}", "9.15")
        if self.least:
            odds = self.odds(approach)
            if column_of(odds.attack, odds.defence) + odds.shifts < column_of(*ratio_parts(self.least)):
                raise Illegal(f"the odds that you can see are {odds.column}, short of {self.least}")
        on_map = [site for site in approach.path if site in view.grid]
        if on_map != approach.path:
            raise Illegal("move on to the map first, and then attack", "5.1.1")
        names = names_of(approach.stack.units)
        return self.but(target=target, units=names, via=on_map[:-1], origin=on_map[-1] if on_map else None)

    def describe(self, view: State, side: Side) -> Iterable[str]:
        approach = self.approach(view, side)
        there, combat = preview_combat(approach, self.target, self.kind)
        yield f"Costs {points(approach.cost)} MP, making {points(approach.stack.effort.spent + approach.cost)}."
        yield from fatigue_warning(approach.stack, approach.cost)
        if can_resist(there, combat.defence):
            odds = self.odds(approach)
            yield f"Against what you can see in {', '.join(combat.defence.sites)}: {odds.in_words()}."
            chances = chances_in_words(odds.chances(view))
            yield f"Chances, before hidden units and markers, jamming and aircraft: {chances}."
        else:
            yield "Nothing that you can see there will fight, unless the enemy supports it."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        start = state.units[self.units[0]].at
        path = [*self.via, *filter(None, [self.origin])]
        arrived = yield from movement.move_along(state, self.units, "tactical", path)
        units = state.present(self.units)
        stack = MovingStack(state, units) if arrived else None
        if stack and not stack.why_no_attack and stack.left >= stack.assault_cost("column"):
            affordable = stack.assault_cost(self.kind) <= stack.left or self.target not in state.grid
            yield from assault(state, units, self.target, self.kind if affordable else "column", self._plans())
        else:
            yield from movement.attack_if_required(state, self.units, start)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if actor not in view.units or not view.counter(view.units[actor]).combat:
            return
        names = [actor] if view.movers[:1] == [actor] else with_support(view, view.units[actor])
        for target, origin in targets_in_reach(view, side, names).items():
            for kind in get_args(Assault):
                order = cls(target, names, kind, origin if origin != view.units[actor].at else None)
                try:
                    label = order.odds(order.approach(view, side)).column
                    order.check(view, side)
                except Illegal:
                    continue
                yield option_at(view, order, target, label)


def targets_in_reach(view: State, side: Side, names: list[str], spare: int = 6 * MP) -> dict[str, str]:
    """Return what a stack could assault with little or no fatigue, each with the cheapest place to do it from."""
    try:
        departure = prepare_move(view, moving_units(view, side, names), "tactical")
    except Illegal:
        return {}
    stack, geo = departure.stack, view.geo
    if stack.why_no_attack or stack.effort.halted:
        return {}
    held = [*stack.field.enemies, *garrisons_against(view, side)]
    if stack.start not in geo.grid:
        return {
            site: stack.start for site in held if stack.start in (site, geo.bases.get(site) and geo.bases[site].box)
        }
    budget = min(departure.budget, BASIC + spare - stack.effort.spent - departure.change)
    limit = budget - stack.assault_cost("standard")
    costs = {stack.start: 0} if stack.why_pinned() else stack.reach(max(0, limit)).cost
    found = {}
    for target in dict.fromkeys(site for site in held if site in geo.grid):
        if beside := [site for site in geo.edges(target) if site in costs and can_strike_from(stack, site, target)]:
            found[target] = min(beside, key=lambda site: (costs[site], site))
    return found


class Disengage(OilCommand):
    units: list[UnitName]
    support: list[UnitName] = []

    syntax = "disengage {units} [support {support}]"
    help = "Try, for 6 MP, to break out of the enemy zones that a unit began in. If it does, terrain costs it double."
    example = "disengage 1/24"
    mover_field = "units"

    def check(self, view: State, side: Side) -> Self:
        stack = MovingStack(view, moving_units(view, side, self.units))
        name = stack.leader.name
        if not _pinning_units(stack) or stack.effort.free:
            raise Illegal(f"{name} is not held by an enemy zone of control", "9.7")
        if stack.effort.halted or not stack.effort.may_disengage:
            raise Illegal(f"{name} can disengage only from a zone that it began the phase in, and only once", "9.7")
        if stack.mode == "hedgehog" or stack.counter.kind in ("sam", "supply-head"):
            raise Illegal(f"{name} cannot move", "5.3")
        require_points(view, stack.units, stack.assault_cost("disengagement"), "9.7")
        if self.support:
            combat = declare_disengagement(view, stack.units, _pinning_units(stack))
            require_support(view, combat, combat.defence, Support(self.support))
        return self.but(units=names_of(stack.units))

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        units = state.present(self.units)
        begin_move(state, units)
        stack = MovingStack(state, units)
        stack.effort.in_hand = True
        yield from spend(state, units, stack.assault_cost("disengagement"))
        if self.units[0] not in state.units:
            return
        units = state.present(self.units)
        blockers = [unit for unit in _pinning_units(stack) if _can_hinder(state, unit)]
        plans = CombatPlan(support=Support(self.support) if self.support else None)
        result = (yield from disengagement(state, units, blockers, plans)) if blockers else "A1"
        for effort in stack.efforts:
            effort.halted, effort.free, effort.slowed = result == "D", result != "D", True
            effort.may_disengage = False
        stack.effort.pursuers = names_of(blockers) if result == "C" else []
        yield from tell(ALL, Prepared(self.units[:1], "is held fast" if result == "D" else "breaks contact"))
        if blockers:
            yield from release_reserves(state, stack.start)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor]), label="6")] if actor in view.units else []


def _pinning_units(stack: MovingStack) -> list[Unit]:
    """Return the enemies in whose zones a stack stands."""
    return sorted(filter(stack.field.is_hostile, stack.field.zones.get(stack.start, ())), key=lambda unit: unit.name)


def _can_hinder(state: State, unit: Unit) -> bool:
    """Tell whether a unit can oppose a disengagement: it needs attack strength, and supply or ammunition (9.7)."""
    starved = is_out_of_supply(state, unit, status_of(state, unit)) and not stores.has_ammunition(state, unit)
    return state.counter(unit).row.attack > 0 and not starved


def attack_on_landing(state: State, unit: Unit, *, stay: bool = False) -> Flow[str | None]:
    """Make a unit that lands alone in an enemy zone attack, and return the result (29.15.2, 30.6.1, 31.3.1)."""
    if unit.name not in state.units or not state.counter(unit).combat:
        return None
    stack = MovingStack(state, [unit])
    hostile = [each.at for each in stack.field.zones.get(unit.at, ()) if stack.field.is_hostile(each)]
    if not hostile or not stack.must_attack_in(unit.at):
        return None
    return (yield from assault(state, [unit], min(hostile), "standard", CombatPlan(stay=stay)))
