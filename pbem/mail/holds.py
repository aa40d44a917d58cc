"""Holds a mail that is in doubt. Its understood lines become the draft, and wait for `confirm` or the mended lines."""

from msgspec import Struct

from games.kit.errors import Fault
from games.kit.language.rewording import Guess
from games.kit.words import listed
from pbem.mail.blame import Blamed
from pbem.mail.reader import answers, corrections, mime
from pbem.mail.reader.mending import mended
from pbem.mail.reader.reading import Reading, all_text
from pbem.mail.reader.sent import fingerprint
from pbem.mail.reader.sorting import Entry, Sorted
from pbem.mail.reader.vocabulary import ASKING, Vocabulary, verb_of
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.matches.store import Store
from pbem.matches.window import Window
from pbem.reports.remarks import NOT_SENT, quoted
from pbem.reports.report import Remark, Section

_IS_HELD = "Your mail is held, because of the lines quoted below."
_HOW = (
    'Reply with only the mended lines, and they take their places among the rest. Or reply "confirm" to go on '
    "without them. You can also send all of your orders again."
)
_HOW_ALONE = "You can reply with the line mended, or with other orders."
_STILL_WAITS = "Your earlier orders still wait"
_PREVIEWED = (
    'Your held mail asked for a preview, so the mended orders are only saved as your draft. Reply "confirm" to send '
    "them, or send all of your orders again."
)
_MAY_AGREE = 'If what is offered below is what you meant, just reply "yes".'


class Hold(Struct):
    """Holds the lines of a side's mails that await correction or confirmation, for one question."""

    tenure: int
    question: int
    entries: list[Entry] = []
    notice: str = ""
    """The key of the mail that told the player."""
    shown: str = ""
    """The draft as a mail last showed it. A mailed `confirm` sends no other."""
    refused: list[str] = []
    """The lines in doubt that were read but broke a rule. Unless they are mended, they are tried again."""
    waiting: list[str] = []
    """The understood lines that fail only as long as a line above them does."""
    previewed: list[str] = []
    """The guesses that the player's last `preview` showed."""


def can_hold(seat: Seat, question: int) -> bool:
    return seat.match.status == Match.Status.RUNNING and question == seat.match.steps


def hold(seat: Seat, blamed: Blamed, vocabulary: Vocabulary, *, is_mending: bool) -> Remark:
    """Keep the lines, and give the words for the player. The doubts themselves are left to the refusal."""
    entries, shown = blamed.entries, _read(seat).shown
    understood = [entry.text for entry in entries if not entry.doubt]
    commands = [line for line in understood if verb_of(line) in vocabulary.commands]
    orders = [line for line in understood if line not in commands]
    replaced = referee.save_draft(seat, "\n".join(orders)) if orders else ""
    replaced = "" if is_mending and replaced == shown else replaced
    waiting = [fault.text.lower() for fault in blamed.waiting]
    seen = [Entry(entry.text, entry.doubt, entry.typed) for entry in entries]
    _write(seat, Hold(seat.tenure, seat.match.steps, seen, shown=shown, refused=blamed.refused, waiting=waiting))
    how = [_MAY_AGREE] * bool(blamed.faults and corrections.offers_for(seen, vocabulary))
    how.append(_HOW if len(entries) > 1 else _HOW_ALONE)
    sections = [
        waiting_section(blamed),
        guess_section(Sorted(entries).guesses),
        Section("Understood, and kept as your draft", orders, "saved"),
        Section("Understood, and waiting with it", commands, "held"),
        Section('It replaces this draft, which "draft restore" brings back', replaced.splitlines(), "was"),
    ]
    return Remark(paragraphs=[_IS_HELD, " ".join(how)], sections=[each for each in sections if each.lines])


def hold_guesses(seat: Seat, orders: list[Entry]) -> None:
    """Keep the orders of a preview that waits for `confirm`, so that a reply can correct one of them."""
    _write(seat, Hold(seat.tenure, seat.match.steps, orders, shown=_read(seat).shown))


def keep_previewed(seat: Seat, orders: list[str]) -> str:
    """End the hold of a mail that asked for a preview. Save its mended orders, and give the words that say so."""
    referee.save_draft(seat, "\n".join(orders))
    release(seat)
    return _PREVIEWED


def reminder(seat: Seat) -> str:
    """Say what waits for the player, if anything does, for the answer to a mail that has no orders."""
    entries = _read(seat).entries
    if doubts := [f'"{(each.typed or each.text).rstrip(".")}"' for each in entries if each.doubt]:
        return f"{_STILL_WAITS}, because of {listed(doubts, most=3)}. {_HOW if len(entries) > 1 else _HOW_ALONE}"
    draft = Window.of(seat).saved_draft()
    return f'{_STILL_WAITS}. Reply "confirm" to send them.' if draft and is_shown(seat, draft) else ""


def waiting_section(blamed: Blamed) -> Section:
    title = "These depend on the lines above, and may be right once those are mended"
    return Section(title, [quoted(Fault(0, each.text, each.reason, each.rule)) for each in blamed.waiting])


def guess_section(guesses: list[Guess]) -> Section:
    return Section("Please check how these were read", list(map(str, guesses)))


