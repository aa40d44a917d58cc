"""Checks whether a mail is really from its player: by address, by the sender's domain, and by OpenPGP."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from games.kit.errors import Refused
from pbem.accounts.admission import allow_mail, is_host_address
from pbem.accounts.models import Address, Player, clean_address
from pbem.domains import spellings
from pbem.mail import unanswered
from pbem.mail.host import tell_host
from pbem.mail.wire import domain_keys, openpgp
from pbem.mailbox.config import config
from pbem.mailbox.models import Correspondent, Mail
from pbem.matches import jobs, outbox
from pbem.matches.keys import derived_secret
from pbem.matches.models import Notice
from pbem.reports.report import MARKER, Remark, Section

HELD_FOR = timedelta(days=7)
MOST_QUESTIONS_A_DAY = 10
MOST_HELD = 50
"""Under one reply address, so that whoever has an old mail cannot use up the room for a later one."""
GATHERED_FOR = timedelta(hours=1)
_QUESTION, _GATHERED = "Is this address yours?", "Are any of these addresses yours?"
_IF_NOT = "If it was not you, do nothing. Somebody has a copy of your mail, and of whatever it says."
_WRONG_CLOCK = timedelta(minutes=10)
_SIGNATURE_LIFE = timedelta(days=30)


def is_known(mail: Mail) -> bool:
    return mail.player.addresses.filter(email__in=spellings(mail.sender)).exists()


def ask_to_approve(mail: Mail) -> Mail.State:
    """Hold a mail whose token is right and whose address is new. Its sender is told nothing; the player is asked."""
    player, held = mail.player, _held(mail.player)
    if obstacle := _why_not_approvable(mail):
        unanswered.tell(
            player,
            f"A reply came {obstacle}",
            f"A reply to one of your mails came {obstacle}. Nothing was done.",
            f"If that was you, send it again from {player.email}.",
            _IF_NOT,
        )
        return Mail.State.IGNORED
    if held.filter(token=mail.token).count() >= MOST_HELD:
        unanswered.tell(
            player,
            "Too many replies came from new addresses",
            f"{MOST_HELD} replies to one of your mails wait for your approval, and later ones are not kept.",
            f"If one was yours, send it again from {player.email}.",
            _IF_NOT,
        )
        return Mail.State.IGNORED
    if not held.filter(sender=mail.sender, received__date=timezone.localdate(mail.received)).exists():
        if len(unanswered.notices_today(player, _QUESTION)) < MOST_QUESTIONS_A_DAY:
            _ask(mail)
        else:
            _ask_with_the_others(mail)
    return Mail.State.HELD


def _held(player: Player) -> QuerySet[Mail]:
    return Mail.objects.filter(player=player, state=Mail.State.HELD, received__gt=timezone.now() - HELD_FOR)


def _why_not_approvable(mail: Mail) -> str:
    try:
        address = clean_address(mail.sender)
    except Refused:
        return "without one clear address in its From line"
    return "from an address of another account" if Address.objects.filter(email=address).exists() else ""


def _ask(mail: Mail) -> None:
    player = mail.player
    paragraphs = [
        f"A reply to one of your mails came from {mail.sender}, which is not one of your addresses. Nothing was done.",
        f'If that was you, reply "approve {_code(mail)}" to this mail within {HELD_FOR.days} days. The address is '
        "then added to yours, and its mail is carried out. Reports still come here.",
        _IF_NOT,
    ]
    outbox.post(player, Remark(subject=f"{_QUESTION} {mail.sender}", paragraphs=paragraphs))
    if player.addresses.filter(email=player.email, bouncing_since__isnull=False).exists():
        tell_host(
            f"{player.name} may have a new address",
            f"Mail to {player.email} bounces, so {player.name} may not see our question about a reply that came from "
            f"{mail.sender}. Nothing was done with that reply. Please reach them another way.",
        )


def _ask_with_the_others(mail: Mail) -> None:
    """List every waiting address in one later mail, which replaces any such list that has not yet gone."""
    due = timezone.now() + GATHERED_FOR
    for earlier in unanswered.notices_today(mail.player, _GATHERED):
        if Notice.objects.filter(pk=earlier.pk, state=Notice.State.DUE).update(state=Notice.State.OVERTAKEN):
            due = earlier.due
    waiting = (mail, *_held(mail.player).defer("ciphertext").order_by("-received"))
    lines = list(dict.fromkeys(f"{each.sender}: approve {_code(each)}" for each in waiting))
    paragraphs = [
        "Replies to your mails came from addresses that are not among yours. Nothing was done.",
        'If one is yours, reply with "approve" and its code. It is then added, and its mail is carried out.',
        _IF_NOT,
    ]
    remark = Remark(subject=_GATHERED, paragraphs=paragraphs, sections=[Section("Waiting", lines, "from")])
    Notice.objects.filter(pk=outbox.post(mail.player, remark).pk).update(due=due)


def _code(mail: Mail) -> str:
    return derived_secret("approve", f"{mail.player_id} {mail.sender}", 10)


def approve(player: Player, code: str) -> str:
    """Add the address that the code stands for, and release its mail."""
    released = [mail for mail in _held(player).defer("ciphertext").order_by("received") if _code(mail) == code]
    if not released:
        raise Refused(f"No mail is waiting for that code. A code lasts {HELD_FOR.days} days")
    if is_host_address(released[0].sender):
        raise Refused("That is the host's address. To add it, sign in and use the account page")
    address, _ = Address.objects.get_or_create(email=released[0].sender, defaults={"player": player, "proven": False})
    if address.player != player:
        raise Refused(f"{address} belongs to another player")
    for mail in released:
        Mail.objects.filter(pk=mail.pk).update(state=Mail.State.DUE, due=timezone.now(), attempts=0)
        jobs.hasten("read", mail.pk)
    return address.email


def move_reports(player: Player, email: str) -> str:
    """Send the player's mail to another of their addresses from now on, tell the old one, and say what was done.

    An address that only a From line gave is asked first, or a forger could have all their mail sent to a stranger.
    """
    if not player.addresses.filter(email=email).exists():
        raise Refused(
            f"{email} is not one of your addresses. Reply to a report from there first, and approve it when asked"
        )
    if player.addresses.filter(email=email, proven=False).exists():
        _ask_for_proof(player, email)
        return f"Your reports move to {email} once you answer the mail that is going there."
    if email != player.email:
        words = f"Your reports now go to {email}. To undo that, sign in on the web with this address."
        outbox.post(player.email, Remark(subject="Your reports have moved", paragraphs=[words]))
        player.email = email
        player.save(update_fields=["email"])
    return f"Your reports now go to {email}."


def _proof(player: Player, email: str) -> str:
    return derived_secret("move-reports", f"{player.pk} {email}", 10)


def _ask_for_proof(player: Player, email: str) -> None:
    allow_mail(player, [email])
    paragraphs = [
        MARKER,
        f'To get your wargame reports at this address, reply "move-reports {_proof(player, email)}".',
        "If you did not ask for that, ignore this mail: nothing will happen.",
    ]
    outbox.post(email, Remark(subject="Confirm this address", paragraphs=paragraphs))


def prove_and_move(player: Player, code: str) -> str:
    """Move the player's reports to the address that was mailed this code. A code works once."""
    for address in player.addresses.filter(proven=False):
        if constant_time_compare(_proof(player, address.email), code):
            player.addresses.filter(pk=address.pk).update(proven=True)
            return move_reports(player, address.email)
    raise Refused("No address is waiting for that code")


def verified_part(mail: Mail, raw: bytes) -> bytes:
    """Return the part of the mail that is proved to be the player's. Raises `Refused`, or `NoAnswer` without DNS."""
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
