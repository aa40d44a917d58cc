"""Ferries squadrons (29.13), evacuates them (32.1.4), merges them (29.6) and replaces their losses (24.2)."""

from collections.abc import Iterable
from typing import Literal, Self

from games.kit.commands import Decision
from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Hex, Unit
from games.kit.flow import Flow, ask, tell
from games.kit.orders import Hold, Order
from games.kit.questions import Option
from games.kit.sides import Side, other
from games.sacred_oil.geography import BARRED
from games.sacred_oil.rules.air import squadrons as air
from games.sacred_oil.rules.air.helicopters import Flight, lift_off, plan_route
from games.sacred_oil.rules.commands import AirCommand, AirPolicy, Site, option_at
from games.sacred_oil.rules.land.formations import require_preparation
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.land.supply import Supply
from games.sacred_oil.rules.sea.detection import air_owner
from games.sacred_oil.rules.theatre.bases import airfields, has_airfield, is_home_base
from games.sacred_oil.state import Squadron, State

_OFFERED = 8


class Ferry(AirCommand):
    units: list[Unit]
    to: Site
    via: list[Site] = []
    high: bool = False
    low: list[Hex] = []

    syntax = "ferry {units} to {to} [via {via}] [high] [low {low}]"
    help = "Move squadrons to another base. Aircraft go any distance; helicopters fly there hex by hex."
    example = "ferry F-15/1 to Dhahran"
    wording = "rebase|transfer|fly|move|redeploy|relocate|send"

    def check(self, view: State, side: Side) -> Self:
        require_distinct(self.units)
        site, trial = air.base_named(view, self.to), view
        for squadron in [air.own_squadron(view, side, name) for name in self.units]:
            air.require_ready(view, squadron, "ferry")
            if squadron.at == site or not air.is_base_for(trial, squadron, site):
                raise Illegal(f"{view.geo.label(site)} is not another base that {squadron.name} can use", "29.1")
            if not air.is_helicopter(view, squadron):
                if other(side) in (air_owner(view, view.position(end)) for end in (squadron.at, site)):
                    raise Illegal("a ferry flight cannot begin or end under enemy air superiority", "29.13")
                if air.flight_path(view, squadron, view.position(site))[0] >= BARRED:
                    raise Illegal(f"{squadron.name} has no way there through air space that is open to it", "40.2")
            elif side != view.phasing and not view.revealed:
                raise Illegal("helicopters ferry in their own side's phase, or from an assault", "30.1")
            else:
                plan_route(view, [squadron], [*self.via, site], high=self.high, low=self.low)
            trial = trial.changed(squadrons=trial.squadrons | {squadron.name: Squadron(squadron.name, side, site)})
        return self.but(to=site)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        for squadron in [state.squadrons[name] for name in self.units]:
            if air.is_helicopter(state, squadron):
                route = plan_route(state, [squadron], [*self.via, self.to], high=self.high, low=self.low)
                if not (yield from lift_off(state, [squadron], route, ferry=True)):
                    continue
                yield from Flight(state, [squadron], route).follow([site for leg in route.legs for site in leg])
            squadron.used = True
            if squadron.name in state.squadrons:
                air.rebase(state, squadron, self.to)
                yield from tell(side, Prepared([squadron.name], f"ferries to {state.geo.label(self.to)}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        sites = air.bases_for(view, view.squadrons[actor])[:_OFFERED] if actor in view.squadrons else []
        return [option_at(view, cls([actor or ""], site), site, "ferry") for site in sites]


def escape_flight(view: State, squadron: Squadron) -> Ferry | None:
    """Return a ferry order to the nearest base in reach, preferring one that missions can be flown from."""
    nation = view.nation(squadron)
    sites = air.bases_near(view, squadron, squadron.at)
    sites.sort(key=lambda site: not (air.is_safe_airfield(view, site, nation) and is_home_base(view, site, nation)))
    orders = (Ferry([squadron.name], site) for site in sites)
    return next((order for order in orders if order.is_legal(view, squadron.side)), None)


def rescues(view: State, side: Side) -> list[Ferry]:
    """Return a flight for each helicopter squadron that has lost its base, and can still reach another (30.2)."""
    helicopters = (each for each in view.squadrons_of(side) if air.is_helicopter(view, each) and not each.used)
    return [order for each in helicopters if not air.has_base(view, each) and (order := escape_flight(view, each))]


class Evacuation(AirPolicy):
    when: Literal["always", "never"] = "always"

    syntax = "evacuate {when}"
    help = "Whether squadrons that can still fly leave a base as it is assaulted."
    example = "evacuate never"


class Evacuating(Decision[State]):
    site: str
    accepts, standing = (Ferry, Hold), Evacuation

    def prompt(self, view: State) -> str:
        return f"{view.geo.label(self.site)} is assaulted. Squadrons caught there are lost: ferry any away, or hold."

    def choices(self, view: State) -> Iterable[Option]:
        based = (each for each in view.squadrons_of(self.side) if each.at == self.site and not each.used)
        return (Option(order) for squadron in based if (order := escape_flight(view, squadron)))

    def verify(self, view: State, order: Ferry) -> Ferry:
        for squadron in [air.own_squadron(view, self.side, name) for name in order.units]:
            if air.is_helicopter(view, squadron) and squadron.at != self.site:
                raise Illegal("in the enemy's phase, helicopters ferry only from the place assaulted", "32.1.4")
        return order.check(view.changed(revealed=view.revealed or [self.site]), self.side)

    def decide(self, view: State, policy: Evacuation) -> Order:
        return next((option.order for option in self.choices(view) if policy.when == "always"), Hold())


def evacuate(state: State, side: Side, site: str) -> Flow[None]:
    """Let a side ferry squadrons out of an assaulted site. It is asked even if none is there, which is secret."""
    in_sight = site in state.grid and any(each.at == site for each in state.squadrons_of(side))
    asked = in_sight or has_airfield(state, site, side) or site in state.geo.boxes
    while asked and isinstance(order := (yield from ask(side, Evacuating(side, site))), Ferry):
        yield from order.carry_out(state, side)


class Merge(AirCommand):
    unit: Unit
    into: Unit

    syntax = "merge {unit} into {into}"
    help = "Before anything moves, make one full squadron of two that have each lost a step, at the same base."
    example = "merge MiG-23/2 into MiG-23/1"
    opens_movement = False

    def check(self, view: State, side: Side) -> Self:
        require_preparation(view, "mergers", "29.6")
        require_distinct([self.unit, self.into])
        pair = [air.own_squadron(view, side, name) for name in (self.unit, self.into)]
        kinds = {(view.aircraft(each).model, view.nation(each), each.at) for each in pair}
        if len(kinds) > 1 or not all(each.lost and not each.area for each in pair):
            raise Illegal("both must be of one type and nation, at one base, with a step lost", "29.6")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        gone, kept = state.squadrons.pop(self.unit), state.squadrons[self.into]
        kept.lost, kept.damaged, kept.used = 0, kept.damaged + gone.damaged, kept.used or gone.used
        state.secrets[side].lost.append(gone.name)
        yield from tell(side, Prepared([gone.name], f"merges into {kept.name}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        worn = [each.name for each in view.squadrons_of(side) if each.lost]
        return [Option(cls(actor, name)) for name in worn] if actor in worn else []


class Reequip(AirCommand):
    unit: Unit
    at: Site | None = None

    syntax = "reequip {unit} [at {at}]"
    help = "Before anything moves, spend an air replacement point on a Soviet squadron, even a destroyed one."
    example = "reequip MiG-23/1"
    wording = "re-equip|rebuild"
    opens_movement = False

    def check(self, view: State, side: Side) -> Self:
        require_preparation(view, "replacements", "24")
        row, squadron = view.pack.squadrons.get(self.unit), view.squadrons.get(self.unit)
        has_losses = squadron.lost if squadron else self.unit in view.secrets[side].lost
        if row is None or row.nation != "SU" or not has_losses:
            raise Illegal("air replacements go to Soviet squadrons that have lost a step", "24.2")
        if not view.secrets[side].air_replacements.get(row.role):
            raise Illegal(f"you have no replacement point for a {row.role} squadron", "24.2")
        sites = [squadron.at] if squadron else [view.position(self.at)] if self.at else airfields(view, side)
        for site in sites:
            supplied = squadron is not None or Supply.serving(view, row.nation).of_site(site).status == "general"
            usable = supplied and (squadron or (site in view.geo.bases and is_home_base(view, site, "SU")))
            if usable and air.is_safe_airfield(view, site, row.nation):
                return self.but(at=site)
        raise Illegal("it needs an undamaged airfield that the enemy does not threaten", "24.2")

    @classmethod
    def is_usable(cls, view: State, side: Side) -> bool:
        return bool(view.secrets[side].air_replacements)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        row, secrets = state.pack.squadrons[self.unit], state.secrets[side]
        secrets.air_replacements[row.role] -= 1
        if self.unit in secrets.lost:
            secrets.lost.remove(self.unit)
            state.squadrons[self.unit] = Squadron(self.unit, side, self.at or "", lost=row.steps)
        state.squadrons[self.unit].lost -= 1
        yield from tell(side, Prepared([self.unit], "receives a step of new aircraft"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        names = [actor] if actor else view.secrets[side].lost
        return [Option(cls(name)) for name in names if name in view.pack.squadrons]
