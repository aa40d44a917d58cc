"""Nuclear weapons (24.0): who can deliver them, what they do, and the Pact's strikes."""

from collections.abc import Iterator

from games.fifth_corps.activation import on_map
from games.fifth_corps.counterbattery import hardness
from games.fifth_corps.events import Irradiated, NuclearStrike
from games.fifth_corps.friction import gain
from games.fifth_corps.odds import Odds, open_ground_odds, ratio
from games.fifth_corps.orders import Nuke
from games.fifth_corps.rows import WeaponRow
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.fifth_corps.supply import Lines
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.sides import ALL, Audience, Side, other
from games.kit.words import listed

ADM = "adm"


def nuclear_war(state: State) -> bool:
    return "nuclear" in state.options and bool(state.sheet.weapons)


def stock(state: State, side: Side) -> dict[str, int]:
    """The weapons that a side has left. In NATO's own view, its plots and issued munitions are taken off too."""
    left = {
        name: n - state.arsenal.used.get(f"{side} {name}", 0) for name, n in state.sheet.weapons.get(side, {}).items()
    }
    if side == NATO:
        for name in (
            *(plot.weapon for plot in state.secrets.plots),
            *(ADM for each in state.secrets.charges if not each.fired),
        ):
            left[name] -= 1
    return {name: count for name, count in left.items() if count > 0}


def expend(state: State, side: Side, weapon: str) -> None:
    key = f"{side} {weapon}"
    state.arsenal.used[key] = state.arsenal.used.get(key, 0) + 1


def pact_allowance(state: State) -> int:
    """How many more the Pact may fire in this segment (24.5)."""
    schedule, arsenal = state.pack.charts.nuclear_schedule, state.arsenal
    segments = state.turn - arsenal.pact_began if arsenal.pact_began else 0
    return schedule[min(segments, len(schedule) - 1)] - arsenal.pact_fired


def carriers(state: State, weapon: WeaponRow) -> list[Unit]:
    return [unit for unit in state.forces(weapon.side) if weapon.carrier in unit.warheads]


def in_range(state: State, weapon: WeaponRow, unit: Unit, hex: str) -> bool:
    return state.theatre.grid.distance(unit.hex, hex) <= (weapon.range or unit.range)


def undeliverable(state: State, weapon: WeaponRow, carrier: str | None, hex: str) -> tuple[str, str] | None:
    """Why a weapon cannot be put on a hex now (24.11, 24.12)."""
    if weapon.carrier == "air":
        return ("the enemy has air superiority", "24.12") if state.air.superiority == other(weapon.side) else None
    unit = state.units.get(carrier or "")
    if unit is None or unit not in carriers(state, weapon):
        return f"{carrier or 'no unit'} {'cannot' if carrier else 'can'} fire a {weapon.name} there", "24.11"
    if unit.name in state.arsenal.carriers:
        return f"{unit.name} has fired its one weapon for this turn", "24.11"
    if not in_range(state, weapon, unit, hex):
        return f"{hex} is out of the range of {unit.name}", "24.11"
    if not Lines(Ground(state), unit.side).reach(unit):
        return f"{unit.name} is out of supply", "24.11"
    return None


def is_near(ground: Ground, side: Side, hex: str) -> bool:
    return ground.holds(side, hex) or bool(ground.beside(side, hex))


def check_nuke(view: State, order: Nuke) -> Nuke:
    if order.weapon not in (left := stock(view, PACT)):
        raise Illegal(f"you have no {order.weapon}", "24.6", f"You have {listed(left)}.")
    if pact_allowance(view) < 1:
        raise Illegal("you have fired all that the schedule allows in this segment", "24.5")
    if is_near(Ground(view), PACT, order.hex):
        raise Illegal(f"a unit of yours is in or next to {order.hex}", "24.5")
    weapon = view.pack.weapons[PACT, order.weapon]
    units = on_map(view, [order.carrier]) if order.carrier else carriers(view, weapon)
    able = (unit.name for unit in units if not undeliverable(view, weapon, unit.name, order.hex))
    carrier = None if weapon.carrier == "air" else order.carrier or next(able, None)
    if why := undeliverable(view, weapon, carrier, order.hex):
        raise Illegal(*why)
    return Nuke(order.hex, order.weapon, carrier)


def nuclear_odds(state: State, weapon: WeaponRow, unit: Unit) -> Odds:
    """The chart's figures for soft and hard targets are the odds (24.2). Early strikes on the US rear halve (36.55)."""
    strength, sheet = weapon.soft if hardness(unit) == 1 else weapon.hard, state.sheet
    in_the_rear = unit.nation == "US" and state.theatre.file(unit.hex) < sheet.halved_west_of
    halved = weapon.side == PACT and in_the_rear and state.turn in sheet.halved_turns
    return open_ground_odds(state.pack, strength // (1 + halved), 1, [])


def describe_nuke(view: State, order: Nuke) -> Iterator[str]:
    for unit in Ground(view).at(order.hex):
        odds = nuclear_odds(view, view.pack.weapons[PACT, order.weapon], unit)
        losses = " ".join(str(theirs) for _, theirs in odds.results("prepared"))
        yield f"{unit.name}, at {ratio(odds.grade)}, gains by the die: {losses} FP."


def _irradiate(state: State, weapon: WeaponRow, unit: Unit, audience: Audience) -> Flow[None]:
    odds = nuclear_odds(state, weapon, unit)
    die = yield from roll(6, f"nuclear strike on {unit.name}", audience)
    _, result = odds.result("prepared", die)
    unit.stunned = unit.kind != "static"
    yield from tell(audience, Irradiated(unit.name, ratio(odds.grade), die, result))
    yield from gain([unit], result, "a nuclear strike", audience)


def detonate_over(state: State, weapon: WeaponRow, carrier: str, hex: str) -> Flow[None]:
    """Each unit in the hex is attacked on its own (24.22); a hidden battalion, in private."""
    state.arsenal.carriers += [carrier] if carrier else []
    if hex not in state.land.fallout:
        state.land.fallout.append(hex)
    yield from tell(ALL, NuclearStrike(weapon.side, weapon.name, state.theatre.board.label(hex), carrier))
    for unit in Ground(state).at(hex):
        yield from _irradiate(state, weapon, unit, ALL)
    for unit in state.secrets.statics.values():
        if unit.hex == hex:
            yield from _irradiate(state, weapon, unit, NATO)


def nuke(state: State, order: Nuke) -> Flow[None]:
    arsenal = state.arsenal
    arsenal.pact_began, arsenal.pact_fired = arsenal.pact_began or state.turn, arsenal.pact_fired + 1
    expend(state, PACT, order.weapon)
    yield from detonate_over(state, state.pack.weapons[PACT, order.weapon], order.carrier or "", order.hex)
