"""Compute a clock's elapsed time and its deadline, leaving out the times when it is stopped."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from django.db.models import Q

from pbem.clocks.models import Clock, ClockSettings, Stop

Span = tuple[datetime, datetime]
NEVER = datetime(9000, 1, 1, tzinfo=UTC)
_MOMENT = timedelta(seconds=1)


def _weekends(since: datetime, zone: str) -> Iterator[Span]:
    today = since.astimezone(ZoneInfo(zone)).date()
    for week in count():
        saturday = today + timedelta(days=5 - today.weekday(), weeks=week)
        start, end = (datetime.combine(saturday + timedelta(days), time(), ZoneInfo(zone)) for days in (0, 2))
        yield start.astimezone(UTC), end.astimezone(UTC)


def _spans(stops: Q, since: datetime) -> list[Span]:
    rows = Stop.objects.filter(stops, Q(end=None) | Q(end__gt=since)).order_by("start")
    return [(start, end or NEVER) for start, end in rows.values_list("start", "end")]


def stops_of(clock: Clock) -> Q:
    return Q(seat=clock.seat) | Q(match=clock.seat.match_id) | Q(seat=None, match=None)


def _running(since: datetime, stops: Iterable[Span]) -> Iterator[Span]:
    """Yield the spans between the stops, which are sorted and may overlap."""
    for start, end in stops:
        if start > since:
            yield since, start
        since = max(since, end)
        if since >= NEVER:
            return
    yield since, NEVER


def _ticking(clock: Clock, since: datetime | None = None, stops: list[Span] | None = None) -> Iterator[Span]:
    assert clock.started is not None
    since = since or clock.started
    weekends = _weekends(since, clock.time_zone) if clock.control.free_weekends else ()
    return _running(since, heapq.merge(_spans(stops_of(clock), since) if stops is None else stops, weekends))


def is_free_weekend(clock: Clock, at: datetime) -> bool:
    return clock.control.free_weekends and next(_weekends(at, clock.time_zone))[0] <= at


def _after(spans: Iterable[Span], left: timedelta) -> datetime | None:
    for start, end in spans:
        if end - start >= left:
            return start + left
        left -= end - start
    return None


def charged(clock: Clock, until: datetime) -> int:
    """Return the seconds that a running clock has counted."""
    total = timedelta()
    for start, end in _ticking(clock):
        if start >= until:
            break
        total += min(end, until) - start
    return round(total.total_seconds())


def deadline(clock: Clock, *, with_grace: bool = False) -> datetime | None:
    """Return when the time runs out, or None if the clock is stopped, there is none, or a pause has no end."""
    control = clock.control
    if clock.started is None or control.kind == "none":
        return None
    left = clock.allowed - clock.spent + with_grace * control.grace_hours * 3600
    return _after(_ticking(clock), timedelta(seconds=max(0, left)))


def automatic_days(clock: Clock) -> int:
    """Return the days of vacation that will be spent for the player before a time-out."""
    player = clock.seat.player
    wanted = player and not clock.overdue and ClockSettings.of(player).automatic_vacation
    return max(0, clock.vacation_left) if wanted else 0


def automatic_day(limit: datetime) -> Span:
    """Return the day of vacation that is spent at a limit. It begins just before, so the clock stops with time left."""
    return limit - _MOMENT, limit - _MOMENT + timedelta(days=1)


def runs_out(clock: Clock) -> datetime | None:
    """Return the moment of the time-out, which comes after the grace and any automatic vacation."""
    limit = deadline(clock, with_grace=True)
    days = automatic_days(clock)
    stops = _spans(stops_of(clock), limit) if limit and days else []
    for _ in range(days):
        limit = limit and _after(_ticking(clock, automatic_day(limit)[1], stops), _MOMENT)
    return limit


def after_uptime(since: datetime, length: timedelta) -> datetime:
    """Add a length of time to a moment, not counting time in which the site was down."""
    return _after(_running(since, _spans(Q(seat=None, match=None), since)), length) or NEVER
