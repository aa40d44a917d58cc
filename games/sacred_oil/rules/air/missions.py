"""Flies offensive missions, in a side's own movement phase or in the enemy's (29.10.1)."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self, get_args

from games.kit.commands import Decision
from games.kit.errors import Illegal
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.sacred_oil.components import LEADERS
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air import strikes
from games.sacred_oil.rules.air.ferry import Ferry, base_named
from games.sacred_oil.rules.air.package import GROUP_SIZE, Package, require_package
from games.sacred_oil.rules.air.strikes import Aim, group_at, is_blind
from games.sacred_oil.rules.commands import NOBODY, AirCommand, AirPolicy, OilCommand, Site, option_at
from games.sacred_oil.rules.sea.air_attack import naval_strike
from games.sacred_oil.rules.sea.detection import air_owner, is_submarine
from games.sacred_oil.rules.sea.ships import enemy_fleet
from games.sacred_oil.rules.theatre import politics
from games.sacred_oil.rules.theatre.nuclear import require_air_delivery, require_pulses
from games.sacred_oil.rules.theatre.politics import at_war, controller, country_of, enemy_nation
from games.sacred_oil.state import Sector, State
from games.sacred_oil.tables import chances_in_words

Offensive = Literal["strike", "sead", "weasel", "recon", "interdict", "mine", "naval"]
_OPTIONS = {"weasel": "wild-weasels", "recon": "reconnaissance"}


def enemy_at(view: State, side: Side, site: str, nation: str = "") -> str | None:
    """Return the nation that an attack on a site would hit, or None for one's own ground in a war."""
    foe, country = enemy_nation(view, nation or LEADERS[side], site), country_of(view, site)
    neutral = country in view.pack.nations and not politics.may_act(view, country)
    return foe if view.units_in(site, other(side)) or neutral or (country and controller(view, site) != side) else None


