"""Resolves nuclear weapons (24.0): the Pact's strikes, NATO's secret plots (24.4) and its munitions (24.7)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal

from games.fifth_corps.rules.combat.battle import Odds, open_ground_odds, ratio
from games.fifth_corps.rules.friction import Hostile, gain
from games.fifth_corps.rules.supply import SupplyLines
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.schema import WeaponRow
from games.fifth_corps.state import NATO, PACT, SIDE_NAMES, Charge, Plotted, State, Unit, Why, refuse
from games.kit import fields
from games.kit.commands import Command
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask_plan, roll, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option, Plan
from games.kit.sides import ALL, Audience, Side, other
from games.kit.units import names_of
from games.kit.words import listed

Weapon = Annotated[str, fields.Name("weapon")]
ADM = "adm"


class NuclearStrike(Hostile):
    weapon: str
    place: str
    carrier: str

    def text(self) -> str:
        return f"A {SIDE_NAMES[self.side]} {self.weapon}, delivered by {self.carrier or 'air'}, fell on {self.place}."


class Irradiated(Event):
    unit: str
    odds: str
    die: int
    result: int
    reckoning: str = ""

    def text(self) -> str:
        reckoning = f" ({self.reckoning})" if self.reckoning else ""
        return f"It struck {self.unit} at {self.odds}{reckoning}. Die {self.die}: {self.result} FP."


class PlotsMade(Event):
    plots: list[str]

    def text(self) -> str:
        return f"Your secret nuclear orders for the next turn: {'; '.join(self.plots) or 'none'}."


class PlotCancelled(Event):
    weapon: str
    says = "NATO cancelled a strike, and has lost a {weapon}."


class WhyCancelled(Event):
    target: str
    reason: str
    says = "That strike was aimed at {target}, but {reason}."


class Detonated(Event):
    unit: str
    place: str
    says = "{unit} fired an atomic demolition munition in {place}."
    notable = True


class NuclearPolicy(Policy):
    when: Literal["each-turn", "never"] = "each-turn"

    kind = "nuclear"
    syntax = "nuclear {when}"
    help = "Whether you are asked for nuclear orders. `never` saves a mail a turn, but your opponent will notice."
    example = "nuclear never"
    wording = "nuke|nuclear weapon|go nuclear; always = each-turn"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.nuclear_war()


class Nuke(Command[State]):
    hex: fields.Hex
    weapon: Weapon
    carrier: fields.Unit | None = None

    syntax = "nuke {hex} with {weapon} [from {carrier}]"
    help = "Fire a Pact nuclear weapon. Without a unit named, the first that can fire it does."
    example = "nuke 1738 with missile-20kt from DAG/20G"
    wording = "fire|strike|hit"

    def check(self, view: State, side: Side) -> "Nuke":
        if self.weapon not in (left := stock(view, PACT)):
            raise Illegal(f"you have no {self.weapon}", "24.6", f"You have {listed(left)}.")
        if pact_allowance(view) < 1:
            raise Illegal("you have fired all that the schedule allows in this segment", "24.5")
        if Ground(view).is_near(PACT, self.hex):
            raise Illegal(f"a unit of yours is in or next to {self.hex}", "24.5")
        weapon = view.pack.weapons[PACT, self.weapon]
        units = view.on_map([self.carrier]) if self.carrier else carriers(view, weapon)
        able = (unit.name for unit in units if not why_undeliverable(view, weapon, unit.name, self.hex))
        carrier = None if weapon.carrier == "air" else self.carrier or next(able, None)
        refuse(why_undeliverable(view, weapon, carrier, self.hex))
        return Nuke(self.hex, self.weapon, carrier)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        arsenal = state.arsenal
        arsenal.pact_began, arsenal.pact_fired = arsenal.pact_began or state.turn, arsenal.pact_fired + 1
        expend(state, PACT, self.weapon)
        yield from detonate_over(state, state.pack.weapons[PACT, self.weapon], self.carrier or "", self.hex)

    def describe(self, view: State, side: Side) -> Iterator[str]:
        for unit in Ground(view).at(self.hex):
            odds = nuclear_odds(view, view.pack.weapons[PACT, self.weapon], unit)
            losses = " ".join(str(theirs) for _, theirs in odds.results("prepared"))
            yield f"{unit.name}, at {ratio(odds.grade)} ({_reckoning(odds)}), gains by the die: {losses} FP."

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        for weapon in (view.pack.weapons[PACT, name] for name in stock(view, PACT)):
            if actor in names_of(carriers(view, weapon)) or (actor is None and weapon.carrier == "air"):
                yield from (Option(cls(hex, weapon.name, actor), hex, "nuke") for hex in Ground(view).held(NATO))


class Plot(Order):
    weapon: Weapon
    target: fields.Place
    carrier: fields.Unit | None = None

    syntax = "plot {weapon} on {target} [from {carrier}]"
    help = "Secretly aim a NATO nuclear weapon at a hex or a Pact unit, for the next turn."
    example = "plot cannon-1kt on 29/20G from HOW/11"
    wording = "aim|target|nuke"


class Issue(Order):
    unit: fields.Unit

    syntax = "issue adm to {unit}"
    help = "Secretly give a unit an atomic demolition munition, for its first phase of the next turn."
    example = "issue adm to A/1/11C"


class Detonate(Command[State]):
    hex: fields.Hex

    syntax = "detonate {hex}"
    help = "Straight after its holder's move, fire a demolition munition in a hex on its path."
    example = "detonate 1838"
    wording = "fire|set off|blow; adm ="

    def check(self, view: State, side: Side) -> "Detonate":
        charge, active = usable_charge(view), view.phase.active
        if charge is None:
            reason = "a munition is fired by the unit now moving, in the first phase after the turn of issue"
            raise Illegal(reason, "24.72")
        if self.hex not in active.trail[active.joined.get(charge.unit, 0) :]:
            raise Illegal(f"{self.hex} is not on the path of {charge.unit}", "24.72")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        charge = usable_charge(state)
        assert charge is not None
        charge.fired = True
        expend(state, NATO, ADM)
        if self.hex not in state.land.craters:
            state.land.craters.append(self.hex)
        yield from tell(ALL, Detonated(charge.unit, state.theatre.board.label(self.hex)))

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.phase.number == 2 and any(charge.turn == view.turn for charge in view.secrets.charges)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        if (charge := usable_charge(view)) and charge.unit == actor:
            yield from (Option(cls(hex), hex, "mine") for hex in dict.fromkeys(view.phase.active.trail))


def stock(state: State, side: Side) -> dict[str, int]:
    """Return the weapons that a side has left. In NATO's own view, its plots and issued munitions are taken off too."""
    used, secrets = state.arsenal.used, state.secrets
    left = {name: n - used.get(f"{side} {name}", 0) for name, n in state.sheet.weapons.get(side, {}).items()}
    if side == NATO:
        for name in [plot.weapon for plot in secrets.plots] + [ADM for each in secrets.charges if not each.fired]:
            left[name] -= 1
    return {name: count for name, count in left.items() if count > 0}


