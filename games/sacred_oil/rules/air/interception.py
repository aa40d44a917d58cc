"""Intercepts missions (29.20, 29.21). The rulebook stops after the escort combat; the attack phase is inferred."""

from collections.abc import Iterable
from itertools import islice, zip_longest
from typing import Literal

from games.kit.commands import Decision
from games.kit.errors import Illegal, is_allowed, require_distinct
from games.kit.events import Event
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order, Policy
from games.kit.questions import Option
from games.kit.sides import ALL, SIDES, Side, other
from games.kit.units import names_of
from games.kit.words import listed
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.choices import Choose, Choosing, ChoosingTarget, choose
from games.sacred_oil.rules.air.dogfight import Wing, apply_result, early_warning, ew_bonus, fire, numbers_bonus, stops
from games.sacred_oil.rules.air.landing import offer_landing, radii_used
from games.sacred_oil.rules.air.line_up import LiningUp, line_up
from games.sacred_oil.rules.air.package import Package, offer_abort
from games.sacred_oil.rules.commands import AirPolicy
from games.sacred_oil.rules.theatre.chemical import is_grounded
from games.sacred_oil.rules.theatre.politics import at_war, may_attack_from
from games.sacred_oil.state import Squadron, State
from games.sacred_oil.tables import d20, modifiers_in_words

_INTERCEPTS, _FINDS_STEALTH, _STEALTH, _ESCAPES = 9, 18, -12, 9


class Intercept(Order):
    units: list[Unit]
    engage: list[Unit] = []
    split: bool = False

    syntax = "intercept with {units} [engaging {engage}] [split]"
    help = "Send fighters, lined up as named. Those `engaging` fight the escort; the rest evade it to reach the strike."
    example = "intercept with F-15/1 F-15/2 engaging F-15/1"
    wording = "scramble|send up"


class Interception(Policy):
    source: Literal["none", "areas", "all"] = "areas"
    flights: int = 3
    least: int = 1
    near: Hex | None = None
    engage: bool = False
    split: bool = False

    syntax = "intercept {source} [flights {flights}] [at least {least}] [near {near}] [engage] [split]"
    help = (
        "Who intercepts: squadrons that hold the air superiority area, or those at airfields too; how many; against "
        "raids of at least so many strikers; only within a megahex of a hex; and whether they engage the escort."
    )
    example = "intercept all flights 2 at least 2"
    wording = "always|everything = all; squadron|squadrons = flights"

    @classmethod
    def applies(cls, view: State) -> bool:
        return view.viewer in SIDES and all(map(view.has_air_force, SIDES))


class Intercepted(Event):
    interceptors: list[str]
    escorts: list[str]
    strikers: list[str]

    def text(self) -> str:
        if not self.interceptors:
            return "The interception fails."
        escort = f", escorted by {', '.join(self.escorts)}" if self.escorts else ""
        return f"{', '.join(self.interceptors)} intercept {', '.join(self.strikers)}{escort}."


class InterceptRolled(Event):
    """Is told to the interceptor's owner alone, since the distance would place its airfield."""

    squadron: str
    die: int
    modifiers: dict[str, int]
    needed: int

    def text(self) -> str:
        total = sum(self.modifiers.values())
        roll = f"{self.die}{total:+}{modifiers_in_words(self.modifiers)}"
        result = "finds" if self.die + total >= self.needed else "misses"
        return f"{self.squadron} needs {self.needed} to intercept, and rolls {roll}: it {result} the mission."


class Dogfights(AirPolicy):
    way: Literal["as-ordered", "when-stopped"] = "as-ordered"

    syntax = "dogfight {way}"
    help = (
        "Whether an interceptor engages the escort: as it was ordered to, or also when the escort's roll has "
        "stopped it anyway."
    )
    example = "dogfight when-stopped"


