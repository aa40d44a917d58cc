"""What these pages share: who may see a thing, and how a file is sent."""

import io

from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE
from pbem.packs.models import OwnPack
from pbem.web.access import player_of


def owned(request: HttpRequest, key: int) -> OwnPack:
    """Another player's pack is answered just as one that does not exist."""
    return get_object_or_404(OwnPack, pk=key, owner=player_of(request))


def chosen_files(request: HttpRequest, most: int) -> "list[UploadedFile[bytes]]":
    """Return the chosen files unread, or refuse them if they are too large together."""
    files = request.FILES.getlist("files")
    if not files:
        raise Refused("Choose a file first")
    if sum(file.size or 0 for file in files) > most:
        raise Refused(f"An upload here may have {most // MEGABYTE} MB at most")
    return files


def uploads(request: HttpRequest, most: int) -> list[tuple[str, bytes]]:
    """Return each chosen file's name and content."""
    return [(file.name or "", file.read()) for file in chosen_files(request, most)]


def download(name: str, content: bytes) -> FileResponse:
    """Always saved and never shown, whatever it holds."""
    response = FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
    response["Content-Type"], response["Cache-Control"] = "application/octet-stream", "private, no-store"
    return response
