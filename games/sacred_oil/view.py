"""Builds a side's view: limited intelligence on land (8), in the air (29) and at sea (31.6)."""

from functools import partial
from operator import attrgetter

from games.kit.cache import Cache
from games.kit.sides import SIDES, Side, Viewer, other
from games.sacred_oil.rules.sea.detection import seen_fleet
from games.sacred_oil.state import VIEW_CACHE, Secrets, Ship, Sighting, Squadron, State, Unit

_SHARED = (
    *("scenario", "options", "turn", "stage", "phasing", "phase", "moving", "watched", "last_turn", "bad_weather"),
    *("factions", "revealed", "control", "captured", "operational", "damaged", "crossed", "demolitions"),
    *("suppressed", "breakthroughs", "interdictions", "cut_heads", "head_paths", "areas", "mines", "gassed"),
    *("missile_gassed", "fallout", "wars", "commitment", "tension", "tension_cost", "tension_points"),
    *("hidden_cards", "discovered", "first_request", "first_nuclear", "fronts", "south_edge_reached"),
    *("divisions_lost", "sunk", "exposed"),
)
"""The fields that lie open on the table. A new field is secret until it is listed here."""


def view_for(state: State, viewer: Viewer) -> State:
    """Return what a viewer knows. While the state is unchanged this is the same view, with all that it has cached."""
    return state.while_unchanged(("view", viewer), lambda: _build(state, viewer))


def _build(state: State, viewer: Viewer) -> State:
    view = State(**{field: getattr(state, field) for field in _SHARED}, viewer=viewer).with_pack(state.pack)
    view.cache = Cache(VIEW_CACHE)
    view.secrets = {side: state.secrets[side] if side == viewer else Secrets() for side in SIDES}
    for side in SIDES:
        if side == viewer:
            _add_own(view, state, side)
        else:
            _add_seen(view, state, side)
    if viewer == state.phasing:
        view.efforts, view.movers, view.head_refills = state.efforts, state.movers, state.head_refills
    else:
        view.movers = [
            name for name in state.movers[:1] if is_seen_moving(state, name) and name in view.units | view.fleets
        ]
    return view


def _add_own(view: State, state: State, side: Side) -> None:
    view.units |= {name: unit for name, unit in state.units.items() if unit.side == side}
    view.squadrons |= {name: squadron for name, squadron in state.squadrons.items() if squadron.side == side}
    view.ships |= {name: ship for name, ship in state.ships.items() if ship.side == side}
    view.fleets |= {name: fleet for name, fleet in state.fleets.items() if fleet.side == side}
    view.cargoes = [cargo for cargo in state.cargoes if cargo.side == side]


def _add_seen(view: State, state: State, side: Side) -> None:
    """Add the forces of a side as its enemy sees them, in an order that tells nothing."""
    examined, revealed = examined_by(state, other(side)), state.revealed
    spotted, sightings = state.factions[other(side)].spotted, state.secrets[other(side)].sightings
    mover = next((name for name in state.movers[:1] if is_seen_moving(state, name)), None)
    for unit in sorted(units_in_sight(state, side, examined), key=attrgetter("name")):
        name, site = unit.name, unit.at
        view.units[name] = _as_seen(
            state,
            unit,
            sightings.get(name),
            with_markers=site in spotted or name in revealed,
            in_contact=site in examined,
            moving=name == mover,
        )
    covered = {unit.at for unit in view.units.values()} - examined
    squadrons = filter(None, (_seen_squadron(state, each, covered) for each in state.squadrons_of(side)))
    view.squadrons |= {seen.name: seen for seen in sorted(squadrons, key=attrgetter("name"))}
    for name, fleet in sorted(state.fleets.items()):
        if fleet.side == side:
            view.fleets[name] = seen_fleet(state, fleet)
            for ship in state.ships_of(view.fleets[name]):
                view.ships[ship.name] = Ship(ship.name, side, name, ship.sector, ship.damaged)


def examined_by(state: State, side: Side) -> frozenset[str]:
    """Return the sites whose whole stack a side may look through: next to its units, or spotted."""
    beside = state.geo.beside(frozenset([unit.at for unit in state.units.values() if unit.side == side]))
    return beside.union(spotted) if (spotted := state.factions[side].spotted) else beside


