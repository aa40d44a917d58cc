"""Correct a result, a withdrawal or a seed, work out again what follows from it, and tell the members."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db.models import Q
from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clubs import club_matches, pairings, places, rounds, rulings, scheduler
from pbem.clubs.competitions import describe, outcome
from pbem.clubs.emails import tell
from pbem.clubs.models import Club, ClubMatch, Competition, Entrant, Pairing
from pbem.clubs.names import People, handle, label

How, Status = ClubMatch.How, Competition.Status


@dataclass
class _Change:
    """Collects what one correction does."""

    words: list[str] = field(default_factory=list)
    """Sentences, with handles for the players."""
    round: int = 0
    """The earliest round that it touches, where 0 is the seeds."""
    reopened: list[Pairing] = field(default_factory=list)
    said: str = ""


def find_game(club: Club, event: Competition | None, number: int) -> ClubMatch:
    """Find a game of the event or, with no event, any game of the club."""
    games = club.club_matches.filter(pk=number)
    if club_match := (games.filter(pairing__event=event) if event else games).first():
        return club_match
    raise Refused(f"{event or club} has no game {number}")


def as_it_stands(club_match: ClubMatch) -> str:
    return People(club_match.club).spelt_out(f"At present {describe(club_match)} is {outcome(club_match)}.")


def _can_go_on(event: Competition) -> bool:
    return event.status == Status.RUNNING or not (event.ended_early or event.terms.is_ladder)


def _meetings(event: Competition) -> set[tuple[int, str]]:
    return {
        (each.round, " against ".join(sorted(map(handle, each.players))) + " has a bye" * (each.second is None))
        for each in event.pairings.exclude(round=0).select_related("first", "second")
    }


def _listed(title: str, meetings: set[tuple[int, str]]) -> list[str]:
    return [f"{title}: {'; '.join(f'{who} in round {n}' for n, who in sorted(meetings))}."] if meetings else []


@contextmanager
def _correcting(club: Club, event: Competition | None, by: Player, *also_told: Player) -> Iterator[_Change]:
    """Let the caller make a change. Then bring the event into line with it, record it and mail it."""
    change, told = _Change(), list(also_told)
    if event is None:
        yield change
    else:
        meetings, rungs = _meetings(event), {each.player_id: each.place for each in event.field}
        yield change
        _rework(event, change)
        if event.terms.is_ladder and (moved := [e for e in event.field if rungs.get(e.player_id) != e.place]):
            change.words.append(f"New rungs: {', '.join(f'{handle(e.player)} {e.place}' for e in moved)}.")
        now = _meetings(event)
        change.words += _listed("Pairings taken back", meetings - now) + _listed("New pairings", now - meetings)
        told += [each.player for each in event.field]
    text = f"{handle(by)}, as secretary, {' '.join(change.words)}"
    club.corrections.create(event=event, text=text)
    change.said = People(club).spelt_out(text)
    tell(dict.fromkeys(told), event or club, change.said)


def _rework(event: Competition, change: _Change) -> None:
    if event.terms.is_ladder:
        places.replay(event)
    if not _can_go_on(event):
        return
    if event.status == Status.FINISHED:
        event.status, event.round_began = Status.RUNNING, timezone.now()
    for pairing in rounds.redraw(event, change.round):
        numbers = " and ".join(str(each.pk) for each in pairing.club_matches.all())
        change.words.append(
            f"In round {pairing.round}, {' against '.join(map(handle, pairing.players))} has begun, so it stands "
            f"unless a secretary strikes out game {numbers}."
        )
    for pairing in event.pairings.filter(pk__in=[each.pk for each in change.reopened]):
        pairings.set_up(pairing)
    scheduler.catch_up(event)


def _correctable(club_match: ClubMatch, by: Player, event: Competition | None) -> Competition | None:
    """Check that the secretary may change the game, and return its event. They may mend what they typed in."""
    if club_match.match_id:
        rulings.require_impartial(club_match, by)
    return event or (club_match.pairing.event if club_match.pairing else None)


def _note_lost_history(pairing: Pairing, change: _Change) -> None:
    if pairing.settled and pairing.event.terms.is_ladder and not pairing.steps.exists():
        change.words.append("The ladder's history does not reach back to it, so the secretary must move any rungs.")


def correct(club_match: ClubMatch, result: str, by: Player, event: Competition | None = None) -> str:
    """Give a finished game another result: `a`, `b`, `draw` or `void`. The match's own record stays as it is."""
    event, was, match = _correctable(club_match, by, event), outcome(club_match), club_match.match
    if not club_match.how:
        raise Refused("That game is not over. To end it, adjudicate it")
    if result == "void":
        club_match.how = How.VOID
    elif club_match.how == How.VOID:
        club_match.how = How.ELSEWHERE if match is None else How.PLAYED if match.steps else How.FORFEIT
    club_match.winner, club_match.margin, club_match.corrected = result if result in ("a", "b") else "", 0, True
    if outcome(club_match) == was:
        raise Refused(People(club_match.club).spelt_out(f"That game is {was} already"))
    with _correcting(club_match.club, event, by, club_match.a, club_match.b) as change:
        club_matches.close(club_match, How(club_match.how), club_match.winner, club_match.ended)
        change.words.append(f"has corrected {describe(club_match)} from {was} to {outcome(club_match)}.")
        if pairing := club_match.pairing:
            change.round = pairing.round
            _note_lost_history(pairing, change)
            if pairing.settled:
                pairings.score(pairing)
    return change.said


