from typing import Any

from django.core.management import CommandParser

from pbem.accounts.models import Player
from pbem.accounts.tokens import new_token
from pbem.commands import PbemCommand


class Command(PbemCommand):
    help = "Print a new API token for a player, such as a bot that reads no mail."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", help="the player's address; a new one makes a new player")
        parser.add_argument("--name", default="made by the host", help="what the player's account page calls it")

    def handle(self, **options: Any) -> None:
        self.stdout.write(new_token(Player.objects.for_address(options["address"]), options["name"]))
