"""A VASSAL module's boards are fitted by their grids, and its pieces are drawn and matched by name."""

import io

import pytest
from PIL import Image, ImageColor

from games.kit.board import Board
from games.kit.catalogue import find_game
from games.kit.errors import Refused
from games.kit.grid import Grid
from games.kit.pack_io.archives import zipped
from pbem.packs.counter_names import match_names
from pbem.packs.fitting import inverse, moved
from pbem.packs.scan_uploads import read_scan
from tests.packs.making import picture
from tests.packs.modules import (
    BLUE,
    PINK,
    RED,
    ambush_module,
    board,
    hex_grid,
    layer,
    piece,
    prototype,
    spotted,
    square,
    uses,
    vmod,
    window,
    zone,
    zoned,
)

COLUMNS = Grid({f"{a:02}{b:02}": (a, b) for a in range(1, 13) for b in range(1, 7)})
ROWS = Grid(COLUMNS.coordinates, "rows")


def pixel_of(upload, name, grid=COLUMNS):
    return moved(inverse(upload.matrix), grid.centre(name))


def is_colour(jpeg, place, colour):
    found = Image.open(io.BytesIO(jpeg)).getpixel(tuple(map(round, place)))
    return found == pytest.approx(ImageColor.getrgb(colour), abs=25)


def shows(upload, grid=COLUMNS, **colours):
    return all(
        is_colour(upload.image.jpeg, pixel_of(upload, name[-4:], grid), colour) for name, colour in colours.items()
    )


def one_board(grid, size=(720, 480), **more):
    return vmod(window(board("Map", grid)), images={"Map.png": picture(size)}, **more)


# Each place is worked out by hand, from the rules of VASSAL's HexGridNumbering.
@pytest.mark.parametrize(
    ("written", "grid", "size", "places"),
    [
        (hex_grid(), COLUMNS, (720, 480), {"0101": (60, 60), "0201": (112, 90), "1206": (632, 390)}),
        (
            hex_grid(x0=8, y0=30, hOff=0, stagger=True, vOff=0),
            COLUMNS,
            (720, 480),
            {"0101": (60, 60), "0201": (112, 90)},
        ),
        (hex_grid(x0=-44, y0=-60, hOff=-1, vOff=-1, sep=".", hLeading=0), COLUMNS, (720, 480), {"0302": (164, 120)}),
        (hex_grid(hType="A", hOff=0), COLUMNS, (720, 480), {"0101": (60, 60), "0302": (164, 120)}),
        (hex_grid(first="V", locationFormat="$column$$row$"), COLUMNS, (720, 480), {"0302": (164, 120)}),
        # Upside down: the columns count down from 12, which is 720 / 60, and the rows from 9, which is 480 / 52.
        (
            hex_grid(hDescend=True, vDescend=True, hOff=0, vOff=-3),
            COLUMNS,
            (720, 480),
            {"1206": (60, 60), "1106": (112, 90)},
        ),
        # Sideways, x0 is the distance down. The lines count down from 14, which is 720 / 52.
        (
            hex_grid(x0=50, y0=100, sideways=True, vDescend=True, hOff=-2, stagger=True),
            ROWS,
            (480, 720),
            {"1201": (100, 50), "1101": (70, 102)},
        ),
        (zoned(zone("Land", (30, 20, 700, 440), hex_grid())), COLUMNS, (1400, 900), {"0302": (164, 120)}),
        (
            zoned(hex_grid(), zone("Turns", (0, 440, 720, 480)), zone("Sea", (0, 0, 300, 440), useParentGrid=True)),
            COLUMNS,
            (720, 480),
            {"0302": (164, 120)},
        ),
        # In a zone they count down from the zone's size, and not from the board's.
        (
            zoned(zone("Land", (0, 0, 720, 480), hex_grid(hDescend=True, vDescend=True, hOff=0, vOff=-3))),
            COLUMNS,
            (1400, 900),
            {"1206": (60, 60)},
        ),
    ],
    ids=["plain", "stagger", "offsets", "letters", "format", "descending", "sideways", "zone", "parent", "zone down"],
)
def test_a_grid_fits_the_map(written, grid, size, places):
    upload = read_scan(one_board(written, size), grid)
    assert (upload.image.width, upload.image.height) == size
    assert upload.remarks == ["The module's grid fits 72 of the map's 72 hexes."]
    for name, place in places.items():
        assert pixel_of(upload, name, grid) == pytest.approx(place, abs=0.01)


