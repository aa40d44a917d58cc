import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A test that skips has shown nothing, so it fails."""
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report
