import pytest

from games.second_fleet.position import position
from games.second_fleet.state import Ground, Politics

ASKED = {"a": "standing invasion ask", "b": "standing invasion ask"}


def invasion(units, strategy="world-war-3", ground=None, **fields):
    def prepare(state):
        for command in state.commands.values():
            command.reserves = Ground(paratroops=3, commandos=2)
        for hex, forces in (ground or {}).items():
            state.bases[hex].ground = forces

    fields = {"phase": "invasion", "turn": 4, "standing": ASKED} | fields
    return position(units, prepare=prepare, politics=Politics(strategy, strategy), **fields)


@pytest.mark.rule("second-fleet", "18.0", "18.1", "27.1a")
def test_the_soviets_invade_first_and_only_where_their_strategy_allows():
    trial = invasion("", "unrestricted")
    assert list(trial.table.awaited) == ["a"]
    assert [trial.rule("a", f"invade {hex} paratroops 1") for hex in ("3605", "3532")] == ["18.1", "27.1"]
    trial.send("a", "invade 3516 paratroops 1", "invade 2329 paratroops 1").send("b", "invade 3532 paratroops 1")
    assert [hex for hex, base in trial.state.bases.items() if base.ground] == ["3516", "2329", "3532"]


def test_an_invasion_ordered_with_the_allocation_costs_no_further_mail():
    trial = (
        invasion("2820 = Kiev", phase="allocation", standing={}).send("a", "invade 2106 paratroops 1").send("b", "pass")
    )
    assert (trial.state.bases["2106"].captured, trial.state.phase) == (True, "action")


@pytest.mark.rule("second-fleet", "18.2", "18.2a", "18.2b", "18.2c")
def test_the_example_of_an_amphibious_assault():
    trial = invasion("3515 = IJima Ogden; 3514 = BWood; 3516 = Elk", ground={"3516": {"b": Ground(marines=4)}}).send(
        "a", "pass"
    )
    assert trial.rule("b", "invade 3516 with BWood") == "18.2"
    assert trial.rule("b", "invade 3516 with IJima", "invade 3516 with IJima") == "18.2"
    assert trial.preview("b", "invade 3516 with Elk")
    trial.send("b", "invade 3516 with IJima Ogden")
    assert (trial.state.bases["3516"].ground["b"].marines, trial["IJima"].landed) == (16, True)


@pytest.mark.rule("second-fleet", "18.3", "18.3a")
def test_the_example_of_a_parachute_assault():
    trial = invasion("3605 = SO:S24 SO:M23; 3313 = NO:F16")
    assert [trial.state.distance("3313", hex) for hex in ("3308", "2106")] == [5, 13]
    assert [
        trial.rule("a", f"invade 3308 paratroops {each}") for each in ("2", "2 escort M23", "4 escort M23 S24")
    ] == ["18.3"] * 3
    trial.send("a", "invade 3308 paratroops 2 escort M23 S24", "invade 2106 paratroops 1").send("b", "pass")
    assert [trial[name].duty for name in ("S24", "M23", "F16")] == ["returning", "returning", ""]
    assert (trial.state.commands["a"].reserves.paratroops, trial.state.bases["3308"].captured) == (0, True)


@pytest.mark.rule("second-fleet", "18.4", "18.4a")
def test_each_submarine_lands_one_commando_a_day():
    trial = invasion("3515 = Volga Oka Mgnit; 3513 = Vldmr")
    for lines in (["invade 3516 with Vldmr"], ["invade 3516 with Volga"] * 2, ["invade 3516 with Volga Oka Mgnit"]):
        assert trial.rule("a", *lines) == "18.4"
    assert trial.send("a", "invade 3516 with Volga Oka").state.bases["3516"].ground == {"a": Ground(commandos=2)}


@pytest.mark.rule("second-fleet", "18.3", "18.4", "17.0a")
def test_nothing_lands_in_a_squall():
    trial = invasion("3515 = Volga Cshky", weather={"norwegian": "squall"})
    assert [trial.rule("a", f"invade 3516 {each}") for each in ("with Volga", "with Cshky", "paratroops 1")] == [
        "17.0"
    ] * 3


@pytest.mark.rule("second-fleet", "18.1a")
def test_aircraft_may_leave_an_airfield_as_it_is_invaded():
    trial = invasion("3516 = NO:P3; 2820 = Kiev").send("a", "invade 3516 paratroops 1").send("b", "pass")
    assert (trial.state.bases["3516"].captured, trial["P3"].status, trial["P3"].duty) == (True, "play", "returning")
    stubborn = invasion("3516 = NO:P3", standing={"a": ASKED["a"], "b": "standing evacuate never"})
    assert stubborn.send("a", "invade 3516 paratroops 1")["P3"].status == "lost"


@pytest.mark.rule("second-fleet", "18.5", "18.5a", "18.5b", "18.5d")
@pytest.mark.parametrize(("commandos", "falls"), [(2, True), (1, False)])
def test_the_example_of_control(commandos, falls):
    ground = {"3516": {"a": Ground(6, 3, commandos), "b": Ground(4, 1, 1)}}
    trial = invasion("3516 = NO:F16 Knox; 3515 = Kiev", ground=ground, phase="control")
    assert (trial.state.bases["3516"].captured, trial["F16"].status == "lost", trial["Knox"].status) == (
        falls,
        falls,
        "play",
    )
    assert trial.state.bases["3516"].damage == ({"airfield": 3} if falls else {})
    assert trial.state.points == 4 * falls


@pytest.mark.rule("second-fleet", "18.5c", "18.5d")
def test_control_can_change_back_and_is_checked_when_the_armistice_advances():
    trial = invasion("2820 = Kiev", ground={"3516": {"a": Ground(paratroops=1)}}, phase="politics", dice=[9])
    assert trial.state.bases["3516"].captured
    trial.send("a", "pass").send("b", "pass").send("a", "pass").send("b", "invade 3516 paratroops 1")
    assert (trial.state.bases["3516"].captured, trial.state.bases["3516"].damage) == (False, {"airfield": 3})
