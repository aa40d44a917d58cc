"""Resolves nuclear attacks on land, and fallout (27)."""

from collections.abc import Iterable
from typing import Self

from games.kit.errors import Illegal, require_insisting
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.air.package import Package, require_package
from games.sacred_oil.rules.air.sortie import fly_home, fly_out
from games.sacred_oil.rules.air.squadrons import own_squadron
from games.sacred_oil.rules.air.strikes import Effect, Struck, group_at, is_blind, require_fixed_target
from games.sacred_oil.rules.commands import LodgedOrder, Site, lodged
from games.sacred_oil.rules.land.losses import lose_steps
from games.sacred_oil.rules.land.movement_points import own_unit
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.theatre.blast import Aim, share_losses
from games.sacred_oil.rules.theatre.chemical import require_missile_range
from games.sacred_oil.rules.theatre.politics import at_war, enemy_nation, may_attack_from
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import d20

_MOST_FALLOUT, _MISSILE_PULSES = 3, 2


def can_deliver(state: State, name: str) -> bool:
    row = state.pack.squadrons[name]
    return row.nation in ("SU", "US", "UK", "FR") and row.strike >= 3


def require_air_delivery(view: State, names: list[str]) -> None:
    if not any(can_deliver(view, name) for name in names):
        raise Illegal("that needs Soviet, US, British or French aircraft with a strike of 3 or more", "27.2")


def require_pulses(view: State, side: Side, system: str, pulses: int) -> None:
    faction = view.factions[side]
    if "nuclear" not in faction.released:
        raise Illegal("nuclear weapons have not been released", "27.1")
    if not 0 < pulses <= (left := faction.pulses.get(system, 0)):
        raise Illegal(f"you have {left} pulse(s) left for delivery by {system}", "27.2")


def use_pulses(state: State, side: Side, system: str, pulses: int) -> None:
    if pulses:
        state.factions[side].pulses[system] -= pulses


