"""Makes every change to a match. Each function takes the match's lock, and raises `Refused` with the reason."""

from pbem.matches.referee.creation import (
    STAFF,
    copy_to_sandbox,
    create_match,
    decline,
    join,
    join_as_founder,
    take_seat,
)
from pbem.matches.referee.recovery import abandon, confirm_receipt, freeze, propose_continuation
from pbem.matches.referee.resolving import resolve
from pbem.matches.referee.rulings import end, record_act, rekey, resume, stand_in, substitute
from pbem.matches.referee.submitting import Late, Submitted, confirm, save_draft, submit
from pbem.matches.referee.transaction import MatchTransaction, match_transaction
from pbem.matches.slow_work import atomically

__all__ = [
    "STAFF",
    "Late",
    "MatchTransaction",
    "Submitted",
    "abandon",
    "atomically",
    "confirm",
    "confirm_receipt",
    "copy_to_sandbox",
    "create_match",
    "decline",
    "end",
    "freeze",
    "join",
    "join_as_founder",
    "match_transaction",
    "propose_continuation",
    "record_act",
    "rekey",
    "resolve",
    "resume",
    "save_draft",
    "stand_in",
    "submit",
    "substitute",
    "take_seat",
]
