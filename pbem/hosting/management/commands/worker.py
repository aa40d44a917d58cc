from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connections

from games.kit.errors import Refused
from pbem.commands import PbemCommand, positive
from pbem.hosting.problems import check_site


class Command(PbemCommand):
    help = "Run Celery workers, which resolve and deliver when PBEM_BROKER_URL is set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--concurrency", type=positive, default=4)
        parser.add_argument("--beat", action="store_true", help="also look for due work, as `pbem serve` does")

    def handle(self, **options: Any) -> None:
        from pbem.hosting.tasks import app

        if not settings.PBEM_BROKER_URL:
            raise Refused("PBEM_BROKER_URL is not set. Without a broker, `pbem serve` does the work itself")
        check_site()
        connections.close_all()
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        beat = ["--beat", f"--schedule={settings.PBEM_HOME / 'beat-schedule'}"] if options["beat"] else []
        app.worker_main(["--quiet", "worker", f"--concurrency={options['concurrency']}", *quiet, *beat])
