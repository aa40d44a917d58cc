"""Make API tokens, and find whose a token is."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from games.kit.errors import Refused
from pbem.accounts.models import ApiToken, Player

MOST_TOKENS, MOST_IN_NAME = 20, 60


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_token(player: Player, name: str) -> str:
    """Make a token and return it. Only its hash is stored, so it cannot be shown again."""
    name = name.strip()
    if not (0 < len(name) <= MOST_IN_NAME and name.isprintable()):
        raise Refused(f"Give the token a name of one line, with {MOST_IN_NAME} characters at most")
    if player.api_tokens.count() >= MOST_TOKENS:
        raise Refused(f"A player may have {MOST_TOKENS} tokens. Revoke one first")
    token = f"pbem_{secrets.token_hex(32)}"
    player.api_tokens.create(name=name, hash=_hash(token))
    return token


def find_token(token: str) -> ApiToken | None:
    """Return the stored token, unless it is revoked or its account is closed, and note that it was used."""
    found = ApiToken.objects.select_related("player").filter(hash=_hash(token), player__is_active=True).first()
    if found and (found.used is None or timezone.now() - found.used > timedelta(hours=1)):
        ApiToken.objects.filter(pk=found.pk).update(used=timezone.now())
    return found
