"""Setting up: one mail from each side, for a scenario (13.0, 15.0) or for the campaign (28.0)."""

from collections.abc import Iterable, Iterator, Sequence

from games.kit.errors import Illegal, is_allowed
from games.kit.flow import Flow, ask_plan, tell
from games.kit.orders import Order
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, SIDES, Side
from games.second_fleet.ahead import check_ahead, note, usable_ahead
from games.second_fleet.choices import nearest_first, pick_hex
from games.second_fleet.events import Announced, Dropped, Placed
from games.second_fleet.forces import (
    area_words,
    check_placing,
    forces_of,
    is_free,
    is_in_area,
    preparedness,
    put,
    waiting_in,
)
from games.second_fleet.groups import check_grouping, regroup
from games.second_fleet.orders import Adopt, Deploy, Depth, Form, HeavyWing, Patrol, Swap
from games.second_fleet.politics import STRATEGIES
from games.second_fleet.reinforcements import thaw
from games.second_fleet.state import SIDE_NAMES, SOVIET, State, Unit
from games.second_fleet.units import aircraft, audience_of, die, names, new_unit, side_rolled

Preparation = Deploy | Swap | HeavyWing | Adopt | Form | Patrol | Depth
_HEXES_OFFERED = 60


def place_rigid_units(state: State) -> None:
    """A higher Preparedness Level also deploys the reinforcement groups that its marker starts beyond (26.0)."""
    start = state.pack.charts.reinforcement_start[preparedness(state.options)]
    for entry, force in enumerate(forces_of(state)):
        if force.box <= start and not is_free(force) and (units := waiting_in(state, entry)):
            put(state, units, thaw(state, units, force.hexes[0]))


def unplaced(state: State, side: Side) -> list[list[Unit]]:
    """Each unit that is free to set up, or all of a line that sets up together."""
    lots: list[list[Unit]] = []
    for entry, force in enumerate(forces_of(state)):
        if force.side == side and is_free(force) and (units := waiting_in(state, entry)):
            lots += [units] if force.together else [[unit] for unit in units]
    return lots


def ready_hex(state: State, unit: Unit) -> str:
    force = forces_of(state)[unit.entry]
    fellows = [each.name for each in state.units.values() if each.entry == unit.entry]
    hexes = force.ready or force.hexes
    return hexes[min(fellows.index(unit.name), len(hexes) - 1)]


def legal_hexes(state: State, lot: Sequence[Unit], near: str) -> Iterator[str]:
    force = forces_of(state)[lot[0].entry]
    area = nearest_first(state, near, (hex for hex in state.board.grid if is_in_area(state, force, hex)))
    return (hex for hex in area if is_allowed(check_placing, state, lot, hex))


def lots_named(state: State, side: Side, order: Deploy) -> list[list[Unit]]:
    lots = [lot for lot in unplaced(state, side) if set(names(lot)) & set(order.units)]
    if missing := set(order.units) - {unit.name for lot in lots for unit in lot}:
        raise Illegal(f"{min(missing)} is not waiting to be set up")
    return lots


def _swap(state: State, order: Swap) -> None:
    """24.4, and the optional deployment of 28.3."""
    one, another = (state.units.get(name) for name in (order.unit, order.other))
    if not one or not another or one.arm == "air" or (one.type, one.nation) != (another.type, another.nation):
        raise Illegal("only ships or submarines of one type and nation can change places", "28.3")
    future = {one.counter, another.counter} & set(state.pack.charts.future_combatants)
    if not future and "free-substitution" not in state.options:
        raise Illegal("this match is not played with the free-substitution option", "28.3")
    places = [(unit.entry, unit.status, unit.hex) for unit in (another, one)]
    for unit, place in zip((one, another), places, strict=True):
        unit.entry, unit.status, unit.hex = place
        for each in state.units.values():
            if each.carrier == unit.name and each.status != "left":
                each.status = unit.status


