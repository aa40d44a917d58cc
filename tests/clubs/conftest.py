import pytest

from tests.clocks.calendar import Calendar


@pytest.fixture
def calendar(db, monkeypatch):
    return Calendar(monkeypatch)
