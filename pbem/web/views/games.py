"""Serve the pages that present the games, their lessons and the players' manual. None needs a sign-in."""

import re
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from pbem.lobby.creation import game_named, installed_games
from pbem.web import markup

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the players' pages inside the package; a checkout has them in its docs.
MANUAL = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent / "docs" / "players"


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "learning/games.html", {"games": installed_games()})


@require_safe
def game(request: HttpRequest, name: str) -> HttpResponse:
    game = game_named(name)
    context = {"game": game, "scenarios": game.scenarios(game.components()), "pack": game.shipped_pack}
    context["has_charts"] = bool(game.charts(game.components()))
    return render(request, "learning/game.html", context)


@require_safe
def lessons(request: HttpRequest) -> HttpResponse:
    return render(request, "learning/lessons.html", {"games": [game for game in installed_games() if game.lessons]})


@require_safe
def manual(request: HttpRequest, page: str) -> HttpResponse:
    files = {file.stem: file for file in MANUAL.glob("*.md")}
    if page not in files:
        raise Http404

    def target(href: str) -> str:
        found = re.fullmatch(r"([a-z-]+)\.md(#.*)?", href)
        return reverse("learning:manual", args=[found[1]]) + (found[2] or "") if found else ""

    heading, _, text = files[page].read_text(encoding="utf-8").partition("\n")
    return render(
        request, "learning/manual.html", {"title": heading.lstrip("# "), "text": markup.as_html(text, target)}
    )
