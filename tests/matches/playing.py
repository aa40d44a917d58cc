"""Matches for the service's tests. The small example game keeps them quick."""

from pbem.accounts.models import Player
from pbem.matches import jobs, referee
from pbem.matches.models import Match
from pbem.matches.window import Window


def player(name):
    return name if name in ("staff", "general") else Player.objects.for_address(f"{name}@example.org")


def invited(game="ambush", scenario="village", names=("red", "blue"), options=(), **fields):
    return referee.create_match(game, scenario, [player(name) for name in names], options, **fields)


def started(game="ambush", scenario="village", names=("red", "blue"), options=(), door="web", **fields):
    """A match at its first question."""
    match = invited(game, scenario, names, options, **fields)
    for seat in match.seats.filter(staff=False):
        referee.join(seat, f"words of {seat.side}", door=door)
    return resolved(match)


def resolved(match):
    jobs.sweep(names=["resolve"])
    match.refresh_from_db()
    return match


def send(match, side, *lines, door="web", **more):
    """Submit the lines, and do any step that they bring due."""
    submitted = referee.submit(match.seat(side), "\n".join(lines), door=door, **more)
    resolved(match)
    return submitted


def window(match, viewer):
    return Window(Match.objects.get(pk=match.pk), viewer)


def play_out(match, door="web"):
    """Both sides accept every draft."""
    while match.status == Match.Status.RUNNING:
        send(match, next(seat.side for seat in match.seats.all() if seat.your_move), "accept", door=door)
    return match
