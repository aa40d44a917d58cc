import pytest

from games.second_fleet.position import position
from games.second_fleet.rules.combat.defense import Defended
from games.second_fleet.rules.combat.resolving import Struck
from games.second_fleet.rules.damage import BaseHit
from games.second_fleet.rules.events import total

BOMBERS = "3806 = SO:T26 SO:T16C"


def hurt(hex, facility, level):
    return lambda state: state.bases[hex].damage.update({facility: level})


@pytest.mark.rule("second-fleet", "14.0")
def test_airfields_can_be_attacked_ports_only_with_logistics_and_strips_never():
    trial = position(BOMBERS)
    assert [trial.rule("a", f"attack {each}") for each in ("3311 with T26", "2708 with T26 airfield")] == [
        "14.0",
        "14.0",
    ]
    trial = position(BOMBERS, "logistics").send("a", "attack 3926 with T26 bombing port", dice=[0, 3])
    assert trial.state.bases["3926"].damage == {"port": 1}


@pytest.mark.rule("second-fleet", "14.1", "14.1b", "14.1d")
def test_attacks_on_a_base_add_up_until_it_is_destroyed_with_its_aircraft():
    trial = position(f"{BOMBERS}; 3516 = NO:F16 Knox*", values={"SO:T26": {"special": 70}, "SO:T16C": {"special": 50}})
    assert trial.rule("a", "attack 3516 with T26 airfield at Knox") == "14.1"
    trial.send(
        "a", "attack 3516 with T26 bombing airfield", "attack 3516 with T16C bombing airfield", dice=[0, 6, 0, 3]
    )
    assert [
        (each.result, hit.condition) for each, hit in zip(trial.events(Struck), trial.events(BaseHit), strict=True)
    ] == [(7, "at Damage 2"), (5, "destroyed")]
    assert (trial["F16"].status, trial["Knox"].damaged) == ("lost", False)
    assert position(BOMBERS, prepare=hurt("3516", "airfield", 3)).rule("a", "attack 3516 with T26") == "14.1"


@pytest.mark.rule("second-fleet", "14.1a", "14.1e")
def test_a_base_defends_itself_with_its_patrol_and_lends_its_guns_to_ships():
    units = "3514 = Frnze; 3516 = Vncns*; 3516 cap = NO:F16 US:F14; 3806 coordination norwegian = SO:T95F"
    trial = position(units).send("a", "attack 3516 with Frnze airfield coordinate 1", dice=[0])
    assert [(part.why, part.amount) for part in trial.last(Defended).parts] == [("base", 5), ("CAP", 3)]
    assert (trial.last(Defended).modifiers, total(trial.last(Struck).modifiers)) == ([], -3)
    assert position(units).send("a", "attack Vncns with Frnze").last(Defended).strength == 12 + 8 + 5 + 3


@pytest.mark.rule("second-fleet", "14.1c")
def test_a_damaged_airfield_grounds_its_aircraft_and_a_damaged_port_supplies_nothing():
    grounded = hurt("3516", "airfield", 1)
    assert position("3516 = NO:F16; 2820 = Knox", side="b", prepare=grounded).rule("b", "move F16 to 3313") == "14.1"
    assert (
        position("3516 = NO:F16", phase="allocation", turn=4, prepare=grounded).rule(
            "b", "assign F16 to interception in norwegian"
        )
        == "14.1"
    )
    trial = position(
        "3834 = Luce",
        "logistics",
        phase="replenishment",
        spent={"Luce": {"ssm": 1}},
        prepare=hurt("3834", "port", 1),
        standing={"b": "standing replenishment ask"},
    )
    assert trial.rule("b", "replenish Luce") == "20.6"


@pytest.mark.rule("second-fleet", "14.2")
@pytest.mark.parametrize(("before", "after"), [(1, 0), (2, 1), (3, 3)])
def test_a_night_repairs_one_level(before, after):
    assert position(phase="repair", turn=3, prepare=hurt("3516", "airfield", before)).state.bases["3516"].damage == {
        "airfield": after
    }
