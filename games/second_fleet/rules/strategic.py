"""Plays strategic air missions (7.0): the sealed allocation, interception, bounces and reconnaissance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Annotated, Any, Literal, Self, get_args

import msgspec

from games.kit.commands import Command
from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Enemy, Name
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask_both, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.units import names_of
from games.second_fleet.rules.action import DEFERRED_ORDERS
from games.second_fleet.rules.airfields import anti_air_of, check_can_fly, check_deck, send_away
from games.second_fleet.rules.cap import Patrol
from games.second_fleet.rules.combat.air import fight, lose_steps
from games.second_fleet.rules.decisions import UnitDecision, YesOrNo, flies_missions
from games.second_fleet.rules.deferred import legal_lines
from games.second_fleet.rules.detection import mark_detected, roll_needed, roll_to_detect
from games.second_fleet.rules.events import announce
from games.second_fleet.rules.invasion import Invade
from games.second_fleet.rules.mines import Mine, Mining
from games.second_fleet.rules.victory import worth
from games.second_fleet.state import SIDE_NAMES, SOVIET, Mission, State, Unit, load_orders, side_rolled

SearchKind = Literal["ships", "submarines"]
ZoneName = Annotated[str, Name("zone")]
MISSIONS: tuple[Mission, ...] = get_args(Mission)


class Allocated(Event):
    side: str
    missions: list[str]

    def text(self) -> str:
        return f"{self.side} strategic air: {'; '.join(self.missions) or 'no missions'}."


def missions_for(state: State, unit: Unit) -> list[Mission]:
    eligible = state.pack.charts.missions.get(unit.type, [])
    return [each for each in MISSIONS if each in eligible and (each != "mining" or "mines" in state.options)]


def zones_for(state: State, unit: Unit) -> list[str]:
    """Return the zones that are open to an air unit and within its range (7.1)."""
    home, barred = state.zone_of(state.hex_of(unit)), state.commands[unit.side].barred_zones
    reach = sum(state.face(unit).movement >= least for least in (26, 51, 71))
    zones = (zone for zone in state.pack.zones if zone in state.pack.zones_on[state.rules.map])
    clear = (zone for zone in zones if state.weather.get(zone) != "storm" and zone not in barred)
    return [zone for zone in clear if state.pack.zones_apart(home, zone) <= reach]


def has_sonar(state: State, unit: Unit) -> bool:
    return unit.type == "RCN" and not state.has_trait(unit, "no-sonar")


class Assign(Command[State]):
    units: list[UnitName]
    mission: Mission
    zone: ZoneName
    quarry: SearchKind | None = None
    seek: list[Enemy] = []

    syntax = "assign {units} to {mission} in [north] {zone} [sea|isles] [{quarry}] [seek {seek}]"
    help = "Send aircraft on a strategic mission for the whole day. Reconnaissance may say what to look for first."
    example = "assign P3/1 to reconnaissance in barents submarines"
    wording = (
        "recon|reconnoitre|reconnoiter|scout|search|look|patrol > reconnaissance; intercept > interception; "
        "mine > mining; coordinate > coordination; recon|recce = reconnaissance; "
        "tactical coordination|tac coord = coordination; subs|asw = submarines; surface ships = ships; "
        "zone|ocean|strategic|looking|searching =; find|to find|look for|looking for|searching for|for|target|"
        "hunting for|to locate|to look for|to search for = seek"
    )

    def check(self, view: State, side: Side, earlier: Iterable[Order] = ()) -> Self:
        if "no-strategic-air" in view.rules.special:
            raise Illegal("this scenario has no strategic air missions", "13.0")
        listed = [name for each in (*earlier, self) if isinstance(each, Assign) for name in each.units]
        for unit in (view.unit_in_play(name) for name in self.units):
            if self.mission not in missions_for(view, unit):
                hint = f"It can fly: {', '.join(missions_for(view, unit)) or 'no strategic mission'}."
                raise Illegal(f"{unit.name} cannot fly {self.mission}", "7.1", hint)
            check_can_fly(view, unit)
            if listed.count(unit.name) > 1:
                raise Illegal(f"{unit.name} has a mission already", "7.1")
            if self.zone not in view.pack.zones_on[view.rules.map]:
                raise Illegal("that zone is not on this scenario's map", "7.1")
            if view.weather.get(self.zone) == "storm":
                raise Illegal("a storm closes that zone", "17.0")
            if self.zone in view.commands[side].barred_zones:
                raise Illegal("a command failure closes that zone", "25.2")
            if self.zone not in (zones := zones_for(view, unit)):
                raise Illegal(f"{unit.name} cannot reach that zone", "7.1", f"It can reach: {', '.join(zones)}.")
            if self.quarry == "submarines" and not has_sonar(view, unit):
                raise Illegal(f"{unit.name} cannot search for submarines", "9.2")
        check_deck(view, [view.units[name] for name in listed], 1, "fly a strategic mission")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.intentions[side].allocation += [msgspec.to_builtins(self.but(units=[name])) for name in self.units]
        yield from ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor and (missions := missions_for(view, view.units[actor])):
            enemies = Counter(view.zone_of(unit.hex) for unit in view.afloat(other(side)))
            zones = sorted(zones_for(view, view.units[actor]), key=lambda zone: -enemies[zone])
            yield from (Option(cls([actor], mission, zone)) for mission in missions for zone in zones)


def _mines(orders: Iterable[object]) -> list[Mine]:
    return [order for order in orders if isinstance(order, Mine)]


def _with_miners(view: State, orders: Iterable[object]) -> State:
    """Return the position in which mines would be laid, if no mining mission is bounced."""
    missions = [order for order in orders if isinstance(order, Assign) and order.mission == "mining"]
    position = view.clone() if missions else view
    for order in missions:
        for name in order.units:
            send_away(position, position.units[name], order.mission, order.zone)
    return position


def _describe_missions(view: State, unit: Unit) -> str:
    zones = zones_for(view, unit)
    where = "any zone" if len(zones) == len(view.pack.zones_on[view.rules.map]) else ", ".join(zones) or "no zone"
    deaf = "reconnaissance" in missions_for(view, unit) and not has_sonar(view, unit)
    return f"{' or '.join(missions_for(view, unit))} in {where}{'; cannot find submarines' if deaf else ''}"


def _group_by_remark(pairs: Iterable[tuple[str, str]]) -> str:
    """Join the names that share a remark, and put the remark after them."""
    found: dict[str, list[str]] = {}
    for name, remark in pairs:
        found.setdefault(remark, []).append(name)
    return "; ".join(f"{', '.join(listed)} ({remark})" for remark, listed in found.items())


class AllocationPolicy(Policy):
    how: Literal["daily", "repeat"] = "daily"

    syntax, example = "allocation {how}", "allocation repeat"
    help = "Be asked for strategic air missions daily, or repeat the last day's where they are still legal."

    @classmethod
    def applies(cls, view: State) -> bool:
        return flies_missions(view)


class Allocating(Plan[State, Command[State]]):
    side: Side

    accepts, standing = (Assign, *DEFERRED_ORDERS), AllocationPolicy
    advice = (
        "Reconnaissance detects the enemy so that you can attack it, and coordination adds 1 to an attack. Those "
        "assigned fly no raids until tomorrow. Your orders stay sealed, and can be replaced, until your opponent's are "
        "in.",
    )

    def prompt(self, view: State) -> str:
        ready = (view.units[name] for name in self.actors(view))
        reach = _group_by_remark((unit.name, _describe_missions(view, unit)) for unit in ready)
        enemy = _group_by_remark((unit.name, view.zone_of(unit.hex)) for unit in view.afloat(other(self.side)))
        invasions = "Orders for today's invasions and mining go in this mail too. " if view.campaign else ""
        patrols = "You may also assign fighters to CAP, to guard their base. " * Patrol.is_usable(view, self.side)
        return (
            f"Choose aircraft and assign them missions for the day, or pass. {self.advice[0]} "
            f"{patrols}{invasions}Ready: {reach or 'none'}. The enemy by zone: {enemy or 'none in sight'}."
        )

    def click_prompt(self, view: State) -> str:
        enemy = _group_by_remark((unit.name, view.zone_of(unit.hex)) for unit in view.afloat(other(self.side)))
        invasions = "Order today's invasions and mining now too. " * view.campaign
        return (
            "Choose an aircraft and assign it a mission for the day, or none. Then press Seal orders. "
            f"{self.advice[0]} {invasions}The enemy by zone: {enemy or 'none in sight'}."
        )

    def usable(self, view: State) -> Sequence[type[Order]]:
        return [Assign, *(kind for kind in DEFERRED_ORDERS if kind.is_usable(view, self.side))]

    def actors(self, view: State) -> Sequence[str]:
        able = (unit for unit in view.aircraft(self.side) if missions_for(view, unit))
        return [unit.name for unit in able if is_allowed(check_can_fly, view, unit)]

    def options(self, view: State, actor: str | None, earlier: Sequence[Command[State]]) -> Iterable[Option]:
        missions: Iterable[Any] = Assign.candidates(view, self.side, actor)
        yield from (option for option in missions if is_allowed(self.check, view, option.order, earlier))
        yield from Mining(self.side).options(_with_miners(view, earlier), actor, _mines(earlier)) if actor else ()
        yield from (option for kind in DEFERRED_ORDERS for option in kind.options(view, self.side, actor))

    def check(self, view: State, order: Command[State], earlier: Sequence[Command[State]]) -> Command[State]:
        """Check a line. Nothing moves before today's invasions and mining, so those are checked in full."""
        if isinstance(order, Assign):
            return order.check(view, self.side, earlier)
        order.check(view, self.side)
        if isinstance(order, Invade):
            order.verify(view, self.side)
        if isinstance(order, Mine):
            Mining(self.side).check(_with_miners(view, earlier), order, _mines(earlier))
        return order

    def _idle(self, view: State, orders: Sequence[Command[State]]) -> list[str]:
        """Return the aircraft that the scenario obliges to fly, and that have no mission."""
        assigned = {name for order in orders if isinstance(order, Assign) for name in order.units}
        obliged = self.actors(view) if "compulsory-missions" in view.rules.special else ()
        return [name for name in obliged if name not in assigned]

    def complete(self, view: State, orders: Sequence[Command[State]]) -> None:
        if idle := self._idle(view, orders):
            raise Illegal(f"in this scenario {idle[0]} must fly reconnaissance or coordination", "13.4")

    def forced(self, view: State) -> list[Command[State]] | None:
        """Skip a side that has no aircraft for these missions, which is no secret."""
        return None if view.campaign or any(missions_for(view, unit) for unit in view.aircraft(self.side)) else []

    def decide(self, view: State, policy: AllocationPolicy) -> list[Command[State]] | None:
        legal = legal_lines(self, view, load_orders(view.intentions[self.side].allocation, Assign))
        return legal if policy.how == "repeat" and view.turn > 1 and not self._idle(view, legal) else None


