from typing import Any

from django.core.management import CommandError, CommandParser

from pbem.commands import PbemCommand, positive
from pbem.mail.doctor import examine
from pbem.mailbox.config import config


class Command(PbemCommand):
    help = "Try the referee's mailbox with a test mail, and say what is wrong."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--seconds", type=positive, default=60, help="how long to wait for the test mail")

    def handle(self, *args: Any, seconds: int, **options: Any) -> None:
        is_well = True
        for finding in examine(config(), seconds):
            self.stdout.write(str(finding))
            is_well &= finding.is_well
        if not is_well:
            raise CommandError("The mailbox is not ready.")
