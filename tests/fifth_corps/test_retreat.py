"""The tank's attack is at 7-1, so by the die it gives 1/4 0/3 0/2 0/2 1/2 0/1."""

import pytest

from games.fifth_corps.position import position
from games.kit.questions import options_of

LANE = {"0506 0507 0508 0509 0510": "road"}


def struck(*units, die, standing=("standing retreat ask",), order="attack 0506 with T", **more):
    game = position("T tank 0505", *units, **more)
    if standing:
        game.nato(*standing)
    return game.pact(order, dice=[die])


def ways(game, side="b"):
    """The hexes where a retreat or an advance can end."""
    question, view = game.asked(side), game.table.view(side)
    options = (option for actor in (None, *question.actors(view)) for option in options_of(question, view, actor))
    return sorted({option.hex for option in options if option.hex})


@pytest.mark.rule("fifth-corps", "8.8", "8.82")
@pytest.mark.parametrize(
    ("die", "answer", "hex", "fp"),
    [
        (3, "retreat to 0507", "0507", 1),
        (1, "retreat to 0509", "0509", 1),
        (1, "retreat via 0507 0508", "0508", 2),
        (1, "hold", "0506", 4),
    ],
)
def test_each_hex_of_retreat_saves_one_fp(die, answer, hex, fp):
    game = struck("M infantry 0506", die=die, hexsides=LANE).nato(answer)
    assert (game["M"].hex, game["M"].fp, game["M"].flipped) == (hex, fp, False)


@pytest.mark.rule("fifth-corps", "8.8", "8.82")
def test_one_fp_is_always_taken_and_a_doomed_unit_cannot_retreat():
    assert struck("M infantry 0506", die=3, hexsides=LANE).breaks("retreat to 0508") == "8.8"
    game = struck("M infantry 0506 fp=3", die=2, hexsides=LANE)
    assert game.breaks("retreat to 0507") == "8.82"
    assert game.nato("hold")["M"].status == "destroyed"


@pytest.mark.rule("fifth-corps", "8.81", "8.86")
def test_the_owner_retreats_the_whole_stack_together():
    game = struck("M infantry 0506 defence=1", "N infantry 0506 defence=1", die=3)
    assert not game.asked("a")
    game.nato("retreat to 0606")
    assert game["M"].hex == game["N"].hex == "0606"


@pytest.mark.rule("fifth-corps", "8.83")
def test_the_priorities_of_a_retreat():
    def open_to(*others, **more):
        return ways(struck("M infantry 0506", *others, die=3, **more))

    assert open_to() == ["0406", "0507", "0606"]
    assert open_to("U tank 0707") == ["0406", "0507"]
    assert open_to(hexsides={"0506 0507": "river", "0506 0406": "river bridge"}) == ["0406", "0606"]
    assert open_to("N infantry 0507", hexsides=LANE) == ["0406", "0606"]
    assert open_to(hexsides=LANE, hexes={"0507": "rough"}) == ["0507"]
    assert open_to(hexes={"0507": "broken", "0606": "flat woods"}) == ["0406"]
    assert open_to(hexes={"0507": "flat east"}) == ["0406", "0606"]
    assert struck("M infantry 0506", die=3, hexsides=LANE).breaks("retreat to 0606") == "8.83"


@pytest.mark.rule("fifth-corps", "8.84", "6.14")
def test_a_surrounded_unit_stands_unless_a_friend_opens_a_way():
    cut_off = struck("M infantry 0506", "U tank 0507", die=5)
    assert (cut_off["M"].hex, cut_off["M"].fp) == ("0506", 2)
    assert ways(
        struck(
            "M infantry 0506",
            "U tank 0507",
            "H howitzer 0606",
            die=5,
            standing=("standing all ask", "standing support none"),
        )
    ) == ["0606"]
    full = struck("M infantry 0506", "U tank 0507", "N infantry 0606", "O infantry 0606", die=5)
    assert full["M"].fp == 2


