"""Chooses an intent for a phase: first among the staff's plans, and then among changes to the best one's lines."""

import logging
import math
from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct

from games.kit.search.estimates import Estimate, likely_gains
from games.kit.search.intents import Answers, Change, Intent
from games.kit.search.rollouts import THE_END, Knowledge, Moment, Rollout
from games.kit.search.variations import suggest
from games.kit.staff import Chance

log = logging.getLogger(__name__)

_TO_THE_END = 0.55
"""The true result is worth having only this share of `Game.search_rollouts`."""
_LONGEST_ROLLOUT, _FOR_SORTING, _FOR_PLANS = 0.25, 0.3, 0.8
"""Shares of the budget."""
_LEAST_FOR_CHANGES = 8
"""If fewer rollouts would be left for changes, the plans get them too."""
_MEMORY = 0.5
"""How much of a plan's merit in one search counts in the next."""
_MOST_WORLDS, _MOST_CHANGES, _MOST_TRIED, _MOST_FAILURES = 96, 6, 48, 2
_SURE = 1.5
"""A gain this many standard errors from nothing needs no more rollouts."""
# These are in units of `Game.evaluate`.
_OTHER_PLAN, _PLAN_SPREAD = -0.06, 0.18
_CHANGE, _CHANGE_SPREAD = -0.05, 0.12
"""The gain that is expected of another plan than the staff's, or of a change, and how far it may be from that."""
_NEGLIGIBLE = 0.03
"""A rival that can hardly gain more than this needs no more rollouts."""
_TASTE, _HABIT = 0.08, 0.03
"""The most that a match's liking for a plan adds, and what keeping to the last one adds."""
_PHASE_END: Moment = (0, 0)
"""As a horizon, it stops a rollout at its first moment."""


class Result(Struct, array_like=True):
    """Holds what one rollout showed."""

    work: int = 1
    value: float | None = None
    """None if the guessed position could not be played."""
    ending: int = 0
    """A checksum of the position where the rollout stopped."""
    costs: list[tuple[Moment, int]] = []
    changes: list[Change] = []


class Unfinished(Exception):
    """Raised when a search has done its share of work for now. Run again with the same results, it goes on."""


