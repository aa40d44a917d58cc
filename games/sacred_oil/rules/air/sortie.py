"""Takes every mission through take-off, weather, announcement, interception and flak (29.10.2)."""

from collections.abc import Iterable, Iterator
from typing import Literal

from games.kit.errors import Illegal, is_allowed
from games.kit.events import Event
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.interception import offer_interception
from games.sacred_oil.rules.air.landing import offer_landing
from games.sacred_oil.rules.air.package import Package, TurnedBack, form_groups, offer_abort
from games.sacred_oil.rules.commands import AirCommand, AirPolicy, RoutineDecision, Site, option_at
from games.sacred_oil.rules.sea.detection import air_owner
from games.sacred_oil.rules.theatre.chemical import is_grounded
from games.sacred_oil.state import Squadron, State
from games.sacred_oil.tables import d20

_WEASEL = 2


class Announced(Event):
    """Tells the enemy all that he learns before he decides whether to intercept."""

    side: Side
    strikers: int
    escorts: int
    zone: str
    says = "A mission of {strikers} squadron(s) with {escorts} escort(s) makes for the megahex or box of {zone}."


class Arrived(Event):
    side: Side
    place: str
    hexes: list[str]
    says = "Its target is {place}."

    def traces(self) -> Iterable[Trace]:
        return [Trace("flight", self.side, self.hexes)] if self.hexes else []


def take_off(state: State, package: Package) -> Flow[bool]:
    """Launch a mission. Return False if nothing gets into the air, or the weather turns it back (25.2, 26.4)."""
    for squadron in air.flying(state, package.strikers + package.escorts):
        if not squadron.area and (yield from is_grounded(state, squadron)):
            package.send_home([squadron.name])
    squadrons = air.flying(state, package.strikers + package.escorts)
    package.ecm = [name for name in package.strikers if state.pack.squadrons[name].role == "ecm"]
    package.strikers = [name for name in package.strikers if name not in package.ecm]
    if not package.strikers:
        return False
    stormy = state.bad_weather and package.mission in air.WEATHER_BOUND and package.site in state.grid
    if stormy and (yield from d20("flying weather", package.side)) <= 10:
        for squadron in squadrons:
            squadron.weathered = True
        yield from tell(package.side, TurnedBack(len(squadrons), "in the bad weather"))
        return False
    for squadron in squadrons:
        task = "escort" if squadron.name in package.escorts else package.mission
        if not air.draw_stores(state, squadron):
            squadron.used = True
            package.send_home([squadron.name])
            package.ecm = [name for name in package.ecm if name != squadron.name]
            yield from tell(package.side, TurnedBack(1, "for want of supply"))
            continue
        package.extended += [squadron.name] * air.is_extended(state, squadron, task, package.site, package.via)
        package.radii[squadron.name] = air.radius_used(state, squadron, task, package.site, package.via)
        squadron.used = not squadron.area
    package.stealth = all("Sh" in state.pack.squadrons[name].codes for name in package.radii)
    return bool(package.strikers)


def fly_to_target(state: State, package: Package) -> Flow[None]:
    """Face interception, except for recon (35.1.2). A stealth mission is counted only after, as that is public."""
    if package.mission != "recon":
        yield from _meet_fighters(state, package)
    state.factions[package.side].stealth_missions += package.stealth


def _meet_fighters(state: State, package: Package) -> Flow[None]:
    """Announce the mission, and offer interception in each enemy area on the way and at the target (29.20)."""
    target, names = state.geo.zone(package.site), package.strikers + package.escorts
    yield from tell(ALL, Announced(package.side, len(package.strikers), len(package.escorts), state.geo.label(target)))
    passing: dict[str, list[str]] = {}
    for squadron in air.flying(state, names):
        for zone in air.flight_path(state, squadron, package.site, package.via)[1]:
            if zone != target and air_owner(state, zone) == other(package.side):
                passing.setdefault(zone, []).append(squadron.name)
    for zone, those in passing.items():
        yield from offer_interception(state, package, zone, those, at_target=False)
    yield from offer_interception(state, package, target, names, at_target=True)


class AimedMission(AirCommand):
    """Names its exact target, which may change once interception is over (29.10.2, 29.14.2, 29.19.2)."""

    def targets_near(self, view: State, side: Side, site: str) -> Iterable[str]:
        """Return what might be made the target in the megahex or box of a site."""
        hexes = view.geo.megahexes.get(view.geo.zone(site))
        return hexes or [unit.name for unit in view.units_in(site, other(side))]

    def require_target(self, view: State, side: Side, target: str, zone: str) -> None:
        """Raise `Illegal` unless the mission, now over a zone, may make this its target."""
        raise NotImplementedError


class Pinpoint(Order):
    target: Site

    syntax = "target {target}"
    help = "Once interception is over, turn a mission to another hex, group or fleet in the same megahex or box."
    example = "target I4031"


