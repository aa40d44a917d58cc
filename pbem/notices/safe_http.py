"""Post to a URL that a player chose, which must not lead into the host's own network."""

import http.client
import socket
import ssl
import threading
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from games.kit.errors import Refused
from pbem.environment import setting

MOST_IN_URL, MOST_SECONDS = 2000, 10
_PRIVATE = "That is a private address, and this host sends notices only to public ones"
_NAT64, _GLOBAL_UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")


class Target(NamedTuple):
    secure: bool
    host: str
    port: int
    path: str


def _private_is_allowed() -> bool:
    return setting("PBEM_PRIVATE_WEBHOOKS").lower() == "yes"


def is_public(address: IPv4Address | IPv6Address) -> bool:
    """Tell whether the address may be used. An IPv6 address that carries an IPv4 one is judged by that."""
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
    return is_public(carried) if carried else address.is_global and address in _GLOBAL_UNICAST


def check_addresses(addresses: Iterable[str]) -> None:
    if not _private_is_allowed() and not all(is_public(ip_address(each)) for each in addresses):
        raise Refused(_PRIVATE)


def check_url(url: str) -> Target:
    """Check the URL without using the network. Its name is resolved and checked at each delivery."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise Refused("That is not a URL") from error
    if not host or len(url) > MOST_IN_URL or not url.isascii() or not url.isprintable() or " " in url:
        raise Refused(f"That is not a URL of up to {MOST_IN_URL:,} plain characters")
    if parts.scheme not in (("https", "http") if _private_is_allowed() else ("https",)) or "@" in parts.netloc:
        raise Refused("The URL must begin with https://, and hold no user name")
    if literal := _literal(host):
        check_addresses([literal])
    elif not _private_is_allowed() and ("." not in host.rstrip(".") or host.rstrip(".").endswith(".localhost")):
        raise Refused(_PRIVATE)
    secure, path = parts.scheme == "https", (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(secure, host, port or (443 if secure else 80), path)


def _literal(host: str) -> str | None:
    """Read a host that is an address. `inet_aton` knows the other spellings of IPv4, such as 127.1."""
    with suppress(ValueError):
        return str(ip_address(host))
    with suppress(OSError):
        return socket.inet_ntoa(socket.inet_aton(host))
    return None


def post(url: str, body: bytes, headers: Mapping[str, str]) -> int:
    """Return the status, or raise `OSError`. Connect only to an address that was checked, and follow no redirect."""
    target = check_url(url)
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)]
    check_addresses(addresses)
    with _connected(addresses, target.port) as plain, plain.dup() as spare:
        # A socket's own timeout is for each read, so a server that answers drip by drip could hold a worker for ever.
        watchdog = threading.Timer(MOST_SECONDS, _cut, [spare])
        watchdog.start()
        try:
            return _exchange(plain, target, body, headers)
        except http.client.HTTPException as error:
            raise OSError("the answer was not HTTP") from error
        finally:
            watchdog.cancel()


def _connected(addresses: list[str], port: int) -> socket.socket:
    """Connect to the first address or else the last, which is usually of the other family."""
    if len(addresses) > 1:
        with suppress(OSError):
            return socket.create_connection((addresses[0], port), MOST_SECONDS / 2)
    return socket.create_connection((addresses[-1], port), MOST_SECONDS / 2)


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _exchange(plain: socket.socket, target: Target, body: bytes, headers: Mapping[str, str]) -> int:
    with closing(http.client.HTTPConnection(target.host, target.port)) as connection:
        connection.sock = plain
        if target.secure:
            connection.default_port = http.client.HTTPS_PORT
            connection.sock = ssl.create_default_context().wrap_socket(plain, server_hostname=target.host)
        connection.request("POST", target.path, body, {"User-Agent": "pbem", **headers})
        with connection.getresponse() as response:
            return response.status
