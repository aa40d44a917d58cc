"""Carries out one stored mail: all of it or none, and with at most one answer of its own."""

import copy
import hashlib
import logging
from datetime import timedelta
from typing import NamedTuple

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from games.kit.engine.dry_run import PartlyWrong
from games.kit.errors import Fault, Refused
from pbem.accounts.admission import is_stranger
from pbem.mail import bounces, holds, inbox, senders, sent_text, unanswered
from pbem.mail.blame import blame
from pbem.mail.commands import COMMANDS, vocabulary
from pbem.mail.commands.base import Request
from pbem.mail.commands.playing import send_orders
from pbem.mail.host import tell_host
from pbem.mail.reader import answers, corrections, mime
from pbem.mail.reader.names import MatchNames
from pbem.mail.reader.reading import Reading, read_content
from pbem.mail.reader.sorting import Entry, Sorted
from pbem.mail.reader.vocabulary import ASKING, ENDINGS, NO_MATCH, Vocabulary, verb_of
from pbem.mail.tokens import without_tokens
from pbem.mail.wire.domain_keys import NoAnswer
from pbem.mailbox.models import Mail
from pbem.matches import outbox, referee
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.window import Window
from pbem.packs import turn_files
from pbem.reports import remarks
from pbem.reports.report import MARKER, Remark, Section

log = logging.getLogger(__name__)

MOST_REFUSALS_IN_A_ROW = 10
MOST_ANSWERS, MOST_ANSWERS_WITHOUT_TOKEN, ANSWERS_COUNT_FOR = 100, 20, timedelta(days=30)
MOST_ANSWERS_TO_STRANGER = 3
MOST_COMMANDS = 20
_RETRY = timedelta(seconds=30)
_MOST_ATTEMPTS, _MOST_DNS_ATTEMPTS = 3, 120
_NO_ORDERS = 'Write them above the quoted mail, one to a line, or write "help".'
_HOW_TO_JOIN = (
    'To play, reply "join" followed by a few words that nobody could guess. To turn it down, reply "decline".'
)
_OUR_FAULT = "A fault on our side stopped this mail. The host has been told. Try again, perhaps in other words"
_NOT_KEPT = "None of these lines is kept, so send all of your orders again."
_MOST_FAULTS = 20
_RELATED = ("player", "token__player", "token__seat__match", "token__seat__player")


class _Understood(NamedTuple):
    reading: Reading
    vocabulary: Vocabulary


class _Refusal(NamedTuple):
    why: Refused
    held: Remark | None = None
    """The words about what is kept, where the mail is held."""
    dropped: Remark | None = None
    """The words about the other lines, where it is not."""


def read(mail_id: int) -> None:
    """Read a stored mail and act on it. Calling this again, or twice at once, does nothing twice."""
    now, row = timezone.now(), Mail.objects.filter(pk=mail_id, state=Mail.State.DUE)
    mail = row.select_related(*_RELATED).first()
    if (
        mail is None
        or _must_wait(mail)
        or not row.filter(due__lte=now).update(due=now + _RETRY, attempts=F("attempts") + 1)
    ):
        return
    raw = inbox.raw_of(mail)
    try:
        _process(mail, raw)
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
    """Say whether an earlier mail must be read first. Orders that replace earlier ones must not overtake them."""
    earlier = Q(received__lt=mail.received) | Q(received=mail.received, pk__lt=mail.pk)
    return Mail.objects.filter(earlier, player=mail.player, token__seat=mail.seat, state=Mail.State.DUE).exists()


def _process(mail: Mail, raw: bytes) -> None:
    """Read the mail, which may be slow, and only then take the lock and act on it."""
    try:
        understood = _understand(mail, raw) if senders.is_known(mail) else None
    except mime.Unreadable as error:
        _finish(mail, raw, Refused(str(error)))
    except Refused as refusal:
        _finish(mail, raw, refusal)
    else:
        _finish(mail, raw, understood)


def _understand(mail: Mail, raw: bytes) -> _Understood:
    if mail.too_large:
        raise Refused(f"A mail may have {mime.MOST_BYTES >> 20} MB at most")
    content, seat = senders.verified_part(mail, raw), mail.seat
    if not (seat and mail.token):
        return _Understood(read_content(content, known := vocabulary(None)), known)
    game, window = seat.match.rules, Window.of(seat) if seat.match.steps else None
    names = MatchNames.in_views(game, [(seat.side, window.view)] if window else [])
    known = vocabulary(game, names, window.question if window else None)
    sent, people = sent_text.recall(seat, mail.token.question), [seat.holder, seat.opposite().holder]
    return _Understood(read_content(content, known, passes_files=game.passes_files, sent=sent, people=people), known)


