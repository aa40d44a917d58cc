"""The Strategic Detection Segment (7.3, 9.2)."""

from collections import Counter
from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import Side, other
from games.second_fleet.detection import listen, mark, roll_needed
from games.second_fleet.events import Announced
from games.second_fleet.orders import Assign, Quarry, Search
from games.second_fleet.policies import SearchPolicy
from games.second_fleet.state import State, Unit
from games.second_fleet.units import afloat, aircraft, has_trait, is_seen
from games.second_fleet.victory import worth
from games.second_fleet.weather import terrain_of


def can_hear(state: State, unit: Unit) -> bool:
    return unit.type == "RCN" and not has_trait(state, unit, "no-sonar")


def quarry_of(state: State, scout: Unit, first: Quarry = "ships") -> list[Unit]:
    """What a scout could still find in its zone, the best target first: the dearest stack, or the likeliest boat."""
    enemy = [unit for unit in afloat(state, other(scout.side)) if unit.detected != "strategic"]
    enemy = [unit for unit in enemy if state.zone_of(unit.hex) == scout.zone]
    ships, stacks = [unit for unit in enemy if unit.arm == "surface"], Counter[str]()
    for ship in ships:
        stacks[ship.hex] += worth(state, ship)
    ships.sort(key=lambda ship: (bool(ship.detected), -stacks[ship.hex]))
    boats = [unit for unit in enemy if unit.arm == "submarine" and terrain_of(state, unit.hex) != "pack-ice"]
    boats.sort(key=lambda boat: -worth(state, boat) * (1 + roll_needed(state, boat)))
    boats = boats if can_hear(state, scout) else []
    return [*ships, *boats] if first == "ships" else [*boats, *ships]


class Searching(Interrupt[State, Search]):
    scout: str

    accepts, standing = (Search,), SearchPolicy

    def prompt(self, view: State) -> str:
        scout = view.units[self.scout]
        return f"{self.scout} searches the {view.pack.zones[scout.zone].title} zone. What does it look for?"

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def subjects(self, view: State) -> Sequence[str]:
        return [self.scout]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        scout = view.units[self.scout]
        named = [Option(Search(target=unit.name), unit.hex) for unit in quarry_of(view, scout)]
        return [Option(Search("ships")), *([Option(Search("submarines"))] if can_hear(view, scout) else []), *named]

    def check(self, view: State, order: Search) -> Search:
        scout = view.units[self.scout]
        if order.quarry == "submarines" and not can_hear(view, scout):
            raise Illegal(f"{self.scout} cannot search for submarines", "9.2")
        if order.target and all(unit.name != order.target for unit in quarry_of(view, scout)):
            raise Illegal(f"{self.scout} cannot search for {order.target}", "9.2")
        return order

    def decide(self, view: State, policy: SearchPolicy) -> Search:
        scout = view.units[self.scout]
        order = next((each for each in view.intentions[scout.side].allocation if self.scout in each.units), None)
        findable = {unit.name for unit in quarry_of(view, scout)}
        if sought := [name for name in (order.seek if order else ()) if name in findable]:
            return Search(target=sought[0])
        return Search((order and _kind_wanted(view, order)) or policy.quarry if can_hear(view, scout) else "ships")


def _kind_wanted(view: State, order: Assign) -> Quarry | None:
    """An order that names only a unit to seek, which may be unseen, means that unit's kind."""
    kinds: dict[str, Quarry] = {"surface": "ships", "submarine": "submarines"}
    sought = (kinds.get(view.units[name].arm) for name in order.seek)
    return order.quarry or next(sought, None)


def search(state: State, side: Side) -> Flow[None]:
    """Those that can find only ships go first, which leaves the others free for submarines."""
    scouts = [unit for unit in aircraft(state, side) if unit.duty == "reconnaissance"]
    for scout in sorted(scouts, key=lambda unit: can_hear(state, unit)):
        if state.blind or quarry_of(state, scout):
            yield from _look(state, scout, (yield from ask(side, Searching(scout.name))))
        scout.duty = "returning"


def _look(state: State, scout: Unit, order: Search) -> Flow[None]:
    found = quarry_of(state, scout, order.quarry or "ships")
    if state.blind:
        # Turning to the other kind, or passing over a boat in sight, would show what is or is not there.
        wanted = "submarine" if order.quarry == "submarines" else "surface"
        found = [unit for unit in found if unit.arm == wanted]
        found.sort(key=lambda unit: unit.arm == "submarine" and not is_seen(state, unit))
    target = state.units[order.target] if order.target else found[0] if found else None
    if target and target.arm == "surface":
        yield from mark(state, target, "strategic", scout.name)
    elif target:
        yield from listen(state, target, scout.name, [])
    if not target or not is_seen(state, target):
        yield from tell(scout.side, Announced(f"{scout.name} found nothing."))
