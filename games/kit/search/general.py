"""Plays a side as the general: it searches once in each phase, and then follows what it chose as the dice fall."""

import math
import random
import zlib

from msgspec import Struct

from games.kit.engine.runner import Table
from games.kit.engine.staff_drafts import staff_draft
from games.kit.questions import Interrupt
from games.kit.search.choosing import Result, Search
from games.kit.search.intents import Answers, Follower, Intent, phase_of
from games.kit.search.rollouts import Knowledge
from games.kit.sides import Side


class General(Struct):
    """Holds all that the general of one side remembers, as plain data that can be stored between its moves."""

    seed: str
    """Decides its guesses, its own dice and its likings. The opponent must not know it."""
    phase: str = ""
    intent: Intent = Intent()
    """What it has chosen for that phase."""
    merits: dict[str, float] = {}
    search: str = ""
    results: dict[str, Result] = {}
    answers: Answers = {}
    """The rollouts of that search and the staff's lines in them, while it is unfinished."""

    def __call__(self, table: Table, side: Side, chance: random.Random) -> str:
        return self.orders(table, side)

    def orders(self, table: Table, side: Side, *, budget: int | None = None, share: float = math.inf) -> str:
        """Return the side's lines up to the next die, or to the end of its phase.

        After `share` of the budget it raises `Unfinished`, and the next call goes on from there.
        """
        game, question, view = table.game, table.awaited[side], table.view(side)
        plans, phase = game.plans(view, side), phase_of(question, view)
        if not plans or isinstance(question, Interrupt):
            return "\n".join(staff_draft(table, side, up_to_dice=True))
        if phase != self.phase:
            known = knowledge_of(table, side, self.seed)
            budget = game.search_budget(view) if budget is None else budget
            self.intent = self._choose(known, budget, share) if known else Intent(self.intent.plan)
            self.phase, self.search, self.results, self.answers = phase, "", {}, {}
        follower = Follower(game, plans, self.intent, phase)
        lines = staff_draft(table, side, up_to_dice=True, staff=follower)
        self.intent = Intent(self.intent.plan, tuple(follower.changes))
        if "next phase" in lines and not lines[lines.index("next phase") + 1].startswith("pass until "):
            del lines[lines.index("next phase") :]
        return "\n".join(lines)

    def _choose(self, known: Knowledge, budget: int, share: float) -> Intent:
        if known.seed != self.search:
            self.search, self.results, self.answers = known.seed, {}, {}
        searching = Search(known, budget, self.results, self.answers, share * budget)
        intent = searching.choose(self.seed, self.intent.plan, self.merits)
        self.merits = searching.merits
        return intent


def knowledge_of(table: Table, side: Side, seed: str) -> Knowledge | None:
    """Return what a search may know, or None if it cannot search.

    A guess is played from the start of the segment, so nothing that the side sees may have changed since.
    """
    view = table.checkpoint_view(side)
    if (seen := view.encode()) != table.view(side).encode():
        return None
    return Knowledge(table.game, side, view, table.queues[side].standing, f"{seed} {zlib.crc32(seen)}")
