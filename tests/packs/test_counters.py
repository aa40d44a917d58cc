"""A corrected counter, in a real game's combat. The pack also adds the scenario in which that is fought."""

import re

import pytest

from games.kit.catalogue import find_game
from games.kit.pack_io.export import export_files
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.uploads import check_files
from pbem.packs import corrections, library, uploads
from tests.matches.playing import player, send, started, window

pytestmark = pytest.mark.django_db

GAME = find_game("fifth-corps")
DUEL = {
    "scenarios/duel.toml": b"""
        title = "Duel"
        summary = "One regiment against one company."
        turns = 1
        entry = { a = ["east"], b = ["west"] }
        supply = { a = ["east"], b = ["west"] }
        supplied_turns = 1
        levels = [{ points = 0, winner = "b", name = "tactical" }]
    """,
    "scenarios/duel.csv": b"unit;arrives;hex\n576/20G;set-up;2620\nA/1/11C;set-up;2619",
}


def with_attack(strength):
    counters = export_files(GAME)["counters.csv"].decode()
    changed, count = re.subn(r"(576/20G,.*?,regiment),\d+", rf"\1,{strength}", counters)
    assert count == 1
    return {"counters.csv": changed.encode()}


def attack(match):
    """What the players are told of the combat."""
    before = match.steps
    send(match, "a", "attack 2619 with 576/20G")
    return " ".join(told.event.text() for told in window(match, "b").events(before))


def test_a_scenarios_title_must_fit_a_mails_subject():
    with pytest.raises(BadPack, match=r"scenarios/duel\.toml: a title"):
        check_files(GAME, {name: content.replace(b'"Duel"', rb'"Du\nel"') for name, content in DUEL.items()})


def test_a_changed_counter_fights_in_a_new_match_and_in_a_running_one_only_by_agreement():
    def new_match():
        return started("fifth-corps", "duel", pack=library.pack_for(player("red"), own.pk))

    own = library.create(player("red"), GAME, "Boxed")
    uploads.take(own, DUEL | with_attack(17))
    running, corrected = new_match(), new_match()
    uploads.take(own, with_attack(29))
    line = corrections.propose(corrected.seat("a"), library.pack_for(player("red"), own.pk))
    for side in "ab":
        send(corrected, side, line)

    strengths = [re.findall(r"\b(?:17|29)\b", attack(match))[0] for match in (new_match(), running, corrected)]
    assert strengths == ["29", "17", "29"]
