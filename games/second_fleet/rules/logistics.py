"""Spends and replenishes ammunition and fuel (20.0). Without the logistics option nothing runs out."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.questions import Option
from games.kit.sides import Side
from games.kit.units import names_of
from games.second_fleet.rules.deferred import MinorPhase, MinorPhaseOrder, MinorPhasePolicy
from games.second_fleet.rules.events import Announced, announce
from games.second_fleet.state import SUPPLY_SHIPS, State, Unit

PLENTY = 99
AIR_MISSILES = ("harpoon", "maverick", "sea_eagle")
AMMUNITION = ("ssm", "asw", "aaa", "torp", "bomb", *AIR_MISSILES)
STORES = (*AMMUNITION, "fuel", "ap", "fp")
PER_PORT, POINTS_PER_SUPPLIER = 4, 4
_SUPPLIED_BY = {"CA": "UK", "NE": "UK", "WG": "US"}


def capacity(state: State, unit: Unit, store: str) -> int:
    boxes: int = getattr(state.pack.roster(unit.counter), store)
    return boxes


def boxes_left(state: State, unit: Unit, store: str) -> int:
    """Return a unit's unspent boxes. A unit that is not on the rosters never runs out (20.1)."""
    if "logistics" not in state.options or unit.counter not in state.pack.rosters:
        return PLENTY
    return capacity(state, unit, store) - unit.spent.get(store, 0)


def spend(state: State, unit: Unit, store: str, boxes: int = 1) -> None:
    if "logistics" in state.options and capacity(state, unit, store):
        unit.spent[store] = min(capacity(state, unit, store), unit.spent.get(store, 0) + boxes)


def exhausted(state: State, unit: Unit) -> list[str]:
    """Return the stores that a unit has run out of (20.7)."""
    return [store for store in STORES if store in unit.spent and boxes_left(state, unit, store) <= 0]


def is_out_of_fuel(state: State, unit: Unit) -> bool:
    return "fuel" in unit.spent and boxes_left(state, unit, "fuel") <= 0


def burn_fuel(state: State) -> Flow[None]:
    """Spend each ship's nightly fuel box; with `fuel-by-movement`, only if it steamed that day (20.5)."""
    for unit in state.afloat(arm="surface"):
        if (unit.steamed or "fuel-by-movement" not in state.options) and not is_out_of_fuel(state, unit):
            spend(state, unit, "fuel")
            if is_out_of_fuel(state, unit):
                yield from announce(f"{unit.name} is out of fuel.", state.audience_of([unit]))
        unit.steamed = False


def needs_stores(unit: Unit) -> bool:
    return any(store in unit.spent for store in STORES)


def _ammunition(state: State, unit: Unit) -> list[str]:
    """Return the stores that one Ammunition Point refills: all but bombs and starred missiles."""
    starred = unit.arm == "surface" and state.pack.roster(unit.counter).port_only
    return [store for store in AMMUNITION if store != "bomb" and not (starred and store == "ssm")]


