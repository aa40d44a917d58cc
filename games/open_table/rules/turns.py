"""Passes the turn, lets the opponent react in the middle of it, and passes files."""

from collections.abc import Iterable
from typing import Annotated, Self

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Pattern, Text
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.open_table.rules.common import SideEvent, TableCommand
from games.open_table.rules.notes import call_for_plots
from games.open_table.state import PLAYERS, State

LONGEST_FILE_NAME = 100
Digest = Annotated[str, Pattern("[0-9a-f]{64}", "the file's SHA-256", "SHA256")]


class TurnPassed(Event):
    turn: int
    side: Side
    heading = True

    def text(self) -> str:
        return f"Turn {self.turn}: {PLAYERS[self.side]}"


class OpponentAsked(SideEvent):
    words: str
    says = 'asked: "{words}"'


class HandedBack(SideEvent):
    says = "handed the turn back."


class FilePassed(SideEvent):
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

    def check(self, view: State, side: Side) -> Self:
        if view.asked is not None:
            raise Illegal("it is your opponent's turn", hint='Put your question in a "log" line, and write "done".')
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if state.seats[side].plot:
            yield from call_for_plots(state, side)
        state.asked, state.questions = self.words, state.questions + 1
        yield from tell(ALL, OpponentAsked(side, self.words))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.asked is None

    @classmethod
    def suggestions(cls, view: State, side: Side) -> Iterable[Self]:
        return [cls("Any reaction?")]


class PassFile(TableCommand):
    digest: Digest
    name: Text

    syntax = "file {digest} {name}"
    help = "Record a file's hash. Attach the file to your orders, and this line is written for you."
    example = "file e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 turn-3.vlog"

    def check(self, view: State, side: Side) -> Self:
        if len(self.name) > LONGEST_FILE_NAME:
            raise Illegal(f"a file's name may have {LONGEST_FILE_NAME} characters at most")
        return self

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
