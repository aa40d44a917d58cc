"""Fitting by hand, proposing terrain, and saving what was painted."""

import pytest

from benchmarks.terrain import trial
from games.kit.board import Board
from games.kit.catalogue import find_game
from games.kit.errors import Refused
from pbem.matches.store import stored_pack
from pbem.packs import uploads
from pbem.packs.fitting import Landmark, fit
from pbem.packs.models import OwnPack
from pbem.packs.terrain_proposals import propose
from tests.packs.making import FILES, own_pack, signed_in

LIGHT_DIVISION = Board.from_pack(find_game("light-division").shipped_pack)
GRID = Board.from_pack(find_game("fifth-corps").shipped_pack).grid
CORNERS = ("0303", "0344", "3603", "3644")


def clicked(names, stretch=1.0):
    return [Landmark(name, 50 * stretch * GRID.centre(name)[0], 2000 + 50 * GRID.centre(name)[1]) for name in names]


@pytest.mark.parametrize("count", [3, 4])
def test_any_one_number_that_is_one_hex_out_is_refused(count):
    assert fit(GRID, clicked(CORNERS[:count])).error == pytest.approx(0, abs=1e-6)
    for index in range(count):
        for wrong in GRID.neighbours(CORNERS[index]):
            marks = clicked(CORNERS[:count])
            marks[index].hex = wrong
            with pytest.raises(Refused, match=r"disagree by 1\.\d hexes" + (f".*Hex {wrong} is" if count == 4 else "")):
                fit(GRID, marks)


def test_a_stretched_scan_needs_a_fourth_hex():
    with pytest.raises(Refused, match="add a fourth hex"):
        fit(GRID, clicked(CORNERS[:3], 1.04))
    assert fit(GRID, clicked(CORNERS, 1.04)).error < 0.01


def test_terrain_is_proposed_from_five_examples_of_each_kind():
    score = trial(LIGHT_DIVISION.part(lambda name: "30" <= name < "50"), seed=3)
    assert score.right >= 90
    assert score.sure_and_right > score.right or score.right == 100


def test_a_hex_between_two_kinds_or_like_neither_comes_first():
    looks = {f"{kind}{n}": [level + n / 5, n % 3] for kind, level in (("a", 0), ("b", 20)) for n in range(12)}
    examples = {name: name[0] for name in ("a0", "a5", "b1", "b6")}
    proposals = propose(looks | {"between": [11, 1], "strange": [-40, 1]}, examples)
    assert {each.hex for each in proposals[:2]} == {"between", "strange"}
    assert [each.is_doubtful for each in proposals] == [True] * 2 + [False] * 20
    assert all(each.terrain == each.hex[0] for each in proposals[2:])
    with pytest.raises(Refused, match="at least two kinds"):
        propose(looks, {"a0": "a", "off the scan": "b"})


def paint(own, **painting):
    answer = signed_in("red").post(f"/packs/{own.pk}/map/paint/", painting, "application/json").json()
    return answer.get("said") or answer["error"], Board.from_pack(stored_pack(OwnPack.objects.get().stored_id)).hexes


@pytest.mark.django_db
def test_a_painting_is_laid_over_what_was_uploaded_meanwhile():
    own = own_pack()
    uploads.take(own, {"hexes.csv": FILES["hexes.csv"].replace(b"0101,clear,,", b"0101,clear,village,Mill")})
    changes = {"0101": {"terrain": "village", "features": []}, "0102": {"name": "Ford"}, "4444": {"name": "Gone"}}
    said, hexes = paint(own, hexes=changes, seen={"0101": []})
    assert said == "Saved, but for 1 on hexes that are no longer on the map."
    assert (hexes["0101"].terrain, hexes["0101"].features, hexes["0101"].name) == ("village", ["village"], "Mill")
    assert hexes["0102"].name == "Ford"


@pytest.mark.django_db
def test_only_confirmed_terrain_is_marked_printed():
    own = own_pack(scanned=True)
    _, hexes = paint(own, hexes={"0101": {"terrain": "clear"}, "0102": {"name": "Ford"}})
    assert [hexes[name].provenance_of("terrain") for name in ("0101", "0102")] == ["printed", "reconstructed"]
    _, hexes = paint(own, hexes={"0101": {"terrain": "clear", "checked": False}})
    assert hexes["0101"].provenance == "reconstructed"
