"""Turns a view into the counters, markers, facts and overlays that players see."""

from collections.abc import Iterable, Iterator, Mapping

from games.kit.errors import is_allowed
from games.kit.orders import Order
from games.kit.scene import Marker, Objective, Piece, Scene, Score, losses_in_words, scale_in_words
from games.kit.sides import SIDES, other
from games.kit.units import names_of
from games.kit.words import listed
from games.second_fleet.counters import COLOURS, KINDS, armament_of, badge_of, details_of
from games.second_fleet.rules.action import DEFERRED_ORDERS
from games.second_fleet.rules.airfields import check_can_fly
from games.second_fleet.rules.cap import CAP_RANGE, patrols
from games.second_fleet.rules.damage import CONDITIONS
from games.second_fleet.rules.detection import zone_radius
from games.second_fleet.rules.forces import forces_of
from games.second_fleet.rules.invasion import ground_strength
from games.second_fleet.rules.logistics import exhausted
from games.second_fleet.rules.politics import ARMISTICE_TRACK
from games.second_fleet.rules.sailing import SeaMove
from games.second_fleet.rules.sequence import PHASES
from games.second_fleet.rules.setup import SettingUp
from games.second_fleet.rules.victory import (
    DEGREES,
    award_applies,
    exit_points,
    final_awards,
    in_own_port,
    loss_points,
    victory_levels,
)
from games.second_fleet.state import DESTROYED, NATO, SIDE_NAMES, SOVIET, State, Unit, load_orders

_MOST_AWARDS = 4
_NATIONS = {"SO": "Soviet", "NO": "Norwegian", "NE": "Dutch", "CA": "Canadian", "WG": "West German"}
_DUTIES = {"cap": "on CAP", "cap-over": "CAP driven off", "returning": "away until tonight"}


def _is_grounded(view: State, unit: Unit) -> bool:
    at_base = unit.arm == "air" and unit.status == "play" and not unit.duty and bool(view.hex_of(unit))
    return at_base and not is_allowed(check_can_fly, view, unit)


def _status(view: State, unit: Unit) -> list[str]:
    mission = unit.duty and _DUTIES.get(unit.duty, f"{unit.duty} in {unit.zone}")
    flags = (
        unit.damaged and "damaged",
        unit.detected and f"{unit.detected} detection",
        unit.deep and "deep",
        unit.carrier and f"on {unit.carrier}",
        mission,
        not unit.duty and unit.name in view.intentions[unit.side].cap and "assigned to CAP",
        _is_grounded(view, unit) and "grounded",
        unit.replenishing and "replenishing",
        unit.landed and "marines ashore",
        unit.name in view.activated and view.phase == "action" and "activated",
        *(f"out of {store.upper()}" for store in exhausted(view, unit)),
    )
    return [flag for flag in flags if isinstance(flag, str) and flag]


def _piece(view: State, unit: Unit) -> Piece | None:
    hex, box, status = view.hex_of(unit) or None, "", _status(view, unit)
    contact = view.contacts.get(unit.name) if not hex else None
    if unit.status == "waiting":
        force = forces_of(view)[unit.entry] if unit.entry >= 0 else None
        if force is None or (force.box and view.viewer != unit.side) or 0 < force.box <= view.commands[unit.side].box:
            return None
        box = f"Reinforcement group {force.box}" if force.box else "To be set up"
    elif contact:
        hex, status = contact.hex, [*status, f"last seen on turn {contact.turn}"]
    elif unit.zone:
        hex, box = None, f"Strategic air: {view.pack.zones[unit.zone].title}"
    elif not hex:
        box = "Unseen"
    values = view.face(unit)
    return Piece(
        name=unit.name,
        side=unit.side,
        hex=hex,
        box=box,
        kind=f"{_NATIONS.get(unit.nation, unit.nation)} {KINDS[unit.type][1]}",
        symbol=KINDS[unit.type][0],
        values=f"{values.anti_air if unit.arm == 'air' else values.defense}-{values.movement}",
        colour=COLOURS.get(unit.nation, ""),
        formation=view.group_name(unit.side, unit.group) if unit.group else "",
        badge=badge_of(view, unit),
        spent=unit.damaged or contact is not None,
        counter="" if unit.counter == unit.name else unit.counter,
        reverse=unit.damaged,
        status=[armament, *status] if (armament := armament_of(view, unit)) else status,
        details=details_of(view, unit),
    )


def _home_ports(view: State) -> list[str]:
    """Return the ports in which a ship scores by ending the game (13.1)."""
    awards = [award for award in view.rules.ending if award.terrain == "port"]
    return [hex for hex in view.bases if any(in_own_port(view, hex, award) for award in awards)]


