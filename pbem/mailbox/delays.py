"""Tell a player when a mail that they are waiting for will not leave at once, or at all."""

import math

from django.db.models import Max

from games.kit.errors import Refused
from pbem.accounts.admission import is_stranger
from pbem.accounts.aliases import with_aliases
from pbem.accounts.models import Player
from pbem.mailbox.config import config
from pbem.mailbox.models import Correspondent
from pbem.mailbox.sending_cap import CAP_REACHED, wait_for_cap
from pbem.matches.models import Notice

_FAILING = "This site cannot send mail at the moment. It keeps trying."


def delay_warning(priority: int) -> str:
    """Say why a new mail of this priority would be late, or return an empty string.

    The answer does not depend on the recipient, so the sign-in page can show it to anybody.
    """
    try:
        mail_config = config()
    except Refused:
        return _FAILING
    if mail_config.smtp is None:
        return "This site is not set up to send mail: it saves each mail in a folder on the host's computer."
    mails = Notice.objects.filter(channel="mail")
    failed = mails.filter(state=Notice.State.DUE).exclude(error="").exclude(error__startswith=CAP_REACHED)
    last_sent = mails.aggregate(at=Max("sent"))["at"]
    if (failed.filter(created__gt=last_sent) if last_sent else failed).exists():
        return _FAILING
    if wait := wait_for_cap(mail_config.mails_per_hour, priority):
        minutes = math.ceil(wait.total_seconds() / 60)
        return f"This site has reached its limit on sending, so mail must wait at least {minutes} min."
    return ""


def why_no_mail(player: Player) -> str:
    """Say why the player gets no invitations or news, in words that follow their name, or return an empty string.

    For a stranger, an alias's choice counts too, or a new +tag would get round it.
    """
    if not player.is_active:
        return "has closed their account"
    players = with_aliases(player) if is_stranger(player) else {player.pk}
    return "has turned mail off" if Correspondent.objects.filter(player__in=players, unsubscribed=True).exists() else ""
