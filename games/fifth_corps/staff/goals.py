"""Chooses the Pact's goals, measures the distances to them, and predicts its routes."""

from collections import Counter
from collections.abc import Iterable, Iterator

from games.fifth_corps.rules.terrain import Ground, Mobility, MoveCosts
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.kit.paths import reach

FAR = 999
Distances = dict[str, int]


def distances_to(ground: Ground, mobility: Mobility, goals: Iterable[str]) -> Distances:
    """Return roughly what it costs to reach the nearest goal from each hex, with no enemy in the way."""
    land, theatre = ground.state.land, ground.theatre
    mobility, goals = mobility._replace(flipped=False, has_engineer=False), tuple(goals)

    def search() -> Distances:
        bare = State({}, scenario=ground.state.scenario).with_pack(ground.state.pack)
        bare.land.blown, bare.land.craters = land.blown, land.craters
        steps_from = MoveCosts(Ground(bare), mobility).steps_from
        closed = theatre.closed_to_nato if mobility.side == NATO else ()
        return reach(goals, lambda here: [] if here in closed else steps_from(here)).cost

    return theatre.distances.get((mobility, goals, tuple(land.blown), tuple(land.craters)), search)


def path_to_goal(ground: Ground, distances: Distances, start: str) -> Iterator[str]:
    """Yield the hexes from a start to the nearest goal, keeping to roads where they lead the right way."""
    here = start
    while distances.get(here, 0):
        roads = [hex for hex in ground.theatre.roads.get(here, ()) if distances.get(hex, FAR) < distances[here]]
        here = min(roads or ground.grid.neighbours(here), key=lambda hex: distances.get(hex, FAR))
        yield here


def pact_goals(ground: Ground, unit: Unit) -> list[str]:
    """Return a unit's goals. Regiments make for any exits, and the rest share the objectives still to be taken."""
    state, objectives = ground.state, ground.state.sheet.objectives
    exits = best_exits(state)
    if exits and not unit.is_air_landed and (unit.size == "regiment" or not objectives or unit.is_support):
        return exits
    if unit.hex in objectives and not any(not each.is_support and each is not unit for each in ground.at(unit.hex)):
        return [unit.hex]
    wanted = [hex for hex in objectives if not ground.holds(PACT, hex)] or list(objectives)
    if exits or not objectives:
        return wanted or exits
    regiments = [each.name for each in state.units.values() if each.side == PACT and each.size == "regiment"]
    share = list(objectives)[regiments.index(unit.name) // 2 % len(objectives)] if unit.name in regiments else None
    return [share] if share and share in wanted else wanted


def best_exits(state: State) -> list[str]:
    """Return the exits that pay most, unless time is short."""
    exits = state.theatre.exits
    rates = {hex: state.this_turn(zone.multipliers, 1) for hex, zone in exits.items()}
    return [hex for hex in exits if rates[hex] == max(rates.values()) or state.turn > 1]


def threats(ground: Ground) -> Counter[str]:
    """Return how much Pact strength is likely to pass through each hex."""
    state, traffic = ground.state, Counter[str]()
    troops = [unit for unit in state.forces(PACT) if unit.size == "regiment"]
    for unit in troops:
        for hex in path_to_goal(ground, distances_to(ground, Mobility(PACT), pact_goals(ground, unit)), unit.hex):
            traffic[hex] += 1
    if not troops or any(unit.due <= state.turn + 1 for unit in state.forces(PACT, "due")):
        distances = distances_to(ground, Mobility(PACT), state.theatre.exits or state.sheet.objectives)
        for gate in state.theatre.entries[PACT]:
            traffic.update(hex for hex in path_to_goal(ground, distances, gate) if hex not in traffic)
    return traffic


def still_to_order(state: State, units: list[Unit]) -> list[Unit]:
    """Return the units yet to be considered. The staff takes them in a fixed order, and never goes back."""
    names, phase = [unit.name for unit in units], state.phase
    latest = next((name for name in (*phase.active.units[:1], *phase.finished[-1:]) if name not in phase.lifts), "")
    start = names.index(latest) + 1 if latest in names else 0
    return [*units[start:], *(unit for unit in units[:start] if unit in state.arrivals())]
