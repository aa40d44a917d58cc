import pytest

from games.fifth_corps.position import GAME, position, scenario
from games.fifth_corps.rules.combat.attack import Attack
from games.fifth_corps.rules.movement import Move
from games.kit.engine.briefing import brief
from games.kit.orders import Pass
from games.kit.testing import assert_declarations_hold


def test_every_order_policy_and_condition_reads_as_it_prints():
    assert_declarations_hold(GAME)


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("move 1/11 via 1738 1838 1938", Move(["1/11"], via=["1738", "1838", "1938"])),
        ("attack 2038 with 1/11 hasty", Attack("2038", ["1/11"], "hasty")),
        ("ATTACK 2038 with A and B air 2 Mobile", Attack("2038", ["A", "B"], mobile=True, air=2)),
        ("pass", Pass()),
    ],
)
def test_lines_as_players_write_them(line, order):
    assert GAME.language.order(line) == order


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("T has 2 fp or more", True),
        ("T has 3 fp or more", False),
        ("0506 has 1 fp or more", True),
        ("T has 12 op left", True),
        ("T engaged", True),
        ("G engaged", False),
        ("T supplied", True),
        ("G supplied", False),
        ("bridge 0102 0101 down", True),
        ("fog", False),
        ("air superiority", True),
        ("can attack at 2-1 or better", True),
        ("can attack at 3-1 or better", False),
        ("static found", False),
    ],
)
def test_conditions(condition, holds):
    units = "T tank 0505 fp=2", "G gun 1010", "M armor 0506 fp=1"
    game = position(*units, air="a", change=lambda state: state.land.blown.append("0101 0102"))
    game.pact(f"if {condition} then move G to 1011 else move G to 1009")
    assert game["G"].hex == ("1011" if holds else "1009")


def test_a_script_can_stop_when_a_static_battalion_is_found():
    game = position("T tank 0510", "U tank 1010", "V static 0506 hidden", hexes={"0506": "flat city"})
    game.pact("stop if static found", "move T to 0505", "move U to 1011", "done")
    assert (game["U"].hex, bool(game.asked("a"))) == ("1010", True)


def test_a_wrong_line_stops_the_whole_script_before_any_die():
    game = position("T tank 0505", "G gun 1010", "M armor 0506")
    fault = game.refused("a", "move G to 1011", "attack 0506 with T hasty support G")
    assert (fault.line, fault.rule, game["G"].hex, game.rolls) == (2, "11.21", "1010", [])


def test_the_first_report_tells_a_player_all_that_entering_takes():
    game = scenario("rhein-main-raid")
    prompt = brief(game.table, "a").asked.prompt
    assert all(hex in prompt for hex in game.state.theatre.entries["a"])
    assert "- 20G, in two columns: 29/20G 576/20G RAG/20G DAG/20G; and 67/20G" in prompt
    assert "contaminate" in prompt


def test_the_scene_shows_friction_supply_and_hazards():
    game = position("T tank 0505 fp=2 flipped", "H howitzer 0509", air="a").pact("interdict 0507 with 2")
    scene = brief(game.table, "all").scene
    assert [(piece.values, piece.badge, piece.status) for piece in scene.pieces] == [
        ("14-10", "2", ["2/5 FP", "flipped", "mobile 14"]),
        ("3(5)3", "", ["0/5 FP", "out of supply"]),
    ]
    assert [(marker.hex, marker.label) for marker in scene.markers] == [("0507", "2FP")]
    view = game.table.view("b")
    assert (len(GAME.overlays(view, None)["Enemy zones of control"]), "0504" in GAME.overlays(view, "H")["Range"]) == (
        6,
        True,
    )
