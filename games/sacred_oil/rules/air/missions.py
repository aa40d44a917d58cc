"""Flies offensive missions, in a side's own movement phase or in the enemy's (29.10.1)."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self, get_args

from games.kit.errors import Illegal
from games.kit.fields import Unit
from games.kit.flow import Flow
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.kit.units import names_of
from games.sacred_oil.components import LEADERS
from games.sacred_oil.rules.air import sortie, strikes
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.line_up import GROUP_SIZE
from games.sacred_oil.rules.air.package import Package, require_package
from games.sacred_oil.rules.air.sortie import AimedMission
from games.sacred_oil.rules.air.squadrons import base_named
from games.sacred_oil.rules.air.strikes import Aim, group_at, is_blind
from games.sacred_oil.rules.commands import NOBODY, Site, option_at
from games.sacred_oil.rules.sea.air_attack import describe_attack, naval_strike
from games.sacred_oil.rules.sea.detection import air_owner, is_submarine
from games.sacred_oil.rules.sea.ships import enemy_fleet
from games.sacred_oil.rules.theatre import politics
from games.sacred_oil.rules.theatre.bases import bridges_at
from games.sacred_oil.rules.theatre.nuclear import require_air_delivery, require_pulses
from games.sacred_oil.rules.theatre.politics import at_war, controller, country_of, enemy_nation
from games.sacred_oil.state import Sector, State
from games.sacred_oil.tables import chances_in_words, modifiers_in_words

Offensive = Literal["strike", "sead", "weasel", "recon", "interdict", "mine", "naval"]
_OPTIONS = {"weasel": "wild-weasels", "recon": "reconnaissance"}


def enemy_at(view: State, side: Side, site: str, nation: str = "") -> str | None:
    """Return the nation that an attack on a site would hit, or None for one's own ground in a war."""
    foe, country = enemy_nation(view, nation or LEADERS[side], site), country_of(view, site)
    neutral = country in view.pack.nations and not politics.may_act(view, country)
    return foe if view.units_in(site, other(side)) or neutral or (country and controller(view, site) != side) else None


