"""Runs a side's Action Phase (4) as one script, from reinforcements to the removal of markers."""

from collections.abc import Sequence

from games.kit.commands import Phase, commands_in
from games.kit.errors import require_insisting
from games.kit.flow import Flow, ask
from games.kit.orders import Done, Order, Pass
from games.kit.sides import other
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.geography import points
from games.sacred_oil.rules import arrivals
from games.sacred_oil.rules.air import ferry, lifts, missions, raids, superiority, transport
from games.sacred_oil.rules.air.opportunities import offer_missions
from games.sacred_oil.rules.commands import NOBODY, LodgedOrder, OilCommand, recheck
from games.sacred_oil.rules.land import attacks, bridges, formations, modes, movement, reactions
from games.sacred_oil.rules.land.head_paths import trace_heads
from games.sacred_oil.rules.land.supply import status_of
from games.sacred_oil.rules.sea import convoys, interception, sailing, sealift, task_forces
from games.sacred_oil.rules.theatre import chemical, nuclear, release, repair, tension
from games.sacred_oil.rules.theatre.politics import may_act
from games.sacred_oil.rules.theatre.victory import note_south_edge
from games.sacred_oil.state import Effort, State
from games.sacred_oil.view import note_sightings, view_for

COMMANDS = commands_in(
    OilCommand,
    *(movement.Move, attacks.Attack, modes.ChangeMode, movement, attacks, modes.Rest),
    *(formations, reactions, bridges, modes, arrivals, repair),
    *(missions, ferry.Ferry, transport, lifts, raids, ferry, superiority),
    *(sailing.Sail, interception, sailing, sealift, task_forces, convoys),
    *(tension, release, chemical, nuclear),
)
"""Every order of these topics, in the order in which a player is offered them."""
_MISSIONS = (missions.Fly, transport.Transport, transport.Airlift)
"""The orders that the enemy must not be able to tell apart before he intercepts (29.10.2)."""


class Acting(Phase[State]):
    accepts = (*COMMANDS, Done, Pass)
    advice = (
        "Pick a unit, then a hex to move to or an enemy to attack. It has 20 movement points (MP) for both, and is "
        "finished once you order another.",
    )

    def phase(self, view: State) -> str:
        return f"{view.turn} {self.side}"

    def prompt(self, view: State) -> str:
        return " ".join([*self.advice, 'End your phase with "done".', *self._notes(view)])

    def click_prompt(self, view: State) -> str:
        lead = "Tap a unit, then a hex to move to or an enemy to attack. Press Send and end phase when all have gone."
        budget = "Each has 20 movement points (MP), and is finished once you order another."
        return " ".join([lead, budget, *self._notes(view)])

    def _notes(self, view: State) -> list[str]:
        parts = []
        if (name := next(iter(view.movers), "")) in view.efforts:
            parts.append(f"{name} is moving, and has spent {points(view.efforts[name].spent)} MP.")
        if not view.moving and (new := view.secrets[self.side].entered):
            parts.append(f'Just arrived: {listed(new, most=12)}; "place" brings one in elsewhere.')
        if not view.moving and (waiting := arrivals.held_up(view, self.side)):
            parts.append(f'Waiting to enter: {listed(waiting, most=12)}; "place" tries again, or by road.')
        if not view.moving and (pools := {k: n for k, n in view.factions[self.side].replacements.items() if n}):
            saved = ", ".join(f"{count} for {pool}" for pool, count in pools.items())
            parts.append(f"Replacement points, to save or to spend before moving: {saved}.")
        if cut_off := [unit.name for unit in view.units_of(self.side) if status_of(view, unit) == "none"]:
            parts.append(f"Cannot trace supply: {listed(cut_off, most=12)}.")
        return parts

    def usable(self, view: State) -> Sequence[type[Order]]:
        return [kind for kind in super().usable(view) if kind is not Pass]

    def entry_hexes(self, view: State, actor: str) -> dict[str, list[str]] | None:
        """Give none for a squadron, which flies from its base and does not come on to the map."""
        return {} if actor in view.squadrons else None

    def endings(self, view: State) -> Sequence[Order]:
        return [Done(anyway=bool(ferry.rescues(view, self.side)))]

    def check(self, view: State, order: Order) -> Order:
        if isinstance(order, Done | Pass) and (flights := ferry.rescues(view, self.side)):
            cost = f"{flights[0].units[0]} has no base, and would be lost at the end of the turn"
            require_insisting(order == Done(anyway=True), cost, "30.2", f'Write "{flights[0]}" before "done".')
        return super().check(view, order)

    def actors(self, view: State) -> Sequence[str]:
        units = [name for name, effort in view.efforts.items() if not effort.finished]
        squadrons = [each.name for each in view.squadrons_of(self.side) if not each.used and not each.area]
        fleets = [fleet for fleet in view.fleets_of(self.side) if not fleet.finished]
        names = [name for name in units + squadrons if may_act(view, view.pack.nation_of(name))]
        return names + names_of(fleets)


