"""Reads uploaded files from a form, and sends files to be saved."""

import io

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpRequest

from games.kit.errors import Refused
from games.kit.pack_io.archives import MEGABYTE


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class _Upload(forms.Form):
    files = forms.Field(widget=_SeveralFiles)  # type: ignore[assignment]  # a form keeps its fields apart


def chosen_files(request: HttpRequest, most: int) -> "list[UploadedFile[bytes]]":
    """Return the chosen files unread, or refuse them if they are too large together."""
    form = _Upload(request.POST, request.FILES)
    if not form.is_valid():
        raise Refused("Choose a file first")
    files: list[UploadedFile[bytes]] = form.cleaned_data["files"]
    if sum(file.size or 0 for file in files) > most:
        raise Refused(f"An upload here may have {most // MEGABYTE} MB at most")
    return files


def uploads(request: HttpRequest, most: int) -> list[tuple[str, bytes]]:
    """Return each chosen file's name and content."""
    return [(file.name or "", file.read()) for file in chosen_files(request, most)]


def download(name: str, content: bytes) -> FileResponse:
    """Send a file that the browser saves and never shows, whatever it holds."""
    response = FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
    response["Content-Type"], response["Cache-Control"] = "application/octet-stream", "private, no-store"
    return response
