"""A whole running site, of either size, with a mail server to send to."""

import smtplib
from contextlib import ExitStack
from pathlib import Path

from tests.hosting.sites import Site
from tests.mail.servers import Postbox
from tests.servers import PBEM, Postgres, Process, Redis, free_port

SIZES = ("small", "large")
"""`small` is `pbem serve` alone, on SQLite. `large` adds PostgreSQL, Redis, Celery workers, beat and gunicorn."""


class Stack(ExitStack):
    def __init__(self, size, home, *, workers=2, concurrency=1, stderr=None, **settings):
        super().__init__()
        self.size, self.home, self.workers, self.stderr, self.settings = size, home, workers, stderr, settings
        self.parts, self.concurrency = {}, concurrency

    def __enter__(self):
        super().__enter__()
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def _start(self):
        self.postbox = self.enter_context(Postbox())
        settings = {"PBEM_SMTP_URL": self.postbox.url(), "PBEM_API_RATE": "100000/minute"} | self.settings
        if self.size == "large":
            settings["PBEM_DATABASE_URL"] = self.add("postgres", Postgres()).url
            settings["PBEM_BROKER_URL"] = self.add("redis", Redis()).url
        self.site = Site(self.home, **settings)
        self.web_port, self.smtp_port = free_port(), free_port()
        self.run("server", [PBEM, "serve", "--port", self.web_port, "--smtp-port", self.smtp_port], self.web_port)
        if self.size == "large":
            self.web_port = free_port()
            gunicorn = [Path(PBEM).with_name("gunicorn"), "pbem.wsgi", "--bind", f"127.0.0.1:{self.web_port}"]
            self.run("gunicorn", [*gunicorn, "--workers", 2, "--log-level", "warning"], self.web_port)
            for number in range(self.workers):
                beat = ["--beat"] * (number == 0)
                self.run(f"worker {number}", [PBEM, "worker", "--concurrency", self.concurrency, *beat])

    def add(self, name, part):
        self.parts[name] = self.enter_context(part)
        return part

    def run(self, name, command, port=None):
        return self.add(name, Process(command, port=port, env=self.site.env, stderr=self.stderr))

    def mail(self, message, copies=1):
        with smtplib.SMTP("127.0.0.1", self.smtp_port, "localhost", timeout=60) as client:
            for _ in range(copies):
                client.send_message(message)
