"""Carries troops and supply by helicopter (30.6), and flies special forces raids (34)."""

from collections.abc import Iterator
from typing import Literal, Self

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.sacred_oil.geography import MP
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.ferry import base_named
from games.sacred_oil.rules.air.helicopters import Flight, Route, lift_off, plan_route
from games.sacred_oil.rules.air.missions import enemy_at, likely_targets
from games.sacred_oil.rules.air.strikes import STOCK_DESTROYED, Effect, Struck, group_at
from games.sacred_oil.rules.air.transport import capacity_of, deliver, load_supply, require_depot, require_supply_load
from games.sacred_oil.rules.commands import NOBODY, AirCommand, LodgedOrder, Site, option_at
from games.sacred_oil.rules.land import cargo, stores
from games.sacred_oil.rules.land.attacks import attack_on_landing
from games.sacred_oil.rules.land.formations import require_preparation
from games.sacred_oil.rules.land.losses import eliminate, reduce_load
from games.sacred_oil.rules.land.movement_points import own_unit, require_points, spend
from games.sacred_oil.rules.land.stacking import carrying_cost
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.sea import ships
from games.sacred_oil.rules.theatre.bases import damage, has_airfield, intact_installations
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.state import Squadron, State, Unit
from games.sacred_oil.tables import d20

HANDLING, _HANDLING_AFLOAT, _RIDE = 3, 6, 2 * MP


def carriers(view: State, side: Side, names: list[str]) -> list[Squadron]:
    require_distinct(names)
    group = [air.own_squadron(view, side, name) for name in names]
    for squadron in group:
        if not air.is_helicopter(view, squadron) or squadron.at != group[0].at:
            raise Illegal("helicopters that fly together start at one base", "30.6")
        air.require_ready(view, squadron, "transport")
    return group


def weight_of(state: State, units: list[Unit]) -> int:
    return sum(carrying_cost(state, unit, "helicopter") for unit in units)


