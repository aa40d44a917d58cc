import pytest

from games.second_fleet.position import GAME, FleetTrial, position
from games.second_fleet.rules.combat.air import AirCombat
from games.second_fleet.rules.combat.resolving import Attacked
from games.second_fleet.state import Ground, Politics


def opening(*options, dice=(), standing=None):
    return FleetTrial(GAME.opening("campaign", options), dice, standing)


def second_morning(*options, box=0, dice, prepare=None):
    """The real campaign as its Reinforcement Phase opens, with NATO's marker in a box."""
    state = opening(*options).send("a", "pass").send("b", "pass").state.clone()
    state.turn, state.phase, state.commands["b"].box = 4, "reinforcements", box
    if prepare:
        prepare(state)
    return FleetTrial(state, dice)


@pytest.mark.rule("second-fleet", "28.0", "27.0", "28.3")
def test_each_side_sets_up_with_one_mail():
    trial = opening("period-3")
    trial.send("a", "strategy unrestricted")
    assert trial.rule("b", "strategy defensive") == "27.0"
    trial.send("b", "pass", dice=[7, 0])
    assert (trial.state.politics.original, trial.state.period, trial.state.turn, trial.state.phase) == (
        "unrestricted",
        3,
        1,
        "allocation",
    )
    assert [trial.state.commands[side].reserves for side in "ab"] == [Ground(0, 9, 7), Ground(0, 3, 0)]
    assert (trial["Cshky"].hex, "Venta" in trial.state.units, "Venta" in opening("logistics").state.units) == (
        "3605",
        False,
        True,
    )


@pytest.mark.rule("second-fleet", "28.2", "26.0")
def test_higher_preparedness_deploys_more_and_starts_further_along():
    levels = [
        opening(*each).send("a", "pass").send("b", "pass").state
        for each in ([], ["moderate-preparedness"], ["high-preparedness"])
    ]
    fleets = [{unit.name for unit in state.afloat()} for state in levels]
    assert fleets[0] < fleets[1] < fleets[2]
    assert [
        (state.commands["a"].box, state.commands["a"].reserves.paratroops, state.commands["b"].reserves.paratroops)
        for state in levels
    ] == [(0, 9, 3), (4, 12, 6), (8, 15, 9)]


@pytest.mark.rule("second-fleet", "28.3a")
@pytest.mark.parametrize(("roll", "hexes"), [(1, ("2818", "2822")), (2, ("2720", "2818"))])
def test_the_die_decides_whose_wish_for_a_hex_comes_first(roll, hexes):
    trial = opening().send("a", "place Volga in 2818 2720")
    assert not trial.table.view("b").intentions["a"].noted
    trial.send("b", "place NpNws in 2818 2822", dice=[0, 0, roll, 3 - roll])
    assert (trial["Volga"].hex, trial["NpNws"].hex) == hexes


@pytest.mark.rule("second-fleet", "28.3b")
def test_free_set_up_keeps_clear_of_bases_and_submarines_of_friends():
    trial = opening()
    for lines in (
        ["place Volga in 3416"],
        ["place Volga in 2818", "place PPslv in 2819"],
        ["place Volga PPslv in 2818"],
    ):
        assert trial.rule("a", *lines) == "28.3"
    trial.send("a", "place Kiev in 3003").send("b", "pass")
    assert {trial[name].hex for name in ("Kiev", "Frnze", "Mnshk")} == {"3003"}


@pytest.mark.rule("second-fleet", "28.3c", "28.3d")
def test_groups_and_substitutions_before_play():
    assert opening().rule("a", "swap Frnze with Kirov") == "28.3"
    trial = (
        opening("free-substitution")
        .send("a", "swap Frnze with Kirov", "place Kiev in 3003", "form TF1 with Kiev Kirov Svtpl Udloy")
        .send("b", "pass")
    )
    assert (trial["Kirov"].hex, trial["Kirov"].group, trial["Frnze"].status, trial.state.commands["a"].task_forces) == (
        "3003",
        1,
        "waiting",
        [1],
    )


