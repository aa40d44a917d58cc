import io
import random
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops

from games.kit.board import Board, HexRow, MapSheet, Style
from games.kit.scene import Area, Marker, Objective, Piece, Scene, Trace
from pbem.reports import counters, framing, key, styles, symbols
from pbem.reports.drawing import CLOSE_SIZE, MOST_PNG_BYTES, TITLE, WIDTH, Drawing
from pbem.reports.geometry import geometry_of
from pbem.reports.pictures import map_picture, map_svg, report_pictures, unpictured
from pbem.reports.svg import Box, document, rasterise, text
from pbem.reports.terrain import Region, smooth
from pbem.reports.tiles import base_image
from tests.reports.sample_map import LEGEND, TRACES, at, sample_board, sample_scene


def plain_board(across=6, down=5, legend=LEGEND):
    hexes = (HexRow(at(a, b), "fill") for a in range(1, across + 1) for b in range(1, down + 1))
    return Board(MapSheet(legend=legend), hexes)


def drawing_of(scene, folder, side=60, **more):
    return Drawing(geometry_of(plain_board(side, side)), scene, "a", folder, **more)


def scene_with(*places):
    return Scene(when="Turn 1", pieces=[Piece(name=name, side=side, hex=name) for name, side in places])


def opened(picture):
    return Image.open(io.BytesIO(picture.png)).convert("RGB")


def drawn(drawing):
    return rasterise(document(Box(-50, -50, 50, 50), drawing))


def test_text_is_drawn_with_no_system_font():
    assert drawn(text("Fulda", (0, 0), 20)).getbbox()


def test_every_symbol_looks_different():
    keys = [*symbols.FRAMED, *symbols.SILHOUETTES]
    assert len({drawn(symbols.symbol(key, "#000000", "#ffffff")).tobytes() for key in keys}) == len(keys)
    assert symbols.symbol("no such", "#000000", "#ffffff") == symbols.symbol("unknown", "#000000", "#ffffff")


def test_the_sides_differ_in_shape_even_in_one_colour():
    a, b = (drawn(counters.counter(Piece(name="1", side=side, colour="#808080"))) for side in "ab")
    assert a.getchannel("A").tobytes() != b.getchannel("A").tobytes()
    assert a.convert("L").getpixel((25, 26)) < 80 < 200 < b.convert("L").getpixel((25, 26))


@pytest.mark.parametrize("layout", ["columns", "rows"])
@pytest.mark.parametrize("coast", [True, False])
def test_the_svg_is_well_formed_and_names_everything(layout, coast):
    svg = ElementTree.fromstring(map_svg(sample_board(layout, coast=coast), sample_scene(), TRACES))
    assert {"Cityheim", "SAMPLE SEA", "0101", "Kirov", "14-10"} <= set(svg.itertext())


def test_the_sample_map_uses_every_way_of_drawing():
    assert {*styles.GROUNDS, *styles.GLYPHS, *styles.ALONG_HEXSIDES, *styles.THROUGH_CENTRES} <= set(LEGEND)


def test_a_packs_words_and_colours_stay_text():
    attack = '"/><script>\x00&'
    board = Board(MapSheet(legend={"fill": Style(attack, "fill", attack)}), [HexRow("0101", "fill", name=attack)])
    piece = Piece(name=attack, side="a", hex="0101", colour=attack, values=attack, badge=attack, size=attack)
    scene = Scene(when=attack, pieces=[piece], markers=[Marker(hex="0101", label=attack, meaning=attack)])
    assert not [each for each in ElementTree.fromstring(map_svg(board, scene)).iter() if "script" in each.tag]


def test_a_counter_appears_on_its_hex_and_never_on_disk(tmp_path):
    board = plain_board(8)
    empty = opened(map_picture(board, Scene(when="Turn 1"), "a", tmp_path))
    on_disk = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    scene = Scene(when="Turn 1", pieces=[Piece(name="R1", side="a", hex="0303")])
    above_the_key = (0, 0, WIDTH, 400)
    shown = opened(map_picture(board, scene, "a", tmp_path))
    change = ImageChops.difference(empty.crop(above_the_key), shown.crop(above_the_key))
    left, top, right, bottom = change.convert("L").point(lambda level: level > 60).getbbox()
    geometry = geometry_of(board)
    scale, margin = CLOSE_SIZE / 100, (WIDTH - geometry.bounds.width * CLOSE_SIZE / 100) / 2
    x, y = (geometry.centres["0303"][axis] - geometry.bounds[axis] for axis in (0, 1))
    assert right - left < 60
    assert abs((top + bottom) / 2 - TITLE - (y + 9) * scale) < 3
    assert abs((left + right) / 2 - margin - x * scale) < 3
    assert on_disk
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == on_disk


