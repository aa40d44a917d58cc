"""Sets up a scenario (13.0, 15.0) or the campaign (28.0), with one mail from each side."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, ClassVar, Literal, Self

from games.kit.commands import Command, Decision
from games.kit.dice import d10
from games.kit.errors import Illegal, is_allowed
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow, ask, ask_plan, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option, Plan
from games.kit.sides import SIDES, Side, other
from games.kit.units import names_of
from games.second_fleet.rules.activation import MARKERS, Form, is_overstacked, regroup
from games.second_fleet.rules.airfields import has_room
from games.second_fleet.rules.cap import Patrol
from games.second_fleet.rules.decisions import OptionalPolicy, owns, pick_hex
from games.second_fleet.rules.deep import Depth
from games.second_fleet.rules.deferred import Dropped, legal_lines
from games.second_fleet.rules.events import Placed, announce
from games.second_fleet.rules.forces import forces_of, nearest_open_water, place_units, preparedness, waiting_in
from games.second_fleet.schema import STRATEGIES, Force, Strategy
from games.second_fleet.state import SIDE_NAMES, SOVIET, State, Unit, load_orders, new_unit, side_rolled

_HEXES_OFFERED = 60


def is_free(force: Force) -> bool:
    return not force.box and (len(force.hexes) != 1 or bool(force.terrain))


def describe_area(state: State, force: Force) -> str:
    label, zones = state.board.label, " or ".join(state.pack.zones[zone].title for zone in force.zones)
    airfields = [hex for hex in state.bases if force.airfields_in and is_in_area(state, force, hex)]
    places = [
        *map(label, (*force.hexes, *airfields)),
        *([f"within {force.within} of {label(force.near)}"] if force.near else []),
        *([f"in the {zones} zone"] if zones else []),
    ]
    terrain = f"{' or '.join(force.terrain)} hexes " if force.terrain else ""
    apart = {"no": "", "alone": ", each alone", "from-enemy": ", not next to the enemy"}[force.apart]
    return f"{'together, ' if force.together else ''}{terrain}{' or '.join(places) or 'anywhere'}{apart}"


def is_in_area(state: State, force: Force, hex: str) -> bool:
    if hex in force.hexes:
        return True
    if force.airfields_in:
        return state.is_open(hex, force.side, "airfield") and state.pack.bases[hex].country == force.airfields_in
    return (
        bool(force.terrain)
        and state.board.terrain[hex] in force.terrain
        and (not force.near or state.distance(force.near, hex) <= force.within)
        and (not force.zones or state.zone_of(hex) in force.zones)
    )


def check_placing(state: State, units: Sequence[Unit], hex: str) -> None:
    force, lead, rule = forces_of(state)[units[0].entry], units[0], "28.3" if state.campaign else "13.0"
    if not is_in_area(state, force, hex):
        raise Illegal(f"{lead.name} sets up {describe_area(state, force)}", rule)
    if lead.arm == "air":
        if not has_room(state, hex, units):
            raise Illegal(f"{hex} has room for only four INT and ATK units", "6.0")
        return
    if state.terrain_of(hex) == "pack-ice" and any(unit.type not in ("SN", "SB") for unit in units):
        raise Illegal(f"{hex} is frozen at this time of year", "16.2")
    if state.terrain_of(hex) == "land":
        raise Illegal(f"{hex} is land", "5.2")
    if lead.nation == "NO" and hex not in state.pack.norwegian_waters:
        raise Illegal("Norwegian units stay within six hexes of their coast", "5.2")
    _check_neighbours(state, units, hex, force, rule)


def _check_neighbours(state: State, units: Sequence[Unit], hex: str, force: Force, rule: str) -> None:
    lead, near = units[0], {hex, *state.board.grid.neighbours(hex)}
    around = [unit for unit in state.afloat() if unit.hex in near]
    friends = [unit for unit in around if unit.side == lead.side]
    wary = force.apart == "from-enemy" or state.campaign
    if any(unit.side == other(lead.side) and (wary or unit.hex == hex) for unit in around):
        raise Illegal(f"{hex} is too near the enemy", rule)
    if force.apart == "alone" and (len(units) > 1 or any(unit.hex == hex for unit in friends)):
        raise Illegal(f"{lead.name} cannot be stacked with another unit", rule)
    if lonely := [unit.name for unit in around if unit.hex == hex and forces_of(state)[unit.entry].apart == "alone"]:
        raise Illegal(f"{lonely[0]} cannot be stacked with another unit", rule)
    if state.campaign and near & state.bases.keys():
        raise Illegal("free set-up cannot be in or next to a base", rule)
    if state.campaign and lead.arm == "submarine" and (friends or len(units) > 1):
        raise Illegal("a submarine sets up alone, and not next to a friendly unit", rule)
    if force.hexes and force.terrain and hex not in force.hexes:
        placed = {unit.hex for unit in state.afloat() if unit.entry == lead.entry} - {hex, *force.hexes}
        if placed:
            raise Illegal(f"those of these ships that start at sea share one hex, {min(placed)}", rule)
    if is_overstacked(state, [*units, *(unit for unit in friends if unit.hex == hex)]):
        raise Illegal(f"{hex} would hold more than 12 combat ships", "6.0")


def place_rigid_units(state: State) -> None:
    """Place the units with fixed hexes, and the reinforcement groups that the Preparedness Level deploys (26.0)."""
    start = state.pack.charts.reinforcement_start[preparedness(state.options)]
    for entry, force in enumerate(forces_of(state)):
        if force.box <= start and not is_free(force) and (units := waiting_in(state, entry)):
            place_units(state, units, nearest_open_water(state, units, force.hexes[0]))


def unplaced(state: State, side: Side) -> list[list[Unit]]:
    """Return the units still to be placed, in batches: each unit alone, or a whole line that sets up together."""
    batches: list[list[Unit]] = []
    for entry, force in enumerate(forces_of(state)):
        if force.side == side and is_free(force) and (units := waiting_in(state, entry)):
            batches += [units] if force.together else [[unit] for unit in units]
    return batches


def _describe_unplaced(state: State, side: Side) -> str:
    entries = dict.fromkeys(batch[0].entry for batch in unplaced(state, side))
    areas = {entry: describe_area(state, forces_of(state)[entry]) for entry in entries}
    return "; ".join(f"{', '.join(names_of(waiting_in(state, entry)))}: {area}" for entry, area in areas.items())


def ready_hex(state: State, unit: Unit) -> str:
    force = forces_of(state)[unit.entry]
    fellows = [each.name for each in state.units.values() if each.entry == unit.entry]
    hexes = force.ready or force.hexes
    return hexes[min(fellows.index(unit.name), len(hexes) - 1)]


def legal_hexes(state: State, batch: Sequence[Unit], near: str) -> Iterator[str]:
    force = forces_of(state)[batch[0].entry]
    area = state.nearest_first(near, (hex for hex in state.board.grid if is_in_area(state, force, hex)))
    return (hex for hex in area if is_allowed(check_placing, state, batch, hex))


class SetUpOrder(Command[State]):
    """Changes a side's forces before play begins."""

    def apply(self, state: State, side: Side) -> None:
        """Raise `Illegal`, or change the position, which may be a trial copy."""
        raise NotImplementedError

    def check(self, view: State, side: Side) -> Self:
        self.apply(view.clone(), side)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        self.apply(state, side)
        yield from announce(f"{SIDE_NAMES[side]} set-up: {self}.")


