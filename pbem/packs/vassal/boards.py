"""Chooses the boards of a module that show a pack's map, and works out where on that map each lies."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from games.kit.errors import Refused
from games.kit.grid import Grid
from games.kit.pack_io.faults import quoted
from pbem.packs.fitting import IDENTITY, Matrix, Point, best_fit, inverse, is_true_to_shape, product, worst_error
from pbem.packs.joining import Patch, Sheet
from pbem.packs.vassal.grids import numbered_hexes
from pbem.packs.vassal.module import Module, children, number, tokens

SizeOf = Callable[[str], tuple[int, int] | None]

_MOST_BOARDS, _MOST_JOINED, _MOST_PLACES, _FEWEST_HEXES = 100, 12, 500_000, 6
_TOLERANCE = 0.12
"""How far, in hexes, a hex may lie from where a fit puts it. The wrong stagger puts every hex 0.25 out."""


@dataclass(eq=False)
class Board:
    name: str
    entry: str
    size: tuple[int, int]
    element: Element
    picker: Element


class _Part(NamedTuple):
    """Holds the hexes of the pack's map that one grid of a board numbers, with their pixels, and its fit to them."""

    board: Board
    hexes: dict[str, Point]
    matrix: Matrix


@dataclass
class Layout:
    """Says what to make a scan of. If it is `fitted`, the matrices lead to the grid's units, and else to pixels."""

    sheets: list[Sheet]
    fitted: bool
    remarks: list[str] = field(default_factory=list)


def lay_out(module: Module, root: Element, grid: Grid, wanted: str, size_of: SizeOf) -> Layout:
    """Lay out the board that is named or else those whose numbers cover the most of the map, or else the largest."""
    boards, unread = _boards(module, root, size_of)
    passed_over = f"Passed over {', '.join(map(quoted, unread[:10]))}, as an SVG, or damaged, or far too large"
    if not boards:
        raise Refused("This module has no board with a picture that can be read" + f". {passed_over}" * bool(unread))
    listed = ", ".join(quoted(board.name) for board in boards)
    offered = [board for board in boards if board.name.lower() == wanted.lower()][:1] if wanted else boards
    if not offered:
        raise Refused(f"This module has no board {quoted(wanted)}. It has {listed}")
    offered = sorted(offered, key=lambda board: -math.prod(board.size))
    numbered = _numbered(offered, grid)
    parts = _covering([part for board, hexes in numbered if (part := _fitted(board, hexes, grid))], offered)
    placed = {part.board: part.matrix for part in reversed(parts)} or {offered[0]: IDENTITY}
    placed |= _beside(parts[0].board if parts else offered[0], placed, offered)
    if len(placed) > _MOST_JOINED:
        raise Refused(f"{_MOST_JOINED} boards can be joined at most. Name one of {listed}")
    patches = _patches(parts, grid)
    sheets = [Sheet(board.entry, board.size, matrix, patches[board]) for board, matrix in placed.items()]
    layout = Layout(sheets, bool(parts), [f"{passed_over}."] if unread else [])
    if len(boards) > 1:
        taken = ", ".join(quoted(board.name) for board in boards if board in placed)
        layout.remarks.append(f"Took the board{'s' * (len(placed) > 1)} {taken} out of {listed}.")
    if parts:
        covered = len(set().union(*(part.hexes for part in parts)))
        layout.remarks.append(f"The module's grid fits {covered:,} of the map's {len(grid):,} hexes.")
    else:
        why = "does not number its hexes as this map does" if numbered else "has none of this map's hex numbers"
        layout.remarks.append(f"The module {why}, so fit the scan by hand.")
    return layout


def _boards(module: Module, root: Element, size_of: SizeOf) -> tuple[list[Board], list[str]]:
    """Return the boards that have a picture, and the names of those whose picture cannot be read."""
    found = ((element, parent) for parent in root.iter() for element in children(parent, "Board"))
    pictured = ((*pair, entry) for pair in found if (entry := module.image(pair[0].get("image", ""))))
    boards, unread = [], []
    for element, picker, entry in islice(pictured, _MOST_BOARDS):
        name = element.get("name") or entry
        if size := size_of(entry):
            boards.append(Board(name, entry, size, element, picker))
        else:
            unread.append(name)
    return boards, unread


