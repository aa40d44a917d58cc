"""The map editor, in a real browser."""

import io

import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from games.kit.board import Board
from pbem.matches.store import stored_pack
from pbem.packs import scans, uploads
from pbem.packs.models import OwnPack
from tests.matches.playing import player
from tests.packs.making import AMBUSH, FILES, NAMED_MILL, on_scan, own_pack, picture
from tests.packs.modules import PINK, RED, ambush_module, board, hex_grid, spotted, vmod, window
from tests.web.browsing import Visitor, chromium, referee_at_work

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
def visitor(live_server, transactional_db):
    """Red's browser. An error in any script fails the test."""
    with chromium() as browser:
        visitor = Visitor(browser, live_server.url).sign_in(player("red"))
        yield visitor
    assert not visitor.errors


@pytest.fixture
def page(visitor):
    return visitor.page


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
    expect(page.locator("#status")).to_contain_text("The scan is fitted. The marks agree to within 0.1")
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
    page.keyboard.press("Enter")
    uploads.take(own, NAMED_MILL)
    expect(page.locator("#status")).to_have_text("10 unsaved changes.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#status")).to_have_text("Saved.")

    saved = Board.from_pack(stored_pack(OwnPack.objects.get().stored_id))
    assert [name for name, terrain in saved.terrain.items() if terrain == "hills"] == ["0201", "0202", "0203"]
    assert [name for name, features in saved.features.items() if "woods" in features] == ["0301", "0303"]
    assert {(row.hex, row.neighbour, *row.features) for row in saved.hexsides} == {
        ("0402", "0502", "river"),
        ("0402", "0503", "river"),
        ("0701", "0702", "road"),
        ("0702", "0703", "road"),
    }
    assert saved.label("0101") == "0101 (Mill)"
    assert saved.label("0105") == "0105 (Mühle)"
    assert saved.hexes["0201"].provenance == "reconstructed (printed: terrain)"

    stroke(page, "Road", "0701", "0702")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#status")).to_have_text("Saved.")
    assert not Board.from_pack(stored_pack(OwnPack.objects.get().stored_id)).between("0701", "0702")


def upload_module(page, own, content):
    page.goto(own.get_absolute_url())
    page.get_by_label("A picture").set_input_files({"name": "a.vmod", "mimeType": "application/zip", "buffer": content})
    page.get_by_role("button", name="Upload the scan").click()
    page.wait_for_selector("#easel[data-ready]")


def test_terrain_is_proposed_reviewed_and_printed_only_once_accepted(page):
    def printed():
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#status")).to_have_text("Saved.")
        rows = Board.from_pack(stored_pack(OwnPack.objects.get().stored_id)).hexes.values()
        return {row.hex: row.terrain for row in rows if row.provenance_of("terrain") == "printed"}

    own = own_pack(files={"map.toml": FILES["map.toml"] + LEGEND.replace(b'draw = "hills", ', b"")})
    spots = {"#603010": (60, 60), "#603011": (60, 120), "#603012": (164, 60), "#b0988a": (268, 60)}
    upload_module(page, own, vmod(window(board("Map", hex_grid())), images={"Map.png": spotted((500, 520), spots)}))
    stroke(page, "Hills", "0101", "0102")
    stroke(page, "Clear", "0701", "0703")
    page.get_by_role("button", name="Propose the rest").click()
    expect(page.locator("#question")).to_contain_text("Is hex 0501")
    assert printed() == {"0101": "hills", "0102": "hills", "0701": "clear", "0702": "clear", "0703": "clear"}

    page.locator("#answers").get_by_role("button", name="Hills").click()
    page.get_by_role("button", name="Accept all 50").click()
    expect(page.locator("#review")).to_be_hidden()
    terrain = printed()
    assert len(terrain) == len(GRID)
    assert [name for name in terrain if terrain[name] == "hills"] == ["0101", "0102", "0301", "0501"]


def test_from_a_module_to_a_match_on_its_map_and_counters(visitor):
    own, page = own_pack(), visitor.page
    upload_module(page, own, ambush_module())
    expect(page.locator("main")).to_contain_text("fits 56 of the map's 56 hexes")
    expect(page.locator("#fit")).not_to_have_attribute("open", "")

    page.get_by_role("link", name="Check the counters").click()
    expect(page.get_by_role("button", name="The front of R1").locator("img")).to_be_visible()
    page.get_by_role("button", name="The front of R2").click()
    page.get_by_label("Find a picture").fill("second")
    page.get_by_role("button", name="Second squad").click()
    expect(page.get_by_role("button", name="The front of R2").locator("img")).to_be_visible()

    page.goto(own.get_absolute_url())
    page.get_by_role("link", name="Start a match with it").click()
    page.get_by_role("radio", name="The staff").check()
    with referee_at_work():
        page.get_by_role("button", name="Start the match").click()
        page.wait_for_selector("body[data-ready]:not([data-busy]) [data-hex='0104'] image")
    page.wait_for_load_state("networkidle")
    screen = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    for hex, colour in (("0103", RED), ("0104", PINK)):
        assert screen.getpixel(tuple(visitor.where(hex))) == pytest.approx(ImageColor.getrgb(colour), abs=70)
    x, y = visitor.where("0304")
    red, green, blue = screen.getpixel((x + 20, y))
    assert green > 1.5 * max(red, blue)
