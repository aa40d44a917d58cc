"""Judges whether an aside may bear on the orders from which it was cut."""

import re
from collections.abc import Sequence

from games.kit.language import english
from games.kit.language.asides import Aside
from games.kit.language.context import Context
from games.kit.language.frames import frame_of, units_of
from games.kit.language.mentions import STATES, TAKING, has_order_word, has_unit, is_verb, names_in, plain_tokens
from games.kit.language.tokens import Token
from games.kit.orders import Done, Order, Pass
from games.kit.syntax import named_in

_NEAR = 3
"""A landmark, as in "west of Giessen, in 2619", is no further from the hex that it describes."""
_HEX = re.compile(r"\b[a-z]?\d{4}\b")
_LATER = re.compile(
    r"\b(?:(?:next|this|last) (?:turn|phase|cycle|segment|time)|tomorrow|later|(?:on|for|by|in) turn \d+)\b|"
    r"^(?:ready|poised|in position)\b"
)
_OPENER = re.compile(rf"^(?:{english.REASONS})\b")
_CONDITION = re.compile(r"\b(?:if|unless|provided|providing|assuming|only|but|except|instead|otherwise|long as|or)\b")
_IS_FACT = re.compile(
    r"\b(?:can|cannot|could|may|might|is|are|has|have|be|will|need|needs|you|nobody|nothing)\b|n't|'s"
)
_ALTERS = re.compile(
    r"\b(?:avoid|leav|skirt|bypass|stop|halt|split|detach|separat|swap|revers|tak|bring|drop)(?:e|es|s|p?ing)?\b|"
    r"\b(?:half|halfway|short|(?<!all )alone|minus|via|through|by way|each|respectively)\b"
)
_COMPANY = re.compile(r"\b(?<!up )(?<!pace )(?<!contact )(?<!touch )(?<!stay )(?<!stack )(?<!line )(?:with|plus) (.*)")
_ADDS = re.compile(r"^(?:using|adding|spending|plus)\b|^with (?:the|my|our) \S+'s |\+\d")
"""Such an aside gives the order a means or a modifier."""
_OCCUPYING = re.compile(r"\b(?:occupy|reach|capture|enter|get (?:in)?to)\b")


def unaccounted(asides: Sequence[Aside], orders: Sequence[Order], context: Context) -> str:
    """Say which asides may bear on the orders, if any do. They may repeat a name of theirs."""
    if not asides:
        return ""
    lexicon = context.lexicon
    named = {name for order in orders for _, name in named_in(order)}
    named |= {hex for name in named if (hex := lexicon.hex_of(name))}
    named |= {name for hex in named for name in lexicon.standing_in(hex, own=False)}
    named |= {lexicon.pieces[unit].formation for order in orders for unit in units_of(order) if unit in lexicon.pieces}
    bearing = " and ".join(dict.fromkeys(f'"{each.text}"' for each in asides if _bears(each, orders, named, context)))
    return bearing and f"passes over {bearing}"


def _bears(aside: Aside, orders: Sequence[Order], named: set[str], context: Context) -> bool:
    if aside.text.startswith("which") and re.search(r"^$|\band$", aside.after):
        return True
    if aside.kind != "idiom" and _ADDS.search(aside.text):
        return True
    if aside.kind == "reason" and (_IS_FACT.search(aside.text) or not re.match("so|wh", aside.text)):
        return _is_more_than_reason(aside, context)
    is_comment = aside.kind in ("comment", "idiom")
    text, is_later = (aside.text, 0) if aside.kind == "comment" and not aside.after else _LATER.subn("", aside.text)
    tokens = plain_tokens(text if aside.kind == "idiom" else english.STOCK_PHRASE.sub("", text), context)
    if any(english.CHANGING.fullmatch(token.text) for token in tokens):
        return True
    strange = [each for each in names_in(tokens, context) if named.isdisjoint(thing.name for thing in each.things)]
    if orders and all(isinstance(each, Done | Pass) for each in orders) and any(each.is_own for each in strange):
        return True
    if aside.kind == "idiom":
        above = {*context.visited, *context.entries}
        return not all(
            _is_near(each, named, context) or above & {thing.name for thing in each.things} for each in strange
        )
    is_fact = is_comment and any(STATES.fullmatch(token.text) for token in tokens)
    if is_later and is_comment and len(tokens) < 3:
        return True
    if not is_later and _gives_order(aside, tokens, orders, context):
        return True
    company = _COMPANY.search(text)
    if company and (_HEX.match(company[1]) or _has_own(plain_tokens(company[1], context))):
        return True
    if aside.kind != "purpose" and not is_fact and _ALTERS.search(text):
        return True
    if is_comment:
        is_elsewhere = aside.after and any(english.ELSEWHERE.fullmatch(each.text) for each in tokens)
        if is_fact:
            return any(each.is_own or _HEX.search(each.text) for each in strange)
        is_heading = not aside.after and not any(each.is_own or _HEX.search(each.text) for each in strange)
        return bool(aside.after and has_unit(tokens)) or (
            not is_heading and bool(strange or (is_elsewhere and not _HEX.search(aside.after)))
        )
    return _names_another_goal(aside, strange, orders, context, is_later=bool(is_later))


