"""Applies the defender's result, and lets it retreat to take fewer FP (8.8)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.fifth_corps.rules import slips
from games.fifth_corps.rules.encounters import retreat_or_advance
from games.fifth_corps.rules.friction import alive, destroy, gain
from games.fifth_corps.rules.stacking import mixed, overstacked, stack_with, standing_subjects, without_statics
from games.fifth_corps.rules.terrain import Ground, Mobility, MoveCosts
from games.fifth_corps.state import PACT, State, Unit, Why
from games.kit import fields
from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import other
from games.kit.words import listed

Path = list[str]


class Retreat(Order):
    to: fields.Hex | None = None
    via: list[fields.Hex] = []
    anyway: bool = False

    syntax = "retreat [to {to}] [via {via}] [anyway]"
    help = "Fall back, and gain 1 FP less for each hex."
    example = "retreat to 1636"
    wording = "disengage"


class RetreatPolicy(Policy):
    when: Literal["as-needed", "always", "never"] = "as-needed"
    above: int | None = None
    most: int | None = None
    toward: fields.Hex | None = None

    kind = "retreat"
    syntax = "retreat {when} [above {above} fp] [at most {most} hexes|hex] [toward|towards {toward}]"
    help = (
        "`as-needed` is the shortest retreat that stays below maximum FP (or at the level you give), or failing "
        "that the one that costs fewest FP. `always` takes that one every time."
    )
    example = "retreat as-needed above 2 fp at most 2 hexes toward 1738"


class RetreatPaths:
    """Finds the paths by which one stack may retreat."""

    def __init__(self, ground: Ground, units: list[Unit]) -> None:
        self.ground, self.units, self.origin, self.side = ground, units, units[0].hex, units[0].side
        self.move_costs = MoveCosts(ground, Mobility.of(units)._replace(flipped=False))

    def _is_open(self, here: str, there: str) -> bool:
        """Tell whether a step leads away (8.89), avoids the enemy and crosses no unbridged river (8.83)."""
        ground, enemy = self.ground, other(self.side)
        return (
            ground.grid.distance(self.origin, there) > ground.grid.distance(self.origin, here)
            and not ground.holds(enemy, there)
            and (there not in ground.zone(enemy) or ground.holds(self.side, there))
            and (self.side == PACT or there not in ground.theatre.closed_to_nato)
            and not ground.unbridged(here, there)
            and not overstacked(stack_with(ground, self.units, there))
        )

    def _rank(self, here: str, there: str, *, last: bool) -> tuple[bool, bool, int]:
        """Rank a step, lowest first: not with another nation (8.85), vacant, on a road, then cheapest (8.83)."""
        ground = self.ground
        others = without_statics(ground.at(there))
        foreign = last and bool(others) and mixed([*self.units, *others])
        return foreign, bool(others), 0 if ground.on_road(here, there) else self.move_costs.cost(here, there) or 0

    def paths(self, length: int, here: str = "") -> list[Path]:
        """Return every path that takes the best-ranked step each time, of those from which it can be completed."""
        here = here or self.origin
        if not length:
            return [[]]
        ranked: dict[tuple[bool, bool, int], list[str]] = {}
        for there in self.ground.grid.neighbours(here):
            if self._is_open(here, there):
                ranked.setdefault(self._rank(here, there, last=length == 1), []).append(there)
        for _, hexes in sorted(ranked.items()):
            if found := [[there, *rest] for there in hexes for rest in self.paths(length - 1, there)]:
                return found
        return []


class Retreating(Decision[State]):
    units: list[str]
    result: int
    attacker: str
    """The attacker's hex."""
    counterbattery: bool = False
    accepts, standing = (Retreat, Hold), RetreatPolicy

    def _movers(self, view: State, length: int) -> list[Unit]:
        """Return the units that would live to retreat that far (8.82)."""
        units = without_statics(view.named(self.units))
        return [unit for unit in units if unit.fp + self.result - length <= unit.maximum]

    def _obstacle(self, view: State, length: int) -> Why:
        """Return why the stack may not retreat that many hexes, whatever the ground."""
        units, taken = without_statics(view.named(self.units)), self.result - length
        if any(unit.kind == "helicopter" for unit in units):
            return "a helicopter, and any unit stacked with it, never retreats", "12.12"
        if taken < 1:
            return "at least 1 FP must be taken", "8.8"
        if taken < 2 and any(unit.soft for unit in units):
            return "a soft unit takes 2 FP before it retreats", "8.87"
        if not self._movers(view, length):
            return "no unit would live to retreat", "8.82"
        stubborn = "german-doctrine" in view.options and not self.counterbattery
        if stubborn and any(unit.nation == "German" and unit.fp + taken < unit.maximum - 1 for unit in units):
            return "under German doctrine, West German units stand until 2 more FP would destroy them", "8.8"
        return None

    def paths(self, view: State) -> list[Path]:
        """Return every legal retreat, the shortest first."""
        ground = Ground(view)
        lengths = (length for length in range(1, self.result) if not self._obstacle(view, length))
        return [path for length in lengths for path in RetreatPaths(ground, self._movers(view, length)).paths(length)]

    def _gain(self, view: State, path: Path) -> int:
        """Return the FP that each unit gains on a path, with any interdiction. An empty path is a stand."""
        return self.result - len(path) + slips.interdiction_along(view, view.named(self.units), path)

    def _lost_on(self, view: State, path: Path) -> list[str]:
        """Return the units that would live to retreat, and be destroyed on the way."""
        return slips.destroyed_by(self._movers(view, len(path)), self._gain(view, path))

    def _cheapest(self, view: State) -> list[Path]:
        """Return every legal retreat, those that cost fewest FP first."""
        return sorted(self.paths(view), key=lambda path: self._gain(view, path))

    def prompt(self, view: State) -> str:
        units = view.named(self.units)
        levels = listed(f"{unit.name} ({unit.fp}/{unit.maximum} FP)" for unit in units)
        ends = {end: self._gain(view, path) for end, path in self._by_end(view).items()}
        return (
            f"{levels} in {view.theatre.board.label(units[0].hex)} must take {self.result} FP. "
            f'Write "hold" to take it all, or "retreat to HEX": '
            f"{listed((f'{hex} for {fp} FP' for hex, fp in ends.items()), 'or')}."
        )

    def subjects(self, view: State) -> Sequence[str]:
        return standing_subjects(view.named(self.units))

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        yield Option(Hold(), label=f"{self.result} FP")
        for end, path in self._by_end(view).items():
            yield Option(Retreat(via=path, anyway=bool(self._lost_on(view, path))), end, f"{self._gain(view, path)} FP")

    def _by_end(self, view: State) -> dict[str, Path]:
        """Return the cheapest retreat to each hex, the nearest first."""
        paths = self._cheapest(view)
        return {path[-1]: next(p for p in paths if p[-1] == path[-1]) for path in sorted(paths, key=len)}

    def forced(self, view: State) -> Hold | None:
        return None if self.paths(view) else Hold()

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return True

    def verify(self, view: State, order: Retreat) -> Retreat:
        paths, end = self.paths(view), order.to or next(reversed(order.via), None)
        for path in self._cheapest(view):
            if path[-1] == end and all(hex in path for hex in order.via):
                slips.require_survivors(self._lost_on(view, path), "air interdiction", "14.2", anyway=order.anyway)
                return Retreat(via=path, anyway=order.anyway)
        hint = f"You can retreat to {listed(dict.fromkeys(path[-1] for path in paths), 'or')}."
        if end is None:
            raise Illegal("say where to", "8.8", hint)
        length = view.theatre.grid.distance(view.units[self.units[0]].hex, end)
        if length < len(order.via):
            raise Illegal("each hex of a retreat must be further from where it began", "8.89", hint)
        reason, rule = self._obstacle(view, length) or ("that way is closed, or a better one must be taken", "8.83")
        raise Illegal(reason, rule, hint)

    def describe(self, view: State, order: Retreat | Hold) -> Iterable[str]:
        gain = self._gain(view, order.via if isinstance(order, Retreat) else [])
        lost = slips.destroyed_by(view.named(self.units), gain)
        return [f"Each unit takes {gain} FP{f', which destroys {listed(lost)}' if lost else ''}."]

    def decide(self, view: State, policy: RetreatPolicy) -> Retreat | Hold:
        units = without_statics(view.named(self.units))
        allowed = (path for path in self.paths(view) if policy.most is None or len(path) <= policy.most)
        paths = [path for path in allowed if self._gain(view, path) < self.result]

        def is_enough(path: Path) -> bool:
            highest = (u.maximum - 1 if policy.above is None else min(policy.above, u.maximum) for u in units)
            return all(unit.fp + self._gain(view, path) <= most for unit, most in zip(units, highest, strict=True))

        if policy.when == "never" or not paths or (policy.when == "as-needed" and is_enough([])):
            return Hold()
        enough = [path for path in paths if is_enough(path)] if policy.when == "as-needed" else []

        def rank(path: Path) -> tuple[int, ...]:
            return len(path) * bool(enough), self._gain(view, path), *self._preference(view, path[-1], policy)

        path = min(enough or paths, key=rank)
        return Retreat(via=path, anyway=bool(self._lost_on(view, path)))

    def _preference(self, view: State, hex: str, policy: RetreatPolicy) -> tuple[int, ...]:
        """Rank a hex, lowest first: near the policy's hex, then far from the attacker, then towards home."""
        theatre = view.theatre
        rally = theatre.grid.distance(hex, policy.toward) if policy.toward in theatre.grid and policy.toward else 0
        from_home = theatre.easting(hex) * (-1 if self.side == PACT else 1)
        return rally, -theatre.grid.distance(hex, self.attacker), from_home


def apply_result(state: State, question: Retreating, cause: str) -> Flow[Path]:
    """Apply the defender's result, as FP or with a retreat. Return the hexes retreated through."""
    units = state.named(question.units)
    answer = (yield from ask(question.side, question)) if question.result > 1 else Hold()
    path = answer.via if isinstance(answer, Retreat) else []
    for unit in units:
        if path and unit.kind == "static":
            yield from destroy(unit, "the retreat of the units with it")
    yield from gain(units, question.result - len(path), cause)
    if not path:
        return []
    taken = yield from retreat_or_advance(state, alive(units), path)
    yield from gain(units, len(path) - len(taken), "a retreat cut short")
    return taken


def excess_result(units: list[Unit], result: int) -> int:
    """Return what a result has left after destroying all the units (8.92). Call this before applying it."""
    return max(0, result - max(unit.maximum + 1 - unit.fp for unit in units))
