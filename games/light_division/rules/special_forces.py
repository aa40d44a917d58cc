"""Runs the special forces (17.1). A side's split of its teams is secret: the opponent sees only effects."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.commands import Decision
from games.kit.dice import d10
from games.kit.errors import Illegal, Unforeseeable
from games.kit.events import Event, PhaseBegan
from games.kit.fields import Hex, Ratio
from games.kit.flow import Flow, ask, ask_both, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.light_division.rules.strength import Battle, combat_odds
from games.light_division.rules.units import Fatigued, Pick, PickTarget, eliminate_one, fatigue_one
from games.light_division.state import LAST_TURN, RED, US, Allocation, State

TeamBox = Literal["long-range", "tactical"]
WORDING = {
    "NE": "no effect",
    "TA": "Tactical Advantage",
    "DER": "delay enemy reinforcements",
    "REA": "raid an enemy airfield",
    "FEU": "fatigue enemy units",
}
_RAID_ELIMINATES, _RAID_FATIGUES = 0, 2


class TeamsAssigned(Event):
    long_range: int
    tactical: int
    says = "Your special forces: {long_range} on long-range missions, {tactical} on tactical missions."


class SpecialForcesRolled(Event):
    side: str
    die: int
    long_range: str
    tactical: str
    losses: int
    says = "{side} special forces, die {die}. Long range: {long_range}. Tactical: {tactical}. Teams lost: {losses}."


class RaidRolled(Event):
    dice: list[int]
    says = "Your teams raided an airfield, and rolled {dice}."


class AdvantageUsed(Event):
    side: str
    says = "{side} used a Tactical Advantage."


class AssignTeams(Order):
    number: int
    box: TeamBox

    syntax = "assign {number} teams|team to {box}"
    help = "Put special forces teams in one mission box, secretly and for good. The rest go in the other."
    example = "assign 4 teams to long-range"
    wording = (
        "long range reconnaissance|long range recon|lrrp = long-range; special forces|sf|box|recon|reconnaissance ="
    )


class SplitTeams(Plan[State, AssignTeams]):
    side: Side
    accepts = (AssignTeams,)

    def prompt(self, view: State) -> str:
        return (
            f"Split your {view.teams[self.side]} special forces teams between long-range and tactical missions, in "
            "secret and for the whole game. If you give no number, half go to each."
        )

    def options(self, view: State, actor: str | None, earlier: Sequence[AssignTeams]) -> Iterable[Option]:
        teams = view.teams[self.side]
        numbers = sorted(range(0 if earlier else teams + 1), key=lambda number: number != teams // 2)
        return [Option(AssignTeams(number, "long-range")) for number in numbers]

    def check(self, view: State, order: AssignTeams, earlier: Sequence[AssignTeams]) -> AssignTeams:
        teams, lines = view.teams[self.side], [*earlier, order]
        if len({line.box for line in lines}) < len(lines):
            raise Illegal(f"you have already filled the {order.box} box", "17.11")
        if not 0 <= order.number <= teams or (earlier and sum(line.number for line in lines) != teams):
            raise Illegal(f"you have {teams} teams, and each goes in one box", "17.11")
        return order

    def forced(self, view: State) -> list[AssignTeams] | None:
        return None if view.teams[self.side] else []


def assign_teams(state: State) -> Flow[None]:
    if not any(state.teams.values()):
        return
    plans = yield from ask_both(SplitTeams(RED), SplitTeams(US))
    for side in SIDES:
        teams = state.teams[side]
        order = plans[side][0] if plans[side] else AssignTeams(teams // 2, "long-range")
        long_range = order.number if order.box == "long-range" else teams - order.number
        state.allocations[side] = Allocation(long_range, teams - long_range)
        if teams:
            yield from tell(side, TeamsAssigned(long_range, teams - long_range))


class LoseTeam(Order):
    box: TeamBox

    syntax = "lose {box} team"
    help = "Say which mission box loses a special forces team."
    example = "lose tactical team"


class SpecialForcesPolicy(Policy):
    @classmethod
    def applies(cls, view: State) -> bool:
        return any(teams for side, teams in view.teams.items() if side == view.viewer)


class TeamsPolicy(SpecialForcesPolicy):
    box: Literal["fuller", "long-range", "tactical"] = "fuller"

    syntax, example = "teams lose {box}", "teams lose tactical"
    help = "Which mission box loses special forces teams first."
    wording = "special forces; from|box|first ="


class WhichTeam(Decision[State]):
    """Asks which box loses a team. It is asked even when one box is empty, since not asking would show that."""

    accepts, standing, rule = (LoseTeam,), TeamsPolicy, "17.17"

    def _boxes(self, view: State) -> dict[TeamBox, int]:
        allocation = view.allocations[self.side]
        boxes: dict[TeamBox, int] = {"long-range": allocation.long_range, "tactical": allocation.tactical}
        return {box: teams for box, teams in boxes.items() if teams}

    def prompt(self, view: State) -> str:
        return f"You lose a team. You have {' and '.join(f'{n} {box}' for box, n in self._boxes(view).items())}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(LoseTeam(box)) for box in self._boxes(view)]

    def decide(self, view: State, policy: TeamsPolicy) -> LoseTeam:
        boxes = self._boxes(view)
        return LoseTeam(max(boxes, key=lambda box: (box == policy.box, boxes[box])))


def special_forces_phase(state: State) -> Flow[None]:
    if any(state.teams.values()):
        yield from tell(ALL, PhaseBegan("Special Forces Phase"))
    for side in (US, RED):
        if state.teams.get(side):
            yield from _roll_for_teams(state, side)


def _roll_for_teams(state: State, side: Side) -> Flow[None]:
    """Roll once, and read it in all three columns (17.12). Teams that are lost take no part (17.17)."""
    if side not in state.allocations:
        raise Unforeseeable
    face = yield from d10(f"{state.side_name(side)} special forces")
    row, teams = state.pack.special_forces[face], state.allocations[side]
    mission = "REA" if row.long_range == "DER" and state.turn in (1, LAST_TURN) else row.long_range
    losses = min(row.losses, state.teams[side])
    results = WORDING[mission], WORDING[row.tactical]
    yield from tell(ALL, SpecialForcesRolled(state.side_name(side), face, *results, losses))
    for _ in range(losses):
        lost = yield from ask(side, WhichTeam(side))
        state.teams[side] -= 1
        teams.long_range -= lost.box == "long-range"
        teams.tactical -= lost.box == "tactical"
    if row.tactical == "TA" and state.teams[side]:
        teams.advantages = teams.tactical
        state.advantage_rolled.append(side)
    if mission == "DER":
        state.delays[other(side)] = teams.long_range
    elif mission == "REA":
        yield from _raid(state, side, teams.long_range)
    elif mission == "FEU":
        yield from _harass(state, side, teams.long_range)


def _harass(state: State, side: Side, teams: int) -> Flow[None]:
    """Let each long-range team fatigue a ground unit, until its owner declines (17.16).

    The owner is asked even when those teams are used up, since falling silent would show how many there are.
    """
    for used in range(state.teams[side]):
        if not (fresh := state.fresh(state.ground(other(side)))):
            return
        targets = fresh if used < teams else []
        question = PickTarget(side, targets, "be fatigued by special forces", "17.16", optional=True)
        if not isinstance(answer := (yield from ask(side, question)), Pick):
            return
        state.fatigue([answer.unit])
        yield from tell(ALL, Fatigued([answer.unit], "special forces"))


def _raid(state: State, side: Side, teams: int) -> Flow[None]:
    """Roll a die for each team, which their owner alone sees. Carrier aircraft are out of reach (17.15)."""
    faces = []
    for _ in range(teams):
        faces.append((yield from d10("airfield raid", side)))
    if faces:
        yield from tell(side, RaidRolled(faces))
    for face in sorted(faces):
        ashore = [n for n in state.in_box(other(side), "display", "air") if "usn" not in state.counter(n).traits]
        if face <= _RAID_ELIMINATES:
            yield from eliminate_one(state, side, ashore, "in an airfield raid", "17.15")
        elif face <= _RAID_FATIGUES:
            yield from fatigue_one(state, side, ashore, "an airfield raid", "17.15")


class UseAdvantage(Order):
    syntax = "use advantage"
    help = "Spend a Tactical Advantage on this combat."
    example = "use advantage"
    wording = "spend|play|take; tactical ="


class AdvantagePolicy(SpecialForcesPolicy):
    when: Literal["always", "attacking", "defending", "never"] = "always"
    odds: Ratio | None = None
    hexes: list[Hex] = []

    syntax = "advantage {when} [up to {odds}] [in {hexes}]"
    help = "When to spend a Tactical Advantage, perhaps only up to some odds or in some hexes."
    example = "advantage defending in 3924"
    wording = (
        "tactical advantage; attack|on the attack = attacking; defend|defence|defense = defending; spend|only|when ="
    )


class DeclareAdvantage(Decision[State]):
    """Offers a Tactical Advantage in each combat of the turn, since not asking would show how many are left."""

    battle: Battle
    accepts, standing = (UseAdvantage, Hold), AdvantagePolicy

    def _left(self, view: State) -> int:
        return view.allocations[self.side].advantages if self.side in view.allocations else 0

    def prompt(self, view: State) -> str:
        where, odds = ", ".join(self.battle.hexes), combat_odds(view, self.battle).in_words
        return f"Combat in {where}: {odds} Use one of your {self._left(view)} Tactical Advantages?"

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Hold()), Option(UseAdvantage())] if self._left(view) else [Option(Hold())]

    def decide(self, view: State, policy: AdvantagePolicy) -> UseAdvantage | Hold:
        role = "attacking" if self.side == self.battle.side else "defending"
        here = not policy.hexes or not set(policy.hexes).isdisjoint(self.battle.hexes)
        needed = policy.odds is None or not combat_odds(view, self.battle).exceeds(policy.odds)
        return UseAdvantage() if self._left(view) and policy.when in ("always", role) and here and needed else Hold()

    def verify(self, view: State, order: UseAdvantage) -> UseAdvantage:
        if not self._left(view):
            raise Illegal("you have no Tactical Advantage left this turn", "17.13")
        return order


def tactical_advantages(state: State, battle: Battle) -> Flow[dict[str, int]]:
    """Ask each side for at most one advantage, the Soviets first, and return the modifiers (17.13, 8.51)."""
    modifiers = {}
    for side in (RED, US):
        if side in state.advantage_rolled and (yield from ask(side, DeclareAdvantage(side, battle))) != Hold():
            state.allocations[side].advantages -= 1
            yield from tell(ALL, AdvantageUsed(state.side_name(side)))
            attacking = side == battle.side
            modifiers[f"the {'attacker' if attacking else 'defender'}'s advantage"] = 1 if attacking else -1
    return modifiers
