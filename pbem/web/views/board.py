"""Answer the map's requests. A side's answers come from its own view, and none rolls a die."""

import msgspec
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page

from games.kit.errors import Fault, Illegal
from games.kit.scene import Scene
from pbem.matches import draft_lines
from pbem.matches.draft_preview import DraftPreview
from pbem.matches.models import Match
from pbem.matches.sketch_cache import sketch_of
from pbem.packs.models import Scan
from pbem.packs.scans import scan_for
from pbem.reports import tiles
from pbem.reports.geometry import Geometry, geometry_of
from pbem.reports.order_forms import Json
from pbem.web import news, positions
from pbem.web.access import Viewing, match_view
from pbem.web.forms import MapQuery, read

SIZES = (10, 20, 40, 80, 160)
_MOST_DESCRIBED = 10


def json_response(value: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value, enc_hook=_plain), content_type="application/json")


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return list(value)
    raise NotImplementedError


def _geometry(viewing: Viewing) -> Geometry:
    if not viewing.begun().board.grid:
        raise Http404
    return geometry_of(viewing.window.board)


def scan_seen(viewing: Viewing) -> Scan | None:
    """Return the printed map and its counters, which only the players may see."""
    return scan_for(viewing.match, viewing.own[0].side) if viewing.own else None


def _scan(viewing: Viewing) -> Json | None:
    scan = scan_seen(viewing)
    if scan is None:
        return None
    return {"url": scan.url, "width": scan.width, "height": scan.height, "matrix": [100 * n for n in scan.matrix]}


@gzip_page
@match_view("GET")
def board(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    geometry = _geometry(viewing)
    where = f"/matches/{viewing.match.id}/tiles/{tiles.edition(geometry)}/"
    drawn = {"tiles": where, "tile": tiles.TILE, "sizes": SIZES, "scan": _scan(viewing)}
    return json_response(positions.hexes_of(geometry) | drawn)


@match_view("GET")
def tile(request: HttpRequest, viewing: Viewing, edition: str, size: int, column: int, row: int) -> HttpResponse:
    geometry = _geometry(viewing)
    if (
        edition != tiles.edition(geometry)
        or size not in SIZES
        or not tiles.tile_box(size, column, row).meets(geometry.bounds)
    ):
        raise Http404
    png = tiles.tile_file(geometry, size, column, row, settings.PBEM_HOME / "cache").read_bytes()
    return HttpResponse(png, content_type="image/png", headers={"Cache-Control": "private, max-age=2592000, immutable"})


def _sketch(viewing: Viewing, text: str) -> DraftPreview | None:
    """Preview the draft, or return None if the visitor can give no orders."""
    if viewing.seat is None or viewing.match.status != Match.Status.RUNNING or not viewing.match.steps:
        return None
    return sketch_of(viewing.window, text)


def _stored_scene(viewing: Viewing) -> Scene:
    return viewing.begun().scene_after(viewing.match.steps)


@gzip_page
@match_view("POST")
def sketch(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    """Return the position after the draft, short of its closing lines, so that orders can still be added above them.

    With `lines`, also return the form for that one further line.
    """
    asked, window, traces = read(MapQuery, request.POST), viewing.window, news.latest_traces(viewing)
    count = draft_lines.open_lines(asked.text)
    drafted, whole = _sketch(viewing, "\n".join(asked.text.split("\n")[:count])), _sketch(viewing, asked.text)
    if drafted is None or whole is None:
        return json_response(positions.position(window, _stored_scene(viewing), traces, scan_seen(viewing)))
    found = positions.drafted_position(window, drafted, traces, scan_seen(viewing)) | positions.verdict_on(
        whole, asked.text
    )
    line = asked.lines and positions.line_in_a_form(window, drafted, asked.lines)
    return json_response(found | {"open_lines": count, "line": line})


@gzip_page
@match_view("POST")
def inspect(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    """Return a stack, with the chosen piece's orders or else with what could be done to its hex.

    With `step`, return the stack as it stood after that step.
    """
    asked, scan = read(MapQuery, request.POST), scan_seen(viewing)
    if 1 <= asked.step <= viewing.match.steps:
        return json_response(
            positions.hex_contents(viewing.begun().scene_after(asked.step), asked.hex, asked.piece, scan)
        )
    drafted, hex, piece = _sketch(viewing, asked.text), asked.hex, asked.piece
    found = positions.hex_contents(drafted.drawing[0] if drafted else _stored_scene(viewing), hex, piece, scan)
    if drafted and piece in drafted.actors:
        found["options"] = positions.describe_options(drafted.options(piece))
    elif (
        drafted
        and hex in drafted.board.grid
        and (not piece or any(each["side"] != viewing.viewer for each in found["pieces"]))
    ):
        found["options"] = positions.describe_options(drafted.options_at(hex))
    return json_response(found)


def _described(drafted: DraftPreview, line: str) -> Json:
    try:
        return {"notes": drafted.describe(line), "fault": ""}
    except Illegal as error:
        fault = Fault.of(0, "", error)
        return {"notes": [], "fault": str(fault), "remedy": draft_lines.remedy(drafted.game.language, line, fault)}


@match_view("POST")
def describe(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    asked = read(MapQuery, request.POST)
    drafted = _sketch(viewing, asked.text)
    if drafted is None:
        raise Http404
    lines = asked.lines.splitlines()[:_MOST_DESCRIBED]
    return json_response([_described(drafted, line[:2000]) for line in lines])


@gzip_page
@match_view("POST")
def overlays(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    asked = read(MapQuery, request.POST)
    drafted, window = _sketch(viewing, asked.text), viewing.begun()
    view, game = drafted.sure_view if drafted else window.view, viewing.match.rules
    piece = asked.piece if any(each.name == asked.piece for each in game.scene(view).pieces) else None
    areas = {**game.overlays(view, None), **(game.overlays(view, piece) if piece else {})}
    return json_response({name: sorted(hexes) for name, hexes in areas.items()})


@match_view("POST")
def staff(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    lines = viewing.window.staff_draft() if viewing.held.awaited else []
    return json_response({"text": "\n".join(draft_lines.for_this_phase(lines))})
