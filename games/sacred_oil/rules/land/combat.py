"""Runs the sequence of a ground combat (9.1), on the map or off it (12.2.2, 32.4)."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from games.kit.errors import Illegal, require_distinct
from games.kit.events import Event
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.rules.air.ferry import evacuate
from games.sacred_oil.rules.air.opportunities import offer_assault_missions
from games.sacred_oil.rules.commands import RoutineDecision
from games.sacred_oil.rules.land import results
from games.sacred_oil.rules.land.advance import Advancement, advance
from games.sacred_oil.rules.land.bridges import offer_demolitions
from games.sacred_oil.rules.land.losses import eliminate
from games.sacred_oil.rules.land.missiles import offer_missiles
from games.sacred_oil.rules.land.movement_points import begin_move, spend
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import (
    Combat,
    Force,
    Kind,
    Odds,
    combat_units,
    compute_odds,
    end_combat,
    is_small_scale,
    main_units,
    make_force,
)
from games.sacred_oil.rules.land.preparation import (
    Commit,
    Support,
    can_resist,
    gather_support,
    jam,
    prepare,
    put_ammunition_back,
    use_ammunition,
)
from games.sacred_oil.rules.land.reactions import release_reserves
from games.sacred_oil.rules.land.stacking import LIMIT, fits_in_one_hex
from games.sacred_oil.rules.land.supply import note_supply, status_of
from games.sacred_oil.rules.theatre.bases import is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import holder
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import d20

_NAMES = {
    "standard": "Standard Assault",
    "column": "Column Assault",
    "single-echelon": "Single Echelon Assault",
    "march": "Assault from March",
}


class CombatPlan(NamedTuple):
    """Holds what the phasing player's order has settled beforehand. The rest is left to standing orders."""

    commit: Commit | None = None
    support: Support | Hold | None = None
    advance: str | None = None
    stay: bool = False
    group: str | None = None
    leave: tuple[str, ...] = ()
    landing: bool = False
    """Whether it is an assault off a beach, after which the advance is optional (31.3.1)."""


class Assaulted(Event):
    attackers: list[str]
    defenders: list[str]
    side: Side
    kind: str
    places: list[str]
    origins: list[str] = []
    hexes: list[str] = []

    def text(self) -> str:
        ours, theirs = listed(self.attackers), listed(self.defenders, empty="the garrison")
        if self.kind == "disengagement":
            return f"Disengagement by {theirs} in {self.places[0]}, from {ours}."
        return f"{_NAMES[self.kind]} by {ours}, on {theirs} in {listed(self.places)}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [origin, site]) for origin in self.origins for site in self.hexes]

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side != self.side else []

    def attack_name(self) -> str:
        ours, theirs = listed(self.attackers), listed(self.defenders, empty="the garrison")
        if self.kind == "disengagement":
            return f"{ours} attacked {theirs}, which tried to break away from {self.places[0]}"
        return f"{ours} attacked {theirs} in {listed(self.places)}"


_MEANINGS = {
    "D": "so the defender is beaten, and retreats or loses steps",
    "C": "so the defender holds, and the attacker stops",
    "A1": "so the attacker stops, and loses a step",
    "A2": "so the attacker stops, and loses two steps",
}


class Fought(Event):
    odds: Odds
    die: int
    result: str

    def text(self) -> str:
        meaning = f", {_MEANINGS[self.result]}" if self.result in _MEANINGS else ""
        die = f"die {self.die}" if self.die else "no attack strength"
        return f"{self.odds.in_words()}; {die}: {self.result}{meaning}."

    def attack_outcome(self) -> str:
        return f"the attack {'won' if self.result == 'D' else 'failed'} ({self.result})"


class Veteran(Event):
    units: list[str]
    says = "Now veteran: {units}."


