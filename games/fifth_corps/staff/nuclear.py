"""Chooses nuclear strikes and plots, when that option is on."""

from games.fifth_corps.rules.nuclear import ADM, Issue, Nuke, Plot, carriers, in_range, pact_allowance, stock
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.state import NATO, PACT, State
from games.kit.staff import Purpose, StaffLines

_WEAPONS_A_TURN = 4


def strikes(view: State) -> StaffLines:
    """Fire the heaviest weapon that can reach the strongest stack not yet struck."""
    if view.arsenal.pact_fired >= _WEAPONS_A_TURN or pact_allowance(view) < 1:
        return []
    ground = Ground(view)
    weapons = sorted(stock(view, PACT), key=lambda name: -view.pack.weapons[PACT, name].hard)
    targets = [hex for hex in ground.held(NATO) if hex not in view.land.fallout and not ground.beside(PACT, hex)]
    for hex in sorted(targets, key=lambda hex: -sum(unit.attack + unit.defence for unit in ground.at(hex)))[:6]:
        for weapon in weapons:
            if (order := Nuke(hex, weapon)).is_legal(view, PACT):
                return [Purpose("Strike the strongest stacks"), order]
    return []


def plots(view: State) -> StaffLines:
    """Aim at the Pact's guns and rear regiments, which are the least likely to be in contact when the weapon falls."""
    ground, left, orders = Ground(view), stock(view, NATO), list[Plot]()
    coming = [unit for unit in view.forces(PACT, "due") if unit.due <= view.turn]
    targets = [unit for unit in (*view.forces(PACT), *coming) if not (unit.hex and ground.beside(NATO, unit.hex))]
    targets.sort(key=lambda unit: (not unit.is_artillery, -unit.attack))
    busy: list[str] = []
    for name in sorted(left, key=lambda name: -view.pack.weapons[NATO, name].soft):
        weapon = view.pack.weapons[NATO, name]
        guns = [unit for unit in carriers(view, weapon) if unit.name not in busy]
        for target in targets if name != ADM and len(orders) < _WEAPONS_A_TURN else ():
            gun = next((unit.name for unit in guns if target.hex and in_range(view, weapon, unit, target.hex)), None)
            if gun or (weapon.carrier == "air" and view.turn >= view.air.supremacy):
                orders.append(Plot(name, target.name, gun))
                busy += [gun] if gun else []
                targets.remove(target)
                break
    holders = [unit for unit in view.forces(NATO) if unit.exerts_zone and unit.kind != "static" and not unit.frozen]
    holders = [unit for unit in holders if not ground.controllers(unit) and unit.fp < 2]
    issues = [Issue(unit.name) for unit in holders[: min(1, left.get(ADM, 0))]]
    return [Purpose("Strike the Pact's guns and reserves"), *orders, Purpose("Prepare to crater a road"), *issues]