def _make_heavy(state: State, order: HeavyWing) -> None:
    """24.3."""
    carrier, change = state.units.get(order.carrier), state.pack.charts.heavy_wing
    if "heavy-wings" not in state.options or not carrier or (carrier.type, carrier.nation) != ("CV", "US"):
        raise Illegal("a heavy wing takes a US carrier and the heavy-wings option", "24.3")
    wing = [unit for unit in state.units.values() if unit.carrier == carrier.name and unit.status != "left"]
    if len(wing) < len(state.pack.fronts[carrier.counter].wing):
        raise Illegal(f"{carrier.name} has a heavy wing already", "24.3")
    for counter in change["remove"]:
        next(unit for unit in wing[::-1] if unit.counter == counter and unit.status != "left").status = "left"
    for counter in change["add"]:
        unit = new_unit(state.pack.fronts[counter], state.units, numbered=True)
        unit.carrier, unit.status, state.units[unit.name] = carrier.name, carrier.status, unit


def prepare(state: State, side: Side, order: Preparation) -> None:
    """Check and carry out one line, as far as it can be before the enemy sets up."""
    if isinstance(order, Deploy):
        for lot in lots_named(state, side, order):
            check_placing(state, lot, order.hexes[0])
            put(state, lot, order.hexes[0])
    elif isinstance(order, Swap):
        _swap(state, order)
    elif isinstance(order, HeavyWing):
        _make_heavy(state, order)
    elif isinstance(order, Adopt):
        if side != SOVIET or not state.campaign:
            raise Illegal("only the Soviet player in the campaign has a strategy", "27.0")
        state.politics.original = state.politics.current = order.strategy
    elif isinstance(order, Form):
        if not state.campaign:
            raise Illegal("in a scenario, groups are formed as your first surface segment opens", "6.2")
        check_grouping(state, side, order)
    else:
        check_ahead(state, side, order)


class SettingUp(Plan[State, Preparation]):
    side: Side

    accepts = (Deploy, Patrol, Form, Depth, Adopt, Swap, HeavyWing)

    def prompt(self, view: State) -> str:
        entries = dict.fromkeys(lot[0].entry for lot in unplaced(view, self.side))
        lines = [
            f"{', '.join(names(waiting_in(view, each)))}: {area_words(view, forces_of(view)[each])}" for each in entries
        ]
        placing = f"Set up. Units that you leave out take their ready places. {'; '.join(lines)}. " if lines else ""
        strategy = f"Choose a strategy: {', '.join(STRATEGIES)}. " if view.campaign and self.side == SOVIET else ""
        return (
            f"{strategy}{placing}You may assign fighters to CAP, once they are placed. {view.rules.objective}".strip()
        )

    def usable(self, view: State) -> Sequence[type[Order]]:
        wanted: dict[type[Order], object] = {
            Deploy: unplaced(view, self.side),
            Patrol: Patrol in usable_ahead(view, self.side),
            Form: view.campaign,
            Depth: "deep-mode" in view.options,
            Adopt: view.campaign and self.side == SOVIET,
            Swap: {"future-combatants", "free-substitution"} & set(view.options),
            HeavyWing: "heavy-wings" in view.options and self.side != SOVIET,
        }
        return [kind for kind, needed in wanted.items() if needed]

    def actors(self, view: State) -> Sequence[str]:
        fighters = [unit.name for unit in aircraft(view, self.side) if unit.type in ("INT", "AEW")]
        return [*(lot[0].name for lot in unplaced(view, self.side)), *fighters]

    def after(self, view: State, earlier: Sequence[Preparation]) -> State:
        position = view.clone()
        for order in earlier:
            prepare(position, self.side, order)
        return position

    def options(self, view: State, actor: str | None, earlier: Sequence[Preparation]) -> Iterable[Option]:
        position = self.after(view, earlier)
        if actor is None:
            return [Option(order) for order in self._choices(position) if is_allowed(self.check, view, order, earlier)]
        for lot in unplaced(position, self.side):
            if actor in names(lot):
                return [
                    Option(Deploy([actor], [hex]), hex)
                    for hex in legal_hexes(position, lot, ready_hex(position, lot[0]))
                ]
        return [Option(Patrol([actor]))] if is_allowed(check_ahead, position, self.side, Patrol([actor])) else []

    def _choices(self, view: State) -> Iterator[Preparation]:
        ships = [unit for unit in view.units.values() if unit.side == self.side and unit.arm == "surface"]
        spares = [ship for ship in ships if ship.entry < 0]
        yield from (Adopt(strategy) for strategy in STRATEGIES)
        yield from (HeavyWing(ship.name) for ship in ships if ship.type == "CV")
        yield from (
            Swap(ship.name, new.name) for new in spares for ship in ships if ship.type == new.type and ship is not new
        )

    def check(self, view: State, order: Preparation, earlier: Sequence[Preparation]) -> Preparation:
        if isinstance(order, Swap) and any(isinstance(each, Deploy | Form | Patrol | Depth) for each in earlier):
            raise Illegal("write every swap before the orders that place or use units")
        self.after(view, [*earlier, order])
        return order

    def forced(self, view: State) -> list[Preparation] | None:
        """Where an allocation follows, CAP can be ordered with that."""
        patrols = "no-strategic-air" in view.rules.special and self.actors(view)
        refits = {"heavy-wings", "future-combatants", "free-substitution"} & set(view.options)
        return None if patrols or refits or unplaced(view, self.side) else []


