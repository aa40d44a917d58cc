"""Makes a unit assault when it has come into an enemy zone of control with no order to attack (6.1, 9.1)."""

from collections.abc import Sequence
from typing import Literal, get_args

from games.kit.errors import Illegal, is_allowed
from games.kit.flow import Flow, ask
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.rules.commands import RoutineDecision, Site, subjects_of
from games.sacred_oil.rules.land.combat import CombatPlan, assault
from games.sacred_oil.rules.land.moving_stack import MovingStack
from games.sacred_oil.state import State, Unit

Assault = Literal["standard", "column", "single-echelon", "march"]


def require_kind(stack: MovingStack, kind: Assault) -> None:
    counter, name = stack.counter, stack.leader.name
    if kind == "single-echelon" and not (counter.alliance == "pact" and counter.division and stack.leader.losses <= 1):
        raise Illegal("a Single Echelon Assault needs a Warsaw Pact division with one loss at most", "9.5.1")
    if kind == "march" and not (counter.nation == "SU" and counter.division and counter.row.category == "I"):
        raise Illegal("only a Soviet Category I division can assault from the march", "9.6.1")
    if kind == "march" and not stack.effort.fresh:
        raise Illegal(f"{name} began in an enemy zone, or has been checked: it is no longer on the march", "9.6.1")


class MakeContact(Order):
    kind: Assault
    target: Site | None = None

    syntax = "contact {kind} [at {target}]"
    help = "Choose the kind of an assault that a unit is bound to make, and the hex that it is aimed at."
    example = "contact column"


class Contact(Policy):
    assault: Assault = "standard"

    syntax = "contact {assault}"
    help = "The assault that a unit makes, if it can, when a move or a landing ends in an enemy zone of control."
    example = "contact march"
    wording = "meeting engagement; from the march|off the march = march; attack|assault ="


class Contacting(RoutineDecision):
    unit: str
    kinds: list[Assault]
    targets: list[str]
    accepts, standing = (MakeContact,), Contact

    def prompt(self, view: State) -> str:
        return f"{self.unit} must assault {listed(self.targets)}. Choose the kind: {listed(self.kinds, 'or')}."

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, [self.unit])

    def choices(self, view: State) -> list[Option]:
        return [Option(MakeContact(kind, site), site, kind) for site in self.targets for kind in self.kinds]

    def verify(self, view: State, order: MakeContact) -> Order:
        return super().verify(view, MakeContact(order.kind, view.position(order.target or self.targets[0])))

    def decide(self, view: State, policy: Contact) -> MakeContact:
        return MakeContact(policy.assault if policy.assault in self.kinds else self.kinds[0])


def _make_contact(stack: MovingStack, targets: list[str], plans: CombatPlan, last_resort: Assault) -> Flow[str]:
    affordable = (kind for kind in get_args(Assault) if stack.assault_cost(kind) <= stack.left)
    kinds = [kind for kind in affordable if is_allowed(require_kind, stack, kind)] or [last_resort]
    order, side = MakeContact(kinds[0]), stack.leader.side
    if kinds[1:] or targets[1:]:
        order = yield from ask(side, Contacting(side, stack.leader.name, kinds, targets))
    return (yield from assault(stack.state, stack.units, order.target or targets[0], order.kind, plans))


def attack_if_required(state: State, names: list[str], start: str) -> Flow[None]:
    """Make a unit attack if it has entered an enemy zone of control with no friend there (6.1)."""
    units = state.present(names)
    if names_of(units)[:1] != names[:1] or units[0].at == start:
        return
    stack = MovingStack(state, units)
    pursued = stack.effort.may_disengage
    if stack.must_attack_in(stack.start) and not stack.why_no_attack and not pursued:
        targets = sorted({unit.at for unit in stack.field.exerting(stack.start)})
        yield from _make_contact(stack, targets, CombatPlan(), "column")


def attack_on_landing(state: State, unit: Unit, *, stay: bool | None = None) -> Flow[str | None]:
    """Make a unit that lands alone in an enemy zone attack, and return the result (29.15.2, 30.6.1, 31.3.1).

    Only a landing from the sea gives `stay`, since only then is the advance optional.
    """
    if unit.name not in state.units or not state.counter(unit).combat:
        return None
    stack = MovingStack(state, [unit])
    hostile = sorted({each.at for each in stack.field.exerting(unit.at) if stack.field.is_hostile(each)})
    if not hostile or not stack.must_attack_in(unit.at):
        return None
    return (yield from _make_contact(stack, hostile, CombatPlan(stay=bool(stay), landing=stay is not None), "standard"))
