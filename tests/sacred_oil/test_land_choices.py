"""Each choice that the rulebook gives in the land war can be sent as an order, and has a default."""

import pytest

from games.kit.testing import Trial
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.land.bridges import Demolishing
from games.sacred_oil.rules.land.combat import Assaulted
from games.sacred_oil.rules.land.preparation import Jamming, Supporting
from tests.sacred_oil.counters import (
    BRIGADE,
    HEAVY,
    REGIMENT,
    TANKS,
    at,
    column,
    duel,
    end_turn,
    losses,
    odds,
    spent,
)

GUNS, HEAD, RAIL = "SU artillery brigade 4-4", "SU supply-head brigade", "SU railroad regiment"
WIN = 20
"""A die with which an assault gets a D."""


def rule(*numbers):
    return pytest.mark.rule("sacred-oil", *numbers)


def cut_off(stocks, at="0501", **state):
    held = dict.fromkeys([*stocks, at], "a")
    position = Position(options=["detailed-supply"], sources={}, stocks=stocks, control=held)
    return position.unit("TD", TANKS, at, category="I", **state)


def stocks(trial, side="a"):
    return trial.state.factions[side].stocks


@rule("14.3", "14.4")
@pytest.mark.parametrize(
    ("lines", "fuel", "left"),
    [
        (["move TD to 0504"], 1, {"0501": 6, "0601": 6}),
        (["move TD to 0504 using stockpiled"], 0, {"0601": 6}),
        (["standing stores stockpiled from 0601", "move TD to 0504"], 0, {"0501": 6}),
        (["standing stores stockpiled", "move TD to 0504 using embedded"], 1, {"0501": 6, "0601": 6}),
    ],
)
def test_fuel_comes_from_the_supply_that_its_owner_names(lines, fuel, left):
    trial = cut_off({"0501": 6, "0601": 6}).start().send("a", *lines)
    assert (trial["TD"].fuel_used, stocks(trial)) == (fuel, left)


@rule("14.3")
def test_a_player_can_be_asked_for_each_payment():
    trial = cut_off({"0501": 6, "0601": 6}).start().send("a", "standing stores ask", "move TD to 0504")
    assert trial.refused("a", "pay stockpiled from 0909").rule == "14.3"
    assert stocks(trial.send("a", "pay stockpiled from 0601")) == {"0501": 6}


@rule("14.4")
def test_fuel_is_paid_from_a_stockpile_that_the_unit_has_driven_away_from():
    trial = cut_off({"0501": 6}, "0506", fuel_used=3).start()
    assert "burns 1 point" in trial.preview("a", "move TD to 0512")
    assert (at(trial.send("a", "move TD to 0512"), "TD"), stocks(trial)) == ("0512", {})


@rule("14.4", "9.15")
def test_a_unit_with_no_fuel_for_its_advance_stays_where_it_is():
    position = duel(options=["detailed-supply"], sources={}, hexes={"0506": "rough-2"}, ours={"fuel_used": 3})
    trial = position.start(then=WIN).send("a", "attack 0506 with TD")
    assert (at(trial, "TD"), spent(trial, "TD"), "no fuel" in trial.report("a")) == ("0505", 4, True)


@rule("14.5", "9.1")
@pytest.mark.parametrize(("clause", "used", "left"), [("", 1, {"0505": 6}), ("using stockpiled", 0, {})])
def test_ammunition_comes_from_the_supply_that_is_declared(clause, used, left):
    position = cut_off({"0505": 6}, "0505").unit("Bde", BRIGADE, "0506")
    trial = position.start(then=WIN).send("a", f"attack 0506 with TD {clause}")
    assert (trial["TD"].ammo_used, stocks(trial)) == (used, left)


@rule("14.5")
def test_one_stockpiled_point_is_not_both_fuel_and_ammunition():
    position = cut_off({"0504": 6}, "0504", fuel_used=3, ammo_used=3).unit("Bde", BRIGADE, "0506")
    assert position.start().refused("a", "attack 0506 with TD").rule == "14.5"


def besieged(stock, **state):
    position = duel(
        options=["detailed-supply"], sources={"0505": "a"}, control={"0505": "a"}, stocks={"0506": stock}, theirs=state
    )
    return position.unit("Two", BRIGADE, "0506", **state).start(then=1)