@pytest.mark.parametrize(
    ("written", "why"),
    [
        (hex_grid(stagger=True), "does not number its hexes as this map does"),
        (hex_grid(hDescend=True), "does not number its hexes as this map does"),
        (hex_grid(hOff=40), "has none of this map's hex numbers"),
        (hex_grid(dx=900, dy=0, x0="NaN", y0="1e99"), "by hand"),
        ("", "has none of this map's hex numbers"),
    ],
)
def test_a_grid_that_is_not_the_maps_is_left_to_be_fitted_by_hand(written, why):
    upload = read_scan(one_board(written), COLUMNS)
    assert upload.matrix is None
    assert why in upload.remarks[0]


def test_an_old_module_and_one_that_was_zipped_again_in_a_folder_are_read():
    assert read_scan(one_board(hex_grid(), build_file="buildFile"), COLUMNS).matrix
    files = {"Game/buildFile": window(board("Map", hex_grid())).replace(".png", "").encode()}
    assert read_scan(zipped(files | {"Game/images/Map.gif": picture(format="GIF")}), COLUMNS).matrix


def test_the_fit_allows_for_a_board_that_is_kept_smaller(monkeypatch):
    monkeypatch.setattr("pbem.packs.images.KEPT_PIXELS", 360 * 240)
    assert pixel_of(read_scan(one_board(hex_grid()), COLUMNS), "0302") == pytest.approx((82, 60))


def test_boards_are_joined_by_their_numbers_and_a_larger_chart_is_passed_over():
    """The east board has a scale of its own, and a margin that must not hide the west board's last column."""
    boards = board("West", hex_grid()), board("East", hex_grid(x0=78, y0=90, dx=78, dy=90, hOff=7))
    images = {
        "West.png": spotted((350, 420), {RED: (320, 150)}),
        "East.png": spotted((540, 640), {BLUE: (156, 225)}, "black"),
        "Charts.png": picture((1200, 900)),
    }
    upload = read_scan(vmod(window(*boards), window(board("Charts")), images=images), COLUMNS)
    assert shows(upload, at0602=RED, at0802=BLUE, at0101="white", at0701="black")
    assert upload.remarks[0] == 'Took the boards "West", "East" out of "West", "East", "Charts".'


def test_a_board_without_numbers_lies_where_the_set_up_puts_it():
    images = {"West.png": spotted((346, 420), {RED: (60, 60)}), "East.png": spotted((346, 420), {BLUE: (216, 300)})}
    content = vmod(window(board("West", hex_grid()), board("East"), setup="West\t0\t0\tEast/rev\t1\t0"), images=images)
    assert shows(read_scan(content, COLUMNS), at0101=RED, at0902=BLUE)
    assert read_scan(content, COLUMNS, "west").image.width == 346


def test_another_edition_of_the_same_map_is_not_joined_to_it():
    images = {"Old.png": picture((720, 480), RED), "New.png": picture((720, 480), BLUE)}
    content = vmod(window(board("Old", hex_grid()), board("New", hex_grid()), setup="New\t0\t0"), images=images)
    assert shows(read_scan(content, COLUMNS), at0303=BLUE)
    assert shows(read_scan(content, COLUMNS, "Old"), at0303=RED)


def test_zones_that_lie_apart_on_one_board_are_brought_together():
    zones = zone("W", (0, 0, 346, 440), hex_grid()), zone("E", (400, 0, 800, 480), hex_grid(x0=440, y0=90, hOff=7))
    images = {"Map.png": spotted((800, 480), {RED: (164, 120), BLUE: (440, 90)})}
    assert shows(read_scan(vmod(window(board("Map", zoned(*zones))), images=images), COLUMNS), at0302=RED, at0701=BLUE)


