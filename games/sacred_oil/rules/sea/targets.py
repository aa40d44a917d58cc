"""Lets an attacker choose a sector of a task force, and a ship (29.19.2, 31.11.1, 31.12.1)."""

from games.kit.flow import Flow
from games.kit.sides import other
from games.kit.units import names_of
from games.sacred_oil.rules.air.choices import ChoosingTarget, choose
from games.sacred_oil.rules.sea import ships as naval
from games.sacred_oil.rules.sea.detection import SECTORS, is_task_force
from games.sacred_oil.state import Fleet, Sector, Ship, State


def nearest_first(sector: Sector) -> list[Sector]:
    return sorted(SECTORS, key=lambda each: abs(SECTORS.index(each) - SECTORS.index(sector)))


def choose_sector(state: State, fleet: Fleet, wanted: Sector, attacker: str) -> Flow[Sector]:
    """Let an attacker declare a sector, and another each time that it proves empty (31.12.1)."""
    left = {str(each): each for each in nearest_first(wanted)}
    asking = f"Which sector of {fleet.name} does {attacker} attack?"
    while is_task_force(fleet):
        question = ChoosingTarget(other(fleet.side), asking, list(left), next(iter(left)), attacker)
        if naval.in_sector(state, fleet, sector := left.pop((yield from choose(question)))):
            return sector
        asking = f"The {sector} sector of {fleet.name} is empty. Which does {attacker} attack?"
    return "core"


def choose_ship(state: State, ships: list[Ship], asking: str, attacker: str, named: str = "") -> Flow[Ship]:
    """Let an attacker choose among enemy ships: by default the one that his order named, or else the most valuable."""
    best = max(ships, key=lambda ship: (ship.name == named, naval.target_value(state, ship)))
    question = ChoosingTarget(other(best.side), asking, sorted(names_of(ships)), best.name, attacker)
    return state.ships[(yield from choose(question))]
