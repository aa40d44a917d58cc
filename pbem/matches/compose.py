"""Turns a notice into what is sent. It is written at delivery, from the side's window as it then stands."""

import logging
import quopri
from dataclasses import dataclass, field

from django.conf import settings
from msgspec import Struct

from games.kit.events import Event, Lapsed, Skipped, StandingFired
from games.kit.sides import other
from pbem.matches import chat, playing_host, report_maps
from pbem.matches.hooks import hooks
from pbem.matches.models import Chat, Match, Notice, Seat
from pbem.matches.outbox import is_stale, remark_of
from pbem.matches.store import Store
from pbem.matches.window import Window
from pbem.reports.layout import draft_advice
from pbem.reports.render import MOST_HTML_BYTES, as_html, as_text, plain_message
from pbem.reports.report import Attachment, Remark, Report
from pbem.reports.sizes import size_of

log = logging.getLogger(__name__)

MOST_MAIL_BYTES = 400_000
"""A report as it is mailed, not counting the record or files that the players pass."""
_HEADERS, _MARKUP, _BASE64 = 6_000, 8_000, 1.37


class Reported(Struct):
    """Records which steps and chat lines a mail covers, so that the next one goes on from there."""

    seat: int = 0
    tenure: int = 0
    chat: list[int] = []
    after: int = 0
    to: int = 0
    """It tells the steps after `after`, up to this one. 0 is no report."""

    def mark(self) -> None:
        Chat.objects.filter(pk__in=self.chat).update(mailed=True)
        unreported = Seat.objects.filter(pk=self.seat, tenure=self.tenure, reported_to__lt=self.to)
        unreported.update(reported_from=self.after, reported_to=self.to)


@dataclass
class OutgoingMail:
    subject: str
    text: str
    html: str | None = None
    """It shows a picture as `cid:` and the attachment's name."""
    attachments: list[Attachment] = field(default_factory=list)
    status: str = ""
    receipt: str = ""
    question: int = 0
    """The question that a reply answers."""
    in_reply_to: str = ""
    reported: Reported = field(default_factory=Reported)

    def mark_sent(self) -> None:
        """Note what has now been reported. A channel gives this method back to the outbox."""
        self.reported.mark()


def match_link(match: Match) -> str:
    return f"{settings.PBEM_PUBLIC_URL}/matches/{match.id}/" if settings.PBEM_PUBLIC_URL else ""


def _rules_link(match: Match) -> str:
    """Return the public reference, which needs no sign-in, unless the match has charts of its own."""
    page = f"games/{match.game}" if match.pack_id == match.rules.shipped_pack.hash else f"matches/{match.id}"
    return f"{settings.PBEM_PUBLIC_URL}/{page}/rules/" if settings.PBEM_PUBLIC_URL else ""


def compose(notice: Notice) -> OutgoingMail:
    remark, seat = remark_of(notice), notice.seat
    if seat is None or seat.player is None:
        return OutgoingMail(
            remark.subject, plain_message(remark), None, remark.attachments, in_reply_to=remark.in_reply_to
        )
    match, window = seat.match, Window.of(seat)
    shows_position = match.steps > 0 and not match.problem
    reporting = shows_position and not remark.brief and not remark.only_chat
    briefing = window.briefing if reporting else None
    seats = {each.side: each for each in match.seats.select_related("player")}
    seat, opponent = seats[seat.side], seats[other(seat.side)]
    notice.seat, said = seat, chat.unmailed(seat)
    status = Notice.Status.WAITING if is_stale(notice) else notice.status
    report = _report(seat, opponent, status, remark, said)
    attachments, steps = list(remark.attachments), match.steps
    after = seat.reported_to if steps > seat.reported_to else seat.reported_from
    if briefing:
        _add_position(report, window, seat, after)
        attachments += [each for source in hooks().report_files for each in source(seat, after, steps)]
        if seat.your_move:
            attachments.append(Attachment("orders.txt", "text/plain", report.orders_file().encode()))
    if shows_position and remark.maps:
        report.pictures = report_maps.requested(window, remark)
    elif briefing and report_maps.are_wanted(window, seat):
        report.pictures = report_maps.for_report(window, report, after, _room_for_pictures(report))
    attachments[:0] = [Attachment(each.name, "image/png", each.png) for each in report.pictures]
    if remark.with_record or status == Notice.Status.FINISHED:
        attachments.append(Attachment("record.json.gz", "application/gzip", window.gzipped_export()))
    reported = Reported(seat.pk, notice.tenure, [line.id for line in said], after, steps if briefing else 0)
    html = None if seat.player and seat.player.text_only else as_html(report)
    return OutgoingMail(
        _subject(report, seat),
        as_text(report),
        html,
        attachments,
        status,
        match.receipt,
        steps,
        remark.in_reply_to,
        reported,
    )


