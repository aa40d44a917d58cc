"""Read and write chat and private notes, which stay outside the record."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from games.kit.sides import Side
from pbem.actions import Outcome
from pbem.api.actions import action_operation
from pbem.api.base import Body, Page, Paging, SeatEndpoint, operation
from pbem.lobby.seat_actions import SaveNotes, Say
from pbem.matches import chat


class Message(Struct):
    side: Side
    sent: datetime
    text: str
    speaker: Annotated[str, Meta(description="Who held the side then.")]


class Notebook(Body):
    text: Annotated[str, Meta(max_length=chat.MOST_NOTED)]


def _message(said: chat.Said) -> Message:
    return Message(said.side, said.sent, said.text, said.speaker)


def _sent(outcome: Outcome) -> Message:
    return _message(outcome.data)


class Chat(SeatEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[Message]:
        """List what the two players have said, the oldest first."""
        return self.page(chat.conversation(self.match), query, _message)

    post = action_operation("post", Say, "NewMessage", _sent, 201)


class Notes(SeatEndpoint):
    @operation()
    def get(self) -> Notebook:
        """Get your private notes on the match."""
        return Notebook(text=self.window.notes())

    put = action_operation("put", SaveNotes, Notebook)
