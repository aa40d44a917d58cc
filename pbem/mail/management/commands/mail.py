import json
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db.models import Count

from games.kit.catalogue import find_game
from games.kit.errors import Refused
from pbem.accounts.models import Address, Player
from pbem.commands import PbemCommand, prepare_database
from pbem.mail.commands import vocabulary
from pbem.mail.delivery import retry_refused
from pbem.mail.reader.kinds import bounce_in
from pbem.mail.reader.mime import MOST_BYTES
from pbem.mail.reader.names import MatchNames
from pbem.mail.reader.reading import read
from pbem.mailbox.models import Collection, Correspondent, Mail
from pbem.matches.models import Notice
from pbem.reports.remarks import quoted


class Command(PbemCommand):
    help = "See how a saved mail is read, and look after the mail door."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        reading = actions.add_parser("read", help="show how a saved mail would be read; nothing is changed")
        reading.add_argument("file", type=Path)
        reading.add_argument("--game", required=True)
        reading.add_argument("--json", action="store_true")
        actions.add_parser("status", help="show what is waiting, failing or bouncing")
        actions.add_parser("retry", help="send again the mail that servers refused, other than for its address")
        actions.add_parser("forget-key", help="remove a player's lost OpenPGP key").add_argument("address")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action != "read":
            prepare_database()
        getattr(self, f"_{action.replace('-', '_')}")(**options)

    def _read(self, file: Path, game: str, **options: Any) -> None:
        with file.open("rb") as saved:
            raw = saved.read(MOST_BYTES + 1)
        rules = find_game(game)
        found = read(raw, vocabulary(rules, MatchNames.in_any_scenario(rules)))
        delivery = {"delivery": "delayed"} if found.kind == "bounce" and bounce_in(raw).verdict == "news" else {}
        faults = [quoted(fault) for fault in found.faults]
        if options["json"]:
            shown = {"kind": found.kind, "orders": found.orders, "skipped": found.skipped, "faults": faults}
            self.stdout.write(json.dumps({**shown, **delivery}))
        else:
            lines = [*(f"order    {line}" for line in found.orders), *(f"skipped  {line}" for line in found.skipped)]
            self.stdout.write("\n".join([f"kind     {found.kind}{', only a delay' if delivery else ''}", *lines]))
        if faults:
            raise CommandError("\n".join(faults))

    def _status(self, **options: Any) -> None:
        unsent = Notice.objects.filter(channel="mail", state__in=(Notice.State.DUE, Notice.State.FAILED))
        lines = [f"{Mail.objects.filter(state=state).count()} incoming {state}" for state in ("due", "held", "failed")]
        for state, error, count in unsent.values_list("state", "error").annotate(Count("pk")):
            lines.append(f"{count} outgoing {state}{f': {error}' if error else ''}")
        for each in Collection.objects.all():
            lines.append(f"mailbox last collected: {each.complete_to or 'never'} {each.error}".strip())
        for address in Address.objects.filter(bouncing_since__isnull=False):
            lines.append(f"{address} bounces, since {address.bouncing_since:%Y-%m-%d %H:%M} UTC")
        self.stdout.write("\n".join(lines))

    def _retry(self, **options: Any) -> None:
        self.stdout.write(f"Mails queued again: {retry_refused()}")

    def _forget_key(self, address: str, **options: Any) -> None:
        player = Player.objects.with_address(address)
        if player is None or not Correspondent.objects.filter(player=player).exclude(public_key="").update(
            public_key=""
        ):
            raise Refused(f"No player with the address {address} has an OpenPGP key")
        self.stdout.write(f"Unsigned mail from {player.name} counts again.")
