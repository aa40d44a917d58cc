"""What the host has been mailed."""

from pbem.matches.models import Notice
from pbem.matches.outbox import remark_of


def told(address):
    return [remark_of(notice).subject for notice in Notice.objects.filter(address=address).order_by("pk")]