def due_in(phase: str) -> dict[str, type[LodgedOrder]]:
    """Return the kinds of lodged order that a phase carries out, by their stored names."""
    return {kind.__name__: kind for kind in COMMANDS if issubclass(kind, LodgedOrder) and kind.phase == phase}


def open_phase(state: State) -> Flow[None]:
    """Bring in reinforcements and replacement points, and update the supply markers (13.11.1)."""
    side, faction = state.phasing, state.factions[state.phasing]
    state.phase += 1
    yield from arrivals.reinforce(state, side)
    for pool, income in faction.income.items():
        faction.replacements[pool] = faction.replacements.get(pool, 0) + income
    state.secrets[side].air_replacements = dict(state.sheet.air_replacements) if side == "a" else {}
    state.efforts = {unit.name: Effort(unit.at) for unit in state.units_of(side)}
    still = state.as_it_stands()
    for unit in state.units_of(side):
        if unit.fuel_marker or unit.out_of_supply:
            unit.fuel_marker, unit.out_of_supply = False, status_of(still, unit) == "none"
    if side == "a" and state.has_air_force("b"):
        yield from trace_heads(state)
    convoys.lapse_surveillance(state)
    for fleet in list(state.fleets.values()):
        yield from interception.asw_search(state, fleet)


def take_order(state: State) -> Flow[bool]:
    """Ask for one order and carry it out. Return False once the side has ended its phase."""
    side = state.phasing
    order = yield from ask(side, Acting(side))
    mover = order.mover() if isinstance(order, OilCommand) else NOBODY
    disturbed = False
    if not state.moving and (not isinstance(order, OilCommand) or order.opens_movement):
        state.moving, disturbed = True, bool(state.secrets[side].lodged)
        yield from raids.fly_raids(state, side)
    if state.moving and not state.watched and not isinstance(order, _MISSIONS):
        yield from _offer_opening_missions(state)
        disturbed = True
    if mover is not None and state.movers and mover != state.movers[0]:
        apart = isinstance(order, movement.Move | attacks.Attack) and set(state.movers).isdisjoint(order.units)
        disturbed |= (yield from _finish_move(state, mover)) or not apart
    if not isinstance(order, OilCommand):
        return False
    could_matter = disturbed and (
        state.has_air_force(other(side)) or state.damaged or state.fleets or not state.watched
    )
    checked = (yield from recheck(order, view_for(state, side), side)) if could_matter else order
    yield from checked.carry_out(state, side) if checked else ()
    note_sightings(state)
    if state.sheet.south_edge and state.movers[:1] != [] and state.movers[0] in state.units:
        yield from note_south_edge(state)
    return True


def _offer_opening_missions(state: State) -> Flow[None]:
    """Let the other side fly and patrol, once the phasing side's opening missions are over (29)."""
    yield from offer_missions(state, "start")
    yield from bridges.offer_demolitions(state, "")
    state.watched = True
    for convoy in [fleet for fleet in state.fleets_of(state.phasing) if fleet.route]:
        yield from interception.offer_patrols(state, convoy)


def _finish_move(state: State, next_mover: str) -> Flow[bool]:
    """End the current move, since another begins (5.1). The enemy may then fly, or blow a bridge.

    Tell whether anything but the units that were moving may have changed.
    """
    name, disturbed = state.movers[0], False
    if fleet := state.fleets.get(name):
        fleet.finished = disturbed = True
        yield from offer_missions(state, "naval", name)
        if name in state.fleets:
            convoys.disband_in_port(state, fleet)
    elif unit := state.units.get(name):
        for each in state.movers:
            state.efforts[each].finished = each != next_mover
        seen = state.efforts[name].in_hand
        if seen:
            disturbed = yield from bridges.offer_demolitions(state, unit.at)
        if seen and state.counter(unit).combat:
            disturbed |= yield from offer_missions(state, "ground", name)
    state.movers = []
    return disturbed


def close_phase(state: State) -> None:
    """Remove the markers that last for one action phase (the Removal Phase)."""
    state.efforts, state.movers, state.breakthroughs, state.suppressed, state.head_paths = {}, [], [], [], {}
    state.moving = state.watched = False
    state.interdictions = [marker for marker in state.interdictions if marker.phase == state.phase]
    state.secrets[state.phasing].entered, state.secrets[state.phasing].air_replacements = {}, {}
    state.secrets[state.phasing].barred = []
    for unit in state.units.values():
        unit.no_zone = unit.suppressed = unit.fired = False
    for squadron in state.squadrons.values():
        squadron.used &= state.role(squadron) != "helicopter"
    for ship in state.ships.values():
        ship.suppressed = ship.blinded = False
    for fleet in state.fleets.values():
        fleet.spent, fleet.finished, fleet.has_intercepted = 0, False, False
    for faction in state.factions.values():
        faction.asw_tried = []
