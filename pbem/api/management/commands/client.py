from typing import Any

from django.core.management import CommandError, CommandParser

from pbem.client import commands
from pbem.client.errors import ClientError
from pbem.commands import PbemCommand
from pbem.trust.exports import BadRecord


class Command(PbemCommand):
    help = "Play with a key of your own: sign orders, keep receipts and check the record."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        commands.add_arguments(parser)

    def handle(self, **options: Any) -> None:
        try:
            for line in commands.run(options):
                self.stdout.write(commands.printable(line))
        except (ClientError, BadRecord) as error:
            raise CommandError(commands.printable(str(error))) from error
