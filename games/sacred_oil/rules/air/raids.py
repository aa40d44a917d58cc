"""Plots and flies special forces raids (34)."""

from collections.abc import Iterator
from itertools import chain
from typing import Literal, Self

from games.kit.errors import Illegal, is_allowed, require_insisting
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.choices import Choosing, ChoosingEffect, ChoosingTarget, TakingHit, choose
from games.sacred_oil.rules.air.helicopters import Flight, Route, lift_off, plan_round_trip
from games.sacred_oil.rules.air.lifts import HANDLING, carriers, carry_units, require_base, weight_of
from games.sacred_oil.rules.air.missions import enemy_at, likely_targets
from games.sacred_oil.rules.air.package import TurnedBack
from games.sacred_oil.rules.air.squadrons import base_named
from games.sacred_oil.rules.air.strikes import Struck, burn_stockpile, group_at, works_named
from games.sacred_oil.rules.air.transport import (
    capacity_of,
    lose_passengers,
)
from games.sacred_oil.rules.commands import (
    AirPolicy,
    LodgedOrder,
    Site,
    execute_next,
    option_at,
)
from games.sacred_oil.rules.land import cargo
from games.sacred_oil.rules.land.formations import require_preparation
from games.sacred_oil.rules.land.losses import eliminate, inflict
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.sea import ships
from games.sacred_oil.rules.theatre.bases import damage, intact_installations
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.state import Squadron, State, Unit
from games.sacred_oil.tables import d20

RaidTarget = Literal["support", "squadron", "ships", "works", "stockpile"]
_RAID_TARGETS: tuple[RaidTarget, ...] = ("support", "squadron", "ships", "works", "stockpile")


class Raid(LodgedOrder):
    target: Site
    units: list[UnitName]
    helicopters: list[UnitName]
    aim: RaidTarget = "support"
    via: list[Site] = []
    back: list[Site] = []
    high: bool = False
    low: list[Hex] = []
    land: Site | None = None
    anyway: bool = False

    syntax = (
        "raid {target} with {units} by {helicopters} [aim {aim}] [via {via}] [back by {back}] [high] [low {low}] "
        "[land {land}] [anyway]"
    )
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
        order = self.but(via=[*map(view.position, self.via)], back=[*map(view.position, self.back)])
        if self.land:
            order = order.but(land=base_named(view, self.land))
            require_base(view, group, order.land or "")
            if order.land in view.ships:
                raise Illegal("raiders return to a base ashore", "34.2")
            cargo.require_access(view, units, order.land or "")
        order._route(view, group, site)
        if _toll(view, _guards(view, side, self.target, group)) >= sum(view.counter(u).steps - u.losses for u in units):
            cost = f"the combat units in {site} would destroy every raider afterwards"
            require_insisting(self.anyway, cost, "34.2")
        return order

    def _route(self, view: State, group: list[Squadron], site: str) -> Route:
        out, back = [*self.via, site], [*self.back, self.land or group[0].at]
        return plan_round_trip(view, group, out, back, 2 * HANDLING, high=self.high, low=self.low, anyway=self.anyway)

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
        if not is_allowed(self._route, state, group, site):
            yield from tell(side, TurnedBack(len(group), "since an earlier raid has changed their route"))
            return
        route, outward = self._route(state, group, site), len(self.via) + 1
        if not (yield from lift_off(state, group, route)):
            return
        flight = Flight(state, group, route)
        units = yield from carry_units(state, flight, [list(chain(*route.legs[:outward]))[:-1]], units, 1)
        guards = _guards(state, side, self.target, group)
        units = yield from _ingress(state, flight, guards, units, site)
        units = yield from _duel(state, units, [unit for unit in guards if state.kind(unit) == "special-forces"])
        units = yield from self._assault(state, side, site, units, guards)
        before = flight.steps
        yield from flight.follow(list(chain(*route.legs[outward:])), spared=site)
        for squadron in () if route.legs[outward:] else flight.group:
            yield from air.destroy(state, squadron)
        units = yield from lose_passengers(state, units, before - flight.steps, lambda load: bool(flight.group))
        if (
            self.land
            and is_allowed(require_base, state, flight.group, self.land)
            and is_allowed(cargo.require_access, state, units, self.land)
        ):
            for squadron in flight.group:
                air.rebase(state, squadron, self.land)
            yield from cargo.set_down(
                state, units, self.land, [status_of(state, unit) for unit in units], finished=True
            )

    def _assault(self, state: State, side: Side, site: str, units: list[Unit], guards: list[Unit]) -> Flow[list[Unit]]:
        """Resolve the raid and return the survivors. Each brigade's worth of guards costs two steps (34.2)."""
        if not units:
            return []
        die = yield from d20(f"raid on {site}")
        result = state.tables.read("raid-assault", len(units), die)
        yield from tell(ALL, Struck(f"A raid on {state.geo.label(site)}", len(units), die, 0, result))
        for _ in units if result == "success" else ():
            yield from _destroy(state, side, site, guards, self.aim)
        return (yield from lose_passengers(state, units, _toll(state, guards), lambda load: True))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        unit = view.units.get(actor or "")
        if unit and view.kind(unit) == "special-forces" and "special-forces" in view.options:
            lifts = [e.name for e in view.squadrons_of(side) if e.at == unit.at and air.is_helicopter(view, e)]
            for site in likely_targets(view, side, "strike"):
                for order in (cls(site, [unit.name], [name]) for name in lifts[:2]):
                    safe = order.is_legal(view, side)
                    yield option_at(view, order.but(anyway=not safe), site, "raid" if safe else "last raid")


