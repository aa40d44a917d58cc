"""Decides who moves together (5.2), and declares the orders for modes (5.3), rest (5.4.1) and refilling (14.6)."""

from collections.abc import Iterable
from typing import Literal, Self, get_args

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.sacred_oil.geography import MP, points
from games.sacred_oil.rules.commands import OilCommand, Site, UnitCommand, confirm_legal
from games.sacred_oil.rules.land import movement_points, stores
from games.sacred_oil.rules.land.movement_points import (
    active_unit,
    begin_move,
    can_spend,
    effort_of,
    require_points,
    require_stamina,
    spend,
)
from games.sacred_oil.rules.land.payments import require_stockpiles
from games.sacred_oil.rules.land.stacking import LIMIT, fits_in_one_hex, has_room
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.state import Mode, State, Unit
from games.sacred_oil.view import stack_rank

ALWAYS_ROAD_MODE = ("missile", "air-defence", "railroad", "electronic-warfare")
_REST = 10 * MP
_MOST_REFILLS_WHEN_CUT = 10

_MODES = {"tactical": "ready to fight", "road": "fast, but cannot attack", "hedgehog": "dig in"}


class Prepared(Event):
    units: list[str]
    what: str
    says = "{units} {what}."


def moving_units(view: State, side: Side, names: list[str], *, alone: bool = False) -> list[Unit]:
    """Return an order's units, the combat unit first. A unit named alone keeps those that it is moving with."""
    require_distinct(names)
    if len(names) == 1 and view.movers[:1] == names and not alone:
        names = view.movers
    units = [active_unit(view, side, name) for name in names]
    units.sort(key=lambda unit: (not view.counter(unit).combat, view.kind(unit) == "supply-head"))
    leader, *others = units
    movement_points.require_not_dropped(view, leader)
    kinds = [view.kind(unit) for unit in units]
    if "railroad" in kinds or "supply-head" in kinds:
        if set(kinds) - {"railroad", "supply-head"} or kinds.count("supply-head") > 1:
            raise Illegal("railroad regiments move only with each other, and with one Front Supply Head", "16")
        regiments = {name for name in names if view.pack.ground[name].kind == "railroad"}
        under_way = view.movers[:1] == [leader.name] and view.efforts[leader.name].hexes
        if under_way and regiments != {name for name in view.movers if view.pack.ground[name].kind == "railroad"}:
            raise Illegal("railroad regiments that set out together stay together", "16")
    elif others and (not view.counter(leader).combat or view.counter(others[0]).combat):
        raise Illegal("only support units move together, with one combat unit", "5.2", "Give each its own order.")
    for unit in others:
        together = unit.name in view.movers and leader.name in view.movers
        fresh = not view.efforts[unit.name].hexes and view.efforts[unit.name].origin == view.efforts[leader.name].origin
        if unit.at != leader.at or not (together or fresh) or view.kind(unit) == "sam":
            raise Illegal(f"{unit.name} must be mobile, and begin the phase in {leader.name}'s hex", "5.2")
    if others and not fits_in_one_hex(view, units):
        raise Illegal("so many units cannot move as one", "7", LIMIT)
    return units


def with_support(view: State, unit: Unit) -> list[str]:
    """Return the names of a unit and of all the support in its hex that could move with it."""
    counter, names = view.counter(unit), [unit.name]
    wanted = ("railroad", "supply-head") if counter.kind == "railroad" else None
    for each in view.stack_of(unit) if counter.combat or wanted else ():
        suits = each is not unit and (wanted is None or view.kind(each) in wanted)
        if suits and is_allowed(moving_units, view, unit.side, [*names, each.name]):
            names.append(each.name)
    return names


def mode_cost(view: State, units: list[Unit], mode: Mode) -> int:
    """Return the cost of changing mode, or raise `Illegal` if the units cannot take it where they are."""
    leader, costs = units[0], view.pack.charts.mode_costs
    counter = view.counter(leader)
    changing = [unit for unit in units if unit.mode != _mode_taken(view, unit, mode)]
    if changing and not has_room(view, leader.at, changing, mode):
        reason = f"{changing[0].name} would first change to {mode.title()} Mode in {leader.at}, and so overstack it"
        raise Illegal(reason, "7", f"Move it out in its present mode first. {LIMIT}")
    free = (*ALWAYS_ROAD_MODE, "supply-head") if mode == "road" or counter.combat else ()
    if all(view.kind(unit) in free for unit in changing) and (mode != "hedgehog" or counter.combat):
        return 0
    if mode == "hedgehog" and not counter.combat:
        raise Illegal("support units cannot use Hedgehog Mode", "5.3")
    field = Battlefield.of(view, leader)
    cover = [unit for unit in field.holders(leader.at, units) if unit.mode == "tactical"]
    if mode == "road" and leader.at in field.zones and not cover:
        raise Illegal("in an enemy zone, Road Mode needs another combat unit in Tactical Mode to cover it", "6.1")
    paid = mode if leader in changing else _mode_taken(view, changing[0], mode)
    return (costs[paid] + costs["leaving-hedgehog"] * (leader.mode == "hedgehog" != mode)) * MP


