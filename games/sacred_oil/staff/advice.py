"""Pairs an order of the staff with what it is for."""

from collections.abc import Iterable
from typing import NamedTuple

from games.kit.sides import Side
from games.sacred_oil.rules.commands import OilCommand
from games.sacred_oil.state import State


class Advice(NamedTuple):
    purpose: str
    order: OilCommand


def first_legal(view: State, side: Side, orders: Iterable[OilCommand]) -> OilCommand | None:
    return next((order for order in orders if order.is_legal(view, side)), None)


def advised(purpose: str, order: OilCommand | None) -> Advice | None:
    return Advice(purpose, order) if order else None


def place_name(view: State, site: str) -> str:
    """Return a hex's town, or else its number."""
    return (view.geo.board.hexes[site].name if site in view.grid else "") or site
