"""What each side declares before a combat: ammunition, chemicals, jamming and Active Defence (9.1, 9.17, 9.19)."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import get_args

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Ratio, ratio_parts
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL
from games.kit.units import names_of
from games.sacred_oil.rules.commands import RoutineDecision
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.odds import Ammunition, Combat, Force, Gas, column_of, leading, reckon
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.land.zones import Field
from games.sacred_oil.rules.theatre.chemical import is_disabled, may_use_gas, note_gas
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import d20

_ACTIVE_NATIONS = ("US", "UK", "CA", "FR", "WG")


class Commit(Order):
    ammunition: Ammunition = "full"
    chemicals: Gas = "none"
    silent: bool = False
    active: bool = False

    syntax = "commit {ammunition} [chemicals {chemicals}] [silent] [active]"
    help = "Before a combat: the ammunition to spend if short of supply, chemicals, no jamming, Active Defence."
    example = "commit full active"


class Preparation(Policy):
    ammunition: Ammunition = "full"
    chemicals: Gas = "none"
    silent: bool = False
    active: Ratio | None = None

    kind = "combat"
    syntax = "combat {ammunition} [chemicals {chemicals}] [silent] [active up to {active}]"
    help = "What a unit commits to each combat. Active Defence is used against odds no worse than those given."
    example = "combat ration active up to 2-1"


class Declared(Event):
    units: list[str]
    what: list[str]
    says = "{units}: {what}."


class Jamming(Event):
    unit: str
    die: int
    success: bool

    def text(self) -> str:
        return f"{self.unit} rolls {self.die} and {'jams the enemy' if self.success else 'fails to jam'}."


def subjects_of(view: State, names: list[str]) -> list[str]:
    units = leading(view, view.present(names))
    return names_of(units) + [formation for u in units if (formation := view.counter(u).row.formation)]


def _why_not_active(view: State, combat: Combat, force: Force) -> str:
    """9.17.1. Supply and encirclement can depend on hidden units, so this is asked of the position itself."""
    units = view.present(force.units)
    if force is not combat.defence or combat.kind == "disengagement" or not units:
        return "only units that are assaulted can use Active Defence"
    if any(view.nation(unit) not in _ACTIVE_NATIONS for unit in units):
        return "only American, British and French units know Active Defence"
    if not any(view.kind(unit) in ("armor", "mechanized") and unit.mode == "tactical" for unit in units):
        return "Active Defence needs an armoured or mechanized unit in Tactical Mode"
    if any(unit.no_zone for unit in units) or all(map(Field.of(view, units[0]).is_surrounded, force.sites)):
        return "units that are surrounded, or have just retreated, cannot use Active Defence"
    if any(status_of(view, unit) != "general" for unit in units):
        return "Active Defence needs General Supply"
    return ""


def explicit(view: State, combat: Combat, force: Force, order: Commit) -> Commit:
    """The order, with ammunition set to what will really be spent."""
    if order.active and force.passive:
        raise Illegal(force.passive, "9.17.1")
    if order.chemicals != "none" and not may_use_gas(view, force.nation):
        raise Illegal("chemical weapons have not been released to these units", "26.1")
    short = view.present(force.short)
    if not (short and all(stores.has_ammunition(view, unit) for unit in short)):
        return Commit("none", order.chemicals, order.silent, order.active)
    all_out = order.active or (combat.kind == "single-echelon" and force is combat.attack)
    if order.ammunition == "ration" and all_out:
        raise Illegal("a Single Echelon Assault or an Active Defence cannot ration its ammunition", "14.5")
    if order.ammunition == "none" and force.starved and force is combat.attack and combat.kind != "disengagement":
        raise Illegal("a unit that is Out of Supply must spend ammunition to attack", "14.5")
    return order


class CombatDecision(RoutineDecision):
    combat: Combat

    @property
    def force(self) -> Force:
        return self.combat.force(self.side)

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.force.units)


class Preparing(CombatDecision):
    accepts, standing = (Commit, Hold), Preparation

    def prompt(self, view: State) -> str:
        odds = reckon(view, self.combat).in_words()
        return f"A combat is declared at {', '.join(self.combat.defence.sites)}. What do you commit? So far: {odds}."

    def choices(self, view: State) -> Iterable[Option]:
        orders = (Commit(*each) for each in product(get_args(Ammunition), get_args(Gas), *[(False, True)] * 2))
        legal = (order for order in orders if is_allowed(self.verify, view, order))
        return [Option(order) for order in legal if self.verify(view, order) == order]

    def verify(self, view: State, order: Commit) -> Commit:
        return explicit(view, self.combat, self.force, order)

    def check(self, view: State, order: Commit | Hold) -> Commit:
        return self.verify(view, Commit(silent=True) if isinstance(order, Hold) else order)

    def decide(self, view: State, policy: Preparation) -> Commit:
        gas = policy.chemicals if may_use_gas(view, self.force.nation) else "none"
        active = False
        if policy.active and not self.force.passive:
            odds = reckon(view, self.combat)
            active = column_of(odds.attack, odds.defence) + odds.shifts <= column_of(*ratio_parts(policy.active))
        order = Commit(policy.ammunition, gas, policy.silent, active)
        return order if is_allowed(self.verify, view, order) else Commit("full", gas, policy.silent, active)


def jammers_for(state: State, combat: Combat, force: Force) -> list[Unit]:
    """9.19: in or next to the hex fought over, and never against defenders in a town."""
    geo, attacking = state.geo, force is combat.attack
    if attacking and any(site in geo.towns for site in combat.defence.sites):
        return []
    units = state.units_of(force.side, "electronic-warfare")
    if combat.defence.sites[0] not in geo.grid or (attacking and combat.kind == "march"):
        return [unit for unit in units if unit.name in force.units]
    near = {name for site in combat.defence.sites for name in geo.grid.within(site, 1)}
    return [unit for unit in units if unit.at in near and not unit.equipment_only]


def prepare(state: State, combat: Combat, force: Force, given: Commit | None = None) -> Flow[None]:
    force.passive = _why_not_active(state, combat, force)
    try:
        order = given and explicit(state, combat, force, given)
    except Illegal:
        order = None
    order = order or (yield from ask(force.side, Preparing(force.side, combat)))
    force.ammunition, force.gas, force.active = order.ammunition, order.chemicals, order.active
    force.jammers = [] if order.silent else names_of(jammers_for(state, combat, force))
    said = {
        "spending carried ammunition": order.ammunition == "full",
        "rationing ammunition": order.ammunition == "ration",
        f"{order.chemicals} chemicals": order.chemicals != "none",
        "Active Defence": order.active,
    }
    if what := [words for words, holds in said.items() if holds]:
        yield from tell(ALL, Declared(force.units or ["The garrison"], what))
    if order.chemicals != "none":
        note_gas(state, force.side, combat.facing(force.side).sites, persistent=order.chemicals == "persistent")


def jam(state: State, force: Force) -> Flow[None]:
    for unit in state.present(force.jammers):
        if not force.jams and not (yield from is_disabled(state, unit.name, unit.at)):
            die = yield from d20(f"electronic warfare by {unit.name}")
            force.jams = die <= (13 if state.counter(unit).alliance == "nato" else 10)
            yield from tell(ALL, Jamming(unit.name, die, force.jams))


def use_ammunition(state: State, force: Force) -> Flow[None]:
    """14.5: a rationed point is spent on a roll of 1 to 10."""
    for unit in state.present(force.short) if force.ammunition != "none" else ():
        if force.ammunition == "full" or (yield from d20(f"rationing by {unit.name}")) <= 10:
            stores.fire_ammunition(state, unit)
