"""Breaks down and recombines formations (17), and replaces their losses (24.1)."""

from collections.abc import Iterable
from typing import Self

import msgspec

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Audience, Side, other
from games.kit.units import names_of
from games.sacred_oil.geography import MP
from games.sacred_oil.rules.commands import OilCommand, UnitCommand, confirm_legal
from games.sacred_oil.rules.land import movement_points
from games.sacred_oil.rules.land.losses import remove
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.movement_points import (
    active_unit,
    can_spend,
    effort_of,
    own_unit,
    require_points,
    require_stamina,
    spend,
)
from games.sacred_oil.rules.land.odds import VETERAN
from games.sacred_oil.rules.land.stacking import LIMIT, has_room
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.state import Effort, Sighting, State, Unit
from games.sacred_oil.view import is_in_sight

_RECOMBINATION = 4 * MP
_REPLACEMENT_COSTS = {"battalion": 1, "regiment": 2, "brigade": 2, "division": 6}


def _require_room_instead(view: State, going: list[Unit], coming: list[Unit]) -> None:
    site = going[0].at
    staying = [unit for unit in view.units_in(site, going[0].side) if unit not in going]
    if not has_room(view, site, coming, there=staying):
        raise Illegal(f"{site} would be overstacked", "7", LIMIT)


def _audience(state: State, unit: Unit) -> Audience:
    """Return who sees counters exchanged: the enemy does only where he can see the counter (8)."""
    return ALL if is_in_sight(state, unit) else unit.side


def _bring_in(state: State, unit: Unit, effort: Effort) -> None:
    state.units[unit.name], state.efforts[unit.name] = unit, effort
    lost = state.secrets[unit.side].lost
    lost[:] = [name for name in lost if name != unit.name]


def _match_key(view: State, name: str) -> tuple[object, ...]:
    """Return what a component must match. Warsaw Pact components with the same values are interchangeable."""
    counter = view.pack.ground[name]
    generic = counter.alliance == "pact" and bool(counter.row.parent)
    return (counter.kind, counter.size, counter.values) if generic else (counter.kind, name)


def _counters_for(view: State, unit: Unit) -> list[str]:
    """Return the counters that a unit breaks down into. For one that is still in play, a like one stands in."""
    names, due = list(view.pack.parts.get(unit.name, ())), view.secrets[unit.side].due
    for index, name in enumerate(names):
        if name in view.units:
            roster = (each for each in view.pack.roster(view.scenario, unit.side) if each in view.pack.ground)
            free = (each for each in roster if each not in view.units and each not in names and each not in due)
            like = [each for each in free if _match_key(view, each) == _match_key(view, name)]
            names[index] = min(like, key=lambda each: view.pack.ground[each].row.parent in view.units, default=name)
    return names


def _is_setting_up(view: State, side: Side, name: str) -> bool:
    """Tell whether a unit may still be deployed broken down (22). The Soviets move first, so say it as they begin."""
    first = view.stage == "setup" or (view.phase == 1 and not any(effort.begun for effort in view.efforts.values()))
    return first and "free-setup" in view.options and name not in view.secrets[side].entered


class BreakDown(UnitCommand):
    at_setup: bool = False
    anyway: bool = False

    syntax = "break down {unit} [?at_setup at setup] [anyway]"
    help = "Replace a division or brigade with its base and components, which may then move on separately."
    example = "break down 201MRD"
    wording = (
        "split|split up|break up > down; "
        "into regiments|into its regiments|into brigades|into its brigades|into components ="
    )
    mover_field = "unit"

    def parts(self, view: State, unit: Unit) -> list[Unit]:
        """Return the components. Each inherits its parent's condition, except that a base has no losses."""
        parts = []
        for name in _counters_for(view, unit):
            counter = view.pack.ground[name]
            losses = 0 if counter.base else min(unit.losses, counter.steps - 1)
            part = msgspec.structs.replace(unit, name=name, losses=losses, cover=0, reserve_of="")
            if not counter.combat:
                part.veteran, part.mode = False, "tactical" if unit.mode == "hedgehog" else unit.mode
            parts.append(part)
        return parts

    def require_parts(self, view: State, unit: Unit) -> None:
        parts = self.parts(view, unit)
        if len(parts) < 2:
            raise Illegal(f"{unit.name} has no components", "17")
        if in_play := [part.name for part in parts if part.name in view.units]:
            raise Illegal(f"the counter for {in_play[0]} is still in use", "17")
        _require_room_instead(view, [unit], parts)

    def check(self, view: State, side: Side) -> Self:
        if self.at_setup and not _is_setting_up(view, side, self.unit):
            raise Illegal("a unit breaks down at setup under the free-setup option, before anything has moved", "22")
        unit = own_unit(view, side, self.unit) if self.at_setup else active_unit(view, side, self.unit)
        self.require_parts(view, unit)
        if not self.at_setup:
            if unit.at in Battlefield.of(view, unit).zones:
                raise Illegal("a unit cannot break down in an enemy zone of control", "17.1")
            require_points(view, [unit], self._cost(unit), "17.1")
            require_stamina(view, [unit], self._cost(unit), self.anyway)
        return self

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor not in view.units:
            return []
        return [Option(cls(actor, _is_setting_up(view, side, actor)), label="split it into its smaller units")]

    def _cost(self, unit: Unit) -> int:
        return (2 if unit.mode == "road" else 4) * MP

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        unit = state.units[self.unit]
        if not self.at_setup:
            movement_points.begin_move(state, [unit])
            if not (yield from can_spend(state, [unit], self._cost(unit))):
                return
            yield from spend(state, [unit], self._cost(unit))
        if unit.name in state.units:
            effort, parts = state.efforts.get(unit.name, Effort(unit.at)), self.parts(state, unit)
            audience, sightings = _audience(state, unit), state.secrets[other(side)].sightings
            remove(state, unit)
            for part in parts:
                _bring_in(state, part, msgspec.structs.replace(effort, pursuers=[], in_hand=False))
                if audience == ALL and (last := sightings.get(unit.name)):
                    sightings[part.name] = Sighting(min(last.losses, state.counter(part).steps - 1), last.fatigue)
            yield from tell(audience, Prepared([unit.name], f"breaks down into {', '.join(names_of(parts))}"))


