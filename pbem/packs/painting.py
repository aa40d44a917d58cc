"""Gives a pack's map to the editor, and makes a new pack from the editor's changes."""

from collections import Counter, defaultdict
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from games.kit.board import Board, HexRow, HexsideRow
from games.kit.errors import Refused
from games.kit.pack_io.cells import tidy
from games.kit.pack_io.faults import quoted
from games.kit.packs import Pack, Row, read_provenance
from pbem.reports.styles import ALONG_HEXSIDES, GROUNDS, THROUGH_CENTRES

_CROSSINGS = (*THROUGH_CENTRES, "bridge")
R = TypeVar("R", bound=Row)
Word = Annotated[str, Meta(pattern=r"^\S{1,60}\Z")]


class PaintedHex(Struct):
    terrain: Word
    features: list[Word]
    name: Annotated[str, Meta(max_length=60, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]


class Painting(Struct):
    """Holds what has changed since the editor was given the pack with this hash."""

    hash: str
    hexes: dict[str, PaintedHex] = {}
    hexsides: dict[str, list[Word]] = {}
    """By the two hexes' numbers, with a space between."""


def _side(one: str, another: str) -> str:
    return " ".join(sorted((one, another)))


def editable_map(pack: Pack) -> dict[str, Any]:
    board = Board.from_pack(pack)
    return {
        "hash": pack.hash,
        "layout": board.sheet.layout,
        "brushes": _brushes(board),
        "centres": {name: [round(value, 4) for value in board.grid.centre(name)] for name in board.hexes},
        "hexes": {
            name: {"terrain": row.terrain, "features": row.features, "name": row.name}
            for name, row in board.hexes.items()
        },
        "hexsides": {
            _side(row.hex, row.neighbour): sorted(board.between(row.hex, row.neighbour)) for row in board.hexsides
        },
    }


def _brushes(board: Board) -> list[dict[str, Any]]:
    """List the editor's brushes. A legend entry paints what the map uses it for or, if unused, what it is drawn as."""
    used = {
        "terrain": set(board.terrain.values()),
        "feature": {feature for features in board.features.values() for feature in features},
        "hexside": {feature for row in board.hexsides for feature in row.features},
    }
    labels, brushes = Counter(style.label for style in board.sheet.legend.values()), []
    for key, style in board.sheet.legend.items():
        label = style.label if labels[style.label] == 1 else f"{style.label} ({key})"
        brush = {"key": key, "label": label, "colour": style.colour, "unseen": style.draw == "none"}
        for kind in [kind for kind, keys in used.items() if key in keys] or [_drawn_as(style.draw)]:
            brushes.append(brush | {"kind": kind, "crosses": style.draw in _CROSSINGS})
    return brushes


def _drawn_as(draw: str) -> str:
    if draw in GROUNDS:
        return "terrain"
    return "hexside" if draw in _CROSSINGS or draw in ALONG_HEXSIDES else "feature"


def painted(pack: Pack, painting: Painting, provenance: str) -> Pack:
    """Return the pack with the editor's changes, which get the provenance. Other rows stay exactly as they were."""
    if painting.hash != pack.hash:
        raise Refused("This pack has been changed elsewhere since you opened the editor. Open it again")
    hexes = {row.hex: row for row in pack.rows("hexes.csv", HexRow)}
    for name, new in painting.hexes.items():
        if name not in hexes:
            raise Refused(f"Hex {quoted(name)} is not on the map")
        features = _merged(hexes[name].features, new.features)
        hexes[name] = _changed(hexes[name], provenance, terrain=new.terrain, features=features, name=tidy(new.name))
    files = {**pack.files, "hexes.csv": list(hexes.values())}
    hexsides = _painted_sides(pack.rows("hexsides.csv", HexsideRow), painting, provenance)
    return Pack(files | {"hexsides.csv": hexsides} if hexsides or "hexsides.csv" in files else files)


def _merged(old: list[str], new: list[str]) -> list[str]:
    return list(dict.fromkeys([*(feature for feature in old if feature in new), *new]))


def _painted_sides(rows: list[HexsideRow], painting: Painting, provenance: str) -> list[HexsideRow]:
    """Return the new hexside rows. Each old row keeps its remaining features, and new features get a new row."""
    kept, present = [], defaultdict[str, set[str]](set)
    for row in rows:
        side = _side(row.hex, row.neighbour)
        features = [feature for feature in row.features if feature in painting.hexsides.get(side, row.features)]
        present[side].update(features)
        if features or not row.features:
            kept.append(msgspec.structs.replace(row, features=features))
    for side, features in painting.hexsides.items():
        one, _, another = side.partition(" ")
        if side != _side(one, another):
            raise Refused(f"{quoted(side)} is not a hexside")
        if new := [feature for feature in dict.fromkeys(features) if feature not in present[side]]:
            kept.append(HexsideRow(one, another, new, provenance=provenance))
    return kept


def _changed(row: R, provenance: str, **values: Any) -> R:
    changed = {column: value for column, value in values.items() if getattr(row, column) != value}
    if not changed:
        return row
    usual, exceptions = read_provenance(row.provenance)
    groups = defaultdict[str, list[str]](list)
    for column, kind in (exceptions | dict.fromkeys(changed, provenance)).items():
        groups[kind].append(column)
    listed = "; ".join(f"{kind}: {' '.join(columns)}" for kind, columns in groups.items() if kind != usual)
    return msgspec.structs.replace(row, provenance=f"{usual} ({listed})" if listed else usual, **changed)
