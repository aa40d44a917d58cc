"""Let players go on after a restored backup or a fault."""

from typing import Annotated

from msgspec import Meta, Struct

from pbem.api.base import Body, Count, SeatEndpoint, operation
from pbem.api.summaries import MatchSummary, latest_summary
from pbem.matches import referee


class KeptReceipt(Body):
    receipt: Annotated[str, Meta(max_length=1000, description="The latest that you hold from before the restore.")]


class Confirmation(Struct):
    outcome: str
    match: MatchSummary


class Proposal(Body):
    step: Annotated[Count | None, Meta(description="Go on after this step. By default the latest.")] = None


class Continuation(Struct):
    match: Annotated[MatchSummary | None, Meta(description="The new match, once both sides have asked the same.")]


class ConfirmReceipt(SeatEndpoint):
    @operation()
    def post(self, body: KeptReceipt) -> Confirmation:
        """Show that a frozen match has lost nothing, or that it has."""
        outcome = referee.confirm_receipt(self.seat, body.receipt)
        return Confirmation(outcome, latest_summary(self.match.id, self.player, self.seat.side))


class Continue(SeatEndpoint):
    @operation()
    def post(self, body: Proposal) -> Continuation:
        """Ask to go on from a halted match, or from one that a restore has ended, as a new match with fresh dice."""
        match = referee.propose_continuation(self.seat, body.step)
        return Continuation(latest_summary(match.id, self.player) if match else None)


class Abandon(SeatEndpoint):
    @operation()
    def post(self) -> MatchSummary:
        """Give up a match that a restore has ended, so that both sides get its full record."""
        referee.abandon(self.seat)
        return latest_summary(self.match.id, self.player, self.seat.side)
