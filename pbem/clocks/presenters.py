"""Present clocks and players' reliability. Both sides' clocks are public."""

import statistics
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone

from pbem.accounts.models import Player
from pbem.clocks.adjustments import why_no_claim
from pbem.clocks.elapsed import charged, deadline, is_free_weekend, runs_out, stops_of
from pbem.clocks.models import Clock, Reply, Stop
from pbem.clocks.terms import TimeControl, span
from pbem.matches.models import Match, Notice, Seat

_RECENT_REPLIES = 200


class ClockStatus(NamedTuple):
    seconds_left: int
    deadline: datetime | None
    stopped_by: str
    """Says why the clock is stopped, if it would otherwise run."""
    overdue: bool
    vacation_left: int
    asks_pause: bool
    runs_out: datetime | None
    """When the time-out comes, with grace and automatic vacation counted."""
    overtime: str
    """Between the deadline and the time-out: "grace" or "vacation"."""

    @property
    def left(self) -> str:
        """Say how long there is until the deadline or, once that has passed, until the time-out."""
        if self.overtime and self.runs_out:
            return rough(max(0, (self.runs_out - timezone.now()).total_seconds()))
        return rough(self.seconds_left)

    def in_words(self, viewer: Player | None, *, own: bool = False) -> str:
        """Give the deadline and the time-out in the viewer's time zone. Say nothing of a clock that is not running."""
        time, orders = ("Your time", "Your orders") if own else ("Time", "Orders")
        if self.overdue:
            return f"{time} ran out on {local(self.runs_out, viewer)}." if self.runs_out else f"{time} has run out."
        if not self.deadline or not self.runs_out:
            return "The clocks are paused." if self.stopped_by == Stop.Reason.PAUSE else ""
        due, last = local(self.deadline, viewer), local(self.runs_out, viewer)
        if self.overtime:
            return f"The deadline has passed, and {self.overtime} is being used. {time} runs out on {last}."
        return f"{orders} are due by {due}." + f" {time} runs out on {last}." * (last != due)


def clock_status(seat: Seat) -> ClockStatus | None:
    """Return the side's clock, if it has one. A clock whose report is about to be sent is shown as starting now."""
    control, now = TimeControl.read(seat.match.clock), timezone.now()
    if control.kind == "none" or seat.player is None:
        return None
    clock = Clock.objects.filter(seat=seat).first() or Clock(allowed=control.hours * 3600)
    clock.seat = seat
    if seat.your_move and clock.started is None:
        clock.started, clock.time_zone = now, seat.player.time_zone
    left = clock.allowed - clock.spent - (charged(clock, now) if clock.started else 0)
    if control.kind == "fixed" and not seat.your_move:
        left = control.hours * 3600
    stop = Stop.objects.filter(stops_of(clock), start__lte=now).exclude(end__lte=now).order_by("reason").first()
    weekend = "weekend" if clock.started and is_free_weekend(clock, now) else ""
    reason, overtime = stop.get_reason_display().lower() if stop else weekend, ""
    due, last = deadline(clock), runs_out(clock)
    # An automatic day of vacation stops the clock with a second left.
    if last and now < last and left <= 1 and not clock.overdue:
        in_grace = left + control.grace_hours * 3600 > 1 and reason != Stop.Reason.VACATION
        overtime = "grace" if in_grace else "vacation"
    return ClockStatus(max(0, left), due, reason, clock.overdue, clock.vacation_left, clock.asks_pause, last, overtime)


def clock_lines(match: Match, viewer: Player | None) -> Iterator[str]:
    """Write a line for each side whose clock is running, the viewer's own first."""
    seats = match.seats.all() if match.clock and match.status == Match.Status.RUNNING else ()
    for seat in sorted(seats, key=lambda seat: seat.player != viewer):
        if seat.your_move and (shown := clock_status(seat)):
            words = (
                shown.in_words(viewer, own=True)
                if seat.player == viewer
                else f"{seat.holder}: {shown.in_words(viewer)}"
            )
            claim = seat.opposite().player == viewer and shown.overdue and not why_no_claim(seat.opposite())
            yield words + " You may claim the win." * claim


def rough(seconds: float) -> str:
    length = timedelta(minutes=round(seconds / 60))
    if length < timedelta(hours=1):
        return f"{length.seconds // 60} minutes" if length.seconds > 60 else "a minute or less"
    return " ".join(span(hours) for hours in (length.days * 24, length.seconds // 3600) if hours)


def local(moment: datetime, player: Player | None) -> str:
    here = moment.astimezone(ZoneInfo(player.time_zone if player else "UTC"))
    return f"{here:%A} {here.day} {here:%B %Y, %H:%M %Z}"


def notes(seat: Seat, status: str) -> Iterator[str]:
    """Write the clock's terms for an invitation."""
    if status == Notice.Status.INVITED:
        yield str(TimeControl.read(seat.match.clock))


def deadline_note(seat: Seat) -> str:
    if not (seat.your_move and seat.player and (shown := clock_status(seat))):
        return ""
    if shown.runs_out or shown.overdue:
        return shown.in_words(seat.player, own=True)
    return f"The clocks are paused, with {shown.left} on yours."


class Reliability(NamedTuple):
    replies: int
    time_outs: int
    usual_seconds: int | None
    """The median time to answer, as clocks count it."""

    @property
    def usual(self) -> str:
        return "" if self.usual_seconds is None else rough(self.usual_seconds)


def reliability(players: Iterable[Player]) -> dict[int, Reliability]:
    """Measure each player, by id. All their time-outs count, and their latest 200 replies."""
    taken: dict[int, list[int | None]] = {player.pk: [] for player in players}
    for player, seconds in Reply.objects.filter(player__in=taken).order_by("pk").values_list("player", "seconds"):
        taken[player].append(seconds)
    return {player: _reliability(replies) for player, replies in taken.items()}


def _reliability(replies: list[int | None]) -> Reliability:
    timed = [seconds for seconds in replies if seconds is not None]
    usual = round(statistics.median(timed[-_RECENT_REPLIES:])) if timed else None
    return Reliability(len(timed), len(replies) - len(timed), usual)
