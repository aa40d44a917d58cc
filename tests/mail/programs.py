"""Imitates what mail programs do to a real report and to the lines typed around it. Nothing here uses the reader."""

import html
import re
import textwrap
from email.message import EmailMessage
from typing import NamedTuple

from tests.mail.clients import ATTRIBUTION, ENCODINGS, HEADER_BLOCK, TYPING

INTRODUCTIONS = [
    ATTRIBUTION,
    "Le mar. 10 mars 2026 à 09:00, The referee <referee@example.org> a écrit :",
    "10.03.2026 09:00 - The referee <referee@example.org>",
    f"{'_' * 32}\n{HEADER_BLOCK}\n",
    "-----Original Message-----\nFrom: The referee\nSent: 10 March 2026 09:00\nTo: Marta\nSubject: Your move\n",
    "",
]
MARKS = ["> ", "> ", ">", "> > ", "| ", ": ", "REF> ", "    ", "", ""]
WRAPS = ["kept", "marks-repeated", "marks-lost", "refilled"]
"""How a quoted line that is too long is broken. `refilled` first runs each paragraph's lines together."""
PLACES = ["top", "top", "bottom", "inline"]
BODIES = ["plain", "wrapped", "double-spaced", "flowed", "delsp", "html", "both", "run-together"]
CONTAINERS = ['<blockquote type="cite">{}</blockquote>', '<div class="yahoo_quoted">{}</div>', "<hr><div>{}</div>"]


class Program(NamedTuple):
    typing: str
    introduction: str
    mark: str
    wrap: str
    place: str
    body: str
    container: str
    encoding: tuple[str, str]
    width: int
    trims: bool
    """Whether the player cuts the quote down to a passage."""

    @classmethod
    def any(cls, chance):
        choices = (list(TYPING), INTRODUCTIONS, MARKS, WRAPS, PLACES, BODIES, CONTAINERS, ENCODINGS)
        return cls(*map(chance.choice, choices), chance.randint(60, 78), chance.random() < 0.25)


class Passage(NamedTuple):
    lines: list[str]
    quoted: bool = False
    markup: str = ""


def reply(report, opening, orders, closing, program, chance):
    """Return a reply with no addresses. `orders` holds lists of lines, between which the quote may stand."""
    from_html = program.body in ("html", "both", "run-together")
    page = re.search(r"(?s)<body[^>]*>(.*)</body>", report.get_body(("html",)).get_content())[1]
    quote = (_as_text(page) if from_html else report.get_body(("plain",)).get_content()).splitlines()
    if program.trims:
        start = chance.randrange(len(quote) // 2)
        quote, page = quote[start : start + chance.randint(5, 40)], ""
    introduction, typed = Passage(program.introduction.split("\n")), [line for each in orders for line in each]
    if program.place == "inline":
        cuts = sorted(chance.choices(range(1, len(quote)), k=len(orders)))
        passages = [Passage([*opening, ""]), introduction]
        for start, end, lines in zip([0, *cuts], cuts, orders, strict=False):
            passages += [Passage(quote[start:end], True), Passage(["", *lines, ""] if chance.random() < 0.7 else lines)]
        passages += [Passage(quote[cuts[-1] :], True), Passage(["", *closing])]
    else:
        own, theirs = (
            [Passage(["", *opening, "", *typed, "", *closing, ""])],
            [introduction, Passage(quote, True, page)],
        )
        passages = own + theirs if program.place == "top" else theirs + own
    return _message([each for each in passages if each.lines], program, chance)


def _message(passages, program, chance):
    message, options = EmailMessage(), dict(zip(("charset", "cte"), program.encoding, strict=True))
    if program.body == "html":
        message.set_content(_html(passages, program, chance), subtype="html", **options)
        return message
    params = {"flowed": {"format": "flowed"}, "delsp": {"format": "flowed", "delsp": "yes"}}.get(program.body, {})
    lines = [line for each in passages for line in (_quoted if each.quoted else _typed)(each.lines, program)]
    message.set_content(("\n\n" if program.body == "double-spaced" else "\n").join(lines), params=params, **options)
    if program.body in ("both", "run-together"):
        message.add_alternative(_html(passages, program, chance), subtype="html", **options)
    return message


def _broken(line, width):
    return textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False) or [""]


def _flowed(line, program, mark=""):
    """RFC 3676: a closing space joins a line to the next, and `delsp` adds one that the reader takes away."""
    pieces = [line] if line == "-- " else _broken(line, program.width)
    pieces = [piece + ("  " if program.body == "delsp" else " ") for piece in pieces[:-1]] + pieces[-1:]
    return [mark + (" " * (not mark and piece.startswith((" ", ">", "From ")))) + piece for piece in pieces]


def _typed(lines, program):
    if program.body == "plain":
        return lines
    if program.body == "run-together":
        return ["".join(paragraph.split("\n")) for paragraph in "\n".join(lines).split("\n\n")]
    if program.body in ("flowed", "delsp"):
        return [piece for line in lines for piece in _flowed(line, program)]
    return [piece for line in lines for piece in ([line] if line == "-- " else _broken(line, program.width))]


def _quoted(lines, program):
    if program.body in ("flowed", "delsp"):
        return [piece if line else ">" for line in lines for piece in _flowed(line, program, "> ")]
    if program.wrap == "refilled":
        lines = [each for paragraph in "\n".join(lines).split("\n\n") for each in (" ".join(paragraph.split()), "")]
    if program.wrap == "marks-lost":
        return [piece for line in lines for piece in _broken(program.mark + line, program.width)]
    if program.wrap != "kept":
        lines = [piece for line in lines for piece in _broken(line, program.width - len(program.mark))]
    return [(program.mark + line).rstrip() for line in lines]


def _html(passages, program, chance):
    line_form = chance.choice(["<div>{}</div>", "{}<br>", '<p class="MsoNormal">{}<o:p></o:p></p>\n'])

    def markup(passage):
        lines = (
            re.sub(r"\bUnsubscribe$", r'<a href="https://example.com/x">\g<0></a>', html.escape(each))
            for each in passage.lines
        )
        text = passage.markup or "".join(line_form.format(line or "&nbsp;") for line in lines)
        return program.container.format(text) if passage.quoted else text

    first, *rest = map(markup, passages)
    # Gmail leaves what is typed below or within the quote inside the quote's own div.
    return f'<div dir="ltr">{first}</div>' + chance.choice(["{}", '<div class="gmail_quote">{}</div>']).format(
        "".join(rest)
    )


def _as_text(page):
    """Make the plain part that a program derives from the HTML which it quotes."""
    text = " ".join(page.split())
    for pattern, written in (
        (r'<img [^>]*?alt="([^"]*)"[^>]*>', r"[image: \1]\n"),
        (r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', r"\2 &lt;\1&gt;"),
        (r"</?b>", "*"),
        (r"</t[dh]>", " "),
        (r"<br>|</(?:p|tr|div|li|h\d)>|<h\d[^>]*>", "\n"),
        (r"<[^>]*>", ""),
    ):
        text = re.sub(pattern, written, text)
    return "\n".join(line.strip() for line in html.unescape(text).splitlines())
