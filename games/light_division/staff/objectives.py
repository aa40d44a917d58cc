"""Chooses which victory hex each unit should make for."""

from collections.abc import Callable
from functools import cached_property, partial

from games.kit.sides import Side, other
from games.light_division.rules.movement import mobility_of
from games.light_division.rules.strength import defence_value
from games.light_division.state import US, State
from games.light_division.terrain import POINT

FAR = 99.0
_WINNING_ODDS = 4
_EXPECTED_SUPPORT = 7
_THREAT_RANGE = 12


class Survey:
    """Shares a side's units out among the victory hexes. The nearest unit chooses first."""

    def __init__(self, view: State, side: Side) -> None:
        self.view, self.side, self.pack = view, side, view.pack
        self.enemy_hexes = view.held_by(other(side))
        enemies = view.ground(other(side))
        self.enemies_in = {
            hex: [name for name in enemies if view.units[name].hex in zone] for hex, zone in self.pack.zones.items()
        }
        self.cycles_left = 2 * (view.sheet.turns - view.turn) + 3 - view.half
        self.sent = dict.fromkeys(self.pack.zones, 0)
        self.goals: dict[str, str] = {}
        self.urgency: dict[str, float] = {}
        line = [name for name in view.ground(side) if not self.is_rear(name)]
        for name in sorted(line, key=lambda name: (min(self._moves(name, hex) for hex in self.sent), self.power(name))):
            self.urgency[name], self.goals[name] = self.best_goal(name, partial(self._moves, name))
            self.sent[self.goals[name]] += self.power(name)

    def is_rear(self, name: str) -> bool:
        counter = self.view.counter(name)
        return counter.is_artillery or counter.kind == "headquarters"

    def power(self, name: str) -> int:
        counter = self.view.counter(name)
        return max(counter.combat, 1) * (3 if counter.kind == "tank" else 1)

    def distance_to_enemy(self, hex: str) -> int:
        return min((self.pack.grid.distance(hex, enemy) for enemy in self.enemy_hexes), default=int(FAR))

    def _moves(self, name: str, goal: str) -> float:
        """Estimate how many activations it takes to reach the goal's control zone."""
        hex = self.view.units[name].hex
        if hex in self.pack.zones[goal]:
            return 0
        cost = self.pack.map.distances(goal, mobility_of(self.view, [name])).get(hex)
        return FAR if cost is None else cost / (POINT * 4 * max(self.view.counter(name).movement, 1))

    def best_goal(self, name: str, moves: Callable[[str], float]) -> tuple[float, str]:
        def merit(hex: str) -> float:
            away = moves(hex)
            return 0 if away > self.cycles_left else self.need(name, hex) / (1 + away) ** 1.5

        return max((merit(hex), hex) for hex in self.sent)

    @cached_property
    def _opposition(self) -> dict[str, int]:
        return {hex: sum(defence_value(self.view, name) for name in names) for hex, names in self.enemies_in.items()}

    @cached_property
    def _threatened(self) -> set[str]:
        return {hex for hex in self.sent if self.distance_to_enemy(hex) <= _THREAT_RANGE}

    def need(self, name: str, hex: str) -> float:
        """Estimate what it is worth to send one more unit there."""
        points, sent, power = self.pack.victory_hexes[hex].points, self.sent[hex], self.power(name)
        if self.side != US:
            return points * (1.5 if not sent else 0.9 / (1 + sent / 6))
        if self.enemies_in[hex]:
            wanted = _WINNING_ODDS * self._opposition[hex]
            if sent + _EXPECTED_SUPPORT >= wanted and sent > 5:
                return points * 0.15
            return points * min(1, (sent + power + _EXPECTED_SUPPORT * (power > 5)) / max(wanted, 1)) ** 2
        if hex not in self.view.control and not sent:
            return points * (2 if power <= 5 else 1.5)
        return points * (0.25 if hex in self._threatened else 0.05) / (1 + sent / 3)

    def sole_holder_of(self, name: str) -> list[str]:
        """Return the zones that would be given up if the unit left."""
        view, hex = self.view, self.view.units[name].hex
        others = {view.units[each].hex for each in view.ground(self.side) if each != name}
        alone = [goal for goal, zone in self.pack.zones.items() if hex in zone and zone.isdisjoint(others)]
        return [goal for goal in alone if self.side != US or not (goal in view.control or self.enemies_in[goal])]

    def party(self, name: str) -> list[str]:
        """Return the unit and, for a battalion, the fresh tank companies in its hex."""
        view = self.view
        if view.counter(name).size != "battalion" or self.is_rear(name):
            return [name]
        stack = map(view.counter, view.fresh(view.stack(view.units[name].hex)))
        return [name, *(each.name for each in stack if (each.kind, each.size) == ("tank", "company"))]
