"""Defines the commands that act in one match."""

import hashlib
import re
from collections.abc import Sequence

from games.kit.errors import Refused
from pbem.actions import perform
from pbem.lobby.actions import InviteToMatch, JoinMatch
from pbem.mail import holds
from pbem.mail.commands.actions import run_action
from pbem.mail.commands.base import Request, command
from pbem.mail.reader import talk
from pbem.matches import chat, drafts, referee
from pbem.matches.models import Match
from pbem.matches.window import Window
from pbem.reports.remarks import previewed, quoted


def send_orders(request: Request) -> None:
    sent = referee.submit(
        request.seat,
        "\n".join([*request.orders, *request.evidence]),
        door="mail",
        question=request.question,
        source=request.source,
        received=request.received,
        ignored=request.skipped,
        courtesies=[line for line in request.skipped if talk.is_bare_courtesy(line)],
        guesses=holds.not_previewed(request.seat, request.guesses),
        in_reply_to=request.message_id,
    )
    request.receipted |= not sent.duplicate
    if sent.held:
        holds.note_shown(request.seat)
        request.is_held = True


@command(
    "invite",
    r"\S+@\S+(?: .*)?|(?:staff|general) \S+ \S+(?: \S+=.*)?",
    usage="invite ADDRESS GAME SCENARIO [clock_hours=72 ...]",
    needs="player",
    own_words=True,
)
def invite(request: Request) -> None:
    """Start a match with an address, "staff" or "general". You may add side=, options=, phrase= and a clock's terms."""
    run_action(request, InviteToMatch, request.player, request.words)


@command("join", ".*", usage="join WORDS", own_words=True)
def join(request: Request) -> None:
    """Accept an invitation. Add a few words that nobody could guess: they go into the dice."""
    if request.seat.joined:
        is_over = request.seat.match.status == Match.Status.FINISHED
        request.acknowledge("The match is over." if is_over else "You have already joined.")
        return
    phrase = request.words.lstrip("-–—:, ") or hashlib.sha256(request.message_id.encode() or request.raw).hexdigest()
    request.held = perform(JoinMatch(phrase=phrase), request.seat, request.player, "mail").data
    request.receipted = True


@command("preview", ".*")
def preview(request: Request) -> None:
    """Show the paths, costs and odds of this mail's orders, or of your saved draft. Nothing is sent."""
    window = _open_window(request)
    text = "\n".join(_taken(request)) or window.saved_draft()
    if not text.strip():
        raise Refused('There is nothing to preview. Write orders, or "accept", below the word "preview"')
    request.answer.sections += previewed(window.preview(text)).sections
    if request.guesses:
        request.answer.sections.append(holds.guess_section(request.guesses))
        holds.note_previewed(request.seat, request.guesses)
    if text == window.saved_draft():
        holds.note_shown(request.seat)


@command("draft", ".*")
def draft(request: Request) -> None:
    """Save this mail's orders without sending them, or show what is saved. "draft restore" brings back an old one."""
    window, replaced, asked = _open_window(request), "", not (request.orders or request.words)
    if wanted := re.fullmatch(r"restore(?: ([1-9]\d?))?", request.words.rstrip(".")):
        unused, number = window.kept_draft().unused(window.match.steps), int(wanted[1] or 1)
        if request.orders:
            raise Refused('"draft restore" brings a draft back as it was, so it cannot come with orders')
        if number > len(unused):
            raise Refused('There is no such earlier draft. "draft" lists them')
        replaced = drafts.restore(request.seat, unused[number - 1].id)
    elif orders := _taken(request):
        replaced = referee.save_draft(request.seat, window.script("\n".join([*orders, *request.evidence])))
    if replaced:
        request.show('It replaces this draft, which "draft restore" brings back', replaced.splitlines(), "was")
    for number, each in enumerate(window.kept_draft().unused(window.match.steps) if asked else (), start=1):
        why = "replaced" if each.question == window.match.steps else "written for an earlier question"
        title = f'An earlier draft, {why}. "draft restore {number}" brings it back'
        request.show(title, each.text.splitlines(), "was")
    saved = window.saved_draft()
    if not saved.strip():
        request.tell("You have no saved draft for this question.")
        return
    request.tell('Your draft is saved, and nothing has been sent. Reply "confirm" to send it.')
    request.show("Your saved draft", saved.splitlines(), "saved")
    holds.note_shown(request.seat)
    try:
        window.preview(saved)
    except Refused as refusal:
        request.show("As it stands it would be refused", map(quoted, refusal.faults))


@command("confirm")
def confirm(request: Request) -> None:
    """Send your saved draft."""
    if request.orders:
        raise Refused('"confirm" sends the saved draft as it is, so it cannot come with other orders')
    saved = Window.of(request.seat).saved_draft()
    if saved.strip() and not holds.is_shown(request.seat, saved):
        request.tell('Nothing has been sent, since no mail has shown you this draft. Reply "confirm" to send it.')
        request.show("Your saved draft", saved.splitlines(), "saved")
        holds.note_shown(request.seat)
        return
    referee.confirm(
        request.seat,
        door="mail",
        question=request.question,
        source=request.source,
        in_reply_to=request.message_id,
    )
    request.receipted = True


@command("note", r"(?!that\b|this (?:e-?mail|message)).*", usage="note [WORDS]", own_words=True)
def note(request: Request) -> None:
    """Add a line to your private notes on this match, or show them. "note clear" empties them."""
    notes = Window.of(request.seat).notes()
    if not request.words:
        request.show("Your notes", notes.splitlines() or ["(none)"], "note")
    elif request.words.lower().rstrip(".") == "clear":
        chat.save_notes(request.seat, "")
        request.acknowledge("Your notes are empty now.")
    else:
        chat.save_notes(request.seat, f"{notes}\n{request.words}".strip())
        request.acknowledge("Your note is saved.")


def _taken(request: Request) -> Sequence[str]:
    """Take the mail's orders, so that they are not sent. One may stand on the command's own line."""
    orders, request.orders = [*filter(None, request.words.split("; ")), *request.orders], []
    return orders


def _open_window(request: Request) -> Window:
    """Return the side's view of a running match. Refuse orders that were written for an earlier report."""
    window = Window.of(request.seat)
    if window.match.status != Match.Status.RUNNING:
        raise Refused("The match is not in play")
    if request.question != window.match.steps and (request.orders or request.words):
        raise referee.Late("These orders answer an earlier report, and the match has moved on since")
    return window
