"""Changing the pack in mid-match, as the runner does it."""

import pytest

from games.kit.catalogue import find_game
from games.kit.engine.runner import Table
from games.kit.events import PackCorrected
from games.kit.pack_io.uploads import check_files
from games.kit.testing import Trial

GAME = find_game("ambush")
HEXES = (GAME.pack_folder / "hexes.csv").read_bytes()
PACK = check_files(GAME, {"hexes.csv": HEXES.replace(b"0101,clear,,", b"0101,clear,,Mill")}).pack
LINE = f"correction {PACK.hash[:32]}"


@pytest.fixture
def trial():
    trial = Trial(GAME, GAME.opening("village"), then=1)
    trial.table.find_pack = lambda name: PACK
    return trial.send("a", "lay 0801").send("b", "lay 0802")


def test_one_side_alone_changes_nothing(trial):
    trial.send("b", LINE).send("a", "done").send("b", "correction withdraw").send("a", LINE)
    assert not trial.events(PackCorrected)


def test_two_different_packs_are_no_agreement(trial):
    assert not trial.send("b", LINE).send("a", f"correction {'0' * 32}").events(PackCorrected)


def test_matching_orders_change_the_pack_at_once_and_keep_the_position(trial):
    trial.send("a", "move R1 to 0303").send("b", LINE).send("a", LINE)
    assert trial.events(PackCorrected) == [PackCorrected(PACK.hash)]
    assert trial.state.pack.board.label("0101") == "0101 (Mill)"
    assert (trial.state.moved, list(trial.table.awaited), trial.table.ready) == (["R1"], ["a"], False)
    assert Table.resume(GAME, trial.table.save(), trial.table.corrected).state == trial.state


def test_a_combat_under_way_is_finished_first(trial):
    trial.send("a", "move R2 to 0304", "done").send("b", "standing all ask", "move B1 to 0404", "done")
    trial.send("a", "move R2 to 0404").send("a", LINE).send("b", LINE)
    assert not trial.events(PackCorrected)
    trial.send("b", "defend stand")
    assert [type(event).__name__ for _, event in trial.told[-2:]] == ["Killed", "PackCorrected"]


def test_a_pack_that_nobody_proposed_is_refused():
    trial = Trial(GAME, GAME.opening("village"))
    assert "has been proposed" in trial.refused("a", LINE).reason
    assert "names no pack" in trial.refused("a", "correction 12").reason