def allocate(state: State) -> Flow[None]:
    """Ask both sides for sealed allocations, and apply them only when both are in (7.1)."""
    plans = yield from ask_both(Allocating("a"), Allocating("b"))
    for side in SIDES:
        state.intentions[side].allocation = []
        for order in plans[side]:
            yield from order.carry_out(state, side)
    missions = {side: load_orders(state.intentions[side].allocation, Assign) for side in SIDES}
    by_lot = "solitaire-allocation" in state.options and "compulsory-missions" not in state.rules.special
    flown = (yield from _roll_for_missions(missions)) if by_lot else missions
    for side in SIDES:
        for order in flown[side]:
            send_away(state, state.units[order.units[0]], order.mission, order.zone)
        lines = [f"{order.units[0]} {order.mission} in {state.pack.zones[order.zone].title}" for order in flown[side]]
        yield from tell(ALL, Allocated(SIDE_NAMES[side], lines))


def _roll_for_missions(missions: dict[Side, list[Assign]]) -> Flow[dict[Side, list[Assign]]]:
    """Return the missions flown. A die takes them in the order written, until a 9 after the fourth roll (7.1)."""
    taken = dict.fromkeys(SIDES, 0)
    for rolls in count(1):
        if all(taken[side] >= len(missions[side]) for side in SIDES):
            break
        roll = yield from d10("who assigns a mission")
        if roll == 9 and rolls > 4:
            break
        taken[side_rolled(roll)] += roll != 9
    return {side: missions[side][: taken[side]] for side in SIDES}


