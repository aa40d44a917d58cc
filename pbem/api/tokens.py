"""Makes tokens, and tells whose a request is."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.api.models import ApiToken

MOST_TOKENS, MOST_IN_NAME = 20, 60


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_token(player: Player, name: str) -> str:
    """The token itself, which cannot be had again."""
    name = name.strip()
    if not (0 < len(name) <= MOST_IN_NAME and name.isprintable()):
        raise Refused(f"Give the token a name of one line, with {MOST_IN_NAME} characters at most")
    if player.api_tokens.count() >= MOST_TOKENS:
        raise Refused(f"A player may have {MOST_TOKENS} tokens. Revoke one first")
    token = f"pbem_{secrets.token_hex(32)}"
    player.api_tokens.create(name=name, hash=_hash(token))
    return token


class Bearer(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Player, ApiToken]:
        token = ApiToken.objects.select_related("player").filter(hash=_hash(key), player__is_active=True).first()
        if token is None:
            raise AuthenticationFailed("That token is unknown, or has been revoked.")
        now = timezone.now()
        if token.used is None or now - token.used > timedelta(hours=1):
            ApiToken.objects.filter(pk=token.pk).update(used=now)
        return token.player, token
