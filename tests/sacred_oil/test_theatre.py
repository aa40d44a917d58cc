import pytest

from games.kit.errors import Refused
from games.kit.events import PhaseBegan
from games.sacred_oil.position import Position
from games.sacred_oil.rules.land.combat import Assaulted
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.theatre.planning import Planning
from games.sacred_oil.rules.theatre.politics import at_war
from games.sacred_oil.rules.theatre.victory import score
from tests.sacred_oil.counters import BRIGADE, FIGHTER, HEAVY, REGIMENT, TANKS, at, column, end_turn, odds, spent
from tests.sacred_oil.skies import BEYOND, HOME, TARGET, airfields

SAUDI = {f"{a:02}{b:02}": "plain saudi" for a in range(8, 19) for b in range(1, 35)}


def boxes(**sheet):
    position = Position(**sheet).box("Home", owner="SU", source="pact", road=["Gate"], rail=["Wild"])
    return position.box("Gate", entry=["0501"]).box("Wild", sea_lane=["Isle"]).box("Isle").base("Depot", "SU", "Home")


@pytest.mark.rule("sacred-oil", "4")
def test_a_turn_runs_from_plans_through_the_air_battle_to_both_action_phases():
    trial = airfields(air_markers={"a": 1}, options=["weather"]).start(stage="weather", then=20)
    end_turn(trial.send("a", f"contest {TARGET}").send("b", "pass").send("a", "pass").send("b", "pass"))
    phases = [
        "plans",
        "air superiority",
        "Soviet faction action phase",
        "US faction action phase",
        "end phase",
        "plans",
    ]
    assert [each.title.split(": ")[1] for each in trial.events(PhaseBegan)] == phases


@pytest.mark.rule("sacred-oil", "5.1.1", "12", "12.1.2", "12.1.3")
def test_a_unit_goes_from_a_base_through_the_boxes_on_to_the_map():
    trial = boxes(control={"0501": "a"}).unit("TD", TANKS, "Depot", mode="road").start()
    assert [trial.refused("a", f"move TD to {site}").rule for site in ("Gate", "Isle")] == ["12.1.2", "5.1.1"]
    assert spent(trial.send("a", "move TD to 0502"), "TD") == 2 + 8 + 0 + 2


@pytest.mark.rule("sacred-oil", "12.2.1")
def test_off_the_map_there_is_no_fatigue_movement_and_groups_obey_stacking():
    trial = (
        boxes()
        .unit("TD", TANKS, "Wild")
        .unit("Two", TANKS, "Wild")
        .unit("HQ", "SU headquarters brigade", "Wild")
        .start()
    )
    assert "20 MP" in trial.refused("a", "move TD to 0501").reason
    assert trial.refused("a", "group TD Two").rule == "12.2.1"
    assert sorted(trial.send("a", "group TD HQ").table.view("b").units) == ["TD", "Two"]


@pytest.mark.rule("sacred-oil", "12.2.2")
def test_in_a_box_the_defender_picks_a_group_until_one_has_retreated():
    position = boxes().unit("TD", TANKS, "Wild").unit("Weak", BRIGADE, "Wild").unit("Strong", HEAVY, "Wild")
    trial = position.start(dice=[16, 10]).send("a", "attack Wild with TD")
    assert (spent(trial, "TD"), odds(trial).for_defender[1], at(trial, "Strong")) == (8, "terrain +1", "Wild")
    trial.send("a", "attack Wild with TD against Weak")
    assert ([each.defenders for each in trial.events(Assaulted)], trial.state.breakthroughs) == (
        [["Strong"], ["Weak"]],
        [],
    )


@pytest.mark.rule("sacred-oil", "32.4.1", "32.3")
def test_an_off_map_base_is_assaulted_from_its_box_and_its_defenders_fall_back_there():
    position = boxes().base("Far", "US", "Wild").unit("TD", TANKS, "Wild").unit("Bde", BRIGADE, "Far")
    trial = position.start(dice=[16]).send("a", "attack Far with TD")
    assert (at(trial, "TD"), at(trial, "Bde"), trial.state.control["Far"]) == ("Far", "Wild", "a")
    assert position.unit("Guard", BRIGADE, "Wild").start().refused("a", "attack Far with TD").rule == "32.4.1"


