"""Strategic air missions (7.0): the sealed allocation, and the fighting that follows it."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import get_args

from games.kit.errors import Illegal, is_allowed
from games.kit.flow import Flow, ask_both, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.second_fleet.ahead import AHEAD, Ahead, ahead_options, check_ahead, note, usable_ahead
from games.second_fleet.airfields import anti_air_of, check_can_fly, check_deck, send_away
from games.second_fleet.choices import YesOrNo, agrees
from games.second_fleet.combat.air import column_for, fight, lose_steps
from games.second_fleet.events import Allocated
from games.second_fleet.mines import Mining
from games.second_fleet.orders import Assign, Mine, Mission, Proceed
from games.second_fleet.policies import AllocationPolicy, BouncePolicy
from games.second_fleet.reconnaissance import can_hear
from games.second_fleet.state import SIDE_NAMES, State, Unit
from games.second_fleet.units import afloat, aircraft, die, face, hex_of, names, own, side_rolled

MISSIONS: tuple[Mission, ...] = get_args(Mission)


def zone_range(state: State, unit: Unit) -> int:
    """7.1."""
    return sum(face(state, unit).movement >= least for least in (26, 51, 71))


def missions_for(state: State, unit: Unit) -> list[Mission]:
    eligible = state.pack.charts.missions.get(unit.type, [])
    return [each for each in MISSIONS if each in eligible and (each != "mining" or "mines" in state.options)]


def zones_for(state: State, unit: Unit) -> list[str]:
    home, reach = state.zone_of(hex_of(state, unit)), zone_range(state, unit)
    return [
        zone
        for zone in state.pack.zones
        if zone in state.pack.zones_on[state.rules.map]
        and state.pack.zones_apart(home, zone) <= reach
        and _is_clear(state, unit, zone)
    ]


def _is_clear(state: State, unit: Unit, zone: str) -> bool:
    return state.weather.get(zone) != "storm" and zone not in state.commands[unit.side].barred_zones


def check_assignment(state: State, order: Assign, earlier: Iterable[object]) -> None:
    if "no-strategic-air" in state.rules.special:
        raise Illegal("this scenario has no strategic air missions", "13.0")
    listed = [name for each in (*earlier, order) if isinstance(each, Assign) for name in each.units]
    for unit in (own(state, name) for name in order.units):
        if order.mission not in missions_for(state, unit):
            hint = f"It can fly: {', '.join(missions_for(state, unit)) or 'no strategic mission'}."
            raise Illegal(f"{unit.name} cannot fly {order.mission}", "7.1", hint)
        check_can_fly(state, unit)
        if listed.count(unit.name) > 1:
            raise Illegal(f"{unit.name} has a mission already", "7.1")
        if order.zone not in state.pack.zones_on[state.rules.map]:
            raise Illegal("that zone is not on this scenario's map", "7.1")
        if not _is_clear(state, unit, order.zone):
            stormy = state.weather.get(order.zone) == "storm"
            raise Illegal(
                f"a {'storm' if stormy else 'command failure'} closes that zone", "17.0" if stormy else "25.2"
            )
        if order.zone not in (zones := zones_for(state, unit)):
            raise Illegal(f"{unit.name} cannot reach that zone", "7.1", f"It can reach: {', '.join(zones)}.")
        if order.quarry == "submarines" and not can_hear(state, unit):
            raise Illegal(f"{unit.name} cannot search for submarines", "9.2")
    check_deck(state, [state.units[name] for name in listed], 1, "fly a strategic mission")


def _mines(orders: Iterable[object]) -> list[Mine]:
    return [order for order in orders if isinstance(order, Mine)]


def _with_miners(view: State, orders: Iterable[object]) -> State:
    """The position in which mines would be laid, if no mining mission is bounced."""
    missions = [order for order in orders if isinstance(order, Assign) and order.mission == "mining"]
    position = view.clone() if missions else view
    for order in missions:
        for name in order.units:
            send_away(position, position.units[name], order.mission, order.zone)
    return position


def _scope(view: State, unit: Unit) -> str:
    zones = zones_for(view, unit)
    where = "any zone" if len(zones) == len(view.pack.zones_on[view.rules.map]) else ", ".join(zones) or "no zone"
    deaf = "reconnaissance" in missions_for(view, unit) and not can_hear(view, unit)
    return f"{' or '.join(missions_for(view, unit))} in {where}{'; cannot find submarines' if deaf else ''}"


def _sorted_under(pairs: Iterable[tuple[str, str]]) -> str:
    """Names, each run of them followed by the remark that they share."""
    found: dict[str, list[str]] = {}
    for name, remark in pairs:
        found.setdefault(remark, []).append(name)
    return "; ".join(f"{', '.join(listed)} ({remark})" for remark, listed in found.items())


class Allocating(Plan[State, Assign | Ahead]):
    side: Side

    accepts, standing = (Assign, *AHEAD), AllocationPolicy

    def prompt(self, view: State) -> str:
        ready = (view.units[name] for name in self.actors(view))
        reach = _sorted_under((unit.name, _scope(view, unit)) for unit in ready)
        enemy = _sorted_under((unit.name, view.zone_of(unit.hex)) for unit in afloat(view, other(self.side)))
        invasions = " Orders for today's invasions and mining go in this mail too." if view.campaign else ""
        return (
            "Assign aircraft to strategic missions for the whole day; they cannot be activated until tomorrow. "
            "Your orders stay sealed, and can be replaced, until your opponent's are in. "
            f"You may also assign fighters to CAP.{invasions} "
            f"Ready: {reach or 'none'}. The enemy by zone: {enemy or 'none in sight'}."
        )

    def usable(self, view: State) -> Sequence[type[Order]]:
        return [Assign, *usable_ahead(view, self.side)]

    def actors(self, view: State) -> Sequence[str]:
        able = (unit for unit in aircraft(view, self.side) if missions_for(view, unit))
        return [unit.name for unit in able if is_allowed(check_can_fly, view, unit)]

    def options(self, view: State, actor: str | None, earlier: Sequence[Assign | Ahead]) -> Iterable[Option]:
        unit = view.units[actor] if actor else None
        orders = (
            [Assign([unit.name], m, z) for m in missions_for(view, unit) for z in zones_for(view, unit)] if unit else []
        )
        legal = [Option(order) for order in orders if is_allowed(check_assignment, view, order, earlier)]
        laying = Mining(self.side).options(_with_miners(view, earlier), actor, _mines(earlier)) if actor else ()
        return [*legal, *laying, *ahead_options(view, self.side, actor)]

    def check(self, view: State, order: Assign | Ahead, earlier: Sequence[Assign | Ahead]) -> Assign | Ahead:
        if isinstance(order, Assign):
            check_assignment(view, order, earlier)
        else:
            check_ahead(view, self.side, order, today=True)
        if isinstance(order, Mine):
            Mining(self.side).check(_with_miners(view, earlier), order, _mines(earlier))
        return order

    def _idle(self, view: State, orders: Sequence[Assign | Ahead]) -> list[str]:
        """Those that the scenario says must fly, and that have no mission."""
        assigned = {name for order in orders if isinstance(order, Assign) for name in order.units}
        return [
            name for name in self.actors(view) if name not in assigned and "compulsory-missions" in view.rules.special
        ]

    def complete(self, view: State, orders: Sequence[Assign | Ahead]) -> None:
        if idle := self._idle(view, orders):
            raise Illegal(f"in this scenario {idle[0]} must fly reconnaissance or coordination", "13.4")

    def forced(self, view: State) -> list[Assign | Ahead] | None:
        """A side with no such aircraft, which is no secret, is not asked."""
        return None if view.campaign or any(missions_for(view, unit) for unit in aircraft(view, self.side)) else []

    def decide(self, view: State, policy: AllocationPolicy) -> list[Assign | Ahead] | None:
        legal: list[Assign | Ahead] = []
        for order in view.intentions[self.side].allocation:
            legal += [order] if is_allowed(check_assignment, view, order, legal) else []
        return legal if policy.how == "repeat" and view.turn > 1 and not self._idle(view, legal) else None


def allocate(state: State) -> Flow[None]:
    """Neither plan touches the position until both are in (7.1)."""
    plans = yield from ask_both(Allocating("a"), Allocating("b"))
    missions: dict[Side, list[Assign]] = {side: [] for side in SIDES}
    for side in SIDES:
        for order in plans[side]:
            if isinstance(order, Assign):
                missions[side] += [
                    Assign([name], order.mission, order.zone, order.quarry, order.seek) for name in order.units
                ]
            else:
                note(state, side, order)
        state.intentions[side].allocation = missions[side]
    by_lot = "solitaire-allocation" in state.options and "compulsory-missions" not in state.rules.special
    flown = (yield from _by_the_die(missions)) if by_lot else missions
    for side in SIDES:
        for order in flown[side]:
            send_away(state, state.units[order.units[0]], order.mission, order.zone)
        lines = [f"{order.units[0]} {order.mission} in {state.pack.zones[order.zone].title}" for order in flown[side]]
        yield from tell(ALL, Allocated(SIDE_NAMES[side], lines))


def _by_the_die(missions: dict[Side, list[Assign]]) -> Flow[dict[Side, list[Assign]]]:
    """The die takes the sides' missions in the order written, until a 9 after the fourth roll (7.1)."""
    taken = dict.fromkeys(SIDES, 0)
    for rolls in count(1):
        if all(taken[side] >= len(missions[side]) for side in SIDES):
            break
        roll = yield from die("who assigns a mission")
        if roll == 9 and rolls > 4:
            break
        taken[side_rolled(roll)] += roll != 9
    return {side: missions[side][: taken[side]] for side in SIDES}


