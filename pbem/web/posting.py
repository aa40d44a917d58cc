"""Make every form act once and end in a redirect, whatever its view does.

A form that is posted again with the same key and fields gets the first answer. A page that a view renders for a form
is kept, and shown after a redirect. A refused form is filled in again on the page that follows. A post without a key,
as a script sends it, goes to its view untouched.
"""

import hashlib
from http.cookies import SimpleCookie
from urllib.parse import urljoin, urlsplit

import msgspec
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.encoding import escape_uri_path

from pbem.accounts import kept_answers
from pbem.trust.vault import Vault
from pbem.web import form_keys
from pbem.web.middleware import POLICY, Handler
from pbem.web.refilling import Fields, refilled

_COOKIE, _COOKIE_SECONDS = "form_answer", 120
"""The cookie tells the request that follows the redirect which answer to show, and holds the key that opens it."""
_MOST_FOR_A_VISITOR = 64_000
"""Somebody who is not signed in must not be able to fill the database with refused forms."""


class Answer(msgspec.Struct):
    browsers: list[str]
    """Who may have this answer: the browser as it was before the post, and as the post left it."""
    location: str
    status: int
    headers: dict[str, str]
    cookies: list[str]
    page: bytes | None
    """What the view rendered, if it did not redirect."""
    refused: Fields | None


class FormsActOnce:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # The cookie is looked for first, so that a webhook's body is left unread.
        if request.method == "POST" and settings.CSRF_COOKIE_NAME in request.COOKIES:
            if request.POST.get(form_keys.FIELD):
                return self._post(request)
        elif request.method == "GET" and _COOKIE in request.COOKIES:
            return self._follow(request)
        return self.get_response(request)

    def _post(self, request: HttpRequest) -> HttpResponse:
        secret, response = _fingerprint(request), None

        def act() -> bytes | None:
            nonlocal response
            response = self.get_response(request)
            answer = _answer_of(request, response)
            return msgspec.msgpack.encode(answer) if answer else None

        try:
            kept = kept_answers.at_most_once(*_name_and_vault(secret), act)
        except kept_answers.Unanswered:
            unanswered = render(request, "web/unanswered.html", status=409)
            unanswered["Content-Security-Policy"] = POLICY
            return unanswered
        if kept is None:
            assert response is not None
            return response
        answer = msgspec.msgpack.decode(kept, type=Answer)
        if _browser(request.COOKIES) not in answer.browsers:
            # Another site could otherwise have a visitor's browser repeat a sign-in, and take its cookies.
            return self.get_response(request)
        return _redirect(answer, secret)

    def _follow(self, request: HttpRequest) -> HttpResponse:
        kept = kept_answers.kept_answer(*_name_and_vault(request.COOKIES[_COOKIE]))
        answer = msgspec.msgpack.decode(kept, type=Answer) if kept else None
        path = escape_uri_path(request.path)
        if not answer or urlsplit(answer.location).path != path or _browser(request.COOKIES) not in answer.browsers:
            return self.get_response(request)
        if answer.page is None:
            response = self.get_response(request)
        else:
            response = HttpResponse(answer.page, status=answer.status, headers=answer.headers)
        if answer.refused and _is_page(response):
            response.content = refilled(response.text, answer.refused)
            response["Content-Length"] = len(response.content)
        response.delete_cookie(_COOKIE, path, samesite="Lax")
        return response


def _fingerprint(request: HttpRequest) -> str:
    """Hash all that was posted. The form's key is part of that, so nobody else can work the hash out."""
    files = []
    for name, chosen in request.FILES.lists():
        for file in chosen:
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
            files.append([name, file.name, digest.digest()])
    posted = [request.get_full_path(), list(request.POST.lists()), files]
    return hashlib.sha256(msgspec.msgpack.encode(posted)).hexdigest()


def _name_and_vault(secret: str) -> tuple[str, Vault]:
    """Derive an answer's name and key. It may hold a token or orders, so the server keeps no key that opens it."""
    name, key = (hashlib.sha256(f"{use} {secret}".encode(errors="replace")) for use in ("name", "key"))
    return name.hexdigest(), Vault(key.digest(), "form")


def _browser(cookies: dict[str, str]) -> str:
    return " ".join(cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME))


def _is_page(response: HttpResponse) -> bool:
    return not response.streaming and response.get("Content-Type", "").startswith("text/html")


def _answer_of(request: HttpRequest, response: HttpResponse) -> Answer | None:
    """Return what is to be kept. A download, an answer for a script, and an error that no view chose are not."""
    status, redirects = response.status_code, response.status_code in (302, 303)
    if not redirects and not (status in (200, 400, 409, 410, 422, 429) and _is_page(response)):
        return None
    refused = status >= 400 or any(message.level == messages.ERROR for message in messages.get_messages(request))
    answer = Answer(
        browsers=[
            _browser(request.COOKIES),
            _browser(request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}),
        ],
        location=urljoin(request.get_full_path(), response["Location"]) if redirects else request.get_full_path(),
        status=status,
        headers={name: value for name, value in response.items() if name != "Content-Length"},
        cookies=[cookie.OutputString() for cookie in response.cookies.values()],
        page=None if redirects else response.content,
        refused=dict(request.POST.lists()) if refused else None,
    )
    too_large = not request.user.is_authenticated and len(msgspec.msgpack.encode(answer)) > _MOST_FOR_A_VISITOR
    return None if too_large else answer


def _redirect(answer: Answer, secret: str) -> HttpResponse:
    response = HttpResponseRedirect(answer.location, headers=answer.headers)
    for cookie in answer.cookies:
        response.cookies.update(SimpleCookie(cookie))
    if answer.page is not None or answer.refused:
        path, secure = urlsplit(answer.location).path, settings.SESSION_COOKIE_SECURE
        response.set_cookie(_COOKIE, secret, _COOKIE_SECONDS, path=path, secure=secure, httponly=True, samesite="Lax")
    return response
