"""Serves a match's pack to its players: its differences, corrections, scan and passed files."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from games.kit.errors import Refused
from pbem.actions import PlayerAction
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.matches.store import Store
from pbem.matches.window import Window
from pbem.packs import actions, corrections, library, presenters, report_notes, turn_files
from pbem.packs.models import PackInUse
from pbem.web.access import complain, player_of
from pbem.web.actions import act
from pbem.web.files import download, uploads
from pbem.web.forms import Button, Query, Text, read


class _CorrectionButtons(forms.Form):
    consent = Text()
    pack = Text()
    withdraw = Button()
    decline = Button()
    start = Button()


def _seat_in(request: HttpRequest, code: str) -> Seat | None:
    """Return the visitor's seat. A player who holds both acts for the side that is to move."""
    seats = Seat.objects.filter(match=code, player=request.user.pk or 0).select_related("match", "player")
    return max(seats, key=lambda seat: seat.your_move, default=None)


def _seat(request: HttpRequest, code: str) -> Seat:
    seat = _seat_in(request, code)
    if seat is None:
        raise Http404
    return seat


@require_safe
@login_required
def components(request: HttpRequest, code: str) -> HttpResponse:
    match, seat, page = get_object_or_404(Match, pk=code), _seat_in(request, code), read(Query, request.GET).page
    if not presenters.may_see_differences(request.user, match):
        raise Http404
    pack = Store(match).pack
    context: dict[str, object] = {"match": match, "seat": seat, "provenance": pack.provenance()}
    context["changes"] = presenters.changes(match.rules.shipped_pack, pack, page)
    context |= presenters.for_player(seat, player_of(request), page) if seat else {}
    if seat and (key := read(Query, request.GET).pack):
        try:
            own = library.own_pack(player_of(request), key, match.game)
            new = corrections.with_changes_of(own, match, report_notes.packs_played(seat))
            corrections.check_proposal(match, new)
            context |= {
                "own": own,
                "preview": presenters.changes(pack, new, page),
                "previewed": corrections.consent(new),
            }
        except Refused as refusal:
            messages.error(request, str(refusal))
    return render(request, "packs/match.html", context)


def _act(request: HttpRequest, code: str, kind: type[PlayerAction]) -> HttpResponse:
    return act(request, {"": kind}, _seat(request, code), reverse("packs:match", args=[code]))


@require_POST
@login_required
def correct(request: HttpRequest, code: str) -> HttpResponse:
    pressed = read(_CorrectionButtons, request.POST)
    if pressed.withdraw:
        return _act(request, code, actions.WithdrawConsent)
    if pressed.start:
        return _act(request, code, actions.StartCorrection)
    if pressed.decline:
        return _act(request, code, actions.DeclineCorrection)
    return _act(request, code, actions.ProposeCorrection if pressed.pack else actions.AgreeToCorrection)


@require_POST
@login_required
def choose_scan(request: HttpRequest, code: str) -> HttpResponse:
    return _act(request, code, actions.ChooseScan)


@require_safe
@login_required
def export(request: HttpRequest, code: str, hash: str) -> FileResponse:
    match = _seat(request, code).match
    if not PackInUse.objects.filter(match=match, stored=hash).exists():
        raise Http404
    return download(*library.match_pack_zip(match.rules, hash))


def _store_uploads(request: HttpRequest, seat: Seat) -> list[str]:
    if not seat.your_move:
        raise Refused("A file goes with your turn, and it is not your move")
    chosen = uploads(request, turn_files.MOST_IN_A_TURN)
    return [turn_files.store(seat.match, seat.side, name, content) for name, content in chosen]


@require_POST
@login_required
def pass_file(request: HttpRequest, code: str) -> HttpResponse:
    seat = _seat(request, code)
    try:
        lines, window = _store_uploads(request, seat), Window.of(seat)
        if window.signing().key:
            referee.save_draft(seat, "\n".join([*lines, window.saved_draft()]))
            messages.info(request, "Your orders are signed, so the file is now in your draft. Send that to pass it.")
        else:
            referee.submit(seat, "\n".join(lines), door="web")
            messages.success(request, "Passed. It is still your turn.")
    except Refused as refusal:
        complain(request, refusal)
    return redirect("web:match", code)


@require_POST
@login_required
def store_files(request: HttpRequest, code: str) -> HttpResponse:
    """Keep the chosen files, and answer the page's script with the orders that pass them."""
    try:
        return JsonResponse({"lines": _store_uploads(request, _seat(request, code))})
    except Refused as refusal:
        return JsonResponse({"refused": str(refusal)})


@require_safe
@login_required
def passed_file(request: HttpRequest, code: str, step: int, digest: str) -> FileResponse:
    seat = _seat(request, code)
    file = turn_files.find(seat, step, digest)
    if file is None:
        raise Http404
    return download(file.name, turn_files.content_of(seat.match, file))