def _mode_taken(view: State, unit: Unit, mode: Mode) -> Mode:
    return "tactical" if mode == "hedgehog" and not view.counter(unit).combat else mode


def set_mode(state: State, units: list[Unit], mode: Mode) -> None:
    for unit in units:
        if unit.mode != mode and unit.name in state.efforts:
            state.efforts[unit.name].balked = []
        unit.mode = _mode_taken(state, unit, mode)
        unit.entrained &= mode == "road"
        unit.reserve_of = unit.reserve_of if mode == "tactical" else ""


class ChangeMode(OilCommand):
    units: list[UnitName]
    mode: Mode
    anyway: bool = False

    syntax = "mode {units} {mode} [anyway]"
    help = "Change mode. Road Mode is fast but cannot attack; Hedgehog Mode is dug in, and cannot move or retreat."
    example = "mode 1/82 hedgehog"
    wording = (
        "change|switch|go|enter|adopt|assume|shift|put|deploy|form|change mode|set; "
        "dig in|entrench|fortify|hedgehog > hedgehog; formation|defence|defense =; "
        "leave road|drop out of road|come out of road|leave hedgehog|leave the road > tactical"
    )
    mover_field = "units"

    def check(self, view: State, side: Side) -> Self:
        units = moving_units(view, side, self.units)
        if units[0].mode == self.mode:
            raise Illegal(f"{units[0].name} is in {self.mode.title()} Mode already", "5.3")
        if view.kind(units[0]) in ("sam", "supply-head"):
            raise Illegal(f"{units[0].name} has no movement points", "15")
        cost = mode_cost(view, units, self.mode)
        require_points(view, units, cost, "5.3")
        require_stamina(view, units, cost, self.anyway)
        return self.but(units=names_of(units))

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return [f"Costs {points(mode_cost(view, view.present(self.units), self.mode))} MP."]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        units = state.present(self.units)
        cost = mode_cost(state, units, self.mode)
        begin_move(state, units)
        if cost and not (yield from can_spend(state, units, cost)):
            return
        set_mode(state, units, self.mode)
        yield from tell(side, Prepared(self.units[:1], f"changes to {self.mode.title()} Mode"))
        yield from spend(state, units, cost)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return (
            [Option(cls([actor], mode), label=_MODES[mode]) for mode in get_args(Mode)] if actor in view.units else []
        )


class Rest(OilCommand):
    units: list[UnitName]

    syntax = "rest {units}"
    help = "Before moving, spend 10 MP to remove one level of fatigue."
    example = "rest 201MRD"
    mover_field = "units"

    def check(self, view: State, side: Side) -> Self:
        units = moving_units(view, side, self.units)
        if not any(unit.fatigue for unit in units):
            raise Illegal(f"{units[0].name} is not fatigued", "5.4.1")
        efforts = [effort_of(view, unit) for unit in units]
        if any(effort.spent > effort.idle for effort in efforts):
            raise Illegal("a unit rests at the beginning of its movement, before anything else", "5.4.1")
        require_points(view, units, _REST, "5.4.1", idle=True)
        return self.but(units=names_of(units))

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        units = state.present(self.units)
        begin_move(state, units)
        if not (yield from confirm_legal(state, side, self)):
            return
        for unit in units:
            unit.fatigue = max(0, unit.fatigue - 1)
        yield from tell(side, Prepared(self.units[:1], f"rests, and is at Fatigue {units[0].fatigue}"))
        yield from spend(state, units, _REST, idle=True)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor]), label="10 MP, to shed fatigue")] if actor in view.units else []


