"""The general as a match's opponent."""

import pytest
from ambush.game import Ambush
from django.core.management import call_command

from games.kit.catalogue import find_game
from games.kit.contract import Balance
from games.kit.search.general import General
from pbem.actions import perform
from pbem.lobby.actions import Rematch
from pbem.matches import referee
from pbem.matches.models import Match
from pbem.matches.referee import resolving
from pbem.matches.store import Store
from tests.api.calling import Caller
from tests.mail.correspondence import RED, by_recipient, post, reply, sent
from tests.matches.playing import invited, play_out, player, resolved, started

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(Ambush, "search_work", 150)


def general_of(match):
    return Store(match).get("general b", General)


def test_it_plays_a_match_to_its_end_and_takes_the_rematch():
    match = play_out(started(names=("red", "general")))
    assert (match.decided, match.seat("b").holder) == (True, "the general")
    again = resolved(perform(Rematch(), match.seat("a"), player("red"), "web").data)
    assert again.seat("a").general
    assert Store(again).get("general a", General).seed != general_of(match).seed


def test_a_search_gives_way_to_other_matches_part_by_part():
    match = invited(names=("red", "general"))
    referee.join(match.seat("a"), "words", door="web")
    parts = 0
    while resolving.take_turn(match.id):
        parts += bool(general_of(match) and general_of(match).results)
    assert parts > 1
    assert (match.seat("b").sealed, general_of(match).results) == (True, {})


def test_the_staff_stands_in_where_a_game_has_no_plans():
    assert (
        invited(
            "open-table",
            find_game("open-table").scenarios(find_game("open-table").components())[0].name,
            ("red", "general"),
        )
        .seat("b")
        .holder
        == "the staff"
    )


@pytest.mark.parametrize("opponent", ["staff", "general"])
def test_it_can_be_invited_by_mail(opponent):
    invited()
    post(reply(by_recipient(sent())[RED], f"invite {opponent} ambush village side=a"))
    assert Match.objects.latest("created").seat("b").holder == f"the {opponent}"


def test_it_can_be_chosen_through_the_api_and_on_the_command_line():
    made = Caller("red").post("/matches/", game="ambush", scenario="village", opponent="general", side="a")
    call_command("match", "new", "ambush", "village", "--players", "general", RED)
    assert Match.objects.get(pk=made["id"]).seat("b").general
    assert Match.objects.exclude(pk=made["id"]).get().seat("a").general


def test_it_can_play_in_self_play(capsys):
    call_command("selfplay", "ambush", "village", "--players", "general", "idle")
    assert "4 turns" in capsys.readouterr().out


def test_the_form_offers_both_players_and_shows_the_balance(client, monkeypatch):
    balance = {"village": Balance("staff", 20, {"a": 9, "b": 11})}
    monkeypatch.setitem(vars(find_game("ambush")), "balance", balance)
    client.force_login(player("red"))
    page = client.get("/new/ambush/").text
    for words in ("The staff (easy)", "The general (hard)", "In 20 games of the staff against itself, Red won 9 and"):
        assert words in page
    client.post("/new/ambush/", {"scenario": "village", "opponent": "general", "side": "a"})
    assert Match.objects.get().seat("b").general
    assert client.get("/api/v1/games/ambush/").json()["scenarios"][0]["balance"]["wins"] == {"a": 9, "b": 11}
