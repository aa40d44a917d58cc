"""Sends requests to a site's API."""

import json
import secrets
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

import msgspec

from pbem.client.errors import ClientError
from pbem.client.folder import Login
from pbem.trust.exports import MOST_BYTES

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TRIES, _PAUSE, _TIMEOUT = 3, 0.5, 120


class _NoRedirects(HTTPRedirectHandler):
    """Refuses redirects, which would carry the token to another address."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class Site:
    def __init__(self, login: Login) -> None:
        try:
            parts = urlsplit(login.site)
        except ValueError as error:
            raise ClientError(f"that is not a site's address: {error}") from error
        local = parts.hostname in _LOOPBACK
        if not parts.hostname or parts.scheme not in (("https", "http") if local else ("https",)):
            raise ClientError("a site's address must begin with https://, unless it is on this machine")
        if not (login.token.isascii() and login.token.replace("_", "").isalnum()):
            raise ClientError("that is not a token. Make one on the site's account page")
        self.base, self._token = f"{parts.scheme}://{parts.netloc}/api/v1/", login.token
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if local else None))

    def fetch(self, path: str, body: object = None, method: str = "GET") -> bytes:
        """Return the answer's body.

        With no answer, try again under the same idempotency key, so that it counts once.
        """
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        headers |= {"Idempotency-Key": secrets.token_hex(16), "User-Agent": "pbem-client"}
        request = Request(self.base + path, None if body is None else msgspec.json.encode(body), headers, method=method)
        for attempt in range(_TRIES):
            time.sleep(attempt * _PAUSE)
            try:
                with self._opener.open(request, timeout=_TIMEOUT) as response:
                    content: bytes = response.read(MOST_BYTES + 1)
                    return content
            except HTTPError as refusal:
                raise ClientError(_reason(refusal)) from refusal
            except (OSError, HTTPException) as error:
                failure = error
        raise ClientError(f"{self.base} does not answer: {failure}")

    def call(self, path: str, body: object = None, method: str = "GET") -> Any:
        try:
            return json.loads(self.fetch(path, body, method))
        except ValueError as error:
            raise ClientError(f"{self.base} does not answer as a pbem site does") from error

    def all_pages(self, path: str) -> list[Any]:
        """Return the items on all pages of a list. The path ends in `?` or `&`."""
        found: list[Any] = []
        while True:
            page = self.call(f"{path}limit=500&offset={len(found)}")
            found += page["results"]
            if not page["next"] or not page["results"]:
                return found


def _reason(refusal: HTTPError) -> str:
    with refusal:
        try:
            return str(json.loads(refusal.read(100_000))["detail"])
        except (ValueError, KeyError, TypeError):
            return f"the site answered {refusal.code} {refusal.reason}"