@rule("14.5")
@pytest.mark.parametrize(("stock", "starved", "left"), [(3, True, {"0506": 3}), (6, False, {})])
def test_two_defenders_cannot_both_fire_the_same_stockpiled_point(stock, starved, left):
    trial = besieged(stock, ammo_used=2).send("a", "attack 0506 with TD")
    assert ("enemy supply +8" in odds(trial).for_attacker, stocks(trial, "b")) == (starved, left)


@rule("14.5")
def test_a_defender_can_keep_a_units_ammunition():
    trial = besieged(1).send("b", "standing combat ask").send("a", "attack 0506 with TD")
    trial.send("b", "commit full except Two")
    assert ("enemy supply +8" in odds(trial).for_attacker, trial["Two"].ammo_used) == (True, 0)


@rule("14.6")
def test_a_refill_can_take_only_one_store():
    trial = cut_off({"0501": 6}, fuel_used=1, ammo_used=1).start()
    assert trial.refused("a", "refill TD").rule == "14.6"
    trial.send("a", "refill TD ammunition only")
    assert (trial["TD"].fuel_used, trial["TD"].ammo_used, stocks(trial)) == (1, 0, {})


@rule("14.6", "18")
@pytest.mark.parametrize(
    ("standing", "answers", "used"),
    [
        ("restock all", [], (0, 2)),
        ("restock none", [], (2, 2)),
        ("restock all first Two keep 2", [], (2, 1)),
        ("restock ask", ["restock Two ammunition", "hold"], (2, 1)),
    ],
)
def test_the_owner_says_who_refills_from_a_stockpile(standing, answers, used):
    position = cut_off({"0501": 4}).unit("One", GUNS, "0501", ammo_used=2).unit("Two", GUNS, "0501", ammo_used=2)
    trial = end_turn(position.start().send("a", f"standing {standing}"))
    for answer in answers:
        trial.send("a", answer)
    assert (trial["One"].ammo_used, trial["Two"].ammo_used) == used


@rule("8", "9.9")
def test_a_preview_uses_the_losses_and_fatigue_that_were_seen_in_an_earlier_combat():
    position = duel(theirs={"losses": 2, "fatigue": 1}, hexes={"0506": "plain city"}).unit("Two", TANKS, "0405")
    trial = position.start(then=1).send("a", "attack 0506 with TD column anyway")
    foreseen = trial.preview("a", "attack 0506 with Two from 0406")
    assert "enemy losses +2, enemy fatigue +1" in foreseen
    assert odds(trial.send("a", "attack 0506 with Two from 0406")).in_words() in foreseen


@rule("9.7", "6.1")
@pytest.mark.parametrize(("start", "line"), [("0505", "disengage TD"), ("0504", "move TD to 0505")])
def test_every_order_that_fights_previews_its_odds(start, line):
    trial = duel(at=start).start(then=10)
    foreseen = trial.preview("a", line)
    assert odds(trial.send("a", line)).in_words() in foreseen


@rule("9.1", "6.1")
@pytest.mark.parametrize(("standing", "kind"), [("standard", "standard"), ("march", "march"), ("ask", "column")])
def test_the_owner_picks_the_assault_that_a_zone_forces(standing, kind):
    trial = duel(at="0504").start(then=WIN).send("a", f"standing contact {standing}", "move TD to 0505")
    if standing == "ask":
        trial.send("a", "contact column")
    assert trial.last(Assaulted).kind == kind


@rule("9.19")
@pytest.mark.parametrize(("answer", "jammers"), [("commit full", ["E1", "E2"]), ("commit full jam E2", ["E2"])])
def test_each_jammer_is_committed_separately(answer, jammers):
    position = duel().unit("E1", "SU electronic-warfare battalion", "0505")
    trial = position.unit("E2", "SU electronic-warfare battalion", "0505").start(then=WIN)
    trial.send("a", "standing combat ask", "attack 0506 with TD").send("a", answer)
    assert [each.unit for each in trial.events(Jamming)] == jammers


@rule("9.1", "14.5")
def test_an_attacks_own_clause_overrides_the_standing_order_even_with_the_usual_value():
    trial = duel(options=["detailed-supply"], sources={}).start(then=WIN)
    trial.send("a", "standing combat ration", "attack 0506 with TD ammunition full")
    assert "enemy rationing +2" not in odds(trial).for_defender


@rule("9.1", "9")
def test_the_attacker_commits_support_first_and_spends_none_if_nothing_fights():
    trial = duel(defender="US missile brigade").unit("Arty", GUNS, "0505").start()
    trial.send("b", "standing support ask").send("a", "attack 0506 with TD")
    assert (isinstance(trial.asked("b"), Supporting), trial.asked("b").combat.attack.guns) == (True, ["Arty"])
    assert (trial.send("b", "hold")["Arty"].ammo_used, "Bde" in trial.state.units) == (0, False)


