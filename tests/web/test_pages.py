"""Starting, playing, watching and ending a match through the pages, without a browser."""

import json
import os
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest

from games.kit.catalogue import find_game
from pbem.accounts.models import Player
from pbem.lobby import creation
from pbem.matches import referee
from pbem.matches.models import Match, Notice
from pbem.matches.store import Rolled, Store
from pbem.web import dice_statistics
from tests.matches.playing import invited, play_out, player, resolved, send, started, window
from tests.web.clients import as_player, new_client
from tests.web.guarding import World

pytestmark = pytest.mark.django_db
ATTACK = "<script>alert(1)</script>"


def create(client, **fields):
    return client.post("/new/ambush/", {"scenario": "village", "side": "a", "offers_drafts": "on", **fields})


def post(name, match, path, **fields):
    return as_player(name).post(f"/matches/{match.id}/{path}/", fields)


def text_of(client, match, path=""):
    return client.get(f"/matches/{match.id}/{path}").content.decode()


def test_an_invitation_is_mailed_and_can_be_joined_with_a_phrase():
    create(as_player("red"), opponent="address", address="Blue@example.org", side="b", phrase="red's words")
    match = Match.objects.get()
    assert (match.seat("a").player, match.seat("b").joined) == (player("blue"), True)
    assert Notice.objects.filter(player=player("blue"), status="invited").exists()
    assert "You are invited" in text_of(as_player("blue"), match)
    post("blue", match, "join", phrase="quiet otter")
    assert "quiet otter" in text_of(as_player("red"), resolved(match), "dice/")
    assert match.steps == 1


def test_an_open_challenge_goes_to_the_first_who_takes_it():
    create(as_player("red"), opponent="anyone")
    match = Match.objects.get()
    assert match.id in as_player("blue").get("/").content.decode()
    post("blue", match, "join")
    assert post("green", match, "join").status_code == 404
    assert match.seat("b").player == player("blue")


def test_an_invitation_can_be_declined():
    match = invited()
    post("blue", match, "decline")
    assert "Called off by Blue" in text_of(as_player("red"), match)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"opponent": "address", "address": "nonsense"}, "is not an e-mail address"),
        ({"opponent": "address", "address": "new@example.org", "scenario": "moon"}, "has no scenario"),
        ({"opponent": "staff", "option": "wings"}, "has no option"),
    ],
)
def test_bad_terms_are_refused_with_the_reason(fields, reason):
    assert reason in create(as_player("red"), **fields).content.decode()
    assert (Match.objects.count(), Player.objects.count()) == (0, 1)


def test_invitations_are_limited(monkeypatch):
    monkeypatch.setattr(creation, "MOST_INVITATIONS_A_DAY", 4)
    red = as_player("red")
    names = ["blue"] * 4 + ["green", "grey"]
    statuses = [create(red, opponent="address", address=f"{name}@example.org").status_code for name in names]
    assert statuses == [302, 302, 302, 400, 302, 400]
    assert create(red, opponent="staff").status_code == 302


def test_the_home_page_puts_your_move_first():
    yours, theirs = started(), started()
    send(theirs, "a", "pass")
    page = as_player("red").get("/").content.decode()
    assert page.index("Your move") < page.index(yours.id) < page.index("<h2>Waiting") < page.index(theirs.id)


def test_a_player_of_both_sides_is_shown_the_side_to_move():
    red = as_player("red")
    create(red, opponent="myself")
    match = resolved(Match.objects.get())
    red.post(f"/matches/{match.id}/orders/?side=a", {"text": "lay 0702", "step": 1})
    assert red.get(f"/matches/{match.id}/").context["seat"].side == "b"
    assert red.get(f"/matches/{match.id}/?side=a").context["seat"].side == "a"
    assert not Notice.objects.exists()


def test_refused_orders_come_back_with_the_line_and_the_rule():
    match = World.build().match
    fields = {"text": "move R1 to 0203\r\nmove R2 to 0807", "step": 2}
    page = as_player("red").post(f"/matches/{match.id}/orders/", fields, follow=True).content.decode()
    assert "Line 2" in page
    assert "(rule 2)" in page
    assert "move R1 to 0203\nmove R2 to 0807</textarea>" in page
    assert resolved(match).steps == 2


