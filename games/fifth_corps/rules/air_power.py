"""Runs the opening of a turn: air superiority, fog, interdiction and strikes (14.0), and chemicals (34.3, 36.52)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Literal

from games.fifth_corps.components import FACES
from games.fifth_corps.rules.friction import Hostile, destroy, gain
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import NATO, PACT, SIDE_NAMES, State, Unit
from games.kit import fields
from games.kit.commands import Command, Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask, ask_plan, roll, tell
from games.kit.orders import Condition, Hold, Order, Policy, Situation
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, Audience, Side, other
from games.kit.units import names_of
from games.kit.words import listed

MOST_INTERDICTION = 4


class Supremacy(Event):
    turns: int
    says = "The Warsaw Pact has air supremacy until the end of turn {turns}."


class Skies(Event):
    superiority: Side | None
    points: int
    fog: bool

    def text(self) -> str:
        fog = " There is ground fog." if self.fog else ""
        if self.superiority is None:
            return f"Neither side has air superiority.{fog}"
        return f"{SIDE_NAMES[self.superiority]} has air superiority, and {self.points} Air Points.{fog}"


class Interdicted(Event):
    side: Side
    hexes: list[str]
    points: int

    def text(self) -> str:
        return f"{SIDE_NAMES[self.side]} aircraft interdict {listed(self.hexes)}, for {self.points} FP."


class AirStrike(Hostile):
    targets: list[str]
    says = "The Warsaw Pact's pre-emptive air strike fell on {targets}."


class Struck(Event):
    unit: str
    die: int
    modifier: int = 0
    result: str = ""

    def text(self) -> str:
        die = f"{self.die}{self.modifier:+}" if self.modifier else self.die
        return f"Aircraft struck {self.unit} (die {die}){f': {self.result}' if self.result else ''}."


class Contaminated(Event):
    hexes: list[str]
    says = "The Warsaw Pact laid chemicals in {hexes}."


class ChemicalsDeclared(Event):
    says = "NATO will use chemicals this turn."
    notable = True


class InterdictionPolicy(Policy):
    where: Literal["none", "at"] = "none"
    hexes: list[fields.Hex] = []
    points: int = 2

    kind = "interdiction"
    syntax = "interdiction {where} [{hexes}] [with {points}]"
    help = "Where your Air Points go as a turn opens. It is for NATO, and for a Pact that writes no nuclear orders."
    example = "interdiction at 1838 1938 with 3"
    wording = "interdict; air point|air points|point ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return (view.viewer == NATO or view.nuclear_war()) and bool(view.sheet.air_points)


class ChemicalPolicy(Policy):
    when: Literal["last-turn", "first-chance", "never"] = "last-turn"

    kind = "chemicals"
    syntax = "chemicals {when}"
    help = "When NATO declares its one turn of chemical warfare in the campaign."
    example = "chemicals first-chance"
    wording = (
        "gas|chemical warfare|chemical weapon; as soon as possible|at once|at the first chance = first-chance; "
        "declare ="
    )

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer == NATO and view.sheet.nato_chemicals_once


class Contaminate(Command[State]):
    hexes: list[fields.Hex]

    syntax = "contaminate {hexes}"
    help = "Open the Rhein-Main Raid by laying chemicals that slow NATO in these hexes."
    example = "contaminate 3518 3419 3319 3220"
    wording = (
        "gas|lay|spray|drop|gas attack|chemical; chemical|persistent|agent|interdiction|nato|entry|strike|attack|go ="
    )

    def check(self, view: State, side: Side) -> "Contaminate":
        most = view.sheet.contaminated_hexes
        if not most or view.turn > 1 or view.land.contaminated:
            raise Illegal("there is one chemical strike, as the Rhein-Main Raid opens", "34.31")
        _require_opening(view, "34.31")
        if len(hexes := list(dict.fromkeys(self.hexes))) > most:
            raise Illegal(f"the strike covers {most} hexes", "34.31")
        return Contaminate(hexes)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.land.contaminated = list(self.hexes)
        yield from tell(ALL, Contaminated(self.hexes))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.is_opening() and view.sheet.contaminated_hexes > 0 and view.turn == 1 and not view.land.contaminated

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        """Suggest the entry hexes from which NATO is nearest to an objective."""

        def distance(hex: str) -> int:
            return min((view.theatre.grid.distance(hex, goal) for goal in view.sheet.objectives), default=0)

        if not actor:
            yield Option(cls(sorted(view.theatre.entries[NATO], key=distance)[: view.sheet.contaminated_hexes]))


class Strike(Command[State]):
    targets: list[fields.Place]

    syntax = "strike {targets}"
    help = "Open turn 1 with the pre-emptive air strike, on units or on groups of seven hexes as the scenario says."
    example = "strike HOW/11 Air/11 3/III"
    wording = "bomb|airstrike|air strike|air attack; air|pre-emptive|preemptive ="

    def check(self, view: State, side: Side) -> "Strike":
        sheet, grid, targets = view.sheet, view.theatre.grid, list(dict.fromkeys(self.targets))
        if not may_strike(view):
            raise Illegal("the one pre-emptive strike opens turn 1, and takes all its Air Points", "14.B")
        if len(targets) > sheet.strike_targets:
            raise Illegal(f"the strike has {sheet.strike_targets} targets at most", "14.B")
        if sheet.strike == "units":
            if any(name in grid for name in targets) or any(unit.side == PACT for unit in view.on_map(targets)):
                raise Illegal("in this scenario the strike falls on NATO units, by name", "35.51")
            return Strike(targets)
        hexes = [name if name in grid else view.on_map([name])[0].hex for name in targets]
        for one, another in combinations(hexes, 2):
            if grid.distance(one, another) <= 2:
                hint = "Keep their centres 3 hexes apart."
                raise Illegal(f"the groups round {one} and {another} overlap", "14.B", hint)
        return Strike(hexes)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Roll for each unit under the strike, in private for a hidden battalion."""
        state.air.struck, state.air.points = True, 0
        yield from tell(ALL, AirStrike(PACT, self.targets))
        for unit in self._under_it(state, state.forces(NATO)):
            yield from _bomb(unit, ALL)
        for unit in self._under_it(state, state.secrets.statics.values()):
            yield from _bomb(unit, NATO)

    def _under_it(self, state: State, units: Iterable[Unit]) -> list[Unit]:
        grid = state.theatre.grid
        area = {hex for centre in self.targets if centre in grid for hex in grid.within(centre, 1)}
        return [unit for unit in units if unit.hex in area or unit.name in self.targets]

    def describe(self, view: State, side: Side) -> Iterator[str]:
        for unit in self._under_it(view, view.forces(NATO)):
            yield f"{unit.name}, by the die: {', '.join(_bombing_result(unit, die)[1] for die in FACES)}."

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return may_strike(view)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if not actor and may_strike(view):
            yield Option(cls(strike_targets(view, sorted(view.forces(NATO), key=lambda unit: not unit.is_support))))


