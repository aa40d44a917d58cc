import pytest

from games.kit.events import TurnBegan
from games.second_fleet.position import position
from games.second_fleet.rules.action import SegmentBegan
from games.second_fleet.rules.activation import TypeChosen
from games.second_fleet.rules.combat.resolving import Attacked
from games.second_fleet.rules.events import Moved
from games.second_fleet.rules.sequence import PHASES


def phases_played(trial, monkeypatch):
    played = []
    for name, phase in PHASES.items():

        def recorded(state, name=name, play=phase.play):
            played.append(name)
            return play(state)

        monkeypatch.setitem(PHASES, name, phase._replace(play=recorded))
    trial.send("a", "pass").send("b", "pass")
    return list(dict.fromkeys(played[played.index("interception") :]))


@pytest.mark.rule("second-fleet", "2.1", "4.1")
@pytest.mark.parametrize(("roll", "first"), [(0, "b"), (8, "b"), (9, "a")])
def test_the_die_reads_from_zero_and_an_even_roll_puts_nato_first(roll, first):
    trial = position("2820 = Kiev; 2830 = Knox", phase="initiative", dice=[roll])
    assert trial.last(SegmentBegan).die == roll
    assert list(trial.table.awaited) == [first]


@pytest.mark.rule("second-fleet", "2.3", "10.2", "11.0")
def test_a_counter_has_a_weaker_back_unless_it_is_a_cargo_ship():
    trial = position("2820 = Frnze Kirov-; 2830 = Buyer")
    front, back = (trial.state.face(trial[name]) for name in ("Frnze", "Kirov"))
    assert (front.area, front.anti_air, front.defense, front.nation, front.type) == (8, 7, 7, "SO", "CG")
    assert (back.movement < front.movement, back.ssm < front.ssm, back.defense) == (True, True, 7)
    assert "Buyer" not in trial.state.pack.backs


@pytest.mark.rule("second-fleet", "3.0", "3.0a", "3.0b", "3.0c")
def test_a_day_runs_through_its_phases_in_order(monkeypatch):
    trial = position("", "mines logistics deep-mode", phase="allocation", turn=1)
    played = phases_played(trial, monkeypatch)
    morning = ["interception", "mining", "search", "invasion", "control"]
    activity = ["cap", "sweeping", "replenishment", "detection", "initiative", "action", "stand-down"]
    assert played[:12] == morning + activity
    later = [name for name in played[12:] if name not in ("end", "turn", "shadowing")]
    assert later == [
        "fuel",
        "repair",
        "landing",
        "nightfall",
        "politics",
        "weather",
        "reinforcements",
        "depth",
        "allocation",
    ]
    assert [(each.turn, each.time) for each in trial.events(TurnBegan)] == [(2, "PM"), (3, "Night"), (4, "AM")]


@pytest.mark.rule("second-fleet", "3.0d", "25.0", "28.1")
def test_play_ends_after_the_last_turn():
    assert position(phase="end", turn=33).state.turn == 34
    assert position(phase="end", turn=36).state.outcome.verdict == "a marginal NATO victory, with 0 Soviet VP"


@pytest.mark.rule("second-fleet", "4.0", "4.1", "4.5")
def test_the_example_of_activation():
    units = "3516 = NO:F16; 3834 = Arrow Bdswd; 3736 = NpNws; 3805 = SO:T26; 3605 = Kiev Tula"
    trial = position(units, phase="initiative", dice=[2])
    trial.send("b", "move Arrow Bdswd to 3832")
    assert trial.rule("b", "move NpNws to 3738") == "4.1"
    trial.send("b", "done").send("a", "move T26 via 3603 3805", "done", dice=[3])
    trial.send("a", "pass")
    assert trial.rule("b", "move Arrow to 3831") == "4.5"
    trial.send("b", "move F16 to 3313", "done", dice=[8]).send("b", "move NpNws to 3738", "done")
    trial.send("a", "move Kiev to 3603", "move Tula to 3504")
    assert [(each.side, each.arm, each.passed) for each in trial.events(TypeChosen)] == [
        ("NATO", "surface", False),
        ("Soviet", "air", False),
        ("Soviet", "submarine", True),
        ("NATO", "air", False),
        ("NATO", "submarine", False),
        ("Soviet", "surface", False),
    ]


def test_by_default_a_side_passes_with_idle_types_without_being_asked():
    trial = position(
        "2820 = Kiev; 2830 = Knox", standing={"a": "standing segments default", "b": "standing segments default"}
    )
    assert (trial.state.segment, trial.state.commands["a"].used) == (3, ["air", "submarine"])


