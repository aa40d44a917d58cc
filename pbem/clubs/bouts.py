"""A club's single games: from the invitation to a result that counts."""

from datetime import UTC, date, datetime, time

from django.utils import timezone

from games.kit.errors import Refused
from games.kit.sides import Side, other
from pbem.accounts.models import Player
from pbem.clocks.models import Clock
from pbem.clocks.requests import late_since
from pbem.clubs.deadlines import answer_by
from pbem.clubs.models import Bout, Club, Event, Pairing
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
    pairing.bouts.create(club=pairing.event.club, match=match, a=a, b=b, bid=bid, **played)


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


def enter_elsewhere(club: Club, game: str, scenario: str, a: Player, b: Player, winner: str, day: date | None) -> Bout:
    now = timezone.now()
    if a == b:
        raise Refused("A game has two different players")
    ended = datetime.combine(day, time(), UTC) if day else now
    if day and not _EARLIEST <= day <= timezone.localdate():
        raise Refused(f"The day must be between {_EARLIEST} and today")
    result = {"winner": "" if winner == "draw" else winner, "how": Bout.How.ELSEWHERE, "ended": ended}
    return club.bouts.create(game=game, scenario=scenario, a=a, b=b, **result)


def latest_match(bout: Bout) -> Match:
    """A match that goes on from the bout's takes its place."""
    match = Match.objects.get(pk=str(bout.match_id))
    while later := match.continuations.filter(sandbox=False).first():
        match = bout.match = later
        bout.save(update_fields=["match"])
    return match


def follow(bout: Bout, event: Event) -> None:
    """Take the match's result if it has one, and end it if its players have not turned up or have gone."""
    match = latest_match(bout)
    if host_is_too_late(match):
        referee.end(match, "called off, since the host must join first", decided=False)
        if not match.continues_id:
            bout.match, bout.rated = _invite(event.terms, bout.a, bout.b), False
            bout.save()
    elif match.status == Match.Status.INVITING:
        _forfeit_if_ignored(bout, event, match)
    elif match.finished and not match.withheld:
        take_result(bout, match)
    elif Clock.objects.filter(seat__match=match, overdue=True).exists():
        _forfeit_if_left(bout, event, match)


def _has_ignored(event: Event, seat: Seat, since: datetime) -> bool:
    assert seat.player is not None
    due = answer_by(event, seat.player, since)
    return due <= timezone.now() and is_read_to(seat, due)


def _forfeit_if_ignored(bout: Bout, event: Event, match: Match) -> None:
    with referee.match_transaction(match) as session:
        absent = [seat for seat in session.seats.values() if not seat.joined and not waits_for_host(seat)]
        if session.match.status != Match.Status.INVITING:
            return
        if not all(_has_ignored(event, seat, invited_at(seat)) for seat in absent):
            return
        if len(absent) == 1:
            forfeit(bout, absent[0].side, "did not join in time")
        else:
            call_off(bout, "neither side joined in time")


def _forfeit_if_left(bout: Bout, event: Event, match: Match) -> None:
    """A round must not wait for ever on a time-out that nobody claims."""
    with referee.match_transaction(match) as session:
        late = {seat: since for seat in session.seats.values() if (since := late_since(seat))}
        if session.match.status != Match.Status.RUNNING or not late:
            return
        if not all(_has_ignored(event, seat, since) for seat, since in late.items()):
            return
        if len(late) == 1:
            forfeit(bout, next(iter(late)).side, "ran out of time")
        else:
            call_off(bout, "both sides ran out of time")


def take_result(bout: Bout, match: Match) -> None:
    declined = [seat.side for seat in match.seats.all() if match.verdict == f"called off by {seat.side_name}"]
    if match.decided:
        bout.margin = match.margin
        close(bout, Bout.How.PLAYED, _after_bid(match, bout.bid or 0), match.finished)
    elif declined:
        close(bout, Bout.How.FORFEIT, other(declined[0]))
    else:
        close(bout, Bout.How.VOID)


def _after_bid(match: Match, bid: int) -> str:
    """A win on points changes hands if the winner had bid as much as it was won by. Any other result stands."""
    if match.winner == "a" and 0 < match.margin <= bid:
        return "b"
    if match.winner == "b" and bid <= match.margin < 0:
        return "a"
    return match.winner


def close(bout: Bout, how: Bout.How, winner: str = "", ended: datetime | None = None) -> None:
    bout.how, bout.winner, bout.ended = how, winner, ended or timezone.now()
    # The site may have learnt who its host is only after the match began.
    if how == Bout.How.PLAYED and bout.match and host_seat(bout.match) and not bout.rating_agreed:
        bout.rated = False
    bout.save()


def forfeit(bout: Bout, loser: Side, reason: str) -> None:
    """A match that has begun is lost as by resigning, and so is rated. One that has not is only a forfeit."""
    with referee.match_transaction(latest_match(bout)) as session:
        match, verdict = session.match, f"{session.seats[loser].side_name} {reason}"
        if match.finished and not match.withheld:
            take_result(bout, match)
            return
        played = match.steps > 0 and not match.finished
        if not match.finished:
            referee.end(match, verdict, other(loser) if played else None, decided=played)
        close(bout, Bout.How.PLAYED if played else Bout.How.FORFEIT, other(loser))


def call_off(bout: Bout, reason: str) -> None:
    with referee.match_transaction(latest_match(bout)) as session:
        if not session.match.finished:
            referee.end(session.match, reason, decided=False)
        close(bout, Bout.How.VOID)
