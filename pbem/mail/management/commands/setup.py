import getpass
import sys
import sysconfig
from pathlib import Path
from typing import Any

from games.kit.errors import Refused
from pbem.accounts.models import clean_address
from pbem.commands import PbemCommand
from pbem.environment import home, saved, settings_file, write_private
from pbem.mail import boot
from pbem.mail.providers import provider_of
from pbem.mail.wire.servers import Protocol, Server


class Command(PbemCommand):
    help = "Ask for the referee's mailbox, save the settings, and show how to start at boot."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            answers = self._interview()
        except (EOFError, KeyboardInterrupt):
            raise Refused("Stopped before the last question. Nothing was saved") from None
        _save(answers)
        program = Path(sysconfig.get_path("scripts"), "pbem")
        at_boot = "\n".join(f"  {line}" for line in boot.prepare(sys.platform, home(), program))
        self.stdout.write(f"\nSaved in {settings_file()}\n\nTry the mailbox:\n  pbem doctor")
        self.stdout.write(f"Start the referee now:\n  pbem serve\nOr now and with the computer:\n{at_boot}")

    def _interview(self) -> dict[str, str]:
        self.stdout.write("The referee needs a mailbox that nobody plays from.")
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
        incoming = _server("imap", _ask("IMAP server", provider.imap), user, password)
        outgoing = _server("smtp", _ask("SMTP server", provider.smtp), user, password)
        host = _ask("Your own address, for news of bounces (may be empty)", saved().get("PBEM_HOST_ADDRESS", ""))
        return {
            "PBEM_ADDRESS": address,
            "PBEM_IMAP_URL": incoming.url,
            "PBEM_SMTP_URL": outgoing.url,
            "PBEM_HOST_ADDRESS": host and clean_address(host),
        }


def _ask(question: str, default: str) -> str:
    return input(f"{question} [{default}]: " if default else f"{question}: ").strip() or default


def _server(protocol: Protocol, answer: str, user: str, password: str) -> Server:
    """From `host`, `host:port` or a URL. The port says which kind of encryption is usual."""
    if "://" not in answer:
        answer = f"{protocol}{'+tls' if answer.endswith((':25', ':143', ':587')) else 's'}://{answer}"
    server = Server.of(protocol, answer)
    return Server(protocol, server.security, server.host, server.port, user, password)


def _save(answers: dict[str, str]) -> None:
    """Whatever else the host has written in the file stays."""
    path = settings_file()
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    kept = [line for line in lines if line.partition("=")[0].strip() not in answers]
    write_private(path, "\n".join([*kept, *(f"{name}={value}" for name, value in answers.items()), ""]).encode())
