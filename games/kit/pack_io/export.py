"""Writes a pack out as files for its owner to correct."""

from typing import Any

import msgspec
import tomli_w

from games.kit.contract import AnyGame
from games.kit.pack_io.files import MANIFEST
from games.kit.pack_io.tables import write_table
from games.kit.packs import Pack, row_type


def export_files(
    game: AnyGame, pack: Pack | None = None, *, only_changed: bool = False, whole: bool = False
) -> dict[str, bytes]:
    """Return files that read back to the same hash. CSV gets a byte-order mark, which Excel needs for accents."""
    pack, shipped = pack or game.shipped_pack, game.shipped_pack.files
    files = {MANIFEST: tomli_w.dumps({"game": game.name} | ({"whole": True} if whole else {})).encode()}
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
            files[name] = tomli_w.dumps(_without_none(msgspec.to_builtins(rows[0], str_keys=True))).encode()
    return files


def _without_none(value: Any) -> Any:
    """Drop each key whose value is None, since TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list | tuple) else value
