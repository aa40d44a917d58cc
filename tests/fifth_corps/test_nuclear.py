import pytest

from games.fifth_corps.position import GAME, position, scenario
from games.fifth_corps.rules.nuclear import Irradiated, NuclearStrike, stock
from games.fifth_corps.state import Plotted

WEAPONS = {
    "a": {"bomb-10kt": 50, "missile-20kt": 3, "missile-50kt": 1, "cannon-2kt": 1},
    "b": {"bomb-10kt": 4, "missile-10kt": 2, "cannon-1kt": 2, "adm": 1},
}
ROAD = " ".join(f"05{file:02}" for file in range(1, 21))


def war(*units, hexes=None, **more):
    """The Pact is being asked for its nuclear attacks."""
    gates = {"0501": "flat exit-road", "0520": "flat exit-road"} | (hexes or {})
    sheet = {"weapons": WEAPONS}
    return position(
        *units, hexes=gates, hexsides={ROAD: "road"}, sheet=sheet, options=["nuclear"], stage="preparation", **more
    )


def plotted(*units, plots, moves=(), **more):
    """NATO has plotted, the turn is over, and the Pact is about to fire or hold its fire."""
    game = war(*units, **more).pact("done").nato(*plots)
    return (game.pact(*moves) if moves else game).end_turn()


@pytest.mark.rule("fifth-corps", "24.0")
def test_the_pact_fires_first_and_may_reply_once_to_natos_first_use():
    game = plotted("T tank 0715", "M armor 0705", plots=["plot bomb-10kt on T"], then=6).pact("done")
    assert game.state.stage == "reply"
    game.pact("nuke 0705 with bomb-10kt", "done").nato("plot bomb-10kt on T").end_turn()
    game.pact("nuke 0705 with bomb-10kt", "done")
    assert [strike.side for strike in game.events(NuclearStrike)] == ["b", "a", "a", "b"]
    assert game.state.stage == "plots"


@pytest.mark.rule("fifth-corps", "24.11", "24.6")
def test_a_supplied_gun_fires_one_weapon_of_its_kind_a_turn_for_no_fp():
    guns = "R rocket 0518 warheads=frog", "C gun 0515 warheads=cannon", "F gun 1518 warheads=scud"
    game = war(*guns, "M armor 1003", "N armor 2001", then=6)
    for order in (
        "1003 with missile-20kt from C",
        "1003 with cannon-2kt",
        "2001 with missile-20kt",
        "1003 with missile-50kt",
    ):
        assert game.breaks(f"nuke {order}") == "24.11"
    game.pact("nuke 1003 with missile-20kt")
    assert (game["R"].fp, game.breaks("nuke 1003 with missile-20kt from R")) == (0, "24.11")
    assert game.pact("nuke 0510 with cannon-2kt").breaks("nuke 0510 with cannon-2kt") == "24.6"


@pytest.mark.rule("fifth-corps", "24.6")
def test_the_counters_that_carry_each_kind_of_weapon():
    counters = GAME.components().counters
    kinds = {name: counters[name].warheads for name in ("RAG/20G", "DAG/20G", "944/20G", "L/8GA", "2/5/41", "HOW/11")}
    assert kinds == {
        "RAG/20G": [],
        "DAG/20G": ["frog"],
        "944/20G": ["cannon"],
        "L/8GA": ["scud", "cannon"],
        "2/5/41": ["lance", "heavy-cannon"],
        "HOW/11": ["light-cannon"],
    }
    assert {row.carrier: row.range for row in GAME.components().weapons.values() if row.range} == {
        "scud": 70,
        "frog": 17,
        "lance": 27,
    }


@pytest.mark.rule("fifth-corps", "24.12")
def test_bombs_fall_anywhere_unless_the_enemy_holds_the_air():
    assert war("M armor 2001", air="b").breaks("nuke 2001 with bomb-10kt") == "24.12"
    game = war("M armor 2001", air="a").pact("nuke 2001 with bomb-10kt", dice=[6])
    assert (game["M"].fp, game.state.air.points) == (1, 8)


@pytest.mark.rule("fifth-corps", "24.2", "24.21", "24.22", "24.31")
def test_each_weapon_attacks_each_unit_on_the_flat_row_with_no_retreat():
    game = war("M armor 0705", "S howitzer 0705 soft", hexes={"0705": "rough woods"}).nato("standing retreat always")
    game.pact("nuke 0705 with bomb-10kt", "nuke 0705 with bomb-10kt", dice=[1, 1, 6, 6])
    assert [(hit.unit, hit.odds, hit.result) for hit in game.events(Irradiated)][:2] == [
        ("M", "4-1", 2),
        ("S", "7-1", 4),
    ]
    assert [(game[name].hex, game[name].fp) for name in "MS"] == [("0705", 3), ("0705", 5)]


