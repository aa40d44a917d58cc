"""Applies step losses (10), also to passengers (29.14, 31.3), and displaces a Front Supply Head (15.2)."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Audience, Side, other
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.theatre.bases import is_garrisoned_against
from games.sacred_oil.state import Arrival, State, Unit
from games.sacred_oil.view import is_in_sight, sighting_of

_DISPLACEMENT = 5


class StepsLost(Event):
    unit: str
    side: Side
    steps: int

    def text(self) -> str:
        return f"{self.unit} loses {'a step' if self.steps == 1 else f'{self.steps} steps'}."


class Eliminated(Event):
    unit: str
    side: Side
    hex: str = ""
    base: str = ""

    def text(self) -> str:
        return f"{self.unit} is reduced to its base, {self.base}." if self.base else f"{self.unit} is eliminated."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side else []


class Displaced(Event):
    unit: str
    side: Side
    path: list[str]

    def text(self) -> str:
        return f"{self.unit} is displaced from {self.path[0]} to {self.path[-1]}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("retreat", self.side, self.path)]


def casualty_marker(state: State, unit: Unit) -> int:
    """Return the marker, which is the enemy's modifier. Two losses show as 2 for NATO and 3 for others."""
    return 3 if unit.losses == 2 and state.counter(unit).alliance != "nato" else unit.losses


def lose_steps(state: State, unit: Unit, steps: int) -> Flow[None]:
    """Take steps from a unit. A casualty marker is its owner's secret, except in combat."""
    if steps <= 0 or unit.name not in state.units:
        return
    if unit.losses + steps < state.counter(unit).steps:
        unit.losses += steps
        yield from tell(ALL if unit.name in state.revealed else unit.side, StepsLost(unit.name, unit.side, steps))
    elif state.counter(unit).division:
        yield from _reduce(state, unit)
    else:
        yield from eliminate(state, unit)


def inflict(state: State, unit: Unit, steps: int) -> Flow[None]:
    """Take steps that the enemy has assigned to this unit, and so knows of (27.3, 29.10.4)."""
    last = sighting_of(state, unit)
    last.losses = min(last.losses + steps, state.counter(unit).steps - 1)
    yield from lose_steps(state, unit, steps)


def _reduce(state: State, division: Unit) -> Flow[None]:
    name = state.pack.base_of(division.name)
    if name is None or name in state.units or division.at in state.ships:
        yield from eliminate(state, division)
        return
    yield from eliminate(state, division, name)
    base = Unit(name, division.side, division.at, division.mode, fatigue=division.fatigue, group=division.group)
    base.veteran, base.no_zone, base.entrained = division.veteran, division.no_zone, division.entrained
    state.units[name] = base
    if name in state.secrets[base.side].lost:
        state.secrets[base.side].lost.remove(name)


def eliminate(state: State, unit: Unit, base: str = "") -> Flow[None]:
    if unit.name not in state.units:
        return
    counter = state.counter(unit)
    counts = counter.division and counter.nation == "SU"
    seen = is_in_sight(state, unit)
    place = unit.at if unit.at in state.grid and (seen or not counts) else ""
    yield from tell(ALL if counts or seen else unit.side, Eliminated(unit.name, unit.side, place, base))
    state.divisions_lost += counts
    remove(state, unit)
    if counter.kind in ("supply-head", "railroad") and unit.at in state.grid:
        state.secrets[unit.side].due[unit.name] = Arrival(state.turn + 1, _same_edge(state, unit))
    else:
        state.secrets[unit.side].lost.append(unit.name)


def remove(state: State, unit: Unit) -> None:
    del state.units[unit.name]
    state.efforts.pop(unit.name, None)
    for name in state.movers[1:] if state.movers[:1] == [unit.name] else ():
        state.efforts[name].finished = True
    state.movers = [] if state.movers[:1] == [unit.name] else [name for name in state.movers if name != unit.name]
    state.cargoes = [cargo for cargo in state.cargoes if cargo.unit != unit.name]


def railheads(state: State, unit: Unit) -> list[str]:
    """Return the side's supply sources on the map's edge, the nearest first."""
    grid = state.grid
    hexes = [site for site, line in Supply.of(state, unit).sources.items() if site in grid and line.allied]
    return sorted(hexes, key=lambda name: (grid.distance(name, unit.at) if unit.at in grid else 0, name))


def _same_edge(state: State, unit: Unit) -> list[str]:
    """Return where an eliminated head or railroad regiment may return: on its map edge, by road or rail (15.2, 16)."""
    sources, geo = railheads(state, unit), state.geo
    if not sources:
        return []
    edge = [site for site, its in geo.borders.items() if its == geo.borders.get(sources[0])]
    return [
        *sources,
        *(site for site in edge if site not in sources and (geo.has(site, "road") or geo.has(site, "rail"))),
    ]


class Displace(Order):
    to: Hex | None = None
    units: list[UnitName] = []

    syntax = "displace [to {to}] [with {units}]"
    help = "Say where a supply head is driven back to, and which support units go with it, or leave the map with it."
    example = "displace to I5325 with 11Rail"


class Displacement(Policy):
    who: Literal["railroads", "all", "alone"] = "railroads"
    toward: Hex | None = None

    syntax = "displace {who} [toward|towards {toward}]"
    help = "What goes with a displaced supply head, and which way. From a hex that is overrun, `railroads` takes all."
    example = "displace all"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == "a" and "supply-head" in view.pack.ground_kinds(view.scenario, "a")


