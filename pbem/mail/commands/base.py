"""Defines a mail command, and the request that it is given."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from games.kit.errors import Refused
from games.kit.language.rewording import Guess
from pbem.accounts.models import Player
from pbem.mail.reader.vocabulary import Form
from pbem.matches.models import Seat
from pbem.reports.report import Remark, Section

Needs = Literal["address", "player", "seat"]
"""`address`: only a registered `From`, which proves nothing, so the command may do no more than send mail there,
unless it carries a secret code of its own.
`player`: a reply to any of our mails. `seat`: a reply to a match's mail."""


@dataclass
class Request:
    """Holds one mail from a player, and the answer that its commands build up."""

    player: Player
    held: Seat | None
    """The seat, where the mail replies to a match's."""
    question: int
    raw: bytes
    message_id: str
    source: str
    """Names the mail, so that its orders count once."""
    received: datetime
    commands: Mapping[str, "Command"]
    orders: list[str] = field(default_factory=list)
    """The game's orders. They are sent after the commands have run, unless one of those takes them away."""
    guesses: list[Guess] = field(default_factory=list)
    """The lines among those that the player must see as they were read, before any is carried out."""
    asked: dict[str, str] = field(default_factory=dict)
    """The player's own words for each command that was read from a request."""
    skipped: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    evidence: list[str] = field(default_factory=list)
    """Comment lines that go into the record with the orders."""
    line: str = ""
    """The command that is now running."""
    words: str = ""
    """What follows its word."""
    answer: Remark = field(default_factory=lambda: Remark(brief=True))
    explained: set[str] = field(default_factory=set)
    """The topics and charts that the answer holds."""
    acknowledgements: list[str] = field(default_factory=list)
    receipted: bool = False
    """Set this where the referee sends a mail of its own in answer."""
    is_held: bool = False
    """The orders were only previewed, and wait for `confirm`."""

    @property
    def seat(self) -> Seat:
        if self.held is None:
            raise Refused('That belongs in a reply to a mail of the match. Write "resend" to get the last one again')
        return self.held

    def tell(self, *paragraphs: str) -> None:
        self.answer.paragraphs += paragraphs

    def show(self, title: str, lines: Iterable[str], tag: str = "") -> None:
        """Give a `tag` where a line could be read as an order or a command."""
        self.answer.sections.append(Section(title, list(lines), tag))

    def acknowledge(self, words: str) -> None:
        """Add a sentence that is not worth a mail of its own. It is left out if the referee answers anyway."""
        self.acknowledgements.append(words)


Run = Callable[[Request], None]


@dataclass(frozen=True)
class Command:
    word: str
    form: Form
    help: str
    needs: Needs
    run: Run


def command(
    word: str, arguments: str = "", *, usage: str = "", needs: Needs = "seat", own_words: bool = False
) -> Callable[[Run], Command]:
    """Turn a function into a mail command. Its docstring becomes the help.

    `arguments` is a regular expression for the rest of the line, which is put in lower case unless `own_words` is set.
    """

    def declare(run: Run) -> Command:
        summary = " ".join((inspect.getdoc(run) or "").split())
        return Command(word, Form(arguments, usage or word, own_words), summary, needs, run)

    return declare
