"""What the players are told."""

from collections.abc import Iterable
from typing import Literal

from games.kit.events import Event
from games.kit.sides import Side
from games.kit.words import counted
from games.open_table.state import PLAYERS, Reported, SecretRoll


def rolled(roll: SecretRoll) -> str:
    """As in "2d6+1 for attack on 1738: 8 (dice 3, 4)"."""
    faces = "" if roll.faces == [roll.total] else f" ({'dice' if roll.faces[1:] else 'die'} {_listed(roll.faces)})"
    return f"{roll.dice} for {roll.purpose}: {roll.total}{faces}"


def claimed(reported: Reported) -> str:
    outcome = {"won": "a win", "lost": "a loss", "drawn": "a draw"}[reported.claim]
    by = f" by {reported.margin}" if reported.margin else ""
    return f"{PLAYERS[reported.side]} reported {outcome}{by}"


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


class Deed(Event):
    """Something that one side did. `says` goes on from that side's name."""

    side: Side

    def text(self) -> str:
        return f"{PLAYERS[self.side]} {self.deed()}"

    def deed(self) -> str:
        return super().text()


class TurnPassed(Event):
    turn: int
    side: Side
    heading = True

    def text(self) -> str:
        return f"Turn {self.turn}: {PLAYERS[self.side]}"


class Rolled(Deed):
    roll: SecretRoll

    def deed(self) -> str:
        return f"rolled {rolled(self.roll)}."


class RolledInSecret(Deed):
    number: int
    says = "made secret roll {number}."


class SecretResult(Event):
    number: int
    roll: SecretRoll

    def text(self) -> str:
        return f"Your secret roll {self.number} was {rolled(self.roll)}."


class RollShown(Deed):
    number: int
    roll: SecretRoll

    def deed(self) -> str:
        return f"showed secret roll {self.number}, checkable at game end: {rolled(self.roll)}."


class Logged(Deed):
    words: str
    says = 'logged: "{words}"'


class Sealed(Deed):
    name: str
    says = 'sealed the note "{name}".'


class Revealed(Deed):
    name: str
    lines: list[str]

    def deed(self) -> str:
        return f'revealed the note "{self.name}": {_quoted(self.lines)}'


class PlotsCalled(Deed):
    says = "called for simultaneous orders."


class PlotOpened(Deed):
    lines: list[str]

    def deed(self) -> str:
        return f"plotted: {_quoted(self.lines)}" if self.lines else "plotted nothing."


def _quoted(lines: list[str]) -> str:
    return "; ".join(f'"{line}"' for line in lines)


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


class ResultReported(Event):
    reported: Reported

    def text(self) -> str:
        return f"{claimed(self.reported)}."


class Disputed(Deed):
    words: str

    def deed(self) -> str:
        return f'disputed the result: "{self.words}"' if self.words else "disputed the result."


class CardsAdded(Deed):
    deck: str
    cards: list[str]
    """As they were written, with ranges. Empty for a deck out of the pack."""
    count: int

    def deed(self) -> str:
        if not self.cards:
            return f"took the deck {self.deck} out of the pack: {counted(self.count, 'card')}."
        return f"put {counted(self.count, 'card')} in {self.deck}: {' '.join(self.cards)}."


class Shuffled(Deed):
    deck: str
    count: int

    def deed(self) -> str:
        return f"shuffled {counted(self.count, 'discard')} back into {self.deck}."


Handling = Literal[
    "drew", "turned up", "stole", "played", "put in play", "discarded", "removed", "returned", "retrieved", "gave",
    "showed",
]  # fmt: skip


class CardsSeen(Deed):
    how: Handling
    deck: str
    cards: list[str]

    def deed(self) -> str:
        return f"{self.how} {_listed(self.cards) or 'an empty hand'} ({self.deck})."


class CardsUnseen(Deed):
    how: Handling
    deck: str
    count: int

    def deed(self) -> str:
        return f"{self.how} {counted(self.count, 'card')} face down ({self.deck})."


class YourCards(Event):
    how: Handling
    cards: list[str]
    says = "You {how} {cards}."