class Interdict(Command[State]):
    hexes: list[fields.Hex]
    points: int = 1

    syntax = "interdict {hexes} [with {points}]"
    help = "As a turn opens, put 1 to 4 Air Points on each hex. The first enemy to enter it gains that many FP."
    example = "interdict 1838 1938 with 2"
    wording = "put; air point|air points|point|ap = with; air|interdiction ="

    def check(self, view: State, side: Side) -> "Interdict":
        if side == NATO:
            hint = 'Write "standing interdiction at HEX..." or "standing interdiction ask".'
            raise Illegal("NATO interdicts before the Pact's initial phase", "14.2", hint)
        if view.nuclear_war() and not view.is_opening():
            hint = 'Write it above your nuclear orders, or use "standing interdiction at HEX...".'
            raise Illegal("interdiction comes before the nuclear attacks of both sides", "14.2", hint)
        _require_opening(view, "14.2")
        _require_interdiction(view, PACT, self)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        air = state.air
        for hex in self.hexes:
            air.interdiction[hex] = air.interdiction.get(hex, 0) + self.points
            air.points -= self.points
        yield from tell(ALL, Interdicted(side, self.hexes, self.points))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.is_opening() and view.air_points(side) > 0

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if not actor and view.is_opening():
            yield from interdiction_options(view, side)