class Dogfighting(Choosing):
    stopped: bool = False
    standing, rule = Dogfights, "29.21"

    def decide(self, view: State, policy: Dogfights) -> Order:
        return Choose("engage") if self.stopped and policy.way == "when-stopped" else super().decide(view, policy)


class Intercepting(Decision[State]):
    zone: str
    strikers: int
    escorts: int
    nations: list[str]
    at_target: bool
    most: int
    accepts, standing = (Intercept, Hold), Interception

    def prompt(self, view: State) -> str:
        where = f"{'reach' if self.at_target else 'pass over'} the megahex or box of {view.geo.label(self.zone)}"
        able = listed(self._able(view, self.most, areas_only=False), empty="none")
        return f"{self.strikers} enemy squadron(s) with {self.escorts} escort(s) {where}. Able to intercept: {able}."

    def _require(self, view: State, squadron: Squadron) -> None:
        if squadron.area != self.zone and (squadron.area or not self.at_target):
            raise Illegal(f"{squadron.name} is not holding the air over this megahex", "29.20")
        if not (foes := [nation for nation in self.nations if at_war(view, view.nation(squadron), nation)]):
            raise Illegal(f"{squadron.name} is not at war with those aircraft", "40.3")
        air.require_range(view, squadron, "intercept", self.zone)
        foe = min(foes, key=lambda nation: not may_attack_from(view, squadron.at, nation))
        air.require_ready(view, squadron, "intercept", foe)

    def _able(self, view: State, most: int, *, areas_only: bool) -> list[str]:
        fighters = [each for each in view.squadrons_of(self.side) if view.role(each) == "fighter"]
        fighters.sort(key=lambda each: (not each.area, -air.value_of(view, each, "attack")))
        ready = (each for each in fighters if not each.used and (each.area or not areas_only))
        names = names_of(islice((each for each in ready if is_allowed(self._require, view, each)), max(0, most)))
        return air.supplied(view, self.side, names)

    def choices(self, view: State) -> Iterable[Option]:
        able, may_split = self._able(view, self.most, areas_only=False), "attack-splitting" in view.options
        for count in range(1, len(able) + 1):
            yield from (Option(Intercept(able[:count], able[:engaging], may_split)) for engaging in (0, count))

    def verify(self, view: State, order: Intercept) -> Intercept:
        require_distinct(order.units)
        squadrons = [air.own_squadron(view, self.side, name) for name in order.units]
        for squadron in squadrons:
            self._require(view, squadron)
        air.require_stores(view, self.side, order.units)
        if not 0 < sum(view.role(squadron) != "ecm" for squadron in squadrons) <= self.most:
            raise Illegal(f"from one to {self.most} fighter squadrons may intercept", "29.20")
        if set(order.engage) - set(order.units):
            raise Illegal("only squadrons that intercept can engage", "29.21")
        if order.split and "attack-splitting" not in view.options:
            raise Illegal("this match is played without the attack-splitting option", "29.21.2")
        return order

    def decide(self, view: State, policy: Interception) -> Order:
        far = policy.near is not None and view.geo.apart(policy.near, self.zone) > 1
        if policy.source == "none" or self.strikers < policy.least or far:
            return Hold()
        names = self._able(view, min(policy.flights, self.most), areas_only=policy.source == "areas")
        split = policy.split and "attack-splitting" in view.options
        return Intercept(names, names if policy.engage else [], split) if names else Hold()


