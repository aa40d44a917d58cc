"""Forms, changes and disbands task forces (31.5)."""

from collections.abc import Iterable
from typing import Self

from games.kit.errors import Illegal, require_distinct
from games.kit.fields import Unit
from games.kit.flow import Flow, tell
from games.kit.questions import Option
from games.kit.sides import Side
from games.sacred_oil.components import FLEET_NAMES
from games.sacred_oil.rules.commands import SeaCommand
from games.sacred_oil.rules.land.modes import Prepared
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import SECTORS, is_task_force
from games.sacred_oil.rules.theatre.politics import require_active
from games.sacred_oil.state import Fleet, Sector, Ship, State

MOST_SHIPS, _JOINING = 15, 2


def own_ship(view: State, side: Side, name: str) -> Ship:
    if name not in view.ships or view.ships[name].side != side:
        raise Illegal(f"{name} is not a ship that you have in play", "31")
    return view.ships[name]


def can_join(view: State, name: str) -> bool:
    row = view.pack.ships[name]
    return not row.flotilla and not view.pack.ship_types[row.type].submarine


def require_joiners(view: State, names: list[str], already: int = 0) -> None:
    require_distinct(names)
    if loners := [name for name in names if not can_join(view, name)]:
        raise Illegal(f"{loners[0]} cannot be part of a task force", "31.1.1")
    if already + len(names) > MOST_SHIPS:
        raise Illegal("a task force has 15 ships at most", "31.5.1")


def spare_name(view: State, side: Side) -> str | None:
    return next((name for name in FLEET_NAMES[side] if name not in view.fleets), None)


def _lone(view: State, side: Side, name: str) -> Fleet:
    fleet = view.fleets[own_ship(view, side, name).fleet]
    require_active(view, name)
    if is_task_force(fleet):
        raise Illegal(f"{name} is in {fleet.name}", "31.5.3", f'Write "detach {name}" first.')
    return fleet


def _are_together(view: State, fleets: list[Fleet]) -> bool:
    return len({(fleet.at if fleet.docked else view.geo.zone(fleet.at), fleet.docked) for fleet in fleets}) == 1


