"""Works out who fights, with what strength, and on which column (8.1, 8.2, 8.4, 8.5)."""

from collections import Counter as Tally
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from games.kit.errors import Illegal
from games.kit.fields import ratio_parts
from games.kit.sides import Side
from games.kit.words import listed
from games.light_division.components import AMPHIBIOUS
from games.light_division.schema import BATTALION, Result
from games.light_division.state import State

AttackKind = Literal["hasty", "prepared", "concentrated"]
RIVER_MODIFIER = -3
_RIVER_MULTIPLIER, _VILLAGE_MULTIPLIER = 3, 1
_CONCENTRATED_ARTILLERY = Fraction(3, 2)
ENTRENCHED: dict[Result, Result] = {"A2*": "AE", "A1*": "A2", "NE*": "A1"}
"""What the starred results become against an entrenched defence (8.66)."""


class Battle(Struct, kw_only=True):
    """Describes one combat. `attackers` and `defenders` are the units that give their combat values."""

    side: Side
    kind: AttackKind
    hexes: list[str]
    attackers: list[str]
    defenders: list[str]
    support: list[str] = []
    defence_support: list[str] = []
    waves: list[str] = []
    amphibious: bool = False


class CombatOdds(NamedTuple):
    attack: dict[str, Fraction | int]
    defence: dict[str, int]
    terrain: str
    column: int
    odds: str
    notes: dict[str, str]
    """Why a unit's value is not the printed one."""
    across_river: bool

    def reaches(self, ratio: str) -> bool:
        attack, defence = ratio_parts(ratio)
        return sum(self.attack.values()) * defence >= sum(self.defence.values()) * attack

    def exceeds(self, ratio: str) -> bool:
        attack, defence = ratio_parts(ratio)
        return sum(self.attack.values()) * defence > sum(self.defence.values()) * attack

    @property
    def modifier(self) -> int:
        return RIVER_MODIFIER if self.across_river else 0

    @property
    def in_words(self) -> str:
        """Word the odds for a prompt or a preview. `str` gives the shorter form that a record keeps."""
        ours, theirs = (_strengths(values, self.notes) for values in (self.attack, self.defence))
        return f"Odds {self.odds}, on the {self.terrain} line: {ours}, against {theirs}."

    def __str__(self) -> str:
        attack, defence = (
            ", ".join(f"{name} {float(value):g}{self.notes.get(name, '')}" for name, value in values.items())
            for values in (self.attack, self.defence)
        )
        totals = float(sum(self.attack.values())), sum(self.defence.values())
        return f"{totals[0]:g} ({attack}) against {totals[1]} ({defence}): {self.odds} column, {self.terrain}."


def combat_value(state: State, name: str) -> int:
    counter = state.counter(name)
    return counter.fatigued_combat if state.units[name].fatigued else counter.combat


def anti_tank_value(state: State, name: str) -> int:
    counter, unit = state.counter(name), state.units[name]
    value = counter.fatigued_anti_tank if unit.fatigued else counter.anti_tank
    return value // 2 if unit.supply == "isolated" else value


def defence_value(state: State, name: str) -> int:
    """Return the printed value (8.12), halved for each isolated unit on its own (14.13, 14.14)."""
    value = combat_value(state, name)
    return value // 2 if state.units[name].supply == "isolated" else value


def always_fights(state: State, name: str) -> bool:
    """Tell whether the unit is outside the limit of a battalion a hex, as tanks and regiments are (8.2)."""
    counter = state.counter(name)
    return counter.kind in ("tank", "helicopter", "headquarters") or counter.size == "regiment"


def line_ups(state: State, names: Sequence[str]) -> list[list[str]]:
    """Return the ways to fill a hex's limit from units in order of preference: each battalion, or three companies."""
    limited = [name for name in names if not always_fights(state, name)]
    companies = [name for name in limited if state.counter(name).companies < BATTALION]
    battalions = [[name] for name in limited if name not in companies]
    return [*battalions, companies[:BATTALION]] if companies else battalions


