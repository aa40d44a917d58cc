"""Strikes vehicles with an A-10 and attack helicopters (17.5)."""

from collections.abc import Iterable

from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.light_division.rules.cycle import Operation
from games.light_division.rules.support import anti_aircraft_fire
from games.light_division.rules.targets import Bombed, eliminate_one
from games.light_division.rules.units import eliminate, require_fresh, require_supplied
from games.light_division.state import RED, US, State

HELICOPTER_RANGE = 18
_ALL_DESTROYED, _ONE_DESTROYED = 0, 2


class Strike(Operation):
    hex: Hex
    units: list[Unit]

    syntax = "strike {hex} with {units}"
    help = "Air strike (US, optional) by an A-10 and any attack helicopters. One action for each."
    example = "strike 4015 with 353TFS"
    us_only = "17.5"

    def cost(self, view: State) -> int:
        return len(self.units)

    def verify(self, view: State) -> "Strike":
        require_distinct(self.units)
        leader, *helicopters = sorted(self.units, key=lambda name: view.counter(name).arm != "air")
        _require_striker(view, leader)
        if self.hex not in strike_targets(view):
            raise Illegal(f"there is no enemy motorized unit on a road or trail in {self.hex}", "17.5")
        for name in helicopters:
            _require_gunship(view, name, self.hex)
        return Strike(self.hex, [leader, *helicopters])

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Resolve the strike, if the A-10 gets through. Each helicopter unit that does takes 1 off the die."""
        leader, *helicopters = self.units
        state.fatigue(self.units)
        if not (yield from anti_aircraft_fire(state, [leader])):
            return
        bonus = len((yield from anti_aircraft_fire(state, helicopters)))
        face = yield from d10(f"air strike on {self.hex}")
        vehicles, score = _vehicles_in(state, self.hex), face - bonus
        effect = (
            "all vehicles hit" if score <= _ALL_DESTROYED else "one hit" if score <= _ONE_DESTROYED else "no effect"
        )
        yield from tell(ALL, Bombed(US, f"Air strike by {leader}", self.hex, face, effect, self.hex, bonus))
        if score <= _ALL_DESTROYED:
            yield from eliminate(state, vehicles, "by the air strike")
        elif score <= _ONE_DESTROYED:
            yield from eliminate_one(state, US, vehicles, "by the air strike", "17.5")

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return side == US and bool(strikers(view))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and view.units[actor].box == "display":
            for hex in strike_targets(view):
                yield Option(cls(hex, [actor]), hex, "strike")
                if helicopters := gunships(view, hex)[: view.cycle.actions - 1]:
                    yield Option(cls(hex, [actor, *helicopters]), hex, "strike")


def _require_striker(state: State, name: str) -> None:
    if "air-strikes" not in state.options:
        raise Illegal("this match is played without air strikes", "17.0")
    if state.air_winner != US:
        raise Illegal("an air strike needs the US to hold the air this turn", "17.5")
    if state.counter(name).arm != "air" or "strike" not in state.counter(name).traits:
        raise Illegal("an air strike is led by one A-10 unit", "17.5")
    if require_fresh(state, name, "display", "17.5").mission != "ground-support":
        raise Illegal(f"{name} is not on a ground support mission", "17.5")


def _require_gunship(state: State, name: str, hex: str) -> None:
    if state.counter(name).arm != "helicopter" or "strike" not in state.counter(name).traits:
        raise Illegal(f"{name} is not an attack helicopter unit, and a strike takes one A-10 unit", "17.5")
    unit = require_fresh(state, name, "map", "17.5")
    require_supplied(state, name, "14.13")
    if state.pack.grid.distance(unit.hex, hex) > HELICOPTER_RANGE:
        raise Illegal(f"{name} is more than {HELICOPTER_RANGE} hexes from {hex}", "17.5")


def _vehicles_in(state: State, hex: str) -> list[str]:
    return [name for name in state.ground(RED) if state.units[name].hex == hex and state.is_motorized(name)]


def strike_targets(state: State) -> list[str]:
    hexes = {state.units[name].hex for name in state.ground(RED) if state.is_motorized(name)}
    return sorted(hexes & state.pack.terrain_map.way_hexes)


def strikers(state: State) -> list[str]:
    able = [name for name in state.in_box(US, "display") if is_allowed(_require_striker, state, name)]
    return able if able and strike_targets(state) else []


def gunships(state: State, hex: str) -> list[str]:
    return [name for name in state.in_box(US, "map", "helicopter") if is_allowed(_require_gunship, state, name, hex)]