class Search:
    """Runs one search. It depends only on `known` and the budget, however often it is interrupted."""

    def __init__(
        self, known: Knowledge, budget: int, results: dict[str, Result], answers: Answers, share: float
    ) -> None:
        self.known, self.budget, self.results, self.answers, self.share = known, budget, results, answers, share
        self.spent, self.horizon, self.cost = 0, THE_END, 1
        self.merits: dict[str, float] = {}
        """How much better than expected each plan has looked, in this search and the earlier ones."""
        self._most_work = int(budget * _LONGEST_ROLLOUT)
        self._charged: set[str] = set()

    def choose(self, tastes: str, last_plan: str, merits: Mapping[str, float]) -> Intent:
        """Return the best intent that the budget can find. `tastes` seeds the liking for each plan."""
        game, side, view = self.known[:3]
        self.merits = dict(merits)
        if not self._set_horizon():
            return Intent(last_plan)
        expected = {Intent(): 0.0}
        for plan in map(repr, game.plans(view, side)[1:]):
            liking = Chance(f"{tastes} {plan}").uniform(0, _TASTE) + _HABIT * (plan == last_plan)
            expected[Intent(plan)] = _OTHER_PLAN + liking + _MEMORY * merits.get(plan, 0)
        holder, *rivals = self._unlike(sorted(expected, key=lambda each: -expected[each]))
        gains = {each: expected[each] - expected[holder] for each in rivals}
        until = self.budget * (_FOR_PLANS if self.budget * (1 - _FOR_PLANS) >= _LEAST_FOR_CHANGES * self.cost else 1)
        best, likely = self._race(holder, gains, _PLAN_SPREAD, until)
        for each, gain in likely.items():
            self.merits[each.plan] = _MEMORY * merits.get(each.plan, 0) + max(-1, gain.mean - gains[each])
        return self._improve(best)

    def _unlike(self, plans: list[Intent]) -> list[Intent]:
        """Of the plans that play this phase alike keep the first, since the next phase has a search of its own.

        The one that plays as the staff does leads the list. Those that the budget cannot try wait for another phase.
        """
        own, room = self._phase(Intent()).ending, (self.budget - self.spent) / self.cost / 2
        found: dict[int, Intent] = {}
        for each in plans:
            if len(found) > 1 and (len(found) + 1 > room or self.spent > self.budget * _FOR_SORTING):
                break
            if (result := self._phase(each)).value is not None:
                found.setdefault(result.ending, each)
        return [found.pop(own, Intent()), *found.values()]

    def _improve(self, best: Intent) -> Intent:
        """Add each change that proves better, until the budget is spent or none is found."""
        failures = 0
        for attempt in range(_MOST_CHANGES):
            left = self.budget - self.spent
            if failures == _MOST_FAILURES or left < _LEAST_FOR_CHANGES * self.cost * 3 / 4:
                break
            rivals = self._promising(best, attempt, self.spent + left * _FOR_SORTING)[: max(2, left // self.cost // 8)]
            winner, _ = self._race(best, dict.fromkeys(rivals, _CHANGE), _CHANGE_SPREAD, self.budget)
            best, failures = winner, failures + (winner == best)
        return best

    def _promising(self, intent: Intent, attempt: int, until: float) -> list[Intent]:
        """Return changes to an intent that make a difference, with those first that look best as the phase ends."""
        own = self._phase(intent)
        count = min(_MOST_TRIED, max(3, int((until - self.spent) / (own.work + 2))))
        found: dict[int, tuple[float, Intent]] = {}
        for change in self._result(f"changes {attempt}", partial(self._changes, intent, attempt, count)).changes:
            if len(found) > 1 and self.spent > until:
                break
            result = self._phase(changed := Intent(intent.plan, (*intent.changes, change)))
            if result.value is not None and result.ending != own.ending:
                found.setdefault(result.ending, (result.value, changed))
        return [each for _, each in sorted(found.values(), key=lambda pair: -pair[0])]

    def _set_horizon(self) -> bool:
        """Choose how far rollouts go: to the end, else to a turn's start, else past the opponent's reply."""
        costs, affordable = self._result("costs", self._costs).costs, self.budget / self.known.game.search_rollouts
        cheap = [each for each in costs if each[1] <= affordable]
        turns = [each for each in cheap[1:] if not each[0][1]]
        turns += [each for each in costs if each[0] == THE_END and each[1] <= affordable / _TO_THE_END]
        if costs:
            self.horizon, self.cost = (turns or cheap[1:] or costs[:2])[-1]
            self._most_work = 3 * self.cost + self.known.game.search_rollouts
        return bool(costs)

    def _race(
        self, holder: Intent, expected: Mapping[Intent, float], spread: float, until: float
    ) -> tuple[Intent, dict[Intent, Estimate]]:
        """Play the holder and its rivals in one world after another, and drop the worst rivals as the budget goes.

        Return the winner, and each rival's likely gain over the holder.
        """
        leader, rivals, began, cost = holder, list(expected), self.spent, self.cost / 2
        gains: dict[Intent, list[float]] = {each: [] for each in rivals}
        likely: dict[Intent, Estimate] = {}
        for world in range(_MOST_WORLDS):
            if not rivals or self.spent + cost * (len(rivals) + 1) > until:
                break
            before, own = self.spent, self._outcome(holder, world).value
            for each in rivals:
                if (value := self._outcome(each, world).value) is not None and own is not None:
                    gains[each].append(value - own)
            cost, likely = (self.spent - before) / (len(rivals) + 1), likely_gains(gains, expected, spread)
            rivals.sort(key=lambda each: -likely[each].mean)
            best = likely[rivals[0]]
            # The field is halved again and again, down to one rival for the last part of the budget.
            kept = math.ceil(len(expected) ** (1 - (self.spent - began) / (until - began) / _FOR_PLANS))
            bar = max(_NEGLIGIBLE, best.mean - _SURE * best.error / 2)
            hopeful = {each for each in rivals if not world or likely[each].mean + _SURE * likely[each].error > bar}
            leader, rivals = rivals[0], [each for each in rivals[:kept] if each in hopeful]
            if world and len(rivals) <= 1 and best.mean > _SURE * best.error:
                break
        return leader if likely and likely[leader].mean > 0 else holder, likely

    def _phase(self, intent: Intent) -> Result:
        return self._result(f"phase {intent}", partial(self._play, intent, 0, _PHASE_END))

    def _outcome(self, intent: Intent, world: int) -> Result:
        return self._result(f"{world} {intent}", partial(self._play, intent, world, self.horizon))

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

    def _play(self, intent: Intent, world: int, horizon: Moment) -> Result:
        rollout = Rollout(self.known, intent, world, self.answers)
        next((moment for moment in rollout.moments(self._most_work) if moment >= horizon), None)
        return Result(rollout.work, rollout.value(), rollout.checksum())

    def _costs(self) -> Result:
        """Find what it costs to reach each moment, until that is more than the search can afford."""
        rollout, costs = Rollout(self.known, Intent(), 0, self.answers), []
        for moment in rollout.moments(self._most_work):
            costs.append((moment, rollout.work))
            if len(costs) > 1 and rollout.work > self.budget / self.known.game.search_rollouts / _TO_THE_END:
                break
        return Result(rollout.work, costs=costs)

    def _changes(self, intent: Intent, attempt: int, count: int) -> Result:
        rollout = Rollout(self.known, intent, attempt, self.answers)
        rollout.asked = []
        next(rollout.moments(self._most_work), None)
        changes = suggest(self.known.game, rollout.asked, count, Chance(f"{self.known.seed} changes {attempt}"))
        return Result(rollout.work + 2 * count * bool(changes), changes=changes)
