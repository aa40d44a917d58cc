"""Carries out one stored mail: all of it or none, and with at most one answer of its own."""

import hashlib
import logging
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from games.kit.errors import Fault, Refused
from pbem.accounts.admission import is_stranger
from pbem.mail import bounces, inbox, senders, unanswered
from pbem.mail.commands import COMMANDS, Request, vocabulary
from pbem.mail.commands.playing import send_orders
from pbem.mail.host import tell_host
from pbem.mail.models import Mail
from pbem.mail.reader import mime
from pbem.mail.reader.reading import read_content
from pbem.mail.reader.vocabulary import NO_MATCH, verb_of
from pbem.mail.tokens import without_tokens
from pbem.mail.wire.domain_keys import NoAnswer
from pbem.matches import outbox, referee
from pbem.matches.models import Notice
from pbem.packs.enclosures import enclose
from pbem.reports.report import MARKER, Remark, Section

log = logging.getLogger(__name__)

MOST_REFUSALS_IN_A_ROW = 10
MOST_ANSWERS, MOST_ANSWERS_WITHOUT_TOKEN, ANSWERS_COUNT_FOR = 100, 20, timedelta(days=30)
MOST_ANSWERS_TO_STRANGER = 3
MOST_COMMANDS = 20
_RETRY = timedelta(seconds=30)
_MOST_ATTEMPTS, _MOST_DNS_ATTEMPTS = 3, 120
_NO_ORDERS = 'Write them above the quoted mail, one to a line, or write "help".'
_OUR_FAULT = "A fault on our side stopped this mail. The host has been told. Try again, perhaps in other words"


def read(mail_id: int) -> None:
    """The job. Calling it again, or twice at once, does nothing twice."""
    now, row = timezone.now(), Mail.objects.filter(pk=mail_id, state=Mail.State.DUE)
    mail = row.select_related("player", "token__player", "token__seat__match", "token__seat__player").first()
    if (
        mail is None
        or _must_wait(mail)
        or not row.filter(due__lte=now).update(due=now + _RETRY, attempts=F("attempts") + 1)
    ):
        return
    raw = inbox.raw_of(mail)
    try:
        _deal_with(mail, raw)
    except (DatabaseError, OSError):
        raise
    except NoAnswer:
        if mail.attempts >= _MOST_DNS_ATTEMPTS:
            _finish(mail, raw, Refused("The DKIM key of your domain could not be looked up"))
    except Exception:
        log.exception("mail %s could not be carried out", mail_id)
        if mail.attempts + 1 >= _MOST_ATTEMPTS:
            _finish(mail, raw, Refused(_OUR_FAULT), failed=True)


def _must_wait(mail: Mail) -> bool:
    """Orders that replace earlier ones must not overtake them."""
    earlier = Q(received__lt=mail.received) | Q(received=mail.received, pk__lt=mail.pk)
    return Mail.objects.filter(earlier, player=mail.player, token__seat=mail.seat, state=Mail.State.DUE).exists()


def _deal_with(mail: Mail, raw: bytes) -> None:
    """The reading, which may be slow, is done before any lock is taken."""
    try:
        understood = _understand(mail, raw) if senders.is_known(mail) else None
    except mime.Unreadable as error:
        _finish(mail, raw, Refused(str(error)))
    except Refused as refusal:
        _finish(mail, raw, refusal)
    else:
        _finish(mail, raw, understood)


def _understand(mail: Mail, raw: bytes) -> tuple[Request, list[str]]:
    """The request, and its command lines."""
    if mail.too_large:
        raise Refused(f"A mail may have {mime.MOST_BYTES >> 20} MB at most")
    game = mail.seat.match.rules if mail.seat else None
    known = vocabulary(game)
    reading = read_content(senders.vouched_for(mail, raw), known, passes_files=bool(game and game.passes_files))
    skipped = [without_tokens(line) for line in reading.skipped]
    if reading.faults:
        raise Refused(reading.faults)
    if not reading.orders and not mail.seat:
        raise Refused([Fault(0, "", "There is no command in this mail", hint=NO_MATCH)])
    if not reading.orders and not reading.files:
        seen = [Fault(0, "", f'This was not read as an order: "{line[:200]}"') for line in skipped[:10]]
        raise Refused([Fault(0, "", "There are no orders in this mail", hint=_NO_ORDERS), *seen])
    commands = [line for line in reading.orders if verb_of(line) in known.commands]
    if len(commands) > MOST_COMMANDS:
        raise Refused(f"A mail may have {MOST_COMMANDS} commands at most")
    question = mail.token.question if mail.token else 0
    request = Request(mail.player, mail.seat, question, raw, _message_id(raw), mail.digest, mail.received)
    request.orders, request.skipped = [line for line in reading.orders if line not in commands], skipped
    request.files = reading.files
    if mail.signature:
        request.evidence = [f"# OpenPGP-signed mail, SHA-256 {hashlib.sha256(raw).hexdigest()}"]
    return request, list(dict.fromkeys(commands))


