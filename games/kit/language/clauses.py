"""Reads one clause of a loosely worded line as orders, each with a cost that says how well it fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.filling import PATH_END, Filled, Filler
from games.kit.language.frames import Frame, Slot, group_of
from games.kit.language.lexicon import Thing
from games.kit.language.tokens import SEPARATORS, THE_ENEMY, Token
from games.kit.orders import Order
from games.kit.questions import Action
from games.kit.syntax import placeholder

NOT_ASKED_FOR = 10
"""The cost of an order that the open question does not take."""
_IMPLIED_VERB, _UNSUITED = 3, 4
_BEFORE_MARKER = frozenset(
    {"in", "as", "to", "for", "will", "also", "close", "air", "ground", "artillery", "naval", "gunfire", "its", "their"}
).union(*map(english.present_forms, ("fire", "fly", "provide", "give", "lend", "add")))
_LAUNCHES = english.present_forms("launch")
_TAKES = english.present_forms("take")
_PRONOUNS = frozenset({"it", "them", "they"})
_GOING = (*english.VERBS_OF_MOTION, "march", "retreat", "advance", "ferry")
_TRAVELLING = (*_GOING, "place", "attach", "assign")


class Reading(NamedTuple):
    orders: tuple[Order, ...]
    cost: int
    frame: Frame | None = None
    actors: tuple[Token, ...] = ()
    guess: str = ""
    """Why the player must see this reading before it is carried out."""
    earlier: tuple[Token, ...] = ()
    """The units of the sentence's earlier clauses."""

    def followed_by(self, rest: "Reading") -> "Reading":
        guess = rest.guess if self.guess in rest.guess else ", and ".join(filter(None, (self.guess, rest.guess)))
        return Reading(self.orders + rest.orders, self.cost + rest.cost + 1, guess=guess)

    @property
    def is_attack(self) -> bool:
        return self.frame is not None and self.frame.verb == "attack"

    @property
    def is_journey(self) -> bool:
        return self.frame is not None and (self.frame.verb in _TRAVELLING or self.frame.order.is_arrival)

    def is_unlike(self, other: "Reading") -> bool:
        """Tell whether two readings are different deeds, as two ways of getting to a hex are not."""
        return len({"" if each.is_journey else each.frame.verb for each in (self, other) if each.frame}) > 1


def readings(tokens: Sequence[Token], context: Context, above: Reading | None) -> list[Reading]:
    """Return every reading of a clause. It may take its units or its verb from the clause before it."""
    as_typed, marked = list(tokens), with_markers_first(list(tokens))
    found: list[Reading] = []
    phrases, subject = phrases_in(tokens) | phrases_in(marked), subject_length(tokens)
    for frame in context.frames:
        tokens = marked if frame.marked("support") or frame.marked("escort") or "escort" in frame.meanings else as_typed
        for variant, extra in _variants(frame, tokens, above, subject, is_said=has_verb(frame, phrases)):
            for filled in Filler(frame, variant, context, lenient=False).fillings(Filled()):
                found += _finished(frame, filled.plus(extra), variant, context, is_implied=len(variant) > len(tokens))
    return found


def _variants(
    frame: Frame, tokens: list[Token], above: Reading | None, at: int, *, is_said: bool
) -> Iterator[tuple[list[Token], int]]:
    """Yield the clause as typed, with the units of the clause before, or with the verb that it leaves unsaid.

    Its own units end `at` that token, and `is_said` tells whether it has one of the frame's verbs.
    """
    texts = [token.text for token in tokens]
    if is_said:
        actors = above.actors if above and not at else ()
        # In "attacks and then follows 1/11", the unit named is not the one that moves.
        if not (
            actors
            and frame.actor
            and (texts[0] in frame.verbs or texts[0] in english.FILLERS)
            and _is_third_person(texts[0])
        ):
            yield tokens, _IMPLIED_VERB if actors and not frame.actor else 0
        if actors and frame.actor:
            is_named = not _PRONOUNS.isdisjoint(texts)
            named = [each for token in tokens for each in (actors if token.text in _PRONOUNS else [token])]
            is_repeated = above is not None and above.frame is frame and frame.verb not in (*_GOING, "attack")
            yield named if is_named else [*actors, *tokens], 1 + 2 * is_repeated
        return
    if not (frame.verb in (*_GOING, "place") or frame.has_keyword or (above and above.frame is frame)):
        return
    if not _LAUNCHES.isdisjoint(texts):
        return
    hexes = sum(bool(token.named("hex")) and token.text != THE_ENEMY for token in tokens)
    with_verb = [*tokens[:at], Token(frame.verb), *tokens[at:]]
    goes = hexes > 1 or any(english.PREPOSITIONS.get(text) in ("to", "toward", "via") for text in phrases_in(tokens))
    goes |= frame.verb == "move" and len(tokens) == at + 1  # as in "1/11: Fulda"
    if at == len(tokens) and not (above and above.frame is frame):
        return
    if above and above.frame is frame and not (goes and frame.verb == "attack"):
        yield with_verb, 0
    elif at and hexes and (frame.verb == "place" or (goes and frame.verb in _GOING)):
        yield with_verb, _IMPLIED_VERB + (frame.verb not in english.VERBS_OF_MOTION)
    elif any(token.is_own for token in tokens) and not hexes and frame.has_keyword and _has_word(frame, tokens):
        yield with_verb, _IMPLIED_VERB


