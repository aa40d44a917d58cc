"""Enforces the stacking limits (7.1), and averages the FP levels of a new stack (7.3)."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Literal

from games.fifth_corps.rules.friction import destroy
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.kit import fields
from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL
from games.kit.units import names_of
from games.kit.words import listed

LIMITS = {
    PACT: ("three units, only one of them a regiment", "7.11"),
    NATO: ("two units", "7.12"),
}


class Averaged(Event):
    units: list[str]
    fp: int

    def text(self) -> str:
        return f"{listed(self.units)} stacked, and now have {self.fp} FP each."


class Lose(Order):
    units: list[fields.Unit]

    syntax = "lose {units}"
    help = "Give up units from a hex that is overstacked."
    example = "lose Tk/20G"
    wording = "disband|scrap"


class LossPolicy(Policy):
    which: Literal["weakest", "most-worn"] = "weakest"
    first: list[fields.Unit] = []

    kind = "losses"
    syntax = "losses {which} [first {first}]"
    help = "Which units to give up when a hex is overstacked. `weakest` goes by victory points, then by strength."
    example = "losses most-worn first Tk/20G"
    wording = "overstack|overstacking; most tired|most fatigued|most worn out = most-worn; if|overstacked ="


def without_statics(units: Iterable[Unit]) -> list[Unit]:
    """Leave out static battalions, which do not count for stacking (25.21)."""
    return [unit for unit in units if unit.kind != "static"]


def overstacked(units: Iterable[Unit]) -> bool:
    stack = without_statics(units)
    if len(stack) < 2 or stack[0].side == NATO:
        return len(stack) > 2
    return len(stack) > 3 or sum(unit.size == "regiment" for unit in stack) > 1


def mixed(units: Iterable[Unit]) -> bool:
    """Tell whether NATO units of different nations are together (7.12)."""
    return len({unit.nation for unit in without_statics(units) if unit.side == NATO}) > 1


def stack_with(ground: Ground, units: Sequence[Unit], hex: str) -> list[Unit]:
    """Return the stack that there would be if the units stopped in a hex."""
    names = {unit.name for unit in units}
    return [*units, *(unit for unit in ground.at(hex) if unit.name not in names)]


def has_room(ground: Ground, units: Sequence[Unit], hex: str) -> bool:
    stack = stack_with(ground, units, hex) if hex in ground.stacks else units
    return not overstacked(stack) and not mixed(stack)


def require_room(ground: Ground, units: Sequence[Unit], hex: str, *, overstack: bool) -> None:
    """Refuse a stack of two nations, and an overstack that the order did not ask for (7.1)."""
    stack = stack_with(ground, units, hex)
    if mixed(stack):
        raise Illegal(f"units of different nations may not stop together in {hex}", "7.12")
    if overstacked(stack) and not overstack:
        limit, rule = LIMITS[units[0].side]
        hint = 'Stop elsewhere; or add "overstack", and thin the hex out before any combat and before the phase ends.'
        raise Illegal(f"{hex} would hold {listed(names_of(stack))}, and the limit is {limit}", rule, hint)


def mean_level(levels: Sequence[int]) -> int:
    """Return the average FP level, rounded up (7.31)."""
    return -(-sum(levels) // len(levels))


def average(state: State, arrivals: list[Unit], residents: list[Unit]) -> Flow[None]:
    """Give a new stack one FP level and flip it, unless that would destroy one of its units (7.33, 7.35)."""
    stack = [unit for unit in without_statics([*arrivals, *residents]) if not (unit.is_support or unit.frozen)]
    groups = [[unit for unit in group if unit in stack] for group in (arrivals, residents)]
    if not all(groups) or "individual-friction" in state.options:
        return
    level = mean_level([mean_level([unit.fp for unit in group]) for group in groups])
    if all(level <= unit.maximum for unit in stack):
        changed = any(unit.fp != level or not unit.flipped for unit in stack)
        for unit in stack:
            unit.fp, unit.flipped = level, True
        if changed:
            yield from tell(ALL, Averaged(names_of(stack), level))


def standing_subjects(units: Sequence[Unit]) -> list[str]:
    """Return the names whose standing orders apply: the units, and then their formations."""
    return [*(unit.name for unit in units), *(unit.formation for unit in units if unit.formation)]


class Overstacked(Decision[State]):
    hex: str
    accepts, standing = (Lose,), LossPolicy

    def prompt(self, view: State) -> str:
        choices = listed((f'"{option.order}"' for option in self.choices(view)), "or")
        return f"{view.theatre.board.label(self.hex)} is overstacked (rule 7.0). Write {choices}."

    def subjects(self, view: State) -> Sequence[str]:
        return standing_subjects(Ground(view).at(self.hex))

    def _possible_losses(self, view: State) -> list[list[Unit]]:
        """Return the smallest sets of units whose loss mends the stack."""
        stack = without_statics(Ground(view).at(self.hex))
        by_size = ([keep for keep in combinations(stack, size) if not overstacked(keep)] for size in (3, 2, 1))
        return [[unit for unit in stack if unit not in keep] for keep in next(filter(None, by_size))]

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Lose(names_of(lost))) for lost in self._possible_losses(view)]

    def verify(self, view: State, order: Lose) -> Lose:
        if all(sorted(order.units) != sorted(names_of(lost)) for lost in self._possible_losses(view)):
            raise Illegal(f"name just enough units in {self.hex} to bring it within the limit", "7.0")
        return order

    def decide(self, view: State, policy: LossPolicy) -> Lose:
        def loss_value(lost: list[Unit]) -> tuple[int, int, int]:
            points = sum(abs(unit.worth) for unit in lost) if policy.which == "weakest" else 0
            value = sum(unit.attack + unit.defence if policy.which == "weakest" else -unit.fp for unit in lost)
            return sum(unit.name not in policy.first for unit in lost), points, value

        return Lose(names_of(min(self._possible_losses(view), key=loss_value)))


def crowded_hexes(state: State) -> list[str]:
    return [hex for hex, stack in Ground(state).stacks.items() if overstacked(stack)]


def enforce_limits(state: State) -> Flow[None]:
    """Make the owner lose units from each overstacked hex, as at every combat and at a phase's end (7.0)."""
    for hex, stack in Ground(state).stacks.items():
        if overstacked(stack):
            order = yield from ask(stack[0].side, Overstacked(stack[0].side, hex))
            for unit in state.named(order.units):
                yield from destroy(unit, "overstacking")
