"""Works out one combat's odds, shifts and results (8.4 to 8.7), and asks the defender for support (8.0)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import Literal

from msgspec.structs import replace

from games.fifth_corps.components import FACES, Components
from games.fifth_corps.rules import slips
from games.fifth_corps.rules.air_power import require_air_points
from games.fifth_corps.rules.combat.artillery import FireSupport, why_no_chemicals
from games.fifth_corps.rules.stacking import standing_subjects
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.schema import AttackKind, OddsRow
from games.fifth_corps.state import NATO, PACT, State, Unit, refuse
from games.kit import fields
from games.kit.commands import Command, Decision
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import other
from games.kit.units import names_of
from games.kit.words import listed

_HOPELESS = -99


class Fought(Event):
    reckoning: str
    die: int
    attacker: int
    defender: int
    reduced: bool = False

    def text(self) -> str:
        less = ", after 1 less for mobile combat" if self.reduced else ""
        return (
            f"{self.reckoning} of the combat table, where higher favours the attacker. Die {self.die}: "
            f"{self.attacker} FP for the attacker, and {self.defender} FP or hexes of retreat for the defender{less}."
        )

    def attack_outcome(self) -> str:
        if not (self.attacker or self.defender):
            return "no effect"
        theirs = f"must take {self.defender} FP, or retreat instead" if self.defender else "is unharmed"
        return f"the defender {theirs}; the attacker takes {self.attacker or 'no'} FP"


class AttackPlan(Command[State]):
    """Holds the fields of an `Attack`, which the odds and the defender's support depend on."""

    hex: fields.Hex
    units: list[fields.Unit]
    kind: AttackKind | None = None
    mobile: bool = False
    support: list[fields.Unit] = []
    rockets: int = 1
    air: int = 0
    chemicals: bool = False
    smoke: bool = False
    releaser: fields.Unit | None = None
    from_air: bool = False
    jam: bool = False
    only_at: fields.Ratio | None = None
    advance: bool = False
    if_vacated: bool = False
    other_rockets: list[int] = []
    """The figures for the second and later rocket units, if `rockets` is not for all."""
    anyway: bool = False

    def firing_fp(self, state: State) -> dict[str, int]:
        """Return the FP that each supporting unit gains for firing. A rocket unit's is also its multiple (11.61)."""
        multiples = cycle([self.rockets, *self.other_rockets])
        return {unit.name: next(multiples) if unit.kind == "rocket" else 1 for unit in state.named(self.support)}


class Support(Order):
    units: list[fields.Unit] = []
    air: int = 0
    chemicals: bool = False
    releaser: fields.Unit | None = None
    from_air: bool = False
    anyway: bool = False

    syntax = "support [{units}] [air {air}] [chemicals] [from {releaser}] [?from_air from aircraft] [anyway]"
    help = "Help a defence with artillery, helicopters, Air Points or chemicals."
    example = "support HOW/11 air 2"
    wording = "defend; defence|defense|defender|final protective fire|fpf ="


class SupportPolicy(Policy):
    how: Literal["least", "all", "none"] = "least"
    units: list[fields.Unit] = []
    ceiling: int = 3
    air: int = 3
    trigger: fields.Ratio | None = None
    clean: bool = False

    kind = "support"
    syntax = (
        "support {how} [from {units}] [up to {ceiling} fp] [air {air}] [against {trigger} or more] "
        "[?clean without chemicals]"
    )
    help = (
        "Help for a defence: the least that lowers the column, all that lowers it further, or none. "
        "Unless you say otherwise, no unit is called on that the combat could take above 3 FP, "
        "and a combat gets at most 3 Air Points."
    )
    example = "support all from HOW/11 up to 4 fp air 2 against 3-1 or more"
    wording = (
        "support any defence|support any defense|support every defence|support every defense > all, from; "
        "minimum|minimal|sparingly|as little as possible = least; no chemicals|no gas = without chemicals; "
        "all artillery|all my artillery|all the artillery|all guns|all the guns|all my guns = all; artillery|arty|"
        "gun =; air point|air points = air; at|only at|only against = against; or worse|or better =; with|"
        "using = from"
    )

    def allows(self, unit: Unit, gain: int) -> bool:
        """Tell whether a unit may be called on to gain that many FP."""
        return unit.fp + gain <= min(self.ceiling, unit.maximum) and (not self.units or unit.name in self.units)