@pytest.mark.rule("fifth-corps", "8.85")
def test_two_nations_stack_only_as_a_last_resort_and_then_only_defend():
    german = "G armor 0606 nation=German"
    assert ways(struck("M infantry 0506", "U tank 0507", german, "N infantry 0406", die=5)) == ["0406"]
    units = "M infantry 0506", "U tank 0507", german, "H howitzer 1006 division="
    game = struck(*units, die=5, standing=("standing retreat always", "standing support none"))
    assert game["M"].hex == "0606"
    game.nato("standing support all").pact("attack 0606 with U", "done", dice=[6])
    assert game.reckoning.startswith("14 to 8")
    assert game.breaks("attack 0507 with G M") == "7.12"


@pytest.mark.rule("fifth-corps", "8.87", "3.41")
def test_a_soft_unit_takes_two_fp_first_and_binds_its_stack():
    assert struck("M infantry 0506 soft", die=3)["M"].fp == 2
    game = struck("M infantry 0506 defence=1 soft", "N infantry 0506 defence=1", die=2, hexsides=LANE)
    assert game.breaks("retreat to 0508") == "8.87"
    assert game.nato("retreat to 0507")["N"].fp == 2


@pytest.mark.rule("fifth-corps", "8.88")
def test_a_retreat_takes_one_off_the_attackers_result():
    assert struck("M infantry 0506", die=5).nato("hold")["T"].fp == 1
    assert struck("M infantry 0506", die=5).nato("retreat to 0507")["T"].fp == 0


@pytest.mark.rule("fifth-corps", "8.89")
def test_a_retreat_gains_a_hex_with_every_step():
    game = struck("M infantry 0506", die=2)
    assert game.breaks("retreat via 0507 0606") == "8.89"
    assert {game.state.theatre.grid.distance("0506", hex) for hex in ways(game)} == {1, 2}


@pytest.mark.rule("fifth-corps", "L660")
@pytest.mark.parametrize(("kind", "level"), [("infantry", 3), ("cavalry", 2), ("howitzer", 4)])
def test_german_doctrine_allows_retreat_only_near_destruction(kind, level):
    def end(fp, nation="German"):
        unit = f"M {kind} 0506 nation={nation} fp={fp}"
        return struck(unit, die=3, hexsides=LANE, options=["german-doctrine"], standing=("standing retreat always",))[
            "M"
        ].hex

    assert (end(level - 2), end(level - 1), end(level - 2, "US")) == ("0506", "0507", "0507")


@pytest.mark.parametrize(
    ("policy", "fp", "hex"),
    [
        (None, 0, "0506"),
        (None, 1, "0507"),
        (None, 3, "0508"),
        ("never", 1, "0506"),
        ("always", 0, "0508"),
        ("always at most 1 hex", 0, "0507"),
        ("as-needed above 1 fp", 0, "0508"),
        ("never for X", 1, "0506"),
    ],
)
def test_standing_orders_for_retreat(policy, fp, hex):
    game = struck(
        f"M infantry 0506 fp={fp}", die=2, hexsides=LANE, standing=[f"standing retreat {policy}"] * bool(policy)
    )
    assert game["M"].hex == hex
    assert 'Your "standing retreat' in game.report("b")
    assert "standing retreat" not in game.report("a")


def test_the_narrowest_standing_order_wins_and_names_the_rally_hex():
    standing = "standing retreat never", "standing retreat never for X", "standing retreat always toward 0906 for M"
    assert struck("M infantry 0506", die=3, standing=standing)["M"].hex == "0606"


def pursuing(*others, die=2, retreat="always", order="attack 0506 with T", **more):
    game = position("T tank 0505", *others, **more).nato(f"standing retreat {retreat}", "standing support none")
    return game.pact("standing advance ask", order, dice=[die])