def expend(state: State, side: Side, weapon: str) -> None:
    key = f"{side} {weapon}"
    state.arsenal.used[key] = state.arsenal.used.get(key, 0) + 1


def pact_allowance(state: State) -> int:
    """Return how many more the Pact may fire in this segment (24.5)."""
    schedule, arsenal = state.pack.charts.nuclear_schedule, state.arsenal
    segments = state.turn - arsenal.pact_began if arsenal.pact_began else 0
    return schedule[min(segments, len(schedule) - 1)] - arsenal.pact_fired


def carriers(state: State, weapon: WeaponRow) -> list[Unit]:
    return [unit for unit in state.forces(weapon.side) if weapon.carrier in unit.warheads]


def in_range(state: State, weapon: WeaponRow, unit: Unit, hex: str) -> bool:
    return state.theatre.grid.distance(unit.hex, hex) <= (weapon.range or unit.range)


def why_undeliverable(state: State, weapon: WeaponRow, carrier: str | None, hex: str) -> Why:
    """Return why a weapon cannot be put on a hex now (24.11, 24.12)."""
    if weapon.carrier == "air":
        return ("the enemy has air superiority", "24.12") if state.air.superiority == other(weapon.side) else None
    unit = state.units.get(carrier or "")
    if unit is None or unit not in carriers(state, weapon):
        return f"{carrier or 'no unit'} {'cannot' if carrier else 'can'} fire a {weapon.name} there", "24.11"
    if unit.name in state.arsenal.carriers:
        return f"{unit.name} has fired its one weapon for this turn", "24.11"
    if not in_range(state, weapon, unit, hex):
        return f"{hex} is out of the range of {unit.name}", "24.11"
    if not SupplyLines(Ground(state), unit.side).reach(unit):
        return f"{unit.name} is out of supply", "24.11"
    return None