def phrases_in(tokens: Sequence[Token]) -> set[str]:
    texts = [token.text for token in tokens]
    return {" ".join(texts[at : at + length]) for at in range(len(texts)) for length in (1, 2, 3)}


def _is_third_person(verb: str) -> bool:
    return verb.endswith("s") and not verb.endswith("ss")


def with_subject(tokens: Sequence[Token], above: Reading) -> Reading:
    """Return the clause above with the units that the next one means if it names none: its own, or all so far."""
    everyone, texts = tuple(dict.fromkeys((*above.earlier, *above.actors))), [token.text for token in tokens]
    if set(everyone) == set(above.actors) or subject_length(tokens) or "it" in texts[:2] or _is_third_person(texts[0]):
        return above._replace(guess="")
    if {"they", "them", "both", "all", "together"} & set(texts[:2]):
        return above._replace(actors=everyone, guess="")
    return above._replace(guess="" if any(token.is_own for token in tokens) else "is a guess at which units are meant")


def _has_word(frame: Frame, tokens: Sequence[Token]) -> bool:
    return any(each.role == "word" for phrase in phrases_in(tokens) for each in frame.meanings.get(phrase, ()))


def has_verb(frame: Frame, phrases: set[str]) -> bool:
    return not frame.verbs.isdisjoint(phrases)


def subject_length(tokens: Sequence[Token]) -> int:
    """Count the tokens that the player's own units take up at the start."""
    length = 0
    for at, token in enumerate(tokens):
        if token.is_own or (token.is_spare and length):
            length = at + 1
        elif token.text not in (*SEPARATORS, *english.FILLERS) and not token.is_spare:
            break
    return length


def with_markers_first(tokens: list[Token]) -> list[Token]:
    """Turn ", 1/319 firing in support" into ", support 1/319"."""
    texts = [token.text for token in tokens]
    for at, text in enumerate(texts):
        marker = next((word for word in ("support", "escort") if text.startswith(word)), None)
        if not marker or texts[at + 1 : at + 2] not in ([], [","], ["and"], ["then"], [";"], ["with"]):
            continue
        end = at
        while end and texts[end - 1] in _BEFORE_MARKER:
            end -= 1
        start = end
        while start and (tokens[start - 1].is_own or tokens[start - 1].is_spare or texts[start - 1] == "and"):
            start -= 1
        if start and any(token.is_own for token in tokens[start:end]):
            joined = start + (texts[start] == "and")
            return [*tokens[:joined], Token(marker), *tokens[joined:end], *tokens[at + 1 :]]
    return tokens


