"""Rolls for the armistice and for random and special events (25.0), and escalates Soviet strategy (27.0)."""

from games.kit.dice import d10
from games.kit.flow import Flow
from games.kit.sides import Side, other
from games.second_fleet.rules.damage import damage, destroy, withdraw
from games.second_fleet.rules.decisions import pick_victims
from games.second_fleet.rules.events import announce
from games.second_fleet.rules.invasion import capture, check_control
from games.second_fleet.rules.victory import end_game, score, score_holdings
from games.second_fleet.rules.weather import roll_zones, zone_titles
from games.second_fleet.schema import STRATEGIES
from games.second_fleet.state import SIDE_NAMES, State, side_rolled

ARMISTICE_TRACK = ("Start", "Negotiations Begin", "Negotiations Progress", "Armistice")
NEGOTIATIONS_PROGRESS, ARMISTICE = 2, 3
PROVOCATION = 15
_LEAVERS = (["UK"], ["CA", "WG"], *[["NO"]] * 4, *[["NE"]] * 4)


def _is_first(state: State, what: str) -> bool:
    first = what not in state.politics.happened
    state.politics.happened += [what] * first
    return first


def escalate(state: State) -> Flow[None]:
    """Raise Soviet strategy by one box, up to World War 3 (27.2)."""
    if higher := STRATEGIES[STRATEGIES.index(state.politics.current) + 1 :]:
        state.politics.current = higher[0]
        yield from announce(f"Soviet strategy escalates to {higher[0]}.")


def provoke(state: State, target: str) -> Flow[None]:
    """Score and escalate for NATO's first attack on a Soviet base, or on a missile submarine (27.2, 28.5)."""
    if state.campaign and _is_first(state, target):
        yield from score(state, PROVOCATION, f"NATO's first attack on a Soviet {target}")
        yield from escalate(state)


def political_events(state: State) -> Flow[None]:
    """Make the daily roll on the Armistice Table (25.1)."""
    politics, table = state.politics, state.pack.charts.armistice
    modifier = ("long-game" not in state.options) + ("breakthrough" in politics.happened)
    modifier -= "collapse" in politics.happened
    roll = yield from d10("armistice")
    result = table[min(roll + modifier + 1, len(table) - 1)]
    yield from announce(f"Armistice Table, die {roll} {modifier:+}: {result}.")
    if result == "event":
        yield from _random_event(state)
    elif result == "advance":
        politics.armistice += 1
        yield from announce(f"The Armistice marker moves to {ARMISTICE_TRACK[politics.armistice]}.")
        yield from check_control(state)
        yield from end_game(state) if politics.armistice == ARMISTICE else score_holdings(state, politics.armistice)


def _random_event(state: State) -> Flow[None]:
    """Roll and apply a random event (25.2)."""
    event = state.pack.charts.random_events[(yield from d10("random event"))]
    if event == "special":
        yield from _special_event(state)
    elif event == "command-failure":
        side = side_rolled((yield from d10("the side affected")))
        zones = state.commands[side].barred_zones = yield from roll_zones(state, "zones of the command failure")
        where = zone_titles(state, zones)
        yield from announce(f"Command failure: no {SIDE_NAMES[side]} strategic missions today in {where}.")
    elif event == "base-falls":
        yield from _advance_overland(state)
    elif _is_first(state, event):
        yield from announce(
            "UN talks collapse: -1 to armistice rolls." if event == "collapse" else "UN breakthrough: +1."
        )
    else:
        yield from announce(f"The event is a second UN {event}, which has no effect.")


def _advance_overland(state: State) -> Flow[None]:
    hex = next((hex for hex in state.pack.charts.overland if not state.bases[hex].captured), None)
    if hex:
        state.bases[hex].overrun = True
        yield from announce(f"Soviet ground forces overrun {state.board.label(hex)}.")
        yield from capture(state, hex)
    else:
        yield from announce("The event is a Soviet advance overland, which has no base left to take.")


def _special_event(state: State) -> Flow[None]:
    """Roll and apply a special event (25.3)."""
    event = state.pack.charts.special_events[(yield from d10("special event"))]
    if event == "escalation":
        yield from announce("The event is an automatic escalation.")
        yield from escalate(state)
        return
    if event == "break-up":
        yield from _break_up(state)
        return
    side = side_rolled((yield from d10("the side affected")))
    if event == "enhanced":
        state.commands[side].enhanced = True
        yield from announce(f"{SIDE_NAMES[side]} reinforcement rolls gain 3 from now on.")
    elif event == "delayed":
        state.commands[side].delayed = 2
        yield from announce(f"{SIDE_NAMES[side]} reinforcements are held up today and tomorrow.")
    else:
        yield from _accident(state, side) if event == "accident" else _submarine_accident(state, side)


def _break_up(state: State) -> Flow[None]:
    nations = _LEAVERS[(yield from d10("which ally withdraws"))]
    mainstays = {"UK", "NO"}
    if "one-defection" in state.options and mainstays & set(nations) and mainstays & set(state.politics.withdrawn):
        yield from announce("NATO holds together: only one of Britain and Norway may leave the war.")
        return
    withdraw(state, nations)
    yield from announce(f"NATO breaks up. Out of the war: {', '.join(nations)}.")


def _accident(state: State, side: Side) -> Flow[None]:
    """Damage a ship that the opponent picks from those that it can see (25.3)."""
    escorts = (ship for ship in state.afloat(side) if ship.type in ("CG", "CL", "DD", "FF") and state.is_seen(ship))
    exposed = [ship for ship in escorts if not ship.damaged and not state.has_facility(ship.hex, "port")]
    yield from announce(f"An accident threatens a {SIDE_NAMES[side]} ship.")
    if exposed:
        (victim,) = yield from pick_victims(state, other(side), "An enemy ship has an accident.", exposed)
        yield from damage(state, victim)


def _submarine_accident(state: State, side: Side) -> Flow[None]:
    boats = state.afloat(side, "submarine")
    among_seamounts = [boat for boat in boats if "seamount" in state.board.features[boat.hex]]
    yield from announce(f"An accident threatens a {SIDE_NAMES[side]} submarine.")
    if boats:
        (victim,) = yield from pick_victims(state, side, "One of your submarines is lost.", among_seamounts or boats)
        yield from destroy(state, victim, "lost in an accident")
