import pytest

from pbem.matches import referee
from pbem.matches.models import Match
from pbem.matches.replay import replay
from pbem.packs.scans import scan_for
from pbem.trust.checker import check
from pbem.trust.exports import read_export
from tests.api.calling import Caller
from tests.matches import playing
from tests.packs.making import NAMED_MILL, own_pack

pytestmark = pytest.mark.django_db
AMBUSH = {"game": "ambush", "scenario": "village"}


def test_two_players_go_from_an_invitation_to_a_record_that_replays():
    red, blue = Caller("red"), Caller("blue")
    red.match = red.post("/matches/", **AMBUSH, opponent="Blue@example.org", side="a", phrase="red words")["id"]
    (invitation,) = blue.get("/matches/?status=inviting")["results"]
    blue.match = invitation["id"]
    assert (blue.match, invitation["side"], invitation["your_move"]) == (red.match, "b", False)
    assert blue.refusal("get", "view/") == (422, "The match has not begun.")
    blue.post("join/", phrase="blue words")
    receipts = []
    while red.get()["status"] == "running":
        mover = red if red.get("/matches/?your_move=true")["count"] else blue
        receipts.append(mover.post("orders/", **mover.get("staff-draft/"))["receipt"])
    checked = check(read_export(blue.request("get", "record/").content), receipts)
    assert replay(checked) == red.get()["question"]
    assert [entry.body["phrase"] for entry in checked.entries[1:3]] == ["red words", "blue words"]
    assert red.get()["result"]["verdict"] in red.get("events/?limit=500")["results"][-1]["text"]
    assert red.get("view/")["asked"] is None


def test_an_open_challenge_is_taken_once():
    red, blue, green = Caller("red"), Caller("blue"), Caller("green")
    blue.match = green.match = red.post("/matches/", **AMBUSH, opponent="anyone", side="b")["id"]
    assert (red.get("/challenges/")["count"], blue.get("/challenges/")["count"]) == (0, 1)
    assert blue.post("join/")["side"] == "a"
    assert green.refusal("post", "join/", {})[0] == 404
    assert green.get("/challenges/")["results"] == []


def test_a_refused_match_leaves_nothing_behind(django_user_model):
    red = Caller("red")
    for wrong in ({"game": "chess"}, {"scenario": "city"}, {"options": ["fog"]}, {"anchor": "0" * 64}):
        assert red.refusal("post", "/matches/", AMBUSH | {"opponent": "new@example.org"} | wrong)[0] == 422
    assert (Match.objects.count(), django_user_model.objects.count()) == (0, 1)


def test_a_new_match_takes_its_clock_from_the_terms():
    terms = {"clock_kind": "fixed", "clock_hours": "48"}
    made = Caller("red").post("/matches/", **AMBUSH, opponent="staff", terms=terms)
    assert made["clock"] == {"kind": "fixed", "hours": 48}


def test_a_new_match_takes_its_clock_and_pack_as_fields_of_their_own():
    own, clock = own_pack(files=NAMED_MILL, scanned=True), {"kind": "bank", "hours": 96}
    made = Caller("red").post("/matches/", **AMBUSH, opponent="staff", clock=clock, pack=str(own.pk))
    assert (made["clock"], made["pack"], scan_for(Match.objects.get())) == (clock, own.stored_id, own.scan)


def test_a_match_and_its_rematch_keep_the_scan_of_their_pack():
    red, own = Caller("red"), own_pack(files=NAMED_MILL, scanned=True)
    red.match = red.post("/matches/", **AMBUSH, opponent="staff", terms={"pack": str(own.pk)})["id"]
    red.post("rematch/")
    assert [(match.pack_id, scan_for(match)) for match in Match.objects.all()] == [(own.stored_id, own.scan)] * 2


def test_invitations_are_limited_as_on_the_web():
    red, body = Caller("red"), AMBUSH | {"opponent": "blue@example.org"}
    assert [red.request("post", "/matches/", body).status_code for _ in range(4)] == [201, 201, 201, 422]


def test_options_follow_the_draft_and_a_preview_sends_nothing(red, blue):
    red.order("lay 0702")
    blue.order("lay 0101")
    receipt, actors = red.get()["receipt"], red.post("options/")["actors"]
    first = red.post("options/", actor="R1")["options"][0]
    assert first in red.post("options/", target=first["hex"])["options"]
    assert red.post("options/", text=first["text"])["actors"] == [name for name in actors if name != "R1"]
    preview = red.post("preview/", text=first["text"].upper())
    assert (preview["understood"], preview["phase_stays_open"]) == ([first["text"]], True)
    assert red.get()["receipt"] == receipt


