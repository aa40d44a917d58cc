"""Archives, pictures and modules: what is taken from them, and the limits."""

import io
import struct
import zipfile
import zlib

import pytest
from PIL import Image

from games.kit.errors import Refused
from games.kit.pack_io.archives import zipped
from games.kit.pack_io.files import BadPack, files_of
from pbem.packs import images
from pbem.packs.fitting import Landmark, fit
from tests.packs.making import AMBUSH, map_image, module, on_scan, picture

GRID = AMBUSH.components().board.grid


def claiming(width, height):
    """A PNG whose header gives a size that its few bytes cannot fill."""
    content, header = picture((300, 300)), b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def test_an_archive_is_refused_beyond_its_limits():
    with pytest.raises(BadPack, match="16 MB at most"):
        files_of("a.zip", zipped({"units.csv": b" " * 16_000_001}))
    with pytest.raises(BadPack, match="300 files at most"):
        files_of("a.zip", zipped({f"{n}.csv": b"" for n in range(301)}))
    with pytest.raises(Refused, match="10,000 entries at most"):
        files_of("a.zip", zipped({str(n): b"" for n in range(10_001)}))


def test_an_archive_that_is_damaged_or_lies_about_a_size_is_refused():
    content = zipped({"units.csv": b" " * 100_000})
    with pytest.raises(Refused, match="damaged"):
        files_of("a.zip", content[:-30])
    with pytest.raises(Refused, match="damaged"):
        files_of("a.zip", content.replace(struct.pack("<I", 100_000), struct.pack("<I", 10)))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("units.csv", "name")
    with pytest.raises(Refused, match="unusual compression"):
        files_of("a.zip", out.getvalue())


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (claiming(10_000, 9_000), "80 million pixels"),
        (claiming(100_000, 100_000), "80 million pixels"),
        (claiming(40_000, 300), "30,000 a side"),
        (picture((300, 30)), "at least 200 pixels"),
        (picture()[:300], "damaged"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>', "not a JPEG"),
        (zipped({"map.png": picture()}), "no buildFile"),
        (module(), "no board"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_picture_is_refused_with_the_cause(content, reason):
    with pytest.raises(Refused, match=reason):
        map_image(content)


def test_a_photograph_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "my camera"
    image = map_image(picture((400, 300), format="JPEG", exif=exif))
    assert (image.width, image.height) == (300, 400)
    assert b"my camera" not in image.jpeg


@pytest.mark.parametrize(("mode", "colour", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128), ("1", 0, 0)])
def test_other_kinds_of_pixel_keep_their_shade(mode, colour, grey):
    image = Image.open(io.BytesIO(map_image(picture((200, 200), colour, mode=mode)).jpeg))
    assert image.getpixel((9, 9)) == (grey, grey, grey)


def test_a_large_scan_is_kept_smaller(monkeypatch):
    monkeypatch.setattr(images, "KEPT_PIXELS", 180_000)
    assert map_image(picture((900, 800)))[1:3] == (450, 400)


def test_a_module_gives_its_largest_board_or_the_one_named():
    content = module(Charts=picture((300, 200)), Map=picture((900, 800)))
    assert map_image(content)[1:] == (900, 800)
    assert map_image(content, "charts").width == 300
    with pytest.raises(Refused, match='It has "Charts", "Map"'):
        map_image(content, "North")


def test_three_hexes_fit_a_scan_that_lies_on_its_side():
    def turned(name):
        return Landmark(name, 900 - on_scan(name).y, on_scan(name).x)

    a, b, c, d, e, f = fit(GRID, [turned("0101"), turned("0802"), turned("0306")]).matrix
    _, x, y = (getattr(turned("0604"), field) for field in ("hex", "x", "y"))
    assert (a * x + c * y + e, b * x + d * y + f) == pytest.approx(GRID.centre("0604"))


@pytest.mark.parametrize(
    ("clicked", "typed", "reason"),
    [
        ("0101 0801 0106", "0101 0106 0801", "stretch or mirror"),
        ("0101 0801 0106", "0101 0401 0106", "stretch or mirror"),
        ("0101 0103 0106", "0101 0103 0106", "almost in a line"),
        ("0101 0101 0101", "0101 0801 0106", "almost in a line"),
        ("0101 0801 0106", "0101 101 0106", "three different"),
        ("0101 0801 0106", "0101 9999 0106", "not on the map"),
    ],
)
def test_a_fit_that_cannot_be_right_is_refused(clicked, typed, reason):
    pairs = zip(map(on_scan, clicked.split()), typed.split(), strict=True)
    with pytest.raises(Refused, match=reason):
        fit(GRID, [Landmark(name, place.x, place.y) for place, name in pairs])
