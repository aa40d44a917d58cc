"""Settles what some words mean: it splits them into clauses, and chooses among the readings of each."""

import re
from collections.abc import Iterable, Iterator, Sequence

from games.kit.errors import Illegal
from games.kit.language import english, fitting
from games.kit.language.asides import Aside, without_asides
from games.kit.language.bearing import unaccounted
from games.kit.language.clauses import Reading, readings, subject_length, with_markers_first, with_subject
from games.kit.language.context import Context
from games.kit.language.descriptions import with_descriptions_named
from games.kit.language.frames import units_of
from games.kit.language.groups import with_groups_named
from games.kit.language.guessing import guesses
from games.kit.language.locations import own_stacks, with_stacks_named
from games.kit.language.ornaments import without_ornaments
from games.kit.language.references import with_pronouns_named, with_references_named
from games.kit.language.statements import Do
from games.kit.language.tokens import SEPARATORS, Token, simplified, tokens_of, words_of
from games.kit.orders import Done, Hold, Order, Pass
from games.kit.syntax import named_in

_STEPS_A_WORD, _STEPS_A_CLAUSE = 4, 20
_MOST_OFFERED = 4
_NEARLY_AS_GOOD = 2
"""A reading that costs no more than this above the best may be the one that is meant."""
_TWO_SENTENCES = re.compile(r"; (?:the )?@ (?!support|escort|in support|will support|gives|provides|fires in)[a-z]")


class Ambiguous(Illegal):
    """Raised when a line has more than one meaning. Its hint offers each."""


def meaning_of(text: str, context: Context, *, goes_on: bool, may_guess: bool) -> Reading | None:
    """Read the text as it stands or else without its asides. With `may_guess`, other words may be dropped too."""
    doubtful = None
    for tokens, asides, guess in _attempts(text, context, may_guess=may_guess):
        is_utmost = any(token.text == "utmost" for token in tokens)
        tokens = [token for token in tokens if token.text != "utmost"]
        found = _split(tokens, None, context, {}) if tokens else []
        is_plain = goes_on or re.match(r"(?:and|then|after that|afterwards|\w+ (?:it|them|her))\b", text)
        is_terse = not may_guess and text.partition(" ")[0] in context.language.by_verb
        if not found and tokens and not subject_length(tokens) and context.last_order and (is_plain or is_terse):
            units = tuple(map(Token.of_thing, context.lexicon.named(context.units_above())))
            found = _split(tokens, Reading((), 0, actors=units), context, {})
            guess = guess or ("" if is_plain else "takes its units from the line above")
        elif not found and tokens and not any(token.is_own for token in tokens) and _is_imperative(tokens, context):
            stacks = own_stacks(context) if not context.visited else []
            units = tuple(map(Token.of_unit, stacks[0])) if len(stacks) == 1 else ()
            found = _split(tokens, Reading((), 0, actors=units), context, {}) if units else []
        found = [each for each in found if not (may_guess and any(map(context.hits_nothing, each.orders)))]
        found = [each for each in found if not _is_phrase(each, asides, text)]
        if found:
            best = _only([_fitted(each, tokens, context, is_utmost=is_utmost) for each in found], tokens, context)
            why = (
                guess or best.guess or unaccounted(asides, best.orders, context) or _doubt(text, tokens, best, context)
            )
            if not why or not asides or may_guess:
                return best._replace(guess=why)
            doubtful = doubtful or best._replace(guess=why)
    return doubtful


def tokens_in(text: str, context: Context) -> tuple[list[Token], list[Aside]]:
    """Return the text's words with every description and reference named, and the words that idioms have cut."""
    lexicon, known = context.lexicon, context.known_words
    words, cut = words_of(with_groups_named(text, context))
    for name in lexicon.own_side:
        words = ["we", *words[len(name) :]] if words[: len(name)] == name else words
    context.steps.take(_STEPS_A_WORD * len(words))
    tokens = with_pronouns_named(without_ornaments(tokens_of(words, lexicon, known), context), context)
    tokens = with_references_named(with_descriptions_named(with_stacks_named(tokens, context), context), context)
    return simplified(tokens, lexicon, known), [Aside(each, "idiom") for each in cut]


def either(offers: Iterable[str]) -> str:
    return " or ".join(f'"{offer}"' for offer in list(offers)[:_MOST_OFFERED])


def _attempts(text: str, context: Context, *, may_guess: bool) -> Iterator[tuple[list[Token], list[Aside], str]]:
    shorter = list(without_asides(text, context))
    for rest, asides in [*shorter[1:], shorter[0]] if may_guess else shorter:
        tokens, cut = tokens_in(rest, context)
        for plain, guess in guesses(tokens, context) if may_guess else [(tokens, "")]:
            yield plain, [*asides, *cut], guess


