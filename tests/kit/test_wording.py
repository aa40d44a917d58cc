"""Orders as people write them are brought to the orders' own syntax, and talk never is."""

import pytest

from games.fifth_corps.position import position as fifth_corps
from games.kit.catalogue import find_game
from games.kit.engine import effort
from games.kit.engine.dry_run import PartlyWrong, check, preview
from games.kit.engine.submissions import read_submission, read_typed
from games.kit.errors import Refused
from games.kit.language.frames import frame_of, terms_of
from games.kit.orders import Order
from tests.kit.wording_tables import FOLDER, position, rows, understood

GAMES = sorted(path.stem for path in FOLDER.glob("*.txt"))
PACT = ("fifth-corps", ("a", "Acting", 2))


@pytest.mark.parametrize("game", GAMES)
def test_a_wargamers_lines_are_understood(game):
    table = list(rows(FOLDER / f"{game}.txt"))
    read = {typed: understood(game, asked, typed) for asked, typed, _ in table}
    assert {typed: "?" if text[0] == "?" else text for typed, text in read.items()} == {row[1]: row[2] for row in table}


@pytest.mark.parametrize("game", GAMES)
def test_what_is_recorded_means_the_same_without_loose_reading(game):
    for asked, typed, meant in rows(FOLDER / f"{game}.txt"):
        if meant != "?":
            rules, view, side, question = position(game, asked)
            loose = read_typed(rules, view, side, question, typed)
            assert read_submission(rules, view, side, loose.script).understood == loose.understood
            assert read_typed(rules, view, side, question, loose.script).script == loose.script


@pytest.mark.parametrize("game", [*GAMES, "open-table"])
def test_every_wording_fits_its_syntax(game):
    assert all(frame_of(order) for order in find_game(game).language.orders if order.wording)
    assert all(terms_of(policy).meanings for policy in find_game(game).language.policies.values())
    assert not [order for order in find_game(game).language.orders if vars(Order).keys() & order.__struct_fields__]


@pytest.mark.parametrize(
    "talk",
    [
        "should 29/20G attack Giessen?",
        "Should 29/20G attack Giessen",
        "will 29/20G attack Giessen",
        "Will the 29/20G attack Giessen",
        "29/20G attacks Giessen?",
        "don't move 29/20G to 2038",
        "29/20G does not attack 2038",
        "29/20G never moves to 2038",
        "no attack on 2038 with 29/20G",
        "your A/1/11C attacked 2038",
        "A/1/11C attacks 29/20G",
        "A/1/11C attacks 2038",
        "A/1/11C moved to 2038",
        "HOW/11 bombards DAG/20G",
        "HOW/11 strikes 2038",
        "I attacked 2038 with 29/20G",
        "29/20G has moved to 2038",
        "29/20G moved to 2038 last turn",
        "29/20G attacks 2038 next turn",
        "29/20G was attacked in 2038",
        "29/20G is attacked at 2038",
        "29/20G might attack 2038",
        "29/20G would attack 2038",
        "I would attack 2038 with 29/20G",
        "29/20G is in 2038",
        "29/20G is at Fulda",
        "29/20G moves north of Fulda",
        "29/20G moves away from Fulda",
        "29/20G moves around Fulda",
        "29/20G and the tanks move to 2038",
        "29/20G, 67/20G to 2038, 2039",
        "29/20G moves from Fulda to 2038",
        "29/20G moves to 2038 or 2039",
        "29/20G attacks 2038 with artillery",
        "move 2 units to 2038",
        "Nice attack on 2038",
        "29/20G looks strong in Fulda",
        "29/20G shines at Fulda",
        "I reckon 29/20G attacks Giessen",
        "29/20G cancels its attack on Giessen",
        "29/20G rumbled into Fulda",
        "29/20G abandons Fulda",
        "29/20G and the cooks rumble to Fulda",
        "29/20G rumbles to Fulda via Atlantis",
        "29/20G rumbles to Fulda when the bridge is up",
        "29/20G rumbles 3 hexes to Fulda",
        "29/20G attacks Giessen. Just kidding",
        "29/20G nach 2038",
        "Ich glaube, am Ende wird es ein",
        "I forfeit",
        "29/20G attacks 2038, using the general's bonus.",
        "29/20G attacks 2038. Advance if the swine has bolted.",
        "29/20G attacks 2038. Retreat if it's too hot.",
        "29/20G attacks 2038. Follow up if you can.",
        "29/20G attacks 2038. Hit them hard.",
        "Never retreat towards Fulda",
        "29/20G does not always retreat",
        "29/20G never retreated",
        "You never retreat",
        "A/1/11C never retreats",
        "Should 29/20G never retreat?",
        "29/20G must never retreat unless it is surrounded",
        "29/20G must never retreat this turn",
        "Don't hold Giessen at all costs",
        "Never support with RAG/39G",
        "29/20G must never use nukes",
        "They blow the bridge between 0521 and 0522",
        "Blew the bridge between 0521 and 0522",
        "their 29/20G moves to 2038",
        "the enemy 29/20G moves to 2038",
        "NATO 29/20G moves to 2038",
    ],
)
def test_talk_and_what_is_half_said_are_never_carried_out(talk):
    assert understood(*PACT, talk)[:2] in ("? ", "~ ")


