"""Chooses an intent for a phase: first among the staff's plans, and then among changes to the best one's lines."""

import logging
import math
import zlib
from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct

from games.kit.search.estimates import likely_gains
from games.kit.search.intents import Change, Intent
from games.kit.search.rollouts import THE_END, Knowledge, Moment, Rollout
from games.kit.search.variations import suggest
from games.kit.staff import Chance

log = logging.getLogger(__name__)

_ROLLOUTS, _ROLLOUTS_TO_THE_END = 36, 20
"""The search looks as far ahead as it can while it affords this many. The true result is worth having fewer."""
_LONGEST_ROLLOUT, _FOR_PLANS = 0.25, 0.65
"""Shares of the budget."""
_LEAST_FOR_PLANS = 16
"""So many rollouts go to the plans before any goes to a change."""
_MEMORY = 0.4
"""How much of a plan's merit in one search counts in the next."""
_MOST_WORLDS, _MOST_CHANGES, _MOST_TRIED = 24, 4, 24
# These are in units of `Game.evaluate`.
_OTHER_PLAN, _PLAN_SPREAD = -0.06, 0.15
_CHANGE, _CHANGE_SPREAD = -0.06, 0.1
"""The gain that is expected of another plan than the staff's, or of a change, and how far it may be from that."""
_TASTE, _HABIT = 0.07, 0.04
"""The most that a match's liking for a plan adds, and what keeping to the last one adds."""


class Result(Struct, array_like=True):
    """Holds what one rollout showed."""

    work: int = 1
    value: float | None = None
    """None if the guessed position could not be played."""
    ending: int = 0
    """A checksum of the position as the general's phase ended."""
    costs: list[tuple[Moment, int]] = []
    changes: list[Change] = []


class Unfinished(Exception):
    """Raised when a search has done its share of work for now. Run again with the same results, it goes on."""


