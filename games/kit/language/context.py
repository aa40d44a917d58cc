"""Holds what a loosely worded line is read against: the side's names, its open question and the lines above."""

import contextlib
import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Self

from games.kit.engine import effort
from games.kit.errors import Illegal, Postponed, Unforeseeable
from games.kit.fields import HEX_PATTERN
from games.kit.language import english
from games.kit.language.frames import Frame, frame_of, goal_of, group_of, subject_of, units_of
from games.kit.language.lexicon import Lexicon
from games.kit.language.parser import Language
from games.kit.language.statements import Do, Signal, Statement, orders_in
from games.kit.language.tokens import SEPARATORS
from games.kit.orders import Done, Hold, Order, Pass
from games.kit.questions import AnyQuestion, Choice, Plan
from games.kit.syntax import named_in

_MOST_STEPS_A_LINE, _MOST_STEPS = 15_000, 80_000


class _TooTangled(Exception):
    pass


class Steps:
    """Limits the work of reading, for each line and for the whole text."""

    def __init__(self) -> None:
        self._taken = self._limit = 0

    @property
    def are_spent(self) -> bool:
        return self._taken > _MOST_STEPS

    @contextlib.contextmanager
    def for_one_line(self) -> Iterator[None]:
        """Leave the block once it has taken too many."""
        self._limit = min(self._taken + _MOST_STEPS_A_LINE, _MOST_STEPS)
        with contextlib.suppress(_TooTangled):
            yield

    def take(self, steps: int = 1) -> None:
        self._taken += steps
        effort.spend(steps)
        if self._taken > self._limit:
            raise _TooTangled


