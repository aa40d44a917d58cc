"""Resolves torpedo, missile, bombing and ASW attacks (10.3 to 10.6, 14.1, 24.8, 24.9)."""

from collections.abc import Iterable, Sequence

import msgspec

from games.kit.errors import Illegal, is_allowed
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Interrupt, Option
from games.kit.sides import ALL, other
from games.second_fleet.choices import pick_victims
from games.second_fleet.combat.air import lose_steps
from games.second_fleet.combat.declaring import check_shares, declare
from games.second_fleet.combat.defense import defend, restack, ships_under, subjects_of
from games.second_fleet.combat.odds import attack_modifiers, best_shares, coordinators, flak_steps, split, targets_of
from games.second_fleet.combat.weapons import Strike, expend, strength
from games.second_fleet.damage import base_damage_from, damage, damage_base, defense_of, hits_from
from games.second_fleet.detection import detect_attackers, mark
from games.second_fleet.events import Announced, Attacked, Modifier, Struck, total
from games.second_fleet.nuclear import go_nuclear
from games.second_fleet.orders import Aim, Attack, Fire, Share
from games.second_fleet.policies import AimPolicy, ReplyPolicy
from games.second_fleet.politics import provoke
from games.second_fleet.state import NATO, SOVIET, State, Unit
from games.second_fleet.units import die, is_seen, names, surviving, units_in
from games.second_fleet.victory import score


def attack(state: State, strike: Strike) -> Flow[None]:
    state.politics.shots_fired |= strike.side == SOVIET
    yield from _close_combat(state, strike) if strike.kind == "close-combat" else _resolve(state, strike)
    yield from detect_attackers(state, (unit for unit in surviving(state, strike.force) if unit.arm != "air"))


def _resolve(state: State, strike: Strike) -> Flow[None]:
    strike.shots = [shot for shot in strike.shots if state.units[shot.unit].status == "play"]
    yield from _announce(state, strike)
    if any(shot.salvo == "nuclear" for shot in strike.shots):
        yield from go_nuclear(state, strike.side)
    if strength(state, strike):
        yield from _strike_base(state, strike) if strike.base else _strike_units(state, strike)
    expend(state, strike)


def _announce(state: State, strike: Strike) -> Flow[None]:
    """An unseen attacker's victim is not told where the attack came from."""
    what = f"the {strike.base}" if strike.base else "a submarine" if strike.kind == "asw" else "ships"
    firing, points = [shot.unit for shot in strike.shots], strength(state, strike)
    event = Attacked(strike.side, strike.title, firing, strike.origin, strike.hex, what, points)
    attacker = state.units[strike.force[0]]
    if is_seen(state, attacker):
        yield from tell(ALL, event)
    else:
        yield from tell(strike.side, event)
        known = firing if attacker.arm == "air" else ["An unseen enemy"]
        yield from tell(other(strike.side), msgspec.structs.replace(event, units=known, origin=""))


def _strike_units(state: State, strike: Strike) -> Flow[None]:
    if strike.kind not in ("asw", "torpedo"):
        yield from restack(state, strike)
    candidates = yield from _open_targets(state, strike)
    shares = (yield from ask(strike.side, Aiming(strike, names(candidates)))).shares
    targets, points = [state.units[share.target] for share in shares], strength(state, strike)
    if strike.kind == "asw":
        state.hunted += names(targets)
    if targets[0].type == "SB":
        yield from provoke(state, "missile submarine")
    defense = 0 if strike.kind == "asw" else (yield from _defense(state, strike, targets))
    if not strength(state, strike):
        return
    if strength(state, strike) != points:
        again = msgspec.structs.replace(strike, shares=shares, coordinate=0)
        shares = (yield from ask(strike.side, Aiming(again, names(targets), bound=True))).shares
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
    if points := strength(state, strike):
        levels = base_damage_from(
            (yield from _roll(state, strike, Share(base.name, points, strike.coordinate), defense))
        )
        for award in state.rules.airfields if levels and strike.base == "airfield" else ():
            if base.country in award.countries:
                yield from score(state, award.points[levels - 1], f"the attack on {base.name}")
        yield from damage_base(state, strike.hex, strike.base, levels)


def _defense(state: State, strike: Strike, targets: Sequence[Unit]) -> Flow[int]:
    modifier = yield from defend(state, strike, targets)
    if strike.kind == "bombing":
        spare = [name for name in strike.force if all(shot.unit != name for shot in strike.shots)]
        yield from lose_steps(state, surviving(state, strike.force), flak_steps(modifier), spare, flak=True)
    return modifier


def _roll(state: State, strike: Strike, share: Share, defense: int, target: Unit | None = None) -> Flow[int]:
    helpers = coordinators(state, strike)[: share.bonus]
    for helper in helpers:
        helper.duty = "returning"
    modifiers = [
        Modifier(-defense, "defense"),
        *attack_modifiers(state, strike, target),
        Modifier(len(helpers), "coordination"),
    ]
    modifiers = [modifier for modifier in modifiers if modifier.amount]
    roll = yield from die(f"attack on {share.target}")
    result = state.pack.result("attack", share.points, roll + total(modifiers))
    yield from tell(
        ALL, Struck(share.target, share.points, roll, modifiers, result, defense_of(state, target) if target else 0)
    )
    return result


