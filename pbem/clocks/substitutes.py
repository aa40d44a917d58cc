"""Let a player offer their seat to a substitute, who must accept it."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts import admission
from pbem.accounts.models import Player
from pbem.clocks.models import Clock, Offer
from pbem.clocks.terms import TimeControl
from pbem.clocks.timeouts import tell
from pbem.mailbox.delays import delay_warning, why_no_mail
from pbem.matches import outbox, playing_host, referee
from pbem.matches.hooks import hooks
from pbem.matches.models import Notice, Seat
from pbem.reports.report import MARKER, Remark

MOST_OFFERS_A_DAY, MOST_SUBSTITUTES = 5, 2


def open_offers() -> QuerySet[Offer]:
    standing = Offer.objects.filter(open=True, seat__player=F("sender"), seat__match__finished=None)
    return standing.select_related("seat__match", "sender", "to")


def why_not(seat: Seat) -> str:
    """Say why the seat cannot change hands. A substitute starts with full time, which must not be a way to gain any."""
    if seat.match.sandbox:
        return "A practice match has no substitutes"
    if seat.tenure > MOST_SUBSTITUTES:
        return f"A seat may change hands {MOST_SUBSTITUTES} times"
    if Clock.objects.filter(seat=seat, overdue=True).exists():
        return "A seat cannot change hands while its time has run out"
    return hooks().why_no_substitute(seat.match)


def _require_fit(session: referee.MatchTransaction, seat: Seat, player: Player) -> None:
    session.require_running()
    if why := why_not(seat):
        raise Refused(why)
    if any(each.player == player for each in session.seats.values()):
        raise Refused(f"{player} already plays in this match")
    if Offer.objects.filter(seat=seat.opposite(), sender=player).exists():
        raise Refused(f"{player} has seen the other side's secrets")


def offer(held: Seat, address: str) -> str:
    """Offer the seat, in place of any earlier offer. Until it is accepted, no secret is shown and no clock stops."""
    with referee.match_transaction(held.match_id) as session:
        seat, match = session.seat(held), session.match
        assert seat.player is not None
        player = admission.invited_player(seat.player, address)
        _require_fit(session, seat, player)
        today = Offer.objects.filter(sender=seat.player, created__gt=timezone.now() - timedelta(days=1))
        if today.count() >= MOST_OFFERS_A_DAY:
            raise Refused(f"A player may ask {MOST_OFFERS_A_DAY} substitutes a day")
        admission.allow_invitation(seat.player, player)
        Offer.objects.filter(seat=seat).update(open=False)
        Offer.objects.create(seat=seat, sender=seat.player, to=player)
        words = [
            MARKER,
            f"{seat.holder} asks you to take over {seat.side_name} in {match.title}, against {seat.opposite().holder}.",
            str(TimeControl.read(match.clock)),
            *playing_host.warning_about(seat.opposite().player),
            f'To accept, reply "substitute accept {match.id}". To turn it down, do nothing.',
            *filter(None, [settings.PBEM_PUBLIC_URL]),
        ]
        if why := why_no_mail(player):
            how = f"No mail goes to {address.strip()}, who {why}. Tell them that the offer is on their home page."
        else:
            late = delay_warning(Notice.Priority.BULK)
            how = f"The offer is {'waiting to go' if late else 'on its way'} to {address.strip()}. {late}".strip()
            remark = Remark(words, subject=f"Will you take over a side in {match.rules.title}?")
            outbox.post(player, remark, priority=Notice.Priority.BULK)
        return f"{how} The seat is yours, and its clock runs, until they accept."


def withdraw(held: Seat) -> str:
    with referee.match_transaction(held.match_id) as session:
        if not open_offers().filter(seat=session.seat(held)).update(open=False):
            raise Refused("You have asked nobody to take over")
    return "The offer is withdrawn."


def _offer_to(player: Player, code: str) -> Offer:
    found = open_offers().filter(to=player, seat__match=code).first()
    if found is None:
        raise Refused(f'No seat in a match "{code[:20]}" is on offer to you')
    return found


def accept(player: Player, code: str) -> Seat:
    with referee.match_transaction(_offer_to(player, code).seat.match_id) as session:
        seat = session.seats[_offer_to(player, code).seat.side]
        _require_fit(session, seat, player)
        Offer.objects.filter(seat=seat).update(open=False)
        return referee.substitute(seat, player)


def decline(player: Player, code: str) -> str:
    found = _offer_to(player, code)
    with referee.match_transaction(found.seat.match_id) as session:
        if open_offers().filter(pk=found.pk).update(open=False):
            tell(session.seats[found.seat.side], f"{player} will not take over your seat.")
    return "You have turned it down."
