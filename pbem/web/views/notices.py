"""Serve a player's calendar feed and the copy of their data."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from pbem.notices import account_closure, agenda
from pbem.notices.models import Preferences
from pbem.web.access import player_of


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
