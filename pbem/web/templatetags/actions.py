"""Render the forms that are made from actions' declarations."""

from typing import Any

from django import forms, template

from pbem.accounts.models import Player
from pbem.action_list import SUBJECTS, actions_about
from pbem.web.actions import form_fields

register = template.Library()


@register.inclusion_tag("web/parts/action_forms.html", takes_context=True)
def action_form(context: template.Context, about: str, subject: Any, url: str, names: str) -> dict[str, Any]:
    """Render a form for each of the named actions that the visitor may do. `url` is the subject's `do/` route."""
    player, kinds, shown = context["user"], actions_about(SUBJECTS[about], "web"), []
    for name in names.split() if subject and isinstance(player, Player) else ():
        if not (kind := kinds[name]).why_not(subject, player):
            form = forms.Form(auto_id=f"{name}-%s", label_suffix="")
            form.fields = form_fields(kind)
            label = name.replace("-", " ").capitalize()
            shown.append({"name": name, "label": label, "help": kind.help(), "ask": kind.confirmation, "form": form})
    return {"actions": shown, "url": url}


@register.inclusion_tag("web/parts/action_forms.html", takes_context=True)
def more_actions(context: template.Context, about: str, subject: Any, url: str, placed: str) -> dict[str, Any]:
    """Render a "More" list of the subject's actions, apart from those that a template has `placed` by hand."""
    others = [name for name in actions_about(SUBJECTS[about], "web") if name not in placed.split()]
    return action_form(context, about, subject, url, " ".join(others)) | {"heading": "More"}
