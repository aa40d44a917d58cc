"""Ambush: Red has four turns to reach the village, and each side secretly lays one mine."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from games.kit.board import MAP_FILES, Board
from games.kit.commands import Command, Decision, Phase
from games.kit.contract import Game, Scenario
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, ask_both, roll, tell
from games.kit.orders import Done, Order, Pass, Policy
from games.kit.packs import Pack, Row
from games.kit.paths import Reach, reach
from games.kit.questions import AnyQuestion, Option, Plan
from games.kit.scene import Marker, Piece, Scene, Trace
from games.kit.sides import ALL, SIDES, Side, Viewer, other
from games.kit.staff import Chance, Purpose, StaffLines
from games.kit.state import GameState, Outcome

VILLAGE, TURNS, ALLOWANCE = "0604", 4, 2


class UnitRow(Row):
    name: str
    side: Side
    hex: Hex


class Components(Struct):
    board: Board
    units: list[UnitRow]


class Squad(Struct):
    side: Side
    hex: str


class State(GameState[Components]):
    squads: dict[str, Squad]
    mines: dict[Side, str] = {}
    moving: Side | None = None
    moved: list[str] = []


class Lay(Order):
    hex: Hex
    syntax, help, example = "lay {hex}", "Lay your mine in an empty hex.", "lay 0404"


class Defend(Order):
    how: Literal["stand", "hide"]
    syntax, example = "defend {how}", "defend hide"
    help = "Stand, and one squad dies; or hide, and only a 5 or 6 kills."


class Defence(Policy):
    how: Literal["stand", "hide"] = "hide"
    syntax, help, example = "defence {how}", "How to meet an attack.", "defence stand"


class Moved(Event):
    unit: str
    side: Side
    path: list[str]
    says = "{unit} moved: {path}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("move", self.side, self.path)]


class Killed(Event):
    unit: str
    side: Side
    by: str
    says = "{unit} was killed by {by}."

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked", "loss"] if side == self.side else []


def squad_in(state: State, hex: str) -> str | None:
    return next((name for name, squad in state.squads.items() if squad.hex == hex), None)


def reach_of(state: State, unit: str) -> Reach:
    squad, grid = state.squads[unit], state.pack.board.grid
    friends = {each.hex for each in state.squads.values() if each.side == squad.side}

    def steps(here: str) -> list[tuple[str, int]]:
        blocked = here != squad.hex and squad_in(state, here)
        return [] if blocked else [(there, 1) for there in grid.neighbours(here) if there not in friends]

    return reach(squad.hex, steps, ALLOWANCE)


class LayMine(Plan[State, Lay]):
    accepts = (Lay,)

    def prompt(self, view: State) -> str:
        return "Lay your mine. Your opponent is choosing at the same time, and will not see where."

    def options(self, view: State, actor: str | None, earlier: Sequence[Lay]) -> Iterable[Option]:
        return [Option(Lay(hex), hex) for hex in view.pack.board.grid if not earlier and not squad_in(view, hex)]

    def check(self, view: State, order: Lay, earlier: Sequence[Lay]) -> Lay:
        if earlier or squad_in(view, order.hex):
            raise Illegal("you have one mine, for an empty hex", "1")
        return order


class Defending(Decision[State]):
    unit: str
    accepts, standing = (Defend,), Defence

    def prompt(self, view: State) -> str:
        return f"{self.unit} is attacked."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.unit]

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Defend("stand")), Option(Defend("hide"))]

    def decide(self, view: State, policy: Defence) -> Defend:
        return Defend(policy.how)


def kill(state: State, unit: str, by: str) -> Flow[None]:
    yield from tell(ALL, Killed(unit, state.squads.pop(unit).side, by))


def attack(state: State, unit: str, enemy: str) -> Flow[None]:
    defender = state.squads[enemy].side
    defence = yield from ask(defender, Defending(defender, enemy))
    die = yield from roll(6, f"{unit} attacks {enemy}", ALL)
    if die >= (5 if defence.how == "hide" else 4):
        yield from kill(state, enemy, unit)
    elif defence.how == "stand":
        yield from kill(state, unit, enemy)


class Move(Command[State]):
    unit: Unit
    to: Hex
    syntax, help, example = "move {unit} to {to}", "Move two hexes; onto an enemy, to attack.", "move R1 to 0303"

    def check(self, view: State, side: Side) -> "Move":
        if self.unit in view.moved:
            raise Illegal(f"{self.unit} has already moved", "2")
        if not reach_of(view, self.unit).cost.get(self.to):
            raise Illegal(f"{self.unit} cannot reach {self.to}", "2", "A squad moves two hexes at most.")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        squad, enemy = state.squads[self.unit], squad_in(state, self.to)
        path = [squad.hex, *reach_of(state, self.unit).path(self.to)][: -1 if enemy else None]
        squad.hex, state.moved = path[-1], [*state.moved, self.unit]
        yield from tell(ALL, Moved(self.unit, side, path))
        if state.mines.get(other(side)) == squad.hex:
            del state.mines[other(side)]
            yield from kill(state, self.unit, "a mine")
        elif enemy:
            yield from attack(state, self.unit, enemy)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls(actor, to), to, str(n)) for to, n in reach_of(view, actor).cost.items()] if actor else []


class Orders(Phase[State]):
    accepts = (Move, Done, Pass)

    def phase(self, view: State) -> str:
        return f"{view.turn} {self.side}"

    def prompt(self, view: State) -> str:
        return "Move each of your squads, then write done."

    def actors(self, view: State) -> Sequence[str]:
        return [name for name, squad in view.squads.items() if squad.side == self.side and name not in view.moved]


class Ambush(Game[Components, State]):
    name, title, sides, state_type = "ambush", "Ambush", {"a": "Red", "b": "Blue"}, State
    pack_folder, pack_schema = Path(__file__).with_name("pack"), {**MAP_FILES, "units.csv": UnitRow}
    search_work = 3000

    def build(self, pack: Pack) -> Components:
        return Components(Board.from_pack(pack), pack.rows("units.csv", UnitRow))

    def scenarios(self, components: Components) -> Sequence[Scenario]:
        return [Scenario("village", "The Village", "Red has four turns to take the village.", TURNS)]

    def start(self, components: Components, scenario: str, options: list[str]) -> State:
        return State({row.name: Squad(row.side, row.hex) for row in components.units}, scenario=scenario)

    def play(self, state: State) -> Flow[None]:
        if state.moving is None:
            plans = yield from ask_both(LayMine(), LayMine())
            state.mines, state.moving = {side: lay.hex for side in SIDES for lay in plans[side]}, "a"
        elif isinstance(order := (yield from ask(state.moving, Orders(state.moving))), Command):
            yield from order.carry_out(state, state.moving)
        elif state.moving == "b" and state.turn == TURNS:
            taken = any(squad == Squad("a", VILLAGE) for squad in state.squads.values())
            state.outcome = Outcome("a", "Red took the village") if taken else Outcome("b", "Blue held the village")
        else:
            state.turn, state.moving, state.moved = state.turn + (state.moving == "b"), other(state.moving), []

    def view(self, state: State, viewer: Viewer) -> State:
        mines = {side: hex for side, hex in state.mines.items() if side == viewer}
        return State(state.squads, mines, state.moving, state.moved, scenario=state.scenario)

    def board(self, state: State) -> Board:
        return state.pack.board

    def scene(self, view: State) -> Scene:
        pieces = [Piece(name=name, side=s.side, hex=s.hex, symbol="infantry") for name, s in view.squads.items()]
        mines = [Marker(hex=hex, label="M", meaning="Your mine", kind="hazard") for hex in view.mines.values()]
        return Scene(when=f"Turn {view.turn}", pieces=pieces, markers=mines)

    def plans(self, view: State, side: Side) -> Sequence[str]:
        """Return the hexes to make for: the village, or a way round to it."""
        return [VILLAGE, *view.pack.board.grid.neighbours(VILLAGE)]

    def staff_by_plan(self, view: State, side: Side, question: AnyQuestion, plan: str) -> StaffLines:
        if not isinstance(question, Orders):
            return [Lay("0504" if side == "b" else "0703")]
        distance, aim = view.pack.board.grid.distance, VILLAGE if view.turn == TURNS else plan
        for unit in question.actors(view):
            goal = min(reach_of(view, unit).cost, key=lambda hex: distance(hex, aim))
            if goal != view.squads[unit].hex:
                return [Purpose(f"Make for {aim}"), Move(unit, goal)]
        return [Done()]

    def evaluate(self, state: State, side: Side) -> float:
        return sum(1 if squad.side == side else -1 for squad in state.squads.values()) / len(state.pack.units)

    def sample(self, view: State, side: Side, chance: Chance) -> State:
        if view.moving and (empty := [hex for hex in self.plans(view, side) if not squad_in(view, hex)]):
            view.mines[other(side)] = chance.choice(empty)
        return view
