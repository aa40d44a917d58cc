"""Tell a side what it needs in order to sign, and let it change its key."""

from typing import Annotated

from msgspec import Meta, Struct

from games.kit.sides import Side
from pbem.api.actions import action_operation
from pbem.api.base import SeatEndpoint, operation
from pbem.api.summaries import MatchSummary
from pbem.lobby.seat_actions import Rekey
from pbem.matches.models import Match


class Signatory(Struct):
    side: Side
    key: str | None
    phrase: Annotated[str | None, Meta(description="As the record holds it; null before you have joined.")]
    seen: Annotated[str | None, Meta(description="The hash of the latest entry; null unless the match is in play.")]
    link_owed: Annotated[int | None, Meta(description="Which link of your chain your next order must carry.")]


class Key(SeatEndpoint):
    @operation()
    def get(self) -> Signatory:
        """Get your side's key, and what its next signed order must hold."""
        signing = self.position.signing() if self.match.status == Match.Status.RUNNING and self.match.steps else None
        party = self.match.ledger["parties"].get(self.seat.side, {})
        seen, owed = (signing.seen, signing.link_owed) if signing else (None, None)
        return Signatory(self.seat.side, party.get("key"), party.get("phrase"), seen, owed)

    put = action_operation("put", Rekey, "NewKey", MatchSummary)
