"""Gathers what a report or a page may say about a side's position, from its view and its own queue."""

from msgspec import Struct

from games.kit.engine.order_queue import OrderQueue
from games.kit.engine.runner import Table
from games.kit.language.statements import Standing
from games.kit.questions import Action, Interrupt
from games.kit.scene import Scene
from games.kit.sides import Side, Viewer
from games.kit.syntax import Phrase, usage


class Usage(Struct, frozen=True):
    syntax: str
    help: str
    example: str

    @classmethod
    def of(cls, phrase: type[Phrase], prefix: str = "") -> "Usage":
        return cls(prefix + usage(phrase), phrase.help, prefix + phrase.example)


class Asked(Struct, frozen=True):
    prompt: str
    kind: str
    """`action`, `plan` or `interrupt`."""
    orders: list[Usage]
    sealed: bool


class Briefing(Struct, frozen=True):
    viewer: Viewer
    sides: dict[Side, str]
    turn: int
    scene: Scene
    asked: Asked | None
    standing: list[str]
    """The side's own standing orders."""
    defaults: list[str]
    """The default of each kind for which it has given no side-wide order."""
    queued: list[str]
    """Its lines that are still to be carried out."""


def _is_spent(queue: OrderQueue, turn: int) -> bool:
    """Tell whether all that is left of a script is its closing `done`, or a `pass until` whose turn has ended."""
    spent = ("done", "pass until ") if queue.turn != turn else ("done",)
    return not queue.sealed and all(line.text.startswith(spent) for line in queue.script)


def brief(table: Table, viewer: Viewer) -> Briefing:
    game, view = table.game, table.view(viewer)
    sides, scene = dict(game.side_names(view)), game.scene(view)
    if viewer == "all":
        return Briefing(viewer, sides, view.turn, scene, None, [], [], [])
    queue, question, asked = table.queues[viewer], table.awaited.get(viewer), None
    if question is not None:
        kind = "action" if isinstance(question, Action) else "interrupt" if isinstance(question, Interrupt) else "plan"
        asked = Asked(question.prompt(view), kind, [Usage.of(order) for order in question.usable(view)], queue.sealed)
    defaults = [
        str(Standing(kind, policy()))
        for kind, policy in game.language.policies.items()
        if f"{kind} " not in queue.standing and policy.applies(view)
    ]
    queued = [line.text for line in (*(queue.answer or ()), *(() if _is_spent(queue, view.turn) else queue.script))]
    for lines in queue.later:
        queued += ["next phase", *(line.text for line in lines)]
    return Briefing(viewer, sides, view.turn, scene, asked, list(queue.standing.values()), defaults, queued)
