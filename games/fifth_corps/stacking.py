"""Stacking limits (7.1), and the averaging of FP levels in a new stack (7.3)."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from games.fifth_corps.events import Averaged
from games.fifth_corps.friction import destroy
from games.fifth_corps.orders import Lose
from games.fifth_corps.policies import LossPolicy
from games.fifth_corps.state import NATO, PACT, State, Unit, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, ask, tell
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL
from games.kit.words import listed

LIMITS = {
    PACT: ("three units, only one of them a regiment", "7.11"),
    NATO: ("two units", "7.12"),
}


def counted(units: Iterable[Unit]) -> list[Unit]:
    """Static battalions stack free (25.21)."""
    return [unit for unit in units if unit.kind != "static"]


def overstacked(units: Iterable[Unit]) -> bool:
    stack = counted(units)
    if len(stack) < 2 or stack[0].side == NATO:
        return len(stack) > 2
    return len(stack) > 3 or sum(unit.size == "regiment" for unit in stack) > 1


def mixed(units: Iterable[Unit]) -> bool:
    """Whether NATO units of different nations are together (7.12)."""
    return len({unit.nation for unit in counted(units) if unit.side == NATO}) > 1


def joined(ground: Ground, units: Sequence[Unit], hex: str) -> list[Unit]:
    """The stack that there would be if the units stopped in a hex."""
    names = {unit.name for unit in units}
    return [*units, *(unit for unit in ground.at(hex) if unit.name not in names)]


def has_room(ground: Ground, units: Sequence[Unit], hex: str) -> bool:
    stack = joined(ground, units, hex) if hex in ground.stacks else units
    return not overstacked(stack) and not mixed(stack)


def require_room(ground: Ground, units: Sequence[Unit], hex: str, *, overstack: bool) -> None:
    """Overstacking is legal until a combat or the phase's end, but costly enough that an order must ask for it."""
    stack = joined(ground, units, hex)
    if mixed(stack):
        raise Illegal(f"units of different nations may not stop together in {hex}", "7.12")
    if overstacked(stack) and not overstack:
        limit, rule = LIMITS[units[0].side]
        hint = 'Stop elsewhere; or add "overstack", and thin the hex out before any combat and before the phase ends.'
        raise Illegal(f"{hex} would hold {listed(names_of(stack))}, and the limit is {limit}", rule, hint)


def mean_level(levels: Sequence[int]) -> int:
    """Averages round up (7.31)."""
    return -(-sum(levels) // len(levels))


def average(state: State, arrivals: list[Unit], residents: list[Unit]) -> Flow[None]:
    """Give a new stack one FP level and flip it, unless that would destroy one of its units (7.33, 7.35)."""
    groups = [
        [unit for unit in counted(group) if not (unit.is_support or unit.frozen)] for group in (arrivals, residents)
    ]
    if not all(groups) or "individual-friction" in state.options:
        return
    level = mean_level([mean_level([unit.fp for unit in group]) for group in groups])
    stack = [unit for group in groups for unit in group]
    if all(level <= unit.maximum for unit in stack):
        changed = any(unit.fp != level or not unit.flipped for unit in stack)
        for unit in stack:
            unit.fp, unit.flipped = level, True
        if changed:
            yield from tell(ALL, Averaged(names_of(stack), level))


def subjects_of(units: Sequence[Unit]) -> list[str]:
    """Whose standing orders speak for some units, the narrowest first."""
    return [*(unit.name for unit in units), *(unit.formation for unit in units if unit.formation)]


class Overstacked(Interrupt[State, Lose]):
    hex: str
    accepts, standing = (Lose,), LossPolicy

    def prompt(self, view: State) -> str:
        choices = listed((f'"{option.order}"' for option in self.options(view, None)), "or")
        return f"{view.theatre.board.label(self.hex)} is overstacked (7.0). Write {choices}."

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(Ground(view).at(self.hex))

    def _choices(self, view: State) -> list[list[Unit]]:
        """The smallest sets of units whose loss mends the stack."""
        stack = counted(Ground(view).at(self.hex))
        kept = next(
            fits for size in (3, 2, 1) if (fits := [k for k in combinations(stack, size) if not overstacked(k)])
        )
        return [[unit for unit in stack if unit not in keep] for keep in kept]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Lose(names_of(lost))) for lost in self._choices(view)]

    def check(self, view: State, order: Lose) -> Lose:
        if all(sorted(order.units) != sorted(names_of(lost)) for lost in self._choices(view)):
            raise Illegal(f"name just enough units in {self.hex} to bring it within the limit", "7.0")
        return order

    def decide(self, view: State, policy: LossPolicy) -> Lose:
        def regret(lost: list[Unit]) -> tuple[int, int]:
            value = sum(unit.attack + unit.defence if policy.which == "weakest" else -unit.fp for unit in lost)
            return sum(unit.name not in policy.first for unit in lost), value

        return Lose(names_of(min(self._choices(view), key=regret)))


def enforce_limits(state: State) -> Flow[None]:
    """At every combat, and at the end of a phase (7.0)."""
    for hex, stack in Ground(state).stacks.items():
        if overstacked(stack):
            order = yield from ask(stack[0].side, Overstacked(hex))
            for unit in state.named(order.units):
                yield from destroy(unit, "overstacking")
