"""Clubs through the API."""

from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.permissions import IsAuthenticatedOrReadOnly

from pbem.accounts.models import Player
from pbem.api.base import Endpoint, Page, Paging, PublicEndpoint, operation
from pbem.clubs import actions, exports, membership, presenters
from pbem.clubs.models import Club, Event
from pbem.clubs.presenters import EventSheet, EventSummary, Person, RatingList


class ClubSummary(Struct):
    slug: str
    name: str


class ClubSheet(ClubSummary):
    secretaries: list[Person]
    members: list[Person]
    events: list[EventSummary]


class Membership(ClubSummary):
    joined: bool
    secretary: bool


class ClubAnswer(Struct):
    said: str


class _Readable(Endpoint):
    permission_classes = [IsAuthenticatedOrReadOnly]


class Clubs(_Readable):
    @operation()
    def get(self, query: Paging) -> Page[ClubSummary]:
        """Every club."""
        return self.page(Club.objects.all(), query, lambda club: ClubSummary(club.slug, club.name))

    @operation(201)
    def post(self, body: actions.FoundClub) -> ClubSummary:
        """Found a club, with yourself as its secretary."""
        club = membership.found(self.player, body.name)
        return ClubSummary(club.slug, club.name)


class OwnClubs(Endpoint):
    @operation()
    def get(self) -> list[Membership]:
        """The clubs that you belong to, or are invited to."""
        rows = self.player.memberships.select_related("club")
        return [Membership(row.club.slug, row.club.name, row.since is not None, row.secretary) for row in rows]


class OneClub(_Readable):
    @operation()
    def get(self, slug: str) -> ClubSheet:
        """A club's members and events."""
        club = get_object_or_404(Club, pk=slug)
        secretaries = [Person.of(each.player) for each in club.joined if each.secretary]
        members, events = [Person.of(each.player) for each in club.joined], map(presenters.summary, club.events.all())
        return ClubSheet(club.slug, club.name, secretaries, members, list(events))

    @operation()
    def post(self, slug: str, body: actions.ClubAction) -> ClubAnswer:
        """Do something in a club. All but `join` and `leave` are for its secretaries."""
        return ClubAnswer(actions.in_club(get_object_or_404(Club, pk=slug), self.player, body))


class ClubRatings(PublicEndpoint):
    @operation()
    def get(self, slug: str) -> list[RatingList]:
        """For each game: ratings with their histories, reliability, and what each scenario's sides are worth."""
        return presenters.rating_lists(get_object_or_404(Club, pk=slug))


class ClubTable(PublicEndpoint):
    @operation(media="text/csv")
    def get(self, slug: str, table: str) -> bytes:
        """`ratings`, `results` or, for a secretary, `members`."""
        player = self.request.user if isinstance(self.request.user, Player) else None
        return exports.of_club(get_object_or_404(Club, pk=slug), table, player)


class OneEvent(_Readable):
    @operation()
    def get(self, number: int) -> EventSheet:
        """An event's terms, standings and pairings."""
        return presenters.sheet(get_object_or_404(Event, pk=number))

    @operation()
    def post(self, number: int, body: actions.EventAction) -> ClubAnswer:
        """Do something in an event. All but `enter`, `withdraw`, `challenge` and `bid` are for secretaries."""
        return ClubAnswer(actions.in_event(get_object_or_404(Event, pk=number), self.player, body))


class EventTable(PublicEndpoint):
    @operation(media="text/csv")
    def get(self, number: int, table: str) -> bytes:
        """`standings` or `results`."""
        return exports.of_event(get_object_or_404(Event, pk=number), table)
