"""Reads a whole mail: its kind, and the orders in whichever parts hold them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from email.message import Message
from typing import Literal

from games.kit.errors import Fault
from pbem.mail.reader import answers, markup, mime, quotes, tidy
from pbem.mail.reader.kinds import Automatic, classify
from pbem.mail.reader.lines import Line, fixed, flowed
from pbem.mail.reader.mime import Unreadable
from pbem.mail.reader.sent import SentText
from pbem.mail.reader.sorting import Entry, Sorted, sort_lines
from pbem.mail.reader.vocabulary import ENDINGS, Vocabulary, verb_of
from pbem.text import visible

MOST_TEXT_LINES = 20_000
MOST_TEXT_CHARACTERS = 1_000_000
_MOST_FAULTS = 20
_ANSWERS = ("accept", "pass")
_TEXT_FILE = re.compile(r".*\.(?:txt|text|md|orders)|[^.]+", re.IGNORECASE)
_NEVER_PASSED = re.compile(
    r"orders.*\.txt|ATT\d+\.\w+|map\.png|(?:public-)?record\.json\.gz|winmail\.dat|.*\.(?:asc|sig|p7s|vcf)",
    re.IGNORECASE,
)
"""What holds orders or a side's own secrets, and what mail programs attach unasked."""
_DOCUMENT = re.compile(r".*\.(?:docx?|odt|rtf|pdf|pages|xlsx?|ods|csv|zip|html?|eml|dat)", re.IGNORECASE)


@dataclass
class Reading(Sorted):
    kind: Automatic | Literal["orders", "empty", "refused"] = "empty"
    files: dict[str, bytes] = field(default_factory=dict)
    """What is attached for the opponent, by name, in a game that passes files."""
    refusals: list[Fault] = field(default_factory=list)
    """What is wrong with the mail as a whole."""

    def take_words_as(self, line: str) -> None:
        """Put an order or a command in the place of the player's words, which as a whole say that."""
        self.entries = [Entry(line), *(each for each in self.entries if not each.doubt and each.text not in _ANSWERS)]
        self.skipped = [each for each in self.skipped if each not in self.said]

    @property
    def faults(self) -> list[Fault]:
        return [*self.refusals, *self.doubts[:_MOST_FAULTS]]

    @property
    def orders(self) -> list[str]:
        """List the orders and commands to carry out: none, if anything is in doubt."""
        return [] if self.faults else self.understood


def read(raw: bytes, vocabulary: Vocabulary, return_path: str | None = None) -> Reading:
    if kind := classify(raw, return_path):
        return Reading(kind=kind)
    return read_content(raw, vocabulary)


def read_content(
    raw: bytes,
    vocabulary: Vocabulary,
    *,
    passes_files: bool = False,
    sent: SentText | None = None,
    people: Collection[str] = (),
) -> Reading:
    """Read a person's mail, or just its signed part. `sent` is the mail that it answers, and `people` its players."""
    try:
        message = mime.parse(raw)
        names = " ".join([*people, mime.decoded_header(message, "From").partition("<")[0]])
        parts = _Parts(vocabulary, passes_files, sent or SentText(), set(re.findall(r"\w+", names.lower())))
        parts.add(message)
        found = _merged([parts.body(), *(parts.sort(lines) for lines in parts.files)], vocabulary)
    except Unreadable as error:
        return Reading(refusals=[Fault(0, "", str(error))], kind="refused")
    _end_as_said(found, vocabulary)
    found.skipped += [f"(the attachment {name}, which is not plain text)" for name in parts.unread]
    found.files = parts.passed
    if not found.entries and (command := _subject_command(message, vocabulary)):
        found.entries = [Entry(command)]
    found.kind = "refused" if found.faults else "orders" if found.entries or found.files else "empty"
    return found


def _end_as_said(found: Reading, vocabulary: Vocabulary) -> None:
    """End the phase if the words below the last order say to, as "I pass too, we need a rest" does."""
    played = list(filter(vocabulary.is_game_order, found.understood))
    if not vocabulary.question or any(line in ENDINGS or verb_of(line) == "accept" for line in played):
        return
    if answers.passes(found.closing, vocabulary):
        said, ending = found.closing, "done" if played else "pass"
    elif played and (said := answers.resting_others(found.closing, vocabulary)):
        ending = "done"
    else:
        return
    found.entries = [each for each in found.entries if not (each.doubt and each.text in said)]
    found.entries.append(Entry(ending, typed=" ".join(said)))
    found.skipped = [line for line in found.skipped if line not in said]


