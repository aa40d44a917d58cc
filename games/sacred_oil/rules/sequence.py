"""Runs the sequence of play (4). The rulebook breaks off after the Soviet Action Phase; the rest is inferred."""

from collections.abc import Callable

from games.kit.errors import Unforeseeable
from games.kit.events import Event, PhaseBegan
from games.kit.flow import Flow, ask_both, ask_plan, tell
from games.kit.sides import ALL, SIDES, Side, other
from games.sacred_oil.rules import action_phase
from games.sacred_oil.rules.action_phase import due_in
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air import superiority
from games.sacred_oil.rules.arrivals import Deploying
from games.sacred_oil.rules.commands import OilCommand, execute_all
from games.sacred_oil.rules.land import restocking
from games.sacred_oil.rules.sea import convoys
from games.sacred_oil.rules.sea.interception import last_patrols
from games.sacred_oil.rules.theatre import late_orders, tension, victory
from games.sacred_oil.rules.theatre.nuclear import suffer_fallout
from games.sacred_oil.rules.theatre.planning import Planning, Targeting, has_plans
from games.sacred_oil.rules.theatre.politics import FACTION_NAMES
from games.sacred_oil.rules.theatre.release import release_phase
from games.sacred_oil.rules.theatre.repair import repair_phase
from games.sacred_oil.state import Stage, State
from games.sacred_oil.tables import d20
from games.sacred_oil.view import note_sightings

_TURNS_A_MONTH = 15
_ASKED_FIRST = ("setup", "planning", "us-planning", "allocation", "targeting", "action")


class Weather(Event):
    die: int
    weather: str
    says = "The weather roll is {die}: {weather}."


class Scored(Event):
    points: int
    needed: int
    says = "The Soviet side has {points} victory points, of {needed} needed."

    def is_routine(self) -> bool:
        return True


def play(state: State) -> Flow[None]:
    if state.viewer and state.stage not in _ASKED_FIRST:
        raise Unforeseeable
    state.stage = yield from _STAGES[state.stage](state)


def _carry_out_plans(state: State, plans: dict[Side, list[OilCommand]]) -> Flow[None]:
    for side in SIDES:
        for order in plans.get(side, ()):
            yield from order.carry_out(state, side)


def _setup(state: State) -> Flow[Stage]:
    if "free-setup" in state.options:
        yield from _carry_out_plans(state, (yield from ask_both(Deploying("a"), Deploying("b"))))
    return "weather"


