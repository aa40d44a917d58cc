"""Special forces (17.1). How a side has split its teams stays secret: the opponent sees only their effects."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, Unforeseeable
from games.kit.events import PhaseBegan
from games.kit.flow import Flow, ask, ask_both, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.light_division.concepts import die, fatigue
from games.light_division.events import AdvantageUsed, Fatigued, RaidRolled, SpecialForcesRolled, TeamsAssigned
from games.light_division.orders import AssignTeams, LoseTeam, Pick, TeamBox, UseAdvantage
from games.light_division.policies import AdvantagePolicy, TeamsPolicy
from games.light_division.state import LAST_TURN, RED, US, Allocation, State
from games.light_division.strength import Battle, reckon
from games.light_division.targets import PickTarget, eliminate_one, fatigue_one

_WORDING = {
    "NE": "no effect",
    "TA": "Tactical Advantage",
    "DER": "delay enemy reinforcements",
    "REA": "raid an enemy airfield",
    "FEU": "fatigue enemy units",
}
_RAID_ELIMINATES, _RAID_FATIGUES = 0, 2


class SplitTeams(Plan[State, AssignTeams]):
    side: Side
    accepts = (AssignTeams,)

    def prompt(self, view: State) -> str:
        return (
            f"Split your {view.teams[self.side]} special forces teams between long-range and tactical missions, in "
            "secret and for the whole game. If you give no number, half go to each."
        )

    def options(self, view: State, actor: str | None, earlier: Sequence[AssignTeams]) -> Iterable[Option]:
        numbers = range(0 if earlier else view.teams[self.side] + 1)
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


class WhichTeam(Interrupt[State, LoseTeam]):
    """Asked even when one box is empty, since not asking would show that."""

    side: Side
    accepts, standing = (LoseTeam,), TeamsPolicy

    def _boxes(self, view: State) -> dict[TeamBox, int]:
        allocation = view.allocations[self.side]
        boxes: dict[TeamBox, int] = {"long-range": allocation.long_range, "tactical": allocation.tactical}
        return {box: teams for box, teams in boxes.items() if teams}

    def prompt(self, view: State) -> str:
        return f"You lose a team. You have {' and '.join(f'{n} {box}' for box, n in self._boxes(view).items())}."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(LoseTeam(box)) for box in self._boxes(view)]

    def check(self, view: State, order: LoseTeam) -> LoseTeam:
        if order.box not in self._boxes(view):
            raise Illegal(f"you have no {order.box} team", "17.17")
        return order

    def decide(self, view: State, policy: TeamsPolicy) -> LoseTeam:
        boxes = self._boxes(view)
        return LoseTeam(max(boxes, key=lambda box: (box == policy.box, boxes[box])))


def special_forces_phase(state: State) -> Flow[None]:
    if any(state.teams.values()):
        yield from tell(ALL, PhaseBegan("Special Forces Phase"))
    for side in (US, RED):
        if state.teams.get(side):
            yield from _operate(state, side)


def _operate(state: State, side: Side) -> Flow[None]:
    """One roll is read in all three columns (17.12), and teams that are lost take no part (17.17)."""
    if side not in state.allocations:
        raise Unforeseeable
    face = yield from die(f"{state.side_name(side)} special forces")
    row, teams = state.pack.special_forces[face], state.allocations[side]
    mission = "REA" if row.long_range == "DER" and state.turn in (1, LAST_TURN) else row.long_range
    losses = min(row.losses, state.teams[side])
    yield from tell(
        ALL, SpecialForcesRolled(state.side_name(side), face, _WORDING[mission], _WORDING[row.tactical], losses)
    )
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
    """Each long-range team may fatigue a ground unit, until its owner declines (17.16).

    The owner is asked even when those teams are used up, since falling silent would show how many there are.
    """
    for used in range(state.teams[side]):
        if not (fresh := state.fresh(state.ground(other(side)))):
            return
        targets = fresh if used < teams else []
        answer = yield from ask(side, PickTarget(targets, "be fatigued by special forces", "17.16", optional=True))
        if not isinstance(answer, Pick):
            return
        fatigue(state, [answer.unit])
        yield from tell(ALL, Fatigued([answer.unit], "special forces"))


def _raid(state: State, side: Side, teams: int) -> Flow[None]:
    """A die for each team, seen by their owner alone. Carrier aircraft are out of reach (17.15)."""
    faces = []
    for _ in range(teams):
        faces.append((yield from die("airfield raid", side)))
    if faces:
        yield from tell(side, RaidRolled(faces))
    for face in sorted(faces):
        ashore = [n for n in state.in_box(other(side), "display", "air") if "usn" not in state.counter(n).traits]
        if face <= _RAID_ELIMINATES:
            yield from eliminate_one(state, side, ashore, "in an airfield raid", "17.15")
        elif face <= _RAID_FATIGUES:
            yield from fatigue_one(state, side, ashore, "an airfield raid", "17.15")


class DeclareAdvantage(Interrupt[State, UseAdvantage | Hold]):
    """Asked all through a turn in which it was rolled, since falling silent would show how many teams there are."""

    side: Side
    battle: Battle
    accepts, standing = (UseAdvantage, Hold), AdvantagePolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return Hold() not in answer

    def _left(self, view: State) -> int:
        return view.allocations[self.side].advantages if self.side in view.allocations else 0

    def prompt(self, view: State) -> str:
        where = ", ".join(self.battle.hexes)
        return f"Combat in {where}: {reckon(view, self.battle)} Use one of your {self._left(view)} Tactical Advantages?"

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Hold()), Option(UseAdvantage())] if self._left(view) else [Option(Hold())]

    def check(self, view: State, order: UseAdvantage | Hold) -> UseAdvantage | Hold:
        if isinstance(order, UseAdvantage) and not self._left(view):
            raise Illegal("you have no Tactical Advantage left this turn", "17.13")
        return order

    def decide(self, view: State, policy: AdvantagePolicy) -> UseAdvantage | Hold:
        role = "attacking" if self.side == self.battle.side else "defending"
        here = not policy.hexes or not set(policy.hexes).isdisjoint(self.battle.hexes)
        needed = policy.odds is None or not reckon(view, self.battle).exceeds(policy.odds)
        return UseAdvantage() if self._left(view) and policy.when in ("always", role) and here and needed else Hold()


def tactical_advantages(state: State, battle: Battle) -> Flow[dict[str, int]]:
    """The modifiers that the sides declare, the Soviets first: one each at most (17.13, 8.51)."""
    modifiers = {}
    for side in (RED, US):
        if side in state.advantage_rolled and (yield from ask(side, DeclareAdvantage(side, battle))) != Hold():
            state.allocations[side].advantages -= 1
            yield from tell(ALL, AdvantageUsed(state.side_name(side)))
            attacking = side == battle.side
            modifiers[f"the {'attacker' if attacking else 'defender'}'s advantage"] = 1 if attacking else -1
    return modifiers
