"""Lets a player correct a pack's counters, charts and scenarios on the page."""

import re

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from games.kit.errors import Refused
from games.kit.pack_io.faults import BadPack
from pbem.matches.store import stored_pack
from pbem.packs import presenters, sheet_editing
from pbem.packs.actions import PACK
from pbem.web.access import player_of
from pbem.web.forms import Button, Query, Text, read

_CELL = re.compile(r"cell-([0-9]{1,6})-([0-9]{1,3})")


class _SheetForm(forms.Form):
    version = Text(64)
    printed = Button()
    go = Text(6)
    """The page to show once this one is saved."""


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def sheet(request: HttpRequest, key: int, name: str) -> HttpResponse:
    own, posted = PACK.find(player_of(request), key), read(_SheetForm, request.POST)
    pack, faults, search = stored_pack(own.stored_id), [], read(Query, request.GET).q
    if name not in pack.files:
        raise Http404
    found = ((_CELL.fullmatch(field), Text().clean(request.POST.get(field))) for field in request.POST)
    typed = {(int(cell[1]), int(cell[2])): text for cell, text in found if cell}
    if request.method == "POST":
        try:
            shown = sheet_editing.version_of(own, posted.version)
            if name not in shown.files:
                raise Http404
            count = sheet_editing.save(own, pack := shown, name, typed, printed=posted.printed)
        except (BadPack, Refused) as error:
            faults = [str(fault) for fault in error.faults]
        else:
            if count or not posted.go:
                messages.success(request, f"Saved: {own.versions.first()}." if count else "Nothing was changed.")
            query = request.GET.copy()
            query.setlist("page", [posted.go] if posted.go else query.getlist("page"))
            return redirect(f"{request.path}?{query.urlencode()}".rstrip("?"))
    context = sheet_editing.form(own, pack, name, search, read(Query, request.GET).page, typed)
    context |= {"own": own, "name": name, "version": pack.hash, "faults": faults, "search": search}
    context |= {"printed": posted.printed or not faults, "corrected_match": presenters.corrected_match(own)}
    return render(request, "packs/table.html", context, status=400 if faults else 200)
