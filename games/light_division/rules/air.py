"""Runs the air operations (11.0): secret missions, the air battle, interception, and air strikes (17.5)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.commands import Decision
from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event, PhaseBegan
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, ask_both, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.words import counted
from games.light_division.components import AIR
from games.light_division.rules.cycle import Operation
from games.light_division.rules.support import anti_aircraft_fire
from games.light_division.rules.units import Bombed, eliminate, eliminate_one, fatigue_one
from games.light_division.state import RED, US, Mission, State

MISSIONS: tuple[Mission, ...] = ("superiority", "ground-support", "none")
HELICOPTER_RANGE = 18
_ALL_DESTROYED, _ONE_DESTROYED = 0, 2


class MissionsRevealed(Event):
    side: str
    superiority: list[str]
    ground_support: list[str]

    def text(self) -> str:
        fighters, bombers = (", ".join(units) or "none" for units in (self.superiority, self.ground_support))
        return f"{self.side} on air superiority: {fighters}. On ground support: {bombers}."


class AirBattle(Event):
    attacker: str
    attack: int
    defence: int
    odds: str
    die: int
    result: str
    spared: int = 0
    """How many of the result's losses lapse, since the loser has too few air units in the battle."""

    def text(self) -> str:
        battle = f"Air battle, {self.attacker} attacking: {self.attack} to {self.defence}, {self.odds}"
        meaning = "neither side wins"
        if self.result != "NE":
            winner, downed = "attacker" if self.result[0] == "A" else "defender", int(self.result[2])
            meaning = f"the {winner} wins, and shoots down {counted(downed - self.spared, 'air unit')}"
        return f"{battle}. Die {self.die}: {self.result}, {meaning}."


class AirWon(Event):
    side: str
    says = "{side} holds the air this turn."


class Intercepted(Event):
    side: str
    die: int
    eliminated: int
    fatigued: int
    says = "{side} intercepted the ground support mission. Die {die}: {eliminated} eliminated, {fatigued} fatigued."


class InterceptionDeclined(Event):
    side: str
    says = "{side} left the ground support mission alone."


class Assign(Order):
    units: list[Unit]
    mission: Mission

    syntax = "assign {units} to {mission}"
    help = "Give air units their secret mission. A unit that you leave out flies the mission it is better at."
    example = "assign VF-1 VF-2 to superiority"
    wording = (
        "air superiority|cap|air cover|combat air patrol|air-to-air = superiority; "
        "cas|close air support|close support|ground attack|gs|air support = ground-support; provide|give|go on|take|"
        "do|get|contest; contest the air|contest the sky|fight for the sky > superiority; "
        "superiority|air superiority > superiority; ground support > ground-support; stand down > none"
    )


class AllocationPolicy(Policy):
    how: Literal["repeat", "by-rating"] = "repeat"
    superiority: list[Unit] = []
    ground_support: list[Unit] = []

    syntax = "allocation {how} [superiority {superiority}] [ground-support {ground_support}]"
    help = "Air missions. `repeat` asks on turn 1 and then keeps them; `by-rating` never asks. Units listed come first."
    example = "allocation repeat ground-support VMFA-314"


def ready_aircraft(state: State, side: Side) -> list[str]:
    """Return the air units that can fly this turn. One fatigued by a raid cannot (17.15)."""
    return state.fresh(state.in_box(side, "display", "air"))


def better_mission(state: State, name: str) -> Mission:
    counter = state.counter(name)
    return "superiority" if counter.superiority >= counter.support else "ground-support"


def flying(state: State, side: Side, mission: Mission) -> list[str]:
    return [name for name in state.in_box(side, "display", "air") if state.units[name].mission == mission]


def as_orders(missions: dict[str, Mission]) -> list[Assign]:
    groups = {mission: [name for name in missions if missions[name] == mission] for mission in MISSIONS}
    return [Assign(names, mission) for mission, names in groups.items() if names]


