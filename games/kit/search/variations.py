"""Suggests small changes to the staff's lines, from the options that the questions themselves offer."""

from collections.abc import Sequence

from games.kit.contract import AnyGame
from games.kit.language.statements import Do
from games.kit.orders import Done, Order, Pass
from games.kit.questions import Option, Plan, options_of
from games.kit.search.intents import Change
from games.kit.search.rollouts import Asked
from games.kit.staff import Chance
from games.kit.syntax import named_in

_DROPS, _SAME_KIND = 0.2, 0.7
_NEAREST = 5


def suggest(game: AnyGame, answers: Sequence[Asked], count: int, chance: Chance) -> list[Change]:
    """Return up to `count` changes: a line dropped, given another target, or given way to another order."""
    places = [(asked, at) for asked in answers for at, line in enumerate(asked.lines) if _order_in(game, line)]
    chance.shuffle(places)
    changes = [_change(game, *places[number % len(places)], chance) for number in range(count if places else 0)]
    return list(dict.fromkeys(filter(None, changes)))


def _order_in(game: AnyGame, line: str) -> Order | None:
    statement = game.language.statement(line)
    return statement.order if isinstance(statement, Do) else None


def _change(game: AnyGame, asked: Asked, at: int, chance: Chance) -> Change | None:
    question, view, lines = asked
    order = _order_in(game, lines[at])
    assert order is not None
    if "next phase" in lines[:at]:
        return None
    if not isinstance(order, Done | Pass) and chance.random() < _DROPS:
        return Change(lines[at], "")
    actors, names = question.actors(view), [name for _, name in named_in(order)]
    # A line for no piece, such as `done`, gives way to an order for any piece that can still act.
    actor = next((name for name in names if name in actors), None) or chance.choice([*actors, None])
    earlier: list[Order] = []
    if isinstance(question, Plan):
        for each in filter(None, (_order_in(game, line) for line in lines[:at])):
            earlier.append(question.check(view, each, earlier))
    kinds: dict[type[Order], list[Option]] = {}
    for option in options_of(question, view, actor, earlier):
        if option.order != order and not isinstance(option.order, Done | Pass):
            kinds.setdefault(type(option.order), []).append(option)
    if not kinds:
        return None
    keeps_kind = type(order) in kinds and chance.random() < _SAME_KIND
    options = kinds[type(order) if keeps_kind else chance.choice(list(kinds))]
    grid = game.board(view).grid
    if target := next((name for name in reversed(names) if name in grid), None):
        chance.shuffle(options)
        options.sort(key=lambda each: grid.distance(each.hex, target) if each.hex and each.hex in grid else 0)
        options = options[:_NEAREST]
    return Change(lines[at], str(chance.choice(options).order))
