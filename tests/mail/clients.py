"""Imitations of mail programs: each writes a reply around the same script."""

import html
import textwrap
from email.message import EmailMessage
from typing import NamedTuple

ATTRIBUTION = "On Tue, 10 Mar 2026 at 09:00, The Referee of the Thursday Club <referee@example.org> wrote:"
HEADER_BLOCK = "Von: Referee <referee@example.org>\nGesendet: 10.03.2026 09:00\nAn: Blau\nBetreff: Zug 4"
FULL_WIDTH = str.maketrans("0123456789/", "０１２３４５６７８９／")

TYPING = {
    "as-is": lambda number, line: line,
    "phone": lambda number, line: f"{line.capitalize()}.",
    "numbered": lambda number, line: f"{number}. {line}",
    "bullets": lambda number, line: f"- {line}",
    "full-width": lambda number, line: line.translate(FULL_WIDTH),
    "shouted": lambda number, line: line.upper(),
}
QUOTING = ("top", "bottom", "header-block", "attribution")
BODIES = ("plain", "wrapped", "flowed", "delsp", "html", "both", "attached")
ENCODINGS = (("utf-8", "8bit"), ("utf-8", "quoted-printable"), ("utf-8", "base64"), ("gb18030", "base64"))


class Style(NamedTuple):
    typing: str = "as-is"
    quoting: str = "top"
    body: str = "plain"
    encoding: tuple[str, str] = ENCODINGS[0]
    width: int = 72


def reply(orders, report, style):
    typed = [TYPING[style.typing](number, line) for number, line in enumerate(orders, start=1)]
    own = ["Hello,", "", *(["See the file."] if style.body == "attached" else typed), "", "Kind regards,", "Marta", ""]
    charset, cte = style.encoding
    message = EmailMessage()
    if style.body == "html":
        message.set_content(_html(own, report, style), subtype="html", charset=charset, cte=cte)
        return message
    params = {"flowed": {"format": "flowed"}, "delsp": {"format": "flowed", "delsp": "yes"}}.get(style.body, {})
    message.set_content(_plain(own, report, style), charset=charset, cte=cte, params=params)
    if style.body == "both":
        message.add_alternative(_html(own, report, style), subtype="html", charset=charset, cte=cte)
    elif style.body == "attached":
        message.add_attachment("\r\n".join(typed).encode("utf-8-sig"), "text", "plain", filename="orders.txt")
    return message


def _wrap(line, style):
    if style.body == "delsp":
        return " \n".join(line[at : at + style.width] for at in range(0, len(line), style.width)).replace("\n ", "\n  ")
    pieces = textwrap.wrap(line, style.width, break_long_words=False, break_on_hyphens=False)
    return {"wrapped": "\n".join(pieces), "both": "\n".join(pieces), "flowed": " \n".join(pieces)}.get(style.body, line)


def _plain(own, report, style):
    text = "\n".join(_wrap(line, style) for line in own)
    attribution = _wrap(ATTRIBUTION, style)
    marked = "\n".join(f"> {line}" for line in report.splitlines())
    return {
        "top": f"{text}\n{attribution}\n{marked}\n",
        "bottom": f"{attribution}\n{marked}\n\n{text}\n",
        "header-block": f"{text}\n{'_' * 32}\n{HEADER_BLOCK}\n\n{report}\n",
        "attribution": f"{text}\n{attribution}\n\n{report}\n",
    }[style.quoting]


def _html(own, report, style):
    def divs(lines):
        return "".join(f"<div>{html.escape(line).replace(' ', '&nbsp;', 1) or '<br>'}</div>" for line in lines)

    text, quoted, attribution = divs(own), divs(report.splitlines()), divs([ATTRIBUTION])
    return {
        "top": f"{text}{attribution}<blockquote>{quoted}</blockquote>",
        "bottom": f"{attribution}<blockquote type=cite>{quoted}</blockquote>{text}",
        "header-block": f"{text}<hr>{divs(HEADER_BLOCK.splitlines())}{quoted}",
        "attribution": f"{text}<div class=yahoo_quoted>{attribution}{quoted}</div>",
    }[style.quoting]
