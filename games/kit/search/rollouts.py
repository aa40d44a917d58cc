"""Plays a guessed position onwards, with the staff on both sides and dice that belong to the search.

Work is counted in segments played and new answers of the staff. Unlike `effort`, that is the same in every process.
"""

import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from games.kit.contract import AnyGame
from games.kit.engine.runner import Step, Table
from games.kit.engine.staff_drafts import staff_lines, without_settled
from games.kit.errors import DeadEnd
from games.kit.events import Event
from games.kit.flow import Effect
from games.kit.questions import AnyQuestion, Interrupt
from games.kit.search.intents import Answers, Follower, Intent, phase_of
from games.kit.sides import SIDES, Audience, Side, other
from games.kit.staff import Chance

Moment = tuple[int, int]
"""The turn, and how often in it a phase of the general's has begun or ended."""
THE_END: Moment = (1_000_000, 0)

_MOST_IDLE_STEPS = 3
_STRATA = 8
"""In each run of so many worlds, a die falls once in each of so many parts of its range."""
_NARROW_WIN, _WIDE_MARGIN = 0.75, 10
"""What the narrowest win is worth, and the margin that earns half of the rest."""


class Knowledge(NamedTuple):
    """Holds all that a search knows of a match."""

    game: AnyGame
    side: Side
    view: Any
    standing: dict[str, str]
    seed: str


class Asked(NamedTuple):
    question: AnyQuestion
    view: Any
    lines: list[str]


class Rollout(Table):
    """Plays one intent in one numbered world.

    A world is a guess at what is hidden, a plan for the opponent, and a value for each die by its purpose. So intents
    are compared on the same luck. Each odd world has the opposite dice of the one before it.
    """

    def __init__(self, known: Knowledge, intent: Intent, world: int, answers: Answers) -> None:
        game, side, chance = known.game, known.side, Chance(f"{known.seed} world {world}")
        state = game.sample(known.view.clone(), side, chance).with_pack(known.view.pack)
        state.viewer = None
        super().__init__(game, state)
        self.side, self.queues[side].standing = side, dict(known.standing)
        self.work = 0
        self.asked: list[Asked] | None = None
        """If it is set to a list, that collects the general's answers."""
        self._answers_given, self._world, self._rolled = answers, world, Counter[str]()
        self._luck = f"{known.seed} dice {world // _STRATA}"
        self._ratings: list[float] = []
        self.step(self._die)
        view, opponent = self.view(side), other(side)
        theirs = game.plans(self.view(opponent), opponent)
        # The opponent plays as the staff would in five worlds of every six.
        guess = Intent(repr(chance.choice(theirs[1:]))) if theirs[1:] and world % 6 == 5 else Intent()
        self._phase = phase_of(self.awaited[side], view)
        self._staffs = {
            side: Follower(game, game.plans(known.view, side), intent, self._phase, answers),
            opponent: Follower(game, theirs, guess, "", answers),
        }

    def moments(self, most_work: int) -> Iterator[Moment]:
        """Play on until the end or the limit of work, and yield each new moment."""
        turn, count, phase, idle = self.state.turn, 0, self._phase, 0
        while self.work < most_work:
            for side in SIDES:
                if side in self.awaited:
                    self._order(side)
            idle = 0 if self.step(self._die).answers else idle + 1
            if idle > _MOST_IDLE_STEPS:
                raise DeadEnd("the staff gives no order that can be carried out")
            if self.outcome:
                yield THE_END
                return
            side = self.side if self.side in self.awaited else other(self.side)
            if isinstance(question := self.awaited[side], Interrupt):
                continue
            now = phase_of(question, self.view(side))
            is_own = side == self.side
            if self.state.turn != turn:
                turn, count, phase = self.state.turn, 0, now if is_own else ""
                self._ratings.append(self.game.evaluate(self.state, self.side))
            elif phase != now and (phase or is_own):
                count, phase = (count // 2 * 2 + 2, now) if is_own else (count + 1, "")
            else:
                continue
            yield turn, count

    def value(self) -> float:
        """Rate the play so far. The turns on the way count for a third, since luck has had less of a say in them."""
        if outcome := self.outcome:
            margin = abs(outcome.margin) / (abs(outcome.margin) + _WIDE_MARGIN)
            sign = 0 if outcome.winner is None else 1 if outcome.winner == self.side else -1
            last = sign * (_NARROW_WIN + (1 - _NARROW_WIN) * margin)
        else:
            last = self.game.evaluate(self.state, self.side)
        ratings = [*self._ratings, last]
        return (2 * last + sum(ratings) / len(ratings)) / 3

    def checksum(self) -> int:
        """Return a number that differs if the position or the side's standing orders do."""
        return zlib.crc32(self.state.encode() + repr(self.queues[self.side].standing).encode())

    def _order(self, side: Side) -> None:
        question, view, known = self.awaited[side], self.view(side), len(self._answers_given)
        lines = staff_lines(self.game, view, side, question, self._staffs[side])
        self.work += isinstance(question, Interrupt) or len(self._answers_given) > known
        if self.asked is not None and side == self.side and not isinstance(question, Interrupt):
            self.asked.append(Asked(question, view.clone(), lines))
        self.submit(side, "\n".join(without_settled(self.game, self.queues[side], lines)))

    def _die(self, audience: Audience, faces: int, why: str) -> int:
        self._rolled[why] += 1
        chance, (pair, mirrored) = Chance(f"{self._luck} {why} {self._rolled[why]}"), divmod(self._world % _STRATA, 2)
        low = [(stratum + chance.random()) / _STRATA for stratum in range(_STRATA // 2)]
        chance.shuffle(low)
        face = 1 + int(low[pair] * faces)
        return faces + 1 - face if mirrored != chance.getrandbits(_STRATA) >> pair & 1 else face

    def _begin_segment(self) -> Effect | None:
        self.work += 1
        return super()._begin_segment()

    def _tell(self, step: Step, audience: Audience, event: Event) -> None:
        """Keep only an event's alarms, since nobody reads a rollout's report."""
        self._raise_alarms(audience, event)
