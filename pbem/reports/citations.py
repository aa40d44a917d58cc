"""Leads from the rule numbers in a text to the topics that explain them."""

import re
from collections.abc import Iterable

from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe

from games.kit.contract import AnyGame
from games.kit.reference import RULE_NUMBER
from games.kit.words import listed

CITATION = re.compile(rf"\b[Rr]ule ({RULE_NUMBER})")
CLOSING_NUMBER = re.compile(rf"(?<=\()({RULE_NUMBER})(?=\)\.)")
"""An optional rule's description ends with its bare number."""
_MOST_NAMED = 6


def linked(text: str, game: AnyGame, rules_url: str, pattern: re.Pattern[str] = CITATION) -> SafeString:
    """Escape a text, and link each rule that it cites to that topic under `rules_url`, if there is such a URL."""

    def link(found: re.Match[str]) -> str:
        topic = game.reference.for_rule(found[1]) if rules_url else None
        if topic is None:
            return found[0]
        return format_html('<a href="{}{}/" title="{}">{}</a>', rules_url, topic.slug, topic.title, found[0])

    return mark_safe(pattern.sub(link, conditional_escape(text)))


def spelt_out(description: str) -> str:
    """Put "rule" before the number that ends an option's description."""
    return CLOSING_NUMBER.sub(r"rule \1", description)


def topics_of(lines: Iterable[str], game: AnyGame) -> dict[str, str]:
    """Return the slug of the topic for each rule number that these lines cite."""
    topics = ((number, game.reference.for_rule(number)) for line in lines for number in CITATION.findall(line))
    return {number: topic.slug for number, topic in topics if topic}


def help_note(lines: Iterable[str], game: AnyGame) -> str:
    """Say how to have the rules that these lines cite sent by mail. It names each topic once."""
    first_number: dict[str, str] = {}
    for number, slug in topics_of(lines, game).items():
        first_number.setdefault(slug, number)
    commands = [f'"help {number}"' for number in first_number.values()][:_MOST_NAMED]
    commands += ['"help" with any other number'] * (len(first_number) > _MOST_NAMED)
    return f"To have a rule explained, reply {listed(commands, 'or')}." if commands else ""