@pytest.mark.rule("second-fleet", "28.4")
def test_on_the_first_turn_nato_and_its_patrols_wait_for_the_first_shot():
    units = "2820 = Luce*; 2822 = Kirov*; 3806 = SO:T26; 3516 cap = NO:F16"
    assert position(units, turn=1, side="b").rule("b", "attack Kirov with Luce") == "28.4"
    trial = position(units, turn=1).send("a", "attack 3516 with T26 bombing", "done", dice=[0, 0, 0])
    kinds = [type(event) for _, event in trial.told]
    assert kinds.index(Attacked) < kinds.index(AirCombat)
    assert trial.preview("b", "attack Kirov with Luce")


@pytest.mark.rule("second-fleet", "26.1", "26.1a", "26.2")
def test_the_example_of_reinforcement_groups_24_to_30():
    trial = second_morning(box=23, dice=[0, 9])
    assert trial.state.commands["b"].box == 30
    assert [trial[name].hex for name in ("Uphld", "Bnkrt", "Brstl", "TClba", "Jack")] == [
        "",
        "4228",
        "3834",
        "1444",
        "",
    ]
    assert (trial.state.commands["b"].reserves.paratroops, "Rgent" in trial.state.units) == (4, False)


@pytest.mark.rule("second-fleet", "26.2a")
def test_blocked_reinforcements_shift_or_are_lost():
    def blocked(state):
        state.units["Volga"].hex = "0642"
        state.bases["3736"].captured = state.bases["3736"].overrun = True
        state.bases["3334"].damage["airfield"] = 3

    trial = second_morning(dice=[0, 4], prepare=blocked)
    grid = trial.state.board.grid
    assert (len(grid.neighbours(trial["Rsvlt"].hex)) < 6, 0 < grid.distance("0642", trial["Rsvlt"].hex) <= 4) == (
        True,
        True,
    )
    assert (trial["Talnt"].status, trial["PHN"].hex) == ("left", "3532")


@pytest.mark.rule("second-fleet", "26.2a")
def test_displaced_air_reinforcements_are_placed_one_by_one():
    state = GAME.opening("campaign")
    state.turn, state.phase, state.commands["b"].box = 4, "reinforcements", 3
    state.bases["3334"].damage["airfield"] = 3
    trial = FleetTrial(state, [0, 0], {"b": "standing placing ask"})
    first = trial.asked("b").why.split()[0]
    second = trial.send("b", "pick 1831").asked("b").why.split()[0]
    trial.send("b", "pick 3926")
    assert {(trial[name].counter, trial[name].hex) for name in (first, second)} == {
        ("UK:NIM", "1831"),
        ("UK:PHN", "3926"),
    }


@pytest.mark.rule("second-fleet", "26.2a")
def test_an_overstacked_airfield_is_relieved_after_the_action_phase():
    trial = position("3806 = SO:T26 SO:T16C SO:M23 SO:M25 SO:S27", phase="stand-down")
    assert [trial[name].hex == "3806" for name in ("M25", "S27")] == [True, False]


@pytest.mark.rule("second-fleet", "26.2b")
@pytest.mark.parametrize(("roll", "comes", "stays"), [(2, "Inpdn", "Iowa"), (3, "Iowa", "Inpdn")])
def test_group_35_is_a_carrier_or_a_battleship(roll, comes, stays):
    trial = second_morning(box=34, dice=[0, 0, roll])
    assert (trial[comes].status, trial[stays].status, trial["BHill"].status) == ("play", "waiting", "play")


