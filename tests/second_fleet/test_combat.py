import pytest

from games.second_fleet.position import GAME, position
from games.second_fleet.rules.combat.air import column_for
from games.second_fleet.rules.combat.defense import Defended
from games.second_fleet.rules.combat.resolving import Attacked, Struck
from games.second_fleet.rules.damage import Damaged, hits_from
from games.second_fleet.rules.events import total

FIORD = {"2821": "coastal fiord"}
KEEP = {"a": "standing stack keep", "b": "standing stack keep"}
INTRODUCTORY = "the-big-stick"


def rolls(trial):
    return [(each.target, each.points, each.die + total(each.modifiers), each.result) for each in trial.events(Struck)]


def parts(trial):
    return {part.why: part.amount for part in trial.last(Defended).parts}


@pytest.mark.rule("second-fleet", "10.3", "10.3a", "10.3b", "10.3c")
def test_the_example_of_torpedo_combat():
    trial = position(
        "2820 = VFgnr; 2821 = Rsvlt* Knox* Rdgrs*; 3806 coordination norwegian = SO:T95F SO:I38", hexes=FIORD
    )
    assert trial.rule("a", "attack 2821 with VFgnr at Knox Rsvlt Rdgrs") == "10.3"
    assert trial.rule("a", "attack 2821 with VFgnr at Knox 1 Rsvlt 22") == "10.3"
    trial.send("a", "attack 2821 with VFgnr at Knox 1 Rsvlt 21 plus 2", dice=[4, 2, 7])
    assert (trial.last(Defended).strength, trial.last(Defended).result) == (17, 3)
    assert (rolls(trial), trial.events(Damaged)) == ([("Knox", 1, -4, 0), ("Rsvlt", 21, 3, 3)], [])


@pytest.mark.rule("second-fleet", "10.3", "10.1d")
def test_torpedoes_need_open_water_next_to_a_target_outside_a_base():
    units = "3515 = VFgnr; 3516 = Knox*; 3514 = Luce*; 3513 = Byrd*; 2821 = IKnev; 2822 = Scott*"
    trial = position(units, hexes=FIORD, hexsides={"3515 3514": "shore"})
    orders = ("Knox with VFgnr", "Luce with VFgnr", "Byrd with VFgnr", "Scott with IKnev")
    assert [trial.rule("a", f"attack {order} torpedo") for order in orders] == ["10.3"] * 4


@pytest.mark.rule("second-fleet", "10.3b")
def test_five_units_defend_against_torpedoes_and_with_no_asw_there_is_no_roll():
    trial = position("2820 = VFgnr; 2821 = Rdgrs* Cnoly* Knox* Luce* Hawes* Boxer* NpNws").send(
        "a", "attack Luce with VFgnr"
    )
    assert trial.last(Defended).strength == 9 + 8 + 8 + 6 + 6
    assert not position("2820 = VFgnr; 2821 = Buyer*").send("a", "attack Buyer with VFgnr").events(Defended)


@pytest.mark.rule("second-fleet", "6.2g", "10.1f")
@pytest.mark.parametrize(
    ("stack", "modifier"),
    [("TF1 = Iowa* Knox*", 2), ("TG1 = Iowa* Knox*", 0), ("= Iowa* Knox*", -1), ("= Knox*", -3), ("TF1 = Knox*", -1)],
)
def test_a_defense_roll_depends_on_the_targets_company(stack, modifier):
    trial = position(f"2820 = VFgnr; 2821 {stack}").send("a", "attack Knox with VFgnr")
    assert total(trial.last(Defended).modifiers) == modifier


@pytest.mark.rule("second-fleet", "10.4", "10.4b", "10.4c", "10.4d")
def test_the_example_of_ssm_combat():
    trial = position("2820 = Byrd Scott Luce; 2822 TG1 = Frnze* Obrsv*", side="b")
    trial.send("b", "attack 2822 with Byrd Scott Luce ssm at Frnze 21 Obrsv 3", dice=[2, 9, 1])
    assert (trial.last(Defended).strength, trial.last(Defended).result) == (19, 2)
    assert (rolls(trial), trial.events(Damaged)) == ([("Frnze", 21, 5, 4), ("Obrsv", 3, -3, 0)], [Damaged("Frnze")])


