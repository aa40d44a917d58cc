"""Presents a view as pieces, markers and scores."""

from collections.abc import Iterable, Iterator, Mapping

from games.kit.scene import Marker, Objective, Piece, Scene, Score, losses_in_words, scale_in_words
from games.kit.sides import SIDES, Side, other
from games.kit.words import listed
from games.sacred_oil.components import LEADERS
from games.sacred_oil.counter_cards import printed_details, ship_details, squadron_details, unit_details
from games.sacred_oil.geography import points
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.land import stores
from games.sacred_oil.rules.land.losses import casualty_marker
from games.sacred_oil.rules.land.movement import destinations
from games.sacred_oil.rules.land.supply import Supply, status_of
from games.sacred_oil.rules.land.zones import Battlefield
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import composition, detection, is_task_force
from games.sacred_oil.rules.sea.hazards import courses
from games.sacred_oil.rules.theatre.politics import FACTION_NAMES, controller
from games.sacred_oil.rules.theatre.victory import score, south_edge
from games.sacred_oil.state import Fleet, Ship, Squadron, State, Unit
from games.sacred_oil.view import stack_rank

_SYMBOLS = {
    "division-base": "headquarters",
    "brigade-base": "headquarters",
    "sam": "air-defence",
    "supply-head": "supply",
    "railroad": "railway",
    "naval": "patrol",
    "recon": "patrol",
    "transport": "transport-aircraft",
    "ecm": "aew",
}
_STAGES = {"setup": "setup", "planning": "plans", "us-planning": "plans", "allocation": "air superiority"}
_ROLE_LETTERS = {"bomber": "B", "naval": "N", "recon": "R", "transport": "T", "ecm": "ECM", "aew": "AEW"}


def scene_of(view: State) -> Scene:
    units = sorted(view.units.values(), key=lambda unit: stack_rank(view, unit), reverse=True)
    pieces = [_unit(view, unit) for unit in units]
    pieces += [piece for fleet in view.fleets.values() for piece in _fleet(view, fleet)]
    pieces += [_squadron(view, squadron) for squadron in view.squadrons.values()]
    pieces += [piece for side in SIDES for piece in _reinforcements(view, side)]
    phase = f"{FACTION_NAMES[view.phasing]} acts" if view.stage == "action" else _STAGES.get(view.stage, view.stage)
    when = f"Turn {view.turn}{f' of {view.last_turn}' if view.last_turn else ''}"
    when += "" if view.outcome else f", {phase}"
    markers = [*_places(view), *_hazards(view), *_air_markers(view)]
    sheet, parts = view.sheet, dict[str, float](score(view))
    earned = Score(
        side="a",
        label="Soviet victory points",
        points=sum(parts.values()),
        needed=sheet.needed,
        parts=parts,
        notes=_losses(view) if view.outcome else [],
        scale=scale_in_words("the Soviet side", ["Soviet victory", "US victory"], [sheet.needed]) + _awards(view),
    )
    objectives = [
        Objective(hex=site, points=value, holder=controller(view, site))
        for site, value in (sheet.objectives | sheet.ports_denied).items()
    ]
    facts = {earned.label: str(earned), **_facts(view)}
    return Scene(
        when=when, pieces=pieces, markers=markers, facts=facts, goal=_goal(view), score=earned, objectives=objectives
    )


def _losses(view: State) -> list[str]:
    """Name the viewer's own lost units. Some of the enemy's are his secret."""
    cost = view.sheet.division_lost
    counts = cost and view.viewer == "a"
    effect = f"Only a Soviet division counts, and takes off {cost}." if counts else "Those losses count no points."
    return losses_in_words("You", view.secrets[view.viewer].lost, effect) if view.viewer in SIDES else []


def _goal(view: State) -> str:
    sheet = view.sheet
    end = f"at the end of turn {view.last_turn}" if view.last_turn else f"{sheet.turns} turns into the invasion"
    terms = {
        f" Once its supply reaches a road hex marked EDGE, the Soviet side has {sheet.south_edge} for good.": (
            sheet.south_edge
        ),
        f" Each Soviet division lost takes off {sheet.division_lost}.": sheet.division_lost,
    }
    small_print = "".join(_flags(terms))
    if view.viewer == "b":
        return f"Hold the Soviet side below {sheet.needed} victory points {end}.{small_print}"
    ways = {
        "taking objectives": sheet.objectives,
        "denying ports to the US": sheet.ports_denied,
        "sinking ships": sheet.ships_sunk,
        "opening a supply line to the south edge": sheet.south_edge,
    }
    return f"Have {sheet.needed} victory points {end}, by {listed(_flags(ways), empty='any means')}.{small_print}"