def test_tiles_fit_together(tmp_path):
    geometry, pixels = geometry_of(sample_board()), Box(400, 400, 640, 640)
    whole = base_image(geometry, pixels, 64, tmp_path / "at once")
    base_image(geometry, Box(400, 400, 410, 640), 64, tmp_path)
    change = ImageChops.difference(whole, base_image(geometry, pixels, 64, tmp_path)).convert("L")
    assert sum(change.histogram()[60:]) < 20


@pytest.mark.parametrize(("left", "colour"), [(330, "#a9cbe2"), (500, "#c3dcea"), (605, "#ebe6c8"), (1650, "#ebe6c8")])
def test_each_side_of_a_coast_has_its_own_ground(left, colour):
    box = Box(left, 1100, left + 10, 1110)
    image = rasterise(document(box, Region(geometry_of(sample_board()), box, 0.3).draw()))
    assert image.getpixel((5, 5))[:3] == tuple(bytes.fromhex(colour[1:]))


def test_a_spoilt_tile_is_drawn_again(tmp_path):
    geometry = geometry_of(plain_board())
    base_image(geometry, Box(100, 100, 101, 101), 80, tmp_path)
    (tile,) = tmp_path.rglob("*.png")
    tile.write_bytes(b"")
    assert base_image(geometry, Box(100, 100, 101, 101), 80, tmp_path).getpixel((0, 0)) == (0xEB, 0xE6, 0xC8)


def test_a_road_bends_through_a_hex_and_forks_from_the_straightest_way():
    assert smooth([((0, 0), (100, 0)), ((100, 0), (200, 0)), ((100, 0), (100, 100))]).count("M50 0Q100 0 150 0") == 1


def test_what_is_off_the_map_is_left_out(tmp_path):
    scene = Scene(
        when="Turn 1",
        pieces=[Piece(name="R1", side="a", box="Reserve"), Piece(name="R2", side="a", hex="9999")],
        markers=[Marker(hex="9999", label="M", meaning="Mine")],
    )
    traces = [Trace("move", "a", []), Trace("move", "a", ["9999", "0101", "0101"]), Trace("attack", "b", ["0202"])]
    assert [each.name for each in report_pictures(drawing_of(scene, tmp_path, 6, traces=traces))] == ["map.png"]


def test_the_picture_is_cropped_to_the_action():
    geometry = geometry_of(plain_board(60, 60))
    scene = Scene(when="", pieces=[Piece(name="R1", side="a", hex="3030"), Piece(name="B1", side="b", hex="3333")])
    (box,) = framing.fronts(geometry, framing.hex_weights(geometry, scene, [Trace("move", "b", ["5030", "3633"])], "a"))
    assert [box.holds(geometry.centres[name]) for name in ("3030", "3633", "5030")] == [True, True, False]


def test_fronts_far_apart_get_close_ups_as_far_as_the_bytes_allow(tmp_path):
    drawing = drawing_of(scene_with(("0505", "a"), ("2727", "a"), ("2828", "b"), ("0528", "b")), tmp_path, 30)
    pictures = report_pictures(drawing)
    assert [each.name for each in pictures] == ["map.png", "front-2.png", "overview.png"]
    assert framing.shows(drawing.geometry, pictures[0].frame, "2828")
    assert {opened(each).width for each in pictures} == {WIDTH}
    assert not unpictured(drawing, pictures)
    fewer = report_pictures(drawing, room=len(pictures[0].png) + 100)
    assert [each.name for each in fewer] == ["map.png"]
    assert [each.name for each in unpictured(drawing, fewer)] == ["0505", "0528"]


