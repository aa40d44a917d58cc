"""Renders the Markdown of the reference, the lessons and the manual. Raw HTML in it stays text."""

from collections.abc import Callable, Iterator
from itertools import count, pairwise

from django.utils.safestring import SafeString
from django.utils.text import slugify
from markdown_it.token import Token

from games.kit.reference import markdown

_PARSER = markdown()


def as_html(text: str, target: Callable[[str], str], figure: Callable[[int], str] | None = None) -> SafeString:
    """Render a text. `target` gives a link's URL, or nothing to leave only its words; `figure`, a diagram's HTML."""
    tokens, numbers = _PARSER.parse(text), count(1)
    for token, following in pairwise([*tokens, Token("", "", 0)]):
        if token.children:
            token.children = list(_retargeted(token.children, target))
        elif token.type == "heading_open":
            token.attrs["id"] = slugify(following.content)
        elif token.info == "diagram" and figure:
            token.type, token.content = "html_block", figure(next(numbers))
        elif token.type in _AROUND_TABLE:
            token.type, token.content = "html_block", _AROUND_TABLE[token.type]
        elif token.type in ("th_open", "td_open"):
            token.attrs.pop("style", None)  # the content security policy forbids it
    return SafeString(_PARSER.renderer.render(tokens, _PARSER.options, {}))


_AROUND_TABLE = {"table_open": '<div class="scrolls" tabindex="0"><table>', "table_close": "</table></div>"}


def _retargeted(inline: list[Token], target: Callable[[str], str]) -> Iterator[Token]:
    """Yield the tokens with each link's URL put in. Images are left out, since the site serves none of the manual's."""
    url = ""
    for token in inline:
        if token.type == "link_open":
            url = token.attrs["href"] = target(str(token.attrs["href"]))
        if token.type != "image" and (url or token.type not in ("link_open", "link_close")):
            yield token
