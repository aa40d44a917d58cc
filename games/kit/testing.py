"""Builds and plays positions for tests, and has the checks that every game's tests share."""

import ast
import random
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, Self, TypeVar

from games.kit.board import Board, HexRow, HexsideRow, MapSheet
from games.kit.contract import AnyGame, Game
from games.kit.engine.briefing import brief
from games.kit.engine.dry_run import check, preview
from games.kit.engine.lesson_progress import Progress, advance
from games.kit.engine.players import PLAYERS, random_player
from games.kit.engine.runner import Step, Table
from games.kit.engine.selfplay import Dealer, Tally, play
from games.kit.engine.staff_drafts import explained_draft
from games.kit.errors import Fault, Refused
from games.kit.events import Event
from games.kit.lessons import Lesson
from games.kit.questions import Interrupt, options_of
from games.kit.reference import RULE_NUMBER
from games.kit.search.general import General, knowledge_of
from games.kit.search.intents import Intent
from games.kit.search.rollouts import Rollout
from games.kit.sides import ALL, Audience, Side, other
from games.kit.state import GameState
from games.kit.syntax import Phrase, grammar

S = TypeVar("S", bound=GameState[Any])
E = TypeVar("E", bound=Event)

_FOG_BUDGET, _FOG_ROLLOUT = 24, 10


def blank_board(
    terrain: str,
    hexes: Mapping[str, str] | None = None,
    hexsides: Mapping[str, str] | None = None,
    *,
    size: tuple[int, int] = (20, 20),
    sheet: MapSheet | None = None,
    letter: str = "",
) -> Board:
    """Make a map of one terrain, from 0101 up.

    `hexes` gives a hex's terrain and then its features: {"0505": "rough woods"}. `hexsides` gives features to each
    side along a chain of hexes: {"0101 0102 0103": "road"}.
    """
    rows = []
    for name in (f"{letter}{a:02}{b:02}" for a in range(1, size[0] + 1) for b in range(1, size[1] + 1)):
        kind, *features = (hexes or {}).get(name, terrain).split()
        rows.append(HexRow(name, kind, features))
    sides = [
        HexsideRow(one, another, features.split())
        for chain, features in (hexsides or {}).items()
        for one, another in zip(chain.split(), chain.split()[1:], strict=False)
    ]
    board = Board(sheet or MapSheet(), rows, sides)
    for side in sides:
        assert board.grid.distance(side.hex, side.neighbour) == 1, f"{side.hex} is not next to {side.neighbour}"
    return board


class Trial(Generic[S]):
    """Plays a position with scripted dice, by sending orders as a player would.

    Rolling more dice than were scripted fails the test, unless `then` gives a value for all the rest. A ten-sided die
    that reads 0 is scripted as 0. `standing` gives each side's standing orders, set before anything is played.
    """

    def __init__(
        self,
        game: Game[Any, S],
        state: S,
        dice: Iterable[int] = (),
        *,
        then: int | None = None,
        standing: Mapping[Side, str] | None = None,
    ) -> None:
        self.game, self.table = game, Table(game, state, checked=True)
        self.dice, self.then = list(dice), then
        self.rolls: list[tuple[Audience, int, str]] = []
        self.told: list[tuple[Audience, Event]] = []
        for side, lines in (standing or {}).items():
            self.table.submit(side, lines)
        self._step()

    @property
    def state(self) -> S:
        state: S = self.table.state
        return state

    def __getitem__(self, name: str) -> Any:
        """Return a unit, in a game whose state keeps them by name in `units`."""
        return self.table.state.units[name]

    def _die(self, audience: Audience, faces: int, why: str) -> int:
        value = self.dice.pop(0) if self.dice else self.then
        assert value is not None, f"no die was scripted for: {why}"
        value = 10 if (value, faces) == (0, 10) else value
        assert 1 <= value <= faces, f"{value} is not on a die of {faces} faces, rolled for: {why}"
        self.rolls.append((audience, value, why))
        return value

    def _step(self) -> Step:
        step = self.table.step(self._die)
        self.told += step.events
        for _, event in step.events:
            assert event.text(), f"{event!r} has no wording"
        return step

    def send(self, side: Side, *lines: str, dice: Iterable[int] = ()) -> Self:
        """Check and submit the lines, and play on if every awaited side is in."""
        self.dice += dice
        text = "\n".join(lines)
        self.table.submit(side, check(self.table, side, text).submission.script)
        if self.table.ready:
            self._step()
        return self

    def refused(self, side: Side, *lines: str) -> Fault:
        """Assert that the lines are refused, and return the first fault."""
        try:
            check(self.table, side, "\n".join(lines))
        except Refused as refusal:
            return refusal.faults[0]
        raise AssertionError(f"these orders were accepted: {lines}")

    def breaks(self, *lines: str) -> str:
        """Return the rule under which the awaited side's lines are refused."""
        return self.refused(next(iter(self.table.awaited)), *lines).rule

    def preview(self, side: Side, *lines: str) -> str:
        foreseen = preview(self.table, side, "\n".join(lines)).foreseen
        return "\n".join(text for each in foreseen for text in (each.order, *each.notes))

    def asked(self, side: Side) -> Any:
        """Return the question that the side is being asked, or None."""
        return self.table.awaited.get(side)

    def events(self, kind: type[E]) -> list[E]:
        return [event for _, event in self.told if isinstance(event, kind)]

    def last(self, kind: type[E]) -> E:
        return self.events(kind)[-1]

    def report(self, side: Side) -> str:
        """Return all that the side has been told, in words."""
        return "\n".join(event.text() for audience, event in self.told if audience in (ALL, side))