def grade(attack: int, defence: int) -> int:
    """Return odds as one number, rounded for the defender: 1-1 is 0, 3-1 is 2, and 1-3 is -2."""
    if attack >= defence:
        return attack // max(defence, 1) - 1
    return 1 + defence // -attack if attack else _HOPELESS


def grade_of(ratio: str) -> int:
    return grade(*fields.ratio_parts(ratio))


def ratio(grade: int) -> str:
    return f"{grade + 1}-1" if grade >= 0 else f"1-{1 - grade}"


@dataclass
class Odds:
    pack: Components
    attack: int
    defence: int
    row: OddsRow
    shifts: list[tuple[str, int]]
    remark: str = ""
    """What has changed the attack strength."""

    @property
    def grade(self) -> int:
        return grade(self.attack, self.defence)

    @property
    def lowest(self) -> int:
        return grade(self.row.lowest_attack, self.row.lowest_defence)

    @property
    def column(self) -> int:
        """Return the column, from 1. Odds stop at the ends of the row, and shifts at the table's (8.41, 8.42)."""
        along = min(max(self.grade, self.lowest), self.row.highest_attack - 1) - self.lowest
        shifted = self.row.first_column + along + sum(columns for _, columns in self.shifts)
        return min(max(shifted, 1), self.pack.columns)

    def result(self, kind: str, die: int) -> tuple[int, int]:
        """Return the FP for the attacker and for the defender (8.5)."""
        row, index = self.pack.results[kind, die], self.column - 1
        return row.attacker[index], row.defender[index]

    def results(self, kind: str, *, mobile: bool = False) -> list[tuple[int, int]]:
        """Return the result for each face of the die. Mobile combat takes 1 off the defender's (8.73)."""
        return [(ours, max(0, theirs - mobile)) for ours, theirs in (self.result(kind, die) for die in FACES)]

    def chances(self, kind: str, *, mobile: bool = False, defending: bool = False) -> list[str]:
        """Word the chance that the enemy is hurt, and then the player's own risk."""
        attacker, defender = zip(*self.results(kind, mobile=mobile), strict=True)
        theirs, ours = (attacker, defender) if defending else (defender, attacker)
        return [f"Chance to hurt the enemy: {_chance_of_harm(theirs)}.", f"Risk to you: {_chance_of_harm(ours)}."]

    def __str__(self) -> str:
        shifts = "".join(f"; {why} {columns:+}" for why, columns in self.shifts)
        strengths = f"{self.attack} to {self.defence}"
        remark = f" ({self.remark})" if self.remark else ""
        return f"{strengths}{remark} is {ratio(self.grade)} in {self.row.name}{shifts}: column {self.column}"


def percent(faces: int) -> str:
    return f"{round(100 * faces / len(FACES))}%"


def _chance_of_harm(gains: Sequence[int]) -> str:
    """Word the FP that a side gains on each face of the die."""
    counts = sorted(Counter(filter(None, gains)).items())
    each = ", ".join(f"{percent(faces)} for {fp}" if len(counts) > 1 else str(fp) for fp, faces in counts)
    return f"{percent(sum(map(bool, gains)))} ({each} Friction Point{'s' * (max(gains) > 1)})" if counts else "none"