def _finish(mail: Mail, raw: bytes, what: _Understood | Refused | None, *, failed: bool = False) -> None:
    """Do what the mail says, answer it and store its new state, in one transaction. None is an unknown sender."""
    referee.atomically(lambda: _settle(mail, raw, what, failed=failed))


def _settle(stored: Mail, raw: bytes, what: _Understood | Refused | None, *, failed: bool) -> None:
    if not Mail.objects.select_for_update().filter(pk=stored.pk, state=Mail.State.DUE).exists():
        return
    # The transaction may be run again, so nothing that an earlier run changed in memory is used.
    mail = Mail.objects.select_related(*_RELATED).get(pk=stored.pk)
    mail.signature = stored.signature
    if isinstance(what, _Understood):
        what = what._replace(reading=copy.copy(what.reading))
    if mail.token and mail.token.revoked:
        mail.state = unanswered.no_longer_seated(mail.player)
    elif not mail.token and _answered(mail) >= _most_answers_without_token(mail):
        mail.state = unanswered.over_the_limit(mail.player)
    elif what is None:
        mail.state = senders.ask_to_approve(mail)
    elif refusal := _Refusal(what) if isinstance(what, Refused) else _take(mail, raw, *what):
        _refuse(mail, _message_id(raw), refusal, [] if isinstance(what, Refused) else what.reading.skipped)
        mail.state = Mail.State.FAILED if failed else Mail.State.REFUSED
    else:
        mail.state = Mail.State.DONE
    if failed:
        tell_host("A mail could not be carried out", f"The log has the fault, under mail {mail.pk}.")
    if mail.state not in (Mail.State.HELD, Mail.State.FAILED) and not mail.signature:
        mail.ciphertext = b""
    mail.save(update_fields=["state", "ciphertext", "signature"])


def _take(mail: Mail, raw: bytes, reading: Reading, known: Vocabulary) -> _Refusal | None:
    """Carry the mail out together with any held lines that it mends, or hold it, or say why it is refused."""
    if reading.refusals:
        return _Refusal(Refused([*reading.refusals, *reading.doubts]))
    question = mail.token.question if mail.token else 0
    seat = mail.seat if mail.seat and holds.can_hold(mail.seat, question) else None
    is_open = _is_invited(mail.seat) and {"join", "decline"}.isdisjoint(map(verb_of, reading.understood))
    if is_open and (command := answers.to_invitation(reading.said)):
        reading.take_words_as(command)
    merged = holds.with_held_lines(seat, reading, raw, known) if seat else None
    if not (merged or reading.entries or reading.files):
        return _Refusal(Refused([_nothing_to_do(mail.seat, can_hold=seat is not None)]))
    request = Request(mail.player, mail.seat, question, raw, _message_id(raw), mail.digest, mail.received, COMMANDS)
    request.skipped, request.files = [without_tokens(line) for line in reading.skipped], reading.files
    if mail.signature:
        request.evidence = [f"# OpenPGP-signed mail, SHA-256 {hashlib.sha256(raw).hexdigest()}"]
    lines = Sorted(reading.entries if merged is None else merged)
    commands = list(dict.fromkeys(line for line in lines.understood if verb_of(line) in known.commands))
    orders = [line for line in lines.understood if line not in commands]
    try:
        with transaction.atomic():
            files = [turn_files.store(request.seat.match, request.seat.side, *each) for each in request.files.items()]
            if (
                lines.doubts
                and seat
                and (len(lines.entries) > 1 or files or corrections.offers_for(lines.entries, known))
            ):
                faults = _faults_in(seat, [*files, *orders])
                entries = _with_offers_checked(seat, [*map(Entry, files), *lines.entries], known)
                blamed = blame(entries, faults, known)
                doubts = _with_preview(seat, blamed.faults, commands, orders)
                return _Refusal(doubts, holds.hold(seat, blamed, known, is_mending=merged is not None))
            if lines.doubts:
                raise Refused(lines.doubts)
            request.orders, request.guesses = [*files, *orders], lines.guesses
            request.asked = {entry.text: entry.typed for entry in lines.entries if entry.is_request}
            if seat and merged is None and not orders and {*map(verb_of, commands)} <= {*ASKING} - {"preview"}:
                request.tell(*filter(None, [holds.reminder(seat)]))
            if seat and orders and "preview" in {*map(verb_of, commands)} - {*map(verb_of, reading.understood)}:
                request.tell(holds.keep_previewed(seat, orders))
            _carry_out(mail, request, commands)
    except Refused as refusal:
        if seat and not (request.files or lines.doubts) and (merged or not isinstance(refusal, PartlyWrong)):
            return _refused_orders(seat, lines.entries, refusal, known, is_mending=merged is not None)
        return _Refusal(refusal)
    is_answer = merged is not None or "confirm" in commands or any(map(known.is_game_order, orders))
    if seat and request.is_held and request.guesses and not files:
        holds.hold_guesses(seat, [entry for entry in lines.entries if entry.text not in commands])
    elif seat and is_answer and not any(verb_of(line) == "preview" for line in commands):
        holds.release(seat)
    return None