@pytest.mark.rule("fifth-corps", "24.32", "24.33", "24.34")
def test_a_strike_stuns_for_a_phase_bars_nato_for_one_and_doubles_costs_for_the_turn():
    game = war("M armor 0705", "N armor 0907", "T tank 0912").pact(
        "nuke 0705 with bomb-10kt", "nuke 0908 with bomb-10kt", "done", dice=[6]
    )
    assert game.nato("pass").pact("move T via 0911 0910 0909 0908").spent == 5
    game.pact("done")
    assert (game.breaks("move M to 0704"), game.breaks("move N to 0705")) == ("24.32", "24.33")
    game.nato("flip M N", "done").pact("pass").nato("move M via 0704 0705")
    assert game.spent == 2 + 3
    assert game.end_turn().state.land.fallout == []


@pytest.mark.rule("fifth-corps", "24.4", "24.43")
def test_nato_plots_in_secret_and_its_strikes_follow_their_target():
    plots = "plot bomb-10kt on T", "plot bomb-10kt on 1515", "plot missile-10kt on T"
    game = plotted("T tank 0715", "H howitzer 0503 warheads=lance", plots=plots, moves=["move T to 0712"], then=6)
    assert "plot" not in game.report("a")
    assert game["T"].fp == 0
    game.pact("done")
    assert [(strike.place, strike.carrier) for strike in game.events(NuclearStrike)] == [
        ("0712", ""),
        ("1515", ""),
        ("0712", "H"),
    ]


@pytest.mark.rule("fifth-corps", "24.4", "24.42")
@pytest.mark.parametrize(
    ("plot", "move", "air"),
    [
        ("bomb-10kt", "0711", None),
        ("bomb-10kt", "0504", None),
        ("bomb-10kt", "0709", "a"),
        ("cannon-1kt", "0712", None),
    ],
)
def test_a_cancelled_strike_still_costs_its_weapon(plot, move, air):
    units = "T tank 0707", "H howitzer 0503 warheads=light-cannon"
    game = plotted(
        *units, plots=[f"plot {plot} on T"], moves=[f"move T to {move}"], hexes={"0711": "flat city"}, air=air
    )
    game.pact("done")
    assert (game.events(NuclearStrike), game.state.arsenal.used) == ([], {f"b {plot}": 1})
    assert ("aimed at T" in game.report("b"), "aimed" in game.report("a")) == (True, False)


@pytest.mark.rule("fifth-corps", "24.41", "24.43")
def test_natos_limits():
    game = war("T tank 0715", "M armor 0705", "H howitzer 0503 warheads=lance", hexes={"1010": "flat city"}).pact(
        "done"
    )
    assert [game.breaks(f"plot bomb-10kt on {hex}") for hex in ("1010", "0705", "0706")] == ["24.41"] * 3
    assert game.breaks(*["plot bomb-10kt on T"] * 5) == "24.43"
    assert game.breaks(*["plot missile-10kt on T"] * 2) == "24.11"


@pytest.mark.rule("fifth-corps", "24.5")
def test_the_pact_keeps_its_distance_and_its_schedule():
    assert war("T tank 0706", "M armor 0705").breaks("nuke 0705 with bomb-10kt") == "24.5"
    for turn, began, most in ((3, 0, 33), (2, 1, 6), (7, 1, 6), (8, 1, 3)):
        game = war(
            "T tank 2018", turn=turn, change=lambda state, began=began: setattr(state.arsenal, "pact_began", began)
        )
        assert game.pact(*["nuke 1010 with bomb-10kt"] * most).breaks("nuke 1010 with bomb-10kt") == "24.5"


def mined():
    return plotted("M armor 0508", "N armor 0708", "T tank 0515", "E engineer 0516", plots=["issue adm to M"]).pact(
        "done"
    )


@pytest.mark.rule("fifth-corps", "24.71", "24.72")
def test_a_munition_is_issued_a_turn_ahead_and_fired_on_its_holders_path():
    early = war("M armor 0508", "T tank 0515").pact("done").nato("issue adm to M").pact("pass")
    assert early.breaks("move M to 0506", "detonate 0507") == "24.72"
    game = mined().nato("pass").pact("pass")
    assert game.breaks("move N to 0706", "detonate 0707") == game.breaks("move M to 0506", "detonate 0505") == "24.72"
    game.nato("move M to 0506", "detonate 0507")
    assert (game.state.land.craters, game.breaks("detonate 0506")) == (["0507"], "24.72")


