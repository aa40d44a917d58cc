"""Chooses an intent for a phase: first among the staff's plans, and then among changes to the best one's lines."""

import logging
import math
import statistics
import zlib
from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct

from games.kit.search.intents import Change, Intent
from games.kit.search.rollouts import THE_END, Knowledge, Moment, Rollout
from games.kit.search.variations import suggest
from games.kit.staff import Chance

log = logging.getLogger(__name__)

_ROLLOUTS = 36
"""The search looks as far ahead as it can while it affords this many."""
_LONGEST_ROLLOUT, _FOR_PLANS = 0.25, 0.65
"""Shares of the budget."""
_LEAST_FOR_PLANS = 16
"""So many rollouts go to the plans before any goes to a change."""
_MEMORY = 0.4
"""How much of a plan's merit in one search counts in the next."""
_MOST_WORLDS, _MOST_CHANGES, _MOST_TRIED = 24, 4, 24
_TASTE, _HABIT, _LEAST_GAIN = 0.02, 0.02, 0.01
"""In units of `Game.evaluate`: a match's liking for a plan, the worth of keeping to one, and a change's least gain."""
_DOUBT_OF_PLAN, _DOUBT_OF_CHANGE = 0.5, 1.25
"""How many standard errors are taken off a gain. Most changes are bad, so one must prove more than a plan."""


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
        """How much better than the chosen plan each plan has looked, in this search and the earlier ones."""
        self._most_work = int(budget * _LONGEST_ROLLOUT)
        self._worlds: dict[Intent, int] = {}
        self._charged: set[str] = set()

    def choose(self, tastes: str, last_plan: str, merits: Mapping[str, float]) -> Intent:
        """Return the best intent that the budget can find. `tastes` seeds the liking for each plan."""
        game, side, view = self.known[:3]
        plans = [Intent(), *(Intent(repr(plan)) for plan in game.plans(view, side)[1:])]
        holder = Intent(last_plan) if Intent(last_plan) in plans else Intent()
        self.merits = {each.plan: _MEMORY * merits.get(each.plan, 0) for each in plans}
        if not self._set_horizon(holder):
            return holder
        liking = {each: Chance(f"{tastes} {each.plan}").uniform(0, _TASTE) + self.merits[each.plan] for each in plans}
        liking[holder] += _HABIT if holder.plan else 0
        until = min(self.budget, max(self.budget * _FOR_PLANS, self.spent + _LEAST_FOR_PLANS * self.cost))
        # Where not all can be tried, those that have looked worst wait for another phase.
        plans.sort(key=lambda each: (each != holder, -liking[each]))
        tried = plans[: max(2, int((until - self.spent) / self.cost * 2 / 3))]
        best = self._race(holder, {each: liking[each] for each in tried}, until, _DOUBT_OF_PLAN)
        for each, worlds in self._worlds.items():
            self.merits[each.plan] += max(-1, self._gain(each, holder, worlds, 0)) * worlds / (worlds + 1)
        self.merits = {plan: merit - self.merits[best.plan] for plan, merit in self.merits.items()}
        return self._improve(best)

    def _improve(self, best: Intent) -> Intent:
        """Add each change that proves better, while the budget lasts."""
        for attempt in range(_MOST_CHANGES):
            count = min(_MOST_TRIED, (self.budget - self.spent) // self.cost // 3)
            if count < 2:
                break
            changes = self._result(f"changes {attempt}", partial(self._changes, best, attempt, count)).changes
            rivals = {Intent(best.plan, (*best.changes, change)): -_LEAST_GAIN for change in changes}
            best = self._race(best, {best: 0.0} | rivals, self.budget, _DOUBT_OF_CHANGE)
        return best

    def _set_horizon(self, intent: Intent) -> bool:
        """Choose how far rollouts go: to the end, else to a turn's start, else past the opponent's reply."""
        costs = self._result("costs", partial(self._costs, intent)).costs
        cheap = [each for each in costs if each[1] <= self.budget / _ROLLOUTS]
        turns = [each for each in cheap[1:] if not each[0][1]]
        if costs:
            self.horizon, self.cost = (turns or cheap[1:] or costs[:2])[-1]
            self._most_work = 3 * self.cost + _ROLLOUTS
        return bool(costs)

    def _race(self, holder: Intent, liking: Mapping[Intent, float], until: float, doubt: float) -> Intent:
        """Halve the rivals, round by round, in ever more worlds. The last must beat the holder beyond doubt."""
        rivals, worlds = [each for each in liking if each != holder], 0
        while rivals and worlds < _MOST_WORLDS:
            rounds = math.ceil(math.log2(len(rivals))) + 1
            affordable = int((until - self.spent) / self.cost / (len(rivals) + 1))
            if affordable < 1:
                break
            more = min(max(1, affordable // rounds), max(2, worlds), _MOST_WORLDS - worlds)
            for world in range(worlds, worlds + more):
                for each in (holder, *rivals):
                    self._outcome(each, world)
            worlds += more
            self._worlds |= dict.fromkeys(rivals, worlds)
            rivals.sort(key=lambda each: -(self._gain(each, holder, worlds, 0) + liking[each]))
            # Of rivals that play this phase alike, the best is enough: the next phase has a search of its own.
            alike = {self._endings(each, worlds): each for each in reversed(rivals)}
            rivals = [each for each in rivals if each in alike.values()][: math.ceil(len(rivals) / 2)]
            if all(self._endings(each, worlds) == self._endings(holder, worlds) for each in rivals):
                break
        if not worlds:
            return holder
        return max([holder, *rivals], key=lambda each: self._gain(each, holder, worlds, doubt) + liking[each])

    def _gain(self, intent: Intent, holder: Intent, worlds: int, doubt: float) -> float:
        """Return the mean gain over the holder in the same worlds, less `doubt` standard errors."""
        if intent == holder:
            return 0.0
        pairs = [(self._outcome(intent, n).value, self._outcome(holder, n).value) for n in range(worlds)]
        gains = [one - another for one, another in pairs if one is not None and another is not None]
        if not gains:
            return -math.inf
        # The extra 0 keeps one or two lucky worlds from looking certain.
        return statistics.fmean(gains) - doubt * statistics.stdev([*gains, 0.0]) / math.sqrt(len(gains))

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

    def _costs(self, intent: Intent) -> Result:
        """Find what it costs to reach each moment, until that is more than the search can afford."""
        rollout, costs = Rollout(self.known, intent, 0), []
        for moment in rollout.moments(self._most_work):
            costs.append((moment, rollout.work))
            if len(costs) > 1 and rollout.work > self.budget / _ROLLOUTS:
                break
        return Result(rollout.work, costs=costs)

    def _changes(self, intent: Intent, attempt: int, count: int) -> Result:
        rollout = Rollout(self.known, intent, attempt)
        rollout.asked = []
        next(rollout.moments(self._most_work), None)
        changes = suggest(self.known.game, rollout.asked, count, Chance(f"{self.known.seed} changes {attempt}"))
        return Result(rollout.work + 2 * count, changes=changes)