def test_wrong_and_late_orders_say_why(red, blue):
    (fault,) = red.request("post", "orders/", {"text": "lay 0702\nlay 0703", "question": 1}).json()["faults"]
    assert (fault["line"], fault["rule"]) == (2, "1")
    red.order("lay 0702")
    blue.order("pass")
    assert red.refusal("post", "orders/", {"text": "pass", "question": 1})[0] == 409
    assert red.refusal("put", "draft/", {"text": "pass", "question": 1})[0] == 409
    assert red.get()["your_move"]


def test_drafts_notes_and_chat_are_shared_with_the_other_doors(match, red, blue):
    red.ok("put", "draft/", {"text": "lay 07", "question": 1})
    red.ok("put", "notes/", {"text": "<b>Größe</b>"})
    red.post("chat/", text="Good luck")
    window = playing.window(match, "a")
    assert (
        (window.saved_draft(), window.notes())
        == (red.get("draft/")["text"], "<b>Größe</b>")
        == ("lay 07", "<b>Größe</b>")
    )
    assert [(line["side"], line["text"]) for line in blue.get("chat/")["results"]] == [("a", "Good luck")]


def test_standing_orders_never_answer_the_question(red):
    red.post("standing/", text="standing defence stand")
    assert red.get("standing/")["given"] == ["standing defence stand"]
    for text in ("", "standing defence hide\nlay 0702"):
        assert red.refusal("post", "standing/", {"text": text})[0] == 422
    assert red.get()["your_move"]


def test_a_draw_is_offered_withdrawn_and_agreed(red, blue):
    red.post("draw/")
    assert blue.get()["seats"][0]["offers_draw"]
    red.ok("delete", "draw/")
    blue.post("draw/")
    assert red.get()["result"] is None
    red.post("draw/")
    assert (red.get()["result"]["winner"], red.get()["result"]["decided"]) == (None, True)


def test_resign_rematch_and_decline(red, blue):
    red.post("resign/")
    assert red.get()["result"]["winner"] == "b"
    again = red.post("rematch/")
    blue.match = again["id"]
    assert (again["side"], blue.post("decline/")["result"]["decided"]) == ("b", False)


def test_a_sandbox_is_played_from_both_sides(red):
    red.match = red.post("sandbox/")["id"]
    red.post("orders/?side=b", text="lay 0101", question=1)
    assert (red.get()["side"], red.get()["sandbox"], red.get("?side=b")["your_move"]) == ("a", True, False)


def test_history_and_pictures_are_of_the_step_asked_for(red, blue):
    red.order("lay 0702")
    blue.order("pass")
    red.order("move R1 to 0203")
    assert [len(red.get(f"scenes/{step}/")["markers"]) for step in (1, 2)] == [0, 1]
    assert red.refusal("get", "scenes/4/")[0] == red.refusal("get", "map.svg?step=0")[0] == 404
    (moved,) = red.get("events/?after=2")["results"]
    assert (moved["fields"]["is"], moved["traces"][0]["path"][-1]) == ("Moved", "0203")
    assert red.request("get", "map.png", Accept="image/png").content.startswith(b"\x89PNG")
    assert red.request("get", "map.svg?step=1").content != red.request("get", "map.svg").content
    assert red.refusal("get", "map.png?around=9999")[0] == 422
    assert "0102" in next(each for each in red.get("board/")["hexes"] if each["hex"] == "0101")["neighbours"]


def test_a_game_gives_its_syntax_to_anyone():
    syntax = Caller().get("/games/ambush/syntax/")
    assert "move R1 to 0303" in [order["example"] for order in syntax["orders"]]
    assert [policy["name"] for policy in syntax["standing"]] == ["Defence", "OnSkip"]
    assert Caller().get("/games/ambush/")["scenarios"][0]["sides"] == {"a": "Red", "b": "Blue"}


def test_a_frozen_match_goes_on_once_both_confirm(match, red, blue):
    referee.freeze(match)
    assert red.refusal("post", "confirm-receipt/", {"receipt": "pbem1"})[0] == 422
    assert red.post("confirm-receipt/", receipt=match.receipt)["match"]["status"] == "frozen"
    assert blue.post("confirm-receipt/", receipt=match.receipt)["match"]["your_move"]


def test_a_halted_match_shows_its_history_and_is_continued(match, red, blue):
    Match.objects.update(status="halted", problem="somewhere")
    assert (red.refusal("get", "view/")[0], red.get("scenes/1/")["when"]) == (422, "Turn 1")
    assert red.post("continue/") == {"match": None}
    assert blue.post("continue/", step=1)["match"]["continues"] == match.id


def test_a_withheld_record_is_given_once_the_match_is_abandoned(match, red):
    referee.end(match, "restored", decided=False)
    Match.objects.update(withheld=True)
    assert red.refusal("get", "record/?view=full")[0] == 422
    assert red.post("abandon/")["result"]["revealed"]
    assert red.get("record/")["view"] == "full"