def _faults_in(seat: Seat, orders: list[str]) -> list[Fault]:
    """Check the understood lines of a mail that is held. With `accept` among them their numbers would not match."""
    if not orders or "accept" in map(verb_of, orders):
        return []
    try:
        Window.of(seat).preview("\n".join(orders))
    except Refused as refusal:
        return refusal.faults
    return []


def _with_offers_checked(seat: Seat, entries: list[Entry], known: Vocabulary) -> list[Entry]:
    """Say at once if an order that is offered for a line would break a rule, which would cost another mail."""
    offers = [corrections.offer_for(entry, known) for entry in entries]
    lines = [
        (at, each.text)
        for at, entry in enumerate(entries)
        for each in (offers[at] if entry.doubt else [entry])
        if verb_of(each.text) not in known.commands
    ]
    checked = list(entries)
    for fault in _faults_in(seat, [text for _, text in lines]) if any(offers) else ():
        at = lines[fault.line - 1][0] if 0 < fault.line <= len(lines) else None
        if at is not None and (doubt := entries[at].doubt):
            offer = "; ".join(each.text for each in offers[at])
            why = Fault(0, "", fault.reason, fault.rule, fault.hint)
            checked[at] = replace(entries[at], doubt=replace(doubt, hint=f'Nearest to it is "{offer}", but {why}'))
    return checked


def _refused_orders(seat: Seat, entries: list[Entry], why: Refused, known: Vocabulary, *, is_mending: bool) -> _Refusal:
    """Hold a person's refused orders for mending. A script in the orders' own syntax is sent again whole."""
    orders = [entry.text for entry in entries if verb_of(entry.text) not in known.commands]
    if "accept" in map(verb_of, orders) or not all(0 < fault.line <= len(orders) for fault in why.faults):
        return _Refusal(why)
    blamed = blame(entries, why.faults, known)
    why = PartlyWrong(blamed.faults, why.rest) if isinstance(why, PartlyWrong) else Refused(blamed.faults)
    has_more = sum(order not in ENDINGS for order in orders) > 1
    if is_mending or any(entry.typed and not entry.is_request for entry in entries):
        return _Refusal(why, holds.hold(seat, blamed, known, is_mending=is_mending))
    sections = [holds.waiting_section(blamed)] if blamed.waiting else []
    return _Refusal(why, dropped=Remark([_NOT_KEPT] if has_more else [], sections))


def _with_preview(seat: Seat, doubts: list[Fault], commands: list[str], orders: list[str]) -> Refused:
    """Refuse the lines in doubt and, if the mail asks for a preview, preview the others all the same."""
    asked = [line.removeprefix("preview").replace("; ", "\n") for line in commands if verb_of(line) == "preview"]
    if not asked or not (text := "\n".join([*asked, *orders]).strip()):
        return Refused(doubts)
    try:
        return PartlyWrong(doubts, Window.of(seat).preview(text))
    except PartlyWrong as refusal:
        return PartlyWrong(_each_once(doubts, refusal.faults), refusal.rest)
    except Refused as refusal:
        return Refused(_each_once(doubts, refusal.faults))


def _each_once(doubts: list[Fault], faults: list[Fault]) -> list[Fault]:
    """Add the faults that no doubt has already told in the player's own words."""
    told = [str(each).lower() for each in doubts]
    new = (f for f in faults if not any(f.text.lower() in each and f.reason.lower() in each for each in told))
    return list(dict.fromkeys([*doubts, *new]))


def _is_invited(seat: Seat | None) -> bool:
    return seat is not None and not seat.joined and seat.match.status == Match.Status.INVITING


def _nothing_to_do(seat: Seat | None, *, can_hold: bool) -> Fault:
    if not seat:
        return Fault(0, "", "There is no command in this mail", hint=NO_MATCH)
    if _is_invited(seat):
        return Fault(0, "", "This mail has no orders, and does not plainly say that you join", hint=_HOW_TO_JOIN)
    return Fault(0, "", "There are no orders in this mail", hint=(can_hold and holds.reminder(seat)) or _NO_ORDERS)


