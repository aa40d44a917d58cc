from functools import cache
from zoneinfo import available_timezones

from django import forms

from pbem.accounts.models import Player


@cache
def time_zones() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name or name == "UTC")


class ProfileForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(choices=lambda: [(name, name.replace("_", " ")) for name in time_zones()])

    class Meta:
        model = Player
        fields = ["name", "time_zone", "text_only", "no_pictures", "confirm_orders"]

    def clean_name(self) -> str:
        """A name goes into mail headers, so it is one line."""
        name: str = self.cleaned_data["name"]
        if not name.isprintable():
            raise forms.ValidationError("A name is one line of ordinary characters.")
        return name