def _open_targets(state: State, strike: Strike) -> Flow[list[Unit]]:
    """With variable targeting, an even roll narrows a missile attack's choice (24.8)."""
    ships = targets_of(state, strike)
    if "variable-targeting" not in state.options or strike.kind not in ("ssm", "close-combat") or len(ships) == 1:
        return ships
    roll, half = (yield from die("SSM targeting")), len(ships) // 2
    if roll == 0:
        ships = yield from pick_victims(state, other(strike.side), "One ship of your choice draws the missiles.", ships)
    elif roll % 2 == 0:
        ships = ships[:half] if roll <= 4 else ships[half:]
    yield from tell(ALL, Announced(f"Targeting, die {roll}: the missiles can find {', '.join(names(ships))}."))
    return ships


class Aiming(Interrupt[State, Aim]):
    strike: Strike
    candidates: list[str]
    bound: bool = False
    """After flak, the same targets must be attacked with what is left (10.5)."""

    accepts, standing = (Aim,), AimPolicy

    def prompt(self, view: State) -> str:
        among = "all of" if self.bound else "any of"
        points = f"{strength(view, self.strike)} {self.strike.title} points"
        return f"Share {points} among {among} {', '.join(self.candidates)}."

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.strike.force)

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        single = [] if self.bound else [Aim([Share(name)]) for name in self.candidates]
        return [Option(order) for order in (self.decide(view, AimPolicy()), *single)]

    def check(self, view: State, order: Aim) -> Aim:
        points, spoken_for = strength(view, self.strike), any(share.bonus for share in order.shares)
        strike = msgspec.structs.replace(self.strike, coordinate=0) if spoken_for else self.strike
        check_shares(view, strike, order.shares, self.candidates)
        if self.bound and len(order.shares) < min(points, len(self.candidates)):
            raise Illegal("every target that you declared must still be attacked", "10.5")
        return Aim(split(points, order.shares, strike.coordinate))

    def remarkable(self, answer: Sequence[Order]) -> bool:
        return False

    def forced(self, view: State) -> Aim | None:
        return self.decide(view, AimPolicy()) if len(self.candidates) == 1 else None

    def decide(self, view: State, policy: AimPolicy) -> Aim:
        ordered = [share for share in self.strike.shares if share.target in self.candidates]
        if self.bound or (ordered and policy.how == "as-ordered"):
            return Aim(split(strength(view, self.strike), ordered, self.strike.coordinate))
        return Aim(best_shares(view, self.strike, surviving(view, self.candidates)))


def _close_combat(state: State, strike: Strike) -> Flow[None]:
    """Both sides fire, and the die says who is first (24.9)."""
    for unit in units_in(state, strike.origin, strike.side, "surface") if state.blind else ():
        yield from mark(state, unit, "local", "closed with the enemy")
    roll = yield from die("who fires first in close combat")
    yield from tell(
        ALL, Announced(f"Close combat, die {roll}: the {'attacker' if roll % 2 else 'defender'} fires first.")
    )
    if roll % 2 == 0:
        yield from _reply(state, strike)
    if strength(state, strike):
        yield from _resolve(state, strike)
    if roll % 2:
        yield from _reply(state, strike)


def _reply(state: State, strike: Strike) -> Flow[None]:
    """The guns' flashes detect the attackers, so that they can be answered."""
    yield from detect_attackers(state, surviving(state, strike.force))
    question = Replying(names(ships_under(state, strike)), strike.origin)
    if question.ships and is_allowed(question.check, state, Fire()):
        order = yield from ask(other(strike.side), question)
        if isinstance(order, Fire):
            yield from _resolve(state, question.strike(state, order))


class Replying(Interrupt[State, Fire | Hold]):
    ships: list[str]
    enemy: str

    accepts, standing = (Fire, Hold), ReplyPolicy

    def prompt(self, view: State) -> str:
        return f"Ships in {self.enemy} have closed with {', '.join(self.ships)}. Fire back, or hold?"

    def subjects(self, view: State) -> Sequence[str]:
        return subjects_of(view, self.ships)

    def strike(self, state: State, order: Fire) -> Strike:
        if not set(order.units) <= set(self.ships):
            raise Illegal(f"only {', '.join(self.ships)} can reply", "24.9")
        firers = surviving(state, dict.fromkeys(order.units or self.ships))
        return declare(state, firers, firers, Attack(self.enemy, self.ships, salvo=order.salvo), "close-combat")

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        orders = (Fire(), Fire("intensive"), Fire("maximum"), Hold())
        return [Option(order) for order in orders if is_allowed(self.check, view, order)]

    def check(self, view: State, order: Fire | Hold) -> Fire | Hold:
        if isinstance(order, Fire):
            self.strike(view, order)
        return order

    def decide(self, view: State, policy: ReplyPolicy) -> Fire:
        return Fire(policy.salvo) if is_allowed(self.check, view, Fire(policy.salvo)) else Fire()
