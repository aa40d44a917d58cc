"""Gathers from a side's window what its mail's pictures show."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from django.conf import settings

from games.kit.engine.areas import decision_areas, range_areas, reach_areas
from games.kit.scene import Area
from pbem.matches.hooks import hooks
from pbem.matches.models import Seat
from pbem.matches.window import Window
from pbem.reports import contents, pictures
from pbem.reports.drawing import Drawing
from pbem.reports.geometry import geometry_of
from pbem.reports.pictures import Picture
from pbem.reports.report import MapRequest, Remark, Report, Section

log = logging.getLogger(__name__)

_MOST_LISTED = 40


def are_wanted(window: Window, seat: Seat) -> bool:
    return bool(window.board.grid) and not (seat.player and seat.player.no_pictures)


def _drawing(window: Window) -> Drawing:
    briefing, cache = window.briefing, settings.PBEM_HOME / "cache"
    scan = hooks().map_scan(window.match, window.viewer)
    return Drawing(geometry_of(window.board), briefing.scene, window.viewer, cache, briefing.sides, scan)


def for_report(window: Window, report: Report, after: int, room: int) -> list[Picture]:
    """Draw a report's pictures in at most `room` bytes. A receipt has one only if dice have changed the map."""
    traces = [trace for event in report.events for trace in event.traces()]
    if any(trace.side != window.viewer and trace.kind == "move" for trace in traces):
        traces = [trace for trace in traces if trace.side != window.viewer or trace.kind != "move"]
    if report.is_receipt and not (any(trace.kind in ("loss", "retreat") for trace in traces) and window.rolls(after)):
        return []
    drawing = replace(_drawing(window), traces=traces)
    if report.is_receipt:
        return [pictures.news_picture(drawing)]
    if report.verdict:
        return [pictures.last_picture(drawing)]
    drawn = pictures.report_pictures(replace(drawing, areas=_decision_areas(window) if report.asked else []), room)
    report.unpictured = pictures.unpictured(drawing, drawn)
    report.unpictured_goals = pictures.unpictured_goals(drawing, drawn)
    return drawn


def _decision_areas(window: Window) -> list[Area]:
    """Return the open question's areas, or none if that fails: it must not keep a report from its player."""
    assert window.question
    try:
        return decision_areas(window.question, window.view, window.briefing.scene, window.board.grid)
    except Exception:
        log.exception("the options could not be listed in match %s", window.match.id)
        return []


def requested(window: Window, remark: Remark) -> list[Picture]:
    """Draw the pictures that a player asked for, and add to the remark what they show, in words."""
    drawn = [list(_answer(window, wanted, remark)) for wanted in remark.maps]
    # Several questions in one mail get one picture each.
    kept = drawn[0] if len(drawn) == 1 else [picture for each in drawn for picture in each[:1]]
    return [each._replace(name=f"map-{n}.png" if n > 1 else "map.png") for n, each in enumerate(kept, start=1)]


def _answer(window: Window, wanted: MapRequest, remark: Remark) -> Iterator[Picture]:
    board, briefing, drawing, name = window.board, window.briefing, _drawing(window), wanted.subject
    if wanted.kind == "map" and not name:
        remark.sections.append(Section("Objectives, with their points", contents.objective_lines(briefing, board)))
        yield pictures.whole_map(drawing)
        return
    if wanted.kind == "map":
        near = set(board.grid.within(name, 2))
        units = [contents.unit_line(piece, board) for piece in briefing.scene.pieces if piece.hex in near]
        remark.sections.append(Section(f"Units within two hexes of {board.label(name)}", units))
        yield from pictures.pictures_around(drawing, f"Around {board.label(name)}", name)
        return
    game, piece = window.match.rules, next((each for each in briefing.scene.pieces if each.name == name), None)
    if wanted.kind == "reach":
        areas = reach_areas(game, window.view, window.question, name) if piece else []
    else:
        areas = range_areas(game, window.view, name) if piece else []
    title = f"The {wanted.kind} of {name}"
    lines = [contents.unit_line(piece, board)] if piece else []
    none = "It has nowhere to go that you know of." if wanted.kind == "reach" else "It has no range to show."
    remark.sections.append(Section(title, lines + ([_in_words(area) for area in areas] or [none])))
    if piece and (areas or piece.hex):
        yield from pictures.pictures_around(replace(drawing, areas=areas), title, piece.hex)


def _in_words(area: Area) -> str:
    if len(area.hexes) > _MOST_LISTED:
        return f"{area.label}: {len(area.hexes):,} hexes, shaded in the picture."
    return f"{area.label}: {', '.join(f'{name} ({words})' if words else name for name, words in area.hexes.items())}."
