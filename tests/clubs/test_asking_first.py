"""Questions before a game is lost or a list is invited, and true words about what was mailed, through each door."""

import base64
import re
import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.actions import perform
from pbem.clubs.models import ClubMatch, MemberList
from pbem.lobby.actions import Rematch, StartMatch
from pbem.mailbox.models import Correspondent
from pbem.matches import jobs, referee
from tests.clubs.founding import SECRETARY, club_match_of, club_of, do, in_club, running
from tests.clubs.test_roster import workbook
from tests.mail.correspondence import answer, by_recipient, new_mail, post, reply, sent, status_of, text_of
from tests.matches.playing import player, started
from tests.web.clients import as_player

pytestmark = pytest.mark.django_db
ANN, BOB, SEC = (f"{name}@example.org" for name in ("ann", "bob", SECRETARY))
ROWS = [["Nickname", "Email", "Called"], ["Ace", "al@example.org", "Al Alder"], ["Jo", "al@example.org"], ["Di"]]


@pytest.fixture(autouse=True)
def empty_mailbox(settings):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)


def words(mail):
    return " ".join(text_of(mail).split())


def challenged():
    event = running("ladder", ["ann", "bob"])
    do(event, "bob", "challenge", player="ann")
    return event, club_match_of(event, "ann")


@pytest.mark.parametrize(
    ("who", "path", "form", "warning"),
    [
        ("ann", "/matches/{match}/decline/", {}, "bob wins by forfeit"),
        ("ann", "{event}do/", {"action": "withdraw"}, "ann forfeits what is unfinished against bob"),
        ("ann", "{club}do/", {"action": "leave"}, "ann forfeits"),
        (SECRETARY, "{club}do/", {"action": "remove", "player": "ann"}, "ann forfeits"),
        (SECRETARY, "{event}do/", {"action": "finish"}, "Unfinished pairings"),
        (SECRETARY, "{event}do/", {"action": "result", "a": "bob", "b": "ann", "winner": "a"}, "bob beat ann"),
        (SECRETARY, "{event}do/", {"action": "adjudicate", "result": "a", "reason": "So"}, "as a win for"),
    ],
)
def test_a_page_asks_before_a_game_is_lost(who, path, form, warning):
    event, game = challenged()
    path = path.format(match=game.match_id, event=event.get_absolute_url(), club=event.club.get_absolute_url())
    client = as_player(who)
    page = client.post(path, form | {"match": game.match_id}, follow=True).text
    jobs.sweep(names=["event"])
    assert (warning in page, event.open_pairings().count()) == (True, 1)
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
    client.post(path, fields | {"confirmed": ""})
    jobs.sweep(names=["event"])
    assert event.open_pairings().count() == 0


def test_a_mail_asks_too_and_the_winner_is_told_of_the_forfeit():
    event, game = challenged()
    invited = by_recipient(sent())
    for line in ("decline", f"event {event.pk} withdraw"):
        asked = answer(invited[ANN], line)
        assert (status_of(asked), f'reply "{line} confirm"' in words(asked)) == ("refused", True)
    told = words(by_recipient(post(reply(invited[ANN], "Decline confirm")))[BOB])
    assert ("wins by forfeit" in told, "called off" in told) == (True, False)
    assert "Won by forfeit" in as_player("bob").get("/").text
    assert "Lost by forfeit" in as_player("ann").get("/").text
    desk = post(new_mail(SEC, "help"))[0]
    assert f"Game {game.pk} [{game.match_id}]" in words(answer(desk, f"event {event.pk}"))
    assert "It will count as void" in words(answer(desk, f"event {event.pk} correct {game.pk} void"))
    assert "has corrected" in words(
        by_recipient(post(reply(desk, f"event {event.pk} correct {game.pk} void confirm")))[BOB]
    )


def test_an_api_call_acts_at_once():
    event, game = challenged()
    result = as_player("ann").post(f"/api/v1/matches/{game.match_id}/decline/").json()["result"]
    assert game.match.seat(result["winner"]).player.name == "bob"
    call = {"action": "correct", "number": game.pk, "result": "void"}
    as_player(SECRETARY).post(f"/api/v1/events/{event.pk}/", call, content_type="application/json")
    assert ClubMatch.objects.get().how == "void"


