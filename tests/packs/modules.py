"""Writes VASSAL modules as its editor does, with pictures whose colours tell what is where."""

import io
from xml.sax.saxutils import escape, quoteattr

from PIL import Image, ImageDraw

from games.kit.pack_io.archives import zipped
from tests.packs.making import picture

_BOARD = "VASSAL.build.module.map.boardPicker"
RED, PINK, BLUE = "#e01010", "#f090c0", "#1010e0"


def tag(kind, *inside, **attributes):
    written = " ".join(
        f"{key}={quoteattr(str(value).lower() if isinstance(value, bool) else str(value))}"
        for key, value in attributes.items()
    )
    return f"<{kind} {written}>{''.join(inside)}</{kind}>"


def hex_grid(x0=60, y0=60, dx=52, dy=60, sideways=False, **numbering):
    """By default it numbers the hexes as pbem's `columns` layout does, with 0101 at the origin."""
    numbering = {"first": "H", "hOff": 1, "vOff": 1, "stagger": False, "locationFormat": "$gridLocation$"} | numbering
    inside = tag(f"{_BOARD}.board.mapgrid.HexGridNumbering", **numbering)
    return tag(f"{_BOARD}.board.HexGrid", inside, x0=x0, y0=y0, dx=dx, dy=dy, sideways=sideways)


def zone(name, box, *inside, **more):
    left, top, right, bottom = box
    path = f"{left},{top};{right},{top};{right},{bottom};{left},{bottom}"
    return tag(f"{_BOARD}.board.mapgrid.Zone", *inside, name=name, path=path, **more)


def zoned(*inside):
    return tag(f"{_BOARD}.board.ZonedGrid", *inside)


def board(name, *inside):
    return tag(f"{_BOARD}.Board", *inside, name=name, image=f"{name}.png")


def window(*boards, setup=""):
    inside = tag("setup", f"MainBoardPicker\t{setup}") if setup else ""
    return tag("VASSAL.build.module.Map", tag("VASSAL.build.module.map.BoardPicker", inside, *boards), mapName="Main")


def sequence(delimiter, *values):
    return delimiter.join(value.replace(delimiter, f"\\{delimiter}") for value in values)


def _definition(traits):
    """Each trait is a type and a state, the outermost first."""
    types, states = traits[-1]
    for kind, state in reversed(traits[:-1]):
        types, states = sequence("\t", kind, types), sequence("\t", state, states)
    return escape(sequence("/", "+", "null", types, states))


def layer(*images, state=1, x=0, y=0):
    fields = [
        "Flip",
        "2",
        "",
        "",
        "2",
        "",
        "",
        "2",
        "",
        "",
        "",
        "1",
        "false",
        str(x),
        str(y),
        sequence(",", *images),
        ",",
    ]
    return sequence(";", "emb2", *fields, "true", "Face"), str(state)


def uses(name):
    return f"prototype;{name}", ""


def piece(name, image, *traits):
    basic = sequence(";", "piece", "", "", image, name), "null;0;0;1"
    return tag("VASSAL.build.widget.PieceSlot", _definition([*traits, basic]), entryName=name, gpid=1)


def prototype(name, *traits):
    return tag("VASSAL.build.module.PrototypeDefinition", _definition([*traits, ("piece;;;;", "null;0;0;")]), name=name)


def vmod(*components, images, build_file="buildFile.xml"):
    xml = '<?xml version="1.0" encoding="UTF-8" standalone="no"?>' + tag("VASSAL.build.GameModule", *components)
    return zipped({build_file: xml.encode()} | {f"images/{name}": content for name, content in images.items()})


def spotted(size, spots, ground="white"):
    """A picture with a spot of each colour at its place."""
    image, out = Image.new("RGB", size, ground), io.BytesIO()
    for colour, place in spots.items():
        ImageDraw.Draw(image).circle(place, 12, colour)
    image.save(out, "PNG")
    return out.getvalue()


def square(colour, side=60):
    return picture((side, side), colour, mode="RGBA")


def ambush_module():
    """Ambush's map in green, and pieces for R1 and B1. "Second squad" is named like none of the pack's."""
    pieces = piece("R-1", "r1.png"), piece("Blue B1", "b1.png"), piece("Second squad", "other.png")
    images = {"r1.png": square(RED), "b1.png": square(BLUE), "other.png": square(PINK)}
    return vmod(window(board("Map", hex_grid())), *pieces, images=images | {"Map.png": picture((500, 520), "#30a050")})