def flying_in(state: State, side: Side, zone: str, *missions: str) -> list[Unit]:
    return [unit for unit in state.aircraft(side) if unit.zone == zone and unit.duty in missions]


def send_home(units: Iterable[Unit]) -> None:
    for unit in units:
        unit.duty = "returning"


def intercept(state: State) -> Flow[None]:
    """Make rival interceptors in each zone fight. A die says who attacks (7.2, 10.7)."""
    for zone, row in state.pack.zones.items():
        wings = {side: flying_in(state, side, zone, "interception") for side in SIDES}
        if not all(wings.values()):
            continue
        side = side_rolled((yield from d10(f"who attacks over the {row.title} zone")))
        hex = next(each.hex for each in state.pack.waters.values() if each.zone == zone)
        attack, defense = (sum(anti_air_of(state, unit, hex) for unit in wings[each]) for each in (side, other(side)))
        odds = (state.pack.charts.interception_odds, attack, defense)
        dimmed = sum(anti_air_of(state, unit, hex) - state.face(unit).anti_air for unit in wings[SOVIET])
        notes = [f"Soviet {dimmed} darkness"] * bool(dimmed)
        results = yield from fight(state, f"Interception, {row.title}", wings[side], wings[other(side)], odds, notes)
        for each, result in zip((side, other(side)), results, strict=True):
            yield from lose_steps(state, wings[each], result.steps)
            send_home(wings[each] if result.returns else ())


