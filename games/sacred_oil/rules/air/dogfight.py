"""Resolves one squadron's fire at another (29.7)."""

from typing import NamedTuple

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.sacred_oil.rules.air.squadrons import flying, hit, steps_of, value_of
from games.sacred_oil.rules.sea.detection import air_owner
from games.sacred_oil.state import Squadron, State
from games.sacred_oil.tables import d20, modifiers_in_words


class AirCombat(Event):
    attacker: str
    target: str
    column: int
    die: int
    modifier: int
    result: str
    modifiers: dict[str, int] = {}

    def text(self) -> str:
        result = "{} destroyed, {} damaged".format(*self.result.split("/")) if "/" in self.result else self.result
        roll = f"{self.die}{self.modifier:+}{modifiers_in_words(self.modifiers)}"
        return f"{self.attacker} fires on {self.target} at {self.column:+}, rolling {roll}: {result}."


class AreaWon(Event):
    zone: str
    winner: str
    says = "Air superiority over {zone}: {winner}."


class Wing(NamedTuple):
    """Holds one side of an air battle."""

    squadrons: list[str]
    extended: list[str]
    help: int = 0
    """What its early warning and jamming are worth."""
    intercept_combat: bool = False

    def steps(self, state: State) -> int:
        return sum(steps_of(state, squadron) for squadron in flying(state, self.squadrons))


def ew_bonus(state: State, nation: str) -> int:
    return 2 if state.alliance(nation) == "nato" else 1


def early_warning(state: State, side: Side, zone: str, squadrons: list[str]) -> int:
    """Return the bonus for an AEW squadron in the area, or a carrier at sea there (31.15)."""
    rows = (state.aircraft(squadron) for squadron in state.squadrons_of(side) if squadron.area == zone)
    nations = [row.nation for row in rows if row.role == "aew"]
    for ship in state.ships.values() if air_owner(state, zone) != other(side) else ():
        fleet, row = state.fleets[ship.fleet], state.vessel(ship)
        if ship.side == side and row.type in ("CV", "CVN") and not fleet.docked and state.geo.zone(fleet.at) == zone:
            its_own = any(squadron.at == ship.name for squadron in flying(state, squadrons))
            nations += [row.nation] if zone in state.grid or its_own else []
    return max((ew_bonus(state, nation) for nation in nations), default=0)


def numbers_bonus(state: State, ours: Wing, theirs: Wing) -> int:
    """Return the modifier for numerical superiority, to our dice; theirs get the opposite."""
    mine, yours = ours.steps(state), theirs.steps(state)
    return 2 if mine >= 2 * yours else -2 if yours >= 2 * mine else 0


def fire(state: State, attacker: Squadron, target: Squadron, ours: Wing, theirs: Wing, edge: int) -> Flow[str]:
    row, enemy = state.aircraft(attacker), state.aircraft(target)
    column = value_of(state, attacker, "attack", extended=attacker.name in ours.extended) - enemy.evasion
    modifiers = {"pilots": row.pilot - enemy.pilot, "AEW and ECM": ours.help - theirs.help, "numbers": edge}
    modifiers["air superiority"] = (bool(attacker.area) - bool(target.area)) * ours.intercept_combat
    modifier = sum(modifiers.values())
    die = yield from d20(f"{attacker.name} against {target.name}")
    result = state.tables.read("air-combat", column, die + modifier)
    yield from tell(ALL, AirCombat(attacker.name, target.name, column, die, modifier, result, modifiers))
    return result


def stops(state: State, squadron: Squadron, result: str) -> bool:
    """Tell whether a result will send a squadron home."""
    return result == "abort" or ("/" in result and sum(map(int, result.split("/"))) >= steps_of(state, squadron))


def apply_result(state: State, squadron: Squadron, result: str) -> Flow[bool]:
    """Apply a result, and say whether the squadron is still in the fight. If not, it has gone home."""
    if "/" in result:
        destroyed, damaged = map(int, result.split("/"))
        yield from hit(state, squadron, destroyed, damaged, seen=True)
    stays = result != "abort" and bool(flying(state, [squadron.name]))
    if not stays:
        zone, squadron.used, squadron.area = squadron.area, True, ""
        yield from _vacate(state, squadron.side, zone)
    return stays


def _vacate(state: State, side: Side, zone: str) -> Flow[None]:
    """Give up an area that its last fighter has left, and send its AEW home (29.8.3)."""
    left = [each for each in state.squadrons_of(side) if each.area == zone]
    if air_owner(state, zone) == side and not any(state.role(each) == "fighter" for each in left):
        for squadron in left:
            squadron.used, squadron.area = True, ""
        del state.areas[zone]
        yield from tell(ALL, AreaWon(state.geo.label(zone), "nobody"))
