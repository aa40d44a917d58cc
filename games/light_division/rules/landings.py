"""Lands US units by parachute (15.6) and by amphibious assault (15.8)."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.light_division.rules.combat import fight
from games.light_division.rules.cycle import Operation, is_opening
from games.light_division.rules.strength import Battle, combat_odds, contributors, forecast
from games.light_division.rules.support import full_support, paid_support, usable_support
from games.light_division.rules.units import Arrived
from games.light_division.schema import BATTALION, COMPANY
from games.light_division.state import LAST_TURN, RED, US, State

LARGEST_DROP = BATTALION + COMPANY
"""The most that comes down in one hex, and after the opening cycle the most in one drop (15.63, 15.64)."""
MOST_LANDINGS = 3
_JUMPERS = ("parachute", "parachute-artillery", "ranger")
_SOFT_GROUND = ("clear", "broken")


class Landing(Operation):
    """Brings US units onto the map from a box, by parachute or over a beach."""

    units: list[Unit]
    hex: Hex
    us_only, is_arrival = "6.6", True

    def arrive(self, state: State, how: str) -> Flow[None]:
        for name in self.units:
            state.units[name].just_landed = True
        yield from tell(ALL, Arrived(self.units, US, [self.hex], state.place(self.units, self.hex), how))


class Drop(Landing):
    syntax = "drop {units} in|at|on {hex}"
    help = "Parachute drop (US). Lines in a row are one action, and a cycle allows one drop."
    example = "drop 1/325 A-1/75 in 3722"
    wording = (
        "airdrop|air drop|paradrop|para drop|parachute|jump|land|make a drop|come down|float|put down|touch down; "
        "parachute|by parachute|airborne|dz|drop zone ="
    )

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        return unit in view.units and view.units[unit].box != "sealift"

    def cost(self, view: State) -> int:
        return int(not self.may_continue(view))

    def may_continue(self, view: State) -> bool:
        return view.cycle.open == "drop"

    def verify(self, view: State) -> "Drop":
        require_distinct(self.units)
        require_may_jump(view, self.units)
        _require_space(view, self.units, self.hex)
        zones = drop_zones(view, self.units)
        if self.hex in zones:
            return self
        terrain = view.pack.map.main[self.hex]
        reason = "is in a Staging Area" if self.hex in view.pack.map.staging else "is held by or next to the enemy"
        reason = reason if terrain in _SOFT_GROUND else f"is {terrain}, and drops need clear or broken ground"
        nearest = min(zones, key=lambda hex: view.pack.grid.distance(hex, self.hex), default=None)
        raise Illegal(f"{self.hex} {reason}", "15.64", f"The nearest drop zone is {nearest}." if nearest else "")

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        """Put the units down fresh. They are slow for the rest of the cycle (15.65)."""
        yield from self.arrive(state, "dropped into")
        state.cycle.dropped += self.units
        state.cycle.open = "drop"
        if not self.ready(state):
            state.cycle.open = ""

    @classmethod
    def ready(cls, view: State) -> list[str]:
        return [name for name in view.in_box(US, "airlift") if is_allowed(require_may_jump, view, [name])]

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and view.units[actor].box == "airlift":
            yield from (Option(cls([actor], hex), hex, "drop") for hex in drop_zones(view, [actor]))


def require_may_jump(state: State, names: Sequence[str]) -> None:
    cycle = state.cycle
    if state.turn >= LAST_TURN:
        raise Illegal(f"there are no drops on turn {LAST_TURN}", "15.61")
    if state.air_winner == RED and state.turn > 1:
        raise Illegal("the enemy holds the air this turn", "15.61")
    if cycle.dropped and cycle.open != "drop":
        raise Illegal("you have made this cycle's one drop", "15.63", "Put all the lines of a drop next to each other.")
    for name in names:
        state.require_in(name, "airlift", "15.62")
        if state.counter(name).kind not in _JUMPERS:
            raise Illegal(f"{name} cannot drop: only parachute and Ranger units can", "15.62")
    if not is_opening(state) and state.companies([*cycle.dropped, *names]) > LARGEST_DROP:
        raise Illegal("a drop is now a battalion and a company at most, or four companies", "15.63")


def drop_zones(state: State, names: Sequence[str]) -> list[str]:
    """Return every hex where these units could come down together (15.64)."""
    closed, load = state.barred_to(US) | state.zone_of_control(RED), state.loads()
    soft = (hex for hex, terrain in state.pack.map.main.items() if terrain in _SOFT_GROUND and hex not in closed)
    return [hex for hex in soft if hex not in load or is_allowed(_require_space, state, names, hex)]


def _require_space(state: State, names: Sequence[str], hex: str) -> None:
    beside = [name for name in state.cycle.dropped if state.units[name].hex == hex]
    if state.companies([*beside, *names]) > LARGEST_DROP:
        raise Illegal("a hex takes a battalion and a company from a drop, or four companies", "15.64")
    state.require_room(names, hex)


def drop_notes(view: State) -> list[str]:
    names = Drop.ready(view)
    all_fit = is_opening(view) or view.companies(names) <= LARGEST_DROP
    size = "any or all of " * (len(names) > 1) if all_fit else "four companies, or a battalion and a company, out of "
    return [f"One drop may bring {size}{', '.join(names)}, on clear or broken ground."] if names else []


class Repulsed(Event):
    units: list[str]
    says = "{units} failed to get ashore and went back to the Sealift box, fatigued."
    notable = True


class BeachheadChanged(Event):
    hex: str
    placed: bool
    notable = True

    def text(self) -> str:
        return f"The US has a beachhead in {self.hex}." if self.placed else f"The beachhead in {self.hex} was overrun."


class Land(Landing):
    support: list[Unit] = []
    as_able: bool = False

    syntax = "land {units} at|in|on {hex} [support {support}] [?as_able as able]"
    help = "Amphibious assault (US) by an MEU, with or without a Marine tank company. Three a cycle at most."
    example = "land 22MEU A-1TK at 2228"
    wording = (
        "ashore|come ashore|go ashore|storm ashore|wade ashore|send ashore|hit the beach|invade|put ashore|bring|"
        "disembark; "
        "amphibious|amphibiously|beach|ashore|landing =; "
        "air support|naval support|naval gunfire|gunfire support|naval gunfire support = support; "
        "amphibious assault|assault the beach|storm the beach"
    )

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        return unit in view.units and view.units[unit].box not in ("airlift", "map")

    def cost(self, view: State) -> int:
        return 1 + len(self.support)

    def verify(self, view: State) -> "Land":
        if view.cycle.landings >= MOST_LANDINGS:
            raise Illegal(f"a cycle allows {MOST_LANDINGS} amphibious assaults", "15.8")
        require_distinct(self.units)
        for name in self.units:
            view.require_fresh(name, "sealift", "15.81")
            if "amphibious" not in view.counter(name).traits:
                raise Illegal(f"{name} is neither an MEU nor a Marine tank company", "15.81")
        if sorted(view.counter(name).kind for name in self.units) not in (["marine"], ["marine", "tank"]):
            raise Illegal("an assault is one MEU, with one tank company or none", "15.82")
        if self.hex not in (beaches := view.pack.map.landing_hexes):
            raise Illegal(f"{self.hex} is not a landing hex", "15.82", f"They are {', '.join(beaches)}.")
        if battle := battle_for(view, self):
            support = usable_support(view, battle, as_able=self.as_able)
            return self.but(support=paid_support(view, support, as_able=self.as_able), as_able=False)
        view.require_room(self.units, self.hex)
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
        yield from self.arrive(state, "came ashore in")
        if self.hex not in state.beachheads:
            state.beachheads.append(self.hex)
            yield from tell(ALL, BeachheadChanged(self.hex, placed=True))

    @classmethod
    def ready(cls, view: State) -> list[str]:
        """Return the MEUs that can assault now."""
        return afloat(view, "marine") if view.cycle.landings < MOST_LANDINGS else []

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor is None or view.units[actor].box != "sealift":
            return
        forces = [[actor], *([actor, tank] for tank in afloat(view, "tank"))]
        for hex in view.pack.map.landing_hexes:
            for names in forces:
                battle = battle_for(view, cls(names, hex))
                yield Option(cls(names, hex), hex, combat_odds(view, battle).odds if battle else "land")
                if battle and (support := full_support(view, battle, view.cycle.actions - 1)):
                    odds = combat_odds(view, replace(battle, support=support)).odds
                    yield Option(cls(names, hex, support), hex, odds)


def afloat(state: State, kind: str) -> list[str]:
    counters = (state.counter(name) for name in state.fresh(state.in_box(US, "sealift")))
    return [counter.name for counter in counters if "amphibious" in counter.traits and counter.kind == kind]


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
    names = Land.ready(view)
    return [f"{', '.join(names)} may land at {', '.join(view.pack.map.landing_hexes)}."] if names else []
