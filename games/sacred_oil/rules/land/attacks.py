"""The orders that start a combat: assault (9.3 to 9.6) and disengagement (9.7)."""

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
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.combat import (
    Plans,
    assault,
    can_resist,
    declare,
    declare_disengagement,
    disengagement,
    sites_attacked,
)
from games.sacred_oil.rules.land.modes import Prepared, escorts_of, party_of
from games.sacred_oil.rules.land.movement import Setting, attack_if_bound, fatigue_warning, set_out, travel
from games.sacred_oil.rules.land.movement_points import BASIC, begin, require_points, spend
from games.sacred_oil.rules.land.moving_stack import Party
from games.sacred_oil.rules.land.odds import Ammunition, Combat, Gas, Odds, column_of, fighters, reckon
from games.sacred_oil.rules.land.preparation import Commit, Support, explicit, guns_for, require_support, with_guns
from games.sacred_oil.rules.land.reactions import release_reserves
from games.sacred_oil.rules.land.supply import is_starved, status_of
from games.sacred_oil.rules.theatre.bases import garrisons_against, is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import at_war, holder
from games.sacred_oil.state import State, Unit

Assault = Literal["standard", "column", "single-echelon", "march"]


class Approach(NamedTuple):
    party: Party
    path: list[str]
    cost: int
    """Everything up to the die, the assault included."""

    @property
    def origin(self) -> str:
        return self.path[-1] if self.path else self.party.start


def require_kind(party: Party, kind: Assault) -> None:
    counter, name = party.counter, party.leader.name
    if kind == "single-echelon" and not (counter.alliance == "pact" and counter.division and party.leader.losses <= 1):
        raise Illegal("a Single Echelon Assault needs a Warsaw Pact division with one loss at most", "9.5.1")
    if kind == "march" and not (counter.nation == "SU" and counter.division and counter.row.category == "I"):
        raise Illegal("only a Soviet Category I division can assault from the march", "9.6.1")
    if kind == "march" and not party.effort.fresh:
        raise Illegal(f"{name} began in an enemy zone, or has been checked: it is no longer on the march", "9.6.1")


def require_target(party: Party, target: str) -> None:
    view, enemies = party.state, party.field.enemies.get(target, [])
    if not enemies and not is_garrisoned_against(view, target, party.field.side):
        raise Illegal(f"you know of no enemy unit or garrisoned base in {target}", "9")
    nations = [view.nation(unit) for unit in enemies] or [holder(view, target)]
    if not any(at_war(view, party.counter.nation, nation) for nation in nations):
        raise Illegal(f"{party.leader.name} is not at war with {view.pack.nations[nations[0]].name}", "40.3")
    if view.geo.nation.get(target) in party.closed:
        raise Illegal(f"{target} is in a country that is closed to {party.leader.name}", "40.2.1")


def can_strike_from(party: Party, origin: str, target: str) -> bool:
    edge = party.geo.edges(origin).get(target) if origin in party.geo.grid else None
    return edge is not None and edge.costs[party.column] < BARRED


def foresee(approach: Approach, target: str, kind: Assault) -> tuple[State, Combat]:
    """The combat as it would be declared, on a copy of the view with the party moved up."""
    party, view = approach.party, approach.party.state
    arrived = [msgspec.structs.replace(unit, at=approach.origin, mode="tactical") for unit in party.units]
    there = view.changed(units=view.units | {unit.name: unit for unit in arrived})
    return there, declare(there, arrived, sites_attacked(party, approach.origin, target, kind), kind)


