"""Finds the pieces that a line describes without naming them: "the Rangers", "both destroyers", "the 39th's guns"."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.lexicon import Thing
from games.kit.language.tokens import THE_ENEMY, Token
from games.kit.questions import Plan

_EVERY = frozenset({"all", "both", "every"})
_ITS = frozenset({"its", "their", "her", "divisional"})
_OTHER = frozenset({"other", "remaining"})
_DETERMINERS = _EVERY | _ITS | _OTHER | {"the", "my", "our", "of", "available", "two", "three", "four", "five", "six"}
_MOST_CANDIDATES = 4
_THE_REST = re.compile(
    r"(?:(?P<rest>(?:rest|remainder) of (?:the|its) )|whole |entire )?"
    r"(?P<whole>division|regiment|corps|army|formation) (?!artillery|hq|headquarters|unit)|"
    r"(?:rest|others|remainder|every(?:one|body|thing)(?: else|(?= \w+s ))) (?!of )"
)
_COUNTED = frozenset({*english.SIZES, *english.SHIPS, "ship", "escort", "submarine", "division"}) - {"troop"}
"""In the plural these mean all that fit, whereas "the Marines" or "the tanks" may be one unit."""
_ARMS = {
    "air": {"fighter", "bomber"},
    "naval": {"ship"},
    "artillery": {"artillery"},
    "every": {"fighter", "bomber", "ship", "artillery", "helicopter"},
}
"""What is called on where a line asks for a kind of support and names no unit."""


def with_descriptions_named(tokens: list[Token], context: Context) -> list[Token]:
    """Put names for descriptions. One that fits several pieces may mean any of them, until the rules tell which."""
    if not context.lexicon.pieces:
        return tokens
    words = {name: _words_for(name, piece.kind, piece.symbol) for name, piece in context.lexicon.pieces.items()}
    vocabulary = {*english.NATIONS, *english.SIZES, *(word for each in words.values() for word in each)}
    kept, at = list[Token](), 0
    while at < len(tokens):
        start = at
        while start < len(tokens) and _is_lead(tokens[start : start + 2], context):
            start += 1
        end = start
        while end < len(tokens) and _stem(tokens[end].text) in vocabulary and not _is_name(tokens[end]):
            end += 1
        is_whole = end - start > 1 and (tokens[end - 2].text.endswith("s") or tokens[end - 2].text in english.NICKNAMES)
        end -= is_whole and _is_verb(tokens[end - 1], context) and _stem(tokens[end - 1].text) not in english.NICKNAMES
        following = [token for token in tokens[end : end + 2] if token.text != "of"][:1]
        is_beside_name = any(map(_is_piece, following)) or (start == at and any(map(_is_piece, kept[-1:])))
        if whole := _collective(kept, tokens[at:start], tokens[start:], words, context):
            kept += whole[0]
            at = start + whole[1]
            continue
        if end > start and not is_beside_name:
            wanted = {_stem(token.text) for token in tokens[start:end]}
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
        return is_part or any(_stem(token.text) in ("headquarter", "artillery", "engineer") for token in pair[1:])
    return (
        pair[0].text in _DETERMINERS
        or (pair[0].text == "army" and pair[-1].text in english.UNIT_NOUNS)
        or bool(_members(pair[0], context))
    )


def _collective(
    before: list[Token], lead: list[Token], rest: list[Token], words: dict[str, set[str]], context: Context
) -> tuple[list[Token], int] | None:
    """Name "both divisions", "the convoy" or "air support", and say how many of the tokens in `rest` have been used."""
    lexicon, said, texts = context.lexicon, {token.text for token in lead}, [token.text for token in rest]
    own = {name: piece for name, piece in lexicon.pieces.items() if piece.side == lexicon.views[0][0]}
    if "both" in said and texts[:1] == ["divisions"] and not any("division" in words[name] for name in own):
        sizes = Counter(piece.formation for piece in own.values())
        large = [Token(name.lower(), (Thing("formation", name),)) for name, size in sizes.items() if size > 2]
        return (large, 1) if len(large) == 2 else None
    if said <= {"the", "all", "of"} and texts and not rest[0].things and re.fullmatch(r"\d+(?:st|nd|rd|th)", texts[0]):
        battalions = [name for name in own if name.endswith(f"/{texts[0][:-2]}")]
        return (
            (list(_each(_likeliest(battalions, context))), 1)
            if battalions and not any(map(_is_piece, before[-1:]))
            else None
        )
    if rest_of := _the_rest(before, said, texts, context):
        return rest_of
    if _follows_verb(before) and said <= {"the"} and _is_whole_enemy(texts[:2]):
        hexes = {piece.hex for name, piece in lexicon.pieces.items() if piece.hex and name not in own}
        return ([_hex(*hexes)], 1) if len(hexes) == 1 else None
    length = 2 if texts[:1] in (["amphibious"], ["amphib"]) and texts[1:2] in (["group"], ["force"]) else 1
    if (texts[:1] == ["convoy"] or length == 2) and (said or [token.text for token in before[-1:]] == ["at"]):
        cargo = (piece for piece in lexicon.pieces.values() if piece.hex and piece.symbol in ("amphibious", "merchant"))
        hexes = {piece.hex for piece in cargo if (piece.name in own) != _follows_verb(before)}
        if len(hexes) != 1:
            return None
        if _follows_verb(before):
            return [_hex(*hexes)], length
        named = {name for token in (*before, *rest) for name in token.named("unit")}
        ships = (name for name in lexicon.standing_in(min(hexes), own=True) if "ship" in words[name])
        return [Token.of_unit(name) for name in ships if name not in named], length
    asked = ["every", *texts] if said == {"every"} else texts
    arm = _ARMS.get(asked[0]) if asked[1:2] in (["support"], ["gunfire"]) else None
    if (
        arm
        and before
        and asked[2:3] in ([], [","], [";"], ["and"])
        and before[-1].text in ("with", "by", "and", "using")
    ):
        able = [
            Token.of_unit(name)._replace(if_able=True, is_needed=asked == texts) for name in own if arm & words[name]
        ]
        return ([Token("support"), *able], 2 - (asked != texts)) if able else None
    return None


def _the_rest(
    before: list[Token], said: set[str], texts: list[str], context: Context
) -> tuple[list[Token], int] | None:
    """Name "the rest of the division" and "all the others", which are those that have no order yet."""
    is_other = bool(said & _OTHER) and texts[:1] in (["units"], ["forces"], ["troops"])
    found, pieces = (
        _THE_REST.match(" ".join(["others" if is_other else "".join(texts[:1]), *texts[1:], ""])),
        context.lexicon.pieces,
    )
    if not found or not context.question or (found["whole"] and not (said or found["rest"])):
        return None
    length = len(found[0].split())
    if found["whole"]:
        above = [*context.units_above(), *(name for token in before for name in token.named("unit"))]
        own = [piece for piece in pieces.values() if piece.side == context.lexicon.views[0][0] and piece.hex]
        names = {pieces[name].formation if name in pieces else name for name in above}
        formations = context.lexicon.named(names or {piece.formation for piece in own})
        is_one = len(formations) == 1 and formations[0].category == "formation"
        return (
            ([Token.of_thing(formations[0])], length) if is_one and (found["rest"] or "division" in texts[:2]) else None
        )
    named = {*context.visited, *(name for token in before for name in token.named("unit"))}
    actors = context.question.actors(context.view)
    others = [
        name for name in actors if name not in named and (name not in pieces or pieces[name].formation not in actors)
    ]
    are_columns = all(
        name in pieces and not pieces[name].hex and pieces[name].formation in context.entries for name in others
    )
    if others and are_columns and found[0].startswith("every"):
        return list(map(Token.of_thing, context.lexicon.named(context.entries))), length
    is_staying = english.STAYING.fullmatch(" ".join(["rest", *texts[length:]]))
    if is_staying or not others or not (named or (found[0].startswith("every") and not before)):
        return None
    is_plain = found[0] != "rest " or len({pieces[name].formation for name in others if name in pieces}) == 1
    guess = "" if is_plain or isinstance(context.question, Plan) else 'is a guess at who "the rest" are'
    return [Token.of_unit(name)._replace(guess=guess) for name in others], length


def _is_whole_enemy(texts: list[str]) -> bool:
    """Tell whether a clause ends with "the enemy" or "the Russians"."""
    is_last = texts[1:] in ([], [","], [";"], ["and"], ["with"])
    return is_last and bool(english.NATIONS.intersection(map(_stem, texts[:1]))) and texts[0] != "us"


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
    is_subject = last in ("", ";") or (last in ("and", ",") and (nouns[-1].text.endswith("s") or len(nouns) > 1))
    is_subject &= len(nouns) > 1 or not any(nouns[0].text in frame.meanings for frame in context.frames)
    is_subject |= last == "," and [token.text for token in after] == ["in", "support"]
    is_subject |= last in ("", ",", ";") and any(token.text == "to" for token in after[:1])
    if not (said & _DETERMINERS or is_owned or is_subject or last == "at" or (last == "in" and is_plural)):
        return None
    own = _own(fits, before, lead, context)
    own = [] if nouns[0].text in english.NATIONS and not lexicon.may_be_ours(nouns[0].text, own) else own
    hexes = after[1].named("hex") if len(after) == 2 and after[0].text in ("in", "at") else []
    there = [name for hex in hexes for name in lexicon.standing_in(hex, own=False)]
    is_attack = any(
        token.text in frame.verbs for frame in context.frames if frame.verb == "attack" for token in before[-2:]
    )
    if there and _follows_verb(before) and (is_attack or not own or not set(there).isdisjoint(fits)):
        return [], 1
    here = [name for name in own if pieces[name].hex in hexes]
    own, used = (here, 2) if here else (own, 0)
    is_in_range = [token.text for token in after] == ["in", "range"]
    if own and ((said & _EVERY and is_in_range) or ("available" in said and before)):
        return [Token("support"), *(token._replace(if_able=True) for token in _each(own))], 2 * is_in_range
    is_counted = is_plural and _stem(nouns[-1].text) in _COUNTED
    if is_counted and len(waiting := [name for name in own if not pieces[name].hex]) > 1 and _is_set_up(context):
        own = waiting
    elif not said & _EVERY or ("both" in said and len(own) > 2):
        likeliest = _likeliest(own, context)
        own = own if is_counted and len(likeliest) < 2 else likeliest
    is_ours = is_owned or said & {"my", "our"} or not _follows_verb(before)
    enemies = [] if is_ours else [name for name in fits if pieces[name].side != side and pieces[name].hex]
    counts = [token.number for token in lead if token.number]
    enemies = enemies if counts in ([], [len(enemies)]) else []
    if len(enemies) > 1 and is_plural and len({pieces[name].hex for name in enemies}) == 1:
        return [_hex(pieces[enemies[0]].hex)], 0
    is_stack = len({pieces[name].hex or name for name in own}) == 1
    is_support = last in ("by", "from", "support") or [token.text for token in after] == ["in", "support"]
    is_support |= last in ("with", "and") and not is_owned and _has_target(before)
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
        return (list(_each(own)), used) if counts == [len(own)] else None
    if own and not enemies and (is_whole or (said & _EVERY and ("both" not in said or len(own) == 2))):
        return list(_each(own)), used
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
        return own
    named = [name for token in before for name in token.named("unit")] or context.units_above()
    owners = [pieces[name] for name in named if name in pieces]
    stacked = [name for name in own if any(each.hex and each.hex == pieces[name].hex for each in owners)]
    related = [name for name in own if any(each.formation == pieces[name].formation for each in owners)]
    return related if "divisional" in said else stacked or related


def _likeliest(names: list[str], context: Context) -> list[str]:
    """Prefer the pieces that can act now to those that have yet to arrive."""
    if len(names) < 2 or not context.question:
        return names
    able = {*context.question.actors(context.view), *context.visited}
    return [name for name in names if name in able or context.lexicon.hex_of(name)] or names


def _is_set_up(context: Context) -> bool:
    """Tell whether the question is where to place units, and so is not about those on the map."""
    places = (frame for frame in context.frames if frame.verb == "place" and context.is_asked_for(frame.order))
    return isinstance(context.question, Plan) and any(places)


def _follows_verb(before: list[Token]) -> bool:
    """Tell whether a description stands where a target does, and not in a list of the player's own units."""
    last = [token for token in before if token.text not in english.FILLERS][-1:]
    is_listed = any(each.text in (",", ";", "and", "then", "with", "by", "from", "using", "of") for each in last)
    is_verb = any(each.text in ("attack", "assault") for each in last)
    return is_verb or (bool(last) and not is_listed and any(token.named("unit") for token in before))


