"""Runs a game's generators from question to question.

A waiting match is stored as a checkpoint (the state as the segment began) and a tape (the rolls and answers since).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from games.kit.contract import AnyGame
from games.kit.engine.interpreter import Interpreter, Observer
from games.kit.engine.order_queue import OrderQueue
from games.kit.engine.preconditions import preconditions
from games.kit.engine.submissions import Submission, file_submission, read_submission
from games.kit.engine.tape import Taped, answer_label, rechecked_answer, roll_label, stored_answer, take
from games.kit.errors import DeadEnd, Diverged, Refused
from games.kit.events import (
    Checkpointed,
    DrawAgreed,
    Ended,
    Event,
    EventLog,
    PackCorrected,
    PlayedAgain,
    Resigned,
    RevisionAdopted,
)
from games.kit.flow import Ask, Effect, Flow, Roll, Tell
from games.kit.orders import Done, Order, Pass
from games.kit.packs import Pack
from games.kit.questions import Action, AnyQuestion, Interrupt
from games.kit.sides import ALL, AUDIENCES, REF, SIDES, Audience, Side, Viewer, other
from games.kit.state import GameState, Outcome

Dice = Callable[[Audience, int, str], int]
"""Gives a die's value, from its audience, its number of faces and its purpose."""

_MOST_SEGMENTS = 200_000


class Saved(Struct):
    checkpoint: msgspec.Raw
    tape: list[Taped]
    queues: dict[Side, OrderQueue] = msgspec.field(name="desks")
    begun: bool
    inherited: bool = False
    """Whether this comes from another match, so that the first step must put it in the record."""
    carried: list[Taped] | msgspec.UnsetType = msgspec.UNSET
    """Rolls and answers from older rules that the segment in progress has yet to use."""


@dataclass
class Step:
    """Collects what happens in one run of the rules, up to the next question that needs a player."""

    events: list[tuple[Audience, Event]] = field(default_factory=list)
    orders: int = 0
    answers: int = 0
    """Questions of any kind that were answered."""
    interrupts_answered: int = 0
    rollers: dict[Audience, list[Side | None]] = field(default_factory=dict)
    """For each audience's dice in turn, the side whose order was being carried out, if any was."""
    unmet: dict[Side, list[str]] = field(default_factory=dict)
    """The lines whose conditions did not hold. They are no events, and so are not part of the record."""

    def reports(self) -> dict[Audience, EventLog]:
        reports: dict[Audience, EventLog] = {audience: [] for audience in AUDIENCES}
        for audience, event in self.events:
            stored = msgspec.json.decode(msgspec.json.encode(event))
            reports[audience].append(stored if audience == ALL else stored | {"@": len(reports[ALL])})
        return reports


