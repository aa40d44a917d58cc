"""Applies an assault's result: retreat, losses, breakthrough and advance (9.10 to 9.15)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.commands import Decision
from games.kit.fields import Hex
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.units import names_of
from games.sacred_oil.geography import BARRED, MAJOR_RIVER
from games.sacred_oil.rules.commands import Site, option_at
from games.sacred_oil.rules.land.hex_entry import note_crossing, occupy, place_units, report_move
from games.sacred_oil.rules.land.losses import displace, eliminate, lose_steps
from games.sacred_oil.rules.land.movement_points import MOST, spend
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.rules.land.odds import Combat, Force, combat_units
from games.sacred_oil.rules.land.preparation import subjects_of
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.zones import Battlefield, is_alpine
from games.sacred_oil.rules.theatre.bases import bridge_name, damage, installations_at, is_garrisoned_against
from games.sacred_oil.rules.theatre.politics import closed_to, controller
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import d20


class Retreat(Order):
    to: Site

    syntax = "retreat [to] {to}"
    help = "Fall back one hex instead of taking losses. In a box, name the box itself."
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
    """Return where a stack may retreat (9.12). Off the map it stays in its box, or leaves a base for its box."""
    geo, site, combatants = state.geo, units[0].at, combat_units(state, units)
    able = [unit for unit in combatants if state.counter(unit).steps > 1]
    if not able or any(unit.mode == "hedgehog" for unit in combatants):
        return []
    if site not in geo.grid:
        return [site if site in geo.boxes else geo.bases[site].box]
    field, closed = Battlefield.of(state, able[0]), closed_to(state, state.nation(able[0]))
    going = [unit for unit in units if _can_retreat(state, unit)]

    def is_open(there: str) -> bool:
        edge = geo.edges(site)[there]
        bridged = edge.bridge and bridge_name(site, there) not in state.damaged
        if (edge.river == MAJOR_RIVER and not bridged) or (edge.alpine and not all(is_alpine(state, u) for u in able)):
            return False
        if there in field.enemies or there in field.broken or is_garrisoned_against(state, there, field.side):
            return False
        staying = [unit for unit in field.friends.get(there, ()) if unit.name not in force.units]
        covered = there not in field.zones or bool(staying)
        return covered and geo.nation.get(there) not in closed and has_room(state, there, going)

    return list(filter(is_open, geo.edges(site)))


def _can_retreat(state: State, unit: Unit) -> bool:
    return state.kind(unit) not in ("sam", "supply-head", "division-base")


class Retreating(Decision[State]):
    units: list[str]
    ways: list[str]
    """The open hexes. The referee names them, since a zone of control that the side cannot see may close one."""
    steps: int
    """What each combat unit would lose by holding; nought before the die is rolled."""
    may_hold: bool = True
    accepts, standing = (Retreat, Hold), Retreats

    def prompt(self, view: State) -> str:
        cost = f"lose {self.steps} step(s) each" if self.steps else "fight"
        ways = " or ".join(self.ways)
        return f"{', '.join(self.units)} may retreat to {ways}" + (f", or hold and {cost}." if self.may_hold else ".")

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.units)

    def choices(self, view: State) -> list[Option]:
        return [option_at(view, Retreat(site), site) for site in self.ways]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return super().options(view, actor) if self.may_hold or actor else self.choices(view)

    def check(self, view: State, order: Retreat | Hold) -> Order:
        must_go = isinstance(order, Hold) and not self.may_hold
        return self.decide(view, Retreats("always")) if must_go else super().check(view, order)

    def decide(self, view: State, policy: Retreats) -> Order:
        units = view.present(self.units)
        ways, site = self.ways, units[0].at
        survives = all(unit.losses + self.steps < view.counter(unit).steps for unit in combat_units(view, units))
        prized = site in view.geo.towns or site in view.sheet.objectives
        holds = {"never": True, "always": False, "as-needed": survives, "usually": survives and prized}[policy.when]
        if holds and self.may_hold and (self.steps or policy.when == "never"):
            return Hold()
        return Retreat(ways[0] if len(ways) == 1 else _best_way(view, units[0], ways, policy.toward))


def _best_way(view: State, unit: Unit, ways: list[str], toward: str | None) -> str:
    grid, supply = view.grid, Supply.of(view, unit)
    goals = [toward] if toward else [site for site in supply.sources if site in grid and site != unit.at]

    def badness(way: str) -> tuple[int, int, int]:
        threats = sum(there in supply.field.enemies for there in grid.neighbours(way))
        distance = min((grid.distance(way, goal) for goal in goals), default=0)
        return (distance, threats, 0) if toward else (threats, distance, -view.geo.ground(way).defence)

    return min(ways, key=badness)


def retreat(state: State, units: list[Unit], to: str) -> Flow[None]:
    """Retreat a stack. A second retreat in one phase risks a step (9.12)."""
    start = units[0].at
    yield from _displace_heads(state, units)
    going = [unit for unit in units if unit.at == start and _can_retreat(state, unit) and unit.name in state.units]
    for unit in units:
        if unit.at == start and not _can_retreat(state, unit):
            yield from eliminate(state, unit)
    place_units(state, going, to)
    for unit in combat_units(state, going):
        yield from report_move(state, unit, "retreats", [start, to])
        note_crossing(state, unit, start, to)
        yield from occupy(state, unit, to)
        again, unit.no_zone = unit.no_zone, True
        if again and (yield from d20(f"second retreat of {unit.name}")) <= 8:
            yield from lose_steps(state, unit, 1)
    yield from _lose_unguarded(state, going)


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
    """Apply a D result. The first stack that has a choice makes it for them all."""
    force, holding = combat.defence, _steps_for_holding(state, combat) + combat.defence.active
    retreating: bool | None = None
    for stack in stacks_of(state, force):
        if not combat_units(state, stack):
            yield from overrun(state, stack)
            continue
        order: Order = Hold()
        if retreating is not False and (ways := retreat_hexes(state, stack, force)):
            names = names_of(stack)
            order = yield from ask(force.side, Retreating(force.side, names, ways, holding, may_hold=not retreating))
            retreating = retreating or isinstance(order, Retreat)
        if isinstance(order, Retreat):
            stack = state.stack_of(stack[0]) if order.to != stack[0].at else stack
            yield from retreat(state, stack, order.to)
            if force.active and (left := [unit for unit in stack if unit.name in state.units and unit.at == order.to]):
                yield from take_losses(state, force, left, 1)
        else:
            site = stack[0].at
            yield from take_losses(state, force, stack, holding)
            yield from _displace_heads(state, [unit for unit in stack if unit.at == site])


def repulse(state: State, combat: Combat, result: str) -> Flow[None]:
    """Apply a C, A1 or A2 result. A city, and a single echelon, each cost a step more."""
    steps = {"C": 0, "A1": 1, "A2": 2}[result]
    steps += bool(steps) and any(site in state.geo.cities for site in combat.defence.sites)
    steps += combat.kind == "single-echelon"
    if steps:
        yield from take_losses(state, combat.attack, state.present(combat.attack.units), steps)


def advance(state: State, combat: Combat, paid: int, *, fought: bool, wanted: str | None) -> Flow[None]:
    """Advance the attacker, which pays whatever the terrain costs beyond the assault (9.15)."""
    units, geo = state.present(combat.attack.units), state.geo
    sites = [site for site in combat.defence.sites if not state.units_in(site, combat.defence.side)]
    if not combat_units(state, units) or not sites or sites[0] in geo.boxes:
        return
    stack, start = MovingStack(state, units), units[0].at
    if start in geo.grid:
        crossable = (site for site in sites if site in geo.edges(start) and stack.terrain_cost(start, site) < BARRED)
        sites = [site for site in crossable if geo.nation.get(site) not in stack.closed]
    if not sites:
        return
    site = wanted if wanted in sites else sites[0]
    if fought and controller(state, site) == combat.defence.side:
        for name in installations_at(state, site):
            yield from damage(state, name)
    cost = stack.terrain_cost(start, site) + stack.fatigue_cost() if start in geo.grid else 0
    place_units(state, units, site)
    for effort in stack.efforts:
        effort.hexes, effort.off_rail, effort.may_disengage = effort.hexes + 1, True, False
    note_crossing(state, units[0], start, site)
    yield from report_move(state, units[0], "advances", [start, site])
    yield from occupy(state, units[0], site)
    yield from spend(state, units, max(0, min(cost - paid, MOST - max(effort.spent for effort in stack.efforts))))
