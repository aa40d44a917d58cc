"""Start a club's matches, take their results, and declare forfeits."""

from datetime import UTC, date, datetime, time

from django.utils import timezone

from games.kit.errors import Refused
from games.kit.sides import Side, other
from pbem.accounts.models import Player
from pbem.clocks.adjustments import late_since
from pbem.clocks.models import Clock
from pbem.clubs.deadlines import answer_by
from pbem.clubs.models import Club, ClubMatch, Competition, Pairing
from pbem.clubs.terms import EventTerms
from pbem.mailbox.status import is_read_to
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.matches.playing_host import host_is_too_late, host_seat, invited_at, waits_for_host

_EARLIEST = date(1970, 1, 2)


def begin(pairing: Pairing, a: Player, b: Player, bid: int | None = None) -> None:
    terms = pairing.event.terms
    match = _invite(terms, a, b)
    played = {"game": terms.game, "scenario": terms.scenario, "rated": terms.rated and not host_seat(match)}
    pairing.club_matches.create(club=pairing.event.club, match=match, a=a, b=b, bid=bid, **played)


def _invite(terms: EventTerms, a: Player, b: Player) -> Match:
    return referee.create_match(
        terms.game,
        terms.scenario,
        [a, b],
        terms.options,
        clock=terms.clock.as_json(),
        offers_drafts=terms.drafts,
        open_to_spectators=True,
    )


def enter_elsewhere(
    club: Club, game: str, scenario: str, a: Player, b: Player, winner: str, day: date | None
) -> ClubMatch:
    now = timezone.now()
    if a == b:
        raise Refused("A game has two different players")
    ended = datetime.combine(day, time(), UTC) if day else now
    if day and not _EARLIEST <= day <= timezone.localdate():
        raise Refused(f"The day must be between {_EARLIEST} and today")
    result = {"winner": "" if winner == "draw" else winner, "how": ClubMatch.How.ELSEWHERE, "ended": ended}
    return club.club_matches.create(game=game, scenario=scenario, a=a, b=b, **result)


def latest_match(club_match: ClubMatch) -> Match:
    """Return the match that counts. If it has been continued in a new match, switch to that one."""
    match = Match.objects.get(pk=str(club_match.match_id))
    while later := match.continuations.filter(sandbox=False).first():
        match = club_match.match = later
        club_match.save(update_fields=["match"])
    return match


def follow(club_match: ClubMatch, event: Competition) -> None:
    """Take the match's result if it has one, and end it if its players have not turned up or have gone."""
    match = latest_match(club_match)
    if host_is_too_late(match):
        referee.end(match, "called off, since the host must join first", decided=False)
        if not match.continues_id:
            club_match.match, club_match.rated = _invite(event.terms, club_match.a, club_match.b), False
            club_match.save()
    elif match.status == Match.Status.INVITING:
        _forfeit_if_ignored(club_match, event, match)
    elif match.finished and not match.withheld:
        take_result(club_match, match)
    elif Clock.objects.filter(seat__match=match, overdue=True).exists():
        _forfeit_if_left(club_match, event, match)


def _has_ignored(event: Competition, seat: Seat, since: datetime) -> bool:
    assert seat.player is not None
    due = answer_by(event, seat.player, since)
    return due <= timezone.now() and is_read_to(seat, due)


def _forfeit_if_ignored(club_match: ClubMatch, event: Competition, match: Match) -> None:
    with referee.match_transaction(match) as session:
        absent = [seat for seat in session.seats.values() if not seat.joined and not waits_for_host(seat)]
        if session.match.status != Match.Status.INVITING:
            return
        if not all(_has_ignored(event, seat, invited_at(seat)) for seat in absent):
            return
        if len(absent) == 1:
            forfeit(club_match, absent[0].side, "did not join in time")
        else:
            call_off(club_match, "neither side joined in time")


def _forfeit_if_left(club_match: ClubMatch, event: Competition, match: Match) -> None:
    """End a match whose time-out nobody has claimed, so that the round does not wait for ever."""
    with referee.match_transaction(match) as session:
        late = {seat: since for seat in session.seats.values() if (since := late_since(seat))}
        if session.match.status != Match.Status.RUNNING or not late:
            return
        if not all(_has_ignored(event, seat, since) for seat, since in late.items()):
            return
        if len(late) == 1:
            forfeit(club_match, next(iter(late)).side, "ran out of time")
        else:
            call_off(club_match, "both sides ran out of time")


def take_result(club_match: ClubMatch, match: Match) -> None:
    if match.decided:
        club_match.margin = match.margin
        close(club_match, ClubMatch.How.PLAYED, _after_bid(match, club_match.bid or 0), match.finished)
    elif match.winner:
        close(club_match, ClubMatch.How.FORFEIT, match.winner)
    else:
        close(club_match, ClubMatch.How.VOID)


def _after_bid(match: Match, bid: int) -> str:
    """Return the winner. A win on points goes to the other side if the bid was at least the margin."""
    if match.winner == "a" and 0 < match.margin <= bid:
        return "b"
    if match.winner == "b" and bid <= match.margin < 0:
        return "a"
    return match.winner


def close(club_match: ClubMatch, how: ClubMatch.How, winner: str = "", ended: datetime | None = None) -> None:
    club_match.how, club_match.winner, club_match.ended = how, winner, ended or timezone.now()
    # The site may have learnt who its host is only after the match began.
    if (
        how == ClubMatch.How.PLAYED
        and club_match.match
        and host_seat(club_match.match)
        and not club_match.rating_agreed
    ):
        club_match.rated = False
    club_match.save()


def forfeit(club_match: ClubMatch, loser: Side, reason: str) -> None:
    """Make a side lose. If the match has begun, that counts as resigning and is rated."""
    with referee.match_transaction(latest_match(club_match)) as session:
        match, verdict = session.match, f"{session.seats[loser].side_name} {reason}"
        if match.finished and not match.withheld:
            take_result(club_match, match)
            return
        played = match.steps > 0 and not match.finished
        if not match.finished:
            walk_over = f", so {session.seats[other(loser)].side_name} wins by forfeit"
            referee.end(match, verdict if played else verdict + walk_over, other(loser), decided=played)
        close(club_match, ClubMatch.How.PLAYED if played else ClubMatch.How.FORFEIT, other(loser))


def call_off(club_match: ClubMatch, reason: str) -> None:
    with referee.match_transaction(latest_match(club_match)) as session:
        if not session.match.finished:
            referee.end(session.match, reason, decided=False)
        close(club_match, ClubMatch.How.VOID)
