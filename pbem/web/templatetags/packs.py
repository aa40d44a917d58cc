"""Supplies the templates in `packs/slots` with a match's pack differences and files."""

from django import template
from django.core.paginator import Page, Paginator

from games.kit.pack_io.differences import Difference
from pbem.matches.models import Match, Seat
from pbem.packs import library, report_notes, turn_files
from pbem.packs.presenters import may_see_differences, seats_with_proposals

register = template.Library()
register.filter(report_notes.open_proposal)
register.filter(seats_with_proposals)

_SHOWN = 15


@register.simple_tag(takes_context=True)
def shown_differences(context: template.RequestContext, match: Match) -> "Page[Difference] | None":
    if not may_see_differences(context.request.user, match):
        return None
    return Paginator(library.from_shipped(match), _SHOWN).page(1)


@register.filter
def difference_count(match: Match) -> int:
    return len(library.from_shipped(match))


@register.filter
def passed_files(seat: Seat) -> list[turn_files.TurnFile]:
    return turn_files.passed(seat)[::-1]
