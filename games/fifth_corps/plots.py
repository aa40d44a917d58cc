"""NATO's secret nuclear plots (24.4) and its atomic demolition munitions (24.7)."""

from collections.abc import Iterable, Sequence

from games.fifth_corps.events import Detonated, PlotCancelled, PlotsMade, WhyCancelled
from games.fifth_corps.nuclear import ADM, detonate_over, expend, in_range, is_near, stock, undeliverable
from games.fifth_corps.orders import Detonate, Issue, Plot
from games.fifth_corps.policies import NuclearPolicy
from games.fifth_corps.state import NATO, PACT, Charge, Plotted, State, Unit
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.flow import Flow, ask_plan, tell
from games.kit.questions import Option, Plan
from games.kit.sides import ALL
from games.kit.words import listed

Secret = Plot | Issue


def _left(view: State, earlier: Sequence[Secret]) -> dict[str, int]:
    left = stock(view, NATO)
    for order in earlier:
        left[order.weapon if isinstance(order, Plot) else ADM] -= 1
    return {name: count for name, count in left.items() if count}


def _on_call(view: State) -> list[Unit]:
    """The units that will be on the map when the next turn opens, if all goes well."""
    return [*view.forces(NATO), *(unit for unit in view.forces(NATO, "due") if unit.due == view.turn)]


def _forbidden(ground: Ground, hex: str) -> bool:
    """A West German city, or a hex in or beside which NATO has a unit (24.41)."""
    theatre, statics = ground.theatre, ground.state.secrets.statics.values()
    hidden = any(unit.hex and theatre.grid.distance(unit.hex, hex) <= 1 for unit in statics)
    return (hex in theatre.cities and theatre.in_the_west(hex)) or is_near(ground, NATO, hex) or hidden


class Plotting(Plan[State, Secret]):
    accepts, standing = (Plot, Issue), NuclearPolicy

    def prompt(self, view: State) -> str:
        weapons = listed(f"{count} {name}" for name, count in stock(view, NATO).items())
        return (
            f"Plot in secret the nuclear strikes that are to fall as turn {view.turn + 1} opens, and issue any "
            f'demolition munitions, or write "pass". You have {weapons}. A strike on a unit is cancelled, and the '
            "weapon lost, if that unit is by then in a city or beside your troops, or cannot be reached."
        )

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in _on_call(view) if unit.kind != "static"]

    def options(self, view: State, actor: str | None, earlier: Sequence[Secret]) -> Iterable[Option]:
        left = _left(view, earlier)
        if actor and ADM in left:
            yield Option(Issue(actor))
        if any(isinstance(order, Plot) and actor and order.carrier == actor for order in earlier):
            return
        for name in left:
            carrier = view.pack.weapons[NATO, name].carrier
            if carrier in (view.units[actor].warheads if actor else ["air"]):
                yield from (Option(Plot(name, unit.name, actor), unit.hex, name) for unit in view.forces(PACT))

    def check(self, view: State, order: Secret, earlier: Sequence[Secret]) -> Secret:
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

    def _carrier(self, view: State, order: Plot, hex: str, earlier: Sequence[Secret]) -> str | None:
        weapon = view.pack.weapons[NATO, order.weapon]
        if weapon.carrier == "air":
            return None
        busy = [each.carrier for each in earlier if isinstance(each, Plot)]
        free = [unit for unit in _on_call(view) if weapon.carrier in unit.warheads and unit.name not in busy]
        free.sort(key=lambda unit: not (hex and unit.hex and in_range(view, weapon, unit, hex)))
        for unit in free:
            if order.carrier in (None, unit.name):
                return unit.name
        who = f"{order.carrier} is not" if order.carrier else "no unit is"
        hint = f"{listed(unit.name for unit in free)} could." if free else ""
        raise Illegal(f"{who} able and free to fire a {weapon.name}: each fires one a turn", "24.11", hint)

    def decide(self, view: State, policy: NuclearPolicy) -> list[Secret] | None:
        return [] if policy.when == "never" else None


def make_plots(state: State) -> Flow[None]:
    """Asked whatever NATO has left, since not asking would betray its secret stock."""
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
    if plot.target != hex and (hex in state.theatre.cities or is_near(Ground(state), NATO, hex)):
        return "it is in a city or beside your units"
    why = undeliverable(state, state.pack.weapons[NATO, plot.weapon], plot.carrier, hex)
    return why[0] if why else ""


def resolve_plots(state: State) -> Flow[None]:
    """A cancelled strike still costs its weapon (24.42)."""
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


def live_charge(state: State) -> Charge | None:
    """A munition that a unit now moving can fire (24.72)."""
    movers = state.phase.active.units if state.phase.number == 2 else []
    charges = (each for each in state.secrets.charges if each.turn == state.turn and not each.fired)
    return next((each for each in charges if each.unit in movers and state.units[each.unit].hex), None)


def check_detonate(view: State, order: Detonate) -> Detonate:
    charge, active = live_charge(view), view.phase.active
    if charge is None:
        raise Illegal("a munition is fired by the unit now moving, in the first phase after the turn of issue", "24.72")
    if order.hex not in active.trail[active.joined.get(charge.unit, 0) :]:
        raise Illegal(f"{order.hex} is not on the path of {charge.unit}", "24.72")
    return order


def detonate(state: State, order: Detonate) -> Flow[None]:
    charge = live_charge(state)
    assert charge is not None
    charge.fired = True
    expend(state, NATO, ADM)
    if order.hex not in state.land.craters:
        state.land.craters.append(order.hex)
    yield from tell(ALL, Detonated(charge.unit, state.theatre.board.label(order.hex)))
