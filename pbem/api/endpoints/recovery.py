"""Let players go on after a restored backup or a fault."""

from typing import Annotated

from msgspec import Meta, Struct

from pbem.actions import Outcome
from pbem.api.actions import action_operation
from pbem.api.base import SeatEndpoint
from pbem.api.summaries import MatchSummary
from pbem.lobby import seat_actions as actions


class Confirmation(Struct):
    outcome: str
    match: MatchSummary


class Continuation(Struct):
    match: Annotated[MatchSummary | None, Meta(description="The new match, once both sides have asked the same.")]


def _confirmation(outcome: Outcome) -> Confirmation:
    return Confirmation(outcome.said, outcome.data)


def _continuation(outcome: Outcome) -> Continuation:
    return Continuation(outcome.data)


class ConfirmReceipt(SeatEndpoint):
    post = action_operation("post", actions.ConfirmReceipt, "KeptReceipt", _confirmation)


class Continue(SeatEndpoint):
    post = action_operation("post", actions.ContinueMatch, "Proposal", _continuation)


class Abandon(SeatEndpoint):
    post = action_operation("post", actions.AbandonMatch, None, MatchSummary)
