"""Holds what all topics share: zones of control, stacking, headquarters, arriving in a hex and elimination."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.flow import Flow, tell
from games.kit.orders import Condition, Order, Situation
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.units import find_unit, stacks_by_hex
from games.light_division.schema import REGIMENT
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


class Eliminated(Event):
    unit: str
    side: Side
    hex: str
    cause: str

    def text(self) -> str:
        return f"{self.unit}{f' in {self.hex}' if self.hex else ''} was eliminated {self.cause}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("loss", self.side, [self.hex])] if self.hex else []

    def alarms(self, side: Side) -> Iterable[str]:
        return ["loss"] if side == self.side else []


class Fatigued(Event):
    units: list[str]
    cause: str
    says = "Fatigued by {cause}: {units}."


class FortificationLost(Event):
    hex: str
    works: str
    says = "The {works} in {hex} is gone."


def taken_alarm(hex: str, by: str) -> str:
    return f"{hex} taken by {by}"


class Entry(Event):
    """Units came to the last hex of `path`. `taken` says that their side had no ground unit there."""

    units: list[str]
    side: Side
    path: list[str]
    taken: bool

    def alarms(self, side: Side) -> Iterable[str]:
        return [taken_alarm(self.path[-1], "me" if side == self.side else "enemy")] if self.taken else []

    def traces(self) -> Iterable[Trace]:
        return [Trace("move", self.side, self.path)] if len(self.path) > 1 else []

    def route(self, verb: str) -> str:
        return f"{', '.join(self.units)} {verb} from {self.path[0]} to {self.path[-1]}"


class Arrived(Entry):
    how: str

    def text(self) -> str:
        return f"{', '.join(self.units)} {self.how} {self.path[-1]}."


class Taken(Condition):
    hex: Hex
    by: Literal["me", "enemy"] | None = None

    syntax = "{hex} [is] taken [by {by}]"
    help = "Since you sent these orders, a side has put a ground unit in that hex, where it had none."
    example = "3924 taken by enemy"

    def holds(self, situation: Situation) -> bool:
        return any(taken_alarm(self.hex, by) in situation.alarms for by in ([self.by] if self.by else ["me", "enemy"]))


def zone_of_control(state: State, side: Side) -> set[str]:
    """Return the hexes next to the side's ground units, whether those are fatigued or not (4.5)."""
    neighbours = state.pack.grid.neighbours
    return {hex for name in state.ground(side) for hex in neighbours(state.units[name].hex)}


def barred_to(state: State, side: Side) -> set[str]:
    """Return the enemy-held hexes, and for the US the Staging Areas (7.12, 7.15, 7.43)."""
    enemy = state.held_by(other(side))
    return enemy | state.pack.terrain_map.staging if side == US else enemy


def contested(state: State, side: Side) -> set[str]:
    """Return the enemy zones with no friendly unit in them. They block supply, retreats and helicopter support."""
    return zone_of_control(state, other(side)) - state.held_by(side)


def next_to_enemy(state: State, name: str) -> bool:
    unit = state.units[name]
    return not state.held_by(other(unit.side)).isdisjoint(state.pack.grid.neighbours(unit.hex))


def loads(state: State, without: Sequence[str] = ()) -> dict[str, int]:
    """Return how many companies' worth stand in each hex."""
    stacks = stacks_by_hex((name for name in state.units if name not in without), lambda name: state.units[name].hex)
    return {hex: state.companies(names) for hex, names in stacks.items()}


def overstacked(state: State, side: Side) -> list[str]:
    own = state.held_by(side)
    return [hex for hex, load in loads(state).items() if load > REGIMENT and hex in own]


def room_for(state: State, names: Sequence[str]) -> Callable[[str], bool]:
    """Return a test of whether the units may stop in a hex, which holds a regiment and any helicopters (7.21, 7.22)."""
    load, size = loads(state, names), state.companies(names)
    return lambda hex: not size or load.get(hex, 0) + size <= REGIMENT


def require_room(state: State, names: Sequence[str], hex: str) -> None:
    if not room_for(state, names)(hex):
        hint = "A hex holds one regiment, three battalions or nine companies."
        raise Illegal(f"{hex} would be overstacked", "7.21", hint)


def headquarters_of(state: State, name: str) -> str | None:
    """Return the headquarters of the unit's formation, if it is on the map."""
    counter = state.counter(name)
    candidates = (state.counter(each) for each in state.ground(counter.side))
    return next((hq.name for hq in candidates if hq.kind == "headquarters" and hq.parent == counter.parent), None)


def is_with_headquarters(state: State, name: str) -> bool:
    headquarters = headquarters_of(state, name)
    return headquarters is not None and state.units[headquarters].hex == state.units[name].hex


def helicopters_with(state: State, name: str) -> list[str]:
    """Return a headquarters' helicopters that share its hex or its box (7.42, 15.41, 15.51, 15.7)."""
    counter, unit = state.counter(name), state.units[name]
    if counter.kind != "headquarters":
        return []
    helicopters = state.in_box(unit.side, unit.box, "helicopter")
    return [h for h in helicopters if state.units[h].hex == unit.hex and state.counter(h).parent == counter.parent]


def with_helicopters(state: State, names: Sequence[str]) -> list[str]:
    """Return the units, and the helicopters that go wherever a headquarters among them moves (7.42)."""
    return [*names, *(each for name in names for each in helicopters_with(state, name))]


def require_in(state: State, name: str, box: str, rule: str) -> Unit:
    return find_unit(state.units, name, lambda unit: None if unit.box == box else _WHEREABOUTS[unit.box], rule)


def require_fresh(state: State, name: str, box: str, rule: str) -> Unit:
    unit = require_in(state, name, box, rule)
    if unit.fatigued:
        raise Illegal(f"{name} is fatigued", rule)
    return unit


def require_supplied(state: State, name: str, rule: str) -> None:
    if (supply := state.units[name].supply) != "supplied":
        raise Illegal(f"{name} is {supply}", rule)


def with_formations(view: State, names: Sequence[str]) -> list[str]:
    """Return the units and then their formations, whose standing orders apply in that order."""
    return [*names, *(view.counter(name).formation for name in names)]


def strongest_first(state: State, names: Iterable[str], first: Sequence[str] = ()) -> list[str]:
    """Sort the units: first those that a standing order lists, in its order, and then the rest by strength."""
    return listed_first(sorted(names, key=lambda name: -state.counter(name).worth), first)


def listed_first(names: Sequence[str], first: Sequence[str]) -> list[str]:
    return [*(name for name in dict.fromkeys(first) if name in names), *(name for name in names if name not in first)]


def eliminate(state: State, names: Iterable[str], cause: str) -> Flow[None]:
    """Take the units out of the game for good (8.62)."""
    for name in list(names):
        unit = state.units[name]
        state.units[name] = Unit(unit.side, "eliminated")
        yield from tell(ALL, Eliminated(name, unit.side, unit.hex, cause))
    yield from abandon_forts(state)


def abandon_forts(state: State) -> Flow[None]:
    """Remove each fortification that has no ground unit in it (9.33)."""
    manned = {unit.hex for name, unit in state.units.items() if name in state.pack.ground_units}
    for hex in [hex for hex in state.forts if hex not in manned]:
        yield from tell(ALL, FortificationLost(hex, state.pack.fortifications[state.forts.pop(hex)].name))


class OpenDecision(Decision[State]):
    """A decision whose choices both sides know. If there is only one, it is taken without asking."""

    def forced(self, view: State) -> Order | None:
        choices = list(self.choices(view))
        return choices[0].order if len(choices) == 1 else None
