"""Holds what a report says to a player, before it is rendered as text or HTML."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from games.kit.board import Board
from games.kit.contract import AnyGame, Scenario
from games.kit.engine.briefing import Asked, Briefing
from games.kit.events import Event
from games.kit.scene import Piece, Scene
from games.kit.words import counted
from pbem.reports import citations
from pbem.reports.sizes import Size

if TYPE_CHECKING:
    from pbem.reports.pictures import Picture

MARKER = "--- Write your orders above this line ---"


def length_note(game: AnyGame, scenario: str) -> str:
    mails = game.usual_mails.get(scenario)
    return f"Measured in self-play, it takes about {math.ceil(mails / 2)} mails from each player." if mails else ""


def balance_note(game: AnyGame, scenario: str) -> str:
    if not (balance := game.balance.get(scenario)):
        return ""
    names = game.scenario(game.components(), scenario).sides or game.sides
    wins = " and ".join(f"{names[side]} won {count}" for side, count in balance.wins.items())
    return f"In {counted(balance.games, 'game')} of the {balance.player} against itself, {wins}."


class Section(Struct, omit_defaults=True):
    title: str
    lines: list[str]
    tag: str = ""
    """Set in brackets before each line. Give one where the lines are orders, so that no reply can send them again."""
    table: list[list[str]] = []
    """The same as rows under their headings, which HTML shows in place of the lines."""


class Attachment(Struct):
    name: str
    content_type: str
    content: bytes


class MapRequest(Struct, frozen=True):
    """Names a picture that a player has asked for."""

    kind: Literal["map", "reach", "range"]
    subject: str = ""
    """A hex to centre the map on, or none for the whole map; or the piece whose reach or range is wanted."""


class Remark(Struct, omit_defaults=True):
    """Holds a message to a player, such as a receipt or a refusal, which is sent with a report or alone."""

    paragraphs: list[str] = []
    sections: list[Section] = []
    brief: bool = False
    """Leave the report out."""
    only_chat: bool = False
    """Send it only if the opponent has said something that no other mail has carried."""
    with_record: bool = False
    maps: list[MapRequest] = []
    attachments: list[Attachment] = []
    subject: str = ""
    """For a message that belongs to no match."""
    in_reply_to: str = ""


@dataclass
class Report:
    game: AnyGame
    status: str
    code: str
    title: str
    when: str
    side_name: str
    opponent: str
    remark: Remark
    link: str = ""
    """The match's page, if players can reach the site."""
    rules_link: str = ""
    """The page under which the game's topics are, likewise."""
    receipt: str = ""
    verdict: str = ""
    deadline: str = ""
    notes: list[str] = field(default_factory=list)
    chat: Section | None = None
    briefing: Briefing | None = None
    board: Board | None = None
    earlier: Scene | None = None
    """The scene that the side's last report showed."""
    is_receipt: bool = False
    """It answers the side's own orders, and asks for nothing."""
    lists_units: bool = False
    """It has no picture to show where they are."""
    unpictured: list[Piece] = field(default_factory=list)
    """The pieces on the map that are outside every picture."""
    unpictured_goals: set[str] = field(default_factory=set)
    """The hexes of objectives and markers that are, likewise."""
    events: list[Event] = field(default_factory=list)
    draft: list[str] = field(default_factory=list)
    known_advice: list[str] = field(default_factory=list)
    """The passages of the prompt, and the notes on a draft, that an earlier report has given the player."""
    pictures: list["Picture"] = field(default_factory=list)

    @property
    def subject(self) -> str:
        """Return one subject for the whole match, since Gmail starts a new thread when a subject changes."""
        return f"{self.title}, as {self.side_name} [{self.code}]"

    @property
    def asked(self) -> Asked | None:
        """Return the question to be answered. A match that was ended by a claim or a ruling still has one open."""
        asked = self.briefing and self.briefing.asked
        return asked if asked and not asked.sealed and not self.verdict else None

    @property
    def headline(self) -> str:
        when = f" {self.when}." if self.when else ""
        return {
            "invited": f"You are invited to play {self.side_name} against {self.opponent}.",
            "your-move": f"Your move.{when}",
            "reminder": f"A reminder: it is your move.{when}" if self.when else "A reminder: you have yet to join.",
            "refused": "Nothing was done, and no die was rolled.",
            "finished": f"The match is over: {self.verdict}.",
        }.get(self.status, self._news(when))

    def _news(self, when: str) -> str:
        if self.briefing and not self.asked and not self.verdict:
            return f"Waiting for {self.opponent}.{when}"
        return when.strip() or "The match begins when both sides have joined."

    def invite(self, scenario: Scenario, size: Size, options: Sequence[str]) -> None:
        self.notes[:0] = [
            'To play, reply "join" followed by a few words that nobody could guess. They go into the dice, so that '
            'the host cannot choose them. To turn it down, reply "decline".',
            *filter(
                None, [self.game.summary, scenario.summary, f"{size} {length_note(self.game, scenario.name)}".strip()]
            ),
            *filter(None, [balance_note(self.game, scenario.name)]),
            *(f"Option {name}: {citations.spelt_out(self.game.options[name])}" for name in options),
            *(['You need no rulebook: reply "help rules" for the rules and charts.'] if self.game.reference else []),
            "The host can read orders and foresee dice, so a match that matters needs a host who is not playing in it.",
        ]

    def orders_file(self) -> str:
        """Return the staff draft as a file's text or, where a match has none, a blank form."""
        if self.draft or not (self.briefing and self.briefing.asked):
            return "\n".join(self.draft) + "\n"
        return "".join(f"# {usage.syntax}\n" for usage in self.briefing.asked.orders)
