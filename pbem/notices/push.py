"""Send notices by Web Push, encrypted by RFC 8291, and signed by RFC 8292."""

import base64
import hashlib
import re
from typing import Annotated
from urllib.parse import urlsplit

import http_ece
import msgspec
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac
from msgspec import Meta, Struct
from py_vapid import jwt

from games.kit.errors import Refused
from pbem.accounts.models import Player
from pbem.domains import ascii_domain
from pbem.mailbox.config import config
from pbem.matches.keys import site_vault
from pbem.matches.models import Notice
from pbem.matches.outbox import TryLater, Undeliverable
from pbem.notices import safe_http
from pbem.notices.models import Browser
from pbem.notices.short_notices import Gone, post_notice, short_notice_of

MOST_BROWSERS = 5
_KEPT_SECONDS, _SIGNED_SECONDS = 3 * 24 * 3600, 12 * 3600
_PUBLIC_DOMAIN = re.compile(r".+\.(?!(?:localhost|localdomain|local|lan|home|arpa|internal|invalid|test)$)[a-z][\w-]+")
Encoded = Annotated[str, Meta(max_length=100, description="In base64url.")]


class PushKeys(Struct):
    p256dh: Encoded
    auth: Encoded


class PushSubscription(Struct):
    """Holds what a browser's `PushSubscription.toJSON()` gives."""

    endpoint: str
    keys: PushKeys


def _site_key() -> ec.EllipticCurvePrivateKey:
    """Derive the key from the site's, so that it need not be stored. 31 bytes are less than the curve's order."""
    secret = salted_hmac("pbem.notices push", "", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(secret[:31]) + 1, ec.SECP256R1())


def public_key() -> str:
    point = _site_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


def _decoded(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")


def subscribe(player: Player, subscription: PushSubscription) -> None:
    """Store the browser for this player alone, and drop their oldest if they have too many."""
    safe_http.check_url(subscription.endpoint)
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(subscription.keys.p256dh))
        if len(_decoded(subscription.keys.auth)) != 16:
            raise ValueError
    except ValueError as error:
        raise Refused("Those are not the keys of a push subscription") from error
    digest = hashlib.sha256(subscription.endpoint.encode()).hexdigest()
    ciphertext = site_vault().encrypt(f"browser {digest}", msgspec.json.encode(subscription))
    Browser.objects.update_or_create(digest=digest, defaults={"player": player, "ciphertext": ciphertext})
    Browser.objects.filter(pk__in=[each.pk for each in player.browsers.order_by("-pk")[MOST_BROWSERS:]]).delete()


def send(notice: Notice) -> None:
    """Send the notice to each browser that has not had it, so that a retry does not repeat it in the others."""
    failures: list[Exception] = []
    for browser in Browser.objects.filter(player=notice.player).exclude(last_notice=notice.key):
        try:
            _send_to(browser, notice)
            Browser.objects.filter(pk=browser.pk).update(last_notice=notice.key)
        except Gone:
            browser.delete()
        except (TryLater, Undeliverable) as failure:
            failures.append(failure)
    if failures:
        raise max(failures, key=lambda failure: isinstance(failure, TryLater))


def _send_to(browser: Browser, notice: Notice) -> None:
    to = msgspec.json.decode(
        site_vault().decrypt(f"browser {browser.digest}", browser.ciphertext), type=PushSubscription
    )
    body = http_ece.encrypt(
        msgspec.json.encode(short_notice_of(notice)._asdict()),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=_decoded(to.keys.p256dh),
        auth_secret=_decoded(to.keys.auth),
    )
    service, expires = urlsplit(to.endpoint), int(timezone.now().timestamp()) + _SIGNED_SECONDS
    claims = {"aud": f"{service.scheme}://{service.netloc}", "exp": expires, **_contact()}
    headers = {"Content-Encoding": "aes128gcm", "Content-Type": "application/octet-stream", "TTL": str(_KEPT_SECONDS)}
    headers["Authorization"] = f"vapid t={jwt.sign(claims, _site_key())},k={public_key()}"
    post_notice(notice, to.endpoint, body, headers)


def _contact() -> dict[str, str]:
    """Give the claim that says how to reach us, if there is a way. Apple refuses a name such as localhost."""
    address, site = config().address, urlsplit(settings.PBEM_PUBLIC_URL)
    if _PUBLIC_DOMAIN.fullmatch(address.rpartition("@")[2]):
        return {"sub": f"mailto:{address}"}
    if _PUBLIC_DOMAIN.fullmatch(site.hostname or ""):
        return {"sub": f"https://{ascii_domain(site.hostname or '')}"}
    return {}