class Fly(AirCommand):
    units: list[Unit]
    mission: Offensive
    target: Site
    escorts: list[Unit] = []
    aim: Aim = "units"
    sector: Sector = "core"
    groups: int = GROUP_SIZE
    pulses: int = 0
    land: Site | None = None

    syntax = (
        "fly {units} {mission} {target} [escort {escorts}] [aim {aim}] [sector {sector}] [in groups of {groups}] "
        "[pulses {pulses}] [land {land}]"
    )
    help = (
        "Fly a mission against a hex, a box, an enemy unit or, for `naval`, a fleet. Squadrons line up and form air "
        "groups in the order named; name an ECM squadron among them. The enemy is not told the kind of mission."
    )
    example = "fly F-111/1 F-111/2 EF-111/1 strike I4030 escort F-15/1 aim airfield"
    mover_field = NOBODY  # A kind of mission that did not wait for a move to end would give itself away.

    def site(self, view: State, side: Side) -> str:
        """Return the target's site. A convoy is met where its route is nearest the first squadron (31.14.5)."""
        if self.mission != "naval":
            return view.position(self.target)
        fleet, squadron = enemy_fleet(view, side, self.target), air.own_squadron(view, side, self.units[0])
        return min(fleet.route or [fleet.at], key=lambda site: air.flight_path(view, squadron, site)[0])

    def check(self, view: State, side: Side) -> Self:
        if self.mission in _OPTIONS and _OPTIONS[self.mission] not in view.options:
            raise Illegal(f"this match is played without the {_OPTIONS[self.mission]} option")
        if not 1 <= self.groups <= GROUP_SIZE:
            raise Illegal("an air group has one, two or three squadrons", "29.5")
        site = self.site(view, side)
        require_package(view, side, self.mission, site, self.units, self.escorts, self._enemy(view, side, site))
        self._require_target(view, side, site)
        if self.pulses:
            if self.mission != "naval":
                raise Illegal("nuclear strikes on land are made in their own phase", "27.1", 'Use "nuke".')
            require_air_delivery(view, self.units)
            require_pulses(view, side, "air", self.pulses)
        if self.land:
            air.require_landing(view, self.units, self.mission, site, base_named(view, self.land))
        return self

    def _enemy(self, view: State, side: Side, site: str) -> str | None:
        """Return the nation that the mission attacks. A task force can be attacked if any ship of it can (40.3)."""
        nation = view.aircraft(air.own_squadron(view, side, self.units[0])).nation
        match self.mission:
            case "naval":
                return min(enemy_fleet(view, side, self.target).flags, key=lambda flag: not at_war(view, nation, flag))
            case "interdict":
                return LEADERS[other(side)]
            case "strike" | "sead":
                return enemy_at(view, side, site, nation)
        return None

    def _require_target(self, view: State, side: Side, site: str) -> None:
        geo, enemies = view.geo, view.units_in(site, other(side))
        match self.mission:
            case "naval" if is_submarine(view, enemy_fleet(view, side, self.target)):
                raise Illegal("aircraft strike only surface ships", "29.19")
            case "weasel" if site not in geo.grid or air_owner(view, site) == other(side):
                raise Illegal("Wild Weasels fly only over the map, and not under enemy air superiority", "29.12.1")
            case "weasel" if not any("W" in view.pack.squadrons[name].codes for name in self.units):
                raise Illegal("the mission needs a Wild Weasel squadron", "29.12.1")
            case "interdict" if side != "b" or view.watched or not any(site in p for p in view.head_paths.values()):
                raise Illegal("supply is interdicted on a head's supply path, as the Soviet movement begins", "29.17.1")
            case "mine":
                require_minable(view, site, [view.pack.squadrons[name].nation for name in self.units])
            case "strike" if view.units_in(site, side) and site in geo.grid:
                raise Illegal(f"your own units are in {site}", "29.10")
            case "strike" if is_blind(view, side, site):
                strikes.require_fixed_target(view, side, site)
            case "sead" if is_blind(view, side, site):
                if not any(unit.fired or view.kind(unit) == "sam" for unit in enemies):
                    raise Illegal(f"no flak in {site} has been spotted, or has fired in this phase", "35")

    def describe(self, view: State, side: Side) -> Iterable[str]:
        site = self.site(view, side)
        for squadron in air.flying(view, self.units):
            extended = air.is_extended(view, squadron, self.mission, site)
            value = air.value_of(view, squadron, "strike", extended=extended)
            note = f"{squadron.name}: {air.flight_path(view, squadron, site)[0]} megahexes"
            note += f"{', at extended radius' if extended else ''}, strike {value}"
            if self.mission == "strike" and value:
                modifier = strikes.strike_modifier(view, view.units_in(site, other(side)))
                note += f"; {chances_in_words(view.tables.chances('ground-strike', value, modifier))}"
            yield f"{note}."

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        site = self.site(state, side)
        package = Package(side, self.mission, site, list(self.units), list(self.escorts), group_size=self.groups)
        package.group = group_at(state, side, self.target)
        match self.mission:
            case "strike" | "interdict":
                yield from strikes.strike(state, package, self.aim, self.target, blind=is_blind(state, side, site))
            case "naval":
                yield from naval_strike(state, package, enemy_fleet(state, side, self.target), self.sector, self.pulses)
            case _:
                effects = {"sead": strikes.suppress, "weasel": strikes.weasel, "mine": strikes.mine}
                yield from effects.get(self.mission, strikes.recon)(state, package)
        for name in self.units if self.land else ():
            squadron, base = state.squadrons.get(name), base_named(state, self.land or "")
            if squadron and squadron.used and air.is_base_for(state, squadron, base):
                air.rebase(state, squadron, base)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        squadron = view.squadrons.get(actor or "")
        if squadron is None or squadron.used or air.is_helicopter(view, squadron):
            return
        for mission in get_args(Offensive):
            for target in likely_targets(view, side, mission):
                if air.is_able(view, squadron, mission, view.position(target)):
                    site = view.position(target)
                    yield option_at(view, cls([squadron.name], mission, target), site, mission)


def require_minable(view: State, site: str, nations: list[str]) -> None:
    if site not in view.grid or not view.geo.navigable(site):
        raise Illegal("mines are laid in a sea or coastal hex of the map", "31.4.1")
    port = view.geo.bases.get(site)
    involved = [*nations, port.nation] if port and port.port else nations
    if not all(politics.is_belligerent(view, nation) for nation in involved):
        raise Illegal("a country at peace neither lays mines nor has its ports mined", "40.3")


