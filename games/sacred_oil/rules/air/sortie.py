"""Takes every mission through take-off, weather, announcement, interception and flak (29.10.2)."""

from collections.abc import Iterable, Iterator

from games.kit.events import Event
from games.kit.flow import Flow, tell
from games.kit.scene import Trace
from games.kit.sides import ALL, Side, other
from games.kit.units import names_of
from games.sacred_oil.rules.air import flak
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.interception import offer_interception
from games.sacred_oil.rules.air.package import Package, TurnedBack, offer_abort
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
        package.extended += [squadron.name] if air.is_extended(state, squadron, task, package.site) else []
        air.draw_stores(state, squadron)
        squadron.used = not squadron.area
    package.stealth = all("Sh" in state.aircraft(squadron).codes for squadron in squadrons)
    return True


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
        for zone in air.flight_path(state, squadron, package.site)[1]:
            if zone != target and air_owner(state, zone) == other(package.side):
                passing.setdefault(zone, []).append(squadron.name)
    for zone, those in passing.items():
        yield from offer_interception(state, package, zone, those, at_target=False)
    yield from offer_interception(state, package, target, names, at_target=True)


def flak_modifier(state: State, package: Package) -> int | None:
    """Return what ECM, Wild Weasels and stealth add to the flak's die; None if it cannot fire at all (29.23.2)."""
    faction, modifier = state.factions[package.side], 0
    if package.stealth and faction.stealth_missions == 1:
        return None
    if package.stealth:
        modifier += 10 if faction.stealth_missions <= 3 else 8
    if package.ecm:
        modifier += state.pack.charts.flak_ecm[state.alliance(state.pack.squadrons[package.ecm[0]].nation) != "nato"]
    return modifier + _WEASEL * (state.geo.zone(package.site) in faction.weasels)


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
    groups, modifier = package.groups(state), flak_modifier(state, package)
    over = state.geo.zone(package.site) if package.mission == "weasel" else package.site
    keep = (yield from flak.ask_to_fire(state, other(package.side), over)) if groups else None
    for group in groups if keep is not None and modifier is not None else ():
        for battery in list(_batteries(state, package, group, keep or 0)):
            yield from flak.shoot(state, battery, air.flying(state, names_of(group)), modifier or 0)
    return [left for group in groups if (left := air.flying(state, names_of(group)))]


def fly_out(state: State, package: Package) -> Flow[list[list[Squadron]]]:
    """Take off, face interception and flak, and return the air groups that reach the target."""
    if not (yield from take_off(state, package)):
        return []
    yield from fly_to_target(state, package)
    return (yield from fly_through_flak(state, package))


def strike_value(state: State, package: Package, squadrons: list[Squadron]) -> int:
    return sum(air.value_of(state, each, "strike", extended=each.name in package.extended) for each in squadrons)
