"""Chooses the staff's plans: mobilization, war, air markers, surveillance and convoys."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from games.kit.errors import Illegal, is_allowed
from games.kit.sides import Side, other
from games.kit.staff import Purpose, StaffLines
from games.kit.units import names_of
from games.sacred_oil.rules.air.superiority import Contest
from games.sacred_oil.rules.commands import LodgedOrder
from games.sacred_oil.rules.sea.convoys import Convoy, Survey, can_survey
from games.sacred_oil.rules.sea.detection import is_submarine, is_task_force
from games.sacred_oil.rules.sea.task_forces import spare_name
from games.sacred_oil.rules.theatre.bases import has_port
from games.sacred_oil.rules.theatre.nuclear import Nuke, can_deliver
from games.sacred_oil.rules.theatre.planning import Planning, Targeting, has_plans
from games.sacred_oil.rules.theatre.release import Request
from games.sacred_oil.rules.theatre.repair import Repair
from games.sacred_oil.rules.theatre.tension import Declare, Play, Send, hand
from games.sacred_oil.staff.objectives import defence_of, is_ahead, nearest_stacks, objectives_of, turns_left
from games.sacred_oil.state import State

_INVASION_TURN = 3
_MOST_NUCLEAR_ATTACKS, _PULSES = 4, 2
_PURPOSES: dict[type[LodgedOrder], str] = {
    Declare: "Invade",
    Play: "Mobilize, and win allies",
    Send: "Reinforce the weaker front",
    Request: "Ask for release",
    Contest: "Contest the air over the fighting",
    Survey: "Watch the enemy's ships",
    Convoy: "Open the port",
    Repair: "Open the port",
}


def plans(view: State, side: Side, question: Planning) -> StaffLines:
    chosen: list[LodgedOrder] = []
    for order in (*_politics(view, side), *_release(view, side), *_markers(view, side), *_convoys(view, side)):
        try:
            chosen.append(question.check(view, order, chosen))
        except Illegal:
            continue
    return [line for order in chosen for line in (Purpose(_PURPOSES[type(order)]), order)]


def lodge(view: State, side: Side) -> StaffLines:
    """Lodge next turn's markers and convoys with this turn's moves, which saves a mail."""
    if view.secrets[side].lodged or view.turn == view.last_turn or not has_plans(view):
        return []
    wishes = (*_repairs(view, side), *_convoys(view, side), *_release(view, side), *_markers(view, side))
    orders = [order for order in wishes if order.is_legal(view, side)]
    return [line for order in orders for line in (Purpose(_PURPOSES[type(order)]), f"try {order}")]


def nuclear_targets(view: State, side: Side, question: Targeting) -> list[Nuke]:
    """Aim guns, missiles and bombers at the strongest stacks near the front, those on objectives first."""
    enemies, chosen = view.stacks(other(side)), list[Nuke]()
    sites = nearest_stacks(view, side)[:8]
    sites.sort(key=lambda site: -defence_of(view, enemies[site]) - objectives_of(view).get(site, 0))
    bombers = [each.name for each in view.squadrons_of(side) if can_deliver(view, each.name) and not each.area]
    means = [*names_of(view.units_of(side, "missile", "artillery")), *bombers[:6]]
    for site in sites[:_MOST_NUCLEAR_ATTACKS]:
        free = [name for name in means if all(name not in order.units for order in chosen)]
        orders = (Nuke(site, [name], pulses) for name in free for pulses in (_PULSES, 1))
        chosen += islice((order for order in orders if is_allowed(question.check, view, order, chosen)), 1)
    return chosen


def _release(view: State, side: Side) -> Iterator[LodgedOrder]:
    """Ask for gas, and for nuclear weapons when still behind past half time, where neither can end the world (28)."""
    if "strategic-escalation" not in view.options:
        yield Request("chemical")
        if turns_left(view) <= view.sheet.turns // 2 + 1 and not is_ahead(view, side):
            yield Request("nuclear")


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


def _markers(view: State, side: Side) -> Iterator[LodgedOrder]:
    geo, enemies = view.geo, [fleet for fleet in view.fleets_of(other(side)) if fleet.at in view.grid]
    wishes = list(dict.fromkeys(map(geo.zone, nearest_stacks(view, side))))[:4]
    if view.factions[side].air_markers and wishes != view.secrets[side].contested:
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
