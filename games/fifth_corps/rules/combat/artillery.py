"""Decides which artillery (11.0) and helicopters (12.0) may join a combat or release chemicals and smoke (11.4)."""

from dataclasses import dataclass
from itertools import cycle

from games.fifth_corps.rules.stacking import mixed, without_statics
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import NATO, PACT, SIDE_NAMES, State, Unit, Why, refuse
from games.kit.errors import Illegal
from games.kit.sides import Side
from games.kit.units import names_of
from games.kit.words import listed

_MOST_EXPLAINED = 3


def why_no_chemicals(state: State, side: Side, hex: str) -> Why:
    if not state.chemical_shift(side):
        return f"{SIDE_NAMES[side]} may not use chemicals on this turn", "11.43"
    if side == NATO and hex in state.theatre.cities:
        return "NATO may not release chemicals into a city", "11.48"
    return None


def why_cannot_fire(state: State, unit: Unit) -> Why:
    if not unit.is_support:
        return "is neither artillery nor a helicopter", "11.0"
    if unit.status not in ("map", "off-map"):
        return "is not in play", "11.0"
    if unit.exhausted:
        return "is at its maximum FP level", "11.33"
    if unit.frozen:
        return f"may not fire before turn {state.sheet.frozen_turns + 1}", "36.61"
    if unit.name in state.phase.suppressed:
        return "was suppressed by counterbattery fire", "11.55"
    return None


@dataclass
class FireSupport:
    """Decides which of one side's units can support it in one combat."""

    ground: Ground
    hex: str
    """The hex under attack."""
    own: list[Unit]
    enemies: list[Unit]
    prepared: bool = True
    """False only for the attacker in a hasty or a march attack."""

    @property
    def side(self) -> Side:
        return self.own[0].side

    @property
    def troops(self) -> list[Unit]:
        return [unit for unit in self.own if not unit.is_support]

    def fires_directly(self, unit: Unit) -> bool:
        """Tell whether artillery stands with troops that are in the combat (11.1)."""
        return unit.is_artillery and any(troop.hex == unit.hex for troop in self.troops)

    def barred(self, unit: Unit, *, releasing: bool = False) -> Why:
        """Return why a unit may not fire in this combat, or release chemicals and smoke."""
        if why := why_cannot_fire(self.ground.state, unit):
            return why
        if unit.kind == "helicopter":
            return ("cannot release chemicals or smoke", "11.47") if releasing else self._helicopter_barred(unit)
        if unit.division and any(t.kind == "airborne" and t.division != unit.division for t in self.troops):
            return "belongs to another division than the airborne units", "15.42"
        if self.fires_directly(unit):
            return None
        return self._out_of_reach(unit) or self._pinned(unit) or self._wrong_command(unit, releasing=releasing)

    def _out_of_reach(self, unit: Unit) -> Why:
        theatre, helicopter = self.ground.theatre, unit.kind == "helicopter"
        if unit.hex == self.hex:
            return "is itself under attack", "12.12" if helicopter else "11.13"
        if unit.status == "off-map":
            reach = theatre.sheet.off_map_range
            far = theatre.east_edge - theatre.easting(self.hex) >= reach
            return (f"reaches only {reach} hexes from the east edge", "35.32") if far else None
        if (distance := theatre.grid.distance(unit.hex, self.hex)) > unit.range:
            return f"is {distance} hexes away, and its range is {unit.range}", "12.11" if helicopter else "11.21"
        return None

    def _pinned(self, unit: Unit) -> Why:
        involved = {enemy.name for enemy in self.enemies}
        if any(enemy.name not in involved for enemy in self.ground.controllers(unit)):
            return "is in the zone of control of an enemy that is not in this combat", "11.22"
        return None

    def _helicopter_barred(self, unit: Unit) -> Why:
        if why := self._out_of_reach(unit):
            return why
        if self.ground.controllers(unit):
            return "is in an enemy zone of control", "12.13"
        return self._wrong_nation(unit) if unit.side == NATO else None

    def _wrong_nation(self, unit: Unit) -> Why:
        if mixed(self.own):
            return "cannot support a stack of two nations", "8.85"
        troops = without_statics(self.troops) or self.troops
        if unit.division and any(troop.nation != unit.nation for troop in troops):
            return "is divisional, and supports only its own nation", "11.24"
        return None

    def _wrong_command(self, unit: Unit, *, releasing: bool) -> Why:
        if unit.side != PACT:
            return self._wrong_nation(unit)
        if unit.division and any(troop.division not in ("", unit.division) for troop in self.troops):
            return "belongs to another division", "11.23"
        if releasing:
            return None
        if any(not each.is_support for each in self.ground.at(unit.hex)):
            return "is stacked with troops, so cannot fire indirectly", "11.23"
        return None if self.prepared else ("can fire indirectly only in a prepared attack", "11.23")

    def able(self, *, releasing: bool = False) -> list[Unit]:
        units = (unit for unit in self.ground.state.units.values() if unit.is_support and unit.side == self.side)
        return [unit for unit in units if not self.barred(unit, releasing=releasing)]

    def require(self, unit: Unit, *, releasing: bool = False) -> None:
        refuse(self.barred(unit, releasing=releasing), unit.name)

    def source(self, named: Unit | None, firing: dict[str, int]) -> Unit | None:
        """Choose who releases chemicals or smoke: the gun named, or the freshest with an FP to spare (11.33)."""
        guns = self.able(releasing=True)
        level = {unit.name: unit.fp + firing.get(unit.name, 0) for unit in guns}
        able = [unit for unit in guns if level[unit.name] < unit.maximum]
        if named is None:
            return min(able, key=lambda unit: level[unit.name], default=None)
        self.require(named, releasing=True)
        if named not in able:
            raise Illegal(f"{named.name} has too many FP both to fire and to release", "11.33")
        return named

    def why_no_source(self) -> str:
        """Say what stops the nearest guns from releasing, once `source` has found none."""
        distance = self.ground.grid.distance
        guns = [unit for unit in self.ground.state.forces(self.side) if unit.is_artillery]
        guns.sort(key=lambda unit: distance(unit.hex, self.hex) - unit.range)
        barred = ((gun.name, self.barred(gun, releasing=True)) for gun in guns[:_MOST_EXPLAINED])
        reasons = (f"{name} {why[0] if why else 'has too many FP both to fire and to release'}" for name, why in barred)
        return "; ".join(reasons) or "you have no guns on the map"


def require_multiples(units: list[Unit], multiples: list[int]) -> None:
    """Check the numbers by which rockets multiply their strength: one for all of them, or one each (11.61)."""
    rockets = [unit for unit in units if unit.kind == "rocket"]
    if multiples != [1] and not rockets:
        raise Illegal("no rocket artillery is firing", "11.61")
    if len(multiples) not in (1, len(rockets)):
        raise Illegal(f"give one figure for all the rockets, or one each for {listed(names_of(rockets))}", "11.61")
    for unit, multiple in zip(rockets, cycle(multiples)):
        if not 1 <= multiple <= unit.maximum - unit.fp:
            raise Illegal(f"{unit.name} can multiply its strength by 1 to {unit.maximum - unit.fp}", "11.61")
