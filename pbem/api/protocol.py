"""Read and write JSON, check tokens, limit requests, and answer refusals."""

import re
from collections.abc import Iterable, Mapping
from typing import IO, Annotated, Any

import msgspec
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from django.views.defaults import page_not_found
from msgspec import Meta, Struct
from msgspec.structs import asdict
from rest_framework import exceptions
from rest_framework.authentication import TokenAuthentication
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.response import Response
from rest_framework.throttling import UserRateThrottle

from games.kit import errors
from games.kit.contract import AnyGame
from games.kit.engine.dry_run import PartlyWrong, Preview
from games.kit.errors import Refused
from pbem.accounts.models import ApiToken, Player
from pbem.accounts.tokens import find_token
from pbem.matches.referee import Late
from pbem.reports.citations import topics_of

MOST_BYTES = 2 << 20
_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


class Fault(errors.Fault, frozen=True):
    """Says what is wrong with one line. `line` counts from 1, and 0 means the submission as a whole."""

    topic: Annotated[str, Meta(description="The slug of the topic that explains `rule`, or empty.")] = ""


def with_topics(faults: Iterable[errors.Fault], game: AnyGame | None) -> list[Fault]:
    topics = ((fault, game.reference.for_rule(fault.rule) if game else None) for fault in faults)
    return [Fault(**asdict(fault), topic=topic.slug if topic else "") for fault, topic in topics]


Topics = Annotated[dict[str, str], Meta(description="For each rule number that is cited, the slug of its topic.")]


class Foreseen(Struct):
    """Says how one order would go."""

    line: int
    order: str
    notes: list[str]
    certain: Annotated[bool, Meta(description="False once the result depends on a die or on the opponent.")]
    topics: Topics


def foreseen_in(preview: Preview, game: AnyGame) -> list[Foreseen]:
    return [Foreseen(**vars(each), topics=topics_of(each.notes, game)) for each in preview.foreseen]


class Problem(Struct):
    """Says why nothing was done. For orders, `faults` names each line that is wrong."""

    detail: str
    faults: list[Fault]


class PartialPreview(Problem):
    """Says which lines of a preview are wrong, and shows the others."""

    foreseen: list[Foreseen]


class Conflict(exceptions.APIException):
    status_code = 409


class TooLarge(exceptions.APIException):
    status_code = 413
    default_detail = f"A request may have {MOST_BYTES >> 20} MB at most."


class Parser(BaseParser):
    """Reads JSON, and refuses any text that a database or a record could not hold."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            content = stream.read(MOST_BYTES + 1)
            if len(content) > MOST_BYTES:
                raise TooLarge
            if _NUL.search(content):
                raise exceptions.ParseError("Text may not hold the NUL character.")
            return msgspec.json.decode(content)
        except (ValueError, RecursionError) as error:
            raise exceptions.ParseError(f"The body is not JSON in UTF-8: {error}") from error


class Renderer(BaseRenderer):
    media_type, format, charset = "application/json", "json", None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=_plain)


def _plain(value: object) -> object:
    """Turn Django's subclasses of `str` into plain text."""
    if isinstance(value, str):
        return "".join(value)
    raise NotImplementedError


class Bearer(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Player, ApiToken]:
        if token := find_token(key):
            return token.player, token
        raise exceptions.AuthenticationFailed("That token is unknown, or has been revoked.")


class Throttle(UserRateThrottle):
    """Counts requests by player, or by IP address where nobody is signed in."""

    def get_rate(self) -> str:
        rate: str = settings.PBEM_API_RATE
        return rate


def explain(error: Exception, context: Mapping[str, Any]) -> Response | None:
    """Answer a refusal with a `Problem`. Anything else is a fault of ours, and is left to Django."""
    if isinstance(error, Refused):
        viewing = getattr(context["view"], "viewing", None)
        faults = with_topics(error.faults, viewing.match.rules if viewing else None)
        if isinstance(error, PartlyWrong) and viewing:
            return Response(PartialPreview(str(error), faults, foreseen_in(error.rest, viewing.match.rules)), 422)
        return Response(Problem(str(error), faults), 409 if isinstance(error, Late) else 422)
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    if isinstance(error, RequestDataTooBig):
        error = TooLarge()
    if not isinstance(error, exceptions.APIException):
        return None
    response = Response(Problem(str(error.detail), []), error.status_code)
    if scheme := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = scheme
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(wait)
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Return the site's 404 page or, for a path of the API, a `Problem`."""
    if not request.path.startswith("/api/"):
        return page_not_found(request, exception)
    problem = Problem("There is no such path. /api/v1/schema/ lists them.", [])
    return HttpResponse(msgspec.json.encode(problem), content_type="application/json", status=404)