@rule("9.1", "26.4")
@pytest.mark.parametrize(("standing", "hit"), [("as-ordered", []), ("at-defenders", ["0506"]), ("ask", ["0507"])])
def test_missiles_can_fire_once_an_assault_is_declared(standing, hit):
    state = duel(options=["chemicals"]).unit("Scud", "SU missile brigade", "2020").state()
    state.factions["a"].released["chemical"] = 1
    trial = Trial(GAME, state, then=WIN).send("a", f"standing missiles {standing}", "attack 0506 with TD")
    if standing == "ask":
        trial.send("a", "launch Scud at 0507").send("a", "hold")
    assert (trial.state.missile_gassed, len(trial.events(Assaulted))) == (hit, 1)


@rule("9.12")
def test_a_beaten_stack_can_retreat_to_different_hexes():
    trial = duel().unit("Two", BRIGADE, "0506").start(then=WIN)
    trial.send("b", "standing retreat ask").send("a", "attack 0506 with TD")
    trial.send("b", "retreat 0507 with Two").send("b", "retreat 0606")
    assert (at(trial, "Two"), at(trial, "Bde"), at(trial, "TD")) == ("0507", "0606", "0506")


def hemmed_in(**state):
    """Two brigades in 0506, whose only way back is 0507, where there is room for one."""
    position = duel(hexes=dict.fromkeys(("0405", "0406", "0605", "0606"), "sea"), theirs=state)
    return position.unit("Two", BRIGADE, "0506").unit("X", BRIGADE, "0507").unit("Y", BRIGADE, "0507")


@rule("9.12")
def test_a_stack_with_room_for_only_some_holds_unless_that_would_cost_a_unit():
    trial = hemmed_in().start(then=WIN).send("a", "attack 0506 with TD")
    assert [(at(trial, name), losses(trial, name)) for name in ("Bde", "Two")] == [("0506", 1)] * 2
    trial = hemmed_in(losses=2).start(then=WIN).send("a", "attack 0506 with TD")
    assert [(at(trial, name), losses(trial, name)) for name in ("Bde", "Two")] == [("0507", 2), ("0506", 1)]


@rule("9.12")
def test_a_town_is_not_held_at_the_cost_of_a_unit_in_the_next_hex():
    position = duel(hexes={"0506": "plain urban"}).unit("Weak", BRIGADE, "0605", losses=2)
    trial = position.start(then=WIN).send("a", "attack 0506 with TD")
    assert (trial["Weak"].no_zone, trial["Bde"].no_zone) == (True, True)


@rule("9.15")
@pytest.mark.parametrize(
    ("lines", "guns"),
    [
        (["attack 0506 with TD Arty"], "0506"),
        (["attack 0506 with TD Arty leave Arty"], "0505"),
        (["standing occupy alone", "attack 0506 with TD Arty"], "0505"),
    ],
)
def test_support_advances_at_its_owners_discretion(lines, guns):
    trial = duel().unit("Arty", GUNS, "0505").start(then=WIN).send("a", *lines)
    assert (at(trial, "TD"), at(trial, "Arty"), trial.state.efforts["Arty"].finished) == ("0506", guns, guns == "0505")


@rule("9.15")
def test_the_hex_of_an_advance_can_be_chosen_after_the_retreat():
    trial = duel().unit("Two", BRIGADE, "0605").start(then=WIN).send("a", "standing occupy ask", "attack 0506 with TD")
    assert (trial["Bde"].no_zone, trial.refused("a", "occupy 0404").rule) == (True, "9.15")
    assert at(trial.send("a", "occupy 0605"), "TD") == "0605"


def off_map_base():
    position = Position().box("Far", owner="IR").base("Field", "IR", "Far").unit("TD", TANKS, "Far")
    return position.unit("Big", HEAVY, "Field").unit("Small", BRIGADE, "Field").start(then=WIN)


@rule("32.4.1")
@pytest.mark.parametrize(("clause", "end"), [("", "Field"), ("stay", "Far")])
def test_an_off_map_base_falls_whether_or_not_the_attacker_enters(clause, end):
    trial = off_map_base().send("a", f"attack Field with TD {clause}")
    assert (trial.last(Assaulted).defenders, at(trial, "TD")) == (["Big", "Small"], end)
    assert trial.state.control["Field"] == "a"


