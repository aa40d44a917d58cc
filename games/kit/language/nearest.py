"""Says why a line cannot be read, and finds the one or two orders that it comes nearest to."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from games.kit.errors import Illegal
from games.kit.language import english
from games.kit.language.clauses import NOT_ASKED_FOR, arranged, has_verb, missing, orders_of, phrases_in
from games.kit.language.context import Context
from games.kit.language.filling import Filled, Filler
from games.kit.language.frames import Frame
from games.kit.language.meanings import either, tokens_in
from games.kit.language.mentions import has_order_word, has_unit, names_in, plain_tokens
from games.kit.language.parser import NoVerb
from games.kit.language.policies import nearest_policies
from games.kit.language.tokens import Token
from games.kit.orders import Order
from games.kit.questions import options_of
from games.kit.syntax import named_in, placeholder

_MISSING_VALUE, _MISSING_VERB = 3, 8
_RUNNER_UP = 3
"""How much worse than the nearest order the second may be."""
_MOST_OPTIONS = 4
_IS_LOOSE = re.compile(r"\b(?:the|my|our|its|their|it|them)\b")
"""What the syntax expected says nothing about a line with one of these."""
_VAGUE = frozenset(english.present_forms("put"))
_GUESSED_VERBS = (*english.VERBS_OF_MOTION, "march", "attack", "place", "retreat", "support")


class _Fit(NamedTuple):
    cost: int
    frame: Frame
    values: dict[str, tuple[Any, ...]]
    said: frozenset[str]
    skipped: tuple[Token, ...]


def explained(line: str, error: Illegal, context: Context) -> Illegal:
    """Add the nearest orders to the reason why a line cannot be read."""
    text, offers, trouble, left = english.folded(line), list[str](), "", ""
    if not re.match(r"standing (?!order|instr)", text) and (policies := nearest_policies(text, context)):
        left = _left_out(names_in(plain_tokens(text, context), context), policies)
        return Illegal("this seems to be a standing order", hint=f"Nearest to it is {either(policies)}{left}.")
    if english.NEGATION.search(text):
        return Illegal("a line that says what is not to happen is no order", hint='Leave it out, or put "#" before it.')
    if re.match(r"\s*if ", text) and _IS_LOOSE.search(text):
        hint = 'Write "if CONDITION then ORDER", as in "if enemy in HEX then ORDER", or "try ORDER".'
        return Illegal("this condition, or the order that depends on it, cannot be read", hint=hint)
    if not re.match(r"\s*(if|standing|stop) ", text):
        with context.steps.for_one_line():
            tokens, _ = tokens_in(text, context)
            trouble = _trouble(tokens, context)
            offers, left = _nearest(tokens, context)
    offered = either(each for each in offers if each.lower() != text)
    if english.NOT_AN_ORDER.search(text):
        return Illegal("this reads as a question", hint=f"To order it, write {offered}{left}." if offered else "")
    if trouble and not isinstance(error, NoVerb) and error.reason.startswith("expected") and _IS_LOOSE.search(text):
        error = Illegal(trouble, hint="" if offered else error.hint)
    if not offered:
        return error
    reason, hint = error.reason, error.hint
    if isinstance(error, NoVerb) and not any(offer.startswith(error.meant or "#") for offer in offers):
        reason, hint = trouble, ""
    return Illegal(reason, error.rule, f"Nearest to it is {offered}{left}. {hint}".strip())


def _trouble(tokens: list[Token], context: Context) -> str:
    """Say which word keeps a line from being read, where one does."""
    if tokens and {thing.category for thing in tokens[0].things} == {"enemy"}:
        return f"{tokens[0].things[0].name} is not one of your units"
    if unknown := [token.text for token in tokens if not token.is_known(context.known_words)]:
        return f'"{unknown[0]}" is not understood here'
    return "this cannot be read as an order"


def _nearest(tokens: Sequence[Token], context: Context) -> tuple[list[str], str]:
    """Return orders with the line's units and hexes, and what they leave out. What the line lacks is in capitals."""
    tokens = [_mended(token, context) for token in tokens]
    phrases = phrases_in(tokens)
    frames = [frame for frame in context.frames if has_verb(frame, phrases)] or context.frames
    best = (min(_fits(frame, tokens, context), key=_cost, default=None) for frame in frames)
    fits = sorted(filter(None, best), key=_cost)
    offers = list(dict.fromkeys(text for fit in _distinct(fits) for text in _worded(fit, context)))[:2]
    skipped = (token for fit in fits[:1] for token in fit.skipped if token.text not in fit.frame.verbs)
    return offers, _left_out([each for each in skipped if _is_telling(each, context)], offers)


