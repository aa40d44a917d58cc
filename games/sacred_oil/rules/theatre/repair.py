"""Repairs bases and bridges (37) and aircraft (32.1.2), and makes airfields operational (32.1.5)."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

from msgspec import Struct

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.kit.words import listed
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.strikes import Effect
from games.sacred_oil.rules.commands import LodgedOrder, Site, lodged, option_at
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
    wording = "fix|mend|rebuild"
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


Work = Literal["airfield", "operational", "port", "battery", "bridge"]
Means = Literal["points", "attempt", "stockpiled"]


class Mend(Order):
    work: Work
    sites: list[Site]
    means: Means | None = None

    syntax = "mend {work} {sites} [using {means}]"
    help = (
        "In the Repair Phase, repair one base or bridge, or make an airfield `operational`: with repair points, "
        "with a country's one attempt, or from stockpiles."
    )
    example = "mend port I4030 using stockpiled"


class Service(Order):
    squadron: UnitName

    syntax = "service {squadron}"
    help = "In the Repair Phase, have a squadron's airfield or carrier repair one of its steps."
    example = "service F-15/1"


class Repairs(Policy):
    which: Literal["all", "named"] = "all"
    squadrons: list[UnitName] = []

    syntax = "repairs {which} [first {squadrons}]"
    help = "Whether points go to other places than those in your `repair` orders, and which squadrons come first."
    example = "repairs named first F-15/1"


class Job(Struct):
    """Holds one way of doing one piece of work."""

    order: Mend
    name: str
    cost: int
    crew: str


def _jobs(state: State, side: Side, points: int, tried: list[str]) -> Iterator[Job]:
    """Yield every way in which a side could now repair something (37) or make an airfield operational (32.1.5)."""
    for name in state.damaged:
        kind, *sites = name.split()
        cost = _COSTS[kind] * (2 if any(site in state.fallout for site in sites) else 1)
        for unit in (
            _repair_units(state, side, sites) if kind == "bridge" or controller(state, sites[0]) == side else ()
        ):
            nation, supplied = state.nation(unit), status_of(state, unit) != "none"
            has_points = in_faction(state, nation) and bool(state.factions[side].repair)
            ways: dict[Means, bool] = {
                "points": supplied and has_points and cost <= points,
                "attempt": supplied and not has_points and nation not in tried,
                "stockpiled": cost <= stores.stock_in(state, side, stores.stockpiles_for(state, unit)),
            }
            for means in (each for each, holds in ways.items() if holds):
                yield Job(Mend(kind, sites, means), name, cost, unit.name)  # type: ignore[arg-type]
    for site in airfields(state, side):
        lent = commitment(state, state.geo.bases[site].nation, side) >= TERRITORY
        convertible = state.operational.get(site) != side and (lent or site in state.captured)
        for unit in _repair_units(state, side, [site]) if convertible else ():
            if in_faction(state, state.nation(unit)):
                if points >= _OPERATIONAL_POINTS and status_of(state, unit) != "none":
                    yield Job(Mend("operational", [site], "points"), site, _OPERATIONAL_POINTS, unit.name)
                if stores.stock_in(state, side, [site]) >= _OPERATIONAL_STOCK:
                    yield Job(Mend("operational", [site], "stockpiled"), site, _OPERATIONAL_STOCK, unit.name)


def _is_routine(view: State, side: Side, order: Mend) -> bool:
    """Tell whether work is done unasked. A bridge at home was likely blown on purpose, and stockpiles are dear."""
    site = order.sites[0]
    if order.means == "stockpiled" or (order.work == "bridge" and home_side(view, site) == side):
        return False
    if order.work != "operational":
        return True
    guests = (each for each in view.squadrons_of(side) if each.at == site)
    waiting = any(not is_home_base(view, site, view.nation(each)) for each in guests)
    return waiting or (site in view.captured and bool(view.factions[side].air_markers))


class Repairing(Decision[State]):
    points: int
    orders: list[Mend]
    """The work that can be done. The referee lists it, since a hidden zone of control may cut a crew's supply."""
    squadrons: list[str]
    accepts, standing = (Mend, Service, Hold), Repairs

    def prompt(self, view: State) -> str:
        able = listed([f'"{option.order}"' for option in self.choices(view)], "or", most=12, empty="nothing")
        return f"You have {self.points} repair point(s) left, and can order {able}. Or hold."

    def remarkable(self, answer: object) -> bool:
        return False

    def choices(self, view: State) -> list[Option]:
        works = [option_at(view, order, order.sites[0], order.work) for order in self.orders]
        return works + [Option(Service(name)) for name in self.squadrons]

    def verify(self, view: State, order: Mend | Service) -> Order:
        if isinstance(order, Mend):
            sites = sorted(map(view.position, order.sites))
            same = (each for each in self.orders if (each.work, each.sites) == (order.work, sites))
            order = next((each for each in same if order.means in (None, each.means)), order)
        return super().verify(view, order)

    def decide(self, view: State, policy: Repairs) -> Order:
        requests = list(lodged(view, self.side, Repair))
        wanted = [site for request in requests for site in request.sites]

        def urgency(order: Mend) -> tuple[int, bool, int, bool]:
            named = min((wanted.index(site) for site in order.sites if site in wanted), default=len(wanted))
            first = any(each.first == order.work and set(each.sites) & set(order.sites) for each in requests)
            return named, not first, _PRIORITIES.index(order.work), order.means == "stockpiled"

        for order in sorted(self.orders, key=urgency):
            if set(order.sites) & set(wanted) or (policy.which == "all" and _is_routine(view, self.side, order)):
                return order
        return next((Service(name) for name in (*policy.squadrons, *self.squadrons) if name in self.squadrons), Hold())