def likely_targets(view: State, side: Side, mission: Offensive) -> list[str]:
    geo, enemy = view.geo, other(side)
    stacks = list(dict.fromkeys(unit.at for unit in view.units_of(enemy)))
    bases = [site for site in geo.bases if controller(view, site) == enemy]
    match mission:
        case "naval":
            return names_of(view.fleets_of(enemy))
        case "interdict":
            return [path[len(path) // 2] for path in view.head_paths.values() if path]
        case "mine":
            return [site for site in bases if geo.bases[site].port]
        case "strike":
            return list(dict.fromkeys(stacks + bases))
    return stacks


Moment = Literal["start", "ground", "naval"]
_MOST_MISSIONS = 20


class Missions(AirPolicy):
    kinds: list[Literal["none", "recon", "sead", "weasel", "strike", "interdict", "naval"]] = []
    flights: int = 2
    within: int | None = None
    of: Hex | None = None
    road: bool = False

    syntax = "missions [{kinds}] [flights {flights}] [within {within} of {of}] [?road only on roads]"
    help = (
        "What you fly in the enemy's phase, in the order named: at each unit or fleet that finishes moving, and "
        "`interdict` as the phase begins. Limit it to so many hexes from a hex, or to units in Road Mode."
    )
    example = "missions interdict strike flights 3 within 8 of I4030"


class Watching(Decision[State]):
    moment: Moment
    mover: str
    flown: list[str]
    accepts, standing = (Fly, Ferry, Hold), Missions

    def prompt(self, view: State) -> str:
        when = f"{self.mover} has moved" if self.mover else "The enemy's movement phase is beginning"
        return f"{when}. You may fly a mission now, or hold."

    def actors(self, view: State) -> list[str]:
        return [each.name for each in view.squadrons_of(self.side) if not each.used and not each.area]

    def options(self, view: State, actor: str | None) -> Iterable[Option]:
        if actor is None:
            return [Option(Hold())]
        offers = (*Fly.options(view, self.side, actor), *Ferry.options(view, self.side, actor))
        return [option for option in offers if self._is_timely(option.order)]

    def _is_timely(self, order: Order) -> bool:
        """Tell whether a mission may fly now. Strikes and recon cannot follow a fleet's move (29.10.1, 35.1.1)."""
        return not (self.moment == "naval" and isinstance(order, Fly) and order.mission in ("strike", "recon", "mine"))

    def verify(self, view: State, order: OilCommand) -> Order:
        if not self._is_timely(order):
            raise Illegal("that mission must wait for a combat unit to move", "29.10.1")
        return order.check(view, self.side)

    def _targets(self, view: State, kind: Offensive, policy: Missions) -> Iterator[str]:
        if kind == "interdict":
            paths = [path for head, path in view.head_paths.items() if head not in view.cut_heads]
            yield from (site for path in paths for site in path[3::6] if self.moment == "start")
        elif (kind == "naval") == (self.moment == "naval") and self.mover in view.units | view.fleets:
            site, grid, unit = view.position(self.mover), view.grid, view.units.get(self.mover)
            near = not policy.of or (site in grid and grid.distance(site, policy.of) <= (policy.within or 0))
            if near and not (policy.road and unit and unit.mode != "road"):
                yield self.mover
        elif kind == "naval" and self.moment == "start" and not policy.of:
            yield from (name for name in likely_targets(view, self.side, kind) if view.fleets[name].route)

    def decide(self, view: State, policy: Missions) -> Order:
        for kind in policy.kinds:
            if kind in get_args(Offensive) and kind != "none" and kind not in self.flown:
                for target in self._targets(view, kind, policy):
                    if order := package_for(view, self.side, kind, target, policy.flights):
                        return order
        return Hold()


def package_for(view: State, side: Side, mission: Offensive, target: str, flights: int) -> Fly | None:
    """Build a legal mission from the best strikers, escorted by fighters that hold an area within reach."""
    site = view.position(target)
    enemy = enemy_at(view, side, site) if mission in ("strike", "sead") else None
    names = air.best_for(view, side, mission, site, 1 if mission == "recon" else min(flights, 6), enemy)
    rows = [view.pack.squadrons[name] for name in names]
    names = [row.name for row in rows if row.strike >= row.attack or mission in ("recon", "weasel", "naval")]
    if not names:
        return None
    jammers = (each for each in view.squadrons_of(side) if view.role(each) == "ecm")
    names += [each.name for each in jammers if len(names) > 1 and air.is_able(view, each, mission, site, enemy)][:1]
    escorts = air.best_for(view, side, "escort", site, 2) if mission != "recon" else []
    order = Fly(names, mission, target, [name for name in escorts if view.squadrons[name].area])
    return order if order.is_legal(view, side) else None


def offer_missions(state: State, moment: Moment, mover: str = "") -> Flow[None]:
    side, flown = other(state.phasing), list[str]()
    while state.has_air_force(side) and len(flown) < _MOST_MISSIONS:
        order = yield from ask(side, Watching(side, moment, mover, list(flown)))
        if isinstance(order, Hold):
            return
        flown.append(order.mission if isinstance(order, Fly) else "ferry")
        yield from order.carry_out(state, side)
