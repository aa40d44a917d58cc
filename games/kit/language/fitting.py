"""Fits orders to the position, where what a player says in one breath is another order or several."""

from collections.abc import Collection, Iterable
from itertools import groupby, takewhile

from msgspec.structs import replace

from games.kit.language import english
from games.kit.language.context import Context
from games.kit.language.frames import Frame, frame_of, goal_of, units_of
from games.kit.language.statements import Do, Statement, orders_in
from games.kit.orders import Done, Order, Pass
from games.kit.syntax import grammar, named_in


def in_legal_order(statements: list[tuple[int, Statement]]) -> list[tuple[int, Statement]]:
    """Put the orders that must precede every move above the phase's first, as in "A enters, A marches, B enters"."""
    plain = takewhile(lambda each: isinstance(each, Do) and each == Do(each.order), (each for _, each in statements))
    orders = list(takewhile(lambda order: not isinstance(order, Done | Pass), (orders_in(each)[0] for each in plain)))
    verbs = [frame.verb if (frame := frame_of(type(order))) else "" for order in orders]
    first = next((at for at, verb in enumerate(verbs) if verb in ("march", "enter", "move")), len(orders))
    late = [at for at in range(first, len(orders)) if orders[at].precedes_moves]
    others = (each for at, each in enumerate(statements) if at >= first and at not in late)
    return [*statements[:first], *(statements[at] for at in late), *others]


def with_moves_joined(orders: Iterable[Order], context: Context) -> list[Order]:
    kept: list[Order] = []
    for order in orders:
        if arrivals := _arrivals_with(order, kept) or _by_way_of_entry(order, kept, context):
            kept = arrivals
            continue
        whole = joined(kept[-1], order, context) if kept else None
        kept = [*kept[:-1], whole] if whole else [*kept, order]
    return kept


def _arrivals_with(move: Order, earlier: list[Order]) -> list[Order] | None:
    """Give a move's goal to the orders that bring its units onto the map, if they all lack one."""
    goal, units, orders = goal_of(move), set(units_of(move)), list(earlier)
    for at, order in enumerate(earlier if goal and units else ()):
        frame = frame_of(type(order))
        if order.is_arrival and frame and frame.goal and not goal_of(order) and units.issuperset(units_of(order)):
            orders[at] = replace(order, **{frame.goal.name: goal})
            units -= set(units_of(order))
    is_plain = len(list(named_in(move))) == len(units_of(move)) + 1
    return orders if orders != earlier and is_plain and not units else None


def _by_way_of_entry(move: Order, earlier: list[Order], context: Context) -> list[Order] | None:
    """Make one order of "enters at 3915 and heads for Giessen", where the entry is no order by itself."""
    frame, units = frame_of(type(move)), units_of(move)
    via = frame.marked("via") if frame and (frame.verb == "march" or frame.marked("toward")) else None
    if not frame or not frame.actor or not via or getattr(move, via.name):
        return None
    orders, left = list(earlier), set(units)
    for at, order in enumerate(earlier):
        hexes = [name for category, name in named_in(order) if category == "hex"]
        if len(hexes) == 1 and units_of(order) and left.issuperset(units_of(order)) and not goal_of(order):
            who = units_of(order) if frame.actor.field.many else units[0]
            whole = replace(move, **{frame.actor.name: who, via.name: hexes})
            if order.is_arrival or (order.precedes_moves and not context.is_legal(order) and context.is_legal(whole)):
                orders[at], left = whole, left - set(units_of(order))
    return orders if units and not left else None


def joined(move: Order, attack: Order, context: Context) -> Order | None:
    """Make one order of a move and an attack by the same units, where the attack can say where it is made from."""
    whole, goal = attack.including(move), goal_of(move)
    if whole is attack:
        return attack
    if not whole or not goal or not context.lexicon.pieces or not context.prints_whole(whole):
        return None
    grid = context.lexicon.game.board(context.view).grid
    is_beside = goal in grid and context.hex_attacked(whole) in grid.neighbours(goal)
    return whole if is_beside or context.is_legal(whole) else None