def nuclear_odds(state: State, weapon: WeaponRow, unit: Unit) -> Odds:
    """Return the odds, which the chart gives directly (24.2). Early strikes on the US rear are halved (36.55)."""
    strength, sheet = weapon.soft if unit.soft else weapon.hard, state.sheet
    in_the_rear = unit.nation == "US" and state.theatre.easting(unit.hex) < sheet.halved_west_of
    halved = weapon.side == PACT and in_the_rear and state.turn in sheet.halved_turns
    odds = open_ground_odds(state.pack, strength // (1 + halved), 1, [])
    odds.remark = "halved in the US rear" * halved
    return odds


def _reckoning(odds: Odds) -> str:
    return "; ".join(filter(None, [odds.remark, f"prepared, column {odds.column}"]))


def _irradiate(state: State, weapon: WeaponRow, unit: Unit, audience: Audience) -> Flow[None]:
    odds = nuclear_odds(state, weapon, unit)
    die = yield from roll(6, f"nuclear strike on {unit.name}", audience)
    _, result = odds.result("prepared", die)
    unit.stunned = unit.kind != "static"
    yield from tell(audience, Irradiated(unit.name, ratio(odds.grade), die, result, _reckoning(odds)))
    yield from gain([unit], result, "a nuclear strike", audience)


def detonate_over(state: State, weapon: WeaponRow, carrier: str, hex: str) -> Flow[None]:
    """Attack each unit in the hex on its own (24.22), in private for a hidden battalion."""
    state.arsenal.carriers += [carrier] if carrier else []
    if hex not in state.land.fallout:
        state.land.fallout.append(hex)
    yield from tell(ALL, NuclearStrike(weapon.side, weapon.name, state.theatre.board.label(hex), carrier))
    for unit in Ground(state).at(hex):
        yield from _irradiate(state, weapon, unit, ALL)
    for unit in state.secrets.statics.values():
        if unit.hex == hex:
            yield from _irradiate(state, weapon, unit, NATO)


def _left(view: State, earlier: Sequence[Plot | Issue]) -> dict[str, int]:
    left = stock(view, NATO)
    for order in earlier:
        left[order.weapon if isinstance(order, Plot) else ADM] -= 1
    return {name: count for name, count in left.items() if count}


def _available_next_turn(view: State) -> list[Unit]:
    """Return the units that will be on the map when the next turn opens, if all goes well."""
    return [*view.forces(NATO), *(unit for unit in view.forces(NATO, "due") if unit.due == view.turn)]


def _forbidden(ground: Ground, hex: str) -> bool:
    """Tell whether a hex is a West German city, or has a NATO unit in or beside it (24.41)."""
    theatre, statics = ground.theatre, ground.state.secrets.statics.values()
    hidden = any(unit.hex and theatre.grid.distance(unit.hex, hex) <= 1 for unit in statics)
    return (hex in theatre.cities and theatre.in_the_west(hex)) or ground.is_near(NATO, hex) or hidden


class Plotting(Plan[State, Plot | Issue]):
    accepts, standing = (Plot, Issue), NuclearPolicy

    def prompt(self, view: State) -> str:
        weapons = listed(f"{count} {name}" for name, count in stock(view, NATO).items())
        return (
            f"Plot in secret the nuclear strikes that are to fall as turn {view.turn + 1} opens, and issue any "
            f'demolition munitions, or write "pass". You have {weapons}. A strike on a unit is cancelled, and the '
            "weapon lost, if that unit is by then in a city or beside your troops, or cannot be reached."
        )

    def click_prompt(self, view: State) -> str:
        weapons = listed(f"{count} {name}" for name, count in stock(view, NATO).items())
        return (
            f"Tap enemy units to plot, in secret, the nuclear strikes of turn {view.turn + 1}, or plot none. Then "
            f"press Seal orders. You have {weapons}. A strike on a unit is cancelled, and the weapon lost, if that "
            "unit is by then in a city or beside your troops, or cannot be reached."
        )

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in _available_next_turn(view) if unit.kind != "static"]

    def options(self, view: State, actor: str | None, earlier: Sequence[Plot | Issue]) -> Iterable[Option]:
        left = _left(view, earlier)
        if actor and ADM in left:
            yield Option(Issue(actor))
        if any(isinstance(order, Plot) and actor and order.carrier == actor for order in earlier):
            return
        for name in left:
            carrier = view.pack.weapons[NATO, name].carrier
            if carrier in (view.units[actor].warheads if actor else ["air"]):
                yield from (Option(Plot(name, unit.name, actor), unit.hex, "nuke") for unit in view.forces(PACT))

    def check(self, view: State, order: Plot | Issue, earlier: Sequence[Plot | Issue]) -> Plot | Issue:
        name, left = order.weapon if isinstance(order, Plot) else ADM, _left(view, earlier)
        if name not in left:
            raise Illegal(f"you have no {name} left", "24.43", f"You have {listed(left)}.")
        if isinstance(order, Issue):
            if order.unit not in self.actors(view):
                raise Illegal(f"{order.unit} cannot carry a munition next turn", "24.71")
            return order
        if name == ADM:
            raise Illegal("a demolition munition is not plotted", "24.71", 'Write "issue adm to UNIT".')
        if order.target in view.theatre.grid:
            hex = order.target
            if _forbidden(Ground(view), hex):
                raise Illegal(f"{hex} is a West German city, or has a unit of yours in or beside it", "24.41")
        elif order.target in view.units and view.units[order.target].side == PACT:
            hex = view.units[order.target].hex
        else:
            raise Illegal(f"{order.target} is not a Pact unit", "24.4")
        return Plot(name, order.target, self._carrier(view, order, hex, earlier))

    def _carrier(self, view: State, order: Plot, hex: str, earlier: Sequence[Plot | Issue]) -> str | None:
        weapon = view.pack.weapons[NATO, order.weapon]
        if weapon.carrier == "air":
            return None
        busy = [each.carrier for each in earlier if isinstance(each, Plot)]
        free = [u for u in _available_next_turn(view) if weapon.carrier in u.warheads and u.name not in busy]
        free.sort(key=lambda unit: not (hex and unit.hex and in_range(view, weapon, unit, hex)))
        for unit in free:
            if order.carrier in (None, unit.name):
                return unit.name
        who = f"{order.carrier} is not" if order.carrier else "no unit is"
        hint = f"{listed(unit.name for unit in free)} could." if free else ""
        raise Illegal(f"{who} able and free to fire a {weapon.name}: each fires one a turn", "24.11", hint)

    def decide(self, view: State, policy: NuclearPolicy) -> list[Plot | Issue] | None:
        return [] if policy.when == "never" else None


