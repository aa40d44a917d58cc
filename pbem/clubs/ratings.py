"""Compute a club's ratings in each game from its results. No rating is stored.

A scenario's side plays as the teammate of whoever holds it, and has a rating of its own. So a win with the stronger
side is expected, and earns less.
"""

from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from pbem.clubs.models import Club, ClubMatch


def _gamma(c: float, k: int, mu: float, sigma_squared: float, *others: object) -> float:
    return sqrt(sigma_squared) / c


_MODEL = PlackettLuce(
    mu=25,
    sigma=25 / 3,
    beta=25 / 6,
    kappa=0.0001,
    gamma=_gamma,
    tau=25 / 300,
    margin=0,
    limit_sigma=False,
    balance=False,
)
"""Every parameter is given, so that no new default of openskill's can move a rating."""
_START, _SCALE = 1500, 40
_SIDE_DOUBT = _MODEL.sigma / 2
_RANKS: dict[str, list[float]] = {"a": [1, 2], "b": [2, 1]}
Teams = list[list[PlackettLuceRating]]


class Result(NamedTuple):
    ended: datetime
    scenario: str
    with_bids: bool
    """Bids even the sides out, so such games say nothing of the plain scenario."""
    a: int
    b: int
    winner: str


class Point(NamedTuple):
    at: datetime
    rating: int
    doubt: int
    """One standard deviation."""


@dataclass
class Ratings:
    histories: dict[int, list[Point]] = field(default_factory=dict)
    """By player: where they stood after each game."""
    advantages: dict[tuple[str, bool], int] = field(default_factory=dict)
    """By scenario, and whether with bids: what side a is worth, in rating points."""


def rated(club: Club) -> list[ClubMatch]:
    counted = club.club_matches.filter(rated=True, how__in=[ClubMatch.How.PLAYED, ClubMatch.How.ELSEWHERE])
    return list(counted.order_by("ended", "pk"))


def by_game(club: Club) -> dict[str, Ratings]:
    results: dict[str, list[Result]] = {}
    for club_match in rated(club):
        assert club_match.ended is not None
        result = Result(
            club_match.ended,
            club_match.scenario,
            club_match.bid is not None,
            club_match.a_id,
            club_match.b_id,
            club_match.winner,
        )
        results.setdefault(club_match.game, []).append(result)
    return {game: compute(tuple(results[game])) for game in sorted(results)}


def rate(teams: Teams, winner: str) -> Teams:
    """Return both teams' ratings after a game, which is a draw if it has no winner.

    For two teams, the model's draw is halfway between a win and a loss. It is worked out so here, since releases of
    openskill have differed over ties.
    """
    if winner:
        copies = [[_MODEL.rating(each.mu, each.sigma) for each in team] for team in teams]
        return _MODEL.rate(copies, ranks=list(_RANKS[winner]))
    return [
        [_MODEL.rating((one.mu + another.mu) / 2, one.sigma) for one, another in zip(*team, strict=True)]
        for team in zip(rate(teams, "a"), rate(teams, "b"), strict=True)
    ]


@lru_cache(maxsize=32)
def compute(results: tuple[Result, ...]) -> Ratings:
    ratings, players = Ratings(), dict[int, PlackettLuceRating]()
    sides: dict[tuple[str, bool], list[PlackettLuceRating]] = {}
    for result in results:
        setting = (result.scenario, result.with_bids)
        held = sides.get(setting) or [_MODEL.rating(sigma=_SIDE_DOUBT) for _ in "ab"]
        pair = (result.a, result.b)
        teams = [[players.get(player) or _MODEL.rating(), side] for player, side in zip(pair, held, strict=True)]
        (players[result.a], side_a), (players[result.b], side_b) = rate(teams, result.winner)
        sides[setting] = [side_a, side_b]
        ratings.advantages[setting] = round(_SCALE * (side_a.mu - side_b.mu))
        for player in pair:
            rating, doubt = _START + _SCALE * (players[player].mu - _MODEL.mu), _SCALE * players[player].sigma
            ratings.histories.setdefault(player, []).append(Point(result.ended, round(rating), round(doubt)))
    return ratings
