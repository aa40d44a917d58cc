"""Keep what needs no key when keys are lost for good: members, clubs, results, ratings and packs."""

from django.db import transaction
from django.utils import timezone

from pbem.accounts.models import KeptAnswer
from pbem.clubs import club_matches
from pbem.clubs.models import ClubMatch, Competition, Pairing
from pbem.environment import fingerprint, generated_key
from pbem.hosting.models import Site, new_name
from pbem.hosting.recovery_kit import set_aside
from pbem.hosting.site_keys import key_file, require_keys
from pbem.mailbox.models import Mail
from pbem.matches import outbox
from pbem.matches.keys import MissingKey, master_file, master_numbers, read_key, unwrap
from pbem.matches.models import Match, Notice, WrappedKey
from pbem.notices.models import Browser, Preferences
from pbem.reports.report import Remark

_LOST = (
    "The host has lost the keys to this match, so it cannot go on and counts for nobody. "
    "Your account, clubs and ratings are as they were."
)


@transaction.atomic
def drop_unreadable() -> int:
    """Delete all that the keys in the home folder cannot open, and replace lost keys. Gives the matches deleted."""
    lost = [row.owner for row in WrappedKey.objects.iterator() if not _opens(row)]
    matches = [match for owner in lost for match in Match.objects.filter(record=owner)]
    news = [
        (seat.player, f"{match.title} [{match.id}]")
        for match in matches
        for seat in match.seats.all()
        if seat.player and not match.finished and not match.sandbox
    ]
    for match in matches:
        _drop_match(match)
    if "site" in lost:
        _drop_site_secrets()
    for owner in lost:
        WrappedKey.objects.filter(owner=owner).delete()
    _replace_lost_keys(any_master=bool(lost))
    for player, subject in news:
        outbox.post(player, Remark(subject=subject, paragraphs=[_LOST]))
    return len(matches)


def _opens(row: WrappedKey) -> bool:
    try:
        unwrap(row)
    except MissingKey:
        return False
    return True


def _drop_match(match: Match) -> None:
    """Delete a match, and keep its result in its club."""
    for club_match in ClubMatch.objects.filter(match=match):
        if not club_match.how and match.finished and not match.withheld:
            club_matches.take_result(club_match, match)
        elif not club_match.how:
            club_matches.close(club_match, ClubMatch.How.VOID)
        Competition.objects.filter(pairings__club_matches=club_match).update(wake=timezone.now())
    ClubMatch.objects.filter(match=match).update(match=None)
    match.continuations.update(continues=None)
    match.delete()


def _drop_site_secrets() -> None:
    """Delete everything that is encrypted with the site's vault."""
    Notice.objects.filter(seat=None).delete()
    Mail.objects.filter(token__seat=None).delete()
    KeptAnswer.objects.all().delete()
    Browser.objects.all().delete()
    Preferences.objects.update(webhook=b"")
    Pairing.objects.update(bids=b"")


def _replace_lost_keys(*, any_master: bool) -> None:
    for path in (*map(master_file, master_numbers()), key_file("site")):
        try:
            read_key(path)
        except MissingKey:
            if path.exists():
                set_aside(path)
    had_site_key = key_file("site").exists()
    site_key = fingerprint(generated_key(key_file("site")))
    if any_master or not had_site_key or not master_numbers() or Site.current().site_key not in ("", site_key):
        # A new name leaves the old backups alone, in case the kit turns up.
        Site.change(name=new_name(), site_key=site_key, kit={}, mailed=None, mailed_state="")
    require_keys()
