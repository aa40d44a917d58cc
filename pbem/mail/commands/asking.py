"""Defines the commands that only ask for information."""

import re

from pbem.clocks.presenters import clock_lines
from pbem.lobby import invitations
from pbem.mail.commands.base import Request, command
from pbem.mail.reader import mime
from pbem.mail.reader.reading import all_text
from pbem.matches import outbox
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.playing_host import waits_for_host
from pbem.matches.slow_work import outside_transaction
from pbem.matches.window import Window
from pbem.reports import contents
from pbem.reports.report import Attachment, Remark
from pbem.trust.checker import check
from pbem.trust.exports import BadRecord, read_export

_MOST_MATCHES = 20
_RECEIPT = re.compile(r"pbem1[\s>]+([0-9a-f]{64})[\s>]+([0-9]{1,9})[\s>]+([0-9a-f]{64})[\s>]+([0-9a-f]{128})")


@command("status", needs="address")
def status(request: Request) -> None:
    """Show whose move it is in each of your matches, and here the score, the position and your standing orders."""
    lines = [f"{seat.match.title} [{seat.match_id}], as {seat.side_name}: {_state(seat)}" for seat in _seats(request)]
    request.show("Your matches", lines or ["You have no match in play."])
    if request.held and request.held.match.steps:
        window = Window.of(request.held)
        briefing, scene = window.briefing, window.briefing.scene
        request.show("The position", [*contents.score_lines(scene), *contents.fact_lines(scene)])
        request.show("Objectives, with their points", contents.objective_lines(briefing, window.board))
        request.show("On the map", contents.marker_lines(scene))
        request.show("Your standing orders here", [*briefing.standing, *briefing.defaults], "standing")
        request.show("Your orders that are still to be carried out", briefing.queued, "queued")


def _seats(request: Request) -> list[Seat]:
    seats = request.player.seats.filter(match__sandbox=False).exclude(match__status=Match.Status.FINISHED)
    return list(seats.select_related("match", "player").order_by("-match__changed")[:_MOST_MATCHES])


def _state(seat: Seat) -> str:
    match = seat.match
    if match.status == Match.Status.INVITING:
        waits = f"waiting for {seat.opposite().holder} to join. {invitations.progress(seat)}".strip()
        return waits if seat.joined or waits_for_host(seat) else "you have yet to join."
    if match.status != Match.Status.RUNNING:
        return f"{match.get_status_display().lower()}."
    whose = "your move" if seat.your_move else f"waiting for {seat.opposite().holder}"
    return ". ".join(filter(None, [whose, match.when, " ".join(clock_lines(match, seat.player))]))


@command("resend", needs="address")
def resend(request: Request) -> None:
    """Send the last report again or, in a new mail, that of each match. It goes to your registered address."""
    seats = [request.held] if request.held else _seats(request)
    for seat in seats:
        invited = not seat.joined and seat.match.status == Match.Status.INVITING and not waits_for_host(seat)
        over = seat.match.status == Match.Status.FINISHED
        remark = Remark(paragraphs=["Here it is again."], with_record=over, in_reply_to=request.message_id or "-")
        outbox.notify(seat, Notice.Status.INVITED if invited else Notice.Status.WAITING, remark)
    request.acknowledge("You have no match in play.")
    request.receipted |= bool(seats)


@command("record", "(?:public)?", usage="record [public]")
def record(request: Request) -> None:
    """Send your side's signed record, or the public one, which you can give to anybody."""
    if request.words:
        content = outside_transaction("public record", lambda: Window.of(request.seat).gzipped_export("public"))
        request.answer.attachments.append(Attachment("public-record.json.gz", "application/gzip", content))
        request.tell("The public record is attached. It holds only what both sides know.")
    else:
        request.answer.with_record = True
        request.tell("Your record is attached. Until the match is over it holds your secrets, so keep it to yourself.")


def _verdict(seat: Seat, receipts: list[str]) -> str:
    try:
        return check(read_export(Window.of(seat).export()), receipts).summary(len(receipts))
    except BadRecord as error:
        return f"The check FAILED: {error}."


@command("verify", r"(?:pbem1\b.*)?")
def verify(request: Request) -> None:
    """Check your side's record and dice, and every receipt that this mail quotes."""
    found = (found for text in all_text(mime.parse(request.raw)) for found in _RECEIPT.findall(text))
    receipts = list(dict.fromkeys(" ".join(["pbem1", *words]) for words in found))[:100]
    request.tell(outside_transaction("verified record", lambda: _verdict(request.seat, receipts)))
    request.tell('This is the host checking itself. For a check of your own, run "pbem verify" on the attached record.')
    request.answer.with_record = True