class Deploy(SetUpOrder):
    units: list[UnitName]
    hexes: list[Hex]

    syntax = "place {units} in|at {hexes}"
    help = "Set up units. Further hexes are your next choices, should the first be taken."
    example = "place Frnze in 2516"

    def apply(self, state: State, side: Side) -> None:
        batches = [batch for batch in unplaced(state, side) if set(names_of(batch)) & set(self.units)]
        if missing := set(self.units) - {unit.name for batch in batches for unit in batch}:
            raise Illegal(f"{min(missing)} is not waiting to be set up")
        for batch in batches:
            check_placing(state, batch, self.hexes[0])
            place_units(state, batch, self.hexes[0])

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        state.intentions[side].keep(self)
        yield from ()

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(unplaced(view, side))

    @classmethod
    def options(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        for batch in unplaced(view, side):
            if actor and actor in names_of(batch):
                yield from (
                    Option(cls([actor], [hex]), hex) for hex in legal_hexes(view, batch, ready_hex(view, batch[0]))
                )


class Adopt(SetUpOrder):
    strategy: Strategy

    syntax = "strategy {strategy}"
    help = "Choose the Soviet strategy as the campaign is set up."
    example = "strategy unrestricted"

    def apply(self, state: State, side: Side) -> None:
        if not self.is_usable(state, side):
            raise Illegal("only the Soviet player in the campaign has a strategy", "27.0")
        state.politics.original = state.politics.current = self.strategy

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.campaign and side == SOVIET

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls(strategy)) for strategy in STRATEGIES]


