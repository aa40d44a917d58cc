"""Repairs bases and bridges (37) and aircraft (32.1.2), and makes airfields operational (32.1.5)."""

from collections.abc import Iterable
from typing import Literal, Self

from games.kit.errors import Illegal
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.strikes import Effect
from games.sacred_oil.rules.commands import LodgedOrder, Site, lodged
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.land.zones import controlled_by
from games.sacred_oil.rules.theatre.bases import airfields, has_airfield, is_home_base
from games.sacred_oil.rules.theatre.politics import TERRITORY, commitment, controller, home_side, in_faction
from games.sacred_oil.state import State, Unit
from games.sacred_oil.tables import d20

_COSTS = {"airfield": 5, "port": 10, "battery": 5, "bridge": 3}
_PRIORITIES = ("airfield", "operational", "port", "battery", "bridge")
_OPERATIONAL_POINTS, _OPERATIONAL_STOCK = 5, 10


class Repair(LodgedOrder):
    sites: list[Site]
    first: Literal["airfield", "port", "battery", "bridge"] = "airfield"

    syntax = "repair {sites} [{first} first]"
    help = (
        "Put these places first in this turn's Repair Phase, for repair or to be made operational, and let them use "
        "stockpiles. Points left over go to airfields, then ports, then bridges."
    )
    example = "repair Bushehr port first"
    phase = "repair"

    def check(self, view: State, side: Side) -> Self:
        sites = [view.position(site) for site in self.sites]
        for site in sites:
            if site not in view.geo.bases and not any(site in name.split() for name in view.damaged):
                raise Illegal(f"there is no base, and no damaged bridge, at {site}", "37")
        return self.but(sites=sites)

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.damaged or view.captured)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        sites = [] if actor else [name.split()[1] for name in view.damaged if controller(view, name.split()[1]) == side]
        return [Option(cls([site])) for site in dict.fromkeys(sites)]


def _repair_units(state: State, side: Side, sites: list[str]) -> list[Unit]:
    """Return the units in a place, or whose zone of control covers it."""
    grid = state.grid
    near = {there for site in sites for there in (grid.within(site, 1) if site in grid else [site])}
    units = (unit for unit in state.units_of(side) if unit.at in near and not unit.equipment_only)
    return [unit for unit in units if set(sites) & {unit.at, *controlled_by(state, unit)}]


def repair_phase(state: State, side: Side) -> Flow[None]:
    wanted = [site for order in lodged(state, side, Repair) for site in order.sites]
    foremost = {f"{order.first} {site}" for order in lodged(state, side, Repair) for site in order.sites}
    state.secrets[side].lodged = [each for each in state.secrets[side].lodged if each["is"] != Repair.__name__]

    def urgency(job: str) -> tuple[int, bool, int]:
        kind, *sites = job.split()
        named = min((wanted.index(site) for site in sites if site in wanted), default=len(wanted))
        return named, foremost.isdisjoint(f"{kind} {site}" for site in sites), _PRIORITIES.index(kind)

    conversions = [
        f"operational {site}" for site in airfields(state, side) if _wants_converting(state, side, site, wanted)
    ]
    points, tried = state.factions[side].repair, list[str]()
    for job in sorted(state.damaged + conversions, key=urgency):
        kind, *sites = job.split()
        named = any(site in wanted for site in sites)
        if kind == "operational":
            points = yield from _convert(state, side, sites[0], points, named=named)
        elif kind == "bridge" or controller(state, sites[0]) == side:
            points = yield from _repair(state, side, job, points, tried, named=named)
    yield from _repair_aircraft(state, side)


def _repair(state: State, side: Side, job: str, points: int, tried: list[str], *, named: bool) -> Flow[int]:
    """Try one repair and return the points left. A bridge at home, likely blown on purpose, must be named."""
    kind, *sites = job.split()
    cost = _COSTS[kind] * (2 if any(site in state.fallout for site in sites) else 1)
    if kind == "bridge" and not named and home_side(state, sites[0]) == side:
        return points
    for unit in _repair_units(state, side, sites):
        nation, supplied = state.nation(unit), status_of(state, unit) != "none"
        if supplied and in_faction(state, nation) and cost <= points:
            points -= cost
        elif supplied and not (in_faction(state, nation) and state.factions[side].repair) and nation not in tried:
            tried.append(nation)
            if (yield from d20(f"repair of the {job}")) > 10:
                continue
        elif not (named and stores.draw(state, side, stores.stockpiles_for(state, unit), cost)):
            continue
        state.damaged.remove(job)
        yield from tell(ALL, Effect(f"the {kind} is repaired", state.geo.label(sites[0])))
        break
    return points


def _wants_converting(state: State, side: Side, site: str, wanted: list[str]) -> bool:
    """Tell whether to make an airfield operational: it is named, was captured, or has foreign squadrons waiting."""
    lent = commitment(state, state.geo.bases[site].nation, side) >= TERRITORY
    if state.operational.get(site) == side or not (lent or site in state.captured):
        return False
    guests = (each for each in state.squadrons_of(side) if each.at == site)
    waiting = any(not is_home_base(state, site, state.nation(each)) for each in guests)
    return site in wanted or waiting or (site in state.captured and bool(state.factions[side].air_markers))


def _convert(state: State, side: Side, site: str, points: int, *, named: bool) -> Flow[int]:
    crews = [unit for unit in _repair_units(state, side, [site]) if in_faction(state, state.nation(unit))]
    if points >= _OPERATIONAL_POINTS and any(status_of(state, unit) != "none" for unit in crews):
        points -= _OPERATIONAL_POINTS
    elif not (crews and named and stores.draw(state, side, [site], _OPERATIONAL_STOCK)):
        return points
    state.operational[site] = side
    yield from tell(ALL, Effect("the airfield is made operational", state.geo.label(site)))
    return points


def repair_capacity(state: State, side: Side, site: str) -> int:
    if site in state.ships:
        full = state.pack.ships[site].air_repair
        return max(min(full, 1), full // (1 + state.ships[site].damaged))
    if not has_airfield(state, site, side) or f"airfield {site}" in state.damaged or site in state.fallout:
        return 0
    full = state.geo.bases[site].repair
    return min(full, int(site in state.operational)) if site in state.captured else full


def _repair_aircraft(state: State, side: Side) -> Flow[None]:
    used: dict[str, int] = {}
    for squadron in state.squadrons_of(side):
        steps = min(squadron.damaged, repair_capacity(state, side, squadron.at) - used.get(squadron.at, 0))
        if steps > 0 and air.supply_of(state, squadron) != "none":
            squadron.damaged, used[squadron.at] = squadron.damaged - steps, used.get(squadron.at, 0) + steps
            yield from tell(side, Prepared([squadron.name], f"has {steps} step(s) repaired"))
