"""Keeps each side's unsent orders. A text that is replaced unseen is set aside, so that the player can have it back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from msgspec import Struct

from games.kit.engine.dry_run import Preview
from games.kit.engine.runner import Table
from games.kit.engine.submissions import Submission
from games.kit.errors import Refused
from games.kit.questions import Action
from games.kit.sides import Side
from pbem.matches.chat import storable
from pbem.matches.models import Match, Seat
from pbem.matches.store import Store

MOST_CHARACTERS = 200_000
MOST_SET_ASIDE = 10
_MOST_PAGES = 20


class Edit(NamedTuple):
    """Identifies one change made on a web page, which shows the draft that it changes."""

    page: str
    """Names one loading of the page."""
    number: int
    """Counts that page's changes, so that one which arrives late or twice is ignored."""
    seen: int
    """The draft's revision when the page was loaded."""


class SetAside(Struct, frozen=True):
    id: int
    question: int
    text: str
    was_sent: bool = False
    """The referee held these lines until other orders took their place."""


class Draft(Struct, array_like=True):
    """Holds a side's unsent orders. Release 1.0 stored the first two fields only."""

    question: int = 0
    text: str = ""
    lasts: int = 0
    """The number of further steps after which the same question is still open."""
    revision: int = 0
    page: str = ""
    """The web page that wrote the text, if one did."""
    edits: dict[str, int] = {}
    """The number of the last change from each recent page."""
    set_aside: list[SetAside] = []
    """The latest comes first."""

    def answers(self, question: int) -> bool:
        return self.question <= question <= self.question + self.lasts

    def unused(self, question: int) -> list[SetAside]:
        """List every kept text but the draft for this question, the latest first."""
        earlier = self.text.strip() and not self.answers(question)
        return [SetAside(0, self.question, self.text), *self.set_aside] if earlier else self.set_aside

    def is_known_to(self, edit: Edit) -> bool:
        """Tell whether the page has shown this text."""
        return self.revision == edit.seen or self.page == edit.page

    def put_aside(self, text: str, question: int, *, was_sent: bool = False) -> None:
        self.revision += 1
        others = [each for each in self.set_aside if each.text != text]
        self.set_aside = [SetAside(self.revision, question, text, was_sent), *others][:MOST_SET_ASIDE]

    def write(self, text: str, question: int, page: str = "") -> None:
        if not self.answers(question):
            self.question, self.lasts = question, 0
        self.text, self.page, self.revision = text, page, self.revision + 1


def read(match: Match, side: Side) -> Draft:
    return Store(match).get(f"draft {side}", Draft) or Draft()


@contextmanager
def _changing(seat: Seat) -> Iterator[Draft]:
    """Lock the seat and store the draft afterwards, so that two devices cannot write over each other."""
    with transaction.atomic():
        if not Seat.objects.select_for_update(no_key=True).filter(pk=seat.pk, tenure=seat.tenure).first():
            raise Refused("Another player has taken over this seat")
        draft = read(seat.match, seat.side)
        yield draft
        Store(seat.match).put(f"draft {seat.side}", draft)


def _lines(text: str) -> set[str]:
    return {" ".join(line.lower().split()) for line in text.splitlines()} - {""}


def save(seat: Seat, text: str, question: int, *, edit: Edit | None = None, keep_old: bool = False) -> str:
    """Keep orders without sending them, and return the draft that they replace if the player must be told of it.

    They need not be legal yet. `question` is the one that they were written for.
    A draft that loses a line is set aside. An `edit` on a page that showed it does that only with `keep_old`, or if
    it was for another question.
    """
    text = storable(text, MOST_CHARACTERS, "a draft")
    with _changing(seat) as draft:
        if edit:
            if edit.number <= draft.edits.get(edit.page, -1):
                return ""
            others = [each for each in draft.edits.items() if each[0] != edit.page]
            draft.edits = dict([*others[-_MOST_PAGES:], (edit.page, edit.number)])
        shown = edit is not None and draft.is_known_to(edit)
        edited = shown and draft.answers(question) and not keep_old
        replaced = "" if edited or _lines(draft.text) <= _lines(text) else draft.text
        if replaced:
            draft.put_aside(replaced, draft.question)
        draft.set_aside = [each for each in draft.set_aside if each.text != text]
        draft.write(text, question, edit.page if edit else "")
    return "" if shown else replaced


def restore(seat: Seat, id: int) -> str:
    """Make a text that was set aside the draft for the open question, and return the draft that it replaces."""
    found = next((each for each in read(seat.match, seat.side).unused(seat.match.steps) if each.id == id), None)
    if found is None:
        raise Refused("That earlier draft is no longer kept")
    return save(seat, found.text, seat.match.steps)


def clear(seat: Seat) -> None:
    """Empty a draft that was sent for the player."""
    with _changing(seat) as draft:
        draft.write("", draft.question)


def discard(seat: Seat, id: int) -> None:
    """Delete a text that was set aside."""
    with _changing(seat) as draft:
        draft.set_aside = [each for each in draft.set_aside if each.id != id]


def to_confirm(match: Match, side: Side) -> str:
    """Return the draft for the open question, or refuse."""
    draft = read(match, side)
    if not draft.text.strip():
        raise Refused("There are no saved orders to confirm")
    if not draft.answers(match.steps):
        raise Refused('Your saved draft was written for an earlier question, so it was not sent. "draft" shows it')
    return draft.text


def replaceable_lines(table: Table, side: Side) -> list[str]:
    """List the lines with the referee that new orders would replace: a sealed answer, and those for coming phases."""
    queue, question = table.queues[side], table.awaited.get(side)
    sealed = (queue.script if isinstance(question, Action) else queue.answer) if question and queue.sealed else None
    lines = [line.text for line in sealed or () if line.text != "pass"]
    for later in queue.later:
        lines += ["next phase", *(line.text for line in later)]
    return lines


def protect_sealed(table: Table, side: Side, submission: Submission) -> None:
    """Refuse an empty submission that would take the place of sealed orders."""
    if table.queues[side].sealed and not submission.understood and replaceable_lines(table, side):
        raise Refused('Your sealed orders stand, since no others were given. To seal no orders instead, send "pass"')


def after_submission(
    seats: Mapping[Side, Seat], table: Table, side: Side, text: str, checked: Preview, held_before: list[str]
) -> list[str]:
    """Bring the drafts up to date once the table has taken a side's text, and return the lines that it displaced.

    `held_before` is what `replaceable_lines` gave before that.
    """
    submission, steps = checked.submission, seats[side].match.steps
    held = {*replaceable_lines(table, side), "next phase", "pass"}
    displaced = [line for line in held_before if line not in held]
    only_files = checked.phase_stays_open and all(line.text.startswith("file ") for line in submission.now)
    with _changing(seats[side]) as draft:
        if displaced:
            draft.put_aside("\n".join(held_before), steps, was_sent=True)
        if _lines(draft.text) <= _lines("\n".join([text, *submission.understood])):
            draft.write("", steps)
        elif submission.is_answer and not only_files:
            draft.put_aside(draft.text, draft.question)
            draft.write("", steps)
    # A passed file or an agreed correction takes a step, but leaves the question as it was.
    for each in table.awaited if table.ready else ():
        if not table.queues[each].sealed or (each == side and only_files and submission.now):
            with _changing(seats[each]) as draft:
                if not draft.answers(steps) and not draft.text:
                    draft.write("", steps)
                if draft.answers(steps):
                    draft.lasts = steps + 1 - draft.question
    return displaced
