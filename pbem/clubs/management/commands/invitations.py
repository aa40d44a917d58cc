from typing import Any

from django.core.management import CommandParser

from pbem.clubs import approvals
from pbem.commands import PbemCommand, positive
from pbem.text import visible


class Command(PbemCommand):
    help = "List the invitations that wait for your approval, or approve or decline them."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action")
        actions.add_parser("list", help="list the requests and their addresses")
        actions.add_parser("approve", help="send a request's invitations").add_argument("number", type=positive)
        actions.add_parser("decline", help="drop a request").add_argument("number", type=positive)

    def handle(self, **options: Any) -> None:
        if options["action"] in ("approve", "decline"):
            self.stdout.write(approvals.answer(options["number"], approved=options["action"] == "approve"))
            return
        requests = approvals.waiting()
        for request in requests:
            lines = [approvals.describe(request), *approvals.addresses(request)]
            self.stdout.write("\n    ".join(map(visible, lines)))  # a club's name must not steer the terminal
        how = 'Answer with "pbem invitations approve NUMBER" or "pbem invitations decline NUMBER".'
        self.stdout.write(how if requests else "No invitations are waiting.")
