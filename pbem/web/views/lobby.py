"""Serve the home page and the pages that start a match."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.actions import perform
from pbem.lobby import creation
from pbem.lobby.actions import JoinMatch, StartMatch
from pbem.matches.models import Match, Seat
from pbem.packs import library
from pbem.web.access import Viewing, complain, match_view, player_of
from pbem.web.actions import read_action
from pbem.web.forms import NewMatch, Query, read

_MOST_LISTED = 20


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    watchable = Match.objects.filter(open_to_spectators=True, steps__gt=0).prefetch_related("seats__player")
    watchable = watchable.order_by("-changed")
    if not isinstance(request.user, Player):
        return render(request, "web/welcome.html", {"games": creation.installed_games(), "watchable": watchable[:6]})
    seats = Seat.objects.select_related("match").prefetch_related("match__seats__player").order_by("-match__changed")
    mine = seats.filter(player=request.user, match__lesson=None)
    live = _one_a_match(list(mine.exclude(match__status=Match.Status.FINISHED)))
    finished = Paginator(mine.filter(match__status=Match.Status.FINISHED), _MOST_LISTED).get_page(
        read(Query, request.GET).page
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


def _start(request: HttpRequest, game: str, pack: str) -> str:
    """Start the match that the form asks for, and return the path of its page."""
    form = vars(read(NewMatch, request.POST))
    kind, address = form.pop("opponent"), form.pop("address")
    form |= {"opponent": address if kind in ("address", "") else kind, "options": form.pop("option")}
    player = player_of(request)
    return perform(read_action(request, StartMatch, game=game, pack=pack, **form), player, player, "web").page


@login_required
@require_http_methods(["GET", "POST"])
def new_match(request: HttpRequest, name: str) -> HttpResponse:
    player, game, pack_id = player_of(request), creation.game_named(name), read(Query, request.GET).pack
    try:
        pack = library.pack_for(player, pack_id, name) if pack_id else game.shipped_pack
    except Refused as refusal:
        raise Http404 from refusal
    if request.method == "POST":
        try:
            return redirect(_start(request, name, pack_id))
        except Refused as refusal:
            complain(request, refusal)
    scenarios = game.scenarios(game.components(pack))
    context = {"game": game, "scenarios": scenarios, "packs": library.choices(player, name), "pack_id": pack_id}
    context["pack"] = pack
    return render(request, "web/new_match.html", context, status=400 if request.method == "POST" else 200)


@match_view("POST")
def join(request: HttpRequest, viewing: Viewing) -> HttpResponse:
    perform(read_action(request, JoinMatch), viewing.seat or viewing.match, player_of(request), "web")
    return redirect(viewing.url())
