"""Records words: the log, sealed notes and simultaneous orders."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from games.kit.errors import Illegal, Unforeseeable
from games.kit.fields import Pattern, Text
from games.kit.flow import Flow, ask_both, ask_plan, tell
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.open_table.rules.common import LABEL, Deed, TableCommand
from games.open_table.state import State

MOST_NOTES, MOST_LINES = 100, 100
NoteName = Annotated[str, Pattern(LABEL, "a one-word name for the note", "NAME")]


class Logged(Deed):
    words: str
    says = 'logged: "{words}"'


class Sealed(Deed):
    name: str
    says = 'sealed the note "{name}".'


class Revealed(Deed):
    name: str
    lines: list[str]

    def predicate(self) -> str:
        return f'revealed the note "{self.name}": {_quoted(self.lines)}'


class PlotsCalled(Deed):
    says = "called for simultaneous orders."


class PlotOpened(Deed):
    lines: list[str]

    def predicate(self) -> str:
        return f"plotted: {_quoted(self.lines)}" if self.lines else "plotted nothing."


def _quoted(lines: list[str]) -> str:
    return "; ".join(f'"{line}"' for line in lines)


class Log(TableCommand):
    words: Text

    syntax = "log {words}"
    help = "Put a move, or anything else, in the record for both to read."
    example = "log 1/11 moves to 1738"
    buttons = [("no moves",)]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from tell(ALL, Logged(side, self.words))


class Seal(TableCommand):
    name: NoteName
    words: Text

    syntax = "seal {name} {words}"
    help = "A sealed note. Your opponent sees only its name. Repeat the name on the next line to write more."
    example = "seal mines 1738 and 1839"

    def verify(self, view: State, side: Side) -> None:
        """Let a note grow only until its writer does something else, so never after they have learnt anything."""
        notes = view.seats[side].notes
        if self.name not in notes and len(notes) >= MOST_NOTES:
            raise Illegal(f"you have {MOST_NOTES} sealed notes already", hint='Free some with "reveal NAME".')
        if self.name in notes and view.writing != self.name:
            hint = "Give this one another name."
            raise Illegal(f'your note "{self.name}" is sealed and cannot be changed', hint=hint)
        _check_room(notes.get(self.name, ()))

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        notes = state.seats[side].notes
        if self.name not in notes:
            yield from tell(ALL, Sealed(side, self.name))
        notes.setdefault(self.name, []).append(self.words)
        state.writing = self.name

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return [cls(f"note-{len(view.seats[side].notes) + 1}", "nothing hidden")]


class Reveal(TableCommand):
    name: NoteName

    syntax = "reveal {name}"
    help = "Open one of your sealed notes."
    example = "reveal mines"

    def verify(self, view: State, side: Side) -> None:
        notes = view.seats[side].notes
        if self.name not in notes:
            raise Illegal(f'you have no sealed note "{self.name}"', hint=f"Yours are: {', '.join(notes) or 'none'}.")

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from tell(ALL, Revealed(side, self.name, state.seats[side].notes.pop(self.name)))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.seats[side].notes)

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return map(cls, view.seats[side].notes)


class Plot(TableCommand):
    words: Text

    syntax = "plot {words}"
    help = "Write a line of simultaneous orders. Both sides' lines are opened once both are in."
    example = "plot Victory ahead 2, then left"
    buttons = [("no change",)]

    def verify(self, view: State, side: Side) -> None:
        _check_room(view.seats[side].plot)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.seats[side].plot.append(self.words)
        yield from ()


class Exchange(TableCommand):
    syntax = "exchange"
    help = "Call for simultaneous orders now, and keep the turn."
    example = "exchange"
    buttons = [()]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from call_for_plots(state, side)


def _check_room(lines: Sequence[object]) -> None:
    if len(lines) >= MOST_LINES:
        raise Illegal(f"a note or a plot may have {MOST_LINES} lines at most")


class Plots(Plan[State, Plot]):
    accepts = (Plot,)

    def prompt(self, view: State) -> str:
        return (
            'Send your simultaneous orders, each line beginning with "plot", or "pass" for none. '
            "Both sides' orders are opened once both are in."
        )

    def options(self, view: State, actor: str | None, earlier: Sequence[Plot]) -> Iterable[Option]:
        return [] if earlier else [Option(Plot("no change"))]

    def check(self, view: State, order: Plot, earlier: Sequence[Plot]) -> Plot:
        _check_room(earlier)
        return order


def call_for_plots(state: State, side: Side) -> Flow[None]:
    """Call for simultaneous orders. A caller who has plotted already is not asked again."""
    state.plotting = [other(side)] if state.seats[side].plot else list(SIDES)
    yield from tell(ALL, PlotsCalled(side))


def exchange_plots(state: State) -> Flow[None]:
    if len(state.plotting) == len(SIDES):
        plans = yield from ask_both(Plots(), Plots())
    else:
        plans = {state.plotting[0]: (yield from ask_plan(state.plotting[0], Plots()))}
    if state.viewer:
        raise Unforeseeable
    state.plotting = []
    for side, seat in state.seats.items():
        yield from tell(ALL, PlotOpened(side, seat.plot + [order.words for order in plans.get(side, ())]))
        seat.plot = []