def odds_with_guns(approach: Approach, target: str, kind: Assault, guns: list[str] | None = None, air: int = 0) -> Odds:
    there, combat = foresee(approach, target, kind)
    combat.attack.ammunition = explicit(there, combat, combat.attack, Commit()).ammunition
    with_guns(there, combat.attack, guns_for(there, combat, combat.attack) if guns is None else guns)
    combat.attack.air = air
    return reckon(there, combat)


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
        setting = set_out(view, party_of(view, side, self.units), "tactical")
        party, target = setting.party, view.position(self.target)
        if barred := party.why_no_attack:
            raise barred
        if party.effort.halted:
            raise Illegal(f"{party.leader.name} has been stopped, and cannot attack again this phase", "9.10")
        require_kind(party, self.kind)
        require_target(party, target)
        if target not in view.grid:
            return self._off_the_map(setting, target)
        price = party.assault_cost(self.kind)
        path, cost = self._path(party, target, setting.budget - price)
        if cost + price > setting.budget:
            left = points(max(0, party.left))
            raise Illegal(f"the assault costs {points(price + setting.change)} MP, and {left} are left", "9.3")
        if party.effort.hexes + len(path) > party.most_hexes:
            raise Illegal(f"with its supply head interdicted it can move {party.most_hexes} hexes", "29.17.2")
        return Approach(party, path, setting.change + cost + price)

    def _path(self, party: Party, target: str, budget: int) -> tuple[list[str], int]:
        waypoints = [site for site in (*self.via, self.origin) if site]
        if waypoints in ([], [party.start]) and can_strike_from(party, party.start, target):
            return [], 0
        if pinned := party.why_pinned():
            raise pinned
        if not waypoints:
            costs = party.reach(budget).cost
            beside = [
                site for site in party.geo.edges(target) if site in costs and can_strike_from(party, site, target)
            ]
            if not beside:
                raise Illegal(f"{party.leader.name} cannot get next to {target} with enough left to assault it", "9")
            waypoints = [min(beside, key=lambda site: (costs[site], site))]
        if not can_strike_from(party, waypoints[-1], target):
            raise Illegal(f"{target} cannot be attacked from {waypoints[-1]}", "9")
        return party.route(waypoints, budget)

    def _off_the_map(self, setting: Setting, target: str) -> Approach:
        party = setting.party
        base = party.geo.bases.get(target)
        if party.start != (base.box if base else target) or self.kind != "standard":
            raise Illegal("off the map, only a Standard Assault is made, from the same box", "12.2.2")
        guards = fighters(party.state, party.field.enemies.get(party.start, []))
        if base and any(not unit.no_zone for unit in guards):
            raise Illegal(f"the enemy's combat units in {party.start} must be driven back first", "32.4.1")
        cost = setting.change + party.assault_cost("off-map")
        require_points(party.state, party.units, cost, "12.2.2")
        return Approach(party, [], cost)

    def _plans(self) -> Plans:
        commit = Commit(self.ammunition, self.chemicals)
        named = Support(self.support, self.escorts, self.sead) if self.support or self.escorts or self.sead else None
        support = Hold() if self.unsupported else named
        return Plans(None if commit == Commit() else commit, support, self.advance, group=self.against)

    def odds(self, approach: Approach) -> Odds:
        target = approach.party.state.position(self.target)
        return odds_with_guns(approach, target, self.kind, self.support if self.support or self.unsupported else None)

    def check(self, view: State, side: Side) -> Self:
        approach, target, plans = self.approach(view, side), view.position(self.target), self._plans()
        if plans.commit or isinstance(plans.support, Support) or self.advance:
            there, combat = foresee(approach, target, self.kind)
            explicit(there, combat, combat.attack, plans.commit or Commit())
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
        names = names_of(approach.party.units)
        return self.but(target=target, units=names, via=on_map[:-1], origin=on_map[-1] if on_map else None)

    def describe(self, view: State, side: Side) -> Iterable[str]:
        approach = self.approach(view, side)
        there, combat = foresee(approach, self.target, self.kind)
        yield f"Costs {points(approach.cost)} MP, making {points(approach.party.effort.spent + approach.cost)}."
        yield from fatigue_warning(approach.party, approach.cost)
        if can_resist(there, combat.defence):
            odds = self.odds(approach)
            yield f"Against what you can see in {', '.join(combat.defence.sites)}: {odds.in_words()}."
            yield f"Chances, before hidden units and markers, jamming and aircraft: {odds.chances_in_words(view)}."
        else:
            yield "Nothing that you can see there will fight, unless the enemy supports it."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        start = state.units[self.units[0]].at
        arrived = yield from travel(state, self.units, "tactical", [*self.via, *filter(None, [self.origin])])
        units = state.present(self.units)
        if arrived and not (party := Party(state, units)).why_no_attack and party.left >= party.assault_cost("column"):
            affordable = party.assault_cost(self.kind) <= party.left or self.target not in state.grid
            yield from assault(state, units, self.target, self.kind if affordable else "column", self._plans())
        else:
            yield from attack_if_bound(state, self.units, start)

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if actor not in view.units or not view.counter(view.units[actor]).combat:
            return
        names = [actor] if view.movers[:1] == [actor] else escorts_of(view, view.units[actor])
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
    """What a party could assault with little or no fatigue, each with the cheapest place to do it from."""
    try:
        setting = set_out(view, party_of(view, side, names), "tactical")
    except Illegal:
        return {}
    party, geo = setting.party, view.geo
    if party.why_no_attack or party.effort.halted:
        return {}
    held = [*party.field.enemies, *garrisons_against(view, side)]
    if party.start not in geo.grid:
        return {
            site: party.start for site in held if party.start in (site, geo.bases.get(site) and geo.bases[site].box)
        }
    limit = min(setting.budget, BASIC + spare - party.effort.spent - setting.change) - party.assault_cost("standard")
    costs = {party.start: 0} if party.why_pinned() else party.reach(max(0, limit)).cost
    found = {}
    for target in dict.fromkeys(site for site in held if site in geo.grid):
        if beside := [site for site in geo.edges(target) if site in costs and can_strike_from(party, site, target)]:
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
        party = Party(view, party_of(view, side, self.units))
        name = party.leader.name
        if not _holding(party) or party.effort.free:
            raise Illegal(f"{name} is not held by an enemy zone of control", "9.7")
        if party.effort.halted or not party.effort.may_disengage:
            raise Illegal(f"{name} can disengage only from a zone that it began the phase in, and only once", "9.7")
        if party.mode == "hedgehog" or party.counter.kind in ("sam", "supply-head"):
            raise Illegal(f"{name} cannot move", "5.3")
        require_points(view, party.units, party.assault_cost("disengagement"), "9.7")
        if self.support:
            combat = declare_disengagement(view, party.units, _holding(party))
            require_support(view, combat, combat.defence, Support(self.support))
        return self.but(units=names_of(party.units))

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        units = state.present(self.units)
        begin(state, units)
        party = Party(state, units)
        party.effort.in_hand = True
        yield from spend(state, units, party.assault_cost("disengagement"))
        if self.units[0] not in state.units:
            return
        units, blockers = state.present(self.units), [unit for unit in _holding(party) if _can_hinder(state, unit)]
        plans = Plans(support=Support(self.support) if self.support else None)
        result = (yield from disengagement(state, units, blockers, plans)) if blockers else "A1"
        for effort in party.efforts:
            effort.halted, effort.free, effort.slowed = result == "D", result != "D", True
            effort.may_disengage = False
        party.effort.pursuers = names_of(blockers) if result == "C" else []
        yield from tell(ALL, Prepared(self.units[:1], "is held fast" if result == "D" else "breaks contact"))
        if blockers:
            yield from release_reserves(state, party.start)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor]), label="6")] if actor in view.units else []


def _holding(party: Party) -> list[Unit]:
    """The enemies in whose zones a party stands."""
    return sorted(filter(party.field.is_hostile, party.field.zones.get(party.start, ())), key=lambda unit: unit.name)


def _can_hinder(state: State, unit: Unit) -> bool:
    """9.7: a unit with no attack strength, no supply or no ammunition must let the enemy go."""
    starved = is_starved(state, unit, status_of(state, unit)) and not stores.has_ammunition(state, unit)
    return state.counter(unit).row.attack > 0 and not starved


def attack_on_landing(state: State, unit: Unit, *, stay: bool = False) -> Flow[str | None]:
    """A unit that is put down alone in an enemy zone attacks at once (29.15.2, 30.6.1, 31.3.1)."""
    if unit.name not in state.units or not state.counter(unit).combat:
        return None
    party = Party(state, [unit])
    hostile = [each.at for each in party.field.zones.get(unit.at, ()) if party.field.is_hostile(each)]
    if not hostile or not party.must_attack_in(unit.at):
        return None
    return (yield from assault(state, [unit], min(hostile), "standard", Plans(stay=stay)))
