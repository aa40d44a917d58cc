"""Read the fields of the pages' requests. Those of an action come from its declaration instead."""

from types import SimpleNamespace
from typing import Any

from django import forms
from django.http import QueryDict

from pbem.matches.drafts import MOST_CHARACTERS


class Text(forms.Field):
    """Takes text as it was typed, with plain line ends and no NUL character, and cuts it to a length if given one."""

    def __init__(self, most: int | None = None) -> None:
        super().__init__(required=False)
        self.most = most

    def clean(self, value: str | None) -> str:
        return (value or "").replace("\r\n", "\n").replace("\x00", "")[: self.most]


class Number(forms.IntegerField):
    """Takes a whole number that a page wrote. Anything else counts as the default."""

    def __init__(self, default: int = 0) -> None:
        super().__init__(min_value=0, max_value=999_999_999, initial=default)

    def clean(self, value: str | None) -> Any:
        try:
            return super().clean(value)
        except forms.ValidationError:
            return self.initial


class Button(forms.Field):
    """Says whether a button or a flag with this name was sent, even with no value."""

    def clean(self, value: str | None) -> bool:
        return value is not None


def read(form: type[forms.Form], data: QueryDict) -> SimpleNamespace:
    """Return every field's value. The forms here refuse nothing: what they are passed to does that."""
    bound = form(data)
    bound.full_clean()
    return SimpleNamespace(**bound.cleaned_data)


class Query(forms.Form):
    """Holds what a page's URL may say after the question mark."""

    side = Text()
    page = Number(1)
    after = Number(-1)
    pack = Text()
    q = Text(200)


class SignIn(forms.Form):
    email = Text()
    next = Text()
    time_zone = Text()


class MapQuery(forms.Form):
    """Holds the draft so far, and the hex, piece or further lines that the map asks about."""

    text = Text(MOST_CHARACTERS)
    hex = Text()
    piece = Text()
    lines = Text(MOST_CHARACTERS)
    step = Number()


class OrderBox(forms.Form):
    """Holds the order box, and which page's edit of which revision of the draft it is."""

    text = Text()
    step = Number()
    page = Text(40)
    edit = Number()
    seen = Number(-1)
    keep_old = forms.BooleanField(required=False)


class Orders(forms.Form):
    """Holds orders to send, and any signature. A form with one line, and no box, names the page to go `back` to."""

    text = Text()
    step = Number()
    ending = Text(20)
    """The line that a button adds to the box's text, such as `done`. It is sent, but is no part of the draft."""
    back = Text()
    salt = Text()
    seen = Text()
    link = Text()
    sig = Text()


class EarlierDraft(forms.Form):
    id = Number()
    discard = forms.BooleanField(required=False)


class NewMatch(forms.Form):
    """Holds those fields of the page that `StartMatch` takes in another shape."""

    opponent = Text()
    address = Text()
    option = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    offers_drafts = forms.BooleanField(required=False)
    open_to_spectators = forms.BooleanField(required=False)


class MailSettings(forms.Form):
    """Holds the account page's checkboxes, which a browser leaves out when they are not ticked."""

    text_only = forms.BooleanField(required=False)
    no_pictures = forms.BooleanField(required=False)
    confirm_orders = forms.BooleanField(required=False)


class AddressChange(forms.Form):
    action = Text()
    email = Text()


class NewToken(forms.Form):
    name = Text()
