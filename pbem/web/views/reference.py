"""Serve a game's reference and charts: to anyone with the shipped values, and in a match with that match's own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games.kit.charts import Chart
from games.kit.contract import AnyGame
from games.kit.reference import RULE_NUMBER, Topic
from pbem.learning.charts import WITHHELD, charts_of
from pbem.lobby.creation import game_named
from pbem.reports.diagrams import diagram_png, diagram_size
from pbem.web import markup
from pbem.web.access import View, Viewing, match_view
from pbem.web.forms import Query, read


@dataclass
class Book:
    """Holds a reference as one visitor reads it."""

    game: AnyGame
    charts: Sequence[Chart]
    url: str
    """The page of the game or the match, under which are `rules/` and `charts/`."""
    viewing: Viewing | None = None
    note: str = ""

    def link(self, slug: str) -> str:
        return f"{self.url}rules/{slug}/" if slug in self.game.reference.topics else f"{self.url}charts/#{slug}"

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        frame = self.viewing.context(base="web/match_base.html") if self.viewing else {"base": "web/base.html"}
        return render(request, f"learning/{template}.html", frame | context | {"book": self, "game": self.game})


def of_game(view: Callable[..., HttpResponseBase]) -> View:
    def with_book(request: HttpRequest, name: str, **path: Any) -> HttpResponseBase:
        game = game_named(name)
        return view(request, Book(game, game.charts(game.components()), reverse("learning:game", args=[name])), **path)

    return require_safe(with_book)


def of_match(view: Callable[..., HttpResponseBase]) -> View:
    def with_book(request: HttpRequest, viewing: Viewing, **path: Any) -> HttpResponseBase:
        match, own = viewing.match, charts_of(viewing.match, request.user)
        book = Book(match.rules, own or (), reverse("web:match", args=[match.id]), viewing, WITHHELD * (own is None))
        return view(request, book, **path)

    return match_view("GET", "HEAD")(with_book)


def contents(request: HttpRequest, book: Book) -> HttpResponse:
    query, reference = read(Query, request.GET).q.strip(), book.game.reference
    found = [(topic, topic.excerpt(query)) for topic in (reference.search(query) if query else reference)]
    charts = [chart for chart in book.charts if query.lower() in f"{chart.slug} {chart.title}".lower()]
    return book.page(request, "contents", query=query, topics=found, charts=charts)


def topic(request: HttpRequest, book: Book, slug: str) -> HttpResponse:
    """Show a topic. A rule's number leads to the topic that explains it."""
    reference = book.game.reference
    found = reference.topics.get(slug) or reference.named(slug)
    if found is None and re.fullmatch(RULE_NUMBER, slug):
        return redirect(f"{book.url}rules/?q={slug}")
    if found is None:
        raise Http404
    if found.slug != slug:
        return redirect(book.link(found.slug))
    topics: list[Topic | None] = [None, *reference, None]
    place = topics.index(found)
    context = {"topic": found, "text": _html(book, found), "previous": topics[place - 1], "next": topics[place + 1]}
    return book.page(request, "topic", **context, charts=[each for each in book.charts if each.slug in found.charts])


def _html(book: Book, topic: Topic) -> SafeString:
    diagrams = topic.diagrams()

    def figure(number: int) -> str:
        diagram, url = diagrams[number - 1], reverse("learning:diagram", args=[book.game.name, topic.slug, number])
        image = format_html(
            '<img src="{}" width="{}" height="{}" alt="Diagram">', url, *diagram_size(book.game, diagram)
        )
        return format_html("<figure>{}<figcaption>{}</figcaption></figure>", image, diagram.caption)

    return markup.as_html(topic.text, book.link, figure)


def charts(request: HttpRequest, book: Book) -> HttpResponse:
    return book.page(request, "charts", charts=book.charts)


@require_safe
@cache_control(public=True, max_age=3600)
def diagram(request: HttpRequest, name: str, slug: str, number: int) -> HttpResponse:
    game = game_named(name)
    if slug not in game.reference.topics or not 1 <= number <= len(game.reference.topics[slug].diagrams()):
        raise Http404
    return HttpResponse(diagram_png(game, slug, number), "image/png")