def _numbered(boards: list[Board], grid: Grid) -> list[tuple[Board, dict[str, Point]]]:
    """List, for each grid of each board, the pixels of those of its hexes that the pack's map has."""
    sheets = {name[:-4] for name in grid}
    found = defaultdict[tuple[Board, int], dict[str, Point]](dict)
    letters: dict[tuple[Board, int], str] = {}
    places = ((board, hex) for board in boards for hex in numbered_hexes(board.element, board.size))
    for board, hex in islice(places, _MOST_PLACES):
        if hex is None:
            continue
        if (key := (board, hex.zone)) not in letters:
            words = re.findall(r"[A-Z]+", f"{hex.words} {board.name[:100]}".upper())
            letters[key] = next((word for word in words if word in sheets), min(sheets) if len(sheets) == 1 else "")
        if (name := f"{letters[key]}{hex.first:02}{hex.second:02}") in grid:
            found[key][name] = hex.centre
    return [(board, hexes) for (board, _), hexes in found.items()]


def _pairs(hexes: dict[str, Point], grid: Grid) -> list[tuple[Point, Point]]:
    return [(pixel, grid.centre(name)) for name, pixel in hexes.items()]


def _fitted(board: Board, hexes: dict[str, Point], grid: Grid) -> _Part | None:
    pairs = _pairs(hexes, grid)
    matrix = best_fit(pairs) if len(pairs) >= _FEWEST_HEXES else None
    fits = matrix and is_true_to_shape(matrix) and worst_error(matrix, pairs) < _TOLERANCE
    return _Part(board, hexes, matrix) if matrix and fits else None


def _covering(parts: list[_Part], boards: list[Board]) -> list[_Part]:
    """Take the part with the most hexes, and the others of its map window that mostly show other hexes."""
    set_up = {board for picker in {board.picker for board in boards} for board in _set_up(picker, boards)}
    taken: list[_Part] = []
    covered: set[str] = set()
    for part in sorted(parts, key=lambda part: (-len(part.hexes), part.board not in set_up)):
        is_new = 2 * len(part.hexes.keys() - covered) > len(part.hexes)
        if is_new and (not taken or part.board.picker is taken[0].board.picker):
            taken.append(part)
            covered.update(part.hexes)
    return taken


def _patches(parts: list[_Part], grid: Grid) -> dict[Board, list[Patch]]:
    """Give each hex to one part: where two number it, to the one that has it further from its board's edge."""
    patches = defaultdict[Board, list[Patch]](list)
    if all(
        part.board is parts[0].board and worst_error(parts[0].matrix, _pairs(part.hexes, grid)) < _TOLERANCE
        for part in parts
    ):
        return patches
    owners: dict[str, tuple[float, int]] = {}
    for index, part in enumerate(parts):
        for name, (x, y) in part.hexes.items():
            claim = min(x, y, part.board.size[0] - x, part.board.size[1] - y), index
            owners[name] = max(claim, owners.get(name, claim))
    for index, part in enumerate(parts):
        centres = [grid.centre(name) for name in part.hexes if owners[name][1] == index]
        patches[part.board].append(Patch(part.matrix, centres))
    return patches


def _beside(main: Board, placed: dict[Board, Matrix], boards: list[Board]) -> dict[Board, Matrix]:
    """Place the boards that the module sets up beside the main one, if their own numbers have not placed them."""
    set_up = _set_up(main.picker, boards)
    if main not in set_up:
        return {}
    from_window = product(placed[main], inverse(set_up[main]))
    return {board: product(from_window, matrix) for board, matrix in set_up.items() if board not in placed}


def _set_up(picker: Element, boards: list[Board]) -> dict[Board, Matrix]:
    """Return the matrix from each board of a window's default set-up to that window's pixels."""
    named = {board.name: board for board in boards if board.picker is picker}
    fields = tokens(picker.findtext("setup", ""), "\t")[1:]
    slots: dict[Board, tuple[float, float, bool]] = {}
    for label, across, down in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        name, *flags = tokens(label, "/")
        if name in named:
            slots[named[name]] = number(across), number(down), "rev" in flags
    matrices: dict[Board, Matrix] = {}
    for board, (column, row, is_turned) in slots.items():
        left = sum(other.size[0] for other, (x, y, _) in slots.items() if y == row and x < column)
        top = sum(other.size[1] for other, (x, y, _) in slots.items() if x == column and y < row)
        width, height = board.size
        matrices[board] = (-1, 0, 0, -1, left + width, top + height) if is_turned else (1, 0, 0, 1, left, top)
    return matrices
