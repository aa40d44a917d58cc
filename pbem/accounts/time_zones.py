"""List the time zones, and find one by its name."""

from functools import cache
from zoneinfo import available_timezones

from games.kit.errors import Refused


@cache
def time_zones() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name or name == "UTC")


def find_zone(words: str) -> str:
    """Return the zone that the words name. Its city is enough, where only one zone has that city."""
    wanted = "_".join(words.rstrip(".").lower().split())
    found = [zone for zone in time_zones() if zone.lower() == wanted]
    found = found or [zone for zone in time_zones() if zone.lower().endswith(f"/{wanted}")]
    if len(found) != 1:
        hint = " or ".join(found) or "a large city near you, such as Europe/Berlin or New York"
        raise Refused(f'"{words[:60]}" does not name one time zone. Write {hint}')
    return found[0]