def _is_phrase(reading: Reading, asides: list[Aside], text: str) -> bool:
    """Tell whether a lone "pass" or "done" only begins a phrase, as it does in "pass on my regards"."""
    if reading.orders not in ((Pass(),), (Done(),)):
        return False
    bare = (each for each in asides if each.kind in ("landmark", "comment") and each.after in ("pass", "done"))
    return any(text.startswith(f"{each.after} {each.text}") for each in bare)


def _is_imperative(tokens: list[Token], context: Context) -> bool:
    """Tell whether a line begins with a verb and names a place or an enemy, as "run for Murmansk" does."""
    first = next((token.text for token in tokens if token.text not in (*english.FILLERS, *SEPARATORS)), "")
    is_verb = any(meaning.role == "verb" for frame in context.frames for meaning in frame.meanings.get(first, ()))
    return is_verb and not first.endswith(("ing", "s")) and any(token.things for token in tokens)


def _doubt(text: str, tokens: list[Token], reading: Reading, context: Context) -> str:
    """Say what is in doubt although every word has a use."""
    units = [name for order in reading.orders for name in units_of(order)]
    if re.search(r"\b(?:instead|sorry|oops|meant)\b|^(?:ok\W+)?make it", text) and any(
        unit in context.visited for unit in units
    ):
        return "does not take back the order above"
    if re.search(r" (?:so|because) .*, with [^,]*$", text) and not any(map(context.hex_attacked, reading.orders)):
        return 'is a guess at what "with" belongs to'
    is_again = re.search(r"\b(?:again|more|another|second|twice|renew|repeat)", text)
    if reading.orders == (context.last_order,) and not is_again and not any(token.is_own for token in tokens):
        return "gives the order above a second time"
    if re.search(r"\d first\b", text) and context.visited:
        return "is carried out after the orders above it"
    return next((token.guess for token in tokens if token.guess), "")


def _fitted(reading: Reading, tokens: list[Token], context: Context, *, is_utmost: bool) -> Reading:
    spare = {name for token in tokens if token.if_able for name in token.named("unit")}
    orders = fitting.with_moves_joined([fitting.with_support_apart(each, context) for each in reading.orders], context)
    orders = [fitting.with_able(each, spare, context) for each in orders]
    if is_utmost and context.lexicon.views:
        orders = [order.at_utmost(context.view) for order in orders]
    is_unmet = any(token.is_needed for token in tokens) and spare.isdisjoint(
        name for order in orders for _, name in named_in(order)
    )
    guess = reading.guess or ("finds no unit that can give the support" if is_unmet else "")
    return reading._replace(orders=tuple(orders), guess=guess)


def _only(found: list[Reading], tokens: list[Token], context: Context) -> Reading:
    """Return the one reading that the rules allow, or raise `Ambiguous`."""
    best = {_text(each.orders): each for each in found}
    if 1 < len(best) <= _MOST_OFFERED and not any(token.is_plural for token in tokens):
        shared = [order for order in found[0].orders if all(order in each.orders for each in found)]
        after = context.branch()
        after.visited |= {name: set() for order in shared for name in units_of(order) if name not in after.visited}
        legal = {
            text: each
            for text, each in best.items()
            if all(order in shared or after.may_be_legal(order) for order in each.orders)
        }
        aimed = {text: each for text, each in best.items() if not any(map(context.hits_nothing, each.orders))}
        best = legal or aimed or best
    if len(best) > 1:
        places = (token for token in tokens if len(token.named("hex")) > 1)
        reason = next((f'"{each.text}" could be {context.lexicon.labels(each.named("hex"))}' for each in places), None)
        raise Ambiguous(reason or "this could mean more than one thing", hint=f"Write {either(best)}.")
    (reading,) = best.values()
    orders, after = list[Order](), context.branch()
    for order in reading.orders:
        orders += fitting.by_stack(order, after)
        after.note([Do(order)])
    return reading._replace(orders=tuple(orders))


def _split(
    tokens: list[Token], above: Reading | None, context: Context, seen: dict[object, list[Reading]]
) -> list[Reading]:
    """Read the tokens as one clause or, failing that, as a clause, a separator and more."""
    while tokens[1:] and tokens[0].text in SEPARATORS:
        tokens = tokens[1:]
    state = (len(tokens), above and above.frame and above.frame.order, above and (above.actors, above.earlier))
    if state not in seen:
        found = _clause(tokens, above, context, is_last=True)
        for at in range(1, len(tokens) - 1) if not found else ():
            if tokens[at].text in SEPARATORS and tokens[at - 1].text not in SEPARATORS:
                is_in_list = tokens[at - 1].is_own and tokens[at + 1].is_own
                for first in _clause(tokens[:at], above, context, is_last=False):
                    earlier = (*above.earlier, *above.actors) if above else ()
                    first = first._replace(cost=first.cost + 2 * is_in_list, earlier=earlier)
                    found += [first.followed_by(rest) for rest in _split(tokens[at + 1 :], first, context, seen)]
        seen[state] = _cheapest(found)
    return seen[state]


