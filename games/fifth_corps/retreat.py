"""Trading FP for ground (8.8)."""

from collections.abc import Iterable, Sequence

from games.fifth_corps.arrival import displace
from games.fifth_corps.friction import alive, destroy, gain
from games.fifth_corps.orders import Retreat
from games.fifth_corps.policies import RetreatPolicy
from games.fifth_corps.stacking import counted, joined, mixed, overstacked, subjects_of
from games.fifth_corps.state import PACT, State, Unit
from games.fifth_corps.terrain import Gait, Tariff
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, ask
from games.kit.orders import Hold
from games.kit.questions import Interrupt, Option
from games.kit.sides import other
from games.kit.words import listed

Path = list[str]


class Withdrawal:
    """The ways back for one stack."""

    def __init__(self, ground: Ground, units: list[Unit]) -> None:
        self.ground, self.units, self.origin, self.side = ground, units, units[0].hex, units[0].side
        self.tariff = Tariff(ground, Gait.of(units)._replace(flipped=False))

    def _is_open(self, here: str, there: str) -> bool:
        """Further from the origin (8.89), clear of the enemy, and over no unbridged river (8.83)."""
        ground, enemy = self.ground, other(self.side)
        return (
            ground.grid.distance(self.origin, there) > ground.grid.distance(self.origin, here)
            and not ground.holds(enemy, there)
            and (there not in ground.zone(enemy) or ground.holds(self.side, there))
            and (self.side == PACT or there not in ground.theatre.closed_to_nato)
            and not ground.unbridged(here, there)
            and not overstacked(joined(ground, self.units, there))
        )

    def _rank(self, here: str, there: str, *, last: bool) -> tuple[bool, bool, int]:
        """Lower is preferred: not with another nation (8.85), vacant, on a road, and then the cheapest (8.83)."""
        ground = self.ground
        others = counted(ground.at(there))
        foreign = last and bool(others) and mixed([*self.units, *others])
        return foreign, bool(others), 0 if ground.on_road(here, there) else self.tariff.cost(here, there) or 0

    def paths(self, length: int, here: str = "") -> list[Path]:
        """Every path that takes the best-ranked step each time, of those from which it can be completed."""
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


class Retreating(Interrupt[State, Retreat | Hold]):
    units: list[str]
    result: int
    attacker: str
    """The attacker's hex."""
    counterbattery: bool = False
    accepts, standing = (Retreat, Hold), RetreatPolicy

    def _movers(self, view: State, length: int) -> list[Unit]:
        """The units that would live to retreat that far (8.82)."""
        units = counted(view.named(self.units))
        return [unit for unit in units if unit.fp + self.result - length <= unit.maximum]

    def _obstacle(self, view: State, length: int) -> tuple[str, str] | None:
        """Why the stack may not retreat that many hexes, whatever the ground."""
        units, taken = counted(view.named(self.units)), self.result - length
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
            return "West German units stand until 2 more FP would destroy them", "German doctrine"
        return None

    def paths(self, view: State) -> list[Path]:
        """The shortest first."""
        ground = Ground(view)
        lengths = (length for length in range(1, self.result) if not self._obstacle(view, length))
        return [path for length in lengths for path in Withdrawal(ground, self._movers(view, length)).paths(length)]

    def prompt(self, view: State) -> str:
        units = view.named(self.units)
        levels = listed(f"{unit.name} ({unit.fp}/{unit.maximum} FP)" for unit in units)
        ends = {path[-1]: self.result - len(path) for path in self.paths(view)}
        return (
            f"{levels} in {view.theatre.board.label(units[0].hex)} must take {self.result} FP. "
            f'Write "hold" to take it all, or "retreat to HEX": '
            f"{listed((f'{hex} for {fp} FP' for hex, fp in ends.items()), 'or')}."
        )

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view.named(self.units))

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        paths = {path[-1]: path for path in self.paths(view)}
        retreats = (Option(Retreat(via=path), end, f"{self.result - len(path)} FP") for end, path in paths.items())
        return [Option(Hold(), label=f"{self.result} FP"), *retreats]

    def forced(self, view: State) -> Hold | None:
        return None if self.paths(view) else Hold()

    def check(self, view: State, order: Retreat | Hold) -> Retreat | Hold:
        if isinstance(order, Hold):
            return order
        paths, end = self.paths(view), order.to or next(reversed(order.via), None)
        for path in paths:
            if path[-1] == end and all(hex in path for hex in order.via):
                return Retreat(via=path)
        hint = f"You can retreat to {listed(dict.fromkeys(path[-1] for path in paths), 'or')}."
        if end is None:
            raise Illegal("say where to", "8.8", hint)
        length = view.theatre.grid.distance(view.units[self.units[0]].hex, end)
        if length < len(order.via):
            raise Illegal("each hex of a retreat must be further from where it began", "8.89", hint)
        reason, rule = self._obstacle(view, length) or ("that way is closed, or a better one must be taken", "8.83")
        raise Illegal(reason, rule, hint)

    def describe(self, view: State, order: Retreat | Hold) -> Iterable[str]:
        return [f"Each unit takes {self.result - (len(order.via) if isinstance(order, Retreat) else 0)} FP."]

    def decide(self, view: State, policy: RetreatPolicy) -> Retreat | Hold:
        units = counted(view.named(self.units))
        paths = [path for path in self.paths(view) if policy.most is None or len(path) <= policy.most]

        def is_enough(length: int) -> bool:
            highest = (unit.maximum - 1 if policy.above is None else policy.above for unit in units)
            return all(unit.fp + self.result - length <= most for unit, most in zip(units, highest, strict=True))

        if policy.when == "never" or not paths or (policy.when == "as-needed" and is_enough(0)):
            return Hold()
        enough = [len(path) for path in paths if is_enough(len(path))] if policy.when == "as-needed" else []
        length = min(enough, default=len(paths[-1]))
        fitting = (path for path in paths if len(path) == length)
        return Retreat(via=min(fitting, key=lambda path: self._preference(view, path[-1], policy)))

    def _preference(self, view: State, hex: str, policy: RetreatPolicy) -> tuple[int, ...]:
        """Towards the rally hex; then away from the attacker; then towards home."""
        theatre, side = view.theatre, view.units[self.units[0]].side
        rally = theatre.grid.distance(hex, policy.toward) if policy.toward in theatre.grid and policy.toward else 0
        return rally, -theatre.grid.distance(hex, self.attacker), theatre.file(hex) * (-1 if side == PACT else 1)


def suffer(state: State, question: Retreating, cause: str) -> Flow[Path]:
    """Apply the defender's result, as FP or with a retreat. Gives the hexes retreated through."""
    units = state.named(question.units)
    answer = (yield from ask(units[0].side, question)) if question.result > 1 else Hold()
    path = answer.via if isinstance(answer, Retreat) else []
    for unit in units:
        if path and unit.kind == "static":
            yield from destroy(unit, "the retreat of the units with it")
    yield from gain(units, question.result - len(path), cause)
    if not path:
        return []
    taken = yield from displace(state, alive(units), path)
    yield from gain(units, len(path) - len(taken), "a retreat cut short")
    return taken


def unfulfilled(units: list[Unit], result: int) -> int:
    """What would be left of a result after destroying every one of the units (8.92). Ask before applying it."""
    return max(0, result - max(unit.maximum + 1 - unit.fp for unit in units))
