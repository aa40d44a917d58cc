import pytest

from games.light_division.position import the_game
from games.light_division.rules.air import AirBattle, Intercepted, MissionsRevealed
from games.light_division.state import RED, US
from tests.light_division.field import at, finish_cycle

SQUADRONS = dict.fromkeys(["VF-1", "VFA-25", "VA-145", "91TFS", "41TFS", "81TFS"], "display")
DOGFIGHT = dict.fromkeys(["VF-1", "VFA-25", "91TFS", "41TFS"], "display superiority")


@pytest.mark.rule("light-division", "11.1", "11.2")
def test_missions_are_sealed_until_both_sides_have_given_them():
    trial = at(SQUADRONS, turn=1, stage="missions")
    before = the_game().scene(trial.table.view(RED))
    trial.send(US, "assign VF-1 VA-145 to ground-support", "assign VFA-25 to none")
    assert (trial.events(MissionsRevealed), the_game().scene(trial.table.view(RED))) == ([], before)
    assert next(piece.values for piece in before.pieces if piece.name == "VA-145") == "0-6"
    trial.send(RED, "assign 91TFS to ground-support")
    assert trial.events(MissionsRevealed) == [
        MissionsRevealed("Iran", ["41TFS", "81TFS"], ["91TFS"]),
        MissionsRevealed("US", [], ["VF-1", "VA-145"]),
    ]


@pytest.mark.rule("light-division", "11.4")
def test_missions_are_given_afresh_each_turn_and_repeat_unless_changed():
    trial = at(SQUADRONS, turn=1, stage="missions", scenario="us-invasion-introductory", then=6)
    trial.send(US, "assign VFA-25 to ground-support", "standing allocation repeat superiority VA-145").send(RED, "pass")
    finish_cycle(finish_cycle(trial))
    assert trial.events(MissionsRevealed)[-1] == MissionsRevealed("US", ["VF-1", "VA-145"], ["VFA-25"])


@pytest.mark.rule("light-division", "11.31", "11.33")
@pytest.mark.parametrize(
    ("dice", "battle", "winner", "lost"),
    [
        ([0, 9], AirBattle("US", 10, 5, "2-1", 9, "A(2)"), US, ["91TFS", "41TFS"]),
        ([2, 3], AirBattle("US", 10, 5, "2-1", 3, "NE"), None, []),
        ([2, 0], AirBattle("US", 10, 5, "2-1", 0, "D(0)"), RED, []),
        ([1, 3], AirBattle("Iran", 5, 10, "1-2", 3, "D(1)"), US, ["91TFS"]),
    ],
)
def test_the_winner_of_the_air_battle_picks_the_losers_casualties(dice, battle, winner, lost):
    trial = at(DOGFIGHT, stage="air combat", dice=dice)
    assert (trial.events(AirBattle), trial.state.air_winner) == ([battle], winner)
    assert [name for name in DOGFIGHT if trial[name].box == "eliminated"] == lost


@pytest.mark.rule("light-division", "11.32", "11.34")
def test_unopposed_fighters_intercept_the_ground_support_mission():
    bombers = dict.fromkeys(["91TFS", "41TFS", "21TFS"], "display ground-support")
    trial = at(bombers | {"VF-1": "display superiority"}, stage="air combat", dice=[9])
    assert trial.events(Intercepted) == [Intercepted("US", 9, 1, 1)]
    assert (trial.where("91TFS"), trial["41TFS"].fatigued, trial["21TFS"].fatigued) == (["eliminated"], True, False)
    assert at(bombers, stage="air combat").events(Intercepted) == []
