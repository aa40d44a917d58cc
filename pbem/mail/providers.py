"""What is known of the large mailbox providers: their servers, and what they want in place of a password."""

import re
from typing import NamedTuple


class Provider(NamedTuple):
    names: str
    """A regular expression for the domains of its addresses and servers."""
    imap: str
    smtp: str
    advice: str
    takes_passwords: bool = True


_PROVIDERS = (
    Provider(
        r"g(?:oogle)?mail\.com",
        "imap.gmail.com:993",
        "smtp.gmail.com:465",
        "Gmail needs an app password, not the account's own. Turn on 2-Step Verification, "
        "then make one at https://myaccount.google.com/apppasswords",
    ),
    Provider(
        r"(?:outlook|hotmail|live|msn|office365)\.(?:com|[a-z]{2}|com?\.[a-z]{2})",
        "",
        "",
        "Outlook.com, Hotmail and Microsoft 365 take no passwords at all from mail programs, not even app passwords. "
        "Give the referee a mailbox somewhere else. Players can still use Outlook.",
        takes_passwords=False,
    ),
    Provider(
        r"yahoo\.com|ymail\.com",
        "imap.mail.yahoo.com:993",
        "smtp.mail.yahoo.com:465",
        "Yahoo needs an app password, which you make on the account's security page.",
    ),
    Provider(
        r"icloud\.com|me\.com",
        "imap.mail.me.com:993",
        "smtp.mail.me.com:587",
        "iCloud needs an app-specific password, which you make in your Apple Account's settings.",
    ),
    Provider(
        r"fastmail\.(?:com|fm)",
        "imap.fastmail.com:993",
        "smtp.fastmail.com:465",
        "Fastmail needs an app password, which you make under Privacy & Security.",
    ),
    Provider(
        r"gmx\.(?:net|de|at|ch)",
        "imap.gmx.net:993",
        "mail.gmx.net:465",
        "GMX needs IMAP access to be switched on in its web mail's settings.",
    ),
)


def provider_of(domain: str) -> Provider:
    """For the domain of an address or a server. An unknown one gets the usual names."""
    known = (each for each in _PROVIDERS if re.fullmatch(rf"(?:.*\.)?(?:{each.names})", domain.lower()))
    advice = "Many providers want an app password, or IMAP switched on in their settings."
    return next(known, Provider(domain, f"imap.{domain}:993", f"smtp.{domain}:465", advice))