def units_in_sight(state: State, side: Side, examined: frozenset[str]) -> list[Unit]:
    """Return the side's units that its enemy can see: the top of each stack, and all of one that it may examine."""
    ships, shown = state.pack.ships, {*state.revealed, *state.exposed}
    ashore = [unit for unit in state.units.values() if unit.side == side and unit.at not in ships]
    covered: dict[tuple[str, str], list[Unit]] = {}
    for unit in ashore:
        if unit.at not in examined:
            covered.setdefault((unit.at, unit.group), []).append(unit)
    rank = partial(stack_rank, state)
    shown.update((max(stack, key=rank) if len(stack) > 1 else stack[0]).name for stack in covered.values())
    return [unit for unit in ashore if unit.name in shown or unit.at in examined]


def is_seen_moving(state: State, name: str) -> bool:
    """Tell whether the enemy sees a piece moving. What a unit does without leaving its stack, it does unseen."""
    return state.movers[:1] == [name] and (name not in state.efforts or state.efforts[name].in_hand)


def stack_rank(state: State, unit: Unit) -> tuple[object, ...]:
    """Return a key that sorts a unit by its place in its stack. One that is seen moving is on top."""
    return is_seen_moving(state, unit.name), unit.cover, state.counter(unit).weight, unit.name


def is_in_sight(state: State, unit: Unit) -> bool:
    return unit in units_in_sight(state, unit.side, examined_by(state, other(unit.side)))


def _as_seen(
    state: State, unit: Unit, last: Sighting | None, *, with_markers: bool, in_contact: bool, moving: bool
) -> Unit:
    """Copy an enemy unit with the markers that show: some always, two more as it moves, all in combat (8).

    A unit in contact also shows whatever takes its zone of control away, since its neighbours' moves depend on that.
    Losses and fatigue that are hidden now stand as they were last seen.
    """
    felt = in_contact and state.counter(unit).has_zone
    seen = Unit(unit.name, unit.side, unit.at, veteran=unit.veteran, no_zone=unit.no_zone)
    seen.out_of_supply, seen.suppressed, seen.fired = unit.out_of_supply, unit.suppressed, unit.fired
    if last:
        seen.losses, seen.fatigue = last.losses, last.fatigue
        seen.mode = "road" if last.mode == "road" and last.phase == state.phase else seen.mode
    if unit.group:
        seen.group = _group_handle(state, unit)
    if with_markers or moving or felt or unit.mode == "hedgehog":
        seen.mode = unit.mode
    if with_markers or moving:
        seen.fatigue = unit.fatigue
    if with_markers or felt:
        seen.equipment_only = unit.equipment_only
    if with_markers:
        seen.losses, seen.fuel_marker = unit.losses, unit.fuel_marker
        seen.ammo_used, seen.fuel_used, seen.flak_used = unit.ammo_used, unit.fuel_used, unit.flak_used
        seen.reserve_of = "a corps" if unit.reserve_of else ""
    return seen


def sighting_of(state: State, unit: Unit) -> Sighting:
    """Return the enemy's record of a unit's markers, for updating."""
    return state.secrets[other(unit.side)].sightings.setdefault(unit.name, Sighting())


def note_sightings(state: State) -> None:
    """Record for each side the enemy markers that it can see now, so that its previews go on using them."""
    spotted = {side: state.factions[other(side)].spotted for side in SIDES}
    for unit in state.units.values():
        if unit.name in state.revealed or unit.at in spotted[unit.side]:
            last = sighting_of(state, unit)
            last.losses, last.fatigue = unit.losses, unit.fatigue
        elif unit.name in state.movers and is_seen_moving(state, unit.name):
            sighting_of(state, unit).fatigue = unit.fatigue


def _group_handle(state: State, unit: Unit) -> str:
    """Name a group by its top unit, since the unit that it is really named for may be hidden."""
    return max(state.stack_of(unit), key=lambda each: stack_rank(state, each)).name


def _seen_squadron(state: State, squadron: Squadron, covered: set[str]) -> Squadron | None:
    """Return a squadron as the enemy sees it: over an area, or a helicopter on open ground. Airfields hide theirs."""
    if squadron.area:
        return Squadron(squadron.name, squadron.side, "", squadron.lost, squadron.damaged, area=squadron.area)
    geo = state.geo
    at_airfield = squadron.at in geo.bases and geo.bases[squadron.at].airfield
    if squadron.at in geo.grid and not at_airfield and squadron.at not in covered:
        return Squadron(squadron.name, squadron.side, squadron.at, squadron.lost)
    return None
