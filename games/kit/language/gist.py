"""Finds the gist of a line that has only units, some words and a target: it is a move or an attack."""

from games.kit.language import english
from games.kit.language.clauses import Context, phrases_in, subject_length
from games.kit.language.frames import Frame
from games.kit.language.tokens import Token

_LONGEST_RUN = 8
_WAYS = {"to": "to", "into": "to", "onto": "to", "for": "toward", "toward": "toward", "towards": "toward"}


def gist(tokens: list[Token], context: Context) -> list[Token] | None:
    """Put a plain verb for the words between the units and their target, unless one of them may matter."""
    start = subject_length(tokens)
    units, run, target = tokens[:start], tokens[start:-1], tokens[-1]
    words = [token.text for token in run if token.text != "the"]
    lexicon = context.lexicon
    is_enemy = bool(target.named("enemy")) or any(lexicon.standing_in(hex, own=False) for hex in target.named("hex"))
    if not (units and 1 < len(words) <= _LONGEST_RUN and (is_enemy or target.named("hex"))):
        return None
    if any(map(_may_matter, run)) or not all(map(_is_scenery, run)):
        return None
    phrases = phrases_in(run) - english.FILLERS - set(english.PREPOSITIONS)
    moves = [frame for frame in context.frames if frame.verb in english.VERBS_OF_MOTION]
    attacks = [frame for frame in context.frames if frame.verb == "attack"]
    is_attack = any(not frame.verbs.isdisjoint(phrases - english.GOING) for frame in attacks)
    if any(_is_begun(frame, phrases) for frame in context.frames if frame not in (*moves, *attacks)):
        return None
    meanings = (each for frame in (*moves, *attacks) for phrase in phrases for each in frame.meanings.get(phrase, ()))
    if any(each.words and each.role != "preposition" for each in meanings):
        return None
    if is_attack:
        return [*units, Token("attacks"), target] if is_enemy and words[-1] in ("at", "on", "against") else None
    is_motion = any(words[0] in frame.verbs for frame in moves)
    way = _WAYS.get(words[-1], "to" if words[-1] in ("at", "in") and is_motion else "")
    return [*units, Token("goes"), Token(way), target] if way and is_motion and not is_enemy else None


def _may_matter(token: Token) -> bool:
    word = token.text
    is_past = word.endswith("ed") and not word.endswith("eed")
    is_route = english.PREPOSITIONS.get(word) in ("via", "from") or word in (",", ";", "then")
    is_unit = word in english.UNIT_NOUNS and word not in english.VAGUE_NOUNS
    is_telling = english.TELLING.fullmatch(word) or english.ELSEWHERE.fullmatch(word) or not word.isascii()
    return bool(is_telling) or is_past or is_route or is_unit or token.number is not None


def _is_scenery(token: Token) -> bool:
    """Tell whether a token names nothing, or only by chance, as "the mountains" may fit a mountain brigade."""
    is_described = token.text.startswith("the ")
    return all(
        thing.category not in ("unit", "formation") and (thing.category != "hex" or thing.cost > 1 or is_described)
        for thing in token.things
    ) and (bool(token.things) or token.text.replace("'", "").isalpha())


def _is_begun(frame: Frame, phrases: set[str]) -> bool:
    """Tell whether the words hold the order's own verb, where that is no word for going."""
    meanings = (each for phrase in phrases - english.GOING - {"enter"} for each in frame.meanings.get(phrase, ()))
    return frame.actor is not None and any(each.role == "verb" and not each.cost for each in meanings)
