"""Judges artillery, helicopters, aircraft and ships in support of an attack or a defence (12.0)."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from games.kit.cache import Cache
from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.paths import reach
from games.kit.sides import ALL, other
from games.light_division.rules.cycle import require_actions
from games.light_division.rules.strength import Battle
from games.light_division.rules.units import eliminate
from games.light_division.schema import Arm, Counter
from games.light_division.state import US, State

CENTRAL_COMMAND = "C"
ANTI_AIRCRAFT_WORDING = {"no-effect": "no effect", "fatigue": "driven off", "eliminate": "shot down"}
_LIMITS: dict[Arm, tuple[tuple[int, str], tuple[int, str]]] = {
    "ground": ((2, "12.12"), (1, "12.15")),
    "helicopter": ((3, "12.22"), (3, "12.24")),
    "air": ((2, "12.31"), (0, "12.32")),
    "naval": ((2, "12.41"), (2, "12.42")),
}
"""The most units of each arm that support an attack and a defence, each with its rule."""


class AntiAircraftFire(Event):
    unit: str
    die: int
    result: str
    says = "Anti-aircraft fire at {unit}: die {die}, {result}."


class FireSupport:
    """Judges who may support one side of a battle."""

    def __init__(self, state: State, battle: Battle, *, attacking: bool) -> None:
        self.state, self.battle, self.attacking = state, battle, attacking
        self.side = battle.side if attacking else other(battle.side)
        self.limits = {arm: attack if attacking else defence for arm, (attack, defence) in _LIMITS.items()}
        self.formations = {state.counter(name).parent for name in (battle.attackers if attacking else battle.defenders)}
        self._flights: Cache[bool] = Cache(100)

    def check(self, names: Sequence[str]) -> None:
        require_distinct(names)
        for name in names:
            self._require_able(name)
        for arm, (most, rule) in self.limits.items():
            if sum(self.state.counter(name).arm == arm for name in names) > most:
                what = "artillery" if arm == "ground" else arm
                whom = "an attack" if self.attacking else "a defence"
                raise Illegal(f"at most {most} {what} may support {whom}", rule)

    def available(self) -> list[str]:
        """Return every unit that could support, the strongest first."""
        state = self.state
        names = state.fresh([*state.in_box(self.side, "map"), *state.in_box(self.side, "display")])
        able = [n for n in names if state.counter(n).support and is_allowed(self._require_able, n)]
        return sorted(able, key=lambda n: -(state.counter(n).support if self.attacking else state.counter(n).combat))

    def within_limits(self, names: Iterable[str]) -> list[str]:
        """Return as many of these units, in their order, as one combat takes."""
        left, chosen = {arm: most for arm, (most, _) in self.limits.items()}, []
        for name in names:
            if left[arm := self.state.counter(name).arm]:
                left[arm] -= 1
                chosen.append(name)
        return chosen

    def _require_able(self, name: str) -> None:
        counter = self.state.counter(name)
        if counter.arm == "ground" and not counter.is_artillery:
            hint = 'A neighbour takes part in an attack with "joined by".'
            raise Illegal(f"{name} gives no fire support", "6.5", hint)
        off_map = counter.arm in ("air", "naval")
        self.state.require_in(name, "display" if off_map else "map", "6.5")
        self.state.require_fresh(name, "display" if off_map else "map", "10.24")
        if self.battle.amphibious and self.attacking and not off_map:
            raise Illegal("only ships and aircraft may support a landing", "15.83")
        if counter.arm == "air":
            self._require_air(counter)
        elif counter.arm == "naval":
            self._require_naval(counter)
        elif counter.arm == "helicopter":
            self._require_helicopter(counter)
        else:
            self._require_artillery(counter)

    def _targets(self, rule: str) -> list[str]:
        """Return the hexes to fire on. Guns, aircraft and ships do not fire on one that holds only helicopters."""
        if not self.attacking:
            return self.battle.hexes
        state = self.state
        hexes = [state.units[name].hex for name in self.battle.defenders if name in state.pack.ground_units]
        if not hexes:
            raise Illegal("only helicopters can support an attack on helicopters alone", rule)
        return hexes

    def _require_unengaged(self, counter: Counter, rule: str) -> None:
        name, is_us = counter.name, self.side == US
        self.state.require_supplied(name, rule)
        # Marines on a beach are not yet on the map, but they are next to the hexes around it all the same.
        by_the_beach = self.state.pack.grid.distance(self.state.units[name].hex, self.battle.hexes[0]) <= 1
        if self.state.next_to_enemy(name) or (self.battle.amphibious and by_the_beach):
            raise Illegal(f"{name} is next to an enemy unit", rule)
        serves_all = is_us and counter.is_artillery and counter.parent == CENTRAL_COMMAND
        served_by_all = is_us and CENTRAL_COMMAND in self.formations
        if not (counter.parent in self.formations or serves_all or served_by_all):
            raise Illegal(f"{name} supports only units of formation {counter.parent}", rule)

    def _require_artillery(self, counter: Counter) -> None:
        rule = "12.11" if self.attacking else "12.14"
        if self.attacking and self.battle.kind == "hasty":
            raise Illegal("artillery cannot support a hasty attack", rule)
        hex = self.state.units[counter.name].hex
        if all(self.state.pack.grid.distance(hex, target) > counter.range for target in self._targets(rule)):
            raise Illegal(f"the combat is beyond the {counter.range} hexes that {counter.name} reaches", rule)
        self._require_unengaged(counter, rule)

    def _require_helicopter(self, counter: Counter) -> None:
        rule = "12.21" if self.attacking else "12.23"
        self._require_unengaged(counter, rule)
        if not self.state.is_with_headquarters(counter.name):
            raise Illegal(f"{counter.name} is not with its headquarters", rule)
        if not any(self._can_fly(counter, target) for target in self.battle.hexes):
            raise Illegal(f"{counter.name} has no path of {counter.movement} hexes clear of enemy zones", rule)

    @cached_property
    def _no_fly(self) -> set[str]:
        return self.state.contested(self.side) | self.state.held_by(other(self.side))

    def _can_fly(self, counter: Counter, target: str) -> bool:
        grid, start = self.state.pack.grid, self.state.units[counter.name].hex
        closed, slack = self._no_fly - {target}, counter.movement - grid.distance(start, target)

        def steps(here: str) -> list[tuple[str, int]]:
            # Charging each step its detour searches straight at the target: a path costs its length less the range.
            left = grid.distance(here, target)
            return [(to, 1 + grid.distance(to, target) - left) for to in grid.neighbours(here) if to not in closed]

        key = start, target, slack
        return slack >= 0 and self._flights.get(key, lambda: target in reach(start, steps, slack, target).cost)

    def _require_air(self, counter: Counter) -> None:
        if not self.attacking:
            raise Illegal("aircraft never support a defence", "12.32")
        if self.state.units[counter.name].mission != "ground-support":
            raise Illegal(f"{counter.name} is not on a ground support mission", "12.31")
        if self.battle.kind != "concentrated":
            raise Illegal("aircraft support only a concentrated attack, made without moving", "12.31")
        self._targets("12.31")

    def _require_naval(self, counter: Counter) -> None:
        rule, weight = "12.41" if self.attacking else "12.42", counter.kind.removesuffix("-naval")
        kinds = ("concentrated",) if weight == "heavy" else ("concentrated", "prepared")
        if self.attacking and self.battle.kind not in kinds:
            raise Illegal(f"a {weight} ship cannot support a {self.battle.kind} attack", rule)
        if not any(f"{weight}-naval-range" in self.state.pack.board.features[hex] for hex in self._targets(rule)):
            raise Illegal(f"the combat is north of the {weight} naval range line", rule)


def anti_aircraft_fire(state: State, names: Sequence[str]) -> Flow[list[str]]:
    """Fire on every aircraft and helicopter, and return the supporters that got through (12.21, 12.31)."""
    through = []
    for name in names:
        result = "no-effect"
        if state.counter(name).arm in ("air", "helicopter"):
            face = yield from d10(f"anti-aircraft fire at {name}")
            result = state.pack.anti_aircraft[face]
            yield from tell(ALL, AntiAircraftFire(name, face, ANTI_AIRCRAFT_WORDING[result]))
        if result == "eliminate":
            yield from eliminate(state, [name], "by anti-aircraft fire")
            continue
        state.units[name].fatigued = True
        if result == "no-effect":
            through.append(name)
    return through


def usable_support(state: State, battle: Battle, *, as_able: bool) -> list[str]:
    """Check and return the supporters. With `as able`, leave out those that have since been lost or fatigued."""
    fire = FireSupport(state, battle, attacking=True)
    names = battle.support
    if as_able:
        able = fire.available()
        names = [name for name in names if name in able]
    fire.check(names)
    return names


def paid_support(view: State, names: list[str], *, as_able: bool) -> list[str]:
    """Return the supporters that the roll pays for, at an action each after the attack's own (6.51)."""
    if as_able:
        return names[: view.cycle.actions - 1]
    require_actions(view, 1 + len(names))
    return names


def full_support(state: State, battle: Battle, most: int) -> list[str]:
    """Return the strongest supporters that an attack can have, up to `most` of them."""
    fire = FireSupport(state, battle, attacking=True)
    return fire.within_limits(fire.available())[: max(most, 0)]
