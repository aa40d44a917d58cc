"""Find, start and join matches."""

import secrets
from typing import Annotated, Any, Literal

from django.db import transaction
from django.db.models import QuerySet
from msgspec import Meta

from games.kit.sides import Side
from pbem.accounts.admission import invited_player
from pbem.api.base import Body, Endpoint, MatchEndpoint, Page, Paging, PublicEndpoint, SeatEndpoint, operation
from pbem.api.summaries import MatchSummary, Status, latest_summary, summary
from pbem.clocks.terms import TimeControl
from pbem.lobby import creation
from pbem.matches import models, referee
from pbem.matches.referee.creation import MOST_IN_PHRASE

Hash = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Word = Annotated[str, Meta(max_length=100)]
_OPPONENTS: dict[str, creation.Opponent] = {"staff": "staff", "myself": "myself", "anyone": None}


class Joining(Body, kw_only=True):
    phrase: Annotated[str, Meta(max_length=MOST_IN_PHRASE, description="It feeds the dice. By default random.")] = ""
    key: Annotated[Hash | None, Meta(description="An Ed25519 public key, which must then sign every order.")] = None
    anchor: Annotated[Hash | None, Meta(description="The start of your own chain. It needs a key.")] = None


class NewMatch(Joining, kw_only=True):
    game: Word
    scenario: Word
    opponent: Annotated[str, Meta(description="An address to invite, `staff`, `myself`, or `anyone` for a challenge.")]
    side: Side | Literal["either"] = "either"
    options: Annotated[list[Word], Meta(max_length=100)] = []
    offers_drafts: bool = True
    open_to_spectators: bool = False
    terms: Annotated[dict[str, str], Meta(description="More fields of the web's form, such as a clock or a pack.")] = {}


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
    def post(self, body: NewMatch) -> MatchSummary:
        """Start a match, which you join at once. Against the site's host, you join after they have."""
        more: dict[str, Any] = {"offers_drafts": body.offers_drafts, "open_to_spectators": body.open_to_spectators}
        more["clock"], pack = TimeControl.from_fields(body.terms).as_json(), body.terms.get("pack", "")
        with transaction.atomic():
            named = body.opponent
            opponent = _OPPONENTS[named] if named in _OPPONENTS else invited_player(self.player, named)
            terms = creation.MatchTerms(body.game, body.scenario, body.side, opponent, body.options, more, pack)
            match = creation.start_match(self.player, terms, body.phrase, body.key, body.anchor, door="api")
        return latest_summary(match.id, self.player)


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
    def post(self, body: Joining) -> MatchSummary:
        """Accept an invitation, or take up an open challenge."""
        with transaction.atomic():
            seat = self.viewing.seat or referee.take_seat(self.match, self.player)
            referee.join(seat, body.phrase or secrets.token_hex(16), door="api", key=body.key, anchor=body.anchor)
        return latest_summary(self.match.id, self.player, seat.side)


class Decline(SeatEndpoint):
    @operation()
    def post(self) -> MatchSummary:
        """Turn an invitation down, or withdraw your own."""
        referee.decline(self.seat)
        return latest_summary(self.match.id, self.player, self.seat.side)


class Rematch(SeatEndpoint):
    @operation(201)
    def post(self, body: Joining) -> MatchSummary:
        """Invite your opponent to the same terms, with the sides changed over."""
        match = creation.rematch(self.seat, body.phrase, body.key, body.anchor, door="api")
        return latest_summary(match.id, self.player)


class Sandbox(SeatEndpoint):
    @operation(201)
    def post(self) -> MatchSummary:
        """Copy your own view into a practice match with unrelated dice, in which you hold both sides."""
        creation.check_allowance(self.player)
        return latest_summary(referee.copy_to_sandbox(self.seat).id, self.player)
