"""Special forces raids (34)."""

from collections.abc import Iterator
from typing import Literal, Self

from games.kit.errors import Illegal
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.helicopters import Flight, lift_off, plan_route
from games.sacred_oil.rules.air.lifts import HANDLING, carriers, ride, weight_of
from games.sacred_oil.rules.air.missions import enemy_at, likely_targets
from games.sacred_oil.rules.air.strikes import STOCK_DESTROYED, Effect, Struck, group_at
from games.sacred_oil.rules.air.transport import capacity_of
from games.sacred_oil.rules.commands import Site, option_at
from games.sacred_oil.rules.land import cargo, stores
from games.sacred_oil.rules.land.formations import require_preparation
from games.sacred_oil.rules.land.losses import eliminate
from games.sacred_oil.rules.land.transport_costs import thin
from games.sacred_oil.rules.sea import ships
from games.sacred_oil.rules.theatre.bases import damage, intact_works
from games.sacred_oil.rules.theatre.lodged_orders import Directive
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import d20

Loot = Literal["support", "squadron", "ships", "works", "stockpile"]
_LOOT: tuple[Loot, ...] = ("support", "squadron", "ships", "works", "stockpile")


class Raid(Directive):
    target: Site
    units: list[UnitName]
    helicopters: list[UnitName]
    aim: Loot = "support"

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
        units = yield from ride(state, flight, [route.legs[0][:-1]], units, 1)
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
        yield from thin(state, units, before - flight.steps, lambda load: bool(flight.group))

    def _assault(self, state: State, side: Side, site: str, units: list[Unit], guards: list[Unit]) -> Flow[list[Unit]]:
        """34.2: each brigade's worth of combat units in the target then costs the raiders two steps."""
        if not units:
            return []
        die = yield from d20(f"raid on {site}")
        result = state.tables.read("raid-assault", len(units), die)
        yield from tell(ALL, Struck(f"A raid on {state.geo.label(site)}", len(units), die, 0, result))
        for _ in units if result == "success" else ():
            for loot in (self.aim, *_LOOT):
                if (yield from _wreck(state, other(side), site, guards, loot)):
                    break
        halves = sum(
            state.counter(unit).halves for unit in guards if state.counter(unit).line and unit.name in state.units
        )
        return (yield from thin(state, units, halves, lambda load: True))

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
        lost += yield from flak.spread(state, flight.group, steps, 0)
    return (yield from thin(state, units, lost, lambda load: bool(flight.group)))


def _wreck(state: State, enemy: Side, site: str, guards: list[Unit], loot: Loot) -> Flow[bool]:
    """34.3: what one unit of raiders achieves. False if there is nothing of that kind."""
    support = [unit for unit in guards if unit.name in state.units and not state.counter(unit).combat]
    squadrons = [each for each in state.squadrons_of(enemy) if each.at == site and not each.area]
    docked = ships.in_harbour(state, enemy, site)
    works = intact_works(state, site) if controller(state, site) == enemy else []
    if loot == "support" and support:
        support.sort(key=lambda unit: state.counter(unit).steps - unit.losses)
        for _ in range(2):
            yield from thin(state, [unit for unit in support if unit.name in state.units][:1], 1, lambda load: True)
    elif loot == "squadron" and squadrons:
        yield from air.destroy(
            state, max(squadrons, key=lambda each: state.aircraft(each).attack + state.aircraft(each).strike)
        )
    elif loot == "ships" and docked:
        yield from ships.hit(state, max(docked, key=lambda ship: ships.worth(state, ship)), 2)
    elif loot == "works" and works:
        yield from damage(state, works[0])
    elif loot == "stockpile" and site in state.factions[enemy].stocks:
        stores.add_stock(state, enemy, site, -STOCK_DESTROYED)
        yield from tell(ALL, Effect("stockpiled supply is destroyed", site))
    else:
        return False
    return True
