"""Send reminders at the times that a player chooses, each once."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clocks.elapsed import deadline, stops_of
from pbem.clocks.models import Clock, ClockSettings, Stop
from pbem.matches import outbox
from pbem.matches.models import Notice

MOST_REMINDERS, MOST_HOURS_BEFORE = 5, 24 * 30
_SETTLING = timedelta(hours=6)
"""No daily reminder comes this soon after the report itself."""
_DAILY = "daily "


def choose(player: Player, hours_before: list[int], daily_at: time | None) -> None:
    if len(set(hours_before)) > MOST_REMINDERS or not all(1 <= hours <= MOST_HOURS_BEFORE for hours in hours_before):
        raise Refused(f"Choose {MOST_REMINDERS} reminders at most, each 1 to {MOST_HOURS_BEFORE} hours before")
    chosen = {"hours_before": sorted(set(hours_before), reverse=True), "daily_at": daily_at}
    ClockSettings.objects.update_or_create(player=player, defaults=chosen)
    _look_again(player)


def on_time_zone_changed(player: Player, **signal: object) -> None:
    _look_again(player)


def _look_again(player: Player) -> None:
    Clock.objects.filter(seat__player=player, started__isnull=False).update(wake=timezone.now())


def coming(clock: Clock) -> dict[str, datetime]:
    """Return the times of a running clock's unsent reminders, by name."""
    player, limit = clock.seat.player, deadline(clock)
    assert player is not None
    assert clock.started is not None
    habits, moments = ClockSettings.of(player), {}
    if limit and not clock.overdue:
        before = {f"{hours} before": limit - timedelta(hours=hours) for hours in habits.hours_before}
        moments = {name: at for name, at in before.items() if at > clock.started and name not in clock.reminded}
    if habits.daily_at is not None:
        sent = (datetime.fromisoformat(name.removeprefix(_DAILY)) for name in clock.reminded if name.startswith(_DAILY))
        after = max([clock.started + _SETTLING, *sent]).astimezone(ZoneInfo(player.time_zone))
        today = datetime.combine(after.date(), habits.daily_at, after.tzinfo)
        moments["daily"] = today if today > after else today + timedelta(days=1)
    return moments


def send_due(clock: Clock, now: datetime) -> None:
    """Send all reminders that are due, in one mail. A stopped clock gets no daily reminder."""
    due = [name for name, at in coming(clock).items() if at <= now]
    if "daily" in due:
        due.remove("daily")
        clock.reminded = [name for name in clock.reminded if not name.startswith(_DAILY)] + [_DAILY + now.isoformat()]
        away = Stop.objects.filter(stops_of(clock), start__lte=now).exclude(end__lte=now).exists()
        if away and not due:
            return
    elif not due:
        return
    clock.reminded += due
    outbox.notify(clock.seat, Notice.Status.REMINDER)