@pytest.mark.parametrize(
    ("game", "asked", "typed", "offered"),
    [
        (*PACT, "29/20G might sneak over to Giessen", 'Nearest to it is "move 29/20G to 2621".'),
        (*PACT, "atack 2038 with 29/20G", 'Nearest to it is "attack 2038 with 29/20G".'),
        (*PACT, "march 39G to Giesen", 'Nearest to it is "march 39G to 2621".'),
        (*PACT, "should 29/20G attack Giessen?", 'To order it, write "attack 2621 with 29/20G".'),
        (*PACT, "We never retreat unless it is hopeless", 'Nearest to it is "standing retreat never".'),
        (*PACT, "29/20G moves to 1415 and then blows the bridge to 1315", 'via 1415", which leaves out "blows".'),
        (*PACT, "The units in Idstein must never retreat", '"standing retreat never", which leaves out "idstein".'),
        (*PACT, "Attach the cooks at 1448", 'cannot be read as an order. Nearest to it is "attach UNIT at 1448".'),
        ("light-division", ("a", "SetUp", 1), "107 at the Silkworm site", "1034 (Silkworm Site 1) or 4626"),
        ("light-division", ("a", "SetUp", 1), "107 at the Silkworm site", '"place 107 in 1034" or "place 107 in 4626"'),
    ],
)
def test_a_refusal_offers_orders_to_copy(game, asked, typed, offered):
    assert offered in understood(game, asked, typed)


def test_lines_in_the_orders_own_syntax_are_recorded_as_typed():
    text = "MOVE 29/20, to 2038 # first\n\nif attacked then pass\nelse flip 67/20G\ndone"
    assert read_typed(*position(*PACT), text).script == text


@pytest.mark.parametrize(
    "line", ["29/20G and " * 35 + "go", "29/20G moves to 2038, " * 18, "the a my " * 40 + "attack"]
)
def test_tangled_lines_cost_a_bounded_amount_of_work(line):
    arguments = position(*PACT)
    with effort.limited(400_000, AssertionError), pytest.raises(Refused):
        read_typed(*arguments, f"{line} nowhere\n" * 100)


def test_a_bridge_is_found_from_one_of_its_hexes_or_from_the_unit_there():
    one = fifth_corps("T tank 0505", hexsides={"0505 0506": "river road bridge"}).table
    assert check(one, "a", "blow the bridge at 0505").submission.script == "demolish 0505 0506"
    assert check(one, "a", "T blows the bridge").submission.script == "demolish 0505 0506 by T"
    two = fifth_corps("T tank 0505", hexsides={"0504 0505 0506": "river road bridge"}).table
    with pytest.raises(Refused, match='"demolish 0505 0504" or "demolish 0505 0506"'):
        check(two, "a", "blow the bridge at 0505")


def test_all_artillery_in_range_leaves_out_the_rest():
    table = fifth_corps("T tank 0503", "A gun 0504", "B gun 0101 range=2", "N armor 0507").table
    typed = "T moves to 0506 and attacks 0507 with all artillery in range"
    assert check(table, "a", typed).submission.script == "move T to 0506\nattack 0507 with T support A"


@pytest.mark.parametrize("game", GAMES)
def test_each_choice_of_each_standing_order_can_be_said_without_its_syntax(game):
    asked, *_ = next(rows(FOLDER / f"{game}.txt"))
    for kind, policy in find_game(game).language.policies.items():
        slot = terms_of(policy).slots[0]
        for choice in slot.field.kind if isinstance(slot.field.kind, tuple) else ():
            meant = policy(**{slot.name: [choice] if slot.field.many else choice})
            assert understood(game, asked, f"From now on, {kind}: {choice.replace('-', ' ')}.") == f"standing {meant}"


def test_toward_goes_as_far_as_the_unit_can():
    game = fifth_corps("T tank 0101").pact("T heads toward 0910")
    distance = game.game.board(game.state).grid.distance
    assert 0 < distance(game["T"].hex, "0910") < distance("0101", "0910")


def test_toward_in_sacred_oil_stops_short_of_the_enemy():
    rules, view, side, question = position("sacred-oil", ("a", "Acting", 1))
    (move,) = question.expand(view, rules.language.order("move 108MRD toward I4030"))
    assert move.is_legal(view, side)
    assert 0 < view.grid.distance(move.to, "I4030") < view.grid.distance(view.units["108MRD"].at, "I4030")


def test_a_preview_with_wrong_lines_shows_the_good_ones():
    table = fifth_corps("T tank 0505", "U tank 0101").table
    with pytest.raises(PartlyWrong) as refusal:
        preview(table, "a", "U dances\nT moves to 0506\nattack 0909 with U")
    assert [fault.line for fault in refusal.value.faults] == [1, 3]
    assert [(each.line, each.order) for each in refusal.value.rest.foreseen] == [(2, "move T via 0506")]


def test_a_guess_names_all_that_it_passes_over():
    typed = "29/20G attacks 2038, using the general's bonus. 67/20G sashays to 2138."
    (guess,) = read_typed(*position(*PACT), typed).guesses
    assert ("general's bonus" in guess.why, "sashays" in guess.why) == (True, True)
