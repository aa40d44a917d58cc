"""Darkness, ice (16.0) and weather (17.0). Outside the campaign it is always a clear summer's day."""

from games.kit.flow import Flow, tell
from games.kit.sides import ALL
from games.second_fleet.events import Announced
from games.second_fleet.state import State
from games.second_fleet.units import die


def is_dark(state: State, hex: str) -> bool:
    """Each period after the first has one more turn of daylight (16.1)."""
    daylight = state.period - 1
    if state.period == 1 and state.pack.zones[state.zone_of(hex)].winter_daylight:
        daylight = 1
    return (state.turn - 1) % 3 >= daylight


def terrain_of(state: State, hex: str) -> str:
    """Drift ice freezes in period 1 and melts in period 4 (16.2)."""
    terrain = state.board.terrain[hex]
    if terrain == "drift-ice":
        return {1: "pack-ice", 4: "sea"}.get(state.period, terrain)
    return terrain


def weather_in(state: State, hex: str) -> str:
    return state.weather.get(state.zone_of(hex), "clear") if state.weather else "clear"


def is_fiord(state: State, hex: str) -> bool:
    return "fiord" in state.board.features[hex]


def roll_zones(state: State, why: str) -> Flow[list[str]]:
    return list(state.pack.charts.zone_table[(yield from die(why))])


def titles(state: State, zones: list[str]) -> str:
    return " and ".join(state.pack.zones[zone].title for zone in zones)


def roll_weather(state: State) -> Flow[None]:
    """The weather for the day's three turns (17.0)."""
    roll = yield from die("weather")
    weather = state.pack.charts.weather[state.period - 1][roll]
    zones = [] if weather == "clear" else (yield from roll_zones(state, f"zones of the {weather}"))
    state.weather = dict.fromkeys(zones, weather)
    yield from tell(ALL, Announced(f"Weather, die {roll}: {weather} in {titles(state, zones) or 'every zone'}."))
