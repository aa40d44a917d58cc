"""Starts lessons, and follows a player's way through them."""

import re
import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Literal, NamedTuple

from django.db.models import F
from django.utils import timezone

from games.kit.contract import AnyGame
from games.kit.engine.lesson_progress import Progress, advance
from games.kit.errors import Refused
from games.kit.events import Resigned
from games.kit.lessons import Lesson, LessonStep
from games.kit.sides import SIDES
from pbem.accounts.models import Player
from pbem.learning.models import LessonAttempt
from pbem.matches import referee
from pbem.matches.models import Match, Seat
from pbem.matches.window import Window

MOST_A_DAY = 100


def start(player: Player, game: AnyGame, lesson: Lesson) -> Match:
    """Begin a lesson in a new practice match, and call off the player's earlier attempt at it."""
    attempts = LessonAttempt.objects.filter(match__seats__player=player)
    if attempts.filter(match__created__gt=timezone.now() - timedelta(days=1)).count() >= MOST_A_DAY:
        raise Refused(f"A player may start {MOST_A_DAY} lessons a day")
    for earlier in attempts.filter(match__game=game.name, slug=lesson.slug, match__finished=None):
        referee.end(earlier.match, "the lesson was started again", decided=False)
    players: list[Player | Literal["staff"]] = [player if side == lesson.side else referee.STAFF for side in SIDES]
    # With no `created_by`, it takes nothing from the player's allowance of matches.
    match = referee.create_match(
        game.name, lesson.scenario, players, lesson.options, pack=game.lesson_pack, sandbox=True
    )
    LessonAttempt.objects.create(match=match, slug=lesson.slug)
    referee.join(match.seat(lesson.side), secrets.token_hex(16), door="web")
    return match


def staff_idles(match: Match) -> bool:
    """Tell whether the match is a lesson whose opponent only passes."""
    attempt = LessonAttempt.objects.filter(match=match).first() if match.sandbox else None
    return bool(attempt and attempt.lesson and attempt.lesson.opponent == "idle")


class Place(NamedTuple):
    """Says where a player stands in a lesson."""

    lesson: Lesson
    number: int
    done: list[LessonStep]
    step: LessonStep | None
    """The step to do now, or None when all are done."""
    following: Lesson | None
    hexes: list[str]
    """Where the step takes place, for the map to open on."""
    mentioned: list[str]
    """The places that its text speaks of, which the map shows too if they fit."""


def look_at(window: Window) -> Place | None:
    """Note the steps that the position has done, and return the player's place. A match that is no lesson has none."""
    match, game = window.match, window.match.rules
    attempt = LessonAttempt.objects.filter(match=match).first() if match.sandbox else None
    if attempt is None or (lesson := attempt.lesson) is None or window.viewer != lesson.side:
        return None
    is_open = not attempt.passed and not match.due_since
    events = [type(each.event).__name__ for each in window.events()] if is_open else []
    if is_open and Resigned.__name__ not in events:
        now = advance(game, lesson, Progress(attempt.steps, attempt.events), window.view, events)
        if now.steps > attempt.steps:
            attempt.steps, attempt.events, attempt.passed = *now, now.steps == len(lesson.steps)
            attempt.save()
    number = game.lessons.index(lesson) + 1
    step, following = next(iter(lesson.steps[attempt.steps :]), None), next(iter(game.lessons[number:]), None)
    ordered = [word for line in step.orders for word in line.split()] if step else []
    done = lesson.steps[: attempt.steps]
    text = f"{step.say if step else ''} {done[-1].learnt if done else lesson.intro}"
    mentioned = _hexes_named(re.findall(r"[\w/-]+", text), window)
    return Place(lesson, number, done, step, following, _hexes_named(ordered, window), mentioned)


def _hexes_named(words: Iterable[str], window: Window) -> list[str]:
    """Return the hexes that these words name, and those of the units that they name."""
    stands = {piece.name: piece.hex or "" for piece in window.briefing.scene.pieces}
    return [name for name in dict.fromkeys(stands.get(word, word) for word in words) if name in window.board.grid]


def has_won(visitor: object, game: AnyGame, scenario: str) -> bool:
    """Tell whether the visitor has won a match of this scenario."""
    won = Seat.objects.filter(match__game=game.name, match__scenario=scenario, match__winner=F("side"))
    return isinstance(visitor, Player) and won.filter(player=visitor).exists()


class Standing(NamedTuple):
    """Says what a player has done of one lesson."""

    lesson: Lesson
    passed: bool
    open: LessonAttempt | None
    """An attempt that can be gone on with."""


def standings(visitor: object, game: AnyGame) -> list[Standing]:
    """List a game's lessons with the visitor's progress, which is none for one who is not signed in."""
    own = LessonAttempt.objects.filter(match__game=game.name).select_related("match")
    attempts = list(own.filter(match__seats__player=visitor)) if isinstance(visitor, Player) else []
    passed = {each.slug for each in attempts if each.passed}
    begun = {each.slug: each for each in attempts if not each.passed and not each.match.finished}
    return [Standing(lesson, lesson.slug in passed, begun.get(lesson.slug)) for lesson in game.lessons]
