"""The table of routes that `test_guards.py` tries. An app adds rows with a `ROUTES` list in its tests' `routes.py`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pbem.accounts.models import Player
from pbem.matches import chat, referee
from pbem.matches.models import Match
from tests.matches.playing import player, send, started

SIGN_IN = "to the sign-in page"
"""Stands for a redirect there, in place of a status."""

SECRETS = ("Your mine", "lay 0702", "stand for R2", "a drafted secret", "a noted secret", "red@example.org")
"""What only Red may be shown."""
SAID = "between the two of us"


@dataclass
class World:
    """A match of the example game in which it is Red's move, and Red has every kind of secret."""

    match: Match
    owner: Player
    opponent: Player
    stranger: Player

    @classmethod
    def build(cls):
        match = started()
        send(match, "a", "lay 0702", "standing defence stand for R2")
        send(match, "b", "pass")
        red = match.seat("a")
        referee.save_draft(red, "# a drafted secret\nmove R1 to 0203")
        chat.save_notes(red, "a noted secret")
        chat.say(red, SAID)
        return cls(match, player("red"), player("blue"), player("nosy"))


@dataclass
class Route:
    name: str
    """The URL's name with its namespace; or its pattern, if it has no name."""
    statuses: tuple
    """What the owner, the opponent, a stranger and nobody get."""
    path: Callable[[World], str]
    """Gives the URL, and may first make whatever it names. That belongs to the owner."""
    method: str = "get"
    data: dict = field(default_factory=dict)
    watched: object = None
    """For a match's route: what nobody gets once the match is open to spectators."""
    csrf_exempt: bool = False
