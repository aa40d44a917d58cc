import pytest

from games.fifth_corps.position import GAME
from games.kit.pack_io.files import BadPack, read_files


def altered(name, old, new):
    text = (GAME.pack_folder / name).read_text()
    assert old in text
    return read_files(GAME.pack_schema, {name: text.replace(old, new, 1).encode()}, GAME.shipped_pack)


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("march-order.csv", "29/20G", "30/20G", "30/20G is not a counter of 20G"),
        ("counters.csv", "67/20G", "29/20G", "used once"),
        ("scenarios/battle-for-fulda.csv", "1738", "1701", "1701 is not in play"),
        ("scenarios/rhein-main-raid.csv", "by-road,1", "by-road,7", "give a turn from 1 to 3"),
        ("scenarios/rhein-main-raid.toml", "1114 = 8", "4914 = 8", "4914 is not in play"),
        ("scenarios/fifth-corps.toml", "adm = 6", "mine = 6", "no mine for side b"),
        ("odds.csv", "rough+woods", "swamp", "no row covers rough\\+woods"),
        ("results.csv", "0,0,6", "0,0,5", "no row for a 6"),
        ("charts.toml", "marsh = 7", "bog = 7", "no cost for marsh"),
    ],
)
def test_files_that_contradict_each_other_are_refused(name, old, new, complaint):
    with pytest.raises(BadPack, match=complaint):
        GAME.build(altered(name, old, new))


def test_a_pack_can_add_a_scenario():
    files = {
        f"scenarios/mine.{kind}": (GAME.pack_folder / f"scenarios/rhein-main-raid.{kind}").read_bytes()
        for kind in ("toml", "csv")
    }
    assert (
        len(GAME.opening("mine", pack=read_files(GAME.pack_schema, files, GAME.shipped_pack)).forces("a", "due")) == 17
    )


def test_the_values_that_the_rulebook_pins():
    counters = GAME.components().counters

    def values(name):
        return counters[name].attack, counters[name].range, counters[name].defence

    assert [values(name) for name in ("2/36/3A", "VBK41", "2/5/41", "2/3/3A", "Art/5P")] == [
        (2, 0, 8),
        (0, 0, 1),
        (4, 5, 4),
        (3, 5, 3),
        (5, 6, 5),
    ]
    assert counters["29/20G"].provenance_of("attack") == "reconstructed"
