"""Draws a board as another publisher might print it, and then scans it badly. It shares no drawing with pbem's maps."""

import colorsys
import io
import math
import random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from games.kit.board import Board

PATTERNS = ("plain", "dots", "hatching", "tufts", "blots", "peaks", "waves", "blocks")
_MARGIN = 2.5


class Scanned(NamedTuple):
    jpeg: bytes
    centres: dict[str, tuple[float, float]]
    """Each hex's true centre, in pixels."""


def scanned(board: Board, seed: int) -> Scanned:
    """The seed chooses the size of a hex, the inks, the patterns, the light and the turn."""
    chance = random.Random(seed)
    size = chance.uniform(44, 64)
    xs, ys = zip(*map(board.grid.centre, board.grid), strict=True)
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN
    centres = {name: ((x - left) * size, (y - top) * size) for name, x, y in zip(board.grid, xs, ys, strict=True)}
    sheet = Image.new("RGB", (int((max(xs) - left + _MARGIN) * size), int((max(ys) - top + _MARGIN) * size)), "#efe9d8")
    _print_terrain(ImageDraw.Draw(sheet), board, centres, size, chance)
    _print_the_rest(ImageDraw.Draw(sheet), board, centres, size, chance)
    return _through_a_scanner(sheet, centres, chance)


def _colour(hue, light, saturation):
    return tuple(round(255 * each) for each in colorsys.hls_to_rgb(hue % 1, light, saturation))


def _corners(board, centre, size):
    turn = 0 if board.grid.layout == "columns" else math.pi / 6
    angles = (turn + n * math.pi / 3 for n in range(6))
    return [(centre[0] + size * 0.578 * math.cos(each), centre[1] + size * 0.578 * math.sin(each)) for each in angles]


def _print_terrain(pen, board, centres, size, chance):
    """Kinds come in pairs of the same tint, which only their patterns tell apart. Tints spill over the hexsides."""
    kinds, patterns, hue = sorted(set(board.terrain.values())), chance.sample(PATTERNS, len(PATTERNS)), chance.random()
    chance.shuffle(kinds)
    styles = {}
    for index, kind in enumerate(kinds):
        if index % 2 == 0:
            hue += chance.uniform(0.08, 0.2)
            tint = _colour(hue, chance.uniform(0.68, 0.86), chance.uniform(0.25, 0.5))
        ink = _colour(hue + chance.uniform(-0.1, 0.1), chance.uniform(0.3, 0.5), 0.35)
        styles[kind] = tint, ink, patterns[index % len(patterns)]
    for name, centre in centres.items():
        pen.polygon(_corners(board, centre, size), styles[board.terrain[name]][0])
    for name, centre in centres.items():
        for x, y in chance.sample(_corners(board, centre, size), 2):
            pen.circle((x, y), size * chance.uniform(0.05, 0.25), styles[board.terrain[name]][0])
    for name, (x, y) in centres.items():
        _, ink, pattern = styles[board.terrain[name]]
        for _ in range(round(chance.uniform(0.7, 1.3) * (45 if pattern == "dots" else 11))):
            away, angle = size * 0.5 * math.sqrt(chance.random()), chance.uniform(0, math.tau)
            _mark(pen, pattern, x + away * math.cos(angle), y + away * math.sin(angle), size / 10, ink)


def _mark(pen, pattern, x, y, r, ink):
    lines = {
        "hatching": [(x - r, y + r), (x + r, y - r)],
        "tufts": [(x - r / 2, y - r), (x, y), (x, y - r), (x, y), (x + r / 2, y - r)],
        "peaks": [(x - r, y + r / 2), (x, y - r), (x + r, y + r / 2)],
        "waves": [(x - 1.5 * r, y), (x - r / 2, y - r / 4), (x + r / 2, y + r / 4), (x + 1.5 * r, y)],
    }
    if pattern in lines:
        pen.line(lines[pattern], ink, 2 if pattern == "peaks" else 1)
    elif pattern in ("dots", "blots"):
        pen.circle((x, y), r * (0.2 if pattern == "dots" else 0.9), ink)
    elif pattern == "blocks":
        pen.rectangle((x - r * 0.6, y - r * 0.5, x + r * 0.6, y + r * 0.5), ink)


def _print_the_rest(pen, board, centres, size, chance):
    """Print what hides the terrain: the grid, its numbers, rivers, roads, towns and their names."""
    font = ImageFont.load_default(size / 6)
    for name, (x, y) in centres.items():
        pen.polygon(_corners(board, (x, y), size), outline="#555046")
        pen.text((x, y - size * 0.35), name, "#403c34", font, "mm")
    for row in board.hexsides:
        (x0, y0), (x1, y1) = centres[row.hex], centres[row.neighbour]
        x, y, dx, dy = (x0 + x1) / 2, (y0 + y1) / 2, (y0 - y1) * 0.29, (x1 - x0) * 0.29
        if any("river" in feature or "stream" in feature for feature in row.features):
            pen.line([(x - dx, y - dy), (x + dx, y + dy)], "#3f7fbf", round(size / 10))
        if any(word in feature for feature in row.features for word in ("road", "bahn", "highway", "rail")):
            bend = x + chance.uniform(-0.1, 0.1) * size, y + chance.uniform(-0.1, 0.1) * size
            pen.line([(x0, y0), bend, (x1, y1)], "#a5352a", round(size / 16))
    font = ImageFont.load_default(size / 4)
    for name, (x, y) in centres.items():
        if place := board.hexes[name].name:
            pen.circle((x, y), size / 10, "#202020")
            pen.text((x, y + size * 0.25), place, "#151515", font, "mm")


def _through_a_scanner(sheet, centres, chance):
    """Turn by 0.5 to 2 degrees, blur, dim unevenly by up to 15%, add noise of 8 levels to each colour, and compress."""
    degrees, (mx, my) = chance.choice((-1, 1)) * chance.uniform(0.5, 2), (sheet.width / 2, sheet.height / 2)
    sheet = sheet.rotate(degrees, Image.Resampling.BILINEAR, fillcolor="white").filter(ImageFilter.GaussianBlur(0.7))
    light = Image.frombytes("L", (3, 3), bytes(chance.randint(217, 255) for _ in range(9)))
    sheet = ImageChops.multiply(sheet, light.resize(sheet.size, Image.Resampling.BILINEAR).convert("RGB"))
    noise = Image.frombytes("RGB", sheet.size, chance.randbytes(3 * sheet.width * sheet.height))
    sheet = ImageChops.add(sheet, noise.point(lambda value: value * 28 // 256), offset=-14)
    out = io.BytesIO()
    sheet.save(out, "JPEG", quality=75)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turned = {
        name: (mx + (x - mx) * cos + (y - my) * sin, my - (x - mx) * sin + (y - my) * cos)
        for name, (x, y) in centres.items()
    }
    return Scanned(out.getvalue(), turned)