def make_plots(state: State) -> Flow[None]:
    """Ask NATO for its plots even if it has no weapon left, since not asking would betray its secret stock."""
    orders = yield from ask_plan(NATO, Plotting())
    for order in orders:
        if isinstance(order, Plot):
            state.secrets.plots.append(Plotted(order.weapon, order.target, order.carrier or ""))
        else:
            state.secrets.charges.append(Charge(order.unit, state.turn + 1))
    yield from tell(NATO, PlotsMade([str(order) for order in orders]))


def _cancellation(state: State, plot: Plotted, hex: str) -> str:
    if not hex:
        return "it is not on the map"
    if plot.target != hex and (hex in state.theatre.cities or Ground(state).is_near(NATO, hex)):
        return "it is in a city or beside your units"
    why = why_undeliverable(state, state.pack.weapons[NATO, plot.weapon], plot.carrier, hex)
    return why[0] if why else ""


def resolve_plots(state: State) -> Flow[None]:
    """Fire or cancel each plotted strike. A cancelled one still costs its weapon (24.42)."""
    plots, state.secrets.plots = state.secrets.plots, []
    for plot in plots:
        expend(state, NATO, plot.weapon)
        hex = state.units[plot.target].hex if plot.target in state.units else plot.target
        if reason := _cancellation(state, plot, hex):
            yield from tell(ALL, PlotCancelled(plot.weapon))
            yield from tell(NATO, WhyCancelled(plot.target, reason))
        else:
            state.arsenal.nato_began = state.arsenal.nato_began or state.turn
            yield from detonate_over(state, state.pack.weapons[NATO, plot.weapon], plot.carrier, hex)


def usable_charge(state: State) -> Charge | None:
    """Return the munition that a unit now moving can fire, if there is one (24.72)."""
    movers = state.phase.active.units if state.phase.number == 2 else []
    charges = (each for each in state.secrets.charges if each.turn == state.turn and not each.fired)
    return next((each for each in charges if each.unit in movers and state.units[each.unit].hex), None)