def _add_position(report: Report, window: Window, seat: Seat, after: int) -> None:
    """Give the report the side's briefing and draft, and the events since that step under their heading."""
    under = [each.event for each in window.events(max(0, after - 1), after) if each.event.heading][-1:]
    # A finished match shows both sides' events, and those about the opponent's orders would read as the side's own.
    seen = (each for each in window.events(after) if each.audience == window.viewer or not _is_about_orders(each.event))
    report.events = under + [each.event for each in seen]
    report.briefing, report.board = window.briefing, window.board
    report.earlier = window.scene_after(after) if after else None
    report.draft = _draft(window) if seat.your_move else []
    report.known_advice = _known_advice(report, window, seat) if seat.your_move else []
    report.is_receipt = not (seat.your_move or report.verdict) and any(
        each.tag in ("read", "sent") for each in report.remark.sections
    )
    report.lists_units = bool(window.board.grid and seat.your_move and not report_maps.are_wanted(window, seat))


def _known_advice(report: Report, window: Window, seat: Seat) -> list[str]:
    """Return the advice that the player was given for an earlier question, and note what this report gives."""
    store, name, steps = Store(seat.match), f"advice {seat.side} {seat.tenure}", seat.match.steps
    asked, advice = report.asked, window.question.advice if window.question else ()
    given = [*(each for each in advice if asked and each in asked.prompt), *draft_advice(report.draft)]
    first_given = store.get(name, dict[str, int]) or {}
    if not first_given.keys() >= set(given):
        store.put(name, dict.fromkeys(given, steps) | first_given)
    return [each for each, step in first_given.items() if step < steps]


def _room_for_pictures(report: Report) -> int:
    """Return how many bytes of pictures fit beside the text, the HTML and the draft, once all are encoded."""
    text = len(quopri.encodestring(as_text(report).encode()))
    html = min(2 * text + _MARKUP, MOST_HTML_BYTES * 1.15)
    return int((MOST_MAIL_BYTES - _HEADERS - text - html) / _BASE64) - len(report.orders_file().encode())


def _subject(report: Report, seat: Seat) -> str:
    """Return the subject. A custom pack's titles are a player's own words, so only those who have joined get them."""
    match = seat.match
    if seat.joined or match.pack_id == match.rules.shipped_pack.hash:
        return report.subject
    return f"{match.rules.title} [{match.id}]"


def _report(seat: Seat, opponent: Seat, status: str, remark: Remark, said: list[chat.Said]) -> Report:
    match = seat.match
    report = Report(match.rules, status, match.id, match.title, match.when, seat.side_name, opponent.holder, remark)
    report.link, report.receipt, report.verdict = match_link(match), match.receipt, match.verdict
    report.rules_link = _rules_link(match)
    report.deadline = hooks().deadline_note(seat)
    report.notes = [note for source in hooks().report_notes for note in source(seat, status)]
    if seat.reported_to == 0:
        report.notes[:0] = playing_host.notes(match, seat.side)
    if said:
        report.chat = chat.as_section(said)
    if opponent.offers_draw:
        report.notes.append(f'{opponent.holder} offers a draw for this turn. To agree, write "draw".')
    if opponent.sealed and seat.your_move and not opponent.staff:
        report.notes.append(f"{opponent.holder}'s orders are in, and stay sealed until yours are.")
    if status == Notice.Status.INVITED:
        game, pack = match.rules, Store(match).pack
        scenario = game.scenario(game.components(pack), match.scenario)
        report.invite(scenario, size_of(game, match.scenario, pack), match.options)
        report.notes.append(_pack_note(match))
    return report


def _pack_note(match: Match) -> str:
    pack = Store(match).pack
    counts = pack.provenance()
    whose = "the shipped pack" if pack.hash == match.rules.shipped_pack.hash else f"a custom pack, {pack.hash[:12]}"
    return (
        f"The map, counters and tables are {whose}: {counts['printed']:,} values are as printed, "
        f"{counts['example']:,} are fixed by worked examples, and {counts['reconstructed']:,} are reconstructed."
    )


def _draft(window: Window) -> list[str]:
    """Return the staff's draft, or nothing if it fails: that must not keep a report from its player."""
    try:
        return window.staff_draft()
    except Exception:
        log.exception("the staff could not draft for match %s", window.match.id)
        return []


def _is_about_orders(event: Event) -> bool:
    return isinstance(event, Skipped | Lapsed | StandingFired)