def test_orders_from_an_old_page_are_kept_but_not_carried_out():
    match = World.build().match
    fields = {"text": "move R1 to 0203", "step": 1}
    page = as_player("red").post(f"/matches/{match.id}/orders/", fields, follow=True).content.decode()
    assert "moved on since" in page
    assert "move R1 to 0203</textarea>" in page
    assert window(match, "a").saved_draft() == ""
    assert resolved(match).steps == 2


def test_orders_too_long_to_keep_are_refused_and_leave_the_draft():
    match = World.build().match
    before = window(match, "a").saved_draft()
    assert "200,000" in post("red", match, "draft", text="x" * 200_001, step=2).json()["refused"]
    assert post("red", match, "orders", text="x" * 200_001, step=2).status_code == 302
    assert window(match, "a").saved_draft() == before != ""


def test_the_news_stays_until_there_is_more():
    match, blue = World.build().match, as_player("blue")
    text_of(blue, match)
    send(match, "a", "move R1 to 0203", "done")
    assert ["R1 moved" in text_of(blue, match) for _ in "12"] == [True, True]
    send(match, "b", "move B2 to 0705", "done")
    page = text_of(blue, match)
    assert ("R1 moved" in page, "B2 moved" in page) == (False, True)
    assert "R1 moved" in text_of(blue, match, "replay/3/")


def test_the_stamp_does_not_betray_the_opponents_desk():
    match, blue = World.build().match, as_player("blue")
    before = text_of(blue, match, "news/")
    send(match, "a", "standing defence ask")
    referee.save_draft(match.seat("a"), "done")
    assert text_of(blue, match, "news/") == before
    send(match, "a", "done")
    assert text_of(blue, match, "news/") != before


def test_a_spectator_sees_everything_once_it_is_over():
    match = World.build().match
    Match.objects.update(open_to_spectators=True)
    assert ">M<" not in text_of(new_client(), match, "replay/2/")
    post("blue", match, "orders", text="resign", step=2, back="match")
    resolved(match)
    assert ">M<" in text_of(new_client(), match, "replay/2/")
    assert json.loads(text_of(new_client(), match, "record.json"))["view"] == "full"
    assert "a noted secret" not in text_of(as_player("blue"), match) + text_of(new_client(), match)


def test_a_draw_takes_both_and_a_rematch_changes_sides():
    match = World.build().match
    post("red", match, "orders", text="draw", step=2, back="match")
    assert "red offers a draw" in text_of(as_player("blue"), match)
    post("blue", match, "orders", text="draw", step=2, back="match")
    assert resolved(match).verdict == "drawn by agreement"
    post("red", match, "rematch")
    assert [seat.holder for seat in Match.objects.exclude(pk=match.pk).get().seats.all()] == ["blue", "red"]


def test_a_sandbox_holds_only_the_sides_own_view():
    match = World.build().match
    post("blue", match, "sandbox")
    copy = resolved(Match.objects.get(sandbox=True))
    assert window(copy, "a").view.mines == {}
    assert window(copy, "a").view.squads == window(match, "b").view.squads
    assert copy.record != match.record


def test_names_chat_notes_and_orders_stay_text():
    match = World.build().match
    Player.objects.update(name=ATTACK)
    for path in ("say", "notes"):
        post("red", match, path, text=f"</textarea>{ATTACK}")
    referee.save_draft(match.seat("a"), f"# set aside {ATTACK}")
    fields = {"text": f"</textarea>{ATTACK}", "step": 2}
    pages = [as_player("red").post(f"/matches/{match.id}/orders/", fields, follow=True).content.decode()]
    pages += [post("red", match, "draft", **fields).json()["set_aside"]]
    pages += [text_of(as_player(name), match, path) for name in ("red", "blue") for path in ("", "about/", "dice/")]
    pages += [as_player("blue").get(path).content.decode() for path in ("/", "/account/")]
    assert not any("<script>alert" in page for page in pages)
    assert pages[0].count("&lt;script&gt;alert") >= 4


def test_the_map_takes_any_text():
    match, red = World.build().match, as_player("red")
    for text in ("", "\x00", "accept except 99", "next phase\ndone\n" * 20, "move", "x" * 300_000):
        fields = dict.fromkeys(("text", "piece", "hex", "lines"), text) | {"step": 2}
        for path in ("inspect", "describe", "overlays", "sketch"):
            answer = red.post(f"/matches/{match.id}/{path}/", fields).json()
        assert bool(answer["faults"]) == bool(text.strip("\x00"))


