"""Serve the pages of clubs and their events. Anyone may look."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games.kit.catalogue import find_game, game_names
from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.action_list import actions_about
from pbem.actions import perform
from pbem.actions.reading import parameters
from pbem.clubs import actions, approvals, bidding, competitions, exports, member_lists, presenters, rulings
from pbem.clubs.deadlines import answer_by
from pbem.clubs.models import Club, ClubMatch, Competition
from pbem.clubs.names import People, handle
from pbem.clubs.terms import KINDS
from pbem.lobby.creation import installed_games
from pbem.matches.models import Match
from pbem.web.access import complain, player_of
from pbem.web.actions import act, read_action
from pbem.web.forms import Number, Text, read
from pbem.web.rating_chart import rating_chart

_CLUBS_A_PAGE, _RESULTS_SHOWN = 50, 20


class _Query(forms.Form):
    page = Number(1)
    game = Text()
    from_match = Text()


def _visitor(request: HttpRequest) -> Player | None:
    return request.user if isinstance(request.user, Player) else None


def _csv(name: str, content: Callable[[], bytes]) -> HttpResponse:
    try:
        headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
        return HttpResponse(content(), content_type="text/csv; charset=utf-8", headers=headers)
    except Refused as refusal:
        raise Http404 from refusal


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    page = Paginator(Club.objects.all(), _CLUBS_A_PAGE).get_page(read(_Query, request.GET).page)
    return render(request, "clubs/index.html", {"page": page})


@require_safe
def club(request: HttpRequest, slug: str) -> HttpResponse:
    shown, player = get_object_or_404(Club, pk=slug), _visitor(request)
    own = shown.members.filter(player=player).first() if player else None
    elsewhere = shown.club_matches.filter(pairing=None).select_related("a", "b").order_by("-pk")[:_RESULTS_SHOWN]
    people = People(shown)
    context: dict[str, Any] = {
        "club": shown,
        "own": own,
        "events": [presenters.summary(each) for each in shown.events.all()],
        "ratings": presenters.rating_lists(shown),
        "members": [(people.person(each.player), each) for each in shown.joined],
        "corrections": presenters.corrections(shown, people),
        "elsewhere": [presenters.game(club_match, people) for club_match in elsewhere],
    }
    if own and own.secretary:
        context["games"] = [(game, game.scenarios(game.components())) for game in installed_games()]
        context["people"] = _choices(shown, people)
        context["invited"] = shown.members.filter(since=None)
        context["awaiting_host"] = sum(len(each.rows) for each in approvals.waiting().filter(club=shown))
    return render(request, "clubs/club.html", context)


def _choices(club: Club, people: People) -> list[tuple[str, str]]:
    """List the members for a secretary's menu. Those who share a name are shown with their addresses."""
    return [
        (handle(each.player), f"{name}, {each.address}" if name != each.player.name else name)
        for each in club.joined
        if (name := people.label(each.player))
    ]


