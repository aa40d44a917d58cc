import shutil

import pytest
from django.core.cache import cache

from tests.api.calling import Caller
from tests.matches import playing
from tests.web.browsing import referee_at_work


@pytest.fixture(autouse=True)
def _afresh(settings):
    cache.clear()
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)


@pytest.fixture
def match(db):
    """Both sides are asked to lay a mine."""
    return playing.started()


@pytest.fixture
def red(match):
    return Caller("red", match.id)


@pytest.fixture
def blue(match):
    return Caller("blue", match.id)


@pytest.fixture
def site(live_server, transactional_db):
    """The address of a real server on loopback, whose referee is at work."""
    with referee_at_work():
        yield live_server.url