@pytest.mark.rule("second-fleet", "4.2")
def test_a_unit_is_activated_once_and_finishes_before_the_next():
    trial = position("2820 = Frnze Tula; 2823 = Knox*").send("a", "move Frnze to 2821", "move Tula to 2819")
    assert trial.rule("a", "attack Knox with Frnze") == "4.2"


@pytest.mark.rule("second-fleet", "4.3", "4.3a", "6.1a")
def test_ships_of_one_hex_activate_singly_or_together():
    trial = position("2820 = Knox Boxer Huron; 2821 = Luce; 2822 = Kiev*", side="b")
    assert trial.rule("b", "attack Kiev with Knox Luce") == "4.3"
    trial.send("b", "move Knox Boxer to 2818", "move Huron to 2819", "done")
    assert [trial[name].hex for name in ("Knox", "Boxer", "Huron", "Luce")] == ["2818", "2818", "2819", "2821"]


@pytest.mark.rule("second-fleet", "4.3b", "4.3c", "6.1")
def test_submarines_go_alone_and_aircraft_in_fours():
    trial = position("2820 = Volga Oka; 3806 = SO:T26 SO:T16C SO:M23 SO:T16E SO:T16D")
    assert trial.rule("a", "move Volga Oka to 2821") == "4.3"
    assert trial.rule("a", "move T26 T16C M23 T16E T16D to 3605") == "4.3"
    assert trial.send("a", "move T26 T16C M23 T16E to 3605")["M23"].hex == "3605"


def test_the_wings_of_two_carriers_in_a_hex_fly_together():
    trial = position("2820 = Rsvlt Iltrs; Rsvlt = US:A6; Iltrs = UK:HAR; 2823 = Tula*", side="b")
    assert trial.send("b", "attack Tula with A6 HAR bombing").last(Attacked).points == 95


@pytest.mark.rule("second-fleet", "4.4", "4.4a", "10.1a")
def test_a_stack_attacks_moves_and_attacks_again_in_another_way():
    trial = position("2820 = Byrd Luce Knox Boxer; 2821 = Mgnit*; 2816 = Kirov*; 2819 = Vldmr*", side="b")
    trial.send("b", "attack Mgnit with Byrd Luce Knox Boxer", dice=[0])
    assert trial.rule("b", "attack Vldmr with Boxer") == "4.4"
    assert trial.rule("b", "move Knox to 2818") == "4.4"
    trial.send("b", "move Byrd Luce Knox Boxer to 2818", "attack Kirov with Byrd Luce")
    assert [(each.kind, each.points) for each in trial.events(Attacked)] == [("ASW", 16), ("SSM", 16)]
    assert trial.rule("b", "move Byrd Luce Knox Boxer to 2819") == "4.4"


@pytest.mark.rule("second-fleet", "4.4b")
def test_a_submarine_attacks_once_before_or_after_moving():
    trial = position("2820 = Volga; 2821 = Iowa*").send("a", "attack Iowa with Volga torpedo", dice=[0])
    assert trial.rule("a", "attack Iowa with Volga ssm") == "4.4"
    assert trial.send("a", "move Volga to 2818")["Volga"].hex == "2818"


@pytest.mark.rule("second-fleet", "4.4c", "5.4")
def test_aircraft_attack_in_mid_flight_and_may_land_elsewhere():
    trial = position("3806 = SO:S24; 3010 = Knox*; 2020 = Luce*")
    assert trial.rule("a", "attack Luce with S24 bombing") == "5.4"
    assert trial.rule("a", "move S24 to 3010") == "5.4"
    trial.send("a", "attack Knox with S24 bombing land 3605")
    assert [(each.path[0], each.path[-1]) for each in trial.events(Moved)] == [("3806", "3010"), ("3010", "3605")]
    assert trial["S24"].hex == "3605"


@pytest.mark.rule("second-fleet", "4.6", "8.1")
def test_a_carrier_in_a_fiord_flies_patrols_but_launches_no_raids():
    trial = position(
        "2820 = Rsvlt; Rsvlt = US:A6 US:F14; 2823 = Tula*",
        hexes={"2820": "coastal fiord"},
        phase="cap",
        dice=[0],
        standing={"b": "standing cap ask"},
    )
    trial.send("b", "assign F14 to cap")
    assert trial["F14"].duty == "cap"
    assert trial.rule("b", "attack Tula with A6") == "4.6"


def test_conditions_read_detection_damage_and_the_enemys_segments():
    trial = position("2820 = Frnze Tula Kiev; 2830 = Knox*-; 2930 = Luce")
    trial.send(
        "a",
        "if Knox detected and Knox damaged then move Frnze to 2821",
        "if Luce detected then move Tula to 2821",
        "if enemy used air then move Kiev to 2821",
    )
    assert [trial[name].hex for name in ("Frnze", "Tula", "Kiev")] == ["2821", "2820", "2820"]