def _subject_command(message: Message, vocabulary: Vocabulary) -> str | None:
    """Return a one-word command, such as `help`, from the subject of a mail that says nothing else."""
    word = tidy.as_order(visible(mime.subject(message)).partition(" token.")[0])
    return word if word in vocabulary.commands and vocabulary.reads(word) else None


@dataclass
class _Parts:
    vocabulary: Vocabulary
    passes_files: bool
    sent: SentText
    people: Collection[str]
    plain: list[Line] = field(default_factory=list)
    """The body. A picture in the middle splits it into several parts, which are joined again here."""
    rich: list[Line] = field(default_factory=list)
    """The body again, from HTML wherever the mail offers a choice."""
    files: list[list[Line]] = field(default_factory=list)
    passed: dict[str, bytes] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    characters: int = 0
    lines: int = 0

    def add(self, part: Message, bodies: tuple[list[Line], ...] | None = None) -> None:
        bodies = (self.plain, self.rich) if bodies is None else bodies
        kind, name = part.get_content_type(), _file_name(part)
        if kind.startswith("message/"):
            return  # a forwarded mail is a quote
        if part.is_multipart():
            self._add_children(part, bodies)
        elif self.passes_files and name and not _NEVER_PASSED.fullmatch(name) and not _is_decoration(part):
            self._pass_on(part, name)
        elif name or part.get_content_disposition() == "attachment":
            if _TEXT_FILE.fullmatch(name or "orders") and kind.startswith(("text/", "application/octet-stream")):
                self.files.append(self._lines(part, wrapped=False))
            elif _DOCUMENT.fullmatch(name):
                self.unread.append(name)
        elif kind in ("text/plain", "text/html", "text/markdown") or kind.startswith("multipart/"):
            lines = self._lines(part, wrapped=True)
            for body in bodies:
                body += lines

    def _pass_on(self, part: Message, name: str) -> None:
        """Keep an attachment for the opponent. A file of orders may hold secrets, so it is never passed by mistake."""
        if name.lower().endswith(".txt") and self.sort(fixed(mime.text_of(part)[:20_000], wrapped=False)).understood:
            raise Unreadable(f"{name} has orders in it. Call it orders.txt to send them, or zip it to pass it on")
        self.passed[f"{len(self.passed)}-{name}" if name in self.passed else name] = mime.content(part)

    def _add_children(self, part: Message, bodies: tuple[list[Line], ...]) -> None:
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if part.get_content_subtype() != "alternative" or len(children) < 2:
            for child in children:
                self.add(child, bodies)
            return
        plain = next((child for child in children if child.get_content_type() == "text/plain"), children[0])
        rich = next((child for child in children[::-1] if child is not plain and _has_html(child)), None)
        self.add(plain, bodies[:1] if rich is not None else bodies)
        if rich is not None:
            self.add(rich, bodies[1:])

    def _lines(self, part: Message, *, wrapped: bool) -> list[Line]:
        text = mime.text_of(part)
        if part.get_content_type() == "text/html" or re.match(r"\s*+<(?:!doctype|html|div|body|p)\b", text, re.I):
            lines = [Line(line) for line in markup.lines_of(text)]
            self._count(len(lines), sum(len(line.text) for line in lines))
            return lines
        self._count(len(text[:MOST_TEXT_CHARACTERS].splitlines()), len(text))
        if wrapped and str(part.get_param("format", "")).lower() == "flowed":
            delete_space = str(part.get_param("delsp", "")).lower() == "yes"
            return flowed(text, delete_space=delete_space, begins_order=self._begins_order)
        return fixed(text, wrapped=wrapped)

    def _count(self, lines: int, characters: int) -> None:
        self.lines, self.characters = self.lines + lines, self.characters + characters
        if self.lines > MOST_TEXT_LINES or self.characters > MOST_TEXT_CHARACTERS:
            raise Unreadable(f"A mail's text may have {MOST_TEXT_LINES:,} lines and a million characters at most")

    def _begins_order(self, line: str) -> bool:
        return self.vocabulary.begins_order(tidy.as_order(visible(line)))

    def sort(self, lines: list[Line]) -> Sorted:
        return self._read(lines)[0]

    def _read(self, lines: list[Line]) -> tuple[Sorted, list[Line]]:
        typed = quotes.new_text(lines, self.vocabulary, self.sent)
        return sort_lines(typed, self.vocabulary, self.people), [line for line in typed if line.text]

    def body(self) -> Sorted:
        """Choose between the two bodies. HTML shows best where lines really end, and plain text what is quoted."""
        plain, plain_text = self._read(self.plain)
        if self.rich == self.plain:
            return plain
        rich, rich_text = self._read(self.rich)
        only_rich, only_plain = _missing(rich.entries, plain_text), _missing(plain.entries, rich_text)
        unseen_in_plain = _missing(only_rich, self.plain)
        if not rich_text or len(unseen_in_plain) < len(only_rich):
            return plain  # the HTML has a quote that its markup does not show
        if not plain.entries or (rich.entries and not only_plain and not only_rich):
            return rich
        # What is wrong in plain text alone was garbled by its conversion from the HTML.
        only_plain = [entry for entry in only_plain if not entry.doubt or not rich.entries]
        if not rich.entries or len(_missing(only_plain, self.rich)) < len(only_plain):
            return plain
        reason, hint = "this is struck out, or missing from the mail's HTML", "If you mean it, send it again."
        rich.entries += [Entry(each.text, Fault(1, each.text, reason, hint=hint)) for each in only_plain]
        return rich


