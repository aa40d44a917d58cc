from typing import Any

from django.conf import settings
from django.db import connection

from games.kit.errors import Refused
from pbem.commands import PbemCommand
from pbem.hosting.restoring import move_in, require_unused
from pbem.matches.models import Match


class Command(PbemCommand):
    help = "Move the home folder's SQLite database into the empty one at PBEM_DATABASE_URL."

    def handle(self, **options: Any) -> None:
        old = settings.PBEM_HOME / "pbem.sqlite3"
        if connection.vendor != "postgresql":
            raise Refused("Set PBEM_DATABASE_URL to the new PostgreSQL database first")
        if not old.exists():
            raise Refused(f"There is no {old} to move")
        require_unused(old)
        move_in(old)
        # Renamed, lest a process without the new setting carry the same matches on in the old file.
        kept = old.replace(old.with_name("pbem-before-the-move.sqlite3"))
        self.stdout.write(f"Moved {Match.objects.count()} matches. The old database is kept as {kept}.")
