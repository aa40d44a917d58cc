"""Turn a board and a position into JSON for the browser's map, with counters drawn as they are in mail."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from games.kit.board import Board
from games.kit.fields import Name
from games.kit.language.names import Names
from games.kit.packs import Pack
from games.kit.questions import Option, Plan
from games.kit.scene import Piece, Scene, Trace
from games.kit.sides import Viewer
from games.kit.syntax import Phrase, grammar
from pbem.matches import draft_lines
from pbem.matches.draft_preview import DraftPreview
from pbem.matches.window import Window
from pbem.reports import counters, framing
from pbem.reports.geometry import Geometry, geometry_of
from pbem.reports.order_forms import Json, form_of, values_of
from pbem.reports.underlay import Underlay

_MOST_RINGED, _MOST_FRAMED = 24, 250


@lru_cache(maxsize=8)
def hexes_of(geometry: Geometry) -> Json:
    descriptions: dict[str, int] = {}
    hexes = []
    for name, row in geometry.hexes.items():
        labels = (geometry.style(each).label for each in (row.terrain, *row.features))
        ground = descriptions.setdefault(", ".join(filter(None, labels)), len(descriptions))
        hexes.append((name, *map(round, geometry.centres[name]), ground))
    places = {name: row.name for name, row in geometry.hexes.items() if row.name}
    corners = [(round(x, 1), round(y, 1)) for x, y in geometry.corners]
    return {
        "bounds": geometry.bounds,
        "corners": corners,
        "hexes": hexes,
        "descriptions": [*descriptions],
        "places": places,
    }


def _markup(sprites: Iterable[counters.Sprite]) -> str:
    return "".join(sprite.svg() for sprite in sprites)


def arrows(board: Board, traces: Iterable[Trace]) -> tuple[str, str]:
    """Return the arrows' markup in two parts: for under the counters, and for over them."""
    under, over = counters.trace_sprites(geometry_of(board), traces) if board.grid else ([], [])
    return _markup(under), _markup(over)


def drawing(board: Board, scene: Scene, traces: Sequence[Trace], viewer: Viewer, scan: Underlay | None = None) -> Json:
    if not board.grid:
        return {"stacks": {}, "under": "", "over": "", "focus": []}
    geometry, (under, over) = geometry_of(board), arrows(board, traces)
    stacks = {
        name: {
            "svg": counters.stack(pieces, scan),
            "pip": counters.pip(sorted({piece.side for piece in pieces})),
            "names": ", ".join(piece.name for piece in pieces),
        }
        for name, pieces in counters.stacks_of(geometry, scene).items()
    }
    focus = framing.by_importance(geometry, framing.hex_weights(geometry, scene, traces, viewer))
    return {
        "stacks": stacks,
        "under": under,
        "over": _markup(counters.marker_sprites(geometry, scene)) + over,
        "marked": sorted({mark.hex for mark in scene.markers if not mark.across}),
        "focus": focus,
    }


def _listed(piece: Piece) -> Json:
    return {
        name: getattr(piece, name) for name in ("name", "side", "hex", "box", "kind", "values", "formation", "status")
    }


def position(window: Window, scene: Scene, traces: Sequence[Trace], scan: Underlay | None = None) -> Json:
    """Describe a position in which no order can be given."""
    idle: Json = {"actors": [], "options": [], "usable": [], "forms": {}, "names": {}, "foreseen": [], "hand": []}
    pieces = [_listed(piece) for piece in scene.pieces]
    return drawing(window.board, scene, traces, window.viewer, scan) | {"pieces": pieces} | idle


def drafted_position(window: Window, sketch: DraftPreview, news: Sequence[Trace], scan: Underlay | None = None) -> Json:
    """Describe the position after a draft. It has the draft's arrows or, if there are none, those of the news."""
    (scene, traces), question, dry_run = sketch.drawing, sketch.question, sketch.dry_run
    accepts = question.accepts if question else ()
    found: Json = position(window, scene, traces or news, scan) | {
        "actors": sketch.actors,
        "options": describe_options(sketch.options(None)),
        "forms": {kind.__name__: form_of(kind) for kind in accepts},
        "usable": [kind.__name__ for kind in question.usable(sketch.view)] if question else [],
        "names": names_for(window, sketch.view, accepts),
        "prompt": sketch.prompt,
        "hand": scene.hand,
        "uncertain": not dry_run.certain,
        "plan": isinstance(question, Plan),
        "new_phase": sketch.new_phase,
    }
    entries = _entries(sketch, scene)
    found["entries"] = entries if len(entries) <= _MOST_RINGED else []
    found["focus"] = _focus(found, sketch, scene, traces or news, entries)
    return found


