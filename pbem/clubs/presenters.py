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
from pbem.clubs import bidding, competitions, host_rating, ratings, rulings, standings
from pbem.clubs.deadlines import answer_by, round_ends
from pbem.clubs.models import Club, ClubMatch, Competition, Pairing
from pbem.clubs.names import People, Person, label
from pbem.clubs.terms import KINDS, EventTerms
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.playing_host import invited_at, waits_for_host

_CORRECTIONS_SHOWN = 50


class ClubSummary(Struct):
    slug: str
    name: str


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
    byes: int
    seed: int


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
    corrected: bool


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


class CorrectionNote(Struct):
    at: datetime
    event: int | None
    text: str


class EventSheet(Struct):
    event: EventSummary
    terms: EventTerms
    round_ends: datetime | None
    warning: str
    standings: list[StandingsRow]
    pairings: list[Meeting]
    corrections: list[CorrectionNote]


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
    people = People(event.club)
    table = [_row(place, line, people) for place, line in enumerate(standings.table(event), start=1)]
    games = Prefetch("club_matches", ClubMatch.objects.select_related("a", "b", "match"))
    pairings = event.pairings.order_by("round", "board", "pk").select_related("first", "second")
    meetings = [_meeting(each, people) for each in pairings.prefetch_related(games)]
    warning = competitions.host_warning(event)
    return EventSheet(
        summary(event), event.terms, round_ends(event), warning, table, meetings, corrections(event, people)
    )


def corrections(owner: Club | Competition, people: People) -> list[CorrectionNote]:
    """List the latest corrections, the newest first."""
    latest = owner.corrections.all()[:_CORRECTIONS_SHOWN]
    return [CorrectionNote(each.created, each.event_id, people.spelt_out(each.text)) for each in latest]


def _row(place: int, line: standings.Line, people: People) -> StandingsRow:
    won, drawn, lost = (line.count(points) for points in (1, 0.5, 0))
    entrant, figures = line.entrant, (line.points, won, drawn, lost, line.buchholz, line.berger)
    return StandingsRow(
        place, people.person(entrant.player), *figures, entrant.withdrawn, len(line.byes), entrant.place
    )


def _meeting(pairing: Pairing, people: People) -> Meeting:
    points = [pairing.first_points, pairing.second_points] if pairing.settled else None
    second = people.person(pairing.second) if pairing.second else None
    games = [game(each, people) for each in pairing.club_matches.all()]
    return Meeting(pairing.round, people.person(pairing.first), second, points, pairing.bidding, games)


def game(club_match: ClubMatch, people: People) -> ClubGame:
    replay = record = None
    if club_match.match and club_match.match.finished and club_match.match.steps:
        replay, record = (
            settings.PBEM_BASE_URL + reverse(n, args=[club_match.match_id]) for n in ("web:replay", "web:record")
        )
    a, b = people.person(club_match.a), people.person(club_match.b)
    links = (club_match.match_id, bool(club_match.match and club_match.match.steps), replay, record)
    return ClubGame(
        club_match.pk,
        a,
        b,
        club_match.how,
        club_match.winner,
        _result(club_match, people),
        club_match.ended,
        *links,
        club_match.rated,
        club_match.corrected,
    )


def _result(club_match: ClubMatch, people: People) -> str:
    a, b, corrected = people.label(club_match.a), people.label(club_match.b), ", as corrected" * club_match.corrected
    if club_match.how == ClubMatch.How.VOID:
        return f"no result{corrected}"
    if not club_match.how:
        words = "not yet joined" if club_match.match and club_match.match.status == Match.Status.INVITING else "in play"
    else:
        words = f"{a if club_match.winner == 'a' else b} won" if club_match.winner else "drawn"
        words += {"forfeit": " by forfeit", "elsewhere": ", elsewhere"}.get(club_match.how, "")
    if club_match.bid:
        words += f", after a bid of {abs(club_match.bid)} by {a if club_match.bid > 0 else b}"
    return (
        words
        + ", with a substitute" * bool(club_match.substitutes)
        + ", too late for points" * club_match.late
        + corrected
    )


def rating_lists(club: Club) -> list[RatingList]:
    people = People(club)
    return [_rating_list(name, each, people) for name, each in ratings.by_game(club).items()]


def _rating_list(game_name: str, computed: ratings.Ratings, people: People) -> RatingList:
    players = Player.objects.in_bulk(computed.histories)
    habits, rows = reliability(players.values()), []
    for key, history in computed.histories.items():
        now, habit, points = history[-1], habits[key], [RatingPoint(*point) for point in history]
        person = people.person(players[key])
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


def declining_forfeits(match: Match) -> bool:
    """Tell whether the match is a club's. Turning down a match that continues one forfeits it too."""
    return club_match_of(match) is not None


def outcome_for(seat: Seat) -> str:
    """Say in a word or two how a finished match went for a side. A club's bid or correction counts."""
    match, club_match = seat.match, ClubMatch.objects.filter(match=seat.match_id).exclude(how="").first()
    winner = club_match.winner if club_match else match.winner
    if not winner:
        return "Draw" if (club_match.how != ClubMatch.How.VOID if club_match else match.decided) else "Called off"
    if match.sandbox:
        return "Finished"
    is_forfeit = club_match.how == ClubMatch.How.FORFEIT if club_match else not match.decided
    return ("Won" if winner == seat.side else "Lost") + " by forfeit" * is_forfeit


def about_match(match: Match, player: Player | None) -> Iterator[str]:
    club_match = club_match_of(match)
    if club_match is None or club_match.pairing is None:
        return
    pairing, event = club_match.pairing, club_match.pairing.event
    part = f"round {pairing.round}" if pairing.round else f"{label(event.club, pairing.first)}'s challenge"
    yield f"This is {part} of {event} (event {event.pk}), in the club {event.club}. Anyone may watch it."
    if club_match.how and (club_match.corrected or club_match.winner != match.winner):
        yield f"The club's result: {_result(club_match, People(event.club))}."
    if player in pairing.players and player and not match.finished and event.club.has_secretary(player):
        yield rulings.who_else_rules(club_match, player)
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
