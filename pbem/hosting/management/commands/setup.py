import getpass
import sys
import sysconfig
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from games.kit.errors import Refused
from pbem.accounts.models import clean_address
from pbem.commands import PbemCommand, prepare_database
from pbem.environment import home, save_settings, saved, settings_file
from pbem.hosting import autostart
from pbem.hosting.kit_handover import hand_over
from pbem.hosting.models import Site
from pbem.hosting.recovery_kit import current_kit
from pbem.mail.doctor import choose_tokens
from pbem.mail.providers import provider_of
from pbem.mailbox.config import Config
from pbem.mailbox.servers import Protocol, Server


class Command(PbemCommand):
    help = "Ask for the referee's mailbox, save the settings, and write the recovery kit."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--kit", type=Path, metavar="FILE", help="write the recovery kit there, and do not ask")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["kit"] and options["kit"].is_file():
            raise Refused(f"{options['kit']} exists, and a kit never replaces a file")
        try:
            answers = self._interview()
            prepare_database()
            kit = current_kit()._replace(mailbox=answers["PBEM_IMAP_URL"])
            if options["kit"] or Site.current().kit != kit.fingerprints():
                hand_over(kit, options["kit"], self.stdout.write, at_terminal=sys.stdin.isatty())
        except (EOFError, KeyboardInterrupt):
            raise Refused("Stopped before the last question. Nothing was saved") from None
        save_settings(answers)
        kit.record()
        program = Path(sysconfig.get_path("scripts"), "pbem")
        at_boot = "\n".join(f"  {line}" for line in autostart.write_startup_file(sys.platform, home(), program))
        self.stdout.write(f"\nSaved in {settings_file()}\n\nTry the mailbox:\n  pbem doctor")
        self.stdout.write(f"Start the referee now:\n  pbem serve\nOr now and with the computer:\n{at_boot}")

    def _interview(self) -> dict[str, str]:
        self.stdout.write("The referee needs a mailbox that nobody plays from.")
        if not saved():
            self.stdout.write("(To bring a lost site back instead, stop here and run: pbem restore --kit KIT)")
        address = clean_address(_ask("Its address", saved().get("PBEM_ADDRESS", "")))
        if "+" in address:
            raise Refused("The referee's address cannot have a + in it, since reply addresses add their own")
        provider = provider_of(address.rpartition("@")[2])
        if not provider.takes_passwords:
            raise Refused(provider.advice)
        self.stdout.write(provider.advice)
        user = _ask("User name", address)
        password = getpass.getpass("Password (not shown): ") if sys.stdin.isatty() else input("Password: ")
        if not password:
            raise Refused("The password is empty. Nothing was saved")
        incoming = _server("imap", _ask("IMAP server", provider.imap), provider.imap_user(user), password)
        outgoing = _server("smtp", _ask("SMTP server", provider.smtp), user, password)
        host = _ask("Your own address, for news of faults (may be empty)", saved().get("PBEM_HOST_ADDRESS", ""))
        host = host and clean_address(host)
        tokens = saved().get("PBEM_TOKENS") if saved().get("PBEM_ADDRESS", address) == address else None
        if not tokens:
            self.stdout.write("Sending a test mail, to see which reply addresses work. That may take a minute.")
            tokens = choose_tokens(Config(address, outgoing, incoming))
        return {
            "PBEM_ADDRESS": address,
            "PBEM_IMAP_URL": incoming.url,
            "PBEM_SMTP_URL": outgoing.url,
            "PBEM_HOST_ADDRESS": host,
            "PBEM_TOKENS": tokens,
        }


def _ask(question: str, default: str) -> str:
    return input(f"{question} [{default}]: " if default else f"{question}: ").strip() or default


def _server(protocol: Protocol, answer: str, user: str, password: str) -> Server:
    """Read a server from `host`, `host:port` or a URL. The port says which kind of encryption is usual."""
    if "://" not in answer:
        answer = f"{protocol}{'+tls' if answer.endswith((':25', ':143', ':587')) else 's'}://{answer}"
    server = Server.of(protocol, answer)
    return Server(protocol, server.security, server.host, server.port, user, password)
