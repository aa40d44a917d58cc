"""Read and write chat and private notes, which stay outside the record."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from games.kit.sides import Side
from pbem.api.base import Body, Page, Paging, SeatEndpoint, operation
from pbem.matches import chat


class NewMessage(Body):
    text: Annotated[str, Meta(min_length=1, max_length=chat.MOST_SAID)]


class Message(Struct):
    side: Side
    sent: datetime
    text: str


class Notebook(Body):
    text: Annotated[str, Meta(max_length=chat.MOST_NOTED)]


def _message(said: chat.Said) -> Message:
    return Message(said.side, said.sent, said.text)


class Chat(SeatEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[Message]:
        """List what the two players have said, the oldest first."""
        return self.page(chat.conversation(self.match), query, _message)

    @operation(201)
    def post(self, body: NewMessage) -> Message:
        """Say something to your opponent."""
        return _message(chat.say(self.seat, body.text))


class Notes(SeatEndpoint):
    @operation()
    def get(self) -> Notebook:
        """Get your private notes on the match."""
        return Notebook(text=self.window.notes())

    @operation()
    def put(self, body: Notebook) -> None:
        """Replace your notes."""
        chat.save_notes(self.seat, body.text)
