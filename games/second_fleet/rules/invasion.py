"""Lands marines, paratroops and commandos, and decides who holds NATO's bases (18.0)."""

from collections.abc import Iterable, Sequence
from typing import Literal

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Hex
from games.kit.fields import Unit as UnitName
from games.kit.flow import Flow
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.second_fleet.rules.airfields import anti_air_of, check_can_fly, send_away
from games.second_fleet.rules.damage import damage_base, destroy
from games.second_fleet.rules.decisions import Proceed, YesOrNo
from games.second_fleet.rules.deferred import MinorPhase, MinorPhaseOrder, MinorPhasePolicy
from games.second_fleet.rules.events import Announced, announce
from games.second_fleet.schema import STRATEGIES
from games.second_fleet.state import DESTROYED, NATO, SIDE_NAMES, SOVIET, SUBMARINES, Ground, State, Unit


def objectives(state: State, side: Side) -> list[str]:
    """Return the bases that a side may invade: for the Soviets, those of their current strategy (18.1, 27.1)."""
    reached = STRATEGIES[: STRATEGIES.index(state.politics.current) + 1]
    bases = (state.pack.bases[hex] for hex in state.bases)
    return [base.hex for base in bases if base.side == NATO and (side == NATO or base.strategy in reached)]


def fighters_over(state: State, hex: str, side: Side) -> list[Unit]:
    """Return the INT units at their bases that could fly to a hex and back (18.3)."""
    ready = (unit for unit in state.aircraft(side) if unit.type == "INT" and is_allowed(check_can_fly, state, unit))
    return [unit for unit in ready if 2 * state.distance(state.hex_of(unit), hex) <= state.face(unit).movement]


def escort_for(state: State, hex: str, side: Side) -> list[str]:
    """Name every fighter that could escort a drop, if the enemy has any to oppose it (18.3)."""
    return names_of(fighters_over(state, hex, side)) if fighters_over(state, hex, other(side)) else []


def air_power(state: State, hex: str, units: Iterable[Unit]) -> int:
    return sum(anti_air_of(state, unit, hex) for unit in units)


def can_land(state: State, unit: Unit) -> bool:
    if unit.arm == "submarine":
        return state.commands[unit.side].reserves.commandos > 0 and unit.name not in state.activated
    return unit.type == "AA" and not unit.landed


class Invade(MinorPhaseOrder):
    hex: Hex
    units: list[UnitName] = []
    paratroops: int = 0
    escort: list[UnitName] = []

    syntax = "invade {hex} [with {units}] [paratroops {paratroops}] [escort {escort}]"
    help = "In the next Invasion Phase, land marines from assault ships, commandos from submarines, or paratroops."
    example = "invade 3308 with Cshky paratroops 2 escort M23 S24"
    wording = "land|assault; paratroopers|paras = paratroops"

    def check_early(self, view: State, side: Side) -> None:
        if not view.campaign:
            raise Illegal("there are invasions only in the campaign", "18.0")
        if self.hex not in objectives(view, NATO):
            raise Illegal(f"{self.hex} is not a NATO base", "18.1")

    def verify(self, state: State, side: Side) -> None:
        self.check_early(state, side)
        if self.hex not in objectives(state, side):
            raise Illegal(f"a {state.politics.current} strategy does not allow this invasion", "27.1")
        if (weather := state.weather_in(self.hex)) != "clear":
            raise Illegal(f"nothing can land in a {weather}", "17.0")
        if self.paratroops < 0 or not (self.units or self.paratroops) or len(set(self.units)) < len(self.units):
            raise Illegal("name each assault ship or submarine once, or give a number of paratroop markers", "18.0")
        self._verify_landing(state, side)
        if self.paratroops or self.escort:
            self._verify_drop(state, side)

    def _verify_landing(self, state: State, side: Side) -> None:
        what = "an assault ship or a submarine"
        units = [state.unit_in_play(name, "AA", *SUBMARINES, what=what) for name in self.units]
        for unit in units:
            rule = "18.2" if unit.type == "AA" else "18.4"
            if not can_land(state, unit):
                raise Illegal(f"{unit.name} has no more troops to land", rule)
            if state.distance(unit.hex, self.hex) > 1:
                raise Illegal(f"{unit.name} is not next to {self.hex}", rule)
        if sum(unit.arm == "submarine" for unit in units) > state.commands[side].reserves.commandos:
            raise Illegal("you have too few commando markers", "18.4")

    def _verify_drop(self, state: State, side: Side) -> None:
        if not 0 < self.paratroops <= (left := state.commands[side].reserves.paratroops):
            raise Illegal(f"you can drop from 1 to {left} parachute markers", "18.3")
        able = {unit.name: unit for unit in fighters_over(state, self.hex, side)}
        if unable := [name for name in self.escort if name not in able]:
            raise Illegal(f"{unable[0]} is not a ready INT unit within half its range of {self.hex}", "18.3")
        cover = fighters_over(state, self.hex, other(side))
        escort = air_power(state, self.hex, (unit for name, unit in able.items() if name in self.escort))
        if cover and escort <= (needed := air_power(state, self.hex, cover)):
            hint = f"These could escort: {', '.join(able) or 'none'}."
            raise Illegal(f"an escort of {escort} does not exceed the cover of {needed}", "18.3", hint)

    def apply(self, state: State, side: Side) -> Event:
        ground = state.bases[self.hex].ground.setdefault(side, Ground())
        reserves, before = state.commands[side].reserves, ground_strength(state, self.hex, side)
        for unit in (state.units[name] for name in self.units):
            if unit.type == "AA":
                ground.marines, unit.landed = ground.marines + state.face(unit).special, True
            else:
                ground.commandos, reserves.commandos = ground.commandos + 1, reserves.commandos - 1
                state.activated.append(unit.name)
        ground.paratroops += self.paratroops
        reserves.paratroops -= self.paratroops
        for name in self.escort:
            send_away(state, state.units[name], "returning")
        now = ground_strength(state, self.hex, side)
        place = state.board.label(self.hex)
        return Announced(f"{SIDE_NAMES[side]} troops worth {now - before} land in {place}, making {now}.")

    def resolve(self, state: State, side: Side) -> Flow[None]:
        """Land the troops, and let NATO fly its aircraft off the airfield (18.1), except for the B-1 (24.2)."""
        yield from super().resolve(state, side)
        here = (unit for unit in state.aircraft(NATO) if unit.hex == self.hex and not unit.duty)
        free = [unit for unit in here if not state.pack.fronts[unit.counter].home]
        answer = (yield from Evacuating(NATO, names_of(free), self.hex).ask()) if side == SOVIET and free else None
        if isinstance(answer, Proceed):
            leaving = [unit for unit in free if unit.name in answer.units or not answer.units]
            for unit in leaving:
                send_away(state, unit, "returning")
            yield from announce(f"Flown out of {state.board.label(self.hex)}: {', '.join(names_of(leaving))}.")

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return view.campaign

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        for hex in objectives(view, side) if not actor or can_land(view, view.units[actor]) else ():
            order = cls(hex, [actor]) if actor else cls(hex, [], 1, escort_for(view, hex, side))
            yield Option(order, hex, "land" if actor else "drop")


