"""Gathers what each side commits to a combat (9.1, 9.17, 9.19), and its support (18, 29.9, 30, 31.18)."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, get_args

import msgspec

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Ratio, ratio_parts
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.rules.air import close_support
from games.sacred_oil.rules.commands import RoutineDecision, subjects_of
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.odds import Ammunition, Combat, Force, Gas, column_of, compute_odds, spenders
from games.sacred_oil.rules.land.payments import take_point
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea.detection import in_port
from games.sacred_oil.rules.sea.ships import value_of
from games.sacred_oil.rules.theatre.chemical import is_disabled, may_use_gas, record_gas
from games.sacred_oil.rules.theatre.politics import at_war, may_attack_from
from games.sacred_oil.state import Source, State, Unit
from games.sacred_oil.tables import d20

_ACTIVE_NATIONS = ("US", "UK", "CA", "FR", "WG")


class Commit(Order):
    ammunition: Ammunition = "full"
    chemicals: Gas = "none"
    silent: bool = False
    active: bool = False
    using: Source | None = None
    saving: list[UnitName] = []
    jammers: list[UnitName] = []

    syntax = (
        "commit {ammunition} [using {using}] [except {saving}] [chemicals {chemicals}] [silent] [jam {jammers}] "
        "[active]"
    )
    help = (
        "Before a combat: the ammunition to spend if short of supply, from which supply, and who spends none; "
        "chemicals; no jamming, or which units jam; Active Defence."
    )
    example = "commit full active"


class Preparation(Policy):
    ammunition: Ammunition = "full"
    chemicals: Gas = "none"
    silent: bool = False
    active: Ratio | None = None

    syntax = "combat {ammunition} [chemicals {chemicals}] [silent] [active up to {active}]"
    help = "What a unit commits to each combat. Active Defence is used against odds no worse than those given."
    example = "combat ration active up to 2-1"
    wording = (
        "ammunition|ammo; conserve ammunition|conserve ammo|ration ammunition|ration ammo|save ammunition|"
        "save ammo > ration"
    )


class Declared(Event):
    units: list[str]
    what: list[str]

    def text(self) -> str:
        what = (f"helped by {each}" if each == "electronic warfare" else each for each in self.what)
        return f"{', '.join(self.units)}: {', '.join(what)}."


class Jamming(Event):
    unit: str
    die: int
    success: bool

    def text(self) -> str:
        return f"{self.unit} rolls {self.die} and {'jams the enemy' if self.success else 'fails to jam'}."


def _why_not_active(view: State, combat: Combat, force: Force) -> str:
    """Return why Active Defence is barred, or "" (9.17.1). It needs the true state, since hidden units matter."""
    units = view.present(force.units)
    if force is not combat.defence or combat.kind == "disengagement" or not units:
        return "only units that are assaulted can use Active Defence"
    if any(view.nation(unit) not in _ACTIVE_NATIONS for unit in units):
        return "only American, British and French units know Active Defence"
    if not any(view.kind(unit) in ("armor", "mechanized") and unit.mode == "tactical" for unit in units):
        return "Active Defence needs an armoured or mechanized unit in Tactical Mode"
    if any(unit.no_zone for unit in units) or all(map(Battlefield.of(view, units[0]).is_surrounded, force.sites)):
        return "units that are surrounded, or have just retreated, cannot use Active Defence"
    if any(status_of(view, unit) != "general" for unit in units):
        return "Active Defence needs General Supply"
    return ""


def check_commit(view: State, combat: Combat, force: Force, order: Commit) -> Commit:
    """Check the order, and return it with ammunition set to what will really be spent."""
    if order.active and force.passive:
        raise Illegal(force.passive, "9.17.1")
    if order.chemicals != "none" and not may_use_gas(view, force.nation):
        raise Illegal("chemical weapons have not been released to these units", "26.1")
    able = names_of(jammers_for(view, combat, force)) if order.jammers and not order.silent else []
    if unable := [name for name in order.jammers if name not in able]:
        raise Illegal(f"{unable[0]} cannot jam in this combat", "9.19")
    if strangers := [name for name in order.saving if name not in force.units]:
        raise Illegal(f"{strangers[0]} is not in this combat", "14.5")
    paying = [
        name for name in force.short if name not in order.saving and stores.has_ammunition(view, view.units[name])
    ]
    if not paying or not _is_worth_paying(force, paying):
        if force.starved and order.saving and force is combat.attack and combat.kind != "disengagement":
            raise Illegal("a unit that is Out of Supply must spend ammunition to attack", "14.5")
        return msgspec.structs.replace(order, ammunition="none", using=None, saving=[])
    all_out = order.active or (combat.kind == "single-echelon" and force is combat.attack)
    if order.ammunition == "ration" and all_out:
        raise Illegal("a Single Echelon Assault or an Active Defence cannot ration its ammunition", "14.5")
    if order.ammunition == "none" and force.starved and force is combat.attack and combat.kind != "disengagement":
        raise Illegal("a unit that is Out of Supply must spend ammunition to attack", "14.5")
    return order


def _is_worth_paying(force: Force, paying: list[str]) -> bool:
    """Tell whether spending helps. A force fights in its worst supply, so one that goes without can spoil it (9.9)."""
    unmet = [shortage for name, shortage in force.shortages.items() if name not in paying]
    return not unmet or any(
        max(each[part] for each in unmet) < max(each[part] for each in force.shortages.values()) for part in (0, 1)
    )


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
        odds = compute_odds(view, self.combat).in_words()
        return f"A combat is declared at {', '.join(self.combat.defence.sites)}. What do you commit? So far: {odds}."

    def choices(self, view: State) -> Iterable[Option]:
        """Offer each legal mix of the main choices, and then each unit's own."""
        force, jammers = self.force, names_of(jammers_for(view, self.combat, self.force))
        amounts = [each for each in get_args(Ammunition) if self._keeps(view, Commit(each))]
        gases = get_args(Gas) if may_use_gas(view, force.nation) else ("none",)
        mixes = product(amounts, gases, (False, True)[: 1 + bool(jammers)], (False, True)[: 1 + (not force.passive)])
        orders = [Commit(*mix) for mix in mixes if not (mix[0] == "ration" and mix[3])]
        orders += [Commit(amounts[0], jammers=[name]) for name in jammers if jammers[1:]]
        more = [Commit(saving=[name]) for name in force.short if force.short[1:]]
        more += [Commit(using=source) for source in get_args(Source) if view.factions[self.side].stocks]
        return [Option(order) for order in (*orders, *(each for each in more if self._keeps(view, each)))]

    def _keeps(self, view: State, order: Commit) -> bool:
        """Tell whether an order is legal, and means what it says."""
        try:
            return self.verify(view, order) == order
        except Illegal:
            return False

    def verify(self, view: State, order: Commit) -> Commit:
        return check_commit(view, self.combat, self.force, order)

    def check(self, view: State, order: Commit | Hold) -> Commit:
        return self.verify(view, Commit(silent=True) if isinstance(order, Hold) else order)

    def decide(self, view: State, policy: Preparation) -> Commit:
        gas = policy.chemicals if may_use_gas(view, self.force.nation) else "none"
        active = False
        if policy.active and not self.force.passive:
            odds = compute_odds(view, self.combat)
            active = column_of(odds.attack, odds.defence) + odds.shifts <= column_of(*ratio_parts(policy.active))
        order = Commit(policy.ammunition, gas, policy.silent, active)
        return order if is_allowed(self.verify, view, order) else Commit("full", gas, policy.silent, active)