@rule("32.4.1")
def test_the_defender_of_an_off_map_base_makes_up_his_force():
    trial = off_map_base().send("b", "standing defenders ask").send("a", "attack Field with TD")
    assert trial.send("b", "defend with Small").last(Assaulted).defenders == ["Small"]


def corps():
    position = duel(hexsides={column(9, 1, 20): "road"}).unit("Res", HEAVY, "0910")
    return position.unit("HQ1", "US headquarters brigade", "0911").unit("HQ2", "US headquarters brigade", "0912")


@rule("9.18.1")
@pytest.mark.parametrize(("clause", "owner"), [("", "HQ1"), ("of HQ2", "HQ2")])
def test_a_reserve_belongs_to_the_headquarters_named(clause, owner):
    assert corps().start("b").send("b", f"reserve Res {clause}")["Res"].reserve_of == owner


@rule("9.18.2")
def test_a_reserve_can_take_to_the_road_and_choose_its_path():
    trial = corps().start("b", then=1).send("b", "reserve Res", "standing reserves ask", "done")
    trial.send("a", "attack 0506 with TD")
    assert trial.refused("b", "react with Res to 0902").rule == "9.18.2"
    assert trial.refused("b", "react with Res to 0909 via 0914").rule == "9.18.2"
    assert (at(trial.send("b", "react with Res to 0902 by road"), "Res"), trial["Res"].mode) == ("0902", "road")


def depot(at):
    position = Position(sources={"0501": "a"}, control={"0501": "a", "2001": "a"}, hexsides={"2001 2002": "road"})
    position.unit("FSH", HEAD, at).unit("Rail", RAIL, at).unit("Arty", GUNS, at).unit("Guard", REGIMENT, at)
    return position.unit("Tanks", "US armor brigade 30C8", f"{int(at) + 1:04}").start("b", then=WIN)


@rule("15.2")
def test_the_owner_says_where_a_displaced_head_goes_and_what_goes_with_it():
    trial = depot("0910").send("a", "standing retreat never").send("b", "attack 0910 with Tanks")
    assert [at(trial, name) for name in ("FSH", "Rail", "Arty")] == ["0905", "0905", "0910"]
    trial = (
        depot("0910").send("a", "standing retreat never", "standing displace ask").send("b", "attack 0910 with Tanks")
    )
    assert trial.refused("a", "displace to 0907").rule == "15.2"
    trial.send("a", "displace to 0507 with Arty")
    assert [at(trial, name) for name in ("FSH", "Rail", "Arty")] == ["0507", "0910", "0507"]


@rule("15.2", "16")
def test_railroads_can_leave_the_map_with_their_head_and_return_anywhere_on_its_edge():
    trial = depot("0503").send("a", "standing retreat never").send("b", "attack 0503 with Tanks")
    assert list(trial.state.secrets["a"].due) == ["FSH"]
    trial = depot("0503").send("a", "standing retreat never", "standing displace all")
    trial.send("b", "attack 0503 with Tanks", "done").send("a", "place FSH in 2001")
    assert (at(trial, "FSH"), at(trial, "Rail")) == ("2001", "0501")


@rule("15.3")
def test_a_redeploying_head_can_leave_a_railroad_regiment():
    trial = Position().unit("FSH", HEAD, "0505").unit("R1", RAIL, "0505").unit("R2", RAIL, "0505").start()
    assert list(trial.send("a", "redeploy FSH leave R2").state.units) == ["R2"]


@rule("29.17.1")
@pytest.mark.parametrize(
    ("standing", "through"), [("trace path", "0503"), ("trace path via 0603", "0603"), (None, "0603")]
)
def test_the_soviets_choose_the_path_that_a_head_shows(standing, through):
    roads = {column(5, 1, 6): "road", "0506 0605 0604 0603 0602 0601 0501": "road"}
    position = Position(sources={"0501": "a"}, control={"0501": "a"}, hexsides=roads).unit("FSH", HEAD, "0506")
    state = position.base("Blue", "US", "2020").squadron("F", "US bomber 0-4-2", "2020").state()
    trial = Trial(GAME, state, standing={"a": f"standing {standing or 'trace ask'}"})
    if standing is None:
        assert trial.refused("a", "trace via 2525").rule == "13.7"
        trial.send("a", "trace via 0603")
    assert through in trial.state.head_paths["FSH"]


def divisions(*names):
    position = Position()
    for number, name in enumerate(names):
        position.unit(name, TANKS, f"05{5 + number:02}", category="I")
    return position.start().send("a", *(f"break down {name}" for name in names))


