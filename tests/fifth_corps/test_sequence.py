import pytest

from games.fifth_corps.position import position
from games.fifth_corps.rules.sequence import Passed
from games.kit.events import PhaseBegan


@pytest.mark.rule("fifth-corps", "4.0")
def test_phases_alternate_until_both_sides_pass_in_succession():
    game = position("T tank 0510", "M armor 1505")
    game.pact("move T to 0509", "done").nato("move M to 1506", "done").pact("pass").nato("move M to 1507", "done")
    game.pact("move T to 0508", "done").nato("pass")
    assert game.state.turn == 1
    game.pact("pass")
    assert (game.state.turn, game.state.phase.number) == (2, 1)
    assert [event.title for event in game.events(PhaseBegan)][:2] == ["NATO initial phase", "Warsaw Pact phase 2"]


@pytest.mark.rule("fifth-corps", "5.2", "9.5")
def test_a_unit_moves_once_a_phase_and_later_only_if_flipped():
    game = position("T tank 0510", "U tank 0710", "V tank 0910")
    game.pact("move T to 0509", "move U to 0709")
    assert game.breaks("move T to 0508") == "5.11"
    game.pact("done")
    assert game.state.phase.number == 3
    assert game.breaks("move V to 0909") == "9.5"
    assert game.pact("move T to 0508")["T"].hex == "0508"


def test_a_side_that_cannot_move_is_passed_for():
    game = position("T tank 0510", "M armor 1505")
    game.pact("move T to 0509", "done").nato("pass").pact("move T to 0508", "done")
    assert game.asked("a")
    assert [event.side for event in game.events(Passed)] == ["b", "b"]
    assert 'Your "standing idle pass" answered for you' in game.report("b")


def test_a_side_can_keep_its_idle_phases():
    game = position("T tank 0510", "M armor 1505")
    game.pact("move T to 0509", "done").nato("standing idle wait", "pass").pact("move T to 0508", "done")
    assert game.asked("b")


def test_pass_until_attacked_costs_no_mail_until_then():
    game = position("T tank 0510 fp=1 flipped", "M armor 0505 fp=1 flipped", phase=2)
    game.nato("pass until attacked").pact("move T to 0508", "done")
    assert game.asked("a")
    game.pact("move T to 0506", "attack 0505 with T", "done", dice=[6])
    assert game.asked("b")


def test_orders_left_for_the_next_phase_lapse_when_the_enemy_comes_near():
    script = ("move T to 0509", "next phase", "move T to 0507", "done")
    quiet = position("T tank 0510", "M armor 1005").pact(*script).nato("move M to 1105", "done")
    assert quiet["T"].hex == "0507"
    changed = position("T tank 0510", "M armor 1005").pact(*script).nato("move M to 0606", "done")
    assert changed["T"].hex == "0509"
    assert "lapsed, because M is now in 0606" in changed.report("a")
