"""A match that waits in mid-segment takes up corrected rules."""

import pytest
from ambush.game import Killed

from games.kit.engine.runner import Table
from games.kit.events import Checkpointed, PlayedAgain, RevisionAdopted
from tests.kit.ambush_positions import AMBUSH, position
from tests.kit.revised_ambush import Nerve, NoStanding, install


def no_die(*die):
    raise AssertionError(f"a new die was rolled: {die}")


@pytest.fixture
def stored(monkeypatch):
    """Blue has stood, has seen a 2, and is asked again."""
    install(monkeypatch, 1)
    table = position(R1="0303", B1="0403").send("b", "standing all ask").send("a", "standing all ask").table
    for side, line in ("a", "move r1 to 0403"), ("b", "defend stand"):
        table.submit(side, line)
        table.step(lambda *die: 2)
    return table.save()


def shots(step):
    return [event.by for _, event in step.events if isinstance(event, Killed)]


def test_a_segment_that_plays_alike_costs_no_step_and_tells_nothing_twice(stored, monkeypatch):
    install(monkeypatch, 2)
    table = Table.resume(AMBUSH, stored)
    assert (table.ready, list(table.awaited)) == (False, ["b"])
    table.submit("b", "defend hide")
    told = [type(event) for _, event in table.step(lambda *die: 1).events]
    assert (told, table.state.revision) == ([RevisionAdopted, Checkpointed], 2)


def test_a_new_interrupt_before_a_seen_die_takes_its_default_and_the_die_keeps_its_value(stored, monkeypatch):
    install(monkeypatch, 2, nerve=True)
    table = Table.resume(AMBUSH, stored)
    assert table.ready
    step = table.step(no_die)
    assert (shots(step), list(table.awaited)) == (["2 against stand"], ["b"])
    assert ("all", PlayedAgain()) in step.events
    assert not Table.resume(AMBUSH, table.save()).ready


def test_a_new_interrupt_after_the_last_seen_die_follows_the_standing_order(stored, monkeypatch):
    install(monkeypatch, 2, first="a")
    assert type(Table.resume(AMBUSH, stored).awaited["a"]) is Nerve
    table = Table.resume(AMBUSH, stored.replace(b"standing all ask", b"standing defence hide", 1))
    assert table.ready
    table.step(no_die)
    assert list(table.awaited) == ["b"]


def test_an_answer_that_no_longer_fits_is_asked_again_and_the_seen_die_waits_for_it(stored, monkeypatch):
    install(monkeypatch, 2, defending=NoStanding)
    table = Table.resume(AMBUSH, stored)
    assert shots(table.step(no_die)) == []
    table = Table.resume(AMBUSH, table.save())
    table.submit("b", "defend hide")
    assert shots(table.step(no_die)) == ["2 against hide"]