def _awards(view: State) -> str:
    """Explain each way in which this scenario scores."""
    sheet = view.sheet
    ways = {
        "An objective counts while a Soviet-side combat unit was the last to enter it.": sheet.objectives,
        "A port counts unless US convoys have made it a source of supply.": sheet.ports_denied,
        f"The south edge gives {sheet.south_edge} for good, once the supply chain from the north reaches a road hex "
        "marked EDGE; no unit need be there.": sheet.south_edge,
        f"Each Soviet division lost takes off {sheet.division_lost}.": sheet.division_lost,
    }
    return "".join(f" {words}" for words in _flags(ways))


def _piece(view: State, name: str, side: Side, site: str, nation: str) -> Piece:
    on_map = site in view.grid
    box = "" if on_map else f"Aboard {site}" if site in view.pack.ships else site
    return Piece(name=name, side=side, hex=site if on_map else None, box=box, colour=view.pack.nations[nation].colour)


def _flags(flags: Mapping[str, object]) -> list[str]:
    return [words for words, holds in flags.items() if holds]


def _unit(view: State, unit: Unit) -> Piece:
    counter, own, effort = view.counter(unit), unit.side == view.viewer, view.efforts.get(unit.name)
    piece = _piece(view, unit.name, unit.side, unit.at, counter.nation)
    piece.kind, piece.symbol = counter.words, _SYMBOLS.get(counter.kind, counter.kind)
    piece.size, piece.values, piece.formation = counter.mark, counter.values, counter.row.formation
    piece.badge = (f"-{casualty_marker(view, unit)}" if unit.losses else "") + {"road": "R", "hedgehog": "H"}.get(
        unit.mode, ""
    )
    piece.spent = bool(effort and effort.finished)
    supply, when = (status_of(view, unit), "") if own else ("general", " when last seen")
    piece.status = _flags(
        {
            f"{unit.mode.title()} Mode": unit.mode != "tactical",
            f"{unit.losses} step(s) lost{when}": unit.losses,
            f"fatigue {unit.fatigue}{when}": unit.fatigue,
            f"{points(effort.spent) if effort else 0} MP spent": effort and effort.spent,
            "veteran": unit.veteran,
            "no zone of control": unit.no_zone,
            "Fuel-1": unit.fuel_marker,
            "Out of Supply": unit.out_of_supply,
            "limited supply": supply == "limited",
            "no supply path": supply == "none",
            f"ammunition {stores.ammo_left(view, unit)}": unit.ammo_used,
            f"fuel {stores.fuel_left(view, unit)}": unit.fuel_used,
            f"flak ammunition {stores.FLAK_ROUNDS - unit.flak_used}": unit.flak_used,
            "flak suppressed": unit.suppressed,
            "corps reserve": unit.reserve_of,
            "equipment only": unit.equipment_only,
            f"group {unit.group}": unit.group not in ("", unit.name),
        }
    )
    piece.details = unit_details(view, unit)
    return piece


def _squadron(view: State, squadron: Squadron) -> Piece:
    """Make a squadron's piece. At an airfield it is listed in a box, so as not to bury the map."""
    row, base = view.aircraft(squadron), view.geo.bases.get(squadron.at)
    piece = _piece(view, squadron.name, squadron.side, squadron.at, row.nation)
    if squadron.area:
        piece.hex, piece.box = None, f"Over {view.geo.label(squadron.area)}"
    elif base and base.airfield:
        piece.hex, piece.box = None, f"{base.name} airfield{f' ({base.hex})' if base.hex else ''}"
    attack, strike, capacity = (air.value_of(view, squadron, what) for what in ("attack", "strike", "capacity"))
    first = str(row.movement) if row.role == "helicopter" else _ROLE_LETTERS.get(row.role, str(attack))
    piece.kind, piece.symbol = f"{row.model} {row.role}", _SYMBOLS.get(row.role, row.role)
    piece.values, piece.spent = f"{first}-{strike or capacity}-{row.evasion}", squadron.used
    piece.reverse = bool(squadron.lost or squadron.damaged)
    piece.badge = f"-{squadron.lost + squadron.damaged}" if squadron.lost or squadron.damaged else ""
    piece.status = _flags(
        {"a step lost": squadron.lost, f"{squadron.damaged} damaged": squadron.damaged, "used": squadron.used}
    )
    piece.status += [f"carries {capacity}"] * bool(capacity) + list(row.codes)
    piece.details = squadron_details(view, squadron)
    return piece


