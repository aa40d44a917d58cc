"""Turns HTML mail into plain lines, with `>` before those that the markup shows to be quoted."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.mail.reader.mime import Unreadable

MOST_TAGS, MOST_DEPTH = 100_000, 5000

_NESTING = re.compile(r"<(/?)(?!(?:br|img|p|li|td|tr)\b)[a-z]", re.IGNORECASE)
_BLOCKS = re.compile(r"p|div|li|[uod]l|d[dt]|tr|table|h[1-6r]|pre|blockquote|section|article|header|footer|center")
# An order that the player has struck out is not an order.
_UNSEEN = ("style", "script", "title", "xml", "template", "s", "strike", "del")
_HIDDEN = re.compile(r"display\s*:\s*none|line-through", re.IGNORECASE)
_QUOTE_FOLLOWS = re.compile(
    r"yahoo_quoted|protonmail_quote|zmail_extra|OLK_SRC_BODY|divRplyFwdMsg|reference-message-container|isReplyContent",
    re.IGNORECASE,
)
"""These wrap a quote that shows no marks, so a player may well type inside them."""
_SEPARATOR = "-----Original Message-----"


def lines_of(markup: str) -> list[str]:
    if markup.count("<") > MOST_TAGS:
        raise Unreadable(f"A mail may have {MOST_TAGS:,} HTML tags at most")
    # An HTML parser's time grows with the square of the depth.
    if max(accumulate((-1 if closing else 1 for closing in _NESTING.findall(markup)), initial=0)) > MOST_DEPTH:
        raise Unreadable(f"A mail may have {MOST_DEPTH:,} levels of HTML at most")
    page = _Page()
    pending: list[LexborNode | str | None] = [LexborHTMLParser(markup.encode(errors="replace")).root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            page.end(node)
        elif node and node.is_text_node:
            page.write(node.text_content or "")
        elif node and node.is_element_node and node.tag:
            page.start(node.tag, {name: value or "" for name, value in node.attributes.items()})
            pending += [node.tag, *reversed(list(node.iter(include_text=True)))]
    page.end_line()
    return page.lines


class _Context(NamedTuple):
    """Holds the state that text inside an element inherits."""

    depth: int = 0
    is_unseen: bool = False
    is_preformatted: bool = False
    link: str = ""


class _Page:
    """Collects lines as the elements are walked."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[tuple[str, str]] = []
        """The line so far: each text with its link."""
        self._contexts = [_Context()]

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        outer, style = self._contexts[-1], attributes.get("style", "")
        if name == "br" or _BLOCKS.fullmatch(name):
            self.end_line(even_if_empty=name == "br")
        elif name in ("td", "th"):
            self.write(" ")
        if not outer.depth and _QUOTE_FOLLOWS.search(f"{attributes.get('id')} {attributes.get('class')}"):
            self.end_line()
            self.lines.append(_SEPARATOR)
        self._contexts.append(
            _Context(
                min(outer.depth + _is_quote(name, attributes), 9),
                outer.is_unseen or name in _UNSEEN or bool(_HIDDEN.search(style)),
                outer.is_preformatted
                or name in ("pre", "textarea")
                or bool(re.search(r"white-space\s*:\s*pre", style)),
                attributes.get("href", "") if name == "a" else outer.link,
            )
        )

    def end(self, name: str) -> None:
        if _BLOCKS.fullmatch(name):
            self.end_line()
        self._contexts.pop()

    def write(self, text: str) -> None:
        context = self._contexts[-1]
        if context.is_unseen:
            return
        for index, line in enumerate(text.split("\n") if context.is_preformatted else [text]):
            if index:
                self.end_line(even_if_empty=True)
            self._pieces.append((line, context.link))

    def end_line(self, *, even_if_empty: bool = False) -> None:
        pieces, self._pieces = self._pieces, []
        text = re.sub(r"[ \t\r\n]+", " ", "".join(words for words, _ in pieces)).lstrip(" ")
        links = [link for words, link in pieces if words.strip()]
        if links and all(link.startswith(("http", "mailto:")) for link in links):
            text += f" <{links[0][:200]}>"  # as plain text shows it, so that a footer's link is no command
        if text or even_if_empty:
            self.lines.append(f"{'> ' * self._contexts[-1].depth}{text}")


def _is_quote(name: str, attributes: Mapping[str, str]) -> bool:
    """Tell a quote from Gmail's "indent", which is a blockquote with no border."""
    is_indent = bool(re.search(r"border\s*:\s*none", attributes.get("style", ""))) and "40px" in attributes["style"]
    return (name == "blockquote" and not is_indent) or (name == "div" and attributes.get("type") == "cite")
