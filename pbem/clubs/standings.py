"""Compute an event's standings from its pairings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby

from pbem.clubs.models import Competition, Entrant, Pairing


@dataclass
class Line:
    entrant: Entrant
    points: float = 0
    against: list[tuple[int, float]] = field(default_factory=list)
    """Each opponent, and the points that were scored in a pairing that had a result."""
    stage: int = 0
    """In a knockout, the rounds that were survived."""
    buchholz: float = 0
    """The points of all those opponents."""
    berger: float = 0
    """Sonneborn-Berger: the points of those who were beaten, and half those of the ones who drew."""

    def count(self, points: float) -> int:
        return sum(scored == points for _, scored in self.against)


def goes_through(pairing: Pairing, entrants: Mapping[int, Entrant]) -> int:
    """Return who advances in a knockout. With equal points the higher seed does, unless they have withdrawn."""
    players = filter(None, (pairing.first_id, pairing.second_id))
    return min(players, key=lambda each: (-pairing.points_of(each), entrants[each].withdrawn, entrants[each].place))


def table(event: Competition) -> list[Line]:
    """Rank the entrants. Ties go by Buchholz, then games among the tied, then Sonneborn-Berger, then seed."""
    entrants = {each.player_id: each for each in event.entrants.select_related("player")}
    lines = {player: Line(entrant) for player, entrant in entrants.items()}
    for pairing in event.pairings.exclude(settled=None):
        lines[pairing.first_id].points += pairing.first_points
        if pairing.second_id and pairing.first_points + pairing.second_points:
            lines[pairing.second_id].points += pairing.second_points
            lines[pairing.first_id].against.append((pairing.second_id, pairing.first_points))
            lines[pairing.second_id].against.append((pairing.first_id, pairing.second_points))
        if event.terms.kind == "knockout":
            lines[goes_through(pairing, entrants)].stage += 1
    if event.terms.is_ladder:
        return [line for line in lines.values() if not line.entrant.withdrawn]
    for line in lines.values():
        line.buchholz = sum(lines[opponent].points for opponent, _ in line.against)
        line.berger = sum(lines[opponent].points * scored for opponent, scored in line.against)
    ranked = sorted(lines.values(), key=_level)
    return [line for _, tied in groupby(ranked, _level) for line in _untied(list(tied))]


def _level(line: Line) -> tuple[float, ...]:
    return -line.stage, -line.points, -line.buchholz


def _untied(tied: list[Line]) -> list[Line]:
    players = {line.entrant.player_id for line in tied}

    def among_them(line: Line) -> float:
        return sum(scored for opponent, scored in line.against if opponent in players)

    return sorted(tied, key=lambda line: (-among_them(line), -line.berger, line.entrant.place))
