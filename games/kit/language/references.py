"""Spells out what a line says by way of another unit: "follows 1/11", "to the same hex", "and her escorts"."""

import re

from games.kit.fields import HEX_PATTERN
from games.kit.language.context import Context
from games.kit.language.frames import goal_of, subject_of
from games.kit.language.lexicon import Thing
from games.kit.language.tokens import Token

_UNIT, _HEX = "@", "#"
_FOLLOWS = (
    r"(?:follows?|accompan(?:y|ies)|joins?|(?:stays?|tags? along|links? up|meets? up|catch(?:es)? up) with|reinforces?)"
)
_TO_LEADER = re.compile(
    rf"(?:(?<=@ )|(?<=and )|(?<=then )){_FOLLOWS} (?:(?:the )?@ (?:, |and )?)+(?:to|into|in|at) (?=#)"
)
_TO_UNIT = re.compile(
    rf"(?<=[@%] )(?:{_FOLLOWS}(?: behind)?|(?:moves?|goes|go) (?:up )?to (?:join|reinforce)) (?:the )?[@%] $"
)
_TO_SAME_HEX = re.compile(
    r"(?<=[@%] )(?:(?:go(?:es)?|moves?|comes?|tags?) (?:along |together )?with (?:her|it|them)|tags? along|"
    r"follows?(?: (?:her|it|them|suit|behind|on))?|"
    r"(?:(?:go(?:es)?|moves?) )?(?:to the same (?:hex|place)|there too)) $"
)
_COMPANY = re.compile(
    r"(?<=@ )(?:(?:and|with) (?:friends|company|co|(?:her|its) (?:escorts?|consorts?|group|stack)|"
    r"the rest of (?:her|its|the) (?:group|stack))|group|stack) (?!@)"
)


_AT_IT = re.compile(
    r"\b(?:attacks?|assaults?|engages?|hits?|storms?|takes?|captures?|seizes?|fires? (?:\w+ )?(?:at|on)) (?:it|them|"
    r"her) "
)
_SUPPORTS_UNIT = re.compile(r"(?:(?<=@ supports )|(?<=@ support )|(?<=@ supporting ))(?:(?:the )?@ (?:and )?)+$")
_LISTING = {Token("the"), Token("and")}
_MEMBER_OF = re.compile(r"(?<![^ ])(?P<member>[a-z]+) of (?:the )?% (?:(?:guards|division) )*")
_MEMBER = re.compile(r"(?<![^ ])(?:%|\d\w*'s) (?:(?:guards|division) )*(?P<member>[a-z]+) ")
_AT_NOTHING = re.compile(r"(?:and|then) (?:attacks?|assaults?|engages?|(?:opens? )?fires?) (?=$|with |, |utmost )")
_WITH_FORMATION = re.compile(
    r"(?:^(?:attach )?|(?:, |and )(?:with )?)(?:the )?(?:@ (?:and |, )?)+(?:will )?"
    r"(?:(?:(?:go(?:es)?|travels?|rides?|comes?(?: on| in)?|enters?|tags?|moves?) )?(?:at # )?(?:along )?"
    r"(?:with|behind)|(?:(?:is |are )?attach(?:ed|es)? )?to|joins?|accompan(?:y|ies)|follows?) "
    r"(?:the )?(?:column of (?:the )?)?% (?:(?:guards|division|column) )*(?:(?:at|in) # )?$"
)
_FORMATION_WITH = re.compile(
    r"^[^@%]*% [^@%]*?(?P<with>(?:, )?(?:and|with|along with|together with) (?:the )?@ (?:attached )?(?:, )?)"
    r"(?![^@]*@)(?=$|, |and |then |(?:will )?(?:enters?|comes?|arrives?|at|on) )"
)
_PRONOUN = re.compile(
    r"(?:(?:and|then|now) )*(?:(?P<one>it|she|(?:this|that|the same) (?:unit|regiment|battalion|ship|stack))|"
    r"(?P<several>they(?: both| all)?|both(?: of them| units)?(?= then| will| attack| now)|together they)) "
)


