"""Proposes another pack in mid-match. The match changes to it once both sides have agreed."""

from games.kit.errors import Refused
from games.kit.language.statements import Correction
from games.kit.packs import Pack
from pbem.matches import outbox, referee
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.store import Store, store_pack
from pbem.packs.library import compared
from pbem.packs.models import PackInUse
from pbem.reports.report import Attachment, Remark, Section

MOST_PROPOSALS, MOST_IN_A_MAIL = 30, 40
_NAMED_BY_NO_POSITION = ("hexsides.csv", "outlines.csv", "labels.csv")


def consent(pack: Pack) -> str:
    return str(Correction(pack.hash[: Correction.DIGITS]))


def proposed(match: Match) -> list[str]:
    return Store(match).get("proposed packs", list[str]) or []


def _admit(session: referee.MatchTransaction, pack: Pack) -> None:
    """Let the match's orders name the pack. Only the two packs are compared, so a refusal betrays no secret."""
    session.require_running()
    match, found = session.match, compared(session.store.pack, pack)
    if any(seat.staff for seat in session.seats.values()):
        raise Refused("The staff agrees to no correction. Start a new match with the pack")
    if not found:
        raise Refused("The match is played with that pack already")
    for each in found:
        if each.now is None and each.row and each.file not in _NAMED_BY_NO_POSITION:
            raise Refused(f"A correction cannot take out a row, which the position may need: {each}")
    match.rules.scenario(match.rules.components(pack), match.scenario)
    if pack.hash not in (earlier := proposed(match)):
        if len(earlier) >= MOST_PROPOSALS:
            raise Refused(f"A match may have {MOST_PROPOSALS} corrections proposed at most")
        session.store.put("proposed packs", [*earlier, store_pack(match.rules, pack)])
        PackInUse.objects.get_or_create(match=match, stored_id=pack.hash)


def propose(seat: Seat, pack: Pack) -> str:
    """Propose a pack, and return the order with which the side consents. Sending that tells the opponent."""
    with referee.match_transaction(seat.match_id) as session:
        session.seat(seat)
        _admit(session, pack)
    return consent(pack)


def put_to_both(match: Match, pack: Pack) -> str:
    """Propose the host's pack to both players, who may have only mail. Return the order that agrees to it."""
    with referee.match_transaction(match) as session:
        _admit(session, pack)
        words = f'The host has a correction of the pack for you. If you agree to it, write "{consent(pack)}".'
        for seat in session.seats.values():
            remark = listing(Store(session.match).pack, pack, words)
            outbox.notify(seat, Notice.Status.WAITING, remark)
    return consent(pack)


def listing(base: Pack, pack: Pack, words: str) -> Remark:
    lines = [str(each) for each in compared(base, pack)]
    whole = Attachment("differences.txt", "text/plain", "\n".join([*lines, ""]).encode())
    section = Section(f"Differences: {len(lines):,}, all of them in differences.txt", lines[:MOST_IN_A_MAIL])
    return Remark(paragraphs=[words], sections=[section], attachments=[whole], brief=True)