def carry_units(
    state: State, flight: Flight, legs: list[list[str]], units: list[Unit], per_step: int
) -> Flow[list[Unit]]:
    """Fly some legs with passengers, who lose a step for every so many steps of helicopters shot down."""
    before = flight.steps
    for leg in legs:
        yield from flight.follow(leg)
    lost = before - flight.steps
    room = capacity_of(state, flight.names)
    return (yield from reduce_load(state, units, lost // per_step, lambda load: weight_of(state, load) <= room))


class Lift(AirCommand):
    units: list[UnitName]
    to: Site
    load: list[UnitName] = []
    supply: int = 0
    origin: Site | None = None
    via: list[Site] = []
    high: bool = False
    land: Site | None = None

    syntax = "lift [{load}] to {to} by {units} [supply {supply}] [from {origin}] [via {via}] [high] [land {land}]"
    help = (
        "Carry units from where they stand, or supply from an airfield or a ship, by helicopter, and fly home or to "
        "the base named. Spare points go on flying low near the enemy, unless you write `high`."
    )
    example = "lift 56Aslt to I4131 by Mi-8/1 Mi-8/2"
    mover_field = NOBODY

    def _origin(self, view: State, side: Side) -> str:
        if self.load:
            return own_unit(view, side, self.load[0]).at
        return base_named(view, self.origin) if self.origin else view.squadrons[self.units[0]].at

    def _route(self, view: State, side: Side, group: list[Squadron]) -> Route:
        origin, home = self._origin(view, side), base_named(view, self.land or group[0].at)
        handling = HANDLING + (_HANDLING_AFLOAT if origin in view.ships else HANDLING)
        return plan_route(view, group, [origin, *self.via, self.to, home], handling, high=self.high)

    def check(self, view: State, side: Side) -> Self:
        group, site = carriers(view, side, self.units), view.position(self.to)
        origin, nation = self._origin(view, side), view.nation(group[0])
        units = self._passengers(view, side, origin)
        if not 0 < self.supply + weight_of(view, units) <= capacity_of(view, self.units) or self.supply < 0:
            raise Illegal(f"these helicopters carry from 1 to {capacity_of(view, self.units)}", "30.6.1")
        if units and has_airfield(view, site, side):
            cargo.require_access(view, units, site)
        elif units:
            cargo.require_ground(view, units, site)
        if self.supply:
            self._require_supply(view, side, nation, origin, site)
        home = base_named(view, self.land or group[0].at)
        trial = view
        for squadron in group if home != group[0].at else ():
            if not air.is_base_for(trial, squadron, home):
                raise Illegal(f"the helicopters cannot all be based at {home}", "30.2")
            trial = trial.changed(squadrons=trial.squadrons | {squadron.name: Squadron(squadron.name, side, home)})
        self._route(view, side, group)
        return self.but(to=site)

    def _passengers(self, view: State, side: Side, origin: str) -> list[Unit]:
        geo = view.geo
        if origin in view.ships:
            units = [own_unit(view, side, name) for name in self.load]
            able = all(u.at == origin and carrying_cost(view, u, "helicopter") and not u.equipment_only for u in units)
            if units and not (able and "helipad" in view.pack.ships[origin].codes):
                raise Illegal("light troops can be lifted only from a ship with a helipad", "30.6")
            return units
        units = cargo.passengers(view, side, self.load, origin, "helicopter")
        if units and origin in geo.grid and not (geo.ground(origin).landing or has_airfield(view, origin, side)):
            raise Illegal(f"helicopters cannot land in {origin}", "30.6.1")
        for unit in units:
            require_points(view, [unit], _RIDE, "30.6.1")
        return units

    def _require_supply(self, view: State, side: Side, nation: str, origin: str, site: str) -> None:
        require_depot(view, side, nation, site)
        if origin in view.ships:
            has_pad = {"helipad", "supply-helipad"} & set(view.pack.ships[origin].codes)
            if not has_pad or ships.supply_aboard(view, [origin]) < self.supply:
                raise Illegal(f"{origin} needs a helipad, and that much supply aboard", "30.6.2")
        elif not has_airfield(view, origin, side):
            raise Illegal("helicopters load supply at an airfield or a ship", "30.6.2")
        else:
            require_supply_load(view, side, nation, origin, self.supply)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        group, units = [state.squadrons[name] for name in self.units], state.present(self.load)
        route, origin = self._route(state, side, group), self._origin(state, side)
        if not (yield from lift_off(state, group, route)):
            return
        flight = Flight(state, group, route)
        yield from flight.follow(route.legs[0])
        if self.supply + weight_of(state, units) > capacity_of(state, self.units):
            return
        supplies = {unit.name: status_of(state, unit) for unit in units}
        if origin in state.ships:
            ships.unload_supply(state, [origin], self.supply)
            state.cargoes = [each for each in state.cargoes if each.unit not in self.load]
        elif self.supply:
            load_supply(state, side, state.nation(group[0]), origin, self.supply)
        units = yield from carry_units(state, flight, route.legs[1:-1], units, 2)
        yield from deliver(
            state, side, self.to, min(self.supply, capacity_of(state, self.units) - weight_of(state, units))
        )
        yield from cargo.set_down(state, units, self.to, [supplies[unit.name] for unit in units], finished=False)
        yield from flight.follow(route.legs[-1])
        for squadron in flight.group:
            air.rebase(state, squadron, base_named(state, self.land or squadron.at))
        for unit in units:
            yield from spend(state, [unit], _RIDE)
            yield from attack_on_landing(state, unit)
            state.movers = []

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        squadron, grid = view.squadrons.get(actor or ""), view.grid
        if squadron is None or not air.is_helicopter(view, squadron) or view.position(squadron.at) not in grid:
            return
        mates = [
            e.name for e in view.squadrons_of(side) if e.at == squadron.at and view.aircraft(e).capacity and not e.used
        ]
        mates = [name for name in mates if view.pack.squadrons[name].role == "helicopter"]
        home = view.position(squadron.at)
        for site in grid.within(home, 8)[::7] if squadron.name in mates else ():
            yield Option(cls([squadron.name], site, supply=1), site, "supply")
            yield from (Option(cls(mates, site, [u.name]), site, u.name) for u in view.units_in(squadron.at, side)[:2])


RaidTarget = Literal["support", "squadron", "ships", "works", "stockpile"]
_RAID_TARGETS: tuple[RaidTarget, ...] = ("support", "squadron", "ships", "works", "stockpile")


class Raid(LodgedOrder):
    target: Site
    units: list[UnitName]
    helicopters: list[UnitName]
    aim: RaidTarget = "support"

    syntax = "raid {target} with {units} by {helicopters} [aim {aim}]"
    help = "Before anything moves, plot a raid by special forces and helicopters from one hex. All are flown together."
    example = "raid I4030 with 1/7SF by UH-60/1 aim squadron"
    phase = "raids"
    checked_again = False  # The raiders are set aside when it is plotted, so nothing can come in its way.

    def check(self, view: State, side: Side) -> Self:
        if "special-forces" not in view.options:
            raise Illegal("this match is played without the special-forces option", "34")
        if view.stage != "action":
            raise Illegal("raids are plotted at the start of your action phase", "34.1")
        require_preparation(view, "raids", "34.1")
        group, site = carriers(view, side, self.helicopters), view.position(self.target)
        units = cargo.passengers(view, side, self.units, group[0].at, "helicopter")
        if any(view.kind(unit) != "special-forces" for unit in units):
            raise Illegal("only special forces raid", "34")
        if weight_of(view, units) > capacity_of(view, self.helicopters):
            raise Illegal("the helicopters cannot carry so many", "30.6.1")
        if (enemy := enemy_at(view, side, site, view.nation(group[0]))) is None:
            raise Illegal(f"the enemy has nothing in {site}", "34.1")
        air.require_ready(view, group[0], "transport", enemy)
        plan_route(view, group, [site, group[0].at], 2 * HANDLING)
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return "special-forces" in view.options

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        for unit in state.present(self.units):
            unit.frozen_on = state.turn
        for squadron in air.flying(state, self.helicopters):
            squadron.used = True
        yield from super().carry_out(state, side)

    def execute(self, state: State, side: Side) -> Flow[None]:
        group, units, site = air.flying(state, self.helicopters), state.present(self.units), state.position(self.target)
        if not group or (site not in state.grid and site not in state.geo.links):
            return
        route = plan_route(state, group, [site, group[0].at], 2 * HANDLING)
        if not (yield from lift_off(state, group, route)):
            return
        flight = Flight(state, group, route)
        units = yield from carry_units(state, flight, [route.legs[0][:-1]], units, 1)
        names = group_at(state, side, self.target)
        guards = [u for u in state.units_in(site, other(side)) if u.name in names or site not in state.geo.boxes]
        guards = [unit for unit in guards if flak.is_hostile(state, state.nation(unit), group)]
        units = yield from _ingress(state, flight, guards, units, site)
        for raider, guard in zip(list(units), [u for u in guards if state.kind(u) == "special-forces"], strict=False):
            units.remove(raider)
            yield from eliminate(state, raider)
            yield from eliminate(state, guard)
        units = yield from self._assault(state, side, site, units, guards)
        before = flight.steps
        yield from flight.follow(route.legs[1], spared=site)
        yield from reduce_load(state, units, before - flight.steps, lambda load: bool(flight.group))

    def _assault(self, state: State, side: Side, site: str, units: list[Unit], guards: list[Unit]) -> Flow[list[Unit]]:
        """Resolve the raid and return the survivors. Each brigade's worth of guards costs two steps (34.2)."""
        if not units:
            return []
        die = yield from d20(f"raid on {site}")
        result = state.tables.read("raid-assault", len(units), die)
        yield from tell(ALL, Struck(f"A raid on {state.geo.label(site)}", len(units), die, 0, result))
        for _ in units if result == "success" else ():
            for target in (self.aim, *_RAID_TARGETS):
                if (yield from _destroy_target(state, other(side), site, guards, target)):
                    break
        halves = sum(
            state.counter(unit).halves for unit in guards if state.counter(unit).line and unit.name in state.units
        )
        return (yield from reduce_load(state, units, halves, lambda load: True))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        unit = view.units.get(actor or "")
        if unit and view.kind(unit) == "special-forces" and "special-forces" in view.options:
            lifts = [e.name for e in view.squadrons_of(side) if e.at == unit.at and air.is_helicopter(view, e)]
            for site in likely_targets(view, side, "strike"):
                yield from (option_at(view, cls(site, [unit.name], [name]), site, "raid") for name in lifts[:2])


def _ingress(state: State, flight: Flight, guards: list[Unit], units: list[Unit], site: str) -> Flow[list[Unit]]:
    ratings = [str(state.counter(unit).row.flak) for unit in guards if flak.has_flak(state, unit)]
    ratings += [battery.rating for battery in flak.own_flak(state, flight.enemy, site)]
    before = flight.steps
    yield from flight.enter(site)
    lost = before - flight.steps
    for rating in sorted(ratings) if flight.group else ():
        die = yield from d20(f"raid ingress at {site}")
        steps = state.tables.number("raid-ingress", rating, die)
        yield from tell(ALL, flak.FlakFired(rating, site, die, 0, steps, 0))
        lost += yield from flak.spread_hits(state, flight.group, steps, 0)
    return (yield from reduce_load(state, units, lost, lambda load: bool(flight.group)))


def _destroy_target(state: State, enemy: Side, site: str, guards: list[Unit], target: RaidTarget) -> Flow[bool]:
    """Let one unit of raiders destroy one kind of target. Return False if there is none (34.3)."""
    support = [unit for unit in guards if unit.name in state.units and not state.counter(unit).combat]
    squadrons = [each for each in state.squadrons_of(enemy) if each.at == site and not each.area]
    docked = ships.in_harbour(state, enemy, site)
    works = intact_installations(state, site) if controller(state, site) == enemy else []
    if target == "support" and support:
        support.sort(key=lambda unit: state.counter(unit).steps - unit.losses)
        for _ in range(2):
            weakest = [unit for unit in support if unit.name in state.units][:1]
            yield from reduce_load(state, weakest, 1, lambda load: True)
    elif target == "squadron" and squadrons:
        yield from air.destroy(
            state, max(squadrons, key=lambda each: state.aircraft(each).attack + state.aircraft(each).strike)
        )
    elif target == "ships" and docked:
        yield from ships.hit(state, max(docked, key=lambda ship: ships.target_value(state, ship)), 2)
    elif target == "works" and works:
        yield from damage(state, works[0])
    elif target == "stockpile" and site in state.factions[enemy].stocks:
        stores.add_stock(state, enemy, site, -STOCK_DESTROYED)
        yield from tell(ALL, Effect("stockpiled supply is destroyed", site))
    else:
        return False
    return True