def test_the_viewers_leading_stack_outweighs_the_column_behind_it(tmp_path):
    column = [(f"05{row:02}", "a") for row in range(2, 7)]
    drawing = drawing_of(scene_with(*column, ("2020", "a"), ("2828", "b"), ("1920", "a")), tmp_path, 30)
    assert framing.shows(drawing.geometry, report_pictures(drawing)[0].frame, "2020")


def test_an_objective_outside_the_close_up_gets_an_overview(tmp_path):
    scene = scene_with(("0505", "a"), ("0606", "b"))
    scene.objectives.append(Objective(hex="2727", points=5))
    assert [each.name for each in report_pictures(drawing_of(scene, tmp_path, 30))] == ["map.png", "overview.png"]


def test_entry_hexes_along_a_whole_edge_are_shown_on_one_overview(tmp_path):
    areas = [Area("Enter", dict.fromkeys(["3002", "3015", "3029"], ""))]
    (picture,) = report_pictures(drawing_of(scene_with(), tmp_path, 30, areas=areas))
    assert (picture.name, picture.caption) == ("map.png", "Overview")


def test_the_key_has_the_colours_of_the_counters_in_the_picture():
    (entry,) = key.side_entries({"a": "Pact", "b": "NATO"}, [Piece(name="1", side="b", colour="#4a7a3a")])
    assert entry.label == "NATO"
    assert "#4a7a3a" in entry.swatch
    assert counters.SIDE_COLOURS["b"] not in entry.swatch


def test_an_underlay_takes_the_place_of_the_terrain_and_is_not_kept(tmp_path):
    scan, file = Image.new("RGB", (200, 200), "#00ff00"), io.BytesIO()
    scan.paste("#ff00ff", (100, 0, 200, 200))
    scan.save(file, "JPEG")
    underlay = SimpleNamespace(jpeg=file.getvalue(), matrix=(0.03, 0, 0, 0.03, 0, 0))
    image = opened(map_picture(plain_board(), Scene(when=""), "a", tmp_path, underlay=underlay))
    assert image.getpixel((290, 200))[1] > 240 > 20 > image.getpixel((350, 200))[1]
    assert not list(tmp_path.iterdir())


def test_a_grainy_scan_still_gives_a_picture_that_fits_in_a_mail(tmp_path):
    file = io.BytesIO()
    Image.frombytes("RGB", (800, 800), random.Random(0).randbytes(800 * 800 * 3)).save(file, "JPEG")
    underlay = SimpleNamespace(jpeg=file.getvalue(), matrix=(0.02, 0, 0, 0.02, 0, 0))
    picture = map_picture(plain_board(16, 15), Scene(when=""), "a", tmp_path, "0808", underlay=underlay)
    assert len(picture.png) <= MOST_PNG_BYTES


def test_a_place_is_named_below_the_counter_that_covers_it(tmp_path):
    def close_up(words):
        hexes = (HexRow(at(a, b), "fill", name=words * ((a, b) == (3, 3))) for a in range(1, 7) for b in range(1, 6))
        board = Board(MapSheet(legend=LEGEND), hexes)
        return opened(map_picture(board, scene_with((at(3, 3), "a")), "a", tmp_path))

    changed = ImageChops.difference(close_up("Ab"), close_up("")).convert("L").point(lambda value: 255 * (value > 60))
    assert changed.getbbox()


def test_no_marker_or_sign_of_combat_covers_a_counter(tmp_path):
    def counter_in(scene, traces=()):
        drawing = drawing_of(scene, tmp_path, 9, traces=traces)
        image = Image.open(io.BytesIO(drawing.close_up("", box := drawing.geometry.bounds))).convert("RGB")
        x, y = ((drawing.geometry.centres["0303"][axis] - box[axis]) * CLOSE_SIZE / 100 for axis in (0, 1))
        x, y = x + (WIDTH - box.width * CLOSE_SIZE / 100) / 2, y + TITLE
        return image.crop((x - 22, y - 12, x + 22, y + 24))

    scene = scene_with(("0303", "a"), ("0302", "b"))
    bare, scene.markers = counter_in(scene), [Marker(hex="0303", label=str(n), meaning="Mine") for n in range(5)]
    busy = counter_in(scene, [Trace("attack", "b", ["0302", "0303"]), Trace("loss", "a", ["0303"])])
    assert ImageChops.difference(bare, busy).convert("L").getextrema()[1] < 60
