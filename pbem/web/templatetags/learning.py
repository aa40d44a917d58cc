"""Define the template tags for lessons, scenario sizes and links to the rules."""

from django import template
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString

from games.kit.contract import AnyGame, Scenario
from pbem.learning import lessons
from pbem.matches.models import Match
from pbem.reports import citations, sizes
from pbem.web import markup

register = template.Library()
register.simple_tag(lessons.look_at, name="lesson_place")
register.simple_tag(lessons.standings, name="lesson_standings")
register.simple_tag(lessons.has_won, name="has_won")
register.simple_tag(sizes.size_of, name="size_of")


@register.filter
def first_scenario(game: AnyGame) -> Scenario:
    return game.scenarios(game.components())[0]


@register.filter
def rule_links(text: object, match: Match | str) -> SafeString:
    """Link the rules that a text cites. Outside a match, where the template gives an empty string, it links none."""
    if not isinstance(match, Match):
        return escape(text)
    return citations.linked(str(text), match.rules, reverse("learning:match-rules", args=[match.id]))


@register.filter
def option_links(text: str, game: AnyGame) -> SafeString:
    """Link the rule number that ends an optional rule's description. The text may be HTML already."""
    return citations.linked(text, game, reverse("learning:rules", args=[game.name]), citations.CLOSING_NUMBER)


@register.filter
def lesson_text(text: str, match: Match) -> SafeString:
    """Render a lesson's Markdown, whose links name topics and charts."""
    url, topics = reverse("web:match", args=[match.id]), match.rules.reference.topics
    return markup.as_html(text, lambda slug: f"{url}rules/{slug}/" if slug in topics else f"{url}charts/#{slug}")


@register.simple_tag
def citation_pattern() -> str:
    return citations.CITATION.pattern
