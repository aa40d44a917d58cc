"""The API and the client say what they replace, and give earlier drafts back."""

from pbem.matches import referee
from tests.api.holding import Holder


def test_a_replaced_draft_is_announced_and_kept(red):
    answers = [red.request("put", "draft/", {"text": text, "question": 1}) for text in ("lay 0701", "lay 0702")]
    assert [(each.status_code, each.get("Draft-Set-Aside")) for each in answers] == [(204, None), (204, "true")]
    assert red.get("earlier-drafts/")["drafts"] == [{"question": 1, "text": "lay 0701", "was_sent": False}]


def test_sealed_orders_outlast_an_empty_text_and_their_replacement_is_told(red):
    red.order("lay 0701")
    assert red.refusal("post", "orders/", {"text": "", "question": 1})[0] == 422
    assert red.order("lay 0702")["replaced"] == ["lay 0701"]


def test_the_client_prints_an_earlier_draft(site, match, tmp_path, capsys):
    holder = Holder(tmp_path / "red").at(site, "red")
    for text in ("lay 0701", "lay 0702"):
        referee.save_draft(match.seat("a"), text)
    assert holder("draft", match.id).splitlines()[1:] == ["lay 0702"]
    assert "--earlier 1" in capsys.readouterr().err
    assert holder("draft", match.id, "--earlier", "1").splitlines()[1:] == ["lay 0701"]
