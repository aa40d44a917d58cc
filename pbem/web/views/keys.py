"""Serve the pages for tokens and keys."""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games.kit.errors import Refused
from pbem.accounts.tokens import new_token
from pbem.lobby.account_actions import RevokeToken
from pbem.lobby.seat_actions import Rekey
from pbem.matches.recording import DRAFT_ACT, STAFF_ACT
from pbem.web.access import Viewing, complain, match_view, player_of
from pbem.web.actions import act
from pbem.web.forms import NewToken, Query, read

_LINES_A_PAGE = 50
_SENT_FOR = {STAFF_ACT: "Sent by the staff", DRAFT_ACT: "Sent from a saved draft"}


class RecordLine(NamedTuple):
    n: int
    time: datetime
    side: str
    how: str


@login_required
@require_http_methods(["GET", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    """List the tokens, or make one. It is shown on the page, since a message would be stored in a cookie."""
    player, token, status = player_of(request), "", 200
    if request.method == "POST":
        try:
            token = new_token(player, read(NewToken, request.POST).name)
        except Refused as refusal:
            complain(request, refusal)
            status = 400
    return render(request, "web/tokens.html", {"token": token, "tokens": player.api_tokens.all()}, status=status)


@login_required
@require_POST
def revoke(request: HttpRequest, id: int) -> HttpResponse:
    return act(request, {"": RevokeToken}, player_of(request), reverse("keys:tokens"), id=id)


@login_required
@require_safe
def keyring(request: HttpRequest) -> HttpResponse:
    return render(request, "web/keyring.html")


def _how(body: dict[str, Any]) -> str | None:
    if body["type"] == "order":
        return "Signed by the player" if body["sig"] else "Receipted only"
    if body["type"] == "rekey":
        return f"Key changed to {body['key'][:16]}…" if body["key"] else "Key removed"
    return _SENT_FOR.get(body.get("kind", ""))


@match_view("GET")
def signing(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    """Show which orders were signed. This reads only the part of the record that every viewer has."""
    names = {seat.side: seat.side_name for seat in viewing.seats}
    bodies = map(json.loads, viewing.match.entries.filter(step=None).order_by("-n").values_list("body", flat=True))
    lines = [
        RecordLine(body["n"], datetime.fromtimestamp(body["time"], UTC), names[body["side"]], how)
        for body in bodies
        if (how := _how(body))
    ]
    parties = [(seat, viewing.match.ledger["parties"].get(seat.side)) for seat in viewing.seats]
    page = Paginator(lines, _LINES_A_PAGE).get_page(read(Query, request.GET).page)
    return render(request, "web/signing.html", viewing.context(lines=page, parties=parties))


@match_view("POST")
def rekey(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    return act(request, {"": Rekey}, viewing.held, reverse("keys:signing", args=[viewing.match.id]) + viewing.query)
