"""Summarise a match, with only what both sides know, and whether it is the viewer's own move."""

from datetime import datetime
from typing import Annotated, Any, Literal, cast

from msgspec import Meta, Struct

from games.kit.sides import Side
from pbem.clocks.presenters import clock_status
from pbem.lobby import invitations
from pbem.matches import playing_host
from pbem.matches.models import Match, Seat

Status = Literal["inviting", "running", "halted", "frozen", "finished"]


class SeatSummary(Struct):
    side: Side
    name: str
    holder: Literal["player", "staff", "vacant"]
    player: Annotated[str | None, Meta(description="The player's name.")]
    joined: bool
    sealed: Annotated[bool, Meta(description="It has answered the open question.")]
    offers_draw: bool
    runs_out: Annotated[datetime | None, Meta(description="Its time-out, after grace and automatic vacation.")]
    general: Annotated[bool, Meta(description="The staff's seat is played by the general.")]


class Result(Struct):
    winner: Side | None
    verdict: str
    decided: Annotated[
        bool, Meta(description="It ended in a win or a draw, and was not called off or forfeited unplayed.")
    ]
    revealed: Annotated[bool, Meta(description="Its full record can be had.")]


class MatchSummary(Struct):
    id: str
    game: str
    scenario: str
    title: str
    options: list[str]
    pack: str
    clock: dict[str, Any]
    offers_drafts: bool
    open_to_spectators: bool
    sandbox: bool
    continues: str | None
    seats: list[SeatSummary]
    side: Annotated[Side | None, Meta(description="Yours; null for a spectator.")]
    your_move: bool
    status: Status
    working: Annotated[bool, Meta(description="The referee is about to play a step. Ask again in a moment.")]
    question: Annotated[int, Meta(description="The number of steps played, which names the open question.")]
    when: str
    receipt: str
    result: Result | None
    created: datetime
    changed: datetime
    host_side: Annotated[Side | None, Meta(description="The side that this site's host plays. It must join first.")]
    host_notes: Annotated[list[str], Meta(description="If the host plays: what a host can see.")]
    invitation: Annotated[str, Meta(description="While you wait for your opponent: whether they have been mailed.")]


def _seat(seat: Seat) -> SeatSummary:
    holder: Literal["player", "staff", "vacant"] = "player" if seat.player else "staff" if seat.staff else "vacant"
    name = seat.player.name if seat.player else None
    clock = clock_status(seat) if seat.your_move and seat.match.status == Match.Status.RUNNING else None
    return SeatSummary(
        seat.side,
        seat.side_name,
        holder,
        name,
        seat.joined,
        seat.sealed,
        seat.offers_draw,
        clock.runs_out if clock else None,
        seat.general,
    )


def summary(match: Match, viewer: object, side: str | None = None) -> MatchSummary:
    """Summarise a match. A player of both sides sees it from `side`, or else from the side that is to move."""
    seats = list(match.seats.all())
    own = [seat for seat in seats if seat.player and seat.player == viewer and side in (None, seat.side)]
    mine = min(own, key=lambda seat: not seat.your_move, default=None)
    host = playing_host.host_seat(match)
    winner = cast(Side, match.winner) or None
    return MatchSummary(
        id=match.id,
        game=match.game,
        scenario=match.scenario,
        title=match.title,
        options=match.options,
        pack=match.pack_id,
        clock=match.clock,
        offers_drafts=match.offers_drafts,
        open_to_spectators=match.open_to_spectators,
        sandbox=match.sandbox,
        continues=match.continues_id,
        seats=[_seat(seat) for seat in seats],
        side=mine.side if mine else None,
        your_move=bool(mine and mine.your_move and match.status == Match.Status.RUNNING and not match.due_since),
        status=cast(Status, str(match.status)),
        working=bool(match.due_since),
        question=match.steps,
        when=match.when,
        receipt=match.receipt,
        result=Result(winner, match.verdict, match.decided, match.revealed) if match.finished else None,
        created=match.created,
        changed=match.changed,
        host_side=host.side if host else None,
        host_notes=playing_host.notes(match, mine.side if mine else None) if host else [],
        invitation=invitations.progress(mine) if mine else "",
    )


def latest_summary(changed: Match | Seat, viewer: object) -> MatchSummary:
    """Read the match again after a change, and summarise it. A seat gives the side to see it from."""
    code, side = (changed.match_id, changed.side) if isinstance(changed, Seat) else (changed.id, None)
    return summary(Match.objects.prefetch_related("seats__player").get(pk=code), viewer, side)
