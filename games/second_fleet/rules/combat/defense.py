"""Plays the defender's part in torpedo, missile and bombing combat (10.3 to 10.5, 14.1)."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal

from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, other
from games.kit.units import names_of
from games.second_fleet.rules.combat.weapons import Firer, Salvo, Strike
from games.second_fleet.rules.decisions import OptionalPolicy, UnitDecision, faces, owns
from games.second_fleet.rules.events import Modifier, format_column, format_modifiers, format_parts, total
from games.second_fleet.rules.logistics import boxes_left, spend
from games.second_fleet.rules.nuclear import check_warhead, go_nuclear
from games.second_fleet.rules.victory import worth
from games.second_fleet.state import SHIPS, SUBMARINES, State, Unit

ASW_DEFENDERS = 5

_WEAPONS = {"area": "area anti-air", "close": "close anti-air", "ASW": "anti-submarine", "CAP": "air patrol"}


class Defended(Event):
    strength: int
    parts: list[Modifier]
    die: int
    modifiers: list[Modifier]
    result: int
    column: str = ""

    def text(self) -> str:
        roll = f"die {self.die}{format_modifiers(self.modifiers)}"
        return f"{defensive_fire(self.parts)}{format_column(self.column)}: {roll}; {self.result} off the attack's die."


def defensive_fire(parts: Sequence[Modifier]) -> str:
    """Word what a defender rolls with, which is not the Defense on its counter."""
    named = (Modifier(part.amount, _WEAPONS.get(part.why, part.why)) for part in parts)
    return f"Defensive fire {total(parts)} ({format_parts(named)})"


def area_defenders(state: State, strike: Strike) -> list[Unit]:
    """Return the ships that can use Area Anti-Air: those overflown, and those in the hex unless it is a fiord."""
    hexes = set(strike.overflown) - {strike.hex}
    if not strike.base and not state.is_fiord(strike.hex):
        hexes.add(strike.hex)
    ships = (ship for ship in state.afloat(other(strike.side), "surface") if ship.hex in hexes)
    return [ship for ship in ships if state.face(ship).area and boxes_left(state, ship, "aaa") > 0]


def asw_defenders(state: State, strike: Strike) -> list[Unit]:
    """Return the units in the hex that can use their ASW against torpedoes, the strongest first (10.3, 20.2)."""
    units = (unit for unit in state.units_in(strike.hex, other(strike.side)) if state.face(unit).asw)
    armed = (unit for unit in units if boxes_left(state, unit, "torp" if unit.arm == "submarine" else "asw") > 0)
    return sorted(armed, key=lambda unit: -state.face(unit).asw)


def defense_parts(
    state: State,
    strike: Strike,
    targets: Sequence[Unit],
    firing: Sequence[Unit] | None = None,
    nuclear: Sequence[str] = (),
) -> list[Modifier]:
    """Return the parts that add up to the defender's combat value. `firing` gives its choice of ASW or area units."""
    if strike.kind == "torpedo":
        screen = asw_defenders(state, strike)[:ASW_DEFENDERS] if firing is None else firing
        parts = [Modifier(sum(state.face(unit).asw for unit in screen), "ASW")]
    else:
        jammed = any(unit.type == "EW" for unit in state.surviving(strike.force))
        values = (
            (state.face(ship).area - (jammed and ship.hex == strike.hex)) * (3 if ship.name in nuclear else 1)
            for ship in (area_defenders(state, strike) if firing is None else firing)
        )
        parts = [
            Modifier(sum(values), "area"),
            Modifier(_close_anti_air(state, strike, targets), "close"),
            Modifier(max(0, _base_anti_air(state, strike) - (jammed and bool(strike.base))), "base"),
            Modifier(0 if strike.kind == "bombing" else _cap_against_missiles(state, strike), "CAP"),
        ]
    return [part for part in parts if part.amount]


def _close_anti_air(state: State, strike: Strike, targets: Sequence[Unit]) -> int:
    """Add up the Close Anti-Air of each target and of the ship beneath it in its group, counting each once."""
    firing, ships = set(names_of(targets)), strike.ships(state)
    firing |= {below.name for above, below in pairwise(ships) if above.name in firing and above.group == below.group}
    return sum(state.face(ship).anti_air for ship in ships if ship.name in firing)


def _base_anti_air(state: State, strike: Strike) -> int:
    base = state.pack.bases.get(strike.hex)
    if base is None or base.side == strike.side or state.rules.level == "introductory":
        return 0
    levels = [state.bases[strike.hex].damage.get(facility, 0) for facility in base.facilities]
    return base.anti_air if min(levels, default=0) < 3 else 0


