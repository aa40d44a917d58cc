"""What the server tells the match page, the replay and the dice page."""

import re
from collections import Counter

import pytest

from games.kit.catalogue import find_game
from games.kit.engine.briefing import brief
from games.kit.engine.order_queue import Line
from games.kit.errors import Fault
from pbem.matches import draft_lines
from pbem.matches.dice_log import DiceLog
from pbem.matches.store import Store
from pbem.web.news import in_third_person
from tests.matches.playing import send, started, window
from tests.web.clients import as_player
from tests.web.test_sketch import red_to_move as table_with_red_to_move

pytestmark = pytest.mark.django_db


def sketch(match, text, **more):
    return as_player("red").post(f"/matches/{match.id}/sketch/", {"text": text, **more}).json()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("move A to 0101", 1),
        ("move A to 0101\nDone anyway # why not\n\n", 1),
        ("move A to 0101\ndone\nnext phase\npass until attacked", 1),
        ("done\nnext phase", 2),
        ("done\nnext phase\nmove A to 0101\ndone", 3),
        ("pass", 0),
    ],
)
def test_new_orders_go_above_the_lines_that_close_a_draft(text, count):
    assert draft_lines.open_lines(text) == count


def test_the_staffs_draft_in_the_box_gives_no_order_for_a_later_phase():
    passing = ["move A to 0101", "done", "next phase", "pass until attacked"]
    assert draft_lines.for_this_phase(passing) == passing
    assert draft_lines.for_this_phase(["done", "# Turn 2", "next phase", *passing]) == ["done"]


def test_the_staffs_draft_by_mail_says_where_it_goes_on_into_another_phase():
    match = started("light-division", "us-invasion-introductory")
    lines = window(match, "a").staff_draft()
    assert lines[lines.index("next phase") - 1].startswith("# The lines below play your next phase too: Turn 1")
    assert "next phase" not in as_player("red").post(f"/matches/{match.id}/staff/").json()["text"]


def test_insisting_puts_the_word_where_the_order_takes_it():
    language, slip = find_game("fifth-corps").language, Fault(2, "", "it would be lost", hint='End it with "anyway".')
    text = "# first\ntry move 1/11 to 1738 until loss"
    assert draft_lines.remedy(language, text, slip) == (2, "try move 1/11 to 1738 anyway until loss")
    assert draft_lines.remedy(language, text, Fault(2, "", "it is too far")) is None


def test_a_line_opens_in_its_form_whatever_surrounds_its_order():
    match = started()
    send(match, "a", "pass")
    send(match, "b", "pass")
    line = sketch(match, "", lines="if attacked then move r1 to 0203")["line"]
    assert (line["around"], line["values"]) == (["if attacked then ", ""], {"unit": "R1", "to": "0203"})
    assert sketch(match, "", lines="standing defence stand for R1")["line"]["around"] == ["standing ", " for R1"]
    assert sketch(match, "", lines="xyzzy")["line"] is None


def test_a_script_that_has_been_carried_out_is_not_listed_as_waiting():
    table = table_with_red_to_move()
    queue = table.queues["b"]
    for text, turn, listed in [("done anyway", 1, False), ("pass until loss", 0, False), ("pass until loss", 1, True)]:
        queue.script, queue.turn = [Line(1, text)], turn
        assert brief(table, "b").queued == [text] * listed


def test_a_finished_replay_names_the_opponent_and_the_phase_that_was_played():
    match, red = started(), as_player("red")
    for side, text in [("a", "pass"), ("b", "pass"), ("a", "move R2 to 0304\ndone"), ("b", "move B1 to 0404\ndone")]:
        send(match, side, text)
    send(match, "b", "standing defence stand")
    send(match, "a", "move R2 to 0404", "done")
    fight = match.steps
    send(match, "a", "resign")
    frame = red.get(f"/matches/{match.id}/replay/{fight}/").json()
    blue = match.seat("b").side_name
    assert any(
        each["text"].startswith(f'{blue}\'s "standing defence stand" answered for {blue}') for each in frame["events"]
    )
    last_of_turn = red.get(f"/matches/{match.id}/replay/{fight - 1}/").json()
    assert (last_of_turn["when"], window(match, "a").scene_after(fight - 1).when) == ("Turn 1", "Turn 2")
    assert in_third_person('Your "say you" answered for you.', "Red") == 'Red\'s "say you" answered for Red.'


