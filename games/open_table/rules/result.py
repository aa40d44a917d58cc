"""Ends the match when one side reports a result and the other agrees."""

from collections.abc import Iterable
from typing import Self

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Text
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Order
from games.kit.questions import Action, Option
from games.kit.sides import ALL, Side, other
from games.kit.state import Outcome
from games.open_table.rules.common import SideEvent, TableCommand
from games.open_table.state import PLAYERS, Claim, Reported, State


def claimed(reported: Reported) -> str:
    outcome = {"won": "a win", "lost": "a loss", "drawn": "a draw"}[reported.claim]
    by = f" by {reported.margin}" if reported.margin else ""
    return f"{PLAYERS[reported.side]} reported {outcome}{by}"


class ResultReported(Event):
    reported: Reported

    def text(self) -> str:
        return f"{claimed(self.reported)}."


class Disputed(SideEvent):
    words: str

    def predicate(self) -> str:
        return f'disputed the result: "{self.words}"' if self.words else "disputed the result."


class ReportResult(TableCommand):
    claim: Claim
    margin: int = 0

    syntax = "result [i] {claim} [by {margin}]"
    help = "Report how the game went for you. It ends when your opponent agrees."
    example = "result won by 12"

    def check(self, view: State, side: Side) -> Self:
        if self.margin < 0 or (self.margin and self.claim == "drawn"):
            raise Illegal("a margin is what the winner won by", hint='Write "result won by 3" or "result lost by 3".')
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.reported, state.questions = Reported(side, self.claim, self.margin), state.questions + 1
        yield from tell(ALL, ResultReported(state.reported))

    def button_order(self, view: State) -> tuple[object, ...]:
        return (len(view.decks),)

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return [cls("won"), cls("lost"), cls("drawn")]


class Agree(Order):
    syntax = "agree"
    help = "Confirm the reported result, which ends the match."
    example = "agree"


class Dispute(Order):
    words: Text = ""

    syntax = "dispute [{words}]"
    help = "Turn the reported result down. Play goes on."
    example = "dispute I still hold Fulda"


class Confirmation(Action[State, Agree | Dispute]):
    reported: Reported
    accepts = (Agree, Dispute)

    def phase(self, view: State) -> str:
        return f"result {view.questions}"

    def prompt(self, view: State) -> str:
        return f'{claimed(self.reported)}. Write "agree" to end the match so, or "dispute" to play on.'

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Agree()), Option(Dispute())]

    def check(self, view: State, order: Agree | Dispute) -> Agree | Dispute:
        return order


def outcome_of(reported: Reported) -> Outcome:
    if reported.claim == "drawn":
        return Outcome(None, "a draw, as both players agree")
    winner = reported.side if reported.claim == "won" else other(reported.side)
    margin = reported.margin if winner == "a" else -reported.margin
    return Outcome(winner, f"{PLAYERS[winner]} won, as both players agree", margin)


def confirm(state: State, reported: Reported) -> Flow[None]:
    answer = yield from ask(other(reported.side), Confirmation(reported))
    state.reported = None
    if isinstance(answer, Dispute):
        state.idle = 0
        yield from tell(ALL, Disputed(other(reported.side), answer.words))
    else:
        state.outcome = outcome_of(reported)