class Form(SeaCommand):
    name: Unit
    ships: list[Unit]

    syntax = "form {name} with {ships}"
    help = "Make a task force of ships in one megahex or port. The US has TF-1 to TF-8, the Soviets KUG-1 to KUG-8."
    example = "form TF-2 with Tarawa Kidd"
    group_names = (("task force", "tf"),)

    def check(self, view: State, side: Side) -> Self:
        if self.name not in FLEET_NAMES[side] or self.name in view.fleets:
            raise Illegal(f"{self.name} is not a free task force marker", "31.5.1", f"Use {spare_name(view, side)}.")
        fleets = [_lone(view, side, name) for name in self.ships]
        require_joiners(view, self.ships)
        if not _are_together(view, fleets) or any(naval.allowance(view, f) - f.spent < _JOINING for f in fleets):
            raise Illegal("the ships must be in one megahex or port, each with 2 MP left", "31.5.1")
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        fleets = [state.fleets[name] for name in self.ships]
        left = min(naval.allowance(state, each) - each.spent for each in fleets)
        force = Fleet(self.name, side, fleets[0].at, [], [], fleets[0].docked)
        for name in self.ships:
            naval.add_to_fleet(state, state.ships[name], force)
        force.spent = naval.allowance(state, force) - left
        naval.fill_sectors(state, force)
        yield from tell(side, Prepared([self.name], f"is formed from {', '.join(self.ships)}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        fleet, name = view.fleets.get(actor or ""), spare_name(view, side)
        if fleet is None or name is None or is_task_force(fleet):
            return []
        lone = [each for each in view.fleets_of(side) if not is_task_force(each) and not each.finished]
        names = [each.name for each in lone if _are_together(view, [fleet, each]) and can_join(view, each.name)]
        return [Option(cls(name, names[:MOST_SHIPS]))] if names else []


class Attach(SeaCommand):
    ship: Unit
    force: Unit

    syntax = "attach {ship} to {force}"
    help = "For 2 MP, a ship at sea joins a task force in its megahex that has not moved yet."
    example = "attach Kidd to TF-1"
    wording = "join|add"
    mover_field = "ship"

    def check(self, view: State, side: Side) -> Self:
        lone, force = _lone(view, side, self.ship), naval.free_fleet(view, side, self.force)
        naval.free_fleet(view, side, self.ship)
        require_joiners(view, [self.ship], len(force.ships))
        together_at_sea = not lone.docked and _are_together(view, [lone, force])
        if not is_task_force(force) or not together_at_sea or force.name in view.movers:
            raise Illegal("a ship joins a task force at sea in its megahex, before that has moved", "31.5.2")
        naval.require_points(view, lone, _JOINING, "31.5.2")
        return self.but(force=force.name)

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        force = state.fleets[self.force]
        force.spent = max(force.spent, state.fleets[self.ship].spent + _JOINING)
        naval.add_to_fleet(state, state.ships[self.ship], force)
        naval.fill_sectors(state, force)
        yield from tell(side, Prepared([self.ship], f"joins {force.name}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        lone = actor in view.fleets and actor in view.ships
        return [Option(cls(actor or "", each.name)) for each in view.fleets_of(side) if lone and is_task_force(each)]


class Detach(SeaCommand):
    ships: list[Unit]

    syntax = "detach|disband {ships}"
    help = "Take ships out of their task force, or name it to disband it. If it has moved, they cannot."
    example = "detach Kidd"

    def _ships(self, view: State, side: Side) -> list[Ship]:
        names = [ship for name in self.ships for ship in (view.fleets[name].ships if name in view.fleets else [name])]
        return [own_ship(view, side, name) for name in dict.fromkeys(names)]

    def check(self, view: State, side: Side) -> Self:
        for ship in self._ships(view, side):
            fleet = view.fleets[ship.fleet]
            if not is_task_force(fleet) or fleet.route:
                raise Illegal(f"{ship.name} is not in a task force", "31.5.3")
            if not fleet.docked:
                naval.require_whole_cargo(view, [ship.name])
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        for ship in self._ships(state, side):
            fleet = state.fleets[ship.fleet]
            naval.make_lone(state, ship, fleet.at, docked=fleet.docked, finished=fleet.finished or fleet.spent > 0)
            naval.fill_sectors(state, fleet)
            yield from tell(side, Prepared([ship.name], f"leaves {fleet.name}"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        return [Option(cls([name])) for name in view.fleets[actor].ships] if actor in view.fleets else []


def require_sectors(view: State, sectors: dict[str, Sector]) -> None:
    if any(sector == "outer" and view.pack.ships[name].type not in naval.ESCORTS for name, sector in sectors.items()):
        raise Illegal("only frigates and destroyers take the outer sector", "31.5.6")
    if (filled := set(sectors.values())) != set(SECTORS[: len(filled)]):
        raise Illegal("no sector can be filled beyond an empty one", "31.5.6")


class Station(SeaCommand):
    ships: list[Unit]
    sector: Sector

    syntax = "station {ships} in {sector}"
    help = "Put ships in a sector of their task force or convoy. Only frigates and destroyers go in the outer one."
    example = "station Kidd in inner"
    opens_movement = False

    def check(self, view: State, side: Side) -> Self:
        ships = [own_ship(view, side, name) for name in self.ships]
        fleet = view.fleets[ships[0].fleet]
        if not is_task_force(fleet) or any(ship.fleet != fleet.name for ship in ships):
            raise Illegal("the ships must be in one task force", "31.5.6")
        sectors = {ship.name: ship.sector for ship in view.ships_of(fleet)}
        require_sectors(view, sectors | dict.fromkeys(self.ships, self.sector))
        return self

    def carry_out(self, state: State, side: Side) -> Flow[None]:
        for name in self.ships:
            state.ships[name].sector = self.sector
        yield from tell(side, Prepared(self.ships, f"take(s) station in the {self.sector} sector"))

    @classmethod
    def candidates(cls, view: State, side: Side, actor: str | None) -> Iterable[Option]:
        ships = view.ships_of(view.fleets[actor]) if actor in view.fleets else []
        return [Option(cls([ship.name], sector)) for ship in ships for sector in SECTORS if sector != ship.sector]
