"""Renders the Markdown of the reference, the lessons and the manual. Raw HTML in it stays text."""

from collections.abc import Callable, Iterator
from itertools import count

from django.utils.safestring import SafeString, mark_safe
from markdown_it.token import Token

from games.kit.reference import markdown

_PARSER = markdown()


def as_html(text: str, target: Callable[[str], str], figure: Callable[[int], str] | None = None) -> SafeString:
    """Render a text. `target` gives a link's URL, or nothing to leave only its words; `figure`, a diagram's HTML."""
    tokens, numbers = _PARSER.parse(text), count(1)
    for token in tokens:
        if token.children:
            token.children = list(_retargeted(token.children, target))
        elif token.info == "diagram" and figure:
            token.type, token.content = "html_block", figure(next(numbers))
        elif token.type in _AROUND_TABLE:
            token.type, token.content = "html_block", _AROUND_TABLE[token.type]
        elif token.type in ("th_open", "td_open"):
            token.attrs.pop("style", None)  # the content security policy forbids it
    return mark_safe(_PARSER.renderer.render(tokens, _PARSER.options, {}))


_AROUND_TABLE = {"table_open": '<div class="scrolls" tabindex="0"><table>', "table_close": "</table></div>"}


def _retargeted(inline: list[Token], target: Callable[[str], str]) -> Iterator[Token]:
    url = ""
    for token in inline:
        if token.type == "link_open":
            url = token.attrs["href"] = target(str(token.attrs["href"]))
        if url or token.type not in ("link_open", "link_close"):
            yield token
