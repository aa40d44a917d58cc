"""Announce an event, and take its entries, challenges and results. The caller holds the club's lock."""

from datetime import date

import msgspec
from django.utils import timezone

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clocks.terms import TimeControl
from pbem.clocks.vacations import away_until
from pbem.clubs import club_matches, pairings, places
from pbem.clubs.emails import tell
from pbem.clubs.models import Club, ClubMatch, Competition, Entrant, Member
from pbem.clubs.names import People, handle, label
from pbem.clubs.terms import KINDS, EventTerms
from pbem.mailbox.delays import why_no_mail
from pbem.matches.models import Seat
from pbem.matches.playing_host import hosts_accounts

MOST_EVENTS, MOST_ENTRANTS = 20, 128
HOST_PLAYS = (
    "{} plays in this rated event and also hosts this site. A host can read orders and foresee dice. "
    "They must join each match first, and it is rated only if their opponent agrees."
)


def announce(club: Club, terms: EventTerms) -> Competition:
    if club.events.exclude(status=Competition.Status.FINISHED).count() >= MOST_EVENTS:
        raise Refused(f"A club may have {MOST_EVENTS} events under way")
    if terms.kind == "round-ladder" and not terms.round_days:
        raise Refused("A ladder in rounds needs the length of a round, in days")
    if terms.starts and terms.starts < timezone.now().date():
        raise Refused(f"{terms.starts} has passed. Give a later day, or none and start the event yourself")
    game = find_game(terms.game)
    terms.options = list(Table.start(game, terms.scenario, terms.options, game.shipped_pack).state.options)
    terms.clock = TimeControl.read(terms.clock.as_json())
    stored = {name: msgspec.to_builtins(getattr(terms, name)) for name in EventTerms.__struct_fields__}
    event = club.events.create(stored_terms=stored, wake=timezone.now() if terms.starts else None)
    begins = f" It starts on {terms.starts}." if terms.starts else ""
    tell(
        [member.player for member in club.joined],
        event,
        f"{KINDS[terms.kind]}: {title(event)}.{begins}",
        " ".join(terms.in_words()),
        f'To take part, reply "event {event.pk} enter".',
    )
    return event


def title(event: Competition) -> str:
    game = find_game(event.terms.game)
    return f"{game.title}, {game.scenario(game.components(), event.terms.scenario).title}"


def host_warning(event: Competition) -> str:
    """Return a warning if the site's host plays in a rated event, even as a substitute."""
    hosts = hosts_accounts() if event.terms.rated else set()
    seats = Seat.objects.filter(match__in=ClubMatch.objects.filter(pairing__event=event).values("match"))
    playing = event.field.filter(player__in=hosts).first() or seats.filter(player__in=hosts).first()
    return HOST_PLAYS.format(playing.player) if playing else ""


def takes_entries(event: Competition) -> bool:
    return event.status == Competition.Status.OPEN or (
        event.status == Competition.Status.RUNNING and event.terms.is_ladder
    )


def enter(event: Competition, member: Member) -> bool:
    """Enter the member by their starting rank, or at the bottom of a ladder that is under way. False if they are in."""
    if not takes_entries(event):
        raise Refused("The event takes no more entries")
    field = list(event.field)
    if any(each.player_id == member.player_id for each in field):
        return False
    if len(field) >= MOST_ENTRANTS:
        raise Refused(f"An event may have {MOST_ENTRANTS} entrants")
    fresh = {"place": len(field) + 1, "withdrawn": False, "active": timezone.now()}
    event.entrants.update_or_create(player=member.player, defaults=fresh)
    places.add(event, member.player)
    if member.rank and event.status == Competition.Status.OPEN:
        ahead = event.club.members.filter(rank__lte=member.rank).values("player")
        last_ahead = event.field.filter(player__in=ahead).exclude(player=member.player).last()
        places.move(event, member.player, last_ahead.place + 1 if last_ahead else 1)
    return True


def _entrant(event: Competition, player: Player) -> Entrant:
    entrant = event.field.filter(player=player).first()
    if event.status == Competition.Status.FINISHED:
        raise Refused("The event is over")
    if entrant is None:
        raise Refused(f"{player} is not in this event")
    return entrant


def _require_running(event: Competition) -> None:
    if event.status != Competition.Status.RUNNING:
        raise Refused("The event is not under way")


