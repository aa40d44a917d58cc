"""Releases weapons of mass destruction, freely (26.1, 27.1) or at the risk of escalation (28)."""

from collections.abc import Callable, Iterable
from typing import Self, get_args

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.state import Outcome
from games.sacred_oil.rules.commands import LodgedOrder, lodged
from games.sacred_oil.rules.theatre.politics import FACTION_NAMES, factions_at_war
from games.sacred_oil.rules.theatre.tension import Declare
from games.sacred_oil.state import State, Weapon
from games.sacred_oil.tables import d20

_TENSION: dict[Weapon, int] = {"chemical": 2, "nuclear": 6}
_OPTIONS: dict[Weapon, str] = {"chemical": "chemicals", "nuclear": "nuclear"}
_US_CHEMICAL_DELAY = 3
_DECISIVE = 999


class Released(Event):
    faction: str
    weapon: str
    turn: int
    says = "The {faction} may use {weapon} weapons from turn {turn}."
    notable = True


class Deliberated(Event):
    faction: str
    matter: str
    die: int
    result: str
    says = "The leadership of the {faction} considers {matter}, rolling {die}: {result}."


class Request(LodgedOrder):
    weapon: Weapon

    syntax = "request {weapon}"
    help = "Begin chemical or nuclear warfare or, with strategic escalation, ask your leadership to release it."
    example = "request chemical"
    wording = "ask for; release|weapon ="
    phase = "release"

    def check(self, view: State, side: Side) -> Self:
        if _OPTIONS[self.weapon] not in view.options:
            raise Illegal(f"this match is played without the {_OPTIONS[self.weapon]} option")
        declaring = view.stage != "us-planning" and any(lodged(view, side, Declare))
        if not factions_at_war(view) and not declaring:
            raise Illegal("the US and Soviet factions must be at war", "28")
        asked = view.stage == "events" and view.factions[side].requested.get(self.weapon) == view.turn
        if self.weapon in view.factions[side].released or self in lodged(view, side, Request) or asked:
            raise Illegal(f"{self.weapon} weapons have been released to you, or asked for, already", "28")
        if side == "b" and self.weapon == "chemical" and "chemical" not in view.factions["a"].released:
            raise Illegal("the US faction is never the first to use chemicals", "26.1")
        return self

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return any(option in view.options for option in _OPTIONS.values())

    def execute(self, state: State, side: Side) -> Flow[None]:
        state.first_request = state.first_request or side
        state.factions[side].requested[self.weapon] = state.turn
        if "strategic-escalation" in state.options:
            yield from _deliberate(state, side, "requests", self.weapon)
        else:
            yield from _release(state, side, self.weapon, state.turn)
            delay = _US_CHEMICAL_DELAY * (self.weapon == "chemical")
            yield from _release(state, other(side), self.weapon, state.turn + delay)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [] if actor else [Option(cls(weapon)) for weapon in get_args(Weapon)]


def _release(state: State, side: Side, weapon: Weapon, turn: int) -> Flow[None]:
    if weapon in state.factions[side].released or _OPTIONS[weapon] not in state.options:
        return
    if weapon not in state.factions[other(side)].released:
        state.tension += _TENSION[weapon]
    if weapon == "nuclear":
        state.first_nuclear = state.first_nuclear or side
    if "strategic-escalation" in state.options:
        state.factions[other(side)].must_answer.append(weapon)
    state.factions[side].released[weapon] = turn
    yield from tell(ALL, Released(FACTION_NAMES[side], weapon, turn))


def _deliberate(state: State, side: Side, why: str, weapon: Weapon) -> Flow[None]:
    if state.outcome:
        return
    die = yield from d20(f"release of {weapon} weapons")
    result = state.tables.read("release", f"{'soviet' if side == 'a' else 'us'}-{why}-{weapon}", die)
    matter = f"{'a request for' if why == 'requests' else 'its answer to'} {weapon} weapons"
    yield from tell(ALL, Deliberated(FACTION_NAMES[side], matter, die, result))
    if result == "exchange":
        loser = state.first_request or side
        verdict = f"a strategic nuclear exchange, and a decisive political defeat for the {FACTION_NAMES[loser]}"
        state.outcome = Outcome(other(loser), verdict, -_DECISIVE if loser == "a" else _DECISIVE)
    for each in get_args(Weapon):
        if result in (each, "both"):
            yield from _release(state, side, each, state.turn)


def release_phase(state: State, requests: Callable[[Side], Flow[None]]) -> Flow[None]:
    """Roll for each side's answer to last turn's releases, used or not, and then for its own requests (28)."""
    answers = {side: list(state.factions[side].must_answer) for side in SIDES}
    for side in SIDES:
        state.factions[side].must_answer = []
    for side in SIDES:
        for weapon in answers[side]:
            yield from _deliberate(state, side, "answers", weapon)
        yield from requests(side)
