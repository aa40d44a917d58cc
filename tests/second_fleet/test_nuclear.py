import pytest

from games.second_fleet.position import position
from games.second_fleet.rules.combat.defense import Defended
from games.second_fleet.rules.combat.resolving import Attacked, Struck
from games.second_fleet.state import Politics

CONVOY = [
    "Buyer*",
    "Bay*",
    "TCldo*",
    "Eagle*",
    "TClba*",
    "Baugh*",
    "Lumus*",
    "Hauge*",
    "Kocak*",
    "Mteor*",
    "Cgnus*",
    "Altar*",
    "Pllux*",
]


def nuclear(units, **fields):
    values = {"SO:T26": {"ssm": 50}, "Frnze": {"ssm": 30}, "SO:S24": {"special": 55}}
    return position(units, "nuclear", values=values, **{"turn": 5} | fields)


@pytest.mark.rule("second-fleet", "21.1", "21.2")
def test_only_units_with_warheads_use_them_and_aircraft_draw_on_a_common_stock():
    trial = nuclear("2820 = Obrsv; 2821 = Iowa*; 3806 = SO:T26 SO:T16C", politics=Politics(air_nuclear={"SO-ssm": 5}))
    assert trial.rule("a", "attack Iowa with Obrsv nuclear") == "21.1"
    trial.send("a", "attack Iowa with T26 ssm nuclear", dice=[0, 0])
    assert (
        trial.last(Defended).strength,
        trial.last(Struck).points,
        trial.rule("a", "attack Iowa with T16C ssm nuclear"),
    ) == (8, 100, "21.1")


@pytest.mark.rule("second-fleet", "21.2a")
@pytest.mark.parametrize(("ships", "points"), [(4, 60), (5, 90), (9, 120), (13, 150)])
def test_a_nuclear_missile_grows_with_the_stack(ships, points):
    trial = nuclear(f"3514 = Frnze; 3512 = {' '.join(CONVOY[:ships])}")
    assert trial.rule("a", "attack 3516 with Frnze nuclear") == "21.2"
    assert trial.send("a", "attack 3512 with Frnze nuclear").last(Attacked).points == points


@pytest.mark.rule("second-fleet", "21.2b")
def test_nuclear_bombs_are_for_the_s24_and_for_allies_from_britain_or_a_us_carrier():
    trial = nuclear("3806 = SO:S24 SO:T26; 3010 = Knox*")
    assert trial.rule("a", "attack Knox with T26 bombing nuclear") == "21.2"
    assert trial.send("a", "attack Knox with S24 bombing nuclear").last(Attacked).points == 110
    trial = nuclear("3532 = UK:BUC; 3720 = UK:PHN; 3424 = Iltrs; Iltrs = UK:HAR; 3425 = Kirov*", side="b")
    assert [
        trial.rule("b", f"attack Kirov with {each} nuclear") for each in ("PHN bombing", "HAR bombing", "BUC ssm")
    ] == ["21.2"] * 3
    assert trial.send("b", "attack Kirov with BUC bombing nuclear").last(Attacked).points == 100


@pytest.mark.rule("second-fleet", "21.2c")
def test_nuclear_asw_is_tripled():
    trial = nuclear("3313 = US:P3 NO:P3; 2821 = Volga*", side="b")
    assert trial.rule("b", "attack Volga with P3/2 nuclear") == "21.2"
    assert trial.send("b", "attack Volga with P3/1 nuclear").last(Attacked).points == 24


@pytest.mark.rule("second-fleet", "21.2d")
def test_nuclear_area_anti_air_is_tripled():
    trial = nuclear("2820 = Luce; 2822 = Frnze* Obrsv*", side="b", standing={"a": "standing anti-air nuclear"})
    assert trial.send("b", "attack Frnze with Luce").last(Defended).parts[0].amount == 3 * 8 + 2
    assert trial.state.politics.first_nuclear == "a"


@pytest.mark.rule("second-fleet", "21.3", "28.5j")
def test_a_first_use_is_costly_and_possible_only_for_a_time():
    units, order = "2820 = Frnze Kirov; 2824 = Iowa*", "attack Iowa with Frnze nuclear"
    assert [nuclear(units, **each).rule("a", order) for each in ({"turn": 3}, {"politics": Politics(armistice=2)})] == [
        "21.3"
    ] * 2
    assert nuclear(units, politics=Politics(armistice=2, first_nuclear="b")).preview("a", order)
    assert nuclear(units).send("a", order, "attack Iowa with Kirov nuclear", dice=[9, 0, 9, 0]).state.points == -60


@pytest.mark.rule("second-fleet", "21.3", "27.2b", "28.5a")
def test_a_nato_first_use_escalates_and_drives_out_the_dutch():
    trial = nuclear("2820 = Vrgna PHein; 2822 = Kirov*", side="b").send(
        "b", "attack Kirov with Vrgna PHein nuclear", dice=[9, 0]
    )
    assert (trial.state.points, trial.state.politics.current, trial["PHein"].status) == (70, "unrestricted", "left")


@pytest.mark.rule("second-fleet", "21.3")
def test_a_warhead_that_is_shot_down_has_not_been_used():
    trial = nuclear(
        "3806 = SO:S24- SO:T26; 3516 cap = NO:F16; 3414 = Iowa*", standing={"a": "standing losses spread first S24"}
    )
    trial.send("a", "attack Iowa with S24 T26 bombing firing S24 nuclear T26", dice=[0])
    assert (trial["S24"].status, trial.last(Attacked).kind, trial.last(Attacked).units) == ("lost", "bombing", ["T26"])
    assert (trial.state.politics.first_nuclear, trial.state.politics.air_nuclear) == (None, {})
