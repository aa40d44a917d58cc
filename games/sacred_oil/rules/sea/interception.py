"""Finds the enemy at sea: interception (31.8), patrols (31.2.2) and ASW surveillance (31.7)."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from games.kit.commands import Decision
from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.fields import Enemy, Hex, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import ALL, Side, other
from games.sacred_oil.components import LEADERS
from games.sacred_oil.rules.air.choices import AirOrSeaPolicy, Choose, Choosing, choose
from games.sacred_oil.rules.commands import RoutineDecision, SeaCommand, SeaPolicy, option_at
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.battle import battle
from games.sacred_oil.rules.sea.detection import composition, detection, in_port, is_submarine, is_task_force
from games.sacred_oil.rules.sea.hazards import approach, can_close
from games.sacred_oil.rules.theatre.politics import at_war
from games.sacred_oil.state import Fleet, State
from games.sacred_oil.tables import chances_in_words, d20, modifiers_in_words

INTERCEPTION_COST, _SURVEILLANCE_ATTACK = 6, 6


class Hunted(Event):
    hunter: str
    prey: str
    side: Side
    found: bool
    die: int = 0
    modifier: int = 0
    modifiers: dict[str, int] = {}

    def text(self) -> str:
        roll = f", rolling {self.die}{self.modifier:+}{modifiers_in_words(self.modifiers)}" if self.die else ""
        return f"{self.hunter} {'intercepts' if self.found else 'fails to intercept'} {self.prey}{roll}."

    def alarms(self, side: Side) -> Iterable[str]:
        return ["attacked"] if side != self.side and self.found else []


class Sighted(Event):
    fleet: str
    level: int
    known: list[str]

    def text(self) -> str:
        return f"{self.fleet} is at detection level {self.level}{': ' if self.known else ''}{'; '.join(self.known)}."


class Evade(Order):
    syntax = "evade"
    help = "Try to slip away from an interception, so that the enemy must roll for it."
    example = "evade"
    wording = "slip away|avoid|run"


class Evasion(SeaPolicy):
    when: Literal["always", "never", "submarines"] = "always"

    syntax = "evasion {when}"
    help = "Whether a fleet tries to evade an interception: always, never, or only one by a submarine."
    example = "evasion submarines"
    wording = "evade; subs = submarines; only|interception ="


class Evading(RoutineDecision):
    fleet: str
    hunter: str
    submarine: bool
    accepts, standing = (Evade, Hold), Evasion

    def prompt(self, view: State) -> str:
        return f"{self.hunter} is trying to intercept {self.fleet}. Evade, or hold and fight."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.fleet]

    def choices(self, view: State) -> Iterable[Option]:
        return [Option(Evade())]

    def decide(self, view: State, policy: Evasion) -> Order:
        return Evade() if policy.when == "always" or (policy.when == "submarines" and self.submarine) else Hold()


def _intelligence_bonus(state: State, side: Side, prey: Fleet, site: str) -> Flow[int]:
    """Roll for an intelligence ship in the megahex, and return what it adds to the detection level (31.16)."""
    near = state.fleets_near(side, site)
    present = any("De" in state.vessel(ship).codes for fleet in near for ship in state.ships_of(fleet))
    return int(present and not is_submarine(state, prey) and (yield from d20("intelligence ship")) >= 11)


def _search_modifiers(state: State, side: Side, prey: Fleet, site: str, level: int) -> dict[str, int]:
    chart = state.pack.charts.interception
    watched = is_submarine(state, prey) and state.geo.zone(site) in state.factions[side].asw_watch
    return {"detection": chart["detection"] * level, "surveillance": chart["surveillance"] * watched}


def describe_search(view: State, side: Side, prey: Fleet, site: str, modifiers: dict[str, int]) -> str:
    if in_port(view, prey):
        return f"{prey.name} is in port, and need not be intercepted."
    modifiers = modifiers | _search_modifiers(view, side, prey, site, detection(view, prey, at=site))
    chances = chances_in_words(view.tables.chances("naval-interception", 0, sum(modifiers.values())))
    return f"Interception of {prey.name}, if it evades{modifiers_in_words(modifiers)}: {chances}."


def find_fleet(
    state: State, side: Side, name: str, prey: Fleet, site: str, modifiers: dict[str, int], *, submarine: bool = False
) -> Flow[int | None]:
    """Try to intercept a fleet. Return its detection level for the fight, or None if it gets away (31.8.1)."""
    spied = yield from _intelligence_bonus(state, side, prey, site)
    level = detection(state, prey, spied, site)
    if in_port(state, prey):
        return level
    die, found = 0, True
    if isinstance((yield from ask(prey.side, Evading(prey.side, prey.name, name, submarine))), Evade):
        modifiers = modifiers | _search_modifiers(state, side, prey, site, level)
        die = yield from d20(f"interception of {prey.name}")
        found = state.tables.read("naval-interception", 0, die + sum(modifiers.values())) == "found"
    else:
        modifiers = {}
    yield from tell(ALL, Hunted(name, prey.name, side, found, die, sum(modifiers.values()), modifiers))
    if not found:
        return None
    level = detection(state, prey, spied + 1, site)
    yield from _sight(state, prey, level)
    return level


def _sight(state: State, fleet: Fleet, level: int) -> Flow[None]:
    yield from tell(ALL, Sighted(fleet.name, level, composition(state, fleet, level) if is_task_force(fleet) else []))


def meeting_place(view: State, hunter: Fleet, prey: Fleet, distance: int) -> str | None:
    """Return where a fleet can be caught: where it is or, for a convoy, anywhere on its route (31.14.5)."""
    geo = view.geo
    for site in sorted(prey.route or [prey.at], key=lambda site: geo.zone(site) != geo.zone(hunter.at)):
        if geo.zone(site) == geo.zone(hunter.at) or (
            distance and geo.zone(site) in geo.touching.get(geo.zone(hunter.at), ())
        ):
            return site
    return None


def _precedence(state: State, fleet: Fleet) -> tuple[int, bool, bool]:
    """Rank a fleet for interception: the less detected goes first, then a submarine, then the phasing side (31.8)."""
    return detection(state, fleet), not is_submarine(state, fleet), fleet.side != state.phasing


class Engage(SeaCommand):
    enemy: Enemy
    fleet: Unit
    active: bool = False
    via: list[Hex] = []

    syntax = "engage {enemy} with {fleet} [active] [via {via}]"
    help = "Intercept a fleet in your megahex for 6 MP, and fight it. `active` uses radar and sonar, and shows you up."
    example = "engage KUG-1 with TF-1 active"
    wording = "attack|intercept|fight"
    mover_field = "fleet"

    def check(self, view: State, side: Side) -> Self:
        prey, patrolling = naval.enemy_fleet(view, side, self.enemy), side != view.phasing
        hunter = (naval.own_fleet if patrolling else naval.free_fleet)(view, side, self.fleet)
        if hunter.docked or hunter.route:
            raise Illegal("ships in port, and convoys, cannot intercept", "31.8")
        if not naval.are_enemies(view, hunter, prey):
            raise Illegal(f"{hunter.name} is not at war with {prey.name}", "40.3")
        if patrolling and (not hunter.patrol or hunter.has_intercepted):
            raise Illegal("in the enemy's phase, a fleet on patrol makes one attempt", "31.8")
        site = meeting_place(view, hunter, prey, patrolling)
        if site is None or not can_close(view, hunter, site):
            raise Illegal(f"{hunter.name} is not near enough to {prey.name} by sea", "31.8")
        if not patrolling:
            naval.require_points(view, hunter, INTERCEPTION_COST, "31.8")
        if self.via:
            approach(view, hunter, site, self.via)
        return self.but(enemy=prey.name, fleet=hunter.name)

    def _modifiers(self, state: State, hunter: Fleet, prey: Fleet) -> dict[str, int]:
        chart, ours, theirs = (
            state.pack.charts.interception,
            naval.allowance(state, hunter),
            naval.allowance(state, prey),
        )
        faster = (ours > theirs) - (ours < theirs) if prey.ships else 0
        return {"speed": chart["speed"] * faster, "emissions": chart["emissions"] * self.active}

    def describe(self, view: State, side: Side) -> Iterable[str]:
        hunter, prey = view.fleets[self.fleet], view.fleets[self.enemy]
        site = meeting_place(view, hunter, prey, 1) or prey.at
        yield describe_search(view, side, prey, site, self._modifiers(view, hunter, prey))
        if not prey.ships:
            yield f"The speed of {prey.name} is unknown, and is left out."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        hunter, prey = state.fleets[self.fleet], state.fleets[self.enemy]
        hunter.has_intercepted = side != state.phasing
        if side == state.phasing:
            naval.spend(state, hunter, INTERCEPTION_COST)
            if _precedence(state, prey) < _precedence(state, hunter):
                yield from _offer_patrol(state, prey, hunter)
        site = meeting_place(state, hunter, prey, 1) or prey.at
        if not prey.ships or not hunter.ships:
            return  # On a view, what the enemy's task force holds is unknown.
        modifiers, submarine = self._modifiers(state, hunter, prey), is_submarine(state, hunter)
        level = yield from find_fleet(state, side, hunter.name, prey, site, modifiers, submarine=submarine)
        if level is None:
            return
        raised = self.active + (yield from _intelligence_bonus(state, prey.side, hunter, site))
        if raised:
            yield from _sight(state, hunter, detection(state, hunter, raised))
        via = list(self.via) if self.via and is_allowed(approach, state, hunter, site, self.via) else []
        yield from battle(state, hunter, prey, site, (detection(state, hunter, raised), level), via, loud=self.active)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        enemies = view.fleets_of(other(side)) if actor in view.fleets else []
        ways = ((False, "6"), (True, "active"))
        return [
            option_at(view, cls(e.name, actor or "", active), e.at, label) for e in enemies for active, label in ways
        ]


class Patrols(SeaPolicy):
    against: Literal["anything", "task-forces", "submarines", "nothing"] = "anything"
    active: bool = False

    syntax = "patrol {against} [active]"
    help = "What a fleet on patrol spends its one interception on, and whether it uses active emissions."
    example = "patrol task-forces"


class Patrolling(Decision[State]):
    prey: str
    fleet: str
    accepts, standing = (Engage, Hold), Patrols

    def prompt(self, view: State) -> str:
        return f"{self.prey} is within reach of {self.fleet}, which may engage it if it is on patrol."

    def subjects(self, view: State) -> Sequence[str]:
        return [self.fleet]

    def choices(self, view: State) -> list[Option]:
        orders = (Engage(self.prey, self.fleet, active) for active in (False, True))
        return [Option(order) for order in orders if order.is_legal(view, self.side)]

    def verify(self, view: State, order: Engage) -> Engage:
        return order.check(view, self.side)

    def decide(self, view: State, policy: Patrols) -> Order:
        prey = view.fleets[self.prey]
        wanted = {"anything": True, "task-forces": is_task_force(prey), "submarines": is_submarine(view, prey)}
        order = Engage(self.prey, self.fleet, policy.active)
        return order if wanted.get(policy.against) and order.is_legal(view, self.side) else Hold()


def could_patrol(state: State, hunter: Fleet, prey: Fleet) -> bool:
    """Tell whether, for all that its enemy knows, a fleet has an interception to make."""
    return not (hunter.docked or hunter.route or hunter.has_intercepted) and naval.are_enemies(state, hunter, prey)


def _offer_patrol(state: State, hunter: Fleet, prey: Fleet) -> Flow[None]:
    """Offer an interception to any fleet that could be on patrol, since the patrol marker is hidden."""
    afloat = hunter.name in state.fleets and prey.name in state.fleets
    if afloat and could_patrol(state, hunter, prey) and meeting_place(state, hunter, prey, 1):
        order = yield from ask(hunter.side, Patrolling(hunter.side, prey.name, hunter.name))
        yield from order.carry_out(state, hunter.side) if isinstance(order, Engage) else ()


def offer_patrols(state: State, prey: Fleet) -> Flow[None]:
    for hunter in sorted(state.fleets_of(other(prey.side)), key=lambda fleet: fleet.name):
        yield from _offer_patrol(state, hunter, prey)


def last_patrols(state: State) -> Flow[None]:
    """Offer the patrols and ASW surveillance their last chance, as the phase ends (31.7, 31.8)."""
    fleets = (fleet for fleet in state.fleets_of(state.phasing) if not in_port(state, fleet) and not fleet.route)
    for prey in sorted(fleets, key=lambda fleet: (not is_task_force(fleet), fleet.name)):
        yield from offer_patrols(state, prey)
    for prey in list(state.fleets.values()):
        yield from asw_search(state, prey)


class Searches(AirOrSeaPolicy):
    when: Literal["always", "never"] = "always"

    syntax = "search {when}"
    help = "Whether ASW surveillance spends its one attempt of the phase on the first submarine that it can."
    example = "search never"
    wording = "hunt; submarine|sub|asw ="

    @classmethod
    def applies(cls, view: State) -> bool:
        return any(count for side, count in view.sheet.asw_markers.items() if side == view.viewer)


class Searching(Choosing):
    accepts, standing, rule = (Choose, Hold), Searches, "31.7"

    def decide(self, view: State, policy: Searches) -> Order:
        return super().decide(view, policy) if policy.when == "always" else Hold()


def asw_search(state: State, prey: Fleet) -> Flow[None]:
    """Let an ASW surveillance area attack a submarine. It has one attempt in each action phase (31.7)."""
    side, zone = other(prey.side), state.geo.zone(prey.at)
    faction = state.factions[side]
    if prey.name not in state.fleets or in_port(state, prey) or not is_submarine(state, prey):
        return
    if zone in faction.asw_watch and zone not in faction.asw_tried and at_war(state, LEADERS[side], prey.flags[0]):
        asking = f"Does your ASW surveillance over {zone} use its one attempt of this phase?"
        if not (yield from choose(Searching(side, asking, [prey.name], prey.name))):
            return
        faction.asw_tried.append(zone)
        if (level := (yield from find_fleet(state, side, "ASW surveillance", prey, prey.at, {}))) is not None:
            boat = state.ships_of(prey)[0]
            yield from naval.attack(state, "An ASW attack", _SURVEILLANCE_ATTACK, boat, level)