class Table:
    """Holds a match in play. Only `submit` and `step` change it, and both give the same result every time."""

    def __init__(self, game: AnyGame, state: GameState[Any], *, checked: bool = False) -> None:
        self.game, self.checked = game, checked
        self.state: Any = state
        self.queues: dict[Side, OrderQueue] = {side: OrderQueue() for side in SIDES}
        self.awaited: dict[Side, AnyQuestion] = {}
        self.observer = Observer()
        self.find_pack: Callable[[str], Pack] = no_such_pack
        """Gives a pack that a correction names, by the start of its hash."""
        self.corrected: Pack | None = None
        """The pack that a step has changed to, with which this table must be resumed."""
        self.begun = self.inherited = False
        self._checkpoint = state.encode()
        self.step_wanted = False
        """Set it to have an outdated table take its next step without waiting for orders."""
        self._tape: list[Taped] = []
        self._carried: list[Taped] = []
        self._flow: Flow[None] | None = None
        self._asking = Ask({})
        self._acting: Side | None = None
        self._answers: dict[Side, list[Order]] = {}

    @classmethod
    def start(cls, game: AnyGame, scenario: str, options: Iterable[str] = (), pack: Pack | None = None) -> "Table":
        """Set up a new match. Its first step needs no orders."""
        return cls(game, game.opening(scenario, options, pack))

    @classmethod
    def resume(cls, game: AnyGame, stored: bytes, pack: Pack | None = None) -> "Table":
        """Load a saved match, and replay the segment in progress without telling its events again."""
        table = cls.at_checkpoint(game, stored, pack)
        if table.begun and not table.outcome:
            table._resume_segment()
        return table

    @classmethod
    def at_checkpoint(cls, game: AnyGame, stored: bytes, pack: Pack | None = None) -> "Table":
        """Load a saved match as its segment began, and run no rule. The result can be viewed, but not played."""
        saved = msgspec.json.decode(stored, type=Saved)
        table = cls(game, msgspec.json.decode(saved.checkpoint, type=game.state_type).with_pack(game.components(pack)))
        table.queues, table.begun, table.inherited, table._tape = saved.queues, saved.begun, saved.inherited, saved.tape
        table._carried = saved.carried or []
        return table

    def save(self) -> bytes:
        checkpoint, carried = msgspec.Raw(self._checkpoint), self._carried or msgspec.UNSET
        return msgspec.json.encode(Saved(checkpoint, self._tape, self.queues, self.begun, self.inherited, carried))

    @property
    def outcome(self) -> Outcome | None:
        outcome: Outcome | None = self.state.outcome
        return outcome

    @property
    def on_checkpoint(self) -> bool:
        """Tell whether nothing has been rolled or answered in the segment in progress."""
        return not self._tape

    @property
    def outdated(self) -> bool:
        """Tell whether the match was stored under older rules. Its next step takes up the installed ones."""
        return bool(self.state.revision < self.game.revision)

    @property
    def ready(self) -> bool:
        """Tell whether a step is due."""
        if self.outcome:
            return False
        if self._correction_due or (self.step_wanted and self.outdated):
            return True
        return self.inherited or self._conceded() is not None or all(self.queues[side].sealed for side in self.awaited)

    def view(self, viewer: Viewer) -> Any:
        """Return what the viewer knows now. It shares parts with the state, so clone it to keep it past a step."""
        return self.game.view_of(self.state, viewer)

    def checkpoint_view(self, viewer: Viewer) -> Any:
        """Return a copy of what the viewer knew as the segment in progress began."""
        return self.game.view_of(self._checkpoint_state(), viewer).clone()

    def _checkpoint_state(self) -> Any:
        return msgspec.json.decode(self._checkpoint, type=self.game.state_type).with_pack(self.state.pack)

    def offers_draw(self, side: Side) -> bool:
        return bool(self.queues[side].draw_offered_on == self.state.turn)

    def submit(self, side: Side, text: str) -> Submission:
        """Queue a side's lines unchecked. A door first calls `dry_run.check`, which refuses illegal ones."""
        view, question, queue = self.view(side), self.awaited.get(side), self.queues[side]
        submission = read_submission(self.game, view, side, text)
        file_submission(self.game, view, side, queue, question, submission)
        if question is not None and submission.standing and not queue.sealed:
            queue.sealed = self._interpreter(side, question, Step()).standing_answer() is not None
        return submission

    def step(self, dice: Dice) -> Step:
        """Run the rules until they need a player or the match ends, and return what happened."""
        step = Step()
        if self.inherited:
            self._tell(step, REF, Checkpointed(self.save().decode()))
            self.inherited = False
        if conceded := self._conceded():
            self.state.outcome, event = conceded
            self._tell(step, ALL, event)
        else:
            self._adopt_revision(step)
            if self._correction_due:
                self._rewind()
            for queue in self.queues.values():
                queue.sealed = False
            self._run(step, dice)
        self.begun = True
        if self.outcome:
            self._checkpoint, self._tape, self._carried, self.awaited = self.state.encode(), [], [], {}
            self._tell(step, ALL, Ended(self.outcome.verdict))
        return step

    def _conceded(self) -> tuple[Outcome, Event] | None:
        for side in SIDES:
            if self.queues[side].resigned:
                name = self.game.side_names(self.state)[side]
                return Outcome(other(side), f"{name} resigned"), Resigned(name)
        return (Outcome(None, "drawn by agreement"), DrawAgreed()) if all(map(self.offers_draw, SIDES)) else None

    def _rewind(self) -> None:
        """Go back to the checkpoint, so that the segment begins afresh."""
        self.state, self._flow = self._checkpoint_state(), None

    @property
    def _correction_agreed(self) -> bool:
        return self.queues["a"].correction == self.queues["b"].correction != ""

    @property
    def _correction_due(self) -> bool:
        """Tell whether an agreed pack can take over now. A procedure under way finishes with the old one."""
        between = self.on_checkpoint and not any(isinstance(each, Interrupt) for each in self.awaited.values())
        return between and self._correction_agreed and not self._carried

    def _adopt_correction(self, step: Step) -> None:
        self.corrected = self.find_pack(self.queues["a"].correction)
        # A copy, since the rules may have kept what they worked out from the old pack on the state.
        self.state = self.state.clone().with_pack(self.game.components(self.corrected))
        self.game.adopt_pack(self.state)
        for queue in self.queues.values():
            queue.correction = ""
        self._tell(step, ALL, PackCorrected(self.corrected.hash))

    def _resume_segment(self) -> None:
        """Replay the segment in progress. If corrected rules play it differently, leave it to the next step."""
        try:
            self._replay(self._tape, recheck=self.outdated)
        except Diverged:
            if not self.outdated:
                raise
            self._rewind()
            self.awaited = {}
        if self.outdated:
            asked = [(side, question) for side, question in self.awaited.items() if not self.queues[side].sealed]
            self.step_wanted = any(self._interpreter(*each, Step()).automatic_answer() is not None for each in asked)

    def _adopt_revision(self, step: Step) -> None:
        """Take up corrected rules. A segment that they play differently is run again, with its rolls and answers."""
        if not self.outdated:
            return
        plays_alike = self._flow is not None
        self._rewind()
        self.state.revision = self.game.revision
        self._checkpoint = self.state.encode()
        self._tell(step, ALL, RevisionAdopted(self.state.revision))
        self._tell(step, REF, Checkpointed(self.save().decode()))
        if plays_alike:
            self._replay(self._tape, recheck=True)
        elif self._tape:
            self._carried = [*self._tape, *self._carried]
            self._tell(step, ALL, PlayedAgain())

    def _run(self, step: Step, dice: Dice) -> None:
        effect: Effect | None = self._asking if self._flow else None
        segments = 0
        while effect is not None or not self.outcome:
            if effect is None:
                segments += 1
                if segments > _MOST_SEGMENTS:
                    raise DeadEnd("the rules ran on without ever asking a player")
                if self._correction_agreed and not self._carried:
                    self._adopt_correction(step)
                effect = self._begin_segment()
            elif isinstance(effect, Tell):
                self._tell(step, effect.audience, effect.event)
                effect = self._send(None)
            elif isinstance(effect, Roll):
                seen = take(self._carried, roll_label(effect))
                value = seen.value if seen else dice(effect.audience, effect.faces, effect.why)
                self._tape.append(Taped(roll_label(effect), value))
                if not seen:
                    step.rollers.setdefault(effect.audience, []).append(self._acting)
                effect = self._send(value)
            elif self._gather(effect, step):
                effect = self._send_answers(effect)
            else:
                return

    def _begin_segment(self) -> Effect | None:
        if self.checked:
            self.game.invariants(self.state)
        self._checkpoint, self._tape, self._acting = self.state.encode(), [], None
        self._flow = self.game.play(self.state)
        return self._send(None)

    def _send_answers(self, asking: Ask) -> Effect | None:
        for side, question in asking.questions.items():
            if isinstance(question, Action):
                self._acting = None if isinstance(self._answers[side][0], Done | Pass) else side
        return self._send(self._answers)

    def _send(self, value: object) -> Effect | None:
        assert self._flow is not None
        self._answers = {}
        try:
            return self._flow.send(value)
        except StopIteration:
            self._flow, self._carried = None, []
            return None

    def _gather(self, asking: Ask, step: Step) -> bool:
        """Collect every answer that needs no player, and tell whether all are in."""
        self._asking = asking
        for side, question in asking.questions.items():
            if side not in self._answers and (orders := self._answer(side, question, step)) is not None:
                self._answers[side] = orders
                self._tape.append(Taped(answer_label(side, question), orders))
        self.awaited = {side: question for side, question in asking.questions.items() if side not in self._answers}
        return not self.awaited

    def _answer(self, side: Side, question: AnyQuestion, step: Step) -> list[Order] | None:
        interrupt, opponent = isinstance(question, Interrupt), other(side)
        waiting = self.queues[opponent]
        if waiting.later and waiting.preconditions is None and not interrupt and opponent not in self._asking.questions:
            waiting.preconditions = preconditions(self.game, self.view(opponent), opponent, waiting.later[0])
        given = take(self._carried, answer_label(side, question))
        if given and (orders := rechecked_answer(self.game, given, question, self.view(side))) is not None:
            step.answers += 1
            return orders
        interpreter = self._interpreter(side, question, step)
        # A new question must not let a player choose after seeing the dice that follow it.
        interpreter.may_ask = given is not None or not any(taped.is_roll for taped in self._carried)
        orders = interpreter.answer()
        step.interrupts_answered += interrupt and interpreter.by_standing_order
        step.answers += orders is not None
        step.orders += 0 if interrupt else len(orders or ())
        return orders

    def _interpreter(self, side: Side, question: AnyQuestion, step: Step) -> Interpreter:
        tell = partial(self._tell, step, side)
        interpreter = Interpreter(self.game, side, self.queues[side], question, self.view(side), tell, self.observer)
        interpreter.unmet = step.unmet.setdefault(side, [])
        return interpreter

    def _tell(self, step: Step, audience: Audience, event: Event) -> None:
        # A copy, since an event's lists are often the state's own, and the rules go on to change those.
        step.events.append((audience, msgspec.json.decode(msgspec.json.encode(event), type=type(event))))
        self._raise_alarms(audience, event)

    def _raise_alarms(self, audience: Audience, event: Event) -> None:
        for side in SIDES:
            if audience in (ALL, side):
                alarms = self.queues[side].alarms
                alarms.extend(alarm for alarm in event.alarms(side) if alarm not in alarms)

    def _replay(self, tape: list[Taped], *, recheck: bool = False) -> None:
        effect, unplayed = self._begin_segment(), list(tape)
        self._tape = tape
        while effect is not None:
            if isinstance(effect, Tell):
                effect = self._send(None)
            elif isinstance(effect, Roll):
                if not unplayed or unplayed[0].what != roll_label(effect):
                    break
                effect = self._send(unplayed.pop(0).value)
            else:
                asked = {answer_label(side, question): side for side, question in effect.questions.items()}
                while unplayed and unplayed[0].what in asked:
                    taped = unplayed.pop(0)
                    side = asked.pop(taped.what)
                    if recheck:
                        checked = rechecked_answer(self.game, taped, effect.questions[side], self.view(side))
                        if checked is None:
                            raise Diverged(f"the stored answer to {taped.what} is no longer legal")
                        taped.value = checked
                    self._answers[side] = stored_answer(self.game, taped)
                if not asked:
                    effect = self._send_answers(effect)
                elif unplayed:
                    break
                else:
                    self._asking, self.awaited = effect, {side: effect.questions[side] for side in asked.values()}
                    return
        raise Diverged(
            f"the stored segment no longer plays as it did, at entry {len(tape) - len(unplayed)} of its tape"
        )


def no_such_pack(name: str) -> Pack:
    raise Refused(f"No pack {name} has been proposed for this match")