class Defend(Order):
    unit: UnitName
    others: list[UnitName] = []

    syntax = "defend with {unit} [{others}]"
    help = "In a box, choose the group that meets an assault by naming one of its units. In a base, name them all."
    example = "defend with 1/82"


class Defenders(Policy):
    group: Literal["strongest", "weakest"] = "strongest"

    syntax = "defenders {group}"
    help = "Which group meets an assault in a box or an off-map base."
    example = "defenders weakest"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.sheet.strategic_map


class ChoosingGroup(RoutineDecision):
    site: str
    accepts, standing = (Defend, Hold), Defenders

    def prompt(self, view: State) -> str:
        which = "group defends" if self.site in view.geo.boxes else "units defend"
        return f"You are assaulted in {self.site}. Which {which}?"

    def choices(self, view: State) -> Iterable[Option]:
        singly = [Defend(unit.name) for unit in view.units_in(self.site, self.side)]
        strongest = self.decide(view, Defenders())
        return [Option(order) for order in ([] if strongest in singly else [strongest]) + singly]

    def verify(self, view: State, order: Defend) -> Defend:
        names, present = [order.unit, *order.others], names_of(view.units_in(self.site, self.side))
        require_distinct(names)
        if absent := [name for name in names if name not in present]:
            raise Illegal(f"{absent[0]} is not in {self.site}", "12.2.2")
        if self.site in view.geo.boxes and len({unit.group for unit in view.present(names)}) > 1:
            raise Illegal("in a box, only one group defends", "12.2.2")
        if not fits_in_one_hex(view, view.present(names)):
            raise Illegal("so many units cannot defend as one", "32.4.1", LIMIT)
        return order

    def decide(self, view: State, policy: Defenders) -> Defend:
        groups = groups_in(view, self.site, self.side)
        if self.site in view.geo.boxes:
            return Defend(groups[0 if policy.group == "strongest" else -1][0].name)
        first, *others = names_of(groups[0] if policy.group == "strongest" else main_units(view, groups[0])[-1:])
        return Defend(first, others)


def groups_in(state: State, site: str, side: Side) -> list[list[Unit]]:
    """Return a side's groups off the map, strongest first. In a base, only what fits in a hex defends."""
    groups: dict[str, list[Unit]] = {}
    for unit in sorted(state.units_in(site, side), key=lambda unit: (state.counter(unit).weight, unit.name))[::-1]:
        if site in state.geo.boxes or fits_in_one_hex(state, [*groups.get("", ()), unit]):
            groups.setdefault(unit.group, []).append(unit)
    return sorted(
        groups.values(), key=lambda group: -sum(state.counter(u).row.defence for u in combat_units(state, group))
    )


def sites_attacked(stack: MovingStack, origin: str, target: str, kind: Kind) -> list[str]:
    """Return the target and, unless from the march, every hex that exerts a zone on the attacker (9)."""
    exerting = [] if kind == "march" else [u.at for u in stack.field.exerting(origin) if stack.field.is_hostile(u)]
    return list(dict.fromkeys([target, *sorted(exerting)]))


def declare(state: State, attackers: list[Unit], sites: list[str], kind: Kind, group: Sequence[str] = ()) -> Combat:
    """Return an assault, before either side has committed anything to it."""
    side, enemy = attackers[0].side, other(attackers[0].side)
    if sites[0] in state.grid:
        defenders = [unit for site in sites for unit in state.units_in(site, enemy)]
    elif group and sites[0] not in state.geo.boxes:
        defenders = state.present(list(group))
    else:
        groups = groups_in(state, sites[0], enemy)
        defenders = next((each for each in groups if set(group) & set(names_of(each))), groups[0] if groups else [])
    defenders = sorted(defenders, key=lambda unit: unit.name)
    nation = state.counter(main_units(state, defenders)[0]).nation if defenders else holder(state, sites[0])
    attack = make_force(state, side, state.nation(attackers[0]), attackers, [attackers[0].at])
    garrison = any(is_garrisoned_against(state, site, side) for site in sites)
    return Combat(kind, attack, make_force(state, enemy, nation, defenders, sites), garrison)


