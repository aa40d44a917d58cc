"""Tells the host what needs a person."""

from pbem.mail.config import config
from pbem.matches import outbox
from pbem.matches.models import Match
from pbem.reports.report import Remark, Section


def match_halted(match: Match, **signal: object) -> None:
    if host := config().host_address:
        words = (
            f"The rules of {match.title} raised an error at step {match.steps + 1}. The match is halted and nothing is "
            f"lost; other matches go on. Once the fault is mended, run: pbem match resume {match.id}"
        )
        where = Section("Where it arose", match.problem.splitlines())
        outbox.post(host, Remark(subject=f"Match {match.id} is halted", paragraphs=[words], sections=[where]))
