"""Reads an order for many units with some left out: "everyone holds except 1/11, which moves to Fulda"."""

import re

from msgspec.structs import replace

from games.kit.language.clauses import Reading
from games.kit.language.context import Context
from games.kit.language.frames import frame_of, units_of
from games.kit.language.meanings import meaning_of, tokens_in
from games.kit.language.statements import Do
from games.kit.orders import Order
from games.kit.syntax import named_in

_EXCEPT = r",? (?:except(?: for)?|apart from|other than|(?<=all )but|(?<=everyone )but|(?<=everything )but) "
_AT_END = re.compile(rf"(?P<main>.+?){_EXCEPT}(?P<left>.+?)(?:,? (?:which|who) (?P<own>.+))?")
_IN_SUBJECT = re.compile(rf"(?P<who>.+?){_EXCEPT}(?P<rest>.+)")
_EVERYONE = re.compile(
    r"\b(?:every(?:one|body|thing)(?: else)?|all(?: (?:of )?(?:my |the )?(?:units|aircraft|squadrons|"
    r"ships))?)\b(?! of| the| my)"
)
_LONGEST = 9


def read_with_exception(text: str, context: Context, *, goes_on: bool) -> Reading | None:
    if not (found := _AT_END.fullmatch(text)) or not (inner := _IN_SUBJECT.fullmatch(text)):
        return None
    words = inner["rest"].split()
    ways = [(found["main"], found["left"], found["own"])]
    ways += [
        (f"{inner['who']} {' '.join(words[at:])}", " ".join(words[:at]), None)
        for at in reversed(range(1, min(len(words), _LONGEST)))
    ]
    for main, left, own in ways:
        if units := _units(left, main, context):
            return _without(main, units, own, context, goes_on=goes_on)
    return None


def _units(text: str, main: str, context: Context) -> list[str]:
    """Return the units that the words name. "The artillery" is that of the formation which is given the order."""
    owners = [token.text for token in tokens_in(main, context)[0] if token.named("formation")][:1]
    tokens = tokens_in(re.sub("^(?:the|its) (?=[a-z])", f"all {owners[0]} ", text) if owners else text, context)[0]
    tokens = [token for token in tokens if token.text not in (",", "and", "the") and not token.is_spare]
    return [token.named("unit")[0] for token in tokens] if all(len(each.named("unit")) == 1 for each in tokens) else []


def _without(main: str, units: list[str], own: str | None, context: Context, *, goes_on: bool) -> Reading | None:
    after = context.branch()
    theirs = (
        meaning_of(f"{' and '.join(units).lower()} {own}", after, goes_on=False, may_guess=False)
        if own
        else Reading((), 0)
    )
    if not theirs:
        return None
    after.note([Do(order) for order in theirs.orders])
    after.visited = {unit: set[str]() for unit in units} | after.visited
    if not (rest := meaning_of(_EVERYONE.sub("everyone else", main), after, goes_on=goes_on, may_guess=False)):
        return None
    kept = [each for order in rest.orders for each in _less(order, units, context)]
    if any(name in units or category == "formation" for order in kept for category, name in named_in(order)):
        return None
    return Reading((*theirs.orders, *kept), rest.cost, guess=theirs.guess or rest.guess)


def _less(order: Order, units: list[str], context: Context) -> list[Order]:
    """Take units out of an order. A formation's march becomes a move for each of its other units."""
    frame = frame_of(type(order))
    if not frame or not frame.actor:
        return [order]
    if frame.verb == "march" and len(names := [name for _, name in named_in(order)]) == 2:
        members = [each for each in context.lexicon.pieces.values() if each.formation == names[0]]
        moves = (f"move {each.name} toward {names[1]}" for each in members if each.name not in units)
        return [*map(context.language.order, moves)] if all(each.hex for each in members) else [order]
    others = [name for name in units_of(order) if name not in units]
    return [replace(order, **{frame.actor.name: others}) if frame.actor.field.many else order] if others else []
