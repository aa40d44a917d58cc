"""Resolves a missile attack on a ship or a task force (31.10)."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal

from games.kit.dice import pick
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import ALL, other
from games.sacred_oil.rules.air.choices import AirOrSeaPolicy, Choose, Choosing, choose
from games.sacred_oil.rules.air.flak import note_ship_fire, ship_battery
from games.sacred_oil.rules.commands import RoutineDecision, SeaPolicy
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import SECTORS, is_task_force
from games.sacred_oil.rules.sea.targets import nearest_first
from games.sacred_oil.state import Fleet, Sector, Ship, State
from games.sacred_oil.tables import d20

Hits = list[tuple[Ship, int]]


class MissileDefence(Event):
    rating: str
    die: int
    stopped: int
    says = "Missile defence {rating} rolls {die}, and stops {stopped}."


class SalvoStopped(Event):
    value: int
    says = "Nothing gets through of a missile attack of strength {value}."


class Allot(Order):
    core: int = 0
    inner: int = 0
    outer: int = 0

    syntax = "salvo [core {core}] [inner {inner}] [outer {outer}]"
    help = "Share a missile attack among a task force's sectors. Figures that make another total count as proportions."
    example = "salvo core 8 outer 4"

    def weights(self) -> dict[Sector, int]:
        return dict(zip(SECTORS, (self.core, self.inner, self.outer), strict=True))


class Salvos(AirOrSeaPolicy):
    core: int = 0
    inner: int = 0
    outer: int = 0

    syntax = "salvo [core {core}] [inner {inner}] [outer {outer}]"
    help = "In what proportions missiles go to the sectors. With none, evenly to those that the attack aims at."
    example = "salvo core 2 outer 1"


class Allotting(RoutineDecision):
    fleet: str
    value: int
    sectors: list[Sector]
    attacker: str
    accepts, standing = (Allot, Hold), Salvos

    def prompt(self, view: State) -> str:
        aim = " and ".join(self.sectors)
        return f"Share missiles of strength {self.value} among the sectors of {self.fleet}, or hold to aim at {aim}."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.attacker]

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Allot(*weights)) for weights in product(range(3), repeat=len(SECTORS)) if 1 in weights]

    def verify(self, view: State, order: Allot) -> Allot:
        if min(order.weights().values()) < 0 or not any(order.weights().values()):
            raise Illegal("give at least one sector a share, and none less than nought", "31.10.2")
        return order

    def decide(self, view: State, policy: Salvos) -> Order:
        weights = [max(0, weight) for weight in (policy.core, policy.inner, policy.outer)]
        return Allot(*weights) if any(weights) else Hold()


class Cover(SeaPolicy):
    way: Literal["innermost", "outermost", "heaviest"] = "innermost"

    syntax = "cover {way}"
    help = "Which sector under missile attack a ship defends, of its own and those inside it."
    example = "cover heaviest"


class Covering(Choosing):
    heaviest: str = ""
    standing, rule = Cover, "31.10.2"

    def decide(self, view: State, policy: Cover) -> Order:
        return Choose({"innermost": self.names[0], "outermost": self.names[-1], "heaviest": self.heaviest}[policy.way])


def _shares(state: State, value: int, fleet: Fleet, sectors: list[Sector], attacker: str) -> Flow[dict[Sector, int]]:
    """Let the attacker share out his missiles. Those sent to an empty sector go to the nearest that is not."""
    question = Allotting(other(fleet.side), fleet.name, value, sectors, attacker)
    order = (yield from ask(question.side, question)) if is_task_force(fleet) else Hold()
    weights: dict[Sector, int] = {}
    for wanted, weight in (order.weights() if isinstance(order, Allot) else dict.fromkeys(sectors, 1)).items():
        sector = next(each for each in nearest_first(wanted) if naval.in_sector(state, fleet, each))
        if weight:
            weights[sector] = weight + (weights.get(sector, 0) if isinstance(order, Allot) else 0)
    shares = {sector: value * weight // sum(weights.values()) for sector, weight in weights.items()}
    for sector in list(shares)[: value - sum(shares.values())]:
        shares[sector] += 1
    return shares


def salvo(
    state: State, value: int, fleet: Fleet, level: int, sectors: list[Sector], pulses: int, attacker: str
) -> Flow[tuple[Hits, int]]:
    """Fire missiles. Return the hits, to apply once both sides have fired, and the first attack die (31.13)."""
    shares = yield from _shares(state, value, fleet, sectors, attacker)
    for ring in reversed(SECTORS):
        for ship in naval.in_sector(state, fleet, ring):
            yield from _defend(state, ship, shares)
    if all(share <= 0 for share in shares.values()):
        yield from tell(ALL, SalvoStopped(value))
    hits: Hits = []
    first_die = 0
    for sector, share in shares.items():
        victims = (yield from _victims(state, fleet, sector)) if share > 0 else []
        for ship, part in zip(victims, _evenly(share, len(victims)), strict=True):
            steps, die = yield from naval.roll_with_die(state, "A missile attack", part, ship, level, pulses)
            hits, first_die, pulses = [*hits, (ship, steps)], first_die or die, 0
    return hits, first_die


def _evenly(total: int, parts: int) -> list[int]:
    return [total // parts + (number < total % parts) for number in range(parts)]


def _defend(state: State, ship: Ship, shares: dict[Sector, int]) -> Flow[None]:
    """Fire a ship's missile defence, and let its owner apply the result to its sector or one inside it."""
    covered = [each for each in SECTORS[: SECTORS.index(ship.sector) + 1] if shares.get(each, 0) > 0]
    if covered and (battery := ship_battery(state, ship, missiles=True)):
        die = yield from d20("missile defence")
        stopped = state.tables.number("missile-defence", battery.rating, die)
        note_ship_fire(state, battery, die)
        yield from tell(ALL, MissileDefence(battery.rating, die, stopped))
        sector = covered[0]
        # Asked even of a ship that covers one sector, or the pause would tell the attacker where it sails.
        if stopped and sum(share > 0 for share in shares.values()) > 1:
            coming = ", ".join(f"{each} {shares[each]}" for each in covered)
            asking = f"{ship.name} stops {stopped} of the missiles ({coming}). In which sector?"
            question = Covering(ship.side, asking, [*covered], sector, ship.fleet, max(covered, key=shares.__getitem__))
            sector = covered[question.names.index((yield from choose(question)))]
        shares[sector] -= stopped


def _victims(state: State, fleet: Fleet, sector: Sector) -> Flow[list[Ship]]:
    ships = naval.in_sector(state, fleet, sector)
    if not is_task_force(fleet):
        return ships
    count = state.tables.number("missile-distribution", 0, (yield from d20("missile distribution")))
    victims: list[Ship] = []
    while ships and len(victims) < count:
        victims.append(ships.pop((yield from pick(len(ships), "the ship that missiles find", fleet.side))))
    return victims
