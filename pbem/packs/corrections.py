"""Proposes another pack in mid-match. The match changes to it once both sides have agreed."""

from games.kit.errors import Refused
from games.kit.language.statements import Correction
from games.kit.pack_io.check import check_pack
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.merging import merged
from games.kit.packs import Pack
from games.kit.sides import other
from pbem.matches import outbox, referee
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.store import Store, store_pack, stored_pack
from pbem.packs import history
from pbem.packs.library import compared
from pbem.packs.models import OwnPack, PackInUse
from pbem.reports.report import Attachment, Remark, Section

MOST_PROPOSALS, MOST_IN_A_MAIL = 30, 40
_NAMED_BY_NO_POSITION = ("hexsides.csv", "outlines.csv", "labels.csv")


def consent(pack: Pack) -> str:
    return str(Correction(pack.hash[: Correction.DIGITS]))


def proposed(match: Match) -> list[str]:
    return Store(match).get("proposed packs", list[str]) or []


def was_declined(seat: Seat) -> bool:
    """Tell whether the side's last proposal for the pack in play was declined."""
    return (Store(seat.match).get("declined", dict[str, str]) or {}).get(seat.side) == seat.match.pack_id


def _set_declined(session: referee.MatchTransaction, side: str, *, declined: bool) -> None:
    sides = session.store.get("declined", dict[str, str]) or {}
    session.store.put("declined", sides | {side: session.match.pack_id if declined else ""})


def with_changes_of(own: OwnPack, match: Match, played: list[str]) -> Pack:
    """Return the match's pack with the changes that the owner has made to theirs, and with no others.

    They count from the last version that the match has `played` with or taken over, or else from the pack's start.
    """
    store, hashes = Store(match), history.hashes(own)
    sources = store.get("sources of proposals", dict[str, str]) or {}
    taken = (each for hash in reversed(played) for each in (hash, sources.get(hash)) if each in hashes)
    start = next(taken, None) or history.start_of(own)
    pack = merged(stored_pack(start) if start else match.rules.shipped_pack, stored_pack(own.stored_id), store.pack)
    if pack.hash not in (own.stored_id, match.pack_id):
        try:
            check_pack(match.rules, pack)
        except BadPack as bad:
            raise Refused(f"Those changes do not fit the match's pack. {bad.faults[0]}") from None
    return pack


def check_proposal(match: Match, pack: Pack) -> None:
    """Refuse a pack that the match cannot change to. Only the packs are compared, so a refusal betrays no secret."""
    found = compared(stored_pack(match.pack_id), pack)
    if match.seats.filter(staff=True).exists():
        raise Refused("The staff agrees to no correction. Start a new match with the pack")
    if not found:
        raise Refused("The match is played with that pack already, or with all of its changes")
    for each in found:
        if each.now is None and each.row and each.file not in _NAMED_BY_NO_POSITION:
            raise Refused(f"A correction cannot take out a row, which the position may need: {each}")
    match.rules.scenario(match.rules.components(pack), match.scenario)


def _admit(session: referee.MatchTransaction, pack: Pack) -> None:
    """Let the match's orders name the pack."""
    session.require_running()
    check_proposal(match := session.match, pack)
    if pack.hash not in (earlier := proposed(match)):
        if PackInUse.objects.filter(match=match).exclude(stored=pack.hash).count() > MOST_PROPOSALS:
            raise Refused(f"A match may have {MOST_PROPOSALS} corrections proposed at most")
        session.store.put("proposed packs", [*earlier, store_pack(match.rules, pack)])
        PackInUse.objects.get_or_create(match=match, stored_id=pack.hash)


def propose(seat: Seat, pack: Pack, source: str = "") -> str:
    """Propose a pack, and return the order with which the side consents. Sending that tells the opponent.

    `source` is the version of the player's own pack whose changes it has.
    """
    with referee.match_transaction(seat.match_id) as session:
        session.seat(seat)
        _admit(session, pack)
        _set_declined(session, seat.side, declined=False)
        if source:
            sources = session.store.get("sources of proposals", dict[str, str]) or {}
            session.store.put("sources of proposals", sources | {pack.hash: source})
    return consent(pack)


def decline(seat: Seat, pack: Pack) -> None:
    """Close the opponent's proposal, so that no order can agree to it, and tell them."""
    with referee.match_transaction(seat.match_id) as session:
        opponent = session.seats[other(session.seat(seat).side)]
        session.store.put("proposed packs", [each for each in proposed(session.match) if each != pack.hash])
        _set_declined(session, opponent.side, declined=True)
        words = f"{seat.holder} has declined your correction of the pack. The match goes on with its values unchanged."
        outbox.notify(opponent, Notice.Status.WAITING, Remark(paragraphs=[words], brief=True))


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
