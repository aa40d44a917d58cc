"""Serves a mail provider's webhook, and one-click unsubscribing."""

import email.policy
from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from pbem.accounts.models import Player
from pbem.mail import inbox
from pbem.mailbox.models import Correspondent
from pbem.matches.keys import derived_secret

_AS_SENT = email.policy.SMTP.clone(refold_source="none")


@csrf_exempt
def webhook(request: HttpRequest, provider: str) -> HttpResponse:
    """Take a provider's post, once Anymail has checked its secret and signature.

    Without a secret there is no webhook.
    """
    if not getattr(settings, "ANYMAIL", {}).get("WEBHOOK_SECRET"):
        raise Http404
    from anymail import signals, urls

    names = (f"{provider}_inbound_webhook", f"{provider}_webhook")  # Mandrill has one webhook for everything
    view = next((each.callback for each in urls.urlpatterns if each.name in names), None)
    if view is None:
        raise Http404
    signals.inbound.connect(_take)
    try:
        response: HttpResponse = view(request)
    except (SuspiciousOperation, ValueError, KeyError):
        return HttpResponse("The secret, the signature or the payload is wrong.", "text/plain", status=400)
    return response


def _take(event: Any, **_: Any) -> None:
    """Store a posted mail. If storing fails, the provider gets an error and tries again."""
    message = event.message
    recipients = [message.envelope_recipient] if message.envelope_recipient else []
    inbox.receive(message.as_bytes(policy=_AS_SENT), recipients, message.envelope_sender)


@csrf_exempt
@require_http_methods(["GET", "POST"])
def unsubscribe(request: HttpRequest, player: int, code: str) -> HttpResponse:
    """Unsubscribe a player on POST (RFC 8058). A GET changes nothing, since mail scanners follow links."""
    if not constant_time_compare(code, derived_secret("unsubscribe", str(player), 26)):
        raise Http404
    if done := request.method == "POST":
        Correspondent.objects.update_or_create(
            player=get_object_or_404(Player, pk=player), defaults={"unsubscribed": True}
        )
    return render(request, "mail/unsubscribe.html", {"done": done})
