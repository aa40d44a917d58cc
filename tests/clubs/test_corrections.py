from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.clubs import presenters, ratings
from pbem.clubs.models import ClubMatch, LadderStep, Pairing
from pbem.matches.models import Match
from tests.clubs.founding import (
    SECRETARY,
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
from tests.clubs.test_events import status, told

pytestmark = pytest.mark.usefixtures("calendar")
FOUR = ["ann", "bob", "cy", "di"]


def beat(event, winner, loser):
    """Enter a game played elsewhere, and return its number."""
    do(event, SECRETARY, "result", a=winner, b=loser, winner="a")
    return ClubMatch.objects.filter(how="elsewhere").last().pk


def to_play(event):
    return sorted("-".join(sorted([each.a.name, each.b.name])) for each in open_club_matches(event))


def test_a_ladder_is_worked_out_again_with_all_that_came_after(calendar):
    event = running("ladder", FOUR)
    wrong = beat(event, "di", "ann")
    beat(event, "cy", "ann")
    assert order(event) == ["di", "cy", "ann", "bob"]
    said = do(event, SECRETARY, "correct", number=wrong, result="b")
    assert order(event) == ["cy", "ann", "bob", "di"]
    assert "from a win for di to a win for ann. New rungs: cy 1, ann 2, bob 3, di 4." in said
    assert said in told(calendar, "bob")
    in_club(event.club, SECRETARY, "strike", number=wrong + 1)
    assert (order(event), len(ratings.rated(event.club)), to_play(event)) == (FOUR, 1, [])


def test_an_idle_players_drop_stays_in_a_replay(calendar):
    event = running("ladder", FOUR, idle_days="2")
    calendar.wait(days=1, every=timedelta(days=1))
    number = beat(event, "di", "cy")
    calendar.wait(days=1, every=timedelta(days=1))
    assert order(event) == ["ann", "di", "bob", "cy"]
    do(event, SECRETARY, "correct", number=number, result="b")
    assert order(event) == ["ann", "cy", "bob", "di"]


@pytest.mark.parametrize("kind", ["swiss", "knockout"])
def test_striking_the_result_that_started_a_round_takes_the_round_back(kind):
    event = running(kind, FOUR)
    first, second = (each.split("-") for each in to_play(event))
    beat(event, *first)
    wrong = beat(event, *second)
    assert event.round == 2
    do(event, SECRETARY, "strike", number=wrong)
    assert (event.round, to_play(event)) == (1, ["-".join(second)])
    assert Match.objects.filter(finished=None).count() == 1
    beat(event, *second[::-1])
    assert f"ann-{second[1]}" in to_play(event)


def test_a_swiss_pairs_its_unstarted_games_again_and_leaves_a_round_that_has_begun():
    event = running("swiss", FOUR)
    number = beat(event, "ann", "cy")
    beat(event, "bob", "di")
    assert "New pairings" in do(event, SECRETARY, "correct", number=number, result="b")
    assert to_play(event) == ["ann-di", "bob-cy"]
    join(club_match_of(event, "bob").match)
    do(event, SECRETARY, "correct", number=number, result="a")
    assert (to_play(event), table(event)[0]) == (["ann-di", "bob-cy"], ("ann", 1))


def test_a_knockout_game_that_has_begun_stands_until_it_is_struck_out():
    event = running("knockout", FOUR)
    number = beat(event, "ann", "di")
    beat(event, "bob", "cy")
    final = club_match_of(event, "ann")
    join(final.match)
    assert f"strikes out game {final.pk}" in do(event, SECRETARY, "correct", number=number, result="b")
    assert to_play(event) == ["ann-bob"]
    do(event, SECRETARY, "strike", number=final.pk)
    assert to_play(event) == ["bob-di"]


def test_a_finished_event_gets_new_final_places_unless_the_secretary_ended_it(calendar):
    event = running("knockout", ["ann", "bob"])
    game = club_match_of(event, "ann")
    decide(game, "ann")
    do(event, SECRETARY, "correct", number=game.pk, result="b")
    assert (status(event), order(event)) == ("finished", ["bob", "ann"])
    assert ("1. bob" in told(calendar, "ann"), presenters.outcome_for(game.match.seat("b"))) == (True, "Won")
    do(event, SECRETARY, "strike", number=game.pk)
    assert (status(event), to_play(event)) == ("running", ["ann-bob"])
    ended = running("swiss", ["ann", "bob"], event.club, sides="mirrored")
    number = beat(ended, "ann", "bob")
    do(ended, SECRETARY, "finish")
    do(ended, SECRETARY, "strike", number=number)
    assert (status(ended), table(ended)) == ("finished", [("ann", 0), ("bob", 0)])


@pytest.mark.parametrize("kind", ["knockout", "round-robin", "swiss"])
def test_a_withdrawal_is_undone_with_the_games_that_it_forfeited(kind):
    event = running(kind, FOUR)
    before = to_play(event)
    join(club_match_of(event, "ann").match)
    do(event, "ann", "withdraw")
    do(event, SECRETARY, "reinstate", player="ann")
    assert (to_play(event), ratings.rated(event.club), table(event)) == (before, [], [(name, 0) for name in FOUR])


def test_a_player_who_left_a_ladder_gets_their_rung_back():
    event = running("ladder", FOUR)
    do(event, "bob", "withdraw")
    beat(event, "di", "cy")
    do(event, SECRETARY, "reinstate", player="bob")
    assert order(event) == ["ann", "bob", "di", "cy"]


def test_a_seed_is_corrected_after_the_start_and_a_round_robin_still_has_everyone_meet():
    club = club_of(*FOUR)
    cup, league = running("knockout", FOUR, club), running("round-robin", FOUR, club)
    do(cup, SECRETARY, "rank", player="di", place="2")
    assert to_play(cup) == ["ann-cy", "bob-di"]
    assert "nothing is changed" in do(cup, SECRETARY, "rank", player="di", place="2")
    met = []
    while games := to_play(league):
        met.append(games[0])
        beat(league, *games[0].split("-"))
        do(league, SECRETARY, "rank", player=FOUR[len(met) % 4], place="1")
    assert (len(met), len(set(met))) == (6, 6)


def test_a_secretary_corrects_no_match_of_their_own_and_is_told_to_appoint_another(client):
    event = running("swiss", ["ann", SECRETARY], club_of("ann", "bob"))
    game = club_match_of(event, "ann")
    client.force_login(Player.objects.get(name=SECRETARY))
    for page in (event.get_absolute_url(), f"/matches/{game.match_id}/"):
        assert "Appoint another" in client.get(page).text
    decide(game, "ann")
    in_club(event.club, SECRETARY, "appoint", player="bob")
    with pytest.raises(Refused, match="Ask bob"):
        do(event, SECRETARY, "strike", number=game.pk)
    with pytest.raises(Refused, match="Only a secretary"):
        do(event, "ann", "strike", number=game.pk)


def test_a_correction_is_public_and_keeps_no_name_of_a_closed_account(client):
    event = running("ladder", FOUR)
    do(event, SECRETARY, "strike", number=beat(event, "di", "ann"))
    Player.objects.filter(name="di").update(name="A former player")
    for path in (event.get_absolute_url(), event.club.get_absolute_url()):
        for door in ("", "/api/v1"):
            assert "which was a win for A former player" in client.get(door + path).text


def test_events_from_before_corrections_can_be_corrected():
    club = club_of(*FOUR)
    cup, ladder = running("knockout", FOUR, club), running("ladder", FOUR, club)
    numbers = beat(cup, "bob", "cy"), beat(cup, "ann", "di"), beat(ladder, "di", "cy")
    Pairing.objects.update(board=0, unchallenged=False)
    LadderStep.objects.all().delete()
    import_module("pbem.clubs.migrations.0006_fill_in_history").fill_in_events(apps, None)
    do(cup, SECRETARY, "correct", number=numbers[0], result="b")
    assert "must move any rungs" in do(ladder, SECRETARY, "strike", number=numbers[2])
    assert (to_play(cup), to_play(ladder), order(ladder)) == (["ann-cy"], [], ["ann", "bob", "di", "cy"])
