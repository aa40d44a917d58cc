"""Reads and writes the URL of a mail server and the account on it."""

import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote, urlsplit

from games.kit.errors import Refused
from pbem.domains import ascii_domain

Security = Literal["none", "starttls", "tls"]
Protocol = Literal["smtp", "imap"]
SECONDS_OF_PATIENCE = 30

_SUFFIXES: dict[Security, str] = {"none": "", "starttls": "+tls", "tls": "s"}
_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465, "imap": 143, "imap+tls": 143, "imaps": 993}


@dataclass(frozen=True)
class Server:
    protocol: Protocol
    security: Security
    host: str
    port: int
    user: str = ""
    password: str = field(default="", repr=False)

    @classmethod
    def of(cls, protocol: Protocol, url: str) -> "Server":
        """Read a server's URL. An error never quotes it, since it holds a password."""
        name, schemes = f"PBEM_{protocol.upper()}_URL", {protocol + end: each for each, end in _SUFFIXES.items()}
        advice = (
            f"{name} must look like {protocol}s://USER:PASSWORD@HOST:PORT, with / ? # and % written as %2F and so on"
        )
        try:
            parts = urlsplit(url.strip())
            host, port = ascii_domain(parts.hostname or ""), parts.port
        except ValueError:
            raise Refused(advice) from None
        if parts.scheme not in schemes:
            raise Refused(f"{name} must begin with {protocol}s://, {protocol}+tls:// or {protocol}://")
        if not host or "@" in parts.path + parts.query + parts.fragment:
            raise Refused(advice)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(protocol, schemes[parts.scheme], host, port or _PORTS[parts.scheme], user, password)

    @property
    def url(self) -> str:
        account = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}@" if self.user else ""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.protocol}{_SUFFIXES[self.security]}://{account}{host}:{self.port}"

    @property
    def is_local(self) -> bool:
        return self.host in ("localhost", "127.0.0.1", "::1")

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def quotable(reply: bytes | str) -> str:
    """Make a server's reply fit to show the host: one short line, without any token or link code that it repeats."""
    text = reply.decode("ascii", "replace") if isinstance(reply, bytes) else reply
    line = " ".join(re.sub(r"[^ -~]", " ", text).split())
    return re.sub(r"[\w-]{26,}", "...", line)[:220]
