"""Declares where the referee calls code in the layers above it. `pbem/wiring.py` lists that code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.conf import settings
from django.dispatch import Signal
from django.utils.module_loading import import_string

from pbem.matches.models import Match, Notice, Seat
from pbem.reports.report import Attachment
from pbem.reports.underlay import Underlay

Owners = Callable[[list[Any]], Mapping[Any, str | None]]


class Job(NamedTuple):
    due: Callable[[], Iterable[Any]]
    """Lists the keys of a bounded number of due rows, the oldest first."""
    run: Callable[[Any], object]
    """Does one row's work, if it is still due. It may be called twice, and at the same time."""
    owners: Owners | None = None
    """Maps each key to the match that its work counts against. A job that runs the rules or draws maps needs this,
    so that `pbem serve` runs it in a worker process."""
    in_turns: bool = False
    """Set if `run` does only a part, and returns True while more is due."""


@dataclass
class Hooks:
    jobs: dict[str, Job]
    channels: dict[str, Callable[[Notice], Callable[[], None] | None]]
    """A channel sends a notice or raises. It may return a function to call when the notice is marked sent."""
    report_notes: Sequence[Callable[[Seat, str], Iterable[str]]]
    """Each returns sentences for the top of a side's report of that status, such as its event's terms."""
    deadline_note: Callable[[Seat], str]
    """Returns a sentence that says by when a side must answer, or nothing."""
    report_files: Sequence[Callable[[Seat, int, int], Iterable[Attachment]]]
    """Each returns files for a side's report of the steps after the first number, up to the second."""
    map_scan: Callable[[Match, str], Underlay | None]
    why_no_substitute: Callable[[Match], str]
    declining_forfeits: Callable[[Match], bool]
    staff_idles: Callable[[Match], bool]
    """Tells whether the staff only passes, as it does in most lessons."""
    receivers: Sequence[tuple[Signal, Callable[..., None]]]


def hooks() -> Hooks:
    """Return the site's hooks. A setting names them, as one names the URLs, so that no import points upwards."""
    found: Hooks = import_string(settings.HOOKS)
    return found
