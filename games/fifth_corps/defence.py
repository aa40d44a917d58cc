"""Step 3 of a combat: the defender commits artillery, helicopters, Air Points and chemicals (8.0)."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from games.fifth_corps.activation import unit_named
from games.fifth_corps.artillery import air_points, chemical_ban, require_air_points
from games.fifth_corps.odds import Battle, grade_of
from games.fifth_corps.orders import Attack, Support
from games.fifth_corps.policies import SupportPolicy
from games.fifth_corps.stacking import subjects_of
from games.fifth_corps.state import State, Unit, names_of
from games.fifth_corps.zones import Ground
from games.kit.errors import Illegal
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option
from games.kit.words import listed


def helpers(battle: Battle) -> list[Unit]:
    """The units outside the hex that can fire in its defence."""
    return [unit for unit in battle.defending.able() if unit.hex != battle.order.hex]


def defending_fp(battle: Battle, support: Support) -> dict[str, int]:
    """Who gains an FP for firing. Guns in the hex do, unless they are all that is there (9.22)."""
    inside = [unit for unit in battle.defenders if unit.is_support and battle.defending.troops]
    firing = [u for u in inside if not (u.exhausted or u.frozen or u.name in battle.state.phase.suppressed)]
    return dict.fromkeys([*names_of(firing), *support.units], 1)


def with_chemicals(battle: Battle, support: Support, ceiling: int = 99) -> Support | None:
    """The same support with chemicals, if a gun or an aircraft can release them."""
    state, side, firing = battle.state, battle.defending.side, defending_fp(battle, support)
    if chemical_ban(state, side, battle.order.hex):
        return None
    gun = battle.defending.source(None, firing)
    if gun and gun.fp + firing.get(gun.name, 0) < ceiling:
        return replace(support, chemicals=True, releaser=gun.name)
    return replace(support, chemicals=True, from_air=True) if air_points(state, side) > support.air else None


class Defending(Interrupt[State, Support | Hold]):
    attack: Attack
    accepts, standing = (Support, Hold), SupportPolicy

    def _battle(self, view: State) -> Battle:
        return Battle(Ground(view), self.attack)

    def prompt(self, view: State) -> str:
        battle = self._battle(view)
        means = [f"{unit.name} (strength {unit.defence}, {unit.fp} FP)" for unit in helpers(battle)]
        means += [f"{points} Air Points"] if (points := air_points(view, battle.defending.side)) else []
        means += ["chemicals"] if with_chemicals(battle, Support()) else []
        return (
            f"{listed(names_of(battle.defenders))} in {view.theatre.board.label(self.attack.hex)} faces a "
            f"{self.attack.kind} attack: {battle.odds()}. You can call on {listed(means)}. "
            'Write "support ..." or "hold".'
        )

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(Ground(view).at(self.attack.hex))

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return answer != [Hold()]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        battle = self._battle(view)
        names, points = names_of(helpers(battle)), air_points(view, battle.defending.side)
        supports = [*(Support([name]) for name in names), *([Support(names)] if names[1:] else [])]
        supports += [Support(air=air) for air in range(1, points + 1)]
        supports += filter(None, [with_chemicals(battle, Support())])
        return [Option(Hold()), *(Option(each, label=f"column {battle.odds(each).column}") for each in supports)]

    def forced(self, view: State) -> Hold | None:
        battle = self._battle(view)
        idle = not (helpers(battle) or air_points(view, battle.defending.side) or with_chemicals(battle, Support()))
        return Hold() if idle else None

    def check(self, view: State, order: Support | Hold) -> Support | Hold:
        if isinstance(order, Hold):
            return order
        battle = self._battle(view)
        units = [unit_named(view, name) for name in dict.fromkeys(order.units)]
        units = [unit for unit in units if not (unit.is_support and unit.hex == self.attack.hex)]
        for unit in units:
            battle.defending.require(unit)
        support = Support(names_of(units), order.air)
        if order.chemicals:
            support = self._gassing(battle, support, order)
        require_air_points(view, battle.defending.side, support.air)
        require_air_points(view, battle.defending.side, support.air + support.from_air)
        return support

    def _gassing(self, battle: Battle, support: Support, order: Support) -> Support:
        if why := chemical_ban(battle.state, battle.defending.side, self.attack.hex):
            raise Illegal(*why)
        if order.from_air:
            return replace(support, chemicals=True, from_air=True)
        if order.releaser:
            battle.defending.source(unit_named(battle.state, order.releaser), defending_fp(battle, support))
            return replace(support, chemicals=True, releaser=order.releaser)
        if gassing := with_chemicals(battle, support):
            return gassing
        raise Illegal(f"nothing of yours can release chemicals on {self.attack.hex}", "11.41")

    def describe(self, view: State, order: Support | Hold) -> Iterable[str]:
        odds = self._battle(view).odds(order if isinstance(order, Support) else None)
        return [f"{odds}.", odds.chances(self.attack.kind or "prepared", mobile=self.attack.mobile)]

    def decide(self, view: State, policy: SupportPolicy) -> Support | Hold:
        battle = self._battle(view)
        alone = battle.odds()
        if policy.how == "none" or (policy.trigger and alone.grade < grade_of(policy.trigger)):
            return Hold()
        useful = [each for each in _efforts(battle, policy) if battle.odds(each).column < alone.column]
        if not useful:
            return Hold()
        return useful[0] if policy.how == "least" else min(useful, key=lambda each: battle.odds(each).column)


def _efforts(battle: Battle, policy: SupportPolicy) -> Iterator[Support]:
    """What the policy allows, the least first. Helicopters come after guns, since they share the result (12.0)."""
    allowed = [u for u in helpers(battle) if u.fp < policy.ceiling and (not policy.units or u.name in policy.units)]
    names = names_of(sorted(allowed, key=lambda unit: (not unit.is_artillery, -unit.defence, unit.fp)))
    budget = max(0, min(policy.air, air_points(battle.state, battle.defending.side)))
    for count in range(len(names) + 1):
        for air in range(budget + 1):
            support = Support(names[:count], air)
            yield support
            gassing = None if policy.clean else with_chemicals(battle, support, policy.ceiling)
            if gassing and air + gassing.from_air <= budget:
                yield gassing
