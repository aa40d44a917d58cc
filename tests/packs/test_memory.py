"""No upload, nor the drawing of it, takes the server to 400 MB."""

import io
import json
import os
import random
import re
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import openpyxl
import pytest
import pyvips
from PIL import Image

from games.kit.errors import Refused
from games.kit.pack_io.archives import zipped
from tests.packs.making import map_image, picture
from tests.packs.modules import board, hex_grid, window

HEXES = b"hex,terrain,features,name\n"
LABELS = b"text,hex,kind,angle,size\n"


def plain(width, height, bands, orientation=1):
    image = (pyvips.Image.black(width, height, bands=bands) + 100).cast("uchar").copy(interpretation="srgb")
    image.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    return image


def noise(width, height, orientation=1):
    """Nothing compresses worse, so its files are the largest."""
    tile = pyvips.Image.new_from_memory(random.Random(1).randbytes(999 * 999 * 3), 999, 999, 3, "uchar")
    image = tile.embed(0, 0, width, height, extend="repeat").copy(interpretation="srgb")
    image.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    return image


def full_module(build_file, *boards):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as module:
        module.writestr("buildFile", f"<module>{build_file}</module>", compresslevel=1)
        for index, content in enumerate(boards):
            module.writestr(f"images/{index}.png", content)
        module.writestr("sounds", bytes(97_000_000 - sum(map(len, boards))))
    return out.getvalue()


def fullest_build_file():
    tags = "".join(f'<t{n} a{n}="{n}" b{n}="{n}" c{n}="{n}"/>' for n in range(99_000))
    return window(board("0")) + tags + f"😀{' ' * (29_900_000 - len(tags))}"


def joined_module():
    """Two sheets that each have half of Fifth Corps' map."""
    grids = (hex_grid(0, 0, 173, 200, True, vDescend=True, hOff=first) for first in (1, 21))
    boards = (board(str(index), grid) for index, grid in enumerate(grids))
    return full_module(window(*boards), *[noise(9_700, 3_460).jpegsave_buffer(Q=85)] * 2)


def full_labels(version=1, text="L" * 136):
    rows = (f"{number:05}{text},173{version},sea,{version},small\n".encode() for number in range(99_000))
    return zipped({"labels.csv": LABELS + b"".join(rows)})


def full_xlsx():
    """As many rows as a table may have, in all the markup that a workbook may have."""
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "labels"
    book.save(out)
    with zipfile.ZipFile(out) as empty:
        files = {name: empty.read(name) for name in empty.namelist()}
    lines = [LABELS.decode().strip(), *(f"L{number:025},1738,sea,1,small" for number in range(99_000))]
    rows = "".join(
        "<row>" + "".join(f'<c t="str"><v>{cell}</v></c>' for cell in line.split(",")) + "</row>" for line in lines
    )
    sheet = "xl/worksheets/sheet1.xml"
    files[sheet] = re.sub(rb"<sheetData.*?(?=<pageMargins)", f"<sheetData>{rows}</sheetData>".encode(), files[sheet])
    assert 15_000_000 < sum(map(len, files.values())) <= 16_000_000
    return zipped(files)


