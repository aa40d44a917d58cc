"""Declares the events that several topics report, and the modifiers that they show."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Audience, Side


class Modifier(Struct, frozen=True):
    amount: int
    why: str


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.amount for modifier in modifiers)


def format_modifiers(modifiers: Iterable[Modifier]) -> str:
    return "".join(f", {modifier.amount:+} {modifier.why}" for modifier in modifiers)


def format_parts(parts: Iterable[Modifier]) -> str:
    return ", ".join(f"{part.why} {part.amount}" for part in parts)


def format_notes(notes: Sequence[str]) -> str:
    return f" ({'; '.join(notes)})" if notes else ""


class Announced(Event):
    """Reports a plain fact that no other event covers."""

    news: str
    says = "{news}"


def announce(news: str, audience: Audience = ALL) -> Flow[None]:
    yield from tell(audience, Announced(news))


class Placed(Event):
    units: list[str]
    place: str
    says = "{units}: placed in {place}."


class Moved(Event):
    side: Side
    force: str
    path: list[str]
    flying: bool = False

    def text(self) -> str:
        if self.flying:
            length = f"{len(self.path) - 1} hexes" if len(self.path) > 2 else "1 hex"
            return f"{self.force} flew {length} from {self.path[0]} to {self.path[-1]}."
        return f"{self.force} moved {' - '.join(self.path)}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("flight" if self.flying else "move", self.side, self.path)]


def format_column(heading: str) -> str:
    return f", column {heading}" if heading else ""
