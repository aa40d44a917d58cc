"""Queues messages as rows and delivers them. A row is marked sent only after its channel has taken it."""

import logging
import secrets
from datetime import datetime, timedelta

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from pbem.accounts.admission import is_stranger
from pbem.accounts.models import Player
from pbem.environment import setting
from pbem.matches import jobs, signals
from pbem.matches.hooks import hooks
from pbem.matches.keys import site_vault, vault_for
from pbem.matches.models import ComposedMessage, Match, Notice, Seat
from pbem.reports.report import Remark
from pbem.trust.vault import Vault

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=int(setting("PBEM_LEASE_SECONDS", "120")))
"""How long a delivery may take before another worker tries it."""
FIRST_RETRY, LAST_RETRY = timedelta(seconds=5), timedelta(hours=1)
_BATCH, _BULK_BATCH = 200, 20


class TryLater(Exception):
    """Our side is at fault, or must wait. The message is shown to the host, so it holds no secret."""

    def __init__(self, reason: str, after: timedelta | None = None) -> None:
        super().__init__(reason)
        self.after = after


class Undeliverable(Exception):
    """The notice cannot be delivered, and no retry can help."""


class Unwanted(Exception):
    """The player takes no such mail."""


def _vault(seat: Seat | None) -> Vault:
    return vault_for(seat.match) if seat else site_vault()


def _queue(notice: Notice, remark: Remark) -> Notice:
    notice.key = secrets.token_hex(16)
    notice.remark = _vault(notice.seat).encrypt(f"notice {notice.key}", msgspec.json.encode(remark))
    notice.save()
    signals.notice_queued.send(Notice, notice=notice)
    if notice.due <= timezone.now():
        jobs.hasten("deliver", notice.pk)
    return notice


def notify(
    seat: Seat, status: str, remark: Remark | None = None, *, due: datetime | None = None, channel: str = "mail"
) -> Notice | None:
    """Queue a message about a match for a side's player, if it has one."""
    if seat.player is None or seat.match.sandbox:
        return None
    is_answer = bool(remark and remark.in_reply_to)
    if status == Notice.Status.WAITING and not is_answer and _is_silent_stranger(seat):
        return None
    notice = Notice(seat=seat, tenure=seat.tenure, player=seat.player, status=status, step=seat.match.steps)
    notice.channel, notice.due = channel, due or timezone.now()
    if status == Notice.Status.INVITED and not is_answer:
        notice.priority = Notice.Priority.BULK
    return _queue(notice, remark or Remark())


def _is_silent_stranger(seat: Seat) -> bool:
    """Say whether the seat's player is new here and has not answered. They get no news, such as the inviter's chat."""
    if seat.joined or seat.player is None or seat.player_id == seat.match.created_by_id:
        return False
    return is_stranger(seat.player) and not seat.match.chat.filter(side=seat.side).exists()


def post(to: Player | str, remark: Remark, *, channel: str = "mail", priority: int = Notice.Priority.NORMAL) -> Notice:
    """Queue a plain message, for a player or a bare address."""
    notice = Notice(address=to) if isinstance(to, str) else Notice(player=to)
    notice.channel, notice.priority = channel, priority
    return _queue(notice, remark)


def remark_of(notice: Notice) -> Remark:
    return msgspec.json.decode(_vault(notice.seat).decrypt(f"notice {notice.key}", notice.remark), type=Remark)


def stored_message(notice: Notice) -> bytes | None:
    """Return what an earlier attempt stored for the notice, if anything."""
    row = ComposedMessage.objects.filter(notice=notice).first()
    return _vault(notice.seat).decrypt(f"message {notice.key}", row.ciphertext) if row else None


def store_message(notice: Notice, message: bytes) -> bytes:
    """Keep the message until the notice is done with, and return it. Of two workers, the first one's is kept."""
    vault, name = _vault(notice.seat), f"message {notice.key}"
    row, _ = ComposedMessage.objects.get_or_create(notice=notice, defaults={"ciphertext": vault.encrypt(name, message)})
    return vault.decrypt(name, row.ciphertext)


def drop_message(notice: Notice) -> None:
    ComposedMessage.objects.filter(notice=notice).delete()


def due_notices() -> list[int]:
    """List what is due, the most urgent first. Bulk mail comes a little at a time, so that newer mail can pass it."""
    due = Notice.objects.filter(state=Notice.State.DUE, due__lte=timezone.now()).order_by("priority", "due", "pk")
    keys, bulk = due.values_list("pk", flat=True), Notice.Priority.BULK
    return [*keys.exclude(priority=bulk)[:_BATCH], *keys.filter(priority=bulk)[:_BULK_BATCH]]


def is_stale(notice: Notice) -> bool:
    """Say whether the notice asks for something that is no longer wanted."""
    seat = notice.seat
    if seat is None:
        return False
    if notice.status == Notice.Status.INVITED:
        return seat.joined or seat.match.finished is not None
    asking = notice.status in (Notice.Status.YOUR_MOVE, Notice.Status.REMINDER)
    return asking and seat.joined and (notice.step != seat.match.steps or not seat.your_move)


def _is_overtaken(notice: Notice) -> bool:
    seat, remark = notice.seat, remark_of(notice)
    if seat is None:
        return False
    if remark.only_chat and not seat.match.chat.filter(mailed=False).exclude(side=seat.side).exists():
        return True
    return seat.tenure != notice.tenure or (is_stale(notice) and not remark.sections)


def deliver(notice_id: int) -> None:
    now = timezone.now()
    row = Notice.objects.filter(pk=notice_id, state=Notice.State.DUE)
    if not row.filter(due__lte=now).update(due=now + LEASE, attempts=F("attempts") + 1):
        return
    notice = Notice.objects.select_related("seat__match", "player").get(pk=notice_id)
    try:
        if _is_overtaken(notice):
            _close(notice, Notice.State.OVERTAKEN)
            return
        when_sent = hooks().channels[notice.channel](notice)
    except Unwanted:
        _close(notice, Notice.State.UNWANTED)
    except Undeliverable as error:
        _close(notice, Notice.State.FAILED, str(error))
    except TryLater as error:
        row.update(due=timezone.now() + (error.after or _back_off(notice)), error=str(error)[:300])
    except Exception as error:
        log.exception("notice %s could not be delivered", notice_id)
        row.update(due=timezone.now() + _back_off(notice), error=type(error).__name__)
    else:
        with transaction.atomic():
            if notice.seat:
                # The referee locks the match before its seats. Taking them the other way round would deadlock.
                Match.objects.select_for_update(no_key=True).only("pk").get(pk=notice.seat.match_id)
            notice.sent = timezone.now()
            if _close(notice, Notice.State.SENT):
                if when_sent:
                    when_sent()
                signals.notice_sent.send(Notice, notice=notice)


@transaction.atomic
def _close(notice: Notice, state: str, error: str = "") -> bool:
    """Give the notice its last state, and return whether it was still due."""
    notice.state = state
    row = Notice.objects.filter(pk=notice.pk, state=Notice.State.DUE)
    was_due = row.update(state=state, sent=notice.sent, error=error[:300])
    drop_message(notice)
    return bool(was_due)


def _back_off(notice: Notice) -> timedelta:
    return min(FIRST_RETRY * (1 << min(notice.attempts - 1, 16)), LAST_RETRY)
