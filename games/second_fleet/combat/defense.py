"""The defender's part in torpedo, missile and bombing combat (10.3 to 10.5, 14.1)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from games.kit.errors import Illegal, is_allowed
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, other
from games.second_fleet.combat.weapons import Strike
from games.second_fleet.events import Defended, Modifier, total
from games.second_fleet.nuclear import check_warhead, go_nuclear
from games.second_fleet.orders import Fire, Stack
from games.second_fleet.policies import AntiAirPolicy, StackPolicy
from games.second_fleet.rosters import boxes_left, spend
from games.second_fleet.state import State, Unit
from games.second_fleet.units import (
    afloat,
    aircraft,
    die,
    face,
    has_facility,
    has_trait,
    hex_of,
    names,
    surviving,
    units_in,
)
from games.second_fleet.victory import worth
from games.second_fleet.weather import is_fiord

ASW_DEFENDERS = 5


def ships_under(state: State, strike: Strike) -> list[Unit]:
    return units_in(state, strike.hex, other(strike.side), "surface")


def area_defenders(state: State, strike: Strike) -> list[Unit]:
    """The ships that can use Area Anti-Air: those overflown, and those in the hex unless it is a fiord."""
    hexes = set(strike.overflown) - {strike.hex}
    if not strike.base and not is_fiord(state, strike.hex):
        hexes.add(strike.hex)
    ships = (ship for ship in afloat(state, other(strike.side), "surface") if ship.hex in hexes)
    return [ship for ship in ships if face(state, ship).area and boxes_left(state, ship, "aaa") > 0]


def defense_parts(
    state: State,
    strike: Strike,
    targets: Sequence[Unit],
    area: Sequence[Unit] | None = None,
    nuclear: Sequence[str] = (),
) -> list[Modifier]:
    """All that adds up to the defender's combat value."""
    if strike.kind == "torpedo":
        units = units_in(state, strike.hex, other(strike.side))
        armed = (unit for unit in units if boxes_left(state, unit, "torp" if unit.arm == "submarine" else "asw") > 0)
        parts = [Modifier(sum(sorted(face(state, unit).asw for unit in armed)[-ASW_DEFENDERS:]), "ASW")]
    else:
        jammed = any(unit.type == "EW" for unit in surviving(state, strike.force))
        values = (
            (face(state, ship).area - (jammed and ship.hex == strike.hex)) * (3 if ship.name in nuclear else 1)
            for ship in (area_defenders(state, strike) if area is None else area)
        )
        parts = [
            Modifier(sum(values), "area"),
            Modifier(_close_anti_air(state, strike, targets), "close"),
            Modifier(max(0, _base_anti_air(state, strike) - (jammed and bool(strike.base))), "base"),
            Modifier(0 if strike.kind == "bombing" else _cap_against_missiles(state, strike), "CAP"),
        ]
    return [part for part in parts if part.amount]


def _close_anti_air(state: State, strike: Strike, targets: Sequence[Unit]) -> int:
    """Each target, and the ship beneath it in its own group, counted once."""
    firing, ships = set(names(targets)), ships_under(state, strike)
    firing |= {below.name for above, below in pairwise(ships) if above.name in firing and above.group == below.group}
    return sum(face(state, ship).anti_air for ship in ships if ship.name in firing)


def _base_anti_air(state: State, strike: Strike) -> int:
    base = state.pack.bases.get(strike.hex)
    if base is None or base.side == strike.side or state.rules.level == "introductory":
        return 0
    levels = [state.bases[strike.hex].damage.get(facility, 0) for facility in base.facilities]
    return base.anti_air if min(levels, default=0) < 3 else 0


def _cap_against_missiles(state: State, strike: Strike) -> int:
    """A patrol helps the ships in its hex, but a base only where there is an airfield (8.3, 14.1)."""
    if strike.base and not has_facility(state, strike.hex, "airfield"):
        return 0
    patrol = (unit for unit in aircraft(state, other(strike.side)) if unit.duty == "cap" and unit.type == "INT")
    return sum(
        1 + has_trait(state, unit, "long-range-missiles") for unit in patrol if hex_of(state, unit) == strike.hex
    )


def defense_modifiers(state: State, strike: Strike, targets: Sequence[Unit]) -> list[Modifier]:
    if strike.base:
        return []
    task_forces = state.commands[other(strike.side)].task_forces
    found = [Modifier(2, "Task Force")] if any(target.group in task_forces for target in targets) else []
    if len(ships_under(state, strike)) == 1:
        return [*found, Modifier(-3, "alone")]
    return found if any(target.group for target in targets) else [Modifier(-1, "in no group")]