class Recombine(OilCommand):
    parent: UnitName
    parts: list[UnitName] = []
    anyway: bool = False

    syntax = "recombine {parent} [from {parts}] [anyway]"
    help = "Rebuild a division or brigade from its components in one hex, for 4 MP. Soviet regiments may be another's."
    example = "recombine 201MRD"
    wording = "combine|reform|reassemble|regroup|merge"
    mover_field = "parent"

    def _components(self, view: State, side: Side) -> tuple[list[Unit], int]:
        """Return the components that recombine, and their losses. Any that are missing count as eliminated."""
        own = view.pack.parts.get(self.parent, [])
        if len(own) < 2 or self.parent in view.units:
            raise Illegal(f"{self.parent} is not broken down", "17.2")
        if waiting := [name for name in own if name in view.secrets[side].due]:
            raise Illegal(f"{waiting[0]} has yet to arrive", "17.2")
        require_distinct(self.parts)
        units = [own_unit(view, side, name) for name in self.parts] or self._gathered(view, own)
        if not units or any(unit.at != units[0].at or unit.at in view.ships for unit in units):
            raise Illegal("all the components must be in one hex, except any that the enemy surrounds", "17.2")
        wanted = [_match_key(view, name) for name in own]
        for unit in units:
            if _match_key(view, unit.name) not in wanted:
                raise Illegal(f"{unit.name} is not a component that {self.parent} lacks", "17.2")
            wanted.remove(_match_key(view, unit.name))
        elsewhere = (unit for unit in self._own_parts(view, own) if unit not in units)
        if left_out := [unit for unit in elsewhere if _match_key(view, unit.name) in wanted]:
            raise Illegal(f"{left_out[0].name} must be there too", "17.2")
        missing = sum(1 if "base" in str(pattern[0]) else 3 for pattern in wanted)
        return units, missing + sum(unit.losses for unit in units)

    def _own_parts(self, view: State, names: list[str]) -> list[Unit]:
        units = [unit for unit in view.present(names) if not unit.independent]
        return [unit for unit in units if not Battlefield.of(view, unit).is_surrounded(unit.at)]

    def _gathered(self, view: State, names: list[str]) -> list[Unit]:
        """Return the components meant when none is named: the free ones, and any others that stand with them."""
        free = self._own_parts(view, names)
        sites = {unit.at for unit in free}
        return (
            [unit for unit in view.present(names) if unit in free or unit.at in sites] if free else view.present(names)
        )

    def _effort(self, view: State, units: list[Unit]) -> Effort:
        """Return what the recombined unit has done, which is as much as its busiest component (17.2)."""
        efforts = [effort_of(view, unit) for unit in units]
        effort = msgspec.structs.replace(max(efforts, key=lambda each: each.spent), finished=False, pursuers=[])
        effort.halted, effort.off_rail = any(each.halted for each in efforts), any(each.off_rail for each in efforts)
        effort.fresh, effort.slowed = all(each.fresh for each in efforts), any(each.slowed for each in efforts)
        effort.in_hand = False
        return effort

    def _recombined(self, units: list[Unit], losses: int) -> Unit:
        whole = msgspec.structs.replace(units[0], name=self.parent, losses=(losses + 2) // 3, independent=False)
        whole.mode = "road" if all(unit.mode == "road" for unit in units) else "tactical"
        whole.suppressed = any(unit.suppressed for unit in units)
        whole.entrained, whole.reserve_of = all(unit.entrained for unit in units), ""
        for field in ("fatigue", "veteran", "ammo_used", "fuel_used", "flak_used", "fuel_marker", "out_of_supply"):
            setattr(whole, field, max(getattr(unit, field) for unit in units))
        return whole

    def check(self, view: State, side: Side) -> Self:
        units, losses = self._components(view, side)
        if losses > 6:
            raise Illegal(f"its components have lost {losses} steps, and seven or more is too many", "17.2")
        if units[0].at in Battlefield.of(view, units[0]).zones:
            raise Illegal("units cannot recombine in an enemy zone of control", "17.2")
        for unit in units:
            effort = view.efforts.get(unit.name)
            if effort is None or effort.replaced or unit.equipment_only or unit.frozen_on == view.turn:
                raise Illegal(f"{unit.name} cannot spend movement points in this phase", "17.2")
            require_points(view, [unit], _RECOMBINATION, "17.2")
        whole = self._recombined(units, losses)
        _require_room_instead(view, units, [whole])
        after = view.changed(efforts={whole.name: self._effort(view, units)})
        require_points(after, [whole], _RECOMBINATION, "17.2")
        require_stamina(after, [whole], _RECOMBINATION, self.anyway)
        return self.but(parts=names_of(units))

    def describe(self, view: State, side: Side) -> Iterable[str]:
        units, losses = self._components(view, side)
        return [f"Its components count {losses} step(s) lost, so it has lost {self._recombined(units, losses).losses}."]

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if not (yield from confirm_legal(state, side, self)):
            return
        units, losses = self._components(state, side)
        effort, whole = self._effort(state, units), self._recombined(units, losses)
        for unit in units:
            remove(state, unit)
        for unit in state.present(state.pack.parts[self.parent]):
            unit.independent = not state.counter(unit).row.generic
        _bring_in(state, whole, effort)
        state.movers = [whole.name]
        yield from tell(_audience(state, whole), Prepared([whole.name], f"recombines in {state.geo.label(whole.at)}"))
        yield from spend(state, [whole], _RECOMBINATION)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        parent = view.counter(view.units[actor]).row.parent if actor in view.units else ""
        return [Option(cls(parent))] if parent else []


def require_preparation(view: State, what: str, rule: str) -> None:
    if view.moving:
        raise Illegal(f"{what} come before all movement", rule, "Put this line first.")


class Replace(UnitCommand):
    syntax = "replace {unit}"
    help = "Before anything moves, buy back a step, or rebuild a division from its base. The unit then stays put."
    example = "replace 201MRD"
    wording = "rebuild|reinforce"
    opens_movement = False

    def _rebuilt(self, view: State, unit: Unit) -> str | None:
        """Return the division or brigade that a base, its sole survivor, can become again (24.1)."""
        parent = view.counter(unit).row.parent
        others = [name for name in (parent, *view.pack.parts.get(parent, ())) if name != unit.name]
        due = view.secrets[unit.side].due
        alone = not any(name in view.units or name in due for name in others)
        return parent if view.counter(unit).base and alone else None

    def _price(self, view: State, unit: Unit) -> tuple[str, int]:
        counter = view.pack.ground[self._rebuilt(view, unit) or unit.name]
        pool = "pact" if counter.alliance == "pact" and counter.nation != "SU" else counter.nation
        return pool, _REPLACEMENT_COSTS[counter.size]

    def check(self, view: State, side: Side) -> Self:
        require_preparation(view, "replacements", "24")
        unit = active_unit(view, side, self.unit)
        parent, (pool, cost) = self._rebuilt(view, unit), self._price(view, unit)
        if not unit.losses and not parent:
            raise Illegal(f"{unit.name} has no step to replace", "24.1")
        if (have := view.factions[side].replacements.get(pool, 0)) < cost:
            raise Illegal(f"that takes {cost} replacement points of its nation, and you have {have}", "24.1")
        if Battlefield.of(view, unit).is_near_enemy(unit.at) or status_of(view, unit) != "general":
            raise Illegal("replacements reach only units in General Supply, away from the enemy", "24.1")
        if parent:
            _require_room_instead(view, [unit], [msgspec.structs.replace(unit, name=parent)])
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        if not (yield from confirm_legal(state, side, self)):
            return
        unit = state.units[self.unit]
        parent, (pool, cost) = self._rebuilt(state, unit), self._price(state, unit)
        state.factions[side].replacements[pool] -= cost
        if parent:
            remove(state, unit)
            unit = msgspec.structs.replace(unit, name=parent, losses=3)
            _bring_in(state, unit, Effort(unit.at))
        unit.losses -= 1
        unit.veteran &= state.counter(unit).cadre > VETERAN
        state.efforts[unit.name].replaced = True
        audience = _audience(state, unit) if parent else side
        yield from tell(audience, Prepared([unit.name], "is rebuilt" if parent else "takes a step of replacements"))