def flying_in(state: State, side: Side, zone: str, *missions: str) -> list[Unit]:
    return [unit for unit in aircraft(state, side) if unit.zone == zone and unit.duty in missions]


def send_home(units: Iterable[Unit]) -> None:
    for unit in units:
        unit.duty = "returning"


def intercept(state: State) -> Flow[None]:
    """Rival interceptors in a zone must fight, and the die says who attacks (7.2, 10.7)."""
    for zone, row in state.pack.zones.items():
        wings = {side: flying_in(state, side, zone, "interception") for side in SIDES}
        if not all(wings.values()):
            continue
        side = side_rolled((yield from die(f"who attacks over the {row.title} zone")))
        hex = next(each.hex for each in state.pack.waters.values() if each.zone == zone)
        attack, defense = (sum(anti_air_of(state, unit, hex) for unit in wings[each]) for each in (side, other(side)))
        column = column_for(state.pack.charts.interception_odds, attack, defense)
        odds = f"{attack} to {defense} ({state.pack.charts.interception_odds[column]})"
        results = yield from fight(state, f"Interception, {row.title}", wings[side], wings[other(side)], column, odds)
        for each, result in zip((side, other(side)), results, strict=True):
            yield from lose_steps(state, wings[each], result.steps)
            send_home(wings[each] if result.returns else ())


class Bouncing(YesOrNo):
    prey: list[str]

    word, standing = "bounce", BouncePolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} can bounce {', '.join(self.prey)} at no risk. Bounce, or hold?"

    def decide(self, view: State, policy: BouncePolicy) -> Proceed | Hold:
        return self.answer(policy.when == "always")


def bounce(state: State) -> Flow[None]:
    """Each side's remaining interceptors fall once on all the other missions in their zone (7.2)."""
    for zone, row in state.pack.zones.items():
        for side in SIDES:
            hunters, prey = (
                flying_in(state, side, zone, "interception"),
                flying_in(state, other(side), zone, *MISSIONS[1:]),
            )
            if hunters and prey and (yield from agrees(side, Bouncing(names(hunters), names(prey)))):
                _, result = yield from fight(state, f"Bounce, {row.title}", hunters, prey, None)
                yield from lose_steps(state, prey, result.steps)
                send_home(prey if result.returns else ())
            send_home(hunters)