def _fleet(view: State, fleet: Fleet) -> Iterator[Piece]:
    own = fleet.side == view.viewer
    if is_task_force(fleet):
        piece = _piece(view, fleet.name, fleet.side, fleet.at, fleet.flags[0])
        piece.kind, piece.symbol = "convoy" if fleet.route else "task force", "task-force"
        piece.status = composition(view, fleet, 3) if own else list(fleet.known)
    else:
        piece = _ship(view, view.ships[fleet.name], fleet.at)
    piece.spent = fleet.finished
    piece.status += _flags(
        {
            f"detection {detection(view, fleet) if own else fleet.detection}": True,
            f"{naval.allowance(view, fleet) - fleet.spent} MP": own and not fleet.route,
            f"to {view.geo.label(fleet.route[-1]) if fleet.route else ''}": fleet.route,
            "docked": fleet.docked,
            "on patrol": fleet.patrol,
        }
    )
    yield piece
    yield from (
        _ship(view, ship, f"{fleet.name}, {ship.sector}") for ship in view.ships_of(fleet) if is_task_force(fleet)
    )


def _ship(view: State, ship: Ship, site: str) -> Piece:
    row = view.vessel(ship)
    piece, kind = _piece(view, ship.name, ship.side, site, row.nation), view.pack.ship_types[row.type]
    piece.kind, piece.symbol, piece.badge = kind.name, kind.symbol, "-1" if ship.damaged else ""
    piece.values = "-".join(str(naval.value_of(view, ship, what)) for what in ("missile", "gun", "asw"))
    piece.reverse = ship.damaged
    supply = naval.supply_aboard(view, [ship.name])
    flags = {"damaged": ship.damaged, "missiles halved": ship.missiles_halved, "ASW halved": ship.asw_halved}
    piece.status = _flags({**flags, "flak low": ship.flak_low, f"{supply} supply aboard": supply})
    piece.details = ship_details(view, ship)
    return piece


def _reinforcements(view: State, side: Side) -> Iterator[Piece]:
    for name, arrival in view.secrets[side].due.items():
        piece = _piece(view, name, side, f"Arrives on turn {max(arrival.turn, view.turn)}", view.pack.nation_of(name))
        if counter := view.pack.ground.get(name):
            piece.kind, piece.values, piece.details = counter.words, counter.values, printed_details(counter)
            piece.symbol = _SYMBOLS.get(counter.kind, counter.kind)
        piece.status = [f"at {', '.join(arrival.at[:3])}"]
        yield piece


def _marks(view: State, sites: Iterable[str], label: str, meaning: str, side: Side | None = None) -> Iterator[Marker]:
    return (Marker(hex=site, label=label, meaning=meaning, side=side) for site in sites if site in view.grid)


def _places(view: State) -> Iterator[Marker]:
    sheet, grid = view.sheet, view.grid
    for site, value in (sheet.objectives | sheet.ports_denied).items():
        yield Marker(
            hex=site,
            label=str(value),
            meaning="Objective, with its victory points",
            kind="objective",
            side=controller(view, site),
        )
    yield from _marks(
        view, south_edge(view) if sheet.south_edge else (), "EDGE", "South edge: the Soviets score by supplying it"
    )
    for kind, site, *across in map(str.split, view.damaged):
        if site in grid:
            yield Marker(
                hex=site, label="DMG", meaning=f"Damaged {kind}", kind="works", across=next(iter(across), None)
            )
    batteries = (site for site, base in view.geo.bases.items() if base.battery and site not in view.captured)
    yield from _marks(view, batteries, "GUN", "Coastal battery")
    for side in SIDES:
        faction = view.factions[side]
        sources = [site for site, its in sheet.sources.items() if its == side] + list(faction.convoy_sources)
        yield from _marks(view, sources, "SUP", "Supply source, where a supply chain begins", side)
        taken = (site for site in view.geo.bases if view.control.get(site) == side and site not in sheet.objectives)
        yield from _marks(view, taken, "HELD", "Base, held by the side of this colour", side)
        for site, amount in faction.stocks.items():
            yield from _marks(view, [site], f"S{amount}", "Stockpiled supply", side)


def _hazards(view: State) -> Iterator[Marker]:
    found: list[tuple[str, str, str]] = [
        (site, "BRK", "Breakthrough: no enemy zones of control near it") for site in view.breakthroughs
    ]
    found += [
        (marker.site, f"+{marker.points}", "Air interdiction: extra movement points to pass")
        for marker in view.interdictions
    ]
    found += [(site, "GAS", "Persistent chemicals") for site in view.gassed]
    found += [(site, "SSM", "Missile-delivered chemicals") for site in view.missile_gassed]
    found += [(site, f"N{level}", "Nuclear contamination") for site, level in view.fallout.items()]
    yield from (
        Marker(hex=site, label=label, meaning=why, kind="hazard") for site, label, why in found if site in view.grid
    )
    for side, mines in view.mines.items():
        yield from (
            Marker(hex=site, label=f"M{n}", meaning="Mines", kind="hazard", side=side) for site, n in mines.items()
        )


