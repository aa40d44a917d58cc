"""Brings a condition as people say it, such as "Amol has fallen", to one that the game can test."""

import re

from games.kit.errors import is_allowed
from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.meanings import Ambiguous, tokens_in
from games.kit.language.tokens import THE_ENEMY, Token

_IDLE = re.compile(
    r"\b(?:the|still|then|now|by then|already|first|finally|has|have|been|is|are|gets?|does|do|hex|a|an)\b|'s\b"
)
_DENIED = re.compile(r"\b(?:not|no longer|no|never|fails? to)\b|n't\b")
_FOE = r"(?:\$|enemy|enemies|defenders?|garrison|they|it|she|that|this|you|anyone|anything|town|city)(?: units?)?"
_WE = r"(?:@(?: (?:and )?@)*(?: attack| assault)?|i|we|it|they|that|this|(?:my |first |that |this )?(?:attack|assault))"
_DESTROYED = r"gone|destroyed|eliminated|dead|dies?|sunk|sinks?|killed|wiped out|goes down"
_ALIVE = r"survives?|survived|afloat|alive|lives?"
_LEFT = (
    rf"{_DESTROYED}|falls?|fallen|cleared|clear|taken|vacated|vacant|empty|captured|ours|mine|free|open|undefended|"
    r"unoccupied|abandoned|retreats?|retreated|falls? back|withdraws?|breaks?|gives? way|runs?|leaves?|left|dislodged|"
    r"(?:driven|pushed|thrown|forced) (?:out|back|off)"
)
_STAYED = (
    rf"{_ALIVE}|holds?(?: out| on)?|(?:enemy )?(?:held|occupied)|in enemy hands|defended|there|stands?|standing|"
    r"remains?|stays?|resists?|blocked"
)
_WINS = (
    r"succeeds?|works?|wins?|successful|goes well|breaks? through|(?:takes?|clears?|captures?|taken)(?: it)?|"
    r"(?<=that )(?:it|enough|trick|job)"
)
_SHAPES = [
    (re.compile(shape), test)
    for shape, test in (
        (rf"\$ (?:{_DESTROYED})", "{enemy} gone"),
        (rf"\$ (?:{_ALIVE})", "not {enemy} gone"),
        (
            rf"(?:{_FOE} (?:in|at) )?# (?:{_LEFT})(?: of (?:enemy|enemies))?|{_FOE} (?:{_LEFT})(?: (?:from |of )?#)?",
            "not enemy in {hex}",
        ),
        (
            rf"(?:{_FOE} (?:in|at) )?# (?:{_STAYED})|{_FOE} (?:(?:{_STAYED}|holding|occup(?:y|ies))(?: (?:in |"
            r"at )?#)?|(?:in|at) #)|there enemy (?:in|at) #",
            "enemy in {hex}",
        ),
        (rf"{_WE} (?:{_WINS})(?: #)?", "not enemy in {hex}"),
        (rf"{_WE} (?:fails?|failed|repulsed|bounces?(?: off)?)|necessary|needed|need be", "enemy in {hex}"),
        (rf"{_WE} (?:shifts?|budges?|dislodges?|finish(?:es)?) (?:them|it)", "not enemy in {hex}"),
        (r"(?:i|we) (?:lose (?:anything|anyone|unit|any units)|(?:takes?|suffer) (?:any )?loss(?:es)?)", "loss"),
        (r"(?:i|we|i'm|anyone|anything)(?: am)? attacked", "attacked"),
        (r"@ (?:reach(?:es|ed)?|to|makes? it to|arrives? (?:at|in)|in|at) #", "{unit} in {hex}"),
        (rf"@ (?:{_ALIVE})", "not {unit} gone"),
    )
]


def condition_in(text: str, context: Context, *, hex: str | None = None) -> str | None:
    """Return the condition in the game's own syntax. A `hex` is the one that "it" means, if not the one last attacked.

    An empty hex is one without enemies, so that the test stays true once the winner has advanced into it.
    """
    strict = with_hexes(text, context)
    is_strict = is_allowed(context.language.statement, f"stop if {strict}")
    words = (
        word
        for word in strict.split()
        if word not in context.language.fixed_words and not re.match(r"[a-z]?\d", word, re.I)
    )
    if is_strict and all(map(context.lexicon.find, words)) and not re.search("vacant|vacated|empty", strict):
        return strict
    parts = [_simple(part, context, hex) for part in re.split(r" and (?=.* (?:is|are|has|\w+s)\b)", text)]
    whole = _simple(text, context, hex) or (" and ".join(map(str, parts)) if all(parts) else None)
    return whole or (strict if is_strict and not context.lexicon.pieces else None)


def negated(condition: str) -> str | None:
    """Return the opposite of a single condition."""
    if re.search(r" (?:and|or) (?!better|more)", condition):
        return None
    return condition.removeprefix("not ") if condition.startswith("not ") else f"not {condition}"


def _simple(text: str, context: Context, hex: str | None) -> str | None:
    text = re.sub(r"\b(does|do|did|is|has|ca)nt\b", r"\1n't", text)
    text, denials = _DENIED.subn(" ", re.sub(r"^(?:it|they|she)\b", "that", text).replace("won't", "not"))
    tokens, cut = tokens_in(" ".join(re.sub(r"'s\b", " is", text).split()), context)
    tokens = [token for token in tokens if not token.is_spare]
    if cut or denials > 1:
        return None
    named = {kind: [name for each in tokens for name in each.named(kind)] for kind in ("hex", "enemy", "unit")}
    hexes = named["hex"] or [each for name in named["enemy"] if (each := context.lexicon.hex_of(name))]
    if len(set(hexes)) > 1 or len(named["enemy"]) > 1:
        return None
    shape = " ".join(_IDLE.sub("", " ".join(map(_shape, tokens))).split())
    test = next((test for pattern, test in _SHAPES if pattern.fullmatch(shape)), None)
    hex = next(iter(hexes), hex or context.hex_attacked_above())
    if test and (hex or "{hex}" not in test):
        test = test.format(hex=hex, enemy="".join(named["enemy"]), unit="".join(named["unit"][:1]))
    else:
        words = (token.things[0].name if token.things else token.text for token in tokens)
        test = " ".join(word for word in words if word not in ("the", "still"))
        if not any(named.values()) or not is_allowed(context.language.statement, f"stop if {test}"):
            return None
    return negated(test) if denials else test


def _shape(token: Token) -> str:
    if token.named("hex") or token.text == THE_ENEMY:
        return "#"
    is_foe = token.named("enemy") and not token.is_own
    return (
        "$"
        if is_foe
        else "@"
        if token.is_own
        else "enemy"
        if token.text.removesuffix("s") in english.NATIONS
        else token.text
    )


def with_hexes(text: str, context: Context) -> str:
    """Put hexes for the places in a condition or a standing order, which are otherwise read as they stand."""
    words, kept, at = text.rstrip(".").split(), list[str](), 0
    lexicon, fixed = context.lexicon, context.language.fixed_words
    while at < len(words):
        for end in range(min(len(words), at + 4), at, -1):
            typed = " ".join(words[at:end])
            things = [] if fixed.intersection(typed.split()) else lexicon.find(typed)
            if things and all(thing.category in ("hex", "site") for thing in things):
                hexes = [thing.name for thing in things if thing.category == "hex"]
                if len(hexes) > 1:
                    raise Ambiguous(f'"{typed}" could be {lexicon.labels(hexes)}', hint="Write the hex.")
                kept.append(hexes[0] if hexes else typed)
                break
        else:
            kept.append(words[at])
        at = end
    return " ".join(kept)
