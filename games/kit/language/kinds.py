"""Tells which words describe a piece, and whether a description is of the player's pieces or the enemy's."""

import re
from functools import lru_cache

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.lexicon import Lexicon
from games.kit.language.tokens import Token

AIRCRAFT = frozenset({"fighter", "bomber"})
_SENDING = frozenset(
    form
    for verb in ("move", "send", "bring", "pull", "push", "shift", "put", "place", "withdraw", "fly", "drop", "land")
    for form in english.present_forms(verb)
)


def stem(word: str) -> str:
    """Return the one word for a kind of piece, so that "tanks" and "armoured" are the same."""
    singular = re.sub("ies$", "y", word).removesuffix("s") if len(word) > 3 else word
    return english.SAME_KINDS.get(singular, re.sub(r"[\W_]", "", singular))


@lru_cache(maxsize=4096)
def words_for(name: str, kind: str, symbol: str) -> set[str]:
    """Return the stems of all the words that describe a piece."""
    words = {stem(word) for word in re.findall(r"[a-z]{3,}", f"{kind} {symbol}".lower())}
    if words & AIRCRAFT:
        words |= {"aircraft", "squadron", *(["attack"] if "bomber" in words else [])}
    if words & english.SHIPS:
        words |= {"ship", "escort"} if words & {"destroyer", "frigate"} else {"ship"}
    models = [re.sub(r"[\W_]", "", text.lower()) for text in (name, kind)]
    nicknames = (word for word, model in english.NICKNAMES.items() if any(re.match(model, each) for each in models))
    return {*words, *nicknames, models[1], *english.NATION_CODES.get(kind.lower().partition(" ")[0], "").split()}


def describes_piece(word: str, context: Context) -> bool:
    return stem(word) in _vocabulary(context.lexicon)


@lru_cache(maxsize=1)
def _vocabulary(lexicon: Lexicon) -> set[str]:
    return {word for each in lexicon.pieces.values() for word in words_for(each.name, each.kind, each.symbol)}


def likeliest(names: list[str], context: Context) -> list[str]:
    """Prefer the pieces that can act now to those that have yet to arrive."""
    if len(names) < 2 or not context.question:
        return names
    able = {*context.question.actors(context.view), *context.visited}
    return [name for name in names if name in able or context.lexicon.hex_of(name)] or names


def follows_verb(before: list[Token]) -> bool:
    """Tell whether a description stands where a target does, and not in a list of the player's own units."""
    last = [token for token in before if token.text not in english.FILLERS][-1:]
    is_listed = any(each.text in (",", ";", "and", "then", "with", "by", "from", "using", "of") for each in last)
    is_verb = any(each.text in ("attack", "assault") for each in last)
    is_sent = any(each.text in _SENDING for each in last)
    return is_verb or (bool(last) and not (is_listed or is_sent) and any(token.named("unit") for token in before))
