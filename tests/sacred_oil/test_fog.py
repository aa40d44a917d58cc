import random

import pytest

from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.sides import other
from games.kit.testing import all_that_is_shown
from games.sacred_oil.position import GAME, Position
from games.sacred_oil.rules.action_phase import Acting
from games.sacred_oil.rules.land.hex_entry import Halted
from games.sacred_oil.rules.sea.detection import is_task_force
from games.sacred_oil.view import examined_by
from tests.sacred_oil.counters import BRIGADE, HEAVY, REGIMENT, TANKS, at, odds

HIDDEN = {"losses": 1, "fatigue": 1, "mode": "road", "fuel_marker": True, "reserve_of": "HQ"}


def stack(ours="0501", **top):
    position = (
        Position().unit("TD", TANKS, ours).unit("Top", HEAVY, "0506", **top).unit("Under", BRIGADE, "0506", losses=2)
    )
    return position.unit("HQ", "US headquarters brigade", "0506")


@pytest.mark.rule("sacred-oil", "8")
def test_a_distant_stack_shows_its_top_counter_and_only_some_markers():
    seen = stack(**HIDDEN, no_zone=True, suppressed=True).start().table.view("a").units
    assert list(seen) == ["TD", "Top"]
    top = seen["Top"]
    assert (top.losses, top.fatigue, top.mode, top.fuel_marker, top.reserve_of) == (0, 0, "tactical", False, "")
    assert (top.no_zone, top.suppressed) == (True, True)


@pytest.mark.rule("sacred-oil", "8")
def test_contact_shows_every_counter_and_combat_their_markers():
    trial = stack("0505").start(then=9)
    assert trial.table.view("a").units["Under"].losses == 0
    assert "16 to 11" in trial.preview("a", "attack 0506 with TD")
    assert "enemy losses" not in trial.preview("a", "attack 0506 with TD")
    assert "enemy losses +2" in odds(trial.send("a", "attack 0506 with TD")).for_attacker


@pytest.mark.rule("sacred-oil", "8")
def test_the_owner_chooses_the_top_counter_and_odds_come_from_what_is_known():
    trial = stack().start("b").send("b", "show Under", "done")
    assert list(trial.table.view("a").units) == ["TD", "Under"]
    assert "16 to 3" in trial.preview("a", "attack 0506 with TD")
    assert "Top" not in trial.report("a")


@pytest.mark.rule("sacred-oil", "8")
def test_road_mode_and_fatigue_show_only_while_a_unit_moves():
    trial = Position().unit("TD", TANKS, "0501", fatigue=1).unit("HQ", "SU headquarters brigade", "0501").start()
    seen = trial.send("a", "move TD HQ to 0503 by road").table.view("b").units
    assert (list(seen), seen["TD"].mode, seen["TD"].fatigue) == (["TD"], "road", 1)
    assert "HQ" not in trial.report("b")
    assert trial.send("a", "done").table.view("b").units["TD"].mode == "tactical"


def test_a_hidden_zone_halts_a_column_and_forces_a_deployed_unit_to_attack():
    def ambush():
        position = Position().unit("R", REGIMENT, "0401").unit("Bde", BRIGADE, "0505")
        return position.unit("HQ", "US headquarters brigade", "0505", cover=1).start(then=12)

    column = ambush().send("a", "move R via 0402 0403 0404 0405 by road")
    assert (at(column, "R"), len(column.events(Halted))) == ("0403", 1)
    assert odds(ambush().send("a", "move R via 0402 0403 0404 0405")).defence == 3


def disguised(state, side, chance):
    """A copy that differs in all that a side cannot know."""
    twin, view, enemy = state.clone(), GAME.view_of(state, side), other(side)
    spotted, examined = state.factions[side].spotted, examined_by(state, side)
    for unit in twin.units_of(enemy):
        if unit.at in twin.ships or unit.at in spotted:
            continue
        if unit.name not in view.units and unit.name not in twin.movers and not unit.group:
            del twin.units[unit.name]
            twin.secrets[enemy].lost.append(unit.name)
        elif unit.name not in twin.movers:
            unit.losses, unit.fatigue = chance.randrange(twin.counter(unit).steps), chance.randrange(3)
            unit.fuel_marker, unit.ammo_used = not unit.fuel_marker, chance.randrange(3)
            if unit.mode != "hedgehog" and not (unit.at in examined and twin.counter(unit).has_zone):
                unit.mode = chance.choice(["road", "tactical"])
    for squadron in twin.squadrons_of(enemy):
        if squadron.name not in view.squadrons:
            squadron.used, squadron.lost, squadron.damaged = not squadron.used, 0, 0
    for fleet in twin.fleets_of(enemy):
        fleet.patrol = not fleet.patrol
        for ship in twin.ships_of(fleet):
            ship.missiles_halved = not ship.missiles_halved
            ship.damaged ^= is_task_force(fleet) and view.fleets[fleet.name].detection < 3
    twin.secrets[enemy].contested, twin.secrets[enemy].lodged = [], []
    return twin


@pytest.mark.slow
@pytest.mark.parametrize(("scenario", "every"), [("road-to-tehran", 12), ("zagros-shield", 90), ("hormuz", 50)])
def test_nothing_shown_depends_on_what_a_side_cannot_know(scenario, every):
    chance, questions, differed = random.Random(1), [], []

    def compare(table):
        questions.append(table)
        side = table.state.phasing
        if len(questions) % every == 0 and isinstance(table.awaited.get(side), Acting) and len(differed) < 3:
            twins = [Table(GAME, table.state.clone()), Table(GAME, disguised(table.state, side, chance))]
            for twin in twins:
                twin.step(lambda *_: 1)
            differed.append(twins[0].state.encode() != twins[1].state.encode())
            assert all_that_is_shown(twins[0], side) == all_that_is_shown(twins[1], side)
        return table

    play(
        Table.start(GAME, scenario, ["detailed-supply", "reconnaissance"]), 3, ("random", "random"), at_question=compare
    )
    assert any(differed)