@pytest.mark.rule("fifth-corps", "8.9A", "8.91", "8.93")
def test_the_pact_must_follow_a_retreat_to_its_end_through_any_zone():
    game = pursuing(
        "M infantry 0506 defence=2",
        "S scout 0505 attack=0",
        "N infantry 0306",
        order="attack 0506 with T S",
        hexsides=LANE,
    )
    assert game.breaks("hold") == game.breaks("advance T to 0506") == "8.9A"
    assert game.breaks("advance T via 0506 0507 0608") == "8.91"
    game.pact("advance T").pact("hold")
    assert (game["M"].hex, game["T"].hex, game["S"].hex) == ("0508", "0507", "0505")


@pytest.mark.rule("fifth-corps", "8.9A")
def test_the_pursuit_stops_at_a_unit_that_the_retreat_passed_through():
    walls = {"0506 0406": "river", "0506 0606": "river", **LANE}
    game = struck("M infantry 0506", "N infantry 0507", die=2, hexsides=walls, standing=("standing retreat always",))
    assert (game["M"].hex, game["T"].hex) == ("0508", "0506")


@pytest.mark.rule("fifth-corps", "8.92")
def test_what_is_left_of_a_result_after_a_kill_is_the_advance():
    game = pursuing("M infantry 0506 maximum=5 fp=4", die=1, retreat="never")
    assert (game["M"].status, game["T"].fp, game.asked("a").length) == ("destroyed", 0, 2)
    assert game.breaks("hold") == "8.9A"
    assert game.pact("advance T via 0506 0606")["T"].hex == "0606"
    exact = pursuing("M infantry 0506 fp=1", die=1, retreat="never")
    assert (exact["M"].status, exact["T"].hex, exact["T"].fp) == ("destroyed", "0505", 1)


@pytest.mark.rule("fifth-corps", "8.94", "8.98")
def test_an_advance_begins_in_the_defenders_hex_and_off_the_path_stops_at_a_zone_or_a_river():
    rivers = {"0505 0506": "river", "0506 0406": "river"}
    game = pursuing("M infantry 0506 fp=4 defence=1", "N infantry 0508", die=1, retreat="never", hexsides=rivers)
    assert game.asked("a").length == 3
    for path in ("0506 0507 0607", "0506 0406"):
        assert game.breaks(f"advance T via {path}") == "8.94"
    assert game.preview("a", "advance T to 0605") == "advance T via 0506 0605"
    assert game.pact("advance T via 0506 0606 0707")["T"].hex == "0707"


@pytest.mark.rule("fifth-corps", "8.95", "8.96")
def test_guns_in_the_stack_may_advance_and_other_support_may_not():
    units = "D gun 0505 attack=0", "Q gun 0505", "I gun 0502 attack=0", "H hind 0503 attack=0", "M infantry 0506"
    game = pursuing(*units, die=3, order="attack 0506 with T support D I H")
    assert game.breaks("advance T I") == game.breaks("advance T H") == "8.95"
    game.pact("advance T D Q")
    assert {game[name].hex for name in "TDQ"} == {"0506"}


@pytest.mark.rule("fifth-corps", "8.9", "8.97")
def test_nato_advances_as_it_likes_within_the_stacking_limit():
    def won():
        units = "A armor 0505", "B armor 0505", "C armor 0405", "S scout 0506 fp=4"
        return position(*units, phase=2).nato("standing advance ask", "attack 0506 with A B C", dice=[2])

    assert won().nato("hold")["A"].hex == "0505"
    assert won().breaks("advance A B C") == "8.97"
    game = won().nato("advance A B to 0507").nato("advance C")
    assert [game[name].hex for name in "ABC"] == ["0507", "0507", "0506"]


def test_advance_if_vacated_needs_no_question():
    def after(order):
        game = position("A armor 0505 attack=21", "S scout 0506", phase=2).pact("standing retreat always")
        return game.nato(order, dice=[3])["A"].hex

    assert after("attack 0506 with A") == "0505"
    assert after("attack 0506 with A advance if vacated") == after("attack 0506 with A advance") == "0506"
