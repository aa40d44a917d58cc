"""Groups the squadrons of one mission, and lets their owner turn them back."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from msgspec import Struct

from games.kit.commands import Decision
from games.kit.errors import Illegal, require_distinct
from games.kit.events import Event
from games.kit.fields import Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import ALL, Side
from games.kit.units import names_of
from games.sacred_oil.rules.air.line_up import GROUP_SIZE, LiningUp, line_up
from games.sacred_oil.rules.air.squadrons import (
    Mission,
    flying,
    own_squadron,
    require_range,
    require_ready,
    require_stores,
)
from games.sacred_oil.rules.commands import AirPolicy
from games.sacred_oil.state import Squadron, State


class Package(Struct):
    """Holds a mission in the air. Most of this is its owner's secret."""

    side: Side
    mission: Mission
    site: str
    strikers: list[str]
    escorts: list[str] = []
    ecm: list[str] = []
    extended: list[str] = []
    stealth: bool = False
    group: list[str] = []
    """In a box, the enemy group that is the target."""
    group_size: int = GROUP_SIZE
    via: list[str] = []
    radii: dict[str, int] = {}
    """How far from the target each squadron that took off may land."""

    def striking(self, state: State) -> list[Squadron]:
        return flying(state, self.strikers)

    def send_home(self, names: Iterable[str]) -> None:
        gone = set(names)
        self.strikers = [name for name in self.strikers if name not in gone]
        self.escorts = [name for name in self.escorts if name not in gone]


def require_package(
    view: State,
    side: Side,
    mission: Mission,
    site: str,
    strikers: list[str],
    escorts: list[str],
    enemy: str | None,
    via: Sequence[str] = (),
) -> None:
    """Raise `Illegal` unless the squadrons can fly the mission. ECM does not count as a striker (29.22.1)."""
    require_distinct([*strikers, *escorts])
    most = 10 if mission == "support" else 1 if mission == "recon" else 6
    parts: tuple[tuple[list[str], Mission], ...] = ((strikers, mission), (escorts, "escort"))
    for names, task in parts:
        for squadron in [own_squadron(view, side, name) for name in names]:
            if view.role(squadron) == "helicopter":
                raise Illegal(f"{squadron.name} is a helicopter squadron", "30.1", 'Helicopters support, and "lift".')
            require_ready(view, squadron, task, enemy if task == mission else None)
            require_range(view, squadron, task, site, via)
    require_stores(view, side, strikers + escorts)
    armed = [name for name in strikers if view.pack.squadrons[name].role != "ecm"]
    if not armed:
        raise Illegal("the mission needs a squadron to carry it out", "29.22.1")
    if len(armed) > most or len(escorts) > (0 if mission == "recon" else most):
        raise Illegal(f"such a mission has {most} squadrons at most, and as many escorts (none for recon)", "29.10.2")


def form_groups(state: State, package: Package) -> Flow[list[list[str]]]:
    """Let the owner organise the strikers that are left into air groups (29.5)."""
    question = LiningUp(package.side, "in air groups", names_of(package.striking(state)), [package.group_size])
    (order,) = yield from line_up(question)
    groups, left = list[list[str]](), order.units
    while left:
        size = order.sizes[min(len(groups), len(order.sizes) - 1)]
        groups, left = [*groups, left[:size]], left[size:]
    return groups


class TurnedBack(Event):
    count: int
    why: str
    says = "{count} squadron(s) turn back {why}."


class Abort(Order):
    units: list[Unit]

    syntax = "abort {units}"
    help = "Turn squadrons back rather than face interceptors or flak."
    example = "abort A-7/1"
    wording = "turn back|recall"


class Aborts(AirPolicy):
    when: Literal["never", "if-hit", "if-intercepted"] = "never"

    syntax = "abort {when}"
    help = "Which strike squadrons turn back: none, those that have lost a step, or those that a fighter reaches."
    example = "abort if-hit"


class Pressing(Decision[State]):
    squadrons: list[str]
    fighters: bool
    accepts = (Abort, Hold)
    standing: ClassVar[type[AirPolicy]] = Aborts

    def prompt(self, view: State) -> str:
        danger = "are about to be fired on by interceptors" if self.fighters else "are about to face any flak"
        return f"{', '.join(self.squadrons)} {danger}. Abort some, or hold your course."

    def subjects(self, view: State) -> Sequence[str]:
        return self.squadrons

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Abort(names)) for names in (self.squadrons, *([name] for name in self.squadrons[1:]))]

    def verify(self, view: State, order: Abort) -> Abort:
        if strangers := [name for name in order.units if name not in self.squadrons]:
            raise Illegal(f"{strangers[0]} is not one of the squadrons in danger", "20.3")
        return order

    def decide(self, view: State, policy: "Aborts | BreakOffs") -> Order:
        hurt = [each.name for each in flying(view, self.squadrons) if each.lost or each.damaged]
        names = {"never": [], "if-hit": hurt, "if-intercepted": self.squadrons * self.fighters}[policy.when]
        return Abort(names) if names else Hold()


class BreakOffs(AirPolicy):
    when: Literal["never", "if-hit"] = "never"

    syntax = "breakoff {when}"
    help = "Which squadrons of an air group turn back as each battery is about to fire: none, or those already hit."
    example = "breakoff if-hit"


class BreakingOff(Pressing):
    standing = BreakOffs

    def prompt(self, view: State) -> str:
        return f"Flak is about to fire on {', '.join(self.squadrons)}. Abort some, or hold your course."


def offer_abort(
    package: Package, names: list[str], *, fighters: bool, kind: type[Pressing] = Pressing
) -> Flow[list[str]]:
    order = (yield from ask(package.side, kind(package.side, names, fighters))) if names else Hold()
    aborted = list(dict.fromkeys(order.units)) if isinstance(order, Abort) else []
    if aborted:
        package.send_home(aborted)
        yield from tell(ALL, TurnedBack(len(aborted), "from the interceptors" if fighters else "short of the target"))
    return aborted