def test_a_sheets_letter_is_read_from_the_format_or_a_name():
    grid = Board.from_pack(find_game("sacred-oil").shipped_pack).grid
    for written, name in (
        (board("Map", hex_grid(vOff=21, locationFormat="J$gridLocation$")), "Map"),
        (
            board("Map", zoned(zone("J", (0, 0, 700, 480), hex_grid(vOff=21), locationFormat="$name$-$gridLocation$"))),
            "Map",
        ),
        (board("Map J", hex_grid(vOff=21)), "Map J"),
    ):
        upload = read_scan(vmod(window(written), images={f"{name}.png": picture((720, 480))}), grid)
        assert pixel_of(upload, "J0322", grid) == pytest.approx((164, 120))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"buildFile": b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}, "not XML as VASSAL writes it"),
        ({"buildFile": b"<a><b></a>"}, "damaged"),
        ({"buildFile": b'<?xml version="1.0" encoding="what"?><a/>'}, "damaged"),
        ({"buildFile": b"<a>" + b"<b/>" * 100_000 + b"</a>"}, "100,000 tags"),
        ({"Game 1.2.vmod": b"PK"}, "upload the .vmod file"),
    ],
    ids=range(5),
)
def test_a_build_file_that_cannot_be_read_is_refused_with_the_cause(files, reason):
    with pytest.raises(Refused, match=reason):
        read_scan(zipped(files), COLUMNS)


def test_pieces_are_drawn_from_their_layers_and_prototypes():
    pieces = (
        piece("1/11; A", "red.png", uses("Unit"), layer("pink.png", state=-1)),
        piece("Layered", "", uses("Unit"), layer("blue.png", "pink.png")),
        piece("Marked", "red.png", uses("Loop"), uses("Unit")),
        piece("Drawn", "vector.svg"),
        prototype("Unit", layer("dot.png", state=-1), uses("Badge")),
        prototype("Badge", layer("dot.png", x=20, y=-20)),
        prototype("Loop", uses("Loop")),
    )
    images = {
        "red.png": square(RED),
        "pink.png": square(PINK),
        "blue.png": square(BLUE),
        "dot.png": square("black", 16),
    }
    images |= {"Map.png": picture(), "vector.svg": b"<svg/>"}
    upload = read_scan(vmod(window(board("Map")), *pieces, images=images), COLUMNS)
    first, layered, marked = upload.counters
    assert first.names == ["1/11; A", "red"]
    for jpeg, colour in ((first.front, RED), (first.back, PINK), (layered.front, BLUE), (layered.back, PINK)):
        assert is_colour(jpeg, (30, 30), colour)
        assert is_colour(jpeg, (50, 10), "black")
    assert marked.back is None
    assert upload.remarks[-1].startswith("Left out 1 of the module's pieces")


def test_a_counter_keeps_only_its_pixels():
    exif = Image.Exif()
    exif[0x010F] = "my scanner"
    images = {"Map.png": picture(), "a.jpg": picture((300, 300), format="JPEG", exif=exif, comment="my scanner")}
    (counter,) = read_scan(vmod(window(board("Map")), piece("A", "a.jpg"), images=images), COLUMNS).counters
    assert b"my scanner" not in counter.front
    assert Image.open(io.BytesIO(counter.front)).size == (128, 128)
    assert len(read_scan(ambush_module(), COLUMNS).counters) == 3


@pytest.mark.parametrize(
    ("counters", "pieces", "expected"),
    [
        ("1/11 11/1 1/1", ["11-1", "1_11", "111"], {"1/11": "1_11", "11/1": "11-1"}),
        ("29/20G Tk/20G", ["Soviet 29th MRR 20 G", "tk 20g"], {"29/20G": "Soviet 29th MRR 20 G", "Tk/20G": "tk 20g"}),
        ("1/7 1/7SF", ["1-7 SF", "USMC 1-7"], {"1/7": "USMC 1-7", "1/7SF": "1-7 SF"}),
        (
            "Rsvlt Iowa Bay",
            ["USS Roosevelt", "BB Iowa", "Bunker Hill Navy"],
            {"Rsvlt": "USS Roosevelt", "Iowa": "BB Iowa"},
        ),
        ("MiG-23/1 MiG-23/2 A/1", ["MiG-23", "A"], {"MiG-23/1": "MiG-23", "MiG-23/2": "MiG-23"}),
        ("US:F14 US:F16 NO:F16", ["F-14", "F-16"], {"US:F14": "F-14"}),
        ("2/504", ["US 2/504", "Soviet 2/504"], {}),
        ("5 101", ["Turn 5", "Odds 5"], {}),
    ],
)
def test_counters_are_matched_by_name_and_never_in_doubt(counters, pieces, expected):
    assert match_names(counters.split(), [(name, [name]) for name in pieces]) == expected


def test_a_board_that_cannot_be_read_is_named():
    images = {"Map.png": b"<svg/>", "Charts.png": picture()}
    upload = read_scan(vmod(window(board("Map"), board("Charts")), images=images), COLUMNS)
    assert upload.remarks[0].startswith('Passed over "Map"')
