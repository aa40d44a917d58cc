"""Find, start and join matches."""

from typing import Annotated

from django.db.models import QuerySet
from msgspec import Meta
from msgspec.structs import asdict

from pbem.actions import perform
from pbem.api.actions import action_operation, body_of, perform_for
from pbem.api.base import Endpoint, MatchEndpoint, Page, Paging, PublicEndpoint, SeatEndpoint, operation
from pbem.api.summaries import MatchSummary, Status, latest_summary, summary
from pbem.clocks.terms import TimeControl
from pbem.lobby import actions
from pbem.matches import models

_Terms = Annotated[dict[str, str], Meta(description="The pack, and the clock's fields as `clock_hours` and so on.")]
NewMatch = body_of(actions.StartMatch, "NewMatch", ("terms", _Terms, {}))
Joining = body_of(actions.JoinMatch, "Joining")


class MatchFilter(Paging, kw_only=True):
    status: Status | None = None
    your_move: Annotated[bool, Meta(description="Only those that await your orders.")] = False


def _matches() -> QuerySet[models.Match]:
    return models.Match.objects.prefetch_related("seats__player").order_by("-created", "id")


class Matches(Endpoint):
    @operation()
    def get(self, query: MatchFilter) -> Page[MatchSummary]:
        """List your matches and invitations, the newest first."""
        seats = models.Seat.objects.filter(player=self.player)
        if query.your_move:
            seats = seats.filter(awaited=True, sealed=False, match__status="running", match__due_since=None)
        if query.status:
            seats = seats.filter(match__status=query.status)
        return self.page(_matches().filter(pk__in=seats.values("match")), query, lambda row: summary(row, self.player))

    @operation(201)
    def post(self, body: NewMatch) -> MatchSummary:  # type: ignore[valid-type]
        """Start a match, which you join at once. Against the site's host, you join after they have."""
        fields = asdict(body)
        terms = fields.pop("terms")
        fields["clock"] = TimeControl.from_fields(terms) if "clock_kind" in terms else fields["clock"]
        fields["pack"] = terms.get("pack", fields["pack"])
        made: MatchSummary = perform_for(self, actions.StartMatch(**fields)).data
        return made


class Challenges(Endpoint):
    @operation()
    def get(self, query: Paging) -> Page[MatchSummary]:
        """List other players' open challenges. Join one to take it up."""
        vacant = _matches().filter(status="inviting", seats__player=None, seats__staff=False).distinct()
        return self.page(vacant.exclude(seats__player=self.player), query, lambda row: summary(row, None))


class Watchable(PublicEndpoint):
    @operation()
    def get(self, query: Paging) -> Page[MatchSummary]:
        """List the matches that are open to spectators."""
        return self.page(_matches().filter(open_to_spectators=True, steps__gt=0), query, lambda row: summary(row, None))


class Match(MatchEndpoint):
    @operation()
    def get(self) -> MatchSummary:
        """Get the match's summary. It is cheap, so poll this, with `If-None-Match`."""
        return summary(self.match, self.request.user, self.viewing.viewer)


class Join(MatchEndpoint):
    @operation()
    def post(self, body: Joining) -> MatchSummary:  # type: ignore[valid-type]
        """Accept an invitation, or take up an open challenge."""
        joined = perform(actions.JoinMatch(**asdict(body)), self.viewing.seat or self.match, self.player, "api")
        return latest_summary(joined.data, self.player)


class Decline(SeatEndpoint):
    post = action_operation("post", actions.DeclineMatch, None, MatchSummary)


class Rematch(SeatEndpoint):
    post = action_operation("post", actions.Rematch, Joining, MatchSummary, 201)


class Sandbox(SeatEndpoint):
    post = action_operation("post", actions.CopyToSandbox, None, MatchSummary, 201)