class Replenish(MinorPhaseOrder):
    unit: UnitName
    source: UnitName | None = None
    stores: list[Literal["ammunition", "fuel", "bomb"]] = []

    syntax = "replenish {unit} [from {source}] [{stores}]"
    help = "Refill in the next Replenishment Phase, in port or from a supply ship, which spends a point for each word."
    example = "replenish Byrd from Cmden ammunition fuel"
    wording = "resupply|refill; refuel > fuel; rearm|reload > ammunition; ammo = ammunition"
    option, rule, public = "logistics", "20.0", False

    def check_early(self, view: State, side: Side) -> None:
        view.unit_in_play(self.unit)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and needs_stores(view.units[actor]):
            suppliers = (ship for ship in view.units_in(view.units[actor].hex, side) if ship.type in SUPPLY_SHIPS)
            yield from (Option(cls(actor, source)) for source in (None, *names_of(suppliers)))

    def verify(self, state: State, side: Side) -> None:
        unit = state.unit_in_play(self.unit)
        if unit.arm == "air" or not needs_stores(unit):
            raise Illegal(f"{unit.name} has nothing to replenish", "20.6")
        if self.source:
            self._verify_at_sea(state, unit, state.unit_in_play(self.source, *SUPPLY_SHIPS, what="a supply ship"))
        else:
            self._verify_in_port(state, unit)

    def _verify_in_port(self, state: State, unit: Unit) -> None:
        if not state.is_open(unit.hex, unit.side, "port") or state.damage_to(unit.hex, "port"):
            raise Illegal(f"{unit.name} is not in an undamaged friendly port", "20.6", 'At sea, add "from SHIP".')
        if state.weather_in(unit.hex) == "storm":
            raise Illegal("nothing can replenish in a storm", "17.0")
        if unit.nation == "NO" and state.pack.bases[unit.hex].country != "NO":
            raise Illegal("Norwegian units replenish only in Norwegian ports", "20.6")
        here = state.units_in(unit.hex, unit.side)
        served = [unit, *(each for each in here if f"{each.name} in port" in state.activated)]
        carriers = sum(each.type == "CV" for each in served)
        suppliers = sum(each.type in SUPPLY_SHIPS for each in served)
        if len(served) > PER_PORT or carriers > 1 or suppliers > 1:
            raise Illegal(
                "a port serves four units a turn, of which one may be a carrier and one a supply ship", "20.6"
            )

    def _verify_at_sea(self, state: State, unit: Unit, source: Unit) -> None:
        if source.hex != unit.hex or source is unit:
            raise Illegal(f"{unit.name} must share a hex with another ship that supplies it", "20.6")
        if (weather := state.weather_in(unit.hex)) != "clear":
            raise Illegal(f"there is no replenishment at sea in a {weather}", "17.0")
        if (source.type == "ST") != (unit.arm == "submarine") or unit.type == "ST":
            raise Illegal(
                "tenders serve only submarines, other supply ships only ships, and none serves a tender", "20.6"
            )
        words = points_for(state, self)
        ammunition = sum(word != "fuel" for word in words)
        if ammunition and source.nation not in (unit.nation, _SUPPLIED_BY.get(unit.nation)):
            raise Illegal(f"{source.name} carries no ammunition that {unit.name} can use", "20.6")
        fuel = words.count("fuel")
        if not words or ammunition > boxes_left(state, source, "ap") or fuel > boxes_left(state, source, "fp"):
            raise Illegal(f"{source.name} has too little of what {unit.name} needs", "20.6")
        if state.activated.count(source.name) + len(words) > POINTS_PER_SUPPLIER:
            raise Illegal(f"{source.name} can hand over only four points in a turn", "20.6")

    def apply(self, state: State, side: Side) -> Event:
        """Refill the unit. `state.activated` lists each unit served in port, and a supplier once for each point."""
        unit = state.units[self.unit]
        unit.replenishing = True
        if self.source:
            for word in points_for(state, self):
                state.activated.append(self.source)
                spend(state, state.units[self.source], "fp" if word == "fuel" else "ap")
                _refill(state, unit, word)
        else:
            state.activated.append(f"{unit.name} in port")
            foreign = unit.nation != "NO" and state.pack.bases[unit.hex].country == "NO"
            for store in ("fuel", "fp") if foreign else STORES:
                unit.spent.pop(store, None)
        return Announced(f"{unit.name} replenishes {f'from {self.source}' if self.source else 'in port'}.")


def points_for(state: State, order: Replenish) -> Sequence[str]:
    """Return a word for each point that the supplier spends. If the order gives none, it supplies what it can."""
    unit, source = state.units[order.unit], state.units[order.source or ""]
    wanting = {"ammunition": ("ap", *_ammunition(state, unit)), "fuel": ("fuel", "fp")}
    compatible = source.nation in (unit.nation, _SUPPLIED_BY.get(unit.nation))
    stocked = {
        "ammunition": compatible and boxes_left(state, source, "ap") > 0,
        "fuel": boxes_left(state, source, "fp") > 0,
    }
    return order.stores or [word for word, stores in wanting.items() if stocked[word] and unit.spent.keys() & stores]


def _refill(state: State, unit: Unit, word: str) -> None:
    """Refill by one point. Bombs and a supply ship's own points come a box at a time, and other stores in full."""
    single = "bomb" if word == "bomb" else ("fp" if word == "fuel" else "ap") if unit.type in SUPPLY_SHIPS else ""
    if unit.spent.get(single, 0) > 1:
        unit.spent[single] -= 1
        return
    for store in [single] if single else ["fuel"] if word == "fuel" else _ammunition(state, unit):
        unit.spent.pop(store, None)


class ReplenishmentPolicy(MinorPhasePolicy):
    syntax, example = "replenishment {how}", "replenishment none"
    help = "Each turn, carry out the `replenish` orders that you gave beforehand."
    needs = "logistics"


class Replenishing(MinorPhase):
    accepts, standing = (Replenish,), ReplenishmentPolicy

    def prompt(self, view: State) -> str:
        return "Replenishment Phase. A unit that replenishes cannot be activated this turn, and is easier to sink."

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in view.afloat(self.side) if needs_stores(unit)]
