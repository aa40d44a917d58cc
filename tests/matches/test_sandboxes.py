"""A side's view lacks the other's secrets, and must still be a position that both sides can play on from."""

import pytest

from games.kit.catalogue import find_game
from pbem.matches import referee
from pbem.matches.models import Match
from tests.matches.playing import resolved, send, started

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


def accept_drafts(match, count):
    for _ in range(count):
        if match.status == Match.Status.RUNNING:
            send(match, next(seat.side for seat in match.seats.all() if seat.your_move), "accept")
    assert match.problem == ""


@pytest.mark.parametrize(
    ("game", "scenario", "options"),
    [
        ("fifth-corps", "rhein-main-raid", ["nuclear"]),
        ("second-fleet", "into-the-norwegian-sea", ["double-blind"]),
        ("light-division", "us-invasion-introductory", ["special-forces"]),
        ("sacred-oil", "road-to-tehran", []),
        ("sacred-oil", "hormuz", []),
        ("open-table", "any-game", []),
    ],
)
def test_either_side_can_practise_on_its_own_view(game, scenario, options):
    assert set(options) <= set(find_game(game).options)
    match = started(game, scenario, options=options)
    accept_drafts(match, 4)
    for side in "ab":
        sandbox = resolved(referee.copy_to_sandbox(match.seat(side)))
        accept_drafts(sandbox, 4)
        assert sandbox.steps > 1
