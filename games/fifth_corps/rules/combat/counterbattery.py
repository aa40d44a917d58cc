"""Checks and resolves counterbattery fire (11.5)."""

from collections.abc import Iterable, Iterator
from itertools import product

from games.fifth_corps.rules.combat.artillery import require_multiples, why_cannot_fire, why_no_chemicals
from games.fifth_corps.rules.combat.battle import Fought, Odds, open_ground_odds
from games.fifth_corps.rules.combat.retreat import Retreating, apply_result
from games.fifth_corps.rules.friction import Hostile, gain
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import PACT, State, Unit, refuse
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other


class Bombarded(Hostile):
    unit: str
    target: str
    path: list[str]
    says = "{unit} fired counterbattery at {target}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, self.path)]

    def attack_name(self) -> str:
        return f"{self.unit} shelled {self.target}"


class Bombard(Command[State]):
    target: fields.Enemy
    unit: fields.Unit
    rockets: int = 1
    chemicals: bool = False

    syntax = "bombard|counterbattery {target} with {unit} [rockets {rockets}] [chemicals]"
    help = "Counterbattery fire, by artillery that has not moved in this phase, at enemy artillery in range."
    example = "bombard HOW/11 with DAG/20G rockets 2"
    wording = "shell|barrage|fire|hit|counter-battery|suppress; counterbattery|counter-battery|cb ="

    def check(self, view: State, side: Side) -> "Bombard":
        gun, target = view.on_map([self.unit, self.target])
        _require_gun(view, gun)
        if not target.is_artillery:
            raise Illegal(f"{target.name} is not artillery", "11.5")
        if (distance := view.theatre.grid.distance(gun.hex, target.hex)) > gun.range:
            raise Illegal(f"{target.name} is {distance} hexes away, and the range is {gun.range}", "11.21")
        require_multiples([gun], [self.rockets])
        if self.chemicals:
            refuse(why_no_chemicals(view, gun.side, target.hex))
        if gun.fp + self.rockets + self.chemicals > gun.maximum:
            raise Illegal(f"{gun.name} has too many FP both to fire and to release", "11.33")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        gun, target, odds = state.units[self.unit], state.units[self.target], bombard_odds(state, self)
        state.phase.acted = True
        yield from tell(ALL, Bombarded(gun.side, gun.name, target.name, [gun.hex, target.hex]))
        yield from gain([gun], self.rockets + self.chemicals, "firing")
        die = yield from roll(6, f"counterbattery at {target.name}", ALL)
        _, result = odds.result("prepared", die)
        yield from tell(ALL, Fought(str(odds), die, 0, result))
        if result:
            state.phase.suppressed.append(target.name)
            question = Retreating(target.side, [target.name], result, gun.hex, counterbattery=True)
            yield from apply_result(state, question, "counterbattery")

    def describe(self, view: State, side: Side) -> Iterator[str]:
        odds = bombard_odds(view, self)
        yield odds.chances("prepared")[0]
        yield f"Strength {odds}."
        yield f"{self.unit} gains {self.rockets + self.chemicals} FP, and ignores the attacker's result."

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return len({unit.side for unit in view.units.values() if unit.is_artillery and unit.hex}) > 1

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if (gun := view.unit_if(actor)) and gun.is_artillery:
            targets = (unit for unit in view.forces(other(side)) if unit.is_artillery)
            near = (unit for unit in targets if view.theatre.grid.distance(gun.hex, unit.hex) <= gun.range)
            multiples = range(1, gun.maximum - gun.fp + 1) if gun.kind == "rocket" else [1]
            for target, multiple, chemicals in product(near, multiples, (False, True)):
                yield Option(cls(target.name, gun.name, multiple, chemicals), target.hex, "fire")


def bombard_odds(state: State, order: Bombard) -> Odds:
    """Return the odds of counterbattery fire, which only chemicals shift (11.51)."""
    gun, target = state.units[order.unit], state.units[order.target]
    shifts = [("chemicals", state.chemical_shift(gun.side))] if order.chemicals else []
    return open_ground_odds(state.pack, gun.attack * order.rockets, target.hardness, shifts)


def _require_gun(view: State, gun: Unit) -> None:
    if not gun.is_artillery:
        raise Illegal(f"{gun.name} is not artillery", "11.5")
    refuse(why_cannot_fire(view, gun), gun.name)
    if gun.side == PACT and gun.division and gun.role != "dag":
        raise Illegal("of a Pact division's artillery, only the DAG fires counterbattery", "11.56")
    if gun.name in view.phase.movers:
        raise Illegal(f"{gun.name} has spent Operation Points in this phase", "11.5", "Fire first, and then move.")
    if Ground(view).controllers(gun):
        raise Illegal(f"{gun.name} is in an enemy zone of control", "11.5")