class Nuke(LodgedOrder):
    target: Site
    units: list[UnitName]
    pulses: int = 1
    escorts: list[UnitName] = []
    aim: Aim = "units"
    anyway: bool = False

    syntax = "nuke {target} with {units} [pulses {pulses}] [escort {escorts}] [aim {aim}] [anyway]"
    help = "A nuclear attack by aircraft, or by one artillery or missile unit. The sides' attacks alternate."
    example = "nuke I4030 with 111Scud pulses 2"
    phase = "nuclear"

    def system(self, view: State) -> str:
        counter = view.pack.ground.get(self.units[0])
        return counter.kind if counter else "air"

    def check(self, view: State, side: Side) -> Self:
        site, system = view.position(self.target), self.system(view)
        nation = self._nation(view, side)
        enemy = enemy_nation(view, nation, site)
        earlier = [] if view.stage == "nuclear" else list(lodged(view, side, Nuke))
        require_pulses(view, side, system, self.pulses + sum(e.pulses for e in earlier if e.system(view) == system))
        require_pulses(view, side, system, self.pulses)
        if system == "air":
            require_package(view, side, "strike", site, self.units, self.escorts, enemy)
            require_air_delivery(view, self.units)
            if is_blind(view, side, site):
                require_fixed_target(view, side, site)
        else:
            fired = sum(each.pulses for each in earlier if each.units == self.units)
            self._require_launcher(view, own_unit(view, side, self.units[0]), site, fired)
        if not at_war(view, nation, enemy):
            raise Illegal(f"you are not at war with whoever holds {site}", "40.3")
        if site not in view.geo.boxes and (friends := view.units_in(site, side)):
            require_insisting(self.anyway, f"its fallout would attack your own {friends[0].name}", "27.5")
        return self if site in view.geo.boxes else self.but(target=site)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.first_nuclear is not None

    def _nation(self, view: State, side: Side) -> str:
        own = own_squadron if self.system(view) == "air" else own_unit
        return view.pack.nation_of(own(view, side, self.units[0]).name)

    def _require_launcher(self, view: State, unit: Unit, site: str, fired: int) -> None:
        counter, grid = view.counter(unit), view.grid
        if len(self.units) > 1 or status_of(view, unit) != "general" or unit.at in view.ships:
            raise Illegal("on land, one unit in General Supply delivers each attack", "27.2")
        if not may_attack_from(view, unit.at, enemy_nation(view, counter.nation, site)):
            raise Illegal(f"{unit.name}'s host does not let it attack that country", "40.4.3")
        if counter.kind == "missile":
            require_missile_range(view, unit.name, site)
            if unit.pulses + fired + self.pulses > _MISSILE_PULSES:
                raise Illegal("a missile unit delivers two pulses a turn", "27.2")
        elif counter.nation not in ("SU", "US", "UK", "NL") or not (
            unit.at in grid and site in grid.within(unit.at, 2)
        ):
            raise Illegal("Soviet, US or British artillery delivers nuclear shells within two hexes", "27.2")

    def execute(self, state: State, side: Side) -> Flow[None]:
        system, site, nation = self.system(state), state.position(self.target), self._nation(state, side)
        group = group_at(state, side, self.target)
        if system == "air":
            package = Package(side, "strike", site, list(self.units), list(self.escorts), group=group)
            groups = yield from fly_out(state, package)
            yield from fly_home(state, package)
            if not any(can_deliver(state, each.name) for those in groups for each in those):
                return
        else:
            state.units[self.units[0]].pulses += self.pulses
        use_pulses(state, side, system, self.pulses)
        steps = yield from _blast(state, f"A nuclear attack on {state.geo.label(site)}", self.pulses)
        units = state.present(group) if site in state.geo.boxes else state.units_in(site, other(side))
        units = [unit for unit in units if at_war(state, nation, state.nation(unit))]
        if system == "air" and is_blind(state, side, site):
            units = [unit for unit in units if state.kind(unit) == "sam"]
        yield from share_losses(state, side, site, units, steps, self.aim)
        if steps and site not in state.geo.boxes:
            yield from _contaminate(state, site)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor is None or "nuclear" not in view.factions[side].released or actor in view.fleets:
            return []
        sites = list(dict.fromkeys(unit.at for unit in view.units_of(other(side)) if unit.at in view.grid))
        able = actor in view.squadrons or view.pack.ground[actor].kind in ("missile", "artillery")
        return [Option(cls(site, [actor]), site, "nuke") for site in sites if able]


def _blast(state: State, what: str, pulses: int) -> Flow[int]:
    die = yield from d20("nuclear attack")
    steps = state.tables.number("nuclear", pulses, die)
    yield from tell(ALL, Struck(what, pulses, die, 0, f"{steps} step(s)"))
    return steps


def _contaminate(state: State, site: str) -> Flow[None]:
    rise = state.tables.number("contamination", 0, (yield from d20(f"contamination of {site}")))
    if rise:
        state.fallout[site] = min(_MOST_FALLOUT, state.fallout.get(site, 0) + rise)
        yield from tell(ALL, Effect(f"nuclear contamination is at level {state.fallout[site]}", site))


def suffer_fallout(state: State) -> Flow[None]:
    """Attack each unit in a contaminated place, in private, and then roll for the contamination to decay (27.5)."""
    for site, level in list(state.fallout.items()):
        for unit in sorted((each for each in state.units.values() if each.at == site), key=lambda each: each.name):
            die = yield from d20(f"fallout on {unit.name}", unit.side)
            yield from lose_steps(state, unit, state.tables.number("nuclear", level, die))
        if state.tables.read("decay", level, (yield from d20(f"decay at {site}"))) == "falls":
            state.fallout[site] -= 1
            yield from tell(ALL, Effect(f"nuclear contamination falls to level {level - 1}", site))
    state.fallout = {site: level for site, level in state.fallout.items() if level}