@pytest.mark.rule("fifth-corps", "24.73", "24.74")
def test_a_crater_doubles_the_cost_and_cuts_the_road_until_an_engineer_comes():
    game = war(
        "S scout 0508", "E engineer 0608", "U scout 0506", change=lambda state: state.land.craters.append("0507")
    )
    game.pact("done").nato("pass")
    assert game.pact("move S via 0507 0607").spent == 2 + 1
    assert game.pact("move E via 0508 0507 0407", "move U via 0507").spent == 0.5


@pytest.mark.rule("fifth-corps", "24.73")
def test_a_crater_cuts_the_road_for_supply():
    def level(*craters):
        return war("M armor 0515 fp=2", change=lambda state: state.land.craters.extend(craters)).end_turn()["M"].fp

    assert (level(), level("0503")) == (1, 2)


def test_either_side_can_decline_to_be_asked():
    game = war("T tank 0715", "M armor 0705").nato("standing nuclear never").pact("standing nuclear never")
    assert game.end_turn().state.stage == "phase"


@pytest.mark.rule("fifth-corps", "24.4")
def test_a_gun_that_arrives_this_turn_can_be_plotted_for_the_next():
    game = war("T tank 0715", "H howitzer due warheads=lance", then=6).pact("done").nato("plot missile-10kt on T")
    game.pact("pass").nato("enter H at 0501").end_turn().pact("done")
    assert [strike.carrier for strike in game.events(NuclearStrike)] == ["H"]


@pytest.mark.rule("fifth-corps", "24.72")
def test_a_holder_that_joins_an_attack_has_not_passed_through_its_partners_path():
    game = plotted("M armor 0508", "N armor 0504", "T tank 0509", plots=["issue adm to M"]).pact("done").nato("pass")
    game.pact("pass").nato("move N to 0508", "attack 0509 with N M", dice=[6])
    assert game.breaks("detonate 0505") == "24.72"
    assert "adm" not in stock(game.nato("detonate 0508").table.view("a"), "b")


def aimed(state):
    state.secrets.plots.append(Plotted("bomb-10kt", "1515", ""))


@pytest.mark.rule("fifth-corps", "14.2")
def test_the_pact_interdicts_before_it_sees_what_nato_fires():
    game = war("T tank 0715", air="a", change=aimed).pact("interdict 0510 with 2", "done").nato("pass")
    assert (game.state.air.interdiction, game.state.phase.number) == ({"0510": 2}, 1)
    assert game.breaks("interdict 0511") == "14.2"


@pytest.mark.rule("fifth-corps", "14.2")
@pytest.mark.parametrize(
    ("standing", "markers"), [("none", {}), ("at 0510 0511 with 3", {"0510": 3, "0511": 3}), ("ask", {"0512": 1})]
)
def test_a_pact_that_writes_no_nuclear_orders_interdicts_by_standing_order(standing, markers):
    sheet = {"weapons": WEAPONS, "air_points": {"a": 8}}
    game = position("T tank 0715", sheet=sheet, options=["nuclear"], then=1).nato("standing nuclear never")
    game.pact("standing nuclear never", f"standing interdiction {standing}").end_turn()
    if standing == "ask":
        game.pact("interdict 0512")
    assert (game.state.air.interdiction, game.state.stage) == (markers, "phase")


@pytest.mark.rule("fifth-corps", "14.B")
def test_giving_up_nuclear_fire_does_not_give_up_the_opening_strike():
    game = scenario("battle-for-fulda", "nuclear").pact("standing nuclear never").nato("pass")
    assert game.pact("strike HOW/11").state.air.struck


@pytest.mark.rule("fifth-corps", "24.4")
def test_nato_stops_under_its_own_plot_only_by_insisting():
    game = position("M armor 1513", phase=2, change=aimed)
    assert game.breaks("move M to 1515") == "24.4"
    assert game.nato("move M to 1515 anyway")["M"].hex == "1515"


def test_a_strike_states_its_column():
    game = war("M armor 0505").pact("nuke 0505 with bomb-10kt", dice=[3])
    assert game.last(Irradiated).text() == "It struck M at 4-1 (prepared, column 7). Die 3: 1 FP."