def _is_telling(token: Token, context: Context) -> bool:
    is_unit = has_unit([token], or_all=False) and token.text not in english.VAGUE_NOUNS
    return bool(token.things) or is_unit or has_order_word([token], context, _VAGUE)


def _left_out(tokens: Sequence[Token], offers: Sequence[str]) -> str:
    """Name the tokens that the offers lack, so that half of a line is never taken for the whole."""
    words = set(re.findall(r"[^\s;]+", " ".join(offers[:1]).lower()))
    lacking = (each for each in tokens if words.isdisjoint([each.text, *(one.name.lower() for one in each.things)]))
    quoted = ", ".join(dict.fromkeys(f'"{each.text}"' for each in lacking))
    return quoted and f"{', but the first' if len(offers) > 1 else ', which'} leaves out {quoted}"


def _distinct(fits: list[_Fit]) -> list[_Fit]:
    """Keep the runner-up only if it is nearly as good, and has another verb."""
    rest = [fit for fit in fits[1:] if fit.cost <= fits[0].cost + _RUNNER_UP and fit.frame.verb != fits[0].frame.verb]
    return fits[:1] + rest[:1]


def _cost(fit: _Fit) -> int:
    return fit.cost


def _fits(frame: Frame, tokens: Sequence[Token], context: Context) -> Iterator[_Fit]:
    extra = NOT_ASKED_FOR * (not context.is_asked_for(frame.order))
    goal = frame.marked("to") if frame.verb in english.VERBS_OF_MOTION else None
    if not has_verb(frame, phrases_in(tokens)):
        if extra or frame.verb not in _GUESSED_VERBS or not any(token.things for token in tokens):
            return
        tokens, extra = [Token(frame.verb), *tokens], _MISSING_VERB + (goal is None)
    for filled in Filler(frame, tokens, context, lenient=True).fillings(Filled()):
        values = arranged(frame, filled, context)
        lacks = len(missing(frame, values)) + len(frame.needed - filled.said)
        if goal and not goal.required and not any(slot.takes_hex and slot.name in values for slot in frame.slots):
            values[goal.name], lacks = (placeholder(goal.field),), lacks + 1
        if frame.actor and frame.actor.name in values:
            lacks += 2 * (not context.suits(frame, values[frame.actor.name][0]))
        if filled.has_verb and (filled.values or filled.said or not filled.verb.cost):
            yield _Fit(filled.cost + extra + _MISSING_VALUE * lacks, frame, values, filled.said, filled.skipped)


def _worded(fit: _Fit, context: Context) -> list[str]:
    """Word the order. If it lacks something, and only a few legal orders agree with it, word those."""
    if missing(fit.frame, fit.values) and 0 < len(legal := _legal(fit, context)) <= _MOST_OPTIONS:
        return list(map(str, legal))
    return ["; ".join(map(str, orders_of(fit.frame, fit.values, fit.said)))]


def _legal(fit: _Fit, context: Context) -> list[Order]:
    question, actor = context.question, fit.frame.actor
    unit = fit.values[actor.name][0] if actor and actor.name in fit.values else None
    if question is None or (actor and unit not in question.actors(context.view)):
        return []
    given = {value for each in fit.values.values() for value in each if isinstance(value, str)}
    offered = (option.order for option in options_of(question, context.view, unit))
    return [each for each in offered if type(each) is fit.frame.order and given <= {name for _, name in named_in(each)}]


def _mended(token: Token, context: Context) -> Token:
    """Take an unknown word for the verb or the name that it nearly is."""
    if token.things or len(token.text) < 4 or any(token.text in frame.meanings for frame in context.frames):
        return token
    if close := get_close_matches(token.text, context.lexicon.game.language.by_verb, n=1, cutoff=0.74):
        return Token(close[0])
    return token._replace(things=tuple(context.lexicon.nearly(token.text)))