@pytest.mark.rule("sacred-oil", "12.1.6", "40.2.1")
def test_an_alliances_box_is_closed_to_the_enemys_ground_units_even_at_war():
    assert boxes().unit("Bde", BRIGADE, "Wild").start("b").refused("b", "move Bde to Home").rule == "40.2.1"


@pytest.mark.rule("sacred-oil", "12.1.7", "13.1")
def test_a_scenario_can_make_the_end_of_a_sea_lane_a_supply_source():
    states = [boxes(sources=sources).unit("Bde", BRIGADE, "Isle").state() for sources in ({}, {"Isle": "b"})]
    assert [status_of(state, state.units["Bde"]) for state in states] == ["none", "general"]


def arabia(level, **sheet):
    """Saudi Arabia is a broad band between the Soviet and US airfields, with an airfield of its own."""
    position = airfields(hexes=SAUDI, commitment={"SA": level}, **sheet).base("Dhahran", "SA", "1829")
    position.squadron("F", "US fighter 6-4-4", BEYOND).unit("Bde", BRIGADE, "1930").unit(
        "Saudi", "SA infantry brigade", "1310"
    )
    return position.unit("HQ", "US headquarters brigade", "1929")


def allowed(trial, line):
    try:
        return bool(trial.preview("b", line))
    except Refused:
        return False


@pytest.mark.parametrize(
    ("level", "access"),
    [
        pytest.param(0, [], marks=pytest.mark.rule("sacred-oil", "40.2", "40.4", "40.4.1")),
        pytest.param(1, ["overfly"], marks=pytest.mark.rule("sacred-oil", "40.4.2")),
        pytest.param(2, ["overfly", "base", "support"], marks=pytest.mark.rule("sacred-oil", "40.4.3")),
        pytest.param(3, ["overfly", "base", "support", "march"], marks=pytest.mark.rule("sacred-oil", "40.4.4")),
        pytest.param(
            4, ["overfly", "base", "support", "march", "command"], marks=pytest.mark.rule("sacred-oil", "40.4.5")
        ),
    ],
)
def test_each_level_of_commitment_opens_more(level, access):
    trial = arabia(level).unit("R", REGIMENT, TARGET).start("b")
    lines = {
        "overfly": f"fly F strike {TARGET}",
        "base": "ferry F to Dhahran",
        "support": "move HQ to Dhahran",
        "march": "move Bde to 1830",
        "command": "move Saudi to 1311",
    }
    assert [what for what, line in lines.items() if allowed(trial, line)] == access
    assert at_war(trial.state, "SA", "SU") == (level == 4)


@pytest.mark.rule("sacred-oil", "40.4.3")
@pytest.mark.parametrize(("target", "legal"), [("0505", True), ("0909", False)])
def test_aircraft_in_a_supporting_country_attack_only_its_enemies(target, legal):
    wars = [("IQ", "IR"), ("SU", "IR"), ("SU", "US")]
    sheet = {"commitment": {"IQ": 2, "IR": 3}, "wars": wars, "operational": {"0101": "a"}, "sources": {"0101": "a"}}
    position = (
        Position({"0101": "plain iraq"}, **sheet).base("Host", "IQ", "0101").squadron("Su", "SU bomber 0-4-2", "0101")
    )
    trial = position.unit("Iran", "IR infantry brigade", "0505").unit("Yank", "US infantry brigade", "0909").start()
    line = f"fly Su strike {target}"
    assert trial.preview("a", line) if legal else trial.refused("a", line).rule == "40.4.3"


@pytest.mark.rule("sacred-oil", "40.1", "40.3")
def test_at_peace_nothing_is_attacked_no_bridge_is_blown_and_no_disengagement_is_needed():
    sides = {"SU": "a", "US": "b", "UK": "b", "IR": "a"}
    position = Position(hexsides={"0505 0405": "road major-river"}, wars=[], sides=sides)
    trial = position.unit("TD", TANKS, "0505").unit("Bde", "UK mechanized brigade 3D3", "0506").start()
    assert [trial.refused("a", line).rule for line in ("attack 0506 with TD", "demolish 0505 0405")] == ["40.3"] * 2
    assert at(trial.send("a", "move TD to 0504"), "TD") == "0504"
    assert at_war(position.state(wars=[("SU", "US")]), "UK", "SU")