class Missions(Plan[State, Assign]):
    side: Side
    accepts, standing = (Assign,), AllocationPolicy

    def prompt(self, view: State) -> str:
        def listed(side: Side) -> str:
            counters = [view.counter(name) for name in ready_aircraft(view, side)]
            return ", ".join(f"{each.name} {each.superiority}-{each.support}" for each in counters) or "none"

        return (
            'Give your aircraft their secret missions, or send "pass" and each flies the one that it is better at. '
            "Superiority fights for the sky, and ground-support helps your attacks. With their superiority and "
            f"support values, yours are {listed(self.side)}; the enemy's are {listed(other(self.side))}. "
            'These missions are kept for later turns, unless you write "standing allocation ask".'
        )

    def click_prompt(self, view: State) -> str:
        return (
            "Press Seal orders, and each aircraft flies the mission that it is better at. Or choose one and give it a "
            "secret mission: superiority fights for the sky, and ground-support helps your attacks. The missions are "
            "kept for later turns."
        )

    def actors(self, view: State) -> Sequence[str]:
        return ready_aircraft(view, self.side)

    def options(self, view: State, actor: str | None, earlier: Sequence[Assign]) -> Iterable[Option]:
        if actor is None or any(actor in order.units for order in earlier):
            return []
        return [Option(Assign([actor], mission)) for mission in dict.fromkeys([better_mission(view, actor), *MISSIONS])]

    def check(self, view: State, order: Assign, earlier: Sequence[Assign]) -> Assign:
        require_distinct([name for each in (*earlier, order) for name in each.units])
        for name in order.units:
            if view.counter(name).arm != "air":
                raise Illegal(f"{name} is not an air unit", "11.2")
            view.require_fresh(name, "display", "11.2")
        return order

    def forced(self, view: State) -> list[Assign] | None:
        return None if self.actors(view) else []

    def decide(self, view: State, policy: AllocationPolicy) -> list[Assign] | None:
        listed: dict[str, Mission] = dict.fromkeys(policy.superiority, "superiority")
        listed.update(dict.fromkeys(policy.ground_support, "ground-support"))
        if policy.how == "repeat" and view.turn == 1 and not listed:
            return None
        known = (view.last_missions if policy.how == "repeat" else {}) | listed
        return as_orders({name: known.get(name, better_mission(view, name)) for name in self.actors(view)})


def assign_missions(state: State) -> Flow[None]:
    """Ask both sides for sealed missions, and show them once both are in (11.2, 11.31)."""
    plans = yield from ask_both(Missions(RED), Missions(US))
    yield from tell(ALL, PhaseBegan("Air Action Phase"))
    for side in SIDES:
        ordered = {name: order.mission for order in plans[side] for name in order.units}
        for name in ready_aircraft(state, side):
            state.units[name].mission = state.last_missions[name] = ordered.get(name, better_mission(state, name))
        missions = flying(state, side, "superiority"), flying(state, side, "ground-support")
        yield from tell(ALL, MissionsRevealed(state.side_name(side), *missions))


def air_combat(state: State) -> Flow[None]:
    """Settle who holds the air, and let that side intercept. Unopposed fighters count as winners (11.32)."""
    present = [side for side in SIDES if flying(state, side, "superiority")]
    winner = (yield from _battle(state)) if len(present) > 1 else next(iter(present), None)
    state.air_winner = winner
    if winner is None:
        return
    yield from tell(ALL, AirWon(state.side_name(winner)))
    if flying(state, other(winner), "ground-support"):
        yield from _intercept(state, winner)


def _battle(state: State) -> Flow[Side | None]:
    """Fight the air battle and return the winner, who loses nothing and picks the loser's casualties (11.31)."""
    attacker: Side = RED if (yield from d10("attacker in the air battle")) % 2 else US
    totals = {side: sum(state.counter(n).superiority for n in flying(state, side, "superiority")) for side in SIDES}
    attack, defence = totals[attacker], totals[other(attacker)]
    column, face = state.pack.column(AIR, attack, defence), (yield from d10("air battle"))
    result, odds = state.pack.air_results[face][column], state.pack.headings[AIR][column]
    shown = result if result == "NE" else f"{result[0]}({result[1]})"
    winner = attacker if result[0] == "A" else other(attacker)
    spared = 0 if result == "NE" else max(0, int(result[1]) - len(flying(state, other(winner), "superiority")))
    yield from tell(ALL, AirBattle(state.side_name(attacker), attack, defence, odds, face, shown, spared))
    if result == "NE":
        return None
    for _ in range(int(result[1])):
        yield from eliminate_one(state, winner, flying(state, other(winner), "superiority"), "in the air", "11.31")
    return winner


class Intercept(Order):
    syntax = "intercept"
    help = "Having won the air, attack the enemy aircraft that are on ground support."
    example = "intercept"


class InterceptionPolicy(Policy):
    when: Literal["always", "never"] = "always"

    syntax, example = "interception {when}", "interception never"
    help = "Whether you attack the enemy's ground support aircraft when you hold the air. It risks nothing."
    wording = "intercept; enemy|fighter|ground support|your ="