def _finished(
    frame: Frame, filled: Filled, tokens: Sequence[Token], context: Context, *, is_implied: bool
) -> Iterator[Reading]:
    """Yield what the filled slots mean, if they make whole orders that were plainly meant."""
    values, actor = arranged(frame, filled, context), frame.actor
    names = values.get(actor.name, ()) if actor else ()
    is_asked_for = context.is_asked_for(frame.order)
    is_stretched = filled.verb.cost > 0 or is_implied
    if not filled.has_verb or not frame.needed <= filled.said or _is_one_each(tokens, len(names)):
        return
    is_suited = not names or context.suits(frame, names[0])
    if is_stretched and not (is_asked_for and is_suited and (names or context.question or not frame.marked("to"))):
        return
    aims = values.get(frame.target.name, ()) if frame.target and frame.verb == "attack" else ()
    is_ours = any(
        context.lexicon.standing_in(each, own=True) and not context.lexicon.standing_in(each, own=False)
        for each in aims
    )
    if is_ours and any(token.text in _TAKES for token in tokens):
        return  # "takes" a hex that the player holds
    is_on_map = any(map(context.lexicon.hex_of, names)) and isinstance(context.question, Action)
    if is_stretched and frame.verb == "place" and is_on_map:
        return
    if frame.verb == "move" and names and not is_on_map and any(token.text.startswith("enter") for token in tokens):
        return  # its hex is the entry, and not the goal
    is_bare = not (values or filled.said or filled.subject)
    if is_bare and (not is_asked_for or context.question is None or isinstance(context.question, Action)):
        return
    has_hex = any(slot.takes_hex and slot.name in values for slot in frame.slots)
    if frame.verb in english.VERBS_OF_MOTION and not (has_hex or filled.said):
        return
    if frame.verb == "advance" and is_stretched and not has_hex and not context.question:
        return  # "goes" is an advance after combat only when that is asked for
    if frame.verb == "attack" and _is_two_deeds(frame, filled, tokens, context):
        return
    is_waiting = names and all(_is_waiting(each, context) for each in names)
    if is_waiting and filled.origin and frame.verb in english.VERBS_OF_MOTION and (via := frame.marked("via")):
        # A unit that has yet to arrive comes "from" its entry hex.
        values[via.name], filled = (filled.origin, *values.get(via.name, ())), replace(filled, origin="")
    if sum(slot.name in values and slot.markers[:1] in (("to",), ("toward",)) for slot in frame.slots) > 1:
        return
    goes = any(slot.name in values and {"to", "toward", "via"} & set(slot.markers) for slot in frame.slots)
    is_elsewhere = filled.origin and not (names and all(context.may_stand_in(each, filled.origin) for each in names))
    approach = _approach(names, filled.origin, context) if is_elsewhere and frame.verb == "attack" else ()
    if is_elsewhere and not (goes or approach):
        return
    unused = [filled.origin] if is_elsewhere and goes else filled.subject
    guess = f'passes over "{" ".join(unused)}"' if unused else ""
    if filled.verb.role == "past" and filled.voice != "passive":
        guess = "may only tell what has happened"
    cost = filled.cost + NOT_ASKED_FOR * (not is_asked_for) + _UNSUITED * (not is_suited) + bool(is_elsewhere)
    if frame.order.is_arrival and frame.goal and frame.goal.name not in values:
        # "Enters at 2648" only chooses an entry hex, for a unit that must do so before any move.
        early = (each for each in context.frames if each.order.precedes_moves and each.marked("at") and names)
        cost += _IMPLIED_VERB * any(context.suits(each, names[0]) for each in early)
    if frame.verb in english.VERBS_OF_MOTION and (goal := frame.marked("to")) and goal.name in values:
        cost += bool(context.lexicon.standing_in(values[goal.name][0], own=False))  # so "takes Amol" is an attack
    actors = tuple(Token.of_thing(Thing(actor.category, name)) for name in names) if actor else ()
    if not missing(frame, values):
        if all(slot.field.many or slot == actor or len(values.get(slot.name, ())) < 2 for slot in frame.slots):
            orders = orders_of(frame, values, filled.said)
            if group := group_of(orders[0]):
                actors = tuple(map(Token.of_thing, context.lexicon.named([group]))) or actors
            carrier = frame.marked("by")
            if (
                is_stretched
                and carrier
                and carrier.takes_own
                and carrier.required
                and not context.may_be_legal(orders[0])
            ):
                guess = guess or "the rules do not allow"
            if context.prints_whole(orders[0]):
                yield Reading((*approach, *orders), cost, frame, actors, guess)
    else:
        yield from (Reading((order,), cost, frame) for order in _across_hexside(frame, values, filled, context))


def _is_waiting(unit: str, context: Context) -> bool:
    return unit in context.lexicon.pieces and not context.lexicon.hex_of(unit) and unit not in context.visited


