"""Lets a player download, upload and compare their packs, and see their history."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from games.kit.catalogue import find_game, game_names
from games.kit.contract import AnyGame
from games.kit.errors import Refused
from games.kit.pack_io.export import export_workbook
from games.kit.pack_io.faults import BadPack
from games.kit.pack_io.files import MOST_BYTES
from games.kit.packs import Pack
from pbem.matches.store import stored_pack
from pbem.packs import history, library, presenters, scans
from pbem.packs.actions import PACK, CreatePack
from pbem.packs.models import OwnPack
from pbem.packs.uploads import take, unpacked
from pbem.reports.memory import much_memory
from pbem.web.access import player_of
from pbem.web.actions import act
from pbem.web.files import download, uploads
from pbem.web.forms import Button, Query, Text, read


class _ExportQuery(forms.Form):
    changed = Button()


class _HistoryQuery(forms.Form):
    version = Text(20)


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
                take(own, unpacked(uploads(request, MOST_BYTES)))
        except (BadPack, Refused) as error:
            faults = [str(fault) for fault in error.faults]
            own.refresh_from_db()
        else:
            messages.success(request, f"Your files are sound. {own.versions.first()}.")
            return redirect(own)
    current = stored_pack(own.stored_id)
    found = presenters.changes(own.rules.shipped_pack, current, read(Query, request.GET).page)
    context = {"own": own, "faults": faults, "changes": found, "provenance": current.provenance()}
    context |= {"has_map": "map.toml" in current.files, "scan": scans.scan_of(own)}
    context |= {"latest": own.versions.first(), "may_undo": history.undone_to(own), "files": _by_folder(current)}
    context["corrected_match"] = presenters.corrected_match(own)
    return render(request, "packs/pack.html", context, status=400 if faults else 200)


@require_safe
@login_required
def export(request: HttpRequest, key: int) -> FileResponse:
    own = PACK.find(player_of(request), key)
    content = library.as_zip(
        own.rules, stored_pack(own.stored_id), only_changed=read(_ExportQuery, request.GET).changed
    )
    return download(f"{slugify(own.name) or own.game}.zip", content)


def _by_folder(pack: Pack) -> dict[str, list[tuple[str, str]]]:
    """List each file's name, and its name without the folder, under its folder."""
    folders: dict[str, list[tuple[str, str]]] = {"": []}
    for name in pack.files:
        folder, _, short = name.rpartition("/")
        folders.setdefault(folder, []).append((name, short.removesuffix(".csv")))
    return folders


def _as_workbook(request: HttpRequest, name: str, game: AnyGame, pack: Pack) -> HttpResponseBase:
    try:
        with much_memory():
            return download(f"{name}.xlsx", export_workbook(game, pack))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("packs:index")


@require_safe
@login_required
def shipped_workbook(request: HttpRequest, game: str) -> HttpResponseBase:
    if game not in game_names():
        raise Http404
    return _as_workbook(request, game, find_game(game), find_game(game).shipped_pack)


@require_safe
@login_required
def workbook(request: HttpRequest, key: int) -> HttpResponseBase:
    own = PACK.find(player_of(request), key)
    return _as_workbook(request, slugify(own.name) or own.game, own.rules, stored_pack(own.stored_id))


@require_safe
@login_required
def versions(request: HttpRequest, key: int) -> HttpResponse:
    """List the pack's versions, and show what the chosen one changed."""
    own, wanted = PACK.find(player_of(request), key), read(_HistoryQuery, request.GET).version
    every = list(own.versions.all())
    context = {"own": own, "versions": every}
    for version, before in zip(every, [*every[1:], *every[-1:]], strict=True):
        if str(version.pk) == wanted:
            packs = stored_pack(before.stored_id), stored_pack(version.stored_id)
            context |= {"chosen": version, "changes": presenters.changes(*packs, read(Query, request.GET).page)}
    return render(request, "packs/history.html", context)
