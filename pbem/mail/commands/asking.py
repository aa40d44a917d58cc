"""Defines the commands that only ask for information."""

import re
from collections.abc import Iterator, Mapping

from games.kit.engine.briefing import Usage
from games.kit.errors import Refused
from games.kit.language.parser import Language
from games.kit.syntax import usage
from pbem.mail.commands.base import Command, Request, command
from pbem.mail.reader import mime
from pbem.mail.reader.reading import all_text
from pbem.matches import outbox
from pbem.matches.models import Match, Notice, Seat
from pbem.matches.playing_host import waits_for_host
from pbem.matches.slow_work import outside_transaction
from pbem.matches.window import Window
from pbem.reports.report import Attachment, Remark
from pbem.trust.checker import check
from pbem.trust.exports import BadRecord, read_export

_MOST_MATCHES = 20
_RECEIPT = re.compile(r"pbem1[\s>]+([0-9a-f]{64})[\s>]+([0-9]{1,9})[\s>]+([0-9a-f]{64})[\s>]+([0-9a-f]{128})")
_SHARED = {
    "accept": ("accept [except 3 7 10-12]", "Send the staff's draft, less those lines. Lines of your own can follow."),
    "if": ("if CONDITION then ORDER [else ORDER]", "Decide when the line's time comes, from what you can then see."),
    "try": ("try ORDER", "Pass over the order without fuss if it is illegal when its time comes."),
    "stop": ("stop if CONDITION", "Drop the rest of your orders, and be asked again, once the condition holds."),
    "next": ("next phase", "The lines below it are kept for your next phase."),
    "cancel": ("cancel orders", "Drop the orders that you have left for later."),
    "standing": ("standing KIND ... [for UNIT]", 'Answer a kind of question in advance; see "help standing".'),
    "draw": ("draw [withdraw]", "Offer a draw for this turn, or agree to one."),
    "correction": ("correction HASH|withdraw", "Agree to a proposed correction of the map, counters or tables."),
    "resign": ("resign", "Give the match up."),
}


@command("help", r"[a-z-]*", usage="help [WORD]", needs="address")
def help_(request: Request) -> None:
    """List the orders and commands, or explain one."""
    language = request.held.match.rules.language if request.held else None
    if lines := list(_explained(request.words, language, request.commands)):
        request.show(f"Help on {request.words}", lines, "help")
        return
    if request.words:
        request.tell(f'There is no help on "{request.words}". This is all that you can write.')
    request.tell("Write one order or command to a line, above the quoted mail. Capitals and spacing do not matter.")
    if language:
        request.show("Orders", (f"{usage(order)}: {order.help}" for order in language.orders), "help")
        request.show("In every game", (": ".join(entry) for entry in _SHARED.values()), "help")
    commands = (each for each in request.commands.values() if language or each.needs != "seat")
    request.show("Commands", (f"{each.form.usage}: {each.help}" for each in commands), "help")


def _explained(word: str, language: Language | None, commands: Mapping[str, Command]) -> Iterator[str]:
    if word in commands:
        yield f"{commands[word].form.usage}: {commands[word].help}"
    if language is None:
        return
    if word in _SHARED:
        yield ": ".join(_SHARED[word])
    usages = [Usage.of(order) for order in language.by_verb.get(word, ())]
    usages += [
        Usage.of(policy, "standing ") for kind, policy in language.policies.items() if word in (kind, "standing")
    ]
    for each in usages:
        yield f'{each.syntax}: {each.help} For example: "{each.example}"'
    if word == "standing":
        yield 'Write "standing KIND ask" to be asked each time, and "standing KIND default" to go back to the default.'
    if word in ("if", "stop", "until"):
        yield from (f"Condition: {usage(condition)}. {condition.help}" for condition in language.conditions)


@command("status", needs="address")
def status(request: Request) -> None:
    """Show whose move it is in each of your matches."""
    lines = [f"{seat.match.title} [{seat.match_id}], as {seat.side_name}: {_state(seat)}" for seat in _seats(request)]
    request.show("Your matches", lines or ["You have no match in play."])
    if request.held and request.held.match.steps:
        briefing = Window.of(request.held).briefing
        request.show("Your standing orders here", [*briefing.standing, *briefing.defaults], "standing")
        request.show("Your orders that are still to be carried out", briefing.queued, "queued")


def _seats(request: Request) -> list[Seat]:
    seats = request.player.seats.filter(match__sandbox=False).exclude(match__status=Match.Status.FINISHED)
    return list(seats.select_related("match", "player").order_by("-match__changed")[:_MOST_MATCHES])


def _state(seat: Seat) -> str:
    match = seat.match
    if match.status == Match.Status.INVITING:
        waits = seat.joined or waits_for_host(seat)
        return f"waiting for {seat.opposite().holder} to join." if waits else "you have yet to join."
    if match.status != Match.Status.RUNNING:
        return f"{match.get_status_display().lower()}."
    return f"{'your move' if seat.your_move else f'waiting for {seat.opposite().holder}'}. {match.when}"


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


@command("map", r"(?:around |at )?(?:[a-z]?[0-9]{4})?|whole", usage="map [HEX]")
def map_(request: Request) -> None:
    """Send the whole map, or the part around a hex, as your side sees it."""
    grid = Window.of(request.seat).board.grid
    around = "" if request.words == "whole" else request.words.rpartition(" ")[2].upper()
    if not request.seat.match.steps or not len(grid):
        raise Refused("There is no map yet" if len(grid) else "This game has no map")
    if around and around not in grid:
        raise Refused(f"Hex {around} is not on the map")
    request.answer.map_around, request.answer.brief = around, False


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
