"""Combat results: losses and the advance (8.6)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, require_distinct
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, Side, other
from games.kit.words import counted
from games.light_division.concepts import (
    abandon_forts,
    barred_to,
    eliminate,
    fatigue,
    preferring,
    put,
    require_room,
    room_for,
    strongest_first,
)
from games.light_division.events import Advanced
from games.light_division.movement import gait_of, with_helicopters
from games.light_division.orders import Advance, Lose
from games.light_division.policies import AdvancePolicy, LossesPolicy
from games.light_division.retreat import retreat
from games.light_division.rows import BATTALION, COMPANY, REGIMENT, Result
from games.light_division.state import State
from games.light_division.strength import Battle, units_in

_SIZES = {"": 0, "company": COMPANY, "battalion": BATTALION, "regiment": REGIMENT}


def meaning(result: Result, battle: Battle, *, mobile: bool) -> str:
    if result.startswith("NE"):
        return "no effect"
    if result == "AE" or (result[0] == "A" and battle.amphibious):
        return "the attackers are eliminated"
    if result == "DE":
        return "the defenders are eliminated"
    if result[0] == "D" and mobile:
        return "the defenders retreat" + (" and lose a unit" if result == "D2" else "")
    return f"the {'attackers' if result[0] == 'A' else 'defenders'} lose {counted(int(result[1]), 'unit')}"


def apply_result(state: State, battle: Battle, result: Result, *, mobile: bool) -> Flow[None]:
    """AE and DE take every unit in the hexes that fought (8.62); numbered losses only contributors (8.63, 8.65)."""
    if result[0] == "A" and battle.amphibious:
        yield from eliminate(state, battle.attackers, "on the beach")
    elif result == "AE":
        yield from eliminate(state, units_in(state, [state.units[name].hex for name in battle.attackers]), "in combat")
    elif result == "DE":
        yield from eliminate(state, units_in(state, battle.hexes), "in combat")
    elif result[0] == "D":
        if mobile:
            yield from retreat(state, units_in(state, battle.hexes))
        yield from take_losses(state, other(battle.side), battle.defenders, int(result[1]) - mobile)
    yield from eliminate(state, [name for name in battle.waves if state.units[name].hex], "in its human wave")
    if result[0] == "A" and result != "AE":
        yield from take_losses(state, battle.side, battle.attackers, int(result[1]) - len(battle.waves))


class ChooseLoss(Interrupt[State, Lose]):
    candidates: list[str]
    accepts, standing = (Lose,), LossesPolicy

    def prompt(self, view: State) -> str:
        return f"You must lose one of: {', '.join(self.candidates)}."

    def subjects(self, view: State) -> Sequence[str]:
        return [*self.candidates, *(view.counter(name).formation for name in self.candidates)]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Lose(name)) for name in self.candidates]

    def check(self, view: State, order: Lose) -> Lose:
        if order.unit not in self.candidates:
            hint = f"Lose {' or '.join(self.candidates)}."
            raise Illegal("a loss falls on one of the largest units that gave a combat value", "8.65", hint)
        return order

    def forced(self, view: State) -> Lose | None:
        return Lose(self.candidates[0]) if len(self.candidates) == 1 else None

    def decide(self, view: State, policy: LossesPolicy) -> Lose:
        ranked = strongest_first(view, self.candidates)
        return Lose(preferring(ranked[::-1] if policy.by == "weakest" else ranked, policy.first)[0])


def take_losses(state: State, side: Side, contributors: Sequence[str], losses: int) -> Flow[None]:
    """The largest units go first, and losses beyond the last contributor lapse (8.65)."""
    for _ in range(losses):
        sizes = {name: _SIZES[state.counter(name).size] for name in contributors if state.units[name].hex}
        if not sizes:
            return
        largest = [name for name, size in sizes.items() if size == max(sizes.values())]
        answer = yield from ask(side, ChooseLoss(largest))
        yield from eliminate(state, [answer.unit], "in combat")


def may_advance(state: State, name: str, hex: str) -> bool:
    """Zones of control do not matter to an advance, but closed terrain does (8.67)."""
    unit = state.units[name]
    steps = state.pack.country.steps(gait_of(state, [name]))
    return hex in steps[unit.hex] and hex not in barred_to(state, unit.side)


def advancing(state: State, names: Sequence[str], hex: str) -> list[str]:
    """As many of the units as can advance into the hex."""
    party: list[str] = []
    for name in names:
        if may_advance(state, name, hex) and room_for(state, [*party, name])(hex):
            party.append(name)
    return party


class MayAdvance(Interrupt[State, Advance | Hold]):
    units: list[str]
    hexes: list[str]
    accepts, standing = (Advance, Hold), AdvancePolicy

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return Hold() not in answer

    def prompt(self, view: State) -> str:
        return f"{', '.join(self.units)} may advance into {' or '.join(self.hexes)}."

    def subjects(self, view: State) -> Sequence[str]:
        return [*self.units, *(view.counter(name).formation for name in self.units)]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        return [Option(Hold()), *(Option(Advance(advancing(view, self.units, hex), hex), hex) for hex in self.hexes)]

    def check(self, view: State, order: Advance | Hold) -> Advance | Hold:
        if isinstance(order, Advance):
            require_distinct(order.units)
            for name in order.units:
                if name not in self.units:
                    raise Illegal(f"{name} is not one of the activated attackers", "8.67")
                if order.to not in self.hexes or not may_advance(view, name, order.to):
                    raise Illegal(f"{name} cannot advance into {order.to}", "8.67")
            require_room(view, order.units, order.to)
        return order

    def decide(self, view: State, policy: AdvancePolicy) -> Advance | Hold:
        zoned = [hex for hex in self.hexes if any(hex in zone for zone in view.pack.zones.values())]
        hexes = {"never": [], "objectives": zoned, "always": self.hexes}[policy.when]
        return Advance(advancing(view, self.units, hexes[0]), hexes[0]) if hexes else Hold()


def advance_after(state: State, battle: Battle, activated: list[str], *, ordered: bool) -> Flow[None]:
    """Once every attacked hex is empty, activated attackers may move into one of them (8.67)."""
    if units_in(state, battle.hexes):
        return
    hexes = [hex for hex in battle.hexes if advancing(state, activated, hex)]
    if not hexes:
        return
    order: Advance | Hold = Advance(advancing(state, activated, hexes[0]), hexes[0])
    if not ordered:
        order = yield from ask(battle.side, MayAdvance(activated, hexes))
    if isinstance(order, Advance):
        party, path = with_helicopters(state, order.units), [state.units[order.units[0]].hex, order.to]
        fatigue(state, party)
        yield from tell(ALL, Advanced(party, battle.side, path, put(state, party, order.to)))
        yield from abandon_forts(state)