def full_ods():
    """As many characters as a workbook may have, in 30 MB of markup. One emoji makes each take four bytes."""

    def row(*cells):
        return "<table-row>" + "".join(f"<table-cell><x:p>{cell}</x:p></table-cell>" for cell in cells) + "</table-row>"

    rows = row(*HEXES.decode().strip().split(",")) + row("😀") + row("0101", "x" * 150) * 99_000
    space = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0".format
    names = f'xmlns="{space("table")}" xmlns:t="{space("table")}" xmlns:x="{space("text")}"'
    content = f'<table {names} t:name="hexes">{rows}</table>'.encode().ljust(30_000_000)
    return zipped({"mimetype": b"application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


TAKEN = {
    "rgba.png": lambda: plain(11_000, 7_200, 4).pngsave_buffer(compression=1),
    "wide.png": lambda: plain(24_500, 2_000, 4).pngsave_buffer(compression=1),
    "deep.png": lambda: plain(12_300, 2_000, 4).colourspace("rgb16").pngsave_buffer(compression=1, bitdepth=16),
    "interlaced.png": lambda: plain(5_900, 5_900, 3).pngsave_buffer(compression=1, interlace=True),
    "tall.jpg": lambda: plain(2_660, 30_000, 3).jpegsave_buffer(),
    "progressive.jpg": lambda: plain(6_200, 6_200, 3, orientation=6).jpegsave_buffer(interlace=True),
    "turned.jpg": lambda: noise(7_000, 7_000, orientation=6).jpegsave_buffer(Q=89),
    "lossless.webp": lambda: plain(3_500, 3_500, 4).webpsave_buffer(lossless=True, effort=0),
    "palette.gif": lambda: picture((5_200, 5_200), 3, "GIF", "P"),
    "bits.bmp": lambda: picture((6_880, 6_880), 1, "BMP", "1"),
    "full.vmod": lambda: full_module(fullest_build_file(), noise(7_700, 7_700).jpegsave_buffer(Q=85)),
    "joined.vmod": joined_module,
    "book.xlsx": full_xlsx,
    "rows.zip": full_labels,
    **{f"rows.{version}.zip": partial(full_labels, version) for version in (2, 3)},
}
REFUSED = {
    "rows.emoji.zip": partial(full_labels, 5, "😀" + "x" * 132),
    "rows.short.zip": partial(full_labels, 5, "😀" + "x" * 13),
    "cells.zip": lambda: zipped({"hexes.csv": HEXES + b"ab," * 5_000_000}),
    "letters.zip": lambda: zipped({"hexes.csv": HEXES + b"a\xe9," * 5_000_000}),
    "long.zip": lambda: zipped({"hexes.csv": HEXES + "😀\r\n".encode() + (b"0101," + b"x" * 150 + b"\r\n") * 99_000}),
    "long.ods": full_ods,
}


def measured(folder, uploads):
    for name, make in uploads.items():
        (folder / name).write_bytes(make())
    settings = {name: value for name, value in os.environ.items() if not name.startswith("PBEM_")}
    settings |= {"PBEM_HOME": str(folder), "DJANGO_SETTINGS_MODULE": "pbem.settings"}
    command = [sys.executable, "-m", "tests.packs.uploading", *(folder / name for name in uploads)]
    return json.loads(subprocess.check_output(command, env=settings, cwd=Path(__file__).parents[2]))


@pytest.mark.slow
def test_the_largest_uploads_of_each_kind_one_after_another(tmp_path):
    results = measured(tmp_path, TAKEN | REFUSED)
    assert [name for name, (taken, _) in results.items() if taken] == list(TAKEN)
    assert {name: peak for name, (_, peak) in results.items() if peak >= 400} == {}, results


def test_a_progressive_jpeg_of_30_million_pixels_in_a_file_of_12_mb_is_taken():
    content = plain(6_700, 4_480, 3).jpegsave_buffer(interlace=True).ljust(12_000_000, b"\0")
    assert map_image(content).width > 5_900


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (lambda: picture((8_900, 8_900), 9, "JPEG", "L", progressive=True), "progressive JPEG of 8,900 by 8,900"),
        (lambda: plain(4_500, 4_500, 3).webpsave_buffer(lossless=True, effort=0), "WebP"),
        (lambda: picture((7_000, 7_000), 3, "GIF", "P"), "GIF"),
        (lambda: picture((8_900, 8_900), 1, "BMP", "1"), "BMP"),
    ],
)
def test_a_picture_that_must_be_held_whole_and_would_not_fit_is_refused(make, kind):
    with pytest.raises(Refused, match=f"This {kind}.* more memory .* plain JPEG"):
        map_image(make())


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *(("PNG", mode) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
        *(("JPEG", mode) for mode in ("L", "RGB", "CMYK")),
        *(("BMP", mode) for mode in ("1", "P", "RGB")),
        ("GIF", "P"),
        ("WEBP", "RGBA"),
    ],
)
def test_every_mode_comes_out_as_it_looks(format, mode):
    image, out = Image.new("RGB", (300, 200), "white"), io.BytesIO()
    image.paste("black", (0, 0, 100, 200))
    image.convert(mode).save(out, format)
    kept = Image.open(io.BytesIO(map_image(out.getvalue()).jpeg))
    assert (kept.mode, kept.size) == ("RGB", (300, 200))
    assert max(kept.getpixel((50, 100))) < 60
    assert min(kept.getpixel((250, 100))) > 240
