from datetime import timedelta

import pytest

from games.kit.errors import Refused
from pbem.clocks import reminders, substitutes
from pbem.clocks.presenters import clock_status
from pbem.clocks.vacations import take_vacation
from pbem.clubs import presenters, ratings
from pbem.clubs.models import Pairing
from pbem.matches import jobs, outbox, referee
from pbem.matches.models import Match
from tests.clubs.founding import (
    SECRETARY,
    announced,
    club_match_of,
    club_of,
    decide,
    do,
    in_club,
    join,
    open_club_matches,
    order,
    running,
    table,
)
from tests.matches.playing import player, send, window

pytestmark = pytest.mark.usefixtures("calendar")
DAILY = timedelta(days=1)


def told(calendar, name):
    jobs.settle()
    mails = (notice for _, notice in calendar.sent if notice.player.name == name)
    return " ".join(words for notice in mails for words in outbox.remark_of(notice).paragraphs)


def status(event):
    event.refresh_from_db()
    return event.status


def test_a_round_robin_starts_on_its_day_and_a_withdrawal_gives_walkovers(calendar):
    event = announced(club_of("ann", "bob", "cy"), "round-robin", starts="2027-03-03")
    for name in ("cy", "ann", "bob"):
        do(event, name, "enter")
    calendar.wait(days=1, every=DAILY)
    assert (status(event), order(event)) == ("open", ["ann", "bob", "cy"])
    calendar.wait(days=1, every=DAILY)
    decide(club_match_of(event, "bob"), "cy")
    join(club_match_of(event, "ann").match)
    do(event, "ann", "withdraw")
    assert (status(event), table(event)) == ("finished", [("cy", 2), ("bob", 1), ("ann", 0)])
    assert "1. cy" in told(calendar, "bob")


def test_a_knockout_has_byes_and_a_draw_goes_to_the_higher_seed():
    event = running("knockout", ["ann", "bob", "cy"])
    decide(club_match_of(event, "bob"), None)
    decide(club_match_of(event, "ann"), "bob")
    assert (status(event), order(event)) == ("finished", ["bob", "ann", "cy"])


@pytest.mark.parametrize(("margins", "points"), [((2, 5), [0, 1]), ((3, 3), [0.5, 0.5]), ((0, 5), [0.5, 0.5])])
def test_a_split_mirrored_pair_goes_to_the_wider_win(margins, points):
    event = running("swiss", ["ann", "bob"], sides="mirrored")
    for club_match, margin in zip(open_club_matches(event), margins, strict=True):
        decide(club_match, club_match.a.name, margin)
    assert presenters.sheet(event).pairings[0].points == points


@pytest.mark.parametrize(
    ("side", "margin", "winner"),
    [("a", 5, "bob"), ("a", 4, "ann"), ("a", 0, "bob"), ("b", -4, "ann"), ("b", -5, "bob")],
)
def test_the_higher_sealed_bid_takes_the_side_and_must_win_by_more(client, side, margin, winner):
    event = running("swiss", ["ann", "bob"], sides="bids")
    client.force_login(player(SECRETARY))
    before = client.get(f"/api/v1/events/{event.pk}/").content
    do(event, "bob", "bid", side=side, points="4")
    assert client.get(f"/api/v1/events/{event.pk}/").content == before
    assert side.encode() + b'",4' not in bytes(Pairing.objects.get().bids)
    do(event, "ann", "bid", side=side, points="3")
    (club_match,) = open_club_matches(event)
    assert getattr(club_match, side).name == "bob"
    decide(club_match, "bob", margin)
    assert order(event)[0] == winner


def test_a_lone_bid_gets_its_side_free_at_the_deadline(calendar):
    event = running("swiss", ["ann", "bob"], sides="bids", answer_days="2")
    do(event, "ann", "bid", side="b", points="9")
    calendar.wait(days=2, every=DAILY)
    assert [(club_match.b.name, club_match.bid) for club_match in open_club_matches(event)] == [("ann", 0)]


def test_challenges_keep_to_the_range_and_the_limit_and_declining_is_a_forfeit():
    event = running("ladder", ["ann", "bob", "cy", "di"], reach="2", most_open="1")
    for challenger, defender in (("di", "ann"), ("ann", "bob"), ("bob", "bob")):
        with pytest.raises(Refused, match="up to 2 places above"):
            do(event, challenger, "challenge", player=defender)
    do(event, "di", "challenge", player="bob")
    with pytest.raises(Refused, match="bob has as many"):
        do(event, "cy", "challenge", player="bob")
    referee.decline(player("bob").seats.get())
    jobs.settle()
    assert (order(event), ratings.rated(event.club)) == (["ann", "di", "bob", "cy"], [])