def _markers(view: State) -> Iterator[Marker]:
    for hex, count in view.mines.items():
        yield Marker(hex=hex, label=f"M{count}", meaning="Mines, and how many", kind="hazard")
    for hex, garrison in view.bases.items():
        for facility, level in garrison.damage.items():
            label = f"{facility[0].upper()}{'X' if level == DESTROYED else level}"
            if level:
                yield Marker(hex=hex, label=label, meaning=f"The {facility} is {CONDITIONS[level]}", kind="works")
        for side in garrison.ground:
            yield Marker(
                hex=hex, label=str(ground_strength(view, hex, side)), meaning="Strength of the troops ashore", side=side
            )
        if garrison.captured:
            yield Marker(hex=hex, label="SU", meaning="Captured by the Soviet Union", kind="objective", side=SOVIET)
    for hex in _home_ports(view):
        yield Marker(
            hex=hex,
            label="VP",
            meaning="Ships score by ending the game here",
            kind="objective",
            side=view.pack.bases[hex].side,
        )
    goals = {hex: award.side for award in view.rules.exits for hex in award.hexes}
    for hex, side in goals.items():
        yield Marker(hex=hex, label="VP", meaning="Ships score by arriving here", kind="objective", side=side)


def _facts(view: State, score: Score | None) -> dict[str, str]:
    politics = view.politics
    facts = {score.label: f"{score.points:g} ({score.needed:g} or more wins)"} if score else {}
    facts["Last turn"] = f"{view.rules.turns}{', or at an armistice' if view.campaign else ''}"
    for side in SIDES:
        command, name = view.commands[side], SIDE_NAMES[side]
        if len({unit.arm for unit in view.units.values() if unit.side == side and unit.type != "RCN"}) > 1:
            facts[f"{name} types used this turn"] = ", ".join(command.used)
        helpers = (unit for unit in view.aircraft(side) if unit.duty == "coordination")
        facts[f"{name} tactical coordination"] = ", ".join(f"{unit.name} in {unit.zone}" for unit in helpers)
        unseen = (unit for unit in view.unseen(side) if unit.name not in view.contacts)
        facts[f"{name} units never yet seen"] = ", ".join(names_of(unseen))
        if view.campaign:
            reserves = f"{command.reserves.paratroops} parachute and {command.reserves.commandos} commando markers"
            facts[f"{name} reserves"] = f"{reserves}; reinforcement box {command.box}"
        waiting: list[Order] = load_orders(view.intentions[side].noted, *DEFERRED_ORDERS, *SettingUp.accepts)
        facts[f"{name} orders waiting for their phase"] = "; ".join(map(str, waiting))
    if view.campaign:
        dark = {row.zone for row in view.pack.waters.values() if view.period < 4 and view.is_dark(row.hex)}
        facts |= {
            "Soviet strategy": f"{politics.current} (originally {politics.original})",
            "Armistice": ARMISTICE_TRACK[politics.armistice],
            "Weather": ", ".join(f"{weather} in {zone}" for zone, weather in view.weather.items()) or "clear",
            "Darkness": "everywhere" if len(dark) == len(view.pack.zones) else ", ".join(sorted(dark)),
            "Out of the war": ", ".join(politics.withdrawn),
        }
    else:
        facts["Of no effect in this scenario"] = "drift ice, SOSUS and sub-oceanic mountains"
    return {name: fact for name, fact in facts.items() if fact}


def scene_of(view: State) -> Scene:
    present = (unit for unit in view.units.values() if unit.status in ("play", "waiting"))
    stacked = sorted(present, key=lambda unit: (unit.arm == "air", unit.arm == "submarine", unit.group, unit.position))
    phase = f"Action Segment {view.segment}" if view.phase == "action" else PHASES[view.phase].title
    when = phase if view.phase in ("set-up", "deployment") else f"Turn {view.turn} {view.time_of_day}, {phase}"
    pieces = [piece for unit in stacked if (piece := _piece(view, unit))]
    score = _score(view) if _keeps_score(view) else None
    return Scene(
        when=when,
        pieces=pieces,
        markers=list(_markers(view)),
        facts=_facts(view, score),
        goal=_goal(view),
        score=score,
        objectives=list(_objectives(view)),
    )


def _keeps_score(view: State) -> bool:
    """Tell whether anything scores. In most lessons nothing does."""
    return bool(view.campaign or view.rules.losses or view.rules.exits or view.rules.ending)


