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


def labels(rows, end=""):
    lines = "".join(f"{number}{'é' * 100},1738,sea,1,small\r\n" for number in range(rows))
    return {"labels.csv": f"text,hex,kind,angle,size\r\n{lines}{end}".encode()}


def test_files_that_are_not_ascii_have_a_lower_limit_to_which_empty_rows_do_not_count(monkeypatch):
    monkeypatch.setattr("games.kit.pack_io.files.MOST_NOT_ASCII", 1000)
    game = find_game("fifth-corps")
    assert len(check_files(game, labels(4, ",\r\n" * 1000), rows="all").pack.files["labels.csv"]) == 4
    with pytest.raises(BadPack, match="files with accents or symbols"):
        check_files(game, labels(5))


def test_a_stored_value_with_an_accent_counts_four_times(monkeypatch):
    game = find_game("fifth-corps")
    size = len(check_files(game, labels(100)).pack.encode())
    monkeypatch.setattr("games.kit.pack_io.files.MOST_STORED", size + 29_000)
    with pytest.raises(BadPack, match="would take more than"):
        check_files(game, labels(100))