def _has_target(before: list[Token]) -> bool:
    """Tell whether a "with" has come after the order's target, where its support stands."""
    texts = [token.text for token in before]
    lead = before[: texts.index("with")] if "with" in texts else []
    return any(token.named("unit") for token in lead) and any(each.named("hex") or each.named("enemy") for each in lead)


def _each(names: list[str]) -> Iterator[Token]:
    return map(Token.of_unit, names)


def _hex(hex: str) -> Token:
    return Token(THE_ENEMY, (Thing("hex", hex),))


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


def _stem(word: str) -> str:
    singular = re.sub("ies$", "y", word).removesuffix("s") if len(word) > 3 else word
    return english.SAME_KINDS.get(singular, re.sub(r"[\W_]", "", singular))


@lru_cache(maxsize=4096)
def _words_for(name: str, kind: str, symbol: str) -> set[str]:
    words = {_stem(word) for word in re.findall(r"[a-z]{3,}", f"{kind} {symbol}".lower())}
    if words & _ARMS["air"]:
        words |= {"aircraft", "squadron", *(["attack"] if "bomber" in words else [])}
    if words & english.SHIPS:
        words |= {"ship", "escort"} if words & {"destroyer", "frigate"} else {"ship"}
    models = [re.sub(r"[\W_]", "", text.lower()) for text in (name, kind)]
    nicknames = (word for word, model in english.NICKNAMES.items() if any(re.match(model, each) for each in models))
    return {*words, *nicknames, models[1], *english.NATION_CODES.get(kind.lower().partition(" ")[0], "").split()}
