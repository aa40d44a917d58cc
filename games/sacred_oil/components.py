"""Turns the pack into the form that the rules use."""

from games.kit.board import Board
from games.kit.cache import Cache
from games.kit.packs import Pack
from games.kit.sides import SIDES, Side
from games.sacred_oil import rows
from games.sacred_oil.counters import COMBAT_KINDS, Counter, components_of
from games.sacred_oil.geography import Geography
from games.sacred_oil.tables import Tables

LEADERS: dict[Side, str] = {"a": "SU", "b": "US"}
"""The country at the head of each faction (40.1)."""
FLEET_NAMES: dict[Side, list[str]] = {
    "a": [f"KUG-{number}" for number in range(1, 9)],
    "b": [f"TF-{number}" for number in range(1, 9)],
}
MOST_AIRLIFT_SQUADRONS = 6


def airlift_name(side: Side, number: int) -> str:
    return f"Airlift-{LEADERS[side]}/{number}"


class Components:
    def __init__(self, pack: Pack, board: Board | None = None) -> None:
        self.board = board or Board.from_pack(pack)
        self.charts = pack.document("charts.toml", rows.Charts)
        self.nations = {row.code: row for row in pack.rows("nations.csv", rows.NationRow)}
        self.terrain = {row.name: row for row in pack.rows("terrain.csv", rows.TerrainRow)}

        files = (name for name in pack.files if name.startswith("tables/"))
        self.tables = Tables(row for name in files for row in pack.rows(name, rows.TableRow))
        self.ground = {row.name: Counter(row, self.nations[row.nation]) for row in _ground_rows(pack)}
        self.parts: dict[str, list[str]] = {}
        for counter in self.ground.values():
            if counter.row.parent:
                self.parts.setdefault(counter.row.parent, []).append(counter.name)
        self.transport = {
            (kind, row.size): row for row in pack.rows("transport.csv", rows.TransportRow) for kind in row.kinds
        }
        self.squadrons = {row.name: row for row in (*pack.rows("squadrons.csv", rows.SquadronRow), *_airlift_rows())}
        self.ships = {row.name: row for row in pack.rows("ships.csv", rows.ShipRow)}
        self.ship_types = {row.type: row for row in pack.rows("ship-types.csv", rows.ShipTypeRow)}
        self.bases = pack.rows("bases.csv", rows.BaseRow)
        self.boxes = {row.name: row for row in pack.rows("boxes.csv", rows.BoxRow)}
        self.cards = {row.number: row for row in pack.rows("cards.csv", rows.CardRow)}
        self.scenarios = pack.documents("scenarios/*.toml", rows.ScenarioSheet)
        self.forces = {
            name: {row.name: row for row in pack.rows(f"scenarios/{name}.csv", rows.ForceRow)}
            for name in self.scenarios
        }
        self._rosters: Cache[dict[str, str]] = Cache(2 * len(self.scenarios))
        self._geographies: Cache[Geography] = Cache(len(self.scenarios))

    def geography(self, scenario: str) -> Geography:
        def build() -> Geography:
            sheet = self.scenarios[scenario]
            return Geography(self.board, sheet, self.charts, self.nations, self.terrain, self.bases, self.boxes)

        return self._geographies.get(scenario, build)

    def nation_of(self, name: str) -> str:
        """Return the nation of any counter."""
        return (
            self.ground[name].nation if name in self.ground else (self.squadrons.get(name) or self.ships[name]).nation
        )

    def base_of(self, parent: str) -> str | None:
        return next((name for name in self.parts.get(parent, ()) if self.ground[name].base), None)

    def roster(self, scenario: str, side: Side) -> dict[str, str]:
        """Return every counter that a side may come to have in a scenario, with its formation."""
        return self._rosters.get((scenario, side), lambda: self._roster(scenario, side))

    def _roster(self, scenario: str, side: Side) -> dict[str, str]:
        sides = self.scenarios[scenario].sides
        names = [name for name in self.forces[scenario] if sides[self.nation_of(name)] == side]
        parents = [self.ground[name].row.parent or name for name in names if name in self.ground]
        names += [name for parent in parents for name in (parent, *self.parts.get(parent, ()))]
        names += FLEET_NAMES[side] if any(name in self.ships for name in names) else []
        return {name: self.ground[name].row.formation if name in self.ground else "" for name in names}

    def ground_kinds(self, scenario: str, side: Side) -> set[str]:
        return {self.ground[name].kind for name in self.roster(scenario, side) if name in self.ground}


def _ground_rows(pack: Pack) -> list[rows.GroundRow]:
    listed = pack.rows("ground-units.csv", rows.GroundRow)
    breakdowns = {(row.nation, row.kind, row.category): row for row in pack.rows("breakdowns.csv", rows.BreakdownRow)}
    parents = {row.parent for row in listed}
    divisions = [row for row in listed if row.size == "division" and row.kind in COMBAT_KINDS]
    return listed + [
        part
        for row in divisions
        if row.name not in parents
        for part in components_of(row, breakdowns.get((row.nation, row.kind, row.category)))
    ]


def _airlift_rows() -> list[rows.SquadronRow]:
    """Make the squadrons that stand for airlift points: T-1-0 steps, two to a squadron (29.24.2)."""
    names = ((airlift_name(side, n + 1), LEADERS[side]) for side in SIDES for n in range(MOST_AIRLIFT_SQUADRONS))
    return [rows.SquadronRow(*each, "airlift", "transport", capacity=2, reduced_capacity=1) for each in names]
