"""Build the OpenAPI document from the same types that read requests and write answers."""

import re
from typing import Any

import msgspec
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from pbem.api.protocol import Problem

Json = dict[str, Any]
_COMPONENTS: Json = {}
_REFUSALS = {
    "400": "The request is malformed.",
    "401": "It needs a valid token.",
    "403": "It needs a seat that the player does not hold.",
    "404": "There is no such thing, or it may not be seen.",
    "409": "The orders answer a question that has closed, or the idempotency key was used for another request.",
    "413": "The body is too large.",
    "415": "The body is not JSON.",
    "422": "The referee refuses, and nothing was done.",
    "429": "Too many requests: see `Retry-After`.",
}
_ONLY_FOR_CHANGES = ("409", "413", "415")


def schema_of(shape: Any) -> Json:
    """Return a type's JSON schema. The structs within it become the document's components."""
    (schema,), components = msgspec.json.schema_components([shape], ref_template="#/components/schemas/{name}")
    for name, component in components.items():
        if _COMPONENTS.setdefault(name, component) != component:
            raise TypeError(f"two different shapes of the API are called {name}")
    return schema


def parameters_of(query: type[msgspec.Struct]) -> list[OpenApiParameter]:
    parameters = []
    for field in msgspec.structs.fields(query):
        schema = msgspec.json.schema(field.type)
        schema = next(each for each in schema.get("anyOf", [schema]) if each.get("type") != "null")
        default = None if field.required else field.default
        words = schema.pop("description", "")
        parameters.append(OpenApiParameter(field.name, schema, "query", field.required, words, default=default))
    return parameters


class BearerScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class, name, priority = "pbem.api.protocol.Bearer", "token", 1


class Schema(AutoSchema):
    def get_operation_id(self) -> str:
        return self.method.lower() + re.sub("([A-Z])", r"_\1", type(self.view).__name__).lower()

    def get_tags(self) -> list[str]:
        """This app's operations go by their module, and another app's by that app."""
        _, app, *_, module = type(self.view).__module__.split(".")
        return [module if app == "api" else app]

    def get_override_parameters(self) -> list[Any]:
        return list(getattr(self.view, "parameters", []))


def complete(result: Json, **_: Any) -> Json:
    """Add what all operations share."""
    problem = {"application/json": {"schema": schema_of(Problem)}}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            for status, words in _REFUSALS.items():
                if method != "get" or status not in _ONLY_FOR_CHANGES:
                    operation["responses"].setdefault(status, {"description": words, "content": problem})
            if method == "get":
                operation["responses"]["304"] = {"description": "It still has the ETag given in `If-None-Match`."}
            if "requestBody" in operation:
                operation["requestBody"]["required"] = True
    result["components"]["schemas"] = dict(sorted((result["components"].get("schemas", {}) | _COMPONENTS).items()))
    return result
