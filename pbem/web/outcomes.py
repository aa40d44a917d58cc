"""Tells how each attack came out, in one line without its arithmetic."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from games.kit.events import Event
from games.kit.sides import SIDES
from pbem.reports.summary import news_of


@dataclass
class Attack:
    name: str
    outcomes: list[str] = field(default_factory=list)
    consequences: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lead = f"{self.name}: {'; '.join(self.outcomes)}." if self.outcomes else f"{self.name}."
        return " ".join([lead, *self.consequences])


def split_attacks(events: Iterable[Event]) -> tuple[list[Attack], list[Event]]:
    """Return the attacks, and the events that belong to none. An attack lasts until a heading or a move."""
    attacks: list[Attack] = []
    rest: list[Event] = []
    current: Attack | None = None
    for event in events:
        kinds = {trace.kind for trace in event.traces()}
        if (name := event.attack_name()) or (event.attack_outcome() and not current):
            attacks.append(current := Attack(name or "The attack"))
        elif event.heading or (current and current.outcomes and kinds & {"move", "flight"}):
            current = None
        if current is None or not news_of([event]) or "move" in kinds:
            rest.append(event)
        elif outcome := event.attack_outcome():
            current.outcomes.append(outcome)
        elif event.notable or kinds & {"loss", "retreat"} or any("loss" in event.alarms(side) for side in SIDES):
            current.consequences.append(event.text())
    return attacks, rest
