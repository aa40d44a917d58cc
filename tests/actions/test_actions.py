"""One small action is declared here, and tried through every door."""

import shutil
import sys
from typing import Annotated, Literal

import pytest
from django.urls import path
from msgspec import Meta

from games.kit.errors import Refused
from pbem import action_list, urls
from pbem.actions import SEAT, PlayerAction
from pbem.actions.reading import from_line, usage
from pbem.api.actions import any_action
from pbem.api.base import SeatEndpoint
from pbem.mail.commands import COMMANDS
from pbem.mail.commands.actions import with_actions
from pbem.matches import chat
from pbem.web.actions import action_view
from tests.mail.correspondence import RED, answer, by_recipient, sent, status_of, text_of
from tests.matches.playing import player, started

pytestmark = pytest.mark.django_db
urlpatterns = []


class Cheer(PlayerAction, tag="cheer"):
    """Cheer your troops on."""

    about, confirmation = SEAT, "It is loud."
    times: Annotated[int, Meta(ge=1, le=3)]
    words: str
    tone: Literal["glad", "grim"] = "glad"
    softly: bool = False

    @classmethod
    def why_not(cls, seat, player):
        return "Only side a can cheer" if seat.side == "b" else ""

    def do(self, seat, player):
        chat.say(seat, self.words * self.times)
        if self.softly:
            raise Refused("Nobody heard")
        return f"A {self.tone} cheer."


@pytest.fixture
def match(monkeypatch, settings):
    """Build the doors again, as a restart would."""
    monkeypatch.setattr(action_list, "MODULES", [sys.modules[__name__], *action_list.MODULES])
    monkeypatch.setitem(COMMANDS, "cheer", with_actions([])["cheer"])
    endpoint = type("Fresh", (SeatEndpoint,), {"post": any_action(SEAT, "Do it.")})
    urlpatterns[:] = [
        path("matches/<slug:code>/do/", action_view(SEAT)),
        path("api/v1/matches/<slug:code>/actions/", endpoint.as_view()),
        *urls.urlpatterns,
    ]
    settings.ROOT_URLCONF = __name__
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    return started(door="mail")


def cheers(match):
    return [said.text for said in chat.conversation(match)]


def test_it_has_a_form_for_those_who_may_do_it(match, client):
    page, do = f"/matches/{match.id}/about/", f"/matches/{match.id}/do/"
    client.force_login(player("red"))
    shown = client.get(page).text
    assert all(words in shown for words in ("Cheer your troops on.", "It is loud.", 'max="3"', f'action="{do}"'))
    form = {"action": "cheer", "times": "2", "words": "Ho", "tone": "grim", "softly": "False", "form_key": "a.b"}
    assert "It is loud." in client.post(do, form, follow=True).text
    form["confirmed"] = ""
    client.post(do, form)
    assert "A grim cheer." in client.post(do, form, follow=True).text
    assert "Times may be 3 at most" in client.post(do, form | {"times": "4"}, follow=True).text
    assert "Nobody heard" in client.post(do, form | {"softly": "True"}, follow=True).text
    client.force_login(player("blue"))
    assert "Cheer your troops on." not in client.get(page).text
    assert "Only side a" in client.post(do, form | {"words": "Hm"}, follow=True).text
    assert cheers(match) == ["HoHo"]


def test_it_has_an_endpoint(match, client):
    def call(who, key="", **fields):
        client.force_login(player(who))
        body, url = {"action": "cheer", "times": 2, "words": "Ho"} | fields, f"/api/v1/matches/{match.id}/actions/"
        return client.post(url, body, "application/json", headers={"Idempotency-Key": key})

    assert call("red", "once").json() == call("red", "once").json() == {"said": "A glad cheer."}
    refused = [call("red", times=4), call("red", tiems=1), call("red", softly=True), call("blue"), call("nosy")]
    assert [each.status_code for each in refused] == [400, 400, 422, 422, 404]
    assert cheers(match) == ["HoHo"]


def test_it_has_a_mail_command_with_help(match):
    report = by_recipient(sent())[RED]
    assert "cheer TIMES WORDS [tone=] [softly=]: Cheer your troops on." in text_of(answer(report, "help cheer"))
    assert status_of(answer(report, "cheer 4 Ho")) == status_of(answer(report, "cheer 1 Ho softly=yes")) == "refused"
    assert "It is loud." in text_of(answer(report, "Cheer 1 On, Red! tone=GRIM"))
    assert "A grim cheer." in text_of(answer(report, "Cheer 1 On, Red! tone=GRIM confirm"))
    assert cheers(match) == ["On, Red!"]


def test_quotation_marks_keep_words_together():
    assert from_line(Cheer, '2 "a=b c" softly=no') == Cheer(2, "a=b c")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("2", "words is missing"),
        ("0 Ho", "times must be at least 1"),
        ("two Ho", "times must be a whole number"),
        ("2 Ho tone=loud", '"loud" is not a choice for tone'),
        ("2 Ho softly=perhaps", "softly must be yes or no"),
        ("2 Ho volume=3", "there is no setting called volume"),
    ],
)
def test_a_wrong_line_gets_the_reason_and_the_usage(line, why):
    with pytest.raises(Refused) as refusal:
        from_line(Cheer, line)
    assert str(refusal.value) == f'{why}. Write "{usage(Cheer)}".'