@pytest.mark.rule("second-fleet", "28.5", "28.5g", "28.5i", "28.5h")
@pytest.mark.parametrize(
    ("victim", "points"),
    [
        ("Rsvlt", 25),
        ("Iowa", 18),
        ("Iltrs", 10),
        ("Ogden", 8),
        ("Luce", 6),
        ("Cmden", 4),
        ("PCS1", 1),
        ("Buyer", 0),
        ("Kiev", -10),
        ("Cshky", -8),
        ("ORvdt", -6),
        ("Venta", -4),
        ("Yauza", 0),
    ],
)
def test_every_loss_counts_for_or_against_the_soviets(victim, points):
    soviet = GAME.components().fronts[victim].nation == "SO"
    side, boat = ("b", "NpNws") if soviet else ("a", "VFgnr")
    trial = position(f"2820 = {boat}; 2821 = {victim}*", side=side, values={victim: {"defense": 1, "asw": 0}})
    assert (trial.send(side, f"attack {victim} with {boat}")[victim].status, trial.state.points) == ("lost", points)


@pytest.mark.rule("second-fleet", "28.5g")
def test_an_assault_ship_is_worth_less_once_it_is_empty():
    trial = position(
        "2820 = NpNws; 2821 = Cshky*", side="b", prepare=lambda state: setattr(state.units["Cshky"], "landed", True)
    )
    assert trial.send("b", "attack Cshky with NpNws").state.points == -2


@pytest.mark.rule("second-fleet", "28.5d", "27.1")
def test_missile_submarines_outside_the_barents_score_by_the_current_strategy():
    trial = position(
        "2005 = Ukrna; 2006 = Dnsky; 3005 = Krlsk",
        phase="end",
        turn=36,
        hexes={"2006": "coastal"},
        politics=Politics("defensive", "unrestricted"),
    )
    assert trial.state.points == 3


@pytest.mark.rule("second-fleet", "28.5e")
def test_the_example_of_soviet_cargo():
    def captured(state):
        for hex in ("3311", "3516", "3720", "3721"):
            state.bases[hex].captured = True

    trial = position("3211 = Yauza; 3515 = Ldnev Irbit Gsnov; 3620 = Vlyuy; 3721 = Kaura", prepare=captured)
    assert trial.rule("a", "move Vlyuy to 3721") == "5.2"
    trial.send("a", "move Yauza to 3311", "move Ldnev Irbit to 3516", "move Vlyuy to 3720")
    assert (trial.state.points, trial["Yauza"].status, trial.rule("a", "move Gsnov to 3516")) == (37, "left", "5.5")


@pytest.mark.rule("second-fleet", "28.5f")
def test_nato_cargo_costs_the_soviets_by_the_port():
    trial = position("3312 = Buyer; 3735 = Bay Knox", side="b").send("b", "move Buyer to 3311", "move Bay Knox to 3736")
    assert (trial.state.points, trial["Bay"].status, trial["Knox"].status) == (-18, "left", "play")


@pytest.mark.rule("second-fleet", "28.6", "27.1b")
@pytest.mark.parametrize(
    ("strategy", "points", "verdict"),
    [
        ("defensive", 1, "marginal Soviet"),
        ("defensive", -41, "decisive NATO"),
        ("restricted", 6, "marginal NATO"),
        ("restricted", 57, "decisive Soviet"),
        ("unrestricted", 2, "substantive NATO"),
        ("world-war-3", 129, "substantive Soviet"),
    ],
)
def test_the_original_strategy_sets_the_levels_of_victory(strategy, points, verdict):
    assert (
        verdict
        in position(
            phase="end", turn=36, points=points, politics=Politics(strategy, "world-war-3")
        ).state.outcome.verdict
    )


@pytest.mark.rule("second-fleet", "28.4")
def test_a_soviet_patrols_attack_frees_nato_to_fire():
    trial = position("3313 = NO:F16; 3605 cap = SO:M23; 3516 = UK:BUC; 3320 = Kirov*", turn=1, side="b")
    assert trial.send("b", "move F16 to 3308").preview("b", "attack Kirov with BUC")
