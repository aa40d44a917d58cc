"""Random events (17.2): missile attacks, B-52s and special reinforcements."""

from collections.abc import Iterable

from games.kit.errors import Illegal
from games.kit.events import PhaseBegan
from games.kit.flow import Flow, ask, tell
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL
from games.light_division.concepts import die, eliminate, fatigue, held_by
from games.light_division.events import Bombed, EventRolled
from games.light_division.orders import Bomb, Send
from games.light_division.policies import SpecialsPolicy, TargetsPolicy
from games.light_division.reinforcements import bring
from games.light_division.state import RED, US, State
from games.light_division.targets import eliminate_one, pick, ranked_targets

_MISSILE_SINKS, _MISSILE_FATIGUES = 2, 5
_B52_DESTROYS_ALL, _B52_DESTROYS_ONE = 1, 4
_SAFE_DISTANCE = 3


def random_events_phase(state: State) -> Flow[None]:
    if "random-events" not in state.options or state.turn == 1 or state.sheet.introductory:
        return
    yield from tell(ALL, PhaseBegan("Random Events Phase"))
    face = yield from die("random event")
    event = state.pack.random_events[face]
    if event == "missile":
        yield from _missile(state, face)
    elif event == "B-52":
        yield from _b52(state, face)
    else:
        yield from _special_reinforcement(state, face, event)


def _missile(state: State, event_die: int) -> Flow[None]:
    """Ignored once the US has held both Silkworm sites against Iran (17.22)."""
    weapon = "Silkworm attack" if state.sheet.enemy == "IR" else "Backfire attack"
    ships = [] if state.silkworms_silenced else state.in_box(US, "display", "naval")
    yield from tell(ALL, EventRolled(event_die, weapon if ships else f"{weapon}, ignored"))
    for ship in (yield from pick(RED, ships, "be attacked by missiles", "17.22")):
        face = yield from die(f"{weapon} on {ship}")
        effect = "sunk" if face <= _MISSILE_SINKS else "fatigued" if face <= _MISSILE_FATIGUES else "no effect"
        yield from tell(ALL, Bombed(RED, weapon, ship, face, effect))
        if face <= _MISSILE_SINKS:
            yield from eliminate(state, [ship], "by a missile")
        elif face <= _MISSILE_FATIGUES:
            fatigue(state, [ship])


def bombing_targets(state: State) -> list[str]:
    """Enemy hexes in the open or on a road or trail, at least three hexes from any US unit (17.23)."""
    country, distance, own = state.pack.country, state.pack.grid.distance, held_by(state, US)
    return [
        hex
        for hex in sorted(held_by(state, RED))
        if country.main[hex] in ("clear", "broken") or hex in country.way_hexes
        if all(distance(hex, friend) >= _SAFE_DISTANCE for friend in own)
    ]


class BombingTarget(Interrupt[State, Bomb]):
    accepts, standing = (Bomb,), TargetsPolicy

    def prompt(self, view: State) -> str:
        return f"Choose the target of a B-52 attack: {', '.join(bombing_targets(view))}."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Bomb(hex), hex) for hex in bombing_targets(view)]

    def check(self, view: State, order: Bomb) -> Bomb:
        if order.hex not in bombing_targets(view):
            raise Illegal(f"{order.hex} cannot be bombed", "17.23", self.prompt(view))
        return order

    def forced(self, view: State) -> Bomb | None:
        hexes = bombing_targets(view)
        return Bomb(hexes[0]) if len(hexes) == 1 else None

    def decide(self, view: State, policy: TargetsPolicy) -> Bomb:
        names = [name for hex in bombing_targets(view) for name in view.stack(hex)]
        return Bomb(view.units[ranked_targets(view, names, policy)[0]].hex)


def _b52(state: State, event_die: int) -> Flow[None]:
    targets = bombing_targets(state)
    yield from tell(ALL, EventRolled(event_die, "B-52 attack" if targets else "B-52 attack, with no target"))
    if not targets:
        return
    hex = (yield from ask(US, BombingTarget())).hex
    face = yield from die(f"B-52 attack on {hex}")
    effect = "all hit" if face <= _B52_DESTROYS_ALL else "one hit" if face <= _B52_DESTROYS_ONE else "no effect"
    yield from tell(ALL, Bombed(US, "B-52 attack", hex, face, effect, hex))
    if face <= _B52_DESTROYS_ALL:
        yield from eliminate(state, state.stack(hex), "by B-52s")
    elif face <= _B52_DESTROYS_ONE:
        yield from eliminate_one(state, US, state.stack(hex), "by B-52s", "17.23")


class SpecialsBox(Interrupt[State, Send]):
    accepts, standing = (Send,), SpecialsPolicy

    def prompt(self, view: State) -> str:
        return "Your special reinforcements may come overland or by airlift."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Send("overland")), Option(Send("airlift"))]

    def check(self, view: State, order: Send) -> Send:
        return order

    def decide(self, view: State, policy: SpecialsPolicy) -> Send:
        return Send(policy.box)


def _special_reinforcement(state: State, event_die: int, nation: str) -> Flow[None]:
    """Each comes once, and not for a nation that is not in the scenario (17.24, 17.25)."""
    counters = [each for each in state.pack.counters.values() if each.is_special and each.nation == nation]
    names = [each.name for each in counters if each.name not in state.units]
    if nation in ("IR", "SO") and nation != state.sheet.enemy:
        names = []
    yield from tell(ALL, EventRolled(event_die, f"special reinforcement ({nation}){'' if names else ', no effect'}"))
    if names and nation == "SO":
        yield from bring(state, names, (yield from ask(RED, SpecialsBox())).box)
    else:
        yield from bring(state, names, "overland" if nation == "IR" else "airlift")
