"""Where a side's view and the truth part: nothing hidden is shown, and every rule is judged on the truth (8)."""

import pytest

from games.sacred_oil.position import Position
from games.sacred_oil.rules.air.opportunities import Watching
from games.sacred_oil.rules.land.hex_entry import Halted
from tests.sacred_oil.counters import BRIGADE, FIGHTER, HEAVY, REGIMENT, TANKS, at, duel, losses, odds, spent

WIN = 16
HQ, SOVIET_HQ = "US headquarters brigade", "SU headquarters brigade"
pytestmark = pytest.mark.rule("sacred-oil", "8")


def lurking(position, site, counter=REGIMENT, cover=SOVIET_HQ):
    """A unit with a zone of control, under one that has none."""
    return position.unit("Lurker", counter, site).unit("Cover", cover, site, cover=1)


def shown_to(trial, side):
    return trial.table.view(side).encode(), trial.report(side), [roll for roll in trial.rolls if roll[0] != "a"]


@pytest.mark.parametrize(
    "orders",
    [
        ["rest TD"],
        ["mode TD road"],
        ["mode TD hedgehog", "mode TD road", "mode TD hedgehog"],
        ["refill TD"],
        ["break down TD"],
        ["break down TD", "recombine TD"],
    ],
    ids=" ".join,
)
def test_what_a_covered_unit_does_in_its_stack_tells_the_enemy_nothing(orders):
    def after(*lines):
        position = Position(options=["detailed-supply"]).unit("TD", TANKS, "0505", category="I", fatigue=1, fuel_used=1)
        position.unit("HQ", SOVIET_HQ, "0505", cover=1).base("Field", "US", "2020").squadron("F", FIGHTER, "2020")
        trial = position.start(then=20).send("b", "standing missions ask").send("a", "mode HQ road").send("b", "hold")
        return trial.send("a", *lines, "mode HQ tactical") if not lines else trial.send("a", *lines)

    busy = after(*orders)
    assert shown_to(busy, "b") == shown_to(after(), "b")
    assert not isinstance(busy.send("a", "done").asked("b"), Watching)


def test_a_reserve_is_named_unseen_even_on_top_of_its_stack():
    trial = Position().unit("Res", HEAVY, "0511", fatigue=1).unit("HQ", HQ, "0513").start("b").send("b", "reserve Res")
    view = trial.table.view("a")
    assert (view.movers, view.units["Res"].fatigue, view.units["Res"].reserve_of) == ([], 0, "")


def test_a_battery_that_fires_from_under_cover_shows_itself_and_no_more():
    position = duel().unit("Arty", "SU artillery brigade 5-3", "0504").unit("Top", REGIMENT, "0504")
    trial = position.unit("HQ", SOVIET_HQ, "0504").start().send("b", "standing support ask")
    trial.send("a", "attack 0506 with TD")
    assert sorted(trial.table.view("b").units) == ["Arty", "Bde", "TD", "Top"]
    assert "21 to 3" in trial.asked("b").prompt(trial.table.view("b"))


@pytest.mark.parametrize("state", [{"mode": "road"}, {"equipment_only": True}])
def test_a_neighbour_with_no_zone_of_control_pins_nobody(state):
    trial = duel(theirs=state).start()
    assert trial.refused("a", "disengage TD").rule == "9.7"
    assert spent(trial.send("a", "move TD to 0504"), "TD") == 2


def test_a_column_that_meets_a_hidden_zone_may_deploy_or_go_round():
    def balked():
        position = lurking(Position().unit("R", REGIMENT, "0401"), "0505", BRIGADE, HQ)
        return position.start(then=12).send("a", "move R via 0402 0403 0404 by road")

    assert "proved" in balked().refused("a", "move R to 0404").reason
    assert at(balked().send("a", "move R to 0303"), "R") == "0303"
    assert odds(balked().send("a", "move R to 0404 by tactical")).defence == 3


def ways_back(position):
    trial = position.start(dice=[WIN]).send("b", "standing retreat ask").send("a", "attack 0506 with TD")
    return sorted(trial.asked("b").ways), trial


def test_a_retreat_is_barred_by_a_hidden_zone_and_not_by_a_seeming_one():
    ways, trial = ways_back(lurking(duel(), "0508"))
    assert (ways, bool(trial.refused("b", "retreat 0507"))) == (["0406", "0606"], True)
    ways, trial = ways_back(duel().unit("Column", REGIMENT, "0508", mode="road"))
    assert (ways, at(trial.send("b", "retreat 0507"), "Bde")) == (["0406", "0507", "0606"], "0507")


def test_hidden_zones_that_surround_a_unit_deny_it_active_defence():
    sides = {"0506 0406": "alpine", "0506 0606": "alpine"}
    position = lurking(duel(hexes={"0406": "sea", "0606": "sea"}, hexsides=sides), "0508")
    trial = position.start().send("b", "standing combat ask").send("a", "attack 0506 with TD")
    assert "surrounded" in trial.refused("b", "commit full active").reason


@pytest.mark.parametrize("order", ["replace Bde", "reserve Bde"])
def test_a_hidden_zone_that_cuts_supply_bars_what_needs_supply(order):
    coast = {f"{a:02}{b:02}": "sea" for a in (4, 6) for b in (*range(1, 6), *range(7, 12))} | {"0406": "sea"}
    position = Position(hexes=coast | {"0501": "sea"}, sources={"0509": "b"}, replacements={"US": 6})
    position = lurking(position.unit("Bde", BRIGADE, "0503", losses=1).unit("HQ", HQ, "0502"), "0606")
    trial = position.start("b").send("b", order)
    assert (losses(trial, "Bde"), trial.state.units["Bde"].reserve_of) == (1, "")
    assert "General Supply" in trial.report("b")
    assert order not in [str(option.order) for option in trial.asked("b").options(trial.table.view("b"), "Bde")]


def test_a_reinforcement_cannot_be_placed_in_a_hidden_zone():
    position = lurking(Position(sources={}).unit("Bde", BRIGADE, "0101 0505", turn=1), "0506")
    assert at(position.start("b").send("b", "place Bde in 0505"), "Bde") == "0101"


def test_a_reserve_goes_as_far_as_a_hidden_zone_lets_it():
    position = lurking(duel().unit("Res", HEAVY, "0512", reserve_of="HQ"), "0608")
    trial = position.start(dice=[5]).send("b", "standing reserves ask").send("a", "attack 0506 with TD")
    trial.send("b", "react with Res to 0509")
    assert (at(trial, "Res"), len(trial.events(Halted))) == ("0510", 1)
