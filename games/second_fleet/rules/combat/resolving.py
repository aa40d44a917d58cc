"""Resolves torpedo, missile, bombing and ASW attacks (10.3 to 10.6, 14.1, 24.8)."""

from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

from games.kit.dice import d10
from games.kit.errors import Illegal
from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.orders import Order, Policy
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.second_fleet.rules.combat.air import lose_steps
from games.second_fleet.rules.combat.coordination import Coordinate, Coordinating
from games.second_fleet.rules.combat.defense import defend, restack
from games.second_fleet.rules.combat.odds import attack_modifiers, best_shares, flak_steps, split_points
from games.second_fleet.rules.combat.weapons import Share, Strike
from games.second_fleet.rules.damage import base_damage_from, damage, damage_base, defense_of, hits_from
from games.second_fleet.rules.decisions import UnitDecision, faces, pick_victims
from games.second_fleet.rules.events import Modifier, announce, format_column, format_modifiers, format_notes, total
from games.second_fleet.rules.nuclear import go_nuclear
from games.second_fleet.rules.politics import provoke
from games.second_fleet.rules.victory import score
from games.second_fleet.state import NATO, SHIPS, SUBMARINES, State, Unit


class Attacked(Event):
    side: Side
    kind: str
    units: list[str]
    origin: str
    hex: str
    what: str
    points: int
    notes: list[str] = []
    """Says what has multiplied or halved the points."""

    def text(self) -> str:
        origin = f" from {self.origin}" if self.origin not in ("", self.hex) else ""
        attack = f"{self.kind}, {self.points} points{format_notes(self.notes)}"
        return f"{', '.join(self.units)} attacked {self.what} in {self.hex}{origin}: {attack}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("attack", self.side, [self.origin or self.hex, self.hex])]

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side == other(self.side) else []

    def attack_name(self) -> str:
        return f"{', '.join(self.units)} attacked {self.what} in {self.hex}"


class Struck(Event):
    target: str
    points: int
    die: int
    modifiers: list[Modifier]
    result: int
    defense: int = 0
    """Is 0 for a base."""
    column: str = ""

    def text(self) -> str:
        if self.defense:
            hits = hits_from(self.result, self.defense)
            effect = f" against Defense {self.defense}: {('no effect', 'a hit', 'a sinking hit')[hits]}"
        else:
            effect = f": {('no effect', 'Damage 1', 'Damage 2', 'destroyed')[base_damage_from(self.result)]}"
        roll = f"die {self.die}{format_modifiers(self.modifiers)}"
        return (
            f"On {self.target}, {self.points} points{format_column(self.column)}: {roll}; result {self.result}{effect}."
        )

    def attack_outcome(self) -> str:
        hits = hits_from(self.result, self.defense) if self.defense else base_damage_from(self.result)
        return f"{'a hit' if hits else 'no effect'} on {self.target}"


def resolve_strike(state: State, strike: Strike) -> Flow[None]:
    strike.shots = [shot for shot in strike.shots if state.units[shot.unit].status == "play"]
    yield from _report_attack(state, strike)
    if any(shot.salvo == "nuclear" for shot in strike.shots):
        yield from go_nuclear(state, strike.side)
    if strike.strength(state):
        yield from _strike_base(state, strike) if strike.base else _strike_units(state, strike)
    strike.expend(state)


def _report_attack(state: State, strike: Strike) -> Flow[None]:
    """Report an attack. If the attacker is unseen, its victim is not told where it came from."""
    what = f"the {strike.base}" if strike.base else "a submarine" if strike.kind == "asw" else "ships"
    firing, points = [shot.unit for shot in strike.shots], strike.strength(state)
    event = Attacked(strike.side, strike.title, firing, strike.origin, strike.hex, what, points, strike.notes(state))
    attacker = state.units[strike.force[0]]
    if state.is_seen(attacker):
        yield from tell(ALL, event)
    else:
        yield from tell(strike.side, event)
        known = firing if attacker.arm == "air" else ["An unseen enemy"]
        yield from tell(other(strike.side), msgspec.structs.replace(event, units=known, origin="", notes=[]))


def _strike_units(state: State, strike: Strike) -> Flow[None]:
    if strike.kind not in ("asw", "torpedo"):
        yield from restack(state, strike)
    candidates = yield from _open_targets(state, strike)
    shares = (yield from Aiming(strike.side, strike.force, strike, names_of(candidates)).ask()).shares
    targets, points = [state.units[share.target] for share in shares], strike.strength(state)
    if strike.kind == "asw":
        state.hunted += names_of(targets)
    if targets[0].type == "SB":
        yield from provoke(state, "missile submarine")
    defense = 0 if strike.kind == "asw" else (yield from _defense(state, strike, targets))
    if not strike.strength(state):
        return
    if strike.strength(state) != points:
        again = msgspec.structs.replace(strike, shares=shares, coordinate=0)
        shares = (yield from Aiming(strike.side, strike.force, again, names_of(targets), bound=True).ask()).shares
    for share in shares:
        if (target := state.units[share.target]).status == "play":
            result = yield from _roll(state, strike, share, defense, target)
            yield from damage(state, target, hits_from(result, defense_of(state, target)))


def _strike_base(state: State, strike: Strike) -> Flow[None]:
    assert strike.base
    base = state.pack.bases[strike.hex]
    if strike.side == NATO:
        yield from provoke(state, "base")
    defense = yield from _defense(state, strike, [])
    if points := strike.strength(state):
        result = yield from _roll(state, strike, Share(base.name, points, strike.coordinate), defense)
        levels = base_damage_from(result)
        for award in state.rules.airfields if levels and strike.base == "airfield" else ():
            if base.country in award.countries:
                yield from score(state, award.points[levels - 1], f"the attack on {base.name}")
        yield from damage_base(state, strike.hex, strike.base, levels)


