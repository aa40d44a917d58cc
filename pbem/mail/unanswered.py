"""Tells a player that a mail was not carried out, where that mail itself cannot be answered."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from pbem.accounts.models import Player
from pbem.mailbox.models import Mail
from pbem.matches import outbox
from pbem.matches.models import Notice
from pbem.reports.report import Remark

DAY = timedelta(days=1)
PAUSE = timedelta(minutes=15)
"""How long a notice waits where a program may be writing, so that one notice covers all that it sends."""


def notices_today(player: Player, subject: str) -> list[Notice]:
    """Return the last day's plain mails to the player whose subject begins so."""
    recent = Notice.objects.filter(player=player, seat=None, channel="mail", created__gt=timezone.now() - DAY)
    return [notice for notice in recent.order_by("pk") if outbox.remark_of(notice).subject.startswith(subject)]


@transaction.atomic
def tell(player: Player, subject: str, *paragraphs: str, after: timedelta = timedelta()) -> None:
    """Write to the registered address, once a day for each subject, so that no responder can keep us going."""
    if player.is_active and not notices_today(player, subject):
        notice = outbox.post(player, Remark(subject=subject, paragraphs=list(paragraphs)))
        Notice.objects.filter(pk=notice.pk).update(due=notice.due + after)


def no_longer_seated(player: Player) -> Mail.State:
    tell(
        player,
        "You no longer play that side",
        "A reply came to a mail of a match in which your side has since changed hands. Nothing was done.",
        'Write "status" to see your matches.',
    )
    return Mail.State.IGNORED


def over_the_limit(player: Player) -> Mail.State:
    tell(
        player,
        "Some of your mail was not carried out",
        "So many of your mails needed an answer that the answers have stopped, in case a program is sending them. "
        "Nothing was done with the mails that got no answer.",
        "Valid orders in a reply to the latest report are still taken, and so are orders on the web.",
        after=PAUSE,
    )
    return Mail.State.IGNORED


def looked_automatic(player: Player) -> None:
    tell(
        player,
        "Your orders looked like automatic mail",
        "A reply to one of your mails had orders in it, but its subject or headers marked it as an automatic "
        "reply, a bounce or list mail. Nothing was done with it.",
        "If you wrote it, reply to the report again. Keep its subject, and write to the referee alone.",
        after=PAUSE,
    )


def wrong_token(player: Player) -> None:
    tell(
        player,
        "Your mail went to an unknown reply address",
        "A mail from you went to a reply address that we do not know. It may have been cut short. Nothing was done.",
        'Reply to the latest report. To get it again, reply "resend" to this mail.',
        after=PAUSE,
    )


def taken_for_a_copy(player: Player) -> None:
    tell(
        player,
        "Your mail was taken for a copy",
        "A mail from you had the Message-ID of an earlier one, but other text or another reply address. "
        "Only the earlier one counted.",
        "If you meant it, write a new reply to the report. Editing a sent mail can keep its Message-ID.",
        after=PAUSE,
    )
