"""Air superiority, fog, interdiction and the pre-emptive strike (14.0), and the Raid's chemical strike (34.3)."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from games.fifth_corps.activation import on_map
from games.fifth_corps.artillery import air_points, require_air_points
from games.fifth_corps.events import AirStrike, Contaminated, Interdicted, Skies, Struck, Supremacy
from games.fifth_corps.friction import destroy, gain
from games.fifth_corps.orders import Contaminate, Interdict, Strike
from games.fifth_corps.policies import InterdictionPolicy
from games.fifth_corps.state import NATO, PACT, State, Unit
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, roll, tell
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, Audience, Side, other

MOST_INTERDICTION = 4


def roll_for_air(state: State) -> Flow[None]:
    """The Airpower Segment. During the Pact's supremacy the table gives only the morning's fog (14.A)."""
    air = state.air
    if not state.sheet.air_points:
        return
    if state.turn == 1:
        air.supremacy = yield from roll(6, "turns of Pact air supremacy", ALL)
        yield from tell(ALL, Supremacy(air.supremacy))
    supreme, divisor = state.turn <= air.supremacy, 1
    air.superiority, air.fog = PACT, False
    if state.morning or not supreme:
        row = state.pack.air_power[(yield from roll(6, "ground fog" if supreme else "air superiority", ALL))]
        air.fog = row.fog and state.morning
        if not supreme:
            air.superiority = None if row.superiority == "none" else row.superiority
            divisor = row.morning_divisor if state.morning else 1
    air.points = state.sheet.air_points.get(air.superiority, 0) // divisor if air.superiority else 0
    yield from tell(ALL, Skies(air.superiority, air.points, air.fog))


def is_opening(state: State) -> bool:
    """Whether the Pact may still give the orders that belong to the Airpower Segment.

    Only nuclear strikes can come between those and its initial phase, so one mail carries both.
    """
    untouched = state.phase.number == 1 and not state.phase.begun and not state.arsenal.pact_fired
    return untouched and state.stage in ("preparation", "phase")


def _require_opening(view: State, rule: str) -> None:
    if not is_opening(view):
        raise Illegal("that order belongs to the opening of a turn, before anything else is done", rule)


def check_contaminate(view: State, order: Contaminate) -> Contaminate:
    most = view.sheet.contaminated_hexes
    if not most or view.turn > 1 or view.land.contaminated:
        raise Illegal("there is one chemical strike, as the Rhein-Main Raid opens", "34.31")
    _require_opening(view, "34.31")
    if len(hexes := list(dict.fromkeys(order.hexes))) > most:
        raise Illegal(f"the strike covers {most} hexes", "34.31")
    return Contaminate(hexes)


def contaminate(state: State, order: Contaminate) -> Flow[None]:
    state.land.contaminated = list(order.hexes)
    yield from tell(ALL, Contaminated(order.hexes))


def may_strike(state: State) -> bool:
    """The strike takes all of turn 1's Air Points (35.5, 36.4)."""
    unspent = not state.air.struck and state.air.points == state.sheet.air_points.get(PACT)
    return state.sheet.strike != "none" and state.turn == 1 and unspent and is_opening(state)


def check_strike(view: State, order: Strike) -> Strike:
    sheet, grid, targets = view.sheet, view.theatre.grid, list(dict.fromkeys(order.targets))
    if not may_strike(view):
        raise Illegal("the one pre-emptive strike opens turn 1, and takes all its Air Points", "14.B")
    if len(targets) > sheet.strike_targets:
        raise Illegal(f"the strike has {sheet.strike_targets} targets at most", "14.B")
    if sheet.strike == "units":
        if any(name in grid for name in targets) or any(unit.side == PACT for unit in on_map(view, targets)):
            raise Illegal("in this scenario the strike falls on NATO units, by name", "35.51")
        return Strike(targets)
    hexes = [name if name in grid else on_map(view, [name])[0].hex for name in targets]
    for one, another in combinations(hexes, 2):
        if grid.distance(one, another) <= 2:
            raise Illegal(f"the groups round {one} and {another} overlap", "14.B", "Keep their centres 3 hexes apart.")
    return Strike(hexes)


