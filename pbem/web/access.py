"""Guard the pages of a match, each of which goes through `match_view`, and show refusals."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseNotAllowed, HttpResponseRedirect
from django.urls import reverse

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.matches import viewing as base
from pbem.matches.models import Match, Seat
from pbem.matches.window import Window
from pbem.web.forms import Query, read

View = Callable[..., HttpResponseBase]


class Viewing(base.Viewing):
    """Adds what a page needs: its links and its template's context."""

    def begun(self) -> Window:
        """Return the window, or answer 404 if the match has not begun or has been halted."""
        if not self.match.steps or self.match.status == Match.Status.HALTED:
            raise Http404
        return self.window

    @property
    def opponent(self) -> Seat | None:
        return next((seat for seat in self.seats if seat != self.seat), None) if self.seat else None

    @property
    def query(self) -> str:
        """Return the query string that keeps a link on this side, where the visitor has a choice."""
        return f"?side={self.viewer}" if len(self.own) > 1 or (self.own and not self.seat) else ""

    def url(self, name: str = "match") -> str:
        return reverse(f"web:{name}", args=[self.match.id]) + self.query

    def context(self, **more: Any) -> dict[str, Any]:
        shared = {"viewing": self, "match": self.match, "seat": self.seat, "opponent": self.opponent}
        return shared | more


def match_view(*methods: str) -> Callable[[View], View]:
    """Give the view a `Viewing`, or answer 404 if the match may not be seen. Show a refusal beside its form."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, code: str, **more: Any) -> HttpResponseBase:
            viewing = Viewing.find(code, request.user, read(Query, request.GET).side)
            if viewing is None and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path() if request.method == "GET" else f"/matches/{code}/")
            if viewing is None:
                raise Http404
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            try:
                return view(request, viewing, **more)
            except Refused as refusal:
                complain(request, refusal)
                return HttpResponseRedirect(_page_of_form(request, viewing))

        return guarded

    return decorate


def _page_of_form(request: HttpRequest, viewing: Viewing) -> str:
    """Return the match's page that the form was posted from, or else its main page."""
    page = request.headers.get("Referer", "").removeprefix(request.build_absolute_uri("/")[:-1])
    is_of_match = request.method == "POST" and page.startswith(reverse("web:match", args=[viewing.match.id]))
    return page if is_of_match else viewing.url()


def complain(request: HttpRequest, refusal: Refused, tags: str = "") -> None:
    for fault in refusal.faults[:5]:
        words = str(fault)[:400]
        messages.error(request, words if "@" in words.split()[0] else words[:1].upper() + words[1:], tags)


def player_of(request: HttpRequest) -> Player:
    if not isinstance(request.user, Player):
        raise Http404
    return request.user