def offer_interception(state: State, package: Package, zone: str, passing: list[str], *, at_target: bool) -> Flow[None]:
    """Let the enemy intercept the squadrons that pass through a zone, and fight the air battle."""
    strikers = [each.name for each in air.flying(state, package.strikers) if each.name in passing]
    escorts = [each.name for each in air.flying(state, package.escorts) if each.name in passing]
    if not strikers and not escorts:
        return
    side, nations = other(package.side), sorted({state.pack.squadrons[name].nation for name in (*strikers, *escorts)})
    most = 10 if package.mission == "support" else 6
    order = yield from ask(side, Intercepting(side, zone, len(strikers), len(escorts), nations, at_target, most))
    if not isinstance(order, Intercept):
        return
    radii = radii_used(state, order.units, "intercept", zone)
    ours = yield from _roll_to_intercept(state, package, order, zone)
    if ours.squadrons:
        hunters, mission = yield from line_up(
            LiningUp(side, "to intercept", ours.squadrons),
            LiningUp(
                package.side, "against the interceptors, escorts and strikers each in their order", escorts + strikers
            ),
        )
        escorts, strikers = ([name for name in mission.units if name in part] for part in (escorts, strikers))
        ours = ours._replace(squadrons=hunters.units)
    yield from tell(ALL, Intercepted(ours.squadrons, *((escorts, strikers) if ours.squadrons else ([], []))))
    jamming = max((ew_bonus(state, state.pack.squadrons[name].nation) for name in package.ecm), default=0)
    theirs = Wing(escorts, package.extended, jamming + early_warning(state, package.side, zone, passing), True)
    attackers = yield from _escort_combat(state, package, ours, theirs, order.engage)
    yield from _attack(state, package, ours._replace(squadrons=attackers), theirs._replace(squadrons=strikers), order)
    yield from offer_landing(state, side, zone, radii)


def _roll_to_intercept(state: State, package: Package, order: Intercept, zone: str) -> Flow[Wing]:
    """Return the interceptors that find the mission. One from an airfield that fails may fly again (29.21)."""
    charts, side = state.pack.charts, other(package.side)
    warning, jamming, found = early_warning(state, side, zone, order.units), 0, []
    for squadron in air.flying(state, order.units):
        row = state.aircraft(squadron)
        if squadron.area:
            success = not package.stealth or (yield from _finds(squadron, {}, _FINDS_STEALTH))
        elif (yield from is_grounded(state, squadron)) or not air.draw_stores(state, squadron):
            success = False
        elif row.role == "ecm":
            squadron.used, success, jamming = True, False, ew_bonus(state, row.nation)
        else:
            modifiers = {
                "distance": charts.intercept_per_megahex * air.flight_path(state, squadron, zone)[0],
                "AEW": charts.intercept_aew * bool(warning),
                "stealth": _STEALTH * package.stealth,
            }
            success = squadron.used = yield from _finds(squadron, modifiers, _INTERCEPTS)
        found += [squadron] if success else []
    extended = [each.name for each in found if air.is_extended(state, each, "intercept", zone)]
    return Wing(names_of(found), extended, warning + jamming, True)


def _finds(squadron: Squadron, modifiers: dict[str, int], needed: int) -> Flow[bool]:
    die = yield from d20("interception")
    yield from tell(squadron.side, InterceptRolled(squadron.name, die, modifiers, needed))
    return die + sum(modifiers.values()) >= needed


def _spare_shot(state: State, squadron: Squadron, enemies: list[str]) -> Flow[Squadron | None]:
    """Let a squadron with nobody opposite choose its target, by default the least evasive (29.21)."""
    names = names_of(sorted(air.flying(state, enemies), key=lambda each: state.aircraft(each).evasion))
    if not names:
        return None
    asking = f"{squadron.name} has nobody opposite. Whom does it attack?"
    return state.squadrons[(yield from choose(ChoosingTarget(squadron.side, asking, names, names[0], squadron.name)))]


def _engages(state: State, interceptor: Squadron, result: str, *, ordered: bool) -> Flow[bool]:
    """Ask, once the escort has rolled and before losses are taken, whether an interceptor fires back (29.21)."""
    name, stopped = interceptor.name, stops(state, interceptor, result)
    asking = f"Does {name} engage the escort, or evade it to reach the strikers?"
    asking += " The escort's roll sends it home either way." * stopped
    default = "engage" if ordered else "evade"
    question = Dogfighting(interceptor.side, asking, ["engage", "evade"], default, name, stopped)
    return (yield from choose(question)) == "engage"


