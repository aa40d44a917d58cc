"""Victory hexes, Airheads and the final score (13.0)."""

from collections.abc import Iterable

from games.kit.errors import Illegal
from games.kit.events import PhaseBegan
from games.kit.flow import Flow, ask, tell
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, Side
from games.kit.state import Outcome
from games.light_division.concepts import next_to_enemy, preferring
from games.light_division.events import AirheadPlaced, ControlChanged, Scored, SilkwormsSilenced
from games.light_division.orders import Airhead
from games.light_division.policies import AirheadsPolicy
from games.light_division.state import RED, US, State

AIRBORNE, MARINES = "82", "1M"
_LEVELS: tuple[tuple[Side, str], ...] = (
    (US, "decisive"),
    (US, "substantive"),
    (US, "marginal"),
    (RED, "marginal"),
    (RED, "substantive"),
    (RED, "decisive"),
)


def zones_entered(state: State, side: Side) -> list[str]:
    """The victory hexes with a ground unit of the side in their control zone."""
    hexes = {state.units[name].hex for name in state.ground(side)}
    return [hex for hex, zone in state.pack.zones.items() if not zone.isdisjoint(hexes)]


def _changed(state: State, hex: str, *, gained: bool) -> ControlChanged:
    row = state.pack.victory_hexes[hex]
    return ControlChanged(f"{row.name} ({hex})", row.points, gained)


def lose_control(state: State) -> Flow[None]:
    """Any enemy ground unit in the zone at the end of a cycle takes the marker away (13.22)."""
    for hex in [hex for hex in zones_entered(state, RED) if hex in state.control]:
        state.control.remove(hex)
        yield from tell(ALL, _changed(state, hex, gained=False))


def control_phase(state: State) -> Flow[None]:
    """The US gains each hex whose zone it alone has ground units in (13.12)."""
    hexes, denied = state.pack.victory_hexes, zones_entered(state, RED)
    gained = [hex for hex in zones_entered(state, US) if hex not in denied and hex not in state.control]
    if gained:
        yield from tell(ALL, PhaseBegan("Control Phase"))
    for hex in gained:
        state.control.append(hex)
        yield from tell(ALL, _changed(state, hex, gained=True))
    bare = [hex for hex in gained if hexes[hex].kind == "airfield" and hex not in state.airheads]
    while bare and divisions_for_airhead(state) and not state.sheet.introductory:
        order = yield from ask(US, PlaceAirhead(list(bare)))
        state.airheads[order.hex] = order.division
        bare.remove(order.hex)
        yield from tell(ALL, AirheadPlaced(order.division, hexes[order.hex].name))
    sites = [hex for hex in state.control if hexes[hex].kind == "silkworm"]
    if len(sites) >= 2 and state.sheet.enemy == "IR" and not state.silkworms_silenced:
        state.silkworms_silenced = True
        if "random-events" in state.options and not state.sheet.introductory:
            yield from tell(ALL, SilkwormsSilenced())


def divisions_for_airhead(state: State) -> list[str]:
    """The committed divisions that have none yet. One of the first two must be the Marines' (13.12)."""
    placed = list(state.airheads.values())
    if len(placed) == 1 and MARINES not in placed:
        return [MARINES]
    return [division for division in (AIRBORNE, MARINES, state.division) if division and division not in placed]


class PlaceAirhead(Interrupt[State, Airhead]):
    hexes: list[str]
    accepts, standing = (Airhead,), AirheadsPolicy

    def prompt(self, view: State) -> str:
        return f"Place the Airhead of {' or '.join(divisions_for_airhead(view))} at {' or '.join(self.hexes)}."

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Airhead(each, hex), hex, each) for hex in self.hexes for each in divisions_for_airhead(view)]

    def check(self, view: State, order: Airhead) -> Airhead:
        if order.hex not in self.hexes or order.division not in divisions_for_airhead(view):
            raise Illegal(f"the Airhead of {order.division} cannot go to {order.hex} now", "13.12", self.prompt(view))
        return order

    def forced(self, view: State) -> Airhead | None:
        divisions = divisions_for_airhead(view)
        return Airhead(divisions[0], self.hexes[0]) if len(divisions) == len(self.hexes) == 1 else None

    def decide(self, view: State, policy: AirheadsPolicy) -> Airhead:
        largest = max(self.hexes, key=lambda hex: view.pack.victory_hexes[hex].capacity)
        return Airhead(preferring(divisions_for_airhead(view), policy.first)[0], largest)


def lodgements(state: State) -> list[str]:
    """The airfields and ports that the US controls."""
    return [hex for hex in state.control if state.pack.victory_hexes[hex].kind in ("airfield", "port")]


def guns_in_range(state: State) -> list[str]:
    """The enemy artillery that costs the US a point each (13.31)."""
    pack, targets = state.pack, lodgements(state)
    guns = [(name, state.units[name].hex) for name in state.ground(RED) if state.counter(name).is_artillery]
    return [
        name
        for name, hex in guns
        if hex not in pack.country.staging and not next_to_enemy(state, name)
        if any(pack.grid.distance(hex, target) <= state.counter(name).range for target in targets)
    ]


def score(state: State) -> Scored:
    held, guns = sum(state.pack.victory_hexes[hex].points for hex in state.control), guns_in_range(state)
    handicap = int("iranian-balance" in state.options and state.sheet.introductory)
    return Scored(held, guns, handicap, held - len(guns) - handicap)


def judge(state: State) -> Flow[None]:
    """The scenario's scale gives the winner and the degree (13.32)."""
    scored, levels = score(state), state.sheet.levels
    yield from tell(ALL, scored)
    winner, degree = _LEVELS[sum(scored.total < least for least in levels)]
    nation = "US" if winner == US else "Iranian" if state.sheet.enemy == "IR" else "Soviet"
    margin = levels[2] - scored.total - (winner == US)
    state.outcome = Outcome(winner, f"{nation} {degree} victory, with {scored.total} VP", margin)