def _cap_against_missiles(state: State, strike: Strike) -> int:
    """Return what CAP adds against missiles. It helps a base only where there is an airfield (8.3, 14.1)."""
    if strike.base and not state.has_facility(strike.hex, "airfield"):
        return 0
    patrol = (unit for unit in state.aircraft(other(strike.side)) if unit.duty == "cap" and unit.type == "INT")
    return sum(1 + state.has_trait(unit, "long-range-missiles") for unit in patrol if state.hex_of(unit) == strike.hex)


def defense_modifiers(state: State, strike: Strike, targets: Sequence[Unit]) -> list[Modifier]:
    if strike.base:
        return []
    task_forces = state.commands[other(strike.side)].task_forces
    found = [Modifier(2, "Task Force")] if any(target.group in task_forces for target in targets) else []
    if len(strike.ships(state)) == 1:
        return [*found, Modifier(-3, "alone")]
    return found if any(target.group for target in targets) else [Modifier(-1, "in no group")]


def _choose_screen(state: State, strike: Strike) -> Flow[list[Unit]]:
    able = names_of(asw_defenders(state, strike))
    order = (yield from Screening(other(strike.side), able, strike.hex).ask()) if able else Hold()
    return state.surviving(order.units) if isinstance(order, Screen) else []


def _fire_area(state: State, strike: Strike) -> Flow[tuple[list[Unit], list[str]]]:
    """Return the ships that spend a box on Area Anti-Air, and the names of those that use warheads (20.2, 21.2)."""
    area = area_defenders(state, strike)
    if not area or "logistics" not in state.options:
        return area, []
    order = yield from UsingAreaAntiAir(other(strike.side), names_of(area), strike.hex).ask()
    if isinstance(order, Hold):
        return [], []
    area, salvos = state.surviving(order.units), {each.unit: each.salvo for each in order.firing}
    for ship in area:
        spend(state, ship, "aaa")
    wanted = (ship for ship in area if (salvos.get(ship.name) or order.salvo) == "nuclear")
    return area, [ship.name for ship in wanted if is_allowed(check_warhead, state, ship, "aaa")]


def defend(state: State, strike: Strike, targets: Sequence[Unit]) -> Flow[int]:
    """Roll for the defense, and return the Defense modifier. With nothing to fire there is no roll."""
    if strike.kind == "torpedo":
        firing, nuclear = (yield from _choose_screen(state, strike)), list[str]()
    else:
        firing, nuclear = yield from _fire_area(state, strike)
    parts, modifiers = defense_parts(state, strike, targets, firing, nuclear), defense_modifiers(state, strike, targets)
    if not parts:
        return 0
    roll = yield from d10(f"defense of {strike.hex}")
    result = state.pack.result("defense", total(parts), roll + total(modifiers))
    yield from tell(ALL, Defended(total(parts), parts, roll, modifiers, result, state.pack.heading(total(parts))))
    if nuclear:
        yield from go_nuclear(state, other(strike.side))
    return result


class Screen(Order):
    units: list[UnitName]

    syntax = "screen with {units}"
    help = "Name up to five ships or submarines whose ASW defends their hex against torpedoes."
    example = "screen with Rdgrs Knox"


class ScreenPolicy(Policy):
    how: Literal["best"] = "best"
    without: list[UnitName] = []

    syntax, example = "screen {how} [without {without}]", "screen best without Olypa"
    help = "Against torpedoes, defend with the five best ASW values in the hex."

    @classmethod
    def applies(cls, view: State) -> bool:
        return owns(view, SHIPS) and faces(view, SUBMARINES)


class Screening(UnitDecision):
    hex: str

    accepts, standing = (Screen, Hold), ScreenPolicy

    def prompt(self, view: State) -> str:
        able = ", ".join(f"{name} (ASW {view.face(view.units[name]).asw})" for name in self.units)
        return f"Torpedoes are coming at {self.hex}. Screen it with up to five of {able}."

    def choices(self, view: State) -> Iterable[Option]:
        spared = [[], *([name] for name in self.units[:ASW_DEFENDERS] if self.units[1:])]
        return [Option(self.decide(view, ScreenPolicy(without=each))) for each in spared]

    def verify(self, view: State, order: Screen) -> Screen:
        units = list(dict.fromkeys(order.units))
        if len(units) > ASW_DEFENDERS or not set(units) <= set(self.units):
            raise Illegal(f"up to five of {', '.join(self.units)} can defend", "10.3")
        return Screen(units)

    def decide(self, view: State, policy: ScreenPolicy) -> Screen | Hold:
        units = [name for name in self.units if name not in policy.without][:ASW_DEFENDERS]
        return Screen(units) if units else Hold()


class Fire(Order):
    salvo: Salvo = "normal"
    units: list[UnitName] = []
    firing: list[Firer] = []

    syntax = "fire [{salvo}] [with {units}] [firing {firing}]"
    help = "Use area anti-air missiles, or reply in close combat, with all your ships or with those named."
    example = "fire intensive"
    wording = "shoot|open fire|return fire; sam|missile|salvo ="


