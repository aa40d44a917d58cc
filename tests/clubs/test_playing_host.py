"""A host who plays joins first, the opponent is told, and the match is rated only by the opponent's consent."""

import json
import shutil

import pytest

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.actions import perform
from pbem.clocks import substitutes
from pbem.clubs import ratings
from pbem.clubs.models import ClubMatch
from pbem.lobby.actions import Rematch, StartMatch
from pbem.matches import jobs, referee
from pbem.matches.models import Match
from tests.api.calling import Caller
from tests.clubs.founding import SECRETARY, club_of, decide, do, open_club_matches, running, table
from tests.mail.correspondence import answer, by_recipient, new_mail, post, reply, sent, status_of, text_of
from tests.matches.playing import invited, player, resolved, send, started
from tests.web.clients import as_player
from tests.web.filling import form_with, forms_in

pytestmark = pytest.mark.django_db
ANN, BOB = "ann@example.org", "bob@example.org"
WARNING = "ann hosts this site. A host can read both sides' orders"


@pytest.fixture(autouse=True)
def ann_hosts(monkeypatch, settings):
    shutil.rmtree(settings.PBEM_HOME / "mailbox", ignore_errors=True)
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "Ann@example.org")


def words(mail):
    return " ".join(text_of(mail).split())


def seat_of(match, name):
    return match.seats.get(player=player(name))


def join_in_order(match):
    for name in ("ann", "bob"):
        referee.join(seat_of(match, name), f"words of {name}", door="web")
    return resolved(match)


def joiners(match):
    bodies = map(json.loads, match.entries.order_by("n").values_list("body", flat=True))
    return [match.seat(body["side"]).holder for body in bodies if body["type"] == "join"]


@pytest.mark.parametrize("address", [ANN, "ann+games@example.org", "a.n.n@gmail.com", "ANN+x@googlemail.com"])
def test_the_host_is_known_by_aliases_and_further_addresses(address):
    player("ann").addresses.create(email="a.n.n@gmail.com")
    match = referee.create_match("ambush", "village", [player("bob"), Player.objects.for_address(address)])
    with pytest.raises(Refused, match="hosts this site, and so must join first"):
        referee.join(match.seat("a"), "too soon", door="web")
    for side in "ba":
        referee.join(match.seat(side), "in time", door="web")
    assert resolved(match).steps == 1


def test_nothing_changes_where_the_host_faces_nobody():
    for names in (("ann", "staff"), ("ann", "ann"), ("ann+1", "ann"), ("bob", "anne")):
        assert started(names=names).steps >= 1
    assert not any("hosts this site" in words(mail) for mail in sent())


def test_by_mail_the_friend_who_invites_the_host_joins_second():
    player("bob"), player("ann")
    (desk,) = post(new_mail(BOB, "help"))
    mails = by_recipient(post(reply(desk, f"invite {ANN} ambush village")))
    assert (status_of(mails[BOB]), status_of(mails[ANN])) == ("waiting", "invited")
    assert WARNING in words(mails[BOB])
    assert "You must join first" in words(mails[ANN])
    assert "must join first" in words(answer(mails[BOB], "join too soon"))
    invitation = by_recipient(post(reply(mails[ANN], "join my words")))[BOB]
    assert (status_of(invitation), WARNING in words(invitation)) == ("invited", True)
    post(reply(invitation, "join other words"))
    assert joiners(Match.objects.get()) == ["ann", "bob"]


def test_a_host_who_invites_costs_no_further_mail():
    perform(StartMatch(player("bob").email, "ambush", "village", "b"), player("ann"), player("ann"), "web")
    (invitation,) = sent()
    assert (invitation["To"].addresses[0].addr_spec, WARNING in words(invitation)) == (BOB, True)


def test_on_the_web_and_in_a_rematch():
    ann, bob = as_player("ann"), as_player("bob")
    page = form_with(bob.get("/new/ambush/"), "scenario").post(bob, follow=True, address=ANN)
    match = Match.objects.get()
    assert ("ann hosts this site" in page.text, 'id="join"' in page.text) == (True, False)
    form_with(ann.get(f"/matches/{match.id}/"), "phrase").post(ann)
    page = bob.get(f"/matches/{match.id}/")
    assert "ann hosts this site" in page.text
    form_with(page, "phrase").post(bob)
    assert joiners(match) == ["ann", "bob"]
    assert joiners(perform(Rematch(), seat_of(match, "bob"), player("bob"), "web").data) == []


def test_by_the_api_and_in_open_challenges():
    ann, bob, terms = Caller("ann"), Caller("bob"), {"game": "ambush", "scenario": "village", "side": "a"}
    made = bob.post("/matches/", opponent=ANN, **terms)
    assert (made["host_side"], WARNING in made["host_notes"][0], made["seats"][0]["joined"]) == ("b", True, False)
    assert bob.refusal("post", f"/matches/{made['id']}/join/", {})[0] == 422
    ann.post(f"/matches/{made['id']}/join/")
    assert bob.post(f"/matches/{made['id']}/join/")["status"] == "running"
    bobs, anns = (each.post("/matches/", opponent="anyone", **terms)["id"] for each in (bob, ann))
    assert "must join before" in ann.refusal("post", f"/matches/{bobs}/join/", {})[1]
    assert WARNING in bob.get("/challenges/")["results"][0]["host_notes"][0]
    assert bob.post(f"/matches/{anns}/join/")["status"] == "running"


