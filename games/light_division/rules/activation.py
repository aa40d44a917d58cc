"""Activates a unit, a task force or a helicopter (6.1 to 6.3), to fortify (9.0) or to do nothing."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.light_division.rules.cycle import Operation
from games.light_division.state import RED, State

STRONGPOINT = 2


class Rested(Event):
    units: list[str]
    says = "{units} spent an action in place."


class Dismounted(Event):
    units: list[str]
    says = "{units} dismounted for the rest of the game."


class Fortified(Event):
    units: list[str]
    hex: str
    works: str
    says = "{units} fortified {hex}: {works}."


class Fortify(Operation):
    units: list[Unit]
    dismount: bool = False

    syntax = "fortify {units} [dismount]"
    help = "Build an Improved Position, or make one a Strongpoint. One action."
    example = "fortify 1/325"

    def verify(self, view: State) -> "Fortify":
        unit = activated(view, self.units, self.dismount).units[self.units[0]]
        if view.counter(self.units[0]).arm == "helicopter":
            raise Illegal("helicopters cannot fortify", "9.13")
        if unit.hex in view.zone_of_control(other(unit.side)):
            raise Illegal(f"{unit.hex} is in an enemy zone of control", "9.31")
        if view.forts.get(unit.hex) == STRONGPOINT:
            raise Illegal(f"{unit.hex} is already a Strongpoint", "9.12")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from activate(state, self.units, self.dismount)
        hex = state.units[self.units[0]].hex
        state.forts[hex] = state.forts.get(hex, 0) + 1
        yield from tell(ALL, Fortified(self.units, hex, state.pack.fortifications[state.forts[hex]].name))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor]))] if actor else []


class Rest(Operation):
    units: list[Unit]
    dismount: bool = False

    syntax = "rest {units} [dismount]"
    help = "Spend an action without passing: the units are activated, do nothing, and are fatigued."
    example = "rest A-1/75"

    def verify(self, view: State) -> "Rest":
        activated(view, self.units, self.dismount)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from activate(state, self.units, self.dismount)
        yield from tell(ALL, Rested(self.units))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor])), Option(cls([actor], dismount=True))] if actor else []


def activated(state: State, names: Sequence[str], dismount: bool = False) -> State:
    """Return the position with these units activated, and dismounted if so ordered, or raise `Illegal`."""
    require_distinct(names)
    for name in names:
        state.require_in(name, "map", "6.11")
        state.require_fresh(name, "map", "10.22" if state.counter(name).arm == "helicopter" else "10.21")
    if len(names) > 1:
        _require_task_force(state, names)
    elif state.counter(names[0]).arm == "helicopter":
        if not state.is_with_headquarters(names[0]):
            raise Illegal(f"{names[0]} is not with its headquarters", "6.31")
        state.require_supplied(names[0], "14.13")
    if not dismount:
        return state
    if not (riders := may_dismount(state, names)):
        raise Illegal("none of these units may dismount", "7.34", "Only some Iranian and Soviet mechanized units may.")
    return state.supposing(riders, dismounted=True)


def _require_task_force(state: State, names: Sequence[str]) -> None:
    for name in names:
        if state.counter(name).kind in ("headquarters", "helicopter"):
            raise Illegal(f"{name} cannot be part of a task force", "6.21", "Activate it on its own.")
        if state.units[name].hex != state.units[names[0]].hex:
            hint = 'To bring a unit in another hex into an attack, write "joined by".'
            raise Illegal(f"{name} is not in the same hex as {names[0]}", "6.21", hint)


def may_dismount(state: State, names: Sequence[str]) -> list[str]:
    mounted = (state.counter(name) for name in names if not state.units[name].dismounted)
    mechanized = (each for each in mounted if each.side == RED and each.kind == "mechanized")
    return [each.name for each in mechanized if "keeps-vehicles" not in each.traits]


def dismount(state: State, names: Sequence[str]) -> Flow[None]:
    """Dismount those of the units that may, for the rest of the game (7.34)."""
    riders = may_dismount(state, names)
    for name in riders:
        state.units[name].dismounted = True
    yield from tell(ALL, Dismounted(riders))


def activate(state: State, names: Sequence[str], on_foot: bool) -> Flow[None]:
    """Dismount the units if so ordered, and fatigue them, however little they go on to do (6.12)."""
    if on_foot:
        yield from dismount(state, names)
    state.fatigue(names)


def groups_of(view: State, name: str | None) -> list[list[str]]:
    """Return the groups in which a unit is offered moves and attacks: alone, and with its task force (6.21)."""
    if name is None or not view.cycle.actions or not view.units[name].hex:
        return []
    stack = view.fresh(view.stack(view.units[name].hex))
    others = [each for each in stack if each != name and is_allowed(activated, view, [name, each])]
    return [[name], [name, *others]] if others else [[name]]


def idle_action(view: State, needed: Sequence[str]) -> Rest | None:
    """Return an order to rest the weakest unit that gives no fire support and is not needed, by name or formation."""
    fresh = [view.counter(name) for name in view.fresh(view.ground(view.cycle.active))]
    spare = [each for each in fresh if not (each.name in needed or each.formation in needed or each.support)]
    return Rest([min(spare, key=lambda counter: counter.worth).name]) if spare else None
