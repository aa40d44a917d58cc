"""Chooses which attack to make: who leads it, from where, who joins in, and with what fire support."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from games.light_division.rules import air
from games.light_division.rules.activation import must_leave
from games.light_division.rules.air import Strike
from games.light_division.rules.attack import Attack, after_approach, battle_of, kind_after, neighbours_to_join
from games.light_division.rules.movement import Mover, allowance
from games.light_division.rules.strength import ENTRENCHED, RIVER_MODIFIER, Battle, CombatOdds, combat_odds
from games.light_division.rules.support import FireSupport
from games.light_division.staff.objectives import Objectives
from games.light_division.state import US, State

_MOST_SUPPORTERS = 4
_MOST_TRIED, _MOST_PLANNED = 6, 3
"""How many of the likeliest attacks are looked at, and how many of those are worked out in full."""
_WORTHWHILE = 0.25
_SUPPORTER, _SUPPORT_POINT = 0.03, 0.06
"""What it costs to use up, in victory points, what a later attack could have had."""


class Proposal(NamedTuple):
    gain: float
    order: Attack


class Prizes(NamedTuple):
    """Holds what each end of a combat is worth to the attacker."""

    retreat: float
    one_lost: float
    all_lost: float
    own_loss: float
    is_trapped: bool
    pin: float
    """The worth of fatiguing the defenders, which any result does (10.11)."""


class Attacks:
    def __init__(self, objectives: Objectives) -> None:
        self.objectives, self.survey = objectives, objectives.survey
        self.view, self.pack = objectives.view, objectives.pack
        plan = self.survey.plan
        self._least_faces = plan.last_faces if self.survey.is_last_cycle else plan.faces
        self._candidates = sorted(self._likely_attacks(), reverse=True)
        self.leaders = {name for _, name, _ in self._candidates}
        """The units that may have an attack to make."""

    def best(self, supporters: int = _MOST_SUPPORTERS) -> Attack | None:
        proposals: list[Proposal] = []
        for guess, name, hex in self._candidates[:_MOST_TRIED]:
            if sum(each.gain > _WORTHWHILE for each in proposals) == _MOST_PLANNED:
                break
            if all(each.gain < guess for each in proposals) and (proposal := self._plan(name, hex, supporters)):
                proposals.append(proposal)
        best = max(proposals, key=lambda each: each.gain, default=None)
        return best.order if best and best.gain > _WORTHWHILE else None

    def _likely_attacks(self) -> Iterator[tuple[float, str, str]]:
        """Yield a hopeful guess at the gain for each unit and each enemy hex that may be in its reach."""
        survey, view, distance = self.survey, self.view, self.pack.grid.distance
        reserves = [*view.in_box(survey.side, "display"), *view.in_box(survey.side, "map")]
        fire = sorted((view.counter(name).support for name in view.fresh(reserves)), reverse=True)
        for name in (name for name in view.fresh(survey.own) if not survey.is_rear(name)):
            here, pace = view.units[name].hex, allowance(view, name)
            mates = self._mates(name)
            for hex, defence in survey.defences.items():
                if (away := distance(here, hex) - 1) > 2 * pace:
                    continue
                around = [survey.stacks[each][0] for each in self.pack.grid.neighbours(hex) if each in survey.stacks]
                strength = sum(survey.punch(each, hex) for each in {name, *mates, *around})
                strength += sum(fire[: 3 if not away else 2 if away <= pace else 0])
                strength += view.counter(name).combat * self._may_wave(name)
                column = self.pack.column(self.pack.map.main[hex], int(strength), defence.strength)
                if self._faces(column, 0) >= self._least_faces:
                    gain = self._gain(self._prizes([hex], [name], here), column, 0) - self._detour(name, hex, hex)
                    if gain > _WORTHWHILE:
                        yield gain - away / 20, name, hex

    def _mates(self, name: str) -> list[str]:
        """Return the fresh tanks in the unit's hex, which fight on top of its battalion (8.2)."""
        stack = self.view.fresh(self.survey.stacks[self.view.units[name].hex])
        return [each for each in stack if each != name and self.view.counter(each).kind == "tank"]

    def _may_wave(self, name: str) -> bool:
        return "human-waves" in self.view.options and "guard" in self.view.counter(name).traits

    def _faces(self, column: int, modifier: int) -> int:
        results = self.pack.results(column, modifier)
        return results["D1"] + results["D2"] + results["DE"]

    def _prizes(self, hexes: Sequence[str], attackers: Sequence[str], origin: str) -> Prizes:
        survey, plan = self.survey, self.survey.plan
        goals = [goal for hex in hexes for goal in self.pack.zones_at[hex]]
        ground = sum(survey.points[goal] / max(len(survey.enemies_in[goal]), 1) for goal in goals)
        ground *= 1 if survey.side == US else 0.25
        worths = sorted(
            plan.hunting * survey.worth(name) for hex in hexes for name in survey.enemy_stacks.get(hex, ())
        ) or [1]
        # A unit that is only driven off may walk back, unless the game ends first.
        for_now, for_good = (1, 1) if survey.is_last_cycle else (0.25 * self.view.half, 0.7)
        missions = self.objectives.missions
        own = max(
            survey.worth(name) + (missions[name].merit if name in missions and missions[name].task != "clear" else 0)
            for name in attackers
        )
        all_lost = ground * for_good + sum(worths)
        one_lost = all_lost if len(worths) == 1 else worths[0] + ground * for_now / 2
        is_trapped = survey.is_trapped(hexes[0], origin)
        pin = plan.pinning * sum(survey.next_action_worth(hex) for hex in hexes)
        return Prizes(ground * for_now + 0.15 * sum(worths), one_lost, all_lost, own * plan.caution, is_trapped, pin)

    def _gain(self, prizes: Prizes, column: int, modifier: int) -> float:
        """Return the expected gain, leaning towards the posture that suits the defender better."""
        mobile = entrenched = 0.0
        for result, faces in self.pack.results(column, modifier).items():
            if result == "D1":
                mobile += faces * (prizes.all_lost if prizes.is_trapped else prizes.retreat)
                entrenched += faces * prizes.one_lost
            elif result[0] == "D":
                mobile += faces * (prizes.all_lost if result == "DE" else prizes.one_lost)
                entrenched += faces * prizes.all_lost
            else:
                mobile -= faces * prizes.own_loss * (result[0] == "A")
                entrenched -= faces * prizes.own_loss * (ENTRENCHED.get(result, result)[0] == "A")
        return prizes.pin + (2 * min(mobile, entrenched) + max(mobile, entrenched)) / 30

    def _detour(self, name: str, origin: str, target: str) -> float:
        """Estimate what is lost by taking the unit off its mission for an attack."""
        mission = self.objectives.missions.get(name)
        if mission is None or (target if mission.task == "clear" else origin) in self.pack.zones[mission.goal]:
            return 0
        if mission.task in ("clear", "guard"):
            return mission.merit * 0.35
        return mission.merit * (1 if self.survey.is_last_cycle else 0.35 * self.view.half)

    def _approach(self, name: str, hex: str) -> Attack | None:
        """Return the unit's attack from the best hex that it can reach, with the path spelt out."""
        survey, view, pack = self.survey, self.view, self.pack
        here = view.units[name].hex
        if survey.enemies_next_to(here) == [hex] and not (pack.map.river(here, hex) or must_leave(view, [name])):
            return Attack(hex, [name], kind_after(0))
        mover, fits = Mover(view, [name]), view.room_for([name])
        reached = mover.reach("operational")

        def merit(origin: str) -> float:
            hexes = survey.enemies_next_to(origin)
            moving = _moves(mover, reached.cost[origin])
            strength = survey.punch(name, hex) + (6, 4, 0)[moving]
            if origin == mover.start or origin not in survey.stacks:
                others = [each for each in pack.grid.neighbours(hex) if each in survey.stacks and each != mover.start]
                strength += sum(view.counter(survey.stacks[each][0]).combat for each in others)
            defence = sum(survey.defences[each].strength for each in hexes)
            column = min(pack.column(pack.map.main[each], int(strength), defence) for each in hexes)
            river = RIVER_MODIFIER * any(pack.map.river(origin, each) for each in hexes)
            gain = self._gain(self._prizes(sorted(hexes, key=lambda each: each != hex), [name], origin), column, river)
            return gain - self._detour(name, origin, hex) - moving / 20 + bool(pack.zones_at[origin]) / 30

        origins = [each for each in pack.grid.neighbours(hex) if each in reached.cost and fits(each)]
        origins = [each for each in origins if each != mover.start or not must_leave(view, [name])]
        if not origins:
            return None
        origin = max(origins, key=merit) if origins[1:] else origins[0]
        return Attack(hex, [name], kind_after(_moves(mover, reached.cost[origin])), path=reached.path(origin))

    def _line_ups(self, plain: Attack) -> Iterator[tuple[Attack, float]]:
        """Yield the attack with more and more help, each with the worth of the fresh units that it uses up."""
        view, name = self.view, plain.units[0]
        state = after_approach(view, plain)
        battle = battle_of(state, plain)
        joiners = [
            each
            for each in neighbours_to_join(state, battle)
            if not any(self.pack.map.river(view.units[each].hex, hex) for hex in battle.hexes)
            and (view.units[each].fatigued or not must_leave(view, [each]))
        ]
        price = self.survey.plan.spread
        mates = [] if plain.path else self._mates(name)
        joiners = [each for each in joiners if each not in mates]
        spent = [each for each in joiners if view.units[each].fatigued]
        yield plain.but(joined=spent), 0
        fresh = [*mates, *view.fresh(joiners)]
        everyone = plain.but(units=[name, *mates], joined=joiners)
        if fresh and (plain.path or not must_leave(view, everyone.units)):
            yield everyone, price * len(fresh)
        if self._may_wave(name):
            yield plain.but(joined=spent, waves=[name]), 0

    def _plan(self, name: str, hex: str, supporters: int) -> Proposal | None:
        if (plain := self._approach(name, hex)) is None:
            return None
        state = after_approach(self.view, plain)
        origin = state.units[name].hex
        cost = self._detour(name, origin, hex) + (self.view.forts.get(self.view.units[name].hex, 0) / 3) * bool(
            plain.path
        )
        proposals = []
        for order, price in self._line_ups(plain):
            if proposal := self._with_support(state, order, supporters):
                proposals.append(Proposal(proposal.gain - price - cost, proposal.order))
        return max(proposals, key=lambda each: each.gain, default=None)

    def _with_support(self, state: State, order: Attack, most: int) -> Proposal | None:
        """Add the supporters that are worth using up, allowing for anti-aircraft fire and the defender's support."""
        pack, survey, battle = self.pack, self.survey, battle_of(state, order)
        ours, theirs = FireSupport(state, battle, attacking=True), FireSupport(state, battle, attacking=False)
        bare = combat_odds(state, replace(battle, defence_support=theirs.within_limits(theirs.available())))
        origin = state.units[order.units[0]].hex
        prizes = self._prizes(battle.hexes, battle.attackers, origin)
        sacrifice = prizes.own_loss * len(order.waves)
        prizes = prizes._replace(own_loss=0) if order.waves else prizes
        defence = sum(bare.defence.values())

        @cache
        def column(strength: float) -> int:
            return min(pack.column(pack.map.main[hex], int(2 * strength), 2 * defence) for hex in battle.hexes)

        @cache
        def gain(column: int) -> float:
            return self._gain(prizes, column, bare.modifier)

        available = ours.within_limits(name for name in ours.available() if not self._has_to_move(name))
        thrift = survey.plan.thrift * min(len(self.leaders - {*order.units, *order.joined}), 2) / 2
        best: tuple[float, list[str]] | None = None
        for names in _fire_plans(available, most):
            totals = self._totals(battle, float(sum(bare.attack.values())), names)
            if self._faces(column(max(totals)), bare.modifier) >= self._least_faces:
                price = sum(_SUPPORTER + thrift * _SUPPORT_POINT * state.counter(name).support for name in names)
                net = sum(chance * gain(column(total)) for total, chance in totals.items()) - price
                best = (net, names) if best is None or net > best[0] else best
        if best is None:
            return None
        written = self._written(order, origin, best[1], combat_odds(state, replace(battle, support=best[1])))
        return Proposal(best[0] - sacrifice, written)

    def _has_to_move(self, name: str) -> bool:
        mission, hex = self.objectives.missions.get(name), self.view.units[name].hex
        if mission and hex not in self.pack.zones[mission.goal]:
            return True
        return name in self.pack.ground_units and must_leave(self.view, [name])

    def _totals(self, battle: Battle, strength: float, support: Sequence[str]) -> dict[float, float]:
        """Return the chance of each attack total, since aircraft and helicopters may not get through."""
        flak = list(self.pack.anti_aircraft.values())
        through, totals = flak.count("no-effect") / len(flak), {strength: 1.0}
        for counter in map(self.view.counter, support):
            value = counter.support * (1.5 if counter.is_artillery and battle.kind == "concentrated" else 1)
            arrives = through if counter.arm in ("air", "helicopter") else 1
            before, totals = totals, {total: chance * (1 - arrives) for total, chance in totals.items() if arrives < 1}
            for total, chance in before.items():
                totals[total + value] = totals.get(total + value, 0) + chance * arrives
        return totals

    def _written(self, order: Attack, origin: str, support: list[str], combat: CombatOdds) -> Attack:
        """Word the attack for a ranked list, so that it is called off if the odds have fallen by its turn."""
        name, zones_at = order.units[0], self.pack.zones_at
        lower = combat.column - (self._faces(max(combat.column - 1, 0), combat.modifier) > self._least_faces)
        odds = self.pack.headings[combat.terrain][max(lower, 0)]
        keeps_ground = set(zones_at[origin]) - set(zones_at[order.hex])
        if self.survey.side == US:
            advance = not any(self.objectives.tasks[goal] == "claim" for goal in keeps_ground)
        else:
            advance = not zones_at[origin]
        return order.but(
            kind=None,
            path=[],
            origin=origin if origin != self.view.units[name].hex else None,
            support=support,
            as_able=bool(support),
            odds=odds if combat.reaches(odds) else None,
            advance=advance and bool(zones_at[order.hex]) and origin not in self.view.forts,
        )

    def purpose(self, order: Attack) -> str:
        goals = self.pack.zones_at[order.hex]
        if goals:
            return f"{'Clear' if self.survey.side == US else 'Counterattack at'} {self.survey.place_name(goals[0])}"
        return f"Catch {', '.join(self.survey.enemy_stacks[order.hex])} outside the objectives"

    def strike(self) -> Strike | None:
        """Send the A-10s and helicopters that no attack has needed against the best vehicles on the roads."""
        view = self.view
        leaders = Strike.ready(view) if self.survey.side == US and "air-strikes" in view.options else []
        if not leaders:
            return None
        hex = max(air.strike_targets(view), key=lambda hex: self._prizes([hex], leaders[:1], hex).all_lost)
        return Strike(hex, [leaders[0], *air.gunships(view, hex)[: max(view.cycle.actions - 1, 0)]])


def _moves(mover: Mover, cost: int) -> int:
    """Return the tactical points that an approach takes."""
    return (cost > 0) + (cost > mover.allowance)


def _fire_plans(available: list[str], most: int) -> Iterator[list[str]]:
    """Yield no support, and then each run of supporters that are neighbours in order of strength."""
    yield []
    for count in range(1, min(most, len(available)) + 1):
        yield from (available[first : first + count] for first in range(len(available) - count + 1))
