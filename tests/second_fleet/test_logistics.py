import pytest

from games.second_fleet.position import GAME, position
from games.second_fleet.rules.combat.defense import Defended
from games.second_fleet.rules.combat.resolving import Attacked
from games.second_fleet.rules.damage import defense_of
from games.second_fleet.rules.detection import Detected
from games.second_fleet.rules.logistics import PLENTY, boxes_left


def supplied(units, options="", **fields):
    return position(units, f"logistics {options}", **fields)


def depot(units, spent, **fields):
    return supplied(units, phase="replenishment", spent=spent, standing={"b": "standing replenishment ask"}, **fields)


def shown(trial, side, name):
    return next(piece for piece in GAME.scene(trial.table.view(side)).pieces if piece.name == name)


@pytest.mark.rule("second-fleet", "20.0", "15.0")
def test_logistics_belong_to_the_campaign_and_without_them_nothing_is_spent():
    assert GAME.opening("into-the-norwegian-sea", ["logistics", "close-combat", "period-1"]).options == ["close-combat"]
    assert GAME.opening("campaign", ["logistics"]).options == ["logistics"]
    assert position("2820 = Frnze; 2824 = Iowa*").send("a", "attack Iowa with Frnze")["Frnze"].spent == {}


@pytest.mark.rule("second-fleet", "20.1", "20.7")
def test_rosters_are_open_and_show_what_has_run_out():
    trial = supplied("2820 = Frnze Ukrna; 2824 = Luce", spent={"Luce": {"ssm": 3, "fuel": 4}})
    luce = shown(trial, "a", "Luce")
    assert (luce.details["Boxes"], luce.status[1:]) == ("SSM 0, ASW 3, AAA 4, FUEL 0", ["out of SSM", "out of FUEL"])
    assert boxes_left(trial.state, trial["Ukrna"], "torp") == PLENTY


@pytest.mark.rule("second-fleet", "20.2", "20.2a", "20.2b", "20.2f")
def test_missile_salvos_use_boxes_and_may_be_mixed():
    trial = supplied(
        "2820 = Kiev Frnze Tula Kursk; 2824 = Iowa*",
        spent={"Kursk": {"ssm": 3}, "Tula": {"ssm": 1}},
        values={"Kiev": {"ssm": 16}, "Frnze": {"ssm": 30}, "Tula": {"ssm": 21}},
    )
    assert [trial.rule("a", f"attack Iowa with {each}") for each in ("Kursk", "Tula maximum")] == ["20.2", "20.2"]
    trial.send("a", "attack Iowa with Kiev Frnze Tula firing Kiev Frnze maximum Tula intensive")
    assert trial.last(Attacked).points == 16 + 60 + 31
    assert [trial[name].spent["ssm"] for name in ("Kiev", "Frnze", "Tula")] == [1, 3, 3]
    assert position("2820 = Frnze; 2824 = Iowa*").rule("a", "attack Iowa with Frnze intensive") == "20.2"


@pytest.mark.rule("second-fleet", "20.2c", "20.3a")
@pytest.mark.parametrize("name", ["Vrgna", "NpNws"])
def test_a_second_kind_of_missile_has_its_own_values_and_boxes(name):
    trial = supplied(f"2820 = {name}; 2822 = Kirov*; 2824 = Frnze*", side="b")
    assert trial.rule("b", f"attack Frnze with {name} ssm using harpoon") == "10.4"
    trial.send("b", f"attack Kirov with {name} ssm using harpoon intensive")
    assert (trial.last(Attacked).points, trial[name].spent) == (12, {"harpoon": 2})


@pytest.mark.rule("second-fleet", "20.2d")
def test_asw_boxes_go_in_attack_only_and_an_empty_ship_still_listens():
    trial = supplied("2820 = Rdgrs; 2821 = Volga*", side="b").send("b", "attack Volga with Rdgrs", dice=[0])
    assert trial["Rdgrs"].spent == {"asw": 1}
    trial = supplied("2820 = Rdgrs* Knox*; 2821 = Volga", phase="detection", spent={"Rdgrs": {"asw": 5}})
    trial.send("a", "attack Rdgrs with Volga torpedo")
    assert (trial.events(Detected)[0].units, trial.last(Defended).strength, trial["Knox"].spent) == (["Volga"], 4, {})


