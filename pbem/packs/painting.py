"""Gives a pack's map to the editor, and makes a new pack from the editor's changes."""

from collections import Counter, defaultdict
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from games.kit.board import Board, HexRow, HexsideRow
from games.kit.errors import Refused
from games.kit.pack_io.cells import tidy
from games.kit.pack_io.faults import quoted
from games.kit.packs import Pack
from pbem.reports.styles import ALONG_HEXSIDES, GROUNDS, THROUGH_CENTRES

_CROSSINGS = (*THROUGH_CENTRES, "bridge")
Word = Annotated[str, Meta(pattern=r"^\S{1,60}\Z")]


class PaintedHex(Struct):
    """Holds what the editor has changed in one hex."""

    terrain: Word | None = None
    checked: bool = True
    """Whether the owner has confirmed that terrain, even if it is as it was. Undo takes that back."""
    name: Annotated[str, Meta(max_length=60, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")] | None = None
    features: list[Word] | None = None


class Painting(Struct):
    """Holds only what has changed in the editor, so that it can be laid over a pack that has changed meanwhile."""

    hexes: dict[str, PaintedHex] = {}
    hexsides: dict[str, list[Word]] = {}
    """By the two hexes' numbers, with a space between."""
    seen: dict[str, list[Word]] = {}
    """The features that each of those hexes and hexsides had when the editor was given them."""

    def features(self, place: str, present: list[str], painted: list[str]) -> list[str]:
        """Add to a place's present features those that the editor painted, and take out those that it rubbed out."""
        seen = self.seen.get(place, present)
        kept = [feature for feature in present if feature in painted or feature not in seen]
        return list(dict.fromkeys([*kept, *(feature for feature in painted if feature not in seen)]))

    def on(self, board: Board) -> "Painting":
        """Return the part that lies on hexes that the map still has."""
        return Painting(
            {name: new for name, new in self.hexes.items() if name in board.hexes},
            {side: new for side, new in self.hexsides.items() if set(side.split(" ")) <= board.hexes.keys()},
            self.seen,
        )

    def __len__(self) -> int:
        return len(self.hexes) + len(self.hexsides)


def _side(one: str, another: str) -> str:
    return " ".join(sorted((one, another)))


def editable_map(pack: Pack) -> dict[str, Any]:
    board = Board.from_pack(pack)
    return {
        "layout": board.sheet.layout,
        "brushes": _brushes(board),
        "centres": {name: [round(value, 4) for value in board.grid.centre(name)] for name in board.hexes},
        "hexes": {
            name: {"terrain": row.terrain, "features": row.features, "name": row.name, "checked": _is_checked(row)}
            for name, row in board.hexes.items()
        },
        "hexsides": {
            _side(row.hex, row.neighbour): sorted(board.between(row.hex, row.neighbour)) for row in board.hexsides
        },
    }


def _is_checked(row: HexRow) -> bool:
    return row.provenance_of("terrain") == "printed"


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
    hexes = {row.hex: row for row in pack.rows("hexes.csv", HexRow)}
    for name, new in painting.hexes.items():
        hexes[name] = _painted_hex(hexes[name], new, painting, provenance)
    files = {**pack.files, "hexes.csv": list(hexes.values())}
    hexsides = _painted_sides(pack.rows("hexsides.csv", HexsideRow), painting, provenance)
    return Pack(files | {"hexsides.csv": hexsides} if hexsides or "hexsides.csv" in files else files)


def _painted_hex(row: HexRow, new: PaintedHex, painting: Painting, provenance: str) -> HexRow:
    features = row.features if new.features is None else painting.features(row.hex, row.features, new.features)
    values = {"features": features, "name": row.name if new.name is None else tidy(new.name)}
    changed = {column: value for column, value in values.items() if getattr(row, column) != value}
    if new.terrain and (new.terrain != row.terrain or provenance == "printed"):
        changed["terrain"] = new.terrain
    row = msgspec.structs.replace(row, **changed).marked(provenance, changed)
    return row if new.checked else row.marked("reconstructed", ["terrain"])


def _painted_sides(rows: list[HexsideRow], painting: Painting, provenance: str) -> list[HexsideRow]:
    """Return the new hexside rows. Each old row keeps its remaining features, and new features get a new row."""
    present = defaultdict[str, list[str]](list)
    for row in rows:
        present[_side(row.hex, row.neighbour)] += row.features
    wanted = {side: painting.features(side, present[side], new) for side, new in painting.hexsides.items()}
    kept = []
    for row in rows:
        features = [each for each in row.features if each in wanted.get(_side(row.hex, row.neighbour), row.features)]
        if features or not row.features:
            kept.append(msgspec.structs.replace(row, features=features))
    for side, features in wanted.items():
        one, _, another = side.partition(" ")
        if side != _side(one, another):
            raise Refused(f"{quoted(side)} is not a hexside")
        if new := [feature for feature in features if feature not in present[side]]:
            kept.append(HexsideRow(one, another, new, provenance=provenance))
    return kept