def strike(club_match: ClubMatch, by: Player, event: Competition | None = None) -> str:
    """Remove a game as if it had never been. Its pairing is played again, if it had one and the event can go on."""
    event, pairing = _correctable(club_match, by, event), club_match.pairing
    with _correcting(club_match.club, event, by, club_match.a, club_match.b) as change:
        change.words.append(f"has struck out {describe(club_match)} which was {outcome(club_match)}.")
        _remove(club_match)
        if event and pairing:
            change.round = pairing.round
            _note_lost_history(pairing, change)
            if pairing.unchallenged:
                pairing.delete()
            elif _can_go_on(event) and not club_match.late:
                pairings.unsettle(pairing)
                change.reopened.append(pairing)
            else:
                pairings.score(pairing)
    return change.said


def _remove(club_match: ClubMatch) -> None:
    if not club_match.how:
        club_matches.call_off(club_match, "struck out by the secretary")
    club_match.delete()


def reinstate(event: Competition, player: Player, by: Player) -> str:
    """Undo a withdrawal. The games that it forfeited are struck out, and played afresh."""
    entrant = event.entrants.filter(player=player, withdrawn=True).first()
    if entrant is None:
        how = ". Before the start, enter them again" if event.status == Status.OPEN else ""
        raise Refused(f"{label(event.club, player)} has not withdrawn from this event{how}")
    with _correcting(event.club, event, by) as change:
        event.entrants.filter(pk=entrant.pk).update(withdrawn=False, active=timezone.now())
        if event.terms.is_ladder:
            places.put_back(event, entrant)
        change.round = entrant.left_in
        change.words.append(f"has undone the withdrawal of {handle(player)}.")
        for pairing, games in _forfeited(entrant) if _can_go_on(event) else ():
            for club_match in games:
                if club_match.was_played:
                    rulings.require_impartial(club_match, by)
                club_match.delete()
            pairings.unsettle(pairing)
            change.reopened.append(pairing)
        if change.reopened:
            change.words.append("The games that it forfeited are to be played afresh.")
    return change.said


def _forfeited(entrant: Entrant) -> list[tuple[Pairing, list[ClubMatch]]]:
    """List the pairings that were lost by the withdrawal, each with the games that it ended."""
    player, found = entrant.player, []
    theirs = entrant.event.pairings.filter(Q(first=player) | Q(second=player)).exclude(settled=None)
    for pairing in theirs.filter(settled__gte=entrant.left_at) if entrant.left_at else theirs:
        games = list(pairing.club_matches.select_related("match"))
        conceded = [
            each
            for each in games
            if each.match and pairings.WITHDREW in each.match.verdict and not each.corrected
            if each.winner == ("b" if each.a == player else "a")
        ]
        is_walk_over = not games and not pairing.points_of(player.pk) and pairing.round >= entrant.left_in
        if conceded or (is_walk_over and (pairing.second or not entrant.event.terms.is_ladder)):
            found.append((pairing, conceded))
    return found


def rank(event: Competition, player: Player, place: int, by: Player) -> str:
    """Set a seed or a rung. Once the event has started, that is a correction."""
    entrant, name = event.field.filter(player=player).first(), label(event.club, player)
    if entrant is None:
        raise Refused(f"{name} is not in this event")
    place = min(place, (event.field if event.terms.is_ladder else event.entrants).count())
    what = "rung" if event.terms.is_ladder else "seed"
    if place == entrant.place:
        return f"{name} has {what} {place} already, so nothing is changed."
    if event.status == Status.OPEN:
        places.move(event, player, place)
        return f"{name} now has {what} {place}."
    with _correcting(event.club, event, by) as change:
        places.move(event, player, place)
        change.words.append(f"has moved {handle(player)} from {what} {entrant.place} to {what} {place}.")
    return change.said