class InvasionPolicy(MinorPhasePolicy):
    syntax, example = "invasion {how}", "invasion none"
    help = "Each morning, carry out the `invade` orders that you gave beforehand."
    needs = "campaign"


class Invading(MinorPhase):
    accepts, standing = (Invade,), InvasionPolicy

    def prompt(self, view: State) -> str:
        reserves, bases = view.commands[self.side].reserves, map(view.board.label, objectives(view, self.side))
        have = f"{reserves.paratroops} parachute and {reserves.commandos} commando markers"
        return f"Invasion Phase. You have {have}, and may land in {', '.join(bases)}."

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in view.afloat(self.side) if can_land(view, unit)]

    def is_needed(self, state: State) -> bool:
        return bool(state.commands[self.side].reserves.paratroops or self.actors(state))


class EvacuationPolicy(Policy):
    when: Literal["if-lost", "always", "never"] = "if-lost"
    staying: list[UnitName] = []

    syntax, example = "evacuate {when} [except {staying}]", "evacuate always"
    help = "Whether aircraft leave an invaded airfield. `if-lost` waits until the invaders are two to one."

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.campaign and view.viewer == NATO


class Evacuating(YesOrNo):
    hex: str

    word, standing = "evacuate", EvacuationPolicy

    def prompt(self, view: State) -> str:
        odds = f"{ground_strength(view, self.hex, SOVIET)} to {ground_strength(view, self.hex, NATO)}"
        return f"{view.board.label(self.hex)} is invaded, at {odds}. Evacuate any of {', '.join(self.units)}, or hold?"

    def choices(self, view: State) -> Iterable[Option]:
        singly = [Proceed(self.word, [name]) for name in self.units] if self.units[1:] else []
        return [Option(order) for order in (Proceed(self.word), *singly)]

    def verify(self, view: State, order: Proceed) -> Proceed:
        return order.checked(self.word, self.units)

    def decide(self, view: State, policy: EvacuationPolicy) -> Order:
        leaving = [name for name in self.units if name not in policy.staying]
        if leaving and (policy.when == "always" or (policy.when == "if-lost" and would_fall(view, self.hex))):
            return Proceed(self.word, [] if leaving == self.units else leaving)
        return Hold()


def ground_strength(state: State, hex: str, side: Side) -> int:
    """Return a side's ground strength in a base. NATO's includes the Intrinsic Defense (18.5)."""
    ground, values = state.bases[hex].ground.get(side, Ground()), state.pack.charts.ground_values
    markers = ground.marines + ground.paratroops * values["parachute"] + ground.commandos * values["commando"]
    return markers + (state.pack.bases[hex].intrinsic if side == NATO else 0)


def would_fall(state: State, hex: str) -> bool:
    invaders = ground_strength(state, hex, SOVIET)
    return invaders > 0 and invaders >= 2 * ground_strength(state, hex, NATO)


def capture(state: State, hex: str) -> Flow[None]:
    """Give a base to the Soviets, and destroy it for the rest of the game (18.5)."""
    state.bases[hex].captured = True
    for facility in state.pack.bases[hex].facilities:
        yield from damage_base(state, hex, facility, DESTROYED)
    for unit in state.aircraft(NATO):
        if state.pack.fronts[unit.counter].home == hex:
            yield from destroy(state, unit, "lost with its airfield")


def check_control(state: State) -> Flow[None]:
    for hex, garrison in state.bases.items():
        if not garrison.overrun and garrison.captured != would_fall(state, hex):
            odds = f"{ground_strength(state, hex, SOVIET)} to {ground_strength(state, hex, NATO)}"
            news = "is won back by NATO" if garrison.captured else "falls to the Soviets"
            yield from announce(f"{state.board.label(hex)} {news}, at {odds}.")
            if garrison.captured:
                garrison.captured = False
            else:
                yield from capture(state, hex)
