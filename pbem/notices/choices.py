"""Read and change how a player wants to get notices."""

from datetime import datetime, timedelta
from typing import Annotated
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone
from msgspec import Meta, Struct

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clocks.terms import time_of_day
from pbem.mailbox.models import Correspondent
from pbem.matches import outbox
from pbem.matches.models import Notice
from pbem.notices import agenda, push, webhook
from pbem.notices.models import Preferences
from pbem.reports.report import Remark

MOST_TESTS_AN_HOUR = 10


class NoticeSettings(Struct):
    mail: bool
    webhook_host: str
    browsers: int
    push_key: Annotated[str, Meta(description="The `applicationServerKey` to subscribe with.")]
    digest_at: str
    calendar_url: str
    trouble: Annotated[list[str], Meta(description="Why the latest push, or post to the webhook, failed.")]
    account_closes: datetime | None


class NoticeChanges(Struct, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    mail: bool | None = None
    webhook: Annotated[str, Meta(description="A URL, or empty for none.")] | None = None
    digest_at: Annotated[str, Meta(description="Such as 07:30, or empty for none.")] | None = None
    calendar: Annotated[bool, Meta(description="True makes a new URL, and ends the old one.")] | None = None


def current(player: Player) -> NoticeSettings:
    chosen = Preferences.of(player)
    latest = (player.notices.filter(channel=channel, attempts__gt=0).last() for channel in ("push", "webhook"))
    return NoticeSettings(
        mail=not Correspondent.of(player).unsubscribed,
        webhook_host=urlsplit(webhook.url_of(player)).hostname or "",
        browsers=player.browsers.count(),
        push_key=push.public_key(),
        digest_at="" if chosen.digest_at is None else f"{chosen.digest_at:%H:%M}",
        calendar_url=agenda.calendar_url(chosen),
        trouble=[f"The last {each.channel} notice failed. {each.error}." for each in latest if each and each.error],
        account_closes=chosen.closes,
    )


@transaction.atomic
def change(player: Player, changes: NoticeChanges) -> None:
    if changes.mail is not None:
        Correspondent.objects.update_or_create(player=player, defaults={"unsubscribed": not changes.mail})
    if changes.webhook is not None:
        webhook.choose(player, changes.webhook.strip())
        if changes.webhook.strip():
            try_out(player, "webhook")
    if changes.digest_at is not None:
        agenda.choose_digest(player, time_of_day(changes.digest_at))
    if changes.calendar is not None:
        agenda.choose_calendar(player, changes.calendar)


@transaction.atomic
def add_browser(player: Player, subscription: push.PushSubscription) -> None:
    push.subscribe(player, subscription)
    try_out(player, "push")


def try_out(player: Player, channel: str) -> None:
    """Send a new channel a first notice at once, so that the player sees that it works."""
    tests = Notice.objects.filter(player=player, seat=None, created__gt=timezone.now() - timedelta(hours=1))
    if tests.exclude(channel="mail").count() >= MOST_TESTS_AN_HOUR:
        raise Refused(f"Webhooks and browsers can be added {MOST_TESTS_AN_HOUR} times an hour")
    outbox.post(player, Remark(), channel=channel)
