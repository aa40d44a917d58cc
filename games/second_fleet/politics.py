"""The armistice, random and special events (25.0), and Soviet strategy (27.0)."""

from typing import get_args

from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.second_fleet.choices import pick_victims
from games.second_fleet.control import capture, check_control
from games.second_fleet.damage import damage, destroy, withdraw
from games.second_fleet.events import Announced
from games.second_fleet.rows import Strategy
from games.second_fleet.state import SIDE_NAMES, State
from games.second_fleet.units import afloat, die, has_facility, is_seen, side_rolled
from games.second_fleet.victory import end_game, score, score_holdings
from games.second_fleet.weather import roll_zones, titles

STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
ARMISTICE_TRACK = ("Start", "Negotiations Begin", "Negotiations Progress", "Armistice")
NEGOTIATIONS_PROGRESS, ARMISTICE = 2, 3
PROVOCATION = 15
_LEAVERS = (["UK"], ["CA", "WG"], *[["NO"]] * 4, *[["NE"]] * 4)


def _say(news: str) -> Flow[None]:
    yield from tell(ALL, Announced(news))


def _is_first(state: State, what: str) -> bool:
    first = what not in state.politics.happened
    state.politics.happened += [what] * first
    return first


def escalate(state: State) -> Flow[None]:
    """One box, up to World War 3 (27.2)."""
    if higher := STRATEGIES[STRATEGIES.index(state.politics.current) + 1 :]:
        state.politics.current = higher[0]
        yield from _say(f"Soviet strategy escalates to {higher[0]}.")


def provoke(state: State, target: str) -> Flow[None]:
    """NATO's first attack on a Soviet base, and its first on a missile submarine (27.2, 28.5)."""
    if state.campaign and _is_first(state, target):
        yield from score(state, PROVOCATION, f"NATO's first attack on a Soviet {target}")
        yield from escalate(state)


def political_events(state: State) -> Flow[None]:
    """The daily roll on the Armistice Table (25.1)."""
    politics, table = state.politics, state.pack.charts.armistice
    modifier = ("long-game" not in state.options) + ("breakthrough" in politics.happened)
    modifier -= "collapse" in politics.happened
    roll = yield from die("armistice")
    result = table[min(roll + modifier + 1, len(table) - 1)]
    yield from _say(f"Armistice Table, die {roll} {modifier:+}: {result}.")
    if result == "event":
        yield from _random_event(state)
    elif result == "advance":
        politics.armistice += 1
        yield from _say(f"The Armistice marker moves to {ARMISTICE_TRACK[politics.armistice]}.")
        yield from check_control(state)
        yield from end_game(state) if politics.armistice == ARMISTICE else score_holdings(state, politics.armistice)


def _affected() -> Flow[Side]:
    return side_rolled((yield from die("the side affected")))


def _random_event(state: State) -> Flow[None]:
    """25.2."""
    event = state.pack.charts.random_events[(yield from die("random event"))]
    if event == "special":
        yield from _special_event(state)
    elif event == "command-failure":
        side = yield from _affected()
        zones = state.commands[side].barred_zones = yield from roll_zones(state, "zones of the command failure")
        yield from _say(f"Command failure: no {SIDE_NAMES[side]} strategic missions today in {titles(state, zones)}.")
    elif event == "base-falls":
        yield from _advance_overland(state)
    elif _is_first(state, event):
        yield from _say("UN talks collapse: -1 to armistice rolls." if event == "collapse" else "UN breakthrough: +1.")
    else:
        yield from _say(f"The event is a second UN {event}, which has no effect.")


def _advance_overland(state: State) -> Flow[None]:
    hex = next((hex for hex in state.pack.charts.overland if not state.bases[hex].captured), None)
    if hex:
        state.bases[hex].overrun = True
        yield from _say(f"Soviet ground forces overrun {state.board.label(hex)}.")
        yield from capture(state, hex)
    else:
        yield from _say("The event is a Soviet advance overland, which has no base left to take.")


def _special_event(state: State) -> Flow[None]:
    """25.3."""
    event = state.pack.charts.special_events[(yield from die("special event"))]
    if event == "escalation":
        yield from _say("The event is an automatic escalation.")
        yield from escalate(state)
        return
    if event == "break-up":
        yield from _break_up(state)
        return
    side = yield from _affected()
    if event == "enhanced":
        state.commands[side].enhanced = True
        yield from _say(f"{SIDE_NAMES[side]} reinforcement rolls gain 3 from now on.")
    elif event == "delayed":
        state.commands[side].delayed = 2
        yield from _say(f"{SIDE_NAMES[side]} reinforcements are held up today and tomorrow.")
    else:
        yield from _accident(state, side) if event == "accident" else _submarine_accident(state, side)


def _break_up(state: State) -> Flow[None]:
    nations = _LEAVERS[(yield from die("which ally withdraws"))]
    mainstays = {"UK", "NO"}
    if "one-defection" in state.options and mainstays & set(nations) and mainstays & set(state.politics.withdrawn):
        yield from _say("NATO holds together: only one of Britain and Norway may leave the war.")
        return
    withdraw(state, nations)
    yield from _say(f"NATO breaks up. Out of the war: {', '.join(nations)}.")


def _accident(state: State, side: Side) -> Flow[None]:
    """Under `double-blind` the opponent picks among the ships that it can see."""
    escorts = (ship for ship in afloat(state, side) if ship.type in ("CG", "CL", "DD", "FF") and is_seen(state, ship))
    exposed = [ship for ship in escorts if not ship.damaged and not has_facility(state, ship.hex, "port")]
    yield from _say(f"An accident threatens a {SIDE_NAMES[side]} ship.")
    if exposed:
        (victim,) = yield from pick_victims(state, other(side), "An enemy ship has an accident.", exposed)
        yield from damage(state, victim)


def _submarine_accident(state: State, side: Side) -> Flow[None]:
    boats = afloat(state, side, "submarine")
    among_seamounts = [boat for boat in boats if "seamount" in state.board.features[boat.hex]]
    yield from _say(f"An accident threatens a {SIDE_NAMES[side]} submarine.")
    if boats:
        (victim,) = yield from pick_victims(state, side, "One of your submarines is lost.", among_seamounts or boats)
        yield from destroy(state, victim, "lost in an accident")
