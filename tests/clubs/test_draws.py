import random
from collections import Counter
from datetime import UTC, datetime
from itertools import combinations

import pytest

from pbem.clubs import draws
from pbem.clubs.ratings import Result, compute


@pytest.mark.parametrize("count", range(2, 12))
def test_a_round_robin_has_every_pairing_once(count):
    players = list(range(1, count + 1))
    rounds = [draws.round_robin(players, number) for number in range(1, count + count % 2)]
    assert all(sorted(filter(None, sum(pairs, ()))) == players for pairs in rounds)
    met = sorted(tuple(sorted(pair)) for pairs in rounds for pair in pairs if pair[1])
    assert met == list(combinations(players, 2))


def test_a_bracket_gives_the_top_seeds_the_byes():
    assert draws.bracket(range(1, 7)) == [(1, None), (4, 5), (2, None), (3, 6)]


@pytest.mark.parametrize("count", [5, 8, 13])
def test_a_swiss_repeats_no_pairing_or_bye(count):
    luck, players, points, earlier = random.Random(count), list(range(1, count + 1)), Counter(), []
    for _ in range(count // 2 + 1):
        pairs = draws.swiss(players, points, earlier)
        assert sorted(filter(None, sum(pairs, ()))) == players
        points.update(luck.choice([each for each in pair if each]) for pair in pairs)
        earlier += pairs
    assert len(set(map(frozenset, earlier))) == len(earlier)


def test_a_swiss_pairs_like_scores_and_gives_the_last_the_bye():
    assert draws.swiss([1, 2, 3, 4, 5], Counter(), []) == [(1, 3), (2, 4), (5, None)]
    assert draws.swiss([1, 2, 3, 4], Counter([1, 4]), [(1, 3), (2, 4)]) == [(1, 4), (2, 3)]


def result(a, b, winner):
    return Result(datetime(2027, 1, 1, tzinfo=UTC), "village", False, a, b, winner)


def test_a_win_with_the_stronger_side_earns_less():
    lopsided = [result(*pair, "a") for _ in range(20) for pair in ((1, 2), (2, 1))]
    ratings = compute((*lopsided, result(3, 4, "a"), result(5, 6, "b")))
    gain = {player: history[-1].rating - 1500 for player, history in ratings.histories.items()}
    assert ratings.advantages["village", False] > 200
    assert 0 < gain[3] < gain[6] / 2
    assert max(abs(gain[1]), abs(gain[2])) < 30
