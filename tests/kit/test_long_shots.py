"""Lines that count on an attack above them."""

import pytest

from games.kit.catalogue import find_game
from games.kit.engine.dry_run import check
from games.kit.errors import Refused
from games.kit.testing import Trial

ATTACK = "attack I5130 with 201MRD 36Arty from I5229"


def test_a_move_past_an_attacked_hex_is_taken_and_one_elsewhere_is_refused():
    game = find_game("sacred-oil")
    table = Trial(game, game.opening("road-to-tehran")).table
    (side,) = table.awaited
    taken = check(table, side, f"{ATTACK}\nmove 15TD to I4731 via I5130", hopeful=True)
    assert [fault.text for fault in taken.long_shots] == ["move 15TD to I4731 via I5130"]
    with pytest.raises(Refused, match="move 11Rail to I6509"):
        check(table, side, f"{ATTACK}\nmove 11Rail to I6509", hopeful=True)
