"""Words and files: the log, sealed notes and simultaneous orders."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, Unforeseeable
from games.kit.flow import Flow, ask_both, ask_plan, tell
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.open_table.events import FilePassed, Logged, PlotOpened, PlotsCalled, Revealed, Sealed
from games.open_table.orders import Log, PassFile, Plot, Reveal, Seal
from games.open_table.state import State

MOST_NOTES, MOST_LINES, LONGEST_FILE_NAME = 100, 100, 100


def log(state: State, side: Side, order: Log) -> Flow[None]:
    yield from tell(ALL, Logged(side, order.words))


def check_file(view: State, side: Side, order: PassFile) -> None:
    if len(order.name) > LONGEST_FILE_NAME:
        raise Illegal(f"a file's name may have {LONGEST_FILE_NAME} characters at most")


def pass_file(state: State, side: Side, order: PassFile) -> Flow[None]:
    yield from tell(ALL, FilePassed(side, order.digest, order.name))


def check_seal(view: State, side: Side, order: Seal) -> None:
    """A note grows only until its writer does something else, so never after they have learnt anything."""
    notes = view.seats[side].notes
    if order.name not in notes and len(notes) >= MOST_NOTES:
        raise Illegal(f"you have {MOST_NOTES} sealed notes already", hint='Free some with "reveal NAME".')
    if order.name in notes and view.writing != order.name:
        raise Illegal(f'your note "{order.name}" is sealed and cannot be changed', hint="Give this one another name.")
    _check_room(notes.get(order.name, ()))


def seal(state: State, side: Side, order: Seal) -> Flow[None]:
    notes = state.seats[side].notes
    if order.name not in notes:
        yield from tell(ALL, Sealed(side, order.name))
    notes.setdefault(order.name, []).append(order.words)
    state.writing = order.name


def check_reveal(view: State, side: Side, order: Reveal) -> None:
    notes = view.seats[side].notes
    if order.name not in notes:
        raise Illegal(f'you have no sealed note "{order.name}"', hint=f"Yours are: {', '.join(notes) or 'none'}.")


def reveal(state: State, side: Side, order: Reveal) -> Flow[None]:
    yield from tell(ALL, Revealed(side, order.name, state.seats[side].notes.pop(order.name)))


def check_plot(view: State, side: Side, order: Plot) -> None:
    _check_room(view.seats[side].plot)


def plot(state: State, side: Side, order: Plot) -> Flow[None]:
    state.seats[side].plot.append(order.words)
    yield from ()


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
    """A caller who has plotted already is not asked again."""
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
