"""Give every response the player's time zone, a content security policy and, by default, no caching."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from pbem.accounts.models import Player

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
Handler = Callable[[HttpRequest], HttpResponse]


def pages(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        with timezone.override(request.user.time_zone if isinstance(request.user, Player) else "UTC"):
            response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return respond
