"""Computes the figures that show whether players are kept waiting. None names a match or a player."""

import shutil
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Min, Q
from django.utils import timezone

from pbem.environment import setting
from pbem.hosting.problems import backup_age, mailbox_age, problems
from pbem.mailbox.sending_cap import CAP_REACHED
from pbem.mailbox.status import given_up
from pbem.matches.models import Match, Notice

_SLOW_SECONDS, _LITTLE_SPACE = 300, 200 << 20


class Gauge(NamedTuple):
    name: str
    meaning: str
    value: int
    worrying: bool = False


def _age(moment: datetime | None) -> int:
    return max(0, round((timezone.now() - moment).total_seconds())) if moment else 0


def gauges() -> list[Gauge]:
    statuses = dict(Match.objects.values_list("status").annotate(Count("pk")))
    unresolved = _age(Match.objects.filter(due_since__isnull=False).aggregate(at=Min("due_since"))["at"])
    waiting = Notice.objects.filter(Q(due__lte=timezone.now()) | Q(attempts__gt=0), state=Notice.State.DUE)
    # A long list of invitations is meant to take hours, and needs nothing from the host.
    waiting = waiting.exclude(priority=Notice.Priority.BULK, error__startswith=CAP_REACHED)
    outbox = waiting.aggregate(count=Count("pk"), tried=Min("created", filter=Q(attempts__gt=0)), due=Min("due"))
    unsent = max(_age(outbox["tried"]), _age(outbox["due"]))
    halted, free = statuses.get(Match.Status.HALTED, 0), shutil.disk_usage(settings.PBEM_HOME).free
    risks = sum(problem.fails_status for problem in problems())
    refused = given_up().filter(created__gt=timezone.now() - timedelta(weeks=1)).count()
    found = [
        Gauge(
            "oldest_unresolved_seconds",
            "Seconds that the oldest submission has awaited its step",
            unresolved,
            unresolved > _SLOW_SECONDS,
        ),
        Gauge(
            "oldest_unsent_seconds", "Seconds that the oldest unsent mail has waited", unsent, unsent > _SLOW_SECONDS
        ),
        Gauge("unsent_notices", "Mails and other notices waiting to be sent", outbox["count"]),
        Gauge("refused_mails", "Mails of the last week that await pbem mail retry", refused, refused > 0),
        Gauge("paused_matches", "Matches halted by a fault in their rules", halted, halted > 0),
        Gauge("frozen_matches", "Matches frozen after a restore", statuses.get(Match.Status.FROZEN, 0)),
        Gauge("running_matches", "Matches in play", statuses.get(Match.Status.RUNNING, 0)),
        Gauge("free_disk_bytes", "Bytes free in the home folder", free, free < _LITTLE_SPACE),
        Gauge("data_problems", "Problems with keys, backups or the recovery kit", risks, risks > 0),
        Gauge("backup_age_seconds", "Seconds that the site has gone without a backup", round(backup_age())),
    ]
    if setting("PBEM_IMAP_URL"):
        age = round(mailbox_age())
        found.append(Gauge("mailbox_backup_age_seconds", "Seconds that the mailbox has gone without a backup", age))
    return found


def as_metrics(found: list[Gauge]) -> str:
    """Write the figures in Prometheus's text format."""
    return "".join(
        f"# HELP pbem_{name} {meaning}.\n# TYPE pbem_{name} gauge\npbem_{name} {value}\n"
        for name, meaning, value, _ in found
    )
