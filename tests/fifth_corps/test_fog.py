"""Two matches that differ only in NATO's secrets must look the same to the Pact and to a spectator."""

import json
import random

import pytest

from games.fifth_corps.position import GAME, position, scenario
from games.fifth_corps.state import Charge, Plotted
from games.kit.engine.briefing import brief
from games.kit.engine.players import random_player, staff_player
from games.kit.engine.runner import Table
from games.kit.engine.selfplay import play
from games.kit.testing import all_that_is_shown
from pbem.matches.recording import Setup
from pbem.matches.selfplay import RecordingScribe
from pbem.trust.exports import export

PROBES = (
    "strike VBK42",
    "attack 2633 with 29/20G",
    "march 20G to 2633",
    "nuke 2134 with bomb-10kt",
    "if enemy in 2633 then pass else done",
)


def with_other_secrets(table, chance):
    twin = Table.resume(GAME, table.save())
    state = twin.state
    secrets, cities = state.secrets, sorted(state.theatre.cities)
    for unit, hex in zip(secrets.statics.values(), chance.sample(cities, len(cities)), strict=False):
        unit.hex, unit.status, unit.fp = hex, "map", chance.randint(0, 4)
    secrets.lot = chance.randint(1, 999)
    secrets.plots = [Plotted("bomb-10kt", chance.choice(cities))] * chance.randint(0, 1)
    secrets.charges = [Charge("A/1/11C", state.turn)] * chance.randint(0, 2)
    saved = Table(GAME, state)
    saved.queues = twin.queues
    saved.step(lambda *_: pytest.fail("a die was rolled before the Pact's question"))
    return saved


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "players"), [(1, ("staff", "staff")), (2, ("random", "random"))])
def test_the_pact_is_shown_the_same_whatever_nato_hides(seed, players):
    chance, compared = random.Random(seed), []

    def compare(table):
        if (
            "a" in table.awaited
            and table.on_checkpoint
            and (not compared or table.state.turn > compared[-1])
            and len(compared) < 4
        ):
            twin = with_other_secrets(table, chance)
            assert twin.state.secrets != table.state.secrets
            assert all_that_is_shown(twin, "a", PROBES) == all_that_is_shown(table, "a", PROBES)
            assert brief(twin, "all") == brief(table, "all")
            compared.append(table.state.turn)
        return table

    play(Table.start(GAME, "battle-for-fulda", ["nuclear"]), seed, players, at_question=compare)
    assert len(compared) > 1


def seen_by_the_pact(game):
    told = [(audience, event) for audience, event in game.told if audience in ("all", "a")]
    return (
        told,
        [roll for roll in game.rolls if roll[0] in ("all", "a")],
        list(game.table.awaited),
        game.table.view("a").encode(),
    )


def test_a_hidden_battalion_changes_no_cost_preview_supply_or_error():
    def game(*secret):
        road = {" ".join(f"05{file:02}" for file in range(1, 21)): "road"}
        hexes = {"0515": "flat city", "0520": "flat exit-road"}
        units = "G gun 0510 fp=2", "T tank 0810", "P para airborne", "A armor 0517", "B armor 0517", *secret
        return position(
            *units, hexes=hexes, hexsides=road, air="a", change=lambda state: state.land.cities.update({"0515": "a"})
        )

    plain, hiding = game(), game("V static 0515 hidden")
    probes = (
        "move T via 0711 0612 0513 0514 0515",
        "attack 0515 with T",
        "interdict 0515",
        "drop P in 0514",
        "bombard V with G",
    )
    assert all_that_is_shown(plain.table, "a", probes) == all_that_is_shown(hiding.table, "a", probes)
    for each in (plain, hiding):
        each.pact("pass").nato("move A B via 0516 0515 0514 0614 0715 0815").end_turn()
    assert seen_by_the_pact(plain) == seen_by_the_pact(hiding)


@pytest.mark.parametrize("order", ["strike 0505", "nuke 0505 with bomb-10kt"])
def test_a_strike_on_a_hidden_battalion_is_rolled_and_told_in_private(order):
    def struck(*secret):
        sheet = {"air_points": {"a": 8}, "strike": "groups", "strike_targets": 1, "weapons": {"a": {"bomb-10kt": 2}}}
        game = position(
            "T tank 1010",
            "M armor 1515",
            *secret,
            sheet=sheet,
            options=["nuclear"],
            stage="preparation",
            air="a",
            then=2,
        )
        return game.pact(order, "done").nato("pass").end_turn()

    plain, hiding = struck(), struck("V static 0505 hidden")
    assert hiding["V"].fp
    assert "V now" in hiding.report("b")
    assert seen_by_the_pact(plain) == seen_by_the_pact(hiding)


def test_set_up_and_plots_look_the_same_whatever_nato_wrote():
    def opened(placing, plotting):
        game = scenario("battle-for-fulda", "nuclear").nato(placing).pact("done").nato(*plotting)
        return game.pact("forfeit", "done").nato("pass")

    one = opened("place VBK42 in 2633", ["pass"])
    another = opened("place VBK44 in 1738", ["plot bomb-10kt on 2048", "issue adm to A/1/11C"])
    assert seen_by_the_pact(one) == seen_by_the_pact(another)
    for player in (staff_player, random_player):
        assert player(one.table, "a", random.Random(0)) == player(another.table, "a", random.Random(0))


def test_the_ready_deployment_hides_the_static_battalions_by_a_private_roll():
    games = [scenario("battle-for-fulda", dice=[lot]).nato("pass") for lot in range(1, 5)]
    assert len({tuple(unit.hex for unit in game.state.secrets.statics.values()) for game in games}) > 1
    assert {game.rolls[0][0] for game in games} == {"b"}


@pytest.mark.parametrize("waking", ["attacked", "loss"])
def test_whether_nato_is_woken_does_not_show_that_a_strike_found_a_battalion(waking):
    def struck(*secret):
        units = "T tank 1010", "M armor 1515", *secret
        game = position(
            *units,
            sheet={"weapons": {"a": {"bomb-10kt": 2}}, "turns": 1},
            options=["nuclear"],
            stage="preparation",
            then=1,
        )
        return (
            game.nato("next phase", f"pass until {waking}")
            .pact("nuke 0505 with bomb-10kt", "done")
            .pact("flip T", "done")
        )

    plain, hiding = struck(), struck("V static 0505 hidden fp=3")
    assert hiding["V"].status == "destroyed"
    assert seen_by_the_pact(plain) == seen_by_the_pact(hiding)


def test_the_pacts_record_has_the_same_shape_whatever_nato_hides():
    def shape(placing, plotting):
        table = Table.start(GAME, "fifth-corps", ["nuclear"])
        dealer = RecordingScribe(0, Setup(GAME.name, GAME.revision, "", "fifth-corps", ["nuclear"], {}))
        for side, text in ("b", placing), ("a", "nuke 2633 with bomb-10kt\ndone"), ("b", plotting):
            dealer.step(table)
            dealer.order(table, side, text)
        dealer.step(table)
        assert list(table.awaited) == ["a"]
        entries = json.loads(export(dealer.recorder.written, "a"))["entries"]
        return table.state.secrets, [len(json.dumps(entry)) for entry in entries]

    struck, one = shape("place VBK42 in 2633", "plot bomb-10kt on 2048\nissue adm to A/1/11C")
    missed, another = shape("place VBK42 in 2134", "pass")
    assert (bool(struck.statics["VBK42"].fp), missed.statics["VBK42"].fp) == (True, 0)
    assert one == another
