import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from pbem.accounts import links
from pbem.accounts.models import MailedLink, Player
from pbem.matches import jobs, referee
from pbem.matches.compose import compose
from pbem.matches.models import Match, Notice
from tests.mail.servers import Postbox
from tests.matches.playing import invited, player, started
from tests.web.clients import new_client

pytestmark = pytest.mark.django_db


def mailed_link(address):
    return re.search(r"/sign-in/\S+/", compose(Notice.objects.filter(address=address).latest("pk")).text)[0]


def ask_for_link(client, address, next=""):
    return client.post("/sign-in/", {"email": address, "next": next})


def signed_in(client):
    return client.get("/account/").status_code == 200


@pytest.fixture
def open_signup(monkeypatch):
    monkeypatch.setenv("PBEM_SIGNUP", "open")


def page_for(client, address):
    """The answer to a request for a link, without what differs between any two requests."""
    response = ask_for_link(client, address)
    words = re.sub(r"<[^>]*>", "", response.content.decode()).replace(address, "ADDRESS")
    return response.status_code, words


def test_only_players_get_a_link_and_the_page_does_not_show_who_they_are(client):
    member, stranger = player("red").email, "new@example.org"
    pages = [[page_for(client, address) for _ in range(6)] for address in (member, stranger, "red+2@example.org")]
    assert pages[0] == pages[1] == pages[2]
    assert [status for status, _ in pages[0]] == [200] * 5 + [400]
    assert [each.address for each in Notice.objects.all()] == [member] * 5
    assert Player.objects.count() == 1


def test_the_host_and_whoever_the_host_names_get_in(client, monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "Host@Example.org")
    call_command("match", "new", "ambush", "village", "--players", "a@example.org", "staff", stdout=io.StringIO())
    call_command("signin", "b@example.org", stdout=(printed := io.StringIO()))
    for address in ("host@example.org", "a@example.org"):
        ask_for_link(client, address)
    for link in (mailed_link("host@example.org"), mailed_link("a@example.org"), printed.getvalue().strip()):
        visitor = new_client()
        visitor.post(link)
        assert signed_in(visitor)


def test_a_misspelt_signup_setting_lets_nobody_in(client, monkeypatch):
    monkeypatch.setenv("PBEM_SIGNUP", "opne")
    assert b"PBEM_SIGNUP must be invited or open" in ask_for_link(client, "new@example.org").content
    assert not Notice.objects.exists()


def test_the_page_says_on_its_way_only_when_it_is(client, monkeypatch):
    def words():
        return page_for(client, player("red").email)[1]

    pages = {"not set up to send mail": words()}
    jobs.settle()
    with Postbox() as postbox:
        monkeypatch.setenv("PBEM_SMTP_URL", postbox.url())
        assert "on its way" in words()
        jobs.settle()
        monkeypatch.setenv("PBEM_MAILS_PER_HOUR", "2")
        pages["must wait at least 60 min"] = words()
    monkeypatch.setenv("PBEM_MAILS_PER_HOUR", "0")
    jobs.settle()
    pages["cannot send mail at the moment"] = words()
    assert [(why in page, "on its way" in page) for why, page in pages.items()] == [(True, False)] * 3


def test_a_match_page_says_that_the_invitation_was_sent_only_once_it_was(client):
    match = invited()
    referee.join(match.seat("a"), "words", door="web")
    client.force_login(player("red"))
    assert b"is waiting to be sent" in client.get(f"/matches/{match.id}/").content
    jobs.settle()
    assert b"has been sent an invitation" in client.get(f"/matches/{match.id}/").content


def test_following_a_link_changes_nothing_until_its_button_is_pressed(client, open_signup):
    ask_for_link(client, " Ada@Example.org ", "/new/")
    link = mailed_link("ada@example.org")
    assert [new_client().head(link).status_code, client.get(link).status_code] == [200, 200]
    assert not signed_in(client)
    assert not Player.objects.exists()
    assert client.post(link, {"time_zone": "Asia/Tokyo"})["Location"] == "/new/"
    assert signed_in(client)
    assert Player.objects.get().time_zone == "Asia/Tokyo"


