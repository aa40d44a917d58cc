"""Tracks victory hexes and Airheads, and works out the final score (13.0)."""

from collections.abc import Iterable
from typing import Literal

from games.kit.events import Event, PhaseBegan
from games.kit.fields import Formation, Hex
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Condition, Order, Policy, Situation
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.kit.state import Outcome
from games.light_division.rules.supply import airfields_and_ports
from games.light_division.rules.units import OpenDecision, listed_first
from games.light_division.state import RED, US, State

AIRBORNE, MARINES = "82", "1M"
DEGREES = ("decisive", "substantive", "marginal", "marginal", "substantive", "decisive")
"""The steps of a scenario's scale, from the best for the US. It wins on the first three."""


class ControlChanged(Event):
    place: str
    points: int
    gained: bool

    def text(self) -> str:
        return f"The US {'gained' if self.gained else 'lost'} control of {self.place}, worth {self.points} VP."


class ControlLost(ControlChanged):
    notable = True

    def text(self) -> str:
        return f"{super().text()} An enemy unit was in its zone as the cycle ended (rule 13.22)."


class AirheadPlaced(Event):
    division: str
    place: str
    says = "{place} is the Airhead of formation {division}."


class SilkwormsSilenced(Event):
    says = "The US holds both Silkworm sites: there will be no more missile attacks."


class Scored(Event):
    hexes: int
    guns: list[str]
    handicap: int
    total: int

    def text(self) -> str:
        guns = f", less {len(self.guns)} for artillery in range ({', '.join(self.guns)})" if self.guns else ""
        handicap = f", less {self.handicap} for balance" if self.handicap else ""
        return f"The US controls {self.hexes} VP{guns}{handicap}. Its final score is {self.total}."


class Controlled(Condition):
    hex: Hex

    syntax = "{hex} [is] controlled"
    help = "That victory hex has a US Control marker."
    example = "3924 controlled"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        return self.hex in view.control


class EnemyInZone(Condition):
    hex: Hex

    syntax = "enemy in zone [of] {hex}"
    help = "An enemy ground unit is in the control zone of that victory hex."
    example = "enemy in zone of 3924"

    def holds(self, situation: Situation) -> bool:
        view: State = situation.view
        zone = view.pack.zones.get(self.hex, frozenset())
        enemies = (name for name, unit in view.units.items() if unit.side != situation.side and unit.hex in zone)
        return not view.pack.ground_units.isdisjoint(enemies)


def zones_entered(state: State, side: Side) -> list[str]:
    """Return the victory hexes with a ground unit of the side in their control zone."""
    hexes = {state.units[name].hex for name in state.ground(side)}
    return [hex for hex, zone in state.pack.zones.items() if not zone.isdisjoint(hexes)]


def _changed(state: State, hex: str, *, gained: bool) -> ControlChanged:
    row = state.pack.victory_hexes[hex]
    return (ControlChanged if gained else ControlLost)(f"{row.name} ({hex})", row.points, gained)


def lose_control(state: State) -> Flow[None]:
    """Take away each Control marker that has an enemy ground unit in its zone when a cycle ends (13.22)."""
    for hex in [hex for hex in zones_entered(state, RED) if hex in state.control]:
        state.control.remove(hex)
        yield from tell(ALL, _changed(state, hex, gained=False))


def control_phase(state: State) -> Flow[None]:
    """Give the US each hex whose zone it alone has ground units in, and place its Airheads (13.12)."""
    hexes, denied = state.pack.victory_hexes, zones_entered(state, RED)
    gained = [hex for hex in zones_entered(state, US) if hex not in denied and hex not in state.control]
    if gained:
        yield from tell(ALL, PhaseBegan("Control Phase"))
    for hex in gained:
        state.control.append(hex)
        yield from tell(ALL, _changed(state, hex, gained=True))
    bare = [hex for hex in gained if hexes[hex].kind == "airfield" and hex not in state.airheads]
    while bare and divisions_for_airhead(state) and not state.sheet.introductory:
        order = yield from ask(US, PlaceAirhead(US, list(bare)))
        state.airheads[order.hex] = order.division
        bare.remove(order.hex)
        yield from tell(ALL, AirheadPlaced(order.division, hexes[order.hex].name))
    sites = [hex for hex in state.control if hexes[hex].kind == "silkworm"]
    if len(sites) >= 2 and state.sheet.enemy == "IR" and not state.silkworms_silenced:
        state.silkworms_silenced = True
        if "random-events" in state.options and not state.sheet.introductory:
            yield from tell(ALL, SilkwormsSilenced())


def divisions_for_airhead(state: State) -> list[str]:
    """Return the committed divisions that have no Airhead. One of the first two must be the Marines' (13.12)."""
    placed = list(state.airheads.values())
    if len(placed) == 1 and MARINES not in placed:
        return [MARINES]
    return [division for division in (AIRBORNE, MARINES, state.division) if division and division not in placed]


class Airhead(Order):
    division: Formation
    hex: Hex

    syntax = "airhead {division} at|in {hex}"
    help = "Give an airfield to the division that alone may be airlifted into it."
    example = "airhead 82 at 3924"
    wording = "establish|designate; division|airfield ="


class AirheadsPolicy(Policy):
    how: Literal["in-order"] = "in-order"
    first: list[Formation] = []

    syntax, example = "airheads {how} [first {first}]", "airheads in-order first 1M"
    help = "Which division gets the best new airfield: those you list, then the 82nd, the Marines and the other."

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == US and not view.sheet.introductory


class PlaceAirhead(OpenDecision):
    hexes: list[str]
    accepts, standing, rule = (Airhead,), AirheadsPolicy, "13.12"

    def prompt(self, view: State) -> str:
        return f"Place the Airhead of {' or '.join(divisions_for_airhead(view))} at {' or '.join(self.hexes)}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Airhead(each, hex), hex, each) for hex in self.hexes for each in divisions_for_airhead(view)]

    def decide(self, view: State, policy: AirheadsPolicy) -> Airhead:
        largest = max(self.hexes, key=lambda hex: view.pack.victory_hexes[hex].capacity)
        return Airhead(listed_first(divisions_for_airhead(view), policy.first)[0], largest)


def guns_in_range(state: State) -> list[str]:
    """Return the enemy artillery that costs the US a point each (13.31)."""
    pack, targets = state.pack, airfields_and_ports(state)
    guns = [(name, state.units[name].hex) for name in state.ground(RED) if state.counter(name).is_artillery]
    return [
        name
        for name, hex in guns
        if hex not in pack.map.staging and not state.next_to_enemy(name)
        if any(pack.grid.distance(hex, target) <= state.counter(name).range for target in targets)
    ]


def score(state: State) -> Scored:
    held, guns = sum(state.pack.victory_hexes[hex].points for hex in state.control), guns_in_range(state)
    handicap = int("iranian-balance" in state.options and state.sheet.introductory)
    return Scored(held, guns, handicap, held - len(guns) - handicap)


def declare_winner(state: State) -> Flow[None]:
    """End the match, with the winner and the degree that the scenario's scale gives (13.32)."""
    scored, levels = score(state), state.sheet.levels
    yield from tell(ALL, scored)
    step = sum(scored.total < least for least in levels)
    winner: Side = US if step < len(DEGREES) / 2 else RED
    nation = "US" if winner == US else "Iranian" if state.sheet.enemy == "IR" else "Soviet"
    margin = levels[2] - scored.total - (winner == US)
    state.outcome = Outcome(winner, f"{nation} {DEGREES[step]} victory, with {scored.total} VP", margin)