def _entries(sketch: DraftPreview, scene: Scene) -> list[str]:
    """Return the hexes where the next unit can come on, the middle one first, if no unit on the map can act."""
    if not sketch.actors or any(piece.hex and piece.name in sketch.actors for piece in scene.pieces):
        return []
    hexes = sorted({option.hex for option in sketch.options(sketch.actors[0]) if option.hex})
    return sorted(hexes, key=lambda name: sketch.board.grid.distance(name, hexes[len(hexes) // 2]))


def _focus(found: Json, sketch: DraftPreview, scene: Scene, traces: Sequence[Trace], entries: list[str]) -> list[str]:
    """List the hexes that the question is about, the foremost first. Where it has none, show the chief objective."""
    able = {piece.hex for piece in scene.pieces if piece.name in sketch.actors}
    acting = [name for name in found["focus"] if name in able]
    fights = [name for trace in reversed(traces) if trace.kind == "attack" for name in reversed(trace.path[-2:])]
    targets = [option["hex"] for option in found["options"] if option["hex"]]
    named = [word for option in found["options"] for word in option["text"].split() if word in found["entries"]]
    prize = [each.hex for each in sorted(scene.objectives, key=lambda each: -each.points)[:1]]
    if acting:
        hexes = [*acting[:1], *fights, *acting]
    else:
        few = [name for area in (entries, targets) if len(area) <= _MOST_FRAMED for name in area[:_MOST_RINGED]]
        hexes = [*named, *few, *fights] or (sketch.actors and prize) or found["focus"] or targets
    return [name for name in dict.fromkeys(hexes) if name in sketch.board.grid]


def verdict_on(whole: DraftPreview, text: str) -> Json:
    """Describe what each line of a draft does, and what is wrong with it."""
    faults = [
        {"line": fault.line, "words": str(fault), "remedy": draft_lines.remedy(whole.game.language, text, fault)}
        for fault in whole.faults
    ]
    return {"faults": faults, "foreseen": whole.dry_run.foreseen}


def line_in_a_form(window: Window, above: DraftPreview, line: str) -> Json | None:
    """Describe the form in which a line of the draft can be changed, or return None if it holds no order."""
    if (found := draft_lines.adjustable(above, line)) is None:
        return None
    kind = type(found.phrase)
    return {
        "form": form_of(kind),
        "values": values_of(found.phrase),
        "names": names_for(window, above.view, [kind]),
        "around": [found.before, found.after],
    }


def describe_options(options: Iterable[Option]) -> list[Json]:
    return [
        {"text": str(order), "hex": hex, "label": label, "form": type(order).__name__, "values": values_of(order)}
        for order, hex, label in options
    ]


def names_for(window: Window, view: Any, phrases: Iterable[type[Phrase]], *more: str) -> dict[str, list[str]]:
    """List what the fields of these phrases may name, by category."""
    assert window.viewer != "all"
    names = Names(window.match.rules, view, window.viewer, short=False)
    kinds = [field.kind for phrase in phrases for field in grammar(phrase).fields]
    for kind in kinds:
        if isinstance(kind, type) and issubclass(kind, Phrase):
            kinds += [field.kind for field in grammar(kind).fields]
    categories = {kind.category for kind in kinds if isinstance(kind, Name) and kind.category != "hex"}
    return {category: list(names.known(category)) for category in sorted(categories.union(more))}


def hex_contents(scene: Scene, hex: str, name: str, scan: Underlay | None = None) -> Json:
    """Describe the counters and markers in a hex, or one piece, if it is off the map."""
    pieces = [piece for piece in scene.pieces if (piece.hex == hex if hex else piece.name == name)]
    return {
        "pieces": [msgspec.to_builtins(piece) | {"counter": counters.counter(piece, scan)} for piece in pieces],
        "markers": [f"{mark.meaning} ({mark.label})" for mark in scene.markers if hex in (mark.hex, mark.across)],
        "options": [],
    }


@lru_cache(maxsize=8)
def provenance(pack: Pack) -> dict[str, int]:
    return pack.provenance()
