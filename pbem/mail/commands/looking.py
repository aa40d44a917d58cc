"""Defines the commands that look at the position: the units, the map, and a unit's reach and range."""

from typing import Literal

from games.kit.errors import Refused
from games.kit.fields import HEX_PATTERN
from games.kit.language.lexicon import Lexicon, Thing
from games.kit.words import listed
from pbem.mail.commands.base import Request, command
from pbem.matches.window import Window
from pbem.reports import contents, reference_text
from pbem.reports.report import MapRequest

MOST_MAPS, _MOST_NAMED = 3, 6
_UNIT = r"(?:of |for )?\S+"


@command("units")
def units(request: Request) -> None:
    """List your units, and the enemy's that you can see."""
    if not request.seat.match.steps:
        raise Refused("The match has not begun")
    window = Window.of(request.seat)
    sections = contents.unit_sections(window.briefing, window.board)
    request.answer.sections += sections
    request.answer.sections += reference_text.counter_key(window.match.rules)
    if not sections:
        request.tell("You have no units.")


@command("map", r"(?:(?:around|at|of|near) )?(?:\S+(?: \S+){0,3})?", usage="map [PLACE]")
def map_(request: Request) -> None:
    """Send the whole map, or a close-up around a hex, a place or a unit, as your side sees it."""
    window = _map_window(request)
    first, _, rest = request.words.partition(" ")
    place = rest if first in ("around", "at", "of", "near") else request.words
    if place in ("", "whole", "please"):
        _ask_for(request, MapRequest("map"))
    elif HEX_PATTERN.fullmatch(place.upper()):
        if place.upper() not in window.board.grid:
            raise Refused(f"Hex {place.upper()} is not on the map")
        _ask_for(request, MapRequest("map", place.upper()))
    elif hexes := _hexes_named(window, place):
        _ask_for(request, MapRequest("map", hexes[0]))
        if hexes[1:]:
            places = listed(map(window.board.label, hexes), "or", most=_MOST_NAMED)
            request.tell(f'"{place}" could be {places}. The map shows the first.')
    else:
        # No refusal, since this may be talk beside orders, such as "map looks good".
        request.tell(f'The map has no place or unit "{place}". Write "map" for all of it.')


def _closest(window: Window, words: str, *categories: str) -> list[Thing]:
    """Return the things of those categories that the words name best."""
    assert window.viewer != "all"
    lexicon = Lexicon(window.match.rules, [(window.viewer, window.view)])
    for find in (lexicon.find, lexicon.spelt_out, lexicon.nearly):
        if things := [each for each in find(words) if each.category in categories]:
            return [each for each in things if each.cost == min(other.cost for other in things)]
    return []


def _hexes_named(window: Window, place: str) -> list[str]:
    hexes = {piece.name: piece.hex for piece in window.briefing.scene.pieces}
    things = _closest(window, place, "hex", "unit", "enemy")
    found = (each.name if each.category == "hex" else hexes.get(each.name) for each in things)
    return list(dict.fromkeys(filter(None, found)))


@command("reach", _UNIT, usage="reach UNIT")
def reach(request: Request) -> None:
    """Send a picture of where a unit can go, with the costs."""
    _ask_about_unit(request, "reach")


@command("range", _UNIT, usage="range UNIT")
def range_(request: Request) -> None:
    """Send a picture of what a unit's weapons can strike, whether it is yours or the enemy's."""
    _ask_about_unit(request, "range")


def _ask_about_unit(request: Request, kind: Literal["reach", "range"]) -> None:
    window, words = _map_window(request), request.words.removeprefix("of ").removeprefix("for ")
    in_play = {piece.name for piece in window.briefing.scene.pieces}
    names = [each.name for each in _closest(window, words, "unit", "enemy") if each.name in in_play]
    if not names:
        raise Refused(f'You know of no unit "{words}" in play. "units" lists them')
    if names[1:]:
        raise Refused(f'"{words}" could be {listed(names, "or", most=_MOST_NAMED)}. Ask for one of them')
    _ask_for(request, MapRequest(kind, names[0]))


def _map_window(request: Request) -> Window:
    window = Window.of(request.seat)
    if not request.seat.match.steps or not len(window.board.grid):
        raise Refused("There is no map yet" if len(window.board.grid) else "This game has no map")
    return window


def _ask_for(request: Request, wanted: MapRequest) -> None:
    if wanted in request.answer.maps:
        return
    if len(request.answer.maps) == MOST_MAPS:
        request.tell(f'A mail may ask for {MOST_MAPS} pictures at most, so ask for "{request.line}" in another.')
    else:
        request.answer.maps.append(wanted)
