"""Marines, paratroops and commandos (18.0)."""

from collections.abc import Iterable, Sequence

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.orders import Hold
from games.kit.questions import Option
from games.kit.sides import ALL, Audience, Side, other
from games.second_fleet.airfields import anti_air_of, check_can_fly, send_away
from games.second_fleet.choices import YesOrNo, agrees
from games.second_fleet.control import ground_strength, would_fall
from games.second_fleet.events import Announced
from games.second_fleet.orders import Invade, Proceed
from games.second_fleet.policies import EvacuationPolicy, InvasionPolicy
from games.second_fleet.politics import STRATEGIES
from games.second_fleet.routines import Routine
from games.second_fleet.state import NATO, SIDE_NAMES, SOVIET, Ground, State, Unit
from games.second_fleet.units import SUBMARINES, afloat, aircraft, face, hex_of, names, own
from games.second_fleet.weather import weather_in


def objectives(state: State, side: Side) -> list[str]:
    """The bases that a side may invade: for the Soviets, those of their current strategy (18.1, 27.1)."""
    reached = STRATEGIES[: STRATEGIES.index(state.politics.current) + 1]
    bases = (state.pack.bases[hex] for hex in state.bases)
    return [base.hex for base in bases if base.side == NATO and (side == NATO or base.strategy in reached)]


def fighters_over(state: State, hex: str, side: Side) -> list[Unit]:
    """The INT units at their bases that could fly to a hex and back (18.3)."""
    return [
        unit
        for unit in aircraft(state, side)
        if unit.type == "INT"
        and (base := hex_of(state, unit))
        and 2 * state.distance(base, hex) <= face(state, unit).movement
        and is_allowed(check_can_fly, state, unit)
    ]


def air_power(state: State, hex: str, units: Iterable[Unit]) -> int:
    return sum(anti_air_of(state, unit, hex) for unit in units)


def can_land(state: State, unit: Unit) -> bool:
    if unit.arm == "submarine":
        return state.commands[unit.side].reserves.commandos > 0 and unit.name not in state.activated
    return unit.type == "AA" and not unit.landed


class Invading(Routine[Invade]):
    accepts, standing = (Invade,), InvasionPolicy

    def prompt(self, view: State) -> str:
        reserves, bases = view.commands[self.side].reserves, map(view.board.label, objectives(view, self.side))
        have = f"{reserves.paratroops} parachute and {reserves.commandos} commando markers"
        return f"Invasion Phase. You have {have}, and may land in {', '.join(bases)}."

    def actors(self, view: State) -> Sequence[str]:
        return [unit.name for unit in afloat(view, self.side) if can_land(view, unit)]

    def is_needed(self, state: State) -> bool:
        return bool(state.commands[self.side].reserves.paratroops or self.actors(state))

    def candidates(self, view: State, actor: str | None) -> Iterable[Option]:
        for hex in objectives(view, self.side):
            if actor:
                yield Option(Invade(hex, [actor]), hex, "land")
            else:
                opposed = fighters_over(view, hex, other(self.side))
                yield Option(
                    Invade(hex, [], 1, names(fighters_over(view, hex, self.side)) if opposed else []), hex, "drop"
                )

    def verify(self, state: State, order: Invade) -> None:
        if order.hex not in objectives(state, NATO):
            raise Illegal(f"{order.hex} is not a NATO base", "18.1")
        if order.hex not in objectives(state, self.side):
            raise Illegal(f"a {state.politics.current} strategy does not allow this invasion", "27.1")
        if (weather := weather_in(state, order.hex)) != "clear":
            raise Illegal(f"nothing can land in a {weather}", "17.0")
        if order.paratroops < 0 or not (order.units or order.paratroops) or len(set(order.units)) < len(order.units):
            raise Illegal("name each assault ship or submarine once, or give a number of paratroop markers", "18.0")
        self._verify_landing(state, order)
        if order.paratroops or order.escort:
            self._verify_drop(state, order)

    def _verify_landing(self, state: State, order: Invade) -> None:
        units = [own(state, name, "AA", *SUBMARINES, what="an assault ship or a submarine") for name in order.units]
        for unit in units:
            rule = "18.2" if unit.type == "AA" else "18.4"
            if not can_land(state, unit):
                raise Illegal(f"{unit.name} has no more troops to land", rule)
            if state.distance(unit.hex, order.hex) > 1:
                raise Illegal(f"{unit.name} is not next to {order.hex}", rule)
        if sum(unit.arm == "submarine" for unit in units) > state.commands[self.side].reserves.commandos:
            raise Illegal("you have too few commando markers", "18.4")

    def _verify_drop(self, state: State, order: Invade) -> None:
        if not 0 < order.paratroops <= (left := state.commands[self.side].reserves.paratroops):
            raise Illegal(f"you can drop from 1 to {left} parachute markers", "18.3")
        able = {unit.name: unit for unit in fighters_over(state, order.hex, self.side)}
        if unable := [name for name in order.escort if name not in able]:
            raise Illegal(f"{unable[0]} is not a ready INT unit within half its range of {order.hex}", "18.3")
        cover = fighters_over(state, order.hex, other(self.side))
        escort = air_power(state, order.hex, (unit for name, unit in able.items() if name in order.escort))
        if cover and escort <= (needed := air_power(state, order.hex, cover)):
            hint = f"These could escort: {', '.join(able) or 'none'}."
            raise Illegal(f"an escort of {escort} does not exceed the cover of {needed}", "18.3", hint)

    def apply(self, state: State, order: Invade) -> Event:
        ground = state.bases[order.hex].ground.setdefault(self.side, Ground())
        reserves, before = state.commands[self.side].reserves, ground_strength(state, order.hex, self.side)
        for unit in (state.units[name] for name in order.units):
            if unit.type == "AA":
                ground.marines, unit.landed = ground.marines + face(state, unit).special, True
            else:
                ground.commandos, reserves.commandos = ground.commandos + 1, reserves.commandos - 1
                state.activated.append(unit.name)
        ground.paratroops += order.paratroops
        reserves.paratroops -= order.paratroops
        for name in order.escort:
            send_away(state, state.units[name], "returning")
        now = ground_strength(state, order.hex, self.side)
        place = state.board.label(order.hex)
        return Announced(f"{SIDE_NAMES[self.side]} troops worth {now - before} land in {place}, making {now}.")

    def audience(self, state: State, order: Invade) -> Audience:
        return ALL

    def sequel(self, state: State, order: Invade) -> Flow[None]:
        """NATO may fly its aircraft off an invaded airfield (18.1), but never the B-1 (24.2)."""
        here = (unit for unit in aircraft(state, NATO) if unit.hex == order.hex and not unit.duty)
        free = [unit for unit in here if not state.pack.fronts[unit.counter].home]
        if self.side == SOVIET and free and (yield from agrees(NATO, Evacuating(names(free), order.hex))):
            for unit in free:
                send_away(state, unit, "returning")
            yield from tell(ALL, Announced(f"Flown out of {state.board.label(order.hex)}: {', '.join(names(free))}."))


class Evacuating(YesOrNo):
    hex: str

    word, standing = "evacuate", EvacuationPolicy

    def prompt(self, view: State) -> str:
        odds = f"{ground_strength(view, self.hex, SOVIET)} to {ground_strength(view, self.hex, NATO)}"
        return f"{view.board.label(self.hex)} is invaded, at {odds}. Evacuate {', '.join(self.units)}, or hold?"

    def decide(self, view: State, policy: EvacuationPolicy) -> Proceed | Hold:
        return self.answer(policy.when == "always" or (policy.when == "if-lost" and would_fall(view, self.hex)))