class BouncePolicy(Policy):
    when: Literal["always", "never"] = "always"

    syntax, example = "bounce {when}", "bounce never"
    help = "Whether interceptors attack the enemy's other missions in their zone."
    wording = "interceptor|enemy|reconnaissance|recon ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return flies_missions(view, "interception")


class Bouncing(YesOrNo):
    prey: list[str]

    word, standing = "bounce", BouncePolicy

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} can bounce {', '.join(self.prey)} at no risk. Bounce, or hold?"

    def decide(self, view: State, policy: BouncePolicy) -> Order:
        return self.answer(policy.when == "always")


def bounce(state: State) -> Flow[None]:
    """Let each side's remaining interceptors attack the enemy's other missions in their zone once (7.2)."""
    for zone, row in state.pack.zones.items():
        for side in SIDES:
            hunters = flying_in(state, side, zone, "interception")
            prey = flying_in(state, other(side), zone, *MISSIONS[1:])
            if hunters and prey and (yield from Bouncing(side, names_of(hunters), names_of(prey)).agrees()):
                _, result = yield from fight(state, f"Bounce, {row.title}", hunters, prey, None)
                yield from lose_steps(state, prey, result.steps)
                send_home(prey if result.returns else ())
            send_home(hunters)


def search_targets(state: State, scout: Unit, first: SearchKind = "ships") -> list[Unit]:
    """Return what a scout could still find in its zone, the most valuable or most easily found first."""
    enemy = [unit for unit in state.afloat(other(scout.side)) if unit.detected != "strategic"]
    enemy = [unit for unit in enemy if state.zone_of(unit.hex) == scout.zone]
    ships, stacks = [unit for unit in enemy if unit.arm == "surface"], Counter[str]()
    for ship in ships:
        stacks[ship.hex] += worth(state, ship)
    ships.sort(key=lambda ship: (bool(ship.detected), -stacks[ship.hex]))
    boats = [unit for unit in enemy if unit.arm == "submarine" and state.terrain_of(unit.hex) != "pack-ice"]
    boats.sort(key=lambda boat: -worth(state, boat) * (1 + roll_needed(state, boat)))
    boats = boats if has_sonar(state, scout) else []
    return [*ships, *boats] if first == "ships" else [*boats, *ships]


class Search(Order):
    quarry: SearchKind | None = None
    target: Enemy | None = None
    scout: UnitName | None = None

    syntax = "search [{quarry}] [at {target}] [with {scout}]"
    help = "Use a reconnaissance aircraft on the best target of a kind, or on the one that you name."
    example = "search at Frnze"
    wording = "look|hunt|detect|find|locate; subs = submarines; surface|surface ships = ships"


