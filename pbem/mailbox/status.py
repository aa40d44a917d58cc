"""Says whether mail is getting in and out, so that no player is timed out for the site's own delay."""

from datetime import datetime

from django.db.models import QuerySet

from pbem.mailbox.config import config
from pbem.mailbox.models import Collection, Mail
from pbem.matches.models import Notice, Seat

GIVEN_UP = "given up: "
"""Begins the error of a notice that has failed through no fault of its address."""


def is_read_to(seat: Seat, moment: datetime) -> bool:
    """Say whether all that this side mailed before that moment has been dealt with. Ask before any time-out."""
    if config().imap and not Collection.objects.filter(complete_to__gte=moment).exists():
        return False
    return not Mail.objects.filter(state=Mail.State.DUE, token__seat=seat, received__lte=moment).exists()


def given_up() -> QuerySet[Notice]:
    """Select the mails that have failed through no fault of their address."""
    return Notice.objects.filter(channel="mail", state=Notice.State.FAILED, error__startswith=GIVEN_UP)


def is_report_refused(seat: Seat) -> bool:
    """Say whether our own server has refused the report that asks this side for its move, and none has gone since."""
    asking = given_up().filter(seat=seat, tenure=seat.tenure, step=seat.match.steps, status=Notice.Status.YOUR_MOVE)
    return seat.reported_to < seat.match.steps and asking.exists()