class Battle:
    """Looks up the units of an attack, and works out its odds."""

    def __init__(self, ground: Ground, order: AttackPlan) -> None:
        self.ground, self.state, self.order = ground, ground.state, order
        self.attackers, self.defenders = self.state.named(order.units), ground.at(order.hex)
        self.side = self.attackers[0].side
        self.hexes = list(dict.fromkeys(unit.hex for unit in self.attackers))
        self.attacking = FireSupport(ground, order.hex, self.attackers, self.defenders, order.kind == "prepared")
        self.defending = FireSupport(ground, order.hex, self.defenders, self.attackers)

    @cached_property
    def surrounded(self) -> bool:
        """Tell whether all six hexes round the defender are held or controlled, static battalions apart (25.23)."""
        ground, around = self.ground, self.ground.grid.neighbours(self.order.hex)

        def covered(hex: str) -> bool:
            units = [*(ground.at(hex) if ground.holds(self.side, hex) else ()), *ground.zone(self.side).get(hex, ())]
            return any(unit.kind != "static" for unit in units)

        return len(around) == 6 and all(map(covered, around))

    @property
    def surprise(self) -> bool:
        """Tell whether NATO's strength doubles (8.44). Not against air-landed units alone (13.34, 15.41)."""
        return self.side == NATO and not all(unit.is_air_landed for unit in self.defenders) and self.surrounded

    def attack_strength(self) -> int:
        order, doubling = self.order, 1 + self.surprise
        total = order.air + doubling * sum(unit.mobile if order.mobile else unit.attack for unit in self.attackers)
        multiples = order.firing_fp(self.state)
        for unit in self.state.named(order.support):
            strength, direct = 1 if order.mobile else unit.attack, self.attacking.fires_directly(unit)
            if unit.kind == "rocket":
                strength *= multiples[unit.name]
            elif direct and unit.side == PACT:
                strength *= 2
            total += strength * (doubling if direct or unit.kind == "helicopter" else 1)
        return total

    def _own_defence(self, unit: Unit) -> int:
        """Return the strength of a unit that is itself under attack (11.13, 12.12, 36.62)."""
        mobile = self.order.mobile or unit.frozen
        if not unit.is_support:
            return unit.mobile if mobile else unit.defence
        if mobile or unit.kind == "helicopter":
            return 1
        if unit.exhausted or not self.defending.troops or unit.name in self.state.phase.suppressed:
            return min(unit.defence, 2 if unit.kind == "sp-artillery" else 1)
        return unit.defence

    def defence_strength(self, support: Support) -> int:
        helping = sum(1 if self.order.mobile else unit.defence for unit in self.state.named(support.units))
        return sum(map(self._own_defence, self.defenders)) + helping + support.air

    @property
    def _has_engineer(self) -> bool:
        return any(unit.kind == "engineer" for unit in self.attackers)

    def row(self) -> OddsRow:
        board, hex = self.ground.board, self.order.hex
        if "city" in board.features[hex]:
            return self.state.pack.odds["city+engineer" if self._has_engineer else "city"]
        return self.state.pack.odds[board.terrain[hex] + "+woods" * ("woods" in board.features[hex])]

    def _river_shift(self) -> int:
        shifts = self.ground.charts.shifts
        across = ["river" in self.ground.board.between(hex, self.order.hex) for hex in self.hexes]
        if not any(across):
            return 0
        return shifts["river-engineer" if self._has_engineer else "river-all" if all(across) else "river-some"]

    def shifts(self, support: Support) -> list[tuple[str, int]]:
        state, order, chart = self.state, self.order, self.ground.charts.shifts
        features = self.ground.board.features[order.hex]
        shifts = {
            "surrounded": chart["surrounded"] * ("city" not in features and self.surrounded),
            f"from {len(self.hexes)} hexes": chart["extra-hex"] * (len(self.hexes) - 1),
            "fog" if state.air.fog else "smoke": chart["smoke"] * (order.mobile and (state.air.fog or order.smoke)),
            "chemicals": state.chemical_shift(self.side) * order.chemicals,
            "unready US units": chart["frozen"] * any(unit.frozen for unit in self.defenders),
            "town": chart["town"] * ("town" in features),
            "river": self._river_shift(),
            "defender's chemicals": -state.chemical_shift(other(self.side)) * support.chemicals,
        }
        return [(why, columns) for why, columns in shifts.items() if columns]

    def helpers(self) -> list[Unit]:
        """Return the units outside the hex that can fire in its defence."""
        return [unit for unit in self.defending.able() if unit.hex != self.order.hex]

    def defending_fp(self, support: Support) -> dict[str, int]:
        """Return the FP that each unit gains for firing. Guns in the hex gain one unless they are alone (9.22)."""
        inside = [unit for unit in self.defenders if unit.is_support and self.defending.troops]
        firing = [u for u in inside if not (u.exhausted or u.frozen or u.name in self.state.phase.suppressed)]
        return dict.fromkeys([*names_of(firing), *support.units], 1)

    def with_chemicals(self, support: Support, policy: SupportPolicy | None = None) -> Support | None:
        """Return the same support with chemicals, if an aircraft or a gun that the policy allows can release them."""
        state, side, firing = self.state, self.defending.side, self.defending_fp(support)
        if why_no_chemicals(state, side, self.order.hex):
            return None
        guns = self.defending.able(releasing=True)
        if policy:
            guns = [
                gun for gun in guns if gun.hex != self.order.hex and policy.allows(gun, firing.get(gun.name, 0) + 1)
            ]
        gun = min(guns, key=lambda unit: unit.fp + firing.get(unit.name, 0), default=None)
        if gun and gun.fp + firing.get(gun.name, 0) < gun.maximum:
            return replace(support, chemicals=True, releaser=gun.name)
        return replace(support, chemicals=True, from_air=True) if state.air_points(side) > support.air else None

    def results(self, support: Support | None = None) -> list[tuple[int, int]]:
        return self.odds(support).results(self.order.kind or "prepared", mobile=self.order.mobile)

    def helicopter_risk(self, support: Support) -> list[tuple[Unit, int]]:
        """Return each helicopter that helps the defence, with the most FP that it can gain by doing so (12.0)."""
        helicopters = [unit for unit in self.state.named(support.units) if unit.kind == "helicopter"]
        return [(unit, 1 + max(theirs for _, theirs in self.results(support))) for unit in helicopters]

    def helicopters_lost(self, support: Support) -> list[str]:
        """Return the helicopters that helping would destroy whatever the die, since a retreat leaves at least 1 FP."""
        helicopters = [unit for unit in self.state.named(support.units) if unit.kind == "helicopter"]
        return slips.destroyed_by(helicopters, 1 + min(1, *(theirs for _, theirs in self.results(support))))

    def falls_short(self) -> bool:
        """Tell whether the order's `only at` calls the attack off, judged before shifts and defensive support."""
        odds, wanted = self.odds(), self.order.only_at
        return wanted is not None and odds.grade < max(grade_of(wanted), odds.lowest)

    def odds(self, support: Support | None = None) -> Odds:
        support = support or Support()
        strengths = self.attack_strength(), self.defence_strength(support)
        return Odds(self.state.pack, *strengths, self.row(), self.shifts(support), self._remark())

    def _remark(self) -> str:
        """Name whatever makes the attack's strength differ from the sum of the counters' figures."""
        guns = (unit for unit in self.state.named(self.order.support) if unit.kind != "rocket")
        remarks = {
            "mobile strengths": self.order.mobile,
            "direct fire doubled": self.side == PACT and any(map(self.attacking.fires_directly, guns)),
            "rockets multiplied": max([self.order.rockets, *self.order.other_rockets]) > 1,
            "NATO doubled by surprise": self.surprise,
        }
        return ", ".join(remark for remark, holds in remarks.items() if holds)