class RaidOrder(AirPolicy):
    way: Literal["as-plotted"] = "as-plotted"

    syntax = "raids {way}"
    help = "Raids are flown in the order in which you plotted them. With `ask` you pick each after seeing the last."
    example = "raids as-plotted"

    @classmethod
    def applies(cls, view: State) -> bool:
        kinds = (view.pack.ground_kinds(view.scenario, side) for side in SIDES if side == view.viewer)
        return "special-forces" in view.options and any("special-forces" in each for each in kinds)


class OrderingRaids(Choosing):
    standing, rule = RaidOrder, "34.1"


def fly_raids(state: State, side: Side) -> Flow[None]:
    """Fly the plotted raids, in the order that their owner decides (34.1)."""
    waiting = state.secrets[side].lodged
    while plotted := {each["units"][0]: each for each in waiting if each["is"] == Raid.__name__}:
        asking = "Whose raid is flown next?"
        chosen = plotted[(yield from choose(OrderingRaids(side, asking, list(plotted), next(iter(plotted)))))]
        waiting.insert(0, waiting.pop(waiting.index(chosen)))
        yield from execute_next(state, side, {Raid.__name__: Raid})


def _guards(state: State, side: Side, target: str, group: list[Squadron]) -> list[Unit]:
    site, names = state.position(target), group_at(state, side, target)
    units = [unit for unit in state.units_in(site, other(side)) if unit.name in names or site not in state.geo.boxes]
    return [unit for unit in units if flak.is_hostile(state, state.nation(unit), group)]


def _toll(state: State, guards: list[Unit]) -> int:
    """Return the steps that raiders lose: two for each brigade's worth of combat units (34.2)."""
    return sum(state.counter(unit).halves for unit in state.present(names_of(guards)) if state.counter(unit).line)


def _duel(state: State, raiders: list[Unit], guards: list[Unit]) -> Flow[list[Unit]]:
    """Let each side give up one unit of special forces until one has none. Return the raiders left (34.2)."""
    while raiders and guards:
        for units in (raiders, guards):
            asking = "Which unit of special forces is lost?"
            name = yield from choose(TakingHit(units[0].side, asking, names_of(units), units[0].name))
            yield from eliminate(state, units.pop(names_of(units).index(name)))
    return raiders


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
        for number in range(steps):
            if names := names_of(sorted(flight.group, key=lambda each: state.aircraft(each).evasion)):
                question = TakingHit(
                    other(flight.enemy), "Which squadron loses a step?", names, names[number % len(names)]
                )
                yield from air.hit(state, state.squadrons[(yield from choose(question))], 1, 0)
                lost += 1
    return (yield from lose_passengers(state, units, lost, lambda load: bool(flight.group)))


def _targets(state: State, enemy: Side, site: str, guards: list[Unit]) -> dict[str, RaidTarget]:
    """Return what raiders can destroy, by name and with its kind, the best of each kind first (34.3)."""
    support = [unit for unit in state.present(names_of(guards)) if not state.counter(unit).combat]
    support.sort(key=lambda unit: state.counter(unit).steps - unit.losses)
    squadrons = [each for each in state.squadrons_of(enemy) if each.at == site and not each.area]
    squadrons.sort(key=lambda each: -state.aircraft(each).attack - state.aircraft(each).strike)
    docked = sorted(ships.in_harbour(state, enemy, site), key=lambda ship: -ships.target_value(state, ship))
    works = [name for name in intact_installations(state, site) if controller(state, site) == enemy or "bridge" in name]
    found: dict[RaidTarget, list[str]] = {
        "support": names_of(support),
        "squadron": names_of(squadrons),
        "ships": names_of(docked),
        "works": list(works_named(site, works)),
        "stockpile": ["stockpile"] * (site in state.factions[enemy].stocks),
    }
    return {name: kind for kind, names in found.items() for name in names}


def _destroy(state: State, side: Side, site: str, guards: list[Unit], aim: RaidTarget) -> Flow[None]:
    """Let one unit of raiders choose its result. Unless works were aimed at, a bridge is never the default (34.3)."""
    targets = _targets(state, other(side), site, guards)
    wanted = [name for kind in (aim, *_RAID_TARGETS) for name in targets if targets[name] == kind]
    default = next((name for name in wanted if aim == "works" or not name.startswith("bridge-")), None)
    asking, aimed = f"What do the raiders destroy in {site}?", targets.get(default or "") == aim
    name = yield from choose(ChoosingEffect(side, asking, list(targets), default, aimed=aimed))
    match kind := targets.get(name):
        case "squadron":
            yield from air.destroy(state, state.squadrons[name])
        case "works":
            yield from damage(state, works_named(site, intact_installations(state, site))[name])
        case "stockpile":
            yield from burn_stockpile(state, other(side), site)
        case "support" | "ships":
            yield from _take_step(state, name)
            if left := [each for each, its in _targets(state, other(side), site, guards).items() if its == kind]:
                question = ChoosingTarget(side, "Which loses the second step?", left, name if name in left else left[0])
                yield from _take_step(state, (yield from choose(question)))


def _take_step(state: State, name: str) -> Flow[None]:
    if name in state.ships:
        yield from ships.hit(state, state.ships[name], 1)
    else:
        yield from inflict(state, state.units[name], 1)
