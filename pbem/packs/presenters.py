"""Gathers what a player may see of a pack, and of a match's pack."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Page, Paginator
from django.db.models import Count

from games.kit.pack_io.differences import Difference, key_fields, keyed
from games.kit.pack_io.layouts import Layout
from games.kit.pack_io.sheets import Sheet, table_sheet
from games.kit.packs import Pack
from pbem.accounts.models import Player
from pbem.matches.models import Match, Seat
from pbem.matches.store import Store, stored_pack
from pbem.packs import corrections, library, report_notes, scans, turn_files
from pbem.packs.models import OwnPack, PackInUse

_DIFFERENCES_A_PAGE = 200


class ChangedChart(NamedTuple):
    file: str
    sheet: Sheet
    rows: list[list[tuple[str, str]]]
    """The changed lines, with each cell as it was and as it is."""


class Changes(NamedTuple):
    """Holds a page of differences: those in charts as the charts are printed, and the others as a list."""

    page: "Page[Difference]"
    charts: list[ChangedChart]
    listed: list[Difference]


def may_see_differences(visitor: Player | AnonymousUser, match: Match) -> bool:
    """Say whether the visitor plays in the match, or could take it up and it has only the shipped values."""
    if not isinstance(visitor, Player):
        return False
    is_open = match.status == Match.Status.INVITING and match.seats.filter(player=None, staff=False).exists()
    return (is_open and match.pack_id == match.rules.shipped_pack.hash) or match.seats.filter(player=visitor).exists()


def changes(base: Pack, pack: Pack, number: int) -> Changes:
    page = Paginator(library.compared(base, pack), _DIFFERENCES_A_PAGE).get_page(number)
    charts, drawn = [], set()
    for name in dict.fromkeys(each.file for each in page if each.file.endswith(".csv")):
        before, after = base.files.get(name, []), pack.files.get(name, [])
        if before and (layout := Layout.of(kind := type(before[0]), pack, [*before, *after])):
            old, new = (keyed(rows, key_fields(kind, before)) for rows in (before, after))
            changed = dict.fromkeys(each.row for each in page if each.file == name and each.column)
            labels = [label for label in changed if layout.holds(old[label]) and layout.holds(new[label])]
            was, now = (table_sheet(kind, [rows[label] for label in labels], pack, layout) for rows in (old, new))
            pairs = [list(zip_longest(*lines, fillvalue="")) for lines in zip(was.rows, now.rows, strict=True)]
            charts += [ChangedChart(name, now, pairs)] if labels else []
            drawn |= {(name, label) for label in labels}
    return Changes(page, charts, [each for each in page if (each.file, each.row) not in drawn])


def corrected_match(own: OwnPack) -> Match | None:
    """Return the running match that the pack was copied from, if its owner still plays in it."""
    return Match.objects.filter(pk=own.copied_from, status=Match.Status.RUNNING, seats__player=own.owner_id).first()


def seats_with_proposals(player: Player) -> list[Seat]:
    """List the player's seats whose opponents wait for an answer to a correction."""
    uses = PackInUse.objects.filter(match__status=Match.Status.RUNNING, match__seats__player=player)
    offered = uses.values("match").annotate(packs=Count("id")).filter(packs__gt=1).values("match")
    seats = player.seats.filter(match__in=offered).select_related("match")
    return [seat for seat in seats if report_notes.open_proposal(seat)]


def _corrections_made(seat: Seat, page: int) -> Iterator[Changes]:
    for before, after in report_notes.corrections_made(seat)[:-4:-1]:
        yield changes(stored_pack(before), stored_pack(after), page)


def for_player(seat: Seat, player: Player, page: int) -> dict[str, Any]:
    """Return the match's corrections, scans and files, and the packs that the player could propose."""
    match, offered = seat.match, list(scans.offered_in(seat.match))
    (mine, theirs), in_play = report_notes.agreed_packs(seat), Store(match).pack
    proposal = report_notes.open_proposal(seat)
    return {
        "proposal": proposal and changes(in_play, proposal, page),
        "consent": proposal and corrections.consent(proposal),
        "mine": mine and changes(in_play, mine, page),
        "both_agree": mine and theirs and not proposal,
        "declined": not mine and corrections.was_declined(seat),
        "corrections_made": list(_corrections_made(seat, page)),
        "played": report_notes.packs_played(seat),
        "may_correct": match.status == Match.Status.RUNNING and not seat.opposite().staff,
        "own_packs": library.choices(player, match.game),
        "scan": scans.scan_for(match, seat.side),
        "offered_scans": offered,
        "own_scans": [scan for scan in scans.fitted_scans(player, match.game) if scan not in offered],
        "files": turn_files.passed(seat)[::-1],
    }
