"""Compute an event's standings from its pairings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby, permutations

from pbem.clubs.models import Competition, Entrant, Pairing


@dataclass
class Line:
    entrant: Entrant
    points: float = 0
    against: list[tuple[int, float]] = field(default_factory=list)
    """Each opponent, and the points that were scored in a pairing that had a result."""
    byes: list[float] = field(default_factory=list)
    """What each bye scored."""
    has_played: bool = False
    stage: int = 0
    """In a knockout, the rounds that were survived."""
    buchholz: float = 0
    """The points of all those opponents. A bye that scores is an opponent with the player's own points."""
    berger: float = 0
    """Sonneborn-Berger: the points of those who were beaten, and half those of the ones who drew."""

    def count(self, points: float) -> int:
        """Count the pairings that scored so much. A bye that scores is a win."""
        return [*(scored for _, scored in self.against), *filter(None, self.byes)].count(points)


def goes_through(pairing: Pairing, entrants: Mapping[int, Entrant]) -> int:
    """Return who advances in a knockout. With equal points the higher seed does, unless they have withdrawn."""

    def claim(player: int) -> tuple[float, bool, int]:
        return -pairing.points_of(player), entrants[player].has_left_by(pairing.round), entrants[player].place

    return min(filter(None, (pairing.first_id, pairing.second_id)), key=claim)


def table(event: Competition, before: int | None = None) -> list[Line]:
    """Rank the entrants, after all rounds or those before one.

    Ties go by Buchholz, then games among the tied, then Sonneborn-Berger, then seed.
    """
    entrants = {each.player_id: each for each in event.entrants.select_related("player")}
    lines = {player: Line(entrant) for player, entrant in entrants.items()}
    settled = event.pairings.exclude(settled=None).prefetch_related("club_matches")
    for pairing in settled if before is None else settled.filter(round__lt=before):
        _count(pairing, lines)
        if event.terms.kind == "knockout":
            _advance(pairing, lines[goes_through(pairing, entrants)], lines)
    if event.terms.is_ladder:
        return [line for line in lines.values() if not line.entrant.withdrawn]
    for line in lines.values():
        for_byes = line.points * sum(line.byes) * event.byes_break_ties
        line.buchholz = for_byes + sum(lines[opponent].points for opponent, _ in line.against)
        line.berger = for_byes + sum(lines[opponent].points * scored for opponent, scored in line.against)

    def level(line: Line) -> tuple[float, ...]:
        left, is_knockout = line.entrant.withdrawn, event.terms.kind == "knockout"
        return left and not line.has_played, -line.stage, left and is_knockout, -line.points, -line.buchholz

    return [line for _, tied in groupby(sorted(lines.values(), key=level), level) for line in _untied(list(tied))]


def _count(pairing: Pairing, lines: Mapping[int, Line]) -> None:
    if pairing.second_id is None:
        lines[pairing.first_id].points += pairing.first_points
        lines[pairing.first_id].byes.append(pairing.first_points)
        return
    for player, opponent in permutations((pairing.first_id, pairing.second_id)):
        lines[player].points += pairing.points_of(player)
        lines[player].has_played |= any(each.was_played for each in pairing.club_matches.all())
        if pairing.first_points + pairing.second_points:
            lines[player].against.append((opponent, pairing.points_of(player)))


def _advance(pairing: Pairing, winner: Line, lines: Mapping[int, Line]) -> None:
    """Note how far a knockout's players have come. One who has withdrawn survives no round for want of an opponent."""
    if pairing.points_of(winner.entrant.player_id) or not winner.entrant.has_left_by(pairing.round):
        winner.stage = max(winner.stage, pairing.round)
    if pairing.second_id and any(each.was_played for each in pairing.club_matches.all()):
        for line in (lines[pairing.first_id], lines[pairing.second_id]):
            line.stage = max(line.stage, pairing.round - 1)


def _untied(tied: list[Line]) -> list[Line]:
    players = {line.entrant.player_id for line in tied}

    def among_them(line: Line) -> float:
        return sum(scored for opponent, scored in line.against if opponent in players)

    return sorted(tied, key=lambda line: (-among_them(line), -line.berger, line.entrant.place))
