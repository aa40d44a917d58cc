"""Advances the attackers after combat (8.9), and makes the Pact follow a retreat (8.9A)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec.structs import replace

from games.fifth_corps.rules import slips
from games.fifth_corps.rules.combat.retreat import Path
from games.fifth_corps.rules.encounters import retreat_or_advance
from games.fifth_corps.rules.friction import alive
from games.fifth_corps.rules.stacking import has_room, standing_subjects
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import State, Unit
from games.kit import fields
from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import other
from games.kit.units import names_of
from games.kit.words import listed

_WHY_NOT = {
    "held": "the defenders did not retreat (rule 8.91)",
    "no-excess": "destroying the defenders used up the whole result, and only what is left over gives one (rule 8.92)",
    "nobody": "no unit that could advance is left (rule 8.95)",
    "barred": "no unit could follow legally and safely (rule 8.97, rule 8.98)",
}


class NoAdvance(Event):
    """Tells a side why the advance that it ordered did not happen."""

    hex: str
    why: Literal["held", "no-excess", "nobody", "barred"]
    notable = True

    def text(self) -> str:
        return f"There was no advance into {self.hex}: {_WHY_NOT[self.why]}."


class Advance(Order):
    units: list[fields.Unit]
    to: fields.Hex | None = None
    via: list[fields.Hex] = []
    anyway: bool = False

    syntax = "advance {units} [to {to}] [via {via}] [anyway]"
    help = "Advance after combat. With no hex given, the units follow the path of retreat to its end."
    example = "advance 29/20G to 1738"


class AdvancePolicy(Policy):
    who: Literal["least", "all"] = "least"
    most: int | None = None

    kind = "advance"
    syntax = "advance {who} [at most {most} hexes|hex]"
    help = "For attacks without `advance`: only what Soviet doctrine demands, or all that can safely follow."
    example = "advance all at most 1 hex"
    wording = "always = all; never|minimum|as little as possible = least; no more than|up to|only = at most"


def _is_linked(ground: Ground, path: Path) -> bool:
    return all(ground.grid.distance(one, another) == 1 for one, another in pairwise(path))


class Advancing(Decision[State]):
    units: list[str]
    """Those that may still advance."""
    trail: Path
    """The path of retreat: the defender's hex, and each other hex that it left."""
    length: int
    bound: list[str] = []
    """One of these must follow the whole trail."""
    accepts, standing = (Advance, Hold), AdvancePolicy

    def _followable(self, ground: Ground) -> Path:
        """Return the trail, as far as the first enemy unit that the retreat passed through."""
        closed = ground.closed_to(self.side)
        return self.trail[: next((i for i, hex in enumerate(self.trail) if hex in closed), len(self.trail))]

    def _may_step(self, ground: Ground, units: list[Unit], path: Path, there: str) -> bool:
        if ground.holds(other(self.side), there) or there in ground.off_limits(self.side) or there in path:
            return False
        if not path:
            return not any(unit.is_support and ground.unbridged(unit.hex, there) for unit in units)
        strayed = path != self.trail[: len(path)]
        return not ground.unbridged(path[-1], there) and not (strayed and path[-1] in ground.zone(other(self.side)))

    def paths(self, ground: Ground, units: list[Unit]) -> Iterator[Path]:
        """Yield one path to each hex where the units can end, along the trail if it can be (8.93, 8.94, 8.98)."""
        frontier: list[Path] = [[]]
        seen: set[str] = set()
        while frontier:
            path = frontier.pop(0)
            if path and has_room(ground, units, path[-1]):
                yield path
            if len(path) < self.length:
                onward = self.trail[len(path) : len(path) + 1] if path == self.trail[: len(path)] else []
                for there in [*onward, *(ground.grid.neighbours(path[-1]) if path else ())]:
                    if there not in seen and self._may_step(ground, units, path, there):
                        seen.add(there)
                        frontier.append([*path, there])

    def _is_legal(self, ground: Ground, units: list[Unit], path: Path) -> bool:
        steps = all(self._may_step(ground, units, path[:index], hex) for index, hex in enumerate(path))
        return _is_linked(ground, path) and steps and path[0] == self.trail[0] and len(path) <= self.length

    def duty(self, ground: Ground) -> Path:
        """Return the path that Soviet doctrine demands, if any unit is bound by it and can take it."""
        path = self._followable(ground) if self.bound else []
        while path and not any(has_room(ground, [unit], path[-1]) for unit in ground.state.named(self.bound)):
            path = path[:-1]
        return path

    def _does_duty(self, ground: Ground, names: list[str], path: Path) -> bool:
        duty = self.duty(ground)
        return not duty or (path[: len(duty)] == duty and not set(names).isdisjoint(self.bound))

    def prompt(self, view: State) -> str:
        duty = self.duty(Ground(view))
        must = f" Doctrine sends {listed(self.bound, 'or')} to {duty[-1]} first." if duty else ' Or write "hold".'
        return (
            f"{listed(self.units)} may advance {self.length} hexes at most, beginning with {self.trail[0]}. "
            f'The path of retreat is {" ".join(self.trail)}. Write "advance UNIT... to HEX".{must}'
        )

    def subjects(self, view: State) -> Sequence[str]:
        return standing_subjects(view.named(self.units))

    def actors(self, view: State) -> Sequence[str]:
        return self.units

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        ground = Ground(view)
        if actor is None:
            everyone = self.decide(view, AdvancePolicy("all"))
            return [Option(order) for order in ([] if self.duty(ground) else [Hold()]) + [everyone]]
        paths = (path for path in self.paths(ground, [view.units[actor]]) if self._does_duty(ground, [actor], path))
        return [Option(_order(view, [actor], path), path[-1]) for path in paths]

    def forced(self, view: State) -> Advance | Hold | None:
        orders = [option.order for name in self.units for option in self.options(view, name)]
        if not orders:
            return Hold()
        only = orders[0] if self.bound and len(orders) == len(self.units) == 1 else None
        return only if isinstance(only, Advance) else None

    def check(self, view: State, order: Advance | Hold) -> Advance | Hold:
        ground = Ground(view)
        names = list(dict.fromkeys(order.units)) if isinstance(order, Advance) else []
        path = self._path(ground, order) if isinstance(order, Advance) else []
        if not self._does_duty(ground, names, path):
            line = f"advance {self.bound[0]} to {self.duty(ground)[-1]}"
            raise Illegal("a unit that attacked must first follow the path of retreat", "8.9A", f'Write "{line}".')
        if isinstance(order, Hold):
            return order
        slips.require_survivors(_lost_on(view, names, path), "air interdiction", "14.2", anyway=order.anyway)
        return Advance(names, via=path, anyway=order.anyway)

    def _path(self, ground: Ground, order: Advance) -> Path:
        for name in order.units:
            if name not in self.units:
                raise Illegal(f"{name} may not advance", "8.95", f"{listed(self.units)} may.")
        units = ground.state.named(list(dict.fromkeys(order.units)))
        path = [*order.via, *([order.to] if order.to and order.to not in order.via else [])] or self._followable(ground)
        if path and not has_room(ground, units, path[-1]):
            raise Illegal(f"{path[-1]} has no room for them", "8.97")
        if path and self._is_legal(ground, units, path):
            return path
        paths = list(self.paths(ground, units))
        spelt_out = not order.to and path[:1] == self.trail[:1] and _is_linked(ground, path)
        for found in [] if spelt_out else paths:
            if found[-1:] == path[-1:] and all(hex in found for hex in path):
                return found
        hint = f"They can reach {listed((found[-1] for found in paths), 'or')}."
        raise Illegal("an advance cannot go that way", "8.91" if len(path) > self.length else "8.94", hint)

    def decide(self, view: State, policy: AdvancePolicy) -> Advance | Hold:
        ground = Ground(view)
        duty = self.duty(ground)
        path = duty or (self._followable(ground)[: policy.most] if policy.who == "all" else [])
        going: list[Unit] = []
        doomed = _lost_on(view, self.units, path)
        units = sorted(
            view.named(self.units), key=lambda u: (u.name not in self.bound, u.name in doomed, -u.attack, u.fp)
        )
        for unit in units:
            fits = path and has_room(ground, [*going, unit], path[-1]) and self._is_legal(ground, [unit], path)
            wanted = (duty and not going) or (policy.who == "all" and unit.name not in doomed)
            if fits and wanted and (going or not unit.is_support):
                going.append(unit)
        return _order(view, names_of(going), path) if going else Hold()


def _lost_on(view: State, names: list[str], path: Path) -> list[str]:
    return slips.lost_to_interdiction(view, view.named(names), path, view.phase.active.units)


def _order(view: State, names: list[str], path: Path) -> Advance:
    return Advance(names, via=path, anyway=bool(_lost_on(view, names, path)))


def advance(state: State, question: Advancing, *, everyone: bool) -> Flow[None]:
    """Ask until the attacker holds or has nobody left, since units may advance to different hexes (8.97)."""
    willing = len(question.units)
    while question.units:
        answer = question.decide(state, AdvancePolicy("all")) if everyone else (yield from ask(question.side, question))
        if isinstance(answer, Hold):
            if everyone and len(question.units) == willing:
                yield from tell(question.side, NoAdvance(question.trail[0], "barred"))
            return
        units = state.named(answer.units)
        yield from retreat_or_advance(state, units, answer.via, question.trail)
        left = [unit.name for unit in alive(state.named(question.units)) if unit.name not in answer.units]
        question = replace(question, units=left, bound=[])