def defend(state: State, strike: Strike, targets: Sequence[Unit]) -> Flow[int]:
    """The Defense die roll, which gives the Defense modifier. With nothing to fire there is no roll."""
    side = other(strike.side)
    area, nuclear = ([] if strike.kind == "torpedo" else area_defenders(state, strike)), list[str]()
    if area and "logistics" in state.options:
        order = yield from ask(side, UsingAreaAntiAir(names(area), strike.hex))
        area = [] if isinstance(order, Hold) else surviving(state, order.units)
        if isinstance(order, Fire) and order.salvo == "nuclear":
            nuclear = [ship.name for ship in area if is_allowed(check_warhead, state, ship, "aaa")]
    parts, modifiers = defense_parts(state, strike, targets, area, nuclear), defense_modifiers(state, strike, targets)
    for ship in area:
        spend(state, ship, "aaa")
    if not parts:
        return 0
    roll = yield from die(f"defense of {strike.hex}")
    result = state.pack.result("defense", total(parts), roll + total(modifiers))
    yield from tell(ALL, Defended(total(parts), parts, roll, modifiers, result))
    if nuclear:
        yield from go_nuclear(state, side)
    return result


class UsingAreaAntiAir(Interrupt[State, Fire | Hold]):
    ships: list[str]
    hex: str

    accepts, standing = (Fire, Hold), AntiAirPolicy

    def prompt(self, view: State) -> str:
        return f"{self.hex} is attacked. {', '.join(self.ships)} can fire area anti-air, at one box each."

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.ships)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(order) for order in (Fire(), Fire("nuclear"), Hold()) if is_allowed(self.check, view, order)]

    def check(self, view: State, order: Fire | Hold) -> Fire | Hold:
        if isinstance(order, Hold):
            return order
        ships = list(dict.fromkeys(order.units or self.ships))
        if order.salvo not in ("normal", "nuclear") or not set(ships) <= set(self.ships):
            raise Illegal(f"{', '.join(self.ships)} can fire normal or nuclear area anti-air", "20.2")
        if order.salvo == "nuclear" and not any(is_allowed(check_warhead, view, view.units[s], "aaa") for s in ships):
            check_warhead(view, view.units[ships[0]], "aaa")
        return Fire(order.salvo, ships)

    def decide(self, view: State, policy: AntiAirPolicy) -> Fire | Hold:
        ships = [name for name in self.ships if boxes_left(view, view.units[name], "aaa") > policy.keep]
        if policy.how == "never" or not ships:
            return Hold()
        nuclear = policy.how == "nuclear" and is_allowed(self.check, view, Fire("nuclear", ships))
        return Fire("nuclear" if nuclear else "normal", ships)


def subjects_of(view: State, ships: Sequence[str]) -> list[str]:
    groups = dict.fromkeys(view.units[name].group for name in ships)
    return [*ships, *(f"{kind}{number}" for number in groups if number for kind in ("TF", "TG"))]


class Restacking(Interrupt[State, Stack]):
    ships: list[str]
    attack: str

    accepts, standing = (Stack,), StackPolicy

    def prompt(self, view: State) -> str:
        return f"{self.attack} Stack {', '.join(self.ships)}: a target is helped by the ship beneath it in its group."

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.ships)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(self.decide(view, StackPolicy())), Option(Stack(self.ships)), Option(Stack(self.ships[::-1]))]

    def check(self, view: State, order: Stack) -> Stack:
        if not set(order.units) <= set(self.ships):
            raise Illegal(f"the ships under attack are {', '.join(self.ships)}", "10.4")
        return Stack(list(dict.fromkeys((*order.units, *self.ships))))

    def decide(self, view: State, policy: StackPolicy) -> Stack:
        ships = surviving(view, self.ships)
        order = self.ships if policy.how == "keep" else names(guarded(view, ships))
        return Stack([name for name in dict.fromkeys((*policy.first, *order)) if name in self.ships])


def guarded(state: State, ships: Sequence[Unit]) -> list[Unit]:
    """In each group, the dearest ship with the best close anti-air beneath it, and so on down."""
    order: list[Unit] = []
    for number in sorted({ship.group for ship in ships}):
        group = sorted((ship for ship in ships if ship.group == number), key=lambda ship: -worth(state, ship))
        while group:
            order.append(group.pop(0))
            if group:
                order.append(group.pop(max(range(len(group)), key=lambda index: face(state, group[index]).anti_air)))
    return order


def restack(state: State, strike: Strike) -> Flow[None]:
    if len(ships := ships_under(state, strike)) > 1:
        attack = f"A {strike.title} attack is coming at {strike.hex}."
        order = yield from ask(other(strike.side), Restacking(names(ships), attack))
        for position, name in enumerate(order.units):
            state.units[name].position = position
