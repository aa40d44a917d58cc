"""Amphibious assaults (15.8)."""

from msgspec.structs import replace

from games.kit.errors import Illegal, require_distinct
from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.light_division.attack import paid_support, usable_support
from games.light_division.combat import fight
from games.light_division.concepts import held_by, put, require_fresh, require_room
from games.light_division.events import Arrived, BeachheadChanged, Repulsed
from games.light_division.orders import Land
from games.light_division.state import RED, US, State
from games.light_division.strength import Battle, contributors

MOST_LANDINGS = 3


def _afloat(state: State, kind: str) -> list[str]:
    counters = (state.counter(name) for name in state.fresh(state.in_box(US, "sealift")))
    return [counter.name for counter in counters if "amphibious" in counter.traits and counter.kind == kind]


def landers(state: State) -> list[str]:
    """The MEUs that can assault now."""
    return _afloat(state, "marine") if state.cycle.landings < MOST_LANDINGS else []


def landing_tanks(state: State) -> list[str]:
    return _afloat(state, "tank")


def battle_for(state: State, order: Land) -> Battle | None:
    """Only the landing hex defends, and only the landing force attacks (15.83)."""
    if order.hex not in held_by(state, RED):
        return None
    return Battle(
        side=US,
        kind="concentrated",
        hexes=[order.hex],
        attackers=order.units,
        defenders=contributors(state, state.stack(order.hex)),
        support=order.support,
        amphibious=True,
    )


def check_landing(view: State, order: Land) -> Land:
    if view.cycle.landings >= MOST_LANDINGS:
        raise Illegal(f"a cycle allows {MOST_LANDINGS} amphibious assaults", "15.8")
    require_distinct(order.units)
    for name in order.units:
        require_fresh(view, name, "sealift", "15.81")
        if "amphibious" not in view.counter(name).traits:
            raise Illegal(f"{name} is neither an MEU nor a Marine tank company", "15.81")
    if sorted(view.counter(name).kind for name in order.units) not in (["marine"], ["marine", "tank"]):
        raise Illegal("an assault is one MEU, with one tank company or none", "15.82")
    if order.hex not in (beaches := view.pack.country.landing_hexes):
        raise Illegal(f"{order.hex} is not a landing hex", "15.82", f"They are {', '.join(beaches)}.")
    if battle := battle_for(view, order):
        support = usable_support(view, battle, as_able=order.as_able)
        return replace(order, support=paid_support(view, support, as_able=order.as_able), as_able=False)
    require_room(view, order.units, order.hex)
    return Land(order.units, order.hex)


def land(state: State, order: Land) -> Flow[None]:
    """Marines who had to fight are fatigued, ashore or back afloat (15.83); the others may still act (15.84)."""
    state.cycle.landings += 1
    if battle := battle_for(state, order):
        yield from fight(state, battle)
        if state.units[order.units[0]].box == "eliminated":
            return
        if state.stack(order.hex):
            yield from tell(ALL, Repulsed(order.units))
            return
    for name in order.units:
        state.units[name].just_landed = True
    yield from tell(ALL, Arrived(order.units, US, [order.hex], put(state, order.units, order.hex), "came ashore in"))
    if order.hex not in state.beachheads:
        state.beachheads.append(order.hex)
        yield from tell(ALL, BeachheadChanged(order.hex, placed=True))


def overrun_beachheads(state: State) -> Flow[None]:
    """A beachhead goes if the enemy is in it when a cycle ends (15.85)."""
    for hex in [hex for hex in state.beachheads if hex in held_by(state, RED)]:
        state.beachheads.remove(hex)
        yield from tell(ALL, BeachheadChanged(hex, placed=False))


def landing_notes(view: State) -> list[str]:
    names = landers(view)
    return [f"{', '.join(names)} may land at {', '.join(view.pack.country.landing_hexes)}."] if names else []
