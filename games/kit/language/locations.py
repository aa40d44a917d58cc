"""Finds the player's units by where they stand: "the Qom militia", "the battalion at the dam", "the other stack"."""

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.kinds import describes_piece, follows_verb, stem, words_for
from games.kit.language.lexicon import Thing
from games.kit.language.tokens import SEPARATORS, Token

_WHOLE = frozenset({"stack", "garrison", "defender", "everything", "everyone", "force", "group", "pair"})
_GENERAL = _WHOLE | {"unit", "troop"}
_LEADS = frozenset({"the", "my", "our", "all", "whole", "entire"})
_LINKS = ("in", "at", "of", "from", "on")
_LONGEST = 3


def with_stacks_named(tokens: list[Token], context: Context) -> list[Token]:
    kept, at = list[Token](), 0
    while at < len(tokens):
        start = at
        while start < len(tokens) and tokens[start].text in _LEADS:
            start += 1
        is_free = not follows_verb(kept) or kept[-1].text == "have"
        is_free &= not kept or not (
            kept[-1].things
            or kept[-1].number
            or kept[-1].text == "both"
            or english.PREPOSITIONS.get(kept[-1].text) not in (None, "with", "by")
        )
        found = (_by_place(tokens[start:], context) or _by_count(tokens[start:], kept, context)) if is_free else None
        kept += found[0] if found else [tokens[at]]
        at = start + found[1] if found else at + 1
    return kept


def _by_place(tokens: list[Token], context: Context) -> tuple[list[Token], int] | None:
    """Return the units for a place and some nouns, in either order, and how many tokens those are."""
    is_first = bool(tokens and tokens[0].named("hex") and not tokens[0].is_own)
    start = end = int(is_first)
    while end < min(len(tokens), start + _LONGEST) and _is_noun(tokens[end], context):
        end += 1
    nouns, place = tokens[start:end], tokens[:1]
    if not is_first:
        if not any(token.text in _LINKS for token in tokens[end : end + 1]):
            return None
        end += 1 + any(token.text == "the" for token in tokens[end + 1 : end + 2])
        place, end = tokens[end : end + 1], end + 1
    if not nouns or not place or (is_first and any(token.is_own for token in tokens[end : end + 1])):
        return None
    lexicon, wanted = context.lexicon, {stem(token.text) for token in nouns}
    there = [name for hex in place[0].named("hex") for name in lexicon.standing_in(hex, own=True)]
    fits = [name for name in there if wanted - _GENERAL - english.NATIONS <= _words(name, context)]
    if not fits or len({lexicon.hex_of(name) for name in fits}) > 1:
        return None
    is_plural = nouns[-1].text.endswith("s") or nouns[-1].text in english.MASS_NOUNS or stem(nouns[-1].text) in _WHOLE
    if is_plural or len(fits) == 1:
        return list(map(Token.of_unit, fits)), end
    return [Token(f"the {nouns[-1].text}", tuple(Thing("unit", name) for name in fits))], end


def _by_count(tokens: list[Token], before: list[Token], context: Context) -> tuple[list[Token], int] | None:
    """Return the units of "the stack" that has just had an order, "the other stack" or "the pair"."""
    texts = [token.text for token in tokens[:3]]
    length = 2 if texts[:2] == ["other", "stack"] else int(texts[:1] in (["stack"], ["pair"]))
    if not length or any(text in _LINKS for text in texts[length : length + 1]):
        return None
    stacks = own_stacks(context)
    named = {name for token in before for name in token.named("unit")}
    if length == 2:
        pieces, named = context.lexicon.pieces, named.union(context.visited)
        stacks = [each for each in stacks if not any(named & {name, pieces[name].formation} for name in each)]
    elif texts[0] == "pair":
        stacks = [each for each in stacks if len(each) == 2]
    elif before and before[-1].text in SEPARATORS:
        stacks = [each for each in stacks if named.intersection(each)]
    return (list(map(Token.of_unit, stacks[0])), length) if len(stacks) == 1 else None


def own_stacks(context: Context) -> list[list[str]]:
    """Return the player's stacks that have a unit which can act."""
    lexicon = context.lexicon
    if not context.question or not lexicon.pieces:
        return []
    actors = set(context.question.actors(context.view))
    hexes = {each.hex for each in lexicon.pieces.values() if each.hex and actors & {each.name, each.formation}}
    return [stack for hex in sorted(hexes) if (stack := lexicon.standing_in(hex, own=True))]


def _words(name: str, context: Context) -> set[str]:
    piece = context.lexicon.pieces[name]
    return words_for(name, piece.kind, piece.symbol)


def _is_noun(token: Token, context: Context) -> bool:
    if any(not thing.cost for thing in token.things) or token.text in ("attack", "assault"):
        return False
    return stem(token.text) in _GENERAL or describes_piece(token.text, context)
