"""Each release's folder in `stored` must work with today's code."""

import gzip
import json
import shutil
from importlib import import_module
from typing import Literal

import pytest
from django.core.management import call_command

from games.kit.catalogue import find_game
from games.kit.fields import Hex, Unit
from games.kit.language.matching import match
from games.kit.orders import Order
from games.kit.testing import Trial, assert_declarations_hold, play_checked
from pbem.hosting.recovery_kit import Kit
from tests.hosting.sites import Site
from tests.release import interface
from tests.release.freeze import STORED

each_release = pytest.mark.parametrize("release", sorted(STORED.glob("*")), ids=lambda folder: folder.name)


@each_release
def test_no_route_command_setting_word_or_function_has_gone(release):
    assert set((release / "interface.txt").read_text().splitlines()) - interface.promises() == set()


@each_release
@pytest.mark.django_db
def test_no_operation_or_field_of_the_api_has_gone(release, client):
    promised = interface.api_promises(json.loads((release / "openapi.json").read_text()))
    assert "MatchSummary.your_move" in promised
    assert promised - interface.api_promises(json.loads(client.get("/api/v1/schema/?format=json").content)) == set()


@each_release
def test_every_example_means_what_it_did(release):
    for name, examples in json.loads((release / "examples.json").read_text()).items():
        assert {line: interface.meaning(find_game(name), line) for line in examples} == examples


@each_release
def test_the_python_on_each_games_page_still_runs(release):
    snippets = json.loads((release / "snippets.json").read_text())
    assert len(snippets) == 4
    for name, code in snippets.items():
        state, builder = (import_module(f"games.{name.replace('-', '_')}.{each}") for each in ("state", "position"))
        exec(code, vars(state) | vars(builder))


def test_the_order_that_the_first_manual_declares_still_reads():
    class Attack(Order):
        target: Hex
        units: list[Unit]
        kind: Literal["hasty", "prepared"] = "prepared"
        mobile: bool = False

        syntax = "attack {target} with {units} [{kind}] [mobile]"
        help = "Attack a neighbouring hex."
        example = "attack 2038 with 1/11 hasty"

    assert match(Attack.example, [Attack]) == Attack("2038", ["1/11"], "hasty")


@each_release
def test_its_example_game_plays_unchanged(release, tmp_path, monkeypatch):
    package = f"ambush_of_{release.name.replace('.', '_')}"  # a game finds its orders by its package's name
    shutil.copytree(release / "stored_ambush", tmp_path / package)
    monkeypatch.syspath_prepend(tmp_path)
    game = import_module(f"{package}.game").Ambush()
    assert_declarations_hold(game)
    for seed, players in enumerate([("random", "random"), ("staff", "staff"), ("draft", "draft")]):
        assert play_checked(game, "village", seed, players, resuming=True).table.outcome
    trial = Trial(game, game.opening("village")).send("a", "lay 0703").send("b", "lay 0203")
    assert "R1 was killed by a mine." in trial.send("a", "move R1 to 0203").report("a")


@each_release
@pytest.mark.slow
def test_its_records_verify_and_its_pack_keeps_its_hash(release, tmp_path):
    site, records = Site(tmp_path), sorted((release / "records").iterdir())
    assert len(records) == len(interface.GAMES)
    for record in records:
        site.run("verify", record)
        setup = json.loads(gzip.decompress(record.read_bytes()))["entries"][0]["body"]["setup"]
        if setup["revision"] == find_game(setup["game"]).revision:
            assert "Replayed" in site.run("verify", record, "--replay")
        else:
            assert f"is in pbem {release.name}:" in site.run("verify", record, "--replay", status=1)
    checked = json.loads(site.run("pack", "check", release / "pack", "--json"))
    assert checked["hash"] == json.loads((release / "site.json").read_text())["pack"]


@each_release
@pytest.mark.slow
def test_its_database_opens_and_every_match_plays_on_and_verifies(release, tmp_path):
    (tmp_path / "pbem.sqlite3").write_bytes(gzip.decompress((release / "site.sqlite3.gz").read_bytes()))
    (tmp_path / "keys").mkdir()
    for name, key in Kit.read((release / "kit.txt").read_bytes()).keys.items():
        (tmp_path / "keys" / f"{name}.key").write_text(key)
    site = Site(tmp_path)
    assert len(site.run("match", "list").splitlines()) == 4 * len(interface.GAMES) + 1
    code = f"from tests.release.stored_site import *\nprint(json.dumps(play_on({str(release)!r})))"
    assert min(site.python(code).values()) >= 2


@pytest.mark.django_db
def test_every_change_of_a_model_has_its_migration():
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
