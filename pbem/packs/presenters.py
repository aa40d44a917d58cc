"""Gathers what a player may see of a match's pack."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Page, Paginator

from games.kit.pack_io.differences import Difference
from pbem.accounts.models import Player
from pbem.matches.models import Match, Seat
from pbem.matches.store import Store
from pbem.packs import corrections, library, report_notes, scans, turn_files

_DIFFERENCES_A_PAGE = 200


def may_see_differences(visitor: Player | AnonymousUser, match: Match) -> bool:
    """Say whether the visitor plays in the match or, while it is an open challenge, could take it up."""
    is_open = match.status == Match.Status.INVITING and match.seats.filter(player=None, staff=False).exists()
    return isinstance(visitor, Player) and (is_open or match.seats.filter(player=visitor).exists())


def page_of(differences: list[Difference], number: int) -> "Page[Difference]":
    return Paginator(differences, _DIFFERENCES_A_PAGE).get_page(number)


def for_player(seat: Seat, player: Player, page: int) -> dict[str, Any]:
    """Return the match's corrections, scans and files, and the packs that the player could propose."""
    match, proposal, mine = seat.match, report_notes.open_proposal(seat), report_notes.agreed_packs(seat)[0]
    pending = proposal or mine
    return {
        "proposal": proposal,
        "mine": mine,
        "changes": pending and page_of(library.compared(Store(match).pack, pending), page),
        "consent": pending and corrections.consent(pending),
        "played": report_notes.packs_played(seat),
        "own_packs": library.choices(player, match.game),
        "scan": scans.scan_for(match, seat.side),
        "offered_scans": (offered := list(scans.offered_in(match))),
        "own_scans": [scan for scan in scans.fitted_scans(player, match.game) if scan not in offered],
        "files": turn_files.passed(seat)[::-1],
    }
