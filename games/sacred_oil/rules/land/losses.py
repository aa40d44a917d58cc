"""Applies step losses (10), also to passengers (29.14, 31.3)."""

from collections.abc import Iterable

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Side
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.state import Arrival, State, Unit
from games.sacred_oil.view import is_in_sight, sighting_of


class StepsLost(Event):
    unit: str
    side: Side
    steps: int
    notable = True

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


def lose_step_in_transit(state: State, unit: Unit) -> Flow[None]:
    """Take a step from a passenger. A division that loses its last leaves no base behind."""
    last = unit.losses + 1 == state.counter(unit).steps
    yield from eliminate(state, unit) if last else lose_steps(state, unit, 1)
