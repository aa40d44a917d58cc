"""List what a player has to do and by when, for a daily digest and a calendar."""

import secrets
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clocks.adjustments import why_no_claim
from pbem.clocks.presenters import clock_status, local
from pbem.clubs.reminders import deadlines_of
from pbem.matches import outbox
from pbem.matches.keys import derived_secret
from pbem.matches.models import Notice, Seat
from pbem.matches.playing_host import waits_for_host
from pbem.notices.models import Preferences
from pbem.reports.report import MARKER, Remark, Section

_BATCH = 200


class Item(NamedTuple):
    key: str
    words: str
    due: datetime | None
    path: str


def agenda(player: Player) -> list[Item]:
    """List the items, the most pressing first. None holds a secret, since other people's servers fetch calendars."""
    items = {deadline.key: Item(*deadline) for deadline in deadlines_of(player)}
    for item in _in_matches(player):
        items.setdefault(item.key, item)
    return sorted(items.values(), key=lambda item: (item.due is None, item.due or 0, item.key))


def _in_matches(player: Player) -> Iterator[Item]:
    for seat in player.seats.filter(match__finished=None, match__sandbox=False).select_related("match", "player"):
        match = seat.match
        title, path = f"{match.title} [{match.id}]", reverse("web:match", args=[match.id])
        if not seat.joined and not waits_for_host(seat):
            yield Item(f"join-{match.id}", f"You are invited to {title}", None, path)
        elif seat.your_move:
            yield _move(seat, title, path)
        elif match.clock and not why_no_claim(seat):
            yield Item(f"claim-{match.id}", f"Your opponent is out of time, and you may claim {title}", None, path)


def _move(seat: Seat, title: str, path: str) -> Item:
    """Give the deadline or, once that has passed, the moment at which the time runs out."""
    assert seat.player is not None
    words, shown, due = f"Your move in {title}", clock_status(seat), None
    if shown and shown.overdue:
        words, due = f"{words}. Your time ran out", shown.runs_out
    elif shown and shown.overtime:
        words, due = f"{words}. The deadline has passed, and your time runs out", shown.runs_out
    elif shown:
        due = shown.deadline
        if shown.runs_out and shown.runs_out != due:
            words += f". Your time runs out on {local(shown.runs_out, seat.player)}, but orders are due"
    return Item(f"move-{seat.match_id}", words, due, path)


def choose_digest(player: Player, at: time | None) -> None:
    Preferences.change(player, digest_at=at, next_digest=None if at is None else _next(player, at))


def on_time_zone_changed(player: Player, **signal: object) -> None:
    chosen = Preferences.of(player)
    if chosen.next_digest and chosen.next_digest > timezone.now():
        choose_digest(player, chosen.digest_at)


def _next(player: Player, at: time) -> datetime:
    now = timezone.now().astimezone(ZoneInfo(player.time_zone))
    days = (datetime.combine(now.date() + timedelta(days), at, now.tzinfo).astimezone(UTC) for days in (0, 1))
    return next(moment for moment in days if moment > now)


def due_digests() -> list[int]:
    return list(Preferences.objects.filter(next_digest__lte=timezone.now()).values_list("pk", flat=True)[:_BATCH])


@transaction.atomic
def send_digest(player_id: int) -> None:
    """Mail the player's agenda, unless it is empty."""
    chosen = Preferences.objects.select_for_update().filter(pk=player_id, next_digest__lte=timezone.now()).first()
    if chosen is None:
        return
    player = chosen.player
    choose_digest(player, chosen.digest_at)
    if lines := in_lines(player):
        words = [MARKER, 'Reply "resend" to get each match\'s report again, or "digest off" to stop these.']
        digest = Remark(words, [Section("Waiting for you", lines)], subject="Your matches today")
        outbox.post(player, digest, priority=Notice.Priority.BULK)


def in_lines(player: Player) -> list[str]:
    return [_line(item, player) for item in agenda(player)]


def _line(item: Item, player: Player) -> str:
    link = f" {settings.PBEM_PUBLIC_URL}{item.path}" if settings.PBEM_PUBLIC_URL else ""
    return f"{item.words}{f': {local(item.due, player)}' if item.due else ''}.{link}"


def choose_calendar(player: Player, wanted: bool) -> None:
    """Turn the feed on with a new URL, or off. The old URL stops working."""
    Preferences.change(player, calendar=secrets.token_hex(16) if wanted else "")


def calendar_token(chosen: Preferences) -> str:
    return derived_secret("calendar", f"{chosen.player_id} {chosen.calendar}", 26) if chosen.calendar else ""


def calendar_url(chosen: Preferences) -> str:
    token = calendar_token(chosen)
    return token and settings.PBEM_BASE_URL + reverse("notices:calendar", args=[chosen.player_id, token])


def calendar(player: Player) -> bytes:
    import icalendar  # it is slow to load, and only this needs it

    feed = icalendar.Calendar({"PRODID": "-//pbem//deadlines//EN", "VERSION": "2.0", "X-WR-CALNAME": "pbem deadlines"})
    # A calendar must have a component (RFC 5545, 3.6), and a time zone is one that shows nothing.
    zone, standard = icalendar.Timezone({"TZID": "UTC"}), icalendar.TimezoneStandard()
    standard.add("dtstart", datetime(1970, 1, 1))
    standard.add("tzoffsetfrom", timedelta(0))
    standard.add("tzoffsetto", timedelta(0))
    zone.add_component(standard)
    feed.add_component(zone)
    for item in agenda(player):
        if item.due:
            entry = icalendar.Event({"UID": f"{item.key}-{player.pk}@pbem", "TRANSP": "TRANSPARENT"})
            entry.add("summary", item.words)
            entry.add("dtstamp", timezone.now())
            entry.add("dtstart", item.due.astimezone(UTC))
            entry.add("url", settings.PBEM_BASE_URL + item.path)
            feed.add_component(entry)
    content: bytes = feed.to_ical()
    return content
