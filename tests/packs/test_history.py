"""No work on a pack is lost: its history, older uploads, tables corrected on the page, and scans in matches."""

import pytest

from games.kit.pack_io.export import export_workbook
from games.kit.pack_io.uploads import check_files
from pbem.matches.models import Match, StoredPack
from pbem.matches.store import stored_pack
from pbem.packs import history, library, scans, uploads
from pbem.packs.models import Scan
from tests.matches.playing import player, started
from tests.packs.making import AMBUSH, FILES, NAMED_MILL, edited, own_pack, picture, signed_in, uploaded

pytestmark = pytest.mark.django_db

MOVED = edited("units.csv", "B2,b,0805", "B2,b,0806")
MOVE, MILL = "units.csv, B2, hex: 0805 → 0806", "hexes.csv, 0101, name: (empty) → Mill"


def changes(own):
    own.refresh_from_db()
    found = library.compared(AMBUSH.shipped_pack, stored_pack(own.stored_id))
    return {str(each) for each in found if each.column != "provenance"}


def press(own, action, version=None):
    fields = {"action": action, "version": (version or own.versions.first()).pk}
    return signed_in("red").post(f"/packs/{own.pk}/restore/", fields, follow=True).text


def paint_mill(own):
    painting = {"hash": own.stored_id, "hexes": {"0101": {"terrain": "clear", "features": [], "name": "Mill"}}}
    assert signed_in("red").post(f"/packs/{own.pk}/map/paint/", painting, "application/json").status_code == 200


def seat_action(name, match, action, **fields):
    answer = signed_in(name).post(
        f"/api/v1/matches/{match.pk}/actions/", {"action": action} | fields, "application/json"
    )
    assert answer.status_code < 300, answer.text


@pytest.mark.parametrize("kind", ["export", "export of 1.0", "loose files", "workbook"])
def test_older_files_keep_the_painting_done_since(kind):
    files = {
        "export": FILES | MOVED,
        "export of 1.0": FILES | MOVED | {"pack.toml": b'game = "ambush"'},
        "loose files": MOVED | {"hexes.csv": FILES["hexes.csv"]},
        "workbook": {"a.xlsx": export_workbook(AMBUSH, check_files(AMBUSH, MOVED).pack)},
    }[kind]
    paint_mill(own := own_pack())
    shown = signed_in("red").post(own.get_absolute_url(), uploaded(files), follow=True).text
    assert f"those changes are kept: {MILL}" in shown
    assert changes(own) == {MOVE, MILL}
    press(own, "as-uploaded")
    assert changes(own) == {MOVE}


def test_an_older_file_and_a_later_painting_may_change_one_row():
    paint_mill(own := own_pack())
    own.refresh_from_db()
    uploads.take(own, FILES | edited("hexes.csv", "0101,clear", "0101,village"))
    assert changes(own) == {MILL, "hexes.csv, 0101, terrain: clear → village"}


def test_a_newer_export_can_take_a_change_back():
    own = own_pack(files=NAMED_MILL)
    files = uploads.unpacked([("a.zip", library.as_zip(AMBUSH, stored_pack(own.stored_id)))])
    uploads.take(own, files | {"hexes.csv": FILES["hexes.csv"]})
    assert changes(own) == set()


def test_a_short_file_that_could_mean_either_takes_nothing_out_until_asked():
    own = own_pack(files={"labels.csv": b"text,hex\nHeath,0101\nMoor,0202\nFen,0303"})
    uploads.take(own, {"labels.csv": b"text,hex\nHeath,0101"})
    assert len(changes(own)) == 3
    press(own, "as-uploaded")
    assert len(changes(own)) == 1


def test_undo_goes_back_a_change_at_a_time_and_can_itself_be_taken_back():
    own = own_pack(files=MOVED)
    uploads.take(own, NAMED_MILL)
    both = own.versions.first()
    assert MILL.split()[-1] in signed_in("red").get(f"/packs/{own.pk}/history/?version={both.pk}").text
    press(own, "undo")
    assert changes(own) == {MOVE}
    assert "changed since" in press(own, "undo", both)
    press(own, "undo")
    assert (changes(own), history.undone_to(own)) == (set(), None)
    press(own, "restore", both)
    assert changes(own) == {MOVE, MILL}


