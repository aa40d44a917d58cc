"""Lands Marines by amphibious assault (15.8)."""

from collections.abc import Iterable

from msgspec.structs import replace

from games.kit.errors import Illegal, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.light_division.rules.combat import fight
from games.light_division.rules.cycle import Operation
from games.light_division.rules.strength import Battle, combat_odds, contributors, forecast
from games.light_division.rules.support import full_support, paid_support, usable_support
from games.light_division.rules.units import Arrived, require_fresh, require_room
from games.light_division.state import RED, US, State

MOST_LANDINGS = 3


class Repulsed(Event):
    units: list[str]
    says = "{units} failed to get ashore and went back to the Sealift box, fatigued."


class BeachheadChanged(Event):
    hex: str
    placed: bool

    def text(self) -> str:
        return f"The US has a beachhead in {self.hex}." if self.placed else f"The beachhead in {self.hex} was overrun."


class Land(Operation):
    units: list[Unit]
    hex: Hex
    support: list[Unit] = []
    as_able: bool = False

    syntax = "land {units} at|in|on {hex} [support {support}] [?as_able as able]"
    help = "Amphibious assault (US) by an MEU, with or without a Marine tank company. Three a cycle at most."
    example = "land 22MEU A-1TK at 2228"
    us_only, is_arrival = "6.6", True

    def cost(self, view: State) -> int:
        return 1 + len(self.support)

    def verify(self, view: State) -> "Land":
        if view.cycle.landings >= MOST_LANDINGS:
            raise Illegal(f"a cycle allows {MOST_LANDINGS} amphibious assaults", "15.8")
        require_distinct(self.units)
        for name in self.units:
            require_fresh(view, name, "sealift", "15.81")
            if "amphibious" not in view.counter(name).traits:
                raise Illegal(f"{name} is neither an MEU nor a Marine tank company", "15.81")
        if sorted(view.counter(name).kind for name in self.units) not in (["marine"], ["marine", "tank"]):
            raise Illegal("an assault is one MEU, with one tank company or none", "15.82")
        if self.hex not in (beaches := view.pack.terrain_map.landing_hexes):
            raise Illegal(f"{self.hex} is not a landing hex", "15.82", f"They are {', '.join(beaches)}.")
        if battle := battle_for(view, self):
            support = usable_support(view, battle, as_able=self.as_able)
            return self.but(support=paid_support(view, support, as_able=self.as_able), as_able=False)
        require_room(view, self.units, self.hex)
        return Land(self.units, self.hex)

    def describe(self, view: State, side: Side) -> Iterable[str]:
        return forecast(view, battle) if (battle := battle_for(view, self)) else ()

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Land the Marines. If they must fight they are fatigued (15.83), and otherwise may still act (15.84)."""
        state.cycle.landings += 1
        if battle := battle_for(state, self):
            yield from fight(state, battle)
            if state.units[self.units[0]].box == "eliminated":
                return
            if state.stack(self.hex):
                yield from tell(ALL, Repulsed(self.units))
                return
        for name in self.units:
            state.units[name].just_landed = True
        yield from tell(ALL, Arrived(self.units, US, [self.hex], state.place(self.units, self.hex), "came ashore in"))
        if self.hex not in state.beachheads:
            state.beachheads.append(self.hex)
            yield from tell(ALL, BeachheadChanged(self.hex, placed=True))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return side == US and bool(landers(view))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor is None or view.units[actor].box != "sealift":
            return
        tanks = landing_tanks(view)[:1]
        for hex in view.pack.terrain_map.landing_hexes:
            for names in [[actor], [actor, *tanks]] if tanks else [[actor]]:
                battle = battle_for(view, cls(names, hex))
                yield Option(cls(names, hex), hex, combat_odds(view, battle).odds if battle else "land")
                if battle and (support := full_support(view, battle, view.cycle.actions - 1)):
                    yield Option(
                        cls(names, hex, support), hex, combat_odds(view, replace(battle, support=support)).odds
                    )


def _afloat(state: State, kind: str) -> list[str]:
    counters = (state.counter(name) for name in state.fresh(state.in_box(US, "sealift")))
    return [counter.name for counter in counters if "amphibious" in counter.traits and counter.kind == kind]


def landers(state: State) -> list[str]:
    """Return the MEUs that can assault now."""
    return _afloat(state, "marine") if state.cycle.landings < MOST_LANDINGS else []


def landing_tanks(state: State) -> list[str]:
    return _afloat(state, "tank")


def battle_for(state: State, order: Land) -> Battle | None:
    """Return the combat for a defended beach, between the landing force and that hex alone (15.83)."""
    if order.hex not in state.held_by(RED):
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


def overrun_beachheads(state: State) -> Flow[None]:
    """Remove each beachhead that the enemy is in when a cycle ends (15.85)."""
    for hex in [hex for hex in state.beachheads if hex in state.held_by(RED)]:
        state.beachheads.remove(hex)
        yield from tell(ALL, BeachheadChanged(hex, placed=False))


def landing_notes(view: State) -> list[str]:
    names = landers(view)
    return [f"{', '.join(names)} may land at {', '.join(view.pack.terrain_map.landing_hexes)}."] if names else []