class SearchPolicy(Policy):
    quarry: SearchKind = "ships"

    syntax, example = "search {quarry}", "search submarines"
    help = "What reconnaissance looks for first, where its `assign` order does not say."
    wording = "look|hunt; subs = submarines; surface ships = ships; reconnaissance|recon|first ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return flies_missions(view, "reconnaissance")


class Searching(UnitDecision):
    others: list[str] = []
    """Lists the scouts that have yet to search, any of which may go first (9.2)."""

    accepts, standing = (Search, Hold), SearchPolicy

    def prompt(self, view: State) -> str:
        scout = view.units[self.units[0]]
        later = f' Add "with" to search first with one of {", ".join(self.others)}.' if self.others else ""
        return f"{scout.name} searches the {view.pack.zones[scout.zone].title} zone. What does it look for?{later}"

    def choices(self, view: State) -> Iterable[Option]:
        scout = view.units[self.units[0]]
        named = [Option(Search(target=unit.name), unit.hex) for unit in search_targets(view, scout)]
        for name in self.others:
            named += [
                Option(Search(None, unit.name, name), unit.hex) for unit in search_targets(view, view.units[name])
            ]
        return [Option(Search("ships")), *([Option(Search("submarines"))] if has_sonar(view, scout) else []), *named]

    def verify(self, view: State, order: Search) -> Search:
        if order.scout and order.scout not in (*self.units, *self.others):
            raise Illegal(f"{order.scout} has no search to make", "9.2")
        scout = view.units[order.scout or self.units[0]]
        if order.quarry == "submarines" and not has_sonar(view, scout):
            raise Illegal(f"{scout.name} cannot search for submarines", "9.2")
        if order.target and all(unit.name != order.target for unit in search_targets(view, scout)):
            raise Illegal(f"{scout.name} cannot search for {order.target}", "9.2")
        return order

    def decide(self, view: State, policy: SearchPolicy) -> Search:
        scout = view.units[self.units[0]]
        missions = load_orders(view.intentions[self.side].allocation, Assign)
        order = next((each for each in missions if scout.name in each.units), None)
        findable = {unit.name for unit in search_targets(view, scout)}
        if sought := [name for name in (order.seek if order else ()) if name in findable]:
            return Search(target=sought[0])
        return Search((order and _kind_wanted(view, order)) or policy.quarry if has_sonar(view, scout) else "ships")


def _kind_wanted(view: State, order: Assign) -> SearchKind | None:
    """Return the kind that a mission searches for. If it only names a unit to seek, take that unit's kind."""
    kinds: dict[str, SearchKind] = {"surface": "ships", "submarine": "submarines"}
    sought = (kinds.get(view.units[name].arm) for name in order.seek)
    return order.quarry or next(sought, None)


def search(state: State) -> Flow[None]:
    """Play a side's searches (7.3). By default scouts without sonar go first, leaving the others for submarines."""
    scouts = [unit for unit in state.aircraft(state.side) if unit.duty == "reconnaissance"]
    scouts.sort(key=lambda unit: has_sonar(state, unit))
    while scouts:
        scout = scouts[0]
        if state.blind or search_targets(state, scout):
            order = yield from Searching(scout.side, [scout.name], names_of(scouts[1:])).ask()
            if isinstance(order, Search):
                scout = state.units[order.scout or scout.name]
                yield from _resolve_search(state, scout, order)
        scout.duty = "returning"
        scouts.remove(scout)


def _resolve_search(state: State, scout: Unit, order: Search) -> Flow[None]:
    found = search_targets(state, scout, order.quarry or "ships")
    if state.blind:
        # Turning to the other kind, or passing over a boat in sight, would show what is or is not there.
        wanted = "submarine" if order.quarry == "submarines" else "surface"
        found = [unit for unit in found if unit.arm == wanted]
        found.sort(key=lambda unit: unit.arm == "submarine" and not state.is_seen(unit))
    target = state.units[order.target] if order.target else found[0] if found else None
    if target and target.arm == "surface":
        yield from mark_detected(state, target, "strategic", scout.name)
    elif target:
        yield from roll_to_detect(state, target, scout.name, [])
    if not target or not state.is_seen(target):
        yield from announce(f"{scout.name} found nothing.", scout.side)
