"""Tells the host what needs a person."""

import logging
from contextlib import suppress

from django.db import transaction

from pbem.hosting.models import Site
from pbem.hosting.problems import problems
from pbem.mailbox.config import config
from pbem.matches import outbox
from pbem.matches.keys import MissingKey
from pbem.matches.models import Match
from pbem.reports.report import Remark, Section

log = logging.getLogger(__name__)


def match_halted(match: Match, **signal: object) -> None:
    if host := config().host_address:
        words = (
            f"The rules of {match.title} raised an error at step {match.steps + 1}. The match is halted and nothing is "
            f"lost; other matches go on. Once the fault is mended, run: pbem match resume {match.id}"
        )
        where = Section("Where it arose", match.problem.splitlines())
        outbox.post(host, Remark(subject=f"Match {match.id} is halted", paragraphs=[words], sections=[where]))


def report_problems() -> None:
    """Log and mail each risk to the data once, and again if it comes back.

    A host who gave no address of their own is written to in the referee's mailbox.
    """
    found, told, mail_config = [each for each in problems() if each.mailed], Site.current().told, config()
    if told == [problem.title for problem in found]:
        return
    address = mail_config.host_address or (mail_config.imap and mail_config.address)
    for problem in (each for each in found if each.title not in told):
        log.warning("%s. %s", problem.title, problem.words)
        # Without its keys the site can queue no mail, and /healthz fails.
        with suppress(MissingKey), transaction.atomic():
            if address:
                outbox.post(address, Remark(subject=problem.title, paragraphs=[problem.words]))
    Site.change(told=[problem.title for problem in found])