class DeclareChemicals(Order):
    syntax = "declare chemicals"
    help = "Make this NATO's one turn of chemical warfare."
    example = "declare chemicals"
    wording = "use|release|authorise|authorize|begin|start; warfare|weapon ="


class ChoosingChemicals(Decision[State]):
    """Asks whether this is NATO's one turn of chemical warfare in the campaign (36.52)."""

    accepts, standing = (DeclareChemicals, Hold), ChemicalPolicy

    def prompt(self, view: State) -> str:
        return 'You may use chemicals on one turn. Write "declare chemicals" to make it this one, or "hold".'

    def click_prompt(self, view: State) -> str:
        return "You may use chemicals on one turn. Choose declare chemicals to make it this one, or hold to wait."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(DeclareChemicals())]

    def decide(self, view: State, policy: ChemicalPolicy) -> DeclareChemicals | Hold:
        now = policy.when == "first-chance" or (policy.when == "last-turn" and view.turn == view.sheet.turns)
        return DeclareChemicals() if now else Hold()


def require_air_points(state: State, side: Side, wanted: int) -> None:
    if wanted < 0:
        raise Illegal("a number of Air Points cannot be negative", "14.13")
    if wanted and state.air.superiority != side:
        raise Illegal("only the side with air superiority has Air Points", "14.1")
    if wanted > state.air_points(side):
        raise Illegal(f"that takes {wanted} Air Points, and you have {state.air.points}", "14.11")


def strike_targets(view: State, units: list[Unit]) -> list[str]:
    """Return targets that cover as many of the units as a strike can, in the order given."""
    if view.sheet.strike == "units":
        return names_of(units[: view.sheet.strike_targets])
    centres: list[str] = []
    for unit in units:
        if all(view.theatre.grid.distance(unit.hex, centre) > 2 for centre in centres):
            centres.append(unit.hex)
    return centres[: view.sheet.strike_targets]


def roll_for_air(state: State) -> Flow[None]:
    """Run the Airpower Segment. During the Pact's supremacy the table gives only the morning's fog (14.A)."""
    air = state.air
    if not state.sheet.air_points:
        return
    if state.turn == 1:
        air.supremacy = yield from roll(6, "turns of Pact air supremacy", ALL)
        yield from tell(ALL, Supremacy(air.supremacy))
    supreme, divisor = state.turn <= air.supremacy, 1
    air.superiority, air.fog = PACT, False
    if state.morning or not supreme:
        row = state.pack.air_power[(yield from roll(6, "ground fog" if supreme else "air superiority", ALL))]
        air.fog = row.fog and state.morning
        if not supreme:
            air.superiority = None if row.superiority == "none" else row.superiority
            divisor = row.morning_divisor if state.morning else 1
    air.points = state.sheet.air_points.get(air.superiority, 0) // divisor if air.superiority else 0
    yield from tell(ALL, Skies(air.superiority, air.points, air.fog))


def _require_opening(view: State, rule: str) -> None:
    if not view.is_opening():
        raise Illegal("that order belongs to the opening of a turn, before anything else is done", rule)


def may_strike(state: State) -> bool:
    """Tell whether the pre-emptive strike is possible. It takes all of turn 1's Air Points (35.5, 36.4)."""
    unspent = not state.air.struck and state.air.points == state.sheet.air_points.get(PACT)
    return state.sheet.strike != "none" and state.turn == 1 and unspent and state.is_opening()


def _bombing_result(unit: Unit, die: int) -> tuple[int | None, str]:
    """Return the FP that the strike gives a unit, or None if it destroys it, and the same in words (14.B)."""
    points = min(die - (not unit.is_support), unit.maximum)
    return (None, "destroyed") if unit.is_support and die == 6 else (points, f"{points} FP")


def _bomb(unit: Unit, audience: Audience) -> Flow[None]:
    die = yield from roll(6, f"air strike on {unit.name}", audience)
    points, result = _bombing_result(unit, die)
    yield from tell(audience, Struck(unit.name, die, 0 if unit.is_support else -1, result))
    if points is None:
        yield from destroy(unit, "the air strike", audience)
    else:
        yield from gain([unit], points, "the air strike", audience)