@pytest.mark.rule("second-fleet", "10.4")
def test_a_ships_missiles_need_range_and_a_clear_path_but_an_aircrafts_only_range():
    units = "2820 = Frnze; 2822 = Knox*; 2818 = Luce*; 2220 = Byrd*; 2821 = Tula; 3806 = SO:T26"
    trial = position(units, hexes=FIORD, hexsides={"2819 2818": "shore"})
    orders = ("Knox with Frnze", "Luce with Frnze", "Byrd with Frnze", "Knox with Tula")
    assert [trial.rule("a", f"attack {order} ssm") for order in orders] == ["10.4"] * 4
    assert trial.send("a", "attack Knox with T26 ssm from 2820").last(Attacked).origin == "2820"


@pytest.mark.rule("second-fleet", "10.4c", "10.4d")
def test_overflown_ships_fire_and_a_fiord_silences_area_fire_but_shelters():
    trial = position("2818 = Frnze; 2819 = Vncns; 2821 = Vrgna*; 2822 = Udloy", hexes=FIORD).send(
        "a", "attack Vrgna with Frnze"
    )
    assert parts(trial) == {"area": 12, "close": 6}
    assert [each.why for each in trial.last(Struck).modifiers] == ["defense", "fiord"]


@pytest.mark.rule("second-fleet", "10.4a", "10.5a", "6.1b")
@pytest.mark.parametrize("order", ["with Frnze", "with T26 bombing"])
def test_the_defender_restacks_and_only_a_ship_of_the_same_group_helps(order):
    units = "2820 = Frnze; 3806 = SO:T26; 2822 TG1 = Rsvlt* Knox* Boxer*; 2822 TG2 = Iowa* Btaxe*"
    for stack, close in (("Rsvlt Boxer", 14), ("Rsvlt Knox", 10), ("Knox Boxer Rsvlt Iowa", 8)):
        trial = position(units, standing={"b": "standing stack ask"}).send("a", f"attack Rsvlt {order}")
        assert parts(trial.send("b", f"stack {stack}"))["close"] == close
    assert parts(position(units).send("a", f"attack Rsvlt {order}"))["close"] == 14


@pytest.mark.rule("second-fleet", "10.5", "10.5b", "10.5c", "10.5d")
def test_the_example_of_bombing_combat():
    units = "2820 = Rsvlt; Rsvlt = US:F18 US:F18 US:A6; 2825 TF1 = Venta* Dzhsk* Frnze* Kiev*"
    trial = position(units, side="b", standing={"a": KEEP["a"], "b": "standing targets ask"})
    trial.send("b", "attack 2825 with F18/1 F18/2 A6 bombing").send("b", "aim at Venta 90 Kiev 105", dice=[9])
    assert (trial.last(Defended).strength, trial.last(Defended).result, trial["F18/1"].damaged) == (26, 7, True)
    assert trial.rule("b", "aim at Venta") == "10.5"
    trial.send("b", "aim at Venta 90 Kiev 75", dice=[3, 0])
    assert (rolls(trial), trial["Venta"].status) == ([("Venta", 90, -4, 2), ("Kiev", 75, -7, 0)], "lost")


@pytest.mark.rule("second-fleet", "11.3", "10.1c")
def test_heavy_flak_damages_two_aircraft_or_destroys_one_and_nothing_else_can_fire_at_them():
    ships = "2822 TF1 = Vncns* BHill* Burke* Vrgna* SClna* Belnp*"
    trial = position(f"3806 = SO:T26 SO:T16C SO:T16G; {ships}").send(
        "a", "attack Vncns with T26 T16C bombing escort T16G", dice=[9]
    )
    assert (trial.last(Defended).result, [each.unit for each in trial.events(Damaged)][:2]) == (9, ["T16G", "T16C"])
    alone = position(f"3806 = SO:T26; {ships}").send("a", "attack Vncns with T26 bombing", dice=[9])
    assert (alone["T26"].status, alone.events(Struck)) == ("lost", [])
    assert position(f"3806 = SO:T26; {ships}", side="b").rule("b", "attack T26 with TF1") == "10.1"


