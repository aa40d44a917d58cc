"""Serves the map editor, and the scan that lies under it."""

from collections.abc import Callable
from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from games.kit.errors import Refused
from games.kit.pack_io.check import check_pack
from games.kit.pack_io.faults import BadPack
from pbem.matches.store import stored_pack
from pbem.packs import library, scans
from pbem.packs.actions import PACK, RemoveScan
from pbem.packs.fitting import Landmark
from pbem.packs.images import LARGEST_MODULE
from pbem.packs.models import OwnPack
from pbem.packs.painting import Painting, editable_map, painted
from pbem.reports.memory import much_memory
from pbem.web.access import player_of
from pbem.web.actions import act
from pbem.web.files import chosen_files
from pbem.web.forms import Button, Text, read

_PALETTES = {"terrain": "Terrain", "feature": "In a hex", "hexside": "Hexsides and roads"}


class _ScanForm(forms.Form):
    board = Text()
    remove = Button()


def _with_map(request: HttpRequest, key: int) -> OwnPack:
    own: OwnPack = PACK.find(player_of(request), key)
    if "map.toml" not in own.rules.pack_schema:
        raise Http404
    return own


@require_safe
@login_required
def editor(request: HttpRequest, key: int) -> HttpResponse:
    own = _with_map(request, key)
    scan, sheet = scans.scan_of(own), editable_map(stored_pack(own.stored_id))
    data = {
        "map": sheet,
        "scan": scan and {"url": scan.url, "matrix": scan.matrix},
        "saveUrl": reverse("packs:paint", args=[key]),
        "fitUrl": reverse("packs:fit", args=[key]),
        "token": get_token(request),
    }
    brushes = list(enumerate(sheet["brushes"]))
    palettes = [(title, [each for each in brushes if each[1]["kind"] == kind]) for kind, title in _PALETTES.items()]
    return render(request, "packs/editor.html", {"own": own, "scan": scan, "data": data, "palettes": palettes})


def _answered(work: Callable[[], dict[str, Any]]) -> JsonResponse:
    try:
        return JsonResponse(work())
    except (Refused, BadPack, msgspec.DecodeError, UnicodeDecodeError) as error:
        return JsonResponse({"error": f"Nothing was saved. {str(error)[:1000]}."}, status=400)


@require_POST
@login_required
def paint(request: HttpRequest, key: int) -> JsonResponse:
    own = _with_map(request, key)

    def work() -> dict[str, Any]:
        scan = scans.scan_of(own)
        provenance = "printed" if scan and scan.matrix else "reconstructed"
        pack = painted(stored_pack(own.stored_id), msgspec.json.decode(request.body, type=Painting), provenance)
        check_pack(own.rules, pack)
        library.save(own, pack, "Painted the map")
        return {"hash": pack.hash}

    return _answered(work)


@require_POST
@login_required
def fit(request: HttpRequest, key: int) -> JsonResponse:
    own = _with_map(request, key)
    return _answered(lambda: {"matrix": scans.fit_scan(own, msgspec.json.decode(request.body, type=list[Landmark]))})


@require_POST
@login_required
def change_scan(request: HttpRequest, key: int) -> HttpResponse:
    own, form = _with_map(request, key), read(_ScanForm, request.POST)
    if form.remove:
        return act(request, {"": RemoveScan}, own, own.get_absolute_url())
    try:
        with much_memory():
            remark = scans.keep_scan(own, chosen_files(request, LARGEST_MODULE)[0], form.board)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(own)
    if remark:
        messages.info(request, remark)
    return redirect("packs:editor", key)


@require_safe
@login_required
def scan(request: HttpRequest, key: int, version: str) -> HttpResponse:
    found = scans.visible_to(player_of(request)).filter(pk=key, key=version).first()
    if found is None:
        raise Http404
    return HttpResponse(found.jpeg, "image/jpeg", headers={"Cache-Control": "private, max-age=604800, immutable"})