class HeavyWing(SetUpOrder):
    carrier: UnitName

    syntax = "heavy-wing {carrier}"
    help = "At set-up, give a US carrier a second A6 in place of two F18."
    example = "heavy-wing Rsvlt"

    def apply(self, state: State, side: Side) -> None:
        """Exchange a US carrier's aircraft for a heavy wing (24.3)."""
        carrier, change = state.units.get(self.carrier), state.pack.charts.heavy_wing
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

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return "heavy-wings" in view.options and side != SOVIET

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls(unit.name)) for unit in view.units.values() if unit.side == side and unit.type == "CV"]


class Swap(SetUpOrder):
    unit: UnitName
    other: UnitName

    syntax = "swap {unit} with {other}"
    help = "At set-up, exchange two units of one type and nation, or bring in Burke or Krmln."
    example = "swap Luce with Burke"

    def apply(self, state: State, side: Side) -> None:
        """Exchange two units' places in the deployment (24.4, 28.3)."""
        one, another = (state.units.get(name) for name in (self.unit, self.other))
        if not one or not another or (one.type, one.nation) != (another.type, another.nation):
            raise Illegal("only units of one type and nation can change places", "28.3")
        if tied := [unit.name for unit in (one, another) if unit.carrier or state.pack.fronts[unit.counter].home]:
            raise Illegal(f"{tied[0]} stays with its base", "28.3")
        future = {one.counter, another.counter} & set(state.pack.charts.future_combatants)
        if not future and "free-substitution" not in state.options:
            raise Illegal("this match is not played with the free-substitution option", "28.3")
        places = [(unit.entry, unit.status, unit.hex) for unit in (another, one)]
        for unit, place in zip((one, another), places, strict=True):
            unit.entry, unit.status, unit.hex = place
            for each in state.units.values():
                if each.carrier == unit.name and each.status != "left":
                    each.status = unit.status

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool({"future-combatants", "free-substitution"} & set(view.options))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        ships = [unit for unit in view.units.values() if unit.side == side and unit.arm == "surface"]
        for new in (ship for ship in ships if ship.entry < 0):
            yield from (Option(cls(ship.name, new.name)) for ship in ships if ship.type == new.type and ship is not new)


