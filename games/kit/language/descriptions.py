"""Finds the pieces that a line describes without naming them: "the Rangers", "both destroyers", "the 39th's guns"."""

import re

from games.kit.language import english
from games.kit.language.collectives import named_collective
from games.kit.language.context import Context
from games.kit.language.kinds import follows_verb, likeliest, stem, words_for
from games.kit.language.lexicon import Thing
from games.kit.language.tokens import Token
from games.kit.questions import Plan

_EVERY = frozenset({"all", "both", "every"})
_ITS = frozenset({"its", "their", "her", "divisional"})
_OTHER = frozenset({"other", "remaining"})
_DETERMINERS = _EVERY | _ITS | _OTHER | {"the", "my", "our", "of", "available", "two", "three", "four", "five", "six"}
_MOST_CANDIDATES = 4
_COUNTED = frozenset({*english.SIZES, *english.SHIPS, "ship", "escort", "submarine", "division"}) - {"troop"}
"""In the plural these mean all that fit, whereas "the Marines" or "the tanks" may be one unit."""


def with_descriptions_named(tokens: list[Token], context: Context) -> list[Token]:
    """Put names for descriptions. One that fits several pieces may mean any of them, until the rules tell which."""
    if not context.lexicon.pieces:
        return tokens
    words = {name: words_for(name, piece.kind, piece.symbol) for name, piece in context.lexicon.pieces.items()}
    vocabulary = {*english.NATIONS, *english.SIZES, *(word for each in words.values() for word in each)}
    kept, at = list[Token](), 0
    while at < len(tokens):
        start = at
        while start < len(tokens) and _is_lead(tokens[start : start + 2], context):
            start += 1
        end = start
        while end < len(tokens) and stem(tokens[end].text) in vocabulary and not _is_name(tokens[end]):
            end += 1
        is_whole = end - start > 1 and (tokens[end - 2].text.endswith("s") or tokens[end - 2].text in english.NICKNAMES)
        is_whole |= end - start > 1 and tokens[end - 1].text in ("attacks", "assaults")
        end -= is_whole and _is_verb(tokens[end - 1], context) and stem(tokens[end - 1].text) not in english.NICKNAMES
        following = [token for token in tokens[end : end + 2] if token.text != "of"][:1]
        is_beside_name = any(map(_is_piece, following)) or (start == at and any(map(_is_piece, kept[-1:])))
        if whole := named_collective(kept, tokens[at:start], tokens[start:], context):
            kept += whole[0]
            at = start + whole[1]
            continue
        if end > start and not is_beside_name:
            wanted = {stem(token.text) for token in tokens[start:end]}
            fits = _fitting(wanted - {"enemy"}, words)
            if found := _named(fits, kept, tokens[at:start], tokens[start:end], tokens[end : end + 2], context):
                kept += found[0]
                at = end + found[1]
                continue
        kept += tokens[at : max(end, at + 1)]
        at = max(end, at + 1)
    return kept


def _is_lead(pair: list[Token], context: Context) -> bool:
    """Tell whether a token stands before a description's nouns, as "the" does, or the formation in "40th Army HQ"."""
    if pair[0].named("formation") and not pair[0].text.endswith("'s"):
        nouns = [token.text for token in pair[1:] if token.text in english.UNIT_NOUNS]
        is_part = any(noun.endswith("s") and noun not in ("guards", "corps", "forces", "units") for noun in nouns)
        return is_part or any(stem(token.text) in ("headquarter", "artillery", "engineer") for token in pair[1:])
    return (
        pair[0].text in _DETERMINERS
        or (pair[0].text in ("army", "army's") and pair[-1].text in (*english.UNIT_NOUNS, "attack"))
        or bool(_members(pair[0], context))
    )


def _fitting(wanted: set[str], words: dict[str, set[str]]) -> list[str]:
    """Return the pieces that the words describe. Not every piece's kind gives its size or its nation."""
    for needed in (wanted, wanted - english.SIZES, wanted - english.SIZES - english.NATIONS):
        if needed - english.NATIONS and (fits := [name for name, each in words.items() if needed <= each]):
            return fits
    return []


