"""Runs the Air Superiority Phase (29.8)."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, ask_both, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.choices import ChoosingTarget, choose
from games.sacred_oil.rules.air.dogfight import AreaWon, Wing, apply_result, early_warning, fire, numbers_bonus
from games.sacred_oil.rules.air.landing import offer_landing, radii_used
from games.sacred_oil.rules.air.line_up import LiningUp, line_up
from games.sacred_oil.rules.commands import AirCommand, AirPolicy, LodgedOrder, RoutineDecision
from games.sacred_oil.rules.theatre.chemical import is_grounded
from games.sacred_oil.rules.theatre.politics import at_war, may_attack_from
from games.sacred_oil.state import Area, Squadron, State

_MOST_SQUADRONS, _MOST_ROUNDS, _MOST_RANKED = 15, 30, 20


class MarkersPlaced(Event):
    zones: list[str]
    says = "Air superiority is contested over the megahexes of {zones}."


class Allocated(Event):
    zone: str
    soviet: list[str]
    american: list[str]

    def text(self) -> str:
        return (
            f"Over {self.zone}: {', '.join(self.soviet) or 'nothing'} against {', '.join(self.american) or 'nothing'}."
        )


class Contest(LodgedOrder, AirCommand):
    hexes: list[Hex] = []

    syntax = "contest [{hexes}]"
    help = "Rank the megahexes, by any hex in each, for your air superiority markers. The list stands until changed."
    example = "contest I4030 I4039"
    wording = "air superiority|superiority|air ="
    phase = "markers"

    def check(self, view: State, side: Side) -> Self:
        if not view.factions[side].air_markers or len(self.hexes) > _MOST_RANKED:
            raise Illegal(f"you have {view.factions[side].air_markers} marker(s), and may rank 20 places", "29.8.2")
        return self

    def execute(self, state: State, side: Side) -> Flow[None]:
        state.secrets[side].contested = list(self.hexes)
        yield from ()

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        sites = [*view.sheet.objectives, *(unit.at for unit in view.units_of(other(side)) if unit.at in view.grid)]
        return [] if actor else [Option(cls([zone]), zone, "air") for zone in dict.fromkeys(map(view.geo.zone, sites))]


class Markers(Policy):
    way: Literal["ranked"] = "ranked"

    syntax = "markers {way}"
    help = "Air superiority markers go down from your `contest` list. With `ask` you place each in turn."
    example = "markers ranked"

    @classmethod
    def applies(cls, view: State) -> bool:
        return bool(view.sheet.air_markers) and AirPolicy.applies(view)


class PlacingMarker(RoutineDecision):
    accepts, standing = (Contest, Hold), Markers

    def prompt(self, view: State) -> str:
        placed = listed(map(view.geo.label, view.areas), empty="none")
        return f"Place an air superiority marker with contest, or hold and place no more this turn. So far: {placed}."

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Contest([zone]), zone, "air") for zone in view.geo.megahexes if zone not in view.areas]

    def verify(self, view: State, order: Contest) -> Contest:
        if not (free := [zone for zone in map(view.geo.zone, order.hexes) if zone not in view.areas]):
            raise Illegal("name a hex in a megahex that has no marker yet", "29.8.2")
        return Contest(free[:1])

    def decide(self, view: State, policy: Markers) -> Order:
        wishes = Contest(view.secrets[self.side].contested)
        return wishes if is_allowed(self.verify, view, wishes) else Hold()


def place_markers(state: State) -> Flow[None]:
    """Let the sides place their markers alternately. One that declines places no more (29.8.2)."""
    left = {side: state.factions[side].air_markers for side in SIDES}
    while placing := [side for side in SIDES if left[side] > 0]:
        for side in placing:
            order = yield from ask(side, PlacingMarker(side))
            left[side] = left[side] - 1 if isinstance(order, Contest) else 0
            if isinstance(order, Contest):
                state.areas[order.hexes[0]] = Area(side)
    if state.areas:
        yield from tell(ALL, MarkersPlaced([state.geo.label(zone) for zone in state.areas]))


class Assign(Order):
    units: list[Unit]
    hex: Hex

    syntax = "assign {units} to {hex}"
    help = "Send fighters and AEW to the air superiority area that holds a hex. They line up in the order assigned."
    example = "assign F-15/1 F-15/2 E-3/1 to I4030"
    wording = "cap|air superiority|superiority|air cover|over ="

    @classmethod
    def suits(cls, view: State, unit: str) -> bool:
        return unit in view.squadrons


class Allocation(Policy):
    when: Literal["each-turn", "repeat"] = "each-turn"

    syntax = "allocation {when}"
    help = "`repeat` sends the same squadrons to the same areas as last turn, as far as it can, and saves a mail."
    example = "allocation repeat"

    @classmethod
    def applies(cls, view: State) -> bool:
        return bool(view.sheet.air_markers) and AirPolicy.applies(view)


def _likely_foe(view: State, squadron: Squadron) -> str | None:
    """Return an enemy nation for a fighter, preferring one that its host lets it attack (40.4.3)."""
    row = view.aircraft(squadron)
    foes = [nation for nation in view.sheet.sides if row.role == "fighter" and at_war(view, row.nation, nation)]
    return min(foes, key=lambda nation: not may_attack_from(view, squadron.at, nation), default=None)


class Allocating(Plan[State, Assign]):
    side: Side
    accepts, standing = (Assign,), Allocation

    def prompt(self, view: State) -> str:
        return (
            f"Assign fighters to the air superiority areas around {listed(map(view.geo.label, view.areas))}. Your "
            "opponent is choosing at the same time. Squadrons that win an area can intercept and escort all turn; "
            "none that you assign can fly any other mission."
        )

    def actors(self, view: State) -> Sequence[str]:
        return [each.name for each in view.squadrons_of(self.side) if view.role(each) in ("fighter", "aew")]

    def entry_hexes(self, view: State, actor: str) -> dict[str, list[str]]:
        return {"assign": [zone for zone in view.areas if zone in view.grid]}

    def options(self, view: State, actor: str | None, earlier: Sequence[Assign]) -> Iterable[Option]:
        orders = (Assign([actor], zone) for zone in view.areas if actor)
        return [Option(order, order.hex) for order in orders if self.allows(view, order, earlier)]

    def allows(self, view: State, order: Assign, earlier: Sequence[Assign]) -> bool:
        return is_allowed(self.check, view, order, earlier)

    def check(self, view: State, order: Assign, earlier: Sequence[Assign]) -> Assign:
        zone = view.geo.zone(order.hex)
        if zone not in view.areas:
            raise Illegal(f"{order.hex} is in no air superiority area", "29.8.3", f"They are {listed(view.areas)}.")
        require_distinct([name for each in (*earlier, order) for name in each.units])
        for squadron in [air.own_squadron(view, self.side, name) for name in order.units]:
            air.require_ready(view, squadron, "superiority", _likely_foe(view, squadron))
            air.require_range(view, squadron, "superiority", zone)
        air.require_stores(view, self.side, [name for each in (*earlier, order) for name in each.units])
        there = [name for each in (*earlier, order) if view.geo.zone(each.hex) == zone for name in each.units]
        if not 0 < sum(view.pack.squadrons[name].role == "fighter" for name in there) <= _MOST_SQUADRONS:
            raise Illegal("an area takes up to 15 fighter squadrons, and AEW only after the first of them", "29.8.3")
        return Assign(order.units, zone)

    def decide(self, view: State, policy: Allocation) -> list[Assign] | None:
        last, orders = view.secrets[self.side].allocation, list[Assign]()
        for order in (Assign([name], zone) for zone, names in last.items() for name in names):
            orders += [order] if self.allows(view, order, orders) else []
        return orders if policy.when == "repeat" else None


def allocate(state: State) -> Flow[None]:
    plans = yield from ask_both(Allocating("a"), Allocating("b"))
    for side in SIDES:
        allocation = state.secrets[side].allocation = {}
        for order in plans[side]:
            allocation.setdefault(order.hex, []).extend(order.units)


def contest(state: State) -> Flow[None]:
    for zone in list(state.areas):
        wings = {}
        for side in SIDES:
            wings[side] = yield from _launch(state, side, zone)
        yield from tell(ALL, Allocated(state.geo.label(zone), *(_present(state, side, zone) for side in SIDES)))
        radii = {side: radii_used(state, _present(state, side, zone), "superiority", zone) for side in SIDES}
        for side in SIDES:
            yield from _flak(state, wings[side], zone)
        yield from _fight(state, wings, zone)
        yield from _award_area(state, wings, zone)
        for side in SIDES:
            yield from offer_landing(state, side, zone, radii[side])


def leave_areas(state: State) -> Flow[None]:
    """Land the squadrons that held the air, as the turn ends (29)."""
    for zone in list(state.areas):
        for side in SIDES:
            radii = radii_used(state, _present(state, side, zone), "superiority", zone)
            for name in radii:
                state.squadrons[name].area = ""
            yield from offer_landing(state, side, zone, radii)
    state.areas = {}


def _present(state: State, side: Side, zone: str) -> list[str]:
    return sorted(each.name for each in state.squadrons_of(side) if each.area == zone)


def _launch(state: State, side: Side, zone: str) -> Flow[Wing]:
    fighters, extended = [], []
    for squadron in air.flying(state, state.secrets[side].allocation.get(zone, [])):
        if (yield from is_grounded(state, squadron)) or not air.draw_stores(state, squadron):
            continue
        extended += [squadron.name] if air.is_extended(state, squadron, "superiority", zone) else []
        fighters += [squadron.name] if state.role(squadron) == "fighter" else []
        squadron.area = zone
    return Wing(fighters, extended, early_warning(state, side, zone, fighters))


def _airborne(state: State, wing: Wing) -> list[Squadron]:
    return [squadron for squadron in air.flying(state, wing.squadrons) if squadron.area]


def _flak(state: State, wing: Wing, zone: str) -> Flow[None]:
    """Fire heavy flak at an area's fighters. No squadron is fired at twice until all have been fired at once."""
    squadrons = _airborne(state, wing)
    if not squadrons:
        return
    side = other(squadrons[0].side)
    if (keep := (yield from flak.ask_to_fire(state, side, zone))) is None:
        return
    shots, waiting = (
        flak.shots_at(wing.squadrons, flak.heavy_in(state, squadrons, zone, keep, ships=False), {}),
        list[str](),
    )
    while shot := (yield from flak.next_shot(state, side, f"the fighters over {state.geo.label(zone)}", shots, keep)):
        waiting = waiting or names_of(sorted(_airborne(state, wing), key=lambda each: state.aircraft(each).evasion))
        question = ChoosingTarget(side, f"At which squadron does {shot.label} fire?", waiting, waiting[0], shot.label)
        target = state.squadrons[(yield from choose(question))]
        waiting = [name for name in waiting if name != target.name]
        yield from flak.shoot(state, shot.battery, [target], {})
        yield from apply_result(state, target, "none")


