import base64
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from pbem.clubs.models import Club, Competition
from tests.clubs.founding import SECRETARY, decide, join, open_club_matches
from tests.mail.correspondence import answer, attachments, by_recipient, new_mail, post, reply, status_of, text_of
from tests.matches.playing import player

pytestmark = pytest.mark.django_db
SEC, ANN, BOB = (f"{name}@example.org" for name in (SECRETARY, "ann", "bob"))
LIST = b"Name;E-mail;Rank\r\nAnn Lee;ann@example.org;2\r\nBob O'Neil;bob@example.org;1\r\n"


@pytest.fixture(autouse=True)
def empty_mailbox(settings):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)


@pytest.mark.slow
def test_a_club_by_mail_alone():
    player(SECRETARY)
    (desk,) = post(new_mail(SEC, "help"))
    assert "counts only in a reply" in text_of(post(new_mail(SEC, "club found Forged"))[0])
    assert '"hex-fans"' in text_of(answer(desk, "Club found Hex Fans"))
    assert "event NUMBER bid a|b POINTS [against=]" in " ".join(text_of(answer(desk, "club")).split())
    with_list = reply(desk, "club hex-fans import confirm")
    with_list.add_attachment(LIST, "text", "csv", filename="Members.CSV")
    mails = by_recipient(post(with_list))
    assert "Invited: 2" in text_of(mails[SEC])
    terms = "club hex-fans announce ladder ambush village “Winter Ladder” sides=bids drafts=no clock_hours=24"
    post(reply(desk, terms))
    event = Competition.objects.get()
    assert (str(event), event.terms.drafts, event.terms.clock.hours) == ("Winter Ladder", False, 24)
    for address in (ANN, BOB):
        answer(mails[address], f"club hex-fans join\nevent {event.pk} enter")
    assert status_of(answer(mails[ANN], f"event {event.pk} start")) == "refused"
    post(reply(desk, f"event {event.pk} start"))
    asked = by_recipient(post(reply(mails[ANN], f"event {event.pk} challenge bob o'neil")))
    assert "bid a|b POINTS" in text_of(answer(asked[BOB], f"event {event.pk} bid red 2"))
    answer(asked[BOB], f"event {event.pk} bid a 2")
    invited = by_recipient(post(reply(mails[ANN], f"event {event.pk} bid A 3")))
    assert "Red bid 3 victory points" in text_of(invited[BOB])
    match = join(open_club_matches(event)[0].match)
    post(reply(desk, f"event {event.pk} adjudicate {match.id} a Bob has moved away"))
    assert "1. Ann Lee: won 1" in text_of(answer(desk, f"event {event.pk}"))
    assert "Ann Lee: games 1" in text_of(answer(desk, "club hex-fans"))
    (table,) = attachments(answer(desk, f"event {event.pk} export standings")).values()
    assert '1,"Ann Lee",1' in table.decode()


def test_a_club_on_the_web(client):
    client.force_login(player(SECRETARY))
    client.post("/clubs/found/", {"name": "<b>Hex</b> Fans"})
    club = Club.objects.get()
    act = f"/clubs/{club.slug}/do/"
    shown = client.post(act, {"action": "import", "file": SimpleUploadedFile("m.csv", LIST)})["Location"]
    page = client.post(shown, {"action": "invite-list"}, follow=True).text
    assert ("Invited: 2" in page, "<b>Hex" in page, "Ann Lee" in page) == (True, False, False)
    terms = {"action": "announce", "game": "ambush", "scenario": "village", "name": "Cup", "rated": ["false", "true"]}
    refused = client.post(f"/clubs/{club.slug}/announce/?game=ambush", terms | {"kind": "round-ladder"})
    assert (refused.status_code, "length of a round" in refused.text, 'value="Cup"' in refused.text) == (
        400,
        True,
        True,
    )
    here = client.post(f"/clubs/{club.slug}/announce/?game=ambush", terms | {"kind": "knockout"})["Location"]
    for name in ("ann", "bob"):
        member = Client()
        member.force_login(player(name))
        assert "You are invited to become a member" in member.get("/").text
        member.post(act, {"action": "join"})
        member.post(f"{here}do/", {"action": "enter"})
    client.post(f"{here}do/", {"action": "start"})
    (club_match,) = open_club_matches(Competition.objects.get())
    decide(club_match, "Ann Lee")
    for page in ("replay/", "record.json"):
        assert f"/matches/{club_match.match_id}/{page}" in Client().get(here).text
        assert Client().get(f"/matches/{club_match.match_id}/{page}").status_code == 200
    assert '"Bob O\'Neil","Ann Lee","b","played"' in Client().get(f"/clubs/{club.slug}/results.csv").text
    assert '"ambush","Ann Lee"' in Client().get(f"/clubs/{club.slug}/ratings.csv").text


def test_a_club_through_the_api(client):
    def call(who, path, body):
        client.force_login(player(who))
        return client.post(f"/api/v1/{path}/", body, content_type="application/json")

    assert call(SECRETARY, "clubs", {"name": "Hexes"}).json() == {"slug": "hexes", "name": "Hexes"}
    call(SECRETARY, "clubs/hexes", {"action": "invite", "address": ANN})
    call(SECRETARY, "clubs/hexes", {"action": "import", "file": base64.b64encode(BOB.encode()).decode()})
    terms = {"kind": "ladder", "game": "ambush", "scenario": "village", "name": "Rungs", "starts": "2099-01-01"}
    assert call("ann", "clubs/hexes", {"action": "announce", **terms}).status_code == 422
    call(SECRETARY, "clubs/hexes", {"action": "announce", **terms})
    path = f"events/{Competition.objects.get().pk}"
    for name in ("ann", "bob"):
        call(name, "clubs/hexes", {"action": "join"})
    for action in ({"action": "enter", "player": "everyone"}, {"action": "start"}):
        call(SECRETARY, path, action)
    assert "You have challenged ann" in call("bob", path, {"action": "challenge", "player": "ann"}).json()["said"]
    assert call("bob", path, {"action": "challenge", "plyer": "ann"}).status_code == 400
    decide(open_club_matches(Competition.objects.get())[0], "bob")
    assert [row["player"]["name"] for row in Client().get(f"/api/v1/{path}/").json()["standings"]] == [
        "sec",
        "bob",
        "ann",
    ]
    assert Client().get("/api/v1/clubs/hexes/ratings/").json()[0]["players"][0]["history"][0]["rating"] > 1500
    assert "/api/v1/events/{number}/" in Client().get("/api/v1/schema/").text