@pytest.mark.rule("second-fleet", "10.6", "10.6b", "10.0")
def test_the_example_of_asw_combat():
    trial = position("2820 = NpNws; 2821 = Mgnit*; 3313 coordination norwegian = NO:P3 NO:P3 NO:P3", side="b")
    trial.send("b", "attack Mgnit with NpNws coordinate 3", dice=[9])
    assert (rolls(trial), trial["Mgnit"].status, trial.events(Defended)) == ([("Mgnit", 9, 12, 6)], "lost", [])
    assert trial["P3/3"].duty == "returning"


@pytest.mark.rule("second-fleet", "10.6", "10.6a", "10.1b")
def test_five_ships_hunt_one_boat_once_but_submarines_may_try_again():
    units = "2820 = Rdgrs Cnoly Knox Luce Hawes Boxer NpNws LaJla; 2822 = Huron; 2821 = Volga* Oka*; 2824 = Mgnit*"
    trial = position(units, side="b")
    assert trial.rule("b", "attack 2821 with Rdgrs at Volga Oka") == "10.6"
    assert trial.rule("b", "attack Mgnit with Huron") == "10.6"
    trial.send("b", "attack Volga with Rdgrs Cnoly Knox Luce Hawes Boxer", dice=[0])
    assert (trial.last(Attacked).points, trial.rule("b", "attack Volga with Huron")) == (32, "10.6")
    boats = position(units, side="b").send("b", "attack Volga with NpNws", "attack Volga with LaJla", dice=[0, 0])
    assert [each.target for each in boats.events(Struck)] == ["Volga", "Volga"]


@pytest.mark.rule("second-fleet", "10.1", "10.1e")
def test_under_the_pack_ice_only_submarines_fight_and_only_each_other():
    trial = position(
        "2820 = NpNws; 2821 = Oka*; 2819 = Tula*; 2822 = LaJla; 3313 = NO:P3",
        side="b",
        hexes={"2820": "pack-ice", "2821": "pack-ice"},
    )
    assert [trial.rule("b", f"attack {each}") for each in ("Tula with NpNws", "Oka with LaJla", "Oka with P3")] == [
        "10.1"
    ] * 3
    assert "you have no unit" in trial.refused("b", "attack NpNws with Oka").reason
    assert trial.send("b", "attack Oka with NpNws").last(Struck).target == "Oka"


@pytest.mark.rule("second-fleet", "10.2b")
def test_two_allied_warplanes_a_turn_strike_from_norway():
    trial = position("3516 = UK:BUC UK:PHN US:F16 NO:F16; 3320 = Kirov*", side="b")
    assert trial.rule("b", "attack Kirov with BUC PHN F16/1 bombing") == "10.2"
    trial.send("b", "attack Kirov with BUC PHN bombing", dice=[0, 0])
    assert trial.rule("b", "attack Kirov with F16/1 bombing") == "10.2"
    assert trial.preview("b", "attack Kirov with F16/2 bombing")


@pytest.mark.rule("second-fleet", "10.7d")
def test_air_odds_round_down_and_stay_on_the_table():
    odds = GAME.components().charts.cap_odds
    assert [odds[column_for(odds, *pair)] for pair in ((5, 18), (1, 50), (17, 9), (8, 9), (90, 1), (3, 0))] == [
        "1-4",
        "1-4",
        "1-1",
        "1-2",
        "4-1",
        "4-1",
    ]


@pytest.mark.rule("second-fleet", "10.8")
def test_in_an_introductory_scenario_bases_neither_suffer_nor_help():
    trial = position("3514 = Frnze; 3516 = Knox*", scenario=INTRODUCTORY)
    assert trial.rule("a", "attack 3516 with Frnze airfield") == "10.8"
    assert parts(trial.send("a", "attack Knox with Frnze")) == {"close": 2}


