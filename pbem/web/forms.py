"""Read the fields of the pages' requests. Those of an action come from its declaration instead."""

from typing import Any

from django import forms
from django.http import QueryDict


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


def read(form: type[forms.Form], data: QueryDict) -> dict[str, Any]:
    """Return every field's value. The forms here refuse nothing: what they are passed to does that."""
    bound = form(data)
    bound.full_clean()
    return bound.cleaned_data


class SideQuery(forms.Form):
    side = Text()
