"""Found clubs, and invite, admit and remove members. Nobody becomes a member without agreeing."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from games.kit.errors import Refused
from pbem.accounts.aliases import with_aliases
from pbem.accounts.models import Player
from pbem.clubs import competitions, scheduler
from pbem.clubs.emails import tell
from pbem.clubs.models import Club, Competition, Invitation, InvitationRequest, Member
from pbem.clubs.names import People, handle, label
from pbem.clubs.roster import Listed
from pbem.domains import ascii_address
from pbem.mailbox.delays import why_no_mail

MOST_CLUBS, MOST_MEMBERS = 5, 500
_ASK_AGAIN_AFTER = timedelta(days=7)
_RESERVED = ("found", "list")
"""These follow "club" in a mail."""


@transaction.atomic
def found(player: Player, name: str) -> Club:
    name = " ".join(name.split())
    if not name:
        raise Refused("A club needs a name")
    if Club.objects.filter(founder__in=with_aliases(player)).count() >= MOST_CLUBS:
        raise Refused(f"A player may found {MOST_CLUBS} clubs")
    slug = slugify(name)[:40].strip("-_") or f"club-{Club.objects.count() + 1}"
    if slug in _RESERVED or Club.objects.filter(pk=slug).exists():
        raise Refused(f'The name "{slug}" is taken')
    club = Club.objects.create(slug=slug, name=name, founder=player)
    club.members.create(player=player, address=player.email, since=timezone.now(), secretary=True)
    return club


def named(club: Club, words: str) -> Member:
    """Find the member with that handle or, failing that, that name."""
    wanted, members = " ".join(words.casefold().split()), list(club.joined)
    people = People(club)
    found = [each for each in members if wanted == handle(each.player)]
    found = found or [
        each for each in members if wanted in (each.player.name.casefold(), people.label(each.player).casefold())
    ]
    if len(found) > 1:
        raise Refused(f'Several members are called "{words}". Write {" or ".join(handle(m.player) for m in found)}')
    if not found:
        raise Refused(f'{club} has no member called "{words}"')
    return found[0]


def known_to_secretary(club: Club, words: str) -> Member:
    """Find a member by handle, by name or by the address that was invited."""
    return club.joined.filter(address=words.strip().lower()).first() or named(club, words)


def rank_and_find_new(club: Club, listed: Sequence[Listed]) -> list[Listed]:
    """Give those who are members or invited already their rank, and return the others, each once."""
    new: dict[Player | str, Listed] = {}
    for row in listed:
        player = Player.objects.with_address(row.address)
        member = club.members.filter(player=player)
        if not member.exists():
            new.setdefault(player or ascii_address(row.address), row)
        elif row.rank:
            member.update(rank=row.rank)
    if club.members.count() + len(new) > MOST_MEMBERS:
        raise Refused(f"A club may have {MOST_MEMBERS} members and invitations")
    return list(new.values())


def invite(club: Club, secretary: Player, row: Listed, *, sponsor: Player | None) -> str:
    """Invite somebody who is new to the club, and say why no mail goes to them, if none does.

    A name is taken only for an address that is new to the site.
    """
    is_new = Player.objects.with_address(row.address) is None
    player = Player.objects.for_address(row.address, sponsor)
    if is_new and row.name:
        player.name = row.name
        player.save(update_fields=["name"])
    club.members.create(player=player, address=row.address, rank=row.rank)
    if why := why_no_mail(player):
        return why
    if Invitation.objects.filter(club=club, to=player, sent__gt=timezone.now() - _ASK_AGAIN_AFTER).exists():
        return "was mailed an invitation less than a week ago"
    Invitation.objects.create(sender=secretary, to=player, club=club)
    tell(
        [player],
        club,
        f"{secretary} invites you to the wargame club {club}. Its members' names, results and ratings are public.",
        f'To accept, reply "club {club.slug} join". To turn it down, reply "club {club.slug} leave", or do nothing.',
        subject="An invitation to a wargame club",
    )
    return ""


def join(club: Club, player: Player) -> str:
    if club.is_closed:
        raise Refused(f"{club} is closed, since its last member has left")
    if not club.members.filter(player=player).exists():
        raise Refused(f"{club} takes members by invitation. Ask its secretary for one")
    club.members.filter(player=player, since=None).update(since=timezone.now())
    return f"You are a member of {club}."


def cost_of_leaving(club: Club, player: Player) -> str:
    return " ".join(filter(None, (competitions.cost_of_withdrawing(event, player) for event in club.events.all())))


def leave(club: Club, player: Player) -> None:
    """Remove the member, and keep their results. The earliest member follows a last secretary, or the club closes."""
    if not club.members.filter(player=player).delete()[0]:
        raise Refused(f"You are not a member of {club}")
    for event in club.events.exclude(status=Competition.Status.FINISHED):
        if event.field.filter(player=player).exists():
            competitions.withdraw(event, player)
    if club.is_closed and (heir := club.joined.first()):
        appoint(heir)
    elif club.is_closed:
        club.members.all().delete()
        InvitationRequest.objects.filter(club=club).delete()
        for event in club.events.exclude(status=Competition.Status.FINISHED):
            event.ended_early = True
            scheduler.finish(event)
            event.save()


def remove(club: Club, words: str) -> str:
    """Remove a member, or withdraw an invitation."""
    if club.members.filter(address=words.strip().lower(), since=None).delete()[0]:
        return "The invitation is withdrawn."
    player = known_to_secretary(club, words).player
    name = label(club, player)
    leave(club, player)
    tell([player], club, f"The secretary has ended your membership of {club}.")
    return f"{name} is no longer a member."


def appoint(member: Member) -> str:
    if not member.secretary:
        member.secretary = True
        member.save(update_fields=["secretary"])
        tell([member.player], member.club, f'You are now a secretary of {member.club}. Reply "club" to see how.')
    return f"{label(member.club, member.player)} is a secretary."