def test_every_page_of_a_finished_match_shows():
    match, red = play_out(started()), as_player("red")
    for path in ("", "about/", "dice/", "replay/", "replay/?after=999", f"replay/{match.steps}/", "?side=all"):
        assert red.get(f"/matches/{match.id}/{path}").status_code == 200
    assert red.get(f"/matches/{match.id}/replay/{match.steps + 1}/").status_code == 404
    assert "0604" in ElementTree.fromstring(text_of(red, match, "map.svg")).itertext()


def test_a_match_that_has_not_begun_shows_no_position():
    match, red = invited(), as_player("red")
    for path in ("sketch", "inspect", "describe", "overlays"):
        assert red.post(f"/matches/{match.id}/{path}/").status_code == 404
    for path in ("replay/", "standing/", "map.svg"):
        assert red.get(f"/matches/{match.id}/{path}").status_code == 404


def test_a_game_without_a_map_has_a_page_without_one():
    game = find_game("open-table")
    match = started(game.name, game.scenarios(game.components())[0].name)
    assert 'id="map"' not in text_of(as_player("red"), match)
    assert post("red", match, "sketch").json()["stacks"] == {}


def test_rolls_are_plotted_by_side_against_expectation():
    by_side = {(6, "a"): Counter({6: 12}), (6, "b"): Counter(range(1, 7)), (1000, "a"): Counter([5])}
    lucky, even = dice_statistics.plots(by_side, {"a": "Red", "b": "Blue"})
    assert (lucky.name, lucky.mean, lucky.expected, lucky.chance) == ("Red", 6, 2, 0)
    assert (even.name, even.chance, {bar.y for bar in even.bars}) == ("Blue", 100, {even.expected_y})


@pytest.mark.parametrize(("game", "shown"), [("second-fleet", 0), ("open-table", 10)])
def test_the_dice_log_reads_a_ten_sided_die_as_the_reports_do(game, shown, monkeypatch):
    match = started(game, find_game(game).scenarios(find_game(game).components())[0].name)
    monkeypatch.setattr(Store, "rolls", lambda *_: [Rolled(1, "all", 10, 10, "weather")])
    for page in ("", "dice/"):
        assert f'<b class="die">{shown}</b>' in text_of(as_player("red"), match, page)


def test_a_die_that_reads_from_zero_is_plotted_from_zero():
    (plot,) = dice_statistics.plots({(10, "a"): Counter([0])}, {"a": "Red"}, d10_from_zero=True)
    assert (plot.fair_mean, plot.bars[0][:2], plot.bars[-1].label) == (4.5, ("0", 1), "9")


_BEHIND_A_PROXY = """
import django, re
django.setup()
from django.test import Client
from pbem.accounts.links import new_link
from pbem.commands import prepare_database
prepare_database()
headers = {"Host": "127.0.0.1", "X-Forwarded-Proto": "https", "Origin": "https://games.example.org"}
client, link = Client(enforce_csrf_checks=True, headers=headers), new_link("ada@example.org")
path = link.removeprefix("https://games.example.org")
token = re.search('csrfmiddlewaretoken" value="(.*?)"', client.get(path).content.decode())[1]
answer = client.post(path, {"csrfmiddlewaretoken": token})
print(path[:9], answer.status_code, answer["Location"], answer.cookies["sessionid"]["secure"])
"""


@pytest.mark.slow
def test_signing_in_works_behind_an_https_proxy(tmp_path):
    settings = {"PBEM_HOME": str(tmp_path), "PBEM_BASE_URL": "https://games.example.org", "PBEM_DATABASE_URL": ""}
    environment = os.environ | settings | {"DJANGO_SETTINGS_MODULE": "pbem.settings"}
    done = subprocess.run([sys.executable, "-c", _BEHIND_A_PROXY], env=environment, capture_output=True, text=True)
    assert done.stdout == "/sign-in/ 302 / True\n", done.stderr


def test_an_invitation_and_an_open_challenge_say_how_many_mails_it_takes(client, monkeypatch):
    monkeypatch.setitem(vars(find_game("ambush")), "usual_mails", {"village": 23})
    invitation = referee.create_match("ambush", "village", [player("red"), player("blue")])
    challenge = referee.create_match("ambush", "village", [player("red"), None])
    client.force_login(player("blue"))
    paths = ("/", "/new/ambush/", f"/matches/{invitation.id}/", f"/matches/{challenge.id}/")
    assert [client.get(path).text.count("about 12 mails from each player") for path in paths] == [2, 1, 1, 1]
    assert client.get("/api/v1/games/ambush/").json()["scenarios"][0]["usual_mails"] == 23
