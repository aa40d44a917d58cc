"""Lets the Soviet side trace its supply heads' paths, which US aircraft may then interdict (29.17.1)."""

from collections.abc import Sequence
from functools import partial

from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Hex
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.sacred_oil.rules.commands import RoutineDecision
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.land.supply_paths import MOST_OFF_ROAD
from games.sacred_oil.state import State, Unit

_MOST_WAYPOINTS = 10


class TracePath(Order):
    via: list[Hex]

    syntax = "trace via {via}"
    help = "Show a supply head's path as running through these hexes, and on to the nearest source."
    example = "trace via I5325"


class HeadPaths(Policy):
    via: list[Hex] = []

    syntax = "trace path [via {via}]"
    help = "The hexes that a supply head's path is traced through, while it can be. With none, it goes straight back."
    example = "trace path via I5325"

    @classmethod
    def applies(cls, view: State) -> bool:
        return (
            view.viewer == "a"
            and view.has_air_force("b")
            and "supply-head" in view.pack.ground_kinds(view.scenario, "a")
        )


def path_of(state: State, head: Unit, via: list[str]) -> list[str]:
    """Return a head's supply path through some hexes, or raise `Illegal`. With none, it is empty if the head is cut."""
    supply, path = Supply.of(state, head), [head.at]
    if len(via) > _MOST_WAYPOINTS:
        raise Illegal(f"name {_MOST_WAYPOINTS} hexes at most")
    for site in via:
        if not (leg := supply.paths.path(path[-1], {site}, partial(state.grid.distance, site), roads=True)):
            raise Illegal(f"{head.name} can trace no supply path through {site}", "13.7")
        path += leg[1:]
    line, rest = supply.road_line(path[-1])
    path = path[:-1] + rest
    off_road = sum(not supply.paths.is_on_roads(site) for site in path[1:])
    if via and (not rest or off_road > MOST_OFF_ROAD or line.status != supply.of_unit(head).status):
        raise Illegal(f"a path that way would not give {head.name} the supply that it has", "13.7")
    return path


class Tracing(RoutineDecision):
    head: str
    accepts, standing = (TracePath, Hold), HeadPaths

    def prompt(self, view: State) -> str:
        return f"Trace the supply path of {self.head}, which the US may interdict, or hold for the direct one."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.head]

    def choices(self, view: State) -> list[Option]:
        """Offer the ways out of the head's hex, and the sources."""
        head = view.units[self.head]
        sites = [*view.geo.edges(head.at), *(site for site in Supply.of(view, head).sources if site in view.grid)]
        return [Option(TracePath([site]), site) for site in sites if is_allowed(path_of, view, head, [site])]

    def verify(self, view: State, order: TracePath) -> TracePath:
        path_of(view, view.units[self.head], order.via)
        return order

    def decide(self, view: State, policy: HeadPaths) -> Order:
        order = TracePath(policy.via)
        return order if policy.via and is_allowed(self.verify, view, order) else Hold()


def trace_heads(state: State) -> Flow[None]:
    """Record the heads' paths. The US may always demand to see them, so they are shown unasked."""
    for head in state.units_of("a", "supply-head"):
        if head.at in state.grid:
            order = yield from ask("a", Tracing("a", head.name))
            is_open = isinstance(order, TracePath) and is_allowed(path_of, state, head, order.via)
            state.head_paths[head.name] = path_of(state, head, order.via if is_open else [])
