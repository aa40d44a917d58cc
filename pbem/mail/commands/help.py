"""Defines the "help" command. To give it more to explain, add a function to `SOURCES`."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches

from games.kit.contract import AnyGame
from games.kit.engine.briefing import Usage
from games.kit.language.frames import frame_of
from games.kit.language.parser import Language
from games.kit.syntax import usage
from games.kit.words import listed
from pbem.mail.commands import rules_help
from pbem.mail.commands.base import Request, command
from pbem.matches.window import Window

Topics = Iterable[tuple[str, str]]
"""Pairs of a word and one line of the help on it. A word may come many times."""

_SUBJECT = r"[a-z0-9.-]*|(?!(?:me|us|is|was|would|will|i|from|your|my|and|needed) )[a-z0-9.:-]+(?: [a-z0-9.:-]+){1,5}"
"""One word, or a few that do not go on as talk does: "help me out here" is no command."""
_MOST_BY_OTHER_WORD = 3
_SHARED = {
    "accept": ("accept [except 3 7 10-12]", "Send the staff's draft, less those lines. Lines of your own can follow."),
    "if": ("if CONDITION then ORDER [else ORDER]", "Decide when the line's time comes, from what you can then see."),
    "try": ("try ORDER", "Pass over the order without fuss if it is illegal when its time comes."),
    "stop": ("stop if CONDITION", "Drop the rest of your orders, and be asked again, once the condition holds."),
    "next": ("next phase", "The lines below it are kept for your next phase."),
    "cancel": ("cancel orders", "Drop the orders that you have left for later."),
    "standing": ("standing KIND ... [for UNIT]", 'Answer a kind of question in advance; see "help standing".'),
    "draw": ("draw [withdraw]", "Offer a draw for this turn, or agree to one."),
    "correction": ("correction HASH|withdraw", "Agree to a proposed correction of the map, counters or tables."),
    "resign": ("resign", "Give the match up."),
}


def _language(request: Request) -> Language | None:
    return request.held.match.rules.language if request.held else None


def _explained(each: Usage) -> str:
    return f'{each.syntax}: {each.help} For example: "{each.example}"'


def _commands(request: Request) -> Topics:
    return ((word, f"{each.form.usage}: {each.help}") for word, each in request.commands.items())


def _orders(request: Request) -> Iterator[tuple[str, str]]:
    if language := _language(request):
        yield from ((word, ": ".join(entry)) for word, entry in _SHARED.items())
        for verb, orders in language.by_verb.items():
            yield from ((verb, _explained(Usage.of(order))) for order in orders)


def _standing_orders(request: Request) -> Iterator[tuple[str, str]]:
    if language := _language(request):
        for kind, policy in language.policies.items():
            yield from ((word, _explained(Usage.of(policy, "standing "))) for word in (kind, "standing"))
        yield "standing", 'Write "standing KIND ask" to be asked each time, and "standing KIND default" to go back.'


def _conditions(request: Request) -> Iterator[tuple[str, str]]:
    for condition in language.conditions if (language := _language(request)) else ():
        yield from ((word, f"Condition: {usage(condition)}. {condition.help}") for word in ("if", "stop", "until"))


def _by_other_word(request: Request, word: str) -> list[str]:
    """Explain the orders that can be written with the word, such as "blow" or "torpedo"."""
    frames = filter(None, map(frame_of, language.orders)) if (language := _language(request)) else ()
    fitting = (each for each in frames if any(m.role in ("verb", "word") for m in each.meanings.get(word, ())))
    return [_explained(Usage.of(each.order)) for each in fitting][:_MOST_BY_OTHER_WORD]


SOURCES: list[Callable[[Request], Topics]] = [_commands, _orders, _standing_orders, _conditions]


@command("help", _SUBJECT, usage="help [WORD]", needs="address")
def help_(request: Request) -> None:
    """List the orders and commands, or explain one. "help rules" lists a game's topics and charts."""
    if request.words in ("", "me"):
        _list_all(request)
        return
    game, word = rules_help.game_and_subject(request, re.sub("^(on|with|about) ", "", request.words))
    is_own_game = game is (request.held.match.rules if request.held else None)
    topics = [topic for source in SOURCES for topic in source(request)] if is_own_game else []
    lines = [line for each, line in topics if each == word]
    if game and is_own_game and not (lines or word in game.reference.topics):
        lines = _by_other_word(request, word)
    if lines:
        request.show(f"Help on {word}", lines, "help")
    if not (game and rules_help.answer(request, game, word, is_order=bool(lines))) and not lines:
        request.tell(f'There is no help on "{word}". {_advice(game, word, topics)}')
    if game and not is_own_game:
        request.tell(f'Outside a match of {game.title}, name the game each time, as in "help {game.name} rules".')


def _advice(game: AnyGame | None, word: str, topics: Topics) -> str:
    words = {*(each for each, _ in topics), *(game.reference.topics if game else ())}
    if near := [f'"help {each}"' for each in get_close_matches(word, words, n=2, cutoff=0.7)]:
        return f"Try {listed(near, 'or')}."
    advice = rules_help.suggestions(game, word) if game else rules_help.naming_a_game(word)
    return f'{advice} "help" alone lists all that you can write.'.strip()


def _list_all(request: Request) -> None:
    request.tell("Write one order or command to a line, above the quoted mail. Capitals and spacing do not matter.")
    if (seat := request.held) and (language := _language(request)):
        asked = Window.of(seat).briefing.asked if seat.match.steps and seat.your_move else None
        now = asked.orders if asked else []
        others = [verb for verb, orders in language.by_verb.items() if any(Usage.of(o) not in now for o in orders)]
        request.show("Orders that you can give now", map(_explained, now), "help")
        title = f'{"Other orders" if now else "Orders"}, which "help WORD" explains'
        request.show(title, [", ".join(sorted(others))] if others else [], "help")
        request.show("In every game", (": ".join(entry) for entry in _SHARED.values()), "help")
    request.show("The rules", rules_help.introduction(request), "help")
    commands = (each for each in request.commands.values() if seat or each.needs != "seat")
    request.show("Commands", (f"{each.form.usage}: {each.help}" for each in commands), "help")
