"""Converts between the two spellings of a domain that has letters beyond ASCII."""

from contextlib import suppress

import idna


def ascii_domain(domain: str) -> str:
    """Spell a domain as DNS does. Raises `UnicodeError` if it has a character that no domain may have.

    The mapping is IDNA 2008's, by UTS 46. Python's own codec would turn straße.de into strasse.de, which is somebody
    else's. `idna.encode` would refuse domains with symbols, which are in use and which players may have stored.
    """
    labels = idna.uts46_remap(domain, std3_rules=False).split(".")
    return ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)


def ascii_address(address: str) -> str:
    """Spell an e-mail address as SMTP does."""
    local, at, domain = address.rpartition("@")
    return local + at + ascii_domain(domain)


def spellings(address: str) -> set[str]:
    """List the ways to write an address: people type the letters, and their mail programs send `xn--`."""
    found = {address}
    with suppress(UnicodeError):
        local, at, domain = ascii_address(address).rpartition("@")
        found.add(local + at + domain)
        labels = domain.split(".")
        letters = ".".join(each[4:].encode().decode("punycode") if each.startswith("xn--") else each for each in labels)
        if ascii_domain(letters) == domain:  # xn--example- decodes to example, but is another name
            found.add(local + at + letters)
    return found
