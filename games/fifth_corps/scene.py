"""Turns a view into counters, markers and scores, for reports and maps."""

from collections.abc import Iterable, Iterator

from games.fifth_corps.counters import explain
from games.fifth_corps.rules.activation import doomed
from games.fifth_corps.rules.movement import Mover
from games.fifth_corps.rules.nuclear import stock
from games.fifth_corps.rules.supply import SupplyLines
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.rules.victory import advance_rates, points_needed, score
from games.fifth_corps.state import HALVES, NATO, PACT, SIDE_NAMES, State, Unit, halves
from games.kit.scene import Marker, Objective, Piece, Scene, Score, losses_in_words, scale_in_words
from games.kit.sides import SIDES, Side, other
from games.kit.words import counted, listed

_SYMBOLS = {"static": "militia", "airborne-artillery": "artillery"}
_SIZES = {"company": "I", "battalion": "II", "regiment": "III", "brigade": "X"}
_WORDS = {"sp-artillery": "self-propelled artillery", "rocket": "rocket artillery", "helicopter": "attack helicopter"}
_STAGES = {"deployment": "NATO set-up", "mobilisation": "NATO territorials", "start": "set-up"}


def _box(unit: Unit) -> str:
    if unit.status == "due":
        return f"Arrives on turn {unit.due}" if unit.due else "To be set up"
    return {"airborne": f"May drop from turn {unit.due}", "off-map": "Off the map"}.get(unit.status, "")


def _status(view: State, unit: Unit, lines: SupplyLines) -> Iterator[str]:
    facts = {
        f"{unit.fp}/{unit.maximum} FP": unit.fp or unit.hex,
        "about to be destroyed by exhaustion": unit.exhausted and unit.name in doomed(view),
        "flipped": unit.flipped,
        f"mobile {unit.mobile}": unit.mobile > 1,
        "soft": unit.soft,
        "hidden": unit.name in view.secrets.statics,
        "out of supply": unit.hex and not lines.reach(unit),
        f"cannot act before turn {view.sheet.frozen_turns + 1}": unit.frozen,
        "stunned": unit.stunned,
        "suppressed": unit.name in view.phase.suppressed,
        f"{view.phase.allowances.get(unit.name)} OP": unit.name in view.phase.allowances,
        f"from {unit.parent}": unit.parent,
    }
    yield from (fact for fact, holds in facts.items() if holds)
    for charge in view.secrets.charges:
        if charge.unit == unit.name and charge.turn >= view.turn and not charge.fired:
            yield f"ADM for turn {charge.turn}"


def _piece(view: State, unit: Unit, lines: SupplyLines) -> Piece:
    kind = _WORDS.get(unit.kind, unit.kind.replace("-", " "))
    return Piece(
        name=unit.name,
        side=unit.side,
        hex=unit.hex or None,
        box=_box(unit),
        kind=f"{unit.nation} {kind}" if unit.is_support else f"{unit.nation} {kind} {unit.size}",
        symbol=_SYMBOLS.get(unit.kind, unit.kind),
        size=_SIZES[unit.size],
        values=f"{unit.attack}({unit.range}){unit.defence}" if unit.is_support else f"{unit.attack}-{unit.defence}",
        colour=view.pack.charts.colours.get(unit.nation, ""),
        formation=unit.formation,
        badge=str(unit.fp or ""),
        spent=unit.flipped,
        reverse=unit.flipped,
        status=list(_status(view, unit, lines)),
        details=explain(view, unit),
    )


def _markers(view: State) -> Iterator[Marker]:
    land, theatre = view.land, view.theatre
    for hex, points in view.sheet.objectives.items():
        yield Marker(hex=hex, label=str(points), meaning="Objective, with its victory points", kind="objective")
    for hex in theatre.exits:
        yield Marker(hex=hex, label="Exit", meaning="The Pact scores by leaving the map here", kind="objective")
    for bridge in land.blown:
        one, another = bridge.split()
        yield Marker(hex=one, across=another, label="X", meaning="Blown bridge", kind="works")
    extra = view.this_turn(view.sheet.contamination)
    hazards = [
        *((hex, f"+{extra}", "Chemicals: extra Operation Points for NATO to enter") for hex in land.contaminated),
        *(
            (hex, f"{fp}FP", "Air interdiction: Friction Points for entering")
            for hex, fp in view.air.interdiction.items()
        ),
        *((hex, "Nuc", "Nuclear strike: double cost this turn") for hex in land.fallout),
        *((hex, "ADM", "Crater of a nuclear mine: double cost, and no road") for hex in land.craters),
    ]
    yield from (Marker(hex=hex, label=label, meaning=meaning, kind="hazard") for hex, label, meaning in hazards)
    for name, hex in land.depots.items():
        yield Marker(hex=hex, label="Veh", meaning="Vehicles of a converted unit", side=view.units[name].side)
    for hex, side in land.airheads.items():
        if side == PACT and view.sheet.air_points:
            yield Marker(hex=hex, label="Air", meaning="Pact airhead, for flying in troops and supply", side=side)


