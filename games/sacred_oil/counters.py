"""Sorts ground counters into the classes that the rules use (3.1, 7, 10)."""

from collections.abc import Iterator

from games.sacred_oil.rows import Alliance, BreakdownRow, GroundRow, NationRow

COMBAT_KINDS = frozenset(
    {"armor", "mechanized", "infantry", "mountain", "airborne", "airmobile", "marine", "special-forces"}
)
ELITE_KINDS = frozenset({"airborne", "airmobile", "marine", "special-forces"})
_WHOLE_BRIGADES = frozenset({"artillery", "headquarters", "division-base", "supply-head", "railroad"})
_MARKS = {"division": "XX", "brigade": "X", "regiment": "III", "battalion": "II"}


class Counter:
    def __init__(self, row: GroundRow, nation: NationRow) -> None:
        self.row, self.name, self.kind, self.size, self.nation = row, row.name, row.kind, row.size, row.nation
        self.alliance: Alliance = nation.alliance
        self.line = row.kind in COMBAT_KINDS
        """A combat unit other than a division base."""
        self.combat = self.line or row.kind == "division-base"
        self.base = row.kind in ("division-base", "brigade-base")
        self.small = self.line and row.size == "battalion"
        self.division = self.line and row.size == "division"
        self.has_zone = self.line and not self.small
        self.elite = row.kind in ELITE_KINDS
        self.cadre = nation.cadre + self.elite
        self.steps = 2 if self.small else 3 if self.line or row.kind == "artillery" else 1
        self.halves = 6 if self.division else 2 if self.has_zone or row.kind in _WHOLE_BRIGADES else 1
        """Its stacking size, in half brigades."""
        self.mark = _MARKS[row.size]
        self.weight = (self.has_zone, self.combat, row.attack + row.defence if self.combat else row.contingency)
        """Which counter lies on top, unless the owner says otherwise."""

    @property
    def values(self) -> str:
        row = self.row
        if self.combat:
            return f"{row.attack}{row.flak or '-'}{row.defence}"
        if row.kind == "artillery":
            return f"{row.attack}-{row.defence}"
        if row.kind in ("sam", "air-defence"):
            return f"{row.flak}/{row.range}"
        return f"({row.contingency})" if row.contingency else ""

    @property
    def words(self) -> str:
        kind = self.kind.replace("-", " ")
        return f"{kind} {self.size}" if self.line or self.kind in ("artillery", "engineer", "railroad") else kind


def components_of(division: GroundRow, breakdown: BreakdownRow | None) -> Iterator[GroundRow]:
    """Yield a division's generic parts. Every division has a base to be reduced to (10)."""
    shared = {"nation": division.nation, "formation": division.formation, "parent": division.name}
    base = GroundRow(name=f"B/{division.name}", kind="division-base", size="brigade", defence=1, **shared)  # type: ignore[arg-type]
    if breakdown:
        base.attack, base.flak, base.defence = breakdown.base_attack, breakdown.base_flak, breakdown.base_defence
        for number in (1, 2, 3):
            part = GroundRow(name=f"{number}/{division.name}", kind=division.kind, size=breakdown.size, **shared)  # type: ignore[arg-type]
            part.attack, part.flak, part.defence = breakdown.attack, breakdown.flak, breakdown.defence
            part.generic = True
            yield part
    yield base