def test_a_vacation_and_downtime_put_off_a_forfeit(calendar):
    event = running("ladder", ["ann", "bob"], answer_days="2")
    do(event, "bob", "challenge", player="ann")
    referee.join(player("bob").seats.get(), "here", door="web")
    take_vacation(player("ann"), 3)
    calendar.wait(days=4, every=DAILY)
    calendar.outage(days=3)
    assert order(event) == ["ann", "bob"]
    calendar.wait(days=1, every=DAILY)
    assert order(event) == ["bob", "ann"]


@pytest.mark.parametrize("sides", ["alternate", "bids"])
def test_a_player_is_reminded_once_at_each_chosen_time_to_join_or_bid(calendar, sides):
    reminders.choose(player("ann"), [96, 48, 12], None)
    began, event = calendar.now, running("swiss", ["ann", "bob"], answer_days="3", sides=sides)
    if sides == "bids":
        do(event, "bob", "bid", side="a", points="1")
    else:
        referee.join(player("bob").seats.get(), "here", door="web")
    calendar.wait(days=2, hours=18, every=DAILY / 4)
    sent = [(at - began, n.player.name) for at, n in calendar.sent if "reminder" in f"{n.status} {outbox.remark_of(n)}"]
    assert sent == [(DAILY, "ann"), (2.5 * DAILY, "ann")]


@pytest.mark.parametrize(("prompt", "points"), [("a", [1, 0]), ("", [0, 0])])
def test_a_time_out_that_nobody_claims_does_not_hold_up_the_round(calendar, prompt, points):
    clock = {"clock_hours": "24", "clock_grace_hours": "0", "clock_vacation_days": "0"}
    event = running("swiss", ["ann", "bob"], answer_days="2", **clock)
    match = open_club_matches(event)[0].match
    for seat in match.seats.all():
        referee.join(seat, "here", door="mail")
    jobs.settle()
    for side in prompt:
        send(match, side, "pass")
    calendar.wait(days=2, every=DAILY)
    do(event, SECRETARY, "pause", match=match.id)
    calendar.wait(days=2, every=DAILY)
    do(event, SECRETARY, "resume", match=match.id)
    calendar.wait(days=2, every=DAILY)
    assert status(event) == "running"
    calendar.wait(days=1, every=DAILY)
    assert (status(event), presenters.sheet(event).pairings[0].points) == ("finished", points)


def test_terms_change_the_usual_clock_and_start_no_earlier_than_today():
    club = club_of("ann")
    clock = announced(club, "swiss", clock_time_out="staff", starts="2027-03-01").terms.clock
    assert (clock.hours, clock.grace_hours, clock.vacation_days, clock.time_out) == (72, 12, 14, "staff")
    with pytest.raises(Refused, match="2027-02-28 has passed"):
        announced(club, "swiss", starts="2027-02-28")


def test_a_ladder_in_rounds_keeps_its_dates_and_a_late_match_is_only_rated(calendar):
    event = running("round-ladder", ["ann", "bob", "cy", "di"], round_days="3", rounds="2", clock_kind="none")
    late = club_match_of(event, "cy")
    join(late.match)
    decide(club_match_of(event, "ann"), "bob")
    calendar.wait(days=2, every=DAILY)
    assert open_club_matches(event) == [late]
    calendar.wait(days=1, every=DAILY)
    decide(late, "di")
    decide(club_match_of(event, "ann"), "cy")
    calendar.wait(days=3, every=DAILY)
    assert (status(event), order(event), len(ratings.rated(event.club))) == ("finished", ["bob", "cy", "ann", "di"], 3)


def test_ranks_and_games_played_elsewhere_can_be_entered():
    club = club_of("ann", "bob", "cy")
    ladder, cup = running("ladder", ["ann", "bob", "cy"], club), running("knockout", ["ann", "bob"], club)
    do(ladder, SECRETARY, "rank", player="cy", place="1")
    do(ladder, SECRETARY, "result", a="bob", b="ann", winner="a")
    do(cup, SECRETARY, "result", a="bob", b="ann", winner="a")
    in_club(club, SECRETARY, "result", game="ambush", scenario="village", a="cy", b="bob", winner="a", day="2020-01-05")
    assert (order(ladder), order(cup), status(cup)) == (["cy", "bob", "ann"], ["bob", "ann"], "finished")
    assert [club_match.a.name for club_match in ratings.rated(club)] == ["cy", "bob", "bob"]
    in_club(club, SECRETARY, "strike", number=ratings.rated(club)[0].pk)
    assert [(row.player.name, row.games) for row in presenters.rating_lists(club)[0].players] == [
        ("bob", 2),
        ("ann", 2),
    ]


