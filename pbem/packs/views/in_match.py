"""A match's components, for its two players: differences, corrections, the scan and passed files."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.kit.errors import Refused
from games.kit.language.statements import Correction
from pbem.accounts.models import Player
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.matches.store import Store
from pbem.matches.window import Window
from pbem.packs import corrections, library, report_notes, scans, turn_files
from pbem.packs.models import PackInUse
from pbem.packs.views.common import download, uploads
from pbem.packs.views.own import A_PAGE
from pbem.web.access import player_of


def _seat_in(request: HttpRequest, code: str) -> Seat | None:
    """A player who holds both seats acts for the side that is to move."""
    seats = Seat.objects.filter(match=code, player=request.user.pk or 0).select_related("match", "player")
    return max(seats, key=lambda seat: seat.your_move, default=None)


def _seat(request: HttpRequest, code: str) -> Seat:
    seat = _seat_in(request, code)
    if seat is None:
        raise Http404
    return seat


def may_see_differences(request: HttpRequest, match: Match) -> bool:
    """The match's players and, while it is an open challenge, whoever could take it up."""
    is_open = match.status == Match.Status.INVITING and match.seats.filter(player=None, staff=False).exists()
    return request.user.is_authenticated and (is_open or _seat_in(request, match.pk) is not None)


@require_safe
@login_required
def components(request: HttpRequest, code: str) -> HttpResponse:
    match, seat, page = get_object_or_404(Match, pk=code), _seat_in(request, code), request.GET.get("page")
    if not may_see_differences(request, match):
        raise Http404
    found = Paginator(library.from_shipped(match), A_PAGE).get_page(page)
    context = {"match": match, "seat": seat, "differences": found, "provenance": Store(match).pack.provenance()}
    return render(request, "packs/match.html", context | (_for_player(seat, player_of(request), page) if seat else {}))


def _for_player(seat: Seat, player: Player, page: str | None) -> dict[str, Any]:
    match, proposal, mine = seat.match, report_notes.open_proposal(seat), report_notes.agreed_packs(seat)[0]
    pending = proposal or mine
    return {
        "proposal": proposal,
        "mine": mine,
        "changes": pending and Paginator(library.compared(Store(match).pack, pending), A_PAGE).get_page(page),
        "consent": pending and corrections.consent(pending),
        "played": report_notes.packs_played(seat),
        "own_packs": library.choices(player, match.game),
        "scan": scans.scan_for(match),
        "own_scans": scans.fitted_scans(player, match.game),
        "files": turn_files.passed(seat)[::-1],
    }


def _send(request: HttpRequest, seat: Seat, line: str, done: str) -> None:
    if Window.of(seat).signing().key:
        messages.info(request, f"Your orders are signed, so send this line with them: {line}")
    else:
        referee.submit(seat, line, door="web")
        messages.success(request, done)


@require_POST
@login_required
def correct(request: HttpRequest, code: str) -> HttpResponse:
    seat = _seat(request, code)
    try:
        if "withdraw" in request.POST:
            _send(request, seat, str(Correction("")), "Your consent is withdrawn.")
        elif "consent" in request.POST:
            proposal = report_notes.open_proposal(seat)
            if proposal is None or corrections.consent(proposal) != request.POST["consent"]:
                raise Refused("That proposal is no longer open")
            _send(request, seat, corrections.consent(proposal), "Agreed. The pack changes before the next order.")
        else:
            pack = library.pack_for(player_of(request), request.POST.get("pack", ""), seat.match.game)
            before, is_new = Store(seat.match).pack, pack.hash not in corrections.proposed(seat.match)
            _send(request, seat, corrections.propose(seat, pack), "Proposed. Nothing changes unless both agree.")
            if is_new:
                report_notes.mail_long_list(seat.opposite(), before, pack)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("packs:match", code)


@require_POST
@login_required
def choose_scan(request: HttpRequest, code: str) -> HttpResponse:
    match = _seat(request, code).match
    try:
        if key := request.POST.get("pack"):
            scans.play_on(match, player_of(request), key)
        else:
            scans.play_on_drawn_map(match)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("packs:match", code)


@require_safe
@login_required
def export(request: HttpRequest, code: str, hash: str) -> FileResponse:
    match = _seat(request, code).match
    if not PackInUse.objects.filter(match=match, stored=hash).exists():
        raise Http404
    return download(*library.match_pack_zip(match.rules, hash))


def _enclose_uploads(request: HttpRequest, seat: Seat) -> list[str]:
    if not seat.your_move:
        raise Refused("A file goes with your turn, and it is not your move")
    chosen = uploads(request, turn_files.MOST_IN_A_TURN)
    return [turn_files.store(seat.match, seat.side, name, content) for name, content in chosen]


@require_POST
@login_required
def pass_file(request: HttpRequest, code: str) -> HttpResponse:
    seat = _seat(request, code)
    try:
        lines, window = _enclose_uploads(request, seat), Window.of(seat)
        if window.signing().key:
            referee.save_draft(seat, "\n".join([*lines, window.saved_draft()]))
            messages.info(request, "Your orders are signed, so the file is now in your draft. Send that to pass it.")
        else:
            _send(request, seat, "\n".join(lines), "Passed. It is still your turn.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("web:match", code)


@require_POST
@login_required
def enclose(request: HttpRequest, code: str) -> HttpResponse:
    """Keep the chosen files, and answer the page's script with the orders that pass them."""
    try:
        return JsonResponse({"lines": _enclose_uploads(request, _seat(request, code))})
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
