"""Declares events, which say what happened in a game. The record holds only their fields, so wording may change."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from games.kit.scene import Trace
from games.kit.sides import Side


class Event(Struct, tag=True, tag_field="is", omit_defaults=True):
    """Records something that happened. Its class name and its fields, which are plain data, are stored for good."""

    says: ClassVar[str] = ""
    """A format string over the fields; lists are joined with commas. Or override `text`."""
    heading: ClassVar[bool] = False
    """Whether this opens a part of the report, as the start of a phase does."""
    notable: ClassVar[bool] = False
    """Whether a report's opening lines quote it. They quote losses in any case."""

    def text(self) -> str:
        fields = msgspec.structs.asdict(self)
        return self.says.format_map(
            {k: ", ".join(map(str, v)) if isinstance(v, list) else v for k, v in fields.items()}
        )

    def attack_name(self) -> str:
        """Say who attacked what, with no full stop, if this event opens an attack."""
        return ""

    def attack_outcome(self) -> str:
        """Say how the attack came out, in a few plain words with no dice, if this event decides one."""
        return ""

    def is_routine(self) -> bool:
        """Tell whether a mailed report leaves this out, as it does a pass that changes nothing."""
        return False

    def is_caused_by(self, later: "Event") -> bool:
        """Tell whether this happened on the way during a move, which the rules tell only once it is over."""
        return False

    def traces(self) -> Iterable[Trace]:
        return ()

    def enclosures(self) -> Iterable[tuple[str, str]]:
        """Return the SHA-256 and name of each file that goes with this event."""
        return ()

    def alarms(self, side: Side) -> Iterable[str]:
        """Return what this means for a side's conditions. The kit has `attacked` and `loss`; a game may add more."""
        return ()


class TurnBegan(Event):
    turn: int
    time: str = ""
    heading = True

    def text(self) -> str:
        return f"Turn {self.turn} ({self.time})" if self.time else f"Turn {self.turn}"


class PhaseBegan(Event):
    title: str
    says = "{title}"
    heading = True


class Skipped(Event):
    line: str
    reason: str
    rule: str = ""

    @property
    def was_tried(self) -> bool:
        """Tell whether the line allowed for failing."""
        return self.line.startswith("try ") or " then try " in self.line

    def text(self) -> str:
        rule = f" (rule {self.rule})" if self.rule else ""
        return f'Skipped "{self.line}": {self.reason.rstrip(".")}{rule}.'


class Lapsed(Event):
    lines: list[str]
    reason: str

    def text(self) -> str:
        return f"These orders of yours lapsed, because {self.reason.rstrip('.')}: {'; '.join(self.lines)}."

    def is_routine(self) -> bool:
        return self.reason == "the turn ended" and all(line.startswith("pass") for line in self.lines)


class StandingFired(Event):
    order: str
    answer: list[str]

    def text(self) -> str:
        return f'Your "{self.order}" answered for you: {"; ".join(self.answer) or "nothing"}.'


class Resigned(Event):
    side: str
    says = "{side} resigned."
    notable = True


class DrawAgreed(Event):
    says = "The players agreed to a draw."


class Ended(Event):
    verdict: str
    says = "The match is over: {verdict}."
    heading = True


class RevisionAdopted(Event):
    revision: int
    says = "From here on the match is played under revision {revision} of the rules."
    notable = True


class PlayedAgain(Event):
    says = "The order in progress is played again under those rules. Every die that was rolled keeps its value."


class PackCorrected(Event):
    pack: str
    says = "As both players agreed, the pack is corrected from here on. The match's components page lists what changed."
    notable = True


class Checkpointed(Event):
    """Holds the referee's own copy of the match, from which a replay can start."""

    saved: str
    says = "The position was stored."


EventLog = list[dict[str, Any]]
"""One audience's events in one step. A private event's `@` counts the public events before it.

Public events are not numbered, since a gap in the numbers would betray a private one.
"""


def causes_first(events: Sequence[Event]) -> list[int]:
    """Return the indexes of one step's events, with each move ahead of what happened on its way."""
    order: list[int] = []
    for index, event in enumerate(events):
        place = len(order)
        while place and events[order[place - 1]].is_caused_by(event):
            place -= 1
        order.insert(place, index)
    return order


def interleave(public: EventLog, *private: EventLog) -> EventLog:
    """Merge one step's public and private events into the order in which they happened."""
    placed = [((index, 1), event) for index, event in enumerate(public)]
    placed += [((event["@"], 0), event) for log in private for event in log]
    return [event for _, event in sorted(placed, key=lambda pair: pair[0])]