class Pinpoints(AirPolicy):
    way: Literal["as-ordered"] = "as-ordered"

    syntax = "pinpoint {way}"
    help = "A mission keeps the target of its order. With `ask` you name the exact target after interception."
    example = "pinpoint as-ordered"


class Pinpointing(RoutineDecision):
    mission: AimedMission
    site: str
    accepts, standing = (Pinpoint, Hold), Pinpoints

    def prompt(self, view: State) -> str:
        return f'"{self.mission}" is past the interceptors. Name another target in its megahex or box, or hold.'

    def choices(self, view: State) -> Iterable[Option]:
        orders = map(Pinpoint, self.mission.targets_near(view, self.side, self.site))
        return [option_at(view, o, view.position(o.target)) for o in orders if is_allowed(self.verify, view, o)]

    def verify(self, view: State, order: Pinpoint) -> Pinpoint:
        self.mission.require_target(view, self.side, order.target, view.geo.zone(self.site))
        return order

    def decide(self, view: State, policy: Pinpoints) -> Order:
        return Hold()


def require_within(view: State, site: str, zone: str) -> None:
    if view.geo.zone(site) != zone:
        raise Illegal(f"{site} is not in the megahex or box that the mission has reached", "29.10.2")


def pinpoint(state: State, package: Package, mission: AimedMission) -> Flow[str | None]:
    """Return the new target, if the owner changes it now that he knows how the interception went."""
    if not package.striking(state):
        return None
    order = yield from ask(package.side, Pinpointing(package.side, mission, package.site))
    return order.target if isinstance(order, Pinpoint) else None


def flak_modifiers(state: State, package: Package) -> dict[str, int] | None:
    """Return what ECM, Wild Weasels and stealth add to the flak's die; None if it cannot fire at all (29.23.2)."""
    faction = state.factions[package.side]
    if package.stealth and faction.stealth_missions == 1:
        return None
    alliances = [state.alliance(state.pack.squadrons[name].nation) for name in package.ecm]
    return {
        "stealth": package.stealth * (10 if faction.stealth_missions <= 3 else 8),
        "ECM": state.pack.charts.flak_ecm["nato" not in alliances] if alliances else 0,
        "Wild Weasels": _WEASEL * (state.geo.zone(package.site) in faction.weasels),
    }


def _batteries(state: State, package: Package, group: list[Squadron], keep: int) -> Iterator[flak.Battery]:
    if package.mission == "weasel":
        return flak.heavy_in(state, group, state.geo.zone(package.site), keep, ships=True)
    found = flak.covering(state, group, package.site, package.group, keep)
    return (battery for battery in found if package.mission != "recon" or battery.rating in flak.HEAVY)


def fly_through_flak(state: State, package: Package) -> Flow[list[list[Squadron]]]:
    """Name the target, let flak fire at each air group, and return the groups that get through."""
    if not package.striking(state):
        return []
    if package.mission not in ("weasel", "support"):
        hexes = [package.site] if package.site in state.grid else []
        yield from tell(ALL, Arrived(package.side, state.geo.label(package.site), hexes))
    yield from offer_abort(package, names_of(package.striking(state)), fighters=False)
    groups, modifiers = (yield from form_groups(state, package)), flak_modifiers(state, package)
    over = state.geo.zone(package.site) if package.mission == "weasel" else package.site
    keep = (yield from flak.ask_to_fire(state, other(package.side), over)) if groups else None
    through = [air.flying(state, group) for group in groups]
    if keep is not None and modifiers is not None:
        for number, group in enumerate(groups):
            shots = flak.shots_at(group, _batteries(state, package, through[number], keep), modifiers)
            through[number] = yield from flak.fire_on_group(state, package, group, shots, keep)
    return [group for group in through if group]


def fly_out(state: State, package: Package) -> Flow[list[list[Squadron]]]:
    """Take off, face interception and flak, and return the air groups that reach the target."""
    if not (yield from take_off(state, package)):
        return []
    yield from fly_to_target(state, package)
    return (yield from fly_through_flak(state, package))


def fly_home(state: State, package: Package, names: Iterable[str] = (), base: str | None = None) -> Flow[None]:
    """End a mission. The squadrons named make for the base ordered, and the owner may then land any elsewhere."""
    for squadron in [state.squadrons[name] for name in names if name in state.squadrons and name in package.radii]:
        if base and air.is_base_for(state, squadron, air.base_named(state, base)):
            air.rebase(state, squadron, air.base_named(state, base))
    yield from offer_landing(state, package.side, package.site, package.radii)


def strike_value(state: State, package: Package, squadrons: list[Squadron]) -> int:
    return sum(air.value_of(state, each, "strike", extended=each.name in package.extended) for each in squadrons)