def with_support_apart(order: Order, context: Context) -> Order:
    """Count as support the units that cannot give the order themselves, as in "attacks with both destroyers"."""
    frame, units = frame_of(type(order)), units_of(order)
    if not frame or not frame.actor or not (slot := frame.marked("support")) or not slot.takes_own:
        return order
    suited = [name for name in units if context.suits(frame, name)]
    support = [*(name for name in units if name not in suited), *getattr(order, slot.name)]
    return replace(order, **{frame.actor.name: suited, slot.name: support}) if 0 < len(suited) < len(units) else order


def with_able(order: Order, spare: Collection[str], context: Context) -> Order:
    """Leave out of an order's support those of "all in range" that are not. One that has just moved stays in."""
    frame = frame_of(type(order))
    if not frame or not (slot := frame.marked("support")) or not getattr(order, slot.name):
        return order
    asked = [name for name in getattr(order, slot.name) if name in spare]
    if asked and "as able" in frame.flags:
        return replace(order, **dict.fromkeys(frame.flags["as able"], True))
    able = [name for name in getattr(order, slot.name) if name not in spare]
    for name in asked:
        alone = replace(order, **{slot.name: [*able, name]})
        if context.destinations.get(name) or alone.is_in_range(context.view, name) or context.is_legal(alone):
            able.append(name)
    order = replace(order, **{slot.name: able})
    return order if able else _with_stacked(order, asked, context)


def _with_stacked(order: Order, spare: list[str], context: Context) -> Order:
    """Take along the support that stands with the order's units, where it cannot fire from there."""
    frame, units, hex_of = frame_of(type(order)), units_of(order), context.lexicon.hex_of
    stacked = [name for name in spare if name not in units and hex_of(name) in map(hex_of, units)]
    if not (stacked and frame and frame.actor and frame.actor.field.many):
        return order
    together = replace(order, **{frame.actor.name: [*units, *stacked]})
    return together if context.is_legal(together) else order


def by_stack(order: Order, context: Context) -> list[Order]:
    """Give a move to each stack by itself, and bring in the units that have yet to arrive."""
    frame, hex_of = frame_of(type(order)), context.lexicon.hex_of
    if not frame or frame.verb not in english.VERBS_OF_MOTION or not frame.actor or not frame.actor.field.many:
        return [order]
    units = units_of(order)
    if not context.question or any(unit in context.visited or unit not in context.lexicon.pieces for unit in units):
        return [order]
    stacks = [list(stack) for _, stack in groupby(units, lambda unit: hex_of(unit) or unit)]
    if (len(stacks) == 1 and hex_of(units[0])) or context.is_legal(order):
        return [order]
    if not any(map(hex_of, units)) and (together := _arrival(order, context)):
        return [together]
    orders = [replace(order, **{frame.actor.name: stack}) for stack in stacks]
    return [each if hex_of(units_of(each)[0]) else _arrival(each, context) or each for each in orders]


def _arrival(move: Order, context: Context) -> Order | None:
    """Return the order that is the only way there for units that are not on the map."""
    frames = (frame for frame in context.frames if frame.order.is_arrival)
    suited = (frame for frame in frames if all(context.suits(frame, unit) for unit in units_of(move)))
    ways = [way for frame in suited if (way := _recast(move, frame))]
    ways = list(filter(context.is_legal, ways)) if len(ways) > 1 else ways
    return ways[0] if len(ways) == 1 else None


def _recast(move: Order, frame: Frame) -> Order | None:
    """Return the frame's order with all that the move says, or None if it cannot say that."""
    moving, units = frame_of(type(move)), units_of(move)
    if not (moving and moving.actor and frame.actor and frame.goal) or (len(units) > 1 and not frame.actor.field.many):
        return None
    defaults = dict.fromkeys(move.__struct_fields__) | {each.name: each.default for each in grammar(type(move)).fields}
    said = {name: value for name, default in defaults.items() if (value := getattr(move, name)) and value != default}
    del said[moving.actor.name]
    if moving.goal and moving.goal.name in said:
        said[frame.goal.name] = said.pop(moving.goal.name)
    said[frame.actor.name] = units if frame.actor.field.many else units[0]
    needed = {slot.name for slot in frame.slots if slot.required}
    return frame.order(**said) if needed <= set(said) <= set(frame.order.__struct_fields__) else None