def fields_in(words: Iterable[str]) -> dict[str, Any]:
    """Read a test's shorthand for a unit's fields: `field=value`, or a bare flag."""
    pairs = (word.partition("=") for word in words)
    return {name: value if given else True for name, given, value in pairs}


def all_that_is_shown(table: Table, side: Side, probes: Sequence[str] = ()) -> list[object]:
    """Return a side's view, briefing, overlays, options, built-in players' orders, and some scripts' previews.

    Reports and pictures are made from the briefing and the side's events alone. For a fog test, compare this for two
    tables that differ only in what the side cannot know.
    """
    game, view, chance = table.game, table.view(side), random.Random(0)
    shown: list[object] = [view.encode(), brief(table, side)]
    shown.append({name: sorted(hexes) for name, hexes in game.overlays(view, None).items()})
    scripts = list(probes)
    if (question := table.awaited.get(side)) is not None:
        actors = list(question.actors(view))
        shown += [actors, *(options_of(question, view, actor) for actor in [None, *actors[:8]])]
        scripts += ["\n".join(explained_draft(table, side)), *(random_player(table, side, chance) for _ in range(3))]
        if game.has_general:
            shown += _all_that_the_general_thinks(table, side)
    for script in scripts:
        try:
            shown += [script, preview(table, side, script).foreseen]
        except Refused as refusal:
            shown += [script, refusal.faults]
    return shown


def _all_that_the_general_thinks(table: Table, side: Side) -> list[object]:
    """Return the general's orders, all that its search is given, and the start of a rollout with its rating.

    The rollout is played apart, since a budget that a test can afford buys none in a large game.
    """
    general, known = General("fog"), knowledge_of(table, side, "fog")
    thoughts: list[object] = [general.orders(table, side, budget=_FOG_BUDGET), general]
    if known and not isinstance(table.awaited[side], Interrupt) and (plans := table.game.plans(known.view, side)):
        rollout = Rollout(known, Intent(repr(plans[-1])), 0, {})
        thoughts += [known.view.encode(), known.standing, known.seed, repr(plans), rollout.state.encode()]
        thoughts += [list(rollout.moments(_FOG_ROLLOUT)), rollout.state.encode(), rollout.value()]
    return thoughts


def play_checked(
    game: AnyGame,
    scenario: str,
    seed: int,
    players: Sequence[str] = ("random", "random"),
    options: Iterable[str] = (),
    *,
    ask_interrupts: bool = False,
    resuming: bool = False,
) -> Tally:
    """Play a match between built-in players, checking the invariants between segments.

    With `resuming`, the match is also stored and resumed at every question, and must come to the same end.
    """

    def resumed(table: Table) -> Table:
        again = Table.resume(game, table.save())
        assert again.state.encode() == table.state.encode(), "the resumed state differs"
        assert again.awaited == table.awaited, "the resumed match asks something else"
        return again

    options = list(options)
    table = Table(game, game.opening(scenario, options), checked=True)
    tally = play(table, seed, players, ask_interrupts=ask_interrupts)
    if resuming:
        table = Table.start(game, scenario, options)
        again = play(table, seed, players, ask_interrupts=ask_interrupts, at_question=resumed)
        assert (again.table.save(), again.events) == (tally.table.save(), tally.events), "resuming changed the match"
    return tally