def test_a_continuation_takes_its_matchs_place_and_an_undecided_match_counts_for_nobody():
    event = running("round-robin", ["ann", "bob", "cy", "di"])
    halted, void = open_club_matches(event)
    Match.objects.filter(pk=join(halted.match).pk).update(status="halted")
    new = [referee.propose_continuation(seat) for seat in halted.match.seats.all()][-1]
    referee.end(join(void.match), "the dice are exhausted", decided=False)
    jobs.settle()
    assert [club_match.match for club_match in open_club_matches(event)] == [new]
    decide(open_club_matches(event)[0], "di")
    jobs.settle()
    assert table(event) == [("di", 1), ("ann", 0), ("bob", 0), ("cy", 0)]
    assert [club_match.match for club_match in ratings.rated(event.club)] == [new]


def test_rulings_reach_both_players_and_the_record_and_show_the_secretary_nothing(calendar, client):
    event = running("swiss", ["ann", "bob"], club_of("ann", "bob", "cy"))
    match = join(open_club_matches(event)[0].match)
    send(match, "a", "lay 0702")
    do(event, SECRETARY, "extend", match=match.id, side="b", days="2")
    assert clock_status(match.seat("b")).left == "5 days"
    send(match, "b", "pass")
    do(event, SECRETARY, "pause", match=match.id)
    do(event, SECRETARY, "resume", match=match.id)
    client.force_login(player(SECRETARY))
    paths = [f"/matches/{match.id}/{page}" for page in ("", "about/", "record.json")] + [event.get_absolute_url()]
    assert not any(secret in client.get(path).text for path in paths for secret in ("lay 0702", "Your mine"))
    with pytest.raises(Refused, match="a secretary appoints any substitute"):
        substitutes.offer(match.seat("a"), "cy@example.org")
    with pytest.raises(Refused, match="secretary cannot be a substitute"):
        do(event, SECRETARY, "substitute", match=match.id, side="a", player=SECRETARY)
    do(event, SECRETARY, "substitute", match=match.id, side="a", player="cy")
    with pytest.raises(Refused, match="ann has seen the other side"):
        do(event, SECRETARY, "substitute", match=match.id, side="b", player="ann")
    in_club(event.club, SECRETARY, "appoint", player="bob")
    for name, why in (("bob", "their own match"), ("ann", "Only a secretary")):
        with pytest.raises(Refused, match=why):
            do(event, name, "adjudicate", match=match.id, result="b", reason="I like it")
    jobs.settle()
    do(event, SECRETARY, "adjudicate", match=match.id, result="a", reason="A lost position")
    for words in ("takes over Red", "A lost position"):
        assert all(words in told(calendar, name) for name in ("bob", "cy"))
    assert "paused by the secretary" in told(calendar, "bob")
    record = window(match, "all").export().decode()
    assert all(f'"{kind}"' in record for kind in ("extension", "pause", "resume", "substitution", "ruling"))
    assert table(event) == [("ann", 1), ("bob", 0)]


def test_a_rated_event_warns_of_the_host_and_can_do_without_drafts(client, monkeypatch):
    monkeypatch.setenv("PBEM_HOST_ADDRESS", "Ann@example.org")
    event = running("swiss", ["ann", "bob"], drafts="false")
    match = join(open_club_matches(event)[0].match)
    assert "ann plays in this rated event and also hosts" in client.get(event.get_absolute_url()).text
    assert "also hosts" in " ".join(presenters.notes(match.seat("b"), "invited"))
    assert window(match, "a").staff_draft() == []
    assert presenters.sheet(running("swiss", ["ann", "bob"], event.club, rated="false")).warning == ""


def test_only_members_enter_and_the_last_secretary_hands_over():
    event = announced(club_of("ann"), "swiss")
    for who, fields, why in (("nosy", {}, "Only members"), ("nosy", {"player": "ann"}, "Only a secretary")):
        with pytest.raises(Refused, match=why):
            do(event, who, "enter", **fields)
    with pytest.raises(Refused, match="by invitation"):
        in_club(event.club, "nosy", "join")
    in_club(event.club, SECRETARY, "leave")
    assert event.club.has_secretary(player("ann"))
