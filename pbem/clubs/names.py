"""Name a club's players, so that two of the same name can be told apart."""

import re
from collections import Counter

from django.db.models import Q
from msgspec import Struct

from pbem.accounts.models import Player
from pbem.clubs.models import Club, Entrant

_HANDLE = re.compile(r"player-([0-9]+)")


class Person(Struct):
    handle: str
    name: str
    label: str
    """The name, with the handle after it if another of the club's players has the same."""


def handle(player: Player) -> str:
    """Return a name that tells a member from any other of the same name."""
    return f"player-{player.pk}"


class People:
    """Names the members of a club, and those who have played in it."""

    def __init__(self, club: Club | None = None) -> None:
        self._names: dict[int, str] = {}
        if club:
            known = Q(pk__in=club.joined.values("player"))
            known |= Q(pk__in=Entrant.objects.filter(event__club=club).values("player"))
            known |= Q(pk__in=club.club_matches.values("a")) | Q(pk__in=club.club_matches.values("b"))
            self._names = dict(Player.objects.filter(known).values_list("pk", "name"))
        self._counts = Counter(name.casefold() for name in self._names.values())

    def label(self, player: Player) -> str:
        return f"{player} ({handle(player)})" if self._counts[player.name.casefold()] > 1 else player.name

    def person(self, player: Player) -> Person:
        return Person(handle(player), player.name, self.label(player))

    def spelt_out(self, text: str) -> str:
        """Put a label in place of each handle in the text."""
        players = Player.objects.in_bulk(map(int, _HANDLE.findall(text)))
        return _HANDLE.sub(lambda found: self.label(players[int(found[1])]), text)


def label(club: Club, player: Player) -> str:
    return People(club).label(player)
