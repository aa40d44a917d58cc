import getpass
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from imap_tools.errors import MailboxLoginError

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.commands import PbemCommand
from pbem.environment import setting, settings_file
from pbem.hosting import mailbox_copies, restoring
from pbem.hosting.encrypted_copy import MAGIC, Copy, Progress, decrypt
from pbem.hosting.problems import key_problems
from pbem.hosting.recovery_kit import Kit
from pbem.mail.wire import imap
from pbem.mailbox.servers import Server
from pbem.matches.models import Match

_NAME_THE_MAILBOX = "Set PBEM_IMAP_URL to imaps://USER:PASSWORD@HOST and try again, or name a backup file"


class Command(PbemCommand):
    help = "Bring a site back from its mailbox or a backup, and ask the players to confirm their receipts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", type=Path, nargs="?", help="a backup file; by default the copy in the mailbox")
        parser.add_argument("--kit", type=Path, help="the recovery kit, if this home folder lacks the keys")

    def handle(self, **options: Any) -> None:
        path, kit = options["backup"], Kit.read(options["kit"].read_bytes()) if options["kit"] else None
        if not path and not kit:
            raise CommandError("name a backup file, or give --kit to restore from the mailbox", returncode=2)
        restoring.require_no_matches()
        if path and not _is_encrypted(path):
            restored = restoring.restore_file(path, kit)
        elif kit is None:
            raise Refused(f"{path} is encrypted. Give the recovery kit with --kit")
        elif not path:
            restored = self._from_mailbox(kit)
        elif copy := decrypt(path.read_bytes(), Copy, kit):
            restored = self._from_copy(copy, kit, None, None)
        else:
            raise Refused(f"This kit does not open {path}. Use the newest kit of that site")
        self._report(restored)

    def _from_mailbox(self, kit: Kit) -> restoring.Restored:
        url = setting("PBEM_IMAP_URL") or kit.mailbox
        if not url:
            raise Refused(f"This kit does not name a mailbox. {_NAME_THE_MAILBOX}")
        server, fetched = _fetch(Server.of("imap", url), kit)
        if fetched.others:
            self.stdout.write(
                f"The folder {mailbox_copies.FOLDER} has {fetched.others} other copies, and this is the newest that "
                "the kit opens. To restore another, save its attachment and name that file."
            )
        return self._from_copy(fetched.copy, kit, fetched.progress, server)

    def _from_copy(self, copy: Copy, kit: Kit, progress: Progress | None, server: Server | None) -> restoring.Restored:
        self.stdout.write(f"The copy was made on {copy.made:%Y-%m-%d at %H:%M} UTC.")
        # The settings go first: a database that is filled cannot be restored into again.
        left = restoring.restore_settings(copy, server)
        self.stdout.write(f"The settings are back in {settings_file()}")
        if left:
            self.stdout.write(f"These belonged to the old computer, and are there as comments: {', '.join(left)}")
        return restoring.restore_copy(copy, kit, progress)

    def _report(self, restored: restoring.Restored) -> None:
        say = self.stdout.write
        say(f"Restored {Match.objects.count()} matches and {Player.objects.count()} players, with clubs and ratings.")
        if restored.frozen:
            say(f"{restored.frozen} in play are frozen until both players confirm a receipt.")
        if restored.ended:
            say(f"{restored.ended} had gone on beyond the backup. Their players may continue them with fresh dice.")
        if restored.unreadable:
            say(f"{restored.unreadable} matches were left out, since their keys are not here.")
            say("If you have the recovery kit, do not serve yet: restore again with --kit, into an empty PBEM_HOME.")
        for problem in key_problems():
            say(f"{problem.title}. {problem.words}")
        if not setting("PBEM_SMTP_URL"):
            say("No mailbox is set up here. For one, run `pbem setup`.")
        say("Start `pbem serve`, which writes to the players.")


def _is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _fetch(server: Server, kit: Kit) -> tuple[Server, mailbox_copies.Fetched]:
    """Fetch the copy. A host at a terminal is asked for the password if it has changed since the kit was made."""
    while True:
        try:
            return server, mailbox_copies.fetch(server, kit)
        except imap.FAILURES as error:
            failure = f"The mailbox at {server} could not be read: {imap.described(error)}"
            asks = isinstance(error, MailboxLoginError) and sys.stdin.isatty()
            if not asks or not (password := getpass.getpass(f"{failure}\nPassword of {server.user} (empty to stop): ")):
                raise Refused(f"{failure}. {_NAME_THE_MAILBOX}") from error
            server = replace(server, password=password)