def set_up(state: State, side: Side) -> Flow[None]:
    for order in (yield from ask_plan(side, SettingUp(side))):
        if isinstance(order, Deploy | Form):
            state.intentions[side].noted.append(order)
        elif isinstance(order, Patrol | Depth):
            note(state, side, order)
        else:
            prepare(state, side, order)
            yield from tell(ALL, Announced(f"{SIDE_NAMES[side]} set-up: {order}."))
    while not state.campaign and unplaced(state, side):
        yield from _place_next(state, side)


def _place_next(state: State, side: Side) -> Flow[None]:
    """The side's orders go first, in the order written. If every hex wished for is taken, the nearest serves."""
    lots, wishes = unplaced(state, side), [each for each in state.intentions[side].noted if isinstance(each, Deploy)]
    ordered = ((lot, wish.hexes) for wish in wishes for lot in lots if set(names(lot)) & set(wish.units))
    lot, hexes = next(ordered, (lots[0], [ready_hex(state, lots[0][0])]))
    hex = next((hex for hex in hexes if is_allowed(check_placing, state, lot, hex)), None)
    if hex is None:
        found = legal_hexes(state, lot, hexes[0])
        nearest = [each for _, each in zip(range(1 if state.blind else _HEXES_OFFERED), found, strict=False)]
        hex = (
            (yield from pick_hex(side, f"{lot[0].name} cannot set up in {hexes[0]}.", nearest)) if nearest else hexes[0]
        )
    put(state, lot, hex)
    yield from tell(audience_of(state, lot), Placed(names(lot), state.board.label(hex)))


def finish_set_up(state: State) -> Flow[None]:
    """In the campaign the die takes each side's wishes in turn, and then groups are formed (28.3)."""
    for side in SIDES if state.campaign else ():
        command, level, charts = state.commands[side], preparedness(state.options), state.pack.charts
        command.box, command.reserves.paratroops = charts.reinforcement_start[level], charts.paratroops[level][side]
        command.reserves.commandos = yield from die(f"{SIDE_NAMES[side]} commandos")
    while waiting := [side for side in SIDES if unplaced(state, side)]:
        yield from _place_next(state, side_rolled((yield from die("who sets up next"))) if waiting[1:] else waiting[0])
    for side in SIDES:
        noted = state.intentions[side].noted
        state.intentions[side].noted = [order for order in noted if not isinstance(order, Deploy | Form)]
        for order in (each for each in noted if isinstance(each, Form)):
            try:
                check_grouping(state, side, order)
            except Illegal as error:
                yield from tell(side, Dropped(str(order), error.reason))
            else:
                yield from regroup(state, side, order)
