"""Applies an assault's result: retreat and losses (9.10 to 9.13)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.geography import MAJOR_RIVER
from games.sacred_oil.rules.commands import Site, option_at, subjects_of
from games.sacred_oil.rules.land.displacement import displace
from games.sacred_oil.rules.land.hex_entry import note_crossing, occupy, place_units, report_move
from games.sacred_oil.rules.land.losses import eliminate, lose_steps
from games.sacred_oil.rules.land.odds import Combat, Force, combat_units
from games.sacred_oil.rules.land.stacking import LIMIT, has_room
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield, is_alpine
from games.sacred_oil.rules.theatre.bases import bridge_name, is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import closed_to
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import d20

_STEPS = {"C": 0, "A1": 1, "A2": 2}


class RetreatedAgain(Event):
    unit: str
    die: int
    says = "{unit} has already retreated in this phase, and so loses a step on 8 or less: die {die} (rule 9.12)."


class RetreatedActively(Event):
    units: list[str]
    says = "A retreat in Active Defence costs a step: {units} (rule 9.17)."


class LossesRaised(Event):
    steps: int
    city: bool
    single_echelon: bool

    def text(self) -> str:
        causes = ["for assaulting a city"] * self.city + ["for a single-echelon assault"] * self.single_echelon
        extra = listed(f"a step {cause}" for cause in causes)
        return f"On top of the result, the attacker loses {extra}: {self.steps} in all from each combat unit."


class Retreat(Order):
    to: Site
    units: list[UnitName] = []

    syntax = "retreat [to] {to} [with {units}]"
    help = "Fall back one hex instead of taking losses. Any units not named go next. In a box, name the box itself."
    example = "retreat I4031"


class Retreats(Policy):
    when: Literal["usually", "always", "never", "as-needed"] = "usually"
    toward: Hex | None = None

    syntax = "retreat {when} [toward|towards {toward}]"
    help = (
        "When beaten units fall back, and which way; by default, towards supply. `usually` holds a town or an "
        "objective for as long as no unit would be lost, and `as-needed` holds any ground so."
    )
    example = "retreat as-needed toward I4030"


def retreat_hexes(state: State, units: list[Unit], force: Force) -> list[str]:
    """Return where any of a stack may retreat (9.12). Off the map it stays in its box, or leaves a base for its box."""
    geo, site, combatants = state.geo, units[0].at, combat_units(state, units)
    able = [unit for unit in combatants if state.counter(unit).steps > 1] if combatants else _going(state, units)
    if not able or any(unit.mode == "hedgehog" for unit in combatants):
        return []
    if site not in geo.grid:
        return [site if site in geo.boxes else geo.bases[site].box]
    field, closed = Battlefield.of(state, able[0]), closed_to(state, state.nation(able[0]))

    def is_open(there: str) -> bool:
        edge = geo.edges(site)[there]
        bridged = edge.bridge and bridge_name(site, there) not in state.damaged
        if edge.river == MAJOR_RIVER and not bridged:
            return False
        if there in field.enemies or there in field.broken or is_garrisoned_against(state, there, field.side):
            return False
        staying = [unit for unit in field.friends.get(there, ()) if unit.name not in force.units]
        covered = there not in field.zones or bool(staying)
        return covered and geo.nation.get(there) not in closed and any(_fit(state, [unit], there) for unit in able)

    return list(filter(is_open, geo.edges(site)))


def _can_retreat(state: State, unit: Unit) -> bool:
    return state.kind(unit) not in ("sam", "supply-head", "division-base")


def _going(state: State, units: list[Unit]) -> list[Unit]:
    """Return the units that can retreat, the combat units first."""
    return sorted((unit for unit in units if _can_retreat(state, unit)), key=lambda u: not state.counter(u).combat)


def _fit(state: State, units: list[Unit], there: str) -> bool:
    """Tell whether some units can all cross into an open hex, and have room there."""
    edge = state.geo.edges(units[0].at)[there] if there in state.grid else None
    climbers = [is_alpine(state, unit) for unit in combat_units(state, units) or units]
    return not (edge and edge.alpine and not all(climbers)) and has_room(state, there, units)


def _as_many_as_fit(state: State, units: list[Unit], there: str) -> list[Unit]:
    chosen: list[Unit] = []
    for unit in _going(state, units):
        chosen += [unit] if _fit(state, [*chosen, unit], there) else []
    return chosen


class Retreating(Decision[State]):
    units: list[str]
    ways: list[str]
    """The open hexes. The referee names them, since a zone of control that the side cannot see may close one."""
    steps: int
    """What each combat unit would lose by holding; nought before the die is rolled."""
    may_hold: bool = True
    others: list[str] = []
    """The beaten units in other hexes, which hold or retreat as these do."""
    accepts, standing = (Retreat, Hold), Retreats

    def _doomed(self, view: State) -> list[str]:
        units = combat_units(view, view.present([*self.units, *self.others]))
        return [unit.name for unit in units if unit.losses + self.steps >= view.counter(unit).steps]

    def prompt(self, view: State) -> str:
        ways, names = " or ".join(self.ways), ", ".join(self.units)
        if not self.may_hold:
            return f"{names} must retreat to {ways}."
        cost = f"lose {self.steps} step(s) each" if self.steps else "fight"
        others = f" {listed(self.others)} will do the same." if self.others else ""
        doomed = f" Holding would eliminate {listed(lost)}." if (lost := self._doomed(view)) else ""
        return f"{names} may retreat to {ways}, or hold and {cost}.{others}{doomed}"

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.units)

    def _towards(self, view: State, site: str) -> Retreat:
        """Return the order that takes as many units as possible to a hex."""
        units = view.present(self.units)
        chosen = _as_many_as_fit(view, units, site)
        return Retreat(site, [] if len(chosen) == len(_going(view, units)) else names_of(chosen))

    def choices(self, view: State) -> list[Option]:
        going = _going(view, view.present(self.units))
        orders = [self._towards(view, site) for site in self.ways]
        singly = (
            Retreat(site, [u.name])
            for site in self.ways
            for u in going[1:]
            if site in view.grid and _fit(view, [u], site)
        )
        return [
            option_at(view, order, order.to) for order in (*orders, *(each for each in singly if each not in orders))
        ]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return super().options(view, actor) if self.may_hold or actor else self.choices(view)

    def verify(self, view: State, order: Retreat) -> Retreat:
        site, going = view.position(order.to), names_of(_going(view, view.present(self.units)))
        require_distinct(order.units)
        if site not in self.ways:
            raise Illegal("that is not one of your choices", "9.12", f"You can retreat to {listed(self.ways, 'or')}.")
        if unable := [name for name in order.units if name not in going]:
            raise Illegal(f"{unable[0]} is not among the units that can retreat now", "9.12")
        if order.units and site not in view.grid:
            raise Illegal("off the map, a group retreats as a whole", "12.2.2")
        if not _fit(view, view.present(order.units or going), site):
            hint = f'Write "{self._towards(view, site)}". {LIMIT}'
            raise Illegal(f"they cannot all retreat to {site}", "9.12", hint)
        return Retreat(site, order.units)

    def check(self, view: State, order: Retreat | Hold) -> Order:
        must_go = isinstance(order, Hold) and not self.may_hold
        return self.decide(view, Retreats("always")) if must_go else super().check(view, order)

    def decide(self, view: State, policy: Retreats) -> Order:
        units, survives = view.present(self.units), not self._doomed(view)
        prized = units[0].at in view.geo.towns or units[0].at in view.sheet.objectives
        whole = [site for site in self.ways if not self._towards(view, site).units]
        holds = {"never": True, "always": False, "as-needed": survives, "usually": survives and (prized or not whole)}
        if holds[policy.when] and self.may_hold and (self.steps or policy.when == "never"):
            return Hold()
        ways = whole or self.ways
        return self._towards(view, ways[0] if len(ways) == 1 else _best_way(view, units[0], ways, policy.toward))


def _best_way(view: State, unit: Unit, ways: list[str], toward: str | None) -> str:
    grid, supply = view.grid, Supply.of(view, unit)
    goals = [toward] if toward else [site for site in supply.sources if site in grid and site != unit.at]

    def badness(way: str) -> tuple[int, int, int]:
        threats = sum(there in supply.field.enemies for there in grid.neighbours(way))
        distance = min((grid.distance(way, goal) for goal in goals), default=0)
        return (distance, threats, 0) if toward else (threats, distance, -view.geo.ground(way).defence)

    return min(ways, key=badness)


def retreat(state: State, units: list[Unit], to: str) -> Flow[None]:
    """Retreat some units to one place. A second retreat in one phase risks a step (9.12)."""
    start, combatants = units[0].at, combat_units(state, units)
    place_units(state, units, to)
    for unit in combatants or units[:1]:
        yield from report_move(state, unit, "retreats", [start, to])
        note_crossing(state, unit, start, to)
        yield from occupy(state, unit, to)
        again, unit.no_zone = unit.no_zone, bool(combatants)
        if again and (die := (yield from d20(f"second retreat of {unit.name}"))) <= 8:
            yield from tell(ALL if unit.name in state.revealed else unit.side, RetreatedAgain(unit.name, die))
            yield from lose_steps(state, unit, 1)
    if combatants:
        yield from _lose_unguarded(state, units)


def _fall_back(state: State, force: Force, stack: list[Unit], order: Order, holding: int) -> Flow[None]:
    """Retreat a stack, in as many parts as its owner likes. A unit with no way out takes its losses instead."""
    site = stack[0].at
    yield from _displace_heads(state, stack)
    stack = [unit for unit in stack if unit.at == site and unit.name in state.units]
    waiting = _going(state, stack)
    while waiting and isinstance(order, Retreat):
        going = [unit for unit in waiting if unit.name in order.units or not order.units]
        waiting, to, order = [unit for unit in waiting if unit not in going], order.to, Hold()
        if going:
            yield from retreat(state, going, to)
        if force.active and (left := [unit for unit in going if unit.name in state.units]):
            if fought := [name for name in names_of(combat_units(state, left)) if name in state.revealed]:
                yield from tell(ALL, RetreatedActively(fought))
            yield from take_losses(state, force, left, 1)
        if waiting and (ways := retreat_hexes(state, waiting, force)):
            order = yield from ask(force.side, Retreating(force.side, names_of(waiting), ways, holding, may_hold=False))
    stranded = [unit for unit in stack if unit in waiting or not _can_retreat(state, unit)]
    if combat_units(state, waiting):
        yield from take_losses(state, force, stranded, holding)
    else:
        for unit in stranded:
            yield from eliminate(state, unit)


def _displace_heads(state: State, units: list[Unit]) -> Flow[None]:
    """Displace any supply head, as a D result does whether or not its guards hold (15.2)."""
    for unit in units:
        if unit.name in state.units and state.kind(unit) == "supply-head":
            yield from displace(state, unit)


def _lose_unguarded(state: State, units: list[Unit]) -> Flow[None]:
    """Overrun the support units whose last combat unit is gone (10). A supply head is displaced instead."""
    stack = state.stack_of(units[0])
    involved = stack if units[0].at in state.grid else [unit for unit in units if unit in stack]
    if involved and not combat_units(state, stack):
        yield from overrun(state, involved)


def overrun(state: State, units: list[Unit]) -> Flow[None]:
    site = units[0].at
    for unit in sorted(units, key=lambda unit: state.kind(unit) != "supply-head"):
        if unit.name in state.units and unit.at == site:
            is_head = state.kind(unit) == "supply-head"
            yield from displace(state, unit, overrun=True) if is_head else eliminate(state, unit)


def take_losses(state: State, force: Force, units: list[Unit], steps: int) -> Flow[None]:
    """Take the steps from each combat unit, and one from each battery that fired from among them (9.13)."""
    for unit in combat_units(state, units):
        yield from lose_steps(state, unit, steps)
    for gun in state.present(force.guns):
        if any(gun.at == unit.at for unit in units):
            force.guns.remove(gun.name)
            yield from lose_steps(state, gun, 1)
    yield from _lose_unguarded(state, units)


def _steps_for_holding(state: State, combat: Combat) -> int:
    """Return the cost of holding: two steps if a division beats a lone brigade or up to three battalions, else one."""
    counters = [state.counter(unit) for unit in combat_units(state, state.present(combat.defence.units))]
    lone = len(counters) == 1 and not counters[0].division
    few_small = len(counters) <= 3 and all(counter.small for counter in counters)
    by_division = any(state.counter(unit).division for unit in state.present(combat.attack.units))
    return 2 if by_division and (lone or few_small) else 1


def stacks_of(state: State, force: Force) -> list[list[Unit]]:
    stacks = ([unit for unit in state.present(force.units) if unit.at == site] for site in force.sites)
    return [stack for stack in stacks if stack]


def defeat(state: State, combat: Combat) -> Flow[None]:
    """Apply a D result. The defenders all hold or all retreat, as the first stack that has a choice decides (9.12)."""
    force, holding = combat.defence, _steps_for_holding(state, combat) + combat.defence.active
    stacks, retreating = stacks_of(state, force), False
    while stacks:
        stack = stacks.pop(0)
        if not combat_units(state, stack):
            yield from overrun(state, stack)
            continue
        order: Order = Hold()
        if ways := retreat_hexes(state, stack, force):
            others = [unit.name for each in stacks if retreat_hexes(state, each, force) for unit in each]
            question = Retreating(force.side, names_of(stack), ways, holding, not retreating, others)
            order = yield from ask(force.side, question)
            retreating = isinstance(order, Retreat)
        if isinstance(order, Retreat):
            everyone = stack if order.to == stack[0].at else state.stack_of(stack[0])
            yield from _fall_back(state, force, everyone, order, holding)
            continue
        holders = [stack, *stacks] if ways else [stack]
        stacks = [] if ways else stacks
        for each in holders:
            yield from _hold(state, force, each, holding)


def _hold(state: State, force: Force, stack: list[Unit], steps: int) -> Flow[None]:
    site = stack[0].at
    if combat_units(state, stack):
        yield from take_losses(state, force, stack, steps)
        yield from _displace_heads(state, [unit for unit in stack if unit.at == site])
    else:
        yield from overrun(state, stack)


def steps_for_failing(state: State, combat: Combat, result: str) -> int:
    """Return what a C, A1 or A2 result costs the attacker. A city, and a single echelon, each cost a step more."""
    steps = _STEPS[result]
    steps += bool(steps) and any(site in state.geo.cities for site in combat.defence.sites)
    return steps + (combat.kind == "single-echelon")


def repulse(state: State, combat: Combat, result: str) -> Flow[None]:
    if steps := steps_for_failing(state, combat, result):
        single = combat.kind == "single-echelon"
        if extra := steps - _STEPS[result]:
            yield from tell(ALL, LossesRaised(steps, city=extra > single, single_echelon=single))
        yield from take_losses(state, combat.attack, state.present(combat.attack.units), steps)
