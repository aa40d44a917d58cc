from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.commands import PbemCommand
from pbem.hosting.backup_schedule import copy_to_mailbox
from pbem.hosting.backups import back_up, backup_folder
from pbem.hosting.mailbox_copies import FOLDER
from pbem.hosting.models import Site
from pbem.hosting.site_keys import require_keys
from pbem.mail.wire import imap
from pbem.mailbox.config import config
from pbem.mailbox.servers import Server
from pbem.matches.keys import MissingKey


class Command(PbemCommand):
    help = "Copy the database to one file. It is safe while the site runs."

    def add_arguments(self, parser: CommandParser) -> None:
        words = "a new file, or a folder; by default the backup folder, and the mailbox"
        parser.add_argument("path", nargs="?", type=Path, help=words)

    def handle(self, **options: Any) -> None:
        path = options["path"] or backup_folder()
        if not options["path"] or path.is_dir() or not path.suffix:
            path /= f"pbem-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3"
        if path.exists():
            raise Refused(f"{path} exists, and a backup never replaces a file")
        back_up(path)
        self.stdout.write(f"Wrote {path}.")
        self.stdout.write("It does not hold the master key, and no match opens without that: see `pbem keys kit`.")
        if not options["path"] and (server := config().imap) and Player.objects.exists():
            self._copy_to(server)

    def _copy_to(self, server: Server) -> None:
        """Report a failure without failing, since the file was written and `pbem status` watches the mailbox."""
        try:
            require_keys()
            copy_to_mailbox(server)
            failure = Site.current().mailbox_error
        except MissingKey as error:
            failure = str(error)
        except imap.FAILURES as error:
            failure = imap.described(error)
        if failure:
            self.stderr.write(f"No copy was put in the mailbox: {failure}.")
        else:
            self.stdout.write(f"An encrypted copy is in the mailbox's folder {FOLDER}.")
