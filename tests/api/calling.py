"""Calls the API as a program would. Every answer is held to the OpenAPI document."""

from functools import cache

from django.test import Client
from django.urls import resolve
from jsonschema import Draft202012Validator

from pbem.accounts.tokens import new_token
from pbem.api.endpoints.index import openapi_document
from pbem.matches import jobs
from tests.matches.playing import player


def documented_path(route):
    for converter in ("<slug:", "<int:", "<str:"):
        route = route.replace(converter, "{")
    return "/" + route.replace(">", "}")


@cache
def _validator(path, method, status, media):
    document = openapi_document()
    schema = document["paths"][path][method]["responses"][status]["content"][media]["schema"]
    return Draft202012Validator({**schema, "components": document["components"]})


def conform(response):
    request = response.wsgi_request
    if response.content and response.status_code != 405:
        path, media = documented_path(resolve(request.path).route), response["Content-Type"]
        validator = _validator(path, request.method.lower(), str(response.status_code), media)
        if media == "application/json":
            validator.validate(response.json())
    return response


class Caller:
    def __init__(self, name=None, match=None):
        self.player = name and player(name)
        self.token = name and new_token(self.player, "tests")
        self.client = Client(
            headers={"Authorization": f"Bearer {self.token}"} if name else {}, enforce_csrf_checks=True
        )
        self.match = match

    def request(self, method, path, body=None, **headers):
        """A path that begins with a slash is below /api/v1, and any other below the match."""
        url = f"/api/v1{path}" if path.startswith("/") else f"/api/v1/matches/{self.match}/{path}"
        content = {} if body is None else {"data": body, "content_type": "application/json"}
        if method == "post" and body is None:
            content = {"data": b"", "content_type": "application/json"}
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        response = getattr(self.client, method)(url, headers=headers, **content)
        jobs.sweep(names=["resolve"])
        return conform(response)

    def ok(self, method, path, body=None, **headers):
        response = self.request(method, path, body, **headers)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path=""):
        return self.ok("get", path)

    def post(self, path, **body):
        return self.ok("post", path, body)

    def refusal(self, method, path, body=None, **headers):
        response = self.request(method, path, body, **headers)
        return response.status_code, response.json()["detail"]

    def order(self, text):
        return self.post("orders/", text=text, question=self.get()["question"])