def _named(
    fits: list[str], before: list[Token], lead: list[Token], nouns: list[Token], after: list[Token], context: Context
) -> tuple[list[Token], int] | None:
    """Return the tokens for a description, and how many of those after it have been used."""
    lexicon, said, last = context.lexicon, {token.text for token in lead}, "".join(each.text for each in before[-1:])
    pieces, side = lexicon.pieces, lexicon.views[0][0]
    is_owned = bool(said & _ITS) or any(_members(token, context) for token in lead)
    is_plural = nouns[-1].text.endswith("s") or nouns[-1].text in english.MASS_NOUNS
    is_order_word = any(
        nouns[0].text in frame.meanings for frame in context.frames if context.is_asked_for(frame.order)
    )
    is_order_word &= not (last in ("", ";") and is_plural and any(_is_verb(token, context) for token in after[:1]))
    is_subject = last in ("", ";") or (last in ("and", ",") and (nouns[-1].text.endswith("s") or len(nouns) > 1))
    is_subject &= len(nouns) > 1 or not is_order_word
    is_subject |= last == "," and [token.text for token in after] == ["in", "support"]
    is_subject |= last == "and" and any(token.is_own for token in before[-2:-1]) and not is_order_word
    is_subject |= last in ("drop", "land", "move", "send", "then", "bring", "pull") and not is_order_word
    is_subject |= last in ("", ",", ";") and any(token.text == "to" for token in after[:1])
    is_subject |= last == "with" and not is_order_word and any(token.text == "support" for token in after[:1])
    if not (said & _DETERMINERS or is_owned or is_subject or last == "at" or (last == "in" and is_plural)):
        return None
    own = _own(fits, before, lead, context)
    own = [] if nouns[0].text in english.NATIONS and not lexicon.may_be_ours(nouns[0].text, own) else own
    hexes = after[1].named("hex") if len(after) == 2 and after[0].text in ("in", "at") else []
    there = [name for hex in hexes for name in lexicon.standing_in(hex, own=False)]
    is_attack = any(
        token.text in frame.verbs for frame in context.frames if frame.verb == "attack" for token in before[-2:]
    )
    if there and follows_verb(before) and (is_attack or not own or not set(there).isdisjoint(fits)):
        return [], 1
    here = [name for name in own if pieces[name].hex in hexes]
    own, used = (here, 2) if here else (own, 0)
    is_in_range = [token.text for token in after] == ["in", "range"]
    if own and ((said & _EVERY and is_in_range) or ("available" in said and before)):
        return [Token("support"), *(token._replace(if_able=True) for token in map(Token.of_unit, own))], 2 * is_in_range
    is_counted = is_plural and stem(nouns[-1].text) in _COUNTED
    if is_counted and len(waiting := [name for name in own if not pieces[name].hex]) > 1 and _is_set_up(context):
        own = waiting
    elif not said & _EVERY or ("both" in said and len(own) > 2):
        able = likeliest(own, context)
        own = own if is_counted and len(able) < 2 else able
    is_ours = is_owned or said & {"my", "our"} or not follows_verb(before)
    enemies = [] if is_ours else [name for name in fits if pieces[name].side != side and pieces[name].hex]
    counts = [token.number for token in lead if token.number]
    enemies = enemies if counts in ([], [len(enemies)]) else []
    if len(enemies) > 1 and is_plural and len({pieces[name].hex for name in enemies}) == 1:
        return [Token.of_enemies(pieces[enemies[0]].hex)], 0
    is_stack = len({pieces[name].hex or name for name in own}) == 1
    is_support = last in ("by", "from", "support") or [token.text for token in after] == ["in", "support"]
    is_support |= last in ("with", "and") and not is_owned and _has_target(before)
    if is_support and nouns[-1].text in english.MASS_NOUNS and len(own) > 1 and not is_owned and not counts:
        return [Token.of_unit(name)._replace(if_able=True, is_needed=True) for name in own], used
    is_unit_wide = is_owned and (not said & _ITS or all(pieces[name].hex for name in own))
    is_whole = is_plural and (is_stack or is_unit_wide or (len(own) <= _MOST_CANDIDATES and is_support))
    is_whole |= is_counted and len(own) <= _MOST_CANDIDATES
    is_whole |= is_plural and bool(said & _OTHER)
    has_plural_verb = any(_is_verb(each, context) and not each.text.endswith("s") for each in after[:1])
    is_whole |= nouns[-1].text in english.MASS_NOUNS and has_plural_verb and len(own) <= _MOST_CANDIDATES
    formations = lexicon.named({pieces[name].formation for name in own})
    if len(own) > _MOST_CANDIDATES and nouns[-1].text == "regiment" and len(formations) == 1 and not before:
        is_larger = not any("regiment" in pieces[name].kind for name in own)
        return ([Token.of_thing(formations[0])], 0) if is_larger else None
    if counts:
        stacks = ([name for name in own if pieces[name].hex == hex] for hex in {pieces[name].hex for name in own})
        fitting = [stack for stack in stacks if counts == [len(stack)]]
        own = fitting[0] if len(fitting) == 1 and counts != [len(own)] else own
        return (list(map(Token.of_unit, own)), used) if counts == [len(own)] else None
    if own and not enemies and (is_whole or (said & _EVERY and ("both" not in said or len(own) == 2))):
        return list(map(Token.of_unit, own)), used
    on_map = [name for name in own if pieces[name].hex]
    things = [Thing("enemy", name) for name in enemies]
    things = things or [Thing("unit", name, int(bool(on_map) and name not in on_map)) for name in own]
    if said & _EVERY or not 0 < len(things) <= _MOST_CANDIDATES:
        return None
    text = "the " + " ".join(token.text for token in nouns)
    return [Token(text, tuple(things), is_plural=is_plural and not enemies and len(on_map) > 1)], used


