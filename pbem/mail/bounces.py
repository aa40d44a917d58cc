"""Handles undelivered mail: marks the address, holds its player's clocks for a while, and tells the host."""

import logging
import re
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from pbem.accounts.models import Address, Player
from pbem.domains import spellings
from pbem.mail.host import tell_host, tell_host_daily
from pbem.mail.reader.kinds import bounce_in, refusal_in
from pbem.mail.wire import smtp
from pbem.mailbox.config import config
from pbem.mailbox.models import Correspondent, Token
from pbem.mailbox.status import GIVEN_UP
from pbem.matches import signals
from pbem.matches.models import Notice, Seat

log = logging.getLogger(__name__)

HOLD, BETWEEN_HOLDS = timedelta(days=3), timedelta(days=30)
"""A player can make their own mail bounce, so holds are both short and rare."""
QUOTA_WAIT = timedelta(hours=1)
_MOST_RESENDS, _MOST_AFTER_REFUSAL = 48, 5
AS_TEXT = "to go as plain text: "
"""Begins the error of a notice that came back for its size or content."""
OUR_MESSAGE_ID = re.compile(rb"<pbem\.([0-9a-f]{32})[.@]")


def take(raw: bytes, token: Token | None) -> bool:
    """Handle a bounce, and say whether it was of our mail.

    Its token or Message-ID, which no opponent knows, shows that.
    """
    keys = [key.decode() for key in OUR_MESSAGE_ID.findall(raw[:500_000])[:10]]
    notice = Notice.objects.filter(key__in=keys).select_related("player").order_by("pk").last()
    player = notice.player if notice else token and token.player
    if notice is None and player is None:
        return False
    bounce = bounce_in(raw)
    if bounce.verdict == "news":
        return True
    recipient = (notice and notice.address) or (player.email if player else "")
    reply = refusal_in(raw)
    fault = smtp.refusal("DATA", *reply) if reply else None
    if notice and bounce.verdict == "our-quota":
        _send_again(notice, recipient, "our account is over its quota", QUOTA_WAIT, _MOST_RESENDS)
    elif notice and isinstance(fault, smtp.Downtime):
        _send_again(notice, recipient, str(fault), QUOTA_WAIT, _MOST_AFTER_REFUSAL)
    elif notice and isinstance(fault, smtp.ContentRefused):
        _send_again(notice, recipient, f"{AS_TEXT}{fault}", timedelta(0), _MOST_AFTER_REFUSAL)
    elif bounce.verdict == "failed":
        mark(recipient, bounce.status)
    return True


@transaction.atomic
def _send_again(notice: Notice, recipient: str, why: str, wait: timedelta, most_attempts: int) -> None:
    """Deal with a bounce that is about us or about the mail, for which the address is not to blame."""
    row = Notice.objects.filter(pk=notice.pk, state=Notice.State.SENT)
    if notice.attempts < most_attempts:
        if row.update(state=Notice.State.DUE, due=timezone.now() + wait, error=why[:300]):
            _forget_reported(notice)
    else:
        row.update(state=Notice.State.FAILED, error=f"{GIVEN_UP}{why.removeprefix(AS_TEXT)}"[:300])
    # A mail that goes again at once costs the player no time.
    if notice.seat and notice.player and (wait or notice.attempts > 1):
        _hold_clocks(notice.player)
    tell_host_daily(
        "Mail is coming back, and not for its address",
        f"A mail to {recipient} came back, because {why.removeprefix(AS_TEXT)}",
        f"It is tried up to {most_attempts} times. To see what is waiting or has failed, run: pbem mail status. "
        "To send again what has failed, run: pbem mail retry",
    )


def _forget_reported(notice: Notice) -> None:
    """Have the side's latest news told again, if this notice told it."""
    told = Seat.objects.filter(pk=notice.seat_id or 0, tenure=notice.tenure, reported_from__lt=notice.step)
    told.update(reported_to=F("reported_from"))


def _hold_clocks(player: Player) -> None:
    now, last = timezone.now(), Correspondent.of(player).held_since
    if not (last and last > now - BETWEEN_HOLDS):
        Correspondent.objects.update_or_create(player=player, defaults={"held_since": now})
        signals.address_bounced.send(Address, player=player, until=now + HOLD)


@transaction.atomic
def mark(email: str, status: str) -> None:
    """Mark an address as bouncing. Only the first bounce counts, so that the host is told once."""
    if not Address.objects.filter(email=email, bouncing_since=None).update(bouncing_since=timezone.now()):
        return
    player = Address.objects.get(email=email).player
    log.warning("mail to player %s bounces (%s)", player.pk, status or "no status")
    if email == player.email:
        _hold_clocks(player)
    if config().host_address != email:
        tell_host(
            "Mail to a player bounces",
            f"Mail to {player.name} at {email} could not be delivered{f' (status {status})' if status else ''}. "
            f"Their clocks are held for {HOLD.days} days at most.",
            'Please reach them another way. Once the address works, a mail from it that says "resend" '
            "brings their reports again.",
        )


def clear(email: str) -> None:
    Address.objects.filter(email__in=spellings(email), bouncing_since__isnull=False).update(bouncing_since=None)