class MayIntercept(Decision[State]):
    accepts, standing, rule = (Intercept, Hold), InterceptionPolicy, "11.32"

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return answer == [Hold()]

    def prompt(self, view: State) -> str:
        return f"You hold the air, and may intercept {', '.join(flying(view, other(self.side), 'ground-support'))}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Intercept())]

    def decide(self, view: State, policy: InterceptionPolicy) -> Intercept | Hold:
        return Intercept() if policy.when == "always" else Hold()


def _intercept(state: State, winner: Side) -> Flow[None]:
    """Let the side that holds the air attack the other's ground support aircraft, and pick the victims (11.32)."""
    if (yield from ask(winner, MayIntercept(winner))) == Hold():
        return (yield from tell(ALL, InterceptionDeclined(state.side_name(winner))))
    face = yield from d10("interception")
    row, loser = state.pack.interception[face], other(winner)
    yield from tell(ALL, Intercepted(state.side_name(winner), face, row.eliminated, row.fatigued))
    for _ in range(row.eliminated):
        yield from eliminate_one(state, winner, flying(state, loser, "ground-support"), "by interceptors", "11.32")
    for _ in range(row.fatigued):
        yield from fatigue_one(state, winner, flying(state, loser, "ground-support"), "interceptors", "11.32")


class Strike(Operation):
    hex: Hex
    units: list[Unit]

    syntax = "strike {hex} with {units}"
    help = "Air strike (US, optional) by an A-10 and any attack helicopters. One action for each."
    example = "strike 4015 with 353TFS"
    wording = "bomb|strafe|hit|attack|airstrike|air strike|go after|pound|take out|call in|soften up; air|fly|flies ="
    us_only = "17.5"

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        return view.counter(unit).arm in ("air", "helicopter")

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

    def describe(self, view: State, side: Side) -> Iterable[str]:
        bonus = len(self.units) - 1
        every, some = (min(most + bonus + 1, 10) * 10 for most in (_ALL_DESTROYED, _ONE_DESTROYED))
        helicopters = f", with -{bonus} for helicopters" if bonus else ""
        chances = f"all vehicles hit {every}%, one hit {some - every}%, no effect {100 - some}%"
        yield f"Air strike on {', '.join(_vehicles_in(view, self.hex))}."
        yield f"Before anti-aircraft fire{helicopters}: {chances}."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Resolve the strike, if the A-10 gets through. Each helicopter unit that does takes 1 off the die."""
        leader, *helicopters = self.units
        state.fatigue(self.units)
        if not (yield from anti_aircraft_fire(state, [leader])):
            return
        bonus = len((yield from anti_aircraft_fire(state, helicopters)))
        face = yield from d10(f"air strike on {self.hex}")
        vehicles, score = _vehicles_in(state, self.hex), face - bonus
        every, one = score <= _ALL_DESTROYED, score <= _ONE_DESTROYED
        effect = "all vehicles hit" if every else "one hit" if one else "no effect"
        yield from tell(ALL, Bombed(US, f"Air strike by {leader}", self.hex, face, effect, self.hex, bonus))
        if every:
            yield from eliminate(state, vehicles, "by the air strike")
        elif one:
            yield from eliminate_one(state, US, vehicles, "by the air strike", "17.5")

    @classmethod
    def ready(cls, view: State) -> list[str]:
        able = [name for name in view.in_box(US, "display") if is_allowed(_require_striker, view, name)]
        return able if able and strike_targets(view) else []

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
    if state.require_fresh(name, "display", "17.5").mission != "ground-support":
        raise Illegal(f"{name} is not on a ground support mission", "17.5")


def _require_gunship(state: State, name: str, hex: str) -> None:
    if state.counter(name).arm != "helicopter" or "strike" not in state.counter(name).traits:
        raise Illegal(f"{name} is not an attack helicopter unit, and a strike takes one A-10 unit", "17.5")
    unit = state.require_fresh(name, "map", "17.5")
    state.require_supplied(name, "14.13")
    if state.pack.grid.distance(unit.hex, hex) > HELICOPTER_RANGE:
        raise Illegal(f"{name} is more than {HELICOPTER_RANGE} hexes from {hex}", "17.5")


def _vehicles_in(state: State, hex: str) -> list[str]:
    return [name for name in state.ground(RED) if state.units[name].hex == hex and state.is_motorized(name)]


def strike_targets(state: State) -> list[str]:
    hexes = {state.units[name].hex for name in state.ground(RED) if state.is_motorized(name)}
    return sorted(hexes & state.pack.map.way_hexes)


def gunships(state: State, hex: str) -> list[str]:
    return [name for name in state.in_box(US, "map", "helicopter") if is_allowed(_require_gunship, state, name, hex)]