@pytest.mark.rule("second-fleet", "20.2e")
def test_area_anti_air_uses_a_box_and_can_be_held_back():
    units = "2820 = Frnze; 2824 = Vncns* Knox* Luce*"
    trial = supplied(units, spent={"Luce": {"aaa": 4}}).send("a", "attack Vncns with Frnze")
    assert (trial.last(Defended).parts[0].amount, trial["Vncns"].spent, trial["Knox"].spent) == (12, {"aaa": 1}, {})
    thrifty = supplied(units, standing={"b": "standing anti-air conventional keep 4"}).send(
        "a", "attack Vncns with Frnze"
    )
    assert thrifty["Luce"].spent == {}


@pytest.mark.rule("second-fleet", "20.2g", "20.3", "20.3b")
def test_torpedo_boxes_serve_against_ships_and_submarines():
    trial = supplied(
        "2820 = VFgnr IKnev ABlgn; 2821 = Iowa* NpNws*", spent={"ABlgn": {"torp": 6}, "NpNws": {"torp": 6}}
    )
    assert trial.rule("a", "attack Iowa with ABlgn") == "20.3"
    trial.send("a", "attack Iowa with VFgnr maximum", "attack NpNws with IKnev", dice=[0, 0])
    assert (trial.events(Attacked)[0].points, trial["VFgnr"].spent, trial["IKnev"].spent) == (
        44,
        {"torp": 3},
        {"torp": 1},
    )
    assert not trial.events(Defended)


@pytest.mark.rule("second-fleet", "20.4", "20.4a")
def test_the_example_of_a_carriers_magazines():
    units = "3010 = Rsvlt; Rsvlt = US:F18 US:F18 US:A6; 3014 = Kirov*; 3313 = UK:BUC"
    trial = supplied(units, side="b").send(
        "b",
        "attack 3605 with F18/1 F18/2 bombing port",
        "attack Kirov with A6 ssm using harpoon",
        "attack Kirov with BUC bombing",
        dice=[0] * 6,
    )
    assert trial["Rsvlt"].spent == {"bomb": 2, "harpoon": 1}
    empty = supplied(units, side="b", spent={"Rsvlt": {"bomb": 11, "harpoon": 4, "maverick": 4}})
    assert [
        empty.rule("b", f"attack Kirov with {each}") for each in ("A6 ssm", "F18/1 F18/2 bombing firing F18/1 F18/2")
    ] == ["20.4"] * 2


@pytest.mark.rule("second-fleet", "20.5", "20.5a", "20.5c")
def test_ships_burn_a_box_each_night_and_then_crawl():
    trial = supplied(
        "2820 = Luce Iltrs Rsvlt Iowa Vrgna Buyer NpNws Cmden", phase="fuel", turn=3, spent={"Luce": {"fuel": 3}}
    )
    assert {name: unit.spent for name, unit in trial.state.units.items() if unit.spent} == {
        "Luce": {"fuel": 4},
        "Iltrs": {"fuel": 1},
    }
    trial.send("a", "pass").send("b", "pass")
    assert (trial.rule("b", "move Luce to 2822"), defense_of(trial.state, trial["Luce"])) == ("5.1", 2)


@pytest.mark.rule("second-fleet", "20.5b")
def test_with_the_variant_only_ships_that_steamed_burn_fuel():
    trial = supplied("2820 = Tula Kursk", "fuel-by-movement", turn=3).send(
        "a", "move Tula to 2822", "move Kursk to 2821", "done"
    )
    assert (trial.state.turn, trial["Tula"].spent, trial["Kursk"].spent) == (4, {"fuel": 1}, {})


@pytest.mark.rule("second-fleet", "20.6")
def test_a_replenishing_ship_is_idle_and_easier_to_sink_for_one_turn():
    trial = supplied("3834 = Iltrs Boxer; Iltrs = UK:HAR", side="b", turn=4, spent={"Iltrs": {"asw": 2}})
    trial.send("b", "replenish Iltrs", "activate air", "done").send("b", "activate surface", "done")
    assert (trial.state.turn, trial["Iltrs"].spent, defense_of(trial.state, trial["Iltrs"])) == (5, {}, 4)
    assert [trial.rule("b", order) for order in ("move Iltrs to 3833", "move HAR via 3833 3834")] == ["20.6", "20.6"]
    assert trial.send("b", "move Boxer to 3833", "done").preview("b", "move Iltrs to 3833")