def _is_two_deeds(attack: Frame, filled: Filled, tokens: Sequence[Token], context: Context) -> bool:
    """Tell whether the words also bring the attackers onto the map, or to another hex than they attack from."""
    origin = attack.marked("from")
    if (
        origin
        and origin.takes_hex
        and filled.origin
        and filled.origin not in filled.values.get(origin.name, filled.origin)
    ):
        return True
    is_arrival = any(tokens[0].text in frame.verbs for frame in context.frames if frame.order.is_arrival)
    return is_arrival and tokens[0].is_spare and any(token.text in ("and", "then") for token in tokens)


def _approach(units: tuple[str, ...], hex: str, context: Context) -> tuple[Order, ...]:
    """Return the move that brings attackers to the hex from which they are to attack."""
    frame = next((each for each in context.frames if each.verb == "move" and each.goal), None)
    away = tuple(unit for unit in units if not context.may_stand_in(unit, hex))
    if not (frame and frame.actor and frame.goal and away):
        return ()
    return orders_of(frame, {frame.actor.name: away, frame.goal.name: (hex,)}, frozenset())


def _is_one_each(tokens: Sequence[Token], units: int) -> bool:
    """Tell whether the hexes may be one for each unit and no path, as in "A, B to 1738, 1838"."""
    hexes = [at for at, token in enumerate(tokens) if token.named("hex")]
    is_listed = any(tokens[at + 1].text in (",", "and") for at in hexes if at + 2 in hexes)
    return is_listed and 1 < units == len(hexes) and not any(token.text == "via" for token in tokens)


def arranged(frame: Frame, filled: Filled, context: Context) -> dict[str, tuple[Any, ...]]:
    """Return the slots' values, with a row of hexes as a path that does not begin where the unit stands."""
    values, via, goal = dict(filled.values), frame.marked("via"), frame.marked("to")
    if via and goal and len(hexes := values.get(goal.name, ())) > 1 and via.name not in values:
        values[via.name], values[goal.name] = hexes[:-1], hexes[-1:]
    if via and (end := values.pop(PATH_END, ())):
        values[via.name] = (*values.get(via.name, ()), *end)
    if via and frame.actor and (path := values.get(via.name)) and (units := values.get(frame.actor.name)):
        is_there = context.lexicon.hex_of(units[0]) == path[0] and units[0] not in context.visited
        values[via.name] = tuple(hex for hex, _ in groupby(path[is_there:]))
    return {name: each for name, each in values.items() if each}


def missing(frame: Frame, values: dict[str, tuple[Any, ...]]) -> list[Slot]:
    return [slot for slot in frame.slots if slot.required and slot.name not in values]


def orders_of(frame: Frame, values: dict[str, tuple[Any, ...]], said: frozenset[str]) -> tuple[Order, ...]:
    """Build the order, once for each unit if it takes only one. What is missing shows as its placeholder."""
    fields: dict[str, Any] = {flag: True for phrase in said for flag in frame.flags.get(phrase, ())}
    for slot in frame.slots:
        if given := values.get(slot.name, (placeholder(slot.field),) if slot.required else ()):
            fields[slot.name] = list(given) if slot.field.many else given[0]
    actor = frame.actor
    if actor and not actor.field.many and actor.name in values:
        return tuple(frame.order(**fields | {actor.name: name}) for name in values[actor.name])
    return (frame.order(**fields),)


def _across_hexside(
    frame: Frame, values: dict[str, tuple[Any, ...]], filled: Filled, context: Context
) -> Iterator[Order]:
    """Yield the legal orders for an order on two neighbouring hexes, of which the player has named one."""
    ends = [slot.name for slot in frame.slots if slot.required and slot.category == "hex" and not slot.markers]
    if len(ends) != 2 or not context.question or any(slot.name not in ends for slot in missing(frame, values)):
        return
    units = values.get(frame.actor.name, ()) if frame.actor else filled.subject
    (hex,) = values.get(ends[0]) or [context.lexicon.hex_of("".join(units[:1]))]
    if hex in (grid := context.lexicon.game.board(context.view).grid):
        for other in grid.neighbours(str(hex)):
            orders = orders_of(frame, values | {ends[0]: (hex,), ends[1]: (other,)}, filled.said)
            yield from filter(context.is_legal, orders[:1])