@pytest.mark.rule("sacred-oil", "37")
def test_repair_points_go_in_the_order_named_and_do_not_keep():
    position = airfields(repair={"a": 8}, hexsides={"0428 0429": "road major-river"}).base(
        "Quay", "SU", "0427", airfield=False, port="port"
    )
    broken = [f"airfield {HOME}", "port 0427", "bridge 0428 0429", f"airfield {BEYOND}"]
    trial = position.unit("TD", TANKS, HOME).start(damaged=broken, control={HOME: "a", "0427": "a"})
    assert end_turn(end_turn(trial.send("a", "repair 0427"))).state.damaged == ["port 0427", f"airfield {BEYOND}"]


@pytest.mark.rule("sacred-oil", "37")
@pytest.mark.parametrize(("die", "left"), [(10, 1), (11, 2)])
def test_a_country_with_no_repair_points_has_one_attempt_a_turn(die, left):
    position = (
        Position({"0505": "plain urban"}, commitment={"IR": 0})
        .base("One", "IR", "0505")
        .base("Two", "IR", "0506")
        .unit("Inf", "IR infantry brigade", "0505")
    )
    trial = position.start("b", dice=[die], damaged=["airfield 0505", "airfield 0506"]).send("b", "done")
    assert len(trial.state.damaged) == left


@pytest.mark.rule("sacred-oil", "32.1.5")
def test_a_captured_airfield_serves_its_captor_once_five_points_have_made_it_operational():
    position = airfields(repair={"a": 5}, sources={HOME: "a", "2228": "a"}, control={HOME: "a", "2228": "a"}).unit(
        "TD", TANKS, "2228"
    )
    trial = position.squadron("MiG", FIGHTER.replace("US", "SU"), HOME, damaged=1).start()
    trial.send("a", "attack Blue with TD", "ferry MiG to Blue")
    assert trial.state.operational == {}
    assert (end_turn(trial).state.operational, trial.state.squadrons["MiG"].damaged) == ({BEYOND: "a"}, 0)


def crisis(dice, **fields):
    sheet = {"cards": True, "wars": [], "commitment": {"IR": 0, "IQ": 1}, "build_up": 2, "invaded": "IR", "sources": {}}
    position = (
        Position(**sheet, fronts=fields.pop("fronts", []))
        .box("Home", owner="SU", source="pact")
        .base("Depot", "SU", "Home")
    )
    return position.unit("R", REGIMENT, "Home", card="E01", turn=1).start(stage="weather", dice=dice, then=10, **fields)


@pytest.mark.rule("sacred-oil", "39", "39.3")
def test_soviet_cards_stay_hidden_unless_found_and_only_those_found_add_to_the_cost():
    trial = crisis([5, 2, 20]).send("a", "play E01", "play E10")
    view = trial.table.view("b")
    assert isinstance(trial.asked("b"), Planning)
    assert (view.discovered, view.hidden_cards, view.secrets["a"].cards, "E01" in trial.report("b")) == (
        ["E10"],
        1,
        [],
        False,
    )
    assert (view.tension_cost, view.tension_points, view.tension) == (1, 2, 1)
    state = trial.send("b", "play E23").state
    assert (state.factions["a"].cards, state.commitment["IQ"], state.tension_points) == (["E01", "E10"], 2, 1)


@pytest.mark.rule("sacred-oil", "39.1")
def test_a_card_has_a_least_tension_a_cost_and_a_victory_cost():
    trial = crisis([1, 1])
    assert trial.refused("a", "play E13").rule == "39.1"
    trial.send("a", "play E02")
    assert trial.refused("b", "play E24").rule == "39.3"
    assert score(trial.send("b", "pass").state) == {"cards": -1}


@pytest.mark.rule("sacred-oil", "23.3", "23.1")
def test_a_cards_forces_arrive_after_their_delay_in_its_box_or_a_base_there():
    trial = crisis([1, 1]).send("a", "play E01").send("b", "pass")
    assert "R" not in trial.state.units
    end_turn(trial).send("a", "declare war on IR").send("b", "pass")
    assert at(trial.send("a", "place R in Depot"), "R") == "Depot"