def _missing(entries: list[Entry], lines: list[Line]) -> list[Entry]:
    """Give the entries that are nowhere in the lines, whatever the spacing and the line ends."""
    whole = "".join(_letters(line.text) for line in lines) if entries else ""
    return [entry for entry in entries if _letters(entry.typed or entry.text)[:60] not in whole]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", tidy.as_order(text[:100_000]))


def _is_decoration(part: Message) -> bool:
    """Say whether the part is a picture within the mail's HTML, such as a logo or our map in the quote."""
    return (
        "Content-ID" in part
        and part.get_content_maintype() == "image"
        and part.get_content_disposition() != "attachment"
    )


def _has_html(part: Message) -> bool:
    return any(each.get_content_type() == "text/html" for each in part.walk())


def _file_name(part: Message) -> str:
    name = part.get_param("filename", "", "content-disposition") or part.get_param("name", "")
    return visible(str(name)[-100:]).removesuffix("?=")


def _merged(sources: list[Sorted], vocabulary: Vocabulary) -> Reading:
    """Join the body and the attached files. Two different scripts are refused: nothing says which comes first."""
    merged, scripts = Reading(), list[list[str]]()
    for source in sources:
        script = list(_script(source.understood, vocabulary))
        repeated = script in scripts
        if script and not repeated:
            scripts.append(script)
        merged.entries += [entry for entry in source.entries if not (repeated and entry.text in script)]
        merged.skipped += source.skipped
        merged.said += source.said
        merged.closing += source.closing
    if len(scripts) > 1:
        hint = "Put them all in the mail's text, or all in one attached file."
        merged.refusals.append(Fault(0, "", "This mail has different orders in two places", hint=hint))
    return merged


def _script(orders: list[str], vocabulary: Vocabulary) -> Iterator[str]:
    """Yield the lines whose sequence matters."""
    return (order for order in orders if verb_of(order) not in (*vocabulary.commands, "standing"))


def all_text(message: Message) -> Iterator[str]:
    """Yield the text of every part, quotes included. A forwarded mail is left out."""
    if message.get_content_maintype() == "message":
        return
    if message.is_multipart():
        for child in message.get_payload():
            if isinstance(child, Message):
                yield from all_text(child)
    elif message.get_content_type() == "text/html":
        yield "\n".join(markup.lines_of(mime.text_of(message))).replace("\xa0", " ")
    elif message.get_content_maintype() in ("text", "application"):
        yield mime.text_of(message)
