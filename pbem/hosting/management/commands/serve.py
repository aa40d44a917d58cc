from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from pbem.commands import PbemCommand, port_number
from pbem.hosting import backup_schedule
from pbem.hosting.problems import check_site
from pbem.hosting.serving import serve


class Command(PbemCommand):
    help = "Serve the web and take mail."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=port_number, default=8000)
        parser.add_argument("--smtp-port", type=port_number, default=8025)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")

    def handle(self, **options: Any) -> None:
        check_site()
        backup_schedule.start()
        serve(options["host"], options["port"], options["smtp_port"], lambda: self.ready(options))

    def ready(self, options: dict[str, Any]) -> None:
        self.stdout.write(f"Serving {settings.PBEM_BASE_URL}, and taking mail on port {options['smtp_port']}.")
        self.stdout.flush()
