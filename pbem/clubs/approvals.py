"""Invite people to a club at once or, beyond the secretary's allowance, when the host has approved."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts import admission
from pbem.accounts.aliases import with_aliases
from pbem.accounts.models import Player
from pbem.clubs import membership
from pbem.clubs.emails import tell
from pbem.clubs.models import Club, InvitationRequest, locked
from pbem.clubs.roster import Listed
from pbem.mailbox.config import config
from pbem.mailbox.delays import delay_warning
from pbem.matches import outbox
from pbem.matches.models import Notice
from pbem.reports.report import MARKER, Remark, Section

MOST_WAITING, MOST_WAITING_FOR_SITE = 3, 20
LIFE = timedelta(days=14)


def waiting() -> QuerySet[InvitationRequest]:
    recent = InvitationRequest.objects.filter(created__gt=timezone.now() - LIFE)
    return recent.select_related("club", "sender").order_by("pk")


def invite(club: Club, secretary: Player, listed: Sequence[Listed]) -> str:
    """Invite those who are new to the club, or ask the host to. Those who are here already only get their rank."""
    new = membership.rank_and_find_new(club, listed)
    known = f"Not mailed, since they are members or invited already: {len(listed) - len(new)}." * (
        len(listed) > len(new)
    )
    try:
        admission.allow_mail(secretary, [row.address for row in new])
    except admission.OverAllowance:
        return f"{_ask_host(club, secretary, new)} {known}".strip()
    return f"{_send(club, secretary, new, admission.sponsor_for_guests(secretary))} {known}".strip()


def _send(club: Club, secretary: Player, new: Sequence[Listed], sponsor: Player | None) -> str:
    """Invite them all. Count those who are mailed, and name the others."""
    reasons = {row.address: membership.invite(club, secretary, row, sponsor=sponsor) for row in new}
    unmailed = [f"{address} {why}" for address, why in reasons.items() if why]
    words = [f"Invited: {len(new) - len(unmailed)}."]
    words += [delay_warning(Notice.Priority.BULK)] if len(new) > len(unmailed) else []
    words += [f"Not mailed, but free to join if you tell them: {'; '.join(unmailed)}."] if unmailed else []
    return " ".join(filter(None, words))


def _ask_host(club: Club, secretary: Player, new: Sequence[Listed]) -> str:
    InvitationRequest.objects.filter(created__lte=timezone.now() - LIFE).delete()
    rows = [list(row) for row in new]
    if not any(each.rows == rows for each in waiting().filter(club=club)):
        sponsors = with_aliases(admission.sponsor_of(secretary))
        own = waiting().filter(Q(sender__in=sponsors) | Q(sender__sponsor__in=sponsors))
        if own.count() >= MOST_WAITING or waiting().count() >= MOST_WAITING_FOR_SITE:
            raise Refused("That needs the host's approval, and the host has yet to answer earlier requests")
        _tell_host(InvitationRequest.objects.create(club=club, sender=secretary, rows=rows))
    if config().host_address:
        how = f"The host is asked by mail, and you will be told the answer. {delay_warning(Notice.Priority.NORMAL)}"
    else:
        how = 'This site has no address for its host, so ask them yourself to run "pbem invitations".'
    return f"Nobody is invited yet. Waiting for the host's approval: {len(new)}. {how.strip()}"


def _tell_host(request: InvitationRequest) -> None:
    if not (address := config().host_address):
        return
    words = [
        MARKER,
        f"{describe(request)} That is more than a player may send without you, since the mail leaves your mailbox.",
        f'To send them, reply "invitations approve {request.pk}". To refuse, reply "invitations decline {request.pk}". '
        f"With no answer, the request lapses in {LIFE.days} days.",
    ]
    remark = Remark(words, [Section("The addresses", addresses(request))], subject="Invitations await your approval")
    outbox.post(Player.objects.for_address(address), remark)


def describe(request: InvitationRequest) -> str:
    count, sender = len(request.rows), request.sender
    whom = "1 person" if count == 1 else f"{count} people"
    return f'Request {request.pk}: {sender} ({sender.email}) wants to invite {whom} to the club "{request.club}".'


def addresses(request: InvitationRequest) -> list[str]:
    return [Listed(*row).address for row in request.rows]


def answer(number: int, *, approved: bool) -> str:
    """Send or drop a request's invitations, and tell its secretary. Those whom the host admits have no sponsor."""
    missing = Refused(f"No request {number} is waiting")
    request = waiting().filter(pk=number).first() if 0 < number < 1 << 31 else None
    if request is None:
        raise missing
    club, secretary = request.club, request.sender
    with locked(club):
        if not InvitationRequest.objects.filter(pk=number).delete()[0]:
            raise missing
        if not club.has_secretary(secretary):
            return f"{secretary} is no longer a secretary of {club}, so nobody is invited."
        if not approved:
            tell([secretary], club, f"The host has declined your invitations to {club}. None was sent.")
            return f"Request {number} is declined."
        new = membership.rank_and_find_new(club, [Listed(*row) for row in request.rows])
        said = f"{_send(club, secretary, new, None)} The mails leave as fast as this site's limit on sending allows."
        tell([secretary], club, f"The host has approved your invitations to {club}. {said}")
        return said
