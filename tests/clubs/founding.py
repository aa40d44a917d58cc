"""Clubs for tests, on the small example game."""

from django.utils import timezone

from pbem.action_list import actions_about
from pbem.actions import perform
from pbem.actions.reading import from_text
from pbem.clubs import actions, membership, presenters
from pbem.clubs.models import ClubMatch
from pbem.matches import jobs, referee
from pbem.matches.playing_host import waits_for_host
from tests.matches.playing import player

SECRETARY = "sec"


def club_of(*names, secretary=SECRETARY):
    """The members have starting ranks in the order given."""
    club = membership.found(player(secretary), "The Grognards")
    for rank, name in enumerate(names, start=1):
        club.members.create(player=player(name), address=f"{name}@example.org", since=timezone.now(), rank=rank)
    return club


def in_club(club, who, action, **fields):
    return perform(from_text(actions_about(actions.CLUB, "web")[action], fields), club, player(who), "web").said


def do(event, who, action, **fields):
    return perform(from_text(actions_about(actions.EVENT, "web")[action], fields), event, player(who), "web").said


def announced(club, kind, who=SECRETARY, **terms):
    in_club(club, who, "announce", **{"kind": kind, "game": "ambush", "scenario": "village", "name": "Spring"} | terms)
    return club.events.first()


def running(kind, names, club=None, **terms):
    event = announced(club or club_of(*names), kind, **terms)
    for name in names:
        do(event, name, "enter")
    do(event, SECRETARY, "start")
    return event


def open_club_matches(event):
    return list(ClubMatch.objects.filter(pairing__event=event, how="").select_related("a", "b", "match"))


def club_match_of(event, name):
    return next(club_match for club_match in open_club_matches(event) if name in (club_match.a.name, club_match.b.name))


def join(match):
    for seat in sorted(match.seats.filter(joined=False), key=waits_for_host):
        referee.join(seat, "some words", door="web")
    jobs.sweep(names=["resolve"])
    match.refresh_from_db()
    return match


def decide(club_match, winner, margin=0):
    """End the match as its rules would, for a winner's name or None. The margin is side a's."""
    side = {club_match.a.name: "a", club_match.b.name: "b", None: None}[winner]
    with referee.match_transaction(join(club_match.match)) as session:
        session.finish("played out", side, decided=True, margin=margin)
    jobs.sweep(names=["event"])


def table(event):
    return [(row.player.name, row.points) for row in presenters.sheet(event).standings]


def order(event):
    return [name for name, _ in table(event)]
