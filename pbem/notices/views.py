"""Notices and the account's data on the web."""

import msgspec
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST, require_safe

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.notices import account_closure, agenda, choices
from pbem.notices.choices import NoticeChanges
from pbem.notices.models import Preferences
from pbem.notices.push import PushSubscription
from pbem.web.access import complain, player_of, typed


@login_required
@require_POST
def change(request: HttpRequest) -> HttpResponse:
    try:
        messages.success(request, _do(request, player_of(request)))
    except Refused as refusal:
        complain(request, refusal)
    return redirect("web:account")


def _do(request: HttpRequest, player: Player) -> str:
    match typed(request, "action"):
        case "save":
            mail, digest_at = "mail" in request.POST, typed(request, "digest_at")
            choices.change(player, NoticeChanges(mail, typed(request, "webhook").strip() or None, digest_at))
        case "no-webhook":
            choices.change(player, NoticeChanges(webhook=""))
        case "calendar" | "no-calendar" as action:
            choices.change(player, NoticeChanges(calendar=action == "calendar"))
        case "push":
            choices.add_browser(player, _subscription(typed(request, "subscription")))
        case "no-push":
            player.browsers.all().delete()
        case "close":
            account_closure.ask_to_close(player, typed(request, "address"))
            return f"Your account will be closed in {account_closure.SECOND_THOUGHTS.days} days."
        case "keep":
            account_closure.keep(player)
            return "Your account stays open."
        case _:
            raise Refused("There is no such action")
    return "Your notices are saved."


def _subscription(text: str) -> PushSubscription:
    try:
        return msgspec.json.decode(text, type=PushSubscription)
    except msgspec.DecodeError as error:
        raise Refused("The browser gave no push subscription") from error


@require_safe
def calendar(request: HttpRequest, number: int, token: str) -> HttpResponse:
    chosen = get_object_or_404(Preferences, pk=number)
    if not constant_time_compare(token, agenda.calendar_token(chosen)):
        raise Http404
    return HttpResponse(agenda.calendar(chosen.player), content_type="text/calendar; charset=utf-8")


@login_required
@require_safe
def export(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="pbem-data.zip"'}
    return HttpResponse(account_closure.export(player_of(request)), content_type="application/zip", headers=headers)