@pytest.mark.rule("second-fleet", "11.1", "11.2")
def test_the_example_of_damage():
    assert [hits_from(result, 9) for result in (4, 5, 8, 9)] == [0, 1, 1, 2]
    trial = position("2820 = VFgnr IKnev; 2821 = Rsvlt*").send("a", "attack Rsvlt with VFgnr", dice=[0, 6])
    assert (trial.last(Struck).result, trial["Rsvlt"].damaged) == (5, True)
    assert trial.send("a", "attack Rsvlt with IKnev", dice=[0, 6])["Rsvlt"].status == "lost"


@pytest.mark.rule("second-fleet", "11.0")
def test_a_cargo_ship_sinks_when_it_is_damaged():
    trial = position("2820 = VFgnr; 2821 = Buyer*").send("a", "attack Buyer with VFgnr", dice=[1])
    assert (hits_from(trial.last(Struck).result, trial.last(Struck).defense), trial["Buyer"].status) == (1, "lost")


@pytest.mark.rule("second-fleet", "12.1b")
def test_a_damaged_carrier_handles_few_aircraft():
    wing = "2820 = Rsvlt-; Rsvlt = US:F14 US:F14 US:F18 US:A6; 2825 = Kirov*"
    trial = position(wing, side="b").send("b", "attack Kirov with F18 A6 bombing", dice=[0, 0])
    assert trial.rule("b", "move F14/1 via 2821 2820") == "12.1"
    assert (
        position(wing, phase="allocation", turn=4).rule("b", "assign F14/1 F14/2 to interception in norwegian")
        == "12.1"
    )
    assert (
        position(wing, phase="cap", standing={"b": "standing cap ask"}).rule("b", "assign F14/1 F14/2 F18 to cap")
        == "12.1"
    )


@pytest.mark.rule("second-fleet", "12.1b", "5.4a")
def test_a_sunk_carrier_takes_down_the_aircraft_that_are_aboard():
    trial = position("2820 = VFgnr; 2821 = Rsvlt*-; Rsvlt = US:A6; Rsvlt cap = US:F14").send(
        "a", "attack Rsvlt with VFgnr", dice=[0, 9]
    )
    assert [trial[name].status for name in ("Rsvlt", "A6", "F14")] == ["lost", "lost", "play"]


@pytest.mark.rule("second-fleet", "12.3c")
def test_a_jammer_takes_a_point_from_each_ships_area_fire_and_from_a_base():
    units = "3806 = SO:T26 SO:T16E; 2822 = Vncns* Luce* Knox*"
    assert parts(position(units).send("a", "attack Knox with T26 escort T16E"))["area"] == 11 + 3
    assert parts(position(units).send("a", "attack 3516 with T26 escort T16E")) == {"base": 4}


def test_a_preview_gives_the_chances():
    preview = position("2820 = NpNws; 2821 = Mgnit*", side="b").preview("b", "attack Mgnit with NpNws")
    assert preview.splitlines()[1:] == [
        "Chance against Mgnit: damaged 50%, sunk 0%",
        "Anti-submarine weapons (ASW), 9 points, column 9-14",
    ]


def test_the_reconstructed_tables_never_punish_a_higher_roll_or_a_stronger_attack():
    pack = GAME.components()
    for rows in pack.combat.values():
        grid = [rows[roll] for roll in sorted(rows)]
        assert all(list(line) == sorted(line) for line in (*grid, *zip(*grid, strict=True)))

    def gain(cell):
        own, enemy = cell.split("/")
        return 2 * int(enemy[0]) + ("r" in enemy) - 2 * int(own[0]) - ("r" in own)

    grid = [[gain(cell) for cell in pack.air_combat[roll].results] for roll in range(10)]
    assert all(list(line) == sorted(line) for line in (*grid, *zip(*grid, strict=True)))
