"""Rolls the campaign's weather (17.0). In a scenario it is always a clear summer's day."""

from games.kit.dice import d10
from games.kit.flow import Flow
from games.second_fleet.rules.detection import remove_markers
from games.second_fleet.rules.events import announce
from games.second_fleet.state import State


def roll_zones(state: State, why: str) -> Flow[list[str]]:
    return list(state.pack.charts.zone_table[(yield from d10(why))])


def zone_titles(state: State, zones: list[str]) -> str:
    return " and ".join(state.pack.zones[zone].title for zone in zones)


def roll_weather(state: State) -> Flow[None]:
    """Roll the weather for the day's three turns, and remove detection markers from units in a storm (17.0)."""
    roll = yield from d10("weather")
    weather = state.pack.charts.weather[state.period - 1][roll]
    zones = [] if weather == "clear" else (yield from roll_zones(state, f"zones of the {weather}"))
    state.weather = dict.fromkeys(zones, weather)
    yield from announce(f"Weather, die {roll}: {weather} in {zone_titles(state, zones) or 'every zone'}.")
    yield from remove_markers(state, (unit for unit in state.afloat() if state.weather_in(unit.hex) == "storm"))
