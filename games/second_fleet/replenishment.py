"""Replenishment in port and at sea (20.6)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.questions import Option
from games.second_fleet.events import Announced
from games.second_fleet.orders import Replenish
from games.second_fleet.policies import ReplenishmentPolicy
from games.second_fleet.rosters import AMMUNITION, STORES, boxes_left, spend
from games.second_fleet.routines import Routine
from games.second_fleet.state import State, Unit
from games.second_fleet.units import SUPPLY_SHIPS, afloat, damage_to, is_open, own, units_in
from games.second_fleet.weather import weather_in

PER_PORT, POINTS_PER_SUPPLIER = 4, 4
_SUPPLIED_BY = {"CA": "UK", "NE": "UK", "WG": "US"}


def needs_stores(unit: Unit) -> bool:
    return any(store in unit.spent for store in STORES)


def _ammunition(state: State, unit: Unit) -> list[str]:
    """What one Ammunition Point refills: not bombs, and not starred missiles."""
    starred = unit.arm == "surface" and state.pack.roster(unit.counter).port_only
    return [store for store in AMMUNITION if store != "bomb" and not (starred and store == "ssm")]


def points_for(state: State, order: Replenish) -> Sequence[str]:
    """A word for each point that the supplier spends. With none given, it makes good what it can."""
    unit, source = state.units[order.unit], state.units[order.source or ""]
    wanting = {"ammunition": ("ap", *_ammunition(state, unit)), "fuel": ("fuel", "fp")}
    compatible = source.nation in (unit.nation, _SUPPLIED_BY.get(unit.nation))
    stocked = {
        "ammunition": compatible and boxes_left(state, source, "ap") > 0,
        "fuel": boxes_left(state, source, "fp") > 0,
    }
    return order.stores or [word for word, stores in wanting.items() if stocked[word] and unit.spent.keys() & stores]


class Replenishing(Routine[Replenish]):
    """`state.activated` lists each unit served in port, and each supplier once for every point that it has spent."""

    accepts, standing = (Replenish,), ReplenishmentPolicy

    def prompt(self, view: State) -> str:
        return "Replenishment Phase. A unit that replenishes cannot be activated this turn, and is easier to sink."

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in afloat(view, self.side) if needs_stores(unit)]

    def candidates(self, view: State, actor: str | None) -> Iterable[Option]:
        if actor:
            suppliers = (ship for ship in units_in(view, view.units[actor].hex, self.side) if ship.type in SUPPLY_SHIPS)
            yield from (Option(Replenish(actor, source)) for source in (None, *(ship.name for ship in suppliers)))

    def verify(self, state: State, order: Replenish) -> None:
        unit = own(state, order.unit)
        if unit.arm == "air" or not needs_stores(unit):
            raise Illegal(f"{unit.name} has nothing to replenish", "20.6")
        if order.source:
            self._verify_at_sea(state, unit, own(state, order.source, *SUPPLY_SHIPS, what="a supply ship"), order)
        else:
            self._verify_in_port(state, unit)

    def _verify_in_port(self, state: State, unit: Unit) -> None:
        if not is_open(state, unit.hex, self.side, "port") or damage_to(state, unit.hex, "port"):
            raise Illegal(f"{unit.name} is not in an undamaged friendly port", "20.6", 'At sea, add "from SHIP".')
        if weather_in(state, unit.hex) == "storm":
            raise Illegal("nothing can replenish in a storm", "17.0")
        if unit.nation == "NO" and state.pack.bases[unit.hex].country != "NO":
            raise Illegal("Norwegian units replenish only in Norwegian ports", "20.6")
        served = [
            unit,
            *(each for each in units_in(state, unit.hex, self.side) if f"{each.name} in port" in state.activated),
        ]
        carriers, suppliers = (
            sum(each.type == "CV" for each in served),
            sum(each.type in SUPPLY_SHIPS for each in served),
        )
        if len(served) > PER_PORT or carriers > 1 or suppliers > 1:
            raise Illegal(
                "a port serves four units a turn, of which one may be a carrier and one a supply ship", "20.6"
            )

    def _verify_at_sea(self, state: State, unit: Unit, source: Unit, order: Replenish) -> None:
        if source.hex != unit.hex or source is unit:
            raise Illegal(f"{unit.name} must share a hex with another ship that supplies it", "20.6")
        if (weather := weather_in(state, unit.hex)) != "clear":
            raise Illegal(f"there is no replenishment at sea in a {weather}", "17.0")
        if (source.type == "ST") != (unit.arm == "submarine") or unit.type == "ST":
            raise Illegal(
                "tenders serve only submarines, other supply ships only ships, and none serves a tender", "20.6"
            )
        words = points_for(state, order)
        ammunition = sum(word != "fuel" for word in words)
        if ammunition and source.nation not in (unit.nation, _SUPPLIED_BY.get(unit.nation)):
            raise Illegal(f"{source.name} carries no ammunition that {unit.name} can use", "20.6")
        if (
            not words
            or ammunition > boxes_left(state, source, "ap")
            or words.count("fuel") > boxes_left(state, source, "fp")
        ):
            raise Illegal(f"{source.name} has too little of what {unit.name} needs", "20.6")
        if state.activated.count(source.name) + len(words) > POINTS_PER_SUPPLIER:
            raise Illegal(f"{source.name} can hand over only four points in a turn", "20.6")

    def apply(self, state: State, order: Replenish) -> Event:
        unit = state.units[order.unit]
        unit.replenishing = True
        if order.source:
            for word in points_for(state, order):
                state.activated.append(order.source)
                spend(state, state.units[order.source], "fp" if word == "fuel" else "ap")
                _hand_over(state, unit, word)
        else:
            state.activated.append(f"{unit.name} in port")
            foreign = unit.nation != "NO" and state.pack.bases[unit.hex].country == "NO"
            for store in ("fuel", "fp") if foreign else STORES:
                unit.spent.pop(store, None)
        return Announced(f"{unit.name} replenishes {f'from {order.source}' if order.source else 'in port'}.")


def _hand_over(state: State, unit: Unit, word: str) -> None:
    """Bombs and a supply ship's own points come a box at a time; anything else comes in full."""
    single = "bomb" if word == "bomb" else ("fp" if word == "fuel" else "ap") if unit.type in SUPPLY_SHIPS else ""
    if unit.spent.get(single, 0) > 1:
        unit.spent[single] -= 1
        return
    for store in [single] if single else ["fuel"] if word == "fuel" else _ammunition(state, unit):
        unit.spent.pop(store, None)