def test_a_history_is_bounded_and_goes_with_its_pack(monkeypatch):
    monkeypatch.setattr(history, "MOST_VERSIONS", 3)
    own = own_pack()
    for number in range(5):
        uploads.take(own, {"labels.csv": f"text,hex\nHeath,010{number + 1}".encode()})
        scans.keep_scan(own, picture((300 + number, 300)))
    assert (own.versions.count(), own.versions.last().what) == (3, "Copied the shipped pack")
    library.delete(own)
    assert (StoredPack.objects.count(), Scan.objects.count()) == (1, 0)


def test_a_table_is_corrected_on_the_page_over_a_later_change():
    own, red = own_pack(), signed_in("red")
    page, version = f"/packs/{own.pk}/tables/units.csv", own.stored_id
    (line, _) = red.get(f"{page}?q=b2").context["lines"]
    typed = {cell.name: cell.text for cell in line.cells} | {"version": version, "printed": "on"}
    uploads.take(own, NAMED_MILL)
    refused = red.post(page, typed | {line.cells[2].name: "4444"})
    assert (refused.status_code, "not on the map" in refused.text, 'value="4444"' in refused.text) == (400, True, True)
    red.post(page, typed | {line.cells[2].name: "0806"})
    assert changes(own) == {MOVE, MILL}
    assert (
        next(row for row in stored_pack(own.stored_id).files["units.csv"] if row.name == "B2").provenance_of("hex")
        == "printed"
    )


def test_a_chart_is_corrected_on_the_page_and_its_difference_is_drawn_as_the_chart():
    red = signed_in("red")
    page = red.post("/packs/", {"game": "fifth-corps"}).url
    version = red.get(f"{page}tables/results.csv").context["version"]
    red.post(f"{page}tables/results.csv", {"version": version, "cell-0-4": "2/3"})
    assert "<del>1/1</del> <ins>2/3</ins>" in red.get(page).text
    form = red.get(f"{page}tables/charts.toml").context
    cell = next(line for line in form["lines"] if line.key == "city.a").cells[1]
    red.post(f"{page}tables/charts.toml", {"version": form["version"], cell.name: "3"})
    assert [str(each) for each in red.get(page).context["changes"].listed] == ["charts.toml, city.a: 2 → 3"]


@pytest.mark.parametrize("change", ["remove", "replace", "delete"])
def test_a_match_keeps_its_scan(change):
    match, own = started(), own_pack(scanned=True)
    scans.play_on(match, player("red"), own.pk)
    scan = scans.scan_of(own)
    if change == "replace":
        scans.keep_scan(own, picture((600, 500)))
    else:
        signed_in("red").post(f"/packs/{own.pk}/{'delete' if change == 'delete' else 'map/scan'}/", {"remove": ""})
    assert scans.scan_of(own) != scan
    assert scans.scan_for(match, "b") == scan
    assert signed_in("blue").get(scan.url).status_code == 200
    if change != "delete":
        press(own, "undo")
        assert scans.scan_of(own).matrix == scan.matrix


@pytest.mark.parametrize("action", ["rematch", "sandbox"])
@pytest.mark.parametrize("name", ["red", "blue"])
def test_a_rematch_and_a_sandbox_have_the_scan(name, action):
    match, own = started(), own_pack(scanned=True)
    scans.play_on(match, player("red"), own.pk)
    seat_action(name, match, action)
    assert scans.scan_for(Match.objects.exclude(pk=match.pk).get(), "a") == own.scan


def test_each_player_chooses_their_own_map_and_can_go_back():
    def seen():
        return [scans.scan_for(match, side) for side in "ab"]

    match, reds, blues = started(), own_pack(scanned=True), own_pack("blue", scanned=True)
    scans.play_on(match, player("red"), reds.pk)
    seat_action("blue", match, "choose-scan")
    assert seen() == [reds.scan, None]
    assert "Play on your opponent" in signed_in("blue").get(f"/packs/matches/{match.pk}/").text
    seat_action("blue", match, "choose-scan", offered="theirs")
    assert seen() == [reds.scan, reds.scan]
    seat_action("blue", match, "choose-scan", pack=str(blues.pk))
    assert seen() == [reds.scan, blues.scan]
