"""Describes a view for the map and the reports: its pieces, markers, scores and overlays."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from games.kit.scene import Marker, Objective, Piece, Scene, Score, losses_in_words, scale_in_words
from games.kit.sides import SIDES, Side, other
from games.kit.words import listed
from games.light_division.cards import BADGES, details_of
from games.light_division.rules.movement import DISMOUNTED_ALLOWANCE, Mover
from games.light_division.rules.sequence import phase_name
from games.light_division.rules.supply import supplied_hexes
from games.light_division.rules.victory import DEGREES, score, zones_entered
from games.light_division.schema import Counter
from games.light_division.state import RED, US, State, Unit

_SYMBOLS = {
    "coast-defence": "infantry",
    "parachute": "airborne",
    "tank": "armor",
    "ranger": "special-forces",
    "reconnaissance": "cavalry",
    "self-propelled-artillery": "sp-artillery",
    "parachute-artillery": "artillery",
    "rocket-artillery": "rocket",
    "light-naval": "destroyer",
    "heavy-naval": "battleship",
}
_ECHELONS = {"": "", "company": "I", "battalion": "II", "regiment": "III"}
_BOXES = {
    "set-up": "To be set up",
    "airlift": "Airlift box",
    "sealift": "Sealift box",
    "overland": "Overland box",
    "display": "Air and naval displays",
}


def scene_of(view: State) -> Scene:
    shown = [name for name, unit in view.units.items() if unit.box not in ("eliminated", "replaced")]
    shown.sort(key=lambda name: (name not in view.pack.ground_units, -view.counter(name).combat))
    when = f"Turn {view.turn}, {phase_name(view)}"
    pieces = [_piece(view, view.counter(name), view.units[name]) for name in shown]
    holders = _holders(view)
    objectives = [
        Objective(hex=hex, points=row.points, holder=holders.get(hex)) for hex, row in view.pack.victory_hexes.items()
    ]
    return Scene(
        when=when,
        pieces=pieces,
        markers=list(_markers(view)),
        facts=_facts(view),
        goal=_goal(view),
        score=_score(view),
        objectives=objectives,
    )


def _goal(view: State) -> str:
    verb = "Hold the US below" if view.viewer == RED else "Control victory hexes worth"
    how = "The US gains a hex by ending a turn with troops in or near it, and no enemy as near."
    return f"{verb} {view.sheet.levels[2]} victory points at the end of turn {view.sheet.turns}. {how}"


def _score(view: State) -> Score:
    """Score the position as if the turn ended now, with the hexes that would then change hands (13.12, 13.22)."""
    denied, hexes = zones_entered(view, RED), view.pack.victory_hexes
    kept = [hex for hex in view.control if hex not in denied]
    gained = [hex for hex in zones_entered(view, US) if hex not in denied and hex not in kept]
    scored = score(replace(view, control=[*kept, *gained]).with_pack(view.pack))
    coming = sum(hexes[hex].points for hex in gained)
    parts: dict[str, float] = {"victory hexes": scored.hexes - coming}
    others = {
        "victory hexes gained when this turn ends": coming,
        "enemy artillery in range of a US airfield or port": -len(scored.guns),
        "balance": -scored.handicap,
    }
    enemy = "Iranian" if view.sheet.enemy == "IR" else "Soviet"
    results = [f"{'US' if step < len(DEGREES) / 2 else enemy} {degree} victory" for step, degree in enumerate(DEGREES)]
    return Score(
        side=US,
        label="US victory points",
        points=scored.total,
        needed=view.sheet.levels[2],
        parts=parts | {what: points for what, points in others.items() if points},
        notes=[*_not_yet_gained(view, gained), *_contested(view), *(_losses(view) if view.outcome else ())],
        scale=scale_in_words("the US", results, view.sheet.levels),
    )


def _holders(view: State) -> dict[str, Side]:
    """Return who holds each victory hex. Only the US has markers, so its enemy holds the zones that it alone is in."""
    held: dict[str, Side] = dict.fromkeys({*zones_entered(view, RED)} - {*zones_entered(view, US)}, RED)
    return held | dict.fromkeys(view.control, US)


def _not_yet_gained(view: State, hexes: list[str]) -> Iterator[str]:
    rows = view.pack.victory_hexes
    if places := [f"{rows[hex].name} ({hex}, {rows[hex].points} VP)" for hex in hexes]:
        yield f"Gained only if US troops are still in the zone, and no enemy is, when this turn ends: {listed(places)}."


def _losses(view: State) -> Iterator[str]:
    names: dict[Side, str] = {US: "The US", RED: "Iran" if view.sheet.enemy == "IR" else "The Soviet side"}
    for side, name in names.items():
        yield from losses_in_words(name, view.in_box(side, "eliminated"), "Losses count no points.")


def _contested(view: State) -> Iterator[str]:
    """Say why each victory hex that the US has reached does not count."""
    reached = {*zones_entered(view, US), *view.control}
    for hex in filter(reached.__contains__, zones_entered(view, RED)):
        row, zone = view.pack.victory_hexes[hex], view.pack.zones[hex]
        enemies = listed((name for name in view.ground(RED) if view.units[name].hex in zone), most=3)
        radius = max(view.pack.grid.distance(hex, each) for each in zone)
        near = f"{view.side_name(RED)} has troops ({enemies}) within {radius} hex{'es' * (radius > 1)} of it"
        yield f"{row.name} ({hex}, {row.points} VP) does not count for the US: {near}."


def _piece(view: State, counter: Counter, unit: Unit) -> Piece:
    kind = "infantry" if unit.dismounted else counter.kind
    aircraft = "fighter" if counter.superiority >= counter.support else "bomber"
    status = ["fatigued"] * unit.fatigued + ["dismounted"] * unit.dismounted + ["just landed"] * unit.just_landed
    status += [each for each in (unit.supply, unit.mission) if each not in ("supplied", "none")]
    ratings = {"support": counter.support, "range": counter.range, "lifts": counter.airmobile}
    status += [f"{label} {value}" for label, value in ratings.items() if value and counter.size]
    return Piece(
        name=counter.name,
        side=unit.side,
        hex=unit.hex or None,
        box=_box(view, counter.name, unit),
        kind=counter.model or f"{kind.replace('-', ' ')} {counter.size}".strip(),
        symbol=aircraft if counter.arm == "air" else _SYMBOLS.get(kind, kind),
        size=_ECHELONS[counter.size],
        values=_values(view, counter, unit),
        formation=counter.formation or counter.arm.capitalize(),
        badge=BADGES[unit.supply],
        spent=unit.fatigued,
        reverse=unit.fatigued,
        status=status,
        details=details_of(view, counter.name),
    )


def _box(view: State, name: str, unit: Unit) -> str:
    if unit.box != "due":
        return _BOXES.get(unit.box, "")
    turns = (each.turn for each in view.pack.forces[view.scenario] if each.unit == name)
    return next((f"Arrives on turn {turn}" for turn in turns), "Due")


def _values(view: State, counter: Counter, unit: Unit) -> str:
    """Write the values as on the counter: brackets mark variable combat and motorized movement (4.1, 8.1)."""
    if counter.arm == "air":
        return f"{counter.superiority}-{counter.support}"
    if counter.arm == "naval":
        return f"{counter.combat}-{counter.support}"
    if unit.fatigued:
        return f"{counter.fatigued_combat}-{counter.fatigued_anti_tank}-0"
    combat = f"({counter.combat})" if counter.variable and not unit.dismounted else counter.combat
    movement = DISMOUNTED_ALLOWANCE if unit.dismounted else counter.movement
    return f"{combat}-{counter.anti_tank}-{f'({movement})' if view.is_motorized(counter.name) else movement}"


def _markers(view: State) -> Iterator[Marker]:
    for hex, row in view.pack.victory_hexes.items():
        held = hex in view.control
        meaning = "Victory hex under US control" if held else "Victory hex, with its points"
        yield Marker(hex=hex, label=str(row.points), meaning=meaning, kind="objective", side=US if held else None)
        if held and hex in view.airheads:
            yield Marker(
                hex=hex, label=view.airheads[hex], meaning="Airhead: only this division is flown in here", side=US
            )
    for hex, level in view.forts.items():
        name = view.pack.fortifications[level].name
        yield Marker(
            hex=hex, label="IP" if level == 1 else "SP", meaning=f"{name}: dug in, for a stronger defence", kind="works"
        )
    for hex in view.beachheads:
        yield Marker(hex=hex, label="BH", meaning="Beachhead, where Marines have landed", side=US)


def _facts(view: State) -> dict[str, str]:
    needed = f"{view.sheet.levels[2]} needed after turn {view.sheet.turns}"
    facts = {"US victory points": f"{_score(view).points:g}, of {needed}"}
    if wanted := [f"{hex} ({row.points})" for hex, row in view.pack.victory_hexes.items() if hex not in view.control]:
        facts["Victory hexes that the US does not control"] = ", ".join(wanted)
    if view.stage == "actions":
        facts["Actions left"] = f"{view.side_name(view.cycle.active)} {view.cycle.actions}"
    if view.cycle.passed:
        facts["Passed"] = ", ".join(map(view.side_name, view.cycle.passed))
    if view.division:
        facts["Committed division"] = view.division
    if view.air_winner:
        facts["Holds the air"] = view.side_name(view.air_winner)
    for side in SIDES:
        if teams := view.teams.get(side):
            own = view.allocations.get(side)
            split = (
                f": {own.long_range} long-range, {own.tactical} tactical, {own.advantages} advantages" if own else ""
            )
            facts[f"{view.side_name(side)} special forces teams"] = f"{teams}{split}"
    return facts


def overlays_of(view: State, piece: str | None) -> Mapping[str, Iterable[str]]:
    side: Side = RED if view.viewer == RED else US
    if piece is None:
        return {
            "Enemy zones of control": sorted(view.zone_of_control(other(side))),
            "Supply": sorted(supplied_hexes(view, side)),
            "Control zones": sorted({hex for zone in view.pack.zones.values() for hex in zone}),
        }
    return ranges_of(view, piece) or ({"Range": hexes} if (hexes := reach_of(view, piece)) else {})


def ranges_of(view: State, piece: str) -> Mapping[str, Iterable[str]]:
    unit = view.units.get(piece)
    if unit is None or not unit.hex or not view.counter(piece).is_artillery:
        return {}
    return {"Range": view.pack.grid.within(unit.hex, view.counter(piece).range)}


def reach_of(view: State, piece: str) -> list[str]:
    unit = view.units.get(piece)
    return list(Mover(view.supposing([piece], fatigued=False), [piece]).destinations()) if unit and unit.hex else []
