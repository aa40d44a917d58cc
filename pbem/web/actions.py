"""Make an action's form, and the view that takes it. `posting.FormsActOnce` sees that a form acts once."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from msgspec import Struct
from msgspec import inspect as types

from games.kit.errors import Refused
from pbem.action_list import actions_about
from pbem.actions import ACCOUNT, SEAT, PlayerAction, Subject, Unconfirmed, perform
from pbem.actions.reading import Parameter, from_text, parameters
from pbem.web import form_keys
from pbem.web.access import View, Viewing, complain, match_view, player_of
from pbem.web.forms import Button, Text, read

A = TypeVar("A", bound=PlayerAction)
_MOST_FILE_BYTES = 64 << 20
_QUESTION = "unconfirmed action"
Buttons = Mapping[str, type[PlayerAction]]
"""Says which action each value of a form's `action` stands for. A form without one sends the empty string."""


class _Pressed(forms.Form):
    action = Text(60)
    confirmed = Button()


def form_fields(kind: type[Struct], prefix: str = "") -> dict[str, forms.Field]:
    """Make a form field for each of the action's fields."""
    fields: dict[str, forms.Field] = {}
    for each in parameters(kind):
        if isinstance(each.type, types.StructType):
            fields |= form_fields(each.type.cls, f"{prefix}{each.name}_")
        else:
            fields[prefix + each.name] = _field(each)
    return fields


def _field(each: Parameter) -> forms.Field:
    shared: dict[str, Any] = {"required": each.required, "initial": each.default, "help_text": each.description}
    match each.type:
        case types.IntType(ge=least, le=most):
            return forms.IntegerField(min_value=least, max_value=most, **shared)
        case types.BoolType():
            return forms.TypedChoiceField(choices=[(True, "Yes"), (False, "No")], **shared)
        case types.LiteralType(values=values):
            return forms.ChoiceField(choices=[(value, value) for value in values], **shared)
        case types.DateType():
            return forms.DateField(widget=forms.DateInput({"type": "date"}), **shared)
        case types.BytesType():
            return forms.FileField(**shared)
    return forms.CharField(max_length=getattr(each.type, "max_length", None), **shared)


def read_action(request: HttpRequest, kind: type[A], **more: Any) -> A:
    """Build the action from the posted form, which may hold the fields of other actions as well."""
    lists = [each.name for each in parameters(kind) if isinstance(each.type, types.ListType)]
    typed: dict[str, Any] = {}
    for name, field in form_fields(kind).items():
        value = field.widget.value_from_datadict(request.POST, request.FILES, name)
        if isinstance(value, str):
            typed[name] = Text().clean(" ".join(request.POST.getlist(name)) if name in lists else value).strip()
        elif value is not None:
            typed[name] = value.read(_MOST_FILE_BYTES + 1)
    return from_text(kind, typed | more)


def act(request: HttpRequest, buttons: Buttons, subject: Any, page: str, **more: Any) -> HttpResponse:
    """Do the posted action, and redirect to a page that shows the answer, the refusal or a question."""
    pressed = read(_Pressed, request.POST)
    request.session.pop(_QUESTION, None)
    try:
        kind = buttons.get(pressed.action)
        if kind is None:
            raise Refused("There is no such action")
        action = read_action(request, kind, **more)
        outcome = perform(action, subject, player_of(request), "web", ask=not pressed.confirmed)
    except Unconfirmed as warning:
        return _ask(request, str(warning), page)
    except Refused as refusal:
        complain(request, refusal)
        return redirect(page)
    if outcome.said:
        messages.success(request, outcome.said)
    return redirect(outcome.page or page)


def _ask(request: HttpRequest, warning: str, page: str) -> HttpResponse:
    own = ("csrfmiddlewaretoken", form_keys.FIELD)
    fields = [(name, value) for name, values in request.POST.lists() if name not in own for value in values]
    request.session[_QUESTION] = {"warning": warning, "url": request.get_full_path(), "fields": fields, "back": page}
    return redirect("actions:confirm")


@login_required
@require_safe
def confirm(request: HttpRequest) -> HttpResponse:
    """Show an action's warning, with a form that posts the action again as confirmed."""
    question = request.session.get(_QUESTION)
    return render(request, "web/confirm.html", question) if question else redirect("web:home")


def action_view(about: Subject, buttons: Buttons | None = None, page: str = "") -> View:
    """Make a view for the given actions, or else for all about the subject. `page` names the page to go to next.

    The path's `key` names the subject, or its `code` the match. Its other arguments are fields of the action.
    """
    offered = buttons or actions_about(about, "web")
    route = page if ":" in page else f"web:{page or 'account'}"

    def on_seat(request: HttpRequest, viewing: Viewing, **more: Any) -> HttpResponse:
        return act(request, offered, viewing.held, viewing.url(page or "about"), **more)

    def on_other(request: HttpRequest, key: Any = None, **more: Any) -> HttpResponse:
        subject = about.find(player_of(request), key)
        after = reverse(route) if page or about is ACCOUNT else subject.get_absolute_url()
        return act(request, offered, subject, after, **more)

    guarded: Callable[..., Any] = login_required(require_POST(on_other))
    return match_view("POST")(on_seat) if about is SEAT else guarded
