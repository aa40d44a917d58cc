"""Define a match's time control. It is public, and entry 0 of the record pins it."""

from collections.abc import Mapping
from datetime import datetime, time
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from games.kit.errors import Refused

Hours = Annotated[int, Meta(ge=0, le=24 * 365)]

_AT_A_TIME_OUT = {
    "claim": "the opponent may claim the win or give more time",
    "draft": "the saved draft is sent; if there is none, the opponent may claim the win or give more time",
    "staff": "the staff stands in",
}


class TimeControl(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: Literal["none", "fixed", "bank"] = "none"
    hours: Hours = 0
    """For each decision, or in the bank at the start."""
    increment_hours: Hours = 0
    cap_hours: Hours = 0
    """The most that the bank holds; 0 for no cap."""
    grace_hours: Hours = 0
    free_weekends: bool = False
    vacation_days: Annotated[int, Meta(ge=0, le=365)] = 0
    time_out: Literal["claim", "draft", "staff"] = "claim"

    @classmethod
    def read(cls, terms: Mapping[str, Any]) -> "TimeControl":
        """Check and build a time control from a match's `clock` or a request, or raise `Refused`."""
        try:
            control = msgspec.convert(dict(terms), cls, strict=False)
        except msgspec.ValidationError as error:
            raise Refused(f"That is not a time control: {error}") from error
        if control.kind == "none":
            return cls()
        if not control.hours:
            raise Refused("A clock needs at least one hour")
        if control.kind == "fixed":
            return msgspec.structs.replace(control, increment_hours=0, cap_hours=0)
        if control.cap_hours and control.cap_hours < control.hours:
            raise Refused("The bank's cap is less than what it starts with")
        return control

    @classmethod
    def from_fields(cls, fields: Mapping[str, str]) -> "TimeControl":
        """Read the fields whose names begin with `clock_`. One that is empty or left out is 0 or off."""
        given = {name: fields.get(f"clock_{name}", "").strip() for name in cls.__struct_fields__}
        return cls.read({name: value for name, value in given.items() if value})

    def as_json(self) -> dict[str, Any]:
        terms: dict[str, Any] = msgspec.to_builtins(self)
        return terms

    def __str__(self) -> str:
        if self.kind == "none":
            return "There is no clock."
        main = f"{span(self.hours)} for each decision"
        if self.kind == "bank":
            cap = f", up to {span(self.cap_hours)}" if self.cap_hours else ""
            main = f"a bank of {span(self.hours)}, which gains {span(self.increment_hours)} with each decision{cap}"
        extras = [
            f"{span(self.grace_hours)} of grace" if self.grace_hours else "",
            "free weekends" if self.free_weekends else "",
            f"{span(self.vacation_days * 24)} of vacation" if self.vacation_days else "",
        ]
        return (
            f"Each side has {'; '.join(filter(None, [main, *extras]))}. At a time-out {_AT_A_TIME_OUT[self.time_out]}."
        )


USUAL = TimeControl("fixed", 72, grace_hours=12, vacation_days=14)


def span(hours: int) -> str:
    count, unit = (hours // 24, "day") if hours and hours % 24 == 0 else (hours, "hour")
    return f"{count} {unit}{'' if count == 1 else 's'}"


def time_of_day(text: str) -> time | None:
    """Read a time such as 7:30. Empty text is no time."""
    try:
        return datetime.strptime(text.strip(), "%H:%M").time() if text.strip() else None
    except ValueError as error:
        raise Refused("Write the time of day as 07:30") from error
