"""Mail the links that sign a player in or confirm an address."""

from django.db import transaction

from pbem.accounts import admission, links
from pbem.accounts.models import Player, clean_address
from pbem.matches import outbox
from pbem.matches.models import Notice
from pbem.reports.report import Remark

_UNASKED = "It works once, within an hour. If you did not ask for it, ignore this mail: nothing will happen."


@transaction.atomic
def mail_link(address: str, next: str = "", adds_to: Player | None = None) -> str:
    """Queue a link for the address, and return the address as cleaned. One who may not sign in gets no mail."""
    email = clean_address(address)
    if adds_to:
        admission.allow_mail(adds_to, [email])
    else:
        links.check_allowance(email)
    subject, words = (
        ("Confirm this address", "To send orders from this address too, open this link where you are signed in:")
        if adds_to
        else ("Your sign-in link", "To sign in, open this link:")
    )
    remark = Remark(subject=subject, paragraphs=[words, links.new_link(email, next, adds_to), _UNASKED])
    # The link is counted even if nobody gets it, so that the limit does not show who is a player.
    if adds_to or admission.may_sign_in(email):
        outbox.post(email, remark, priority=Notice.Priority.URGENT)
    return email
