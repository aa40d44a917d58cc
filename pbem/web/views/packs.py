"""Lets a player download, upload and compare their packs."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from games.kit.catalogue import find_game, game_names
from games.kit.errors import Refused
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import MOST_BYTES
from pbem.matches.store import stored_pack
from pbem.packs import library, presenters, scans
from pbem.packs.actions import PACK, CreatePack
from pbem.packs.models import OwnPack
from pbem.reports.memory import much_memory
from pbem.web.access import player_of
from pbem.web.actions import act
from pbem.web.files import download, uploads
from pbem.web.forms import Button, Query, read

MOST_NOTES = 10


class _ExportQuery(forms.Form):
    changed = Button()


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return act(request, {"": CreatePack}, player_of(request), request.path)
    packs = OwnPack.objects.filter(owner=player_of(request))
    return render(request, "packs/index.html", {"packs": packs, "games": [find_game(name) for name in game_names()]})


@require_safe
@login_required
def shipped(request: HttpRequest, game: str) -> FileResponse:
    if game not in game_names():
        raise Http404
    return download(f"{game}.zip", library.as_zip(find_game(game), find_game(game).shipped_pack))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def pack(request: HttpRequest, key: int) -> HttpResponse:
    own, faults = PACK.find(player_of(request), key), []
    if request.method == "POST":
        try:
            with much_memory():
                checked = library.upload(own, library.unpacked(uploads(request, MOST_BYTES)))
        except (BadPack, Refused) as error:
            faults = [str(fault) for fault in error.faults]
            own.refresh_from_db()
        else:
            messages.success(request, "Your files are sound, and are now part of this pack.")
            for note in checked.notes[:MOST_NOTES]:
                messages.warning(request, f"{note}.")
            return redirect(own)
    current = stored_pack(own.stored_id)
    found = presenters.page_of(library.compared(own.rules.shipped_pack, current), read(Query, request.GET).page)
    context = {"own": own, "faults": faults, "differences": found, "provenance": current.provenance()}
    context |= {"has_map": "map.toml" in current.files, "scan": scans.scan_of(own)}
    return render(request, "packs/pack.html", context, status=400 if faults else 200)


@require_safe
@login_required
def export(request: HttpRequest, key: int) -> FileResponse:
    own = PACK.find(player_of(request), key)
    content = library.as_zip(
        own.rules, stored_pack(own.stored_id), only_changed=read(_ExportQuery, request.GET).changed
    )
    return download(f"{slugify(own.name) or own.game}.zip", content)