class Fly(AimedMission):
    units: list[Unit]
    mission: Offensive
    target: Site
    escorts: list[Unit] = []
    aim: Aim = "units"
    sector: Sector = "core"
    groups: int = GROUP_SIZE
    pulses: int = 0
    land: Site | None = None
    via: list[Site] = []
    meanwhile: bool = False

    syntax = (
        "fly {units} {mission} {target} [escort {escorts}] [aim {aim}] [sector {sector}] [in groups of {groups}] "
        "[pulses {pulses}] [land {land}] [via {via}] [meanwhile]"
    )
    help = (
        "Fly a mission against a hex, a box, an enemy unit or, for `naval`, a fleet. Squadrons line up and form air "
        "groups in the order named; name an ECM squadron among them. The enemy is not told the kind of mission. "
        "With `meanwhile`, a naval strike does not end the move in progress."
    )
    example = "fly F-111/1 F-111/2 EF-111/1 strike I4030 escort F-15/1 aim airfield"
    wording = (
        "send; strike|bomb|attack|hit|raid|airstrike|air strike > strike; suppress > sead; interdict > interdict; "
        "recon|reconnoitre|reconnoiter|scout|photograph > recon; mine > mine; reconnaissance|recce = recon; "
        "interdiction = interdict; anti-ship|antiship = naval; airbase|air base|runway = airfield; "
        "harbour|harbor = port"
    )
    mover_field = NOBODY  # A kind of mission that did not wait for a move to end would give itself away.

    def mover(self) -> str | None:
        return None if self.meanwhile else super().mover()

    def _waypoints(self, view: State) -> list[str]:
        return [view.position(site) for site in self.via]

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
        if self.meanwhile and self.mission != "naval":
            raise Illegal("only a naval strike is flown in the middle of a move", "29.19.1")
        site, via = self.site(view, side), self._waypoints(view)
        require_package(view, side, self.mission, site, self.units, self.escorts, self._enemy(view, side, site), via)
        self._require_target(view, side, site)
        if self.pulses:
            if self.mission != "naval":
                raise Illegal("nuclear strikes on land are made in their own phase", "27.1", 'Use "nuke".')
            require_air_delivery(view, self.units)
            require_pulses(view, side, "air", self.pulses)
        if self.land:
            air.require_landing(view, self.units, self.mission, site, base_named(view, self.land), via)
        return self

    def targets_near(self, view: State, side: Side, site: str) -> Iterable[str]:
        return (
            names_of(view.fleets_of(other(side))) if self.mission == "naval" else super().targets_near(view, side, site)
        )

    def _site_over(self, view: State, side: Side, zone: str) -> str:
        """Return the target's site, which for a convoy is where its route crosses a zone."""
        route = enemy_fleet(view, side, self.target).route if self.mission == "naval" else []
        return next((site for site in route if view.geo.zone(site) == zone), view.position(self.target))

    def require_target(self, view: State, side: Side, target: str, zone: str) -> None:
        order = self.but(target=target, units=[name for name in self.units if name in view.squadrons])
        site = order._site_over(view, side, zone)
        sortie.require_within(view, site, zone)
        order._require_target(view, side, site)
        if enemy := order._enemy(view, side, site):
            for squadron in air.flying(view, order.units):
                air.require_war(view, squadron, enemy)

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
        site, via, values = self.site(view, side), self._waypoints(view), []
        group = group_at(view, side, self.target)
        struck = [unit for unit in view.units_in(site, other(side)) if unit.name in group or not group]
        for squadron in air.flying(view, self.units):
            extended = air.is_extended(view, squadron, self.mission, site, via)
            value = air.value_of(view, squadron, "strike", extended=extended)
            length, zones = air.flight_path(view, squadron, site, via)
            note = f"{squadron.name}: {length} megahexes{', at extended radius' if extended else ''}, strike {value}"
            if self.mission in ("strike", "interdict") and value:
                modifiers = strikes.strike_modifiers(view, struck) if self.mission == "strike" else {}
                note += _chances(view, "ground-strike", value, modifiers)
            if held := [zone for zone in zones if air_owner(view, zone) == other(side)]:
                note += f"; under enemy air superiority over {', '.join(held)}"
            values += [value] * (view.role(squadron) != "ecm")
            yield f"{note}."
        for start in range(0, len(values), self.groups) if self.mission == "sead" else ():
            total = sum(values[start : start + self.groups])
            chances = _chances(view, "sead", total, strikes.sead_modifiers(view, self.units))
            yield f"An air group of strike {total}{chances}."
        if self.mission == "naval":
            yield from describe_attack(view, side, enemy_fleet(view, side, self.target), site, values)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        package = Package(side, self.mission, self.site(state, side), list(self.units), list(self.escorts))
        package.group_size, package.via = self.groups, self._waypoints(state)
        if (yield from sortie.take_off(state, package)):
            yield from sortie.fly_to_target(state, package)
            target = None if self.mission in ("weasel", "recon") else (yield from sortie.pinpoint(state, package, self))
            order = self.but(target=target or self.target)
            package.site = order._site_over(state, side, state.geo.zone(package.site)) if target else package.site
            yield from order._attack(state, package)
        yield from sortie.fly_home(state, package, self.units, self.land)

    def _attack(self, state: State, package: Package) -> Flow[None]:
        side = package.side
        if self.mission == "naval":
            fleet = enemy_fleet(state, side, self.target)
            yield from naval_strike(state, package, fleet, self.sector, self.pulses, self.target)
            return
        package.group = group_at(state, side, self.target)
        groups = yield from sortie.fly_through_flak(state, package)
        if self.mission in ("strike", "interdict"):
            yield from strikes.strike(state, package, groups, self.aim, self.target)
        elif self.mission == "sead":
            yield from strikes.suppress(state, package, groups, self.target)
        else:
            effects = {"weasel": strikes.weasel, "mine": strikes.mine, "recon": strikes.recon}
            yield from effects[self.mission](state, package, groups)

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterator[Option]:
        squadron = view.squadrons.get(actor or "")
        if squadron is None or squadron.used or air.is_helicopter(view, squadron):
            return
        moving = side == view.phasing and bool(view.movers)
        for mission in get_args(Offensive):
            for target in likely_targets(view, side, mission):
                if air.is_able(view, squadron, mission, view.position(target)):
                    site = view.position(target)
                    order = cls([squadron.name], mission, target, meanwhile=mission == "naval" and moving)
                    yield option_at(view, order, site, mission)
                    if mission == "strike" and set(bridges_at(view, site)) - set(view.damaged):
                        yield option_at(view, order.but(aim="bridge"), site, "bridge")


def _chances(view: State, table: str, value: int, modifiers: dict[str, int]) -> str:
    chances = view.tables.chances(table, value, sum(modifiers.values()))
    return f"{modifiers_in_words(modifiers)}; {chances_in_words(chances)}"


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
