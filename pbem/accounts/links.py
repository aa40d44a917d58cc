"""Make and redeem the links that sign a player in or add an address. Each works once, within an hour."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.admission import signup_is_open
from pbem.accounts.aliases import mailbox_hash
from pbem.accounts.models import Address, MailedLink, Player, clean_address
from pbem.domains import spellings

LIFE = timedelta(hours=1)
MOST_AN_ADDRESS, MOST_FOR_STRANGERS, MOST_ADDRESSES = 5, 60, 10


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _recent() -> QuerySet[MailedLink]:
    return MailedLink.objects.filter(created__gt=timezone.now() - LIFE)


def new_link(address: str, next: str = "", adds_to: Player | None = None) -> str:
    token, email = secrets.token_urlsafe(32), clean_address(address)
    MailedLink.objects.filter(created__lte=timezone.now() - LIFE).delete()
    MailedLink.objects.create(
        token_hash=_hash(token), email=email, mailbox=mailbox_hash(email), next=next[:300], adds_to=adds_to
    )
    return f"{settings.PBEM_BASE_URL}/sign-in/{token}/"


def sign_in_url(player: Player, next: str = "") -> str:
    return new_link(player.email, next)


def check_allowance(email: str) -> None:
    """Refuse a sign-in link that would flood a mailbox or, where anybody may sign up, help to mail the world.

    Elsewhere only players get mail, and the answer is the same for any address, so it does not show who they are.
    """
    asked, known = _recent().filter(adds_to=None), Address.objects.values("email")
    is_signup = signup_is_open() and Player.objects.with_address(email) is None
    same = asked.filter(mailbox=mailbox_hash(email)) if is_signup else asked.filter(email__in=spellings(email))
    if same.count() >= MOST_AN_ADDRESS:
        raise Refused(f"That address has asked for {MOST_AN_ADDRESS} links within the hour. Use one of those, or wait")
    if is_signup and asked.exclude(email__in=known).count() >= MOST_FOR_STRANGERS:
        raise Refused("Too many new addresses have asked for a link. Try again in an hour")


def find(token: str) -> MailedLink | None:
    return _recent().filter(token_hash=_hash(token), used=False).first()


@transaction.atomic
def redeem(link: MailedLink) -> Player:
    """Use the link up, and return the player whose address it now is."""
    if not MailedLink.objects.filter(pk=link.pk, used=False).update(used=True):
        raise Refused("That link has been used")
    if link.adds_to is None:
        player = Player.objects.for_address(link.email)
    else:
        player = link.adds_to
        if player.addresses.exclude(email=link.email).count() >= MOST_ADDRESSES:
            raise Refused(f"A player may have {MOST_ADDRESSES} addresses")
        if Address.objects.get_or_create(email=link.email, defaults={"player": player})[0].player != player:
            raise Refused(
                f"{link.email} belongs to another player here. Sign in with it to reach that player's matches"
            )
        player.addresses.filter(email=link.email).update(proven=True)
    if not player.is_active:
        raise Refused("That account is closed")
    return player


def require_proven(player: Player, email: str) -> None:
    """Refuse to send reports to an address that the player has never shown to be theirs."""
    if player.addresses.filter(email=email, proven=False).exists():
        raise Refused(f"Reports can go to {email} once you have confirmed it. Add it again, and open the link")
