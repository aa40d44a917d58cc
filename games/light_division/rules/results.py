"""Applies a combat's result: the losses and the advance (8.6)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.kit.words import counted
from games.light_division.rules.movement import mobility_of
from games.light_division.rules.retreat import retreat
from games.light_division.rules.strength import Battle, units_in
from games.light_division.rules.units import (
    Entry,
    OpenDecision,
    abandon_forts,
    barred_to,
    eliminate,
    listed_first,
    require_room,
    room_for,
    strongest_first,
    with_formations,
    with_helicopters,
)
from games.light_division.schema import BATTALION, COMPANY, REGIMENT, Result
from games.light_division.state import State

_SIZES = {"": 0, "company": COMPANY, "battalion": BATTALION, "regiment": REGIMENT}


class Advanced(Entry):
    def text(self) -> str:
        return f"{self.route('advanced')}."


def describe_result(result: Result, battle: Battle, *, mobile: bool) -> str:
    if result.startswith("NE"):
        return "no effect"
    if result == "AE" or (result[0] == "A" and battle.amphibious):
        return "the attackers are eliminated"
    if result == "DE":
        return "the defenders are eliminated"
    if result[0] == "D" and mobile:
        return "the defenders retreat" + (" and lose a unit" if result == "D2" else "")
    return f"the {'attackers' if result[0] == 'A' else 'defenders'} lose {counted(int(result[1]), 'unit')}"


def apply_result(state: State, battle: Battle, result: Result, *, mobile: bool) -> Flow[None]:
    """Apply a result. AE and DE take whole hexes (8.62), and numbered losses only contributors (8.63, 8.65)."""
    if result[0] == "A" and battle.amphibious:
        yield from eliminate(state, battle.attackers, "on the beach")
    elif result == "AE":
        yield from eliminate(state, units_in(state, [state.units[name].hex for name in battle.attackers]), "in combat")
    elif result == "DE":
        yield from eliminate(state, units_in(state, battle.hexes), "in combat")
    elif result[0] == "D":
        if mobile:
            yield from retreat(state, units_in(state, battle.hexes))
        yield from take_losses(state, other(battle.side), battle.defenders, int(result[1]) - mobile)
    yield from eliminate(state, [name for name in battle.waves if state.units[name].hex], "in its human wave")
    if result[0] == "A" and result != "AE":
        yield from take_losses(state, battle.side, battle.attackers, int(result[1]) - len(battle.waves))


class Lose(Order):
    unit: Unit

    syntax = "lose {unit}"
    help = "Choose the unit to be eliminated."
    example = "lose 1/325"


class LossesPolicy(Policy):
    by: Literal["weakest", "strongest"] = "weakest"
    first: list[Unit] = []

    kind, syntax, example = "losses", "losses {by} [first {first}]", "losses weakest first 901"
    help = "Which of your largest units in a combat is eliminated."


class ChooseLoss(OpenDecision):
    candidates: list[str]
    accepts, standing = (Lose,), LossesPolicy

    def prompt(self, view: State) -> str:
        return f"You must lose one of: {', '.join(self.candidates)}."

    def subjects(self, view: State) -> Sequence[str]:
        return with_formations(view, self.candidates)

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Lose(name)) for name in self.candidates]

    def verify(self, view: State, order: Lose) -> Lose:
        if order.unit not in self.candidates:
            hint = f"Lose {' or '.join(self.candidates)}."
            raise Illegal("a loss falls on one of the largest units that gave a combat value", "8.65", hint)
        return order

    def decide(self, view: State, policy: LossesPolicy) -> Lose:
        ranked = strongest_first(view, self.candidates)
        return Lose(listed_first(ranked[::-1] if policy.by == "weakest" else ranked, policy.first)[0])


def take_losses(state: State, side: Side, contributors: Sequence[str], losses: int) -> Flow[None]:
    """Eliminate the largest units first. Losses beyond the last contributor lapse (8.65)."""
    for _ in range(losses):
        sizes = {name: _SIZES[state.counter(name).size] for name in contributors if state.units[name].hex}
        if not sizes:
            return
        largest = [name for name, size in sizes.items() if size == max(sizes.values())]
        answer = yield from ask(side, ChooseLoss(side, largest))
        yield from eliminate(state, [answer.unit], "in combat")


class Advance(Order):
    units: list[Unit]
    to: Hex

    syntax = "advance {units} to|into {to}"
    help = "Move activated attackers into a hex that the defenders have left."
    example = "advance 1/325 to 3924"


class AdvancePolicy(Policy):
    when: Literal["never", "objectives", "always"] = "never"

    kind, syntax, example = "advance", "advance {when}", "advance objectives"
    help = "Whether to advance after an attack that does not say `advance`. `objectives` means into a control zone."


def may_advance(state: State, name: str, hex: str) -> bool:
    """Tell whether the unit may advance into the hex. Closed terrain stops it, and enemy zones do not (8.67)."""
    unit = state.units[name]
    steps = state.pack.terrain_map.steps(mobility_of(state, [name]))
    return hex in steps[unit.hex] and hex not in barred_to(state, unit.side)


def advancing(state: State, names: Sequence[str], hex: str) -> list[str]:
    """Return as many of the units as can advance into the hex."""
    party: list[str] = []
    for name in names:
        if may_advance(state, name, hex) and room_for(state, [*party, name])(hex):
            party.append(name)
    return party


class MayAdvance(Decision[State]):
    units: list[str]
    hexes: list[str]
    accepts, standing = (Advance, Hold), AdvancePolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} may advance into {' or '.join(self.hexes)}."

    def subjects(self, view: State) -> Sequence[str]:
        return with_formations(view, self.units)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Hold()), *(Option(Advance(advancing(view, self.units, hex), hex), hex) for hex in self.hexes)]

    def decide(self, view: State, policy: AdvancePolicy) -> Advance | Hold:
        zoned = [hex for hex in self.hexes if any(hex in zone for zone in view.pack.zones.values())]
        hexes = {"never": [], "objectives": zoned, "always": self.hexes}[policy.when]
        return Advance(advancing(view, self.units, hexes[0]), hexes[0]) if hexes else Hold()

    def verify(self, view: State, order: Advance) -> Advance:
        require_distinct(order.units)
        for name in order.units:
            if name not in self.units:
                raise Illegal(f"{name} is not one of the activated attackers", "8.67")
            if order.to not in self.hexes or not may_advance(view, name, order.to):
                raise Illegal(f"{name} cannot advance into {order.to}", "8.67")
        require_room(view, order.units, order.to)
        return order


def advance_after(state: State, battle: Battle, activated: list[str], *, ordered: bool) -> Flow[None]:
    """Let the activated attackers move into one of the attacked hexes, if all of those are empty (8.67)."""
    if units_in(state, battle.hexes):
        return
    hexes = [hex for hex in battle.hexes if advancing(state, activated, hex)]
    if not hexes:
        return
    order: Advance | Hold = Advance(advancing(state, activated, hexes[0]), hexes[0])
    if not ordered:
        order = yield from ask(battle.side, MayAdvance(battle.side, activated, hexes))
    if isinstance(order, Advance):
        party, path = with_helicopters(state, order.units), [state.units[order.units[0]].hex, order.to]
        state.fatigue(party)
        yield from tell(ALL, Advanced(party, battle.side, path, state.place(party, order.to)))
        yield from abandon_forts(state)