def assault(state: State, units: list[Unit], target: str, kind: Kind, plans: CombatPlan) -> Flow[str]:
    """Run one assault, from paying for it to the enemy's reserves, and return its result."""
    begin_move(state, units)
    if state.efforts[units[0].name].in_hand:
        yield from offer_demolitions(state, units[0].at, close=True)
    stack = MovingStack(state, units)
    stack.effort.in_hand, stack.leader.reserve_of = True, ""
    cost = stack.assault_cost(kind if target in state.grid else "off-map")
    sites = sites_attacked(stack, stack.start, target, kind)
    yield from spend(state, units, min(cost, max(0, stack.left)))
    if stack.leader.name not in state.units:
        return "A2"
    group = yield from _defending_group(state, target, other(stack.leader.side), plans.group)
    combat = declare(state, state.present(names_of(units)), sites, kind, group)
    state.revealed = combat.attack.units + combat.defence.units
    yield from _announce(state, combat)
    had_zones = {u.at for u in state.present(combat.defence.units) if state.counter(u).has_zone and u.at in state.grid}
    had_strength = combat.garrison or can_resist(state, combat.defence)
    small_scale = is_small_scale(state, combat)
    result, fought = yield from _resolve(state, combat, plans)
    vacated = [site for site in sites if not state.units_in(site, combat.defence.side)]
    if result == "D":
        if not small_scale:
            state.breakthroughs += [site for site in vacated if site in had_zones and site not in state.breakthroughs]
        if had_strength or fought:
            wishes = Advancement(plans.advance, list(plans.leave), plans.stay, plans.landing)
            yield from advance(state, combat, cost, wishes, fought=fought)
    end_combat(state, combat)
    _note_outcome(state, combat, result, held=not vacated and target in state.grid)
    yield from release_reserves(state, sites[0])
    return result


def _defending_group(state: State, site: str, side: Side, wanted: str | None) -> Flow[list[str]]:
    """Return the units that defend a base (32.4.1), or one of the group that defends a box (12.2.2).

    The defender chooses, until a group in a box has retreated.
    """
    if site in state.grid or not (units := state.units_in(site, side)):
        return []
    if site in state.geo.boxes and (shaken := [unit.name for unit in units if unit.no_zone]):
        return [wanted or shaken[0]]
    order = yield from ask(side, ChoosingGroup(side, site))
    return [order.unit, *order.others] if isinstance(order, Defend) else []


def _announce(state: State, combat: Combat) -> Flow[None]:
    geo, attack, defence = state.geo, combat.attack, combat.defence
    for unit in state.present(defence.units):
        unit.reserve_of = ""
    for unit in state.present(attack.units + defence.units) if state.viewer is None else ():
        note_supply(state, unit, status_of(state, unit))
    origins, hexes = ([site for site in force.sites if site in geo.grid] for force in (attack, defence))
    places = [geo.label(site) for site in defence.sites]
    yield from tell(ALL, Assaulted(attack.units, defence.units, attack.side, combat.kind, places, origins, hexes))


def _resolve(state: State, combat: Combat, plans: CombatPlan) -> Flow[tuple[str, bool]]:
    """Resolve a declared combat. Return the result, and whether it took a fight."""
    defence = combat.defence
    for unit in state.present(defence.units):
        if unit.equipment_only:
            yield from eliminate(state, unit)
    if (yield from _retreats_early(state, combat)):
        return "D", False
    yield from offer_missiles(state, combat)
    yield from offer_assault_missions(state, combat.attack.side, combat.attack.sites[0], defence.sites[0])
    yield from prepare(state, combat, combat.attack, plans.commit)
    yield from prepare(state, combat, defence)
    yield from gather_support(state, combat, combat.attack, plans.support)
    yield from gather_support(state, combat, defence)
    for site in defence.sites:
        yield from evacuate(state, defence.side, site)
    if not (can_resist(state, defence) or defence.guns or defence.air or defence.naval):
        put_ammunition_back(state, combat.attack)
        for gun in state.present(combat.attack.guns):
            gun.ammo_used -= 1
        for stack in results.stacks_of(state, defence):
            yield from results.overrun(state, stack)
        return "D", False
    result = yield from _roll(state, combat)
    yield from results.defeat(state, combat) if result == "D" else results.repulse(state, combat, result)
    return result, True