def _are_enemies(state: State, ours: list[Squadron], theirs: list[Squadron]) -> bool:
    return any(flak.is_hostile(state, state.nation(each), theirs) for each in ours)


def _fight(state: State, wings: dict[Side, Wing], zone: str) -> Flow[None]:
    """Fight rounds of air combat, lined up afresh for each. A squadron with nobody opposite holds its fire."""
    for number in range(_MOST_ROUNDS):
        ours, theirs = (_airborne(state, wings[side]) for side in SIDES)
        if not _are_enemies(state, ours, theirs):
            return
        purpose = f"for round {number + 1} over {state.geo.label(zone)}"
        lines = yield from line_up(LiningUp("a", purpose, names_of(ours)), LiningUp("b", purpose, names_of(theirs)))
        for side, line in zip(SIDES, lines, strict=True):
            wings[side] = wings[side]._replace(squadrons=line.units)
        red, blue = wings["a"], wings["b"]
        ours, theirs = _airborne(state, red), _airborne(state, blue)
        edge = numbers_bonus(state, red, blue)
        for one, another in zip(ours, theirs, strict=False):
            on_another = yield from fire(state, one, another, red, blue, edge)
            on_one = yield from fire(state, another, one, blue, red, -edge)
            yield from apply_result(state, another, on_another)
            yield from apply_result(state, one, on_one)


def _award_area(state: State, wings: dict[Side, Wing], zone: str) -> Flow[None]:
    holders = [side for side in SIDES if _airborne(state, wings[side])]
    owner = holders[0] if len(holders) == 1 else None
    for squadron in state.squadrons.values():
        if squadron.area == zone and squadron.side != owner:
            squadron.area, squadron.used = "", True
    if owner:
        state.areas[zone].owner = owner
    else:
        del state.areas[zone]
    yield from tell(ALL, AreaWon(state.geo.label(zone), {"a": "Soviet side", "b": "US side", None: "nobody"}[owner]))
