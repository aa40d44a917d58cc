import pytest

from games.fifth_corps.position import position

BRIDGE = {"0505 0506": "river bridge road", "0505 0605": "river bridge"}


def blown(state):
    state.land.blown = ["0505 0506", "0505 0605"]


@pytest.mark.rule("fifth-corps", "16.1")
def test_only_bridges_in_the_west_are_blown():
    game = position("T tank 0505", hexes={"0505": "flat east", "0506": "flat east"}, hexsides=BRIDGE)
    assert game.breaks("demolish 0505 0506") == game.breaks("demolish 0505 0504") == "16.1"


@pytest.mark.rule("fifth-corps", "16.11", "16.13")
def test_a_unit_blows_a_bridge_as_it_passes_and_takes_the_road_with_it():
    game = position("M armor 0507", "N armor 0508", hexsides=BRIDGE, phase=2)
    game.nato("move M to 0505", "demolish 0506 0505", "move M to 0503", dice=[5])
    assert (game.state.land.blown, game.spent) == (["0505 0506"], 3.5)
    assert game.breaks("demolish 0505 0506") == "16.13"
    assert game.nato("move N via 0507 0506 0505").spent == 2 + 6


@pytest.mark.rule("fifth-corps", "16.11", "16.12", "16.13")
def test_each_bridge_gets_one_close_and_one_remote_attempt_a_turn():
    game = position("T tank 0505", hexsides=BRIDGE).pact("demolish 0505 0506", "demolish 0505 0506", dice=[6, 2])
    assert (game.state.land.blown, game.breaks("demolish 0505 0506")) == ([], "16.12")
    game.end_turn().pact("move T to 0510", "demolish 0505 0506", "demolish 0505 0605", dice=[2, 1])
    assert game.state.land.blown == ["0505 0605"]


@pytest.mark.rule("fifth-corps", "16.21", "16.22")
def test_engineers_bring_a_crossing_down_to_one_point():
    def cost(order, *units):
        return position(*units, hexsides=BRIDGE, change=blown).pact(order).spent

    assert cost("move T via 0505", "T tank 0506") == 4
    assert cost("move T E via 0506 0505", "T tank 0507", "E engineer 0507") == 1 + 2
    assert cost("move T via 0505", "T tank 0506", "E engineer 0506") == 2
    assert cost("move T via 0505", "T tank 0506", "E engineer 0505") == 2
    assert position("G gun 0506", "E engineer 0505", hexsides=BRIDGE, change=blown).breaks("move G via 0505") == "5.34"


@pytest.mark.rule("fifth-corps", "16.23")
def test_an_engineer_that_stands_a_whole_turn_in_peace_repairs_every_bridge_beside_it():
    def turn(*others):
        return position("E engineer 0505", *others, hexsides=BRIDGE, change=blown, stage="recovery")

    repaired = turn().end_turn()
    assert (repaired.state.land.blown, repaired.breaks("demolish 0505 0506")) == ([], "16.23")
    assert turn().pact("move E via 0504 0505").end_turn().state.land.blown
    assert turn("H howitzer 0504").end_turn().state.land.blown


@pytest.mark.rule("fifth-corps", "16.11", "16.12")
def test_the_long_range_attempt_may_come_before_the_close_one():
    game = position("M armor 0505", hexsides={"0505 0506": "river bridge"}, phase=2)
    assert not game.nato("demolish 0505 0506 from afar", dice=[2]).state.land.blown
    assert game.breaks("demolish 0505 0506 from afar") == "16.12"
    assert game.nato("demolish 0505 0506", dice=[5]).state.land.blown


@pytest.mark.rule("fifth-corps", "16.11", "25.1")
@pytest.mark.parametrize(("clause", "close"), [("", False), ("by V", True)])
def test_a_hidden_battalion_blows_a_bridge_only_if_it_is_named(clause, close):
    game = position("M armor 1010", "V static 0505 hidden", hexsides={"0505 0506": "river bridge"}, phase=2)
    assert game.breaks("demolish 0505 0506 by M") == "16.11"
    game.nato(f"demolish 0505 0506 {clause}", dice=[5])
    assert (bool(game.state.land.blown), "V" in game.table.view("a").units) == (close, close)