def jammers_for(state: State, combat: Combat, force: Force) -> list[Unit]:
    """Return the jammers in or next to the hex fought over. None works against defenders in a town (9.19)."""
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
        order = given and check_commit(state, combat, force, given)
    except Illegal:
        order = None
    order = order or (yield from ask(force.side, Preparing(force.side, combat)))
    force.ammunition, force.gas, force.active = order.ammunition, order.chemicals, order.active
    force.jammers = [] if order.silent else list(order.jammers) or names_of(jammers_for(state, combat, force))
    yield from _set_ammunition_aside(state, force, order)
    sources = listed(sorted({"stockpiled" if taken else "embedded" for taken in force.set_aside.values()}))
    said = {
        f"spending {sources} ammunition": force.ammunition == "full",
        f"rationing {sources} ammunition": force.ammunition == "ration",
        f"{order.chemicals} chemicals": order.chemicals != "none",
        "electronic warfare": bool(force.jammers),
        "Active Defence": order.active,
    }
    if what := [words for words, holds in said.items() if holds]:
        yield from tell(ALL, Declared(force.units or ["The garrison"], what))
    if order.chemicals != "none":
        record_gas(state, force.side, combat.facing(force.side).sites, persistent=order.chemicals == "persistent")


def _set_ammunition_aside(state: State, force: Force, order: Commit) -> Flow[None]:
    """Find each unit's ammunition as it is declared, so that no two count on the same point of a stockpile (9.1)."""
    for unit in state.present([name for name in spenders(force) if name not in order.saving]):
        taken = yield from take_point(state, unit, "ammunition", stores.stockpiles_for(state, unit), order.using)
        if taken is not None:
            force.set_aside[unit.name] = taken
    force.saving = [name for name in force.short if name not in force.set_aside]
    if not force.set_aside or not _is_worth_paying(force, list(force.set_aside)):
        put_ammunition_back(state, force)
        force.ammunition = "none"


