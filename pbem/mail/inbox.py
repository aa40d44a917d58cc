"""Stores each player's mail once, whether it came by SMTP, IMAP or webhook. Nothing of a stranger's is kept."""

import hashlib
import re
from collections.abc import Sequence
from datetime import datetime
from email.message import Message

from django.utils import timezone

from games.kit.catalogue import find_game
from pbem.accounts.models import Player
from pbem.mail import bounces, tokens, unanswered
from pbem.mail.commands import vocabulary
from pbem.mail.reader import mime
from pbem.mail.reader.kinds import classify, declared_kind
from pbem.mail.reader.reading import read_content
from pbem.mail.wire.listener import is_ours
from pbem.mailbox.config import config
from pbem.mailbox.models import Mail, Token
from pbem.matches import jobs
from pbem.matches.keys import derived_secret, site_vault, vault_for
from pbem.trust.vault import Vault

_BATCH = 200


def receive(
    raw: bytes, recipients: Sequence[str] = (), return_path: str | None = None, received: datetime | None = None
) -> bool:
    """Take a mail, and say whether it was for the referee. If so it is now stored, or needed nothing done."""
    head = mime.parse_headers(raw)
    token = tokens.find(head, recipients, in_thread=config().tokens_in_thread)
    senders = mime.addresses(head, "From")
    sender = senders[0] if len(senders) == 1 and len(senders[0]) <= 254 else ""
    known = Player.objects.with_address(sender)
    kind = classify(raw, return_path)
    if kind == "bounce" and (known is None or declared_kind(head, return_path)):
        return bounces.take(raw, token)
    if kind:
        if token and not is_ours(sender, config().address) and _has_orders(raw, token.player):
            unanswered.looked_automatic(token.player)
        return token is not None
    player = token.player if token else known
    if player is None or not player.is_active or not (token or _is_request(raw, head, player)):
        return token is not None
    ours = [each for each in (*recipients, *mime.addresses(head, "To")) if is_ours(each, config().address)]
    if not token and any("+" in address for address in ours):
        unanswered.wrong_token(player)
        return False
    _store(raw, head, player, token, sender, received or timezone.now(), is_own_address=known == player)
    return True


def _is_request(raw: bytes, head: Message, player: Player) -> bool:
    """Say whether a mail without a token is for the referee and not the host: it replies to ours, or has orders."""
    is_reply = bounces.OUR_MESSAGE_ID.search(mime.header(head, "In-Reply-To").encode())
    return bool(is_reply) or _has_orders(raw, player)


def _has_orders(raw: bytes, player: Player) -> bool:
    games = set(player.seats.filter(match__finished=None).values_list("match__game", flat=True))
    return any(read_content(raw, vocabulary(game)).orders for game in (None, *map(find_game, sorted(games))))


def _store(
    raw: bytes, head: Message, player: Player, token: Token | None, sender: str, at: datetime, *, is_own_address: bool
) -> None:
    name = mime.message_id(head).encode(errors="replace") or raw
    whose = f"{player.pk} {'' if is_own_address else sender} "
    mail = Mail(player=player, token=token, sender=sender, received=at, too_large=len(raw) > mime.MOST_BYTES)
    mail.digest = hashlib.sha256(whose.encode() + name).hexdigest()
    headers = re.split(rb"\r?\n\r?\n", raw[:200_000], maxsplit=1)[0]
    # Keyed, since a plain hash of a short mail would let its orders be guessed.
    mail.fingerprint = derived_secret(
        "body", hashlib.sha256(raw[len(headers) :].translate(None, b" \t\r\n")).hexdigest(), 26
    )
    mail.ciphertext = _vault(mail).encrypt(f"mail {mail.digest}", headers if mail.too_large else raw)
    Mail.objects.bulk_create([mail], ignore_conflicts=True)
    first = Mail.objects.only("token", "fingerprint").get(digest=mail.digest)
    if first.fingerprint not in ("", mail.fingerprint) or (token and first.token_id != token.pk):
        unanswered.taken_for_a_copy(player)
    jobs.hasten("read", first.pk)


def _vault(mail: Mail) -> Vault:
    return vault_for(mail.seat.match) if mail.seat else site_vault()


def raw_of(mail: Mail) -> bytes:
    return _vault(mail).decrypt(f"mail {mail.digest}", mail.ciphertext)


def due_mail() -> list[int]:
    due = Mail.objects.filter(state=Mail.State.DUE, due__lte=timezone.now())
    return list(due.order_by("received", "pk").values_list("pk", flat=True)[:_BATCH])