class AntiAirPolicy(OptionalPolicy):
    how: Literal["conventional", "nuclear", "never"] = "conventional"
    keep: int = 0

    syntax, example = "anti-air {how} [keep {keep}]", "anti-air conventional keep 1"
    help = "With logistics: how ships use area anti-air ammunition, and how many boxes they keep back."
    needs = "logistics"
    wording = "aa|sam|area anti-air; save = keep; box|boxes|back|fire ="


class UsingAreaAntiAir(UnitDecision):
    hex: str

    accepts, standing, reported = (Fire, Hold), AntiAirPolicy, True

    def prompt(self, view: State) -> str:
        return f"{self.hex} is attacked. {', '.join(self.units)} can fire area anti-air, at one box each."

    def choices(self, view: State) -> Iterable[Option]:
        singly = [Fire(units=[name]) for name in self.units] if self.units[1:] else []
        return [Option(order) for order in (Fire(), Fire("nuclear"), *singly) if is_allowed(self.verify, view, order)]

    def verify(self, view: State, order: Fire) -> Fire:
        ships = list(dict.fromkeys([*order.units, *(each.unit for each in order.firing)] or self.units))
        salvos = {order.salvo, *(each.salvo or "normal" for each in order.firing)}
        if not salvos <= {"normal", "nuclear"} or not set(ships) <= set(self.units):
            raise Illegal(f"{', '.join(self.units)} can fire normal or nuclear area anti-air", "20.2")
        if order.salvo == "nuclear" and not any(is_allowed(check_warhead, view, view.units[s], "aaa") for s in ships):
            check_warhead(view, view.units[ships[0]], "aaa")
        for each in order.firing:
            if each.salvo == "nuclear":
                check_warhead(view, view.units[each.unit], "aaa")
        return Fire(order.salvo, ships, order.firing)

    def decide(self, view: State, policy: AntiAirPolicy) -> Fire | Hold:
        ships = [name for name in self.units if boxes_left(view, view.units[name], "aaa") > policy.keep]
        if policy.how == "never" or not ships:
            return Hold()
        nuclear = policy.how == "nuclear" and is_allowed(self.verify, view, Fire("nuclear", ships))
        return Fire("nuclear" if nuclear else "normal", ships)


class Stack(Order):
    units: list[UnitName]

    syntax = "stack {units}"
    help = "Put the ships under attack in order, from the top down. Those left out go underneath."
    example = "stack Rsvlt Vncns Knox"


class StackPolicy(Policy):
    how: Literal["guard", "keep"] = "guard"
    first: list[UnitName] = []

    syntax, example = "stack {how} [top {first}]", "stack keep top Rsvlt Vncns"
    help = "`guard` puts the best close anti-air beneath the dearest ships before missiles or bombs arrive."
    wording = "on top = top; put ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return owns(view, SHIPS)


class Restacking(UnitDecision):
    attack: str

    accepts, standing, reported = (Stack,), StackPolicy, True

    def prompt(self, view: State) -> str:
        return f"{self.attack} Stack {', '.join(self.units)}: a target is helped by the ship beneath it in its group."

    def choices(self, view: State) -> Iterable[Option]:
        on_top = [Stack([name]) for name in self.units[1:]]
        orders = (self.decide(view, StackPolicy()), Stack(self.units), Stack(self.units[::-1]), *on_top)
        return [Option(order) for order in orders]

    def verify(self, view: State, order: Stack) -> Stack:
        if not set(order.units) <= set(self.units):
            raise Illegal(f"the ships under attack are {', '.join(self.units)}", "10.4")
        return Stack(list(dict.fromkeys((*order.units, *self.units))))

    def decide(self, view: State, policy: StackPolicy) -> Stack:
        ships = view.surviving(self.units)
        order = self.units if policy.how == "keep" else names_of(protective_stack(view, ships))
        return Stack([name for name in dict.fromkeys((*policy.first, *order)) if name in self.units])


def protective_stack(state: State, ships: Sequence[Unit]) -> list[Unit]:
    """Order each group's ships by value, putting the best remaining close anti-air beneath each in turn."""
    order: list[Unit] = []
    for number in sorted({ship.group for ship in ships}):
        group = sorted((ship for ship in ships if ship.group == number), key=lambda ship: -worth(state, ship))
        while group:
            order.append(group.pop(0))
            if group:
                order.append(group.pop(max(range(len(group)), key=lambda index: state.face(group[index]).anti_air)))
    return order


def restack(state: State, strike: Strike) -> Flow[None]:
    if len(ships := strike.ships(state)) > 1:
        attack = f"A {strike.title} attack is coming at {strike.hex}."
        order = yield from Restacking(other(strike.side), names_of(ships), attack).ask()
        for position, name in enumerate(order.units):
            state.units[name].position = position
