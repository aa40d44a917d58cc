"""Present clubs, events and ratings to every door. All of it is public."""

from collections.abc import Iterator
from datetime import datetime

from django.conf import settings
from django.db.models import Prefetch
from django.urls import reverse
from msgspec import Struct

from games.kit.catalogue import find_game
from pbem.accounts.models import Player
from pbem.clocks.presenters import local, reliability
from pbem.clubs import bidding, competitions, host_rating, ratings, standings
from pbem.clubs.deadlines import answer_by, round_ends
from pbem.clubs.membership import handle
from pbem.clubs.models import Club, ClubMatch, Competition, Pairing
from pbem.clubs.terms import KINDS, EventTerms
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.playing_host import invited_at, waits_for_host


class ClubSummary(Struct):
    slug: str
    name: str


class Person(Struct):
    handle: str
    name: str

    @classmethod
    def of(cls, player: Player) -> "Person":
        return cls(handle(player), player.name)


class StandingsRow(Struct):
    place: int
    player: Person
    points: float
    won: int
    drawn: int
    lost: int
    buchholz: float
    sonneborn_berger: float
    withdrawn: bool


class ClubGame(Struct):
    number: int
    a: Person
    b: Person
    how: str
    winner: str
    result: str
    ended: datetime | None
    match: str | None
    begun: bool
    replay: str | None
    record: str | None
    rated: bool


class Meeting(Struct):
    round: int
    first: Person
    second: Person | None
    points: list[float] | None
    bidding: bool
    games: list[ClubGame]


class EventSummary(Struct):
    id: int
    club: str
    name: str
    kind: str
    playing: str
    status: str
    stage: str


class EventSheet(Struct):
    event: EventSummary
    terms: EventTerms
    round_ends: datetime | None
    warning: str
    standings: list[StandingsRow]
    pairings: list[Meeting]


class RatingPoint(Struct):
    at: datetime
    rating: int
    doubt: int


class RatedPlayer(Struct):
    player: Person
    rating: int
    doubt: int
    games: int
    time_outs: int
    usual_reply_seconds: int | None
    history: list[RatingPoint]


class SideAdvantage(Struct):
    scenario: str
    with_bids: bool
    side: str
    points: int


class RatingList(Struct):
    game: str
    title: str
    players: list[RatedPlayer]
    advantages: list[SideAdvantage]


def summary(event: Competition) -> EventSummary:
    stage = event.get_status_display()
    if event.status == Competition.Status.RUNNING and event.round:
        stage = f"Round {event.round}" + (f" of {event.rounds}" if event.rounds else "")
    terms = event.terms
    return EventSummary(
        event.pk, event.club_id, terms.name, KINDS[terms.kind], competitions.title(event), event.status, stage
    )


def sheet(event: Competition) -> EventSheet:
    table = [_row(place, line) for place, line in enumerate(standings.table(event), start=1)]
    games = Prefetch("club_matches", ClubMatch.objects.select_related("a", "b", "match"))
    pairings = [_meeting(each) for each in event.pairings.select_related("first", "second").prefetch_related(games)]
    return EventSheet(summary(event), event.terms, round_ends(event), competitions.host_warning(event), table, pairings)


def _row(place: int, line: standings.Line) -> StandingsRow:
    won, drawn, lost = (line.count(points) for points in (1, 0.5, 0))
    person, withdrawn = Person.of(line.entrant.player), line.entrant.withdrawn
    return StandingsRow(place, person, line.points, won, drawn, lost, line.buchholz, line.berger, withdrawn)


def _meeting(pairing: Pairing) -> Meeting:
    points = [pairing.first_points, pairing.second_points] if pairing.settled else None
    second, games = Person.of(pairing.second) if pairing.second else None, list(map(game, pairing.club_matches.all()))
    return Meeting(pairing.round, Person.of(pairing.first), second, points, pairing.bidding, games)