class Displacing(Decision[State]):
    head: str
    ways: list[str]
    """Where it can go, the most direct first. With nowhere, it is eliminated."""
    units: list[str]
    """The units that may go with it."""
    overrun: bool
    accepts, standing = (Displace, Hold), Displacement

    def prompt(self, view: State) -> str:
        fate = f"is displaced to {listed(self.ways, 'or', most=12)}" if self.ways else "leaves the map until next turn"
        others = f" {listed(self.units)} may go with it." if self.units else ""
        return f"{self.head} {fate}.{others}{' What stays is overrun.' * (self.overrun and bool(self.units))}"

    def subjects(self, view: State) -> Sequence[str]:
        return [self.head]

    def _towards(self, view: State, site: str | None, names: list[str]) -> Displace:
        """Return the order that takes along as many of some units as have room."""
        going = [self.head]
        for name in names:
            going += [name] if site is None or has_room(view, site, view.present([*going, name])) else []
        return Displace(site, going[1:])

    def choices(self, view: State) -> list[Option]:
        parties = ([], self.units) if self.units else ([],)
        sites: Sequence[str | None] = self.ways or [None]
        return [Option(self._towards(view, site, names), site) for site in sites for names in parties]

    def verify(self, view: State, order: Displace) -> Displace:
        site = order.to or next(iter(self.ways), None)
        require_distinct(order.units)
        if site and site not in self.ways:
            hint = f"It can go to {listed(self.ways, 'or', most=12, empty='no hex')}."
            raise Illegal(f"{site} is not five hexes back towards its supply source", "15.2", hint)
        if strangers := [name for name in order.units if name not in self.units]:
            raise Illegal(f"{strangers[0]} cannot go with {self.head}", "15.2")
        if self._towards(view, site, order.units).units != order.units:
            raise Illegal(f"{site} would be overstacked", "7")
        return Displace(site, order.units)

    def check(self, view: State, order: Displace | Hold) -> Order:
        return self.decide(view, Displacement()) if isinstance(order, Hold) else self.verify(view, order)

    def decide(self, view: State, policy: Displacement) -> Displace:
        names = self.units
        if policy.who == "alone" or (policy.who == "railroads" and not self.ways):
            names = []
        elif policy.who == "railroads" and not self.overrun:
            names = [name for name in names if view.pack.ground[name].kind == "railroad"]
        ways = sorted(self.ways, key=lambda site: view.grid.distance(site, policy.toward or site))
        orders = [self._towards(view, site, names) for site in ways] or [Displace(None, names)]
        return max(orders, key=lambda order: len(order.units))


def displace(state: State, head: Unit, *, overrun: bool = False) -> Flow[None]:
    """Move a supply head five hexes back towards a source, or eliminate it if that is nearer (15.2)."""
    ways = _ways_back(state, head)
    support = [unit for unit in state.stack_of(head) if not state.counter(unit).combat]
    able = [unit for unit in support if state.kind(unit) not in ("sam", "supply-head")]
    able = sorted((u for u in able if ways or state.kind(u) == "railroad"), key=lambda u: state.kind(u) != "railroad")
    order = yield from ask(head.side, Displacing(head.side, head.name, list(ways), names_of(able), overrun))
    going = [head, *state.present(order.units)]
    if order.to is None:
        for unit in going:
            yield from eliminate(state, unit)
        return
    audience: Audience = ALL if is_in_sight(state, head) else head.side
    yield from tell(audience, Displaced(head.name, head.side, ways[order.to]))
    for unit in going:
        unit.at, unit.entrained = order.to, False
        state.movers = [name for name in state.movers if name != unit.name]


def _ways_back(state: State, head: Unit) -> dict[str, list[str]]:
    """Return the hexes five steps back, or else the first open one beyond, each with its path."""
    sources = railheads(state, head) if head.at in state.grid else []
    enemies, ways = state.stacks(other(head.side)), dict[str, list[str]]()

    def is_open(site: str) -> bool:
        return (
            site not in enemies and not is_garrisoned_against(state, site, head.side) and has_room(state, site, [head])
        )

    for source in sources:
        direct, paths = [head.at], {head.at: [head.at]}
        while nearer := _nearer(state, direct[-1], source):
            direct.append(nearer[0])
        if len(direct) <= _DISPLACEMENT and source == sources[0]:
            return {}
        for site in list(filter(is_open, direct[_DISPLACEMENT:]))[:1]:
            ways.setdefault(site, direct[: direct.index(site) + 1])
        for _ in range(_DISPLACEMENT):
            paths = {there: [*path, there] for here, path in paths.items() for there in _nearer(state, here, source)}
        far = (site for site in paths if state.grid.distance(site, head.at) == _DISPLACEMENT and site not in ways)
        ways |= {site: paths[site] for site in far if is_open(site)}
    return ways


def _nearer(state: State, here: str, source: str) -> list[str]:
    """Return the neighbours that are nearer to a source by road, the nearest first."""
    distances = state.geo.distances_to(source)
    ways = (there for there, edge in state.geo.edges(here).items() if not edge.alpine)
    return sorted(
        (there for there in ways if distances.get(there, BARRED) < distances.get(here, 0)), key=distances.__getitem__
    )


def reduce_load(state: State, units: list[Unit], steps: int, fits: Callable[[list[Unit]], bool]) -> Flow[list[Unit]]:
    """Take steps from passengers, and then more until they fit the transport. Return the survivors."""
    while (units := [unit for unit in units if unit.name in state.units]) and (steps > 0 or not fits(units)):
        unit = max(units, key=lambda each: state.counter(each).steps - each.losses)
        last = unit.losses + 1 == state.counter(unit).steps
        yield from eliminate(state, unit) if last else lose_steps(state, unit, 1)
        steps -= 1
    return units
