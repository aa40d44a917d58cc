"""Serve the replay, the dice, the record, and the map as a file."""

import json

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page

from pbem.reports.pictures import map_svg
from pbem.web import dice_statistics, news, positions
from pbem.web.access import Viewing, match_view
from pbem.web.forms import Query, read
from pbem.web.views.board import json_response

_ROLLS_A_PAGE = 200


@match_view("GET")
def replay(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    steps, window = viewing.match.steps, viewing.begun()
    after = min(read(Query, request.GET).after, steps - 1)
    page = {"steps": steps, "first": max(after, 0) + 1, "query": viewing.query, "play": after >= 0}
    return render(request, "web/replay.html", viewing.context(page=page, has_map=bool(window.board.grid)))


@gzip_page
@match_view("GET")
def frame(request: HttpRequest, viewing: Viewing, step: int) -> HttpResponse:
    """Return the scene after one step, and each of its events with its arrows."""
    window = viewing.begun()
    if not 1 <= step <= viewing.match.steps:
        raise Http404
    scene = window.scene_after(step)
    events = [
        news.line_of(told) | {"arrows": positions.arrows(window.board, told.event.traces())}
        for told in window.events(step - 1, step)
    ]
    return json_response(
        positions.drawing(window.board, scene, [], viewing.viewer) | {"when": scene.when, "events": events}
    )


@match_view("GET")
def dice(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    window = viewing.window
    rolls, sent_by = [window.as_read(roll) for roll in window.rolls()], dice_statistics.senders(viewing.match)
    names: dict[str, str] = {seat.side: seat.side_name for seat in viewing.seats}
    counted: dict[tuple[int, str], int] = {}
    rows = []
    for roll in rolls:
        place = counted[roll.step, roll.audience] = counted.get((roll.step, roll.audience), -1) + 1
        rows.append({"roll": roll, "place": place, "side": names.get(dice_statistics.side_of(roll, sent_by), "")})
    bodies = [json.loads(body) for body in viewing.match.entries.filter(step=None).values_list("body", flat=True)]
    context = viewing.context(
        rows=Paginator(rows[::-1], _ROLLS_A_PAGE).get_page(read(Query, request.GET).page),
        plots=dice_statistics.plots(rolls, sent_by, names, d10_from_zero=viewing.match.rules.d10_from_zero),
        phrases=[(names[body["side"]], body["phrase"]) for body in bodies if body["type"] == "join"],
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
