"""Rolls the random events (17.2): missile attacks, B-52s and special reinforcements."""

from collections.abc import Iterable
from typing import Literal

from games.kit.commands import Decision
from games.kit.dice import d10
from games.kit.errors import Illegal
from games.kit.events import Event, PhaseBegan
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL
from games.light_division.rules import units
from games.light_division.rules.reinforcements import reinforce
from games.light_division.rules.units import Bombed, OpenDecision, TargetsPolicy, eliminate, eliminate_one
from games.light_division.state import RED, US, State

_MISSILE_SINKS, _MISSILE_FATIGUES = 2, 5
_B52_DESTROYS_ALL, _B52_DESTROYS_ONE = 1, 4
_SAFE_DISTANCE = 3


class EventRolled(Event):
    die: int
    event: str
    says = "Random event, die {die}: {event}."


def random_events_phase(state: State) -> Flow[None]:
    if "random-events" not in state.options or state.turn == 1 or state.sheet.introductory:
        return
    yield from tell(ALL, PhaseBegan("Random Events Phase"))
    face = yield from d10("random event")
    event = state.pack.random_events[face]
    if event == "missile":
        yield from _missile(state, face)
    elif event == "B-52":
        yield from _b52(state, face)
    else:
        yield from _special_reinforcement(state, face, event)


def _missile(state: State, event_die: int) -> Flow[None]:
    """Resolve a missile attack on a ship, unless the US has held both Silkworm sites against Iran (17.22)."""
    weapon = "Silkworm attack" if state.sheet.enemy == "IR" else "Backfire attack"
    ships = [] if state.silkworms_silenced else state.in_box(US, "display", "naval")
    yield from tell(ALL, EventRolled(event_die, weapon if ships else f"{weapon}, ignored"))
    for ship in (yield from units.pick(RED, ships, "be attacked by missiles", "17.22")):
        face = yield from d10(f"{weapon} on {ship}")
        effect = "sunk" if face <= _MISSILE_SINKS else "fatigued" if face <= _MISSILE_FATIGUES else "no effect"
        yield from tell(ALL, Bombed(RED, weapon, ship, face, effect))
        if face <= _MISSILE_SINKS:
            yield from eliminate(state, [ship], "by a missile")
        elif face <= _MISSILE_FATIGUES:
            state.fatigue([ship])


def bombing_targets(state: State) -> list[str]:
    """Return the enemy hexes in the open or on a road or trail, at least three hexes from any US unit (17.23)."""
    terrain_map, distance, own = state.pack.map, state.pack.grid.distance, state.held_by(US)
    return [
        hex
        for hex in sorted(state.held_by(RED))
        if terrain_map.main[hex] in ("clear", "broken") or hex in terrain_map.way_hexes
        if all(distance(hex, friend) >= _SAFE_DISTANCE for friend in own)
    ]


class Bomb(Order):
    hex: Hex

    syntax = "bomb {hex}"
    help = "Choose the target of a B-52 attack."
    example = "bomb 4015"
    wording = "target|b-52 strike; b-52|b52 ="


class BombingTarget(OpenDecision):
    accepts, standing, rule = (Bomb,), TargetsPolicy, "17.23"

    def prompt(self, view: State) -> str:
        return f"Choose the target of a B-52 attack: {', '.join(bombing_targets(view))}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Bomb(hex), hex) for hex in bombing_targets(view)]

    def decide(self, view: State, policy: TargetsPolicy) -> Bomb:
        names = [name for hex in bombing_targets(view) for name in view.stack(hex)]
        return Bomb(view.units[units.by_strength(view, names, policy.by, policy.first)[0]].hex)


def _b52(state: State, event_die: int) -> Flow[None]:
    targets = bombing_targets(state)
    yield from tell(ALL, EventRolled(event_die, "B-52 attack" if targets else "B-52 attack, with no target"))
    if not targets:
        return
    hex = (yield from ask(US, BombingTarget(US))).hex
    face = yield from d10(f"B-52 attack on {hex}")
    effect = "all hit" if face <= _B52_DESTROYS_ALL else "one hit" if face <= _B52_DESTROYS_ONE else "no effect"
    yield from tell(ALL, Bombed(US, "B-52 attack", hex, face, effect, hex))
    if face <= _B52_DESTROYS_ALL:
        yield from eliminate(state, state.stack(hex), "by B-52s")
    elif face <= _B52_DESTROYS_ONE:
        yield from eliminate_one(state, US, state.stack(hex), "by B-52s", "17.23")


class Send(Order):
    box: Literal["overland", "airlift"]
    units: list[Unit] = []

    syntax = "send [{units}] by {box}"
    help = "Choose the box for Soviet special reinforcements. If you name some, the rest go in the other box."
    example = "send by airlift"


class SpecialsPolicy(Policy):
    box: Literal["overland", "airlift"] = "overland"

    syntax, example = "specials by {box}", "specials by airlift"
    help = "The box for Soviet special reinforcements."

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == RED and view.sheet.enemy == "SO" and "random-events" in view.options


class SpecialsBox(Decision[State]):
    units: list[str]
    accepts, standing = (Send,), SpecialsPolicy

    def prompt(self, view: State) -> str:
        return f"Your special reinforcements, {' and '.join(self.units)}, may each come overland or by airlift."

    def choices(self, view: State) -> Iterable[Option]:
        split = (Send("airlift", [name]) for name in self.units)
        return map(Option, [Send("overland"), Send("airlift"), *split])

    def verify(self, view: State, order: Send) -> Send:
        if strangers := [name for name in order.units if name not in self.units]:
            raise Illegal(f"{strangers[0]} is not one of these special reinforcements", "17.25")
        return order

    def decide(self, view: State, policy: SpecialsPolicy) -> Send:
        return Send(policy.box)


def _special_reinforcement(state: State, event_die: int, nation: str) -> Flow[None]:
    """Bring in a nation's special reinforcement: only once, and only if it is in the scenario (17.24, 17.25)."""
    counters = [each for each in state.pack.counters.values() if each.is_special and each.nation == nation]
    names = [each.name for each in counters if each.name not in state.units]
    if nation in ("IR", "SO") and nation != state.sheet.enemy:
        names = []
    yield from tell(ALL, EventRolled(event_die, f"special reinforcement ({nation}){'' if names else ', no effect'}"))
    if names and nation == "SO":
        order = yield from ask(RED, SpecialsBox(RED, names))
        rest = [name for name in names if name not in (order.units or names)]
        yield from reinforce(state, [name for name in names if name not in rest], order.box)
        yield from reinforce(state, rest, "airlift" if order.box == "overland" else "overland")
    else:
        yield from reinforce(state, names, "overland" if nation == "IR" else "airlift")