def test_a_link_works_once_and_for_an_hour(client):
    used, old = links.new_link("ada@example.org"), links.new_link("old@example.org")
    new_client().post(used)
    MailedLink.objects.filter(email="old@example.org").update(created=timezone.now() - timedelta(minutes=61))
    assert [client.post(link).status_code for link in (used, old, "/sign-in/guess/")] == [410] * 3
    assert not signed_in(client)


@pytest.mark.parametrize("next", ["https://example.com/", "//example.com/", "/\\example.com", "javascript:alert(1)"])
def test_a_link_leads_to_no_other_site(client, next, open_signup):
    ask_for_link(client, "ada@example.org", next)
    assert client.post(mailed_link("ada@example.org"))["Location"] == "/"


def test_the_database_holds_neither_token_nor_session_key(client):
    link = links.new_link("ada@example.org")
    assert link.split("/")[-2] not in str(list(MailedLink.objects.values()))
    client.post(link)
    thief = new_client()
    thief.cookies["sessionid"] = Session.objects.get().session_key
    assert signed_in(client)
    assert not signed_in(thief)


def test_signing_out_ends_the_session_for_a_copied_cookie_too(client):
    client.post(links.new_link("ada@example.org"))
    copy = new_client()
    copy.cookies["sessionid"] = client.cookies["sessionid"].value
    assert signed_in(copy)
    client.post("/sign-out/")
    assert not signed_in(copy)


def test_sign_in_mail_is_limited_by_address_and_for_strangers(client, monkeypatch, open_signup):
    assert [ask_for_link(client, "ada@example.org").status_code for _ in range(6)] == [200] * 5 + [400]
    assert ask_for_link(client, "ada+2@example.org").status_code == 400
    monkeypatch.setattr(links, "MOST_FOR_STRANGERS", 5)
    assert ask_for_link(client, "new@example.org").status_code == 400
    assert ask_for_link(client, player("red").email).status_code == 200
    assert Notice.objects.count() == 6


@pytest.mark.parametrize("address", ["", "ada", "a@b.org\nBcc: c@d.org", "a\x00@@b"])
def test_a_bad_address_is_named_and_gets_no_mail(client, address):
    assert b"is not an e-mail address" in ask_for_link(client, address).content
    assert not Notice.objects.exists()


def test_an_address_is_added_by_its_own_link_and_can_be_preferred(client):
    red = player("red")
    client.force_login(red)
    client.post("/account/addresses/", {"action": "add", "email": "work@example.org"})
    assert red.addresses.count() == 1
    client.post(mailed_link("work@example.org"))
    client.post("/account/addresses/", {"action": "prefer", "email": "work@example.org"})
    assert client.post("/account/addresses/", {"action": "remove", "email": "work@example.org"}).status_code == 404
    client.post("/account/addresses/", {"action": "remove", "email": "red@example.org"})
    red.refresh_from_db()
    assert [red.email, *red.addresses.values_list("email", flat=True)] == ["work@example.org"] * 2


def test_another_players_address_cannot_be_taken(client):
    blue = player("blue")
    client.force_login(player("red"))
    page = client.post(links.new_link(blue.email, adds_to=player("red")), follow=True)
    assert b"belongs to another player" in page.content
    assert Player.objects.with_address(blue.email) == blue


def test_times_are_in_the_players_zone(client):
    started()
    Match.objects.update(changed=datetime(2030, 1, 1, 20, tzinfo=UTC))
    client.force_login(player("red"))
    client.post("/account/", {"name": "Red", "time_zone": "Asia/Tokyo"})
    assert b"Updated 2 Jan" in client.get("/").content


@pytest.mark.parametrize("fields", [{"name": "two\r\nlines"}, {"name": ""}, {"time_zone": "../etc"}])
def test_bad_settings_are_refused(client, fields):
    client.force_login(player("red"))
    assert b'role="alert">' in client.post("/account/", {"name": "R", "time_zone": "UTC", **fields}).content
    assert (player("red").name, player("red").time_zone) == ("red", "UTC")
