"""Serve a match's events, rolls, past scenes and the record."""

from functools import partial
from typing import Annotated, Any

import msgspec
from django.http import Http404
from msgspec import Meta, Struct

from games.kit.contract import AnyGame
from games.kit.scene import Scene, Trace
from pbem.api.base import Count, MatchEndpoint, Page, Paging, operation
from pbem.api.protocol import Topics
from pbem.matches.window import SeenEvent, Window
from pbem.reports.citations import topics_of
from pbem.trust.exports import View


class Since(Paging, kw_only=True):
    after: Annotated[Count, Meta(description="Only the steps after this one.")] = 0


class Happening(Struct):
    step: int
    text: str
    heading: bool
    private: Annotated[bool, Meta(description="Not both sides were told.")]
    traces: list[Trace]
    fields: Annotated[dict[str, Any], Meta(description="The event as the record holds it; `is` gives its kind.")]
    topics: Topics


class Roll(Struct):
    step: int
    audience: str
    faces: int
    value: int
    why: str
    reads: Annotated[int, Meta(description="The value as reports give it: 0 for face 10 of a die read from 0 to 9.")]


class RecordView(Struct):
    view: Annotated[View, Meta(description="By default the fullest that you may have.")] | None = None


def _happening(game: AnyGame, told: SeenEvent) -> Happening:
    event, text = told.event, told.event.text()
    fields, topics = msgspec.to_builtins(event), topics_of([text], game)
    return Happening(told.step, text, event.heading, told.private, [*event.traces()], fields, topics)


def scene_after(window: Window, step: int) -> Scene:
    if not 1 <= step <= window.match.steps:
        raise Http404
    return window.scene_after(step)


class Events(MatchEndpoint):
    @operation()
    def get(self, query: Since) -> Page[Happening]:
        """List the events that your side was told, the oldest first. Once the match is over, it lists all."""
        return self.page(self.window.events(query.after), query, partial(_happening, self.match.rules))


class Rolls(MatchEndpoint):
    @operation()
    def get(self, query: Since) -> Page[Roll]:
        """List the dice that your side was shown, the oldest first."""
        window = self.window
        return self.page(
            window.rolls(query.after), query, lambda roll: Roll(**roll._asdict(), reads=window.as_read(roll).value)
        )


class PastScene(MatchEndpoint):
    @operation()
    def get(self, step: int) -> Scene:
        """Get the pieces, markers and scores as your side knew them after a step. Steps count from 1."""
        return scene_after(self.window, step)


class Record(MatchEndpoint):
    @operation(media="application/json")
    def get(self, query: RecordView) -> bytes:
        """Get the signed record, in the format `pbem1`, for `pbem verify`."""
        return self.window.export(query.view)