def invited_names(club):
    return [each.player.name for each in club.members.filter(since=None)]


def test_a_list_is_shown_on_the_web_and_its_columns_changed():
    club, client = club_of(), as_player(SECRETARY)
    form = {"action": "import", "file": SimpleUploadedFile("m.xlsx", workbook(*ROWS))}
    here = client.post(f"{club.get_absolute_url()}do/", form)["Location"]
    page = client.get(here).text
    assert all(each in page for each in ("<strong>Ace</strong>", "Row 3: row 2 has the same", "Row 4: there is no"))
    assert "one thing only" in client.post(here, {"action": "columns", "name": "B", "email": "B"}, follow=True).text
    assert "<strong>Al Alder</strong>" in client.post(here, {"action": "columns", "name": "C"}, follow=True).text
    assert invited_names(club) == []
    assert "Rows left out: 3, 4." in client.post(here, {"action": "invite-list"}, follow=True).text
    assert (invited_names(club), MemberList.objects.count()) == (["Al Alder"], 0)


def test_a_list_is_shown_by_mail():
    club = club_of()
    mail = reply(post(new_mail(SEC, "help"))[0], f"club {club.slug} import")
    mail.add_attachment(workbook(*ROWS), "application", "octet-stream", filename="Members.xlsx")
    (shown,) = post(mail)
    number = MemberList.objects.get().pk
    assert all(each in words(shown) for each in ("2: Ace, al@example.org", "4: Di: there is no", "C, Called: not read"))
    assert "2: Al Alder" in words(answer(shown, f"club {club.slug} columns {number} name=c"))
    assert "al@example.org" in by_recipient(post(reply(shown, f"club {club.slug} invite-list {number}")))


def test_the_api_invites_only_a_faultless_list_unseen_and_a_kept_list_lapses(calendar):
    club, client = club_of(), as_player(SECRETARY)
    path, body = f"/api/v1/clubs/{club.slug}/", {"action": "import", "file": base64.b64encode(workbook(*ROWS)).decode()}
    assert client.post(path, body, content_type="application/json").status_code == 422
    shown = client.post(path, body | {"preview": True}, content_type="application/json").json()["preview"]
    assert ([row["row"] for row in shown["unusable"]], invited_names(club)) == ([3, 4], [])
    calendar.outage(days=7)
    with pytest.raises(Refused, match="has lapsed"):
        in_club(club, SECRETARY, "invite-list", number=shown["number"])


def test_an_invitation_to_a_club_is_counted_only_if_it_is_mailed():
    club = club_of()
    Correspondent.objects.create(player=player("bob"), unsubscribed=True)
    assert in_club(club, SECRETARY, "invite", address=ANN).startswith("Invited: 1.")
    assert "Invited: 0. Not mailed, since" in in_club(club, SECRETARY, "invite", address=ANN)
    in_club(club, SECRETARY, "remove", player=ANN)
    for address, why in ((ANN, "was mailed an invitation less than"), (BOB, "has turned mail off")):
        said = in_club(club, SECRETARY, "invite", address=address)
        assert (said.startswith("Invited: 0."), f"{address} {why}" in said) == (True, True)
    assert [mail["To"] for mail in sent()] == [ANN]


def test_an_invitation_to_a_match_is_not_said_to_be_sent_when_it_was_not():
    Correspondent.objects.create(player=player("bob"), unsubscribed=True)
    match = perform(
        StartMatch(opponent=BOB, game="ambush", scenario="village"), player("ann"), player("ann"), "mail"
    ).data
    mails = by_recipient(sent())
    assert (list(mails), "bob has turned mail off" in words(mails[ANN])) == ([ANN], True)
    Correspondent.objects.all().delete()
    for door in ("", "/api/v1"):
        assert "No invitation was mailed" in as_player("ann").get(f"{door}/matches/{match.id}/").text


def test_a_closed_account_is_not_invited_to_a_rematch():
    match = started()
    referee.end(match, "Blue left the site", "a")
    Player.objects.filter(name="blue").update(is_active=False)
    with pytest.raises(Refused, match="closed their account"):
        perform(Rematch(), match.seat("a"), player("red"), "web")
