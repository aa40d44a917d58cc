"""Strengths, odds and column shifts (8.0, 8.4, 8.6, 8.7)."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from games.fifth_corps.artillery import Front, chemical_shift
from games.fifth_corps.components import FACES, Components
from games.fifth_corps.orders import Attack, Support
from games.fifth_corps.rows import OddsRow
from games.fifth_corps.state import NATO, PACT, Unit
from games.fifth_corps.zones import Ground
from games.kit.fields import ratio_parts
from games.kit.sides import other

_HOPELESS = -99


def grade(attack: int, defence: int) -> int:
    """Odds as one number, rounded for the defender: 1-1 is 0, 3-1 is 2, and 1-3 is -2."""
    if attack >= defence:
        return attack // max(defence, 1) - 1
    return 1 + defence // -attack if attack else _HOPELESS


def grade_of(ratio: str) -> int:
    return grade(*ratio_parts(ratio))


def ratio(grade: int) -> str:
    return f"{grade + 1}-1" if grade >= 0 else f"1-{1 - grade}"


@dataclass
class Odds:
    pack: Components
    attack: int
    defence: int
    row: OddsRow
    shifts: list[tuple[str, int]]

    @property
    def grade(self) -> int:
        return grade(self.attack, self.defence)

    @property
    def lowest(self) -> int:
        return grade(self.row.lowest_attack, self.row.lowest_defence)

    @property
    def column(self) -> int:
        """From 1. The odds stop at the ends of the terrain's row, and the net shift at the table's (8.41, 8.42)."""
        along = min(max(self.grade, self.lowest), self.row.highest_attack - 1) - self.lowest
        shifted = self.row.first_column + along + sum(columns for _, columns in self.shifts)
        return min(max(shifted, 1), self.pack.columns)

    def result(self, kind: str, die: int) -> tuple[int, int]:
        """The FP for the attacker and for the defender (8.5)."""
        row, index = self.pack.results[kind, die], self.column - 1
        return row.attacker[index], row.defender[index]

    def results(self, kind: str, *, mobile: bool = False) -> list[tuple[int, int]]:
        """One for each face of the die. Mobile combat takes one off the defender's (8.73)."""
        return [(ours, max(0, theirs - mobile)) for ours, theirs in (self.result(kind, die) for die in FACES)]

    def chances(self, kind: str, *, mobile: bool = False) -> str:
        counts = Counter(self.results(kind, mobile=mobile))
        each = ", ".join(f"{ours}/{theirs} {round(100 * n / len(FACES))}%" for (ours, theirs), n in counts.items())
        return f"FP for attacker/defender: {each}."

    def __str__(self) -> str:
        shifts = "".join(f"; {why} {columns:+}" for why, columns in self.shifts)
        return (
            f"{self.attack} to {self.defence} is {ratio(self.grade)} in {self.row.name}{shifts}: column {self.column}"
        )


class Battle:
    """An attack, with its units looked up."""

    def __init__(self, ground: Ground, order: Attack) -> None:
        self.ground, self.state, self.order = ground, ground.state, order
        self.attackers, self.defenders = self.state.named(order.units), ground.at(order.hex)
        self.side = self.attackers[0].side
        self.hexes = list(dict.fromkeys(unit.hex for unit in self.attackers))
        self.attacking = Front(ground, order.hex, self.attackers, self.defenders, order.kind == "prepared")
        self.defending = Front(ground, order.hex, self.defenders, self.attackers)

    @cached_property
    def surrounded(self) -> bool:
        """All six hexes round the defender are held or controlled. Static battalions do not count (25.23)."""
        ground, around = self.ground, self.ground.grid.neighbours(self.order.hex)

        def covered(hex: str) -> bool:
            units = [*(ground.at(hex) if ground.holds(self.side, hex) else ()), *ground.zone(self.side).get(hex, ())]
            return any(unit.kind != "static" for unit in units)

        return len(around) == 6 and all(map(covered, around))

    @property
    def surprise(self) -> bool:
        """NATO's doubling (8.44), which units that came by air do not suffer on their own (13.34, 15.41)."""
        return self.side == NATO and not all(unit.is_air_landed for unit in self.defenders) and self.surrounded

    def attack_strength(self) -> int:
        order, doubling = self.order, 1 + self.surprise
        total = order.air + doubling * sum(unit.mobile if order.mobile else unit.attack for unit in self.attackers)
        for unit in self.state.named(order.support):
            strength, direct = 1 if order.mobile else unit.attack, self.attacking.fires_directly(unit)
            if unit.kind == "rocket":
                strength *= order.rockets
            elif direct and unit.side == PACT:
                strength *= 2
            total += strength * (doubling if direct or unit.kind == "helicopter" else 1)
        return total

    def _own_defence(self, unit: Unit) -> int:
        """11.13, 12.12 and 36.62 all weaken a unit that is itself under attack."""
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
            "chemicals": chemical_shift(state, self.side) * order.chemicals,
            "unready US units": chart["frozen"] * any(unit.frozen for unit in self.defenders),
            "town": chart["town"] * ("town" in features),
            "river": self._river_shift(),
            "defender's chemicals": -chemical_shift(state, other(self.side)) * support.chemicals,
        }
        return [(why, columns) for why, columns in shifts.items() if columns]

    def odds(self, support: Support | None = None) -> Odds:
        support = support or Support()
        strengths = self.attack_strength(), self.defence_strength(support)
        return Odds(self.state.pack, *strengths, self.row(), self.shifts(support))


def open_ground_odds(pack: Components, attack: int, defence: int, shifts: list[tuple[str, int]]) -> Odds:
    """Counterbattery and nuclear fire use the flat row, whatever the terrain (11.5, 24.2)."""
    return Odds(pack, attack, defence, pack.odds["flat"], shifts)