def _require_interdiction(view: State, side: Side, order: Interdict, earlier: Sequence[Interdict] = ()) -> None:
    ground = Ground(view)
    require_air_points(view, side, sum(len(each.hexes) * max(1, each.points) for each in (order, *earlier)))
    for hex in order.hexes:
        if ground.holds(other(side), hex):
            raise Illegal(f"{hex} is held by the enemy", "14.2")
        placed = sum(each.points * each.hexes.count(hex) for each in (order, *earlier))
        if order.points < 1 or placed + view.air.interdiction.get(hex, 0) > MOST_INTERDICTION:
            raise Illegal(f"a hex takes 1 to {MOST_INTERDICTION} points", "14.2")


def interdiction_options(view: State, side: Side, earlier: Sequence[Interdict] = ()) -> list[Option]:
    """Offer the roads beside the enemy and the enemy's entry hexes, where it is likely to go."""
    ground, spent = Ground(view), sum(len(each.hexes) * each.points for each in earlier)
    points = min(2, view.air_points(side) - spent)
    taken = {*ground.held(other(side)), *view.air.interdiction, *(hex for each in earlier for hex in each.hexes)}
    roads = [there for hex in ground.held(other(side)) for there in view.theatre.roads.get(hex, ())]
    hexes = dict.fromkeys([*roads, *view.theatre.entries[other(side)]]) if points > 0 else {}
    return [Option(Interdict([hex], points), hex, f"{points} FP") for hex in hexes if hex not in taken]


class Interdicting(Plan[State, Interdict]):
    """Asks for interdiction straight after the roll for air superiority (14.2)."""

    side: Side = NATO
    accepts, standing = (Interdict,), InterdictionPolicy

    def prompt(self, view: State) -> str:
        return (
            f"You have air superiority, and {view.air.points} Air Points. Those that you do not put on hexes now "
            'can help in combats. Write "interdict HEX... with N", or "pass".'
        )

    def click_prompt(self, view: State) -> str:
        return (
            f"You have air superiority, and {view.air.points} Air Points. Tap a marked hex to harry the enemy there "
            "(interdict), or keep them all to help in combats."
        )

    def options(self, view: State, actor: str | None, earlier: Sequence[Interdict]) -> Iterable[Option]:
        return interdiction_options(view, self.side, earlier)

    def check(self, view: State, order: Interdict, earlier: Sequence[Interdict]) -> Interdict:
        _require_interdiction(view, self.side, order, earlier)
        return order

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return bool(answer) or self.side == NATO

    def decide(self, view: State, policy: InterdictionPolicy) -> list[Interdict]:
        ground, points = Ground(view), min(max(policy.points, 1), MOST_INTERDICTION, view.air.points)
        wanted = dict.fromkeys(policy.hexes if policy.where == "at" else [])
        hexes = [hex for hex in wanted if hex in ground.grid and not ground.holds(other(self.side), hex)]
        return [Interdict(hexes[: view.air.points // points], points)] if hexes else []


def ask_interdiction(state: State) -> Flow[None]:
    """Ask NATO, and a Pact that may have no mail before the nuclear attacks. Its opening strike always has one."""
    side, strike_to_come = state.air.superiority, state.turn == 1 and state.sheet.strike != "none"
    if side and state.air.points and (side == NATO or (state.nuclear_war() and not strike_to_come)):
        for order in (yield from ask_plan(side, Interdicting(side))):
            yield from order.carry_out(state, side)


def ask_chemicals(state: State) -> Flow[None]:
    unused = state.sheet.nato_chemicals_once and not state.chemical_turn
    if unused and state.this_turn(state.sheet.chemicals.get(NATO, [])):
        answer = yield from ask(NATO, ChoosingChemicals(NATO))
        if isinstance(answer, DeclareChemicals):
            state.chemical_turn = state.turn
            yield from tell(ALL, ChemicalsDeclared())


class Fog(Condition):
    syntax = "fog"
    help = "There is ground fog."
    example = "fog"

    def holds(self, situation: Situation) -> bool:
        return bool(situation.view.air.fog)


class Superiority(Condition):
    syntax = "air superiority"
    help = "You have air superiority."
    example = "air superiority"

    def holds(self, situation: Situation) -> bool:
        return bool(situation.view.air.superiority == situation.side)
