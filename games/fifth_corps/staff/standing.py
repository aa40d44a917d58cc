"""Chooses the standing orders that answer for a side in the enemy's phase."""

from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.staff.air import roads_to_interdict
from games.fifth_corps.staff.goals import is_last_turn, objectives
from games.fifth_corps.staff.plans import StaffPlan
from games.fifth_corps.state import NATO, State


def standing_orders(view: State, plan: StaffPlan) -> list[str]:
    """Return the standing orders that the side should have. The kit leaves out those that it has already."""
    side, held, last = view.phase.side, objectives(view), is_last_turn(view)
    orders = [f"support all up to {5 if last else 4} fp"]
    for unit in view.forces(side):
        if unit.hex in held and not unit.is_support:
            orders.append(f"retreat never for {unit.name}")
        elif held and unit.name in view.phase.movers and not unit.is_support:
            orders.append(f"retreat default for {unit.name}")
    if side == NATO:
        orders.append("retreat never" if plan.stands else "retreat default")
        if view.sheet.nato_chemicals_once:
            orders.append("chemicals first-chance")
        may_have_the_sky = view.sheet.air_points and not last and view.turn >= view.air.supremacy
        if may_have_the_sky and (hexes := roads_to_interdict(Ground(view), view.sheet.air_points.get(NATO, 0) // 3)):
            orders.append(f"interdiction at {' '.join(hexes)} with 2")
    return [f"standing {order}" for order in orders]