def _goal(view: State) -> str:
    if not _keeps_score(view):
        return view.rules.objective
    scorer, needed = view.rules.scorer, victory_levels(view)[2]
    aim = f"Hold the {SIDE_NAMES[scorer]} side below" if view.viewer == other(scorer) else "Have at least"
    end = "at the armistice" if view.campaign else f"at the end of turn {view.rules.turns}"
    return f"{aim} {needed} victory points {end}. {view.rules.objective}".strip()


def _score(view: State) -> Score:
    """Break down the score as it would be if the game ended now.

    Only the total so far is stored, so what neither lost units nor the final awards explain is one part.
    """
    scorer, lost = view.rules.scorer, [unit for unit in view.units.values() if unit.status == "lost"]
    parts: dict[str, float] = {
        f"points for {SIDE_NAMES[side]} losses": points
        for side in SIDES
        if (points := sum(loss_points(view, unit) for unit in lost if unit.side == side))
    }
    final = {why: points for points, why in final_awards(view) if points}
    total = view.points + (0 if view.outcome else sum(final.values()))
    parts |= final if len(final) <= _MOST_AWARDS else {"positions at the end": sum(final.values())}
    if rest := total - sum(parts.values()):
        parts["arrivals, bases and other awards"] = rest
    results = [
        f"{SIDE_NAMES[scorer if rank < len(DEGREES) / 2 else other(scorer)]} {degree} victory"
        for rank, degree in enumerate(DEGREES)
    ]
    secured = f"Scored so far: {view.points}. The rest depends on where things stand when the game ends."
    return Score(
        side=scorer,
        label=f"{SIDE_NAMES[scorer]} victory points{' if the game ended now' * (total != view.points)}",
        points=total,
        needed=victory_levels(view)[2],
        parts=parts,
        notes=list(_reckoning(view, lost)) if view.outcome else [secured] * (total != view.points),
        scale=scale_in_words(f"the {SIDE_NAMES[scorer]} side", results, victory_levels(view)),
    )


def _reckoning(view: State, lost: list[Unit]) -> Iterator[str]:
    """Name the units that were lost, and the points that went unearned with them."""
    for side in SIDES:
        own = [unit for unit in lost if unit.side == side]
        points = sum(loss_points(view, unit) for unit in own)
        effect = f"That counts {points:+} VP." if points else "The loss itself counts no points."
        yield from losses_in_words("NATO" if side == NATO else "The Soviet side", names_of(own), effect)
    awards = (*view.rules.exits, *view.rules.ending)
    stakes = {
        unit.name: max(
            (abs(exit_points(view, each, unit)) for each in awards if award_applies(view, each, unit)), default=0
        )
        for unit in lost
    }
    if missed := [f"{name} ({points} VP)" for name, points in stakes.items() if points]:
        yield f"Lost, and so did not score for arriving: {listed(missed, most=_MOST_AWARDS)}."


def _objectives(view: State) -> Iterator[Objective]:
    """Yield the bases that score in the campaign (28.5), and the hexes where ships score by arriving."""
    for hex, garrison in view.bases.items() if view.campaign else ():
        if points := view.pack.bases[hex].points:
            yield Objective(hex=hex, points=points, holder=SOVIET if garrison.captured else NATO)
    for hex in dict.fromkeys(hex for award in view.rules.exits for hex in award.hexes):
        yield Objective(hex=hex)
    yield from (Objective(hex=hex, holder=view.pack.bases[hex].side) for hex in _home_ports(view))


def overlays_of(view: State, piece: str | None) -> Mapping[str, Iterable[str]]:
    within = view.board.grid.within
    if piece is None:
        enemy = NATO if view.viewer == SOVIET else SOVIET
        zones = {hex for unit in view.afloat(enemy) for hex in within(unit.hex, zone_radius(view, unit))}
        cover = {hex for station in patrols(view, enemy) for hex in within(station, CAP_RANGE)}
        return {"Enemy detection zones": sorted(zones), "Enemy CAP": sorted(cover)}
    unit = view.units.get(piece)
    if unit is None or unit.status != "play" or not (hex := view.hex_of(unit)):
        return {}
    values = view.face(unit)
    if unit.arm == "air":
        return {"Range": within(hex, values.movement // 2)}
    return {"Range": sorted(SeaMove(view, [unit]).destinations()), "SSM range": within(hex, values.ssm_range)}


def reach_of(view: State, piece: str) -> Iterable[str]:
    return overlays_of(view, piece).get("Range", ())


def ranges_of(view: State, piece: str) -> Mapping[str, Iterable[str]]:
    """Return an aircraft's radius of action, or the range of a ship's missiles."""
    found, unit = overlays_of(view, piece), view.units.get(piece)
    if unit is None or unit.arm == "air":
        return found
    return {"SSM range": found["SSM range"]} if found and view.face(unit).ssm else {}