@login_required
@require_http_methods(["GET", "POST"])
def member_list(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Show an imported list as it was understood. Its forms come back here, so that a refusal loses nothing."""
    shown, player = get_object_or_404(Club, pk=slug), player_of(request)
    if not shown.has_secretary(player):
        raise Http404
    if request.method == "POST":
        return act(
            request,
            {"columns": actions.ChooseColumns, "invite-list": actions.InviteList},
            shown,
            request.path,
            number=number,
        )
    try:
        preview = member_lists.preview(member_lists.find(shown, player, number))
    except Refused as refusal:
        complain(request, refusal)
        return redirect(shown)
    return render(request, "clubs/member_list.html", {"club": shown, "list": preview, "parts": member_lists.PARTS})


@login_required
@require_http_methods(["GET", "POST"])
def announce(request: HttpRequest, slug: str) -> HttpResponse:
    """Show the form for a new event on a page of its own, so that a refusal loses nothing that was typed."""
    shown, player, name = get_object_or_404(Club, pk=slug), player_of(request), read(_Query, request.GET).game
    if not shown.has_secretary(player) or name not in game_names():
        raise Http404
    if request.POST:
        try:
            outcome = perform(read_action(request, actions.AnnounceEvent), shown, player, "web")
            messages.success(request, outcome.said)
            return redirect(outcome.page)
        except Refused as refusal:
            complain(request, refusal)
    game, usual = find_game(name), {each.name: each.default or "" for each in parameters(actions.AnnounceEvent)}
    usual |= {"kind": "ladder", "rated": "true", "drafts": "true", "rounds": 0, "round_days": 0}
    context = {"club": shown, "game": game, "scenarios": game.scenarios(game.components()), "kinds": KINDS}
    context |= {"chosen": request.POST.dict() or usual, "chosen_options": request.POST.getlist("options")}
    return render(request, "clubs/announce.html", context, status=400 if request.POST else 200)


@require_safe
def club_table(request: HttpRequest, slug: str, table: str) -> HttpResponse:
    return _csv(f"{slug}-{table}", lambda: exports.of_club(get_object_or_404(Club, pk=slug), table, _visitor(request)))


@require_safe
def rated_player(request: HttpRequest, slug: str, handle: str) -> HttpResponse:
    shown = get_object_or_404(Club, pk=slug)
    rows = [
        (each, row) for each in presenters.rating_lists(shown) for row in each.players if row.player.handle == handle
    ]
    if not rows:
        raise Http404
    games = [{"title": each.title, "row": row, "chart": rating_chart(row.history)} for each, row in rows]
    return render(request, "clubs/player.html", {"club": shown, "first": rows[0][1], "games": games})


@require_safe
def event(request: HttpRequest, number: int) -> HttpResponse:
    shown, player = get_object_or_404(Competition, pk=number), _visitor(request)
    sheet = presenters.sheet(shown)
    context = {"event": shown, "sheet": sheet, "pairings": _latest_first(sheet.pairings)}
    context["sides"] = bidding.side_names(shown.terms.game, shown.terms.scenario)
    return render(request, "clubs/event.html", context | (_part_in(shown, player, sheet) if player else {}))


def _latest_first(pairings: list[presenters.Meeting]) -> list[presenters.Meeting]:
    """Sort by round, with the top pairing first in each. Challenges have no round, so they go by date."""
    return sorted(pairings, key=lambda each: -each.round) if pairings and pairings[0].round else pairings[::-1]


def _part_in(event: Competition, player: Player, sheet: presenters.EventSheet) -> dict[str, Any]:
    """Work out what this player can do on the event's page."""
    field, own, people = list(event.field), handle(player), People(event.club)
    is_secretary = event.club.has_secretary(player)
    games = [game for pairing in sheet.pairings for game in pairing.games]
    theirs = ClubMatch.objects.filter(Q(a=player) | Q(b=player), pairing__event=event).exclude(match=None).first()
    entrant = next((each for each in field if each.player == player), None)
    why_not: dict[Player, str] = {}
    if entrant and event.terms.kind == "ladder" and event.status == Competition.Status.RUNNING:
        in_reach = (each for each in field if 0 < entrant.place - each.place <= event.terms.reach)
        why_not = {each.player: competitions.why_no_challenge(event, entrant, each) for each in in_reach}
    bids = [
        (
            people.person(next(each for each in pairing.players if each != player)),
            bidding.bids_in(pairing).get(player.pk),
            answer_by(event, player, pairing.created),
        )
        for pairing in event.open_pairings(player).filter(bidding=True)
    ]
    return {
        "own": own,
        "entered": entrant is not None,
        "may_enter": competitions.takes_entries(event) and event.club.joined.filter(player=player).exists(),
        "targets": [handle(each) for each, why in why_not.items() if not why],
        "no_challenges": list(dict.fromkeys(filter(None, why_not.values()))),
        "bids": bids,
        "secretary": is_secretary,
        "people": _choices(event.club, people) if is_secretary else [],
        "unfinished": [game for game in games if not game.how],
        "correctable": [game for game in games[::-1] if game.how or game.begun],
        "own_match": rulings.who_else_rules(theirs, player) if theirs and is_secretary else "",
        "withdrawn": [people.person(each.player) for each in event.entrants.filter(withdrawn=True)],
    }


@login_required
@require_POST
def in_event(request: HttpRequest, number: int) -> HttpResponse:
    """Do an action in the event, and go back to the match or the event whose page had the form."""
    shown = get_object_or_404(Competition, pk=number)
    match = Match.objects.filter(pk=read(_Query, request.POST).from_match).first()
    page = reverse("web:about" if match.steps else "web:match", args=[match.pk]) if match else shown.get_absolute_url()
    return act(request, actions_about(actions.EVENT, "web"), shown, page)


@require_safe
def event_table(request: HttpRequest, number: int, table: str) -> HttpResponse:
    return _csv(f"event-{number}-{table}", lambda: exports.of_event(get_object_or_404(Competition, pk=number), table))
