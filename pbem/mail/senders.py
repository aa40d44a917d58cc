"""Whether a mail is really from its player: by address, by the sender's domain, and by OpenPGP."""

from datetime import timedelta

from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import Address, Player, clean_address
from pbem.domains import spellings
from pbem.mail import tokens
from pbem.mail.config import config
from pbem.mail.models import Correspondent, Mail
from pbem.mail.wire import domain_keys, openpgp
from pbem.matches import outbox, work
from pbem.reports.report import Remark

HELD_FOR = timedelta(days=7)
_MOST_HELD = 5
_WRONG_CLOCK = timedelta(minutes=10)
_SIGNATURE_LIFE = timedelta(days=30)


def is_known(mail: Mail) -> bool:
    return mail.player.addresses.filter(email__in=spellings(mail.sender)).exists()


def ask_to_approve(mail: Mail) -> Mail.State:
    """The token is right and the address is new. Its sender is told nothing; the player is asked, once."""
    held = Mail.objects.filter(player=mail.player, state=Mail.State.HELD, received__gt=timezone.now() - HELD_FOR)
    try:
        address = clean_address(mail.sender)
    except Refused:
        return Mail.State.IGNORED
    if held.count() >= _MOST_HELD:
        return Mail.State.IGNORED
    if not held.filter(sender=address).exists():
        paragraphs = [
            f"A reply to one of your mails came from {address}, which is not one of your addresses. Nothing was done.",
            f'If that was you, reply "approve {_code(mail)}" to this mail. The address is then added to yours, and '
            "its mail is carried out. Reports still come here.",
            "If it was not you, do nothing. Somebody has a copy of that mail, and of whatever it says.",
        ]
        outbox.post(mail.player, Remark(subject=f"Is {address} yours?", paragraphs=paragraphs))
    return Mail.State.HELD


def _code(mail: Mail) -> str:
    return tokens.secret("approve", f"{mail.player_id} {mail.sender}", 10)


def approve(player: Player, code: str) -> str:
    """Add the address that the code stands for, and release its mail."""
    held = Mail.objects.filter(player=player, state=Mail.State.HELD, received__gt=timezone.now() - HELD_FOR)
    released = [mail for mail in held.order_by("received") if _code(mail) == code]
    if not released:
        raise Refused(f"No mail is waiting for that code. A code lasts {HELD_FOR.days} days")
    address, _ = Address.objects.get_or_create(email=released[0].sender, defaults={"player": player})
    if address.player != player:
        raise Refused(f"{address} belongs to another player")
    for mail in released:
        Mail.objects.filter(pk=mail.pk).update(state=Mail.State.DUE, due=timezone.now(), attempts=0)
        work.hasten("read", mail.pk)
    return address.email


def vouched_for(mail: Mail, raw: bytes) -> bytes:
    """The part of the mail that counts. Raises `Refused`, or `NoAnswer` while DNS is out of reach."""
    if config().require_dkim and not domain_keys.is_aligned(raw, mail.sender, domain_keys.look_up):
        raise Refused(
            f"This host takes only mail with a DKIM signature from its sender's domain; {mail.sender} gave none"
        )
    key = Correspondent.of(mail.player).public_key
    if not key:
        return raw
    signed = openpgp.signed_part(raw, key)
    oldest = mail.received - _SIGNATURE_LIFE
    if mail.token:
        oldest = max(oldest, mail.token.created - _WRONG_CLOCK)
    if signed.made < oldest:
        raise Refused("The signature is older than the mail that this one answers. Sign your orders again")
    if Mail.objects.filter(player=mail.player, signature=signed.digest).exclude(pk=mail.pk).exists():
        raise Refused("That signature has been used before. Sign your orders again")
    mail.signature = signed.digest
    return signed.content
