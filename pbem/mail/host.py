"""News for the host, who may be somebody's opponent: it holds no secret."""

from pbem.mail.config import config
from pbem.matches import outbox
from pbem.reports.report import Remark


def tell_host(subject: str, *paragraphs: str) -> None:
    if address := config().host_address:
        outbox.post(address, Remark(subject=subject, paragraphs=list(paragraphs)))
