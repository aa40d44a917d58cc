"""Loads a game's lessons, each a few steps to play in a small scenario."""

import tomllib
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from games.kit.reference import slug_of
from games.kit.sides import Side


class LessonStep(Struct, forbid_unknown_fields=True):
    """Asks the player to do one thing. It is done when all that it gives of `until`, `event` and `finished` hold."""

    say: str
    """What to click, and why, in Markdown."""
    orders: list[str]
    """One way to do it, in one submission."""
    learnt: str = ""
    until: str = ""
    """A condition of the order language."""
    event: str = ""
    """The class name of an event that the player is told."""
    finished: bool = False

    def __post_init__(self) -> None:
        if not (self.until or self.event or self.finished):
            raise ValueError("a step needs until, event or finished")


class Lesson(Struct, forbid_unknown_fields=True):
    slug: str
    title: str
    scenario: str
    side: Side
    intro: str
    steps: list[LessonStep]
    opponent: Literal["idle", "staff"] = "idle"
    options: list[str] = []

    @classmethod
    def read(cls, file: Path) -> "Lesson":
        try:
            return msgspec.convert(tomllib.loads(file.read_text(encoding="utf-8")) | {"slug": slug_of(file)}, cls)
        except (ValueError, msgspec.ValidationError) as error:
            raise ValueError(f"{file.name}: {error}") from error
