"""Serves the map editor, and the pictures of a printed map and its counters."""

from collections.abc import Callable
from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from games.kit.board import Board
from games.kit.errors import Refused
from games.kit.pack_io.check import check_pack
from games.kit.pack_io.faults import BadPack
from pbem.matches.store import stored_pack
from pbem.packs import counter_pictures, library, scans
from pbem.packs.actions import PACK, RemoveScan
from pbem.packs.fitting import Landmark
from pbem.packs.models import CounterPicture, OwnPack
from pbem.packs.painting import Painting, editable_map, painted
from pbem.packs.scan_uploads import LARGEST_MODULE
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
        "proposeUrl": reverse("packs:propose-terrain", args=[key]),
    }
    brushes = list(enumerate(sheet["brushes"]))
    palettes = [(title, [each for each in brushes if each[1]["kind"] == kind]) for kind, title in _PALETTES.items()]
    has_pictures = scan and scan.counter_pictures.exists()
    tables = [name for name in own.rules.counter_tables if has_pictures and name in own.rules.pack_schema]
    context = {"own": own, "scan": scan, "data": data, "palettes": palettes, "tables": tables}
    return render(request, "packs/editor.html", context)


def _answered(work: Callable[[], dict[str, Any]], failure: str = "Nothing was saved. ") -> JsonResponse:
    try:
        return JsonResponse(work())
    except (Refused, BadPack, msgspec.DecodeError, UnicodeDecodeError) as error:
        return JsonResponse({"error": f"{failure}{str(error)[:1000]}."}, status=400)


@require_POST
@login_required
def paint(request: HttpRequest, key: int) -> JsonResponse:
    own = _with_map(request, key)

    def work() -> dict[str, Any]:
        scan = scans.scan_of(own)
        provenance = "printed" if scan and scan.matrix else "reconstructed"
        sent, before = msgspec.json.decode(request.body, type=Painting), stored_pack(own.stored_id)
        painting = sent.on(Board.from_pack(before))
        if sent and not painting:
            raise Refused("Those hexes are not on the map")
        pack = painted(before, painting, provenance)
        check_pack(own.rules, pack)
        library.save(own, pack, f"Painted {len(painting):,} of the map's hexes and hexsides")
        lost = len(sent) - len(painting)
        said = f"Saved, but for {lost:,} on hexes that are no longer on the map." if lost else "Saved."
        return {"hash": pack.hash, "map": editable_map(pack), "said": said}

    return _answered(work)


@require_POST
@login_required
def fit(request: HttpRequest, key: int) -> JsonResponse:
    own = _with_map(request, key)
    return _answered(lambda: scans.fit_scan(own, msgspec.json.decode(request.body, type=list[Landmark]))._asdict())


@require_POST
@login_required
def propose_terrain(request: HttpRequest, key: int) -> JsonResponse:
    own = _with_map(request, key)

    def work() -> dict[str, Any]:
        with much_memory():
            found = scans.propose_terrain(own, msgspec.json.decode(request.body, type=dict[str, str]))
        return {
            "proposals": [{"hex": each.hex, "terrain": each.terrain, "doubtful": each.is_doubtful} for each in found]
        }

    return _answered(work, failure="")


@require_POST
@login_required
def choose_picture(request: HttpRequest, key: int) -> JsonResponse:
    own = _with_map(request, key)
    return _answered(
        lambda: counter_pictures.choose(own, msgspec.json.decode(request.body, type=counter_pictures.Choice))
    )


@require_POST
@login_required
def change_scan(request: HttpRequest, key: int) -> HttpResponse:
    own, form = _with_map(request, key), read(_ScanForm, request.POST)
    if form.remove:
        return act(request, {"": RemoveScan}, own, own.get_absolute_url())
    try:
        with much_memory():
            remarks = scans.keep_scan(own, chosen_files(request, LARGEST_MODULE)[0], form.board)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(own)
    if remarks:
        messages.info(request, " ".join(remarks))
    return redirect("packs:editor", key)


@require_safe
@login_required
def scan(request: HttpRequest, key: int, version: str) -> HttpResponse:
    found = scans.visible_to(player_of(request)).filter(pk=key, key=version).first()
    if found is None:
        raise Http404
    return _private_jpeg(found.jpeg)


@require_safe
@login_required
def counter_picture(request: HttpRequest, key: int, picture: str) -> HttpResponse:
    visible = scans.visible_to(player_of(request)).filter(pk=key).values("pk")
    return _private_jpeg(bytes(get_object_or_404(CounterPicture, scan__in=visible, key=picture).image))


def _private_jpeg(content: bytes) -> HttpResponse:
    return HttpResponse(content, "image/jpeg", headers={"Cache-Control": "private, max-age=604800, immutable"})
