"""Names the groups that a game's orders can form, where a line only says "the task force" or "a task force"."""

import re
from functools import partial
from itertools import count

from games.kit.language.context import Context
from games.kit.language.english import SHIPS
from games.kit.language.tokens import THE_ENEMY

_TARGET = r"(?P<target>\b(?:at|on|against|for|attacks?|engages?|hits?|strikes?|shadows?|chases?) )?"
_ANY_GROUP = r"(?:surface (?:action )?|battle ?|escort )?(?:group|force|flotilla|fleet|sag)\b(?! (?:in|at|of) )"
_WHICH = r"\b(?:(?P<new>a(?: new| single)?|one)|the|my|our|(?P<yours>your))(?P<nation> enemy| nato| soviet)? "


def with_groups_named(text: str, context: Context) -> str:
    """Name a group if there is just one of its kind, and give a new one the first free number."""
    kinds = {words: prefix for order in context.language.orders for words, prefix in order.group_names}
    if kinds:
        text = re.sub(r"\bmakes?(?: up)? (?=a (?:task )?(?:group|force))", "form ", text)
        text = re.sub(r"^(?=task (?:force|group)[:,]? [a-z]{2})", "the ", text)
        text = re.sub(r"^(t[fg] ?\d) ?(?:=|is|consists of|comprises) ", r"form \1 with ", text)
        text = re.sub(
            r"^(?:group|combine) (?!.*\b(?:group|force|t[fg] ?\d)\b)(?=the|all|my|both)", "form a group with ", text
        )
    for words, prefix in kinds.items():
        noun = words.replace(" ", " ?")
        text = re.sub(rf"\b{noun} (?=\d\b)", f"{prefix} ", text)
        text = re.sub(rf"\b(?:a (?:new )?)?{noun},? (?:called |named )?\(?({prefix}[ -]?\d)\)?", r"\1", text)
        if context.lexicon.views:
            name = partial(_name, prefix=prefix, prefixes=tuple(kinds.values()), context=context)
            text = re.sub(rf"{_TARGET}{_WHICH}{noun}\b", name, text)
    if kinds and context.lexicon.views:
        name = partial(_name, prefix="", prefixes=tuple(kinds.values()), context=context)
        text = re.sub(rf"{_TARGET}{_WHICH}{_ANY_GROUP}", name, text)
    return text


def _name(found: re.Match[str], prefix: str, prefixes: tuple[str, ...], context: Context) -> str:
    lexicon = context.lexicon
    pieces, side = lexicon.pieces.values(), lexicon.views[0][0]
    if found["target"]:
        enemies = [piece for piece in pieces if piece.side != side and piece.hex]
        grouped = [piece for piece in enemies if piece.formation.lower().startswith(prefixes)]
        grouped = grouped or [piece for piece in enemies if SHIPS.intersection(piece.kind.split())]
        hexes = {piece.hex for piece in grouped}
        is_ours = found["nation"] and lexicon.may_be_ours(found["nation"].strip(), [])
        return f"{found['target']}{THE_ENEMY} in {min(hexes).lower()}" if len(hexes) == 1 and not is_ours else found[0]
    if found["yours"] or (found["nation"] and not lexicon.may_be_ours(found["nation"].strip(), [])):
        return found[0]
    names = (name.lower() for piece in pieces if piece.side == side for name in (piece.formation, piece.name))
    taken = {name for name in (*context.groups, *names) if re.fullmatch(rf"(?:{'|'.join(prefixes)})-?\d+", name)}
    if found["new"]:
        return next(name for number in count(1) if (name := f"{prefix or prefixes[-1]}{number}") not in taken)
    # With no group at all, it is one that a held mail forms.
    fits = {name for name in taken if name.startswith(prefix)} or taken or {f"{prefix}1" for _ in prefix[:1]}
    return min(fits) if len(fits) == 1 else found[0]
