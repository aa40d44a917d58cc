"""A player's packs: downloading, uploading, and seeing what differs."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games.kit.catalogue import find_game, game_names
from games.kit.errors import Refused
from games.kit.pack_io.faults import BadPack, quoted
from games.kit.pack_io.files import MOST_BYTES, check_size, files_of
from pbem.matches.store import stored_pack
from pbem.packs import library, scans
from pbem.packs.models import OwnPack
from pbem.packs.views.common import download, owned, uploads
from pbem.reports.memory import much_memory
from pbem.web.access import player_of

A_PAGE, MOST_NOTES = 200, 10


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            game = find_game(request.POST.get("game", "")[:64])
            return redirect(library.create(player_of(request), game, request.POST.get("name", "")))
        except Refused as refusal:
            messages.error(request, str(refusal))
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
    own, faults = owned(request, key), []
    if request.method == "POST":
        try:
            with much_memory():
                checked = library.upload(own, _uploaded_files(request))
        except (BadPack, Refused) as error:
            faults = [str(fault) for fault in error.faults]
            own.refresh_from_db()
        else:
            messages.success(request, "Your files are sound, and are now part of this pack.")
            for note in checked.notes[:MOST_NOTES]:
                messages.warning(request, f"{note}.")
            return redirect(own)
    current = stored_pack(own.stored_id)
    found = Paginator(library.compared(own.rules.shipped_pack, current), A_PAGE).get_page(request.GET.get("page"))
    context = {"own": own, "faults": faults, "differences": found, "provenance": current.provenance()}
    context |= {"has_map": "map.toml" in current.files, "scan": scans.scan_of(own)}
    return render(request, "packs/pack.html", context, status=400 if faults else 200)


def _uploaded_files(request: HttpRequest) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for upload in uploads(request, MOST_BYTES):
        more = files_of(*upload)
        if twice := sorted(files.keys() & more.keys()):
            raise Refused(f"There are two files called {quoted(twice[0])}")
        files |= more
        check_size(len(files), sum(map(len, files.values())))
    return files


@require_safe
@login_required
def export(request: HttpRequest, key: int) -> FileResponse:
    own = owned(request, key)
    content = library.as_zip(own.rules, stored_pack(own.stored_id), only_changed="changed" in request.GET)
    return download(f"{slugify(own.name) or own.game}.zip", content)


@require_POST
@login_required
def delete(request: HttpRequest, key: int) -> HttpResponse:
    library.delete(owned(request, key))
    messages.success(request, "The pack and its scan are deleted. Matches that use the pack keep their copy of it.")
    return redirect("packs:index")