class SettingUp(Plan[State, Command[State]]):
    side: Side

    accepts: ClassVar[tuple[type[Command[State]], ...]] = (Deploy, Patrol, Form, Depth, Adopt, HeavyWing, Swap)

    def prompt(self, view: State) -> str:
        areas = _describe_unplaced(view, self.side)
        ready = "Set up. Pass to take the ready places, or choose a unit and then its hex; those left out start ready."
        placing = f"{ready} {areas}. " if areas else ""
        fighters = owns(view, ("INT", "AEW"))
        patrols = "You may assign fighters that are on the map to CAP, to guard their base. " if fighters else ""
        strategy = f"Choose a strategy: {', '.join(STRATEGIES)}. " if view.campaign and self.side == SOVIET else ""
        if not placing:
            return f"{strategy}Your forces are in place. {patrols}Pass if you have no orders."
        return f"{strategy}{placing}{patrols}".strip()

    def click_prompt(self, view: State) -> str:
        strategy = "Choose a strategy. " * (view.campaign and self.side == SOVIET)
        patrols = " You may assign fighters to patrol (CAP) over their base." * owns(view, ("INT", "AEW"))
        if not (areas := _describe_unplaced(view, self.side)):
            return f"{strategy}Your forces are in place. Press Seal orders to begin.{patrols}"
        return (
            f"{strategy}Press Seal orders, and the referee sets your units up for you. To place one yourself, choose "
            f"it and tap a marked hex. {areas}.{patrols}"
        )

    def usable(self, view: State) -> Sequence[type[Order]]:
        return [kind for kind in self.accepts if (view.campaign if kind is Form else kind.is_usable(view, self.side))]

    def actors(self, view: State) -> Sequence[str]:
        fighters = [unit.name for unit in view.aircraft(self.side) if unit.type in ("INT", "AEW")]
        return [*(batch[0].name for batch in unplaced(view, self.side)), *fighters]

    def after(self, view: State, earlier: Sequence[Command[State]]) -> State:
        """Check the lines, and return the position that they leave, as far as it is known before the enemy sets up."""
        position = view.clone()
        for order in earlier:
            if isinstance(order, SetUpOrder):
                order.apply(position, self.side)
            elif not isinstance(order, Form):
                order.check(position, self.side)
            elif view.campaign:
                order.check_ships(position, self.side)
            else:
                raise Illegal("in a scenario, groups are formed as your first surface segment opens", "6.2")
        return position

    def options(self, view: State, actor: str | None, earlier: Sequence[Command[State]]) -> Iterable[Option]:
        position = self.after(view, earlier)
        if actor:
            return [*Deploy.options(position, self.side, actor), *Patrol.options(position, self.side, actor)]
        offered: list[Any] = [option for kind in self.accepts for option in kind.candidates(position, self.side, None)]
        return [option for option in offered if is_allowed(self.check, view, option.order, earlier)]

    def check(self, view: State, order: Command[State], earlier: Sequence[Command[State]]) -> Command[State]:
        if isinstance(order, Swap) and any(isinstance(each, Deploy | Form | Patrol | Depth) for each in earlier):
            raise Illegal("write every swap before the orders that place or use units")
        self.after(view, [*earlier, order])
        return order

    def forced(self, view: State) -> list[Command[State]] | None:
        """Skip a side that has nothing to choose. Where an allocation follows, CAP can be ordered with that."""
        patrols = "no-strategic-air" in view.rules.special and self.actors(view)
        refits = {"heavy-wings", "future-combatants", "free-substitution"} & set(view.options)
        return None if patrols or refits or unplaced(view, self.side) else []


def set_up(state: State) -> Flow[None]:
    first = state.rules.sets_up_first
    side = first if state.side == SOVIET else other(first)
    for order in (yield from ask_plan(side, SettingUp(side))):
        if isinstance(order, Form):
            state.intentions[side].keep(order)
        else:
            yield from order.carry_out(state, side)
    while not state.campaign and unplaced(state, side):
        yield from _place_next(state, side)


class SetUpPolicy(OptionalPolicy):
    how: Literal["as-ordered"] = "as-ordered"

    syntax, example = "set-up {how}", "set-up as-ordered"
    help = "When the die lets you set up, take your next `place` order; when all are placed, your `form` orders."
    needs = "campaign"


class PlacingNext(Decision[State]):
    """Asks for one submarine or group of the free set-up, knowing where those before it went (28.3)."""

    accepts, standing = (Deploy, Hold), SetUpPolicy

    def prompt(self, view: State) -> str:
        areas = _describe_unplaced(view, self.side)
        return f"Place one submarine or group, or hold to take your next order or ready place. {areas}."

    def actors(self, view: State) -> Sequence[str]:
        return [batch[0].name for batch in unplaced(view, self.side)]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return Deploy.options(view, self.side, actor) if actor else [Option(Hold())]

    def verify(self, view: State, order: Deploy) -> Deploy:
        if sum(bool(set(names_of(batch)) & set(order.units)) for batch in unplaced(view, self.side)) > 1:
            raise Illegal("place one submarine or one group at a time", "28.3")
        return order.check(view, self.side)

    def decide(self, view: State, policy: SetUpPolicy) -> Hold:
        return Hold()


