"""Mails news to the host. It holds no secret, since the host may be somebody's opponent."""

import logging
from datetime import timedelta

from django.utils import timezone

from pbem.mailbox.config import config
from pbem.matches import outbox
from pbem.matches.models import Notice
from pbem.reports.report import Remark

log = logging.getLogger(__name__)


def tell_host(subject: str, *paragraphs: str) -> None:
    if address := config().host_address:
        outbox.post(address, Remark(subject=subject, paragraphs=list(paragraphs)))


def tell_host_daily(subject: str, *paragraphs: str) -> None:
    """Tell the host of a lasting fault, unless a mail with this subject is on its way or is less than a day old."""
    log.warning("%s", subject)  # the paragraphs may name a player
    if not (address := config().host_address):
        return
    news = Notice.objects.filter(address=address, seat=None)
    recent = news.filter(created__gt=timezone.now() - timedelta(days=1)) | news.filter(state=Notice.State.DUE)
    if all(outbox.remark_of(notice).subject != subject for notice in recent):
        tell_host(subject, *paragraphs)
