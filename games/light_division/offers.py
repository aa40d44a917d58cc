"""The actions offered on the web map, and to the random player."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from games.kit.errors import Illegal, is_allowed
from games.kit.orders import Pass
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.light_division import air_strike, airmobile, amphibious, parachute
from games.light_division.activation import activated, check_fortify, may_dismount
from games.light_division.attack import at_the_start_line, battle_of, check_attack
from games.light_division.concepts import held_by, loads, room_for
from games.light_division.movement import Mover
from games.light_division.orders import Attack, Drop, Finish, Fortify, Land, Lift, Move, Rest, Strike
from games.light_division.rows import REGIMENT
from games.light_division.state import US, State
from games.light_division.strength import Battle, always_fights, reckon
from games.light_division.support import FireSupport


def overstacked(state: State, side: Side) -> list[str]:
    own = held_by(state, side)
    return [hex for hex, load in loads(state).items() if load > REGIMENT and hex in own]


def actors(view: State) -> list[str]:
    """The units that qualify for some action (6.7)."""
    cycle, side = view.cycle, view.cycle.active
    fresh = view.fresh(view.in_box(side, "map"))
    if not cycle.actions:
        return parachute.jumpers(view) if cycle.open == "drop" else [name for name in fresh if _lifters(view, name)]
    on_map = [name for name in fresh if name in view.pack.ground_units or is_allowed(activated, view, [name])]
    if side != US:
        return on_map
    arriving = [*parachute.jumpers(view), *amphibious.landers(view)]
    return arriving if cycle.us_exhausted else [*on_map, *arriving, *air_strike.strikers(view)]


def options(view: State, actor: str | None) -> Iterator[Option]:
    if actor is None:
        yield Option(Pass() if view.cycle.actions else Finish())
        return
    box = view.units[actor].box
    if box == "airlift":
        yield from (Option(Drop([actor], hex), hex, "drop") for hex in parachute.drop_zones(view, [actor]))
    elif box == "sealift":
        yield from _landings(view, actor)
    elif box == "display":
        yield from _strikes(view, actor)
    else:
        if view.cycle.actions:
            yield from _activations(view, actor)
        yield from _lifts(view, actor)


def task_force(view: State, name: str) -> list[str]:
    """The unit and every other in its hex that could be activated with it (6.21)."""
    stack = view.fresh(view.stack(view.units[name].hex))
    return [name, *(each for each in stack if each != name and is_allowed(activated, view, [name, each]))]


def _activations(view: State, actor: str) -> Iterator[Option]:
    party = task_force(view, actor)
    for names in [[actor], party] if len(party) > 1 else [[actor]]:
        stack = "stack " if len(names) > 1 else ""
        for hex, (pace, _) in Mover(view, names).destinations().items():
            yield Option(Move(names, hex), hex, stack + ("fly" if actor not in view.pack.ground_units else pace[:3]))
        if actor in view.pack.ground_units:
            yield from _attacks(view, names)
    if is_allowed(check_fortify, view, Fortify([actor])):
        yield Option(Fortify([actor]))
    yield Option(Rest([actor]))
    if may_dismount(view, [actor]):
        yield Option(Rest([actor], dismount=True))


def attack_targets(view: State, names: Sequence[str]) -> list[str]:
    """The enemy hexes that the units can get next to with a tactical point in hand."""
    mover, neighbours = Mover(view, names), view.pack.grid.neighbours
    reached, enemies = mover.reach("operational").cost, held_by(view, other(view.units[names[0]].side))
    return sorted(target for target in enemies if any(hex in reached for hex in neighbours(target)))


def neighbours_to_join(state: State, battle: Battle) -> list[str]:
    """The strongest line-up from each other hex that touches the defenders (8.31)."""
    taken = {state.units[name].hex for name in battle.attackers}
    around = {hex for target in battle.hexes for hex in state.pack.grid.neighbours(target)} - taken
    names = [n for n in state.ground(battle.side) if state.units[n].hex in around and state.counter(n).combat > 1]
    best: dict[str, str] = {}
    for name in sorted(names, key=lambda name: state.counter(name).combat):
        best[name if always_fights(state, name) else state.units[name].hex] = name
    return list(best.values())


def _attacks(view: State, names: list[str]) -> Iterator[Option]:
    """Each attack as it stands, with all the help that is to hand, and as a human wave."""
    for hex in attack_targets(view, names):
        try:
            plain = check_attack(view, Attack(hex, names))
        except Illegal:
            continue
        state = at_the_start_line(view, plain)
        joined = replace(plain, joined=neighbours_to_join(state, battle_of(state, plain)))
        fire = FireSupport(state, battle_of(state, joined), attacking=True)
        aided = replace(joined, support=fire.within_limits(fire.available())[: view.cycle.actions - 1])
        guards = [name for name in names if "guard" in view.counter(name).traits and "human-waves" in view.options]
        for order in [plain, *([aided] if aided != plain else []), *([replace(aided, waves=guards)] if guards else [])]:
            odds = reckon(state, battle_of(state, order)).odds
            yield Option(order, hex, odds)
            if not order.waves:
                yield Option(replace(order, advance=True), hex, odds)


def _lifters(view: State, name: str) -> list[str]:
    if view.cycle.active != US:
        return []
    able = [hq for hq in airmobile.lifters(view) if view.cycle.actions or airmobile.continues_lift(view, hq)]
    return [hq for hq in able if is_allowed(airmobile.require_liftable, view, hq, [name])]


def _lifts(view: State, actor: str) -> Iterator[Option]:
    fits = room_for(view, [actor])
    for headquarters in _lifters(view, actor)[:1]:
        hexes = airmobile.flight(view, view.units[actor].hex)
        yield from (Option(Lift([actor], hex, headquarters), hex, "lift") for hex in hexes if fits(hex))


def _landings(view: State, actor: str) -> Iterator[Option]:
    tanks = amphibious.landing_tanks(view)[:1]
    for hex in view.pack.country.landing_hexes:
        for names in [[actor], [actor, *tanks]] if tanks else [[actor]]:
            order = Land(names, hex)
            if not is_allowed(amphibious.check_landing, view, order):
                continue
            battle = amphibious.battle_for(view, order)
            yield Option(order, hex, reckon(view, battle).odds if battle else "land")
            if battle:
                fire = FireSupport(view, battle, attacking=True)
                if support := fire.within_limits(fire.available())[: view.cycle.actions - 1]:
                    odds = reckon(view, replace(battle, support=support)).odds
                    yield Option(Land(names, hex, support), hex, odds)


def _strikes(view: State, actor: str) -> Iterator[Option]:
    for hex in air_strike.strike_targets(view):
        yield Option(Strike(hex, [actor]), hex, "strike")
        if gunships := air_strike.gunships(view, hex)[: view.cycle.actions - 1]:
            yield Option(Strike(hex, [actor, *gunships]), hex, "strike")
