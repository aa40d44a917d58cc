"""Asks the side to play for its next order, and carries it out."""

from collections.abc import Iterable
from typing import cast

from games.kit.commands import Phase, commands_in
from games.kit.flow import Flow, ask
from games.kit.orders import Done, Pass
from games.kit.questions import Option
from games.kit.sides import other
from games.open_table.rules import cards, decks, dice, notes, turns
from games.open_table.rules.common import TableCommand
from games.open_table.state import State

COMMANDS = commands_in(TableCommand, dice, notes, turns, decks, cards)


class Floor(Phase[State]):
    """Asks for an order from the side whose turn it is, or from the opponent whom it has asked to react."""

    accepts = (*COMMANDS, Done, Pass)

    def phase(self, view: State) -> str:
        return f"turn {view.turn} {self.side}" if view.asked is None else f"reaction {view.questions}"

    def prompt(self, view: State) -> str:
        if view.asked is not None:
            return f'Your opponent asks: "{view.asked}" React with any orders, then write "done" to hand the turn back.'
        return (
            "It is your turn. Log your moves or attach a file, roll dice, and use any notes and cards. "
            'Write "done" to pass the turn; without it you see the results and go on.'
        )

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        offered = [option for kind in COMMANDS for option in kind.options(view, self.side, actor)]
        offered.sort(key=lambda option: cast(TableCommand, option.order).button_order(view))
        return [*offered, Option(Done())]


def play(state: State) -> Flow[None]:
    if state.reported:
        side = other(state.reported.side)
        yield from (yield from ask(side, turns.Confirmation(state.reported))).carry_out(state, side)
    elif state.plotting:
        yield from notes.exchange_plots(state)
    else:
        side = state.to_play if state.asked is None else other(state.to_play)
        order = yield from ask(side, Floor(side))
        state.writing, state.begun = "", True
        if not isinstance(order, Done | Pass | turns.ReportResult):
            state.idle = 0
        yield from order.carry_out(state, side) if isinstance(order, TableCommand) else turns.end_turn(state, side)