def _retreats_early(state: State, combat: Combat) -> Flow[bool]:
    """Let lone special forces retreat as the assault is declared, and tell whether they did (9)."""
    units, side = state.present(combat.defence.units), combat.defence.side
    if len(units) != 1 or state.kind(units[0]) != "special-forces":
        return False
    if not (ways := results.retreat_hexes(state, units, combat.defence)):
        return False
    order = yield from ask(side, results.Retreating(side, [units[0].name], ways, 0))
    if isinstance(order, results.Retreat):
        yield from results.retreat(state, units, order.to)
    return isinstance(order, results.Retreat)


def _roll(state: State, combat: Combat) -> Flow[str]:
    forces = combat.attack, combat.defence
    for force in forces:
        yield from jam(state, force)
    odds = compute_odds(state, combat)
    die = (yield from d20(f"combat at {combat.defence.sites[0]}")) if odds.attack else 0
    result = state.tables.read(f"combat-{odds.column}", odds.net, die) if die else "C"
    yield from tell(ALL, Fought(odds, die, result))
    for force in forces:
        yield from use_ammunition(state, force)
    if die:
        yield from _roll_veterans(state, forces, die)
    return result


def _roll_veterans(state: State, forces: Iterable[Force], die: int) -> Flow[None]:
    """Make veterans of the units for which the combat's die calls for it (11)."""
    units = [unit for force in forces for unit in combat_units(state, state.present(force.units)) if not unit.veteran]
    changed = [unit for unit in units if state.tables.read("cadre", state.counter(unit).cadre, die) == "veteran"]
    for unit in changed:
        unit.veteran = True
    if changed:
        yield from tell(ALL, Veteran(names_of(changed)))


def _note_outcome(state: State, combat: Combat, result: str, *, held: bool) -> None:
    """Record the result on the attackers. Anything but a D stops them, unless combat is fluid (9.10, 9.20)."""
    fluid = result == "C" and "fluid-combat" in state.options and combat.kind != "single-echelon"
    for effort in (state.efforts[name] for name in combat.attack.units if name in state.efforts):
        effort.halted |= result != "D" and not fluid
        effort.fresh &= result == "D" and not held
        effort.may_disengage |= fluid
        effort.free = False


def declare_disengagement(state: State, units: list[Unit], blockers: list[Unit]) -> Combat:
    side, sites = blockers[0].side, sorted({unit.at for unit in blockers})
    attack = make_force(state, side, state.nation(blockers[0]), blockers, sites)
    defence = make_force(state, other(side), state.nation(units[0]), units, [units[0].at])
    return Combat("disengagement", attack, defence)


def disengagement(state: State, units: list[Unit], blockers: list[Unit], plans: CombatPlan) -> Flow[str]:
    """Fight a disengagement and return its result. The roles are reversed, and nobody loses a step (9.7)."""
    combat = declare_disengagement(state, units, blockers)
    attack, defence = combat.attack, combat.defence
    state.revealed = attack.units + defence.units
    yield from _announce(state, combat)
    yield from prepare(state, combat, attack)
    yield from prepare(state, combat, defence, plans.commit)
    yield from gather_support(state, combat, attack)
    yield from gather_support(state, combat, defence, plans.support)
    result = yield from _roll(state, combat)
    end_combat(state, combat)
    return result