def cost_of_withdrawing(event: Competition, player: Player) -> str:
    """Say which games the player would lose by withdrawing, or return an empty string if none."""
    if event.status != Competition.Status.RUNNING or not event.field.filter(player=player).exists():
        return ""
    people = People(event.club)
    against = [
        people.label(each) for pairing in event.open_pairings(player) for each in pairing.players if each != player
    ]
    lost = [f"what is unfinished against {' and '.join(against)}"] if against else []
    lost += ["the games of any later rounds"] if not event.terms.is_ladder and event.round < event.rounds else []
    return f"In {event}, {people.label(player)} forfeits {', and '.join(lost)}." if lost else ""


def withdraw(event: Competition, player: Player) -> None:
    """Withdraw the player. They lose their unfinished matches, and their results stay."""
    entry = event.entrants.filter(pk=_entrant(event, player).pk)
    if event.status == Competition.Status.OPEN or event.terms.is_ladder:
        places.remove(event, player)
    if event.status == Competition.Status.OPEN:
        entry.delete()
    else:
        entry.update(withdrawn=True, left_at=timezone.now(), left_in=event.round)
    for pairing in event.open_pairings(player):
        pairings.concede(pairing, player)


def why_no_challenge(event: Competition, challenger: Entrant, defender: Entrant) -> str:
    terms = event.terms
    if not 0 < challenger.place - defender.place <= terms.reach:
        return f"You can challenge those up to {terms.reach} places above you"
    if event.open_pairings(challenger.player) & event.open_pairings(defender.player):
        return f"You and {defender.player} have a challenge open"
    for each in (challenger, defender):
        if away_until(each.player):
            return f"{each.player} is on vacation"
        if event.open_pairings(each.player).count() >= terms.most_open:
            return f"{each.player} has as many challenges open as the ladder allows"
    return ""


def challenge(event: Competition, challenger: Player, defender: Player) -> str:
    if event.terms.kind != "ladder":
        raise Refused("Only a challenge ladder has challenges")
    _require_running(event)
    if why := why_no_challenge(event, _entrant(event, challenger), _entrant(event, defender)):
        raise Refused(why)
    pairings.pair(event, challenger, defender)
    name, unmailed = label(event.club, defender), why_no_mail(defender)
    tell_them = f" {name} {unmailed}, so tell them yourself." if unmailed else ""
    first = "bid for a side" if event.terms.sides == "bids" else "join"
    return f"You have challenged {name}. You both have {event.terms.answer_days} days to {first}.{tell_them}"


def enter_result(event: Competition, a: Player, b: Player, winner: str, day: date | None) -> str:
    """Replace two players' unplayed match with a game played elsewhere. A challenge ladder needs no such match."""
    _require_running(event)
    terms, players = event.terms, [_entrant(event, each).player for each in (a, b)]
    club_match = club_matches.enter_elsewhere(event.club, terms.game, terms.scenario, a, b, winner, day)
    pairing = (event.open_pairings(a) & event.open_pairings(b)).first()
    if pairing is None and terms.kind != "ladder":
        raise Refused(f"{a} and {b} have no open pairing")
    if pairing and not pairing.bidding:
        unplayed = pairing.club_matches.filter(how="", match__steps=0)
        replaced = (unplayed.filter(a=a) if terms.sides == "mirrored" else unplayed).first()
        if replaced is None:
            raise Refused("Their match here has begun, so adjudicate that instead")
        club_matches.call_off(replaced, "called off, since the game was played elsewhere")
        replaced.delete()
    club_match.pairing = pairing = pairing or event.pairings.create(first=a, second=b, unchallenged=True)
    club_match.rated, pairing.bidding = terms.rated, False
    club_match.save()
    pairings.follow(pairing)
    words = People(event.club).spelt_out(f"Played elsewhere: {describe(club_match)} is {outcome(club_match)}.")
    tell(players, event, words)
    return words


def describe(club_match: ClubMatch) -> str:
    """Name a game, with handles for its players."""
    return f"game {club_match.pk}, {handle(club_match.a)} against {handle(club_match.b)},"


def outcome(club_match: ClubMatch) -> str:
    """Say how a game stands, with a handle for its winner."""
    if club_match.how in ("", ClubMatch.How.VOID):
        return "void" if club_match.how else "unfinished"
    winner = club_match.a if club_match.winner == "a" else club_match.b
    return f"a win for {handle(winner)}" if club_match.winner else "a draw"
