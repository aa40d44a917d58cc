"""Signs our mail with DKIM, and checks the DKIM signature of a sender's domain."""

from collections.abc import Callable

import dkim
import dns.exception
import dns.resolver

from pbem.domains import ascii_address, ascii_domain
from pbem.mail.reader import mime

Lookup = Callable[[str], bytes | None]
"""The TXT record of a name, or None if there is none. Raises `NoAnswer`."""

_MOST_SIGNATURES = 5
_SIGNED = b"from to subject date message-id reply-to in-reply-to references mime-version content-type list-unsubscribe"
_SIGNED += b" list-unsubscribe-post x-pbem-status x-pbem-receipt"


class NoAnswer(Exception):
    """DNS is out of reach, so the mail can be neither believed nor refused yet."""


def sign(raw: bytes, domain: str, selector: str, private_key: bytes) -> bytes:
    present = {name.lower().encode() for name in mime.parse_headers(raw).keys()}  # noqa: SIM118
    signature: bytes = dkim.sign(
        raw,
        selector.encode(),
        ascii_domain(domain).encode(),
        private_key,
        canonicalize=(b"relaxed", b"relaxed"),
        include_headers=[name for name in _SIGNED.split() if name in present],
    )
    return signature + raw


def look_up(name: str) -> bytes | None:
    try:
        answer = dns.resolver.resolve(name, "TXT", lifetime=5)
    except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer, dns.exception.SyntaxError, dns.exception.FormError):
        return None
    except dns.exception.DNSException as error:
        raise NoAnswer from error
    return b"".join(answer[0].strings)


def is_aligned(raw: bytes, sender: str, lookup: Lookup) -> bool:
    """Say whether the whole mail is signed by the sender's domain, or by one above it.

    A signature from below does not count: without a list of public suffixes nothing shows that it has the same owner.
    """
    for index in range(_MOST_SIGNATURES):
        try:
            message = dkim.DKIM(raw)
            found = message.verify_headerprep(index)
            if not found:
                return False
            tags, signed = found[0], found[1]
            domain = tags[b"d"].decode().lower()
            vouches = "." in domain and ascii_address(sender).endswith((f"@{domain}", f".{domain}"))
            # `l=` signs only the body's beginning, and anyone could add orders below it.
            whole = b"l" not in tags and b"from" in signed and tags[b"a"] == b"rsa-sha256"
            if vouches and whole and message.verify(index, lambda name, timeout=5: lookup(name.decode())):
                return True
        except (dkim.DKIMException, ValueError, LookupError):
            continue
    return False