def _defense(state: State, strike: Strike, targets: Sequence[Unit]) -> Flow[int]:
    modifier = yield from defend(state, strike, targets)
    if strike.kind == "bombing":
        spare = [name for name in strike.force if all(shot.unit != name for shot in strike.shots)]
        yield from lose_steps(state, state.surviving(strike.force), flak_steps(modifier), spare, flak=True)
    return modifier


def _roll(state: State, strike: Strike, share: Share, defense: int, target: Unit | None = None) -> Flow[int]:
    modifiers = [Modifier(-defense, "defense"), *attack_modifiers(state, strike, target)]
    helpers: list[Unit] = []
    if most := strike.most_coordination(state):
        order = yield from Coordinating(strike.side, strike.force, share, total(modifiers), most, not target).ask()
        helpers = strike.coordinators(state)[: order.bonus if isinstance(order, Coordinate) else 0]
    for helper in helpers:
        helper.duty, strike.coordinated = "returning", strike.coordinated + 1
    modifiers = [each for each in (*modifiers, Modifier(len(helpers), "coordination")) if each.amount]
    roll = yield from d10(f"attack on {share.target}")
    result = state.pack.result("attack", share.points, roll + total(modifiers))
    against = defense_of(state, target) if target else 0
    yield from tell(
        ALL, Struck(share.target, share.points, roll, modifiers, result, against, state.pack.heading(share.points))
    )
    return result


def _open_targets(state: State, strike: Strike) -> Flow[list[Unit]]:
    """Return the units that can be aimed at. With variable targeting, an even roll narrows the choice (24.8)."""
    ships = strike.targets(state)
    if "variable-targeting" not in state.options or strike.kind not in ("ssm", "close-combat") or len(ships) == 1:
        return ships
    roll, half = (yield from d10("SSM targeting")), len(ships) // 2
    if roll == 0:
        ships = yield from pick_victims(state, other(strike.side), "One ship of your choice draws the missiles.", ships)
    elif roll % 2 == 0:
        ships = ships[:half] if roll <= 4 else ships[half:]
    yield from announce(f"Targeting, die {roll}: the missiles can find {', '.join(names_of(ships))}.")
    return ships


def check_shares(state: State, strike: Strike, shares: Sequence[Share], candidates: Sequence[str]) -> None:
    """Raise `Illegal` unless the targets, points and bonuses fit. Targets without a number share what is left."""
    targets, points, rule = [share.target for share in shares], strike.strength(state), strike.rule
    if wrong := [name for name in targets if name not in candidates]:
        raise Illegal(f"{wrong[0]} cannot be a target of this attack", rule, f"Choose among {', '.join(candidates)}.")
    if len(set(targets)) < len(targets) or len(targets) > strike.most_targets():
        raise Illegal("too many targets, or one is named twice", rule)
    least = sum(max(1, share.points) for share in shares)
    short = bool(shares) and least < points and all(share.points for share in shares)
    if least > points or short or any(share.points < 0 for share in shares):
        hint = "Leave out a number to use the rest."
        raise Illegal(f"the shares must add up to the attack's {points} points", rule, hint)
    bonuses = [strike.coordinate, *(share.bonus for share in shares)]
    most = strike.most_coordination(state) if any(bonuses) else 0
    if min(bonuses) < 0 or sum(bonuses) > most:
        raise Illegal(f"tactical coordination can add at most {most} to this attack", "7.4")


class Aim(Order):
    shares: list[Share]

    syntax = "aim at {shares}"
    help = "Share an attack's points among its targets. `plus` spends tactical coordination on a target."
    example = "aim at Frnze 21 plus 2 Obrsv 3"
    wording = "target|fire"


class AimPolicy(Policy):
    how: Literal["as-ordered", "best"] = "as-ordered"

    syntax, example = "targets {how}", "targets best"
    help = "Use the targets in your `attack` order. Where it has none, or with `best`, take the most promising."

    @classmethod
    def applies(cls, view: State) -> bool:
        return faces(view, SHIPS | SUBMARINES)


class Aiming(UnitDecision):
    strike: Strike
    candidates: list[str]
    bound: bool = False
    """Is true after flak, when the same targets must be attacked with the points that are left (10.5)."""

    accepts, standing = (Aim,), AimPolicy

    def prompt(self, view: State) -> str:
        among = "all of" if self.bound else "any of"
        points = f"{self.strike.strength(view)} {self.strike.title} points"
        return f"Share {points} among {among} {', '.join(self.candidates)}."

    def choices(self, view: State) -> Iterable[Option]:
        single = [] if self.bound else [Aim([Share(name)]) for name in self.candidates]
        return [Option(order) for order in (self.decide(view, AimPolicy()), *single)]

    def verify(self, view: State, order: Aim) -> Aim:
        points, spoken_for = self.strike.strength(view), any(share.bonus for share in order.shares)
        strike = msgspec.structs.replace(self.strike, coordinate=0) if spoken_for else self.strike
        check_shares(view, strike, order.shares, self.candidates)
        if self.bound and len(order.shares) < min(points, len(self.candidates)):
            raise Illegal("every target that you declared must still be attacked", "10.5")
        return Aim(split_points(points, order.shares, strike.coordinate))

    def forced(self, view: State) -> Aim | None:
        return self.decide(view, AimPolicy()) if len(self.candidates) == 1 else None

    def decide(self, view: State, policy: AimPolicy) -> Aim:
        ordered = [share for share in self.strike.shares if share.target in self.candidates]
        if self.bound or (ordered and policy.how == "as-ordered"):
            return Aim(split_points(self.strike.strength(view), ordered, self.strike.coordinate))
        return Aim(best_shares(view, self.strike, view.surviving(self.candidates)))