def _clause(tokens: list[Token], above: Reading | None, context: Context, *, is_last: bool) -> list[Reading]:
    context.steps.take(len(tokens) + _STEPS_A_CLAUSE)
    text = " ".join(token.text for token in tokens if token.text != ",")
    own_side = {word for name in context.lexicon.own_side for word in name[-1:]}
    bare = " ".join("my" if word in own_side else word for word in english.SOFTENERS.sub("", text).split())
    bare = bare.replace("the my", "my")
    if is_last and english.ENDING.fullmatch(bare):
        return [Reading((Done(),), 0)]
    may_hold = context.question is not None and Hold in context.question.accepts
    if is_last and english.PASSING.fullmatch(bare):
        return [Reading((Hold() if may_hold else Pass(),), 0)]
    units = tuple(each for each in tokens if each.named("unit"))
    if not is_last and text.startswith("activate ") and all(each in units or each.text == "and" for each in tokens[1:]):
        return [Reading((), 0, None, units)]
    shape = _shape(tokens, context)
    stays = english.STAYING.fullmatch(shape)
    if stays and stays["rests"] and "rest" in context.language.by_verb:
        stays = None
    actors = set(context.question.actors(context.view)) if stays and context.question else set()
    is_everyone = len(actors) > 1 and actors <= {name for each in units for name in each.named("unit")}
    if stays and (stays["all"] or is_everyone) and is_last and not (may_hold or above or context.above):
        return [Reading((Pass(),), 0)]
    if stays and (may_hold or above or stays["who"] or stays["object"] or tokens[0].text in english.SPEAKER):
        return [Reading((Hold(),) if may_hold else (), 0, None, units)]
    if not all(token.is_known(context.known_words) for token in with_markers_first(tokens)) or _TWO_SENTENCES.search(
        shape
    ):
        return []
    above = above and with_subject(tokens, above)
    found = readings(tokens, context, above)
    if above and above.guess:
        found = [each._replace(guess=above.guess) if each.actors else each for each in found]
    if any(each.is_journey for each in found):
        found = [each for each in found if not any(map(context.hits_nothing, each.orders))]
    if not any(token.text in ("for", "after") for token in tokens):
        # "Takes Amol" is no move while an enemy holds it, but "goes for Amol" may be.
        attacks = [
            each for each in _cheapest(found) if each.is_attack and not any(map(context.hits_nothing, each.orders))
        ]
        found = [each for each in found if not each.is_journey] if attacks else found
    return [_with_rival(best, found, context) for best in _cheapest(found)]


def _with_rival(best: Reading, found: list[Reading], context: Context) -> Reading:
    """Mark a reading as a guess if the words may as well be another kind of order, which the rules allow too."""
    rivals = (each for each in found if each.cost - best.cost <= _NEARLY_AS_GOOD and each.is_unlike(best))
    rival = next((each for each in rivals if _may_be_meant(each, context)), None)
    if rival is None:
        return best
    return best._replace(guess=best.guess or f'is a guess, since it could also be "{_text(rival.orders)}"')


def _may_be_meant(rival: Reading, context: Context) -> bool:
    """Judge a reading by the rules. An attack may be meant even out of range."""
    if rival.frame and not all(context.suits(rival.frame, unit) for order in rival.orders for unit in units_of(order)):
        return False
    if rival.is_attack:
        return not any(map(context.hits_nothing, rival.orders))
    return all(map(context.may_be_legal, rival.orders))


def _shape(tokens: list[Token], context: Context) -> str:
    """Write `@` for each of the player's units, and "there" for the hex in which they all stand."""
    units = [name for token in tokens for name in token.named("unit")]

    def word(token: Token) -> str:
        is_there = units and any(
            all(context.lexicon.hex_of(unit) == hex for unit in units) for hex in token.named("hex")
        )
        return "@" if token.is_own else "there" if is_there else token.text

    words = (word(token) for token in tokens if token.text != "," and not token.is_spare)
    return re.sub(r"\b(?:(?:in|at|on to|onto) )?(?:the )?there", "there", " ".join(words))


def _cheapest(found: Sequence[Reading]) -> list[Reading]:
    least = min((reading.cost for reading in found), default=0)
    surest_last = sorted((each for each in found if each.cost == least), key=lambda each: not each.guess)
    return list({str(each.orders): each for each in surest_last}.values())[: _MOST_OFFERED + 1]


def _text(orders: Iterable[Order]) -> str:
    return "; ".join(map(str, orders))
