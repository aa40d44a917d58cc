"""Draw a round's pairings. Players are numbers, listed from the top, and a bye is a pair with None."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, zip_longest

Pair = tuple[int, int | None]


def _pair(one: int | None, another: int | None) -> Pair:
    first, second = (another, one) if one is None else (one, another)
    assert first is not None
    return first, second


def _in_twos(players: Sequence[int]) -> list[Pair]:
    return list(zip_longest(players[::2], players[1::2]))


def round_robin(players: Sequence[int], round: int) -> list[Pair]:
    """Pair by the circle method: the first stays put, and the rest move one place a round."""
    ring: list[int | None] = [*players[1:], *[None] * (len(players) % 2)]
    turn = len(ring) - (round - 1)
    circle = [players[0], *ring[turn:], *ring[:turn]]
    return [_pair(circle[place], circle[-1 - place]) for place in range(len(circle) // 2)]


def knockout_rounds(count: int) -> int:
    return (count - 1).bit_length()


def bracket(players: Sequence[int]) -> list[Pair]:
    """Draw a knockout's first round. The top seeds get the byes, and meet as late as can be."""
    order = [0]
    for _ in range(knockout_rounds(len(players))):
        order = [seed for each in order for seed in (each, 2 * len(order) - 1 - each)]
    pairs = zip(order[::2], order[1::2], strict=True)
    return [(players[high], players[low] if low < len(players) else None) for high, low in pairs]


def neighbours(players: Sequence[int], round: int) -> list[Pair]:
    """Pair neighbours. In even rounds the leader sits out, so that all meet those above and below in turn."""
    if round % 2 or len(players) == 2:
        return _in_twos(players)
    return [(players[0], None), *_in_twos(players[1:])]


def swiss(players: Sequence[int], points: Mapping[int, float], earlier: Collection[Pair]) -> list[Pair]:
    """Pair a Swiss round. Avoid repeated pairings and byes, then match scores, then set top half against bottom.

    A bye counts as a player below everyone.
    """
    import networkx  # it is slow to load, and only this needs it

    ranked = sorted(players, key=lambda player: -points[player])
    halves = [round(2 * points[player]) for player in ranked]
    field: list[int | None] = [*ranked, *[None] * (len(ranked) % 2)]
    met, size = {frozenset(pair) for pair in earlier}, len(field)
    unlike = size**3
    repeated = unlike * size * (max(halves) + 2) ** 2

    def cost(high: int, low: int) -> int:
        again = repeated * (frozenset((field[high], field[low])) in met)
        if field[low] is None:
            return again + unlike * (halves[high] - halves[-1] + 1) ** 2 + size * (low - high)
        apart = halves.count(halves[high]) // 2 if halves[high] == halves[low] else 1
        return again + unlike * (halves[high] - halves[low]) ** 2 + (low - high - apart) ** 2

    graph = networkx.Graph()
    graph.add_weighted_edges_from((high, low, cost(high, low)) for high, low in combinations(range(size), 2))
    return [_pair(field[high], field[low]) for high, low in sorted(map(sorted, networkx.min_weight_matching(graph)))]
