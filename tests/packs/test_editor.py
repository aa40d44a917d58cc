"""The map editor, in a real browser."""

import pytest
from playwright.sync_api import expect

from games.kit.board import Board
from pbem.matches.store import stored_pack
from pbem.packs import scans
from pbem.packs.models import OwnPack
from tests.matches.playing import player
from tests.packs.making import AMBUSH, FILES, on_scan, own_pack, picture
from tests.web.browsing import Visitor, chromium

pytestmark = [pytest.mark.system, pytest.mark.django_db(transaction=True)]

GRID = AMBUSH.components().board.grid
LEGEND = b"""
hills = { label = "Hills", draw = "hills", colour = "#b09060" }
woods = { label = "Woods", draw = "woods", colour = "#407040" }
river = { label = "River", draw = "river", colour = "#3070c0" }
road = { label = "Road", draw = "road", colour = "#a03020" }
"""
ON_SCREEN = """async ([x, y, onScan]) => {
    const { easel } = await import(document.querySelector("script[src$='editor.js']").src);
    const point = (onScan ? easel.view.multiply(easel.scan.matrix) : easel.view).transformPoint({ x, y });
    const box = easel.canvas.getBoundingClientRect();
    return [box.left + point.x, box.top + point.y];
}"""


@pytest.fixture
def page(live_server, transactional_db):
    """Red's browser. An error in any script fails the test."""
    with chromium() as browser:
        visitor = Visitor(browser, live_server.url).sign_in(player("red"))
        yield visitor.page
    assert not visitor.errors


def at(page, *hexes):
    """On the screen: a hex's centre, or the middle of the side between two."""
    x, y = (sum(values) / len(hexes) for values in zip(*map(GRID.centre, hexes), strict=True))
    return page.evaluate(ON_SCREEN, [x, y, False])


def stroke(page, brush, *places):
    page.get_by_label(brush, exact=True).check()
    page.locator("#easel").scroll_into_view_if_needed()
    page.mouse.move(*at(page, *places[0].split()))
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*at(page, *place.split()))
    page.mouse.up()


def test_upload_a_scan_fit_it_paint_over_it_and_save(page):
    own = own_pack(files={"map.toml": FILES["map.toml"] + LEGEND})
    page.goto(own.get_absolute_url())
    page.get_by_label("A picture").set_input_files({"name": "map.png", "mimeType": "image/png", "buffer": picture()})
    page.get_by_role("button", name="Upload the scan").click()
    page.wait_for_selector("#easel[data-ready]")

    for landmark, typed in ((on_scan("0101"), "101"), (on_scan("0801"), "0801"), (on_scan("0106"), "0103")):
        page.mouse.click(*page.evaluate(ON_SCREEN, [landmark.x, landmark.y, True]))
        page.keyboard.type(typed)
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.locator("#status")).to_contain_text("stretch or mirror")
    page.get_by_label("Hex 3").fill("0106")
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.locator("#status")).to_have_text("The scan is fitted.")
    assert scans.scan_of(own).matrix == pytest.approx([0.01, 0, 0, 0.01, -0.1, -0.2], abs=0.02)

    stroke(page, "Hills", "0201", "0203")
    stroke(page, "Woods", "0301", "0303")
    stroke(page, "Woods", "0302")
    stroke(page, "River", "0402 0502", "0402 0503")
    stroke(page, "Road", "0701", "0703")
    stroke(page, "Hills", "0801")
    page.get_by_role("button", name="Undo").click()
    page.locator("#hex").fill("105")
    page.get_by_label("Place name").fill("Mühle")
    page.get_by_role("button", name="Name", exact=True).click()
    expect(page.locator("#status")).to_have_text("10 unsaved changes.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#status")).to_have_text("Saved.")

    board = Board.from_pack(stored_pack(OwnPack.objects.get().stored_id))
    assert [name for name, terrain in board.terrain.items() if terrain == "hills"] == ["0201", "0202", "0203"]
    assert [name for name, features in board.features.items() if "woods" in features] == ["0301", "0303"]
    assert {(row.hex, row.neighbour, *row.features) for row in board.hexsides} == {
        ("0402", "0502", "river"),
        ("0402", "0503", "river"),
        ("0701", "0702", "road"),
        ("0702", "0703", "road"),
    }
    assert board.label("0105") == "0105 (Mühle)"
    assert board.hexes["0201"].provenance == "reconstructed (printed: terrain)"

    stroke(page, "Road", "0701", "0702")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#status")).to_have_text("Saved.")
    assert not Board.from_pack(stored_pack(OwnPack.objects.get().stored_id)).between("0701", "0702")
