import json
from typing import Any, get_args

from django.core.management import CommandParser
from django.db import transaction

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clocks.terms import USUAL, TimeControl
from pbem.commands import PbemCommand
from pbem.matches import referee
from pbem.matches.models import BuiltIn, Match


class Command(PbemCommand):
    help = "Invite two players to a match, list the matches, or resume a halted one."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        new = actions.add_parser("new", help="invite two addresses; the first takes side a")
        new.add_argument("game")
        new.add_argument("scenario")
        new.add_argument("--players", nargs=2, required=True, metavar=("A", "B"), help="an address, staff or general")
        new.add_argument("--option", action="append", default=[], metavar="NAME")
        new.add_argument("--clock", nargs="+", default=[], metavar="TERM=VALUE", help="such as hours=72 time_out=staff")
        new.add_argument("--json", action="store_true")
        actions.add_parser("list", help="list the matches").add_argument("--json", action="store_true")
        actions.add_parser("resume", help="let a halted match go on").add_argument("match")

    def handle(self, **options: Any) -> None:
        if options["action"] == "new":
            self._show([self._new(options)], as_json=options["json"])
        elif options["action"] == "list":
            self._show(
                list(Match.objects.order_by("created").prefetch_related("seats__player")), as_json=options["json"]
            )
        else:
            match = Match.objects.filter(pk=options["match"], status=Match.Status.HALTED).first()
            if match is None:
                raise Refused(f"no halted match is called {options['match']}")
            referee.resume(match)

    @transaction.atomic
    def _new(self, options: dict[str, Any]) -> Match:
        players: list[Any] = [
            each if each in get_args(BuiltIn) else Player.objects.for_address(each) for each in options["players"]
        ]
        terms = dict(each.partition("=")[::2] for each in options["clock"])
        clock = TimeControl.read(USUAL.as_json() | terms if terms else {}).as_json()
        return referee.create_match(options["game"], options["scenario"], players, options["option"], clock=clock)

    def _show(self, matches: list[Match], *, as_json: bool) -> None:
        for match in matches:
            seats = {seat.side: seat.player.email if seat.player else seat.holder for seat in match.seats.all()}
            fields = {"match": match.id, "game": match.game, "scenario": match.scenario, "status": match.status}
            line = f"{match.id}  {match.title}  {seats['a']} against {seats['b']}  {match.status}"
            self.stdout.write(json.dumps(fields | seats) if as_json else line)