@dataclass
class Context:
    lexicon: Lexicon
    question: AnyQuestion | None = None
    steps: Steps = field(default_factory=Steps)
    visited: dict[str, set[str]] = field(default_factory=dict)
    """The units that earlier lines name, with the hexes in those lines."""
    destinations: dict[str, str | None] = field(default_factory=dict)
    """Where earlier lines send each unit, or None if they do not say where it ends."""
    headings: dict[str, str] = field(default_factory=dict)
    """The place toward which an earlier line sends each unit or formation."""
    entries: dict[str, str] = field(default_factory=dict)
    """The first hex that an earlier line gives each formation."""
    groups: set[str] = field(default_factory=set)
    """The groups that earlier lines form, in lower case."""
    above: list[list[Statement]] = field(default_factory=list)
    """What the last two lines or sentences have said."""

    @property
    def language(self) -> Language:
        return self.lexicon.game.language

    @cached_property
    def frames(self) -> list[Frame]:
        orders = (order for order in self.language.orders if order not in (Done, Pass, Hold))
        return [frame for order in orders if (frame := frame_of(order))]

    @property
    def known_words(self) -> set[str]:
        return _words_in(self.language)

    @property
    def view(self) -> Any:
        return self.lexicon.views[0][1]

    @property
    def last_order(self) -> Order | None:
        """Return the order just above, if nothing conditional stands around it."""
        last = self.above[-1][-1] if self.above else None
        return last.order if isinstance(last, Do) and last == Do(last.order) else None

    def units_above(self, lines: int = 1) -> list[str]:
        """Return the units that were given orders so many lines or sentences ago."""
        statements = self.above[-lines] if len(self.above) >= lines else []
        return list(
            dict.fromkeys(name for each in statements for order in orders_in(each) for name in subject_of(order))
        )

    def branch(self) -> Self:
        """Return a copy that can take note of lines which may yet be read otherwise."""
        other = copy.copy(self)
        other.visited, other.destinations = dict(self.visited), dict(self.destinations)
        other.entries, other.groups, other.headings = dict(self.entries), set(self.groups), dict(self.headings)
        return other

    def note(self, statements: Sequence[Statement]) -> None:
        """Take in a line that stands above those still to be read."""
        self.above = [*self.above[-1:], list(statements)] if statements else self.above
        for statement in statements:
            orders = orders_in(statement)
            if statement == Signal("next phase") or any(isinstance(order, Done | Pass) for order in orders):
                self.question = None
            for order in orders:
                self._note_order(order)

    def _note_order(self, order: Order) -> None:
        names = list(named_in(order))
        hexes = {name for category, name in names if category not in ("unit", "formation")}
        if group := group_of(order):
            self.groups.add(group.lower())
        if hexes:
            self.destinations |= dict.fromkeys(units_of(order), goal_of(order))
        formations = [name for category, name in names if category == "formation"]
        is_march = (frame := frame_of(type(order))) and frame.verb == "march"
        way = frame.marked("toward") or (frame.marked("to") if is_march else None) if frame else None
        if way and (heading := getattr(order, way.name)):
            self.headings |= dict.fromkeys(units_of(order), heading)
        if not is_march and (hex := next((name for category, name in names if category == "hex"), None)):
            self.entries = dict.fromkeys(formations, hex) | self.entries
        marching = formations if is_march else units_of(order)
        pieces = self.lexicon.pieces.values() if is_march or not formations else ()
        members = [piece.name for piece in pieces if piece.formation in marching]
        for unit in (*members, *(name for category, name in names if category == "unit")):
            self.visited[unit] = self.visited.get(unit, set()) | hexes

    @property
    def has_ended(self) -> bool:
        """Tell whether the line above ends the phase."""
        return bool(self.above) and self.above[-1][-1] in (Do(Done()), Do(Pass()))

    def is_asked_for(self, kind: type[Order]) -> bool:
        return self.question is None or issubclass(kind, self.question.accepts)

    def suits(self, frame: Frame, name: str) -> bool:
        is_unit = frame.actor is not None and frame.actor.category == "unit"
        view = self.lexicon.view_with(name) if is_unit else None
        return view is None or frame.order.suits(view, name)

    def prints_whole(self, order: Order) -> bool:
        """Tell whether the order's text says all that is in it. A part within a part needs the outer one too."""
        try:
            return self.language.order(str(order)) == order
        except Illegal:
            return False

    def is_legal(self, order: Order) -> bool:
        """Tell whether the order could be given now, before any of the lines above it."""
        question = self.question
        if not isinstance(question, Choice | Plan) or not isinstance(order, question.accepts):
            return False
        effort.spend(effort.LINE)
        try:
            question.check(self.view, order, ()) if isinstance(question, Plan) else question.check(self.view, order)
        except (Illegal, Unforeseeable) as error:
            return isinstance(error, Postponed)
        return True

    def may_be_legal(self, order: Order) -> bool:
        """Tell whether the rules may allow the order. They cannot tell for a unit that a line above has moved."""
        is_moved = any(name in self.visited or name.lower() in self.groups for _, name in named_in(order))
        return not self.hits_nothing(order) and (is_moved or self.is_legal(order))

    def hex_attacked(self, order: Order) -> str | None:
        frame = frame_of(type(order))
        target = (
            getattr(order, frame.target.name) if frame and frame.verb in ("attack", "strike") and frame.target else ""
        )
        places = (thing.name for thing in self.lexicon.find(target.lower()) if thing.category == "hex")
        return target if HEX_PATTERN.fullmatch(target) else self.lexicon.hex_of(target) or next(places, None)

    def hex_attacked_above(self) -> str | None:
        orders = (order for each in (self.above[-1] if self.above else ()) for order in orders_in(each))
        return next(filter(None, map(self.hex_attacked, reversed(list(orders)))), None)

    def hits_nothing(self, order: Order) -> bool:
        """Tell whether the order attacks a hex in which no enemy is seen."""
        hex = self.hex_attacked(order)
        return bool(hex and self.lexicon.pieces and not self.lexicon.standing_in(hex, own=False))

    def may_stand_in(self, unit: str, hex: str) -> bool:
        return self.lexicon.hex_of(unit) == hex or hex in self.visited.get(unit, ())


@cache
def _words_in(language: Language) -> set[str]:
    """Return every word that can have a meaning in one of the game's orders."""
    phrases = {phrase for order in language.orders if (frame := frame_of(order)) for phrase in frame.meanings}
    return {*SEPARATORS, "no", "without", *english.NUMBERS, *" ".join(phrases).split()}