def put_ammunition_back(state: State, force: Force) -> None:
    """Return to the stockpiles whatever was set aside and not spent."""
    while force.set_aside:
        for site, amount in force.set_aside.popitem()[1].items():
            stores.add_stock(state, force.side, site, amount)


def jam(state: State, force: Force) -> Flow[None]:
    for unit in state.present(force.jammers):
        if not force.jams and not (yield from is_disabled(state, unit.name, unit.at)):
            die = yield from d20(f"electronic warfare by {unit.name}")
            force.jams = die <= (13 if state.counter(unit).alliance == "nato" else 10)
            yield from tell(ALL, Jamming(unit.name, die, force.jams))


def use_ammunition(state: State, force: Force) -> Flow[None]:
    """Spend the ammunition that was declared. A rationed point is spent on a roll of 1 to 10 (14.5)."""
    for unit in state.present(list(force.set_aside)):
        if force.ammunition == "full" or (yield from d20(f"rationing by {unit.name}")) <= 10:
            unit.ammo_used += not force.set_aside.pop(unit.name)
    put_ammunition_back(state, force)


def can_resist(state: State, force: Force) -> bool:
    counters = [state.counter(unit) for unit in state.present(force.units)]
    return any(counter.combat or counter.row.contingency for counter in counters)


_MOST_ON_THE_MARCH = 2
_BEST_COLUMN = 7


class Support(Order):
    units: list[UnitName] = []
    escorts: list[UnitName] = []
    sead: list[UnitName] = []
    anyway: bool = False

    syntax = "support {units} [escort {escorts}] [sead {sead}] [anyway]"
    help = "Add artillery, ships, helicopters and aircraft to a combat. `sead` squadrons first attack the enemy's flak."
    example = "support 18Arty A-10/1 escort F-15/1"


class Backing(Policy):
    arms: Literal["none", "artillery", "helicopters", "all"] = "artillery"
    flights: int = 2
    keep: int = 0

    syntax = "support {arms} [flights {flights}] [keep {keep}]"
    help = (
        "What backs a combat when you name nothing: guns and ships, helicopters too, or aircraft as well; "
        "how many squadrons at most; and how many rounds each battery keeps back."
    )
    example = "support all flights 3"
    wording = (
        "all artillery|all my artillery|all the artillery|guns|arty = artillery; gunships = helicopters; attack|"
        "assault|combat|only ="
    )


class Supported(Event):
    units: list[str]
    says = "Firing in support: {units}."


def require_barrage(view: State, combat: Combat, force: Force, gun: Unit) -> None:
    """Raise `Illegal` unless an artillery unit can fire in support of this force (18.1)."""
    grid, name, attacking = view.grid, gun.name, force is combat.attack
    if view.kind(gun) != "artillery":
        raise Illegal(f"{name} is not artillery", "18.1")
    if gun.mode != "tactical" or gun.losses or gun.equipment_only or stores.ammo_left(view, gun) <= 0:
        raise Illegal(f"{name} can fire only in Tactical Mode, with no losses and with ammunition", "18.1")
    enemy = combat.facing(force.side).nation
    if not at_war(view, view.nation(gun), enemy) or not may_attack_from(view, gun.at, enemy):
        raise Illegal(f"{name} may not fire on that country", "40.3")
    if combat.defence.sites[0] not in grid or (attacking and combat.kind == "march"):
        if name not in force.units:
            raise Illegal(f"{name} must be part of the force that it supports", "9.6.2" if gun.at in grid else "18.1")
    elif gun.at not in grid or min(grid.distance(gun.at, site) for site in combat.defence.sites) > 1 + attacking:
        raise Illegal(f"{name} is out of range: artillery reaches two hexes in attack and one in defence", "18.1")
    counters = map(view.counter, view.stack_of(gun))
    guarded = any(each.combat or (each.row.contingency and each.kind != "artillery") for each in counters)
    if not guarded and gun.at in Battlefield.of(view, gun).zones:
        raise Illegal(f"{name} is alone in an enemy zone of control", "18.1")


def _require_bombardment(view: State, combat: Combat, name: str) -> None:
    fleet = view.fleets[name]
    offshore = fleet.at in view.grid and fleet.at in combat.defence.sites
    if not offshore or in_port(view, fleet) or not gunnery(view, name):
        raise Illegal(f"{name} must be out of port, with guns, in the coastal hex fought over", "31.18")


def gunnery(view: State, name: str) -> int:
    return sum(value_of(view, ship, "gun") for ship in view.ships_of(view.fleets[name]))


def support_call(combat: Combat, force: Force, *, one_way: bool = False) -> close_support.SupportCall:
    enemy = combat.facing(force.side)
    return close_support.SupportCall(
        force.side, combat.defence.sites[0], enemy.sites[0], enemy.nation, enemy.units, one_way
    )


