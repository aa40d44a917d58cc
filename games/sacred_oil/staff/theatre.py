"""Chooses the staff's plans: mobilization, war, air markers, surveillance and convoys."""

from collections.abc import Iterator
from typing import Literal

from games.kit.errors import Illegal
from games.kit.orders import Order
from games.kit.sides import Side, other
from games.sacred_oil.rules.air.superiority import Contest
from games.sacred_oil.rules.commands import LodgedOrder
from games.sacred_oil.rules.sea.convoys import Convoy, Survey, can_survey
from games.sacred_oil.rules.sea.detection import is_submarine, is_task_force
from games.sacred_oil.rules.sea.task_forces import spare_name
from games.sacred_oil.rules.theatre.bases import has_port
from games.sacred_oil.rules.theatre.planning import Planning
from games.sacred_oil.rules.theatre.politics import factions_at_war
from games.sacred_oil.rules.theatre.release import Request
from games.sacred_oil.rules.theatre.repair import Repair
from games.sacred_oil.rules.theatre.tension import Declare, Play, Send, hand
from games.sacred_oil.staff.objectives import attacker, nearest_stacks
from games.sacred_oil.state import State

_INVASION_TURN = 3
_STANDING = (
    "standing support all flights 3",
    "standing intercept all flights 2",
)


def plans(view: State, side: Side, question: Planning) -> list[Order | str]:
    chosen: list[LodgedOrder] = []
    for order in (*_politics(view, side), *_markers(view, side), *_convoys(view, side)):
        try:
            chosen.append(question.check(view, order, chosen))
        except Illegal:
            continue
    # The side that must take ground keeps its bombers for its own phase.
    missions = f"standing missions interdict{' naval' * (side != attacker(view))} flights 3"
    standing: tuple[str, ...] = (*_STANDING, missions) if view.turn == 1 and view.has_air_force(side) else ()
    if side == "b" and view.sheet.cards and _has_us_troops(view) and not factions_at_war(view):
        standing += ("standing war at-once",)
    return [*standing, *chosen] if chosen else [*standing, "pass"]


def lodge(view: State, side: Side) -> list[Order | str]:
    """Lodge next turn's markers and convoys with this turn's moves, which saves a mail."""
    if view.secrets[side].lodged or view.turn == view.last_turn:
        return []
    wishes = (*_repairs(view, side), *_markers(view, side), *_convoys(view, side))
    orders = [order for order in wishes if order.is_legal(view, side)]
    return [f"try {order}" for order in orders]


def _has_us_troops(view: State) -> bool:
    return any(view.nation(unit) == "US" and view.counter(unit).line for unit in view.units_of("b"))


def _politics(view: State, side: Side) -> Iterator[LodgedOrder]:
    faction = view.factions[side]
    if side == "a" and view.sheet.invaded and view.turn >= min(_INVASION_TURN, view.sheet.build_up):
        yield Declare(view.sheet.invaded)
    with_forces = {row.card for row in view.pack.forces[view.scenario].values()}
    useful = ("commit", "court", "income", "repair", "airlift", "front_reserve")
    for card in hand(view, side):
        if card.number in with_forces or any(effect.startswith(useful) for effect in card.effects):
            yield Play(card.number)
    if faction.front_reserve and view.sheet.fronts:
        yield Send(faction.front_reserve, min(view.sheet.fronts, key=lambda front: faction.front_forces.get(front, 0)))
    if side == "a" and "strategic-escalation" not in view.options:
        yield Request("chemical")


def _markers(view: State, side: Side) -> Iterator[LodgedOrder]:
    geo, enemies = view.geo, [fleet for fleet in view.fleets_of(other(side)) if fleet.at in view.grid]
    wishes = list(dict.fromkeys(map(geo.zone, nearest_stacks(view, side))))[:4]
    if wishes != view.secrets[side].contested:
        yield Contest(wishes)
    boats = [fleet.at for fleet in enemies if is_submarine(view, fleet)]
    ships = [f.at for f in sorted(enemies, key=lambda fleet: not is_task_force(fleet)) if not is_submarine(view, f)]
    watches: dict[Literal["asw", "naval"], tuple[list[str], dict[Side, int]]] = {
        "asw": (boats, view.sheet.asw_markers),
        "naval": (ships, view.sheet.naval_markers),
    }
    for kind, (sites, markers) in watches.items():
        zones = [zone for zone in dict.fromkeys(map(geo.zone, sites)) if can_survey(view, side, kind, zone)]
        if zones[: markers.get(side, 0)]:
            yield Survey(kind, zones[: markers[side]])


def _repairs(view: State, side: Side) -> Iterator[LodgedOrder]:
    """Repair first a port that the side must open."""
    for port in view.sheet.ports_denied if side == "b" else ():
        if has_port(view, port, side) and f"port {port}" in view.damaged:
            yield Repair([port], "port")


def _convoys(view: State, side: Side) -> Iterator[LodgedOrder]:
    """Start a convoy of idle cargo ships to each port that the side must open."""
    name, served = spare_name(view, side), [fleet.route[-1] for fleet in view.fleets_of(side) if fleet.route]
    idle = [fleet for fleet in view.fleets_of(side) if fleet.docked and not is_task_force(fleet)]
    homes = [fleet.at for fleet in idle if view.pack.ships[fleet.name].supply > 3 and has_port(view, fleet.at, side)]
    for port in view.sheet.ports_denied if side == "b" and name and homes else ():
        if port not in served:
            yield Convoy(name or "", homes[0], port, [fleet.name for fleet in idle if fleet.at == homes[0]])