def _is_more_than_reason(aside: Aside, context: Context) -> bool:
    """Judge a clause such as "so that you cannot cut the road". A "not" in it is only about the reason."""
    text = _OPENER.sub("", aside.text)
    tokens = plain_tokens(text, context)
    words = [token.text for token in tokens]
    is_order = any(token.is_own and is_verb(words, at + 1, context) for at, token in enumerate(tokens[:-1]))
    is_sequence = aside.text.startswith("before") and any(token.is_own for token in tokens)
    is_way = any(token.is_own and before in ("from", "via") for before, token in zip(words, tokens[1:], strict=False))
    return (
        is_order
        or is_sequence
        or is_way
        or bool(_CONDITION.search(text))
        or words[-1] in ("not", "no", "never", "maybe")
    )


def _gives_order(aside: Aside, tokens: list[Token], orders: Sequence[Order], context: Context) -> bool:
    """Tell whether an aside has an order's word. A heading or an attack's purpose may repeat the order's own verb."""
    frames = [frame for order in orders if (frame := frame_of(type(order)))]
    own_verbs = {verb for frame in frames for verb in frame.verbs} if aside.kind == "purpose" or not aside.after else ()
    is_idle = (
        aside.kind == "purpose" and not context.hex_attacked_above() and not any(map(context.hex_attacked, orders))
    )
    harmless = english.PURPOSE_VERBS.union(["support", "supporting", "intercept"] * is_idle)
    return has_order_word([each for each in tokens if each.text not in own_verbs], context, but=harmless)


def _names_another_goal(
    aside: Aside, strange: list[Token], orders: Sequence[Order], context: Context, *, is_later: bool
) -> bool:
    """Tell whether a purpose or a landmark may say where the units are really to go."""
    is_pinned = bool(re.search(rf"{_HEX.pattern}\W*$", aside.after))
    if aside.kind == "landmark":
        return not is_pinned and bool(strange or english.ELSEWHERE.search(aside.text))
    if aside.kind == "afterthought" and not is_pinned and any(map(english.ELSEWHERE.fullmatch, aside.text.split())):
        return True
    if is_later or not strange:
        return False
    if any(_HEX.search(each.text) for each in strange) and not is_pinned:
        return True
    words = aside.text.split()
    is_taken = any(map(TAKING.fullmatch, words[:3])) or bool(_OCCUPYING.search(aside.text))
    is_held = aside.kind == "afterthought" and words[0].startswith(("hold", "stay", "sit", "wait"))
    is_attack = any(map(context.hex_attacked, orders))
    return (is_held and bool(_HEX.search(aside.text))) or (
        is_taken and not is_attack and any(not each.is_own and each.things for each in strange)
    )


def _has_own(tokens: list[Token]) -> bool:
    return has_unit(tokens) or any(token.is_own for token in tokens)


def _is_near(token: Token, named: set[str], context: Context) -> bool:
    if not context.lexicon.pieces or token.is_own or re.search(r"\d{4}", token.text):
        return False
    grid = context.lexicon.game.board(context.view).grid
    hexes = (*token.named("hex"), *map(context.lexicon.hex_of, token.named("enemy")))
    return any(grid.distance(hex, each) <= _NEAR for hex in hexes if hex for each in named if each in grid)
