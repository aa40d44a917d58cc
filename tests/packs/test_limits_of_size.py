"""Caches of packs are bounded by size, and no run of uploads makes a pack outgrow its limits."""

import pytest

from games.kit.catalogue import find_game
from games.kit.pack_cache import MOST_BYTES, PackCache
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.uploads import check_files
from pbem.reports.memory import much_memory


def is_kept(cache, key, size):
    computed = []
    cache.get(key, lambda: computed.append(key), lambda _: size)
    return not computed


def test_the_value_that_was_used_longest_ago_makes_room():
    cache = PackCache()
    assert [key for key in "abacab" if is_kept(cache, key, MOST_BYTES // 2)] == ["a", "a"]


def test_a_large_value_displaces_no_other_and_goes_before_the_next_is_computed():
    cache, sizes = PackCache(), {"a": 1, "b": 1, "L": MOST_BYTES + 1}
    assert [key for key in "aLLabL" if is_kept(cache, key, sizes[key])] == ["L", "a"]


def test_work_that_needs_much_memory_drops_only_large_values():
    cache, sizes = PackCache(), {"a": 1, "L": MOST_BYTES + 1}
    assert not any(is_kept(cache, *each) for each in sizes.items())
    with much_memory():
        assert [key for key in sizes if is_kept(cache, key, sizes[key])] == ["a"]
    assert not is_kept(cache, "L", sizes["L"])


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_ROWS_IN_ALL", "MOST_STORED"])
def test_changed_rows_cannot_take_a_pack_past_a_limit(monkeypatch, limit):
    game = find_game("fifth-corps")
    tables = game.shipped_pack.files
    now = {
        "MOST_ROWS": len(tables["hexes.csv"]),
        "MOST_ROWS_IN_ALL": sum(map(len, tables.values())),
        "MOST_STORED": len(game.shipped_pack.encode()),
    }
    monkeypatch.setattr(f"games.kit.pack_io.files.{limit}", now[limit])
    with pytest.raises(BadPack, match=r"would have more than|rows at most|would take more than"):
        check_files(game, {"hexes.csv": b"hex,terrain,features,name\n9999,flat,,\n"}, rows="changed")
