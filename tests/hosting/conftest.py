import pytest


@pytest.fixture
def home(db, settings, tmp_path):
    """A home folder of the test's own, whose keys it may spoil."""
    str(settings.SECRET_KEY)  # is read once in a process, and must come from the home that other tests share
    settings.PBEM_HOME = tmp_path
    return tmp_path