@transaction.atomic
def _finish(mail: Mail, raw: bytes, what: tuple[Request, list[str]] | Refused | None, *, failed: bool = False) -> None:
    """Whatever the mail does, its answer and its new state are one transaction. None is an unknown sender."""
    if not Mail.objects.select_for_update().filter(pk=mail.pk, state=Mail.State.DUE).exists():
        return
    if mail.token and mail.token.revoked:
        mail.state = unanswered.no_longer_seated(mail.player)
    elif not mail.token and _answered(mail) >= _most_answers_without_token(mail):
        mail.state = unanswered.over_the_limit(mail.player)
    elif what is None:
        mail.state = senders.ask_to_approve(mail)
    elif refusal := what if isinstance(what, Refused) else _carry_out(mail, *what):
        _refuse(mail, _message_id(raw), refusal)
        mail.state = Mail.State.FAILED if failed else Mail.State.REFUSED
    else:
        mail.state = Mail.State.DONE
    if failed:
        tell_host("A mail could not be carried out", f"The log has the fault, under mail {mail.pk}.")
    if mail.state not in (Mail.State.HELD, Mail.State.FAILED) and not mail.signature:
        mail.sealed = b""
    mail.save(update_fields=["state", "sealed", "signature"])


def _carry_out(mail: Mail, request: Request, commands: list[str]) -> Refused | None:
    only_previewed = request.player.confirm_orders or not request.orders
    if _answered(mail) >= MOST_ANSWERS and (only_previewed or commands) and commands != ["confirm"]:
        return Refused("Too many mails")  # which is not sent either
    try:
        with transaction.atomic():
            request.orders[:0] = [
                enclose(request.seat.match, request.seat.side, *each) for each in request.files.items()
            ]
            for line in commands:
                _run(mail, request, line)
            if request.orders:
                send_orders(request)
    except Refused as refusal:
        return refusal
    if mail.token:
        bounces.clear(mail.sender)
    answer = request.answer
    if answer != Remark(brief=True) or (request.acknowledgements and not request.receipted):
        if not request.receipted:
            request.tell(*request.acknowledgements)
            if request.skipped:
                request.show("Lines that are not orders", (line[:200] for line in request.skipped[:20]), "ignored")
        _answer(mail, Notice.Status.WAITING, answer, request.message_id)
    return None


def _run(mail: Mail, request: Request, line: str) -> None:
    word = verb_of(line)
    if COMMANDS[word].needs != "address" and mail.token is None:
        raise Refused(
            f'"{word}" counts only in a reply to a mail of ours, such as this one, since anybody can forge a From'
        )
    request.words = line[len(word) :].strip()
    COMMANDS[word].run(request)


def _refuse(mail: Mail, message_id: str, refusal: Refused) -> None:
    """The refusals stop after a few, so that no automatic responder can keep us going."""
    states = _earlier(mail).order_by("-pk").values_list("state", flat=True)[:MOST_REFUSALS_IN_A_ROW]
    in_a_row = next((count for count, state in enumerate(states) if state == Mail.State.DONE), len(states))
    if in_a_row >= MOST_REFUSALS_IN_A_ROW or _answered(mail) >= MOST_ANSWERS:
        unanswered.over_the_limit(mail.player)
        return
    remark = Remark(sections=[Section("Why", [without_tokens(str(fault)) for fault in refusal.faults])])
    if isinstance(refusal, referee.Late):
        remark.paragraphs.append("Here is how things stand now. Reply to this mail instead.")
    if in_a_row + 1 == MOST_REFUSALS_IN_A_ROW:
        remark.paragraphs.append('No more refusals are sent until a mail can be carried out. One that says "help" can.')
    _answer(mail, Notice.Status.REFUSED, remark, message_id)


def _answer(mail: Mail, status: str, remark: Remark, message_id: str) -> None:
    """Always to the player's registered address, whoever seemed to ask."""
    answered = _answered(mail)
    if answered >= MOST_ANSWERS:
        return
    if answered + 1 == MOST_ANSWERS:
        remark.paragraphs.append(
            f"That makes {MOST_ANSWERS} mails. Until the next report, only plain orders are taken."
        )
    remark.in_reply_to = message_id or "-"
    if mail.seat:
        mail.seat.match.refresh_from_db()
        outbox.notify(mail.seat, status, remark)
    else:
        remark.subject, remark.paragraphs = remark.subject or "The referee's answer", [MARKER, *remark.paragraphs]
        notice = outbox.post(mail.player, remark)
        Notice.objects.filter(pk=notice.pk).update(status=status)


def _earlier(mail: Mail) -> QuerySet[Mail]:
    """What has been dealt with under the same token, or under none."""
    dealt_with = (Mail.State.DONE, Mail.State.REFUSED, Mail.State.FAILED)
    return Mail.objects.filter(player=mail.player, token=mail.token, state__in=dealt_with)


def _most_answers_without_token(mail: Mail) -> int:
    """Whoever invited a stranger could forge that stranger's From, and have the answers sent there."""
    return MOST_ANSWERS_TO_STRANGER if is_stranger(mail.player) else MOST_ANSWERS_WITHOUT_TOKEN


def _answered(mail: Mail) -> int:
    """A seat's token changes as the match moves on, so only the others need to be forgiven in time."""
    since = Q() if mail.seat else Q(received__gt=timezone.now() - ANSWERS_COUNT_FOR)
    return _earlier(mail).filter(since).count()


def _message_id(raw: bytes) -> str:
    return mime.message_id(mime.parse_headers(raw))[:500]