def repair_phase(state: State, side: Side) -> Flow[None]:
    """Let a side spend its repairs. It is asked whenever it has aircraft, since their damage is secret."""
    points, tried, serviced = state.factions[side].repair, list[str](), list[str]()
    while True:
        still = state.as_it_stands()
        jobs = {str(job.order): job for job in reversed(list(_jobs(still, side, points, tried)))}
        worn = [each for each in state.squadrons_of(side) if each.damaged and air.supply_of(still, each) != "none"]
        names = [each.name for each in worn if serviced.count(each.at) < repair_capacity(state, side, each.at)]
        question = Repairing(side, points, [job.order for job in reversed(jobs.values())], names)
        order = (yield from ask(side, question)) if state.damaged or jobs or state.has_air_force(side) else Hold()
        if isinstance(order, Hold):
            break
        if isinstance(order, Service):
            state.squadrons[order.squadron].damaged -= 1
            serviced.append(state.squadrons[order.squadron].at)
            yield from tell(side, Prepared([order.squadron], "has a step repaired"))
        else:
            points -= yield from _do(state, side, jobs[str(order)], tried)
    state.secrets[side].lodged = [each for each in state.secrets[side].lodged if each["is"] != Repair.__name__]


def _do(state: State, side: Side, job: Job, tried: list[str]) -> Flow[int]:
    """Do one piece of work, and return the repair points that it took."""
    order, crew, place = job.order, state.units[job.crew], state.geo.label(job.order.sites[0])
    if order.means == "attempt":
        tried.append(state.nation(crew))
        if (die := (yield from d20(f"repair of the {job.name}"))) > 10:
            yield from tell(ALL, Effect(f"the repair of the {order.work} fails, on a roll of {die}", place))
            return 0
    if order.means == "stockpiled":
        stores.draw(
            state, side, order.sites if order.work == "operational" else stores.stockpiles_for(state, crew), job.cost
        )
    if order.work == "operational":
        state.operational[job.name] = side
        yield from tell(ALL, Effect("the airfield is made operational", place))
    else:
        state.damaged.remove(job.name)
        yield from tell(ALL, Effect(f"the {order.work} is repaired", place))
    return job.cost * (order.means == "points")


def repair_capacity(state: State, side: Side, site: str) -> int:
    if site in state.ships:
        full = state.pack.ships[site].air_repair
        return max(min(full, 1), full // (1 + state.ships[site].damaged))
    if not has_airfield(state, site, side) or f"airfield {site}" in state.damaged or site in state.fallout:
        return 0
    full = state.geo.bases[site].repair
    return min(full, int(site in state.operational)) if site in state.captured else full
