"""Serve the home page and the pages that start a match."""

import secrets
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from games.kit.catalogue import find_game, game_names
from games.kit.errors import Refused
from pbem.accounts.admission import invited_player
from pbem.accounts.models import Player
from pbem.clocks.terms import TimeControl
from pbem.lobby import creation
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.packs import library
from pbem.web.access import Viewing, complain, match_view, player_of, typed
from pbem.web.forms import PackQuery, Paging, read

_MOST_LISTED = 20


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    watchable = Match.objects.filter(open_to_spectators=True, steps__gt=0).prefetch_related("seats__player")
    watchable = watchable.order_by("-changed")
    if not isinstance(request.user, Player):
        return render(request, "web/welcome.html", {"games": creation.installed_games(), "watchable": watchable[:6]})
    seats = Seat.objects.select_related("match").prefetch_related("match__seats__player").order_by("-match__changed")
    mine = seats.filter(player=request.user)
    live = _one_a_match(list(mine.exclude(match__status=Match.Status.FINISHED)))
    finished = Paginator(mine.filter(match__status=Match.Status.FINISHED), _MOST_LISTED).get_page(
        read(Paging, request.GET).page
    )
    vacant = seats.filter(match__status=Match.Status.INVITING, player=None, staff=False)
    context = {
        "yours": sorted((seat for seat in live if seat.your_move), key=lambda seat: seat.asked or seat.match.changed),
        "invited": [seat for seat in live if not seat.joined],
        "waiting": [seat for seat in live if seat.joined and not seat.your_move],
        "finished": _one_a_match(list(finished)),
        "page": finished,
        "challenges": vacant.exclude(match__seats__player=request.user)[:_MOST_LISTED],
        "watchable": watchable.exclude(seats__player=request.user)[:6],
    }
    return render(request, "web/home.html", context)


def _one_a_match(seats: list[Seat]) -> list[Seat]:
    """Keep one seat of each match: for a player of both sides, the one that is to move."""
    return list({seat.match_id: seat for seat in sorted(seats, key=lambda seat: seat.your_move)}.values())


@login_required
@require_safe
def choose_game(request: HttpRequest) -> HttpResponse:
    return render(request, "web/choose_game.html", {"games": creation.installed_games()})


def _joining(request: HttpRequest) -> tuple[str, str | None, str | None]:
    """The phrase for the dice, and any key and anchor."""
    phrase = typed(request, "phrase").strip() or secrets.token_hex(16)
    return phrase, typed(request, "key") or None, typed(request, "anchor") or None


def _terms(request: HttpRequest, game: str, pack: str) -> creation.MatchTerms:
    kinds: dict[str, creation.Opponent] = {"staff": "staff", "myself": "myself", "anyone": None}
    kind = typed(request, "opponent")
    opponent = kinds[kind] if kind in kinds else invited_player(player_of(request), typed(request, "address"))
    more: dict[str, Any] = {name: name in request.POST for name in ("offers_drafts", "open_to_spectators")}
    more["clock"] = TimeControl.from_fields(request.POST.dict()).as_json()
    return creation.MatchTerms(
        game, typed(request, "scenario"), typed(request, "side"), opponent, request.POST.getlist("option"), more, pack
    )


@login_required
@require_http_methods(["GET", "POST"])
def new_match(request: HttpRequest, name: str) -> HttpResponse:
    if name not in game_names():
        raise Http404
    player, game, pack_id = player_of(request), find_game(name), read(PackQuery, request.GET).pack
    try:
        pack = library.pack_for(player, pack_id, name) if pack_id else game.shipped_pack
    except Refused as refusal:
        raise Http404 from refusal
    if request.method == "POST":
        try:
            with transaction.atomic():
                match = creation.start_match(player, _terms(request, name, pack_id), *_joining(request))
            return redirect("web:match", match.id)
        except Refused as refusal:
            complain(request, refusal)
    scenarios = game.scenarios(game.components(pack))
    defaults = {"scenario": scenarios[0].name, "side": "a", "opponent": "address", "offers_drafts": "on"}
    context = {
        "game": game,
        "scenarios": scenarios,
        "packs": library.choices(player, name),
        "pack_id": pack_id,
        "chosen": request.POST.dict() or defaults,
        "chosen_options": request.POST.getlist("option"),
    }
    return render(request, "web/new_match.html", context, status=400 if request.POST else 200)


@match_view("POST")
def join(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    phrase, key, anchor = _joining(request)
    with transaction.atomic():
        seat = viewing.seat or referee.take_seat(viewing.match, player_of(request))
        referee.join(seat, phrase, door="web", key=key, anchor=anchor)
    return HttpResponseRedirect(viewing.url())


@match_view("POST")
def decline(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    referee.decline(viewing.held)
    messages.success(request, "The match is called off.")
    return redirect("web:home")


@match_view("POST")
def rematch(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    return redirect("web:match", creation.rematch(viewing.held, *_joining(request)).id)


@match_view("POST")
def sandbox(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    seat = viewing.held
    creation.check_allowance(player_of(request))
    copy = referee.copy_to_sandbox(seat)
    messages.success(request, "This is a sandbox: it holds only what you know, and its dice are its own.")
    return redirect("web:match", copy.id)
