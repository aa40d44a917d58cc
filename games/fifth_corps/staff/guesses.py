"""Guesses NATO's secrets, so that the general can play on from the Pact's view."""

from games.fifth_corps.rules.deployment import area
from games.fifth_corps.rules.nuclear import Plot
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.staff.nuclear import plots
from games.fifth_corps.state import NATO, PACT, Plotted, State, Unit
from games.kit.sides import Side
from games.kit.staff import Chance


def sample(view: State, side: Side, chance: Chance) -> State:
    """Hide each battalion that is not yet found in a city where it still could be, and plot as the staff would."""
    if side == NATO:
        return view
    ground, secrets = Ground(view), view.secrets
    for row in view.theatre.forces.values():
        if row.arrives == "hidden" and row.unit not in view.units:
            unit = Unit.of(view.pack.counters[row.unit], view.pack.charts.maximum_fp)
            taken = {each.hex for each in (*secrets.statics.values(), *view.forces(NATO)) if each.kind == "static"}
            unseen = (hex for hex in area(view, unit) if hex not in taken and hex not in view.land.overrun)
            hexes = [hex for hex in unseen if not ground.is_near(PACT, hex)]
            unit.status, unit.hex = ("map", chance.choice(hexes)) if hexes else ("destroyed", "")
            secrets.statics[unit.name] = unit
    if view.nuclear_war() and view.stage == "phase" and view.turn < view.sheet.turns:
        secrets.plots = [Plotted(o.weapon, o.target, o.carrier or "") for o in plots(view) if isinstance(o, Plot)]
    return view
