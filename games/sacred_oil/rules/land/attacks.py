"""Declares the orders that start a combat: assault (9.3 to 9.6) and disengagement (9.7)."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Self, get_args

from games.kit.errors import Illegal
from games.kit.fields import Enemy, Hex, Ratio, ratio_parts
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.sacred_oil.geography import BARRED, MP, points
from games.sacred_oil.rules.commands import OilCommand, Site, option_at
from games.sacred_oil.rules.land import movement, stores
from games.sacred_oil.rules.land.advance import require_support_units
from games.sacred_oil.rules.land.combat import (
    CombatPlan,
    assault,
    declare_disengagement,
    disengagement,
)
from games.sacred_oil.rules.land.contact import Assault, attack_if_required, require_kind
from games.sacred_oil.rules.land.forecast import Approach, commit, forecast, is_rash, preview_combat, require_prudence
from games.sacred_oil.rules.land.modes import Prepared, moving_units, with_support
from games.sacred_oil.rules.land.movement import Departure, prepare_move
from games.sacred_oil.rules.land.movement_points import (
    BASIC,
    Halted,
    begin_move,
    can_spend,
    exhausted_by,
    fuel_needed,
    require_points,
    require_stamina,
    spend,
)
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import Ammunition, Combat, Gas, column_of, combat_units, compute_odds
from games.sacred_oil.rules.land.preparation import Commit, Support, can_resist, require_support
from games.sacred_oil.rules.land.reactions import release_reserves
from games.sacred_oil.rules.land.supply import is_out_of_supply, status_of
from games.sacred_oil.rules.theatre.bases import garrisons_against, is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import at_war, holder
from games.sacred_oil.state import Source, State, Unit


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


_ASSAULTS = {
    "standard": "which is the usual kind, at full strength",
    "column": "which is quick, but at half strength",
    "single-echelon": "which is half as strong again, but costs a step more if it fails",
    "march": "which strikes one hex alone and halves the defender's support, but forgoes most of yours",
}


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
    chemicals: Gas | None = None
    ammunition: Ammunition | None = None
    least: Ratio | None = None
    advance: Hex | None = None
    against: Enemy | None = None
    using: Source | None = None
    silent: bool = False
    leave: list[UnitName] = []
    stay: bool = False
    alone: bool = False
    anyway: bool = False

    syntax = (
        "attack {target} with {units} [{kind}] [from {origin}] [via {via}] [support {support}] [escort {escorts}] "
        "[sead {sead}] [unsupported] [chemicals {chemicals}] [ammunition {ammunition}] [only at {least} or better] "
        "[advance {advance}] [against {against}] [using {using}] [silent] [leave {leave}] [stay] [alone] [anyway]"
    )
    help = (
        "Move up in Tactical Mode if need be, and assault. The odds that `only at` tests are those you can see "
        "before moving. With no support named, your standing order chooses it."
    )
    example = "attack I4030 with 201MRD 40Arty march only at 3-1 or better"
    wording = (
        "take|capture|seize|overrun; from the march|off the march = march; "
        "without support|no support|alone = unsupported; ammo = ammunition; combat =; "
        "air support|close air support|cas = support; no chemicals|no gas|without chemicals = chemicals, none; "
        "non-persistent|nonpersistent = fleeting; no advance = stay; despite fatigue = anyway"
    )
    mover_field = "units"

    def including(self, move: Order) -> Self | None:
        if move == movement.MoveToward(self.units, self.target):
            return self
        if not isinstance(move, movement.Move) or move.units != self.units or move.by not in (None, "tactical"):
            return None
        is_plain = not (self.origin or self.via or move.alone or move.using or move.anyway)
        return self.but(origin=move.to, via=move.via) if is_plain else None

    def approach(self, view: State, side: Side) -> Approach:
        departure = prepare_move(view, moving_units(view, side, self.units, alone=self.alone), "tactical")
        stack, target = departure.stack, view.position(self.target)
        if barred := stack.why_no_attack:
            raise barred
        if stack.effort.halted:
            reason = f"{stack.leader.name} has been stopped, as by a failed assault, and cannot attack again this phase"
            hint = "A move into an enemy zone is itself an assault. To move up and attack, write the attack alone."
            raise Illegal(reason, "9.10", hint)
        require_kind(stack, self.kind)
        require_target(stack, target)
        if target not in view.grid:
            return self._off_the_map(departure, target)
        price = stack.assault_cost(self.kind)
        path, cost = self._path(stack, target, departure.budget - price)
        if cost + price > departure.budget:
            left = points(max(0, stack.left))
            raise Illegal(f"the assault costs {points(price + departure.change)} MP, and {left} are left", "9.3")
        if any(site not in view.grid for site in path):
            raise Illegal("move on to the map first, and then attack", "5.1.1")
        stack.require_range(departure.change + cost + price, len(path))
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
        given = self.ammunition or self.chemicals or self.using or self.silent
        order = Commit(self.ammunition or "full", self.chemicals or "none", self.silent, using=self.using)
        named = Support(self.support, self.escorts, self.sead, self.anyway)
        support = Hold() if self.unsupported else named if self.support or self.escorts or self.sead else None
        return CombatPlan(order if given else None, support, self.advance, self.stay, self.against, tuple(self.leave))

    def foresee(self, approach: Approach) -> tuple[State, Combat]:
        """Return the view with the stack moved up, and the combat with what this order commits to it."""
        view, plans = approach.stack.state, self._plans()
        there, combat = preview_combat(
            approach, view.position(self.target), self.kind, [self.against] if self.against else []
        )
        if isinstance(plans.support, Support):
            require_support(there, combat, combat.attack, plans.support)
        commit(there, combat, combat.attack, plans.commit, self.support if plans.support else None)
        return there, combat

    def _require_advance(self, view: State, combat: Combat) -> None:
        sites = combat.defence.sites
        if self.advance and self.advance not in sites:
            raise Illegal(f"the advance must be into one of {', '.join(sites)}", "9.15")
        if self.stay and sites[0] in view.grid:
            raise Illegal("on the map, a unit that wins must advance", "9.15")
        require_support_units(view, self.leave, combat.attack.units)

    def _way_there(self, approach: Approach) -> int:
        """Return what an approach on the map costs without the assault."""
        return approach.cost - approach.stack.assault_cost(self.kind)

    def check(self, view: State, side: Side) -> Self:
        approach = self.approach(view, side)
        there, combat = self.foresee(approach)
        _require_ammunition(approach, there, combat)
        self._require_advance(view, combat)
        if self.least:
            odds = compute_odds(there, combat)
            if column_of(odds.attack, odds.defence) + odds.shifts < column_of(*ratio_parts(self.least)):
                raise Illegal(f"the odds that you can see are {odds.column}, short of {self.least}")
        require_stamina(view, approach.stack.units, approach.cost, self.anyway)
        require_prudence(there, combat, self.anyway)
        path, names = approach.path, names_of(approach.stack.units)
        if not (self.anyway or self.via):
            remedy = f'Write "move {names[0]} toward {self.target}" to stop short.'
            movement.require_no_detour(approach.stack, path, self._way_there(approach), remedy)
        return self.but(
            target=view.position(self.target), units=names, via=path[:-1], origin=path[-1] if path else None
        )

    def describe(self, view: State, side: Side) -> Iterable[str]:
        approach = self.approach(view, side)
        there, combat = self.foresee(approach)
        yield from forecast(there, combat, combat.defence)
        if can_resist(there, combat.defence):
            yield "D wins the fight, C stops you, and A1 or A2 also costs you steps."
            yield "Cadre is troop quality. A higher column and a lower row are better for you."
        yield from movement.describe_cost(approach.stack, approach.cost, len(approach.path))
        if self.target in view.grid:
            price = points(approach.stack.assault_cost(self.kind))
            yield f"Of those movement points, {price} are for the {self.kind} assault, {_ASSAULTS[self.kind]}."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        start = state.units[self.units[0]].at
        path = [*self.via, *filter(None, [self.origin])]
        if (yield from movement.move_along(state, self.units, "tactical", path, self.using)):
            stack = MovingStack(state, state.present(self.units))
            price = stack.assault_cost(self.kind if self.target in state.grid else "off-map")
            if not stack.why_no_attack and price <= stack.left:
                yield from assault(state, stack.units, self.target, self.kind, self._plans())
                return
            reason = (
                stack.why_no_attack.reason if stack.why_no_attack else "it has too few points left for that assault"
            )
            yield from tell(side, Halted(stack.leader.name, stack.start, reason))
        yield from attack_if_required(state, self.units, start)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if actor not in view.units or not view.counter(view.units[actor]).combat:
            return
        names = [actor] if view.movers[:1] == [actor] else with_support(view, view.units[actor])
        for target, origin in targets_in_reach(view, side, names).items():
            enemies = view.units_in(target, other(side)) if target in view.geo.boxes else []
            groups = sorted({unit.group or unit.name for unit in enemies}) if any(u.no_zone for u in enemies) else []
            for kind, against in product(get_args(Assault), groups or [""]):
                order = cls(
                    target, names, kind, origin if origin != view.units[actor].at else None, against=against or None
                )
                try:
                    approach = order.approach(view, side)
                    there, combat = order.foresee(approach)
                    _require_ammunition(approach, there, combat)
                except Illegal:
                    continue
                order.anyway = is_rash(there, combat) or any(exhausted_by(view, approach.stack.units, approach.cost))
                order.anyway |= movement.is_tiring_detour(approach.stack, approach.path, order._way_there(approach))
                yield option_at(view, order, target, compute_odds(there, combat).column)


def _require_ammunition(approach: Approach, there: State, combat: Combat) -> None:
    """Raise `Illegal` if the attacker would be Out of Supply, with no ammunition once its fuel is paid for (14.5)."""
    stack, unit = approach.stack, there.units[approach.stack.leader.name]
    if combat.attack.starved and stores.is_detailed(there) and stores.ammo_left(there, unit) <= 0:
        fuel = fuel_needed(there, unit, stack.effort, approach.cost, len(approach.path))
        if stores.points_in_stock(there, unit) <= max(0, fuel - stores.fuel_left(there, unit)):
            raise Illegal(f"{unit.name} would be Out of Supply there, with no ammunition to attack with", "14.5")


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
    anyway: bool = False

    syntax = "disengage {units} [support {support}] [anyway]"
    help = "Try, for 6 MP, to break out of the enemy zones that a unit began in. If it does, terrain costs it double."
    example = "disengage 1/24"
    wording = "break off|break contact|break out|break away"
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
        require_stamina(view, stack.units, stack.assault_cost("disengagement"), self.anyway)
        if self.support:
            combat = declare_disengagement(view, stack.units, _pinning_units(stack))
            require_support(view, combat, combat.defence, Support(self.support, anyway=self.anyway))
        return self.but(units=names_of(stack.units))

    def describe(self, view: State, side: Side) -> Iterable[str]:
        stack = MovingStack(view, view.present(self.units))
        yield from movement.describe_cost(stack, stack.assault_cost("disengagement"), 0)
        combat = declare_disengagement(view, stack.units, _pinning_units(stack))
        commit(view, combat, combat.defence, None, self.support or None)
        yield from forecast(view, combat, combat.attack)
        yield "The enemy is the attacker: D holds you fast, C lets you go but he may pursue, and A1 or A2 frees you."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        units = state.present(self.units)
        begin_move(state, units)
        stack = MovingStack(state, units)
        if not (yield from can_spend(state, units, stack.assault_cost("disengagement"))):
            return
        stack.effort.in_hand = True
        yield from spend(state, units, stack.assault_cost("disengagement"))
        if self.units[0] not in state.units:
            return
        units = state.present(self.units)
        blockers = [unit for unit in _pinning_units(stack) if _can_hinder(state, unit)]
        plans = CombatPlan(support=Support(self.support, anyway=self.anyway) if self.support else None)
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
        return [Option(cls([actor]), label="6 MP")] if actor in view.units else []


def _pinning_units(stack: MovingStack) -> list[Unit]:
    """Return the enemies in whose zones a stack stands."""
    return sorted(filter(stack.field.is_hostile, stack.field.exerting(stack.start)), key=lambda unit: unit.name)


def _can_hinder(state: State, unit: Unit) -> bool:
    """Tell whether a unit can oppose a disengagement: it needs attack strength, and supply or ammunition (9.7)."""
    starved = is_out_of_supply(state, unit, status_of(state, unit)) and not stores.has_ammunition(state, unit)
    return state.counter(unit).row.attack > 0 and not starved
