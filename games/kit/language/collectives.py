"""Finds the pieces that a line means by a word for many: "both divisions", "the convoy", "the rest", "air support"."""

import re
from collections import Counter
from typing import Any, NamedTuple

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.kinds import AIRCRAFT, follows_verb, likeliest, stem, words_for
from games.kit.language.lexicon import Thing
from games.kit.language.tokens import Token
from games.kit.questions import Plan

_REST_OF_FORMATION = re.compile(
    r"(?:(?:rest|remainder) of (?:the|its) (?:division|regiment|corps|army|formation)|(?:whole |entire )?division) "
    r"(?!artillery|hq|headquarters|unit)"
)
_THE_OTHERS = re.compile(r"(?:rest|others|remainder|every(?:one|body|thing)(?: else|(?= \w+s ))) (?!of )")
_ARMS = {
    "air": AIRCRAFT,
    "naval": {"ship"},
    "artillery": {"artillery"},
    "every": {*AIRCRAFT, "ship", "artillery", "helicopter"},
}
"""What is called on where a line asks for a kind of support and names no unit."""

_Named = tuple[list[Token], int] | None


class _Place(NamedTuple):
    """Holds the tokens around a place in a line."""

    before: list[Token]
    said: set[str]
    """The words such as "the" and "all" that lead up to it."""
    rest: list[Token]
    context: Context

    @property
    def texts(self) -> list[str]:
        return [token.text for token in self.rest]

    @property
    def own(self) -> dict[str, Any]:
        lexicon = self.context.lexicon
        return {name: piece for name, piece in lexicon.pieces.items() if piece.side == lexicon.views[0][0]}

    @property
    def units_before(self) -> list[str]:
        return [name for token in self.before for name in token.named("unit")]

    def words_for(self, name: str) -> set[str]:
        piece = self.context.lexicon.pieces[name]
        return words_for(name, piece.kind, piece.symbol)


def named_collective(before: list[Token], lead: list[Token], rest: list[Token], context: Context) -> _Named:
    """Return the names for the first tokens of `rest`, and how many of those they stand for."""
    place = _Place(before, {token.text for token in lead}, rest, context)
    finders = (
        _both_divisions,
        _squadron,
        _regiment,
        _rest_of_formation,
        _the_other_two,
        _the_others,
        _the_enemy,
        _convoy,
        _support,
    )
    return next(filter(None, (find(place) for find in finders)), None) if rest else None


def _both_divisions(place: _Place) -> _Named:
    if "both" not in place.said or place.texts[0] != "divisions":
        return None
    sizes = Counter(piece.formation for piece in place.own.values())
    large = [Token.of_thing(Thing("formation", name)) for name, size in sizes.items() if size > 2]
    return (
        (large, 1) if len(large) == 2 and not any("division" in place.words_for(name) for name in place.own) else None
    )


def _squadron(place: _Place) -> _Named:
    """Name the companies of "1st Squadron", which has no counter: A/1/11C, B/1/11C and so on."""
    number = re.fullmatch(r"(\d)(?:st|nd|rd|th) (?:squadron|sqn|battalion|bn)", " ".join(place.texts[:2]))
    members = [name for name in place.own if number and name.split("/")[1:-1] == [number[1]]]
    is_one = len({name.partition("/")[2] for name in members}) == 1
    is_beside_name = any(token.is_own for token in place.before[-1:])
    return (list(map(Token.of_unit, members)), 2) if is_one and not is_beside_name else None


def _regiment(place: _Place) -> _Named:
    """Name the battalions of "the 325th", which has no counter."""
    number = re.fullmatch(r"(\d+)(?:st|nd|rd|th)", place.texts[0])
    if not number or place.rest[0].things or not place.said <= {"the", "all", "of"}:
        return None
    battalions = likeliest([name for name in place.own if name.endswith(f"/{number[1]}")], place.context)
    is_beside_name = any(token.things for token in place.before[-1:])
    return (list(map(Token.of_unit, battalions)), 1) if battalions and not is_beside_name else None


def _rest_of_formation(place: _Place) -> _Named:
    """Name the formation of the units just named or, failing those, the only one on the map."""
    if not place.said or not (found := _REST_OF_FORMATION.match(" ".join([*place.texts, ""]))):
        return None
    own, above = place.own, [*place.context.units_above(), *place.units_before]
    names = {own[name].formation if name in own else name for name in above}
    things = place.context.lexicon.named(names or {piece.formation for piece in own.values() if piece.hex})
    is_one = [thing.category for thing in things] == ["formation"]
    return ([Token.of_thing(things[0])], len(found[0].split())) if is_one else None


