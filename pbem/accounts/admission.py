"""Decide who may sign in, and limit the mail that players can have sent to people who did not ask for it.

A player who came by another's invitation draws on that player's allowance, so inviting oneself gains nothing.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.aliases import mailbox_hash, with_aliases
from pbem.accounts.models import Player, UnaskedMail
from pbem.domains import spellings
from pbem.environment import setting

MOST_A_DAY, MOST_A_DAY_FOR_SITE, MOST_A_WEEK_TO_MAILBOX = 10, 50, 5
_DAY, _WEEK = timedelta(days=1), timedelta(days=7)


class OverAllowance(Refused):
    """That would be too much mail for people who did not ask for it."""


def signup_is_open() -> bool:
    value = setting("PBEM_SIGNUP", "invited").lower()
    if value not in ("invited", "open"):
        raise Refused("PBEM_SIGNUP must be invited or open")
    return value == "open"


def is_host_address(address: str) -> bool:
    return setting("PBEM_HOST_ADDRESS").strip().lower() in spellings(address)


def is_host(player: Player) -> bool:
    return player == Player.objects.with_address(setting("PBEM_HOST_ADDRESS"))


def may_sign_in(address: str) -> bool:
    """Say whether a link may be mailed there. An invitation makes a player, so every player may."""
    return signup_is_open() or is_host_address(address) or Player.objects.with_address(address) is not None


def is_stranger(player: Player) -> bool:
    """Say whether the player has only ever been invited, and has never signed in or joined anything."""
    if player.last_login or player.seats.filter(joined=True).exists():
        return False
    return not (player.memberships.exclude(since=None).exists() or player.api_tokens.exists())


def sponsor_of(player: Player) -> Player:
    return player.sponsor or player


def sponsor_for_guests(sender: Player) -> Player | None:
    """Return whose allowance the sender's guests share. The host's guests each have their own."""
    return None if is_host(sender) else sponsor_of(sender)


def invited_player(sender: Player, address: str) -> Player:
    """Return the player who has the address, who is created as the sender's guest if there is none."""
    return Player.objects.for_address(address, sponsor_for_guests(sender))


def allow_invitation(sender: Player, invited: Player) -> None:
    """Count an invitation to a match against the sender's allowance, if it goes to a stranger."""
    if is_stranger(invited):
        allow_mail(sender, [invited.email])


@transaction.atomic
def allow_mail(sender: Player, addresses: Sequence[str]) -> None:
    """Count one mail to each address against the sender's allowance, or raise `OverAllowance` and count none."""
    if not addresses or is_host(sender):
        return
    now, sponsor = timezone.now(), Player.objects.select_for_update(no_key=True).get(pk=sponsor_of(sender).pk)
    UnaskedMail.objects.filter(sent__lte=now - _WEEK).delete()
    today = UnaskedMail.objects.filter(sent__gt=now - _DAY)
    shared = today.filter(Q(sponsor__in=with_aliases(sponsor)) | Q(sender__in=with_aliases(sender)))
    if shared.count() + len(addresses) > MOST_A_DAY:
        raise OverAllowance(
            f"A player, together with everyone who came by their invitation, may write to {MOST_A_DAY} new people "
            "a day. Try again tomorrow, or ask the host"
        )
    if today.count() + len(addresses) > MOST_A_DAY_FOR_SITE:
        raise OverAllowance(
            f"This site writes to {MOST_A_DAY_FOR_SITE} new people a day. Try again tomorrow, or ask the host"
        )
    mailboxes = [mailbox_hash(address) for address in addresses]
    earlier = UnaskedMail.objects.filter(mailbox__in=mailboxes).values_list("mailbox", flat=True)
    if max(Counter([*earlier, *mailboxes]).values()) > MOST_A_WEEK_TO_MAILBOX:
        raise OverAllowance(f"That mailbox has had {MOST_A_WEEK_TO_MAILBOX} such mails this week, and gets no more")
    UnaskedMail.objects.bulk_create(UnaskedMail(sender=sender, sponsor=sponsor, mailbox=each) for each in mailboxes)
