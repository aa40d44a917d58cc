"""Decide whether a visitor may see a match, and from which side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.http import Http404

from games.kit.sides import Viewer
from pbem.accounts.models import Player
from pbem.matches.models import Match, Seat
from pbem.matches.window import Window


@dataclass
class Viewing:
    match: Match
    seats: list[Seat]
    own: list[Seat]
    """The seats that the visitor holds: two where they play both sides."""
    seat: Seat | None
    """The seat that they are looking from; None for a spectator."""

    @classmethod
    def find(cls, code: str, visitor: object, side: str | None) -> Self | None:
        """Return None if the match does not exist or may not be seen. `side` chooses among the visitor's own."""
        match = Match.objects.filter(pk=code).first()
        if match is None:
            return None
        seats = list(match.seats.select_related("player"))
        own = [seat for seat in seats if seat.player and seat.player == visitor]
        seat = min(own, key=lambda seat: (seat.side != side, not seat.your_move), default=None)
        found = cls(match, seats, own, None if side == "all" else seat)
        may_see = own or match.open_to_spectators or (isinstance(visitor, Player) and found.is_challenge)
        return found if may_see else None

    @property
    def is_challenge(self) -> bool:
        vacant = any(not seat.player and not seat.staff for seat in self.seats)
        return vacant and self.match.status == Match.Status.INVITING

    @property
    def viewer(self) -> Viewer:
        return self.seat.side if self.seat else "all"

    @cached_property
    def window(self) -> Window:
        return Window(self.match, self.viewer)

    @property
    def held(self) -> Seat:
        """Return the visitor's seat. For a spectator, what needs one does not exist."""
        if self.seat is None:
            raise Http404
        return self.seat
