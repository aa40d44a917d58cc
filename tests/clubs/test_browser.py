"""The pages of clubs, notices and clocks in Chromium. With PBEM_TEST_PICTURES set to a folder, each is saved there."""

import os

import pytest

from pbem.accounts.models import Player
from pbem.clocks import substitutes
from pbem.clubs import member_lists
from pbem.clubs.models import Competition
from pbem.clubs.names import handle
from pbem.matches import jobs
from pbem.notices import agenda
from tests.clubs.founding import SECRETARY, club_of, decide, do, in_club, join, open_club_matches, running
from tests.matches.playing import player, started
from tests.web.browsing import DESKTOP, PHONE, Visitor, chromium

pytestmark = [pytest.mark.system, pytest.mark.slow]
NAMES = ["ann", "bob", "cyril", "dagny", "emeka"]


def busy_club():
    club = club_of(*NAMES)
    swiss, ladder = running("swiss", NAMES, club), running("ladder", NAMES, club, name="The Ladder", sides="bids")
    for _ in range(3):
        club_match = open_club_matches(swiss)[0]
        decide(club_match, min(club_match.a.name, club_match.b.name))
    for b, winner, day in (("bob", "b", "03"), ("cyril", "a", "11"), ("dagny", "draw", "20")):
        in_club(
            club,
            SECRETARY,
            "result",
            game="ambush",
            scenario="village",
            a="ann",
            b=b,
            winner=winner,
            day=f"2025-05-{day}",
        )
    in_club(club, SECRETARY, "invite", address="a.rather.long.address@example.org")
    do(ladder, "emeka", "challenge", player="dagny")
    match = join(open_club_matches(swiss)[0].match)
    jobs.sweep(names=["event"])
    return club, swiss, ladder, match


def look(visitor, path, name):
    visitor.page.goto(path)
    visitor.page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    if folder := os.environ.get("PBEM_TEST_PICTURES"):
        size = "phone" if visitor.touch else "desktop"
        visitor.page.screenshot(path=f"{folder}/{size}-{name}.png", full_page=True, scale="css")
    return [] if visitor.fits_the_screen() else [name]


def test_every_page_fits_and_its_forms_work(live_server, transactional_db, monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "bob@example.org")
    club, swiss, ladder, match = busy_club()
    home, sec, emeka, seated = club.get_absolute_url(), player(SECRETARY), player("emeka"), match.seat("a").player
    Player.objects.filter(name="cyril").update(name="Cyril Featherstonehaugh")
    agenda.choose_calendar(emeka, True)
    friendly = started(names=("dagny", "ann"), clock={"kind": "bank", "hours": 96, "increment_hours": 24})
    substitutes.offer(friendly.seat("a"), emeka.email)
    knockout = running("knockout", NAMES, club, name="Summer Cup", sides="mirrored", round_days="30")
    unjoined = open_club_matches(knockout)[0].match
    do(swiss, SECRETARY, "correct", number=swiss.pairings.exclude(second=None)[0].club_matches.get().pk, result="draw")
    listed = "Nickname,Email,Member\nŁukasz,lw@example.org,yes\nJo,lw@example.org,yes\nDi,,no\nAnn,ann@example.org,yes"
    pages = {
        sec: {
            "clubs": "/clubs/",
            "club": home,
            "list": member_lists.keep(club, sec, listed.encode()).get_absolute_url(),
            "announce": f"{home}announce/?game=fifth-corps",
            "swiss": swiss.get_absolute_url(),
            "knockout": knockout.get_absolute_url(),
        },
        emeka: {
            "home": "/",
            "ladder": ladder.get_absolute_url(),
            "rating": f"{home}ratings/{handle(player('ann'))}/",
            "account": "/account/",
        },
    }
    pages.setdefault(seated, {}).update(about=f"/matches/{match.id}/about/", match=f"/matches/{match.id}/")
    pages.setdefault(player("ann"), {}).update(
        matches="/", friendly=f"/matches/{friendly.id}/about/", new="/new/ambush/"
    )
    pages.setdefault(unjoined.seat("a").player, {}).update(invitation=f"/matches/{unjoined.id}/")
    too_wide = []
    with chromium() as browser:
        visitors = [Visitor(browser, live_server.url, device) for device in (DESKTOP, PHONE)]
        for visitor in visitors:
            for who, paths in pages.items():
                visitor.sign_in(who, "/clubs/")
                too_wide += [wide for name, path in paths.items() for wide in look(visitor, path, name)]

        page = visitors[0].sign_in(sec, f"{home}announce/?game=ambush").page
        page.get_by_role("textbox", name="Name").fill("Autumn Cup")
        page.get_by_label("Kind").select_option("knockout")
        page.get_by_label("Staff drafts").uncheck()
        page.get_by_role("button", name="Announce it").click()
        page.get_by_label("Member").select_option("everyone")
        page.get_by_role("button", name="Enter them").click()
        page.get_by_text("Every member is entered").wait_for()
        page.get_by_label("Entrant").select_option(handle(emeka))
        page.get_by_label("New seed").fill("1")
        page.get_by_label("New seed").press("Enter")
        page.get_by_text("emeka now has seed 1").wait_for()
        page = visitors[1].sign_in(emeka, ladder.get_absolute_url()).page
        page.get_by_label("Victory points").fill("3")
        page.get_by_role("button", name="Seal the bid").click()
        page.get_by_text("Your bid is sealed").wait_for()
        page.get_by_role("button", name="Challenge bob").click()
        page.get_by_text("You have challenged bob").wait_for()
        page.get_by_text("emeka has as many challenges open").wait_for()
        page.goto("/")
        page.get_by_role("button", name="Take it over").click()
        page.wait_for_url(f"**/matches/{friendly.id}/")
        page = visitors[1].sign_in(unjoined.seat("a").player, f"/matches/{unjoined.id}/").page
        page.get_by_role("button", name="Decline").click()
        page.get_by_text("wins by forfeit").wait_for()
        too_wide += look(visitors[1], page.url, "confirm")
        page.get_by_role("button", name="Yes, go ahead").click()
        page.get_by_text("You have forfeited").wait_for()
        assert page.evaluate("navigator.serviceWorker.register('/static/notices/worker.js').then(Boolean)")
        assert [error for visitor in visitors for error in visitor.errors] == []
    cup = Competition.objects.first()
    assert (cup.terms.kind, cup.terms.rated, cup.terms.drafts, cup.field.count()) == ("knockout", True, False, 6)
    assert too_wide == []
