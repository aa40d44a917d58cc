"""Write and post short notices, for push and webhooks. They give only a title and a status, so they hold no secret."""

from collections.abc import Mapping
from typing import NamedTuple

from django.conf import settings

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clubs.models import Competition
from pbem.matches import outbox
from pbem.matches.compose import match_link
from pbem.matches.models import Notice
from pbem.matches.outbox import TryLater, Undeliverable
from pbem.notices import safe_http
from pbem.notices.models import Preferences
from pbem.reports.report import Remark

MOST_ATTEMPTS = 8
_WORDS = {
    "invited": "You are invited to a match",
    "your-move": "It is your move",
    "reminder": "Your move is still awaited",
    "waiting": "There is news",
    "finished": "The match is over",
}


class ShortNotice(NamedTuple):
    title: str
    words: str
    link: str
    tag: str
    """A notice replaces an earlier one with the same tag."""


class Gone(Undeliverable):
    """The other end no longer exists."""


def short_notice_of(notice: Notice) -> ShortNotice:
    if notice.seat is None:
        remark = outbox.remark_of(notice)
        if not remark.subject:
            return ShortNotice("pbem", "Your notices will arrive here", "", "test")
        return ShortNotice(remark.subject, _WORDS["waiting"], "".join(remark.paragraphs), remark.subject)
    match = notice.seat.match
    return ShortNotice(f"{match.title} [{match.id}]", _WORDS[notice.status], match_link(match), match.id)


def _channels(player: Player) -> list[str]:
    wanted = {"push": player.browsers.exists(), "webhook": bool(Preferences.of(player).webhook)}
    return list(filter(wanted.get, wanted))


def on_event_news(player: Player, event: Competition, **signal: object) -> None:
    link = [settings.PBEM_PUBLIC_URL + event.get_absolute_url()] if settings.PBEM_PUBLIC_URL else []
    for channel in _channels(player):
        outbox.post(player, Remark(link, subject=f"{event} [event {event.pk}]"), channel=channel)


def on_queued(notice: Notice, **signal: object) -> None:
    """Follow each match mail with a short notice, unless that mail only answers the player's own."""
    if notice.channel != "mail" or notice.seat is None or notice.player is None or notice.status not in _WORDS:
        return
    if not (channels := _channels(notice.player)):
        return
    remark = outbox.remark_of(notice)
    is_receipt = notice.status == Notice.Status.WAITING and (remark.in_reply_to or remark.sections or not remark.brief)
    if not is_receipt:
        for channel in channels:
            outbox.notify(notice.seat, notice.status, due=notice.due, channel=channel)


def post_notice(notice: Notice, url: str, body: bytes, headers: Mapping[str, str]) -> None:
    """Post the notice to the URL. A late one is of little use, so it is given up after about ten minutes."""
    try:
        status = safe_http.post(url, body, headers)
    except Refused as refusal:
        raise Undeliverable(str(refusal)) from refusal
    except OSError:
        status = 0
    why = f"The server answered with status {status}" if status else "The server could not be reached"
    if status in (404, 410):
        raise Gone(why)
    if (status in (0, 408, 429) or status >= 500) and notice.attempts < MOST_ATTEMPTS:
        raise TryLater(why)
    if not 200 <= status < 300:
        raise Undeliverable(why)
