"""Send a club's mail that belongs to no match."""

from collections.abc import Iterable

from django.conf import settings

from pbem.accounts.models import Player
from pbem.clubs.models import Club, Competition
from pbem.mailbox.delays import why_no_mail
from pbem.matches import outbox, signals
from pbem.matches.models import Notice
from pbem.reports.report import MARKER, Remark


def tell(players: Iterable[Player], about: Club | Competition, *paragraphs: str, subject: str = "") -> None:
    """Mail the players. The usual subject has names that a secretary chose, so give another for non-members."""
    link = [settings.PBEM_PUBLIC_URL + about.get_absolute_url()] if settings.PBEM_PUBLIC_URL else []
    named = (
        f"{about.club}: {about} [event {about.pk}]" if isinstance(about, Competition) else f"{about} [club {about.pk}]"
    )
    for player in players:
        if not why_no_mail(player):
            outbox.post(
                player,
                Remark(subject=subject or named, paragraphs=[MARKER, *paragraphs, *link]),
                priority=Notice.Priority.BULK,
            )
        if isinstance(about, Competition):
            signals.club_event_news.send(Competition, player=player, event=about)
