import shutil

import pytest

from pbem.matches import referee
from tests.mail.correspondence import RED, by_recipient, sent
from tests.matches import playing


@pytest.fixture
def match(db, settings):
    """Invited, with the invitations not yet sent."""
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    return playing.invited()


@pytest.fixture
def laying(match):
    """Each player's first report: both are asked to lay a mine."""
    for side in "ab":
        referee.join(match.seat(side), f"words of {side}", door="web")
    match.seats.update(door="mail")  # so that their reports are not held back for the web
    reports = by_recipient(sent())
    match.refresh_from_db()
    return reports


@pytest.fixture
def moving(match, laying):
    """Red's report for the first move."""
    referee.submit(match.seat("a"), "lay 0701", door="web")
    referee.submit(match.seat("b"), "lay 0101", door="web")
    match.seats.update(door="mail")
    report = by_recipient(sent())[RED]
    match.refresh_from_db()
    return report