def _facts(view: State) -> dict[str, str]:
    sheet, air = view.sheet, view.air
    needed, needs = points_needed(view), "needed" if view.outcome else "needs"
    facts = {"Pact victory points": f"{halves(score(view))}; it {needs} {needed} at the end of turn {sheet.turns}"}
    if rates := advance_rates(view):
        reached = f"xx{view.furthest:02}" if view.furthest <= view.theatre.east_edge else "none yet"
        facts = {"Pact advance": f"{reached}; it {needs} line xx{rates[0]:02} by the end of turn {sheet.turns}"}
    elif sheet.objectives:
        label = view.theatre.board.label
        facts["Objectives"] = ", ".join(f"{label(hex)} {points} VP" for hex, points in sheet.objectives.items())
    if view.theatre.exits:
        facts["Exits"] = ", ".join(sorted(view.theatre.exits))
    if sheet.air_points:
        holder = f"{SIDE_NAMES[air.superiority]}, with {air.points} Air Points left" if air.superiority else "neither"
        facts["Air superiority"] = holder + "; ground fog" * air.fog
    for side in SIDES:
        name = SIDE_NAMES[side]
        if shift := view.chemical_shift(side):
            facts[f"{name} chemicals"] = f"worth {counted(shift, 'column')} on the combat table"
        if points := view.jamming.get(side):
            facts[f"{name} EW Points"] = str(points)
        if view.nuclear_war():
            facts[f"{name} nuclear weapons"] = listed(f"{count} {kind}" for kind, count in stock(view, side).items())
        if lost := view.forces(side, "destroyed"):
            facts[f"{name} losses"] = ", ".join(unit.name for unit in lost)
    if view.secrets.plots:
        facts["Your nuclear plots"] = ", ".join(f"{plot.weapon} on {plot.target}" for plot in view.secrets.plots)
    return facts


def _objectives(view: State) -> list[Objective]:
    """List the objectives. One counts for the Pact only while a Pact unit stands in it (34.5)."""
    held = {unit.hex for unit in view.forces(PACT)}
    return [
        Objective(hex=hex, points=points, holder=PACT if hex in held else NATO)
        for hex, points in view.sheet.objectives.items()
    ]


def _score(view: State) -> Score:
    points, exits = score(view) / HALVES, view.exit_points / HALVES
    held = sum(each.points for each in _objectives(view) if each.holder == PACT)
    lost = {side: view.forces(side, "destroyed") for side in SIDES}
    worth = {side: sum(unit.worth for unit in lost[side]) / HALVES for side in SIDES}
    parts = {"objectives": held, "NATO units destroyed": worth[NATO], "Pact units lost": worth[PACT]}
    if view.theatre.exits:
        parts["units that left by the exits"] = exits
    names: dict[Side, str] = {NATO: "NATO", PACT: "The Pact"}
    notes = [
        note
        for side, name in names.items()
        for note in losses_in_words(name, [unit.name for unit in lost[side]], f"That counts {worth[side]:+g} VP.")
    ]
    levels = view.sheet.levels
    results = [f"{SIDE_NAMES[level.winner]} {level.name} victory" for level in levels]
    return Score(
        side=PACT,
        label="Pact victory points",
        points=points,
        needed=points_needed(view),
        parts=parts,
        notes=notes if view.outcome else [],
        scale=scale_in_words("the Pact", results, [level.points for level in levels[:-1]])
        + " Each Pact unit that is lost takes points off.",
    )


def _goal(view: State) -> str:
    end = f"the end of turn {view.sheet.turns}"
    if rates := advance_rates(view):
        line = f"line xx{rates[0]:02} (the hexes whose numbers end in {rates[0]:02})"
        return f"{'Keep the Pact from reaching' if view.viewer == NATO else 'Reach'} {line} by {end}."
    if view.viewer == NATO:
        return f"Hold the Pact below {points_needed(view)} victory points at {end}."
    ways = ["standing in objectives"] * bool(view.sheet.objectives) + ["leaving by the exits"] * bool(
        view.theatre.exits
    )
    return f"Have {points_needed(view)} victory points at {end}, by {listed([*ways, 'destroying NATO units'])}."


def reach_of(view: State, piece: str) -> Iterable[str]:
    unit = view.units.get(piece)
    return Mover(Ground(view), [unit]).destinations() if unit and unit.hex and unit.side == view.viewer else ()


def scene(view: State) -> Scene:
    ground = Ground(view)
    lines = {side: SupplyLines(ground, side) for side in SIDES}
    units = [unit for unit in (*view.units.values(), *view.secrets.statics.values()) if unit.hex or _box(unit)]
    units.sort(key=lambda unit: unit.is_support or unit.kind == "static")
    stage = view.phase_title() if view.stage == "phase" else _STAGES.get(view.stage, "preparation")
    return Scene(
        when=f"Turn {view.turn} ({view.time_of_day()}), {stage}",
        pieces=[_piece(view, unit, lines[unit.side]) for unit in units],
        markers=list(_markers(view)),
        facts=_facts(view),
        goal=_goal(view),
        score=None if advance_rates(view) else _score(view),
        objectives=_objectives(view),
    )


def overlays(view: State, piece: str | None) -> dict[str, Iterable[str]]:
    ground = Ground(view)
    if piece is not None:
        unit = view.units.get(piece)
        return {"Range": ground.grid.within(unit.hex, unit.range)} if unit and unit.hex and unit.range else {}
    side: Side = NATO if view.viewer == NATO else PACT
    lines = SupplyLines(ground, side)
    return {"Enemy zones of control": list(ground.zone(other(side))), "Supply": sorted(lines.roads)}