def _bomb(unit: Unit, audience: Audience) -> Flow[None]:
    die = yield from roll(6, f"air strike on {unit.name}", audience)
    yield from tell(audience, Struck(unit.name, die))
    if unit.is_support and die == 6:
        yield from destroy(unit, "the air strike", audience)
    else:
        yield from gain([unit], min(die - (not unit.is_support), unit.maximum), "the air strike", audience)


def strike(state: State, order: Strike) -> Flow[None]:
    """A hidden battalion under the bombs is rolled for in private."""
    grid = state.theatre.grid
    state.air.struck, state.air.points = True, 0
    yield from tell(ALL, AirStrike(PACT, order.targets))
    area = {hex for centre in order.targets if centre in grid for hex in grid.within(centre, 1)}
    for unit in state.forces(NATO):
        if unit.hex in area or unit.name in order.targets:
            yield from _bomb(unit, ALL)
    for unit in state.secrets.statics.values():
        if unit.hex in area:
            yield from _bomb(unit, NATO)


def _require_interdiction(view: State, side: Side, order: Interdict, earlier: Sequence[Interdict] = ()) -> None:
    ground = Ground(view)
    require_air_points(view, side, sum(len(each.hexes) * max(1, each.points) for each in (order, *earlier)))
    for hex in order.hexes:
        if ground.holds(other(side), hex):
            raise Illegal(f"{hex} is held by the enemy", "14.2")
        placed = sum(each.points * each.hexes.count(hex) for each in (order, *earlier))
        if order.points < 1 or placed + view.air.interdiction.get(hex, 0) > MOST_INTERDICTION:
            raise Illegal(f"a hex takes 1 to {MOST_INTERDICTION} points", "14.2")


def check_interdict(view: State, order: Interdict) -> Interdict:
    if view.phase.side == NATO:
        hint = 'Write "standing interdiction at HEX..." or "standing interdiction ask".'
        raise Illegal("NATO interdicts before the Pact's initial phase", "14.2", hint)
    _require_opening(view, "14.2")
    _require_interdiction(view, PACT, order)
    return order


def interdict(state: State, order: Interdict) -> Flow[None]:
    air = state.air
    assert air.superiority is not None
    for hex in order.hexes:
        air.interdiction[hex] = air.interdiction.get(hex, 0) + order.points
        air.points -= order.points
    yield from tell(ALL, Interdicted(air.superiority, order.hexes, order.points))


def interdiction_options(view: State, side: Side, earlier: Sequence[Interdict] = ()) -> list[Option]:
    """The roads beside the enemy and at his entry hexes, which is where he is likely to go."""
    ground, spent = Ground(view), sum(len(each.hexes) * each.points for each in earlier)
    points = min(2, air_points(view, side) - spent)
    taken = {*ground.held(other(side)), *view.air.interdiction, *(hex for each in earlier for hex in each.hexes)}
    roads = [there for hex in ground.held(other(side)) for there in view.theatre.roads.get(hex, ())]
    hexes = dict.fromkeys([*roads, *view.theatre.entries[other(side)]]) if points > 0 else {}
    return [Option(Interdict([hex], points), hex, f"{points} FP") for hex in hexes if hex not in taken]


class Interdicting(Plan[State, Interdict]):
    """NATO's interdiction, which comes before the Pact's phase and so cannot share a mail with its own."""

    accepts, standing = (Interdict,), InterdictionPolicy

    def prompt(self, view: State) -> str:
        return (
            f"You have air superiority, and {view.air.points} Air Points. Those that you do not put on hexes now "
            'can help in combats. Write "interdict HEX... with N", or "pass".'
        )

    def options(self, view: State, actor: str | None, earlier: Sequence[Interdict]) -> Iterable[Option]:
        return interdiction_options(view, NATO, earlier)

    def check(self, view: State, order: Interdict, earlier: Sequence[Interdict]) -> Interdict:
        _require_interdiction(view, NATO, order, earlier)
        return order

    def decide(self, view: State, policy: InterdictionPolicy) -> list[Interdict]:
        ground, points = Ground(view), min(max(policy.points, 1), MOST_INTERDICTION, view.air.points)
        listed = dict.fromkeys(policy.hexes if policy.where == "at" else [])
        hexes = [hex for hex in listed if hex in ground.grid and not ground.holds(PACT, hex)]
        return [Interdict(hexes[: view.air.points // points], points)] if hexes else []
