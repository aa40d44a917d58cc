import base64
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import http_ece
import icalendar
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.contrib.staticfiles import finders
from py_vapid import Vapid02

from pbem.accounts.models import Player
from pbem.matches import chat, jobs, outbox, referee
from pbem.matches.models import Match, Notice
from pbem.notices import agenda, choices, push, webhook
from pbem.notices.choices import NoticeChanges
from pbem.notices.models import Browser, Preferences
from pbem.reports.report import Remark
from tests.clocks.calendar import Calendar
from tests.clubs.founding import running
from tests.mail.correspondence import RED, answer, by_recipient, sent, text_of
from tests.matches.playing import player, send, started
from tests.servers import free_port
from tests.web.browsing import chromium

AUTH = b"sixteen bytes..."


def encoded(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def test_a_webhook_gets_nudges_and_no_secret(receiver):
    webhook.choose(player("red"), f"{receiver.url}/Hook?k=1")
    match = started(door="mail")
    Match.objects.update(title="<!channel> [x](y)")
    jobs.settle()
    send(match, "a", "lay 0702", door="mail")
    chat.say(match.seat("b"), "a word in your ear")
    send(match, "b", "pass", door="mail")
    jobs.settle()
    referee.end(match, "a verdict")
    jobs.settle()
    bodies = [json.loads(body) for path, _, body in receiver.received if path == "/Hook?k=1"]
    said = ["It is your move", "It is your move", "The match is over"]
    assert [body["text"] for body in bodies] == [f"{words}: &lt;!channel&gt; [x](y) [{match.id}]" for words in said]
    assert bodies[0]["content"] == rf"It is your move: \<!channel\> \[x\](y) \[{match.id}\]"
    assert bodies[0]["allowed_mentions"] == {"parse": []}
    assert b"Hook" not in bytes(Preferences.objects.get().webhook)


def test_a_player_who_takes_no_mail_hears_of_an_event_and_can_list_what_it_wants(receiver, client):
    webhook.choose(player("red"), receiver.url)
    choices.change(player("red"), NoticeChanges(mail=False))
    event = running("swiss", ["red", "blue"], sides="bids")
    assert RED not in by_recipient(sent())
    assert [json.loads(body)["text"] for _, _, body in receiver.received] == [
        f"There is news: Spring [event {event.pk}]"
    ] * 2
    client.force_login(player("red"))
    assert [item["words"] for item in client.get("/api/v1/account/agenda/").json()] == ["Bid for a side in Spring"]


def test_a_failing_webhook_is_retried_and_given_up_and_no_redirect_is_followed(receiver, monkeypatch):
    calendar, red = Calendar(monkeypatch), player("red")
    for status, tries in ((503, 8), (302, 1)):
        receiver.status, receiver.received = status, []
        choices.change(red, NoticeChanges(webhook=receiver.url))
        calendar.wait(hours=10)
        assert [path for path, _, _ in receiver.received] == ["/"] * tries
        assert choices.current(red).trouble == [
            f"The last webhook notice failed. The server answered with status {status}."
        ]


def test_the_address_is_checked_again_at_delivery(receiver, monkeypatch):
    choices.change(player("red"), NoticeChanges(webhook=receiver.url))
    monkeypatch.delenv("PBEM_PRIVATE_WEBHOOKS")
    jobs.settle()
    assert (receiver.received, Notice.objects.get().state) == ([], "failed")


def test_a_push_is_signed_and_only_its_browser_can_read_it(receiver, client):
    key = ec.generate_private_key(ec.SECP256R1())
    point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    subscription = {"endpoint": receiver.url, "expirationTime": None, "keys": {"p256dh": encoded(point), "auth": "x"}}
    client.force_login(player("red"))
    assert client.post("/api/v1/account/browsers/", subscription, "application/json").status_code == 422
    subscription["keys"]["auth"] = encoded(AUTH)
    client.post("/account/notices/", {"action": "push", "subscription": json.dumps(subscription)})
    match = started(door="mail")
    jobs.settle()
    _, headers, body = receiver.received[-1]
    short = json.loads(http_ece.decrypt(body, private_key=key, auth_secret=AUTH))
    assert short == {"title": f"{match.title} [{match.id}]", "words": "It is your move", "link": "", "tag": match.id}
    assert Vapid02.verify(headers["Authorization"])
    assert headers["Authorization"].endswith(f"k={push.public_key()}")
    receiver.status = 410
    referee.end(match, "over")
    jobs.settle()
    assert not Browser.objects.exists()


def subscribe(endpoint):
    point = (
        ec.generate_private_key(ec.SECP256R1()).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    )
    push.subscribe(player("red"), push.PushSubscription(endpoint, push.PushKeys(encoded(point), encoded(AUTH))))


@pytest.mark.parametrize(
    ("address", "site", "contact"),
    [
        ("club@example.org", "https://club.example.org", "mailto:club@example.org"),
        ("referee@localhost", "https://club.example.org:8443/games", "https://club.example.org"),
        ("referee@pi.local", "https://straße.example.org", "https://xn--strae-oqa.example.org"),
        ("referee@localhost", "http://127.0.0.1:8000", None),
        ("referee@localhost", "", None),
    ],
)
def test_a_push_names_only_a_contact_that_can_be_reached(receiver, settings, address, site, contact):
    settings.PBEM_ADDRESS, settings.PBEM_PUBLIC_URL = address, site
    subscribe(receiver.url)
    outbox.post(player("red"), Remark(), channel="push")
    jobs.settle()
    signed = receiver.received[-1][1]["Authorization"]
    assert Vapid02.verify(signed)
    claims = json.loads(base64.urlsafe_b64decode(signed.split(".")[1] + "=="))
    assert (claims["aud"], claims.get("sub")) == (receiver.url, contact)


def test_one_browsers_trouble_does_not_make_another_ring_again(receiver, monkeypatch):
    calendar = Calendar(monkeypatch)
    subscribe(receiver.url)
    subscribe(f"http://127.0.0.1:{free_port()}")
    notice = outbox.post(player("red"), Remark(), channel="push")
    calendar.wait(hours=3)
    notice.refresh_from_db()
    assert (notice.attempts, len(receiver.received)) == (4, 1)


@pytest.mark.system
def test_a_nudge_that_replaces_another_rings_again():
    show = """source => {
        const listeners = {}, shown = [];
        const registration = { showNotification: (...given) => shown.push(given) };
        new Function("self", source)({ addEventListener: (name, call) => (listeners[name] = call), registration });
        listeners.push({ data: { json: () => ({ title: "t", words: "w", link: "", tag: "m1" }) }, waitUntil() {} });
        return shown;
    }"""
    with chromium() as browser:
        shown = browser.new_page().evaluate(show, Path(finders.find("notices/worker.js")).read_text())
    assert shown == [["w", {"body": "t", "tag": "m1", "renotify": True, "data": "/"}]]


def test_a_calendar_without_deadlines_still_has_a_whole_component(db):
    feed = agenda.calendar(player("red"))
    (zone,) = icalendar.Calendar.from_ical(feed).subcomponents
    assert (zone.name, zone["TZID"]) == ("VTIMEZONE", "UTC")
    assert b"BEGIN:STANDARD\r\nDTSTART:19700101T000000\r\nTZOFFSETFROM:+0000\r\nTZOFFSETTO:+0000\r\n" in feed


def test_the_digest_comes_once_a_day_in_the_players_zone_if_there_is_something_to_do(db, monkeypatch):
    calendar = Calendar(monkeypatch, datetime(2027, 3, 26, 12, tzinfo=UTC))
    match = started(door="mail")
    Player.objects.update(time_zone="Europe/Berlin")
    choices.change(player("red"), NoticeChanges(digest_at="7:00"))
    calendar.wait(days=2)
    send(match, "a", "pass")
    calendar.wait(days=1)
    digests = [(at, notice) for at, notice in calendar.sent if notice.seat is None]
    assert [(at.day, at.hour) for at, _ in digests] == [(27, 6), (28, 5)]
    assert outbox.remark_of(digests[0][1]).sections[0].lines == [f"Your move in {match.title} [{match.id}]."]


def test_the_calendar_has_the_deadline_and_its_link_can_be_replaced(db, client, monkeypatch):
    calendar = Calendar(monkeypatch)
    match = started(door="mail", clock={"kind": "fixed", "hours": 48})
    jobs.settle()
    client.force_login(player("red"))
    url = client.patch("/api/v1/account/notices/", {"calendar": True}, "application/json").json()["calendar_url"]
    (entry,) = icalendar.Calendar.from_ical(client.get(url).content).walk("VEVENT")
    assert (entry.start, match.id in entry["summary"]) == (calendar.now + timedelta(days=2), True)
    client.post("/account/notices/", {"action": "calendar"})
    assert client.get(url).status_code == 404


def test_notices_are_chosen_by_mail(receiver):
    started(door="mail")
    report = by_recipient(sent())[RED]
    said = text_of(answer(report, f"Webhook {receiver.url}/AbC\ndigest 07:30\ncalendar on\nagenda"))
    assert [path for path, _, _ in receiver.received] == ["/AbC"]
    assert "Your daily digest: 07:30" in said
    assert "[due] Your move in" in said
    assert agenda.calendar_url(Preferences.objects.get()) in said
    assert "Your webhook: none" in text_of(answer(report, "webhook off"))