def game(club_match: ClubMatch) -> ClubGame:
    replay = record = None
    if club_match.match and club_match.match.finished and club_match.match.steps:
        replay, record = (
            settings.PBEM_BASE_URL + reverse(n, args=[club_match.match_id]) for n in ("web:replay", "web:record")
        )
    a, b = Person.of(club_match.a), Person.of(club_match.b)
    links = (club_match.match_id, bool(club_match.match and club_match.match.steps), replay, record)
    return ClubGame(
        club_match.pk,
        a,
        b,
        club_match.how,
        club_match.winner,
        _result(club_match),
        club_match.ended,
        *links,
        club_match.rated,
    )


def _result(club_match: ClubMatch) -> str:
    if club_match.how == ClubMatch.How.VOID:
        return "no result"
    if not club_match.how:
        words = "not yet joined" if club_match.match and club_match.match.status == Match.Status.INVITING else "in play"
    else:
        words = f"{club_match.a if club_match.winner == 'a' else club_match.b} won" if club_match.winner else "drawn"
        words += {"forfeit": " by forfeit", "elsewhere": ", elsewhere"}.get(club_match.how, "")
    if club_match.bid:
        words += f", after a bid of {abs(club_match.bid)} by {club_match.a if club_match.bid > 0 else club_match.b}"
    return words + ", with a substitute" * bool(club_match.substitutes)


def rating_lists(club: Club) -> list[RatingList]:
    return [_rating_list(name, each) for name, each in ratings.by_game(club).items()]


def _rating_list(game_name: str, computed: ratings.Ratings) -> RatingList:
    players = Player.objects.in_bulk(computed.histories)
    habits, rows = reliability(players.values()), []
    for key, history in computed.histories.items():
        now, habit, points = history[-1], habits[key], [RatingPoint(*point) for point in history]
        person = Person.of(players[key])
        rows.append(
            RatedPlayer(person, now.rating, now.doubt, len(points), habit.time_outs, habit.usual_seconds, points)
        )
    rules, advantages = find_game(game_name), []
    for (scenario, with_bids), points_for_a in computed.advantages.items():
        side = bidding.side_names(game_name, scenario)["a" if points_for_a >= 0 else "b"]
        title = rules.scenario(rules.components(), scenario).title
        advantages.append(SideAdvantage(title, with_bids, side, abs(points_for_a)))
    return RatingList(game_name, rules.title, sorted(rows, key=lambda row: -row.rating), advantages)


def club_match_of(match: Match) -> ClubMatch | None:
    """Find the club's row for a match, or for the match that it continues."""
    codes = [code for code in (match.pk, match.continues_id) if code and not match.sandbox]
    return ClubMatch.objects.filter(match__in=codes).select_related("pairing__event__club").first()


def why_no_substitute(match: Match) -> str:
    return "In a club's match, a secretary appoints any substitute" if club_match_of(match) else ""


def about_match(match: Match, player: Player | None) -> Iterator[str]:
    club_match = club_match_of(match)
    if club_match is None or club_match.pairing is None:
        return
    pairing, event = club_match.pairing, club_match.pairing.event
    part = f"round {pairing.round}" if pairing.round else f"{pairing.first}'s challenge"
    yield f"This is {part} of {event} (event {event.pk}), in the club {event.club}. Anyone may watch it."
    if club_match.bid:
        payer = match.seat("a" if club_match.bid > 0 else "b").side_name
        yield f"{payer} bid {abs(club_match.bid)} victory points, and must win by more than that."
    unjoined = match.seats.filter(player=player, joined=False, match__finished=None).first() if player else None
    if player and unjoined and not waits_for_host(unjoined):
        due = local(answer_by(event, player, invited_at(unjoined)), player)
        yield f"Join by {due}. Not joining, or declining, is a forfeit."
    if player and not pairing.settled and (ends := round_ends(event)):
        yield f"The round ends on {local(ends, player)}."
    if warning := host_rating.note(club_match, match, player) or competitions.host_warning(event):
        yield warning


def notes(seat: Seat, status: str) -> Iterator[str]:
    """Write the event's lines for a match's first mails, and its last."""
    if status in (Notice.Status.INVITED, Notice.Status.FINISHED, Notice.Status.REMINDER) or seat.reported_to == 0:
        yield from about_match(seat.match, seat.player)