def contributors(state: State, names: Sequence[str], chosen: Sequence[str] = (), *, weakest: bool = False) -> list[str]:
    """Return who gives a combat value in each hex: those chosen there, or else the strongest allowed (8.2)."""
    sign = -1 if weakest else 1
    fighting = []
    for hex in dict.fromkeys(state.units[name].hex for name in names):
        stack = [name for name in names if state.units[name].hex == hex]
        picked = [name for name in stack if name in chosen and not always_fights(state, name)]
        if state.companies(picked) > BATTALION:
            hint = "Tanks, headquarters, helicopters and regiments do not count."
            raise Illegal(f"one battalion or three companies may fight from {hex}, and no more", "8.2", hint)
        if not picked:
            ranked = sorted(stack, key=lambda name: -sign * defence_value(state, name))
            picked = max(line_ups(state, ranked), key=lambda each: sign * _total(state, each), default=[])
        fighting += [name for name in stack if name in picked or always_fights(state, name)]
    return fighting


def _total(state: State, names: Iterable[str]) -> int:
    return sum(defence_value(state, name) for name in names)


def combat_odds(state: State, battle: Battle) -> CombatOdds:
    """Work out the totals and the column, in the terrain that is best for the defender (8.4)."""
    pack = state.pack
    origins = [state.units[name].hex for name in battle.attackers]
    across_river = any(pack.map.river(origin, hex) for origin in origins for hex in battle.hexes)
    multipliers = _multipliers(state, battle, across_river)
    attack: dict[str, Fraction | int] = {
        name: _attack_value(state, name, multipliers.get(name, 1) * (2 if name in battle.waves else 1))
        for name in battle.attackers
    }
    notes = {name: _note(state, battle, name, multipliers.get(name)) for name in (*attack, *battle.defenders)}
    for name in battle.support:
        attack[name] = state.counter(name).support
        if state.counter(name).is_artillery and battle.kind == "concentrated":
            attack[name] *= _CONCENTRATED_ARTILLERY
            notes[name] = f" at ×{float(_CONCENTRATED_ARTILLERY):g}"
    defence = {name: defence_value(state, name) for name in (*battle.defenders, *battle.defence_support)}
    for hex in battle.hexes:
        if hex in state.forts:
            works = pack.fortifications[state.forts[hex]]
            defence[works.name if len(battle.hexes) == 1 else f"{works.name} in {hex}"] = works.combat
    ground = sorted((pack.map.main[hex] for hex in battle.hexes), key=lambda each: pack.map.chart[each].priority)
    totals = sum(attack.values()), sum(defence.values())
    terrain = AMPHIBIOUS if battle.amphibious else min(ground, key=lambda each: pack.column(each, *totals))
    column = pack.column(terrain, *totals)
    return CombatOdds(attack, defence, terrain, column, pack.headings[terrain][column], notes, across_river)


def _note(state: State, battle: Battle, name: str, multiplier: int | None) -> str:
    """Name what changes a fighting unit's value: its multiplier (8.11), a human wave (17.3) and its supply (14.13)."""
    supply = state.units[name].supply
    weakened = supply == "isolated" or (supply == "cut off" and name in battle.attackers)
    return f" at ×{multiplier}" * bool(multiplier) + " as a wave" * (name in battle.waves) + f" {supply}" * weakened


def _attack_value(state: State, name: str, multiplier: int) -> int:
    """Multiply the combat value, and then halve it for a unit that is cut off (14.13)."""
    value, supply = combat_value(state, name) * multiplier, state.units[name].supply
    return 1 if supply == "isolated" else (value + 1) // 2 if supply == "cut off" else value


