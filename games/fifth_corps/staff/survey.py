"""How far everything is from everywhere, and where the Pact is heading."""

from collections import Counter
from collections.abc import Iterable, Iterator

from games.fifth_corps.reinforcements import arrivals
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.fifth_corps.terrain import Gait, Prices, Tariff
from games.fifth_corps.zones import Ground
from games.kit.paths import reach

FAR = 999
_FIELDS_KEPT = 200
Field = dict[str, int]


def field(ground: Ground, gait: Gait, goals: Iterable[str]) -> Field:
    """Roughly what it costs to reach the nearest goal from each hex, with no enemy in the way."""
    land, theatre = ground.state.land, ground.theatre
    gait, goals = gait._replace(flipped=False, has_engineer=False), tuple(goals)
    kept: dict[object, Field] = theatre.cache.setdefault("fields", {})
    key = (gait, goals, tuple(land.blown), tuple(land.craters))
    found = kept.get(key)
    if found is None:
        bare = State({}, scenario=ground.state.scenario).with_pack(ground.state.pack)
        bare.land.blown, bare.land.craters = land.blown, land.craters
        prices, closed = Tariff(Ground(bare), gait).prices, theatre.closed_to_nato if gait.side == NATO else ()

        def steps(here: str) -> Prices:
            return [] if here in closed else prices(here)

        if len(kept) >= _FIELDS_KEPT:
            kept.clear()
        found = kept[key] = reach(goals, steps).cost
    return found


def downhill(ground: Ground, distances: Field, start: str) -> Iterator[str]:
    """The hexes from a start to a field's goal, keeping to roads where they lead the right way."""
    here = start
    while distances.get(here, 0):
        roads = [hex for hex in ground.theatre.roads.get(here, ()) if distances.get(hex, FAR) < distances[here]]
        here = min(roads or ground.grid.neighbours(here), key=lambda hex: distances.get(hex, FAR))
        yield here


def pact_goals(ground: Ground, unit: Unit) -> list[str]:
    """Regiments make for the exits, where there are any. The rest share out the objectives that are still to take."""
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
    """The exits that pay most, unless time is short."""
    exits = state.theatre.exits
    rates = {hex: state.this_turn(zone.multipliers, 1) for hex, zone in exits.items()}
    return [hex for hex in exits if rates[hex] == max(rates.values()) or state.turn > 1]


def threats(ground: Ground) -> Counter[str]:
    """How much Pact strength is likely to pass through each hex."""
    state, traffic = ground.state, Counter[str]()
    troops = [unit for unit in state.forces(PACT) if unit.size == "regiment"]
    for unit in troops:
        for hex in downhill(ground, field(ground, Gait(PACT), pact_goals(ground, unit)), unit.hex):
            traffic[hex] += 1
    if not troops or any(unit.due <= state.turn + 1 for unit in state.forces(PACT, "due")):
        distances = field(ground, Gait(PACT), state.theatre.exits or state.sheet.objectives)
        for gate in state.theatre.entries[PACT]:
            traffic.update(hex for hex in downhill(ground, distances, gate) if hex not in traffic)
    return traffic


def still_to_order(state: State, units: list[Unit]) -> list[Unit]:
    """The staff takes its units in one fixed order, and does not go back to those that it has passed over."""
    names, phase = [unit.name for unit in units], state.phase
    latest = next((name for name in (*phase.active.units[:1], *phase.finished[-1:]) if name not in phase.lifts), "")
    start = names.index(latest) + 1 if latest in names else 0
    return [*units[start:], *(unit for unit in units[:start] if unit in arrivals(state))]