def open_ground_odds(pack: Components, attack: int, defence: int, shifts: list[tuple[str, int]]) -> Odds:
    """Return odds on the flat row, which counterbattery and nuclear fire use in any terrain (11.5, 24.2)."""
    return Odds(pack, attack, defence, pack.odds["flat"], shifts)


class Defending(Decision[State]):
    attack: AttackPlan
    accepts, standing = (Support, Hold), SupportPolicy

    def _battle(self, view: State) -> Battle:
        return Battle(Ground(view), self.attack)

    def prompt(self, view: State) -> str:
        battle = self._battle(view)
        means = [f"{unit.name} (strength {unit.defence}, {unit.fp} FP)" for unit in battle.helpers()]
        means += [f"{points} Air Points"] if (points := view.air_points(self.side)) else []
        means += ["chemicals"] if battle.with_chemicals(Support()) else []
        return (
            f"{listed(names_of(battle.defenders))} in {view.theatre.board.label(self.attack.hex)} faces a "
            f"{self.attack.kind} attack: {battle.odds()}. You can call on {listed(means)}. "
            'Write "support ..." or "hold".'
        )

    def subjects(self, view: State) -> Sequence[str]:
        return standing_subjects(Ground(view).at(self.attack.hex))

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        battle = self._battle(view)
        names, points = names_of(battle.helpers()), view.air_points(self.side)
        supports = [*(Support([name]) for name in names), *([Support(names)] if names[1:] else [])]
        supports += [Support(air=air) for air in range(1, points + 1)]
        supports += filter(None, [battle.with_chemicals(Support())])
        supports = [each for each in supports if not battle.helicopters_lost(each)]
        return [Option(Hold()), *(Option(each, label=f"column {battle.odds(each).column}") for each in supports)]

    def forced(self, view: State) -> Hold | None:
        battle = self._battle(view)
        idle = not (battle.helpers() or view.air_points(self.side) or battle.with_chemicals(Support()))
        return Hold() if idle else None

    def verify(self, view: State, order: Support) -> Support:
        battle = self._battle(view)
        units = [view.unit_named(name) for name in dict.fromkeys(order.units)]
        units = [unit for unit in units if not (unit.is_support and unit.hex == self.attack.hex)]
        for unit in units:
            battle.defending.require(unit)
        support = Support(names_of(units), order.air)
        if order.chemicals:
            support = self._add_chemicals(battle, support, order)
        require_air_points(view, self.side, support.air)
        require_air_points(view, self.side, support.air + support.from_air)
        slips.require_survivors(
            battle.helicopters_lost(support), "any result of this combat", "12.0", anyway=order.anyway
        )
        return replace(support, anyway=order.anyway)

    def _add_chemicals(self, battle: Battle, support: Support, order: Support) -> Support:
        refuse(why_no_chemicals(battle.state, self.side, self.attack.hex))
        if order.from_air:
            return replace(support, chemicals=True, from_air=True)
        if order.releaser:
            battle.defending.source(battle.state.unit_named(order.releaser), battle.defending_fp(support))
            return replace(support, chemicals=True, releaser=order.releaser)
        if chemical := battle.with_chemicals(support):
            return chemical
        why = battle.defending.why_no_source()
        raise Illegal(f"nothing of yours can release chemicals on {self.attack.hex}: {why}", "11.41")

    def describe(self, view: State, order: Support | Hold) -> Iterable[str]:
        battle, support = self._battle(view), order if isinstance(order, Support) else Support()
        odds = battle.odds(support)
        yield from odds.chances(self.attack.kind or "prepared", mobile=self.attack.mobile, defending=True)
        yield f"Strength {odds}."
        if doomed := [unit.name for unit, gain in battle.helicopter_risk(support) if unit.fp + gain > unit.maximum]:
            yield f"Helicopters share the result, so a bad roll could destroy {listed(doomed)}."

    def decide(self, view: State, policy: SupportPolicy) -> Support | Hold:
        battle = self._battle(view)
        alone = battle.odds()
        if policy.how == "none" or (policy.trigger and alone.grade < grade_of(policy.trigger)):
            return Hold()
        useful = [each for each in _support_levels(battle, policy) if battle.odds(each).column < alone.column]
        useful = [each for each in useful if all(policy.allows(*risk) for risk in battle.helicopter_risk(each))]
        if not useful:
            return Hold()
        return useful[0] if policy.how == "least" else min(useful, key=lambda each: battle.odds(each).column)


def _support_levels(battle: Battle, policy: SupportPolicy) -> Iterator[Support]:
    """Yield the support that the policy allows, the least first. Helicopters share the result, so come last (12.0)."""
    allowed = [unit for unit in battle.helpers() if policy.allows(unit, 1)]
    names = names_of(sorted(allowed, key=lambda unit: (-unit.defence if unit.is_artillery else 1, unit.fp)))
    budget = max(0, min(policy.air, battle.state.air_points(battle.defending.side)))
    for count in range(len(names) + 1):
        for air in range(budget + 1):
            support = Support(names[:count], air)
            yield support
            chemical = None if policy.clean else battle.with_chemicals(support, policy)
            if chemical and air + chemical.from_air <= budget:
                yield chemical