def assert_declarations_hold(game: AnyGame) -> None:
    """Assert that every order, policy and condition has help, and an example that reads and prints back."""
    language = game.language
    kinds: list[tuple[Iterable[type[Phrase]], str]] = [
        (language.orders, "{}"),
        (language.policies.values(), "standing {}"),
        (language.conditions, "stop if {}"),
    ]
    for phrases, form in kinds:
        for phrase in phrases:
            assert grammar(phrase).parts, phrase
            assert phrase.help, f"{phrase.__name__} has no help"
            statement = language.statement(form.format(phrase.example))
            assert f"{phrase.__name__}(" in repr(statement), f"{phrase.__name__}'s example reads as {statement!r}"
            assert language.statement(str(statement)) == statement, f"{phrase.__name__} does not print as it reads"
    for policy in language.policies.values():
        assert f"{policy()!r}" in repr(language.statement(f"standing {policy()}")), f"{policy.__name__}'s default"


def assert_reference_holds(game: AnyGame, rule_numbers: Iterable[str] = ()) -> None:
    """Assert that each rule is in one topic, that links, diagrams and charts work, and that cited rules are found."""
    reference, charts = game.reference, {chart.slug: chart for chart in game.charts(game.components())}
    cases = [case for topic in reference for case in topic.cases]
    assert not (twice := sorted({case for case in cases if cases.count(case) > 1})), f"in two topics: {twice}"
    assert not (missing := [number for number in rule_numbers if number not in cases]), f"in no topic: {missing}"
    for topic in reference:
        assert not (lost := set(topic.links()) - reference.topics.keys() - charts.keys()), f"{topic.slug} links {lost}"
        assert not (lost := set(topic.charts) - charts.keys()), f"{topic.slug} names the charts {lost}"
        try:
            for diagram in topic.diagrams():
                diagram.board(game.sample_board)
        except Exception as error:
            raise AssertionError(f"a diagram of {topic.slug}: {error}") from error
    for chart in charts.values():
        assert all(len(row) == len(chart.columns) for row in chart.rows), f"{chart.slug} has a row of another length"
    astray = sorted(number for number in _cited_rules(game) if not reference.for_rule(number))
    assert not astray, f"these rules are cited, and lead to no topic: {astray}"


def _cited_rules(game: AnyGame) -> set[str]:
    """Return the rule numbers that a game's source gives to `Illegal`, has as strings, or writes after "rule"."""
    cited = set()
    for file in game.pack_folder.parent.rglob("*.py"):
        for node in ast.walk(ast.parse(source := file.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("Illegal" | "Postponed"), [_, ast.Constant(str(number)), *_]) if number:
                    cited.add(number)
                case ast.Constant(str(number)) if "." in number and re.fullmatch(RULE_NUMBER, number):
                    cited.add(number)
        cited.update(re.findall(rf"\brule ({RULE_NUMBER})", source))
    return cited


def play_lesson(game: AnyGame, lesson: Lesson, seed: int = 0) -> Table:
    """Send each step's orders, and assert that they do that step and no later one. Return the table as it ends."""
    table = Table(game, game.opening(lesson.scenario, lesson.options, game.lesson_pack), checked=True)
    side, opponent, dealer, chance = lesson.side, other(lesson.side), Dealer(seed), random.Random(seed)
    told: list[Event] = []

    def play_on(progress: Progress) -> Progress:
        for _ in range(500):
            if table.ready:
                told.extend(event for audience, event in dealer.step(table).events if audience in (ALL, side))
            elif opponent in table.awaited and not table.queues[opponent].sealed:
                table.submit(opponent, PLAYERS[lesson.opponent](table, opponent, chance))
            else:
                return advance(game, lesson, progress, table.view(side), [type(event).__name__ for event in told])
        raise AssertionError(f"{lesson.slug}: the opponent never hands the move back")

    assert not play_on(Progress()).steps, f"{lesson.slug}: the first step is done before it begins"
    progress = Progress(0, len(told))
    for number, step in enumerate(lesson.steps, start=1):
        where, before = f"{lesson.slug}, step {number}, seed {seed}", len(told)
        try:
            table.submit(side, check(table, side, "\n".join(step.orders)).submission.script)
        except Refused as refusal:
            raise AssertionError(f"{where}: {refusal}") from refusal
        progress = play_on(progress)
        report = "\n".join(f"{type(event).__name__}: {event.text()}" for event in told[before:])
        assert progress.steps == number, f"{where}: {progress.steps} steps are done after\n{report}"
    return table
