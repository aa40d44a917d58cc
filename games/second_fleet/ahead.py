"""Orders for the lesser phases, given ahead of time in any mail and kept secret until then."""

from collections.abc import Iterable
from typing import Any

from games.kit.errors import Illegal, is_allowed
from games.kit.orders import Order
from games.kit.questions import Option
from games.kit.sides import Side
from games.second_fleet.airfields import Landing
from games.second_fleet.deep import SettingDepth
from games.second_fleet.invasion import Invading, objectives
from games.second_fleet.mines import Mining
from games.second_fleet.orders import Depth, Invade, Land, Mine, Patrol, Release, Replenish
from games.second_fleet.replenishment import Replenishing, needs_stores
from games.second_fleet.routines import Routine
from games.second_fleet.state import State
from games.second_fleet.units import AIRCRAFT, SUBMARINES, is_open, own

Ahead = Patrol | Release | Depth | Mine | Invade | Replenish | Land
AHEAD = (Patrol, Release, Depth, Mine, Invade, Replenish, Land)
MOST_NOTED = 100
_OPTION_FOR: dict[type[Order], tuple[str, str]] = {
    Depth: ("deep-mode", "22.0"),
    Mine: ("mines", "23.0"),
    Replenish: ("logistics", "20.0"),
}


def usable_ahead(view: State, side: Side) -> list[type[Order]]:
    """The kinds that this match and this side's forces have a use for."""
    types = {unit.type for unit in view.units.values() if unit.side == side and unit.status == "play"}
    kinds: list[type[Order]] = [Patrol, Release] if types & {"INT", "AEW"} else []
    kinds += [kind for kind, (option, _) in _OPTION_FOR.items() if option in view.options]
    kinds += [Invade] if view.campaign else []
    return kinds + ([Land] if view.time_of_day == "Night" and Landing(side).actors(view) else [])


def check_ahead(state: State, side: Side, order: Ahead, *, today: bool = False) -> None:
    """What can be known now. With `today`, nothing moves before the Invasion Phase, so a landing is checked now."""
    option, rule = _OPTION_FOR.get(type(order), ("", ""))
    if option and option not in state.options:
        raise Illegal(f"this match is not played with the {option} option", rule)
    if len(state.intentions[side].noted) >= MOST_NOTED:
        raise Illegal(f"at most {MOST_NOTED} orders can wait for their phases")
    if isinstance(order, Invade):
        _check_invasion(state, side, order, today=today)
    elif isinstance(order, Mine | Replenish):
        own(state, order.unit)
    else:
        types, what = _kinds_for(order)
        for name in order.units:
            own(state, name, *types, what=what, rule=rule or ("7.5" if isinstance(order, Land) else "8.1"))
    if isinstance(order, Land) and not is_open(state, order.hex, side, "airfield"):
        raise Illegal(f"you have no airfield in {order.hex}", "7.5")
    if isinstance(order, Mine) and state.board.terrain[order.hex] != "coastal":
        raise Illegal(f"{order.hex} is not a coastal hex", "23.1")


def _kinds_for(order: Patrol | Release | Depth | Land) -> tuple[Iterable[str], str]:
    if isinstance(order, Depth):
        return SUBMARINES, "a submarine"
    return (AIRCRAFT, "an air unit") if isinstance(order, Land) else (("INT", "AEW"), "an INT or AEW unit")


def _check_invasion(state: State, side: Side, order: Invade, *, today: bool) -> None:
    if not state.campaign:
        raise Illegal("there are invasions only in the campaign", "18.0")
    if today:
        Invading(side).verify(state, order)
    elif order.hex not in objectives(state, "b"):
        raise Illegal(f"{order.hex} is not a NATO base", "18.1")


def note(state: State, side: Side, order: Ahead) -> None:
    intentions = state.intentions[side]
    if isinstance(order, Patrol | Release):
        others = [name for name in intentions.cap if name not in order.units]
        intentions.cap = list(dict.fromkeys(order.units + others)) if isinstance(order, Patrol) else others
    else:
        intentions.noted.append(order)


def ahead_options(view: State, side: Side, actor: str | None) -> list[Option]:
    """Those that would be legal if their phase came now."""
    unit, intentions = view.units[actor] if actor else None, view.intentions[side]
    if unit and unit.type in ("INT", "AEW"):
        return [Option(Release([unit.name]) if unit.name in intentions.cap else Patrol([unit.name]))]
    routines: list[Routine[Any]] = []
    if view.campaign and (not unit or unit.arm == "submarine" or unit.type == "AA"):
        routines.append(Invading(side))
    if unit and unit.arm == "submarine":
        routines += [SettingDepth(side), Mining(side)]
    if unit and needs_stores(unit):
        routines.append(Replenishing(side))
    offered: list[Any] = [option for routine in routines for option in routine.options(view, actor, [])]
    if not unit and view.time_of_day == "Night":
        landing = Landing(side)
        offered += [Option(each.order) for name in landing.actors(view) for each in landing.options(view, name, [])]
    return [
        each
        for each in offered
        if each.order not in intentions.noted and is_allowed(check_ahead, view, side, each.order)
    ]
