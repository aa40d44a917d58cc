import pytest

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clubs import exports, presenters, ratings
from pbem.clubs.names import handle
from tests.clubs.founding import SECRETARY, announced, club_match_of, club_of, decide, do, in_club, order, running
from tests.clubs.test_corrections import FOUR, beat
from tests.clubs.test_events import status
from tests.matches.playing import player

pytestmark = pytest.mark.usefixtures("calendar")


def test_a_bye_is_a_win_in_every_column(client):
    event = running("swiss", ["ann", "bob", "cy"])
    (row,) = (row for row in presenters.sheet(event).standings if row.byes)
    assert (row.points, row.won, row.buchholz, row.sonneborn_berger) == (1, 1, 1, 1)
    assert "1 bye" in client.get(event.get_absolute_url()).text


def test_a_player_who_withdrew_without_playing_is_below_a_beaten_semi_finalist():
    event = running("knockout", [*FOUR, "ed"])
    do(event, "ann", "withdraw")
    for winner, loser in (("di", "ed"), ("bob", "cy"), ("bob", "di")):
        beat(event, winner, loser)
    assert order(event) == ["bob", "di", "cy", "ed", "ann"]


def test_when_both_finalists_withdraw_the_one_who_stayed_longer_has_won():
    event = running("knockout", FOUR)
    beat(event, "ann", "di")
    beat(event, "bob", "cy")
    do(event, "ann", "withdraw")
    with pytest.raises(Refused, match="The event is over"):
        do(event, "bob", "withdraw")
    assert (status(event), order(event)) == ("finished", ["bob", "ann", "cy", "di"])


def test_a_knockout_ends_even_if_nobody_is_left_to_play_its_final():
    event = running("knockout", FOUR, sides="mirrored")
    for _ in range(2):
        decide(club_match_of(event, "ann"), "ann")
    for name in ("ann", "bob", "cy"):
        if status(event) == "running":
            do(event, name, "withdraw")
    assert (status(event), order(event)[:2]) == ("finished", ["cy", "ann"])


def test_two_members_of_one_name_are_told_apart(client):
    event = running("swiss", ["ann", "bob"])
    Player.objects.filter(name__in=["ann", "bob"]).update(name="Al Lee")
    labels = [f"Al Lee ({handle(player(name))})" for name in ("ann", "bob")]
    assert f"{labels[0]}, ann@example.org" not in client.get(event.club.get_absolute_url()).text
    shown = [client.get(event.get_absolute_url()).text, exports.of_event(event, "standings").decode()]
    assert all(label in text for label in labels for text in shown)
    client.force_login(player(SECRETARY))
    assert f"{labels[0]}, ann@example.org" in client.get(event.club.get_absolute_url()).text
    assert in_club(event.club, SECRETARY, "remove", player=labels[1]) == f"{labels[1]} is no longer a member."


def test_entering_twice_says_that_nothing_changed():
    event = announced(club_of("ann"), "swiss")
    assert ["nothing is changed" in do(event, "ann", "enter") for _ in range(2)] == [False, True]


def test_a_club_closes_when_its_last_member_leaves():
    event = announced(club_of(), "swiss")
    in_club(event.club, SECRETARY, "invite", address="ann@example.org")
    in_club(event.club, SECRETARY, "leave")
    with pytest.raises(Refused, match="is closed"):
        in_club(event.club, "ann", "join")
    assert (event.club.members.count(), status(event)) == (0, "finished")


def newcomers(*mus):
    return [[ratings._MODEL.rating(mu) for mu in team] for team in mus]


def test_a_win_gives_the_figures_in_openskills_manual():
    """The example of two against two, under "The Basics"."""
    (winner, _), (loser, _) = ratings.rate(newcomers((25, 25), (25, 25)), "a")
    assert (winner.mu, loser.mu, winner.sigma) == pytest.approx(
        (26.964294621803063, 23.035705378196937, 8.177962604389991)
    )


def test_a_draw_is_what_openskills_manual_calls_equal_ranks():
    """Between equals it moves no rating, and leaves the doubt of the manual's example. Otherwise the weaker gains."""
    (one, _), (another, _) = ratings.rate(newcomers((25, 25), (25, 25)), "")
    assert (one.mu, another.mu, one.sigma) == pytest.approx((25, 25, 8.177962604389991))
    ours = ratings.rate(newcomers((30, 25), (20, 25)), "")
    theirs = ratings._MODEL.rate(newcomers((30, 25), (20, 25)), ranks=[1, 1])
    assert 20 < ours[1][0].mu < ours[0][0].mu < 30
    for got, expected in zip([*ours[0], *ours[1]], [*theirs[0], *theirs[1]], strict=True):
        assert (got.mu, got.sigma) == pytest.approx((expected.mu, expected.sigma))
