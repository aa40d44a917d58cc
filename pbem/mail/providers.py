"""Lists the large mailbox providers, their servers, and what they want in place of a password."""

import re
from typing import NamedTuple

from pbem.domains import ascii_domain

_ANY_COUNTRY = r"\.(?:com|[a-z]{2}|com?\.[a-z]{2})"
_SWITCH_ON = "needs IMAP access to be switched on in its web mail's settings."


class Provider(NamedTuple):
    names: str
    """A regular expression for the domains of its addresses and servers."""
    imap: str
    smtp: str
    advice: str
    takes_passwords: bool = True
    imap_wants_local_part: bool = False

    def imap_user(self, user: str) -> str:
        """Give the name that the IMAP server knows for the account that sends as `user`."""
        local, _, domain = user.rpartition("@")
        return local if self.imap_wants_local_part and re.fullmatch(self.names, domain.lower()) else user


_PROVIDERS = (
    Provider(
        r"g(?:oogle)?mail\.com",
        "imap.gmail.com:993",
        "smtp.gmail.com:465",
        "Gmail needs an app password, not the account's own. Turn on 2-Step Verification, "
        "then make one at https://myaccount.google.com/apppasswords",
    ),
    Provider(
        rf"(?:outlook|hotmail|live|msn|office365){_ANY_COUNTRY}",
        "",
        "",
        "Outlook.com, Hotmail and Microsoft 365 take no passwords at all from mail programs, not even app passwords. "
        "Give the referee a mailbox somewhere else. Players can still use Outlook.",
        takes_passwords=False,
    ),
    Provider(r"yahoo\.co\.jp", "imap.mail.yahoo.co.jp:993", "smtp.mail.yahoo.co.jp:465", f"Yahoo Japan {_SWITCH_ON}"),
    Provider(
        rf"yahoo{_ANY_COUNTRY}|ymail\.com|rocketmail\.com",
        "imap.mail.yahoo.com:993",
        "smtp.mail.yahoo.com:465",
        "Yahoo needs an app password, which you make on the account's security page.",
    ),
    Provider(
        rf"aol{_ANY_COUNTRY}|aim\.com",
        "imap.aol.com:993",
        "smtp.aol.com:465",
        "AOL needs an app password, which you make on the account's security page.",
    ),
    Provider(
        r"(?:icloud|me|mac)\.com",
        "imap.mail.me.com:993",
        "smtp.mail.me.com:587",
        "iCloud needs an app-specific password, which you make in your Apple Account's settings.",
        imap_wants_local_part=True,
    ),
    Provider(
        rf"fastmail(?:{_ANY_COUNTRY}|\.net|\.org)",
        "imap.fastmail.com:993",
        "smtp.fastmail.com:465",
        "Fastmail needs an app password, which you make under Privacy & Security.",
    ),
    Provider(r"gmx\.(?:net|de|at|ch|eu|biz|org|info)", "imap.gmx.net:993", "mail.gmx.net:465", f"GMX {_SWITCH_ON}"),
    Provider(rf"gmx{_ANY_COUNTRY}", "imap.gmx.com:993", "mail.gmx.com:465", f"GMX {_SWITCH_ON}"),
    Provider(r"web\.de", "imap.web.de:993", "smtp.web.de:587", f"WEB.DE {_SWITCH_ON}"),
    Provider(
        r"t-online\.de",
        "secureimap.t-online.de:993",
        "securesmtp.t-online.de:465",
        "T-Online needs its separate password for mail programs.",
    ),
)


def provider_of(domain: str) -> Provider:
    """Find the provider by the domain of an address or a server. An unknown one gets the usual names."""
    known = (each for each in _PROVIDERS if re.fullmatch(rf"(?:.*\.)?(?:{each.names})", domain.lower()))
    advice = "Many providers want an app password, or IMAP switched on in their settings."
    server = ascii_domain(domain)
    return next(known, Provider(domain, f"imap.{server}:993", f"smtp.{server}:465", advice))
