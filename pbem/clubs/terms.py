"""Define an event's terms. They are public, and fixed when the event is announced."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.kit.catalogue import find_game
from pbem.actions.reading import LOWER_CASE
from pbem.clocks.terms import USUAL, TimeControl, span
from pbem.reports.report import balance_note, length_note

Name = Annotated[str, Meta(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f\x7f]*$")]
Key = Annotated[Name, LOWER_CASE]
Days = Annotated[int, Meta(ge=0, le=730)]
Kind = Literal["ladder", "round-ladder", "round-robin", "swiss", "knockout"]

KINDS: dict[Kind, str] = {
    "ladder": "Challenge ladder",
    "round-ladder": "Ladder in rounds",
    "round-robin": "Round robin",
    "swiss": "Swiss tournament",
    "knockout": "Knockout",
}
_SIDES = {
    "alternate": "A pairing is one match, and each player gets both sides about equally often.",
    "mirrored": "A pairing is two matches at once, one on each side.",
    "bids": "A pairing is one match. Its players make sealed bids of victory points for sides.",
}


class EventTerms(Struct, kw_only=True, forbid_unknown_fields=True):
    kind: Kind
    game: Key
    scenario: Key
    name: Name
    options: Annotated[list[Name], Meta(max_length=50), LOWER_CASE] = []
    sides: Literal["alternate", "mirrored", "bids"] = "alternate"
    rated: bool = True
    drafts: Annotated[bool, Meta(description="Without the staff's drafts, `orders.txt` is a blank template.")] = True
    starts: Annotated[date | None, Meta(description="In UTC. Without it, the secretary starts the event.")] = None
    answer_days: Annotated[int, Meta(ge=1, le=60, description="To bid, to join, and after a time-out.")] = 7
    rounds: Annotated[int, Meta(ge=0, le=100, description="For a Swiss or a ladder in rounds; 0 for the usual.")] = 0
    round_days: Annotated[Days, Meta(description="A round's length; 0 to wait for its last match.")] = 0
    reach: Annotated[int, Meta(ge=1, le=100, description="How many rungs up a challenge may go.")] = 3
    most_open: Annotated[int, Meta(ge=1, le=10, description="Challenges at a time, made or received.")] = 2
    idle_days: Annotated[Days, Meta(description="Days without a challenge that cost a rung; 0 for never.")] = 30
    clock: TimeControl = USUAL

    @property
    def is_ladder(self) -> bool:
        return self.kind in ("ladder", "round-ladder")

    def in_words(self) -> Iterator[str]:
        if self.kind == "ladder":
            yield (
                f"Challenge a player up to {self.reach} places above you, and take their rung if you win. "
                f"Nobody has more than {self.most_open} open at a time, and nobody on vacation can be challenged."
            )
            if self.idle_days:
                yield f"After {span(self.idle_days * 24)} without a challenge, anyone but the leader drops a rung."
        if self.kind == "round-ladder":
            yield "In each round neighbours play, and the winner takes the higher rung."
        if self.kind == "knockout":
            yield "Where a pairing has no winner, the higher seed goes through."
        if self.round_days and self.kind != "ladder":
            yield f"A round ends after {span(self.round_days * 24)}. A match that ends later wins no points in it."
        yield _SIDES[self.sides]
        yield f"A match that is declined, or not joined within {span(self.answer_days * 24)}, is forfeited."
        if length := length_note(find_game(self.game), self.scenario):
            yield length.replace(" it takes ", " a match takes ")
        yield from filter(None, [balance_note(find_game(self.game), self.scenario)])
        yield str(self.clock)
        if self.clock.kind != "none":
            yield f"A side that stays out of time for {span(self.answer_days * 24)} loses, even without a claim."
        if self.options:
            yield f"Optional rules: {', '.join(self.options)}."
        drafts = "" if self.drafts else " The staff offers no drafts."
        yield f"Matches are {'rated' if self.rated else 'not rated'}, and anyone may watch them.{drafts}"
