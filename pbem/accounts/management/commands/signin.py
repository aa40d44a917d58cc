from typing import Any

from django.core.management import CommandParser

from pbem.accounts.links import new_link
from pbem.commands import PbemCommand


class Command(PbemCommand):
    help = "Print a sign-in link for an address, without mailing it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address")

    def handle(self, **options: Any) -> None:
        self.stdout.write(new_link(options["address"]))
