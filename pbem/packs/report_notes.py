"""Writes what a match's mail says about its pack."""

from collections.abc import Iterator
from itertools import pairwise

from games.kit.events import PackCorrected
from games.kit.packs import Pack
from games.kit.sides import other
from pbem.matches import outbox
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.store import Store, stored_pack
from pbem.matches.window import Window
from pbem.packs.corrections import MOST_IN_A_MAIL, consent, listing, proposed
from pbem.packs.library import compared, match_pack_zip
from pbem.packs.models import PackInUse
from pbem.reports.report import Attachment


def notes(seat: Seat, status: str) -> Iterator[str]:
    match = seat.match
    if status == Notice.Status.INVITED:
        yield from _differences(match.rules.shipped_pack, Store(match).pack, "the shipped pack")
        return
    for before, after in corrections_made(seat, seat.reported_to):
        yield "As both players agreed, the pack has been corrected."
        yield from _differences(stored_pack(before), stored_pack(after), "the pack before")
    if proposal := open_proposal(seat):
        yield f'Your opponent proposes to correct the pack. To agree, write "{consent(proposal)}".'
        yield 'To turn it down, write "decline-correction".'
        yield from _differences(Store(match).pack, proposal, "the pack in play")


def agreed_packs(seat: Seat) -> tuple[Pack | None, Pack | None]:
    """Return the correction that the side has agreed to, and the one that its opponent has."""
    if seat.match.status != Match.Status.RUNNING or not proposed(seat.match):
        return None, None
    corrections = Window.of(seat).corrections
    return corrections.get(seat.side), corrections.get(other(seat.side))


def open_proposal(seat: Seat) -> Pack | None:
    mine, theirs = agreed_packs(seat)
    return None if mine and theirs and mine.hash == theirs.hash else theirs


def _differences(base: Pack, pack: Pack, called: str) -> Iterator[str]:
    found = compared(base, pack)
    if found:
        some = f", of which the first {MOST_IN_A_MAIL} follow" if len(found) > MOST_IN_A_MAIL else ""
        yield f"It has {len(found):,} difference{'s' if found[1:] else ''} from {called}{some}:"
        yield from (f"* {each}" for each in found[:MOST_IN_A_MAIL])


def mail_long_list(seat: Seat, base: Pack, pack: Pack) -> None:
    """Mail the whole list of differences if it is too long for a report, for a player who has only mail."""
    if seat.player and not seat.match.sandbox and len(compared(base, pack)) > MOST_IN_A_MAIL:
        remark = listing(base, pack, "This is the whole list of the pack's differences. Reply to the match's own mail.")
        remark.subject, remark.sections = f"{seat.match.rules.title}: the pack's differences [{seat.match_id}]", []
        outbox.post(seat.player, remark, priority=Notice.Priority.NORMAL if seat.joined else Notice.Priority.BULK)


def on_match_created(match: Match, **signal: object) -> None:
    PackInUse.objects.create(match=match, stored_id=match.pack_id)
    if match.pack_id != match.rules.shipped_pack.hash:
        for seat in match.seats.select_related("player"):
            if seat.player != match.created_by:
                mail_long_list(seat, match.rules.shipped_pack, Store(match).pack)


def corrections_made(seat: Seat, after: int = 0) -> list[tuple[str, str]]:
    """List the hashes of the pack before and after each correction since a step."""
    used = list(PackInUse.objects.filter(match=seat.match).order_by("id").values_list("stored_id", flat=True)[:2])

    def since(step: int) -> list[str]:
        return [told.event.pack for told in Window.of(seat).events(step) if isinstance(told.event, PackCorrected)]

    if not used[1:] or not (recent := since(after)):
        return []
    return list(pairwise([used[0], *(since(0) if after else recent)]))[-len(recent) :]


def packs_played(seat: Seat) -> list[str]:
    """List the hashes of the pack that the match began with, and of each correction since."""
    return list(dict.fromkeys([*(before for before, _ in corrections_made(seat)), seat.match.pack_id]))


def packs_for_replay(seat: Seat, after: int, to: int) -> list[Attachment]:
    """Attach to the last report the packs that `pbem verify --replay` needs beside the record."""
    game = seat.match.rules
    played = packs_played(seat) if seat.match.status == Match.Status.FINISHED else []
    zips = (match_pack_zip(game, hash) for hash in played if hash != game.shipped_pack.hash)
    return [Attachment(name, "application/zip", content) for name, content in zips]