def _own(fits: list[str], before: list[Token], lead: list[Token], context: Context) -> list[str]:
    """Keep the player's pieces that the line has not named yet, and that belong to whoever is said to own them."""
    pieces, side, said = context.lexicon.pieces, context.lexicon.views[0][0], {token.text for token in lead}
    mentioned = {name for token in before if len(token.named("unit")) == 1 for name in token.named("unit")}
    is_anew = "both" in said or any(token.text in ("then", ";") for token in before[-1:])
    own = [name for name in fits if pieces[name].side == side and (is_anew or name not in mentioned)]
    own = [name for name in own if not (said & _OTHER and name in context.visited)]
    if members := {name for token in lead for name in _members(token, context)}:
        return [name for name in own if name in members]
    if not said & _ITS:
        is_listed = len(before) > 1 and before[-1].text == "and" and not said & (_EVERY | _OTHER)
        partners = [name for name in before[-2].named("unit") if name not in context.visited] if is_listed else []
        return _waiting_with(partners, own, context) or own
    named = [name for token in before for name in token.named("unit")] or context.units_above()
    owners = [pieces[name] for name in named if name in pieces]
    stacked = [name for name in own if any(each.hex and each.hex == pieces[name].hex for each in owners)]
    related = [name for name in own if any(each.formation == pieces[name].formation for each in owners)]
    return related if "divisional" in said else stacked or _waiting_with(named, related, context) or related


def _waiting_with(partners: list[str], names: list[str], context: Context) -> list[str]:
    """Keep the pieces that wait off the map in the same box as the partners, if those all wait in one."""
    pieces = context.lexicon.pieces
    places = {(pieces[name].hex, pieces[name].box) for name in partners if name in pieces}
    return [name for name in names if places == {(None, pieces[name].box)}]


def _is_set_up(context: Context) -> bool:
    """Tell whether the question is where to place units, and so is not about those on the map."""
    places = (frame for frame in context.frames if frame.verb == "place" and context.is_asked_for(frame.order))
    return isinstance(context.question, Plan) and any(places)


def _has_target(before: list[Token]) -> bool:
    """Tell whether a "with" has come after the order's target, where its support stands."""
    texts = [token.text for token in before]
    lead = before[: texts.index("with")] if "with" in texts else []
    return any(token.named("unit") for token in lead) and any(each.named("hex") or each.named("enemy") for each in lead)


def _members(token: Token, context: Context) -> list[str]:
    """Return the pieces of the formation or the regiment that a word such as "39th's" or "army" can mean."""
    pieces = context.lexicon.pieces
    if token.text in ("army", "corps"):
        return [name for name, piece in pieces.items() if piece.formation.lower().endswith(token.text)]
    if not token.text.endswith("'s"):
        return [name for name, piece in pieces.items() if piece.formation in token.named("formation")]
    owner = re.sub(r"(?:(?<=\d)(?:st|nd|rd|th))?'s$", "", token.text)
    formations = {thing.name for thing in context.lexicon.find(owner) if thing.category == "formation"}
    return [name for name, piece in pieces.items() if piece.formation in formations or name.endswith(f"/{owner}")]


def _is_verb(token: Token, context: Context) -> bool:
    return any(token.text in frame.verbs for frame in context.frames)


def _is_name(token: Token) -> bool:
    return any(not thing.cost or " " in token.text for thing in token.things)


def _is_piece(token: Token) -> bool:
    return any(thing.category in ("unit", "formation", "enemy") for thing in token.things)