class Refill(UnitCommand):
    only: Literal["fuel", "ammunition"] | None = None
    sites: list[Site] = []
    anyway: bool = False

    syntax = "refill {unit} [{only} only] [from {sites}] [anyway]"
    help = "Under Detailed Supply, a Warsaw Pact unit takes on a point of fuel and one of ammunition, or only one."
    example = "refill 201MRD"
    wording = "refuel|rearm|resupply"
    mover_field = "unit"

    def _taken(self, unit: Unit) -> tuple[bool, bool]:
        """Tell whether the unit takes on fuel, and whether ammunition."""
        return bool(unit.fuel_used) and self.only != "ammunition", bool(unit.ammo_used) and self.only != "fuel"

    def _needs(self, view: State, unit: Unit) -> int:
        """Return the stockpiled supply that a refill takes, which is none for a unit that can trace supply."""
        from_stock = self.sites or status_of(view, unit) == "none"
        return sum(self._taken(unit)) * stores.price_of(view, unit) if from_stock else 0

    def check(self, view: State, side: Side) -> Self:
        unit = active_unit(view, side, self.unit)
        counter = view.counter(unit)
        if not stores.is_detailed(view) or counter.alliance != "pact" or not counter.combat:
            raise Illegal("only Warsaw Pact combat units refill as they move, under Detailed Supply", "14.6")
        effort = effort_of(view, unit)
        if effort.refilled or not any(self._taken(unit)):
            raise Illegal(f"{unit.name} is full, or has refilled in this phase", "14.6")
        stockpiles = stores.stockpiles_for(view, unit)
        sites = require_stockpiles(view, self.sites, stockpiles)
        if self._needs(view, unit) > stores.stock_in(view, side, stockpiles):
            raise Illegal(f"{unit.name} can trace neither to supply nor to a large enough stockpile", "14.6")
        if effort.interdicted and not sites and counter.division and view.head_refills >= _MOST_REFILLS_WHEN_CUT:
            raise Illegal("an interdicted supply head refills ten divisions at most", "29.17.3")
        require_points(view, [unit], view.pack.charts.refill_cost * MP, "14.6", idle=True)
        require_stamina(view, [unit], view.pack.charts.refill_cost * MP, self.anyway)
        return self.but(sites=sites)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        unit = view.units.get(actor or "")
        if unit is None:
            return []
        halves = [cls(unit.name, "fuel"), cls(unit.name, "ammunition")] if unit.fuel_used and unit.ammo_used else []
        return [Option(order) for order in (cls(unit.name), *halves)]

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return stores.is_detailed(view) and side == "a"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if not (yield from confirm_legal(state, side, self)):
            return
        unit = state.units[self.unit]
        begin_move(state, state.present(state.movers) if state.movers[:1] == [unit.name] else [unit])
        effort, (fuel, ammunition) = state.efforts[unit.name], self._taken(unit)
        stores.draw(state, side, [*self.sites, *stores.stockpiles_for(state, unit)], self._needs(state, unit))
        unit.fuel_used, unit.ammo_used, effort.refilled = unit.fuel_used - fuel, unit.ammo_used - ammunition, True
        yield from tell(
            side, Prepared([unit.name], f"takes on {' and '.join(['fuel'] * fuel + ['ammunition'] * ammunition)}")
        )
        state.head_refills += effort.interdicted and not self.sites and state.counter(unit).division
        yield from spend(state, [unit], state.pack.charts.refill_cost * MP, idle=True)


class Show(OilCommand):
    unit: UnitName

    syntax = "show {unit}"
    help = "Put a unit on top of its stack: it is the one that a distant enemy sees. This costs nothing."
    example = "show 18Arty"
    wording = "put on top; on top ="
    opens_movement = False

    def check(self, view: State, side: Side) -> Self:
        if len(view.stack_of(movement_points.own_unit(view, side, self.unit))) == 1:
            raise Illegal(f"{self.unit} is alone", "8")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        unit = state.units[self.unit]
        for each in state.stack_of(unit):
            each.cover = int(each is unit)
        yield from tell(side, Prepared([unit.name], "goes on top of its stack"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        stack = view.stack_of(view.units[actor]) if actor in view.units else []
        top = max(stack, key=lambda unit: stack_rank(view, unit)[1:], default=None)
        return [Option(cls(actor), label="put it on top of its stack")] if actor and top and top.name != actor else []


class Group(OilCommand):
    units: list[UnitName]

    syntax = "group {units}"
    help = "In a box, make units that have not moved into one group, which defends as a hex's stack does."
    example = "group 1/24 18Arty"

    def check(self, view: State, side: Side) -> Self:
        require_distinct(self.units)
        units = [active_unit(view, side, name) for name in self.units]
        if any(
            unit.at != units[0].at or unit.at not in view.geo.boxes or view.efforts[unit.name].spent for unit in units
        ):
            raise Illegal("a group is made of units in one box, before any of them moves", "12.2.1")
        if not fits_in_one_hex(view, units):
            raise Illegal("that group would be overstacked", "12.2.1", LIMIT)
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.sheet.strategic_map

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        units = state.present(self.units)
        for unit in state.units_in(units[0].at, side):
            if unit.name in self.units:
                unit.group = self.units[0]
            elif unit.group in self.units:
                unit.group = unit.name
        yield from tell(side, Prepared(self.units, "now make one group"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        unit = view.units.get(actor or "")
        others = view.units_in(unit.at, side) if unit and unit.at in view.geo.boxes else []
        return [Option(cls([unit.name, each.name])) for each in others[:4] if unit and each.group != unit.group]
