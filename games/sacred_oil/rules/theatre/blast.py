"""Lets the side that has made a nuclear attack share out its step losses (27.3)."""

from collections.abc import Iterator
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.rules.commands import Site
from games.sacred_oil.rules.land.losses import inflict
from games.sacred_oil.rules.sea import ships
from games.sacred_oil.rules.theatre.bases import damage, intact_installations
from games.sacred_oil.rules.theatre.politics import controller
from games.sacred_oil.state import State, Unit

Aim = Literal["units", "works", "ships"]
Works = Literal["airfield", "port", "battery", "bridge"]
_AIMS: tuple[Aim, ...] = ("units", "works", "ships")
_INSTALLATION_STEPS = 2


class UnderTheBlast(Event):
    units: list[str]
    says = "Under the blast: {units}."


class Inflict(Order):
    steps: int
    target: Site
    works: Works | None = None

    syntax = "inflict {steps} on {target} [{works}]"
    help = (
        "Give up to so many of a nuclear attack's steps to a unit or a fleet in port, or two to a base or a bridge. "
        "Name a bridge by the hex across it."
    )
    example = "inflict 2 on I4030 airfield"


class Blast(Policy):
    first: Literal["as-aimed", "units", "works", "ships"] = "as-aimed"

    syntax = "blast {first}"
    help = "What takes a nuclear attack's steps first. The heaviest unit goes first, and bridges only if works do."
    example = "blast works"

    @classmethod
    def applies(cls, view: State) -> bool:
        return "nuclear" in view.options


class Blasting(Decision[State]):
    site: str
    steps: int
    aim: Aim
    units: list[str]
    fleets: list[str]
    accepts, standing = (Inflict, Hold), Blast

    def prompt(self, view: State) -> str:
        orders = listed([f'"{order}"' for aim in _AIMS for order in self.targets(view, aim)], "or", most=12)
        return f"Share out {self.steps} step(s) in {self.site}: {orders}, with fewer steps if you like. Or hold."

    def remarkable(self, answer: object) -> bool:
        return False

    def targets(self, view: State, aim: Aim) -> Iterator[Inflict]:
        if aim == "works":
            yield from self.works(view).values()
            return
        heaviest = sorted(self.units, key=lambda name: (view.pack.ground[name].weight, name), reverse=True)
        yield from (Inflict(self.steps, name) for name in (heaviest if aim == "units" else self.fleets))

    def works(self, view: State) -> dict[str, Inflict]:
        """Return the installations that the steps left can damage, with the order for each."""
        found = {}
        for name in intact_installations(view, self.site) if self.steps >= _INSTALLATION_STEPS else ():
            kind, *sites = name.split()
            across = next((site for site in sites if site != self.site), self.site)
            found[name] = Inflict(_INSTALLATION_STEPS, across, kind)  # type: ignore[arg-type]
        return found

    def choices(self, view: State) -> list[Option]:
        whole = [order for aim in _AIMS for order in self.targets(view, aim)]
        single = [Inflict(1, order.target) for order in whole if not order.works and self.steps > 1]
        return [Option(order) for order in (*whole, *single)]

    def verify(self, view: State, order: Inflict) -> Inflict:
        if not 0 < order.steps <= self.steps:
            raise Illegal(f"you have {self.steps} step(s) to share out", "27.3")
        if order.works:
            order = Inflict(order.steps, view.position(order.target), order.works)
        if order not in self.works(view).values() and (order.works or order.target not in (*self.units, *self.fleets)):
            raise Illegal(
                "name a unit or a fleet under the blast, or give two steps to an intact base or bridge", "27.3"
            )
        return order

    def decide(self, view: State, policy: Blast) -> Order:
        first = self.aim if policy.first == "as-aimed" else policy.first
        hostile = controller(view, self.site) == other(self.side)
        for order in (order for aim in dict.fromkeys((first, *_AIMS)) for order in self.targets(view, aim)):
            if not order.works or first == "works" or (hostile and order.works != "bridge"):
                return order
        return Hold()


def share_losses(state: State, side: Side, site: str, units: list[Unit], steps: int, aim: Aim) -> Flow[None]:
    """Apply the steps as the attacker says. He sees the counters, and gets back any steps that a target cannot take."""
    state.exposed, struck = names_of(units) if steps else [], set[str]()
    if state.exposed:
        yield from tell(side, UnderTheBlast(sorted(state.exposed)))
    while steps:
        harbour = ships.in_harbour(state, other(side), site)
        fleets = sorted({ship.fleet for ship in harbour})
        question = Blasting(side, site, steps, aim, sorted(names_of(state.present(state.exposed))), fleets)
        if not question.choices(state) or isinstance(order := (yield from ask(side, question)), Hold):
            break
        if order.works:
            yield from damage(state, next(name for name, its in question.works(state).items() if its == order))
            steps -= order.steps
        elif unit := state.units.get(order.target):
            counter = state.counter(unit)
            shift = {"hedgehog": -1, "road": 1}.get(unit.mode, 0) * (counter.combat and unit.name not in struck)
            given = min(order.steps, max(1, counter.steps - unit.losses - shift))
            struck.add(unit.name)
            yield from inflict(state, unit, given + shift)
            steps -= given
        else:
            ship = next(ship for ship in harbour if ship.fleet == order.target)
            given = min(order.steps, state.vessel(ship).steps - ship.damaged)
            yield from ships.hit(state, ship, given)
            steps -= given
    state.exposed = []
