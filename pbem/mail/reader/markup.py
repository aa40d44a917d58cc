"""HTML mail as plain lines, with `>` before those that the markup shows to be quoted."""

import html
import re
from collections.abc import Iterator

from pbem.mail.reader.mime import Unreadable

MOST_TAGS = 100_000

# One pass with no backtracking. `html.parser` takes quadratic time on unclosed tags in some Pythons that we support.
_TAG = re.compile(r"<!--|<(/?)([a-zA-Z!?][^\s<>/]*+)((?:\"[^\"]{0,2000}+\"|[^<>])*+)>")
_BLOCKS = re.compile(r"p|div|li|[uod]l|d[dt]|tr|table|h[1-6r]|pre|blockquote|section|article|header|footer|center")
_EMPTY = re.compile(r"br|hr|img|meta|link|input|col|wbr|base|area|[!?].*")
_UNSEEN = ("style", "script", "title", "xml", "template")
_QUOTE = re.compile(r"gmail_quote|yahoo_quoted|protonmail_quote|zmail_extra|OLK_SRC_BODY|type=.?cite", re.IGNORECASE)
_QUOTE_TO_END = re.compile(r"divRplyFwdMsg|reference-message-container|isReplyContent", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none|line-through", re.IGNORECASE)
_MOST_OPEN = 300


def lines_of(markup: str) -> list[str]:
    page = _Page()
    for count, (text, closing, name, attributes) in enumerate(_tokens(markup)):
        if count > MOST_TAGS:
            raise Unreadable(f"A mail may have {MOST_TAGS:,} HTML tags at most")
        page.write(text)
        if closing:
            page.close(name)
        elif name:
            page.open(name, attributes)
    page.end_line()
    return page.lines


def _tokens(markup: str) -> Iterator[tuple[str, bool, str, str]]:
    """Each tag with the text before it: (text, whether it closes, name, attributes)."""
    at = 0
    while tag := _TAG.search(markup, at):
        yield markup[at : tag.start()], bool(tag[1]), (tag[2] or "").lower(), (tag[3] or "")[:2000]
        at = tag.end()
        if tag[0] == "<!--":
            end = markup.find("-->", at)
            at = end + 3 if end >= 0 else len(markup)
    yield markup[at:], False, "", ""


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._line: list[str] = []
        self._open: list[str] = []
        self._within: list[frozenset[str]] = [frozenset()]
        """For each open element, which of quoted, unseen and preformatted hold inside it."""
        self._rest_is_quoted = False

    def open(self, name: str, attributes: str) -> None:
        if name == "br" or _BLOCKS.fullmatch(name):
            self.end_line(even_if_empty=name == "br")
        elif name in ("td", "th"):
            self.write(" ")
        self._rest_is_quoted |= bool(_QUOTE_TO_END.search(attributes))
        effects = set()
        if name == "blockquote" or _QUOTE.search(attributes):
            self.end_line()
            effects.add("quoted")
        # An order that the player has struck out is not an order.
        if name in (*_UNSEEN, "s", "strike", "del") or _HIDDEN.search(attributes):
            effects.add("unseen")
        if name in ("pre", "textarea") or re.search(r"white-space\s*:\s*pre", attributes):
            effects.add("preformatted")
        if _EMPTY.fullmatch(name) or attributes.endswith("/"):
            return
        if len(self._open) < _MOST_OPEN or effects - self._within[-1]:
            self._open.append(name)
            self._within.append(self._within[-1] | effects)

    def close(self, name: str) -> None:
        if name == "br" or _BLOCKS.fullmatch(name):
            self.end_line()
        if name not in self._open:
            return
        depth = len(self._open) - 1 - self._open[::-1].index(name)
        if "quoted" in self._within[-1] - self._within[depth]:
            self.end_line()
        del self._open[depth:], self._within[depth + 1 :]

    def write(self, source: str) -> None:
        if "unseen" in self._within[-1] or not source:
            return
        text = html.unescape(re.sub(r"&#[0-9]{8,}", "", source))
        first, *others = text.split("\n") if "preformatted" in self._within[-1] else [text]
        self._line.append(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self._line.append(line)

    def end_line(self, *, even_if_empty: bool = False) -> None:
        text, self._line = re.sub(r"[ \t\r\n]+", " ", "".join(self._line)).lstrip(" "), []
        if text or even_if_empty:
            self.lines.append(f"> {text}" if self._rest_is_quoted or "quoted" in self._within[-1] else text)
