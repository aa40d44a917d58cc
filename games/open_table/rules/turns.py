"""Passes the turn with any files, lets the opponent react in it, and ends the match on an agreed result."""

from collections.abc import Iterable
from typing import Annotated

from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Pattern, Text
from games.kit.flow import Flow, tell
from games.kit.questions import Action, Option
from games.kit.sides import ALL, Side, other
from games.kit.state import Outcome
from games.open_table.rules.common import Deed, TableCommand
from games.open_table.rules.notes import call_for_plots
from games.open_table.state import PLAYERS, Claim, Reported, State

LONGEST_FILE_NAME = 100
Digest = Annotated[str, Pattern("[0-9a-f]{64}", "the file's SHA-256", "SHA256")]


class TurnPassed(Event):
    turn: int
    side: Side
    heading = True

    def text(self) -> str:
        return f"Turn {self.turn}: {PLAYERS[self.side]}"


class OpponentAsked(Deed):
    words: str
    says = 'asked: "{words}"'


class HandedBack(Deed):
    says = "handed the turn back."


class FilePassed(Deed):
    digest: str
    name: str
    says = 'passed the file "{name}" (SHA-256 {digest}).'

    def enclosures(self) -> Iterable[tuple[str, str]]:
        return [(self.digest, self.name)]


class AskOpponent(TableCommand):
    words: Text

    syntax = "ask {words}"
    help = "Let your opponent react in the middle of your turn. Their `done` hands it back."
    example = "ask Any defensive fire at 1738?"
    buttons = [("Any reaction?",)]

    def verify(self, view: State, side: Side) -> None:
        if view.asked is not None:
            raise Illegal("it is your opponent's turn", hint='Put your question in a "log" line, and write "done".')

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if state.seats[side].plot:
            yield from call_for_plots(state, side)
        state.asked, state.questions = self.words, state.questions + 1
        yield from tell(ALL, OpponentAsked(side, self.words))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.asked is None


class PassFile(TableCommand):
    digest: Digest
    name: Text

    syntax = "file {digest} {name}"
    help = "Record a file's hash. Attach the file to your orders, and this line is written for you."
    example = "file e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 turn-3.vlog"

    def verify(self, view: State, side: Side) -> None:
        if len(self.name) > LONGEST_FILE_NAME:
            raise Illegal(f"a file's name may have {LONGEST_FILE_NAME} characters at most")

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from tell(ALL, FilePassed(side, self.digest, self.name))


def end_turn(state: State, side: Side) -> Flow[None]:
    if state.seats[side].plot:
        yield from call_for_plots(state, side)
    if state.asked is not None:
        state.asked = None
        yield from tell(ALL, HandedBack(side))
        return
    state.to_play, state.turn, state.idle = other(side), state.turn + (side == "b"), state.idle + 1
    yield from tell(ALL, TurnPassed(state.turn, state.to_play))


class ResultReported(Event):
    reported: Reported

    def text(self) -> str:
        outcome = {"won": "a win", "lost": "a loss", "drawn": "a draw"}[self.reported.claim]
        by = f" by {self.reported.margin}" if self.reported.margin else ""
        return f"{PLAYERS[self.reported.side]} reported {outcome}{by}."


class Disputed(Deed):
    words: str

    def predicate(self) -> str:
        return f'disputed the result: "{self.words}"' if self.words else "disputed the result."


class ReportResult(TableCommand):
    claim: Claim
    margin: int = 0

    syntax = "result [i] {claim} [by {margin}]"
    help = "Report how the game went for you. It ends when your opponent agrees."
    example = "result won by 12"
    buttons = [("won",), ("lost",), ("drawn",)]

    def verify(self, view: State, side: Side) -> None:
        if self.margin < 0 or (self.margin and self.claim == "drawn"):
            raise Illegal("a margin is what the winner won by", hint='Write "result won by 3" or "result lost by 3".')

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.reported, state.questions = Reported(side, self.claim, self.margin), state.questions + 1
        yield from tell(ALL, ResultReported(state.reported))

    def button_order(self, view: State) -> tuple[object, ...]:
        return (len(view.decks),)


class Agree(Command[State]):
    syntax = "agree"
    help = "Confirm the reported result, which ends the match."
    example = "agree"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        reported, state.reported = state.reported, None
        assert reported
        if reported.claim == "drawn":
            state.outcome = Outcome(None, "a draw, as both players agree")
        else:
            winner = reported.side if reported.claim == "won" else side
            margin = reported.margin if winner == "a" else -reported.margin
            state.outcome = Outcome(winner, f"{PLAYERS[winner]} won, as both players agree", margin)
        yield from ()


class Dispute(Command[State]):
    words: Text = ""

    syntax = "dispute [{words}]"
    help = "Turn the reported result down. Play goes on."
    example = "dispute I still hold Fulda"

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.reported, state.idle = None, 0
        yield from tell(ALL, Disputed(side, self.words))


class Confirmation(Action[State, Agree | Dispute]):
    reported: Reported
    accepts = (Agree, Dispute)

    def phase(self, view: State) -> str:
        return f"result {view.questions}"

    def prompt(self, view: State) -> str:
        return f'{ResultReported(self.reported).text()} Write "agree" to end the match so, or "dispute" to play on.'

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Agree()), Option(Dispute())]

    def check(self, view: State, order: Agree | Dispute) -> Agree | Dispute:
        return order