def with_pronouns_named(tokens: list[Token], context: Context) -> list[Token]:
    """Put the units of the sentence above for an opening "it" or "they", and for a closing "follows it"."""
    words, last = [token.text for token in tokens], context.last_order
    several = context.units_above()
    one = subject_of(last) if last else several
    if len(tokens) > 2 and words[-2] in ("follows", "follow") and words[-1] in ("it", "them", "her") and one:
        return [*tokens[:-1], *map(Token.of_thing, context.lexicon.named(one[:1]))]
    if not several and words[:1] == ["both"] and context.question and tokens[1:] and not tokens[1].is_own:
        actors = context.question.actors(context.view)
        if len(actors) == 2 and any(tokens[1].text in frame.verbs for frame in context.frames):
            return [*map(Token.of_unit, actors), *tokens[1:]]
    if not several or not (found := _PRONOUN.match(" ".join([*words, ""]))):
        return tokens
    named = [Token.of_thing(thing) for thing in context.lexicon.named(one if found["one"] else several)]
    if found["several"] and len(named) == 1 and context.units_above(2) not in ([], several):
        kind = named[0].things[0].category
        others = [each for each in context.lexicon.named(context.units_above(2)) if each.category == kind]
        if "both" in found[0] and len(others) == 1:
            named.insert(0, Token.of_thing(others[0]))
        else:
            named[0] = named[0]._replace(guess=f'is a guess at who "{found["several"]}" are')
    return [*named, *tokens[len(found[0].split()) :]]


def with_references_named(tokens: list[Token], context: Context) -> list[Token]:
    shape = "".join(f"{_shape(token)} " for token in tokens)

    def span(found: re.Match[str]) -> tuple[int, int]:
        return shape.count(" ", 0, found.start()), shape.count(" ", 0, found.end())

    for member in (*_MEMBER_OF.finditer(shape), *_MEMBER.finditer(shape)):
        start, end = span(member)
        if unit := _member(member["member"], tokens[start:end], context):
            return with_references_named([*tokens[:start], unit, *tokens[end:]], context)
    if found := _AT_IT.search(shape):
        at = span(found)[1] - 1
        targets = [each for each in tokens[:at] if _is_enemy(each, context)]
        if not targets and (hex := context.hex_attacked_above()):
            targets = [Token.of_thing(Thing("hex", hex))]
        if len({each.things for each in targets}) == 1:
            return with_references_named([*tokens[:at], targets[0], *tokens[at + 1 :]], context)
    if (found := _SUPPORTS_UNIT.search(shape)) and set(tokens[span(found)[0] :]) - _LISTING <= set(
        tokens[: span(found)[0]]
    ):
        return with_references_named(tokens[: span(found)[0]], context)
    if found := _AT_NOTHING.search(shape):
        at = span(found)[1]
        targets = [each for each in tokens if _is_enemy(each, context)]
        if len(targets) == 1 and targets[0] in tokens[:at]:
            return [*tokens[:at], Token("at"), targets[0], *tokens[at:]]
    if (found := _WITH_FORMATION.search(shape)) and (attached := _attached(tokens, span(found)[0], context)):
        return attached
    if found := _FORMATION_WITH.search(shape):
        start, end = shape.count(" ", 0, found.start("with")), shape.count(" ", 0, found.end("with"))
        units, rest = [each for each in tokens[start:end] if each.named("unit")], [*tokens[:start], *tokens[end:]]
        entry = next((each for each in rest if each.named("hex")), None)
        if entry and not any(context.lexicon.hex_of(name) for each in units for name in each.named("unit")):
            return [*rest, Token(";"), *units, Token("accompanies"), Token("at"), entry]
    if found := _COMPANY.search(shape):
        start, end = span(found)
        if others := _stacked_with(tokens[start - 1], tokens, context):
            return with_references_named([*tokens[:start], *others, *tokens[end:]], context)
    if found := _TO_LEADER.search(shape):
        start, end = span(found)
        return with_references_named([*tokens[:start], Token("goes"), Token("to"), *tokens[end:]], context)
    hex, leader = None, ""
    if found := _TO_UNIT.search(shape):
        leader, *namesakes = tokens[-1].named("unit") or tokens[-1].named("formation")
        is_settled = not namesakes and _HEX not in shape and _shape(tokens[-1]) == _UNIT
        stands = None if re.match("follow|accompan|tag|stay", found[0]) else _place_of(leader, context)
        hex = context.destinations.get(leader, stands) if is_settled else None
    elif found := _TO_SAME_HEX.search(shape):
        hexes = [each for token in tokens for each in token.named("hex")]
        hex = hexes[0] if len(hexes) == 1 else None
        if not hexes and context.last_order and shape.count(_UNIT) == shape[: found.start()].count(_UNIT):
            hex, leader = goal_of(context.last_order), "".join(subject_of(context.last_order)[:1])
    if found and not hex and _HEX not in shape and (heading := context.headings.get(leader)):
        places = [Thing("hex", heading)] if HEX_PATTERN.fullmatch(heading) else context.lexicon.find(heading.lower())
        return [*tokens[: span(found)[0]], Token("goes"), Token("toward"), Token(heading.lower(), tuple(places))]
    if found and hex:
        return [*tokens[: span(found)[0]], Token("goes"), Token("to"), Token(hex.lower(), (Thing("hex", hex),))]
    return tokens


