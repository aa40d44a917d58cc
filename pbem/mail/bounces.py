"""Mail that could not be delivered: the address is marked, its player's clocks wait a while, and the host is told."""

import logging
import re
from datetime import datetime, timedelta

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from pbem.accounts.models import Address, Player
from pbem.domains import spellings
from pbem.mail.config import config
from pbem.mail.host import tell_host
from pbem.mail.models import Correspondent, Token
from pbem.mail.reader.kinds import bounce_in
from pbem.matches.models import Notice

log = logging.getLogger(__name__)

HOLD, BETWEEN_HOLDS = timedelta(days=3), timedelta(days=30)
"""A player can make their own mail bounce, so holds are both short and rare."""
QUOTA_WAIT = timedelta(hours=1)
_MOST_RESENDS = 48
OUR_MESSAGE_ID = re.compile(rb"<pbem\.([0-9a-f]{32})[.@]")

address_bounced = Signal()
"""`player`, `until`: the address to which the player's reports go has begun to bounce, and a hold begins."""


def held_until(player: Player) -> datetime | None:
    """No clock of the player's should run out before this."""
    since = Correspondent.of(player).held_since
    bouncing = player.addresses.filter(email=player.email, bouncing_since__isnull=False).exists()
    return since + HOLD if since and bouncing else None


def take(raw: bytes, token: Token | None) -> bool:
    """Whether the bounce was of our mail. Its token or Message-ID shows that, and an opponent knows neither."""
    keys = [key.decode() for key in OUR_MESSAGE_ID.findall(raw[:500_000])[:10]]
    notice = Notice.objects.filter(key__in=keys).select_related("player").order_by("pk").last()
    player = notice.player if notice else token and token.player
    if notice is None and player is None:
        return False
    bounce = bounce_in(raw)
    if bounce.verdict == "our-quota" and notice:
        again = Notice.objects.filter(pk=notice.pk, state=Notice.State.SENT, attempts__lt=_MOST_RESENDS)
        again.update(state=Notice.State.DUE, due=timezone.now() + QUOTA_WAIT, error="our account is over its quota")
    elif bounce.verdict == "failed":
        mark((notice and notice.address) or (player.email if player else ""), bounce.status)
    return True


@transaction.atomic
def mark(email: str, status: str) -> None:
    """Only the first bounce counts, so that the host is told once."""
    if not Address.objects.filter(email=email, bouncing_since=None).update(bouncing_since=timezone.now()):
        return
    player = Address.objects.get(email=email).player
    log.warning("mail to player %s bounces (%s)", player.pk, status or "no status")
    last = Correspondent.of(player).held_since
    if email == player.email and not (last and last > timezone.now() - BETWEEN_HOLDS):
        Correspondent.objects.update_or_create(player=player, defaults={"held_since": timezone.now()})
        address_bounced.send(Address, player=player, until=held_until(player))
    if config().host_address != email:
        tell_host(
            f"Mail to {player.name} bounces",
            f"Mail to {email} could not be delivered{f' (status {status})' if status else ''}. "
            f"Their clocks are held for {HOLD.days} days at most.",
            'Please reach them another way. Once the address works, a mail from it that says "resend" '
            "brings their reports again.",
        )


def clear(email: str) -> None:
    Address.objects.filter(email__in=spellings(email), bouncing_since__isnull=False).update(bouncing_since=None)
