"""Tells which game a pack's files are for."""

from collections.abc import Mapping

from games.kit.catalogue import find_game, game_names
from games.kit.contract import AnyGame
from games.kit.errors import Refused
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import PackReader, manifest_of
from games.kit.pack_io.names import MANIFEST


def game_of(files: Mapping[str, bytes], chosen: str | None = None) -> AnyGame:
    """Return the game that was chosen, or that `pack.toml` names, or the only one that has such files."""
    named = str(manifest_of(files).get("game", "")).strip().lower()
    if chosen and named and chosen != named:
        raise Refused(f"{MANIFEST} says that these files are for {named[:40]}, not for {chosen}")
    if name := chosen or named:
        return find_game(name)
    fitting = [game for game in map(find_game, game_names()) if _fits(game, files)]
    if len(fitting) != 1:
        raise Refused(f"Say which game these files are for: with --game, or with the {MANIFEST} of an export")
    return fitting[0]


def _fits(game: AnyGame, files: Mapping[str, bytes]) -> bool:
    try:
        PackReader(game.pack_schema, game.shipped_pack).read(files)
    except BadPack:
        return False
    return True
