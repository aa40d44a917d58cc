"""Links that sign a player in, or add an address. Each works once, within an hour."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import Address, MailedLink, Player, clean_address

LIFE = timedelta(hours=1)
MOST_AN_ADDRESS, MOST_FOR_STRANGERS, MOST_ADDRESSES = 5, 60, 10


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _recent() -> QuerySet[MailedLink]:
    return MailedLink.objects.filter(created__gt=timezone.now() - LIFE)


def new_link(address: str, next: str = "", adds_to: Player | None = None) -> str:
    token = secrets.token_urlsafe(32)
    MailedLink.objects.filter(created__lte=timezone.now() - LIFE).delete()
    MailedLink.objects.create(token_hash=_hash(token), email=clean_address(address), next=next[:300], adds_to=adds_to)
    return f"{settings.PBEM_BASE_URL}/sign-in/{token}/"


def sign_in_url(player: Player, next: str = "") -> str:
    return new_link(player.email, next)


def check_allowance(email: str) -> None:
    """Nobody may flood a mailbox, or use the site to mail the world. Known players are not locked out by the latter."""
    if _recent().filter(email=email).count() >= MOST_AN_ADDRESS:
        raise Refused(f"{MOST_AN_ADDRESS} links have gone to that address within the hour. Use one of those")
    known = Address.objects.values("email")
    if not known.filter(email=email).exists() and _recent().exclude(email__in=known).count() >= MOST_FOR_STRANGERS:
        raise Refused("Too many new addresses have asked for a link. Try again in an hour")


def find(token: str) -> MailedLink | None:
    return _recent().filter(token_hash=_hash(token), used=False).first()


@transaction.atomic
def redeem(link: MailedLink) -> Player:
    """Spend the link, and give the player whose address it now is."""
    if not MailedLink.objects.filter(pk=link.pk, used=False).update(used=True):
        raise Refused("That link has been used")
    if link.adds_to is None:
        player = Player.objects.for_address(link.email)
    else:
        player = link.adds_to
        if player.addresses.count() >= MOST_ADDRESSES:
            raise Refused(f"A player may have {MOST_ADDRESSES} addresses")
        if Address.objects.get_or_create(email=link.email, defaults={"player": player})[0].player != player:
            raise Refused(
                f"{link.email} belongs to another player here. Sign in with it to reach that player's matches"
            )
    if not player.is_active:
        raise Refused("That account is closed")
    return player