def _multipliers(state: State, battle: Battle, across_river: bool) -> dict[str, int]:
    """Return the multiplier of each fresh armoured unit: none on a beach or against helicopters alone (8.11, 8.12)."""
    pack = state.pack
    armour = [n for n in state.fresh(battle.attackers) if state.counter(n).variable and not state.units[n].dismounted]
    if not armour or battle.amphibious or pack.ground_units.isdisjoint(state.units_in(battle.hexes)):
        return {}
    helicopters = [name for name in battle.defence_support if state.counter(name).arm == "helicopter"]
    anti_tank = sum(anti_tank_value(state, name) for name in (*battle.defenders, *helicopters))
    anti_tank += sum(pack.fortifications[state.forts[hex]].anti_tank for hex in battle.hexes if hex in state.forts)
    in_village = any("village" in pack.board.features[hex] for hex in battle.hexes)
    reduction = _RIVER_MULTIPLIER * across_river + _VILLAGE_MULTIPLIER * in_village

    def multiplier(name: str) -> int:
        tank = state.counter(name).kind == "tank"
        rows = (pack.multipliers[pack.map.main[hex], "tank" if tank else "mechanized"] for hex in battle.hexes)
        return max(min(row[min(anti_tank, len(row) - 1)] for row in rows) - reduction, 1)

    return {name: multiplier(name) for name in armour}


def outcomes(state: State, combat: CombatOdds, *, entrenched: bool = False) -> Tally[Result]:
    """Count how many of the die's ten faces give each result."""
    printed = (state.pack.result(combat.column, face + combat.modifier) for face in range(10))
    return Tally(ENTRENCHED.get(result, result) if entrenched else result for result in printed)


def chances(state: State, combat: CombatOdds, *, entrenched: bool = False) -> str:
    results = outcomes(state, combat, entrenched=entrenched)
    return ", ".join(f"{result} {faces * 10}%" for result, faces in results.items())


def _percentages(results: Tally[Result]) -> tuple[int, int, int]:
    """Return the percent chances that the defenders are beaten, that all are destroyed, and that attackers are lost."""
    beaten, repulsed = (10 * sum(n for result, n in results.items() if result[0] == letter) for letter in "DA")
    return beaten, 10 * results["DE"], repulsed


def _strengths(values: Mapping[str, Fraction | int], notes: Mapping[str, str]) -> str:
    return listed(f"{float(value):g} from {name}{notes.get(name, '')}" for name, value in values.items())


def forecast(state: State, battle: Battle) -> list[str]:
    """Describe the chances and then the odds, for a preview. A beach's defence is entrenched (15.83)."""
    combat = combat_odds(state, battle)
    beaten, destroyed, repulsed = _percentages(outcomes(state, combat, entrenched=battle.amphibious))
    _, _, repulsed_if_dug_in = _percentages(outcomes(state, combat, entrenched=True))
    wiped_out = f" ({destroyed}% to destroy it all)" * bool(destroyed)
    dug_in = f", or {repulsed_if_dug_in}% if the enemy stands entrenched" * (repulsed_if_dug_in != repulsed)
    river = f" The river takes {-RIVER_MODIFIER} off the die." * combat.across_river
    lines = [
        f"Chance that the enemy retreats or loses units: {beaten}%{wiped_out}.",
        f"Risk that you lose units: {repulsed}%{dug_in}.",
        f"{combat.in_words}{river} Enemy support and anti-aircraft fire may lower them.",
    ]
    if battle.side in state.allocations and state.allocations[battle.side].advantages:
        lines.append("Your Tactical Advantage would add 1 to the die.")
    results = chances(state, combat, entrenched=battle.amphibious)
    star = "; * is worse for you against an entrenched defence" * ("*" in results)
    return [*lines, f"On the table: {results}. D hits the defender, A hits you, NE is no effect{star} (rule 8.61)."]


def strongest_attackers(state: State, battle: Battle) -> list[str]:
    """Return the line-up from one stack that hits hardest, once supply and multipliers are counted (8.2)."""
    if state.companies(name for name in battle.attackers if not always_fights(state, name)) <= BATTALION:
        return battle.attackers
    values = combat_odds(state, battle).attack
    ranked = sorted(battle.attackers, key=lambda name: -values[name])
    return max(line_ups(state, ranked), key=lambda names: sum(values[name] for name in names))