def test_substitutes_and_their_opponents_are_told():
    match = started(names=("cy", "bob"))
    substitutes.offer(match.seat("a"), ANN)
    sent()
    substitutes.accept(player("ann"), match.id)
    assert WARNING in words(by_recipient(sent())[BOB])
    substitutes.offer(match.seat("b"), player("dee").email)
    assert WARNING in words(by_recipient(sent())["dee@example.org"])
    assert "ann hosts this site" in as_player("dee").get("/").text
    assert WARNING in Caller("dee").get("/account/offers/")[0]["host_notes"][0]


def test_a_host_whom_the_site_learns_of_late_cannot_join_last(monkeypatch):
    with monkeypatch.context() as before:
        before.delenv("PBEM_HOST_ADDRESS")
        event = running("swiss", ["ann", "bob"])
        matches = invited(names=("ann", "bob")), open_club_matches(event)[0].match
        for match in matches:
            referee.join(seat_of(match, "bob"), "early", door="web")
    with pytest.raises(Refused, match="started afresh"):
        referee.join(seat_of(matches[0], "ann"), "late", door="web")
    jobs.run("event", event.pk)
    (club_match,) = open_club_matches(event)
    assert (club_match.match != matches[1], joiners(join_in_order(club_match.match))) == (True, ["ann", "bob"])


@pytest.mark.parametrize("kind", ["ladder", "round-ladder", "round-robin", "swiss", "knockout"])
def test_without_consent_it_counts_in_the_event_and_is_not_rated(kind):
    event = running(kind, ["bob", "ann"], round_days="30")
    if kind == "ladder":
        do(event, "ann", "challenge", player="bob")
    (club_match,) = open_club_matches(event)
    with pytest.raises(Refused, match="against this site's host"):
        do(event, "ann", "rate")
    join_in_order(club_match.match)
    decide(club_match, "ann")
    assert (table(event)[0][0], ratings.rated(event.club)) == ("ann", [])


@pytest.mark.parametrize("door", ["mail", "web", "api"])
def test_the_opponent_agrees_through_any_door(door):
    event = running("swiss", ["ann", "bob"])
    (club_match,) = open_club_matches(event)
    sent()
    referee.join(seat_of(club_match.match, "ann"), "first", door="web")
    if door == "mail":
        invitation = by_recipient(sent())[BOB]
        assert f'"event {event.pk} rate"' in words(invitation)
        post(reply(invitation, f"join some words\nevent {event.pk} rate"))
        assert joiners(club_match.match) == ["ann", "bob"]
    elif door == "web":
        bob = as_player("bob")
        page = form_with(bob.get(f"/matches/{club_match.match_id}/"), "from_match").post(
            bob, follow=True, action="rate"
        )
        assert "It is rated, as bob has agreed" in page.text
        assert ["phrase" in form.fields for form in forms_in(page)].count(True) == 1
    else:
        Caller("bob").post(f"/events/{event.pk}/", action="rate")
    decide(club_match, "bob")
    assert ratings.rated(event.club) == [club_match]


def test_nobody_agrees_after_playing_or_for_half_of_a_mirrored_pair():
    club = club_of("ann", "bob", "cy")
    late, early = (running("swiss", ["ann", "bob"], club, sides="mirrored") for _ in range(2))
    match = join_in_order(open_club_matches(late)[0].match)
    send(match, seat_of(match, "bob").side, "pass")
    with pytest.raises(Refused, match="before you send its first orders"):
        do(late, "bob", "rate")
    do(early, "bob", "rate")
    assert [club_match.rated for club_match in ClubMatch.objects.all()] == [False, False, True, True]


def test_a_substitute_cannot_make_it_rated():
    event = running("swiss", ["ann", "bob"], club_of("ann", "bob", "cy"))
    match = join_in_order(open_club_matches(event)[0].match)
    do(event, SECRETARY, "substitute", match=match.id, side=seat_of(match, "bob").side, player="cy")
    for name in ("bob", "cy"):
        with pytest.raises(Refused):
            do(event, name, "rate")


def test_a_match_that_began_before_the_host_was_known_needs_consent_too(monkeypatch):
    with monkeypatch.context() as before:
        before.delenv("PBEM_HOST_ADDRESS")
        club = club_of("ann", "bob")
        unasked, agreed = (running("swiss", ["ann", "bob"], club) for _ in range(2))
        club_matches = [open_club_matches(event)[0] for event in (unasked, agreed)]
        for club_match in club_matches:
            send(join_in_order(club_match.match), seat_of(club_match.match, "bob").side, "pass")
    do(agreed, "bob", "rate")
    for club_match in club_matches:
        decide(club_match, "ann")
    assert ratings.rated(club) == club_matches[1:]


@pytest.mark.slow
@pytest.mark.parametrize("host_joins", [False, True])
def test_the_opponents_time_to_join_runs_from_the_hosts_joining(calendar, host_joins):
    event = running("swiss", ["ann", "bob"])
    (club_match,) = open_club_matches(event)
    calendar.wait(days=6)
    if host_joins:
        referee.join(seat_of(club_match.match, "ann"), "at last", door="web")
    calendar.wait(days=3)
    assert dict(table(event)) == {"ann": 0, "bob": 0 if host_joins else 1}
    assert bool(open_club_matches(event)) == host_joins
