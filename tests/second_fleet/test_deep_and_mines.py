import pytest

from games.second_fleet.position import position
from games.second_fleet.rules.combat.resolving import Attacked, Struck
from games.second_fleet.rules.damage import Damaged
from games.second_fleet.rules.detection import Listened
from games.second_fleet.rules.events import total


@pytest.mark.rule("second-fleet", "22.0", "22.1")
def test_fast_boats_in_open_water_may_dive_each_morning():
    assert position("2820 = Volga").rule("a", "dive Volga") == "22.0"
    trial = position(
        "2820 = Volga Mgnit; 3605 = Oka", "deep-mode", phase="depth", turn=4, standing={"a": "standing depth ask"}
    )
    assert [trial.rule("a", f"dive {name}") for name in ("Mgnit", "Oka")] == ["22.1", "22.1"]
    trial.send("a", "dive Volga", "standing depth default").send("a", "pass").send("b", "pass")
    for turn in (4, 5, 6):
        assert (trial.state.turn, trial["Volga"].deep) == (turn, True)
        trial.send("a", "rise Volga", "activate submarine", "done")
    assert not trial["Volga"].deep


@pytest.mark.rule("second-fleet", "22.2", "22.2a")
def test_a_deep_boat_creeps_through_open_water():
    trial = position("2820 deep = Volga", "deep-mode", hexes={"2819": "coastal", "2920": "pack-ice"})
    assert [trial.rule("a", f"move Volga to {each}") for each in ("2822", "2821 at full speed", "2819", "2920")] == [
        "5.1",
        "22.2",
        "22.2",
        "22.2",
    ]


@pytest.mark.rule("second-fleet", "22.2b")
def test_a_deep_boat_is_harder_to_hit_and_hits_less_hard():
    trial = position("2820 deep = Volga*; 2821 = Iowa* NpNws", "deep-mode", values={"Volga": {"special": 21}})
    assert trial.rule("a", "attack Iowa with Volga ssm") == "22.2"
    assert trial.send("a", "attack Iowa with Volga", "done").last(Attacked).points == 10
    assert total(trial.send("b", "attack Volga with NpNws").last(Struck).modifiers) == -1


@pytest.mark.rule("second-fleet", "22.2c", "22.2d")
@pytest.mark.parametrize(("floor", "modifier"), [("", 0), ("seamount", 2)])
def test_depth_adds_two_to_detection_rolls_and_seamounts_four(floor, modifier):
    trial = position("2820 deep = Volga", "deep-mode", hexes={"2821": f"sea sosus {floor}"}).send(
        "a", "move Volga to 2821"
    )
    assert total(trial.last(Listened).modifiers) == modifier


@pytest.mark.rule("second-fleet", "23.0", "23.1", "23.1a")
def test_an_aircraft_lays_one_mine_on_a_mainland_coast_of_its_zone():
    assert position("3806 = SO:T26").rule("a", "mine 3516 with T26") == "23.0"
    trial = position(
        "3806 = SO:T26 SO:T16C SO:T16G", "mines", phase="allocation", turn=4, hexes={"2820": "coastal islands"}
    )
    orders = ("assign T26 T16C to mining in norwegian", "mine 3516 with T26")
    for wrong in ("3721 with T26", "2820 with T16C", "3311 with T16C", "3721 with T16G"):
        assert trial.rule("a", *orders, f"mine {wrong}") == "23.1"
    trial.send("b", "pass").send("a", *orders)
    assert (trial.state.mines, trial["T26"].duty, trial["T16C"].duty) == ({"3516": 1}, "returning", "returning")


@pytest.mark.rule("second-fleet", "23.1b", "23.1c")
def test_soviet_boats_trade_three_torpedo_boxes_for_a_mine_within_the_limits():
    def laying(mines, options="logistics"):
        return position(
            "3515 = Volga Oka",
            f"mines {options}",
            phase="mining",
            turn=4,
            mines=mines,
            spent={"Oka": {"torp": 4}} if options else {},
            standing={"a": "standing mining ask"},
        )

    assert laying({}).rule("a", "mine 3516 with Oka") == "23.1"
    assert [
        laying(mines).rule("a", "mine 3516 with Volga") for mines in ({"3516": 4}, {"3721": 4, "3720": 4, "3926": 2})
    ] == ["23.1"] * 2
    trial = laying({}).send("a", "mine 3516 with Volga")
    assert (trial.state.mines, trial["Volga"].spent) == ({"3516": 1}, {"torp": 3})
    assert laying({}, "").state.phase == "action"


MINED = "3516 = Cnoly James Ogden FFshr-"


@pytest.mark.rule("second-fleet", "23.2", "23.2a")
def test_the_example_of_mine_damage():
    trial = position(MINED, "mines", side="b", mines={"3516": 4}, standing={"a": "standing victims ask"})
    trial.send("b", "move Cnoly James Ogden FFshr to 3515", dice=[2, 7])
    assert trial.refused("a", "pick Cnoly FFshr")
    trial.send("a", "pick Cnoly Ogden")
    assert ([each.unit for each in trial.events(Damaged)], trial["Cnoly"].hex) == (["Cnoly", "Ogden"], "3515")
    worst = position(MINED, "mines", side="b", mines={"3516": 4}).send(
        "b", "move Cnoly James Ogden FFshr to 3515", dice=[0]
    )
    assert (len(worst.events(Damaged)), worst["FFshr"].status, len(worst.rolls)) == (3, "lost", 1)


@pytest.mark.rule("second-fleet", "23.2", "23.2a")
def test_mines_strike_on_leaving_and_no_unit_twice():
    mines = {"2821": 4, "2822": 4}
    assert not position("2820 = Volga", "mines", mines=mines).send("a", "move Volga to 2821").rolls
    assert not position("2821 = Volga", "mines", mines=mines).send("a", "move Volga to 2820", dice=[5]).events(Damaged)
    trial = position("2821 = Volga", "mines", mines=mines).send("a", "move Volga to 2823", dice=[4, 0])
    assert (trial["Volga"].damaged, trial["Volga"].status) == (True, "play")


@pytest.mark.rule("second-fleet", "23.3")
@pytest.mark.parametrize(("hex", "best"), [("3605", 2), ("3834", 1), ("3516", 0)])
def test_sweeping_depends_on_the_coast(hex, best):
    left = [
        position("2820 = Kiev", "mines", phase="sweeping", mines={hex: 2}, dice=[roll]).state.mines[hex]
        for roll in (best, best + 1)
    ]
    assert left == [1, 2]


@pytest.mark.rule("second-fleet", "23.3a")
def test_us_helicopters_sweep_one_minefield_within_ten_hexes():
    def swept(ship):
        return position(ship, "mines", phase="sweeping", mines={"3516": 3, "3721": 2}, dice=[1, 1]).state.mines

    assert [swept(ship) for ship in ("3318 = Ogden", "3318 = Intpd", "2018 = Ogden")] == [
        {"3516": 2, "3721": 2},
        *[{"3516": 3, "3721": 2}] * 2,
    ]
