"""Sets NATO up across the Pact's roads."""

from msgspec.structs import replace

from games.fifth_corps.rules.deployment import PlaceUnit, sites, to_place, with_ready_deployment
from games.fifth_corps.rules.terrain import Ground
from games.fifth_corps.staff.plans import StaffPlan
from games.fifth_corps.staff.posts import Posts
from games.fifth_corps.state import NATO, State, Unit
from games.kit.staff import Chance, Purpose, StaffLines

_IN_LINE, _OUT_OF_LINE = 30, 4
"""What it is worth to fill a gap in the line, and how much less for each hex from its place and each row aside."""


def deployment(view: State, plan: StaffPlan) -> StaffLines:
    """Place each unit on the best free roadblock of its area, and then again when all the others are known."""
    places, units, chance = dict[str, str](), dict(view.units), Chance(view.secrets.lot)
    waiting = [unit for unit in to_place(view) if not (unit.is_support or unit.frozen)]
    troops = sorted((unit for unit in waiting if unit.kind != "static"), key=lambda u: (u.territorial, -u.defence))
    for unit in troops * 2:
        places.pop(unit.name, None)
        units[unit.name] = unit
        if hex := _site(Posts(Ground(replace(view, units=units).with_pack(view.pack)), plan), unit, places):
            places[unit.name], units[unit.name] = hex, replace(unit, hex=hex, status="map")
    posts = Posts(Ground(replace(view, units=units).with_pack(view.pack)), plan)
    for unit in (unit for unit in waiting if unit.kind == "static"):
        # The private lot keeps the Pact from working out where they hide.
        worth = {hex: (0.1 + posts.traffic.get(hex, 0)) * chance.random() for hex in sites(posts.ground, unit, places)}
        places |= {unit.name: max(worth, key=worth.__getitem__)} if worth else {}
    orders = [PlaceUnit(name, hex) for name, hex in with_ready_deployment(view, places).items()]
    return [Purpose("Cover the roads from the border"), *orders]


def _site(posts: Posts, unit: Unit, places: dict[str, str]) -> str:
    ground, grid = posts.ground, posts.ground.grid
    worth = {hex: posts.roadblocks.get(hex, 0) for hex in sites(ground, unit, places)}
    closed = {*ground.zone(NATO), *ground.stacks}
    for post in (post for post in posts.line if post not in closed):
        for hex in grid.within(post, 3):
            if hex in worth:
                aside = abs(grid.coordinates[hex][0] - grid.coordinates[post][0])
                worth[hex] += max(0, _IN_LINE - _OUT_OF_LINE * (grid.distance(hex, post) + aside))
    return max(worth, key=worth.__getitem__) if any(worth.values()) else ""
