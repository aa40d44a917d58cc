"""Detect when the site was down, so that the time is charged to nobody."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from pbem.clocks.models import Pulse, Stop

BEAT = timedelta(minutes=1)
SILENCE = timedelta(minutes=5)


def due_pulses() -> list[str]:
    return [] if Pulse.objects.filter(at__gt=timezone.now() - BEAT).exists() else ["pulse"]


def pulse(key: str = "") -> None:
    """Record that the site is working, and any outage before it. Call this before checking a deadline."""
    if not due_pulses():
        return
    with transaction.atomic():
        now = timezone.now()
        last, _ = Pulse.objects.select_for_update().get_or_create(pk=1, defaults={"at": now})
        if now - last.at > SILENCE:
            Stop.objects.create(reason=Stop.Reason.DOWNTIME, start=last.at, end=now)
        Pulse.objects.update(at=now)
