"""Writes a pack out as files for its owner to correct."""

from typing import Any

import tomli_w

from games.kit.contract import AnyGame
from games.kit.pack_io.documents import plain
from games.kit.pack_io.names import MANIFEST
from games.kit.pack_io.pack_workbook import write_workbook
from games.kit.pack_io.sheets import sheet_of
from games.kit.pack_io.short_tables import ShortTable
from games.kit.pack_io.tables import write_table
from games.kit.packs import Pack, row_type


def export_files(
    game: AnyGame, pack: Pack | None = None, *, only_changed: bool = False, whole: bool = False
) -> dict[str, bytes]:
    """Return files that read back to the same hash. CSV gets a byte-order mark, which Excel needs for accents."""
    pack, shipped = pack or game.shipped_pack, game.shipped_pack.files
    files = {MANIFEST: tomli_w.dumps(_manifest(game, pack) | ({"whole": True} if whole else {})).encode()}
    for name, rows in pack.files.items():
        kind, unchanged = row_type(game.pack_schema, name), rows == shipped.get(name)
        assert kind is not None
        if unchanged and only_changed:
            continue
        if name.endswith(".csv"):
            files[name] = write_table(kind, rows).encode("utf-8-sig")
        elif unchanged:
            files[name] = (game.pack_folder / name).read_bytes()  # with its comments
        else:
            files[name] = tomli_w.dumps(plain(rows[0])).encode()
    return files


def export_workbook(game: AnyGame, pack: Pack | None = None) -> bytes:
    """Return one workbook that reads back to the same hash, with a sheet for each file."""
    pack = pack or game.shipped_pack
    return write_workbook(_manifest(game, pack), {name: sheet_of(game, pack, name) for name in pack.files})


def _manifest(game: AnyGame, pack: Pack) -> dict[str, Any]:
    shortened = [
        name
        for name, rows in game.shipped_pack.files.items()
        if name.endswith(".csv") and rows and ShortTable(rows, pack.files.get(name, rows)).evident != "all"
    ]
    return {"game": game.name, "version": pack.hash} | ({"shortened": shortened} if shortened else {})