def _weather(state: State) -> Flow[Stage]:
    """Open the turn, and roll for the weather under that option (25)."""
    if "weather" in state.options or has_plans(state):
        yield from tell(ALL, PhaseBegan(f"Turn {state.turn}: plans"))
    if "weather" in state.options:
        month = (state.sheet.month - 1 + (state.turn - 1) // _TURNS_A_MONTH) % 12 + 1
        die = yield from d20("weather")
        weather = state.tables.read("weather", month, die)
        state.bad_weather = weather == "bad"
        yield from tell(ALL, Weather(die, weather))
    return "planning" if has_plans(state) else "events"


def _planning(state: State) -> Flow[Stage]:
    """Ask for plans. With cards the US plans second, knowing what it has discovered; otherwise both at once."""
    if state.sheet.cards:
        yield from _carry_out_plans(state, {"a": (yield from ask_plan("a", Planning("a")))})
        return "discovery"
    yield from _carry_out_plans(state, (yield from ask_both(Planning("a"), Planning("b"))))
    return "events"


def _discovery(state: State) -> Flow[Stage]:
    yield from execute_all(state, SIDES, due_in("war"))
    yield from tension.offer_war(state)
    yield from execute_all(state, ["a"], due_in("cards"))
    yield from tension.discover(state)
    return "us-planning"


def _us_planning(state: State) -> Flow[Stage]:
    yield from _carry_out_plans(state, {"b": (yield from ask_plan("b", Planning("b")))})
    return "events"


def _events(state: State) -> Flow[Stage]:
    """Carry out everything that was lodged, in the printed order, up to the placing of markers."""
    # With cards the US has now seen some, so a war in its plans waits for the next turn's declarations (4).
    for phase in ("cards",) if state.sheet.cards else ("war", "cards"):
        yield from execute_all(state, SIDES, due_in(phase))
    for side in SIDES:
        yield from tension.implement_cards(state, side)
    victory.note_invasion(state)
    yield from execute_all(state, SIDES, due_in("convoys"))
    for side in SIDES:
        yield from late_orders.run_phase(state, late_orders.Sending(side))
    yield from tension.external_events(state)
    yield from release_phase(state, lambda side: late_orders.run_phase(state, late_orders.Requesting(side)))
    if state.outcome:
        return "end"
    yield from late_orders.run_phase(state, late_orders.Launching("a"))
    yield from execute_all(state, SIDES, due_in("markers"))
    yield from superiority.place_markers(state)
    return "allocation" if state.areas else "targeting"


def _allocation(state: State) -> Flow[Stage]:
    yield from superiority.allocate(state)
    return "superiority"


def _superiority(state: State) -> Flow[Stage]:
    yield from tell(ALL, PhaseBegan(f"Turn {state.turn}: air superiority"))
    yield from superiority.contest(state)
    convoys.lapse_surveillance(state)
    return "targeting"


def _targeting(state: State) -> Flow[Stage]:
    if state.first_nuclear is None:
        return "arrivals"
    yield from _carry_out_plans(state, (yield from ask_both(Targeting("a"), Targeting("b"))))
    return "nuclear"


def _nuclear(state: State) -> Flow[Stage]:
    yield from late_orders.nuclear_phase(state)
    return "arrivals"


def _arrivals(state: State) -> Flow[Stage]:
    yield from tell(ALL, PhaseBegan(f"Turn {state.turn}: {FACTION_NAMES[state.phasing]} action phase"))
    yield from action_phase.open_phase(state)
    return "action"


def _action(state: State) -> Flow[Stage]:
    going_on = yield from action_phase.take_order(state)
    convoys.lapse_surveillance(state)
    if going_on:
        return "action"
    yield from last_patrols(state)
    action_phase.close_phase(state)
    state.phasing = other(state.phasing)
    return "arrivals" if state.phasing == "b" else "end"


def _end(state: State) -> Flow[Stage]:
    yield from tell(ALL, PhaseBegan(f"Turn {state.turn}: end phase"))
    yield from superiority.leave_areas(state)
    for side in SIDES:
        yield from convoys.run_convoys(state, side)
    yield from suffer_fallout(state)
    for side in SIDES:
        yield from restocking.refill(state, side)
    yield from convoys.refit(state)
    for side in SIDES:
        yield from repair_phase(state, side)
    yield from _rebase_stranded(state)
    note_sightings(state)
    _lapse_markers(state)
    yield from tell(ALL, Scored(sum(victory.score(state).values()), state.sheet.needed))
    state.outcome = victory.verdict(state)
    state.turn += state.outcome is None
    return "weather"


def _rebase_stranded(state: State) -> Flow[None]:
    """Land each squadron whose base is lost at the nearest other. A helicopter is destroyed instead (30.2)."""
    for squadron in list(state.squadrons.values()):
        if not air.has_base(state, squadron):
            homes = [] if air.is_helicopter(state, squadron) else air.bases_for(state, squadron)
            if homes:
                air.rebase(state, squadron, homes[0])
            else:
                yield from air.destroy(state, squadron)


def _lapse_markers(state: State) -> None:
    state.gassed, state.missile_gassed, state.cut_heads, state.head_refills = [], [], [], 0
    state.demolitions = {}
    for side in SIDES:
        faction = state.factions[side]
        faction.weasels, faction.spotted, faction.airlift_used, state.secrets[side].loaded = [], [], 0, {}
    for unit in state.units.values():
        unit.launches = unit.pulses = 0
    for squadron in state.squadrons.values():
        squadron.used = squadron.weathered = squadron.gassed = False


_STAGES: dict[Stage, Callable[[State], Flow[Stage]]] = {
    "setup": _setup,
    "weather": _weather,
    "planning": _planning,
    "discovery": _discovery,
    "us-planning": _us_planning,
    "events": _events,
    "allocation": _allocation,
    "superiority": _superiority,
    "targeting": _targeting,
    "nuclear": _nuclear,
    "arrivals": _arrivals,
    "action": _action,
    "end": _end,
}
