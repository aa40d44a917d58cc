"""Activates a unit, a task force or a helicopter (6.1 to 6.3), to fortify (9.0) or to do nothing."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, is_allowed, require_distinct, require_insisting
from games.kit.events import Event
from games.kit.fields import Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.light_division.rules.cycle import Operation
from games.light_division.schema import REGIMENT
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


class Activation(Operation, kw_only=True):
    """Activates units. Mechanized ones may first dismount: the `riders` named, or else all that can (7.34)."""

    dismount: bool = False
    riders: list[Unit] = []

    def dismounting(self, state: State, names: Sequence[str]) -> list[str]:
        """Return those of the activated units that dismount, or raise `Illegal`."""
        if not self.dismount:
            return []
        able, hint = may_dismount(state, names), "Only some activated Iranian and Soviet mechanized units may."
        require_distinct(self.riders)
        if refused := [name for name in self.riders if name not in able]:
            raise Illegal(f"{refused[0]} may not dismount", "7.34", hint)
        if not able:
            raise Illegal("none of these units may dismount", "7.34", hint)
        return self.riders or able

    def start(self, view: State, names: Sequence[str]) -> State:
        """Return the position as the activation begins, or raise `Illegal`."""
        require_activation(view, names)
        return view.supposing(self.dismounting(view, names), dismounted=True) if self.dismount else view

    def leave_vehicles(self, state: State, names: Sequence[str]) -> Flow[None]:
        """Dismount units as ordered, for the rest of the game."""
        if riders := self.dismounting(state, names):
            for name in riders:
                state.units[name].dismounted = True
            yield from tell(ALL, Dismounted(riders))

    def activate(self, state: State, names: Sequence[str]) -> Flow[None]:
        """Dismount units as ordered, and fatigue them all, however little they go on to do (6.12)."""
        yield from self.leave_vehicles(state, names)
        state.fatigue(names)


class Fortify(Activation):
    units: list[Unit]
    anyway: bool = False

    syntax = "fortify {units} [?dismount dismount [{riders}]] [anyway]"
    help = "Build an Improved Position, or make one a Strongpoint. One action."
    example = "fortify 1/325"
    wording = (
        "dig in|entrench|dig|build|construct|improve|upgrade|strengthen|make fortification|dig deeper; "
        "improved position|ip|strongpoint|strong point|to a strongpoint|into a strongpoint|fortification|foxhole|"
        "trench|trenches|defence|defense|where it is|in place ="
    )

    def verify(self, view: State) -> "Fortify":
        unit = self.start(view, self.units).units[self.units[0]]
        if view.counter(self.units[0]).arm == "helicopter":
            raise Illegal("helicopters cannot fortify", "9.13")
        if unit.hex in view.zone_of_control(other(unit.side)):
            raise Illegal(f"{unit.hex} is in an enemy zone of control", "9.31")
        if view.forts.get(unit.hex) == STRONGPOINT:
            raise Illegal(f"{unit.hex} is already a Strongpoint", "9.12")
        require_free_to_stay(view, self.units, anyway=self.anyway)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from self.activate(state, self.units)
        hex = state.units[self.units[0]].hex
        state.forts[hex] = state.forts.get(hex, 0) + 1
        yield from tell(ALL, Fortified(self.units, hex, state.pack.fortifications[state.forts[hex]].name))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([actor]), label="dig in"), Option(cls([actor], dismount=True))] if actor else []


class Rest(Activation):
    units: list[Unit]
    anyway: bool = False

    syntax = "rest {units} [?dismount dismount [{riders}]] [anyway]"
    help = "Spend an action without passing: the units are activated, do nothing, and are fatigued."
    example = "rest A-1/75"

    def verify(self, view: State) -> "Rest":
        self.start(view, self.units)
        require_free_to_stay(view, self.units, anyway=self.anyway)
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        yield from self.activate(state, self.units)
        yield from tell(ALL, Rested(self.units))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        if actor:
            yield from (Option(cls([actor]), label="spend an action"), Option(cls([actor], dismount=True)))
        if actor and may_dismount(view, [actor]):
            yield from (Option(cls(names, dismount=True, riders=[actor])) for names in groups_of(view, actor)[1:])


def require_activation(state: State, names: Sequence[str]) -> None:
    """Raise `Illegal` unless these units may be activated together (6.11, 6.21, 6.31)."""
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


def must_leave(state: State, names: Sequence[str]) -> bool:
    """Tell whether fatiguing the units where they stand would make an overstack too late to mend (15.52, 15.7)."""
    stack = state.stack(state.units[names[0]].hex) if state.units[names[0]].hex else []
    staying = state.companies(name for name in stack if state.units[name].fatigued)
    return bool(stack and state.companies(names)) and staying + state.companies(names) > REGIMENT


def require_free_to_stay(view: State, names: Sequence[str], *, anyway: bool) -> None:
    if must_leave(view, names):
        cost = f"{view.units[names[0]].hex} would stay overstacked, and the enemy could eliminate the excess"
        require_insisting(anyway, cost, "15.52", "Move out of the hex instead.")


def groups_of(view: State, name: str | None) -> list[list[str]]:
    """Return the groups in which a unit is offered moves and attacks: alone, and with its task force (6.21)."""
    if name is None or not view.cycle.actions or not view.units[name].hex:
        return []
    stack = view.fresh(view.stack(view.units[name].hex))
    others = [each for each in stack if each != name and is_allowed(require_activation, view, [name, each])]
    return [[name], [name, *others]] if others else [[name]]


def idle_action(view: State, needed: Sequence[str]) -> Rest | None:
    """Return an order to rest the weakest unit that gives no fire support and is not needed, by name or formation."""
    fresh = [view.counter(name) for name in view.fresh(view.ground(view.cycle.active))]
    spare = [each for each in fresh if not (each.name in needed or each.formation in needed or each.support)]
    spare = [each for each in spare if not must_leave(view, [each.name])]
    return Rest([min(spare, key=lambda counter: counter.worth).name]) if spare else None
