"""Issues and finds the secret in a reply address. It is derived for each mail, so the database need not hold it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from email.message import Message

from pbem.accounts.models import Player
from pbem.mail.reader import mime
from pbem.mailbox.models import Token
from pbem.matches.keys import derived_secret
from pbem.matches.models import Seat

_TOKEN = re.compile(r"(?:\+|%2b|token\.)([a-z2-7]{26})(?![a-z0-9])")
_RECIPIENTS = ("Delivered-To", "X-Original-To", "Envelope-To", "To", "Cc")
_MOST_CANDIDATES = 10


def issue(player: Player, seat: Seat | None, question: int) -> str:
    place = f"{seat.match.record} {seat.side} {seat.tenure} {question}" if seat else ""
    text = derived_secret("token", f"{player.pk} {player.email} {place}", 26)
    fields = {"player": player, "seat": seat, "tenure": seat.tenure if seat else 0, "question": question}
    Token.objects.get_or_create(digest=_digest(text), defaults=fields)
    return text


def find(message: Message, recipients: Sequence[str], *, in_thread: bool) -> Token | None:
    digests = [_digest(text) for text in dict.fromkeys(_candidates(message, recipients, in_thread))][:_MOST_CANDIDATES]
    known = Token.objects.select_related("player", "seat__match").in_bulk(digests)
    return next((known[digest] for digest in digests if digest in known), None)


def _candidates(message: Message, recipients: Sequence[str], in_thread: bool) -> Iterator[str]:
    """Yield the possible tokens, the likeliest first. In a thread, that is the newest."""
    for text in (*recipients, *mime.headers(message, *_RECIPIENTS), *mime.addresses(message, *_RECIPIENTS)):
        yield from _TOKEN.findall(text.lower())
    for name in ("In-Reply-To", "References", "Subject") if in_thread else ():
        yield from reversed(_TOKEN.findall(mime.decoded_header(message, name).lower()))


def without_tokens(text: str) -> str:
    """Blank out any token in a player's lines that a report repeats, since reports get forwarded."""
    return re.sub(_TOKEN.pattern, "+...", text, flags=re.IGNORECASE)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