def _the_other_two(place: _Place) -> _Named:
    """Name those who have no order yet, if they are as many as the line says."""
    context, counts = place.context, [english.NUMBERS[word] for word in place.said if word in english.NUMBERS]
    if not (context.question and counts and place.said & {"other", "remaining"}):
        return None
    named = {*context.visited, *place.units_before}
    others = [name for name in context.question.actors(context.view) if name not in named]
    is_verb = any(place.texts[0] in frame.meanings for frame in context.frames)
    return (list(map(Token.of_unit, others)), 0) if is_verb and counts == [len(others)] else None


def _the_others(place: _Place) -> _Named:
    """Name all who can act and have no order yet."""
    context, texts = place.context, place.texts
    if place.said & {"other", "remaining"} and texts[0] in ("units", "forces", "troops"):
        texts[0] = "others"
    if not context.question or not (found := _THE_OTHERS.match(" ".join([*texts, ""]))):
        return None
    length, is_all, own = len(found[0].split()), found[0].startswith("every"), place.own
    named, actors = {*context.visited, *place.units_before}, context.question.actors(context.view)
    others = [name for name in actors if name not in named and (name not in own or own[name].formation not in actors)]
    if not others or english.STAYING.fullmatch(" ".join(["rest", *texts[length:]])):
        return None
    if is_all and all(name in own and not own[name].hex and own[name].formation in context.entries for name in others):
        return list(map(Token.of_thing, context.lexicon.named(context.entries))), length
    if not (named or (is_all and not place.before)):
        return None
    is_plain = texts[0] != "rest" or len({own[name].formation for name in others if name in own}) == 1
    guess = "" if is_plain or isinstance(context.question, Plan) else 'is a guess at who "the rest" are'
    return [Token.of_unit(name)._replace(guess=guess) for name in others], length


def _the_enemy(place: _Place) -> _Named:
    """Name the hex of "the enemy" or "the Russians", if they are all in one."""
    word, *following = place.texts[:2]
    is_nation = stem(word) in english.NATIONS and word != "us" and following in ([], [","], [";"], ["and"], ["with"])
    if not (is_nation and follows_verb(place.before) and place.said <= {"the"}):
        return None
    own, pieces = place.own, place.context.lexicon.pieces
    hexes = {piece.hex for name, piece in pieces.items() if piece.hex and name not in own}
    return ([Token.of_enemies(*hexes)], 1) if len(hexes) == 1 else None


def _convoy(place: _Place) -> _Named:
    is_group = place.texts[0] in ("amphibious", "amphib") and place.texts[1:2] in (["group"], ["force"])
    if not (is_group or place.texts[0] == "convoy") or not (place.said or place.before[-1:] == [Token("at")]):
        return None
    lexicon, own, is_target = place.context.lexicon, place.own, follows_verb(place.before)
    cargo = (piece for piece in lexicon.pieces.values() if piece.hex and piece.symbol in ("amphibious", "merchant"))
    hexes = {piece.hex for piece in cargo if (piece.name in own) != is_target}
    if len(hexes) != 1:
        return None
    named = {*place.units_before, *(name for token in place.rest for name in token.named("unit"))}
    ships = (name for name in lexicon.standing_in(min(hexes), own=True) if "ship" in place.words_for(name))
    found = [Token.of_enemies(*hexes)] if is_target else [Token.of_unit(name) for name in ships if name not in named]
    return found, 1 + is_group


def _support(place: _Place) -> _Named:
    """Name all that might give "air support" or "naval gunfire". The rules then tell which can."""
    is_any = place.said == {"every"}
    arm, *following = ["every", *place.texts] if is_any else place.texts
    is_whole = following[:1] in (["support"], ["gunfire"]) and following[1:2] in ([], [","], [";"], ["and"])
    if (
        arm not in _ARMS
        or not is_whole
        or not place.before
        or place.before[-1].text not in ("with", "by", "and", "using")
    ):
        return None
    able = [name for name in place.own if not place.words_for(name).isdisjoint(_ARMS[arm])]
    units = [Token.of_unit(name)._replace(if_able=True, is_needed=not is_any) for name in able]
    return ([Token("support"), *units], 2 - is_any) if units else None
