"""Scores victory points and ends the game, in the scenarios (13.0, 15.0) and the campaign (28.5, 28.6)."""

from collections.abc import Iterable, Iterator

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.sides import ALL, Side, other
from games.kit.state import Outcome
from games.second_fleet.rules.events import announce
from games.second_fleet.schema import Award
from games.second_fleet.state import NATO, SIDE_NAMES, SOVIET, State, Unit

MISSILE_SUBMARINE_POINTS = {"defensive": 0, "restricted": 1, "unrestricted": 3, "world-war-3": 6}
CARGOES_PER_BASE = 2
DEGREES = ("decisive", "substantive", "marginal", "marginal", "substantive", "decisive")
"""The steps of a scenario's scale, from the best for the side that scores. It wins on the first three."""


class Scored(Event):
    side: Side
    points: int
    why: str
    total: int

    def text(self) -> str:
        return f"{SIDE_NAMES[self.side]} {self.points:+} VP for {self.why}, making {self.total}."


def score(state: State, points: int, why: str) -> Flow[None]:
    if points:
        state.points += points
        yield from tell(ALL, Scored(state.rules.scorer, points, why, state.points))


def award_applies(state: State, award: Award, unit: Unit) -> bool:
    return (
        award.side == unit.side
        and (not award.types or unit.type in award.types)
        and (not award.names or unit.name in award.names)
        and (not award.nations or unit.nation in award.nations)
        and (not award.assault or state.pack.fronts[unit.counter].special == award.assault)
        and (not award.landed or unit.landed)
    )


def loss_points(state: State, unit: Unit) -> int:
    return next((award.points for award in state.rules.losses if award_applies(state, award, unit)), 0)


def exit_points(state: State, award: Award, unit: Unit) -> int:
    return award.points + award.halves * state.face(unit).special // 2


def worth(state: State, unit: Unit) -> int:
    """Estimate what losing a unit would cost its side, in thirds of a point. Default choices go by it."""
    awards = (*state.rules.exits, *state.rules.ending)
    promise = max(
        (abs(exit_points(state, each, unit)) for each in awards if award_applies(state, each, unit)), default=0
    )
    if state.campaign and unit.type == "CR":
        promise = 6
    return 1 + state.pack.fronts[unit.counter].defense // 3 + 3 * (abs(loss_points(state, unit)) + promise)


def exit_at(state: State, unit: Unit, hex: str) -> Award | None:
    """Return the award for which a unit leaves play in a hex, or None."""
    if state.campaign and unit.type == "CR":
        return _unloading(state, unit, hex)
    for award in state.rules.exits:
        if (hex in award.hexes or _has_terrain(state, hex, award, unit)) and award_applies(state, award, unit):
            return award
    return None


def _has_terrain(state: State, hex: str, award: Award, unit: Unit) -> bool:
    if award.terrain == "enemy-base":
        return hex in state.bases and state.pack.bases[hex].side != unit.side
    return state.is_fiord(hex) if award.terrain == "fiord" else award.terrain == state.terrain_of(hex)


def _unloading(state: State, unit: Unit, hex: str) -> Award | None:
    """Return the award for a cargo ship that unloads in a NATO base held by its own side, or None (28.5)."""
    if hex not in state.bases:
        return None
    base, garrison = state.pack.bases[hex], state.bases[hex]
    if unit.side == NATO:
        usable = base.cargo and not garrison.captured and base.country not in state.politics.withdrawn
        return Award(NATO, -base.cargo, on_ending=True) if usable else None
    if garrison.captured and base.facilities and garrison.cargoes < CARGOES_PER_BASE and not state.units_in(hex, NATO):
        return Award(SOVIET, state.pack.zones[state.zone_of(hex)].cargo)
    return None


def take_exits(state: State, force: Iterable[Unit], *, ending: bool) -> Flow[None]:
    for unit in force:
        award = exit_at(state, unit, unit.hex) if unit.status == "play" else None
        if award and (ending or not award.on_ending):
            for each in (*state.wing_of(unit), unit):
                each.status = "left"
            if state.campaign and unit.side == SOVIET:
                state.bases[unit.hex].cargoes += 1
            yield from announce(f"{unit.name} reaches {state.board.label(unit.hex)} and leaves play.")
            yield from score(state, exit_points(state, award, unit), f"{unit.name}'s arrival")


def forces_at_sea(state: State) -> list[tuple[str, str, str]]:
    """Return the Soviet attack submarines and Task Forces, each as its name, type and hex."""
    found = {unit.name: (unit.type, unit.hex) for unit in state.afloat(SOVIET) if unit.type in ("SN", "SS")}
    markers = state.commands[SOVIET].task_forces
    groups = {f"TF{unit.group}": ("TF", unit.hex) for unit in state.afloat(SOVIET) if unit.group in markers}
    return [(name, kind, hex) for name, (kind, hex) in (*found.items(), *groups.items())]


def _holdings(state: State, multiple: int) -> Iterator[tuple[int, str]]:
    for hex, garrison in state.bases.items():
        if garrison.captured:
            base = state.pack.bases[hex]
            yield base.points * multiple, f"holding {base.name}"
    yield sum(state.pack.zones[state.zone_of(hex)].denial for _, _, hex in forces_at_sea(state)), "sea denial"


def score_holdings(state: State, multiple: int) -> Flow[None]:
    """Score captured bases and sea denial, as the Armistice marker advances (28.5)."""
    for points, why in _holdings(state, multiple):
        yield from score(state, points, why)


def final_awards(state: State) -> Iterator[tuple[int, str]]:
    """Yield the points that would be added if the game ended now, each with its reason."""
    if state.campaign:
        yield from _holdings(state, 3)
    for award in state.rules.ending:
        fitting = [(unit.name, unit.hex) for unit in state.afloat() if award_applies(state, award, unit)]
        fitting += [(name, hex) for name, kind, hex in forces_at_sea(state) if kind == "TF" and kind in award.types]
        for name, hex in fitting:
            if state.zone_of(hex) in award.zones or (award.terrain == "port" and in_own_port(state, hex, award)):
                yield award.points, f"{name} in {state.board.label(hex)}"
    for unit in state.afloat(SOVIET) if state.campaign else ():
        at_large = state.terrain_of(unit.hex) != "coastal" and not state.pack.zones[state.zone_of(unit.hex)].bastion
        if unit.type == "SB" and at_large:
            yield MISSILE_SUBMARINE_POINTS[state.politics.current], f"{unit.name} on patrol"


def in_own_port(state: State, hex: str, award: Award) -> bool:
    base = state.pack.bases.get(hex)
    return base is not None and base.side == award.side and "port" in base.facilities


def victory_levels(state: State) -> list[int]:
    """Return the victory levels. In the campaign the original strategy sets them, despite any escalation (27.1)."""
    return state.rules.strategy_levels[state.politics.original] if state.campaign else state.rules.levels


def end_game(state: State) -> Flow[None]:
    for points, why in final_awards(state):
        yield from score(state, points, why)
    scorer, rank = state.rules.scorer, sum(state.points < lowest for lowest in victory_levels(state))
    winner = scorer if rank < 3 else other(scorer)
    degree = DEGREES[rank]
    verdict = f"a {degree} {SIDE_NAMES[winner]} victory, with {state.points} {SIDE_NAMES[scorer]} VP"
    surplus = state.points - victory_levels(state)[2]
    margin = surplus + 1 if winner == scorer else -surplus
    state.outcome = Outcome(winner, verdict, margin if winner == SOVIET else -margin)
