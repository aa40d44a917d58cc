"""Blows bridges (16.1) and repairs them (16.23)."""

from collections.abc import Iterator

from games.fifth_corps.components import hexside
from games.fifth_corps.rules.encounters import reveal
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import SIDE_NAMES, State
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, roll, tell
from games.kit.orders import Condition, Situation
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.words import listed

BLOWS_ON = {"close": 5, "remote": 1}


class Demolition(Event):
    side: Side
    bridge: list[str]
    close: bool
    die: int
    blown: bool

    def text(self) -> str:
        did, how = "blew" if self.blown else "failed to blow", "at close range" if self.close else "from afar"
        return f"{SIDE_NAMES[self.side]} {did} the bridge between {listed(self.bridge)} {how} (die {self.die})."


class Repaired(Event):
    unit: str
    bridge: list[str]

    def text(self) -> str:
        return f"{self.unit} repaired the bridge between {listed(self.bridge)}."


class Demolish(Command[State]):
    hex: fields.Hex
    across: fields.Hex
    remote: bool = False
    unit: fields.Unit | None = None

    syntax = "demolish {hex} {across} [?remote from afar] [by {unit}]"
    help = (
        "Try to blow the bridge between two hexes: on 1-5 with a unit in either, and on a 1 from afar. "
        "A hidden battalion counts only if you name it, which reveals it."
    )
    example = "demolish 1738 1739"
    wording = (
        "blow the bridge|demo; bridge|the bridge|hexside|across =; from = at; "
        "from long range|at long range|from a distance = from afar"
    )

    def check(self, view: State, side: Side) -> "Demolish":
        bridge = hexside(self.hex, self.across)
        if "bridge" not in view.theatre.board.between(self.hex, self.across):
            raise Illegal(f"there is no bridge between {self.hex} and {self.across}", "16.1")
        if not any(map(view.theatre.in_the_west, bridge.split())):
            raise Illegal("only bridges in West Germany can be blown", "16.1")
        if bridge in view.land.blown:
            raise Illegal("that bridge is down already", "16.13")
        if view.land.repaired.get(bridge) == side:
            raise Illegal("you repaired that bridge, so only your opponent may blow it", "16.23")
        if self.unit and (view.secrets.statics.get(self.unit) or view.units[self.unit]).hex not in bridge.split():
            raise Illegal(f"{self.unit} is not beside that bridge", "16.11")
        if self._way(view) is None:
            raise Illegal("you have made your attempts on that bridge for this turn", "16.12")
        return self

    def _way(self, state: State) -> str | None:
        bridge = hexside(self.hex, self.across)
        return attempt_left(Ground(state), bridge, beside=False if self.remote else True if self.unit else None)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        bridge, way = hexside(self.hex, self.across), self._way(state) or "remote"
        if way == "close" and self.unit in state.secrets.statics:
            yield from reveal(state, [state.secrets.statics[self.unit]])
        state.land.demolitions.append(f"{side} {way} {bridge}")
        state.phase.acted = True
        die = yield from roll(6, f"demolition at {bridge}", ALL)
        if blown := die <= BLOWS_ON[way]:
            state.land.blown.append(bridge)
        yield from tell(ALL, Demolition(side, bridge.split(), way == "close", die, blown))

    def describe(self, view: State, side: Side) -> Iterator[str]:
        yield f"The bridge goes down on {BLOWS_ON[self._way(view) or 'remote']} rolls in 6."

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.theatre.bridges)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Suggest the bridges beside a unit or, for the side, those beside the enemy or a hidden battalion."""
        unit, board = view.unit_if(actor), view.theatre.board

        def bridges(hex: str) -> list[str]:
            return [there for there in board.grid.neighbours(hex) if "bridge" in board.between(hex, there)]

        if unit:
            for there in bridges(unit.hex):
                yield Option(cls(unit.hex, there), there, "bridge")
                yield Option(cls(unit.hex, there, remote=True), there, "remote")
        elif not actor:
            for hex in dict.fromkeys(enemy.hex for enemy in view.forces(other(side))):
                yield from (Option(cls(hex, there, remote=True), there, "remote") for there in bridges(hex))
            for each in (each for each in view.secrets.statics.values() if each.hex):
                yield from (
                    Option(cls(each.hex, there, unit=each.name), there, "bridge") for there in bridges(each.hex)
                )


def attempt_left(ground: Ground, bridge: str, *, beside: bool | None = None) -> str | None:
    """Return the best attempt that the phasing side can still make this turn. A unit in either hex is close (16.11)."""
    state = ground.state
    side = state.phase.side
    if beside is None:
        beside = any(ground.holds(side, hex) for hex in bridge.split())
    ways = ("close", "remote") if beside else ("remote",)
    return next((way for way in ways if f"{side} {way} {bridge}" not in state.land.demolitions), None)


def begin_repairs(state: State) -> None:
    engineers = (unit for unit in state.units.values() if unit.kind == "engineer" and unit.hex)
    beside = {unit.name: [bridge for bridge in state.land.blown if unit.hex in bridge.split()] for unit in engineers}
    state.land.repairs = {name: bridges for name, bridges in beside.items() if bridges}


def finish_repairs(state: State) -> Flow[None]:
    """Repair the blown bridges beside each engineer that has stood all turn and has no enemy beside it (16.23)."""
    ground, land = Ground(state), state.land
    for name, bridges in land.repairs.items():
        unit = state.units[name]
        for bridge in bridges if unit.hex and not ground.beside(other(unit.side), unit.hex) else ():
            if bridge in land.blown:
                land.blown.remove(bridge)
                land.repaired[bridge] = unit.side
                yield from tell(ALL, Repaired(name, bridge.split()))


class BridgeDown(Condition):
    hex: fields.Hex
    across: fields.Hex

    syntax = "bridge {hex} {across} [is] down"
    help = "The bridge between those hexes has been blown."
    example = "bridge 1738 1739 down"

    def holds(self, situation: Situation) -> bool:
        return hexside(self.hex, self.across) in situation.view.land.blown
