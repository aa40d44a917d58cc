"""Packs, scans and modules to test with."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from games.kit.catalogue import find_game
from games.kit.pack_io.archives import zipped
from games.kit.pack_io.export import export_files
from games.kit.pack_io.uploads import check_files
from pbem.packs import library, scans, uploads
from pbem.packs.fitting import Landmark
from pbem.packs.scan_uploads import read_scan
from tests.matches.playing import player

AMBUSH = find_game("ambush")
FILES = export_files(AMBUSH)
NAMED_MILL = {"hexes.csv": FILES["hexes.csv"].replace(b"0101,clear,,", b"0101,clear,,Mill")}


def edited(name, was, now):
    assert was.encode() in FILES[name]
    return {name: FILES[name].replace(was.encode(), now.encode())}


def pack_with(files):
    return check_files(AMBUSH, files).pack


def signed_in(name):
    client = Client()
    client.force_login(player(name))
    return client


def uploaded(files):
    return {"files": [SimpleUploadedFile(name, content) for name, content in files.items()]}


def picture(size=(900, 800), colour="magenta", format="PNG", mode="RGB", **more):
    out = io.BytesIO()
    Image.new(mode, size, colour).save(out, format, **more)
    return out.getvalue()


def module(**boards):
    tags = (f'<VASSAL.build.module.map.boardPicker.Board image="{name}.png" name="{name}"/>' for name in boards)
    images = {f"images/{name}.png": content for name, content in boards.items()}
    return zipped(
        {
            "buildFile.xml": f"<VASSAL.build.GameModule>{''.join(tags)}</VASSAL.build.GameModule>".encode(),
            "Custom.class": b"?",
        }
        | images
    )


def map_image(content, board=""):
    return read_scan(content, AMBUSH.components().board.grid, board).image


def on_scan(name):
    """Where a hex's centre is on a scan with 100 pixels to a hex."""
    x, y = AMBUSH.components().board.grid.centre(name)
    return Landmark(name, x * 100 + 10, y * 100 + 20)


def own_pack(name="red", files=None, *, scanned=False):
    own = library.create(player(name), AMBUSH, "Boxed")
    if files:
        uploads.take(own, files)
    if scanned:
        scans.keep_scan(own, picture())
        scans.fit_scan(own, [on_scan(hex) for hex in ("0101", "0801", "0106")])
    return own
