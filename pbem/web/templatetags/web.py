"""Define the template tags and filters for the web door's pages."""

import re

from django import template
from django.apps import apps
from django.template import Context, TemplateDoesNotExist
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from pbem.lobby import invitations
from pbem.matches import playing_host
from pbem.reports import report

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: Context, name: str) -> SafeString:
    """Render every app's `APP/slots/NAME.html` in the page's context."""
    assert context.template is not None
    parts = []
    for app in apps.get_app_configs():
        try:
            found = context.template.engine.get_template(f"{app.label}/slots/{name}.html")
        except TemplateDoesNotExist:
            continue
        parts.append(found.render(context))
    return mark_safe("".join(parts))


@register.filter
def with_code(text: str) -> SafeString:
    """Set what stands between backticks as code."""
    pieces = (format_html("<code>{}</code>" if n % 2 else "{}", piece) for n, piece in enumerate(text.split("`")))
    return format_html_join("", "{}", ((piece,) for piece in pieces))


register.filter("length_note", report.length_note)
register.filter("balance_note", report.balance_note)
register.filter("invitation_progress", invitations.progress)
register.filter("waits_for_host", playing_host.waits_for_host)
register.filter("host_warning", playing_host.warning_about)
register.filter("host_notes", playing_host.notes)


@register.filter
def gist(goal: str) -> str:
    """Shorten a goal to one whole sentence for a phone's line, without its asides and its ways of scoring."""
    first = re.split(r"\. |, by ", re.sub(r" \(.*?\)", "", goal))[0]
    return f"{first.rstrip('.').replace('victory points', 'VP')}." if goal else ""


@register.filter
def points(number: float) -> str:
    """Write victory points with a half as ½, as the games do."""
    return re.sub(r"(\b0)?\.5$", "½", f"{number:g}")
