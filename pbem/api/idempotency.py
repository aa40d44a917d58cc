"""Give a request that repeats an idempotency key its first answer, without doing it again."""

import hashlib
from collections.abc import Callable

import msgspec
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from pbem.accounts import kept_answers
from pbem.api.protocol import Conflict
from pbem.matches.keys import site_vault
from pbem.matches.slow_work import atomically

HEADER, MOST_IN_KEY = "Idempotency-Key", 200


def at_most_once(request: Request, do: Callable[[], object]) -> object:
    """Call `do` and keep its answer in one transaction, so that a refusal or a crash leaves the key unused."""
    key = request.headers.get(HEADER)
    if not key:
        return do()
    if len(key) > MOST_IN_KEY:
        raise ParseError(f"An {HEADER} may have {MOST_IN_KEY} characters at most.")
    name = _hash([request.user.pk, key])
    asked = _hash([request.get_full_path(), request.data])
    vault = site_vault()
    kept = atomically(lambda: kept_answers.at_most_once(name, vault, lambda: msgspec.json.encode([asked, do()])))
    assert kept is not None
    first_asked, answer = msgspec.json.decode(kept)
    if first_asked != asked:
        raise Conflict(f"That {HEADER} has been used for a different request.")
    return answer


def _hash(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()
