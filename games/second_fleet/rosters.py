"""Ammunition and fuel boxes (20.1 to 20.5). Without logistics nothing runs out."""

from games.kit.flow import Flow, tell
from games.second_fleet.events import Announced
from games.second_fleet.state import State, Unit
from games.second_fleet.units import afloat, audience_of

PLENTY = 99
AIR_MISSILES = ("harpoon", "maverick", "sea_eagle")
AMMUNITION = ("ssm", "asw", "aaa", "torp", "bomb", *AIR_MISSILES)
STORES = (*AMMUNITION, "fuel", "ap", "fp")


def capacity(state: State, unit: Unit, store: str) -> int:
    boxes: int = getattr(state.pack.roster(unit.counter), store)
    return boxes


def boxes_left(state: State, unit: Unit, store: str) -> int:
    """Assault ships, cargo ships and missile submarines are not on the rosters (20.1)."""
    if "logistics" not in state.options or unit.counter not in state.pack.rosters:
        return PLENTY
    return capacity(state, unit, store) - unit.spent.get(store, 0)


def spend(state: State, unit: Unit, store: str, boxes: int = 1) -> None:
    if "logistics" in state.options and capacity(state, unit, store):
        unit.spent[store] = min(capacity(state, unit, store), unit.spent.get(store, 0) + boxes)


def exhausted(state: State, unit: Unit) -> list[str]:
    """What an Out of Ammo or Out of Fuel marker on it stands for (20.7)."""
    return [store for store in STORES if store in unit.spent and boxes_left(state, unit, store) <= 0]


def is_out_of_fuel(state: State, unit: Unit) -> bool:
    return "fuel" in unit.spent and boxes_left(state, unit, "fuel") <= 0


def burn_fuel(state: State) -> Flow[None]:
    """A box each night, or with `fuel-by-movement` only after a day on which the ship really steamed (20.5)."""
    for unit in afloat(state, arm="surface"):
        if (unit.steamed or "fuel-by-movement" not in state.options) and not is_out_of_fuel(state, unit):
            spend(state, unit, "fuel")
            if is_out_of_fuel(state, unit):
                yield from tell(audience_of(state, [unit]), Announced(f"{unit.name} is out of fuel."))
        unit.steamed = False
