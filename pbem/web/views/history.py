"""Serve the replay, the dice, the record, and the map as a file."""

import json

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page

from pbem.matches.dice_log import DiceLog
from pbem.reports.pictures import map_svg
from pbem.web import dice_statistics, news, positions
from pbem.web.access import Viewing, match_view
from pbem.web.forms import Query, read
from pbem.web.views.board import json_response, scan_seen
from pbem.web.views.play import map_context, page_data

_ROLLS_A_PAGE = 50


@match_view("GET")
def replay(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    steps, window = viewing.match.steps, viewing.begun()
    after = min(read(Query, request.GET).after, steps - 1)
    page = page_data(viewing) | {"steps": steps, "first": max(after, 0) + 1, "query": viewing.query, "play": after >= 0}
    return render(request, "web/replay.html", viewing.context(page=page, **map_context(window)))


@gzip_page
@match_view("GET")
def frame(request: HttpRequest, viewing: Viewing, step: int) -> HttpResponse:
    """Return the scene after one step, and each of its events with its arrows."""
    window = viewing.begun()
    if not 1 <= step <= viewing.match.steps:
        raise Http404
    scene = window.scene_after(step)
    events = [
        news.line_of(told, viewing) | {"arrows": positions.arrows(window.board, told.event.traces())}
        for told in window.events(step - 1, step)
    ]
    # A stored scene names the phase that its step led to.
    when = window.scene_after(step - 1).when if step > 1 else "The opening"
    told = {"when": when, "events": events, "score": scene.score and f"{scene.score.label}: {scene.score}"}
    return json_response(positions.drawing(window.board, scene, [], viewing.viewer, scan_seen(viewing)) | told)


@match_view("GET")
def dice(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    log = DiceLog(viewing.window)
    names: dict[str, str] = {"": "The referee"} | {seat.side: seat.side_name for seat in viewing.seats}
    page = Paginator(log, _ROLLS_A_PAGE).get_page(read(Query, request.GET).page)
    joins = viewing.match.entries.filter(step=None, body__contains='"type":"join"').values_list("body", flat=True)
    context = viewing.context(
        rolls=page,
        rows=[{"roll": roll, "place": place, "side": names[side]} for roll, place, side in page],
        plots=dice_statistics.plots(log.counts, names, d10_from_zero=viewing.match.rules.d10_from_zero),
        phrases=[(names[body["side"]], body["phrase"]) for body in map(json.loads, joins) if body["type"] == "join"],
    )
    return render(request, "web/dice.html", context)


def _download(content: bytes | str, content_type: str, name: str) -> HttpResponse:
    return HttpResponse(
        content, content_type=content_type, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


@gzip_page
@match_view("GET")
def record(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    return _download(viewing.window.export(), "application/json", f"{viewing.match.id}.json")


@gzip_page
@match_view("GET")
def picture(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    window, match = viewing.begun(), viewing.match
    if not window.board.grid:
        raise Http404
    return _download(map_svg(window.board, window.scene_after(match.steps)), "image/svg+xml", f"{match.id}.svg")
