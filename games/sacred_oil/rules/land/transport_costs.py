"""What a ground unit weighs, and what it suffers when its transport is hit (29.14, 30.6.1, 31.3)."""

from collections.abc import Callable

from games.kit.flow import Flow
from games.sacred_oil.rules.land.losses import eliminate, lose_steps
from games.sacred_oil.state import State, Unit


def carrying_cost(state: State, unit: Unit, by: str) -> int:
    """The cost in one column of the transport table, less for each step lost. Nought: it cannot go that way."""
    counter = state.counter(unit)
    row = state.pack.transport.get((counter.kind, counter.size))
    full: int = getattr(row, by) if row else 0
    per_step = (2 if by in ("troop", "supply") else 3) if counter.division else counter.size != "battalion"
    return max(min(full, 1), full - per_step * unit.losses)


def thin(state: State, units: list[Unit], steps: int, fits: Callable[[list[Unit]], bool]) -> Flow[list[Unit]]:
    """Passengers lose steps, and then more until what is left of the transport can carry them."""
    while (units := [unit for unit in units if unit.name in state.units]) and (steps > 0 or not fits(units)):
        unit = max(units, key=lambda each: state.counter(each).steps - each.losses)
        last = unit.losses + 1 == state.counter(unit).steps
        yield from eliminate(state, unit) if last else lose_steps(state, unit, 1)
        steps -= 1
    return units