@pytest.mark.rule("second-fleet", "20.6a", "20.6b")
def test_the_example_of_replenishment_in_port():
    spent = {
        "Luce": {"ssm": 2, "fuel": 1},
        "Cnoly": {"ssm": 3, "harpoon": 1},
        "Cmden": {"ap": 4},
        "Cnsto": {"fp": 2},
        "Knox": {"asw": 1},
        "Byrd": {"asw": 1},
    }
    trial = depot("3834 = Luce Cnoly Cmden Cnsto Knox Byrd", spent)
    assert trial.rule("b", "replenish Cmden", "replenish Cnsto") == "20.6"
    assert trial.refused("b", *(f"replenish {name}" for name in ("Luce", "Cnoly", "Cmden", "Knox", "Byrd"))).line == 5
    trial.send("b", "replenish Luce", "replenish Cnoly", "replenish Cmden")
    assert [name for name, unit in trial.state.units.items() if unit.spent] == ["Cnsto", "Knox", "Byrd"]


@pytest.mark.rule("second-fleet", "20.6c")
def test_norwegian_ports_give_allies_only_fuel_and_norwegians_use_no_others():
    trial = depot(
        "3721 = Luce Bergn; 3834 = Stvgr", {name: {"ssm": 1, "fuel": 1} for name in ("Luce", "Bergn", "Stvgr")}
    )
    assert trial.rule("b", "replenish Stvgr") == "20.6"
    trial.send("b", "replenish Luce", "replenish Bergn")
    assert (trial["Luce"].spent, trial["Bergn"].spent) == ({"ssm": 1}, {})


@pytest.mark.rule("second-fleet", "20.6d", "20.6e")
def test_the_example_of_replenishment_at_sea():
    spent = {
        "Rsvlt": {"bomb": 3, "asw": 1, "harpoon": 2},
        "NpNws": {"ssm": 1, "torp": 4},
        "Byrd": {"ssm": 1, "aaa": 2, "fuel": 3},
        "Vrgna": {"ssm": 2, "asw": 1},
    }
    units = "2820 = Rsvlt NpNws Byrd Cmden Dixon Vrgna Mlwke"
    trial, orders = depot(units, spent), ("replenish Byrd from Cmden", "replenish Rsvlt from Cmden bomb ammunition")
    assert trial.refused("b", *orders, "replenish Vrgna from Cmden").line == 3
    assert [trial.rule("b", f"replenish {each}") for each in ("NpNws from Cmden", "Byrd from Dixon")] == [
        "20.6",
        "20.6",
    ]
    assert depot(units, spent, weather={"norwegian": "squall"}).rule("b", orders[0]) == "17.0"
    trial.send("b", *orders, "replenish NpNws from Dixon", "replenish Vrgna from Mlwke")
    left = {name: unit.spent for name, unit in trial.state.units.items() if unit.spent}
    assert left == {
        "Rsvlt": {"bomb": 2},
        "Cmden": {"ap": 3, "fp": 1},
        "Dixon": {"ap": 1},
        "Vrgna": {"ssm": 2},
        "Mlwke": {"ap": 1},
    }


@pytest.mark.rule("second-fleet", "20.6f")
def test_ammunition_fits_only_some_allies_but_fuel_fits_all():
    trial = depot(
        "2820 = Cmden FAust Huron Moldr Boxer", {name: {"asw": 1, "fuel": 1} for name in ("Huron", "Moldr", "Boxer")}
    )
    assert [trial.rule("b", f"replenish {each} ammunition") for each in ("Huron from Cmden", "Moldr from FAust")] == [
        "20.6"
    ] * 2
    trial.send("b", "replenish Huron from FAust", "replenish Moldr from Cmden", "replenish Boxer from Cmden")
    assert [trial[name].spent for name in ("Huron", "Moldr", "Boxer")] == [{}, {}, {"asw": 1}]


@pytest.mark.rule("second-fleet", "20.4a")
def test_aircraft_take_the_next_kind_of_missile_or_the_one_named_for_each():
    units = "2820 = Rsvlt; Rsvlt = US:A6 US:F18; 2825 = Kirov*"
    low = supplied(units, side="b", spent={"Rsvlt": {"harpoon": 3}}).send("b", "attack Kirov with A6 F18 ssm")
    assert low["Rsvlt"].spent == {"harpoon": 4, "maverick": 1}
    mixed = supplied(units, side="b").send("b", "attack Kirov with A6 F18 ssm firing A6 maverick F18 harpoon")
    assert (mixed.last(Attacked).points, mixed["Rsvlt"].spent) == (70, {"harpoon": 1, "maverick": 1})