def _member(word: str, tokens: list[Token], context: Context) -> Token | None:
    """Name the unit in "the RAG of 20th Guards" or "the 20th's RAG", which is RAG/20G."""
    owners = (re.sub(r"(?:st|nd|rd|th)?'s$", "", token.text) for token in tokens if token.text.endswith("'s"))
    things = [
        *(each for token in tokens for each in token.things),
        *(each for one in owners for each in context.lexicon.find(one)),
    ]
    units = context.lexicon.named(f"{word}/{each.name}" for each in things if each.category == "formation")
    return Token.of_thing(units[0]) if len(units) == 1 else None


def _attached(tokens: list[Token], start: int, context: Context) -> list[Token] | None:
    """Put the hex at which a formation enters for its name, in the clause "20/8GA goes with 39G" at the end."""
    before, clause = tokens[:start], tokens[start:]
    formation = next(token for token in reversed(clause) if token.named("formation")).named("formation")[0]
    mention = next((at for at, token in enumerate(before) if formation in token.named("formation")), len(before))
    hexes = [each for one in (*clause, *before[mention:]) for each in one.named("hex")]
    is_named = any(token.named("hex") for token in clause)
    entry = hexes[0] if is_named else context.entries.get(formation) or next(iter(hexes), None)
    units = [token for token in clause if _shape(token) == _UNIT]
    is_on_map = any(context.lexicon.hex_of(name) for token in units for name in token.named("unit"))
    if not entry or is_on_map or any(token.named("hex") not in ([], [entry]) for token in clause):
        return None
    return [*before, Token(";"), *units, Token("accompanies"), Token("at"), Token.of_thing(Thing("hex", entry))]


def _place_of(name: str, context: Context) -> str | None:
    """Return the hex of one of the player's units or groups."""
    own = (piece for piece in context.lexicon.pieces.values() if piece.side == context.lexicon.views[0][0])
    hexes = {piece.hex for piece in own if name in (piece.name, piece.formation)}
    return hexes.pop() if len(hexes) == 1 else None


def _is_enemy(token: Token, context: Context) -> bool:
    is_held = any(context.lexicon.standing_in(hex, own=False) for hex in token.named("hex"))
    return is_held or (bool(token.named("enemy")) and not token.is_own)


def _shape(token: Token) -> str:
    if token.named("formation") and not token.named("unit"):
        return "%"
    return _UNIT if token.named("unit") else _HEX if token.named("hex") else token.text.replace(" ", "-")


def _stacked_with(leader: Token, tokens: list[Token], context: Context) -> list[Token]:
    """Return the other units in a unit's hex, but for those that the line names."""
    name, *others = leader.named("unit")
    hex = None if others or name in context.visited else context.lexicon.hex_of(name)
    named = {each for token in tokens for each in token.named("unit")}
    stack = context.lexicon.standing_in(hex, own=True) if hex else []
    return [Token.of_unit(each) for each in stack if each not in named]