@pytest.mark.rule("sacred-oil", "39.2")
def test_an_invasion_raises_the_tension_and_starts_the_clock():
    trial = crisis([1, 1])
    state = trial.send("a", "declare war on IR").send("b", "pass").state
    assert (state.tension, state.last_turn, at_war(state, "SU", "US")) == (2, 9, False)


def test_a_soviet_union_that_never_invades_loses():
    trial = crisis([])
    end_turn(trial.send("a", "pass", "standing planning never").send("b", "pass"))
    assert "keep peace" in trial.refused("a", "pass").hint
    end_turn(trial.send("a", "keep peace").send("b", "pass"))
    assert trial.state.outcome.winner == "b"


@pytest.mark.rule("sacred-oil", "38")
def test_forces_sent_to_an_external_front_sway_it_in_war():
    trial = crisis([1, 1, 10, 1, 1, 16], fronts=["europe"], wars=[("SU", "US")])
    end_turn(trial.send("a", "play E01").send("b", "pass"))
    assert trial.refused("a", "send 2 to europe").rule == "38"
    assert score(trial.send("a", "send 1 to europe", "keep peace").send("b", "pass").state)["external fronts"] == 2


def test_the_south_edge_is_won_the_moment_that_a_division_there_would_be_in_general_supply():
    sheet = {
        "area": (1, 30, 1, 30),
        "south_edge": 30,
        "south_edge_sources": ["0501"],
        "sources": {"0501": "a"},
        "control": {"0501": "a"},
    }
    position = Position(hexsides={column(5, 1, 30): "road"}, **sheet).unit("HQ", "SU headquarters brigade", "0505")
    trial = position.unit("TD", TANKS, "0101").start()
    assert not score(trial.send("a", "move HQ to 0509").state)
    assert score(trial.send("a", "move HQ to 0510").state) == {"the south edge": 30}


@pytest.mark.rule("sacred-oil", "37")
@pytest.mark.parametrize(("line", "left"), [("repair Base", "port 0505"), ("repair Base port first", "airfield 0505")])
def test_the_owner_chooses_what_is_repaired_first(line, left):
    position = Position(repair={"a": 10}).base("Base", "SU", "0505", port="port").unit("TD", TANKS, "0505")
    trial = position.start(damaged=["airfield 0505", "port 0505"]).send("a", line, "done").send("b", "done")
    assert trial.state.damaged == [left]


@pytest.mark.rule("sacred-oil", "4")
def test_a_war_in_the_us_plans_waits_for_next_turn_since_they_follow_the_discovery_of_cards():
    trial = crisis([1, 1]).send("a", "declare war on IR").send("b", "declare war on SU")
    assert not at_war(trial.state, "SU", "US")
    assert at_war(end_turn(trial).send("a", "pass").state, "SU", "US")


@pytest.mark.rule("sacred-oil", "4")
def test_the_us_can_answer_an_invasion_before_any_card_is_found():
    trial = crisis([1, 1]).send("a", "pass").send("b", "standing war at-once", "pass")
    assert not at_war(trial.state, "SU", "US")
    report = end_turn(trial).send("a", "declare war on IR", "play E01").report("b")
    assert report.index("the United States declares war") < report.rindex("US intelligence rolls")


@pytest.mark.rule("sacred-oil", "23.2", "7")
@pytest.mark.parametrize("lines", [["place Late in 0505 by road"], ["place First in 0909", "place Late in 0505"]])
def test_a_reinforcement_that_finds_its_entry_full_can_still_be_placed(lines):
    position = Position(hexsides={"0505 0506": "road"}).unit("First", "SU armor division 16B12", "0505 0909", turn=1)
    trial = position.unit("Late", "SU armor division 16B12", "0505", turn=1).start()
    offered = [str(option.order) for option in trial.asked("a").options(trial.table.view("a"), None)]
    assert "place Late in 0505 by road" in offered
    assert trial.refused("a", "place Late in 0505").rule == "23.2"
    assert at(trial.send("a", *lines, "move Late to 0506"), "Late") == "0506"
    assert not trial.state.secrets["a"].due