class Search:
    """Runs one search. It depends only on `known` and the budget, however often it is interrupted."""

    def __init__(self, known: Knowledge, budget: int, results: dict[str, Result], share: float) -> None:
        self.known, self.budget, self.results, self.share = known, budget, results, share
        self.spent, self.horizon, self.cost = 0, THE_END, 1
        self.merits: dict[str, float] = {}
        """How much better than expected each plan has looked, in this search and the earlier ones."""
        self._most_work = int(budget * _LONGEST_ROLLOUT)
        self._charged: set[str] = set()

    def choose(self, tastes: str, last_plan: str, merits: Mapping[str, float]) -> Intent:
        """Return the best intent that the budget can find. `tastes` seeds the liking for each plan."""
        game, side, view = self.known[:3]
        plans = [repr(plan) for plan in game.plans(view, side)[1:]]
        self.merits = {plan: _MEMORY * merits.get(plan, 0) for plan in plans}
        if not self._set_horizon():
            return Intent(last_plan)
        liking = {plan: Chance(f"{tastes} {plan}").uniform(0, _TASTE) + _HABIT * (plan == last_plan) for plan in plans}
        until = min(self.budget, max(self.budget * _FOR_PLANS, self.spent + _LEAST_FOR_PLANS * self.cost))
        # Where not all can be tried, those that have looked worst wait for another phase.
        plans.sort(key=lambda plan: -liking[plan] - self.merits[plan])
        del plans[max(1, int((until - self.spent) / self.cost * 2 / 3) - 1) :]
        expected = {Intent(plan): _OTHER_PLAN + liking[plan] + self.merits[plan] for plan in plans}
        best, likely = self._race(Intent(), expected, _PLAN_SPREAD, until)
        for each, gain in likely.items():
            self.merits[each.plan] += max(-1, gain - expected[each])
        return self._improve(best)

    def _improve(self, best: Intent) -> Intent:
        """Add each change that proves better, while the budget lasts."""
        for attempt in range(_MOST_CHANGES):
            count = min(_MOST_TRIED, (self.budget - self.spent) // self.cost // 3)
            if count < 2:
                break
            changes = self._result(f"changes {attempt}", partial(self._changes, best, attempt, count)).changes
            expected = {Intent(best.plan, (*best.changes, change)): _CHANGE for change in changes}
            best, _ = self._race(best, expected, _CHANGE_SPREAD, self.budget)
        return best

    def _set_horizon(self) -> bool:
        """Choose how far rollouts go: to the end, else to a turn's start, else past the opponent's reply."""
        costs = self._result("costs", self._costs).costs
        cheap = [each for each in costs if each[1] <= self.budget / _ROLLOUTS]
        turns = [each for each in cheap[1:] if not each[0][1]]
        turns += [each for each in costs if each[0] == THE_END and each[1] <= self.budget / _ROLLOUTS_TO_THE_END]
        if costs:
            self.horizon, self.cost = (turns or cheap[1:] or costs[:2])[-1]
            self._most_work = 3 * self.cost + _ROLLOUTS
        return bool(costs)

    def _race(
        self, holder: Intent, expected: Mapping[Intent, float], spread: float, until: float
    ) -> tuple[Intent, dict[Intent, float]]:
        """Halve the holder's rivals, round by round, in ever more worlds. Return the winner, and the likely gains."""
        rivals, worlds = list(expected), 0
        gains, likely = dict[Intent, list[float]](), dict[Intent, float]()
        while rivals and worlds < _MOST_WORLDS:
            rounds = math.ceil(math.log2(len(rivals))) + 1
            affordable = int((until - self.spent) / self.cost / (len(rivals) + 1))
            if affordable < 1:
                break
            worlds += min(max(1, affordable // rounds), max(2, worlds), _MOST_WORLDS - worlds)
            gains |= {each: self._gains(each, holder, worlds) for each in rivals}
            likely = likely_gains(gains, expected, spread)
            rivals.sort(key=lambda each: -likely[each])
            # Of those that play this phase alike, one is enough: the next phase has a search of its own.
            unlike = {self._endings(each, worlds): each for each in reversed([holder, *rivals])}
            rivals = [each for each in rivals if each in unlike.values()][: math.ceil(len(rivals) / 2)]
        return next((each for each in rivals if likely.get(each, 0) > 0), holder), likely

    def _gains(self, intent: Intent, holder: Intent, worlds: int) -> list[float]:
        pairs = [(self._outcome(intent, world).value, self._outcome(holder, world).value) for world in range(worlds)]
        return [one - another for one, another in pairs if one is not None and another is not None]

    def _endings(self, intent: Intent, worlds: int) -> tuple[int, ...]:
        return tuple(self._outcome(intent, world).ending for world in range(worlds))

    def _outcome(self, intent: Intent, world: int) -> Result:
        return self._result(f"{world} {intent}", partial(self._play, intent, world))

    def _result(self, name: str, compute: Callable[[], Result]) -> Result:
        if name not in self.results:
            if self.share <= 0:
                raise Unfinished
            try:
                self.results[name] = compute()
            except Exception as error:
                # A guess that the rules or the staff cannot play must not halt the real match.
                log.info("a rollout of %s failed with %s", self.known.game.name, type(error).__name__)
                self.results[name] = Result(self.cost)
            self.share -= self.results[name].work
        if name not in self._charged:
            self._charged.add(name)
            self.spent += self.results[name].work
        return self.results[name]

    def _play(self, intent: Intent, world: int) -> Result:
        rollout = Rollout(self.known, intent, world)
        ending = 0
        for moment in rollout.moments(self._most_work):
            ending = ending or zlib.crc32(rollout.state.encode())
            if moment >= self.horizon:
                break
        return Result(rollout.work, rollout.value(), ending or zlib.crc32(rollout.state.encode()))

    def _costs(self) -> Result:
        """Find what it costs to reach each moment, until that is more than the search can afford."""
        rollout, costs = Rollout(self.known, Intent(), 0), []
        for moment in rollout.moments(self._most_work):
            costs.append((moment, rollout.work))
            if len(costs) > 1 and rollout.work > self.budget / _ROLLOUTS_TO_THE_END:
                break
        return Result(rollout.work, costs=costs)

    def _changes(self, intent: Intent, attempt: int, count: int) -> Result:
        rollout = Rollout(self.known, intent, attempt)
        rollout.asked = []
        next(rollout.moments(self._most_work), None)
        changes = suggest(self.known.game, rollout.asked, count, Chance(f"{self.known.seed} changes {attempt}"))
        return Result(rollout.work + 2 * count, changes=changes)
