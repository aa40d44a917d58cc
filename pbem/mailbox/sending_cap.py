"""Share the hourly cap on sending, so that less urgent mail cannot hold back more urgent mail."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from pbem.matches.models import Notice

CAP_REACHED = "waiting for its share of the cap"
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


def wait_for_cap(cap: int, priority: int) -> timedelta:
    """Return how long a mail of this priority must wait. A cap of 0 is none."""
    if not cap:
        return timedelta(0)
    mails = Notice.objects.filter(channel="mail")
    alike = mails.filter(priority=priority)
    if priority == Notice.Priority.URGENT:
        # Anybody can ask for a member's sign-in link, so links must leave room for reports.
        return max(_wait(mails, cap, _HOUR), _wait(alike, cap - cap // 4, _HOUR))
    if priority == Notice.Priority.BULK:
        # Providers also count by the day, and one long list of invitations would use that up.
        return max(_wait(mails, max(1, cap // 2), _HOUR), _wait(alike, 2 * cap, _DAY))
    return _wait(mails, cap - cap // 10, _HOUR)


def _wait(mails: QuerySet[Notice], most: int, span: timedelta) -> timedelta:
    """Return how long it is until fewer than `most` of these mails were sent within the span."""
    now = timezone.now()
    times = mails.filter(sent__gt=now - span).order_by("-sent").values_list("sent", flat=True)
    return next((sent + span - now for sent in times[most - 1 : most] if sent), timedelta(0))
