"""Build endpoints from annotated methods:

    class Vacation(Endpoint):
        @operation(201)
        def post(self, body: NewVacation) -> Clocks:
            '''Stop your clocks for a while.'''

`body`, `query` and the answer are msgspec structs; other arguments come from the path. Raise `Refused` to say no.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import Annotated, Any, ClassVar, Generic, TypeVar, get_type_hints

import msgspec
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.cache import get_conditional_response, patch_vary_headers
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from msgspec import Meta, Struct
from rest_framework.exceptions import NotAuthenticated, NotFound, ParseError, PermissionDenied
from rest_framework.permissions import AllowAny, IsAuthenticated, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.api import idempotency
from pbem.api.openapi import parameters_of, schema_of
from pbem.matches.models import Match, Seat
from pbem.matches.viewing import Viewing
from pbem.matches.window import Window

T = TypeVar("T")
Count = Annotated[int, Meta(ge=0, le=1_000_000_000)]
Word = Annotated[str, Meta(max_length=100)]
Method = Callable[..., Any]
_ONCE = OpenApiParameter(
    idempotency.HEADER,
    {"type": "string", "maxLength": idempotency.MOST_IN_KEY},
    "header",
    description="The same request with the same key, within a day, gets the first answer and is not done again.",
)


class Body(Struct, forbid_unknown_fields=True, kw_only=True):
    """Holds a request's fields, and refuses one that is misspelt."""


class Paging(Struct, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=500)] = 100
    offset: Count = 0


class _SideQuery(Struct):
    side: str | None = None


class Page(Struct, Generic[T]):
    count: int
    next: str | None
    results: list[T]


def operation(status: int = 200, *, media: str = "", changes: bool = True) -> Callable[[Method], Method]:
    """Read, answer and document a method by its annotations.

    With `media` it gives the bytes of a file. A POST takes an idempotency key, unless it `changes` nothing.
    """

    def decorate(method: Method) -> Method:
        hints = get_type_hints(method, include_extras=True)
        body, query, answer = hints.pop("body", None), hints.pop("query", None), hints.pop("return")
        takes_key = changes and method.__name__ == "post"
        code = 204 if answer is type(None) and status == 200 else status

        def handle(self: APIView, request: Request, **path: Any) -> HttpResponse:
            given = {name: path[name] for name in hints}
            if body:
                given["body"] = _read(request.data if request.stream else {}, body, strict=True)
            if query:
                given["query"] = _read(request.query_params.dict(), query, strict=False)
            result = (
                idempotency.at_most_once(request, lambda: method(self, **given)) if takes_key else method(self, **given)
            )
            return HttpResponse(result, content_type=media) if media else Response(result, code)

        handle.__name__, handle.__doc__ = method.__name__, method.__doc__
        return extend_schema(
            request={"application/json": schema_of(body)} if body else None,
            parameters=[*(parameters_of(query) if query else []), *([_ONCE] if takes_key else [])],
            responses={(code, media or "application/json"): _documented(answer, media)},
        )(handle)

    return decorate


def _read(given: object, shape: Any, *, strict: bool) -> Any:
    try:
        return msgspec.convert(given, shape, strict=strict)
    except msgspec.ValidationError as error:
        raise ParseError(str(error)[:300]) from error


def _documented(answer: Any, media: str) -> OpenApiResponse:
    if answer is type(None):
        return OpenApiResponse(None, "Done.")
    if media:
        return OpenApiResponse(OpenApiTypes.OBJECT if media == "application/json" else OpenApiTypes.BINARY, "The file.")
    return OpenApiResponse(schema_of(answer), "Done.")


class Endpoint(APIView):
    """Serves any player who has a token."""

    permission_classes: Sequence[Any] = [IsAuthenticated]

    @property
    def player(self) -> Player:
        if not isinstance(self.request.user, Player):
            raise NotAuthenticated
        return self.request.user

    def page(self, rows: "Sequence[Any] | QuerySet[Any]", query: Paging, shaped: Callable[[Any], T]) -> Page[T]:
        count, end = rows.count() if isinstance(rows, QuerySet) else len(rows), query.offset + query.limit
        following = replace_query_param(self.request.build_absolute_uri(), "offset", end) if end < count else None
        return Page(count, following, [shaped(row) for row in rows[query.offset : end]])

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Ignore `Accept`, since each operation has one kind of answer."""
        return super().perform_content_negotiation(request, force=True)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        """Add an ETag. It hashes only the bytes that this viewer is given, so it gives no secret away."""
        response = super().finalize_response(request, response, *args, **kwargs)
        patch_vary_headers(response, ["Authorization"])
        if request.method not in ("GET", "HEAD") or response.status_code != 200:
            return response
        content = response.render().content if isinstance(response, Response) else response.content
        response["ETag"] = f'"{hashlib.sha256(content).hexdigest()[:32]}"'
        return get_conditional_response(request, etag=response["ETag"], response=response)


class PublicEndpoint(Endpoint):
    """Serves anyone, with or without a token."""

    permission_classes = [AllowAny]


class MatchEndpoint(Endpoint):
    """Serves whoever may see the match `<slug:code>`, spectators too. Anyone else gets a 404."""

    permission_classes = [IsAuthenticatedOrReadOnly]
    parameters: ClassVar = [
        OpenApiParameter(
            "side", enum=["a", "b", "all"], description="For a player of both sides; `all` is a spectator."
        )
    ]
    viewing: Viewing

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        side = _read(request.query_params.dict(), _SideQuery, strict=False).side
        viewing = Viewing.find(kwargs["code"], request.user, side)
        if viewing is None:
            raise NotFound if request.user.is_authenticated else NotAuthenticated
        if side not in (None, viewing.viewer):
            raise PermissionDenied("You do not hold that side.")
        self.viewing = viewing

    @property
    def match(self) -> Match:
        return self.viewing.match

    @property
    def window(self) -> Window:
        return self.viewing.window

    @property
    def position(self) -> Window:
        """Return the window, or refuse if the match has not begun or has been halted."""
        if self.match.problem:
            raise Refused("A fault has halted the match, so only its history can be shown")
        if not self.match.steps:
            raise Refused("The match has not begun")
        return self.window


class SeatEndpoint(MatchEndpoint):
    """Serves a player of the match, about their own side."""

    permission_classes = [IsAuthenticated]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.viewing.seat is None:
            raise PermissionDenied("That is only for the players of this match.")

    @property
    def seat(self) -> Seat:
        return self.viewing.held