def require_one(view: State, combat: Combat, force: Force, name: str, *, one_way: bool = False) -> None:
    if name in view.units and view.units[name].side == force.side:
        require_barrage(view, combat, force, view.units[name])
    elif name in view.fleets:
        _require_bombardment(view, combat, name)
    else:
        close_support.require_able(view, support_call(combat, force, one_way=one_way), name)


def require_support(view: State, combat: Combat, force: Force, order: Support) -> None:
    require_distinct([*order.units, *order.escorts, *order.sead])
    for name in order.units:
        require_one(view, combat, force, name, one_way=order.anyway)
    flying = [name for name in order.units if name in view.squadrons]
    if combat.kind == "march" and len(flying) > _MOST_ON_THE_MARCH:
        raise Illegal("an Assault from March allows each side two squadrons", "9.6.2")
    close_support.require_package(view, support_call(combat, force), flying, order.escorts, order.sead)


def guns_for(view: State, combat: Combat, force: Force, keep: int = 0) -> list[str]:
    names = [gun.name for gun in view.units_of(force.side, "artillery") if stores.ammo_left(view, gun) > keep]
    names += [fleet.name for fleet in view.fleets_of(force.side) if fleet.at in combat.defence.sites]
    return [name for name in names if is_allowed(require_one, view, combat, force, name)]


def with_guns(view: State, force: Force, names: list[str]) -> None:
    force.guns = [name for name in names if name in view.units]
    force.naval = sum(gunnery(view, name) for name in names if name in view.fleets) // 4


class Supporting(CombatDecision):
    accepts, standing = (Support, Hold), Backing

    def prompt(self, view: State) -> str:
        able = listed((str(each.order).removeprefix("support ") for each in list(self.choices(view))[1:]), most=12)
        odds = compute_odds(view, self.combat).in_words()
        return f"Support the combat at {', '.join(self.combat.defence.sites)}? {odds}. Able: {able}."

    def choices(self, view: State) -> Iterable[Option]:
        names = guns_for(view, self.combat, self.force) + close_support.best(
            view, support_call(self.combat, self.force), 4
        )
        everything = self._by(view, Backing("all"))
        return [Option(order) for order in (everything, *(Support([name]) for name in names)) if order != Hold()]

    def verify(self, view: State, order: Support) -> Support:
        require_support(view, self.combat, self.force, order)
        return order

    def decide(self, view: State, policy: Backing) -> Support | Hold:
        """Choose support by the standing order, but spend none on an attack that is already past the best column.

        Against a hex that may not fight at all it brings only guns, which then spend nothing (9).
        """
        attacking, odds = self.side == self.combat.attack.side, compute_odds(view, self.combat)
        if attacking and policy.arms != "none" and not can_resist(view, self.combat.defence):
            return self._by(view, Backing("artillery", keep=policy.keep))
        settled = attacking and column_of(odds.attack, odds.defence) > _BEST_COLUMN
        return Hold() if settled or policy.arms == "none" else self._by(view, policy)

    def _by(self, view: State, policy: Backing) -> Support | Hold:
        order = Support(guns_for(view, self.combat, self.force, policy.keep))
        if policy.arms in ("helicopters", "all"):
            call = support_call(self.combat, self.force)
            most = min(max(0, policy.flights), _MOST_ON_THE_MARCH if self.combat.kind == "march" else 10)
            flying = close_support.best(view, call, most, aircraft=policy.arms == "all")
            order = Support(order.units + flying, close_support.escorts_for(view, call, flying))
        return order if order.units else Hold()


def gather_support(state: State, combat: Combat, force: Force, given: Support | Hold | None = None) -> Flow[None]:
    if isinstance(given, Support):
        names = dict.fromkeys(given.units)
        able = [name for name in names if is_allowed(require_one, state, combat, force, name, one_way=given.anyway)]
        given = Support(able, given.escorts, given.sead, given.anyway)
    order = given or (yield from ask(force.side, Supporting(force.side, combat)))
    if isinstance(order, Hold):
        return
    firing = [name for name in order.units if name in state.fleets]
    for gun in state.present(order.units):
        if not (yield from is_disabled(state, gun.name, gun.at)):
            gun.ammo_used += 1
            firing.append(gun.name)
    with_guns(state, force, firing)
    state.revealed = [*state.revealed, *(name for name in force.guns if name not in state.revealed)]
    if firing:
        yield from tell(ALL, Supported(firing))
    flying = [name for name in order.units if name in state.squadrons]
    call = support_call(combat, force, one_way=order.anyway)
    force.air = yield from close_support.fly(state, call, flying, order.escorts, order.sead)