@rule("17.2")
def test_a_soviet_division_that_has_lost_a_regiment_recombines():
    state = divisions("TD").state.clone()
    del state.units["2/TD"], state.efforts["2/TD"]
    assert losses(Trial(GAME, state).send("a", "recombine TD"), "TD") == 1


@rule("17.1", "17.2")
def test_a_division_rebuilt_with_anothers_regiment_can_break_down_again():
    trial = divisions("TD", "Two").send("a", "move 1/TD to 0504", "move 1/Two to 0505")
    trial.send("a", "recombine TD from 1/Two 2/TD 3/TD B/TD", "break down TD")
    assert sorted(unit.name for unit in trial.state.units_in("0505", "a")) == ["1/Two", "2/TD", "3/TD", "B/TD"]


@rule("22")
def test_under_free_setup_a_division_may_deploy_broken_down():
    position = Position(options=["free-setup"]).unit("TD", TANKS, "0505", category="I")
    position.unit("Div", "IR infantry division 4D6", "2020", free=True).unit(
        "B", "IR division-base brigade 0C1", None, parent="Div"
    )
    trial = position.unit("P", "IR infantry brigade 1D2", None, parent="Div").start(stage="setup")
    trial.send("b", "break down Div", "place P in 2121").send("a", "break down TD at setup")
    assert (at(trial, "B"), at(trial, "P"), spent(trial, "1/TD")) == ("2020", "2121", 0)
    assert duel(at="0501").start().refused("a", "break down TD at setup").rule == "22"


@rule("23.2")
def test_airborne_reinforcements_may_be_delayed():
    position = Position().unit("Para", "SU airborne regiment 2D2", "0505", turn=1).unit("TD", TANKS, "0707", turn=1)
    trial = position.start()
    assert (at(trial, "Para"), trial.refused("a", "delay TD").rule) == ("0505", "23.2")
    assert "Para" not in trial.send("a", "delay Para").state.units
    assert at(end_turn(trial), "Para") == "0505"


def crossing():
    return Position(hexsides={column(5, 1, 8): "road", "0508 0509": "road major-river", "0509 0510": "road"})


@rule("36.1")
@pytest.mark.parametrize(("standing", "end", "down"), [("within 0", "0510", False), ("within 1", "0507", True)])
def test_a_bridge_can_be_blown_in_the_face_of_a_moving_unit(standing, end, down):
    trial = crossing().unit("TD", TANKS, "0501").start(then=13).send("b", f"standing demolish {standing}")
    trial.send("a", "move TD to 0510")
    assert (at(trial, "TD"), bool(trial.state.damaged)) == (end, down)


@rule("36.1")
def test_the_question_about_a_bridge_does_not_say_where_the_mover_is_going():
    trial = crossing().unit("TD", TANKS, "0501").start(then=13).send("b", "standing demolish ask")
    trial.send("a", "move TD to 0510")
    question = trial.asked("b")
    assert (type(question), "0510" in question.prompt(trial.table.view("b")) + trial.report("b")) == (
        Demolishing,
        False,
    )
    assert at(trial.send("b", "demolish 0508 0509"), "TD") == "0507"


@rule("36.1")
def test_a_defender_can_blow_the_bridge_behind_him_before_the_enemy_advances():
    trial = crossing().unit("TD", TANKS, "0507").unit("Bde", BRIGADE, "0508").start(then=WIN)
    trial.send("b", "standing demolish ask", "standing retreat always toward 0510").send("a", "attack 0508 with TD")
    trial.send("b", "hold").send("b", "demolish 0508 0509")
    assert (at(trial, "Bde"), at(trial, "TD"), trial.state.damaged) == ("0509", "0508", ["bridge 0508 0509"])


@rule("5.4.2", "9.13", "27.5")
@pytest.mark.parametrize(
    ("line", "broken"),
    [("move Tired Eng to 2008", "5.4.2"), ("attack 0506 with TD", "9.13"), ("move Tired to 2002", "27.5")],
)
def test_a_line_that_risks_a_unit_needs_anyway(line, broken):
    position = duel(REGIMENT, HEAVY, ours={"losses": 2}).unit("Tired", TANKS, "2001", fatigue=2)
    trial = position.unit("Eng", "SU engineer battalion", "2001", fatigue=2).start(then=10, fallout={"2002": 1})
    assert trial.refused("a", line).rule == broken
    assert trial.send("a", f"{line} anyway").state.moving
