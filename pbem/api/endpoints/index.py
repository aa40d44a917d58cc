"""Serve the API's index and its OpenAPI document."""

from functools import cache
from typing import Any

from django.urls import reverse
from drf_spectacular.generators import SchemaGenerator

from pbem.api.base import PublicEndpoint, operation


@cache
def openapi_document() -> dict[str, Any]:
    document: dict[str, Any] = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return document


class Index(PublicEndpoint):
    @operation()
    def get(self) -> dict[str, str]:
        """List the URLs to begin with."""
        names = ("schema", "account", "games", "matches", "challenges", "watchable")
        return {name: self.request.build_absolute_uri(reverse(f"api:{name}")) for name in names}


class Document(PublicEndpoint):
    @operation()
    def get(self) -> dict[str, Any]:
        """Get this OpenAPI document."""
        return openapi_document()