def note_previewed(seat: Seat, guesses: list[Guess]) -> None:
    """Note that a preview has shown how these lines are read, so that sending the same lines needs no `confirm`."""
    kept = _read(seat)
    kept.previewed = list(map(str, guesses))
    _write(seat, kept)


def not_previewed(seat: Seat, guesses: list[Guess]) -> list[Guess]:
    shown = _read(seat).previewed if guesses else []
    return [each for each in guesses if str(each) not in shown]


def note_told(seat: Seat, notice_key: str) -> None:
    """Note that the answer to a held mail is on its way, with the draft in it."""
    kept = _read(seat)
    kept.notice = notice_key
    understood = {entry.text for entry in kept.entries if not entry.doubt}
    draft = Window.of(seat).saved_draft()
    kept.shown = draft if understood.issuperset(draft.splitlines()) else kept.shown
    _write(seat, kept)


def note_shown(seat: Seat) -> None:
    """Note that the answer to this mail shows the saved draft."""
    kept = _read(seat)
    kept.shown = Window.of(seat).saved_draft()
    _write(seat, kept)


def is_shown(seat: Seat, draft: str) -> bool:
    return _read(seat).shown == draft


def release(seat: Seat) -> None:
    """Forget the held lines, which have been sent or replaced."""
    if (kept := _read(seat)).entries:
        _write(seat, Hold(kept.tenure, kept.question, shown=kept.shown))


def with_held_lines(seat: Seat, reading: Reading, raw: bytes, vocabulary: Vocabulary) -> list[Entry] | None:
    """Give the reply together with what was held, or None where it stands by itself."""
    kept, draft = _read(seat), Window.of(seat).saved_draft()
    understood = [entry for entry in kept.entries if not entry.doubt]
    commands = [entry for entry in understood if verb_of(entry.text) in vocabulary.commands]
    has_draft, has_doubts = len(commands) < len(understood), len(understood) < len(kept.entries)
    is_answer = bool(kept.entries or draft) and _answers(kept, raw)
    asked = [each for each in reading.entries if not each.doubt and verb_of(each.text) in ASKING]
    if is_answer and len(asked) == len(reading.understood) and "preview" not in map(verb_of, reading.understood):
        offers = corrections.offers_for(kept.entries, vocabulary) if has_doubts and (draft or not has_draft) else None
        meaning = answers.to_waiting_orders(reading.said, has_doubts=has_doubts, has_offers=bool(offers))
        if meaning:
            reading.take_words_as("confirm")
        if meaning == "offers":
            return [*(offers or ()), *asked]
    if not kept.entries or (has_draft and not draft):
        return None  # the draft has been sent or cleared since
    if corrections.sends_all_again(reading.skipped) and any(map(vocabulary.is_game_order, reading.understood)):
        return None
    reply, held = reading.entries, kept.entries
    confirms, others = Entry("confirm") in reply, [entry for entry in reply if entry.text != "confirm"]
    if is_answer:
        talk = [line for line in reading.skipped if line in reading.said]
        held, others, used = corrections.corrected(held, others, talk, vocabulary)
        reading.skipped = [line for line in reading.skipped if line not in used]
    if not understood and len(kept.entries) == 1:
        # The reply takes a lone line's place, whatever it says.
        changed = [each for each in held if not each.doubt]
        if not held:
            release(seat)
        return None if others == reply and not changed else [*changed, *others]
    merged = mended(held, others, vocabulary, answers_hold=is_answer, waiting=kept.waiting)
    if merged is None and held != kept.entries and all(each in asked for each in others):
        merged = [*held, *others]
    if not confirms:
        return merged and [Entry(each.text, typed=each.typed) if each.text in kept.refused else each for each in merged]
    if merged is not None:
        held_doubts = [entry for entry in kept.entries if entry.doubt]
        return [
            Entry(each.text, typed=each.typed) if each in held else each for each in merged if each not in held_doubts
        ]
    waiting = [entry for entry in commands if verb_of(entry.text) not in ("preview", "draft", "confirm")]
    # Where only commands were held, "confirm" may mean those alone, and not some older draft.
    only_asks = all(verb_of(entry.text) in ASKING for entry in waiting)
    means_draft = has_draft or not waiting or (draft and (only_asks or Entry("confirm") in commands))
    return [*waiting, *(reply if means_draft else others)]


def _answers(kept: Hold, raw: bytes) -> bool:
    """Tell whether the mail replies to one that told of the waiting orders, and not to the report again."""
    message = mime.parse(raw)
    if kept.notice and kept.notice in mime.decoded_header(message, "In-Reply-To"):
        return True
    texts = [fingerprint(text[:100_000]) for text in all_text(message)]
    return any(fingerprint(words) in text for words in (_IS_HELD, NOT_SENT, _STILL_WAITS) for text in texts)


def _read(seat: Seat) -> Hold:
    kept = Store(seat.match).get(f"hold {seat.side}", Hold)
    is_current = kept and (kept.tenure, kept.question) == (seat.tenure, seat.match.steps)
    return kept if kept and is_current else Hold(seat.tenure, seat.match.steps)


def _write(seat: Seat, kept: Hold) -> None:
    Store(seat.match).put(f"hold {seat.side}", kept)