def _escort_combat(state: State, package: Package, ours: Wing, theirs: Wing, engaging: list[str]) -> Flow[list[str]]:
    """Fight the escorts, and return the interceptors that go on: those that evaded, or met no escort."""
    edge, fighting, free = numbers_bonus(state, ours, theirs), list(ours.squadrons), []
    for hunter, guardian in zip_longest(ours.squadrons, theirs.squadrons):
        guards = [name for name in theirs.squadrons if name in package.escorts]
        interceptor = state.squadrons[hunter] if hunter in fighting else None
        escort = state.squadrons[guardian] if guardian in guards else None
        prey = escort and (interceptor or (yield from _spare_shot(state, escort, fighting)))
        on_prey = (yield from fire(state, escort, prey, theirs, ours, -edge)) if escort and prey else "none"
        guard, on_guard = None, "none"
        if interceptor and guards and (yield from _engages(state, interceptor, on_prey, ordered=hunter in engaging)):
            guard = escort or (yield from _spare_shot(state, interceptor, guards))
        if interceptor and guard:
            on_guard = yield from fire(state, interceptor, guard, ours, theirs, edge)
        elif interceptor:
            free.append(interceptor.name)
        if prey and not (yield from apply_result(state, prey, on_prey)):
            fighting.remove(prey.name)
        if guard and not (yield from apply_result(state, guard, on_guard)):
            package.send_home([guard.name])
    return [name for name in free if name in fighting]


def _attack_boxes(
    state: State, side: Side, attackers: list[str], strikers: list[str], *, split: bool
) -> Flow[list[tuple[Squadron, bool, str]]]:
    """Let the interceptors face the strikers. Return each attack: by whom, whether split (29.21.2), and on whom."""
    able = "attack-splitting" in state.options and len(strikers) > 1
    whole = [name for name in attackers if able and air.steps_of(state, state.squadrons[name]) == 2]
    (order,) = yield from line_up(LiningUp(side, f"against {', '.join(strikers)}", attackers, [], whole, whole * split))
    boxes: list[tuple[Squadron, bool, str]] = []
    for attacker in air.flying(state, order.units):
        splits = attacker.name in order.split and len(boxes) + 2 <= len(strikers)
        targets = strikers[len(boxes) : len(boxes) + 1 + splits]
        if not targets:
            asking, default = (
                f"{attacker.name} has nobody opposite. Whom does it attack?",
                strikers[len(boxes) % len(strikers)],
            )
            targets = [(yield from choose(ChoosingTarget(side, asking, strikers, default, attacker.name)))]
        boxes += [(attacker, splits, name) for name in targets]
    return boxes


def _attack(state: State, package: Package, ours: Wing, theirs: Wing, order: Intercept) -> Flow[None]:
    """Attack the strikers. Each that faces an interceptor turns back, or takes its fire without reply."""
    if not ours.squadrons or not theirs.squadrons:
        return
    boxes = yield from _attack_boxes(state, other(package.side), ours.squadrons, theirs.squadrons, split=order.split)
    edge = numbers_bonus(state, ours, theirs)
    aborted = yield from offer_abort(package, list(dict.fromkeys(name for _, _, name in boxes)), fighters=True)
    for name in list(aborted) if "intercept-pursuit" in state.options else ():
        if (yield from d20(f"{name} breaking off")) < _ESCAPES:
            aborted.remove(name)
    driven_off: list[str] = []
    for attacker, splits, name in boxes:
        for striker in air.flying(state, [name]) if name not in aborted + driven_off else ():
            result = yield from fire(state, attacker, striker, ours, theirs, edge)
            if splits and "/" in result:
                result = f"0/{result.partition('/')[0]}"
            if not (yield from apply_result(state, striker, result)):
                driven_off.append(name)
    package.send_home(driven_off)
