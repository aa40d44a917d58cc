import shutil

import pytest

from tests.mail.correspondence import BLUE, RED, by_recipient, post, reply, sent
from tests.matches import playing


@pytest.fixture
def match(db, settings):
    """Invited, with the invitations not yet sent."""
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    return playing.invited()


@pytest.fixture
def laying(match):
    """Each player's first report: both are asked to lay a mine."""
    invitations = by_recipient(sent())
    post(reply(invitations[RED], "join Red's words"))
    reports = by_recipient(post(reply(invitations[BLUE], "join")))
    match.refresh_from_db()
    return reports


@pytest.fixture
def moving(match, laying):
    """Red's report for the first move."""
    post(reply(laying[RED], "lay 0701"))
    report = by_recipient(post(reply(laying[BLUE], "lay 0101")))[RED]
    match.refresh_from_db()
    return report
