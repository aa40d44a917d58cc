"""Show clubs and their events, and route their actions."""

from django.shortcuts import get_object_or_404
from msgspec import Struct
from rest_framework.permissions import IsAuthenticatedOrReadOnly

from pbem.accounts.models import Player
from pbem.actions import Outcome
from pbem.api.actions import action_operation, any_action
from pbem.api.base import Endpoint, Page, Paging, PublicEndpoint, operation
from pbem.clubs import actions, exports, presenters
from pbem.clubs.member_lists import ListPreview
from pbem.clubs.models import Club, Competition
from pbem.clubs.names import People, Person
from pbem.clubs.presenters import ClubSummary, CorrectionNote, EventSheet, EventSummary, RatingList


class ClubSheet(ClubSummary):
    secretaries: list[Person]
    members: list[Person]
    events: list[EventSummary]
    corrections: list[CorrectionNote]


class Membership(ClubSummary):
    joined: bool
    secretary: bool


class ClubAnswer(Struct):
    said: str
    preview: ListPreview | None = None


def _answer(outcome: Outcome) -> ClubAnswer:
    return ClubAnswer(outcome.said, outcome.data)


class _Readable(Endpoint):
    permission_classes = [IsAuthenticatedOrReadOnly]


class Clubs(_Readable):
    @operation()
    def get(self, query: Paging) -> Page[ClubSummary]:
        """List every club."""
        return self.page(Club.objects.all(), query, lambda club: ClubSummary(club.slug, club.name))

    post = action_operation("post", actions.StartClub, "FoundClub", ClubSummary, 201)


class OwnClubs(Endpoint):
    @operation()
    def get(self) -> list[Membership]:
        """List the clubs that you belong to, or are invited to."""
        rows = self.player.memberships.select_related("club")
        return [Membership(row.club.slug, row.club.name, row.since is not None, row.secretary) for row in rows]


class OneClub(_Readable):
    @operation()
    def get(self, slug: str) -> ClubSheet:
        """Get a club's members and events."""
        club = get_object_or_404(Club, pk=slug)
        people = People(club)
        secretaries = [people.person(each.player) for each in club.joined if each.secretary]
        members, events = (
            [people.person(each.player) for each in club.joined],
            map(presenters.summary, club.events.all()),
        )
        return ClubSheet(club.slug, club.name, secretaries, members, list(events), presenters.corrections(club, people))

    post = any_action(actions.CLUB, "Do something in a club. Most actions are for its secretaries.", _answer)


class ClubRatings(PublicEndpoint):
    @operation()
    def get(self, slug: str) -> list[RatingList]:
        """Get each game's ratings with their histories, reliability, and what each scenario's sides are worth."""
        return presenters.rating_lists(get_object_or_404(Club, pk=slug))


class ClubTable(PublicEndpoint):
    @operation(media="text/csv")
    def get(self, slug: str, table: str) -> bytes:
        """Download `ratings`, `results` or, for a secretary, `members`."""
        player = self.request.user if isinstance(self.request.user, Player) else None
        return exports.of_club(get_object_or_404(Club, pk=slug), table, player)


class OneEvent(_Readable):
    @operation()
    def get(self, number: int) -> EventSheet:
        """Get an event's terms, standings and pairings."""
        return presenters.sheet(get_object_or_404(Competition, pk=number))

    post = any_action(actions.EVENT, "Do something in an event. Most actions are for secretaries.", ClubAnswer)


class EventTable(PublicEndpoint):
    @operation(media="text/csv")
    def get(self, number: int, table: str) -> bytes:
        """Download `standings` or `results`."""
        return exports.of_event(get_object_or_404(Competition, pk=number), table)