def test_a_side_is_offered_only_its_own_standing_orders():
    match, policies = started("fifth-corps", "battle-for-fulda"), find_game("fifth-corps").language.policies
    offered = {}
    for name, side in (("red", "a"), ("blue", "b")):
        page = as_player(name).get(f"/matches/{match.id}/standing/").text
        offered[side] = re.findall(r'data-kind="(.*?)"', page)
        assert offered[side] == [kind for kind, policy in policies.items() if policy.applies(window(match, side).view)]
    assert offered["a"] != offered["b"]


def test_a_roll_is_listed_under_the_side_whose_order_it_was_for():
    match = started("open-table", "any-game")
    send(match, "b", "next phase", "roll d6 for blue")
    send(match, "a", "roll d6 for red", "done")

    def sides():
        return {roll.why: side for roll, _, side in DiceLog(window(match, "a"))}

    assert sides() == {"red": "a", "blue": "b"}
    Store(match).forget("rollers")
    assert sides() == {"red": "", "blue": ""}


def test_the_dice_log_counts_and_pages_only_the_rolls_that_the_viewer_may_see():
    match = started("open-table", "any-game")
    for number in range(10):
        send(match, "a", f"roll d6 for open {number}", f"roll d10 secretly for secret {number}")
        if number == 4:
            Store(match).forget("dice tally")  # as in a match from release 1.0
    red, blue = DiceLog(window(match, "a")), DiceLog(window(match, "b"))
    assert (len(red), len(blue), list(blue.counts)) == (20, 10, [(6, "a")])
    assert [each.roll for each in red] == window(match, "a").rolls()[::-1]
    assert blue.counts[6, "a"] == Counter(roll.value for roll in window(match, "b").rolls())
    assert [each.roll.why for each in blue[7:9]] == ["open 2", "open 1"]


def test_the_news_keeps_all_that_the_opponent_did_since_the_players_last_orders():
    match, blue = started("open-table", "any-game"), as_player("blue")
    for words in ("first", "second", "third"):
        send(match, "a", f"log {words}")
        page = blue.get(f"/matches/{match.id}/").text
    assert re.findall(r"logged: &quot;(\w+)", page)[:3] == ["first", "second", "third"]


def test_no_card_is_offered_before_it_is_drawn():
    position = sketch(started("open-table", "any-game"), "deck events of 1-20\ndeal 7\nflip 1")
    assert position["hand"] == []
    assert [each["text"] for each in position["options"] if each["form"] in ("Play", "Discard", "Retrieve")] == []


def test_with_nobody_on_the_map_it_opens_on_the_entries_and_a_hex_offers_what_can_go_there():
    match = started("fifth-corps", "rhein-main-raid")
    position = sketch(match, "")
    assert position["focus"][0] in position["entries"]
    offered = as_player("red").post(f"/matches/{match.id}/inspect/", {"hex": "2648"}).json()["options"]
    assert {"assign 20G to 2648", "assign 39G to 2648"} <= {each["text"] for each in offered}
    inland = window(match, "a").sketch("").options_at("2621")
    assert not any(str(each.order).startswith("assign") for each in inland)


def test_the_page_sums_up_the_news_and_says_who_won():
    match = started()
    for side, *lines in (("a", "pass"), ("b", "pass"), ("a", "move R1 to 0203", "done")):
        send(match, side, *lines)
    [(line, kind)] = as_player("blue").get(f"/matches/{match.id}/").context["brief"]
    assert (line.startswith("R1 moved"), kind) == (True, "other")
    send(match, "b", "resign")
    pages = [as_player(name).get(f"/matches/{match.id}/").text for name in ("red", "blue")]
    assert [re.findall("You won|You lost", page) for page in pages] == [["You won"], ["You lost"]]
