"""Reads the host's mail settings, which `docs/hosts/hosting.md` lists."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from games.kit.errors import Refused
from pbem.domains import ascii_address
from pbem.environment import setting
from pbem.mailbox.servers import Protocol, Server


@dataclass(frozen=True)
class Config:
    address: str
    smtp: Server | None
    imap: Server | None
    host_address: str = ""
    """Who is told of bounces."""
    tokens_in_thread: bool = False
    seconds_between_collections: int = 30
    mails_per_hour: int = 0
    """0 is no cap."""
    require_dkim: bool = False
    dkim_key: Path | None = None
    dkim_selector: str = "pbem"

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


def config() -> Config:
    """Read the mail settings. Raises `Refused`, naming the setting that is wrong."""
    smtp, key = _server("smtp"), setting("PBEM_DKIM_KEY")
    return Config(
        address=_address(),
        smtp=smtp,
        imap=_server("imap"),
        host_address=setting("PBEM_HOST_ADDRESS"),
        tokens_in_thread=_choice("PBEM_TOKENS", "address", "thread") == "thread",
        seconds_between_collections=_number("PBEM_IMAP_SECONDS", 30),
        mails_per_hour=_number("PBEM_MAILS_PER_HOUR", 100 if smtp and not smtp.is_local else 0),
        require_dkim=_choice("PBEM_REQUIRE_DKIM", "no", "yes") == "yes",
        dkim_key=Path(key) if key else None,
        dkim_selector=setting("PBEM_DKIM_SELECTOR", "pbem"),
    )


def _address() -> str:
    try:
        return ascii_address(settings.PBEM_ADDRESS.lower())
    except UnicodeError:
        raise Refused("PBEM_ADDRESS has a character that no domain may have") from None


def _server(protocol: Protocol) -> Server | None:
    url = setting(f"PBEM_{protocol.upper()}_URL")
    return Server.of(protocol, url) if url else None


def _choice(name: str, *choices: str) -> str:
    value = setting(name, choices[0]).lower()
    if value not in choices:
        raise Refused(f"{name} must be {' or '.join(choices)}")
    return value


def _number(name: str, default: int) -> int:
    value = setting(name, str(default))
    if not value.isdecimal():
        raise Refused(f"{name} must be a whole number")
    return int(value)
