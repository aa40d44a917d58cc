"""What every chapter needs: the die, zones of control, stacking, headquarters, and taking a unit off the map."""

from collections.abc import Callable, Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, Audience, Side, other
from games.light_division.events import Eliminated, FortificationLost
from games.light_division.rows import REGIMENT
from games.light_division.state import US, State, Unit

_WHEREABOUTS = {
    "set-up": "has not been set up",
    "due": "has not arrived yet",
    "airlift": "is in the Airlift box",
    "sealift": "is in the Sealift box",
    "overland": "is in the Overland box",
    "display": "stays off the map",
    "eliminated": "has been eliminated",
    "replaced": "has been replaced",
    "map": "is already on the map",
}


def die(why: str, audience: Audience = ALL) -> Flow[int]:
    """The die reads from 0 to 9 (2.4)."""
    return (yield from roll(10, why, audience)) % 10


def held_by(state: State, side: Side) -> set[str]:
    """The hexes with a ground or helicopter unit of the side."""
    return {unit.hex for unit in state.units.values() if unit.hex and unit.side == side}


def zone_of_control(state: State, side: Side) -> set[str]:
    """Ground units, fatigued or not, control all six hexes around them (4.5)."""
    neighbours = state.pack.grid.neighbours
    return {hex for name in state.ground(side) for hex in neighbours(state.units[name].hex)}


def barred_to(state: State, side: Side) -> set[str]:
    """Enemy-held hexes, and for the US the Staging Areas (7.12, 7.15, 7.43)."""
    enemy = held_by(state, other(side))
    return enemy | state.pack.country.staging if side == US else enemy


def contested(state: State, side: Side) -> set[str]:
    """Enemy zones of control with no friendly unit in them, which block supply, retreats and helicopter support."""
    return zone_of_control(state, other(side)) - held_by(state, side)


def next_to_enemy(state: State, name: str) -> bool:
    unit = state.units[name]
    return not held_by(state, other(unit.side)).isdisjoint(state.pack.grid.neighbours(unit.hex))


def loads(state: State, without: Sequence[str] = ()) -> dict[str, int]:
    """How many companies' worth stand in each hex."""
    found: dict[str, int] = {}
    for name, unit in state.units.items():
        if unit.hex and name not in without:
            found[unit.hex] = found.get(unit.hex, 0) + state.counter(name).companies
    return found


def room_for(state: State, names: Sequence[str]) -> Callable[[str], bool]:
    """A test of whether these units may stop in a hex: one regiment's worth, and any helicopters (7.21, 7.22)."""
    load, size = loads(state, names), state.companies(names)
    return lambda hex: not size or load.get(hex, 0) + size <= REGIMENT


def require_room(state: State, names: Sequence[str], hex: str) -> None:
    if not room_for(state, names)(hex):
        hint = "A hex holds one regiment, three battalions or nine companies."
        raise Illegal(f"{hex} would be overstacked", "7.21", hint)


def is_motorized(state: State, name: str) -> bool:
    return state.counter(name).motorized and not state.units[name].dismounted


def headquarters_of(state: State, name: str) -> str | None:
    """The headquarters of the unit's formation, if it is on the map."""
    counter = state.counter(name)
    candidates = (state.counter(each) for each in state.ground(counter.side))
    return next((hq.name for hq in candidates if hq.kind == "headquarters" and hq.parent == counter.parent), None)


def is_with_headquarters(state: State, name: str) -> bool:
    headquarters = headquarters_of(state, name)
    return headquarters is not None and state.units[headquarters].hex == state.units[name].hex


def helicopters_with(state: State, name: str) -> list[str]:
    """For a headquarters, its helicopters that share its hex or its box (7.42, 15.41, 15.51, 15.7)."""
    counter, unit = state.counter(name), state.units[name]
    if counter.kind != "headquarters":
        return []
    helicopters = state.in_box(unit.side, unit.box, "helicopter")
    return [h for h in helicopters if state.units[h].hex == unit.hex and state.counter(h).parent == counter.parent]


def require_in(state: State, name: str, box: str, rule: str) -> Unit:
    unit = state.units.get(name)
    if unit is None or unit.box != box:
        raise Illegal(f"{name} {_WHEREABOUTS[unit.box] if unit else 'is not in play'}", rule)
    return unit


def require_fresh(state: State, name: str, box: str, rule: str) -> Unit:
    unit = require_in(state, name, box, rule)
    if unit.fatigued:
        raise Illegal(f"{name} is fatigued", rule)
    return unit


def strongest_first(state: State, names: Iterable[str], first: Sequence[str] = ()) -> list[str]:
    """Those that a standing order lists, in its order, and then the rest by strength."""
    return preferring(sorted(names, key=lambda name: -state.counter(name).worth), first)


def preferring(names: Sequence[str], first: Sequence[str]) -> list[str]:
    return [*(name for name in dict.fromkeys(first) if name in names), *(name for name in names if name not in first)]


def put(state: State, names: Sequence[str], hex: str) -> bool:
    """Stand units in a hex. True if that takes the hex, there having been no friendly ground unit in it."""
    ground = state.pack.ground_units
    taken = ground.isdisjoint(state.stack(hex)) and not ground.isdisjoint(names)
    for name in names:
        state.units[name].box, state.units[name].hex = "map", hex
    return taken


def fatigue(state: State, names: Iterable[str]) -> None:
    for name in names:
        state.units[name].fatigued = True


def eliminate(state: State, names: Iterable[str], cause: str) -> Flow[None]:
    """Eliminated units never return (8.62)."""
    for name in list(names):
        unit = state.units[name]
        state.units[name] = Unit(unit.side, "eliminated")
        yield from tell(ALL, Eliminated(name, unit.side, unit.hex, cause))
    yield from abandon_forts(state)


def abandon_forts(state: State) -> Flow[None]:
    """A fortification goes as soon as no ground unit is in it (9.33)."""
    manned = {unit.hex for name, unit in state.units.items() if name in state.pack.ground_units}
    for hex in [hex for hex in state.forts if hex not in manned]:
        yield from tell(ALL, FortificationLost(hex, state.pack.fortifications[state.forts.pop(hex)].name))