def _air_markers(view: State) -> Iterator[Marker]:
    for zone, area in view.areas.items():
        yield from _marks(view, [zone], "AIR", "Air superiority area (its megahex)", area.owner)
    for side, faction in view.factions.items():
        yield from _marks(view, faction.naval_watch, "NAV", "Naval surveillance (its megahex)", side)
        yield from _marks(view, faction.asw_watch, "ASW", "Anti-submarine surveillance (its megahex)", side)
        yield from _marks(view, faction.weasels, "WW", "Wild Weasels hold down flak in this megahex", side)
        yield from _marks(view, faction.spotted, "SPOT", "Spotted from the air", side)
    for fleet in view.fleets.values():
        yield from _marks(view, dict.fromkeys(map(view.geo.zone, fleet.route)), "CNV", "Convoy route", fleet.side)


def _pairs(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in values.items())


def _facts(view: State) -> dict[str, str]:
    facts = {"Weather": "bad" * view.bad_weather, "Supply heads interdicted": ", ".join(view.cut_heads)}
    if view.sheet.cards:
        facts["Tension"] = f"level {view.tension}, cost {view.tension_cost}, US points {view.tension_points}"
        facts["Wars"] = ", ".join("-".join(pair) for pair in view.wars)
        facts |= {"Commitment": _pairs(view.commitment), "External fronts": _pairs(view.fronts)}
        facts["Soviet cards"] = f"{view.hidden_cards} hidden; found {', '.join(view.discovered) or 'none'}" * bool(
            view.hidden_cards or view.discovered
        )
    for side, faction in view.factions.items():
        held = {
            "repair points": faction.repair,
            "airlift points": faction.airlift,
            "strategic reserve": faction.front_reserve,
        }
        held |= {f"{pool} replacement points": count for pool, count in faction.replacements.items()}
        held |= {f"{weapon} from turn": turn for weapon, turn in faction.released.items()}
        held |= {f"stockpile in {site}": count for site, count in faction.stocks.items() if site not in view.grid}
        facts[FACTION_NAMES[side]] = _pairs({name: count for name, count in held.items() if count})
    facts["Damaged off the map"] = ", ".join(name for name in view.damaged if name.split()[1] not in view.grid)
    return {name: value for name, value in facts.items() if value}


def overlays_of(view: State, name: str | None) -> dict[str, Iterable[str]]:
    side: Side = "b" if view.viewer == "b" else "a"
    if name is not None:
        return {"Range": reach_of(view, name)}
    nations = [nation for nation, its in view.sheet.sides.items() if its == side]
    found: dict[str, Iterable[str]] = {
        "Enemy zones of control": {z for n in nations for z in Battlefield.facing(view, n).zones}
    }
    if view.viewer == side:
        present = dict.fromkeys(view.nation(unit) for unit in view.units_of(side))
        found["Supply"] = {site for nation in present for site in Supply.serving(view, nation).reach_of_depots()}
    for label, owner in (("Own air superiority", side), ("Enemy air superiority", other(side))):
        if zones := [zone for zone, area in view.areas.items() if area.owner == owner]:
            found[label] = [site for zone in zones for site in view.geo.megahexes[zone]]
    if view.head_paths:
        found[f"Supply paths of {LEADERS['a']} heads"] = [site for path in view.head_paths.values() for site in path]
    return found


def reach_of(view: State, name: str) -> list[str]:
    return [site for site in _range_of(view, "b" if view.viewer == "b" else "a", name) if site in view.grid]


def ranges_of(view: State, name: str) -> dict[str, Iterable[str]]:
    """Return a squadron's radius of action, or the hexes that artillery can fire into (18.1)."""
    if name in view.squadrons:
        return {"Strike radius": reach_of(view, name)}
    unit = view.units.get(name)
    if unit is None or unit.at not in view.grid or view.counter(unit).kind != "artillery":
        return {}
    return {"In defence": view.grid.within(unit.at, 1), "In attack": view.grid.within(unit.at, 2)}


def _range_of(view: State, side: Side, name: str) -> Iterable[str]:
    geo = view.geo
    if name in view.efforts:
        return {site for way in (None, "road") for site in destinations(view, side, [name], way)}
    if (fleet := view.fleets.get(name)) and fleet.side == side:
        return courses(view, side, fleet.at, naval.allowance(view, fleet) - fleet.spent).cost
    if (squadron := view.squadrons.get(name)) and squadron.side == side:
        home = view.position(squadron.at)
        if air.is_helicopter(view, squadron):
            return geo.grid.within(home, view.aircraft(squadron).movement // 2) if home in geo.grid else []
        radius = air.radius_of(view, squadron, "strike")
        return [site for zone, hexes in geo.megahexes.items() if geo.apart(home, zone) <= radius for site in hexes]
    return []
