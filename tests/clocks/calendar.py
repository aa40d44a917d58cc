"""A clock that tests control."""

from datetime import UTC, datetime, timedelta

from pbem.clocks.models import Pulse
from pbem.matches import jobs
from pbem.matches.hooks import hooks

MONDAY = datetime(2027, 3, 1, 12, tzinfo=UTC)


class Calendar:
    """Django's time, which moves only when told. Notices are collected and not rendered."""

    def __init__(self, monkeypatch, now=MONDAY):
        self.now, self.sent = now, []
        monkeypatch.setattr("django.utils.timezone.datetime", self._datetime())
        monkeypatch.setitem(hooks().channels, "mail", lambda notice: self.sent.append((self.now, notice)))

    def _datetime(self):
        calendar = self

        class Controlled(datetime):
            @classmethod
            def now(cls, tz=None):
                return calendar.now

        return Controlled

    def wait(self, days=0, hours=0, minutes=0, *, every=timedelta(hours=1)):
        """Time passes while the host works."""
        end = self.now + timedelta(days=days, hours=hours, minutes=minutes)
        jobs.settle()
        while self.now < end:
            self.now = min(end, self.now + every)
            Pulse.objects.update(at=self.now)
            jobs.settle()

    def outage(self, **length):
        """Time passes while the host is down."""
        jobs.settle()
        self.now += timedelta(**length)
        jobs.settle()

    def times(self, status, name):
        return [at for at, notice in self.sent if notice.status == status and notice.player.name == name]