class Grouping(Plan[State, Form]):
    """Asks for the groups that a side forms once every unit is on the map (28.3)."""

    side: Side

    accepts, standing = (Form,), SetUpPolicy

    def prompt(self, view: State) -> str:
        return "Every unit is on the map. Form your Task Forces and Task Groups, or pass."

    def click_prompt(self, view: State) -> str:
        return "Every unit is on the map. Tap a stack to form a Task Force or Task Group, and then press Seal orders."

    def actors(self, view: State) -> Sequence[str]:
        return list({ship.hex: ship.name for ship in view.afloat(self.side, "surface")}.values())

    def options(self, view: State, actor: str | None, earlier: Sequence[Form]) -> Iterable[Option]:
        free = [f"tf{number}" for number in MARKERS if all(int(order.marker[2]) != number for order in earlier)]
        if actor and free and all(actor not in order.units for order in earlier):
            order = Form(free[0], names_of(view.units_in(view.units[actor].hex, self.side, "surface")))
            yield from [Option(order)] if is_allowed(self.check, view, order, earlier) else []

    def check(self, view: State, order: Form, earlier: Sequence[Form]) -> Form:
        order.check_ships(view, self.side)
        return order

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def decide(self, view: State, policy: SetUpPolicy) -> list[Form]:
        return legal_lines(self, view, load_orders(view.intentions[self.side].noted, Form))


def _place_next(state: State, side: Side, chosen: Order | None = None) -> Flow[None]:
    """Place one batch, taking the side's orders first. If every hex that it named is taken, use the nearest."""
    batches, orders = unplaced(state, side), load_orders(state.intentions[side].noted, Deploy)
    orders = [chosen] if isinstance(chosen, Deploy) else orders
    ordered = ((batch, order.hexes) for order in orders for batch in batches if set(names_of(batch)) & set(order.units))
    batch, hexes = next(ordered, (batches[0], [ready_hex(state, batches[0][0])]))
    hex = next((hex for hex in hexes if is_allowed(check_placing, state, batch, hex)), None)
    if hex is None:
        found = legal_hexes(state, batch, hexes[0])
        nearest = list(islice(found, 1 if state.blind else _HEXES_OFFERED))
        why = f"{batch[0].name} cannot set up in {hexes[0]}."
        hex = (yield from pick_hex(side, why, nearest)) if nearest else hexes[0]
    place_units(state, batch, hex)
    yield from tell(state.audience_of(batch), Placed(names_of(batch), state.board.label(hex)))


def finish_set_up(state: State) -> Flow[None]:
    """Finish the campaign's set-up: a die picks the side that places next, and then groups are formed (28.3)."""
    for side in SIDES if state.campaign else ():
        command, level, charts = state.commands[side], preparedness(state.options), state.pack.charts
        command.box, command.reserves.paratroops = charts.reinforcement_start[level], charts.paratroops[level][side]
        command.reserves.commandos = yield from d10(f"{SIDE_NAMES[side]} commandos")
    while waiting := [side for side in SIDES if unplaced(state, side)]:
        side = side_rolled((yield from d10("who sets up next"))) if waiting[1:] else waiting[0]
        yield from _place_next(state, side, (yield from ask(side, PlacingNext(side))))
    for side in SIDES:
        groups = load_orders(state.intentions[side].noted, Form)
        formed = (yield from ask_plan(side, Grouping(side))) if state.campaign else []
        state.intentions[side].discard(Deploy, Form)
        for order in [*formed, *(each for each in groups if each not in formed)]:
            try:
                order.check_ships(state, side)
            except Illegal as error:
                yield from tell(side, Dropped(str(order), error.reason))
                continue
            if order in formed:
                yield from regroup(state, side, order.marker, order.units)
