"""Displaces a Front Supply Head (15.2)."""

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
from games.kit.scene import Trace
from games.kit.sides import ALL, Audience, Side, other
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.land.losses import eliminate, railheads
from games.sacred_oil.rules.land.stacking import has_room
from games.sacred_oil.rules.theatre.bases import is_garrisoned_against
from games.sacred_oil.state import State, Unit
from games.sacred_oil.view import is_in_sight

_DISPLACEMENT = 5


class Displaced(Event):
    unit: str
    side: Side
    path: list[str]

    def text(self) -> str:
        return f"{self.unit} is displaced from {self.path[0]} to {self.path[-1]}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("retreat", self.side, self.path)]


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