def _carry_out(mail: Mail, request: Request, commands: list[str]) -> None:
    if len(commands) > MOST_COMMANDS:
        raise Refused(f"A mail may have {MOST_COMMANDS} commands at most")
    only_previewed = request.player.confirm_orders or request.guesses or not request.orders
    if _answered(mail) >= MOST_ANSWERS and (only_previewed or commands) and commands != ["confirm"]:
        raise Refused("Too many mails")  # which is not sent either
    for line in commands:
        _run(mail, request, line)
    if request.orders:
        send_orders(request)
    if mail.token:
        bounces.clear(mail.sender)
    answer = request.answer
    if answer != Remark(brief=True) or (request.acknowledgements and not request.receipted):
        if not request.receipted:
            request.tell(*request.acknowledgements)
            answer.sections += remarks.skipped(request.skipped)
        _answer(mail, Notice.Status.WAITING, answer, request.message_id)


def _run(mail: Mail, request: Request, line: str) -> None:
    word = verb_of(line)
    if COMMANDS[word].needs != "address" and mail.token is None:
        raise Refused(
            f'"{word}" counts only in a reply to a mail of ours, such as this one, since anybody can forge a From'
        )
    request.line, request.words = line, line[len(word) :].strip()
    if line not in request.asked:
        COMMANDS[word].run(request)
        return
    request.tell(f'"{without_tokens(request.asked[line])}" is read as "{line}".')
    try:
        COMMANDS[word].run(request)
    except Refused as refusal:
        if word == "preview":
            raise
        request.tell(*map(remarks.quoted, refusal.faults))  # a mere question must not stop the orders beside it


def _refuse(mail: Mail, message_id: str, refusal: _Refusal, skipped: list[str]) -> None:
    """Say why. The refusals stop after a few, so that no automatic responder can keep us going."""
    states = _earlier(mail).order_by("-pk").values_list("state", flat=True)[:MOST_REFUSALS_IN_A_ROW]
    in_a_row = next((count for count, state in enumerate(states) if state == Mail.State.DONE), len(states))
    if in_a_row >= MOST_REFUSALS_IN_A_ROW or _answered(mail) >= MOST_ANSWERS:
        unanswered.over_the_limit(mail.player)
        return
    remark = refusal.held or refusal.dropped or Remark()
    remark.sections.insert(0, Section("Why", [remarks.quoted(fault) for fault in refusal.why.faults[:_MOST_FAULTS]]))
    if isinstance(refusal.why, PartlyWrong):
        remark.sections[1:1] = remarks.previewed(refusal.why.rest).sections
    remark.sections += remarks.skipped(skipped)
    for section in remark.sections:
        section.lines = [without_tokens(line) for line in section.lines]
    remark.brief = not isinstance(refusal.why, referee.Late)
    if not remark.brief:
        remark.paragraphs.append("Here is how things stand now. Reply to this mail instead.")
    if in_a_row + 1 == MOST_REFUSALS_IN_A_ROW:
        remark.paragraphs.append('No more refusals are sent until a mail can be carried out. One that says "help" can.')
    notice = _answer(mail, Notice.Status.REFUSED, remark, message_id)
    if refusal.held and notice and mail.seat:
        holds.note_told(mail.seat, notice.key)


def _answer(mail: Mail, status: str, remark: Remark, message_id: str) -> Notice | None:
    """Queue the answer, always to the player's registered address, whoever seemed to ask."""
    answered = _answered(mail)
    if answered >= MOST_ANSWERS:
        return None
    if answered + 1 == MOST_ANSWERS:
        remark.paragraphs.append(
            f"That makes {MOST_ANSWERS} mails. Until the next report, only plain orders are taken."
        )
    remark.in_reply_to = message_id or "-"
    if mail.seat:
        mail.seat.match.refresh_from_db()
        return outbox.notify(mail.seat, status, remark)
    remark.subject, remark.paragraphs = remark.subject or "The referee's answer", [MARKER, *remark.paragraphs]
    notice = outbox.post(mail.player, remark)
    Notice.objects.filter(pk=notice.pk).update(status=status)
    return notice


def _earlier(mail: Mail) -> QuerySet[Mail]:
    """Select the mails that have been dealt with under the same token, or under none."""
    dealt_with = (Mail.State.DONE, Mail.State.REFUSED, Mail.State.FAILED)
    return Mail.objects.filter(player=mail.player, token=mail.token, state__in=dealt_with)


def _most_answers_without_token(mail: Mail) -> int:
    """Return how many mails without a token are answered. An inviter could forge a stranger's From to flood them."""
    return MOST_ANSWERS_TO_STRANGER if is_stranger(mail.player) else MOST_ANSWERS_WITHOUT_TOKEN


def _answered(mail: Mail) -> int:
    """Count the mails already answered. A seat's token changes with each step; for others only recent mails count."""
    since = Q() if mail.seat else Q(received__gt=timezone.now() - ANSWERS_COUNT_FOR)
    return _earlier(mail).filter(since).count()


def _message_id(raw: bytes) -> str:
    return mime.message_id(mime.parse_headers(raw))[:500]
